//! The engines on all that the seam allows a step to do.

mod choices;
mod toy;

use std::sync::Arc;

use self::toy::{Notes, Play, Toy, duel};
use super::{BLOCK, Budget, Detail, Engines, Limit, Worker, prepare};
use crate::dice::Dice;
use crate::duel::{Cause, Counter, Harm, Incident, Look, Lost, Side, Table, Threshold, View, Vital};
use crate::stats::Tally;
use crate::stats::agreement::assert_agrees;
use crate::tactic::Duel;

const AFTER: Incident = Incident::own(0);
const FRIGHT: Cause = Cause::own(0);

/// Makes a game of what a turn does, and of any other methods of [`Play`].
macro_rules! game {
    (|$me:pat, $notes:pat, $table:ident| $turn:block $($more:item)*) => {{
        #[derive(Clone)]
        struct Game;
        impl Play for Game {
            fn turn(&self, $me: Side, $notes: &mut Notes, $table: &mut impl Table) -> Result<bool, Lost> $turn
            $($more)*
        }
        Game
    }};
}

fn roll(table: &mut impl Table, sides: i32) -> i32 {
    table.roll(Side::A, &Dice::plain(1, sides), |_| String::new())
}

fn fixed(a: i32, b: i32) -> [Dice; 2] {
    [a, b].map(Dice::fixed)
}

fn has_health(side: Side, least: i64) -> Threshold {
    Threshold::of(Counter::health(side)).less(least)
}

fn engines<P: Play>(duel: Duel<Toy<P>>) -> Arc<dyn Engines> {
    prepare(duel, &Budget::default()).unwrap()
}

fn scripted<P: Play>(duel: Duel<Toy<P>>) -> super::Game<Toy<P>> {
    super::Game { duel, adaptive: None, policy: None, budget: Budget::default() }
}

fn sample(worker: Result<Box<dyn Worker + '_>, Limit>, blocks: u64) -> Result<Tally<u128>, Limit> {
    let mut worker = worker?;
    (0..blocks).try_for_each(|block| worker.play(1, block, BLOCK))?;
    Ok(worker.take())
}

/// The solver's tally, once tables and dice have agreed with it.
fn agreed<P: Play>(duel: Duel<Toy<P>>) -> Tally<f64> {
    let engines = engines(duel);
    assert!(engines.solving_work().unwrap().is_some(), "tables do not pay");
    let exact = engines.solve(Detail::Full, false).unwrap().tally;
    for (name, worker) in [("tables", engines.sampler()), ("dice", engines.roller())] {
        assert_agrees(&sample(worker, 3).unwrap().map(|count| count as f64), &exact, name);
    }
    exact
}

fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() < 1e-11, "{found} against {wanted}");
}

#[test]
fn nothing_after_a_fatal_harm_is_counted() {
    let game = game!(|me, _, table| {
        let damage = roll(table, 4);
        table.hurt(me, me.foe(), Harm::Wound(damage))?;
        table.tally(me, AFTER);
        table.hurt(me, me, Harm::Toll(Vital::Health, 1))?;
        Ok(false)
    });
    // A wins on a 4. Otherwise his toll kills him, still in the first turn.
    let tally = agreed(duel(game, fixed(1, 4), 5));
    assert_near(tally.wins(Some(Side::A)), 0.25);
    assert_near(tally.weight(|ending| ending.opening), 1.0);
    assert_near(tally.fighters[Side::A].incident("after"), 0.75);
    assert_near(tally.fighters[Side::B].damage_a_duel.sum, 0.75);
    assert_near(tally.fighters[Side::B].damage_a_blow.total(), 0.0);
}

#[test]
fn a_fatal_harm_comes_before_the_other_fighters_loss() {
    let game = game!(|me, _, table| {
        let damage = roll(table, 4);
        table.hurt(me, me.foe(), Harm::Wound(damage))?;
        if roll(table, 2) == 1 { table.fell(me, FRIGHT).map(|()| false) } else { Ok(false) }
    });
    let tally = agreed(duel(game, fixed(9, 4), 1));
    // B is left standing three times in four. A then takes fright, or else B may, in his turn.
    assert_near(tally.wins(Some(Side::B)), 0.375);
    assert_near(tally.wins(Some(Side::A)), 0.25 + 0.1875);
}

