//! `extends`: a table that takes the keys it lacks from another of its kind.

use super::problems::Problems;
use super::tree::{Entry, Map, Node, Value};

/// The longest chain of `extends`.
const MAX_ANCESTORS: usize = 16;
/// Of a definition with all that it inherits, since that is copied to each heir. A large style takes 2 kB.
const MAX_KILOBYTES: usize = 20;

impl Node {
    /// This table with the keys that it lacks taken, whole, from the one that it `extends` among
    /// its `siblings`, and so on up.
    pub fn extended(&self, kind: &str, siblings: &[Entry], problems: &Problems) -> Node {
        self.with_ancestors(kind, siblings, problems).0
    }

    /// [`Node::extended`], with the places of its ancestors among the siblings. An `extends` that cannot be followed
    /// is reported, and stays in the table as a sign that keys are missing.
    pub fn with_ancestors(&self, kind: &str, siblings: &[Entry], problems: &Problems) -> (Node, Vec<usize>) {
        let (mut whole, mut seen) = (self.clone(), Vec::new());
        if whole.as_table().is_none() {
            return (whole, seen);
        }
        while let Some(extends) = whole.get("extends").filter(|node| !node.is_none() && !problems.is_full()) {
            let Some(at) = extends.one_of(kind, siblings.iter().map(|entry| &entry.key), problems) else { break };
            let parent = &siblings[at];
            let fault = if seen.contains(&at) {
                Some(format!("{kind} `{}` extends itself: remove an `extends`", parent.key))
            } else if seen.len() == MAX_ANCESTORS {
                Some(format!("this chain of `extends` is too long: keep it within {MAX_ANCESTORS} steps"))
            } else {
                None
            };
            if let Some(fault) = fault {
                problems.error(&extends.place, fault);
                break;
            }
            seen.push(at);
            // A parent that is no table has its own error.
            let (Some(inherited), Some(map)) = (parent.node.as_table(), whole.as_table_mut()) else { break };
            map.remove("extends");
            for entry in &inherited.entries {
                if map.get(&entry.key).is_none() {
                    map.entries.push(entry.clone());
                }
            }
        }
        if whole.size() > MAX_KILOBYTES * 1000 {
            let message = format!("this {kind} is too large: keep it, with what it extends, within {MAX_KILOBYTES} kB");
            problems.error(&self.place, message);
            let sign = Node { value: Value::text(kind), place: self.place.clone() };
            whole.value = Value::table(Map { entries: vec![Entry::new("extends", sign)] });
        }
        (whole, seen)
    }
}
