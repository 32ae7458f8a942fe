//! Gear that a fighter names, or writes out.

use crate::input::{Keys, Node, Shelf};

/// The named gear of one kind, each piece with its `source`.
pub struct Rack<'a, T>(Shelf<'a, (T, Option<String>)>);

impl<'a, T: Clone + 'a> Rack<'a, T> {
    pub fn new(root: Keys<'a>, section: &'static str, read: fn(Keys<'_>) -> T) -> Rack<'a, T> {
        Rack(Shelf::new(root, section, move |_, keys| (read(keys), source(keys))))
    }

    /// What a fighter carries under this key. Its source goes into his `notes`.
    pub fn carried(&self, fighter: Keys<'_>, key: &str, notes: &mut Vec<String>) -> Option<T> {
        self.piece(fighter, key, fighter.get(key)?, notes)
    }

    /// [`Rack::carried`], for one `node` of those that stand under the key.
    pub fn piece(&self, fighter: Keys<'_>, key: &str, node: &Node, notes: &mut Vec<String>) -> Option<T> {
        let (piece, source) = self.0.named_or_written(node, fighter.problems)?;
        let name = name_of(node).unwrap_or(key);
        notes.extend(source.map(|source| format!("{name}: {source}")));
        Some(piece)
    }
}

/// The name of the gear that a fighter names, or that he changes. What he writes out has none.
pub fn name_of(node: &Node) -> Option<&str> {
    node.get("extends").unwrap_or(node).as_text()
}

/// Where a piece of content comes from.
pub fn source(keys: Keys<'_>) -> Option<String> {
    keys.get("source").and(keys.text("source")).map(str::to_owned)
}
