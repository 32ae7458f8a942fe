//! Adaptive play, random play and mixes, in both systems.

use super::*;
use crate::study::playbook::playbook;

const POOL: &str = "system = 'blocking-pool'
duels = 8000
rulings = { pool_floor = -4 }
[defaults]
feats = ['combat-martial-arts']
hit_points = 6
[fighters]
A = {}
B = {}
";

/// A's best move is one that no tactic knows, and only a house rule makes it so.
const PALLADIUM: &str = "system = 'palladium'
duels = 8000
house_rules = ['tough-hide']
moves = { jab = { damage = '2', strike = 6 }, shove = { damage = '1D2+3', strike = -8 } }
styles.own.1 = { attacks = 2, moves = ['jab', 'shove'] }
[defaults]
style = 'own'
hit_points = 7
sdc = 0
without = ['punch', 'pulled-punch']
tactic = ['jab', 'parry']
[fighters]
A = {}
B = { tactic = ['shove', 'parry'] }
";

const ADAPTIVE: &str = "fighters.A.tactic=adaptive";

fn with_tactic(tactic: &str) -> String {
    POOL.replace("A = {}", &format!("A = {{ tactic = {tactic} }}"))
}

fn assert_engines_agree(scenario: &Scenario) -> MatchupResult {
    let exact = solve(scenario);
    assert_agrees(&run(scenario, Sampler::Tables), &exact, "tables");
    assert_agrees(&run(scenario, Sampler::Dice), &exact, "dice");
    exact
}

fn share_of(result: &MatchupResult, action: &str) -> f64 {
    let actions = &result.tally.fighters[Side::A].actions;
    actions.get(action).unwrap_or(&0.0) / actions.values().sum::<f64>()
}

#[test]
fn adaptive_play_comes_close_to_the_best_reply_in_every_engine() {
    for text in [PALLADIUM, &with_tactic("'jabber'")] {
        let best = solve(&scenario(text, &["fighters.A.tactic=optimal"])).score_a;
        let adaptive = assert_engines_agree(&scenario(text, &[ADAPTIVE]));
        assert!((best - 0.005..=best + 1e-6).contains(&adaptive.score_a), "{} against {best}", adaptive.score_a);
        assert!(solve(&scenario(text, &[])).score_a < best - 0.02, "his list is too good to show anything");
        assert_eq!((adaptive.value_a, adaptive.rough), (None, false));
    }
}

#[test]
fn best_play_replies_to_adaptive_play() {
    let even = solve(&scenario(PALLADIUM, &["fighters.A.tactic=optimal", "fighters.B.tactic=optimal"])).score_a;
    let met = solve(&scenario(PALLADIUM, &[ADAPTIVE, "fighters.B.tactic=optimal"]));
    assert!((met.value_a.unwrap() - met.score_a).abs() < 1e-4, "{:?} against {}", met.value_a, met.score_a);
    assert!((even - 0.005..=even + 1e-6).contains(&met.score_a), "{} against {even}", met.score_a);
}

#[test]
fn adaptive_play_takes_any_health_and_armour_and_does_without() {
    let large = ["defaults.hit_points=300", "defaults.armor={ ar = 12, sdc = 200 }", "max_rounds=2000", "duels=3"];
    let played =
        run(&scenario(PALLADIUM, &[&large[..], &[ADAPTIVE, "fighters.A.without=['jab']"]].concat()), Sampler::Dice);
    assert!(
        share_of(&played, "shove") > 0.1 && share_of(&played, "jab") == 0.0,
        "{:?}",
        played.tally.fighters[Side::A]
    );
}

