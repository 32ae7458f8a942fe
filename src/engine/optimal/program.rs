//! The unrolled game in the form in which it is run: two flat lists, which the processor reads from end to end.

use std::array::from_fn;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::unrolled::OpId;
use crate::duel::{Action, Counters, Harm, Side};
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

/// Where a value or a fingerprint lies while a group is solved. Operations take turns in the same slots.
pub type Slot = u32;

/// The slot of the fingerprint of an operation in which nobody chooses. It holds zeros.
pub const NO_CHOICE: Slot = 0;

/// [`Op`](super::unrolled::Op) says what each does.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Lost(Side),
    Guess,
    Hurt { harm: u32, column: u32 },
    Sum,
    Best(Side),
    Select,
    IfSpared { harm: u32 },
}

#[derive(Clone)]
pub struct Instruction {
    pub kind: Kind,
    /// Where its parts lie in [`Program::parts`].
    pub parts: Range<u32>,
    pub value: Slot,
    pub print: Slot,
}

/// A branch, an option or a case.
#[derive(Clone, Copy)]
pub struct Part {
    pub value: Slot,
    pub print: Slot,
    /// The bits of a branch's probability, or an option's random number, whose lowest byte is its action.
    pub number: u64,
}

/// A node that begins a round.
#[derive(Clone, Copy)]
pub struct Round {
    /// The guess at its value, and the column in which that is stored.
    pub guess: Slot,
    pub column: u32,
    /// The operation that improves the guess, and its value.
    pub op: OpId,
    pub better: Slot,
}

/// What decides the memory that solving takes.
#[derive(Clone, Copy)]
pub struct Size {
    /// What the values and the plans' numbers of one cell take.
    pub cell_bytes: u64,
    /// How many slots the values take, and the fingerprints.
    pub slots: [usize; 2],
    /// How many operations depend on a guess, or are one.
    pub looping: usize,
    pub heals: bool,
}

impl Size {
    /// What is kept for the whole grid.
    pub fn stored_bytes(&self, grid: &Grid) -> u64 {
        (grid.cells as u64).saturating_add(2).saturating_mul(self.cell_bytes)
    }
}

pub struct Program {
    /// By operation. The guesses come first, then those that are run `once`, and then those that depend on a guess.
    pub instructions: Vec<Instruction>,
    pub once: Range<usize>,
    pub parts: Vec<Part>,
    /// By part: its operation.
    pub operands: Vec<OpId>,
    pub size: Size,
    pub harms: Vec<(Side, Harm)>,
    pub rounds: Vec<Round>,
    /// The operations whose values are stored for every cell, and those of the nodes that have plans.
    pub columns: Numbered,
    pub planned: Numbered,
    /// The value of the duel before initiative.
    pub start: OpId,
    /// The number of each cell's regime.
    pub regimes: Vec<u32>,
}

/// Some of the operations, each with its number among them.
pub struct Numbered {
    pub ops: Vec<OpId>,
    /// By operation: its number, or one that is too high.
    numbers: Vec<u32>,
}

impl Numbered {
    /// Of `all` operations.
    pub fn new(ops: Vec<OpId>, all: usize) -> Numbered {
        let mut numbers = vec![u32::MAX; all];
        (0..).zip(&ops).for_each(|(number, &op)| numbers[op as usize] = number);
        Numbered { ops, numbers }
    }

    pub fn len(&self) -> usize {
        self.ops.len()
    }

    pub fn number(&self, op: OpId) -> Option<u32> {
        Some(self.numbers[op as usize]).filter(|&number| number != u32::MAX)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.ops[..]) + size_of_val(&self.numbers[..])
    }
}

/// What turns a value into its worth to this side.
pub fn sign(side: Side) -> f64 {
    if side == Side::A { 1.0 } else { -1.0 }
}

impl Program {
    pub fn looping(&self) -> &[Instruction] {
        &self.instructions[self.once.end..]
    }

