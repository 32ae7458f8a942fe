//! What a text means: its errors at their lines, or else all that the forms show.

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::folder::Folder;
use super::form;
use crate::book;
use crate::input::{Diagnostic, InputError, Node, Role, plain};
use crate::scenario::Scenario;

#[derive(Deserialize)]
pub struct Asked {
    pub text: String,
}

/// The answer to a request that cannot be met.
pub fn refusal(error: &InputError) -> Value {
    json!({ "refusal": Vec::from_iter(error.errors.iter().map(|it| plain(&it.message))) })
}

pub fn read(folder: &Folder, Asked { text }: Asked) -> Value {
    let name = folder.name();
    let all = |list: &[Diagnostic]| Vec::from_iter(list.iter().map(|it| remark(it, &name)));
    match folder.draft(&text).and_then(|draft| draft.resolve()) {
        Ok(scenario) => {
            json!({ "errors": [], "warnings": all(&scenario.diagnostics), "model": model(&scenario), "text": text })
        }
        Err(error) => json!({ "errors": all(&error.errors), "warnings": [], "text": text }),
    }
}

/// One that stands in another file has no line here, and names its own.
fn remark(diagnostic: &Diagnostic, file: &str) -> Value {
    match diagnostic.place.as_ref().filter(|place| place.source.name == file) {
        Some(place) => json!({ "message": plain(&diagnostic.message), "line": place.line_number() }),
        None => json!({ "message": plain(&diagnostic.to_string()) }),
    }
}

fn model(scenario: &Scenario) -> Value {
    let (draft, root) = (&scenario.draft, &scenario.draft.root);
    let as_json = |node: &Node| form::table(node, Some(draft.form()), root);
    // Each fighter and each piece with all that it inherits.
    let mut whole = root.clone();
    for section in draft.form().names_of(Role::Content).chain(["fighters"]) {
        for entry in whole.table_mut(section).into_iter().flat_map(|all| &mut all.entries) {
            entry.node = draft.whole(section, &entry.key).unwrap_or_else(|| entry.node.clone());
        }
    }
    let mut written = Node::parse(&draft.name, &root.place.source.text).unwrap_or_else(|_| root.clone());
    written.respell(draft.form());
    let mut used: IndexMap<&str, Vec<&str>> = IndexMap::new();
    scenario.pieces().for_each(|(section, name)| used.entry(section).or_default().push(name));
    let rules = root.entries_of("rules").iter().map(|rule| (rule.key.clone(), book::rule_text(&rule.node).into()));
    let sides = scenario.matchups.iter().flat_map(|matchup| &matchup.teams.0).map(|team| &team.name);
    json!({
        "system": draft.system.name,
        "title": scenario.title,
        "values": as_json(&whole),
        "own": as_json(root),
        "written": as_json(&written),
        "used": used,
        "sides": sides.collect::<IndexSet<_>>(),
        "rule_texts": rules.collect::<Map<_, _>>(),
    })
}
