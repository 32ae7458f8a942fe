//! What must hold of any system, on random scenarios.

use proptest::prelude::*;

use super::strategies::{any_pairing, config};
use super::*;

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn every_duel_ends_and_the_odds_add_up(pairing in any_pairing()) {
        let scenario = scenario(&pairing.text(0, 1), &["duels=1000"]);
        let exact = solve(&scenario);
        prop_assert!((exact.win_a + exact.win_b + exact.draw - 1.0).abs() < 1e-10);
        prop_assert!((exact.tally.rounds.total() + exact.draw - 1.0).abs() < 1e-9);
        prop_assert!(exact.mean_rounds <= f64::from(scenario.max_rounds) + 1e-9);
        for sampler in [Sampler::Tables, Sampler::Dice] {
            prop_assert_eq!(run(&scenario, sampler).tally.weight(|_| true), 1000.0);
        }
    }

    #[test]
    fn a_mirror_match_is_even(pairing in any_pairing()) {
        let exact = solve(&scenario(&pairing.text(0, 0), &[]));
        prop_assert!((exact.score_a - 0.5).abs() < 1e-10);
        prop_assert!((exact.mean_damage_a - exact.mean_damage_b).abs() < 1e-9);
    }

    #[test]
    fn swapping_sides_swaps_the_result(pairing in any_pairing()) {
        let [one, other] = [pairing.text(0, 1), pairing.text(1, 0)].map(|text| solve(&scenario(&text, &[])));
        prop_assert!((one.win_a - other.win_b).abs() < 1e-10);
        prop_assert!((one.mean_rounds - other.mean_rounds).abs() < 1e-9);
        prop_assert!((one.mean_damage_a - other.mean_damage_b).abs() < 1e-9);
    }

    /// A warning that an entry is never reached must hold against any foe.
    #[test]
    fn no_fighter_takes_an_entry_that_is_said_to_be_never_reached(pairing in any_pairing()) {
        let text = pairing.text(0, 1);
        let scenario = scenario(&text, &["duels=500"]);
        let played = run(&scenario, Sampler::Dice);
        let lists = (1..).zip(text.lines()).filter(|(_, line)| line.starts_with("tactic ="));
        for (side, (number, list)) in Side::BOTH.into_iter().zip(lists) {
            for warning in scenario.warning_lines() {
                let Some(rest) = warning.strip_prefix(&format!("test.toml:{number}: `")) else { continue };
                let name = rest.split([' ', '`']).next().unwrap();
                if rest.contains("is never reached,") && list.matches(&format!("\"{name}")).count() == 1 {
                    prop_assert!(!played.tally.fighters[side].actions.contains_key(name), "{warning}\n{text}");
                }
            }
        }
    }

    /// The dice engine is the one that narrates, and it keeps the whole state where the others forget.
    #[test]
    fn sampled_duels_agree_with_the_exact_answer(pairing in any_pairing()) {
        let text = pairing.text(0, 1);
        let exact = solve(&scenario(&text, &[]));
        assert_agrees(&run(&scenario(&text, &["duels=50000"]), Sampler::Tables), &exact, &text);
        assert_agrees(&run(&scenario(&text, &["duels=10000"]), Sampler::Dice), &exact, &text);
    }
}
