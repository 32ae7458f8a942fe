//! Health and armour: the numbers that only fall, which engines hold outside a system's state.

use super::{BySide, Side};

/// An index into [`Counters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Counter(pub u8);

impl Counter {
    pub fn health(side: Side) -> Counter {
        Counter(side as u8)
    }

    pub fn armor(side: Side) -> Counter {
        Counter(2 + side as u8)
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// What a blow does to its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Harm {
    /// Takes this much health.
    Wound(i32),
    /// Takes this much armour; any excess is lost.
    Dent(i32),
    /// Takes half of the health left, rounded down.
    Halve,
}

impl Harm {
    /// The counter that it lowers.
    pub fn counter(self, target: Side) -> Counter {
        match self {
            Harm::Dent(_) => Counter::armor(target),
            Harm::Wound(_) | Harm::Halve => Counter::health(target),
        }
    }

    /// What is left of that counter.
    pub fn leaves(self, before: i32) -> i32 {
        match self {
            Harm::Wound(amount) | Harm::Dent(amount) => (before - amount).max(0),
            Harm::Halve => before - before / 2,
        }
    }

    /// The damage dealt, overkill included, where that is a number.
    pub fn amount(self) -> Option<i32> {
        match self {
            Harm::Wound(amount) | Harm::Dent(amount) => Some(amount),
            Harm::Halve => None,
        }
    }
}

/// The health of A and of B, then the armour of A and of B. No counter goes below 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counters(pub [i32; 4]);

impl Counters {
    /// At the start of a duel for which these were rolled.
    pub fn starting(BySide([a, b]): BySide<i32>, BySide([armor_a, armor_b]): BySide<i32>) -> Counters {
        Counters([a.max(1), b.max(1), armor_a.max(0), armor_b.max(0)])
    }

    pub fn health(&self, side: Side) -> i32 {
        self.0[Counter::health(side).index()]
    }

    pub fn armor(&self, side: Side) -> i32 {
        self.0[Counter::armor(side).index()]
    }

    pub fn suffer(&mut self, target: Side, harm: Harm) {
        let counter = &mut self.0[harm.counter(target).index()];
        *counter = harm.leaves(*counter);
    }

    /// Whoever has no health left.
    pub fn fallen(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.health(side) == 0)
    }
}
