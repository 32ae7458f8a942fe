//! Best play, adaptive play and random play, on games whose values can be worked out by hand.

use super::toy::{Notes, Play, Toy, duel};
use super::{agreed, assert_near, engines, fixed, has_health, roll};
use crate::dice::Dice;
use crate::duel::{BySide, Counters, Fight, Harm, Look, Lost, Side, Table, View};
use crate::engine::game::Game;
use crate::engine::{Budget, Detail, Limit, prepare};
use crate::tactic::{Choice, Duel, Tactic};

const OPTIMAL: Tactic = Tactic::Optimal { without: Vec::new() };
const ADAPTIVE: Tactic = Tactic::Adaptive { without: Vec::new() };
const RANDOM: Tactic = Tactic::Random { without: Vec::new() };

/// Makes a game of its actions, of what each does, and of any other methods of [`Play`].
macro_rules! choices {
    ($actions:expr, |$action:ident, $me:ident, $note:pat, $table:ident| $act:block $($more:item)*) => {{
        #[derive(Clone)]
        struct Choices;
        impl Play for Choices {
            const ACTIONS: &[&str] = &$actions;
            fn turn(&self, _: Side, _: &mut Notes, _: &mut impl Table) -> Result<bool, Lost> {
                unreachable!("`act` takes its place")
            }
            fn act(&self, $action: &str, $me: Side, Notes { plain: $note, .. }: &mut Notes, $table: &mut impl Table) -> Result<bool, Lost> $act
            $($more)*
        }
        Choices
    }};
}

fn one_in(sides: i32, table: &mut impl Table) -> bool {
    table.judge(Side::A, &Dice::plain(1, sides), |total| total == 1, |_, _| String::new())
}

/// B always takes the first action.
fn against_the_first<P: Play>(play: P, tactic: &Tactic, [a, b]: [i32; 2], looks: &[Look]) -> Duel<Toy<P>> {
    let mut rules = duel(play, fixed(a, b), 1).rules;
    rules.looks = looks.to_vec();
    Duel::new(rules, BySide([tactic, &Tactic::List(Vec::new())]), BySide([1; 2]), 400)
}

/// Best play has this value, and both it and adaptive play score it in every engine.
fn assert_worth<P: Play>(play: P, healths: [i32; 2], looks: &[Look], wanted: f64) {
    let value = engines(against_the_first(play.clone(), &OPTIMAL, healths, looks)).value().unwrap();
    assert!((value - wanted).abs() < 1e-6, "{value} against {wanted}");
    for tactic in [OPTIMAL, ADAPTIVE] {
        let wins = agreed(against_the_first(play.clone(), &tactic, healths, looks)).wins(Some(Side::A));
        assert!((wins - wanted).abs() < 1e-9, "{tactic:?} wins {wins} against {wanted}");
    }
}

/// A jab takes 1 for sure. Once the foe is down to 3, A may instead fell him with an even chance.
fn finishing() -> (impl Play, [Look; 1]) {
    let game = choices!(["jab", "finish"], |action, me, _, table| {
            let damage = if action == "jab" { 1 } else { 3 * (roll(table, 2) - 1) };
            table.hurt(me, me.foe(), Harm::Wound(damage)).map(|()| false)
        }
        fn allows(&self, action: &str, me: Side, view: &mut impl View) -> bool {
            action == "jab" || (me == Side::A && !view.meets(Side::BOTH, &has_health(Side::B, 4)))
        }
    );
    (game, [Look::Threshold(has_health(Side::B, 4))])
}

#[test]
fn an_action_is_chosen_only_at_the_healths_at_which_it_is_legal() {
    let (game, looks) = finishing();
    // A has three turns. He must jab for one of them, or for two, and can try to finish in the others.
    assert_worth(game.clone(), [3, 4], &looks, 0.75);
    assert_worth(game, [3, 5], &looks, 0.5);
}

#[test]
fn random_play_picks_evenly_among_the_legal_actions() {
    let (game, looks) = finishing();
    // After one jab he has two turns, and in each he tries to finish half of the time.
    assert_near(agreed(against_the_first(game, &RANDOM, [3, 4], &looks)).wins(Some(Side::A)), 1.0 - 0.75 * 0.75);
}

