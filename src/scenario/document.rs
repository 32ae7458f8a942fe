//! One file of a scenario, parsed.

use super::fields::HEAD;
use crate::input::{Entry, Node, Problems, Value, same_name};

/// For a scenario, and for all the files that it includes together.
pub(super) const MAX_FILE_BYTES: u64 = 1 << 20;

/// Parses a file, and moves to its top the settings that slipped under a table.
pub(super) fn document(name: &str, text: &str, problems: &Problems) -> Option<Node> {
    let mut document = Node::recover(name, text, problems)?;
    let root = document.as_table_mut()?;
    let mut slipped = Vec::new();
    for entry in &mut root.entries {
        take_settings(&entry.written_key(), &mut entry.node, &mut slipped);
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

fn take_settings(path: &str, node: &mut Node, slipped: &mut Vec<(String, Entry)>) {
    let is_setting = |entry: &mut Entry| entry.node.as_table().is_none() && HEAD.field(&entry.key).is_some();
    match &mut node.value {
        Value::Table(map) => {
            slipped.extend(map.entries.extract_if(.., is_setting).map(|entry| (format!("[{path}]"), entry)));
            for entry in &mut map.entries {
                take_settings(&format!("{path}.{}", entry.written_key()), &mut entry.node, slipped);
            }
        }
        // An expectation has `levels` of its own.
        Value::List(tables) => {
            for map in tables.iter_mut().filter_map(Node::as_table_mut) {
                let found = map.entries.extract_if(.., |entry| is_setting(entry) && !same_name(&entry.key, "levels"));
                slipped.extend(found.map(|entry| (format!("[[{path}]]"), entry)));
            }
        }
        _ => {}
    }
}
