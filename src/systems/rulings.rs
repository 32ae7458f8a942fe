//! Rulings: the places where groups read the rules differently.

use indexmap::IndexMap;

use crate::input::field::{either, of, whole};
use crate::input::{Edit, Field, Keys, Node, Shape, Value};

const NONE: &str = "none";

#[derive(Debug)]
pub struct Ruling {
    pub name: &'static str,
    /// The default, then the other reading.
    pub values: [&'static str; 2],
    /// Where the other reading is any number in a range, of which `values` holds a typical one.
    pub range: Option<(i32, i32)>,
    /// What the other reading means.
    pub meaning: &'static str,
}

/// Declares a system's `RULINGS`, and the `Readings` from which its rules read them. A line names a field of those, the
/// method of [`Rulings`] that fills it, and the [`Ruling`]: its name, its values, any range, and its meaning.
macro_rules! rulings {
    ($($field:ident: $kind:ty = $read:ident($name:literal, $values:expr $(, $range:expr)?), $meaning:literal;)*) => {
        pub const RULINGS: &[$crate::systems::Ruling] = &[$($crate::systems::Ruling {
            name: $name,
            values: $values,
            range: [$(Some($range),)? None][0],
            meaning: $meaning,
        }),*];

        /// The rulings as the rules read them.
        #[derive(Clone, Copy, Debug, Hash)]
        pub struct Readings {
            $(pub $field: $kind),*
        }

        impl Readings {
            pub fn new(rulings: &$crate::systems::Rulings) -> Readings {
                Readings { $($field: rulings.$read($name)),* }
            }
        }
    };
}
pub(super) use rulings;

impl Ruling {
    /// The edit that gives it one of its values.
    pub fn edit(&self, value: &str) -> Edit {
        Edit::new(&["rulings", self.name], Value::of_word(value))
    }

    /// Its line in the table of fields.
    pub fn field(&self) -> Field {
        let [usual, other] = self.values;
        let (field, meaning) = match self.range {
            Some((low, high)) if other == NONE => {
                (either(whole(low..=high), of(Shape::Word(vec![NONE]))), format!("With a number, {}.", self.meaning))
            }
            Some((low, high)) => (whole(low..=high), format!("With a number, {}.", self.meaning)),
            None => {
                let meaning = format!("With `{}`, {}.", Value::of_word(other), self.meaning);
                (of(Shape::Word(self.values.into())), meaning)
            }
        };
        field.or_word(usual).called(&[self.name], meaning)
    }

    fn read(&self, keys: Keys<'_>) -> Option<String> {
        match self.range {
            Some(_) if self.values.contains(&NONE) && keys.node.get(self.name).is_some_and(Node::is_none) => {
                Some(NONE.to_owned())
            }
            Some(_) => keys.whole(self.name).map(|number| number.to_string()),
            None => keys.word(self.name, &self.values.map(|word| (word, word))).map(str::to_owned),
        }
    }
}

/// The rulings that a scenario changed, with their values, in the system's order.
#[derive(Clone, Debug, Default)]
pub struct Rulings {
    pub changed: IndexMap<String, String>,
    known: &'static [Ruling],
}

impl Rulings {
    pub fn read(root: Keys<'_>, known: &'static [Ruling]) -> Rulings {
        let Some(keys) = root.table("rulings") else { return Rulings { known, ..Rulings::default() } };
        let changed = known.iter().filter_map(|ruling| {
            let value = ruling.read(keys)?;
            (value != ruling.values[0]).then_some((ruling.name.to_owned(), value))
        });
        Rulings { changed: changed.collect(), known }
    }

    /// The value of a ruling that is not at its default.
    pub fn other(&self, name: &str) -> Option<&str> {
        self.changed.get(name).map(String::as_str)
    }

    pub fn is_changed(&self, name: &str) -> bool {
        self.other(name).is_some()
    }

    pub fn is_usual(&self, name: &str) -> bool {
        !self.is_changed(name)
    }

    /// For a ruling whose default is a number.
    pub fn count(&self, name: &str) -> i32 {
        self.number(name).unwrap_or(0)
    }

    /// Nothing where the ruling is `"none"`.
    pub fn number(&self, name: &str) -> Option<i32> {
        let usual = || self.known.iter().find(|ruling| ruling.name == name).map(|ruling| ruling.values[0]);
        self.other(name).or_else(usual)?.parse().ok()
    }
}
