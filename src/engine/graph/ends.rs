//! The ways out of a node that have ended, with those that end alike merged.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::duel::Lost;
use crate::engine::branches::{Position, Trace};
use crate::engine::budget::map_bytes;

/// Where some ways lead.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Target<State> {
    pub to: Result<Position<State>, Lost>,
    /// Whether they lie in the duel's first turn.
    pub opening: bool,
    /// The bits of the slates that they wrote unread.
    pub written: u128,
}

/// Their order depends on the position alone, never on what was listed before.
#[derive(Clone)]
pub struct Ends<State> {
    pub targets: IndexSet<Target<State>, FxBuildHasher>,
    /// The probability of each trace, with its place among the targets.
    pub odds: IndexMap<(Trace, u32), f64, FxBuildHasher>,
    latest: usize,
}

impl<State> Default for Ends<State> {
    fn default() -> Ends<State> {
        Ends { targets: IndexSet::default(), odds: IndexMap::default(), latest: 0 }
    }
}

impl<State: Eq + Hash> Ends<State> {
    pub fn bytes(&self) -> u64 {
        map_bytes::<Target<State>>(self.targets.len()) + map_bytes::<((Trace, u32), f64)>(self.odds.len())
    }

    pub fn clear(&mut self) {
        self.targets.clear();
        self.odds.clear();
    }

    /// Most ways differ from the one before only in their damage, and a state is compared sooner than it is hashed.
    #[inline(always)]
    pub fn place(&mut self, target: Target<State>) -> u32 {
        if self.targets.get_index(self.latest) != Some(&target) {
            self.latest = self.targets.insert_full(target).0;
        }
        self.latest as u32
    }

    #[inline(always)]
    pub fn add(&mut self, trace: Trace, place: u32, probability: f64) {
        *self.odds.entry((trace, place)).or_default() += probability;
    }
}