#[test]
fn a_step_may_hurt_twice_and_look_in_between() {
    // A lunge takes 1, then 2 more if that left the foe at 2 or less, and then costs its maker 1.
    let game = choices!(["jab", "lunge"], |action, me, note, table| {
        *note = 1 - *note;
        let lands = roll(table, 2) == 2;
        table.hurt(me, me.foe(), Harm::Wound(lands.into()))?;
        if action == "lunge" {
            if !table.meets(Side::BOTH, &has_health(Side::B, 3)) {
                table.hurt(me, me.foe(), Harm::Wound(2))?;
            }
            table.hurt(me, me, Harm::Wound(1))?;
        }
        Ok(false)
    });
    // A lunge wins half of the time, and loses otherwise. A jab that lands is followed by a lunge that wins, if A lives
    // so long: that is worth a quarter and a quarter of what the duel is, which is less.
    assert_worth(game, [1, 3], &[Look::Threshold(has_health(Side::B, 3))], 0.5);
}

#[test]
fn a_fighter_heals_where_that_is_best() {
    let game = choices!(["poke", "mend"], |action, me, _, table| {
        match (action, me) {
            ("mend", _) if !one_in(4, table) => table.hurt(me, me, Harm::Heal { amount: 1, most: 2 })?,
            ("poke", Side::A) if one_in(10, table) => table.hurt(me, me.foe(), Harm::Wound(1))?,
            ("poke", Side::B) if one_in(2, table) => table.hurt(me, me.foe(), Harm::Wound(1))?,
            _ => {}
        }
        Ok(false)
    });
    // Mending at 1 is worth v1 = 3/8 v2 + 1/2 v1, and poking at 2 is worth v2 = 1/10 + 9/20 (v1 + v2).
    assert_worth(game, [2, 1], &[], 8.0 / 17.0);
}

#[test]
fn healing_without_end_is_refused_by_best_play_and_drawn_by_adaptive_play() {
    let game = choices!(["jab", "mend"], |action, me, _, table| {
        let (target, harm) = match action {
            "mend" => (me, Harm::Heal { amount: 1, most: 2 }),
            _ => (me.foe(), Harm::Wound((me == Side::B).into())),
        };
        table.hurt(me, target, harm).map(|()| false)
    });
    let best = prepare(against_the_first(game.clone(), &OPTIMAL, [2, 2], &[]), &Budget::default());
    assert_eq!(best.err(), Some(Limit::Unsettled));
    let adaptive = engines(against_the_first(game, &ADAPTIVE, [2, 2], &[]));
    assert_near(adaptive.solve(Detail::Outcome, false).unwrap().tally.wins(None), 1.0);
}

/// Every roll leads to a state that was never met, and a swing is always better than a jab.
fn boundless() -> impl Play {
    choices!(["jab", "swing"], |action, me, note, table| {
        *note = note.wrapping_mul(31).wrapping_add(2 * roll(table, 6) as u32);
        table.hurt(me, me.foe(), Harm::Wound(if action == "swing" { 200 } else { 100 })).map(|()| false)
    })
}

#[test]
fn adaptive_play_takes_on_states_without_end_under_any_budget() {
    let duel = against_the_first(boundless(), &ADAPTIVE, [1000, 1000], &[]);
    let engines = prepare(duel, &Budget::megabytes(1)).unwrap();
    let mut roller = engines.roller().unwrap();
    roller.play(1, 0, 50).unwrap();
    assert_eq!(roller.take().fighters[Side::A].actions, [("swing".to_owned(), 5 * 50)].into());
}

#[test]
fn adaptive_play_answers_at_counters_beyond_the_duels() {
    let (play, looks) = finishing();
    let (game, _leases) = Game::settle(against_the_first(play, &ADAPTIVE, [1, 3], &looks), &Budget::default()).unwrap();
    let (start, ..) = crate::engine::branches::likely_openings(&game.duel).remove(0);
    let chosen = |counters| match game.choose(Side::A, &start, &Counters(counters)) {
        Choice::Sure(action) => game.duel.rules.actions(Side::A)[usize::from(action)].name.as_str(),
        Choice::Mixed(_) => "a mix",
    };
    assert_eq!([chosen([1, 3, 0, 0]), chosen([1, 3, 9, 9]), chosen([50, 50, 0, 0])], ["finish", "finish", "jab"]);
}
