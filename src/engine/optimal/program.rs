//! A duel's whole game tree for one cell of the grid, as a list of operations.
//!
//! An operation uses only earlier ones, the stored values of other cells, and guesses at the values
//! with which rounds begin in this cell. Values run from -1 (B wins) to 1 (A wins).

use std::array::from_fn;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::duel::{Action, Counters, Harm, Side};
use crate::engine::budget::{list_bytes, map_bytes};
use crate::engine::grid::Grid;

/// What a round costs of the stake. It shifts a score by this times half the rounds, at most.
pub const DISCOUNT: f64 = 2e-9;
/// A choice must be better by this much to beat one with an earlier name.
pub const TIE: f64 = 1e-13;

/// Cells whose counters have the same sum do not depend on each other, so this many are solved together.
pub const GROUP: usize = 8;

/// One operation's value in each cell of a group.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Values(pub [f64; GROUP]);

/// The values that are kept for the whole grid. Threads share them, and each writes only the cells that it has solved.
pub struct Stored(Vec<AtomicU64>);

impl Stored {
    pub fn new(count: usize, value: impl Fn(usize) -> f64) -> Stored {
        Stored((0..count).map(|at| value(at).to_bits().into()).collect())
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> f64 {
        f64::from_bits(self.0[at].load(Relaxed))
    }

    pub fn set(&self, at: usize, value: f64) {
        self.0[at].store(value.to_bits(), Relaxed);
    }
}

pub type OpId = u32;

/// One way in which the dice can fall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Branch {
    /// The bits of its probability, which can be hashed.
    bits: u64,
    pub op: OpId,
    /// Whether best play makes a choice in `op` before the next node.
    pub chooses: bool,
}

impl Branch {
    pub fn new(probability: f64, op: OpId, chooses: bool) -> Branch {
        Branch { bits: probability.to_bits(), op, chooses }
    }

    pub fn probability(&self) -> f64 {
        f64::from_bits(self.bits)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// This side has lost.
    Lost(Side),
    /// The present guess at the value of a node that begins a round. Such nodes are numbered.
    Guess(u32),
    /// A stored value, in the cell that one of [`Program::harms`] leads to.
    Hurt { harm: u32, column: u32 },
    /// The mean over a roll of the dice.
    Sum(Box<[Branch]>),
    /// The best of the options, for the side that decides.
    Best(Side, Box<[(Action, OpId)]>),
    /// One operation for each regime.
    Select(Box<[OpId]>),
    /// A harm that changes nothing, such as halving 1 health or healing the unhurt, stays within the cell.
    IfSpared { harm: u32, then: OpId, otherwise: OpId },
}

impl Op {
    /// The operations that it uses.
    pub fn parts(&self) -> impl Iterator<Item = OpId> {
        (0..).map_while(move |at| match self {
            Op::Lost(_) | Op::Guess(_) | Op::Hurt { .. } => None,
            Op::Sum(branches) => branches.get(at).map(|branch| branch.op),
            Op::Best(_, options) => options.get(at).map(|&(_, op)| op),
            Op::Select(cases) => cases.get(at).copied(),
            &Op::IfSpared { then, otherwise, .. } => [then, otherwise].get(at).copied(),
        })
    }
}

#[derive(Default)]
pub struct Program {
    /// Equal operations are made once, which shrinks the tree many times over.
    pub ops: IndexSet<Op, FxBuildHasher>,
    pub harms: IndexSet<(Side, Harm), FxBuildHasher>,
    /// By operation: whether it depends on a guess, and so must be iterated.
    pub loops: Vec<bool>,
    /// By operation: whether best play chooses in it before the next node.
    pub chooses: Vec<bool>,
    /// Each guess, with the operation that improves it.
    pub rounds: Vec<(OpId, OpId)>,
    /// The operations whose values are stored for every cell.
    pub columns: IndexSet<OpId, FxBuildHasher>,
    /// The operations of the nodes that have plans.
    pub planned: IndexSet<OpId, FxBuildHasher>,
    /// The value of the duel before initiative.
    pub start: OpId,
    /// The number of each cell's regime.
    pub regimes: Vec<u32>,
    /// What the branches, options and cases of all the operations take.
    part_bytes: usize,
}

/// What turns a value into its worth to this side.
pub fn sign(side: Side) -> f64 {
    if side == Side::A { 1.0 } else { -1.0 }
}

impl Program {
    /// Adds an operation, unless an equal one is there.
    pub fn add(&mut self, op: Op) -> OpId {
        let (id, is_new) = self.ops.insert_full(op);
        if is_new {
            let op = &self.ops[id];
            self.loops.push(matches!(op, Op::Guess(_)) || op.parts().any(|part| self.loops[part as usize]));
            self.chooses.push(match op {
                Op::Lost(_) | Op::Guess(_) | Op::Hurt { .. } | Op::IfSpared { .. } => false,
                Op::Sum(branches) => branches.iter().any(|it| it.chooses),
                Op::Best(..) => true,
                Op::Select(cases) => cases.iter().any(|&op| self.chooses[op as usize]),
            });
            let each = if matches!(op, Op::Select(_)) { size_of::<OpId>() } else { size_of::<Branch>() };
            self.part_bytes += op.parts().count() * each;
        }
        id as OpId
    }

