//! What must hold of best play.

use proptest::prelude::*;

use super::strategies::{Pairing, any_pairing, config};
use super::*;
use crate::engine::{Budget, prepare};
use crate::evaluator::Error;
use crate::systems::with_duel;

const OPTIMAL: &str = "fighters.A.tactic=optimal";
const CLOSE: f64 = 1e-6;

/// With pools that best play can tell apart in full.
fn finite(pairing: &Pairing, edits: &[&str]) -> Scenario {
    let bounded: &[&str] =
        if pairing.head.contains("pool") { &["rulings.pool_floor=-4", "rulings.pool_cap=start"] } else { &[] };
    scenario(&pairing.text(0, 1), &[&["max_rounds=3000"], bounded, edits].concat())
}

fn value(scenario: &Scenario) -> f64 {
    Evaluator::default().evaluate("", &scenario.matchups, |_, inquiry| inquiry.value()).unwrap()[0].unwrap()
}

proptest! {
    #![proptest_config(config(10))]

    #[test]
    fn a_best_reply_scores_its_value_and_no_less_than_a_list(pairing in any_pairing()) {
        let best = solve(&finite(&pairing, &[OPTIMAL]));
        prop_assert!((best.score_a - best.value_a.unwrap()).abs() < CLOSE, "{} against {:?}", best.score_a, best.value_a);
        prop_assert!(best.score_a >= solve(&finite(&pairing, &[])).score_a - CLOSE);
    }

    #[test]
    fn an_extra_move_never_hurts(pairing in any_pairing()) {
        let fewer = if pairing.head.contains("pool") { "['hook', 'tackle']" } else { "['parry', 'kick']" };
        let without = value(&finite(&pairing, &[OPTIMAL, &format!("fighters.A.without={fewer}")]));
        prop_assert!(value(&finite(&pairing, &[OPTIMAL])) >= without - CLOSE);
    }

    #[test]
    fn the_order_of_the_moves_changes_nothing(order in Just(vec!["big = { damage = '2D4', cost = 2 }", "sure = { damage = '1D2', strike = 3 }", "twin = { damage = '1D2', strike = 3 }"]).prop_shuffle(), health in 4..9) {
        let solved = |moves: &[&str]| {
            let text = format!(
                "system = 'palladium'\n[moves]\n{}\n[styles.own]\n1 = {{ attacks = 2, moves = ['twin', 'sure', 'big'] }}
                [defaults]\nsdc = 0\nhit_points = {health}\ntactic = 'optimal'
                [fighters]\nA = {{ style = 'own' }}\nB = {{ style = 'basic' }}",
                moves.join("\n")
            );
            solve(&scenario(&text, &[]))
        };
        let mut sorted = order.clone();
        sorted.sort();
        let (shuffled, sorted) = (solved(&order), solved(&sorted));
        prop_assert_eq!(&shuffled, &sorted);
        // Of two equal moves, the first by name is played.
        prop_assert!(!sorted.tally.fighters[Side::A].actions.contains_key("twin"));
    }
}

/// B never closes and never attacks, but answers an opportunity with a deadly blow.
const PASSIVE_FOE: &str = "
system = 'blocking-pool'
[rulings]
pool_floor = -8
[fighters.A]
feats = ['combat-martial-arts']
hit_points = 3
tactic = 'optimal'
[fighters.B]
feats = ['combat-martial-arts']
hit_points = 12
tactic = ['rest', 'pass']";

#[test]
fn a_won_position_is_won_and_not_stalled() {
    let solved = solve(&scenario(PASSIVE_FOE, &[]));
    assert!(solved.value_a.unwrap() > 1.0 - CLOSE && solved.win_a > 1.0 - 1e-9);
    assert!(solved.mean_rounds < 5.0, "{} rounds", solved.mean_rounds);
}

#[test]
fn a_fighter_who_can_stall_gets_a_draw_and_no_more() {
    // Once A has stepped away, he is safe for ever. He is favoured at B's low healths, which overrates the guesses above.
    let edits =
        ["fighters.B.tactic=['rest', 'haymaker']", "fighters.B.hit_points=30", "fighters.B.dex=1", "fighters.A.dex=60"];
    let scenario = scenario(
        PASSIVE_FOE,
        &[&edits[..], &["fighters.A.defense_bonus=-30", "fighters.A.without=['tackle']"]].concat(),
    );
    let solved = solve(&scenario);
    assert!((solved.value_a.unwrap() - 0.5).abs() < CLOSE, "{:?}", solved.value_a);
    assert!(solved.draw > 1.0 - 1e-9);
}

#[test]
fn unbounded_pools_report_their_bound() {
    let solved = solve(&case("optimal-pool-reply", &["rulings.pool_floor=none", "fighters.B.hit_points=6"]));
    let bound = solved.bound.unwrap();
    assert!(bound.bound.lead > bound.widened_from.lead && bound.moved.abs() < 0.01);
    assert!((solved.score_a - solved.value_a.unwrap()).abs() < 1e-3);
    assert!(solve(&case("optimal-pool-reply", &[])).bound.is_none());
}

#[test]
fn best_play_of_both_widens_its_bound_only_while_the_value_moves() {
    let boxers = include_str!("../../../benches/workloads/boxers.toml");
    let settled = solve(&scenario(boxers, &["max_rounds=3"]));
    // The first release found this within the widest bound.
    assert!((settled.value_a.unwrap() - 0.449_510_803_648).abs() < 1e-5);
    assert_eq!(settled.bound.unwrap().bound.lead, 7);

    let longer = solve(&scenario(boxers, &["max_rounds=3", "defaults.movesets=[]", "levels=3"]));
    assert!((longer.value_a.unwrap() - 0.418_693_181_730).abs() < 1e-5);
    assert!(longer.bound.unwrap().bound.lead > 7);
}

#[test]
fn a_matchup_over_the_budget_is_refused_with_a_way_forward() {
    let evaluator = Evaluator::new(50, ());
    for (name, remedy) in [("palladium-plain", "duelsim run"), ("optimal-palladium-reply", "\"adaptive\"")] {
        let huge = case(name, &["fighters.A.hit_points=50000", "fighters.B.hit_points=50000"]);
        let Err(Error::TooLarge(message)) = tournament::play(&huge, &Request::solve(&huge), &evaluator) else {
            panic!("{name} was not refused")
        };
        assert!(message.contains("50 MB") && message.contains(remedy), "{message}");
    }
}

#[test]
fn a_bound_that_is_unrolled_ahead_gives_the_same_play_and_leaves_no_memory_taken() {
    let boxers = include_str!("../../../benches/workloads/boxers.toml");
    let scenario = scenario(boxers, &["max_rounds=3", "defaults.movesets=[]", "levels=3"]);
    let solved = |threads: usize, megabytes: u64| {
        let (pool, budget) =
            (rayon::ThreadPoolBuilder::new().num_threads(threads).build(), Budget::megabytes(megabytes));
        let prepare = || with_duel!(scenario.matchups[0].duel(), duel => prepare(duel, &budget.on_threads(threads)));
        let engines = pool.unwrap().install(prepare).unwrap();
        assert_eq!(budget.in_use(), engines.bytes());
        (engines.value(), engines.bound(), engines.bytes())
    };
    let alone = solved(1, Budget::DEFAULT_MEGABYTES);
    assert_eq!(solved(2, Budget::DEFAULT_MEGABYTES), alone);
    // Here the widest game does not fit in the part of the room that work ahead may take.
    assert_eq!(solved(2, 3 * alone.2 / 1_000_000 + 1), alone);
}
