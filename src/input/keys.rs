//! Typed values out of a table. A reader that meets a bad value reports it and gives `None`,
//! so that reading goes on and finds the file's other errors.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::{Entry, Map, Node, Problems, Value, count, folded, same_name};
use crate::dice::Dice;

/// The longest chain of `extends`.
const MAX_ANCESTORS: usize = 16;
/// Of a definition with all that it inherits, since that is copied to each heir. A large style takes 2 kB.
const MAX_KILOBYTES: usize = 20;
/// Past this a float no longer holds every whole number.
const EXACT_FLOATS: f64 = 9e15;

/// A table being read.
#[derive(Clone, Copy)]
pub struct Keys<'a> {
    pub node: &'a Node,
    pub problems: &'a Problems,
}

impl<'a> Keys<'a> {
    /// Reports any key that is not `allowed`.
    pub fn new(node: &'a Node, allowed: &[&str], problems: &'a Problems) -> Keys<'a> {
        for entry in node.named_entries(problems) {
            if !allowed.iter().any(|key| same_name(key, &entry.key)) {
                problems.unknown(&entry.place, "key", &entry.key, allowed);
            }
        }
        Keys { node, problems }
    }

    /// The value under `key`, unless it is `"none"`.
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.node.get(key).filter(|node| !node.is_none())
    }

    /// Reports an error at the value of `key`, or at the table if it has none.
    pub fn error(&self, key: &str, message: impl Into<String>) {
        self.problems.error(&self.node.get(key).unwrap_or(self.node).place, message);
    }

    /// Reports a missing key, with an example of its value.
    pub fn require(&self, key: &str, example: &str) {
        if self.get(key).is_none() && self.node.as_table().is_some() {
            self.error(key, format!("`{key}` is missing: add, for example, `{key} = {example}`"));
        }
    }

    pub fn table(&self, key: &str, allowed: &[&str]) -> Option<Keys<'a>> {
        self.get(key).map(|node| Keys::new(node, allowed, self.problems))
    }

    /// The entries of a table whose keys are the user's own names.
    pub fn section(&self, key: &str) -> &'a [Entry] {
        self.get(key).map_or(&[], |node| node.named_entries(self.problems))
    }

    pub fn int(&self, key: &str, range: RangeInclusive<i32>) -> Option<i32> {
        let range = i64::from(*range.start())..=i64::from(*range.end());
        self.get(key)?.whole(key, range, self.problems).map(|number| number as i32)
    }

    /// The lowest natural roll that counts: `18`, or as books print it, `"18-20"` or `"18+"`.
    pub fn lowest_roll(&self, key: &str, lowest: i32) -> Option<i32> {
        let node = self.get(key)?;
        let text = node.as_text().unwrap_or_default().replace(['–', '—', '−'], "-").replace(" to ", "-");
        let range = text.trim().strip_suffix('+').map(|low| (low, "20")).or_else(|| text.split_once('-'));
        let Some((low, high)) = range else { return self.int(key, lowest..=20) };
        let low = low.trim().parse().ok().filter(|low| (lowest..=20).contains(low) && high.trim() == "20");
        if low.is_none() {
            self.error(
                key,
                format!("`{key}` is a range of natural rolls that ends at 20: write it like \"18-20\" or 18"),
            );
        }
        low
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key)?.flag(key, self.problems)
    }

    /// A flag that is off unless it is set.
    pub fn is(&self, key: &str) -> bool {
        self.flag(key).unwrap_or(false)
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.node.get(key)?.text(key, self.problems)
    }

    /// One of a few words, each with its meaning.
    pub fn word<T: Copy>(&self, key: &str, words: &[(&str, T)]) -> Option<T> {
        let node = self.node.get(key)?;
        if node.is_none() && !words.iter().any(|&(word, _)| word == "none") {
            return None;
        }
        let names = words.iter().map(|&(word, _)| word);
        node.one_of(&format!("{key} value"), names, self.problems).map(|at| words[at].1)
    }

    /// A number, or dice.
    pub fn dice(&self, key: &str) -> Option<Dice> {
        let node = self.get(key)?;
        let text = node.as_text().map_or_else(|| node.to_string(), str::to_owned);
        text.parse().map_err(|why: String| self.problems.error(&node.place, why)).ok()
    }

    /// A list, or one value that stands for a list of itself.
    pub fn list(&self, key: &str) -> &'a [Node] {
        self.get(key).map_or(&[], Node::items)
    }

    /// A list of names, each as `known` spells it.
    pub fn names<S: AsRef<str>>(&self, key: &str, kind: &str, known: &[S]) -> Vec<String> {
        let found = self.list(key).iter().filter_map(|node| node.one_of(kind, known, self.problems));
        found.map(|at| known[at].as_ref().to_owned()).collect()
    }
}

