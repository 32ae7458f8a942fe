//! A style as it is being read, and as TOML.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;

use super::vocabulary::KnownMove;
use crate::input::{Entry, Map, Node, Place, Value};
use crate::systems::palladium::{MAX_LEVEL, row_keys, style_keys};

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

/// A longer text is quoted only by its start.
const MAX_QUOTED: usize = 300;

/// One thing that a phrase says.
#[derive(Clone)]
pub enum Meaning {
    Fact(Fact),
    /// A move that comes with its dice or its bonus, unless an earlier level taught it.
    Implies(String),
    /// A count of attacks that does not say whether it is a total.
    Attacks(i64),
    Dice {
        name: String,
        dice: String,
        is_usual: bool,
    },
    /// The levels that the phrase itself names.
    AtLevels(Vec<i64>),
    /// A part of the phrase that was not understood.
    Left(String),
    /// Which of two readings was taken.
    Note(String),
}

impl Meaning {
    pub fn fact(key: &'static str, gain: Gain) -> Meaning {
        Meaning::Fact((key, None, gain))
    }

    pub fn of_move(key: &'static str, known: &KnownMove, gain: Gain) -> Meaning {
        Meaning::Fact((key, Some(known.name.clone()), gain))
    }

    /// What naming a move teaches. A book's "disarm" is both an attack and a defence.
    pub fn teaching(known: &KnownMove, is_attack_only: bool, is_implied: bool) -> Vec<Meaning> {
        let defence = (known.name == "disarm" && !is_attack_only).then(|| "counter-disarm".to_owned());
        let names = (!known.common).then(|| known.name.clone()).into_iter().chain(defence);
        let taught =
            |name| if is_implied { Meaning::Implies(name) } else { Meaning::fact("moves", Gain::Names(vec![name])) };
        names.map(taught).collect()
    }
}

/// Text that gave nothing, or the reading that was taken of it.
#[derive(Clone, Debug)]
pub struct Remark {
    pub line: usize,
    /// The row that it stood in.
    level: i64,
    pub is_left: bool,
    why: String,
    text: String,
}

impl Remark {
    pub fn left(level: i64, line: usize, why: &str, text: &str) -> Remark {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let end = text.floor_char_boundary(MAX_QUOTED);
        let text = format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" });
        Remark { line, level, is_left: true, why: why.to_owned(), text }
    }

    pub fn note(level: i64, line: usize, why: &str, text: &str) -> Remark {
        Remark { is_left: false, ..Remark::left(level, line, why, text) }
    }

    pub fn comment(&self) -> String {
        format!("# line {}: {self}\n", self.line)
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.why.replace('\n', " "), self.text)
    }
}

