//! Draws how duels begin.

use rand::Rng;

use super::alias::Lot;
use crate::duel::{BySide, Counters, Rules, Side};
use crate::engine::graph::Start;
use crate::engine::grid::{starting_armors, starting_healths};
use crate::tactic::Duel;

pub struct Starts {
    /// Picks one of a graph's starts.
    ways: Lot<usize>,
    healths: BySide<Lot<i32>>,
    armors: BySide<Lot<i32>>,
}

impl Starts {
    pub fn new<R: Rules>(duel: &Duel<R>, starts: &[Start]) -> Starts {
        Starts {
            ways: Lot::new(starts.iter().map(|start| start.probability).enumerate()),
            healths: BySide::from_fn(|side| Lot::new(starting_healths(duel, side))),
            armors: BySide::from_fn(|side| Lot::new(starting_armors(duel, side))),
        }
    }

    /// The counters, unless health or armour is rolled.
    pub fn fixed(&self) -> Option<Counters> {
        let only = |lots: &BySide<Lot<i32>>| Some(BySide([lots[Side::A].only()?, lots[Side::B].only()?]));
        Some(Counters::starting(only(&self.healths)?, only(&self.armors)?))
    }

    #[inline(always)]
    pub fn way(&self, rng: &mut impl Rng) -> usize {
        self.ways.draw(rng)
    }

    #[inline(always)]
    pub fn counters(&self, rng: &mut impl Rng) -> Counters {
        let health = BySide([self.healths[Side::A].draw(rng), self.healths[Side::B].draw(rng)]);
        // Fixed armour must take no random number, or seeds would give other duels than they have.
        let armor = self.armors.0.each_ref().map(|lot| lot.only().unwrap_or_else(|| lot.draw(rng)));
        Counters::starting(health, BySide(armor))
    }
}
