//! Which entries of a priority list a fighter can never come to.
//!
//! The rules themselves say so: he spars with a partner who can bring about any situation, and each decision that
//! can come up shows which entries are legal together.

use std::collections::BTreeSet;

use crate::duel::{Action, Menu, Variable};
use crate::systems::Fighter;
use crate::tactic::{Condition, TacticEntry};

/// What becomes of one entry, for one fighter.
#[derive(Clone, Debug)]
pub enum Fate {
    /// He lacks the action, or it is never legal for him.
    Unusable,
    /// It is reached, or nothing proves that it is not.
    Reached,
    CrowdedOut(Crowding),
}

#[derive(Clone, Debug, Default)]
pub struct Crowding {
    /// The entries that are taken in its place, by their places in the list.
    taken: BTreeSet<usize>,
    /// Those above it that could be taken every time, so that any one is enough to blame.
    always_open: BTreeSet<usize>,
    /// The side situations in which it is reached after all.
    pub except: BTreeSet<&'static str>,
}

impl Crowding {
    /// The one entry that explains it, or else all that share in it.
    pub fn culprits(&self) -> Vec<usize> {
        self.always_open.first().map_or_else(|| self.taken.iter().copied().collect(), |&first| vec![first])
    }
}

/// One action of one entry. `hardest` has several.
struct Offer {
    entry: usize,
    action: Action,
    /// The offers of earlier entries that go before it whenever they are legal, as their entries and actions.
    rivals: Vec<(usize, Action)>,
}

/// The fate of each entry. Those that `is_settled` are taken as reached, which lets the search end sooner.
pub fn fates(
    entries: &[TacticEntry],
    fighter: &dyn Fighter,
    without: &[String],
    is_settled: impl Fn(usize) -> bool,
    steps_left: &mut u32,
) -> Vec<Fate> {
    let offers = offers(entries, fighter, without);
    let mut fates = vec![Fate::Unusable; entries.len()];
    for offer in offers.iter().filter(|offer| offer.rivals.is_empty() || is_settled(offer.entry)) {
        fates[offer.entry] = Fate::Reached;
    }
    let is_open = |fates: &[Fate]| offers.iter().any(|offer| !matches!(fates[offer.entry], Fate::Reached));
    if !is_open(&fates) {
        return fates;
    }
    let mut choose = |menu: &Menu| {
        let legal: Vec<&Offer> = offers.iter().filter(|offer| menu.legal.contains(&offer.action)).collect();
        let rivals = |offer: &Offer| -> BTreeSet<usize> {
            offer.rivals.iter().filter(|(_, action)| menu.legal.contains(action)).map(|&(entry, _)| entry).collect()
        };
        let mut actions: Vec<Action> = legal.iter().filter(|it| rivals(it).is_empty()).map(|it| it.action).collect();
        if !legal.iter().any(|offer| is_unconditional(&entries[offer.entry])) {
            actions.push(menu.fallback);
        }
        let side_situation = fighter.side_situations().contains(&menu.situation).then_some(menu.situation);
        for offer in legal {
            fates[offer.entry].record(rivals(offer), side_situation);
        }
        is_open(&fates).then_some(actions)
    };
    if fighter.spar(steps_left, &mut choose).is_none() {
        offers.iter().for_each(|offer| fates[offer.entry] = Fate::Reached);
    }
    fates
}

impl Fate {
    /// Adds its fate at another level.
    pub fn join(&mut self, other: Fate) {
        match (&mut *self, other) {
            (Fate::Reached, _) | (_, Fate::Unusable) => {}
            (Fate::CrowdedOut(crowding), Fate::CrowdedOut(other)) => {
                crowding.taken.extend(other.taken);
                crowding.always_open.retain(|entry| other.always_open.contains(entry));
                crowding.except.extend(other.except);
            }
            (_, other) => *self = other,
        }
    }

    /// The entry was legal at a decision, and so were these `rivals` above it.
    fn record(&mut self, rivals: BTreeSet<usize>, side_situation: Option<&'static str>) {
        match (&mut *self, rivals.first().copied(), side_situation) {
            (_, Some(first), _) => {
                self.join(Fate::CrowdedOut(Crowding {
                    taken: [first].into(),
                    always_open: rivals,
                    ..Crowding::default()
                }));
            }
            (Fate::CrowdedOut(crowding), None, Some(situation)) => {
                crowding.except.insert(situation);
            }
            (_, None, _) => *self = Fate::Reached,
        }
    }
}

fn offers(entries: &[TacticEntry], fighter: &dyn Fighter, without: &[String]) -> Vec<Offer> {
    let mut offers: Vec<Offer> = Vec::new();
    let name_of = |action: Action| &fighter.actions()[usize::from(action)].name;
    for (at, entry) in entries.iter().enumerate() {
        for name in entry.names().flat_map(|name| fighter.meant_by(name, without)) {
            let action = fighter.actions().iter().position(|it| it.name == name).expect("he has it") as Action;
            let goes_first = |above: &&Offer| {
                let is_same = above.action == action;
                above.entry < at
                    && holds_whenever(&entries[above.entry], entry, is_same)
                    && (is_same || !fighter.stands_in(&name, name_of(above.action)))
            };
            // A list may name one action many times, and the first of them is rival enough.
            let mut named = BTreeSet::new();
            let rivals = offers.iter().filter(goes_first).filter(|above| named.insert(above.action));
            offers.push(Offer { entry: at, action, rivals: rivals.map(|it| (it.entry, it.action)).collect() });
        }
    }
    offers
}

