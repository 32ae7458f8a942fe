//! A plan is all that best play would choose from one node, in one cell, as far as the next node.
//!
//! Plans are told apart by a fingerprint of those choices, and numbered. The cells with the same plan
//! then share one row of the graph.

use std::array::from_fn;

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::program::{GROUP, Op, OpId, Program, TIE, Values, sign};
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

    pub fn number(&self, planned: usize, cell: usize) -> u32 {
        self.numbers[planned * self.cells + cell]
    }

    pub fn choice(&self, planned: usize, cell: usize) -> Action {
        self.choices[self.number(planned, cell) as usize]
    }
}

/// For each cell of a group, the sum of a random number for each choice that is made.
/// A decision's has its own choice in the lowest byte.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Fingerprints([u64; GROUP]);

/// The operations in which best play chooses.
pub struct Choosing {
    ops: Vec<OpId>,
    /// Where each operation stands in `ops`, plus 1; 0 for one without choices of its own.
    places: Vec<u32>,
}

impl Choosing {
    pub fn new(program: &Program) -> Choosing {
        let ops: Vec<OpId> = (0..program.ops.len() as OpId).filter(|&op| program.chooses[op as usize]).collect();
        let mut places = vec![0; program.ops.len()];
        (1..).zip(&ops).for_each(|(place, &op)| places[op as usize] = place);
        Choosing { ops, places }
    }

    /// Room for a fingerprint in each place.
    pub fn blank(&self) -> Vec<Fingerprints> {
        vec![Fingerprints::default(); self.ops.len() + 1]
    }

    /// Takes the fingerprints of cells that are solved.
    pub fn take(&self, program: &Program, cells: &[usize; GROUP], values: &[Values], prints: &mut [Fingerprints]) {
        fingerprint(self, program, cells, values, prints);
    }
}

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
    pub fn record(&mut self, program: &Program, choosing: &Choosing, cells: &[usize; GROUP], prints: &[Fingerprints]) {
        let Plans { cells: all, numbers, choices } = &mut self.plans;
        for (numbers, &op) in numbers.chunks_exact_mut(*all).zip(&program.planned) {
            let mut last = None;
            for (&cell, fingerprint) in cells.iter().zip(prints[choosing.places[op as usize] as usize].0) {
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
#[inline(always)]
fn salt(op: OpId, action: Action) -> u64 {
    let stir = |hash: u64| (hash ^ hash >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = stir(stir(1 + (u64::from(op) << 8 | u64::from(action))));
    (hash ^ hash >> 29) << 8 | u64::from(action)
}

#[multiversion(targets("x86_64+avx+avx2+avx512f", "x86_64+avx+avx2"))]
fn fingerprint(
    choosing: &Choosing,
    program: &Program,
    cells: &[usize; GROUP],
    values: &[Values],
    prints: &mut [Fingerprints],
) {
    for (place, &op) in (1..).zip(&choosing.ops) {
        let of = |op: OpId| &prints[choosing.places[op as usize] as usize].0;
        let mut hash = [0_u64; GROUP];
        match &program.ops[op as usize] {
            Op::Sum(branches) => {
                for branch in branches.iter().filter(|branch| branch.chooses) {
                    let below = of(branch.op);
                    for at in 0..GROUP {
                        hash[at] = hash[at].wrapping_add(below[at]);
                    }
                }
            }
            Op::Best(side, options) => {
                let (sign, mut best) = (sign(*side), [f64::NEG_INFINITY; GROUP]);
                for &(action, option) in options {
                    let (values, below, salt) = (&values[option as usize].0, of(option), salt(op, action));
                    // Masks, since branches on the values would be mispredicted.
                    for at in 0..GROUP {
                        let value = sign * values[at];
                        let better = u64::from(value > best[at] + TIE).wrapping_neg();
                        best[at] = f64::from_bits(value.to_bits() & better | best[at].to_bits() & !better);
                        hash[at] = (below[at] & !0xff).wrapping_add(salt) & better | hash[at] & !better;
                    }
                }
            }
            Op::Select(cases) => hash = from_fn(|at| of(cases[program.regimes[cells[at]] as usize])[at]),
            Op::Lost(_) | Op::Guess(_) | Op::Hurt { .. } | Op::IfSpared { .. } => {}
        }
        prints[place].0 = hash;
    }
}
