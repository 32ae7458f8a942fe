//! Verdicts against the truth, which the exact solver gives.

use super::*;
use crate::evaluator::Sampler;
use crate::scenario::Draft;
use crate::study::tournament;

/// Duels of a blow or two.
const BRAWL: &str = r#"
system = "palladium"
[defaults]
hit_points = 2
sdc = 0
tactic = ["punch"]
[fighters]
Weak = { style = "untrained" }
Strong = { style = "basic", level = 5 }
"#;

fn scenario(expectation: &str) -> Scenario {
    Draft::parse("brawl.toml", &format!("{BRAWL}[[expect]]\n{expectation}")).unwrap().resolve().unwrap()
}

fn truth(metric: &str) -> f64 {
    let checked = check(&scenario(&format!("metric = '{metric}'\nmin = 0")), true, &Evaluator::default()).unwrap();
    let measure = checked.expectations[0].matchups[0].measure.unwrap();
    assert!(measure.basis.is_exact());
    measure.figure
}

/// The verdict on each expectation at each of many seeds, with sampling forced.
fn over_seeds(mut scenario: Scenario, seeds: u64) -> Vec<Vec<Verdict>> {
    let verdicts = |seed| {
        scenario.seed = seed;
        check(&scenario, false, &Evaluator::default()).unwrap().expectations.iter().map(|it| it.verdict).collect()
    };
    (0..seeds).map(verdicts).collect()
}

#[test]
fn wrong_verdicts_stay_within_the_level_at_bounds_just_beside_the_truth() {
    const SEEDS: u64 = 100;
    let (score, rounds) = (truth("score"), truth("mean_rounds"));
    let tables = [("score", score), ("mean_rounds", rounds)].map(|(metric, truth)| {
        [truth - 1e-6, truth + 1e-6].map(|bound| format!("metric = '{metric}'\nmin = {bound}\n"))
    });
    let mut scenario = scenario(&tables.as_flattened().join("[[expect]]\n"));
    (scenario.effort.confidence, scenario.effort.max_duels) = (0.9, 4 * BLOCK);
    let wrong = [Verdict::Fail, Verdict::Pass, Verdict::Fail, Verdict::Pass];
    let files = over_seeds(scenario, SEEDS);
    let with_any = files.iter().filter(|verdicts| verdicts.iter().zip(&wrong).any(|(x, y)| x == y)).count();
    println!("{with_any} of {SEEDS} files have a wrong verdict");
    assert!(with_any as u64 <= SEEDS / 10, "{with_any}");
}

#[test]
fn bounds_a_point_from_the_truth_are_decided_and_rightly() {
    const SEEDS: u64 = 60;
    let score = truth("score");
    assert!((0.1..0.9).contains(&score), "{score}");
    let scenario = scenario(&format!("min = {}\n[[expect]]\nmin = {}", score - 0.01, score + 0.01));
    let right = over_seeds(scenario, SEEDS).iter().filter(|it| **it == [Verdict::Pass, Verdict::Fail]).count();
    println!("{right} of {SEEDS} files are decided, and rightly");
    assert!(right as f64 >= 0.95 * SEEDS as f64, "{right}");
}

#[test]
fn the_risk_is_shared_among_all_of_a_files_figures() {
    let width = |expectations: &str| {
        let mut scenario = scenario(expectations);
        scenario.effort.max_duels = 1000;
        let checked = check(&scenario, false, &Evaluator::default()).unwrap();
        checked.expectations[0].matchups[0].measure.unwrap().interval.half_width()
    };
    assert!(width("min = 0\n[[expect]]\nmetric = 'draw'\nmax = 1") > width("min = 0"));
}

#[test]
fn an_exact_figure_has_a_tolerance_of_a_billionth() {
    let score = truth("score");
    let verdict = |min: f64| check(&scenario(&format!("min = {min}")), true, &Evaluator::default()).unwrap().verdict;
    assert_eq!([score + 5e-10, score + 2e-9].map(verdict), [Verdict::Pass, Verdict::Fail]);
}

