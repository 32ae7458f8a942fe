//! Typed values out of a table, by its [`Form`]. A reader that meets a bad value reports it and gives the default,
//! so that reading goes on and finds the file's other errors.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::count::{count, parse_rate, without_thousands};
use super::field::{Field, Form, Shape};
use super::names::{folded, same_name};
use super::problems::Problems;
use super::tree::{Entry, Node, Value};
use crate::dice::Dice;

/// Past this a float no longer holds every whole number.
const EXACT_FLOATS: f64 = 9e15;

/// A table being read. To ask for a key that its form lacks, or as another shape, is a fault of the program.
#[derive(Clone, Copy)]
pub struct Keys<'a> {
    pub node: &'a Node,
    pub form: &'a Form,
    pub problems: &'a Problems,
}

impl<'a> Keys<'a> {
    /// Reports any key that the form lacks.
    pub fn new(node: &'a Node, form: &'a Form, problems: &'a Problems) -> Keys<'a> {
        for Entry { key, place, .. } in node.named_entries(problems).iter().filter(|it| form.field(&it.key).is_none()) {
            let levels = form.field("1").filter(|_| !key.starts_with(char::is_alphabetic));
            let answer = form.wrong_words.iter().find(|(word, _)| same_name(word, &key.replace('.', "")));
            match (levels, answer) {
                (Some(levels), _) => {
                    problems.error(place, format!("`{key}` is no level: use 1 to {}", levels.names.len()))
                }
                (_, Some((_, answer))) => problems.error(place, format!("unknown key `{key}`: {answer}")),
                _ => problems.unknown(place, "key", key, form.names().filter(|it| it.starts_with(char::is_alphabetic))),
            }
        }
        Keys { node, form, problems }
    }

    fn field(&self, key: &str) -> &'a Field {
        self.form.field(key).unwrap_or_else(|| panic!("the form of a {} lacks `{key}`", self.form.name))
    }

