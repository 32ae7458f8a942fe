//! The table of fields: what each key of a document takes, what it defaults to, and what it means.
//!
//! The reader, the JSON schema, the studies' knobs and the manual's tables of keys all come from it. To add a key,
//! add its line to a [`form!`] and read it through [`Keys`](super::Keys).

use std::ops::RangeInclusive;

use super::names::same_name;
use super::tree::Value;

/// What a key takes.
#[derive(Clone, Debug)]
pub enum Shape {
    Text,
    Flag,
    Whole(RangeInclusive<i64>),
    /// The lowest natural roll of a d20 that counts, which is at least this.
    Roll(i64),
    /// A number whose range depends on other keys.
    Number,
    /// A number, or a percentage in quotes.
    Rate(RangeInclusive<f64>),
    Dice,
    Levels,
    Word(Vec<&'static str>),
    /// The name of something in this top-level table.
    Name(&'static str),
    Table(Form),
    /// A list, or one value that stands for a list of itself.
    List(Box<Shape>),
    Either(Box<[Shape; 2]>),
}

/// What stands where a key is left out.
#[derive(Clone, Debug)]
pub enum Usual {
    Nothing,
    Value(Value),
    /// The reader works it out, as these words say.
    Described(&'static str),
}

/// The part that a top-level key plays in a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The duels depend on all of it.
    Input,
    /// It holds named pieces, and the duels depend on those that a fighter uses.
    Content,
    /// It says how the duels are run or judged, and changes none.
    Setting,
}

/// One key, or several that differ only in name.
#[derive(Clone, Debug)]
pub struct Field {
    pub names: Vec<&'static str>,
    pub shape: Shape,
    pub usual: Usual,
    /// In whole sentences, for the manual and for editors.
    pub meaning: String,
    pub role: Role,
    /// What `tune` tries adding to it.
    pub steps: &'static [i64],
}

/// The fields of one kind of table.
#[derive(Clone, Debug, Default)]
pub struct Form {
    /// What one such table is called.
    pub name: &'static str,
    pub fields: Vec<Field>,
    /// Where the keys are the user's own names, the field that each of them has.
    pub any: Option<Box<Field>>,
    /// Other spellings, each with the key that it stands for.
    pub spellings: Vec<(&'static str, &'static str)>,
    /// Words that people try as keys here, each with the true answer.
    pub wrong_words: Vec<(&'static str, &'static str)>,
}

/// A [`Form`], from its name and a line for each field: `"key" => field, "What it means.";`. In place of a key may
/// stand an array of them.
macro_rules! form {
    ($name:literal: $($keys:expr => $field:expr, $meaning:expr;)*) => {
        $crate::input::Form {
            name: $name,
            fields: vec![$($field.called(&$crate::input::field::KeyNames::names($keys), $meaning)),*],
            ..Default::default()
        }
    };
}
pub(crate) use form;

/// One key or several.
pub trait KeyNames {
    fn names(self) -> Vec<&'static str>;
}

impl KeyNames for &'static str {
    fn names(self) -> Vec<&'static str> {
        vec![self]
    }
}

impl<const N: usize> KeyNames for [&'static str; N] {
    fn names(self) -> Vec<&'static str> {
        self.to_vec()
    }
}

pub fn of(shape: Shape) -> Field {
    Field { names: Vec::new(), shape, usual: Usual::Nothing, meaning: String::new(), role: Role::Input, steps: &[] }
}

pub fn text() -> Field {
    of(Shape::Text)
}

/// It is off unless it is set.
pub fn flag() -> Field {
    of(Shape::Flag).or(false)
}

pub fn whole(range: RangeInclusive<i32>) -> Field {
    of(Shape::Whole(i64::from(*range.start())..=i64::from(*range.end())))
}

pub fn dice() -> Field {
    of(Shape::Dice)
}