#[test]
fn a_look_after_a_harm_sees_the_counters_after_it() {
    let game = game!(|me, _, table| {
        if me == Side::A {
            let damage = roll(table, 6);
            table.hurt(me, Side::B, Harm::Wound(damage))?;
            if !table.meets([Side::B, me], &has_health(Side::A, 5)) {
                table.tally(me, AFTER);
            }
            let left = table.counter(Side::B, Vital::Health);
            table.hurt(me, me, Harm::Toll(Vital::Health, 1 + left / 2))?;
        }
        Ok(false)
    });
    let mut duel = duel(game, fixed(20, 6), 1);
    duel.rules.looks = vec![Look::Value(Counter::health(Side::B))];
    let tally = agreed(duel);
    assert_near(tally.fighters[Side::A].incident("after"), 4.0 / 6.0);
    assert_near(tally.fighters[Side::B].damage_a_duel.sum, (3.0 + 3.0 + 2.0 + 2.0 + 1.0) / 6.0);
}

#[test]
fn healing_stops_at_its_limit_and_damage_is_never_negative() {
    let game = game!(|me, _, table| {
        table.hurt(me, me, Harm::Toll(Vital::Health, 1))?;
        table.hurt(me, me, Harm::Heal { amount: 2, most: 3 })?;
        Ok(false)
    });
    // From 1, 2, 3, 4, 5 or 6, he ends with 0, 3, 3, 3, 4 or 5.
    for side in Side::BOTH {
        let healths = Side::BOTH.map(|it| if it == side { Dice::plain(1, 6) } else { Dice::fixed(3) });
        let tally = agreed(duel(game.clone(), healths, 1));
        let damage = &tally.fighters[side.foe()].damage_a_duel;
        assert_eq!(damage.weights.len(), 2);
        assert_near(damage.weights[1], 4.0 / 6.0);
    }
}

#[test]
fn the_damage_from_rolled_health_is_that_from_each_roll() {
    let game = game!(|me, _, table| {
        let damage = roll(table, 4) - 1;
        table.hurt(me, me.foe(), Harm::Wound(damage))?;
        if roll(table, 10) == 1 { table.fell(me.foe(), FRIGHT).map(|()| false) } else { Ok(false) }
    });
    let solve = |healths| engines(duel(game.clone(), healths, 4)).solve(Detail::Full, false).unwrap().tally;
    let mut apart = Tally::default();
    for pair in 0..12 {
        apart.merge(&solve(fixed(1 + pair % 3, 1 + pair / 3)).map(|share| share / 12.0));
    }
    let together = solve([Dice::plain(1, 3), Dice::plain(1, 4)]);
    for side in Side::BOTH {
        let [together, apart] = [&together, &apart].map(|tally| &tally.fighters[side].damage_a_duel.weights);
        assert_eq!(together.len(), apart.len());
        together.iter().zip(apart).for_each(|(&together, &apart)| assert_near(together, apart));
    }
}

