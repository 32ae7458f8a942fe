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
    /// One of the system's own words for a fighter, such as `prone`.
    Fact {
        foe: bool,
        fact: u8,
    },
    /// One of the system's own words for the situation, such as `behind`.
    System(u8),
    Round,
    /// The sum of his tracks of this name.
    Track {
        foe: bool,
        name: Name,
    },
    /// Whether the last thing that he did on the attack has this name.
    Last {
        foe: bool,
        name: Name,
    },
    LastHit {
        foe: bool,
    },
    /// Whether the attack in hand is made with the move of this name.
    Move(Name),
    /// Whether the choice in hand has this name.
    Choice(Name),
    /// The others of his team who are up, the foes who are, and how many are on him.
    Allies,
    Foes,
    Attackers {
        foe: bool,
    },
    /// A `count` of 0 is the die in `(me.cuts)d4`, which is held as a product with its true count.
    Dice {
        count: u16,
        sides: u16,
    },
    /// A saving throw, which is rolled.
    Save {
        foe: bool,
    },
    /// The others of his team who are up and have the house rule of this name.
    AlliesWith(Name),
}
