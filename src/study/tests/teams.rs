//! Fights of more than two: against a separately written program's samples, and against what must hold of any fight.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use super::strategies::{any_pairing, config};
use super::*;
use crate::evaluator::Inquiry;

const THUGS: &str = "system = 'palladium'
duels = 4000
defaults = { style = 'basic', level = 2, hit_points = '1D6+6', sdc = 4 }
fighters = { Hero = { style = 'expert', level = 8, sdc = 20 }, Thug = {} }
teams = { Red = { Hero = 1, Thug = 2 }, Blue = { Hero = 1, Thug = 2 } }";

const BOXERS: &str = "system = 'blocking-pool'
duels = 4000
defaults = { level = 2, feats = ['combat-martial-arts'] }
fighters = { Hero = { movesets = ['boxing'], tactic = 'boxer' }, Thug = { tactic = 'grappler' } }
teams = { Red = { Hero = 1, Thug = 2 }, Blue = { Hero = 1, Thug = 2 } }";

/// The answers are samples too, so their error counts with ours.
fn check_cases(kind: &str) {
    let answers: Value = serde_json::from_str(include_str!("../../../tests/fights/teams/answers.json")).unwrap();
    let cases = Vec::from_iter(answers.as_object().unwrap().iter().filter(|(name, _)| name.starts_with(kind)));
    assert!(!cases.is_empty());
    for (name, answer) in cases {
        let path = format!("{}/tests/fights/teams/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        let found = run(&scenario(&std::fs::read_to_string(path).unwrap(), &["duels=20000"]), Sampler::Tables);
        let (found, wanted) = (serde_json::to_value(found).unwrap(), |field: &str| answer[0][field].as_f64().unwrap());
        for field in ["win_a", "win_b", "draw", "mean_rounds", "mean_standing_a"] {
            let variance = match field.strip_prefix("mean_") {
                Some(what) => wanted(&format!("sd_{what}")).powi(2),
                None => wanted(field) * (1.0 - wanted(field)),
            };
            // A fight or two more are for rare events, which are not normal.
            let allowed = ERRORS * (variance * (1.0 / 20000.0 + 1.0 / wanted("duels"))).sqrt() + 2.0 / 20000.0;
            let found = found[field].as_f64().unwrap();
            assert!((found - wanted(field)).abs() <= allowed, "{name}: {field} is {found}, not {}", wanted(field));
        }
    }
}

#[test]
fn palladium_teams_give_the_known_answers() {
    check_cases("palladium-teams");
}

#[test]
fn blocking_pool_teams_give_the_known_answers() {
    check_cases("blocking-pool-teams");
}

#[test]
fn teams_with_house_rules_give_the_known_answers() {
    check_cases("palladium-both");
    check_cases("blocking-pool-both");
}

proptest! {
    #![proptest_config(config(40))]

    /// A debug build also lists common exchanges twice, which shows if a setting leaves something out.
    #[test]
    fn a_crowds_tables_agree_with_its_dice(
        pairing in any_pairing(),
        [a, b, c, d] in [1..=2, 0..=1, 0..=2, 2..=3],
        target in select(&["engaged", "weakest", "same", "attacker"][..]),
    ) {
        let teams = format!("[teams]\nRed = {{ A = {a}, B = {b} }}\nBlue = {{ A = {c}, B = {d} }}");
        let text = format!("{}\ntarget = '{target}'\n{teams}", pairing.text(0, 1));
        let scenario = scenario(&text, &["duels=8000"]);
        let [tables, dice] = [Sampler::Tables, Sampler::Dice].map(|sampler| run(&scenario, sampler).tally);
        agreement::assert_alike([&tables, &dice], &text);
    }
}

#[test]
fn a_crowd_has_tables_and_its_digits_of_this_revision_stay() {
    let wins =
        |text| [Sampler::Tables, Sampler::Dice].map(|it| run(&scenario(text, &[]), it).tally.wins(Some(Side::A)));
    assert_eq!((crate::engine::REVISION, wins(THUGS), wins(BOXERS)), (3, [2031.0, 2001.0], [1993.0, 1983.0]));
}

#[test]
fn equal_teams_score_a_half() {
    for (text, edits) in
        [THUGS, BOXERS].into_iter().flat_map(|text| [(text, &[][..]), (text, &["defaults.target=weakest"])])
    {
        let score = run(&scenario(text, edits), Sampler::Tables).score_a;
        assert!((score - 0.5).abs() < ERRORS * (0.25f64 / 4000.0).sqrt(), "{score} with {edits:?} in {text}");
    }
}

#[test]
fn the_members_add_up_to_their_team() {
    for text in [THUGS, BOXERS] {
        let MatchupResult { tally, duels, mean_standing_a, .. } = run(&scenario(text, &[]), Sampler::Tables);
        let teams = tally.teams.as_ref().unwrap();
        for side in Side::BOTH {
            let (own, foes) = (&teams[side].members, &teams[side.foe()].members);
            let damage = tally.fighters[side].damage_a_duel.sum;
            assert!(damage > 0.0);
            assert_eq!(own.iter().map(|it| it.damage_dealt).sum::<f64>(), damage);
            assert_eq!(foes.iter().map(|it| it.damage_taken).sum::<f64>(), damage);
            assert_eq!(own.iter().map(|it| duels as f64 - it.down).sum::<f64>(), teams[side].standing.sum);
            assert_eq!(teams[side].standing.weights[0], tally.wins(Some(side.foe())));
        }
        assert_eq!(mean_standing_a, teams[Side::A].standing.sum / duels as f64);
    }
}

#[test]
fn a_team_of_one_is_played_as_a_duel() {
    let alone =
        ["teams={ Red = ['Hero'], Blue = { Hero = 0, Thug = 1 } }", "defaults.hit_points=9", "fighters.Hero.sdc=0"];
    let teams = solve(&scenario(THUGS, &alone));
    let fighters = solve(&scenario(THUGS, &[&alone[..], &["matchups=[['Hero', 'Thug']]"]].concat()));
    assert_eq!((teams.pairing.a.as_str(), &teams.tally), ("Red", &fighters.tally));
    assert!((teams.mean_standing_b - teams.win_b - teams.draw).abs() < 1e-9);
}

/// A block's tally grows with its rarest fights, and by no more.
#[test]
fn a_fight_allocates_nothing() {
    for (text, tactic) in [THUGS, BOXERS].into_iter().flat_map(|text| [(text, "standard"), (text, "random")]) {
        let edits = [&format!("fighters.Hero.tactic={tactic}"), "teams.Blue.Thug=9", "teams.Red.Thug=8"];
        let scenario = scenario(text, &edits);
        let allocations = |duels: u64| {
            let count = |_, inquiry: &Inquiry<'_>| {
                let sample = || drop(inquiry.sample(&Request::sample(duels, 1)).unwrap());
                Ok(allocation_counter::measure(sample).count_total)
            };
            let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
            pool.install(|| Evaluator::default().evaluate("", &scenario.matchups, count)).unwrap()[0]
        };
        let (few, many) = (allocations(100), allocations(1100));
        assert!(few > 0 && many < few + 150, "{few} and then {many} for {tactic} in {text}");
    }
}

