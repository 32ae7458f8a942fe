//! The dense grid of all the counters that a duel can have.

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Lease, Limit, list_bytes, map_bytes};
use super::regime::{Regime, Regimes};
use crate::dice::Dice;
use crate::duel::{BySide, Counters, Rules, Side};
use crate::tactic::Duel;

/// The counters, from the one that changes fastest along the grid.
const AXES: [usize; 4] = [1, 0, 2, 3];

/// Each counter runs from 0 to its full value. A line of the grid runs along B's health.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub full: Counters,
    pub strides: [usize; 4],
    pub cells: usize,
}

impl Grid {
    /// A grid too large to count has `usize::MAX` cells, which no budget admits.
    pub fn new(full: Counters) -> Grid {
        let (mut strides, mut cells) = ([0; 4], 1_usize);
        for axis in AXES {
            strides[axis] = cells;
            cells = cells.saturating_mul(full.0[axis] as usize + 1);
        }
        Grid { full, strides, cells }
    }

    pub fn line(&self) -> usize {
        self.full.health(Side::B) as usize + 1
    }

    pub fn cell(&self, counters: &Counters) -> usize {
        counters.0.iter().zip(self.strides).map(|(&counter, stride)| counter as usize * stride).sum()
    }

    pub fn counters(&self, cell: usize) -> Counters {
        Counters(std::array::from_fn(|axis| (cell / self.strides[axis] % (self.full.0[axis] as usize + 1)) as i32))
    }

    /// What one `T` for each cell takes.
    pub fn bytes<T>(&self) -> u64 {
        (self.cells as u64).saturating_mul(size_of::<T>() as u64)
    }

    /// The number of each cell's regime, and counters that stand for each regime.
    /// The cells in which a fighter has fallen have regime 0.
    pub fn regimes(&self, regimes: &Regimes, lease: &mut Lease) -> Result<(Vec<u32>, Vec<Counters>), Limit> {
        lease.add(self.bytes::<u32>())?;
        let (mut numbers, mut examples) = (FxHashMap::default(), Vec::new());
        let mut of_cell = vec![0; self.cells];
        for (line, cells) in of_cell.chunks_exact_mut(self.line()).enumerate() {
            let mut counters = self.counters(line * self.line());
            if counters.health(Side::A) == 0 {
                continue;
            }
            let (mut last, known) = (None, examples.len());
            for (health, cell) in (0..).zip(cells).skip(1) {
                counters.0[1] = health;
                let regime = regimes.at(&counters);
                *cell = match last {
                    Some((same, number)) if same == regime => number,
                    _ => *numbers.entry(regime).or_insert_with(|| {
                        examples.push(counters);
                        examples.len() as u32 - 1
                    }),
                };
                last = Some((regime, *cell));
            }
            let new = examples.len() - known;
            lease.add(map_bytes::<(Regime, u32)>(new) + list_bytes::<Counters>(new))?;
        }
        Ok((of_cell, examples))
    }

    /// Counters for the regimes of a few thousand cells that are spread over a grid too large to walk.
    pub fn some_regimes(&self, regimes: &Regimes) -> Vec<Counters> {
        const STEPS: i32 = 12;
        let coarse = Grid::new(Counters(self.full.0.map(|full| full.min(STEPS))));
        let spread = (0..coarse.cells).map(|cell| coarse.counters(cell)).map(|steps| {
            Counters(std::array::from_fn(|axis| steps.0[axis] * self.full.0[axis] / coarse.full.0[axis].max(1)))
        });
        // Tactics often act at the last point of health, which even steps would miss.
        let alive = spread.map(|Counters([a, b, armor_a, armor_b])| Counters([a.max(1), b.max(1), armor_a, armor_b]));
        let mut seen = FxHashSet::default();
        alive.filter(|counters| seen.insert(regimes.at(counters))).collect()
    }
}

/// Every starting health of one side, with its probability.
pub fn starting_healths<R: Rules>(duel: &Duel<R>, side: Side) -> Vec<(i32, f64)> {
    odds_from(1, duel.rules.health(side))
}

/// Every starting armour of one side, with its probability.
pub fn starting_armors<R: Rules>(duel: &Duel<R>, side: Side) -> Vec<(i32, f64)> {
    duel.rules.armor_dice(side).map_or_else(|| vec![(duel.rules.armor(side), 1.0)], |dice| odds_from(0, dice))
}

/// Every pair of one of A's totals and one of B's, with the probability of each.
pub fn pairs<'a>(a: &'a [(i32, f64)], b: &'a [(i32, f64)]) -> impl Iterator<Item = (BySide<i32>, f64, f64)> + 'a {
    a.iter().flat_map(move |&(a, of_a)| b.iter().map(move |&(b, of_b)| (BySide([a, b]), of_a, of_b)))
}

/// The odds of dice whose lower totals are raised to `least`.
fn odds_from(least: i32, dice: &Dice) -> Vec<(i32, f64)> {
    let mut totals: Vec<(i32, f64)> = Vec::new();
    for &(rolled, probability) in dice.odds() {
        match totals.last_mut() {
            Some((_, lowest)) if rolled <= least => *lowest += probability,
            _ => totals.push((rolled.max(least), probability)),
        }
    }
    totals
}
