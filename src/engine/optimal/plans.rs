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

pub struct Planner {
    /// The operations in which best play chooses.
    choosing: Vec<OpId>,
    /// Where each operation stands in `choosing`, plus 1; 0 for one without choices of its own.
    places: Vec<u32>,
    /// By place, for each cell of the group. A decision's fingerprint has its choice in the lowest byte.
    fingerprints: Vec<[u64; GROUP]>,
    /// The plan's number for each fingerprint.
    known: FxHashMap<u64, u32>,
    pub plans: Plans,
}

impl Planner {
    pub fn new(program: &Program, grid: &Grid) -> Planner {
        let choosing: Vec<OpId> = (0..program.ops.len() as OpId).filter(|&op| program.chooses[op as usize]).collect();
        let mut places = vec![0; program.ops.len()];
        (1..).zip(&choosing).for_each(|(place, &op)| places[op as usize] = place);
        let plans =
            Plans { cells: grid.cells, numbers: vec![0; program.planned.len() * grid.cells], choices: Vec::new() };
        Planner {
            fingerprints: vec![[0; GROUP]; choosing.len() + 1],
            choosing,
            places,
            known: FxHashMap::default(),
            plans,
        }
    }

    /// What the plans that were found so far count for.
    pub fn bytes(&self) -> u64 {
        map_bytes::<(u64, u32)>(self.known.len()) + self.plans.bytes()
    }

    /// Notes the plans of cells that are solved.
    pub fn record(&mut self, program: &Program, cells: &[usize; GROUP], values: &[Values]) {
        fingerprint(self, program, cells, values);
        let Plans { cells: all, numbers, choices } = &mut self.plans;
        for (numbers, &op) in numbers.chunks_exact_mut(*all).zip(&program.planned) {
            let mut last = None;
            for (&cell, fingerprint) in cells.iter().zip(self.fingerprints[self.places[op as usize] as usize]) {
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

#[inline(always)]
fn stir(hash: u64) -> u64 {
    let hash = (hash ^ hash >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^ hash >> 29
}

#[multiversion(targets("x86_64+avx+avx2"))]
fn fingerprint(planner: &mut Planner, program: &Program, cells: &[usize; GROUP], values: &[Values]) {
    for (place, &op) in (1..).zip(&planner.choosing) {
        let of = |op: OpId| &planner.fingerprints[planner.places[op as usize] as usize];
        let mut hash = [0_u64; GROUP];
        match &program.ops[op as usize] {
            Op::Sum(branches) => {
                for branch in branches.iter().filter(|branch| branch.chooses) {
                    for (hash, below) in hash.iter_mut().zip(of(branch.op)) {
                        // A step of xorshift, so that the order of the branches matters.
                        *hash ^= *hash << 7;
                        *hash = (*hash ^ *hash >> 9).wrapping_add(*below);
                    }
                }
                hash = hash.map(|hash| stir(hash) << 8);
            }
            Op::Best(side, options) => {
                let (sign, mut best) = (sign(*side), [f64::NEG_INFINITY; GROUP]);
                for &(action, option) in options {
                    let (values, below) = (&values[option as usize].0, of(option));
                    let salt = stir(1 + u64::from(action)) << 8 | u64::from(action);
                    for at in 0..GROUP {
                        let better = sign * values[at] > best[at] + TIE;
                        best[at] = if better { sign * values[at] } else { best[at] };
                        hash[at] = if better { (below[at] & !0xff) ^ salt } else { hash[at] };
                    }
                }
            }
            Op::Select(cases) => hash = from_fn(|at| of(cases[program.regimes[cells[at]] as usize])[at]),
            Op::Lost(_) | Op::Guess(_) | Op::Hurt { .. } | Op::IfSpared { .. } => {}
        }
        planner.fingerprints[place] = hash;
    }
}
