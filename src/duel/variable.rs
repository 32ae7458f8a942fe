//! What a tactic's condition, or a house rule, can read.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::input::folded;

/// A name as a number that all its spellings share. It holds within one run of the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(u64);

impl Name {
    pub fn of(name: &str) -> Name {
        let mut hasher = DefaultHasher::new();
        folded(name).hash(&mut hasher);
        Name(hasher.finish())
    }
}

/// `foe` tells `foe.health` from `me.health`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Health {
        foe: bool,
    },
    Armor {
        foe: bool,
    },
    MaxHealth {
        foe: bool,
    },
    Level {
        foe: bool,
    },
    /// One of the system's own.
    Rule(u8),
}