#[test]
fn the_engines_agree_on_a_step_that_does_everything() {
    let game = game!(|me, Notes { plain: note, .. }, table| {
        let foe = me.foe();
        let damage = table.judge(me, &Dice::plain(2, 6), |total| total / 3 * 3, |_, _| String::new());
        if table.has_armor(foe) {
            table.hurt(me, foe, Harm::Dent(damage))?;
        }
        if !table.has_armor(foe) {
            table.hurt(me, foe, if damage == 12 { Harm::Halve } else { Harm::Wound(damage) })?;
        }
        if table.meets(Side::BOTH, &Threshold { factors: [1, -1, 0, 0], constant: 0 }) {
            *note = (*note + 1) % 3;
            table.tally(me, AFTER);
        }
        if !table.meets([foe, me], &has_health(Side::A, 10)) && roll(table, 3) == 1 {
            table.hurt(me, foe, Harm::Heal { amount: 4, most: 12 })?;
            table.hurt(me, me, Harm::Toll(Vital::Armor, 2))?;
        }
        if *note == 2 {
            table.hurt(me, me, Harm::Toll(Vital::Health, 1))?;
        }
        Ok(roll(table, 8) == 1)
    });
    let mut duel = duel(game, [Dice::fixed(37), Dice::plain(1, 2).plus(&Dice::fixed(35))], 6);
    let lead = Threshold { factors: [1, -1, 0, 0], constant: 0 };
    duel.rules.looks = [lead, has_health(Side::A, 10), has_health(Side::B, 10)].map(Look::Threshold).into();
    duel.rules.armor = 4;
    let tally = agreed(duel.clone());
    assert!([Some(Side::A), Some(Side::B), None].into_iter().all(|winner| tally.wins(winner) > 0.01));

    let engines = engines(duel);
    assert_eq!(sample(engines.sampler_within(0), 1), sample(engines.sampler(), 1));
}

#[test]
fn who_went_first_is_tallied_whether_or_not_it_matters_later() {
    // If A goes first he wastes that turn, which leaves no trace unless it is noted.
    fn turn(me: Side, notes: &mut Notes, table: &mut impl Table, is_noted: bool) -> Result<bool, Lost> {
        if me == Side::A && notes.plain == 0 {
            notes.plain = 4 * u32::from(is_noted);
            return Ok(false);
        }
        notes.plain |= 2;
        let damage = roll(table, 12) + notes.plain as i32 / 4 * me as i32;
        let is_dent = table.has_armor(me.foe()) && roll(table, 2) == 1;
        table.hurt(me, me.foe(), if is_dent { Harm::Dent(damage) } else { Harm::Wound(damage) }).map(|()| false)
    }
    macro_rules! check {
        ($is_noted:literal) => {
            let game = game!(|me, notes, table| { turn(me, notes, table, $is_noted) }
                fn first(&self, table: &mut impl Table) -> Side {
                    Side::BOTH[usize::from(roll(table, 3) == 1)]
                }
            );
            let mut duel = duel(game, fixed(30, 30), 20);
            duel.rules.armor = 3;
            assert_near(agreed(duel).weight(|ending| ending.first == Side::B), 1.0 / 3.0);
        };
    }
    check!(false);
    check!(true);
}

#[test]
fn a_cut_is_one_node_however_the_damage_fell() {
    let game = game!(|me, _, table| {
        let damage = roll(table, 20) + roll(table, 20);
        table.hurt(me, me.foe(), Harm::Wound(damage))?;
        table.tally(me, AFTER);
        Ok(false)
    });
    let game = scripted(duel(game, fixed(50, 50), 1));
    let mut graph = super::graph::Graph::new(&game).unwrap();
    let row = graph.row(&game, 0, &game.duel.full_counters()).unwrap();
    assert_eq!((graph.edges_of(row).len(), graph.node_count()), (39, 2));
}

#[test]
fn rows_that_share_their_tables_still_lead_each_to_its_own_targets() {
    // His blows count up, and every 28th is a heavy one.
    let game = game!(|me, Notes { slates, .. }, table| {
        let count = slates.get(me, 31) + roll(table, 4) as u64;
        slates.set(me, 31, count % 28);
        let damage = if count >= 28 { 5 } else { roll(table, 2) - 1 };
        table.hurt(me, me.foe(), Harm::Wound(damage))?;
        if !table.meets(Side::BOTH, &has_health(me.foe(), 6)) && roll(table, 20) == 1 {
            table.tally(me, AFTER);
            table.fell(me.foe(), FRIGHT)?;
        }
        Ok(false)
    });
    let mut duel = duel(game, fixed(12, 13), 14);
    duel.rules.looks = Side::BOTH.map(|side| Look::Threshold(has_health(side, 6))).into();
    duel.rules.slate_bits = 31;
    assert!(matches!(super::Scout::new(&scripted(duel.clone()), &Budget::default()), Ok(super::Scout::Pays(..))));
    agreed(duel.clone());
    let engines = engines(duel);
    assert_eq!(sample(engines.sampler_within(0), 1), sample(engines.sampler(), 1));
}

