//! `advise` on a tactic with a planted fault.

use super::*;
use crate::study::advise::{FighterAdvice, advise};

const NEVER_PARRIES: &str = "
system = 'palladium'
matchups = [['A', 'B']]
[defaults]
style = 'basic'
level = 3
hit_points = 6
sdc = 0
[fighters]
A = { tactic = ['kick', 'roll'] }
B = { tactic = ['kick', 'parry', 'roll'] }";

fn advice(megabytes: u64) -> FighterAdvice {
    let scenario = scenario(NEVER_PARRIES, &[]);
    advise(&scenario, |entrant| entrant.name == "A", megabytes, &Evaluator::default()).unwrap().fighters.remove(0)
}

#[test]
fn the_fault_is_named_and_the_list_mends_it() {
    let advice = advice(100);
    let (loss, worst) = (advice.loss.unwrap().value, &advice.mistakes[0]);
    assert_eq!(
        (worst.situation.as_str(), worst.chosen.as_str(), worst.better.as_str()),
        ("defending", "no-defence", "parry")
    );
    let explained: f64 = advice.mistakes.iter().map(|mistake| mistake.loss.value).sum();
    assert!(loss > 0.15 && (explained - loss).abs() < 0.02, "{explained} of {loss}");
    assert!(advice.list_loss.unwrap().value < 0.01, "{:?}", advice.list);
    let dead = advice.dead.unwrap();
    assert!(
        dead.contains(&"punch".to_owned()) && !dead.contains(&"kick".to_owned()) && !dead.contains(&"parry".to_owned())
    );

    // Pasted into the scenario, the list scores what the advice says.
    let pasted = solve(&scenario(NEVER_PARRIES, &[&format!("fighters.A.tactic={:?}", advice.list)]));
    assert!((pasted.score_a - advice.list_score.value).abs() <= 2.5 * advice.list_score.interval.half_width());
}

#[test]
fn what_is_too_large_to_solve_is_measured_by_adaptive_play() {
    let advice = advice(0);
    assert!(advice.loss.is_none() && advice.dead.is_none() && advice.matchups[0].best_reply.is_none());
    assert!(advice.list_score.value > advice.score.value + 0.15);
    assert!(advice.adaptive_loss.value > 0.15 && advice.mistakes[0].better == "parry");
}

#[test]
fn a_round_limit_is_no_loss_and_an_only_attack_is_not_dead() {
    let edits = ["max_rounds=1", "fighters.A.tactic=['parry', 'roll']", "fighters.A.without=['kick', 'pulled-punch']"];
    let advice = advise(&scenario(NEVER_PARRIES, &edits), |entrant| entrant.name == "A", 100, &Evaluator::default());
    let advice = advice.unwrap().fighters.remove(0);
    assert!((-1e-6..0.01).contains(&advice.loss.unwrap().value), "{:?}", advice.loss);
    assert_eq!(advice.dead.unwrap(), ["dodge"]);
}
