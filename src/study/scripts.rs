//! What the audit and the studies share when they ask whether a result holds only for the scenario's scripts.

use indexmap::IndexSet;

use crate::duel::{BySide, Side};
use crate::evaluator::{Error, Inquiry, Odds, Request, Sampler, if_it_fits};
use crate::input::{Edit, Node, Value, same_name};
use crate::scenario::{Draft, Entrant, Matchup, Scenario};
use crate::tactic::Tactic;

/// A gain or a difference of this much score is worth a sentence.
pub const NOTABLE: f64 = 0.03;

/// A first look of so many duels tells how long they are.
const FIRST_LOOK: u64 = 64;
const MOST_DUELS: u64 = 16_384;
/// A round of rough adaptive play takes about this many times as long.
const ROUGH_COST: f64 = 16.0;
/// The rounds of adaptive play that one core rolls in about half a second.
pub const QUICK_ROUNDS: f64 = 300_000.0;

/// For about how many matchups one core works out and samples adaptive play in a second. A gauge multiplies the work.
pub fn policies_a_second(scenario: &Scenario) -> usize {
    if scenario.system().terms.gauge.is_some() { 2 } else { 6 }
}

/// The odds of a matchup in which someone adapts, from duels of about so many `rounds` in all. They roll every die,
/// since tables for adaptive play can take seconds to build. Nothing if it is too large to play at all.
pub fn quick_odds(inquiry: &Inquiry<'_>, rounds: f64, seed: u64) -> Result<Option<Odds>, Error> {
    let odds =
        |duels: u64| if_it_fits(inquiry.odds(&Request { sampler: Sampler::Dice, ..Request::sample(duels, seed) }));
    let Some(look) = odds(FIRST_LOOK)? else { return Ok(None) };
    let rounds = if inquiry.is_rough()? { rounds / ROUGH_COST } else { rounds };
    odds(((rounds / look.outcome.mean_rounds) as u64).clamp(FIRST_LOOK, MOST_DUELS))
}

/// The same matchup, with each side that follows a list playing `"adaptive"`.
pub fn both_adapted(matchup: &Matchup) -> Matchup {
    let scripted = Side::BOTH.into_iter().filter(|&side| matchup.teams[side].is_scripted());
    scripted.fold(matchup.clone(), |matchup, side| matchup.adapted(side))
}

/// Whether both sides are the same, tactics included.
pub fn are_twins(matchup: &Matchup) -> bool {
    let mirror = Matchup { teams: BySide::from_fn(|_| matchup.teams[Side::A].clone()), ..*matchup };
    mirror.fingerprint() == matchup.fingerprint()
}

/// The edits that leave their tactics to those who would else inherit another by these `edits`.
fn keep_heirs(draft: &Draft, edits: &[Edit]) -> Vec<Edit> {
    let whole = draft.taken_from.as_deref().unwrap_or(draft);
    let Ok(edited) = whole.edited(edits) else { return Vec::new() };
    let tactic = |draft: &Draft, name: &str| {
        ["tactic", "tactics"].into_iter().find_map(|key| Some((key, draft.inherited("fighters", name, key)?.value)))
    };
    let others = draft.root.entries_of("fighters").iter().map(|entry| entry.key.as_str());
    let others = others.filter(|name| !edits.iter().any(|edit| edit.path[1] == *name));
    let keep = |name| {
        let (key, value) = tactic(draft, name).unwrap_or(("tactic", Value::text("standard")));
        Edit::new(&["fighters", name, key], value)
    };
    others.filter(|name| tactic(whole, name) != tactic(&edited, name)).map(keep).collect()
}

/// Once the fighters with these `keys` have one tactic each, `matchups` can no longer name their variants.
fn renamed_matchups(scenario: &Scenario, keys: &IndexSet<&str>) -> Option<Edit> {
    let variants = scenario.entrants.iter().filter(|it| it.name != it.key && keys.contains(it.key.as_str()));
    let renamed = |node: &Node| {
        let variant = variants.clone().find(|it| node.as_text().is_some_and(|name| same_name(name, &it.name)));
        variant.map_or(node.clone(), |it| Node { value: Value::text(&it.key), ..node.clone() })
    };
    let pairs = scenario.draft.root.given("matchups")?.items();
    let pair = |pair: &Node| Node { value: Value::List(pair.items().iter().map(renamed).collect()), ..pair.clone() };
    let new = Vec::from_iter(pairs.iter().map(pair));
    (new != pairs).then(|| Edit::new(&["matchups"], Value::List(new)))
}

/// The edits, as `--set` takes them, that let these fighters adapt. Where one edit lets everyone, it is that one.
pub fn edits_to_adapt<'a>(scenario: &Scenario, fighters: impl IntoIterator<Item = &'a Entrant>) -> Vec<String> {
    let root = &scenario.draft.root;
    let is_taken = root.entries_of("tactics").iter().any(|entry| same_name(&entry.key, "adaptive"));
    let adaptive = || Value::text(if is_taken { "optimal" } else { "adaptive" });
    let scripted = fighters.into_iter().filter(|it| matches!(it.tactic, Tactic::List(_)));
    let keys: IndexSet<&str> = scripted.map(|it| it.key.as_str()).collect();
    let has = |path: &[&str]| path.iter().try_fold(root, |node, key| node.given(key)).is_some();
    let chooses = |key: &str| has(&["fighters", key, "tactic"]) || has(&["fighters", key, "tactics"]);
    let mut edits = if keys.is_empty() {
        Vec::new()
    } else if has(&["defaults", "tactics"]) || root.entries_of("fighters").iter().any(|entry| chooses(&entry.key)) {
        keys.iter().map(|key| Edit::new(&["fighters", key, "tactic"], adaptive())).collect()
    } else {
        vec![Edit::new(&["defaults", "tactic"], adaptive())]
    };
    if edits.iter().all(|edit| edit.path[0] == "fighters") {
        edits.extend(keep_heirs(&scenario.draft, &edits));
        edits.extend(renamed_matchups(scenario, &keys));
    }
    edits.iter().map(|edit| format!("{}={}", edit.written_path(), edit.value.value.as_word())).collect()
}
