//! Who has a house rule, as edits that give it and take it away, and the short paths to a rule's numbers.

use std::sync::Arc;

use super::draft::Draft;
use crate::input::{Edit, Entry, InputError, Node, Value, same_name, unknown};

const KEY: &str = "house_rules";

impl Draft {
    /// The table of the rule of this name.
    pub fn rule(&self, name: &str) -> Result<&Entry, InputError> {
        let found = self.root.get("rules").and_then(|rules| rules.as_table()?.entry(name));
        found.ok_or_else(|| InputError::new(self.unknown_name("rules", name)))
    }

    /// Takes a rule out of every `house_rules`, whatever carries it.
    pub fn without_rule(&self, name: &str) -> Vec<Edit> {
        let mut edits = Vec::new();
        removals(&self.root, name, &mut Vec::new(), &mut edits);
        edits
    }

    /// Gives a rule to these fighters alone, or with none to everyone.
    pub fn with_rule(&self, name: &str, fighters: &[String]) -> Result<Vec<Edit>, InputError> {
        let names = |list: Option<&Node>, is_given: bool| -> Vec<String> {
            let own = list.filter(|it| !it.is_none()).map_or(&[][..], Node::items).iter().map(|it| it.value.as_word());
            own.chain(is_given.then(|| name.to_owned())).collect()
        };
        if fighters.is_empty() {
            return Ok(vec![Edit::list(&[KEY], &names(self.root.get(KEY), true))]);
        }
        if let Some(stranger) = fighters.iter().find(|name| self.whole("fighters", name).is_none()) {
            return Err(InputError::new(self.unknown_name("fighters", stranger)));
        }
        let edit = |entry: &Entry| {
            let is_given = fighters.iter().any(|name| same_name(name, &entry.key));
            let own = names(self.inherited("fighters", &entry.key, KEY).as_ref(), is_given);
            // One who extends another keeps the list that he has now.
            (is_given || entry.node.given("extends").is_some())
                .then(|| Edit::list(&["fighters", &entry.key, KEY], &own))
        };
        Ok(self.root.entries_of("fighters").iter().filter_map(edit).collect())
    }

    /// A path in full: `rules.bleeding.deep` is among that rule's `numbers`, and `moves.uppercut.cost` lies under the rule
    /// that grants the move.
    pub fn full_path(&self, path: &[String]) -> Vec<String> {
        let owned = |keys: &[&str]| Vec::from_iter(keys.iter().map(|&key| key.to_owned()));
        let has = |table: Option<&Node>, key: &str| table.is_some_and(|it| it.get(key).is_some());
        match path {
            [section, name, key] if same_name(section, "rules") => {
                let is_a_key = self
                    .form()
                    .inner(section)
                    .and_then(|all| all.inner(name))
                    .is_some_and(|form| form.field(key).is_some() || form.proper_key(key).is_some());
                let has_numbers = self.rule(name).is_ok_and(|rule| rule.node.given("numbers").is_some());
                if !is_a_key && has_numbers {
                    return owned(&[section, name, "numbers", key]);
                }
            }
            [section, name, _] if same_name(section, "moves") && !has(self.root.get(section), name) => {
                let rules = self.root.entries_of("rules").iter().filter(|rule| has(rule.node.get("moves"), name));
                if let [rule] = Vec::from_iter(rules)[..] {
                    return [&owned(&["rules", &rule.key])[..], path].concat();
                }
            }
            _ => {}
        }
        path.to_vec()
    }
}

/// The message for a number that a rule lacks. To add one would change nothing, since no line of the rule uses it.
pub(super) fn stray_number(rule: &Node, number: &str) -> Option<String> {
    let names = Vec::from_iter(rule.entries_of("numbers").iter().map(|entry| &entry.key));
    match &names[..] {
        _ if names.iter().any(|name| same_name(name, number)) => None,
        [] => Some("this rule has no `numbers`: copy it from `duelsim show`, and change its lines".to_owned()),
        _ => Some(unknown("number", number, names)),
    }
}

fn removals<'a>(node: &'a Node, name: &str, path: &mut Vec<&'a str>, edits: &mut Vec<Edit>) {
    for Entry { key, node, .. } in node.entries() {
        path.push(key);
        if node.as_table().is_some() {
            removals(node, name, path, edits);
        } else {
            // A path cannot lead into a list, so one that holds tables is set whole.
            let mut rest = node.clone();
            if remove(&mut rest, key, name) {
                edits.push(Edit::new(path, &rest));
            }
        }
        path.pop();
    }
}

/// Whether the value under `key` named the rule.
fn remove(node: &mut Node, key: &str, name: &str) -> bool {
    let is_it = |item: &Node| item.as_text().is_some_and(|it| same_name(it, name));
    if same_name(key, KEY) && node.items().iter().any(is_it) {
        node.value = Value::List(node.items().iter().filter(|item| !is_it(item)).cloned().collect());
        return true;
    }
    let mut named = false;
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| named |= remove(item, "", name)),
        Value::Table(map) => {
            Arc::make_mut(map).entries.iter_mut().for_each(|it| named |= remove(&mut it.node, &it.key, name))
        }
        _ => {}
    }
    named
}