    /// Whether a counter can rise, so that a cell depends on higher ones too.
    pub fn heals(&self) -> bool {
        self.harms.iter().any(|(_, harm)| matches!(harm, Harm::Heal { .. }))
    }

    /// What the list of operations counts for against the budget.
    pub fn bytes(&self) -> u64 {
        let ops = map_bytes::<Op>(self.ops.len()) + list_bytes::<[bool; 2]>(self.ops.len()) + self.part_bytes as u64;
        ops + map_bytes::<OpId>(self.columns.len() + self.planned.len() + self.rounds.len())
    }

    /// What the values and the plans' numbers of the whole grid take.
    pub fn stored_bytes(&self, grid: &Grid) -> u64 {
        let in_a_cell = self.columns.len() * size_of::<f64>() + self.planned.len() * size_of::<u32>();
        (grid.cells as u64).saturating_add(2).saturating_mul(in_a_cell as u64)
    }

    /// Where the stored values start for the cell that a harm leads to. Two rows follow the grid's
    /// last: one for A having fallen, and one for B.
    pub fn row_after(&self, grid: &Grid, counters: &Counters, harm: u32) -> usize {
        let (mut after, (target, harm)) = (*counters, self.harms[harm as usize]);
        after.suffer(target, harm);
        self.columns.len() * after.fallen().map_or_else(|| grid.cell(&after), |loser| grid.cells + loser as usize)
    }

    /// An operation's value in several cells. `of` gives the value of an earlier operation or of a
    /// guess, and `stored` that of a column after a harm.
    #[inline(always)]
    pub fn value<const N: usize>(
        &self,
        op: OpId,
        (cells, counters): (&[usize; N], &[Counters; N]),
        of: impl Fn(OpId) -> [f64; N],
        stored: impl Fn(u32, usize) -> [f64; N],
    ) -> [f64; N] {
        match &self.ops[op as usize] {
            Op::Lost(loser) => [-sign(*loser); N],
            Op::Guess(_) => of(op),
            &Op::Hurt { harm, column } => stored(harm, column as usize),
            Op::Sum(branches) => {
                let mut sum = [0.0; N];
                for branch in branches {
                    let probability = branch.probability();
                    sum.iter_mut().zip(of(branch.op)).for_each(|(sum, value)| *sum += probability * value);
                }
                sum
            }
            Op::Best(side, options) => {
                let (sign, mut best) = (sign(*side), [f64::NEG_INFINITY; N]);
                for &(_, option) in options {
                    for (best, value) in best.iter_mut().zip(of(option)) {
                        *best = if sign * value > *best { sign * value } else { *best };
                    }
                }
                best.map(|best| sign * best)
            }
            Op::Select(cases) => from_fn(|at| of(cases[self.regimes[cells[at]] as usize])[at]),
            &Op::IfSpared { harm, then, otherwise } => {
                let (target, harm) = self.harms[harm as usize];
                let before = |at: usize| counters[at].0[harm.counter(target).index()];
                from_fn(|at| of(if harm.leaves(before(at)) == before(at) { then } else { otherwise })[at])
            }
        }
    }
}