#[test]
fn a_playbook_has_the_choice_and_what_the_next_best_loses() {
    let scenario = scenario(PALLADIUM, &[]);
    let found = playbook(&scenario, &scenario.matchups[0], 200, &Evaluator::default()).unwrap();
    assert!(found.variables.contains(&"strike".to_owned()) && !found.variables.contains(&"cost".to_owned()));
    let attacks: Vec<_> = found.rows.iter().filter(|row| row.situation == "attacking").collect();
    assert!(attacks.len() > 10 && attacks.iter().all(|row| row.choice == "shove"));
    assert!(attacks.iter().all(|row| row.next.as_ref().is_some_and(|(name, loss)| name == "jab" && *loss > 0.0)));
}

#[test]
fn a_mix_draws_by_weight_among_what_applies() {
    for (entry, hooks) in [
        ("{ mix = { jab = 3, hook = 1 } }", 0.25),
        ("{ mix = { jab = 0.5, hook = 0.5, choke-hold = 9, punch = 9, haymaker = 0 } }", 0.5),
        ("{ mix = { jab = 1, hook = 1, haymaker = 9 }, if = 'cost < 2' }", 0.5),
        ("{ mix = { jab = 1, hardest = 3 }, if = 'cost < 2' }", 0.75),
        ("{ mix = { choke-hold = 1 } }, { mix = { jab = 1 }, if = 'me.level > 1' }, 'hook'", 1.0),
        ("{ mix = { hook = 1 } }, { mix = { jab = 1, haymaker = 1 } }", 1.0),
    ] {
        let exact = solve(&scenario(&with_tactic(&format!("[{entry}]")), &["fighters.B.tactic=['jab']"]));
        assert!((share_of(&exact, "hook") - hooks).abs() < 1e-9, "{entry}: {}", share_of(&exact, "hook"));
    }
}

#[test]
fn the_engines_agree_on_mixed_and_random_play() {
    let mixed = with_tactic("[{ mix = { hook = 2, haymaker = 1 }, if = 'foe.health > 2' }]");
    assert_engines_agree(&scenario(&mixed, &["fighters.B.tactic=random"]));
    let reply = assert_engines_agree(&scenario(PALLADIUM, &["fighters.A.tactic=optimal", "fighters.B.tactic=random"]));
    assert!((reply.value_a.unwrap() - reply.score_a).abs() < 1e-6);
}

#[test]
fn a_scenario_keeps_its_own_tactics_of_those_names() {
    let listed = scenario(&with_tactic("['hook']"), &[]).matchups[0].fingerprint();
    for (defined, used) in [("adaptive", "adaptive"), ("Random", "random")] {
        let own = format!("{}[tactics]\n{defined} = ['hook']", with_tactic(&format!("'{used}'")));
        assert_eq!(scenario(&own, &[]).matchups[0].fingerprint(), listed);
    }
}

#[test]
fn a_bad_mix_is_told_with_its_remedy() {
    for (entry, message) in [
        ("{ mix = { jabb = 1 } }", "unknown move or action `jabb`"),
        ("{ mix = { jab = -1 } }", "a weight must be 0, or a number from 0.001 to 10000"),
        ("{ mix = { jab = 'often' } }", "a weight must be"),
        ("{ mix = { jab = 0 } }", "nothing to draw"),
        ("{ mix = ['jab'] }", "expected a table"),
        ("{ if = 'safe' }", "`mix`"),
        ("{ mix = { jab = 1 }, when = 'safe' }", "unknown key `when`"),
        ("{ mix = { jab = 1 }, if = 'saef' }", "unknown variable `saef`"),
    ] {
        let read = Draft::parse("test.toml", &with_tactic(&format!("[{entry}]"))).and_then(|draft| draft.resolve());
        let error = read.err().unwrap_or_else(|| panic!("{entry} was accepted")).to_string();
        assert!(error.contains(message) && error.contains("test.toml:8"), "{error}");
    }
}

#[test]
fn a_mix_is_shown_as_it_can_be_written() {
    let entry = r#"{ mix = { jab = 0.25, hook = 3 }, if = "safe and lead > 0" }"#;
    assert_eq!(scenario(&with_tactic(&format!("[{entry}]")), &[]).entrants[0].sheet().entries, [entry]);
}
