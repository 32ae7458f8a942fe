//! The engines keep to their memory budget, share it, and stop when they are told to.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{case, run, run_all, scenario, tournament};
use crate::duel::Side;
use crate::engine::{self, BLOCK, Budget, Detail, Engines, Limit, Worker};
use crate::evaluator::{Evaluator, Request, Sampler};
use crate::scenario::Scenario;
use crate::stats::{Tally, agreement};
use crate::systems::with_duel;

/// Every pair of healths is a regime of its own, with a wide row of edges.
const MANY_REGIMES: &str = "
system = 'palladium'
fighters = { A = {}, B = {} }
[defaults]
style = 'basic'
weapon = { damage = '1D100' }
hit_points = 90
tactic = ['weapon', 'parry if me.health * foe.health > 2000']";

/// The pools wander without a bound, and the tactic reads both.
const MANY_NODES: &str = "
system = 'blocking-pool'
levels = 3
max_rounds = 500
rulings = { pool_cap = 'none' }
fighters = { A = {}, B = {} }
[defaults]
hit_points = 100
tactic = ['disengage if me.pool < foe.pool - 2', 'haymaker if me.pool * foe.pool > 300', 'jab']";

/// Its tracks are so many that a scout flies, and no pilot.
const HOUSE: &str = include_str!("../../../benches/workloads/house.toml");
const ONE_PAIR: [&str; 2] = ["levels=4", "matchups=[['Basic', 'Expert']]"];

fn best_reply(health: u32) -> Scenario {
    let [a, b] = ["A", "B"].map(|name| format!("fighters.{name}.hit_points={health}"));
    case("optimal-palladium-reply", &[&a, &b])
}

fn prepare(scenario: &Scenario, budget: &Budget) -> Result<Arc<dyn Engines>, Limit> {
    with_duel!(scenario.matchups[0].duel(), duel => engine::prepare(duel, budget))
}

fn solve(scenario: &Scenario, budget: &Budget) -> Result<Tally<f64>, Limit> {
    Ok(prepare(scenario, budget)?.solve(Detail::Full, false)?.tally)
}

fn sample(engines: &dyn Engines) -> Result<Tally<u128>, Limit> {
    let mut worker = engines.sampler()?;
    (0..2).try_for_each(|block| worker.play(1, block, 700))?;
    Ok(worker.take())
}

/// The work's result, and the most megabytes that it had allocated at once.
fn measured<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let mut result = None;
    let counted = allocation_counter::measure(|| result = Some(work()));
    (result.unwrap(), counted.bytes_max as f64 / 1e6)
}

#[test]
fn the_solvers_refuse_before_they_pass_the_budget() {
    let best = scenario(MANY_REGIMES, &["fighters.A.tactic=optimal"]);
    for (scenario, megabytes) in [(scenario(MANY_REGIMES, &[]), 6), (best, 3), (best_reply(200), 8)] {
        let budget = Budget::megabytes(megabytes);
        let (solved, peak) = measured(|| solve(&scenario, &budget));
        assert!(matches!(solved, Err(Limit::Memory { .. })), "{solved:?}");
        assert!(peak < 1.25 * megabytes as f64, "{peak} MB of {megabytes}");
        assert_eq!(budget.in_use(), 0);
    }
}

#[test]
fn best_play_says_what_it_needs_and_a_budget_that_will_do() {
    let scenario = case("optimal-palladium-untrained", &["fighters.A.hit_points=100", "fighters.B.hit_points=100"]);
    let refusal = prepare(&scenario, &Budget::megabytes(4)).err();
    let Some(Limit::Memory { needed, enough: Some(enough), .. }) = refusal else { panic!("{refusal:?}") };
    let (_, peak) = measured(|| prepare(&scenario, &Budget::megabytes(enough.div_ceil(1_000_000))).unwrap());
    assert!((0.9..1.5).contains(&(needed as f64 / 1e6 / peak)), "{needed} bytes against {peak} MB");
}

#[test]
fn the_sampler_shrinks_to_its_budget_with_the_same_digits() {
    const MEGABYTES: u64 = 18;
    let scenario = scenario(MANY_NODES, &[]);
    let under = |budget| measured(|| sample(&*prepare(&scenario, &budget).unwrap()).unwrap());
    let ((roomy, wanted), (tight, peak)) = (under(Budget::default()), under(Budget::megabytes(MEGABYTES)));
    assert!(peak < 1.25 * MEGABYTES as f64 && wanted > 1.25 * MEGABYTES as f64, "{peak} MB, and {wanted} if free");
    assert_eq!(tight, roomy);
}

/// A pilot, a scout or a crowd's tables can take all of so small a budget, and the sampler must still start beside them.
#[test]
fn a_sample_is_never_crowded_out_by_its_own_matchup() {
    let few = ["duels=3000"];
    let scouted = [&ONE_PAIR[..], &few].concat();
    // This rule's one track is too few for a scout at once, but the pilot then finds many rows.
    let rows = ["house_rules=['bleeding']", "defaults.tactic=['weapon', 'parry if me.health % 5 > 0']"];
    let crowd = scenario(include_str!("../../../benches/workloads/squads.toml"), &few);
    for scenario in [scenario(HOUSE, &scouted), scenario(HOUSE, &[&scouted[..], &rows].concat()), crowd] {
        let request = Request::run(&scenario, Sampler::Tables);
        let tight = tournament::play(&scenario, &request, &Evaluator::new(1, ())).unwrap();
        assert!(tight == run_all(&scenario, Sampler::Tables));
    }
}

