//! Small scenarios whose exact answers were worked out by a separate solver.

use serde_json::Value;

use super::*;

fn answers() -> Value {
    serde_json::from_str(include_str!("../../../tests/cases/answers.json")).unwrap()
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

/// Best play has the known value, and scores it.
fn check_best_play(name: &str, answer: &Value) {
    let (exact, wanted) = (solve(&case(name, &[])), answer["score_a"].as_f64().unwrap());
    assert!((exact.value_a.unwrap() - wanted).abs() < 1e-7, "{name}: {:?}", exact.value_a);
    assert!((exact.score_a - wanted).abs() < 1e-8, "{name}: {}", exact.score_a);
    assert_agrees(&run(&case(name, &[]), Sampler::Tables), &exact, name);
}

/// A test for each case, so that one that fails hides no other.
macro_rules! cases {
    ($($check:ident: [$($name:ident,)*])*) => {
        $($(
            #[test]
            fn $name() {
                let name = stringify!($name).replace('_', "-");
                $check(&name, &answers()[&name][0]);
            }
        )*)*

        #[test]
        fn every_answer_has_its_test() {
            let tests = [$($(stringify!($name),)*)*];
            for name in answers().as_object().unwrap().keys() {
                assert!(tests.contains(&name.replace('-', "_").as_str()), "add {name} to the list of cases");
            }
        }
    };
}

cases! {
    check_scripted: [
        palladium_plain,
        palladium_plain_defender_wins_ties,
        palladium_plain_roll_costs_attack,
        palladium_plain_extra_attacks,
        palladium_untrained,
        palladium_dodge,
        palladium_dodge_no_attacks_left,
        palladium_entangle,
        palladium_throw,
        palladium_throw_throw_initiative,
        palladium_jump,
        palladium_jump_jump_cost,
        palladium_knockout,
        palladium_knockout_knockout,
        palladium_knockout_failed_special,
        palladium_death_blow,
        palladium_armor,
        palladium_armor_equal_to_ar,
        palladium_paired,
        palladium_ranged,
        palladium_sneak_critical,
        palladium_sneak_knockout,
        palladium_attributes,
        palladium_attributes_natural_1_misses,
        pool_jab,
        pool_provoke,
        pool_provoke_provoke,
        pool_provoke_opportunities_provoke,
        pool_provoke_pool_floor,
        pool_full_attack,
        pool_untrained,
        pool_clumsy,
        pool_weapon,
        pool_grapple,
        pool_grapple_grapplers_threaten,
        pool_retreat,
        pool_boxing,
        pool_disengage,
        pool_disengage_pursuit,
        pool_disengage_recover_on_disengage,
        pool_recovery,
        pool_recovery_pool_cap,
        pool_reckless,
        pool_massive,
        pool_massive_damage_rules,
    ]
    check_best_play: [
        optimal_palladium_reply,
        optimal_palladium_both,
        optimal_palladium_untrained,
        optimal_pool_reply,
        optimal_pool_both,
    ]
}

#[test]
fn best_play_with_real_dice_scores_its_value() {
    for name in ["optimal-palladium-reply", "optimal-pool-reply"] {
        assert_agrees(&run(&case(name, &["duels=20000"]), Sampler::Dice), &solve(&case(name, &[])), name);
    }
}
