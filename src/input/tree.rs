//! A TOML document whose values know their places.

use std::fmt;
use std::sync::Arc;

use super::syntax::is_bare;
use super::{Place, same_name};

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub place: Place,
}

/// Equal values are equal wherever they stand.
impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        self.value == other.value
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Integer(i64),
    Float(f64),
    Bool(bool),
    Text(String),
    List(Vec<Node>),
    /// Clones share it until one of them changes it, since a study edits many copies of one document.
    Table(Arc<Map>),
}

/// A table, in the order of its file. Keys are found under any spelling of their name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map {
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    /// Where the key stands.
    pub place: Place,
    pub node: Node,
}

impl PartialEq for Entry {
    fn eq(&self, other: &Entry) -> bool {
        self.key == other.key && self.node == other.node
    }
}

impl Value {
    pub fn text(text: &str) -> Value {
        Value::Text(text.to_owned())
    }

    pub fn table(map: Map) -> Value {
        Value::Table(Arc::new(map))
    }

    /// A word as a whole number or a truth value, if it is one.
    pub fn of_word(word: &str) -> Value {
        let typed = word.parse().map(Value::Integer).ok().or_else(|| word.parse().map(Value::Bool).ok());
        typed.unwrap_or_else(|| Value::text(word))
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Value {
        Value::Integer(number)
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Value {
        Value::Integer(number.into())
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Value {
        Value::Bool(flag)
    }
}

impl From<&Node> for Value {
    fn from(node: &Node) -> Value {
        node.value.clone()
    }
}

impl Node {
    pub fn as_table(&self) -> Option<&Map> {
        if let Value::Table(map) = &self.value { Some(map) } else { None }
    }

    pub fn as_table_mut(&mut self) -> Option<&mut Map> {
        if let Value::Table(map) = &mut self.value { Some(Arc::make_mut(map)) } else { None }
    }

    /// The table under `key`, if there is one.
    pub fn table_mut(&mut self, key: &str) -> Option<&mut Map> {
        self.as_table_mut()?.get_mut(key)?.as_table_mut()
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// The value under `key`, if this is a table that has one.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.as_table()?.get(key)
    }

    /// The value under `key`, unless it is `"none"`.
    pub fn given(&self, key: &str) -> Option<&Node> {
        self.get(key).filter(|node| !node.is_none())
    }

    /// The entries of the table under `key`, if there is one.
    pub fn entries_of(&self, key: &str) -> &[Entry] {
        self.get(key).map_or(&[], Node::entries)
    }

    /// A table's entries; none for any other value.
    pub fn entries(&self) -> &[Entry] {
        self.as_table().map_or(&[], |map| &map.entries)
    }

    /// A list's items; any other value stands for a list of itself.
    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    /// About the bytes that it takes to write.
    pub fn size(&self) -> usize {
        4 + match &self.value {
            Value::Text(text) => text.len(),
            Value::List(items) => items.iter().map(Node::size).sum(),
            Value::Table(map) => map.entries.iter().map(|entry| entry.key.len() + entry.node.size()).sum(),
            _ => 0,
        }
    }

    /// Whether this is `"none"`, which takes an inherited value away.
    pub fn is_none(&self) -> bool {
        self.as_text().is_some_and(|text| same_name(text, "none"))
    }

    /// Lays `patch` over this value: tables key by key, all the way down, and anything else whole.
    pub fn patch(&mut self, patch: &Node) {
        let (Value::Table(map), Value::Table(changes)) = (&mut self.value, &patch.value) else {
            *self = patch.clone();
            return;
        };
        self.place = patch.place.clone();
        let map = Arc::make_mut(map);
        let known = map.entries.len();
        for change in &changes.entries {
            match map.entries[..known].iter_mut().find(|entry| same_name(&entry.key, &change.key)) {
                Some(entry) => {
                    entry.place = change.place.clone();
                    entry.node.patch(&change.node);
                }
                None => map.entries.push(change.clone()),
            }
        }
    }
}

impl Map {
    fn position(&self, key: &str) -> Option<usize> {
        let exact = self.entries.iter().position(|entry| entry.key == key);
        exact.or_else(|| self.entries.iter().position(|entry| same_name(&entry.key, key)))
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.position(key).map(|at| &self.entries[at])
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.node)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.position(key).map(|at| &mut self.entries[at].node)
    }

    /// Adds an entry, or replaces the whole of one with that key.
    pub fn set(&mut self, entry: Entry) {
        match self.position(&entry.key) {
            Some(at) => self.entries[at] = entry,
            None => self.entries.push(entry),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Entry> {
        self.position(key).map(|at| self.entries.remove(at))
    }
}

/// Text as a TOML string on one line.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

impl Entry {
    /// An entry that no file spells out: its key stands where its value does.
    pub fn new(key: &str, node: Node) -> Entry {
        Entry { key: key.to_owned(), place: node.place.clone(), node }
    }

    pub fn written_key(&self) -> String {
        written_key(&self.key)
    }
}

/// A key as TOML and `--set` write it.
pub(super) fn written_key(key: &str) -> String {
    if is_bare(key) { key.to_owned() } else { quoted(key) }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// As TOML, on one line.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Integer(number) => write!(f, "{number}"),
            Value::Float(number) => write!(f, "{number}"),
            Value::Bool(flag) => write!(f, "{flag}"),
            Value::Text(text) => f.write_str(&quoted(text)),
            Value::List(items) => write!(f, "[{}]", items.iter().map(Node::to_string).collect::<Vec<_>>().join(", ")),
            Value::Table(map) if map.entries.is_empty() => f.write_str("{}"),
            Value::Table(map) => {
                let pair = |entry: &Entry| format!("{} = {}", entry.written_key(), entry.node);
                write!(f, "{{ {} }}", map.entries.iter().map(pair).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
