//! What must hold under any house rule, on rules that are made up at random from a system's lexicon.

use proptest::prelude::*;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::strategies::config;
use super::*;
use crate::house::{Lexicon, Occasion, Role};
use crate::systems::SYSTEMS;

/// For each system: its settings, a fighter's keys, the entries of his tactic, a move to grant, and a moment that recurs.
const CASTS: [[&str; 5]; 2] = [
    [
        "",
        "style = 'expert'\nlevel = 3\nsdc = 0\nhit_points = 7\nweapon = { damage = '1D4' }\narmor = { ar = 9, sdc = 2 }",
        "'weapon if me.last != weapon', 'punch', 'parry', 'roll if damage > 2'",
        "damage = '1D3', strike = 1",
        "melee-end",
    ],
    [
        "rulings.pool_floor = -2",
        "hit_points = 7\nfeats = ['combat-martial-arts']\nwithout = ['disengage', 'tackle', 'haymaker', 'pass']",
        "'stand', 'hook if safe or me.last_hit'",
        "cost = 1, drain = 1",
        "turn-start",
    ],
];

struct Maker {
    rng: Xoshiro256PlusPlus,
    lexicon: &'static Lexicon,
}

impl Maker {
    fn one<T: Clone>(&mut self, all: &[T]) -> T {
        all.choose(&mut self.rng).unwrap().clone()
    }

    fn names(&self, variables: &[u8]) -> Vec<String> {
        variables.iter().map(|&at| self.lexicon.variables[usize::from(at)].name.to_owned()).collect()
    }

    fn condition(&mut self, occasion: &Occasion, acts: bool) -> String {
        let mut all = ["1", "me.n > 0", "foe.n == 0", "2 * me.health <= me.max_health", "me.health < foe.health"]
            .map(String::from)
            .to_vec();
        all.extend(["round >= 2", "round % 2 == 0", "foe.health % 3 == 1", "me.health > me.n + 2"].map(String::from));
        all.extend(
            self.names(occasion.reads).iter().chain(&self.names(occasion.writes)).map(|name| format!("{name} > 1")),
        );
        all.extend((occasion.role != Role::Alone).then(|| "move != granted".to_owned()));
        all.extend((acts || occasion.role != Role::Alone).then(|| "me.has_initiative".to_owned()));
        all.extend(["d20 < 9", "foe.save < 12", "(me.n)d2 > d3"].map(String::from).into_iter().filter(|_| acts));
        format!("({})", self.one(&all))
    }

    fn change(&mut self, occasion: &Occasion) -> String {
        let mut all = ["me.n += 1", "foe.n = 1d2", "me.n = 0", "foe.health -= 1", "me.health -= 1d2", "me.health += 1"]
            .map(String::from)
            .to_vec();
        all.push("foe.health -= (me.n)d2".to_owned());
        for name in self.names(occasion.writes) {
            all.extend([format!("{name} += 1"), format!("{name} = 1d2 - 1")]);
        }
        let facts: Vec<_> = self.lexicon.facts.iter().filter(|it| it.scope.is_settable()).map(|it| it.name).collect();
        all.extend(["me", "foe"].map(|who| format!("{who}.{} {}", self.one(&facts), self.one(&["+= 1", "-= 1"]))));
        let deeds = self.lexicon.deeds.iter().filter(|deed| deed.moments.contains(&occasion.name));
        all.extend(deeds.map(|deed| format!("{}{}", deed.name, if deed.takes_moves { "(punch)" } else { "" })));
        self.one(&all)
    }

    fn trigger(&mut self) -> String {
        let names: Vec<_> =
            self.lexicon.moment_names().enumerate().filter_map(|(slot, it)| Some((slot, it?))).collect();
        let (slot, name) = self.one(&names);
        let moment = self.lexicon.moment(slot).0;
        let has_free = moment.role != Role::Alone && self.lexicon.deeds[0].during.is_some();
        let condition = self.condition(moment, true) + if has_free { " and not free" } else { "" };
        let (changes, who) = ([self.change(moment), self.change(moment)], self.one(&["owner", "owner", "anyone"]));
        format!(
            "{{ on = '{name}', who = '{who}', if = '{condition}', do = {:?} }}",
            &changes[self.rng.random_range(0..2)..]
        )
    }

    fn rule(&mut self, granted: &str, recurring: &str) -> String {
        let lexicon = self.lexicon;
        let number = lexicon.numbers.choose(&mut self.rng).unwrap();
        let (window, pace) = (self.one(lexicon.windows), self.one(lexicon.paces).0);
        let [choosing, reacting] = ["action", window].map(|name| lexicon.moment(lexicon.slot_of(name)).0);
        let who = self.one(&["owner", "anyone"]);
        [
            format!("forbid = [{{ who = '{who}', if = 'me.n == 2 and move == granted' }}]"),
            format!("tracks.n = {{ max = 2, {} = '{recurring}' }}", self.one(&["reset", "count_down"])),
            format!(
                "modify = [{{ if = '{}', {} = {} }}]",
                self.condition(number, false),
                number.name,
                self.one(&[-1, 1])
            ),
            format!("when = [{}, {}]", self.trigger(), self.trigger()),
            format!("moves.granted = {{ {granted}, legal = '{}' }}", self.condition(choosing, false)),
            format!(
                "actions.act = {{ takes = '{pace}', who = '{who}', legal = 'me.n == 1', do = ['me.n = 0', '{}'] }}",
                self.change(choosing)
            ),
            format!(
                "reactions.react = {{ on = '{window}', who = '{who}', legal = 'me.health < 4', do = '{}' }}",
                self.change(reacting)
            ),
        ]
        .join("\n")
    }
}

/// A has the rule, and each uses what it grants him.
fn made_up(system: usize, seed: u64) -> String {
    let [settings, keys, entries, granted, recurring] = CASTS[system];
    let rule =
        Maker { rng: SeedableRng::seed_from_u64(seed), lexicon: SYSTEMS[system].lexicon }.rule(granted, recurring);
    format!(
        "system = '{}'\nmax_rounds = 12\n{settings}\n[defaults]\n{keys}\n\
         tactic = ['act', 'react', 'granted if me.n < 2', {entries}]\n\
         [fighters]\nA.house_rules = ['new']\nB = {{}}\n[rules.new]\n{rule}",
        SYSTEMS[system].name
    )
}

proptest! {
    #![proptest_config(config(30))]

    #[test]
    fn the_engines_agree(system in 0..SYSTEMS.len(), seed: u64) {
        let text = made_up(system, seed);
        let exact = solve(&scenario(&text, &[]));
        prop_assert!((exact.win_a + exact.win_b + exact.draw - 1.0).abs() < 1e-9, "{text}");
        assert_agrees(&run(&scenario(&text, &["duels=30000"]), Sampler::Tables), &exact, &text);
        assert_agrees(&run(&scenario(&text, &["duels=8000"]), Sampler::Dice), &exact, &text);
    }

    #[test]
    fn a_best_reply_never_scores_below_a_script(system in 0..SYSTEMS.len(), seed: u64) {
        let text = made_up(system, seed);
        let script = solve(&scenario(&text, &[]));
        let best = solve(&scenario(&text, &["fighters.A.tactic=optimal"]));
        // Best play knows no round limit, so the duels that the script leaves open could go either way.
        prop_assert!(best.value_a.unwrap() >= script.win_a - 1e-6, "{:?} against {}\n{text}", best.value_a, script.win_a);
        prop_assert!((best.win_a - 1e-6..=best.win_a + best.draw + 1e-6).contains(&best.value_a.unwrap()), "{text}");
    }
}
