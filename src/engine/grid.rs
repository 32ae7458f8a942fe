//! The dense grid of all the counters that a duel can have.

use rustc_hash::FxHashMap;

use super::regime::Regimes;
use crate::duel::{Counters, Rules, Side};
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

    /// The number of each cell's regime, and counters that stand for each regime.
    /// The cells in which a fighter has fallen have regime 0.
    pub fn regimes(&self, regimes: &Regimes) -> (Vec<u32>, Vec<Counters>) {
        let (mut numbers, mut examples) = (FxHashMap::default(), Vec::new());
        let mut of_cell = vec![0; self.cells];
        for (line, cells) in of_cell.chunks_exact_mut(self.line()).enumerate() {
            let mut counters = self.counters(line * self.line());
            if counters.health(Side::A) == 0 {
                continue;
            }
            let mut last = None;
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
        }
        (of_cell, examples)
    }
}

/// Every starting health of one side, with its probability.
pub fn starting_healths<R: Rules>(duel: &Duel<R>, side: Side) -> Vec<(i32, f64)> {
    let mut healths: Vec<(i32, f64)> = Vec::new();
    for &(rolled, probability) in duel.rules.health(side).odds() {
        match healths.last_mut() {
            Some((1, lowest)) if rolled <= 1 => *lowest += probability,
            _ => healths.push((rolled.max(1), probability)),
        }
    }
    healths
}
