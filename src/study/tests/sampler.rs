//! What the sampler promises beside the right distribution.

use super::*;
use crate::engine::{BLOCK, Budget, Engines, Worker, prepare};
use crate::study::pairing::Pairing;
use crate::systems::with_duel;

const GEAR: &str = include_str!("../../../benches/workloads/gear.toml");
const POOL: &str = include_str!("../../../benches/workloads/pool.toml");

fn engines(scenario: &Scenario) -> std::sync::Arc<dyn Engines> {
    with_duel!(scenario.matchups[0].duel(), duel => prepare(duel, &Budget::default())).unwrap()
}

fn counted(scenario: &Scenario, counts: &Tally<u128>) -> MatchupResult {
    MatchupResult::counted(Pairing::of(&scenario.matchups[0], Side::A), scenario.max_rounds, counts, None)
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    for text in [GEAR, POOL] {
        let scenario = scenario(text, &["levels=4", "duels=20000"]);
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| run_all(&scenario, Sampler::Tables))
        };
        assert!(on(1) == on(7));
    }
}

#[test]
fn a_matchup_does_not_depend_on_the_rest_of_the_file() {
    let all = run_all(&scenario(POOL, &["levels=[1, 5]", "duels=3000"]), Sampler::Tables);
    let alone = run(&scenario(POOL, &["levels=5", "duels=3000", "matchups=[['Grappler', 'Boxer']]"]), Sampler::Tables);
    assert_eq!(all.matchups.last(), Some(&alone));
}

#[test]
fn only_a_small_sample_is_rolled() {
    for (duels, same_as, other) in [(500, Sampler::Dice, Sampler::Tables), (2500, Sampler::Tables, Sampler::Dice)] {
        let scenario = case("pool-boxing", &[&format!("duels={duels}")]);
        let quicker = run(&scenario, Sampler::Quicker);
        assert!(quicker == run(&scenario, same_as) && quicker != run(&scenario, other), "{duels}");
    }
}

#[test]
fn neither_a_tiny_cache_nor_the_order_of_the_blocks_changes_a_digit() {
    let scenarios =
        [case("palladium-knockout-knockout", &[]), case("pool-disengage", &[]), case("optimal-pool-reply", &[])];
    for scenario in scenarios {
        let engines = engines(&scenario);
        let tally = |mut worker: Box<dyn Worker + '_>, blocks: [u64; 2]| {
            blocks.into_iter().for_each(|block| worker.play(5, block, 600).unwrap());
            worker.take()
        };
        assert_eq!(tally(engines.sampler().unwrap(), [0, 1]), tally(engines.sampler_within(0).unwrap(), [1, 0]));
    }
}

/// If this fails, sampled digits have changed: raise the sampler's revision, and regenerate the reports.
#[test]
fn the_digits_of_this_revision_stay() {
    let wins = |name| run(&case(name, &["duels=20000"]), Sampler::Tables).tally.wins(Some(Side::A));
    assert_eq!((crate::engine::REVISION, wins("palladium-armor"), wins("pool-boxing")), (3, 15984.0, 5604.0));
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    const SEEDS: u32 = 600;
    for (name, rounds) in [("palladium-knockout", "max_rounds=100"), ("pool-jab", "max_rounds=12")] {
        let scenario = case(name, &[rounds]);
        let truth = solve(&scenario).score_a;
        let engines = engines(&scenario);
        let mut worker = engines.sampler().unwrap();
        let covers = |seed: &u32| {
            worker.play((*seed).into(), 0, 1000).unwrap();
            let interval = counted(&scenario, &worker.take()).score_a_ci;
            (interval.0..=interval.1).contains(&truth)
        };
        let covered = (0..SEEDS).filter(covers).count() as f64 / f64::from(SEEDS);
        assert!((0.92..0.98).contains(&covered), "{name}: {covered}");
    }
}

#[test]
fn a_tactic_may_divide_health_or_take_the_lesser_of_two() {
    let score = |condition: &str| {
        let text = format!(
            "system = 'palladium'
            defaults = {{ style = 'expert', level = 5, sdc = 0, hit_points = 14 }}
            fighters = {{ A = {{ tactic = ['kick if {condition}', 'punch'] }}, B = {{ tactic = ['kick'] }} }}"
        );
        solve(&scenario(&text, &[])).score_a
    };
    for [plain, other] in [
        ["foe.health >= 10", "foe.health / 2 >= 5"],
        ["foe.health >= 10", "foe.health * 0.5 >= 5"],
        ["foe.health > 8 and me.health > 8", "min(foe.health, me.health) > 8"],
        ["foe.health == 6 or foe.health == 13", "foe.health % 7 == 6"],
    ] {
        assert!((score(plain) - score(other)).abs() < 1e-10, "{other}");
    }
}

#[test]
fn counters_beyond_the_packed_word_stay_exact() {
    // Health and single blows above what a field of slack holds, and rounds past those of the gauge.
    let edits = [
        "fighters.A.hit_points=9000",
        "moves.punch.damage=1D2x1500",
        "fighters.B.hit_points=4",
        "fighters.B.sdc=0",
        "duels=100000",
    ];
    let scenario = case("palladium-plain", &edits);
    let (sampled, exact) = (run(&scenario, Sampler::Tables), solve(&scenario));
    assert!((sampled.score_a - exact.score_a).abs() < ERRORS * 0.0016, "{} against {}", sampled.score_a, exact.score_a);
    assert!((sampled.mean_damage_b / exact.mean_damage_b - 1.0).abs() < 0.02);
}

#[test]
fn no_count_overflows_at_a_trillion_duels() {
    let scenario = case("palladium-plain", &["fighters.A.hit_points=100000", "max_rounds=50"]);
    let engines = engines(&scenario);
    let mut worker = engines.sampler().unwrap();
    worker.play(1, 0, BLOCK).unwrap();
    let block = worker.take();
    let mut tally = block.clone();
    (0..27).for_each(|_| tally.merge(&tally.clone()));
    let (small, large) = (counted(&scenario, &block), counted(&scenario, &tally));
    assert!(large.duels > 1_000_000_000_000);
    assert_eq!((large.mean_rounds, large.mean_damage_b), (small.mean_rounds, small.mean_damage_b));
}