#[test]
fn totals_that_only_wound_are_played_once_and_give_the_same_duel() {
    #[derive(Clone)]
    struct Game(bool);
    impl Play for Game {
        fn turn(&self, me: Side, _: &mut Notes, table: &mut impl Table) -> Result<bool, Lost> {
            let wound = |total: i32| (self.0 && total < 5).then_some(total / 2);
            let bleeds = roll(table, 2) == 1;
            let total = table.roll_wound(me, &Dice::plain(1, 6), wound, |_| String::new());
            table.hurt(me, me.foe(), Harm::Wound(total / 2))?;
            if total >= 5 || (bleeds && roll(table, 3) == 1) {
                table.tally(me, AFTER);
                table.hurt(me, me.foe(), Harm::Wound(1))?;
            }
            Ok(false)
        }
    }
    assert!(agreed(duel(Game(true), fixed(9, 9), 20)) == agreed(duel(Game(false), fixed(9, 9), 20)));
}

#[test]
#[should_panic = "promised wound"]
fn a_wound_that_is_promised_and_not_dealt_is_caught() {
    let game = game!(|me, _, table| {
        let total = table.roll_wound(me, &Dice::plain(1, 6), Some, |_| String::new());
        table.hurt(me, me.foe(), Harm::Wound(2 * total)).map(|()| false)
    });
    agreed(duel(game, fixed(9, 9), 20));
}

#[test]
fn rows_made_from_patterns_are_those_that_would_have_been_listed() {
    // Each slate has two counts. Which of them a turn uses depends on the dice, and on the other count.
    let game = game!(|me, Notes { slates, .. }, table| {
        let foe = me.foe();
        let damage = roll(table, 4) + slates.get(me, 1) as i32;
        table.hurt(me, foe, Harm::Wound(damage))?;
        if damage == 5 {
            table.tally(me, AFTER);
            let cuts = (slates.get(foe, 0b1110) + 2).min(0b1110);
            slates.set(foe, 0b1110, cuts);
            table.hurt(me, foe, Harm::Toll(Vital::Health, cuts as i32 / 2))?;
        }
        if roll(table, 3) == 1 {
            slates.set(me, 1, (damage % 2) as u64);
        }
        Ok(false)
    });
    let mut duel = duel(game, fixed(40, 40), 20);
    agreed(duel.clone());
    let [with, without] = [true, false].map(|has_patterns| {
        duel.rules.has_patterns = has_patterns;
        let game = scripted(duel.clone());
        let mut graph = super::graph::Graph::new(&game).unwrap();
        let mut node = 0;
        while node < graph.node_count() {
            graph.row(&game, node as u32, &game.duel.full_counters()).unwrap();
            node += 1;
        }
        let row = |row| format!("{:?} {:?}", graph.edges_of(row), graph.targets_of(row));
        (Vec::from_iter((0..graph.row_count() as u32).map(row)), graph.ways())
    });
    assert_eq!(with.0, without.0);
    assert!(2 * with.1 < without.1, "{} ways against {}", with.1, without.1);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "did not declare"]
fn an_undeclared_look_in_a_step_is_caught() {
    let game = game!(|me, _, table| {
        table.hurt(me, me, Harm::Wound(1))?;
        Ok(!table.meets(Side::BOTH, &has_health(me, 3)))
    });
    agreed(duel(game, fixed(5, 5), 1));
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "did not declare"]
fn an_undeclared_look_in_a_decision_is_caught() {
    let game = game!(|_, _, _table| { Ok(false) }
        fn is_legal(&self, view: &mut impl View) -> bool {
            view.counter(Side::A, Vital::Health) > 2
        }
    );
    agreed(duel(game, fixed(5, 5), 1));
}

