//! The values that a scenario's numbers depend on, for results to record and `diff` to compare.

use indexmap::IndexMap;

use super::Scenario;
use crate::input::{Entry, Node, Value, same_name};

impl Scenario {
    /// Each by its `--set` path, as TOML. Content that no fighter reaches is left out.
    pub(crate) fn inputs(&self) -> IndexMap<String, String> {
        let root = &self.draft.root;
        let mut inputs = IndexMap::from([("max_rounds".to_owned(), self.max_rounds.to_string())]);
        for ruling in self.system().rulings {
            let value = self.rulings.other(ruling.name).unwrap_or(ruling.values[0]);
            inputs.insert(format!("rulings.{}", ruling.name), value.to_owned());
        }

        let mut mentioned = Vec::new();
        for entrant in &self.entrants {
            mention(&entrant.tactic_name, &mut mentioned);
            entrant.fighter.actions().iter().for_each(|action| mention(&action.name, &mut mentioned));
        }
        for key in ["levels", "matchups", "defaults", "fighters"] {
            root.get(key).inspect(|node| flatten(key, node, &mut inputs, &mut mentioned));
        }
        let sections = self.system().sections.iter().chain(&["tactics"]);
        let mut unreached: Vec<(&str, &Entry)> = sections
            .flat_map(|&key| root.get(key).into_iter().flat_map(Node::entries).map(move |it| (key, it)))
            .collect();
        while let Some(at) = unreached.iter().position(|(_, it)| mentioned.iter().any(|name| same_name(name, &it.key)))
        {
            let (section, entry) = unreached.remove(at);
            let content = entry.node.get("list").filter(|_| section == "tactics").unwrap_or(&entry.node);
            flatten(&format!("{section}.{}", entry.written_key()), content, &mut inputs, &mut mentioned);
        }
        inputs
    }
}

fn mention(name: &str, mentioned: &mut Vec<String>) {
    if !mentioned.iter().any(|other| other == name) {
        mentioned.push(name.to_owned());
    }
}

/// Lists a node's values, and notes the names among them.
fn flatten(path: &str, node: &Node, inputs: &mut IndexMap<String, String>, mentioned: &mut Vec<String>) {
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