/// One of some words, given with what [`Keys::word`](super::Keys::word) makes of each.
pub fn word<T>(words: &[(&'static str, T)]) -> Field {
    of(Shape::Word(words.iter().map(|(word, _)| *word).collect()))
}

pub fn name(section: &'static str) -> Field {
    of(Shape::Name(section))
}

pub fn table(form: Form) -> Field {
    of(Shape::Table(form))
}

pub fn list(item: Field) -> Field {
    of(Shape::List(Box::new(item.shape)))
}

pub fn either(one: Field, other: Field) -> Field {
    of(Shape::Either(Box::new([one.shape, other.shape])))
}

/// A table of such values, under the user's own names.
pub fn each(value: Field) -> Field {
    table(Form { any: Some(Box::new(value)), ..Form::default() })
}

impl Field {
    pub fn called(self, names: &[&'static str], meaning: impl Into<String>) -> Field {
        Field { names: names.to_vec(), meaning: meaning.into(), ..self }
    }

    pub fn or(self, usual: impl Into<Value>) -> Field {
        Field { usual: Usual::Value(usual.into()), ..self }
    }

    pub fn or_word(self, usual: &str) -> Field {
        self.or(Value::of_word(usual))
    }

    pub fn or_else(self, description: &'static str) -> Field {
        Field { usual: Usual::Described(description), ..self }
    }

    pub fn role(self, role: Role) -> Field {
        Field { role, ..self }
    }

    pub fn tuned_by(self, steps: &'static [i64]) -> Field {
        Field { steps, ..self }
    }

    /// For a table: other spellings of its keys.
    pub fn with_spellings(mut self, spellings: &[(&'static str, &'static str)]) -> Field {
        if let Shape::Table(form) = &mut self.shape {
            form.spellings.extend(spellings);
        }
        self
    }

    pub fn usual_value(&self) -> Option<&Value> {
        if let Usual::Value(value) = &self.usual { Some(value) } else { None }
    }
}

impl Shape {
    /// The form of the tables that it takes.
    pub fn form(&self) -> Option<&Form> {
        match self {
            Shape::Table(form) => Some(form),
            Shape::List(item) => item.form(),
            Shape::Either(both) => both.iter().find_map(Shape::form),
            _ => None,
        }
    }

    /// The whole numbers that it takes.
    pub fn range(&self) -> Option<RangeInclusive<i64>> {
        match self {
            Shape::Whole(range) => Some(range.clone()),
            Shape::Roll(lowest) => Some(*lowest..=20),
            Shape::Either(both) => both.iter().find_map(Shape::range),
            _ => None,
        }
    }
}

impl Form {
    /// With the fields of another after its own.
    pub fn and(mut self, other: Form) -> Form {
        self.fields.extend(other.fields);
        self.spellings.extend(other.spellings);
        self.wrong_words.extend(other.wrong_words);
        self
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.fields.iter().flat_map(|field| field.names.iter().copied())
    }

    pub fn names_of(&self, role: Role) -> impl Iterator<Item = &'static str> {
        self.fields.iter().filter(move |field| field.role == role).flat_map(|field| field.names.iter().copied())
    }

    /// The field of a key, however it is spelt.
    pub fn field(&self, key: &str) -> Option<&Field> {
        let find = |is_same: fn(&str, &str) -> bool| {
            self.fields.iter().find(|field| field.names.iter().any(|name| is_same(name, key)))
        };
        // A level is spelt in one way only, lest `1-2` pass for `12`.
        let loosely = || find(|name, key| name.starts_with(char::is_alphabetic) && same_name(name, key));
        find(str::eq).or_else(loosely).or(self.any.as_deref())
    }

    /// The form of the table under a key.
    pub fn inner(&self, key: &str) -> Option<&Form> {
        self.field(key)?.shape.form()
    }

    /// Whether the keys of the table under `key` are the user's own names.
    pub fn holds_names(&self, key: &str) -> bool {
        self.inner(key).is_some_and(|form| form.any.is_some())
    }

    /// With other spellings of its keys, each beside the key that it stands for.
    pub fn spelt(mut self, spellings: &[(&'static str, &'static str)]) -> Form {
        self.spellings.extend(spellings);
        self
    }

    /// With the true answer to some words that are no keys of it.
    pub fn answering(mut self, words: impl IntoIterator<Item = &'static str>, answer: &'static str) -> Form {
        self.wrong_words.extend(words.into_iter().map(|word| (word, answer)));
        self
    }

    /// The key that another spelling stands for. Books put full stops in theirs, as in `P.S.`.
    pub fn proper_key(&self, key: &str) -> Option<&'static str> {
        let plain = if self.any.is_none() { key.replace('.', "") } else { key.to_owned() };
        let dotted = self.names().filter(|name| plain != key && name.starts_with(char::is_alphabetic));
        let mut spellings = self.spellings.iter().copied().chain(dotted.map(|name| (name, name)));
        spellings.find(|(spelling, _)| same_name(spelling, &plain)).map(|(_, proper)| proper)
    }
}
