//! Plans: a node's way of choosing, as far as the next node.
//!
//! Each gets a number, by a fingerprint of all the choices that play can reach under it.
//! The cells with the same plan then share one row of the graph.

use std::array::from_fn;

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::TIE;
use super::program::{Op, OpId, Program};
use super::sweep::{LANES, Values};
use crate::duel::Action;
use crate::engine::grid::Grid;

pub struct Plans {
    cells: usize,
    /// By planned node and cell.
    numbers: Vec<u32>,
    /// By number: the choice at the node itself, if it is best play's.
    choices: Vec<Action>,
}

impl Plans {
    pub fn number(&self, planned: usize, cell: usize) -> u32 {
        self.numbers[planned * self.cells + cell]
    }

    pub fn choice(&self, planned: usize, cell: usize) -> Action {
        self.choices[self.number(planned, cell) as usize]
    }
}

pub struct Planner {
    choosing: Vec<OpId>,
    /// Where each operation stands in `choosing`, plus 1; 0 for one without choices of its own.
    places: Vec<u32>,
    /// By place. A decision keeps its choice in the lowest byte.
    fingerprints: Vec<[u64; LANES]>,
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
            fingerprints: vec![[0; LANES]; choosing.len() + 1],
            choosing,
            places,
            known: FxHashMap::default(),
            plans,
        }
    }

    /// Notes the plans of cells that are solved.
    pub fn record(&mut self, program: &Program, cells: &[usize; LANES], values: &[Values]) {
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
fn fingerprint(planner: &mut Planner, program: &Program, cells: &[usize; LANES], values: &[Values]) {
    for (place, &op) in (1..).zip(&planner.choosing) {
        let of = |op: OpId| &planner.fingerprints[planner.places[op as usize] as usize];
        let mut hash = [0_u64; LANES];
        match &program.ops[op as usize] {
            Op::Sum(terms) => {
                for term in program.terms(terms).iter().filter(|term| term.chooses) {
                    for (hash, below) in hash.iter_mut().zip(of(term.op)) {
                        // A step of xorshift, so that each term counts in its own way.
                        *hash ^= *hash << 7;
                        *hash = (*hash ^ *hash >> 9).wrapping_add(*below);
                    }
                }
                hash = hash.map(|hash| stir(hash) << 8);
            }
            Op::Best { sign, options } => {
                let mut best = [f64::NEG_INFINITY; LANES];
                for &(action, option) in program.options(options) {
                    let (values, below) = (&values[option as usize].0, of(option));
                    let salt = stir(1 + u64::from(action)) << 8 | u64::from(action);
                    for lane in 0..LANES {
                        let better = sign * values[lane] > best[lane] + TIE;
                        best[lane] = if better { sign * values[lane] } else { best[lane] };
                        hash[lane] = if better { (below[lane] & !0xff) ^ salt } else { hash[lane] };
                    }
                }
            }
            Op::Select(cases) => {
                hash = from_fn(|lane| of(program.cases(cases)[program.regimes[cells[lane]] as usize])[lane])
            }
            Op::Fixed(_) | Op::Round | Op::Hurt { .. } | Op::IfAtOne { .. } => {}
        }
        planner.fingerprints[place] = hash;
    }
}