/// Each value with the line that gave it.
type Row = IndexMap<(&'static str, Option<String>), (Gain, usize)>;

#[derive(Default)]
pub struct Style {
    pub name: String,
    pub is_training: bool,
    /// Some row was understood, even if it gives nothing.
    pub has_rows: bool,
    rows: BTreeMap<i64, Row>,
    pub remarks: Vec<Remark>,
    /// How many phrases and cells were read.
    pub read: usize,
    /// What waits for the levels before it, each with its level, its line and its words.
    waiting: Vec<(i64, usize, String, Meaning)>,
    /// The last count of attacks, with its level.
    counted: Option<(i64, i64)>,
}

impl Style {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.waiting.is_empty()
    }

    pub fn section(&self) -> &'static str {
        if self.is_training { "trainings" } else { "styles" }
    }

    /// Takes in a phrase. Above the table, what is no bonus to an attribute counts from level 1.
    pub fn take(&mut self, level: i64, line: usize, text: &str, meanings: Vec<Meaning>) {
        let named =
            meanings.iter().find_map(|it| if let Meaning::AtLevels(levels) = it { Some(levels.clone()) } else { None });
        let is_learning = |it: &Meaning| matches!(it, Meaning::Fact(("on_learning", ..)));
        let gives = |it: &Meaning| !matches!(it, Meaning::Left(_) | Meaning::Note(_) | Meaning::AtLevels(_));
        let levels = named.clone().unwrap_or(vec![level.max(1)]);
        if levels.iter().any(|level| !(1..=MAX_LEVEL.into()).contains(level)) {
            return self.remarks.push(Remark::left(level, line, "there is no such level", text));
        }
        if levels != [1] && meanings.iter().any(is_learning) {
            self.remarks.push(Remark::left(level, line, "attributes rise only on learning a style", text));
        }
        let meanings: Vec<Meaning> = meanings.into_iter().filter(|it| levels == [1] || !is_learning(it)).collect();
        self.read += usize::from(meanings.iter().any(gives));
        if named.is_some() && level != WHOLE_STYLE {
            self.note(level, line, "read as gained only at the levels that it names", text);
        }
        for meaning in meanings {
            match meaning {
                Meaning::Left(part) => self.not_understood(level, line, &part),
                Meaning::Note(why) => self.note(level, line, &why, text),
                Meaning::AtLevels(_) => {}
                _ => levels.iter().for_each(|&at| self.gain(at, line, text, meaning.clone())),
            }
        }
    }

    fn gain(&mut self, level: i64, line: usize, text: &str, meaning: Meaning) {
        match &meaning {
            Meaning::Fact(fact) => return self.add(level, line, fact.clone()),
            Meaning::Implies(name) if self.teaches(level..level + 1, name) => return,
            Meaning::Implies(name) => self.add(level, line, ("moves", None, Gain::Names(vec![name.clone()]))),
            _ => {}
        }
        self.waiting.push((level, line, text.to_owned(), meaning));
    }

    fn teaches(&self, levels: std::ops::Range<i64>, name: &String) -> bool {
        let moves = self.rows.range(levels).filter_map(|(_, row)| row.get(&("moves", None)));
        moves.into_iter().any(|(gain, _)| matches!(gain, Gain::Names(names) if names.contains(name)))
    }

    /// Settles what depends on the levels before it, once all rows are read.
    pub fn finish(&mut self) {
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.sort_by_key(|(level, ..)| *level);
        for (level, line, text, meaning) in waiting {
            match meaning {
                Meaning::Implies(name) if self.teaches(1..level, &name) => {
                    let row = self.rows.entry(level).or_default();
                    row.retain(|key, (gain, _)| match gain {
                        Gain::Names(names) if key.0 == "moves" => {
                            names.retain(|other| *other != name);
                            !names.is_empty()
                        }
                        _ => true,
                    });
                }
                Meaning::Dice { name, dice, is_usual } => {
                    let key = ("move_dice", Some(name));
                    if !is_usual || self.rows.range(..=level).any(|(_, row)| row.contains_key(&key)) {
                        self.add(level, line, (key.0, key.1, Gain::Text(dice)));
                    }
                }
                Meaning::Attacks(count) => self.count_attacks(level, line, &text, count),
                _ => {}
            }
        }
        self.rows.retain(|_, row| !row.is_empty());
    }

    /// The first count of attacks is where they start. A later one is a new total if it can be.
    fn count_attacks(&mut self, level: i64, line: usize, text: &str, count: i64) {
        let of = |row: &Row| if let Some((Gain::Bonus(more), _)) = row.get(&("attacks", None)) { *more } else { 0 };
        let before: i64 = self.rows.range(..level).map(|(_, row)| of(row)).sum();
        let is_repeated = self.counted.replace((level, count)).filter(|it| it.0 == level);
        let (more, reading) = match is_repeated {
            Some((_, earlier)) if earlier == count => return,
            Some(_) => return self.remarks.push(Remark::left(level, line, "contradicts what came before", text)),
            None if before == 0 => (
                count,
                self.rows
                    .get(&level)
                    .filter(|row| of(row) != 0)
                    .map(|_| "read as before the other attacks of this level".to_owned()),
            ),
            None if count == 1 => (1, Some("read as one more attack".to_owned())),
            None if count >= before => {
                (count - before, Some(format!("read as a total, and so as {} more", count - before)))
            }
            None => (count, Some(format!("read as {count} more attacks"))),
        };
        if more != 0 {
            self.add(level, line, ("attacks", None, Gain::Bonus(more)));
        }
        self.remarks.extend(reading.map(|why| Remark::note(level, line, &why, text)));
    }

    /// What each row that gives attacks gives.
    pub fn attacks(&self) -> impl Iterator<Item = i64> {
        self.rows.values().filter_map(|row| match row.get(&("attacks", None))? {
            (Gain::Bonus(attacks), _) => Some(*attacks),
            _ => None,
        })
    }

    pub fn add(&mut self, level: i64, line: usize, (key, inner, gain): Fact) {
        let level = if style_keys().contains(&key) { WHOLE_STYLE } else { level };
        let row = self.rows.entry(level).or_default();
        let key = (key, inner);
        match (row.get_mut(&key), gain) {
            (Some((Gain::Bonus(total), _)), Gain::Bonus(more)) => *total = total.saturating_add(more),
            (Some((Gain::Names(all), _)), Gain::Names(more)) => {
                all.extend(more.into_iter().filter(|name| !all.contains(name)).collect::<Vec<_>>());
            }
            (Some((earlier, _)), gain) if *earlier != gain => {
                let text = format!("{} = {}", key.0, gain.node(&Place::whole("", "")));
                self.remarks.push(Remark::left(level, line, "contradicts what came before", &text));
            }
            (Some(_), _) => {}
            (None, gain) => drop(row.insert(key, (gain, line))),
        }
    }

    pub fn not_understood(&mut self, level: i64, line: usize, text: &str) {
        self.remarks.push(Remark::left(level, line, "not understood", text));
    }

    pub fn note(&mut self, level: i64, line: usize, why: &str, text: &str) {
        self.remarks.push(Remark::note(level, line, why, text));
    }

    /// As a scenario would hold it, with each value placed at its line of `whole`.
    pub fn entry(&self, whole: &Place) -> Entry {
        let text = &whole.source.text;
        let starts: Vec<usize> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let order = [style_keys(), row_keys()].concat();
        let table = |entries, place: &Place| Node { value: Value::table(Map { entries }), place: place.clone() };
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

    /// `entry` with the remarks in comments, each above its row, and the `doubts` about the whole style above them all.
    pub fn toml(&self, entry: &Entry, doubts: &[&str]) -> String {
        let doubts = doubts.iter().map(|doubt| (i64::MIN, format!("# Warning: this style {doubt}.\n")));
        let comments = doubts.chain(self.remarks.iter().map(|remark| (remark.level, remark.comment())));
        let keys = entry.node.entries().iter();
        let keys = keys.map(|it| (it.key.parse().unwrap_or(WHOLE_STYLE), format!("{} = {}\n", it.key, it.node)));
        let mut lines: Vec<(i64, String)> = comments.chain(keys).collect();
        lines.sort_by_key(|(level, _)| *level);
        format!("[{}.{}]\n", self.section(), entry.written_key())
            + &lines.into_iter().map(|(_, line)| line).collect::<String>()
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

/// What a reader made of a text.
#[derive(Default)]
pub struct Reading {
    pub styles: Vec<Style>,
    /// What concerns no one table.
    pub strays: Vec<Remark>,
}