impl Node {
    /// A table's entries, reporting a value that is no table and keys that are one name twice.
    pub fn named_entries(&self, problems: &Problems) -> &[Entry] {
        if self.as_table().is_none() {
            problems.error(&self.place, format!("expected a table, not {self}: write it as `{{ key = value }}`"));
        }
        let entries = self.entries();
        let mut seen = HashMap::new();
        for entry in entries {
            let key = &entry.key;
            if let Some(twin) = seen.insert(folded(key), key) {
                let message = format!("`{key}` and `{twin}` differ only in case or spelling: rename or remove one");
                problems.error(&entry.place, message);
            }
        }
        entries
    }

    pub fn whole(&self, what: &str, range: RangeInclusive<i64>, problems: &Problems) -> Option<i64> {
        let number = match &self.value {
            Value::Integer(number) => Some(*number),
            Value::Float(number) if number.fract() == 0.0 && number.abs() < EXACT_FLOATS => Some(*number as i64),
            Value::Text(text) => {
                text.trim().replace(['−', '–'], "-").parse().ok().or_else(|| count(text)?.try_into().ok())
            }
            _ => None,
        };
        let number = number.filter(|number| range.contains(number));
        if number.is_none() {
            let (low, high) = range.into_inner();
            problems.error(&self.place, format!("`{what}` must be a whole number from {low} to {high}, not {self}"));
        }
        number
    }

    pub fn flag(&self, what: &str, problems: &Problems) -> Option<bool> {
        match &self.value {
            Value::Bool(flag) => Some(*flag),
            Value::Text(text) if same_name(text, "true") || same_name(text, "false") => Some(same_name(text, "true")),
            _ => {
                problems.error(&self.place, format!("`{what}` must be `true` or `false`, not {self}"));
                None
            }
        }
    }

    pub fn text(&self, what: &str, problems: &Problems) -> Option<&str> {
        if self.as_text().is_none() {
            problems.error(&self.place, format!("`{what}` must be text in quotes, not {self}"));
        }
        self.as_text()
    }

    /// Which of the `known` names this is.
    pub fn one_of<S: AsRef<str>>(
        &self,
        kind: &str,
        known: impl IntoIterator<Item = S> + Clone,
        problems: &Problems,
    ) -> Option<usize> {
        let word = self.as_text().map_or_else(|| self.to_string(), str::to_owned);
        let position =
            |is_same: fn(&str, &str) -> bool| known.clone().into_iter().position(|it| is_same(it.as_ref(), &word));
        let found = position(str::eq).or_else(|| position(same_name));
        if found.is_none() {
            problems.unknown(&self.place, kind, &word, known);
        }
        found
    }

    /// This table with the keys that it lacks taken, whole, from the one that it `extends` among
    /// its `siblings`, and so on up.
    pub fn extended(&self, kind: &str, siblings: &[Entry], problems: &Problems) -> Node {
        let mut whole = self.clone();
        let Value::Table(map) = &mut whole.value else { return whole };
        let mut seen = Vec::new();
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
        whole
    }
}
