//! The values that a scenario's numbers depend on, for results to record and `diff` to compare.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use super::Scenario;
use crate::input::{Entry, Node, Value, folded};

impl Scenario {
    /// Each by its `--set` path, as TOML. Content that no fighter reaches is left out.
    pub(crate) fn inputs(&self) -> IndexMap<String, String> {
        let root = &self.draft.root;
        let mut inputs = IndexMap::from([("max_rounds".to_owned(), self.max_rounds.to_string())]);
        for ruling in self.system().rulings {
            let value = self.rulings.other(ruling.name).unwrap_or(ruling.values[0]);
            inputs.insert(format!("rulings.{}", ruling.name), value.to_owned());
        }

        let mut mentioned = IndexSet::new();
        for entrant in &self.entrants {
            mention(&entrant.tactic_name, &mut mentioned);
            entrant.fighter.actions().iter().for_each(|action| mention(&action.name, &mut mentioned));
        }
        for key in ["levels", "matchups", "defaults", "fighters"] {
            root.get(key).inspect(|node| flatten(key, node, &mut inputs, &mut mentioned));
        }
        let sections = self.system().sections().chain(["tactics"]);
        let mut content: HashMap<String, Vec<(&str, &Entry)>> = HashMap::new();
        for section in sections {
            for entry in root.get(section).map_or(&[][..], Node::entries) {
                content.entry(folded(&entry.key)).or_default().push((section, entry));
            }
        }
        // What is reached mentions more, which joins the end of the queue.
        let mut next = 0;
        while let Some(name) = mentioned.get_index(next) {
            next += 1;
            for (section, entry) in content.remove(name).unwrap_or_default() {
                let content = entry.node.get("list").filter(|_| section == "tactics").unwrap_or(&entry.node);
                flatten(&format!("{section}.{}", entry.written_key()), content, &mut inputs, &mut mentioned);
            }
        }
        inputs
    }
}

fn mention(name: &str, mentioned: &mut IndexSet<String>) {
    mentioned.insert(folded(name));
}

/// Lists a node's values, and notes the names among them.
fn flatten(path: &str, node: &Node, inputs: &mut IndexMap<String, String>, mentioned: &mut IndexSet<String>) {
    if let Value::Table(map) = &node.value
        && !map.entries.is_empty()
    {
        for entry in &map.entries {
            flatten(&format!("{path}.{}", entry.written_key()), &entry.node, inputs, mentioned);
        }
        return;
    }
    if !path.starts_with("tactics.") {
        node.items().iter().filter_map(Node::as_text).for_each(|name| mention(name, mentioned));
    }
    inputs.insert(path.to_owned(), node.to_string());
}