    #[inline(always)]
    pub fn parts_of(&self, instruction: &Instruction) -> &[Part] {
        &self.parts[instruction.parts.start as usize..instruction.parts.end as usize]
    }

    #[inline(always)]
    pub fn operands_of(&self, instruction: &Instruction) -> &[OpId] {
        &self.operands[instruction.parts.start as usize..instruction.parts.end as usize]
    }

    /// The options of an operation in which someone chooses.
    pub fn options(&self, instruction: &Instruction) -> impl Iterator<Item = (Action, OpId)> + use<'_> {
        let actions = self.parts_of(instruction).iter().map(|part| part.number as Action);
        actions.zip(self.operands_of(instruction).iter().copied())
    }

    /// The slot of each column.
    pub fn column_slots(&self) -> impl Iterator<Item = usize> {
        self.columns.ops.iter().map(|&op| self.instructions[op as usize].value as usize)
    }

    /// What it counts for against the budget.
    pub fn bytes(&self) -> u64 {
        let parts = size_of_val(&self.parts[..]) + size_of_val(&self.operands[..]);
        let lists = size_of_val(&self.rounds[..]) + self.columns.bytes() + self.planned.bytes();
        (size_of_val(&self.instructions[..]) + parts + lists) as u64
    }

    /// Where the stored values start for the cell that a harm leads to. Two rows follow the grid's
    /// last: one for A having fallen, and one for B.
    #[inline]
    pub fn row_after(&self, grid: &Grid, counters: &Counters, harm: u32) -> usize {
        let (mut after, (target, harm)) = (*counters, self.harms[harm as usize]);
        after.suffer(target, harm);
        self.columns.len() * after.fallen().map_or_else(|| grid.cell(&after), |loser| grid.cells + loser as usize)
    }

    /// An operation's value in several cells. `of` gives the value of one of its `parts`, which comes with its place
    /// among them, and `stored` that of a column after a harm.
    #[inline(always)]
    pub fn value<const N: usize>(
        &self,
        (kind, parts): (Kind, &[Part]),
        place: (&[usize; N], &[Counters; N]),
        of: impl Fn(usize, &Part) -> [f64; N],
        stored: impl Fn(u32, usize) -> [f64; N],
    ) -> [f64; N] {
        let mut value = [0.0; N];
        match kind {
            Kind::Lost(loser) => value = [-sign(loser); N],
            Kind::Guess => unreachable!("a guess is a column, and is never run"),
            Kind::Hurt { harm, column } => value = stored(harm, column as usize),
            Kind::Sum => {
                for (at, branch) in parts.iter().enumerate() {
                    let (probability, values) = (f64::from_bits(branch.number), of(at, branch));
                    value = from_fn(|at| value[at] + probability * values[at]);
                }
            }
            Kind::Best(side) => {
                let (sign, mut best) = (sign(side), [f64::NEG_INFINITY; N]);
                for (at, option) in parts.iter().enumerate() {
                    let values = of(at, option);
                    best = from_fn(|at| if sign * values[at] > best[at] { sign * values[at] } else { best[at] });
                }
                value = best.map(|best| sign * best);
            }
            Kind::Select | Kind::IfSpared { .. } => {
                for (at, case) in self.cases(kind, place).into_iter().enumerate() {
                    value[at] = of(case, &parts[case])[at];
                }
            }
        }
        value
    }

    /// Which of its parts such an operation takes in each cell.
    #[inline(never)]
    pub fn cases<const N: usize>(&self, kind: Kind, (cells, counters): (&[usize; N], &[Counters; N])) -> [usize; N] {
        let Kind::IfSpared { harm } = kind else { return cells.map(|cell| self.regimes[cell] as usize) };
        let (target, harm) = self.harms[harm as usize];
        counters.map(|it| it.0[harm.counter(target).index()]).map(|before| usize::from(harm.leaves(before) != before))
    }
}