#[test]
fn a_crowd_stops_when_it_is_cancelled_and_samples_under_any_budget() {
    let (scenario, evaluator) = (scenario(THUGS, &["duels=200"]), Evaluator::new(1, ()));
    let request = Request::run(&scenario, Sampler::Tables);
    let cancelled = evaluator.evaluate("", &scenario.matchups, |_, inquiry| {
        inquiry.value()?;
        evaluator.cancel();
        inquiry.sample(&request)
    });
    assert!(cancelled.unwrap_err().is_cancelled());
    evaluator.resume();
    assert_eq!(tournament::play(&scenario, &request, &evaluator).unwrap(), run_all(&scenario, Sampler::Tables));
}

#[test]
fn only_a_cleave_follows_a_blow_that_put_a_foe_down() {
    let fired = |text: &str, trigger: &str| {
        let rule = format!("{text}\nhouse_rules = 'x'\nrules.x.when = [{{ on = 'attack-end', {trigger} }}]");
        let tally = run(&scenario(&rule, &["duels=100"]), Sampler::Dice).tally;
        tally.fighters[Side::A].incident("rules.x")
    };
    assert_eq!(fired(THUGS, "if = 'foe.down and not free', do = 'free_attack(punch)'"), 0.0);
    assert!(fired(THUGS, "if = 'foe.down and not free', do = 'cleave(punch)'") > 100.0);
    assert!(fired(BOXERS, "if = 'foe.down', do = 'extra_attack'") > 50.0);
}

#[test]
fn a_captains_gift_is_for_his_allies_while_he_is_up() {
    let fired = |captain: &str| {
        let text = format!(
            "system = 'blocking-pool'\nmax_rounds = 3\nduels = 50\nmatchups = [['Red', 'Blue']]\n\
             defaults = {{ hit_points = 50, tactic = ['pass'] }}\n\
             fighters = {{ Captain = {{ house_rules = ['gift', {captain}] }}, Man = {{}} }}\n\
             teams = {{ Red = {{ Captain = 1, Man = 2 }}, Blue = {{ Man = 4 }} }}\n\
             rules.gift.when = [{{ on = 'round-end', who = 'anyone', if = 'allies_with_rule', do = 'me.health -= 1' }}]\n\
             rules.falls.when = [{{ on = 'turn-start', if = 'round == 2', do = 'me.down = 1' }}]"
        );
        run(&scenario(&text, &[]), Sampler::Dice).tally.fighters.0.map(|side| side.incident("rules.gift") / 50.0)
    };
    assert_eq!([fired(""), fired("'falls'")], [[6.0, 0.0], [2.0, 0.0]]);
}
