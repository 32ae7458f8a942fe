//! A duel's whole game tree for one cell of the grid, as a list of operations.
//!
//! An operation uses only earlier ones, the stored values of other cells, and guesses at the values
//! with which rounds begin in this cell. Values run from -1 (B wins) to 1 (A wins).

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::duel::{Action, Harm, Side};
use crate::engine::budget::{list_bytes, map_bytes};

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
    /// A stored value, in the cell that one of [`Unrolled::harms`] leads to.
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
pub struct Unrolled {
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
    /// How many branches, options and cases all the operations have, and what those take.
    pub parts: usize,
    part_bytes: usize,
}

impl Unrolled {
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
            let parts = op.parts().count();
            (self.parts, self.part_bytes) = (self.parts + parts, self.part_bytes + parts * each);
        }
        id as OpId
    }

    /// Whether a counter can rise, so that a cell depends on higher ones too.
    pub fn heals(&self) -> bool {
        self.harms.iter().any(|(_, harm)| matches!(harm, Harm::Heal { .. }))
    }

    /// What the values and the plans' numbers of one cell take.
    pub fn cell_bytes(&self) -> u64 {
        (self.columns.len() * size_of::<f64>() + self.planned.len() * size_of::<u32>()) as u64
    }

    /// What the list of operations counts for against the budget.
    pub fn bytes(&self) -> u64 {
        let ops = map_bytes::<Op>(self.ops.len()) + list_bytes::<[bool; 2]>(self.ops.len()) + self.part_bytes as u64;
        ops + map_bytes::<OpId>(self.columns.len() + self.planned.len() + self.rounds.len())
    }
}