fn assert_only_dice_play<P: Play>(duel: Duel<Toy<P>>) {
    let engines = engines(duel);
    assert_eq!(engines.solve(Detail::Outcome, false).err(), Some(Limit::Cases));
    assert_eq!(sample(engines.sampler(), 1).unwrap(), sample(engines.roller(), 1).unwrap());
}

#[test]
fn a_step_with_too_many_ways_is_left_to_the_dice() {
    let many = game!(|me, _, table| {
        for _ in 0..30 {
            let damage = roll(table, 2) - 1;
            table.hurt(me, me.foe(), Harm::Wound(damage))?;
        }
        Ok(false)
    });
    assert_only_dice_play(duel(many, fixed(15, 15), 1));
    let wide = game!(|me, _, table| {
        let damage = roll(table, 1_000_000);
        table.hurt(me, me.foe(), Harm::Wound(damage)).map(|()| false)
    });
    assert_only_dice_play(duel(wide, fixed(15, 15), 1));
}

#[test]
fn a_start_that_depends_on_rolled_health_is_left_to_the_dice() {
    let game = game!(|me, _, table| { table.hurt(me, me.foe(), Harm::Wound(9)).map(|()| false) }
        fn first(&self, table: &mut impl Table) -> Side {
            if table.meets(Side::BOTH, &has_health(Side::A, 3)) { Side::A } else { Side::B }
        }
    );
    assert_only_dice_play(duel(game.clone(), [Dice::plain(1, 4), Dice::fixed(1)], 1));
    assert_near(agreed(duel(game, [Dice::plain(1, 2), Dice::fixed(1)], 1)).wins(Some(Side::B)), 1.0);
}

#[test]
fn tables_give_up_on_a_wide_roll_that_the_pilot_missed() {
    let game = game!(|me, Notes { plain: note, .. }, table| {
        let damage = if *note == 10 { roll(table, 1_000_000) } else { 0 };
        *note = if roll(table, 6) == 1 { *note + 2 } else { 0 };
        table.hurt(me, me.foe(), Harm::Wound(damage)).map(|()| false)
    });
    let engines = engines(duel(game, fixed(5, 5), 5));
    assert_eq!(sample(engines.sampler(), 4).err(), Some(Limit::Cases));
}

#[test]
fn a_round_without_end_is_refused_by_every_engine() {
    let without_dice = engines(duel(game!(|_, _, _table| { Ok(true) }), fixed(5, 5), 3));
    assert_eq!(sample(without_dice.sampler(), 1).err(), Some(Limit::Endless));
    let with_dice = engines(duel(game!(|_, _, table| { Ok(roll(table, 2) > 0) }), fixed(5, 5), 3));
    assert_eq!(sample(with_dice.sampler(), 1).err(), Some(Limit::Endless));

    // The pilot misses this one.
    let rarely = game!(|_, Notes { plain: note, .. }, table| {
        *note += 2 * u32::from(roll(table, 6) == 1 && *note < 12);
        Ok(*note == 12)
    });
    let rarely = engines(duel(rarely, fixed(5, 5), 3));
    assert!(rarely.solving_work().unwrap().is_some());
    let limits = [rarely.solve(Detail::Outcome, false).err(), sample(rarely.sampler(), 40).err()];
    assert_eq!(limits, [Some(Limit::Endless), Some(Limit::Endless)]);
}

#[test]
fn states_without_end_are_left_to_the_dice() {
    let game = game!(|_, Notes { plain: note, .. }, table| {
        *note = note.wrapping_mul(31).wrapping_add(2 * roll(table, 6) as u32);
        Ok(false)
    });
    let engines = prepare(duel(game, fixed(5, 5), 10), &Budget::megabytes(60)).unwrap();
    assert_eq!(sample(engines.sampler(), 1).unwrap(), sample(engines.roller(), 1).unwrap());
    assert!(matches!(engines.solve(Detail::Outcome, false), Err(Limit::Memory { .. })));
}
