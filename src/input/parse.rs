//! From TOML to a tree.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::syntax::diagnose;
use super::{Entry, InputError, Map, Node, Place, Problems, Value};

/// Names are compared with each other, so these two bound the cost of reading a table.
const MAX_KEYS: usize = 1000;
const MAX_KEY_LETTERS: usize = 256;
/// Every fighter at every level may hold a copy of a text.
const MAX_TEXT_LETTERS: usize = 2000;

impl Node {
    /// Parses a whole document.
    pub fn parse(name: &str, text: &str) -> Result<Node, InputError> {
        let problems = Problems::default();
        let document = Node::recover(name, text, &problems);
        problems.finish()?;
        Ok(document.expect("a document is lost only to an error"))
    }

    /// Parses a whole document, reading on past each line that can be mended or done without.
    pub fn recover(name: &str, text: &str, problems: &Problems) -> Option<Node> {
        let whole = Place::whole(name, text);
        let (mut mended, mut slips) = (text.to_owned(), Vec::new());
        loop {
            let error = match DeTable::parse(&mended) {
                Ok(table) => {
                    let root = Value::table(convert_table(table.get_ref(), &whole));
                    return Some(Node { value: root, place: whole.at(0..0) }).filter(|it| it.fits(problems));
                }
                Err(error) => error,
            };
            let span = error.span().unwrap_or(0..0);
            let at = text.floor_char_boundary(span.start);
            let start = text[..at].rfind('\n').map_or(0, |at| at + 1);
            let line = start..text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length);
            if slips.contains(&start) || problems.is_full() {
                return None;
            }
            slips.push(start);
            let slip = diagnose(&text[line.clone()], error.message());
            problems.error(&whole.at(slip.span.map_or(span, |it| start + it.start..start + it.end)), slip.message);
            problems.mute(whole.at(line.clone()));
            mended.replace_range(line, &slip.mended?);
        }
    }

    /// Parses one value typed on a command line, where text needs no quotes. All of it stands at `place`.
    pub fn parse_value(text: &str, place: &Place) -> Result<Node, InputError> {
        let node = match DeValue::parse(text) {
            Ok(value) => convert(&value, &Place::whole(&place.source.name, text)).placed_at(place),
            Err(error) if text.starts_with(['[', '{', '"']) => {
                let message =
                    format!("{}: write lists and tables as in TOML, with quotes around text", error.message());
                return Err(InputError::at(place, &message));
            }
            Err(_) => Node { value: Value::Text(text.to_owned()), place: place.clone() },
        };
        let problems = Problems::default();
        node.fits(&problems);
        problems.finish().map(|_| node)
    }

    pub(super) fn placed_at(self, place: &Place) -> Node {
        let value = match self.value {
            Value::List(items) => Value::List(items.into_iter().map(|item| item.placed_at(place)).collect()),
            Value::Table(map) => {
                let moved = |entry: Entry| Entry::new(&entry.key, entry.node.placed_at(place));
                Value::table(Map { entries: Arc::unwrap_or_clone(map).entries.into_iter().map(moved).collect() })
            }
            value => value,
        };
        Node { value, place: place.clone() }
    }

    /// Reports the first table, name or text that is too large. The parser itself bounds the depth.
    fn fits(&self, problems: &Problems) -> bool {
        if let Value::List(items) = &self.value {
            return items.iter().all(|item| item.fits(problems));
        }
        if self.as_text().is_some_and(|text| text.chars().count() > MAX_TEXT_LETTERS) {
            problems.error(&self.place, format!("this text is too long: keep it within {MAX_TEXT_LETTERS} letters"));
            return false;
        }
        self.entries().iter().enumerate().all(|(index, entry)| {
            let excess = if index == MAX_KEYS {
                format!("this table has too many keys: keep them within {MAX_KEYS}")
            } else if entry.key.chars().count() > MAX_KEY_LETTERS {
                format!("this name is too long: keep it within {MAX_KEY_LETTERS} letters")
            } else {
                return entry.node.fits(problems);
            };
            problems.error(&entry.place, excess);
            false
        })
    }
}

fn convert_table(table: &DeTable<'_>, whole: &Place) -> Map {
    let entries = table.iter().map(|(key, value)| Entry {
        key: key.get_ref().to_string(),
        place: whole.at(key.span()),
        node: convert(value, whole),
    });
    let mut entries: Vec<Entry> = entries.collect();
    entries.sort_by_key(|entry| entry.place.span.start);
    Map { entries }
}

fn convert(spanned: &Spanned<DeValue<'_>>, whole: &Place) -> Node {
    // What no key can take stays text, for the key's own reader to refuse in its own words.
    let as_typed = || Value::Text(whole.source.text.get(spanned.span()).unwrap_or_default().to_owned());
    let value = match spanned.get_ref() {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) => {
            i64::from_str_radix(number.as_str(), number.radix()).map_or_else(|_| as_typed(), Value::Integer)
        }
        DeValue::Float(number) => number.as_str().parse().map_or_else(|_| as_typed(), Value::Float),
        DeValue::Boolean(flag) => Value::Bool(*flag),
        DeValue::Datetime(_) => as_typed(),
        DeValue::Array(items) => Value::List(items.iter().map(|item| convert(item, whole)).collect()),
        DeValue::Table(table) => Value::table(convert_table(table, whole)),
    };
    Node { value, place: whole.at(spanned.span()) }
}
