//! Gear that a fighter names, or writes out.

use crate::input::{Entry, Keys, Node, Problems, Value};

/// The named gear of one kind, and how to read a piece of it.
pub struct Rack<T> {
    /// A fighter's key for it.
    key: &'static str,
    entries: Vec<Entry>,
    read: fn(&Node, &Problems) -> T,
}

impl<T> Rack<T> {
    pub fn read(root: Keys<'_>, section: &str, key: &'static str, read: fn(&Node, &Problems) -> T) -> Rack<T> {
        let rack = Rack { key, entries: root.section(section).to_vec(), read };
        for entry in &rack.entries {
            rack.piece(&entry.node, root.problems);
        }
        rack
    }

    fn piece(&self, node: &Node, problems: &Problems) -> (T, Option<String>) {
        let whole = node.extended(self.key, &self.entries, problems);
        let source = Keys { node: &whole, problems }.text("source").filter(|source| *source != "none");
        ((self.read)(&whole, problems), source.map(str::to_owned))
    }

    /// What a fighter carries: a name, or a table that may extend one. Its source goes into his `notes`.
    pub fn carried(&self, fighter: Keys<'_>, notes: &mut Vec<String>) -> Option<T> {
        let mut node = fighter.get(self.key)?;
        let name = node.get("extends").unwrap_or(node).as_text().unwrap_or(self.key);
        if let Value::Text(_) = node.value {
            let names = self.entries.iter().map(|entry| &entry.key);
            node = &self.entries[node.one_of(self.key, names, fighter.problems)?].node;
        }
        let (piece, source) = self.piece(node, fighter.problems);
        notes.extend(source.map(|source| format!("{name}: {source}")));
        Some(piece)
    }
}
