//! Edits that a user typed, checked for the ones that do nothing.

use super::in_force::RuleInForce;
use crate::input::{Diagnostic, InputError, Role, same_name};
use crate::scenario::{Draft, Edit, Scenario};

/// Each check resolves the scenario again, so a script's long list goes unchecked.
const MAX_CHECKED: usize = 24;

/// The edited scenario. An edit that reaches no duel draws a warning, or an error where it looks like a mistyped name.
pub fn apply(draft: &Draft, edits: &[Edit]) -> Result<Scenario, InputError> {
    apply_before(draft, edits, &[])
}

/// The same, with the program's own edits `last`, which go unchecked.
pub fn apply_before(draft: &Draft, edits: &[Edit], last: &[Edit]) -> Result<Scenario, InputError> {
    let mut scenario = draft.edited(&[edits, last].concat())?.resolve()?;
    let mut plays = None;
    for (at, edit) in edits.iter().enumerate().take(MAX_CHECKED) {
        // A ruling is always recorded, whether or not it comes into play.
        if draft.role(&edit.path[0]) == Some(Role::Setting) || same_name(&edit.path[0], "rulings") {
            continue;
        }
        let others = [&edits[..at], &edits[at + 1..], last].concat();
        let Ok(without) = draft.variant(&others) else { continue };
        let path = draft.full_path(&edit.path);
        let before = path.iter().try_fold(&without.draft.root, |node, key| node.get(key));
        let restates = before.is_some_and(|it| it.to_string() == edit.value.to_string());
        if restates || *plays.get_or_insert_with(|| play(&scenario)) != play(&without) {
            continue;
        }
        let why = match &path[..] {
            [section, name] if before.is_none() && draft.role(section) == Some(Role::Content) => {
                let message = format!("{} (a new one needs a fighter who uses it)", draft.unknown_name(section, name));
                return Err(InputError::at(&edit.value.place, &message));
            }
            [section, key, ..] if same_name(section, "defaults") && all_override(draft, key) => {
                "every fighter sets this key himself, so set `fighters.NAME` instead"
            }
            [section, name, ..] if same_name(section, "rules") && !is_in_force(&scenario, name) => {
                "nobody who fights has this rule, so add it to `house_rules`"
            }
            _ => "no fighter who fights gains or loses anything by it at these levels",
        };
        scenario.diagnostics.push(Diagnostic::new(format!("`--set {edit}` changes no duel: {why}")));
    }
    Ok(scenario)
}

/// Who meets whom, and how it plays.
fn play(scenario: &Scenario) -> Vec<(String, u64)> {
    scenario.matchups.iter().map(|matchup| (matchup.to_string(), matchup.fingerprint())).collect()
}

fn is_in_force(scenario: &Scenario, name: &str) -> bool {
    RuleInForce::all(scenario).iter().any(|rule| same_name(&rule.name, name))
}

fn all_override(draft: &Draft, key: &str) -> bool {
    draft.root.entries_of("fighters").iter().all(|entry| entry.node.get(key).is_some())
}
