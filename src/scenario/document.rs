//! One file of a scenario, parsed.

use std::sync::Arc;

use super::fields::HEAD;
use crate::input::{Entry, Field, Form, Node, Problems, Shape, Value, same_name};

/// For a scenario, and for all the files that it includes together.
pub(super) const MAX_FILE_BYTES: u64 = 1 << 20;

/// Parses a file, and moves to its top the settings that slipped under a table.
pub(super) fn document(name: &str, text: &str, problems: &Problems) -> Option<Node> {
    let mut document = Node::recover(name, text, problems)?;
    let root = document.as_table_mut()?;
    let mut slipped = Vec::new();
    for entry in &mut root.entries {
        take_settings(&[entry.written_key()], &mut entry.node, &mut slipped);
    }
    for (heading, entry) in slipped {
        let aside = if same_name(&entry.key, "levels") { " (a fighter's own is `level`)" } else { "" };
        let (key, remedy) = (&entry.key, "move it to the top of the file, above the first table");
        problems
            .error(&entry.place, format!("`{key}` is a top-level key, but stands under `{heading}`: {remedy}{aside}"));
        if root.get(key).is_none() && aside.is_empty() {
            root.set(entry);
        }
    }
    Some(document)
}

/// No heading is deeper than a style's row. Below that, keys are the names of the user's own moves.
const MAX_HEADING: usize = 3;

/// `path` is the heading of `node`.
fn take_settings(path: &[String], node: &mut Node, slipped: &mut Vec<(String, Entry)>) {
    let holds_tactics = matches!(path, [section] if same_name(section, "tactics"));
    let is_setting = |entry: &mut Entry| {
        let field = HEAD.field(&entry.key).filter(|_| entry.node.as_table().is_none());
        field.is_some_and(|field| !(holds_tactics && is_tactic(&entry.node, field)))
    };
    let heading = path.join(".");
    match &mut node.value {
        Value::Table(map) if path.len() <= MAX_HEADING => {
            let map = Arc::make_mut(map);
            slipped.extend(map.entries.extract_if(.., is_setting).map(|entry| (format!("[{heading}]"), entry)));
            for entry in &mut map.entries {
                take_settings(&[path, &[entry.written_key()]].concat(), &mut entry.node, slipped);
            }
        }
        // An expectation has `levels` of its own.
        Value::List(tables) => {
            for map in tables.iter_mut().filter_map(Node::as_table_mut) {
                let found = map.entries.extract_if(.., |entry| is_setting(entry) && !same_name(&entry.key, "levels"));
                slipped.extend(found.map(|entry| (format!("[[{heading}]]"), entry)));
            }
        }
        _ => {}
    }
}

/// Whether a value reads as a tactic's entries, and not as this setting.
fn is_tactic(node: &Node, setting: &Field) -> bool {
    let is_entry =
        |item: &Node| item.as_text().is_some_and(|it| it.starts_with(char::is_alphabetic) && !it.ends_with(".toml"));
    let takes_words = matches!(setting.shape, Shape::Text | Shape::Word(_));
    node.items().iter().all(is_entry) && !(takes_words && node.as_text().is_some())
}

/// Removes each fighter and each piece of content that is set to `"none"`.
pub(super) fn remove_unwanted(root: &mut Node, form: &Form) {
    for section in form.names().filter(|section| form.holds_names(section)) {
        let has_unwanted = root.entries_of(section).iter().any(|entry| entry.node.is_none());
        if has_unwanted && let Some(all) = root.table_mut(section) {
            all.entries.retain(|entry| !entry.node.is_none());
        }
    }
}
