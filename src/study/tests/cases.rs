//! Small scenarios whose exact answers were worked out by a separate solver.

use serde_json::Value;

use super::*;

fn each_case(prefix: &str, check: impl Fn(&str, &Value)) {
    let answers: Value = serde_json::from_str(include_str!("../../../tests/cases/answers.json")).unwrap();
    let cases: Vec<_> = answers.as_object().unwrap().iter().filter(|(name, _)| name.starts_with(prefix)).collect();
    assert!(cases.len() >= 5);
    cases.into_iter().for_each(|(name, answer)| check(name, &answer[0]));
}

/// The solver gives the answer, and both samplers give the solver's whole tally.
fn check_scripted(name: &str, answer: &Value) {
    let exact = solve(&case(name, &[]));
    let found = serde_json::to_value(&exact).unwrap();
    for field in ["win_a", "win_b", "draw", "score_a", "mean_rounds", "mean_damage_a", "mean_damage_b"] {
        let error = found[field].as_f64().unwrap() - answer[field].as_f64().unwrap();
        assert!(error.abs() < 1e-8, "{name}: {field} is off by {error}");
    }
    assert!(exact.score_a_ci.half_width() < 1e-9);
    assert_agrees(&run(&case(name, &["duels=100000"]), Sampler::Tables), &exact, name);
    assert_agrees(&run(&case(name, &["duels=10000"]), Sampler::Dice), &exact, name);
}

#[test]
fn palladium() {
    each_case("palladium-", check_scripted);
}

#[test]
fn blocking_pool() {
    each_case("pool-", check_scripted);
}

#[test]
fn best_play_has_the_known_value_and_scores_it() {
    each_case("optimal-", |name, answer| {
        let (exact, wanted) = (solve(&case(name, &[])), answer["score_a"].as_f64().unwrap());
        assert!((exact.value_a.unwrap() - wanted).abs() < 1e-7, "{name}: {:?}", exact.value_a);
        assert!((exact.score_a - wanted).abs() < 1e-8, "{name}: {}", exact.score_a);
        assert_agrees(&run(&case(name, &[]), Sampler::Tables), &exact, name);
    });
}

#[test]
fn best_play_with_real_dice_scores_its_value() {
    for name in ["optimal-palladium-reply", "optimal-pool-reply"] {
        assert_agrees(&run(&case(name, &["duels=20000"]), Sampler::Dice), &solve(&case(name, &[])), name);
    }
}
