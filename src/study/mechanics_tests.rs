//! Each mechanic of the later Palladium styles, and of character sheets, gives the same odds in every engine.

use super::tournament;
use crate::evaluator::{Evaluator, Request, Sampler};
use crate::scenario::{Draft, Scenario};

const DUELS: u32 = 5000;

/// The action that must come into play, A's row, his tactic, his other keys, and B's.
const MECHANICS: &[[&str; 5]] = &[
    [
        "kick",
        "moves = ['kick'], move_strike.kick = 2, move_critical.kick = 15, move_dice.kick = '2D4'",
        "'kick'",
        "",
        "",
    ],
    ["power-punch", "moves = ['power-punch']", "'power-punch'", "", ""],
    ["trip", "moves = ['trip']", "'trip if me.attacks == 2'", "", ""],
    ["hold", "moves = ['hold']", "'hold if me.attacks == 2'", "", ""],
    ["auto-flip", "moves = ['auto-flip']", "'auto-flip'", "", ""],
    [
        "auto-dodge",
        "moves = ['auto-dodge'], auto_dodge = 3",
        "'auto-dodge'",
        "",
        "weapon = { damage = '1D4', kind = 'ranged' }",
    ],
    ["disarm", "moves = ['disarm']", "'disarm'", "", "weapon = 'knife'"],
    ["counter-disarm", "moves = ['counter-disarm']", "'counter-disarm if me.attacks > 1'", "", "weapon = 'knife'"],
    ["parry", "parry_with.knife = 2, parry_against.punch = 1", "'weapon'", "weapon = 'knife'", ""],
    [
        "weapon",
        "",
        "'weapon'",
        "weapon = { damage = '1D2', mega = true }",
        "armor = { mdc = 3 }\ntraining = 'power-armor-basic'",
    ],
];

/// The same, for what a character sheet can give.
const SHEET_MECHANICS: &[[&str; 5]] = &[
    [
        "off-hand",
        "",
        "'off-hand if me.attacks == 1', 'weapon'",
        "weapons = ['knife', { damage = 2, parry = 2 }]\nwp = 'knife'",
        "",
    ],
    ["twin-strike", "", "'twin-strike'", "weapon = 'knife'\noff_hand = { damage = '1D2' }\nwp = 'paired weapons'", ""],
    ["shoot", "", "'shoot if foe.health < 4', 'weapon'", "weapon = ['knife', { damage = '1D3', kind = 'ranged' }]", ""],
    [
        "auto-dodge",
        "",
        "'auto-dodge'",
        "bonus = { moves = ['auto-dodge'], auto_dodge = 2, critical = 15 }",
        "natural_ar = 11",
    ],
    ["punch", "", "'punch'", "ps = 'supernatural 16'", "mdc = '2D4'\nhit_points = 'none'\nsdc = 'none'"],
    ["punch", "", "'punch'", "armor = { ar = 18, sdc = '1D2x4-5' }", "armor = { ar = 19, sdc = '1D2x6-5' }"],
];

fn scenario([_, row, _, a, b]: [&str; 5], tactic: &str) -> Scenario {
    let text = format!(
        "system = 'palladium'\nduels = {DUELS}\ndefaults = {{ sdc = 0, hit_points = 5 }}\n\
         [styles.own]\non_learning.sdc = '1D2'\n1 = {{ attacks = 2, {row} }}\n\
         [fighters.A]\nstyle = 'own'\ntactic = {tactic}\n{a}\n[fighters.B]\nstyle = 'basic'\n{b}"
    );
    Draft::parse("test", &text).and_then(|draft| draft.resolve()).unwrap_or_else(|errors| panic!("{errors}"))
}

#[test]
fn dice_sampler_solver_and_best_play_agree_on_each_mechanic() {
    all_agree_on(MECHANICS);
}

#[test]
fn dice_sampler_solver_and_best_play_agree_on_character_sheets() {
    all_agree_on(SHEET_MECHANICS);
}

#[test]
fn rolled_armour_scores_as_the_mean_of_its_rolls_and_not_as_its_mean_roll() {
    let score = |sdc: &str| {
        let armor = format!("armor = {{ ar = 30, sdc = {sdc} }}");
        let scenario = scenario(["", "", "", "", &armor], "['punch', 'parry']");
        tournament::play(&scenario, &Request::solve(&scenario), &Evaluator::default()).unwrap().matchups[0].score_a
    };
    let [rolled, low, mean, high] = ["'1D2x8-7'", "1", "5", "9"].map(score);
    assert!((rolled - (low + high) / 2.0).abs() < 1e-8 && (rolled - mean).abs() > 1e-3, "{rolled} {low} {mean} {high}");
}

fn all_agree_on(mechanics: &[[&str; 5]]) {
    let evaluator = Evaluator::default();
    let agreed = |scenario: &Scenario, action: &str| {
        let exact = tournament::play(scenario, &Request::solve(scenario), &evaluator).unwrap().matchups.remove(0);
        let error = (exact.score_a * (1.0 - exact.score_a) / f64::from(DUELS)).sqrt();
        for sampler in [Sampler::Tables, Sampler::Dice] {
            let sampled =
                tournament::play(scenario, &Request::run(scenario, sampler), &evaluator).unwrap().matchups[0].score_a;
            assert!((sampled - exact.score_a).abs() < 5.0 * error, "{action}: {sampled} for {}", exact.score_a);
        }
        exact
    };
    for &mechanic @ [action, _, entry, ..] in mechanics {
        let scripted = agreed(&scenario(mechanic, &format!("[{entry}, 'parry', 'roll']")), action);
        assert!(scripted.tally.fighters.0[0].actions[action] > 0.1, "{action} is hardly used");
        let best = agreed(&scenario(mechanic, "'optimal'"), action);
        assert!((best.value_a.unwrap() - best.score_a).abs() < 1e-4, "{action}");
        assert!(best.score_a > scripted.score_a - 1e-6, "{action}");
    }
}