#[test]
fn the_duels_that_an_undecided_verdict_asks_for_do_settle_it() {
    let mut scenario = scenario(&format!("min = {}", truth("score") - 0.02));
    scenario.effort.max_duels = 2000;
    let first = check(&scenario, false, &Evaluator::default()).unwrap();
    assert_eq!(first.verdict, Verdict::Undecided);
    let needed = first.expectations[0].matchups[0].measure.unwrap().duels_needed.unwrap();
    assert!((5_000..=200_000).contains(&needed), "{needed}");
    scenario.effort.max_duels = 4 * needed;
    assert_eq!(check(&scenario, false, &Evaluator::default()).unwrap().verdict, Verdict::Pass);
}

#[test]
fn a_finished_run_is_judged_as_check_would_at_one_look() {
    let mut scenario = scenario("metric = 'mean_rounds'\nmax = 3\n[[expect]]\na = 'Strong'\nmax = 0.5");
    (scenario.duels, scenario.effort.max_duels) = (5000, 5000);
    let results =
        tournament::play(&scenario, &Request::run(&scenario, Sampler::Tables), &Evaluator::default()).unwrap();
    let [judged, checked] =
        [Gate::lenient(&scenario).judge(&results), check(&scenario, false, &Evaluator::default()).ok()];
    let (judged, checked) = (judged.unwrap(), checked.unwrap());
    assert_eq!(serde_json::json!(judged.expectations), serde_json::json!(checked.expectations));
    assert_eq!(judged.verdict, Verdict::Fail);
}

#[test]
fn the_field_is_a_fighters_mean_over_his_foes() {
    let third = "min = 0\n[fighters.Fair]\nstyle = 'basic'";
    let tables = format!("a = 'Strong'\nmin = 0\n[[expect]]\nfield = true\nmax = 0.5\n[[expect]]\n{third}");
    for may_solve in [true, false] {
        let checked = check(&scenario(&tables), may_solve, &Evaluator::default()).unwrap();
        let [each, field] = [0, 1].map(|at| &checked.expectations[at].matchups);
        let figure = |finding: &Finding| finding.measure.unwrap().figure;
        assert_eq!(field[1].pairing.to_string(), "Strong 5 against the field");
        assert_eq!([field[0].verdict, field[1].verdict], [Verdict::Pass, Verdict::Fail]);
        if may_solve {
            assert!((figure(&field[1]) - (figure(&each[0]) + figure(&each[1])) / 2.0).abs() < 1e-9);
            assert!((field.iter().map(figure).sum::<f64>() - 1.5).abs() < 1e-9);
        }
    }
}

#[test]
fn a_run_to_a_precision_allows_for_every_size_at_which_it_could_have_stopped() {
    let mut scenario = scenario("min = 0.1");
    scenario.effort.precision = Some(0.004);
    let results =
        tournament::play(&scenario, &Request::run(&scenario, Sampler::Tables), &Evaluator::default()).unwrap();
    let interval = |gate: Gate| gate.judge(&results).unwrap().expectations[0].matchups[0].measure.unwrap().interval;
    // An even matchup would take 60,025 duels, and so could stop after each of 8 blocks.
    let at_eight_looks = Risk::shared(0.99, 1, 8).interval(results.matchups[0].odds(100).score(crate::duel::Side::A));
    assert!((interval(Gate::lenient(&scenario)).0 - at_eight_looks.0).abs() < 1e-11);
    assert!(interval(Gate { precision: None, ..Gate::lenient(&scenario) }).0 > at_eight_looks.0 + 1e-4);
}

#[test]
fn a_level_that_changes_nothing_gains_exactly_nothing_against_any_foe() {
    let head = "system = 'palladium'\nlevels = '1-2'\nmax_duels = 100\nstyles.flat.1 = { attacks = 2 }";
    let fighters = "[defaults]\nstyle = 'flat'\nhit_points = 2\nsdc = 0\n[fighters]\nA = {}\nB = {}";
    for foe in ["", "b = 'B'"] {
        let text = format!("{head}\n{fighters}\n[[expect]]\nimproves = true\na = 'A'\n{foe}");
        let scenario = Draft::parse("flat.toml", &text).unwrap().resolve().unwrap();
        assert_eq!(over_seeds(scenario, 1), [[Verdict::Pass]], "{foe}");
    }
}
