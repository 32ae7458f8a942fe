//! A plan is all that best play would choose from one node, in one cell, as far as the next node.
//!
//! Plans are told apart by a fingerprint of those choices, and numbered. The cells with the same plan
//! then share one row of the graph.

use rustc_hash::FxHashMap;

use super::program::{GROUP, Program};
use super::unrolled::OpId;
use crate::duel::Action;
use crate::engine::budget::{list_bytes, map_bytes};
use crate::engine::grid::Grid;

pub struct Plans {
    cells: usize,
    /// The plan's number, by node and cell.
    numbers: Vec<u32>,
    /// Each plan's first choice, which is made at the node itself.
    choices: Vec<Action>,
}

impl Plans {
    /// What the plans count for, beside their numbers.
    pub fn bytes(&self) -> u64 {
        list_bytes::<Action>(self.choices.len())
    }

    /// From this cell on.
    pub fn numbers(&self, planned: usize, cell: usize) -> &[u32] {
        &self.numbers[planned * self.cells + cell..]
    }

    pub fn choice(&self, planned: usize, cell: usize) -> Action {
        self.choices[self.numbers(planned, cell)[0] as usize]
    }
}

/// For each cell of a group, the sum of a random number for each choice that is made.
/// A decision's has its own choice in the lowest byte.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Fingerprints(pub [u64; GROUP]);

pub struct Planner {
    /// The plan's number for each fingerprint.
    known: FxHashMap<u64, u32>,
    pub plans: Plans,
}

impl Planner {
    pub fn new(program: &Program, grid: &Grid) -> Planner {
        let numbers = vec![0; program.planned.len() * grid.cells];
        Planner { known: FxHashMap::default(), plans: Plans { cells: grid.cells, numbers, choices: Vec::new() } }
    }

    /// What the plans that were found so far count for.
    pub fn bytes(&self) -> u64 {
        map_bytes::<(u64, u32)>(self.known.len()) + self.plans.bytes()
    }

    /// Notes the plans of cells whose fingerprints were taken.
    pub fn record(&mut self, program: &Program, cells: &[usize; GROUP], prints: &[Fingerprints]) {
        let Plans { cells: all, numbers, choices } = &mut self.plans;
        for (numbers, &op) in numbers.chunks_exact_mut(*all).zip(&program.planned.ops) {
            let mut last = None;
            for (&cell, fingerprint) in cells.iter().zip(prints[program.instructions[op as usize].print as usize].0) {
                numbers[cell] = match last {
                    Some((same, number)) if same == fingerprint => number,
                    _ => *self.known.entry(fingerprint).or_insert_with(|| {
                        choices.push(fingerprint as Action);
                        choices.len() as u32 - 1
                    }),
                };
                last = Some((fingerprint, numbers[cell]));
            }
        }
    }
}

/// The random number of one action in one operation.
pub fn salt(op: OpId, action: Action) -> u64 {
    let stir = |hash: u64| (hash ^ hash >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = stir(stir(1 + (u64::from(op) << 8 | u64::from(action))));
    (hash ^ hash >> 29) << 8 | u64::from(action)
}
