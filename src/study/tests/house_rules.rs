//! A duel under each built-in house rule, against the answers of a simulator that was written separately.

use serde_json::Value;

use super::*;
use crate::house::FIRED;

/// The answers are samples themselves, so their error counts too.
fn assert_near(result: &MatchupResult, answer: &Value, what: &str) {
    let number = |key: &str| answer[key].as_f64().unwrap();
    let weight = 1.0 / number("duels") + if result.duels == 0 { 0.0 } else { 1.0 / result.duels as f64 };
    let rates = [("win_a", result.win_a), ("win_b", result.win_b), ("draw", result.draw)];
    let spread = |key: &str| (number(key) * (1.0 - number(key))).max(1e-4).sqrt();
    let figures = rates.map(|(key, found)| (key, found, spread(key)));
    for (key, found, deviation) in figures.into_iter().chain([("mean_rounds", result.mean_rounds, number("sd_rounds"))])
    {
        let off = (found - number(key)).abs();
        assert!(off <= ERRORS * deviation * weight.sqrt(), "{what}: {key} is {found}, not {}", number(key));
    }
}

fn holds(name: &str) {
    let answers: Value = serde_json::from_str(include_str!("../../../tests/fights/duels/answers.json")).unwrap();
    let path = format!("{}/tests/fights/duels/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let (text, answer) = (std::fs::read_to_string(path).unwrap(), &answers[name][0]);
    let rolled = run(&scenario(&text, &["duels=20000"]), Sampler::Dice);
    assert_near(&rolled, answer, "dice");
    let exact = solve(&scenario(&text, &[]));
    assert_near(&exact, answer, "solve");
    let sampled = run(&scenario(&text, &["duels=100000"]), Sampler::Tables);
    assert_near(&sampled, answer, "tables");
    assert_agrees(&rolled, &exact, "dice");
    assert_agrees(&sampled, &exact, "tables");
    assert!(
        exact.tally.fighters.0.iter().flat_map(|it| it.incidents()).any(|(incident, _)| incident.starts_with(FIRED))
    );
}

macro_rules! cases {
    ($($name:ident,)*) => {
        $(#[test]
        fn $name() {
            holds(&stringify!($name).replace('_', "-"));
        })*
    };
}

cases! {
    palladium_wounds,
    palladium_fatigue,
    palladium_tiring_parries,
    palladium_dodging_bullets,
    palladium_fumbles,
    palladium_dice_criticals,
    palladium_piercing_criticals,
    palladium_armor_overflow,
    palladium_tough_hide,
    palladium_bleeding,
    palladium_regeneration,
    palladium_one_initiative,
    palladium_simultaneous_attack,
    palladium_feint,
    palladium_ear_box,
    blocking_pool_escalation,
    blocking_pool_wounds,
    blocking_pool_broken_guard,
    blocking_pool_rolled_defense,
    blocking_pool_fumbles,
    blocking_pool_momentum,
    blocking_pool_breather,
    blocking_pool_combos,
    blocking_pool_uppercut,
    blocking_pool_trip,
    blocking_pool_stunning_blow,
    blocking_pool_guard,
    blocking_pool_shield,
    blocking_pool_second_wind,
    blocking_pool_all_out,
}
