//! What the evaluator promises beside the engines' answers.

use std::sync::Mutex;

use super::*;
use crate::duel::Side;
use crate::engine::Detail;
use crate::scenario::{Draft, Edit, Scenario};

/// Duels of a few blows.
const BRAWL: &str = "
system = 'palladium'
[defaults]
hit_points = 4
sdc = 0
[fighters]
A = { style = 'basic' }
B = { style = 'expert', level = 2 }";

fn brawl(edits: &[&str]) -> Scenario {
    let edits: Vec<Edit> = edits.iter().map(|edit| edit.parse().unwrap()).collect();
    Draft::parse("brawl.toml", BRAWL).unwrap().edited(&edits).unwrap().resolve().unwrap()
}

fn odds(evaluator: &Evaluator, scenario: &Scenario, request: &Request) -> Odds {
    evaluator.odds("", &scenario.matchups, request).unwrap()[0]
}

fn figures(odds: Odds) -> (f64, f64, Option<u64>) {
    (odds.outcome.win_a, odds.outcome.mean_rounds, odds.basis.duels())
}

#[test]
fn no_answer_depends_on_what_was_asked_before() {
    let (scenario, shared) = (brawl(&[]), Evaluator::default());
    let samples = [BLOCK, 2 * BLOCK + 5, 3 * BLOCK, 100].map(|duels| Request::sample(duels, 1));
    let others = [Request::cheaper(100_000, 1), Request::cheaper(100, 1), Request::sample(100, 2)];
    for request in samples.iter().chain(&others).chain(&samples) {
        let alone = odds(&Evaluator::default(), &scenario, request);
        assert_eq!(figures(odds(&shared, &scenario, request)), figures(alone), "{request:?}");
    }
    assert!(odds(&shared, &scenario, &others[0]).basis.is_exact());
}

#[test]
fn best_play_is_solved_once_whoever_asks() {
    let (scenario, evaluator) = (brawl(&["defaults.tactic=optimal"]), Evaluator::default());
    let key = (scenario.matchups[0].fingerprint(), Evaluator::DEFAULT_MEGABYTES);
    let stored = || {
        let kept = evaluator.store.take(key).unwrap();
        let engines = Arc::clone(&kept.engines);
        evaluator.store.keep(key, kept);
        engines
    };
    evaluator.evaluate("", &scenario.matchups, |_, inquiry| inquiry.narrate(1)).unwrap();
    let first = stored();
    for request in [Request::sample(BLOCK, 1), Request::sample(2 * BLOCK, 1), Request::solve(&scenario)] {
        odds(&evaluator, &scenario, &request);
        assert!(Arc::ptr_eq(&first, &stored()));
    }
    drop(first);
    evaluator.evaluate("", &scenario.matchups, |_, inquiry| inquiry.value().map(|_| inquiry.close())).unwrap();
    assert_eq!(evaluator.budget.in_use(), 0);
}

#[test]
fn askers_share_best_play_and_are_cancelled_apart() {
    let (scenario, first) = (brawl(&["defaults.tactic=optimal"]), Evaluator::default());
    let (second, key) = (first.for_new_asker(), (scenario.matchups[0].fingerprint(), Evaluator::DEFAULT_MEGABYTES));
    odds(&first, &scenario, &Request::sample(10, 1));
    let kept = first.store.take(key).unwrap();
    let engines = Arc::clone(&kept.engines);
    first.store.keep(key, kept);

    first.cancel();
    assert!(odds(&second, &scenario, &Request::solve(&scenario)).basis.is_exact());
    assert!(Arc::ptr_eq(&engines, &second.store.take(key).unwrap().engines));
    first.resume();
    second.cancel();
    assert!(!first.is_cancelled());
    assert_eq!(engines.solve(Detail::Outcome, false).err(), Some(Limit::Stopped));
}

