//! Rulings: the places where groups read the rules differently.

use crate::input::{Edit, Keys, Node, Value};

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

impl Ruling {
    pub const fn new(name: &'static str, values: [&'static str; 2], meaning: &'static str) -> Ruling {
        Ruling { name, values, range: None, meaning }
    }

    /// The edit that gives it one of its values.
    pub fn edit(&self, value: &str) -> Edit {
        Edit::new(&["rulings", self.name], Value::of_word(value))
    }

    fn read(&self, node: &Node, keys: Keys<'_>) -> Option<String> {
        match self.range {
            Some(_) if node.is_none() => None,
            Some((low, high)) => keys.int(self.name, low..=high).map(|number| number.to_string()),
            None => {
                let at = node.one_of(&format!("{} value", self.name), self.values, keys.problems)?;
                Some(self.values[at].to_owned())
            }
        }
    }
}

/// The rulings that a scenario changed, with their values, in the system's order.
#[derive(Clone, Debug, Default)]
pub struct Rulings {
    pub changed: Vec<(&'static str, String)>,
}

impl Rulings {
    pub fn read(root: Keys<'_>, known: &'static [Ruling]) -> Rulings {
        let names: Vec<&str> = known.iter().map(|ruling| ruling.name).collect();
        let Some(keys) = root.table("rulings", &names) else { return Rulings::default() };
        let changed = known.iter().filter_map(|ruling| {
            let value = ruling.read(keys.node.get(ruling.name)?, keys)?;
            (value != ruling.values[0]).then_some((ruling.name, value))
        });
        Rulings { changed: changed.collect() }
    }

    /// The value of a ruling that is not at its default.
    pub fn other(&self, name: &str) -> Option<&str> {
        self.changed.iter().find(|(other, _)| *other == name).map(|(_, value)| value.as_str())
    }

    pub fn is_changed(&self, name: &str) -> bool {
        self.other(name).is_some()
    }

    pub fn number(&self, name: &str) -> Option<i32> {
        self.other(name)?.parse().ok()
    }
}
