//! A style as it is being read, and as TOML.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;

use crate::input::{Entry, Map, Node, Place, Value};
use crate::systems::palladium::{STYLE_KEYS, row_keys};

/// A value of a row.
#[derive(Clone, Debug, PartialEq)]
pub enum Gain {
    /// Adds to one before it.
    Bonus(i64),
    Number(i64),
    Flag(bool),
    Text(String),
    Names(Vec<String>),
}

/// A key, the key inside it if it holds a table, and the value.
pub type Fact = (&'static str, Option<String>, Gain);

/// Where the keys of the style itself are filed, before its first level.
pub const WHOLE_STYLE: i64 = 0;

/// Text that gave nothing.
#[derive(Clone, Debug)]
pub struct Unread {
    pub line: usize,
    /// The row that it stood in.
    pub level: i64,
    pub why: &'static str,
    pub text: String,
}

impl Unread {
    pub fn comment(&self) -> String {
        format!("# line {}: {self}\n", self.line)
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.why, self.text.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

/// Each value with the line that gave it.
type Row = IndexMap<(&'static str, Option<String>), (Gain, usize)>;

#[derive(Default)]
pub struct Style {
    pub name: String,
    rows: BTreeMap<i64, Row>,
    pub unread: Vec<Unread>,
}

impl Style {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// What each row that gives attacks gives.
    pub fn attacks(&self) -> impl Iterator<Item = i64> {
        self.rows.values().filter_map(|row| match row.get(&("attacks", None))? {
            (Gain::Bonus(attacks), _) => Some(*attacks),
            _ => None,
        })
    }

    pub fn add(&mut self, level: i64, line: usize, (key, inner, gain): Fact) {
        let level = if STYLE_KEYS.contains(&key) { WHOLE_STYLE } else { level };
        let row = self.rows.entry(level).or_default();
        let key = (key, inner);
        match (row.get_mut(&key), gain) {
            (Some((Gain::Bonus(total), _)), Gain::Bonus(more)) => *total = total.saturating_add(more),
            (Some((Gain::Names(all), _)), Gain::Names(more)) => {
                all.extend(more.into_iter().filter(|name| !all.contains(name)).collect::<Vec<_>>());
            }
            (Some((earlier, _)), gain) if *earlier != gain => {
                let text = format!("{} = {}", key.0, gain.node(&Place::whole("", "")));
                self.unread.push(Unread { line, level, why: "contradicts what came before", text });
            }
            (Some(_), _) => {}
            (None, gain) => drop(row.insert(key, (gain, line))),
        }
    }

    pub fn not_understood(&mut self, level: i64, line: usize, text: &str) {
        self.unread.push(Unread { line, level, why: "not understood", text: text.to_owned() });
    }

    /// As a scenario would hold it, with each value placed at its line of `whole`.
    pub fn entry(&self, whole: &Place) -> Entry {
        let text = &whole.source.text;
        let starts: Vec<usize> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let order = [&STYLE_KEYS[..], &row_keys()].concat();
        let table = |entries, place: &Place| Node { value: Value::Table(Map { entries }), place: place.clone() };
        let mut keys = Vec::new();
        for (level, row) in &self.rows {
            let mut entries = Vec::new();
            for key in &order {
                let mut inside = Vec::new();
                for ((_, inner), (gain, line)) in row.iter().filter(|((other, _), _)| other == key) {
                    let start = starts.get(line - 1).copied().unwrap_or(0);
                    let node = gain.node(&whole.at(start..text.len()));
                    match inner {
                        Some(inner) => inside.push(Entry::new(inner, node)),
                        None => entries.push(Entry::new(key, node)),
                    }
                }
                if let Some(place) = inside.first().map(|first| first.place.clone()) {
                    entries.push(Entry::new(key, table(inside, &place)));
                }
            }
            match *level {
                WHOLE_STYLE => keys.extend(entries),
                _ => keys.push(Entry::new(&level.to_string(), table(entries, whole))),
            }
        }
        Entry::new(&self.name, table(keys, whole))
    }

    /// `entry` with what was not understood in comments, each above its row.
    pub fn toml(&self, entry: &Entry) -> String {
        let comments = self.unread.iter().map(|unread| (unread.level, unread.comment()));
        let keys = entry.node.entries().iter();
        let keys = keys.map(|it| (it.key.parse().unwrap_or(WHOLE_STYLE), format!("{} = {}\n", it.key, it.node)));
        let mut lines: Vec<(i64, String)> = comments.chain(keys).collect();
        lines.sort_by_key(|(level, _)| *level);
        format!("[styles.{}]\n", entry.written_key()) + &lines.into_iter().map(|(_, line)| line).collect::<String>()
    }
}

impl Gain {
    fn node(&self, place: &Place) -> Node {
        let value = match self {
            Gain::Bonus(number) | Gain::Number(number) => Value::Integer(*number),
            Gain::Flag(flag) => Value::Bool(*flag),
            Gain::Text(text) => Value::Text(text.clone()),
            Gain::Names(names) => Value::List(names.iter().map(|name| Gain::Text(name.clone()).node(place)).collect()),
        };
        Node { value, place: place.clone() }
    }
}
