//! Health and armour: the numbers that engines hold outside a system's state.

use super::{BySide, Side};

/// Which of a fighter's two counters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Vital {
    Health,
    Armor,
}

/// An index into [`Counters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Counter(pub u8);

impl Counter {
    pub const ALL: [Counter; 4] = [Counter(0), Counter(1), Counter(2), Counter(3)];

    #[inline]
    pub fn of(side: Side, vital: Vital) -> Counter {
        Counter(2 * vital as u8 + side as u8)
    }

    pub fn health(side: Side) -> Counter {
        Counter::of(side, Vital::Health)
    }

    pub fn armor(side: Side) -> Counter {
        Counter::of(side, Vital::Armor)
    }

    #[inline]
    pub fn side(self) -> Side {
        Side::BOTH[self.index() % 2]
    }

    #[inline]
    pub fn vital(self) -> Vital {
        if self.0 < 2 { Vital::Health } else { Vital::Armor }
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// `factors · counters + constant`. It is met when that is at least 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Threshold {
    pub factors: [i64; 4],
    pub constant: i64,
}

impl Threshold {
    #[inline]
    pub fn of(counter: Counter) -> Threshold {
        Threshold { factors: Counter::ALL.map(|other| (other == counter).into()), constant: 0 }
    }

    pub fn less(self, amount: i64) -> Threshold {
        Threshold { constant: self.constant - amount, ..self }
    }
}

/// One way in which a duel's rules look at the counters. Engines cut their regimes there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Look {
    /// They tell only whether it is met.
    Threshold(Threshold),
    /// They may tell all its values apart.
    Value(Counter),
}

/// What a blow or a house rule does to a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Harm {
    /// A blow takes this much health.
    Wound(i32),
    /// A blow takes this much armour; any excess is lost.
    Dent(i32),
    /// Takes half of the health left, rounded down.
    Halve,
    /// A house rule takes this much, which is above 0. It is damage, but no blow.
    Toll(Vital, i32),
    /// A house rule gives back this much health, which is above 0, as far as `most`. Health above that stays.
    Heal { amount: i32, most: i32 },
}

impl Harm {
    #[inline]
    pub fn vital(self) -> Vital {
        match self {
            Harm::Dent(_) => Vital::Armor,
            Harm::Toll(vital, _) => vital,
            Harm::Wound(_) | Harm::Halve | Harm::Heal { .. } => Vital::Health,
        }
    }

    /// The counter that it changes.
    #[inline]
    pub fn counter(self, target: Side) -> Counter {
        Counter::of(target, self.vital())
    }

    /// What is left of that counter.
    #[inline]
    pub fn leaves(self, before: i32) -> i32 {
        match self {
            Harm::Wound(amount) | Harm::Dent(amount) | Harm::Toll(_, amount) => (before - amount).max(0),
            Harm::Halve => before - before / 2,
            Harm::Heal { amount, most } => (before + amount).min(most).max(before),
        }
    }

    /// The damage of a blow, overkill included, where that is a number.
    #[inline]
    pub fn amount(self) -> Option<i32> {
        match self {
            Harm::Wound(amount) | Harm::Dent(amount) => Some(amount),
            Harm::Halve | Harm::Toll(..) | Harm::Heal { .. } => None,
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

    #[inline]
    pub fn healths(&self) -> BySide<i32> {
        BySide::from_fn(|side| self.health(side))
    }

    pub fn armor(&self, side: Side) -> i32 {
        self.0[Counter::armor(side).index()]
    }

    #[inline]
    pub fn suffer(&mut self, target: Side, harm: Harm) {
        let counter = &mut self.0[harm.counter(target).index()];
        *counter = harm.leaves(*counter);
    }

    /// Whoever has no health left.
    pub fn fallen(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.health(side) == 0)
    }
}