#[test]
fn the_solver_has_the_same_room_after_a_sample() {
    let scenario = scenario(HOUSE, &[&ONE_PAIR[..], &["defaults.sdc=400"]].concat());
    let [fresh, sampled] = [(); 2].map(|()| prepare(&scenario, &Budget::megabytes(50)).unwrap());
    sample(&*sampled).unwrap();
    let [fresh, sampled] = [fresh, sampled].map(|engines| engines.solve(Detail::Outcome, false).err());
    assert!(matches!(fresh, Some(Limit::Memory { .. })), "{fresh:?}");
    assert_eq!(sampled, fresh);
}

#[test]
fn a_worker_leases_what_its_tables_take() {
    let (scenario, budget) = (case("pool-disengage", &[]), Budget::default());
    let (leased, peak) = measured(|| {
        let engines = prepare(&scenario, &budget).unwrap();
        let mut worker = engines.sampler().unwrap();
        worker.play(1, 0, BLOCK).unwrap();
        budget.in_use() as f64 / 1e6
    });
    assert!((0.8..3.0).contains(&(leased / peak)), "{leased} MB against {peak}");
    assert_eq!(budget.in_use(), 0);
}

#[test]
fn a_matchup_that_fits_alone_is_crowded_until_something_is_evicted() {
    let scenario = best_reply(25);
    let held = prepare(&scenario, &Budget::default()).unwrap().bytes();
    let budget = Budget::megabytes(held * 19 / 10 / 1_000_000);
    let idle = Arc::new(Mutex::new(prepare(&scenario, &budget).ok()));
    assert_eq!(budget.in_use(), held);
    assert_eq!(prepare(&scenario, &budget).err(), Some(Limit::Crowded));
    assert!(matches!(prepare(&scenario, &budget.capped(1)), Err(Limit::Memory { budget: 1_000_000, .. })));

    let cache = Arc::downgrade(&idle);
    budget.on_shortage(move || cache.upgrade().unwrap().lock().unwrap().take().is_some());
    assert!(prepare(&scenario, &budget).is_ok() && idle.lock().unwrap().is_none());
}

#[test]
fn exact_figures_have_the_same_bits_on_any_number_of_threads() {
    let scenario = case("pool-boxing", &["fighters.A.hit_points=1D3+2", "fighters.B.hit_points=1D3+2", "max_rounds=6"]);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| prepare(&scenario, &Budget::default()).unwrap().solve(Detail::Full, true).unwrap().tally)
    };
    assert!(on(1) == on(3));
}

/// The piles are large enough to be emptied in stripes. Once A is hurt he flips B, so that a node which has dented
/// only A's armour dents B's too.
#[test]
fn stripes_of_armour_give_the_true_odds_and_the_same_bits_on_any_number_of_threads() {
    let text = "system = 'palladium'
max_rounds = 5
duels = 100000
defaults = { hit_points = 24, sdc = 0, armor = { ar = 14, sdc = 17 }, tactic = ['kick', 'parry'] }
fighters.A = { style = 'aikido', level = 7, tactic = ['kick', 'auto-flip if me.health < 8', 'parry'] }
fighters.B = { style = 'expert', level = 7 }";
    let scenario = scenario(text, &[]);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| prepare(&scenario, &Budget::default()).unwrap().solve(Detail::Full, true).unwrap().tally)
    };
    let exact = on(1);
    assert!(exact == on(5));
    assert!((exact.weight(|_| true) - 1.0).abs() < 1e-11);
    agreement::assert_agrees(&run(&scenario, Sampler::Tables).tally, &exact, "stripes");
}

#[test]
fn stopped_engines_answer_nothing_and_are_sound_afterwards() {
    let (scenario, budget) = (best_reply(6), Budget::default());
    let scripted = case("optimal-palladium-reply", &["fighters.A.tactic=['punch']"]);
    let own = with_duel!(scripted.matchups[0].duel(), duel => duel.players[Side::A].clone());
    let engines = prepare(&scenario, &budget).unwrap();
    budget.stop();
    let limits = [
        prepare(&scenario, &budget).err(),
        sample(&*engines).err(),
        engines.roller().err(),
        engines.solve(Detail::Outcome, false).err(),
        engines.narrate(&scripted.matchups[0].names(), 1).err(),
        engines.regrets(Side::A, &own, 10, 1).err(),
    ];
    assert!(limits.iter().all(|limit| *limit == Some(Limit::Stopped)), "{limits:?}");
    budget.resume();
    assert_eq!(sample(&*engines), sample(&*prepare(&scenario, &budget).unwrap()));
}

#[test]
fn a_block_that_is_stopped_midway_leaves_no_trace() {
    // Nobody can fall in time, so a whole block is 8,192 duels of 10,000 melees each.
    let endless = ["fighters.A.hit_points=100000", "fighters.B.hit_points=100000", "moves.punch.damage=1"];
    let edits = [&endless[..], &["moves.kick.damage=1", "max_rounds=10000"]].concat();
    let budget = Budget::default();
    let engines = prepare(&case("palladium-plain", &edits), &budget).unwrap();
    let check = |mut worker: Box<dyn Worker + '_>| {
        worker.play(1, 0, 1).unwrap();
        let first = worker.take();
        worker.play(1, 0, 1).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(Duration::from_millis(30));
                budget.stop();
            });
            assert_eq!(worker.play(1, 1, BLOCK), Err(Limit::Stopped));
        });
        assert_eq!(worker.take(), first);
        budget.resume();
        worker.play(1, 0, 1).unwrap();
        assert_eq!(worker.take(), first);
    };
    check(engines.sampler().unwrap());
    check(engines.roller().unwrap());
}