#[test]
fn an_asker_waits_while_another_holds_the_memory() {
    let edits = ["defaults.tactic=optimal", "defaults.hit_points=50"];
    let [scenario, other] = ["max_rounds=100", "max_rounds=99"].map(|edit| brawl(&[&edits[..], &[edit]].concat()));
    let value = |evaluator: &Evaluator| evaluator.evaluate("", &other.matchups, |_, inquiry| inquiry.value());
    let first = (1..).map(|it| Evaluator::new(it, ())).find(|it| value(it).is_ok() && it.store.evict()).unwrap();
    let second = first.for_new_asker();
    // The first asker is at work on his matchup until the second has been turned away twice.
    let held = Held::new(&first.store, &first.budget, (0, 0));
    first.evaluate("", &scenario.matchups, |_, inquiry| inquiry.value()).unwrap();
    let engines = first.store.take((scenario.matchups[0].fingerprint(), first.megabytes));
    let (turned_away, is_turned_away) = std::sync::mpsc::channel();
    let ask = |_, inquiry: &Inquiry<'_>| inquiry.value().inspect_err(|_| turned_away.send(()).unwrap());
    let found = std::thread::scope(|scope| {
        let waiting = scope.spawn(|| second.evaluate("", &other.matchups, ask));
        is_turned_away.iter().take(2).for_each(drop);
        drop((engines, held));
        waiting.join().unwrap()
    });
    assert_eq!(found.unwrap(), value(&Evaluator::default()).unwrap());

    // Memory that no matchup at work holds will never come free, so it is not waited for.
    let _stuck = first.store.take((other.matchups[0].fingerprint(), first.megabytes));
    assert!(is_crowded(&second.evaluate("", &scenario.matchups, |_, inquiry| inquiry.value()).unwrap_err()));
}

#[test]
fn policies_that_do_not_fit_together_take_turns_and_give_the_same_values() {
    let scenario = brawl(&["defaults.tactic=optimal", "defaults.hit_points=50", "fighters.C={style='assassin'}"]);
    let values = |evaluator: &Evaluator| evaluator.evaluate("", &scenario.matchups, |_, inquiry| inquiry.value());
    let roomy = Evaluator::default();
    let expected = values(&roomy).unwrap();
    // The least budget that holds each alone.
    let (megabytes, found) = (1..).find_map(|it| Some((it, values(&Evaluator::new(it, ())).ok()?))).unwrap();
    assert!(megabytes * 1_000_000 < roomy.budget.in_use(), "{megabytes} MB hold them all");
    assert_eq!(found, expected);
}

/// Cancels the work at the first partial result.
#[derive(Default)]
struct Impatient {
    budget: Mutex<Option<Budget>>,
    heard: Mutex<Option<Odds>>,
}

impl Progress for Arc<Impatient> {
    fn partial(&self, _: &Matchup, odds: &Odds) {
        *self.heard.lock().unwrap() = Some(*odds);
        self.budget.lock().unwrap().as_ref().unwrap().stop();
    }
}

#[test]
fn a_long_sample_gives_partial_results_and_can_be_cancelled() {
    let (scenario, listener) = (brawl(&[]), Arc::<Impatient>::default());
    let evaluator = Evaluator::new(100, Arc::clone(&listener));
    *listener.budget.lock().unwrap() = Some(evaluator.budget.clone());
    let endless = evaluator.odds("", &scenario.matchups, &Request::sample(1_000_000_000_000, 1));
    assert!(matches!(endless, Err(Error::Interrupted(Limit::Stopped))));

    evaluator.resume();
    let truth = odds(&evaluator, &scenario, &Request::solve(&scenario)).score(Side::A).value;
    let partial = listener.heard.lock().unwrap().unwrap().score(Side::A);
    assert!((partial.value - truth).abs() < 5.0 * partial.standard_error());

    evaluator.cancel();
    assert!(evaluator.odds("", &scenario.matchups, &Request::sample(1, 1)).is_err());
}

#[test]
fn engines_that_only_roll_dice_are_not_kept_without_end() {
    let text = "system = 'palladium'\nlevels = '1-15'\ndefaults = { style = 'basic' }\n".to_owned()
        + &String::from_iter((1..=14).map(|sdc| format!("fighters.F{sdc}.sdc = {sdc}\n")));
    let scenario = Draft::parse("many.toml", &text).unwrap().resolve().unwrap();
    let evaluator = Evaluator::default();
    evaluator.evaluate("", &scenario.matchups, |_, inquiry| inquiry.narrate(1).map(drop)).unwrap();
    let kept = std::iter::from_fn(|| evaluator.store.evict().then_some(())).count();
    assert!((1..scenario.matchups.len()).contains(&kept), "{kept} of {}", scenario.matchups.len());
}