    /// The form of the table, or of the tables, under `key`.
    pub fn inner(&self, key: &str) -> &'a Form {
        self.field(key).shape.form().expect("the field takes a table")
    }

    /// The value under `key`, unless it is `"none"`.
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.node.given(key)
    }

    /// Reports an error at the value of `key`, or at the table if it has none.
    pub fn error(&self, key: &str, message: impl Into<String>) {
        self.error_at(self.node.get(key).unwrap_or(self.node), message);
    }

    /// Reports an error that rests on the table's other keys. Where its `extends` has failed, which is reported
    /// already, those are not known.
    pub fn error_at(&self, value: &Node, message: impl Into<String>) {
        if self.get("extends").is_none() || !self.problems.has_errors() {
            self.problems.error(&value.place, message);
        }
    }

    /// Reports a missing key, with an example of its value.
    pub fn require(&self, key: &str, example: &str) {
        // Where the key is only misspelt, the error on that spelling says all.
        let is_misspelt = |it: &Entry| self.form.field(&it.key).is_none() && strsim::osa_distance(&it.key, key) == 1;
        let is_told = self.problems.has_errors() && self.node.entries().iter().any(is_misspelt);
        if self.get(key).is_none() && self.node.as_table().is_some() && !is_told {
            self.error(key, format!("`{key}` is missing: add, for example, `{key} = {example}`"));
        }
    }

    pub fn table(&self, key: &str) -> Option<Keys<'a>> {
        self.get(key).map(|node| Keys::new(node, self.inner(key), self.problems))
    }

    /// The entries of a table whose keys are the user's own names.
    pub fn section(&self, key: &str) -> &'a [Entry] {
        self.get(key).map_or(&[], |node| node.named_entries(self.problems))
    }

    /// A whole number or a natural roll, or else the field's default if it has one.
    pub fn whole(&self, key: &str) -> Option<i64> {
        let field = self.field(key);
        let read = |node: &Node| {
            let range = field.shape.range().expect("the field takes a whole number");
            match field.shape {
                Shape::Roll(_) => node.lowest_roll(key, range, self.problems),
                _ => node.whole(key, range, self.problems),
            }
        };
        self.get(key).and_then(read).or_else(|| field.usual_value()?.as_whole())
    }

    /// [`Keys::whole`], for a field whose range is small.
    pub fn some_int(&self, key: &str) -> Option<i32> {
        self.whole(key).map(|number| number as i32)
    }

    /// [`Keys::some_int`], or 0.
    pub fn int(&self, key: &str) -> i32 {
        self.some_int(key).unwrap_or(0)
    }

    pub fn rate(&self, key: &str) -> Option<f64> {
        let field = self.field(key);
        let Shape::Rate(range) = &field.shape else { panic!("`{key}` is no rate") };
        self.number(key, range.clone(), true).or_else(|| field.usual_value()?.as_number(true))
    }

    /// A number, or for a rate a percentage in quotes.
    pub fn number(&self, key: &str, range: RangeInclusive<f64>, is_rate: bool) -> Option<f64> {
        let node = self.get(key)?;
        let number = node.value.as_number(is_rate).filter(|number| range.contains(number));
        if number.is_none() {
            let (low, high) = range.into_inner();
            let percentages = if is_rate { "; a percentage goes in quotes, with its % sign" } else { "" };
            self.error(key, format!("`{key}` must be a number from {low} to {high}, not {node}{percentages}"));
        }
        number
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        let given = self.get(key).and_then(|node| node.flag(key, self.problems));
        given.or_else(|| self.field(key).usual_value().map(|usual| *usual == Value::Bool(true)))
    }

    pub fn is(&self, key: &str) -> bool {
        self.flag(key).unwrap_or(false)
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.node.get(key)?.text(key, self.problems)
    }

    /// One of a few words, each with its meaning.
    pub fn word<T: Copy>(&self, key: &str, words: &[(&str, T)]) -> Option<T> {
        let mut names = words.iter().map(|&(word, _)| word);
        let node = self.node.get(key).filter(|node| !node.is_none() || names.clone().any(|word| word == "none"));
        let given = node.and_then(|node| node.one_of(&format!("{key} value"), names.clone(), self.problems));
        let usual = self.field(key).usual_value().map(Value::as_word);
        given.or_else(|| names.position(|word| usual.as_deref() == Some(word))).map(|at| words[at].1)
    }

    /// A number, or dice.
    pub fn dice(&self, key: &str) -> Option<Dice> {
        let given = self.get(key).and_then(|node| node.dice(&node.value.as_word(), self.problems));
        given.or_else(|| self.field(key).usual_value()?.as_word().parse().ok())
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

impl Value {
    pub fn as_whole(&self) -> Option<i64> {
        match self {
            Value::Integer(number) => Some(*number),
            Value::Float(number) if number.fract() == 0.0 && number.abs() < EXACT_FLOATS => Some(*number as i64),
            Value::Text(text) => {
                text.trim().replace(['−', '–'], "-").parse().ok().or_else(|| count(text)?.try_into().ok())
            }
            _ => None,
        }
    }

    pub fn as_number(&self, is_rate: bool) -> Option<f64> {
        if is_rate { parse_rate(&self.as_word()) } else { self.as_word().trim().parse().ok() }
    }

    /// Text without its quotes, and anything else as TOML.
    pub fn as_word(&self) -> String {
        if let Value::Text(text) = self { text.clone() } else { self.to_string() }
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
                let twice = format!("`{key}` is given twice, under two of its names: remove one");
                problems.error(&entry.place, if key == twin { twice } else { message });
            }
        }
        entries
    }

    /// Gives each key that has another spelling its proper one, all the way down.
    pub fn respell(&mut self, form: &Form) {
        let entries = match &mut self.value {
            Value::Table(map) => &mut Arc::make_mut(map).entries,
            Value::List(items) => return items.iter_mut().for_each(|item| item.respell(form)),
            _ => return,
        };
        for entry in entries {
            form.proper_key(&entry.key).inspect(|proper| entry.key = (*proper).to_owned());
            form.inner(&entry.key).inspect(|inner| entry.node.respell(inner));
        }
    }

    /// The dice in `text`, which is this value or a part of it. Its numbers are written as any others may be.
    pub fn dice(&self, text: &str, problems: &Problems) -> Option<Dice> {
        let figures = count(text).map_or_else(|| without_thousands(text), |number| number.to_string());
        figures.parse().map_err(|why: String| problems.error(&self.place, why)).ok()
    }

    /// `18`, or as books print it, `"18-20"` or `"18+"`.
    fn lowest_roll(&self, what: &str, range: RangeInclusive<i64>, problems: &Problems) -> Option<i64> {
        let text = self.as_text().unwrap_or_default().replace(['–', '—', '−'], "-").replace(" to ", "-");
        let ends = text.trim().strip_suffix('+').map(|low| (low, "20")).or_else(|| text.split_once('-'));
        let Some((low, high)) = ends else { return self.whole(what, range, problems) };
        let low = low.trim().parse().ok().filter(|low| range.contains(low) && high.trim() == "20");
        if low.is_none() {
            let remedy = "write it like \"18-20\" or 18";
            problems.error(&self.place, format!("`{what}` is a range of natural rolls that ends at 20: {remedy}"));
        }
        low
    }

    fn whole(&self, what: &str, range: RangeInclusive<i64>, problems: &Problems) -> Option<i64> {
        let number = self.value.as_whole().filter(|number| range.contains(number));
        if number.is_none() {
            let (low, high) = range.into_inner();
            problems.error(&self.place, format!("`{what}` must be a whole number from {low} to {high}, not {self}"));
        }
        number
    }

    fn flag(&self, what: &str, problems: &Problems) -> Option<bool> {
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
        let word = self.value.as_word();
        let position =
            |is_same: fn(&str, &str) -> bool| known.clone().into_iter().position(|it| is_same(it.as_ref(), &word));
        let found = position(str::eq).or_else(|| position(same_name));
        if found.is_none() {
            problems.unknown(&self.place, kind, &word, known);
        }
        found
    }
}
