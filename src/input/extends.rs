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

    /// [`Node::extended`], with the places of its ancestors among the siblings.
    pub fn with_ancestors(&self, kind: &str, siblings: &[Entry], problems: &Problems) -> (Node, Vec<usize>) {
        let (mut whole, mut seen) = (self.clone(), Vec::new());
        let Value::Table(map) = &mut whole.value else { return (whole, seen) };
        while let Some(extends) = map.remove("extends").filter(|_| !problems.is_full()) {
            let Some(at) = extends.node.one_of(kind, siblings.iter().map(|entry| &entry.key), problems) else { break };
            if seen.contains(&at) {
                let name = &siblings[at].key;
                problems.error(&extends.node.place, format!("{kind} `{name}` extends itself: remove an `extends`"));
                break;
            }
            if seen.len() == MAX_ANCESTORS {
                let message = format!("this chain of `extends` is too long: keep it within {MAX_ANCESTORS} steps");
                problems.error(&extends.node.place, message);
                break;
            }
            seen.push(at);
            for entry in siblings[at].node.entries() {
                if map.get(&entry.key).is_none() {
                    map.entries.push(entry.clone());
                }
            }
        }
        if whole.size() > MAX_KILOBYTES * 1000 {
            let message = format!("this {kind} is too large: keep it, with what it extends, within {MAX_KILOBYTES} kB");
            problems.error(&self.place, message);
            whole.value = Value::Table(Map::default());
        }
        (whole, seen)
    }
}