fn is_unconditional(entry: &TacticEntry) -> bool {
    entry.condition.as_ref().is_none_or(|condition| matches!(condition, Condition::Number(number) if *number != 0))
}

/// Whether the condition of `above` is sure to hold when that of `entry` does.
fn holds_whenever(above: &TacticEntry, entry: &TacticEntry, is_same_action: bool) -> bool {
    // A system's own variables, such as `cost`, may differ from one action to the next.
    let varies = || {
        entry.condition.as_ref().is_some_and(|it| {
            it.reads(&|it| matches!(it, Variable::System(_) | Variable::Move(_) | Variable::Choice(_)))
        })
    };
    is_unconditional(above) || (above.condition == entry.condition && (is_same_action || !varies()))
}

#[cfg(test)]
mod tests {
    use super::{Fate, fates};
    use crate::scenario::Draft;
    use crate::tactic::Tactic;

    /// The warnings for a fighter of these keys, each without its line and its remedy.
    fn warnings(head: &str, keys: &str, list: &[&str]) -> Vec<String> {
        let text = format!("{head}\n[defaults]\n{keys}\n[fighters]\nA.tactic = {list:?}\nB = {{}}");
        let scenario = Draft::parse("s.toml", &text).and_then(|draft| draft.resolve()).unwrap();
        scenario.warning_lines().iter().map(|it| it.split(": ").nth(1).unwrap().to_owned()).collect()
    }

    fn palladium(rest: &str, keys: &str, list: &[&str]) -> Vec<String> {
        let row = "attacks = 6, moves = ['auto-dodge', 'auto-flip', 'entangle', 'throw', 'jump-kick', 'kick']";
        let head = format!("system = 'palladium'\nstyles.own.1 = {{ {row} }}\n{rest}");
        warnings(&head, &format!("style = 'own'\n{keys}"), list)
    }

    fn pool(rest: &str, list: &[&str]) -> Vec<String> {
        let keys =
            "feats = ['combat-martial-arts', 'observant-recovery', 'power-attack']\nspot = 4\nmovesets = ['boxing']";
        warnings(&format!("system = 'blocking-pool'\n{rest}"), keys, list)
    }

    fn dead(entry: &str, except: &str, above: &str) -> String {
        format!("`{entry}` is never reached{except}, since {above} above it is always taken first")
    }

    #[test]
    fn an_automatic_dodge_crowds_out_the_defences_that_cost_an_attack() {
        let found = palladium("", "", &["punch", "auto-dodge", "dodge", "entangle"]);
        assert_eq!(found, [dead("dodge", "", "`auto-dodge`"), dead("entangle", "", "`auto-dodge`")]);
    }

    #[test]
    fn an_entry_is_reached_if_any_foe_could_bring_that_about() {
        // By a shot, at the limit of debt, by a twin strike, while held, while holding, and once disarmed.
        let lists: [&[&str]; 6] = [
            &["parry", "dodge"],
            &["dodge", "auto-dodge"],
            &["auto-flip", "entangle"],
            &["auto-dodge", "parry"],
            &["throw", "pulled-punch", "entangle"],
            &["weapon", "pulled-punch", "parry"],
        ];
        for list in lists {
            assert_eq!(palladium("", "weapon = 'knife'", list), [""; 0], "{list:?}");
        }
    }

    #[test]
    fn rulings_change_what_is_reached() {
        let list = ["jump-kick", "throw", "parry"];
        assert_eq!(palladium("", "", &list), [""; 0]);
        assert_eq!(palladium("rulings.jump_cost = 'attack'", "", &list), [dead("throw", "", "`jump-kick`")]);
        assert_eq!(palladium("", "", &["parry", "roll", "no-roll"]), [dead("no-roll", "", "`roll`")]);
        assert_eq!(palladium("rulings.roll_costs_attack = true", "", &["parry", "roll", "no-roll"]), [""; 0]);
    }

    #[test]
    fn several_entries_may_share_the_blame() {
        assert_eq!(pool("", &["hook", "arm-bar", "pass"]), [dead("pass", "", "`hook` or `arm-bar`")]);
    }

    #[test]
    fn an_entry_that_is_left_only_a_side_situation_is_told_so() {
        for rest in ["", "rulings.pool_floor = -500", "levels = '1-20'"] {
            assert_eq!(pool(rest, &["hook", "observe"]), [dead("observe", " except in a grapple", "`hook`")]);
        }
        let except = " except in a grapple or while apart";
        assert_eq!(pool("", &["hook", "power-attack"]), [dead("power-attack", except, "`hook`")]);
        assert_eq!(pool("", &["counter-swipe", "hook", "arm-bar", "close", "rest"]), [""; 0]);
    }

    #[test]
    fn a_search_that_runs_out_of_steps_warns_of_nothing() {
        let text = "system = 'blocking-pool'\n[fighters]\nA.tactic = ['jab', 'hook']\nB = {}";
        let scenario = Draft::parse("s.toml", text).and_then(|draft| draft.resolve()).unwrap();
        let fighter = &scenario.entrants[0].fighter;
        let Tactic::List(entries) = &scenario.entrants[0].tactic else { panic!("he has a list") };
        let is_dead =
            |mut steps| matches!(fates(entries, &**fighter, &[], |_| false, &mut steps)[1], Fate::CrowdedOut(_));
        assert_eq!([100, 1_000_000].map(is_dead), [false, true]);
    }
}
