//! A duel's whole game tree for one cell of the grid, as a list of operations.
//!
//! An operation uses only earlier ones, values of lower cells, and the values at the starts of
//! rounds in this cell. Equal operations are made once, which shrinks the tree many times over.

use std::collections::hash_map::Entry;
use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::DISCOUNT;
use crate::duel::{Action, Bound, Counters, Harm, Lost, Rules, Side};
use crate::engine::branches::{Branches, Trace};
use crate::engine::exact::WIDEST_ROLL;
use crate::engine::grid::Grid;
use crate::engine::regime::Regimes;
use crate::engine::{Budget, Limit};
use crate::tactic::{Duel, Player};

pub type OpId = u32;

#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub times: f64,
    pub op: OpId,
    /// Best play chooses in `op` before the next node.
    pub chooses: bool,
}

#[derive(Clone, Debug)]
pub enum Op {
    Fixed(f64),
    /// The present guess at the value of a node that begins a round.
    Round,
    /// A stored value in the cell that a harm leads to.
    Hurt {
        harm: u32,
        column: u32,
    },
    Sum(Range<u32>),
    /// A decision of best play: `sign` is 1 for A, who wants high values, and -1 for B.
    Best {
        sign: f64,
        options: Range<u32>,
    },
    /// One operation for each regime.
    Select(Range<u32>),
    /// Halving 1 health changes nothing, so it stays within the cell.
    IfAtOne {
        side: Side,
        then: OpId,
        otherwise: OpId,
    },
}

#[derive(Default)]
pub struct Program {
    pub ops: Vec<Op>,
    terms: Vec<Term>,
    options: Vec<(Action, OpId)>,
    cases: Vec<OpId>,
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
}

fn slice<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}

fn append<T: Copy>(items: &mut Vec<T>, more: &[T]) -> Range<u32> {
    items.extend_from_slice(more);
    (items.len() - more.len()) as u32..items.len() as u32
}

impl Program {
    pub fn terms(&self, range: &Range<u32>) -> &[Term] {
        slice(&self.terms, range)
    }

    pub fn options(&self, range: &Range<u32>) -> &[(Action, OpId)] {
        slice(&self.options, range)
    }

    pub fn cases(&self, range: &Range<u32>) -> &[OpId] {
        slice(&self.cases, range)
    }

    /// What solving and keeping it takes.
    pub fn bytes(&self, grid: &Grid) -> u64 {
        let stored = (self.columns.len() * 8 + self.planned.len() * 4 + 8) as u64;
        stored.saturating_mul(grid.cells as u64).saturating_add((self.ops.len() * 250 + self.terms.len() * 16) as u64)
    }
}

/// Ways through steps: what listing may cost before the matchup counts as having too many cases.
const MAX_WAYS: u64 = 200_000_000;
/// A chain of steps within one round that is longer than this belongs to no game that fits.
const MAX_DEPTH: u32 = 600;

struct Builder<'a, R: Rules> {
    duel: &'a Duel<R>,
    grid: Grid,
    bound: Bound,
    budget: &'a Budget,
    /// Counters that stand for each regime.
    examples: Vec<Counters>,
    program: Program,
    ops: FxHashMap<R::State, OpId>,
    /// Operations by what they are made of.
    made: FxHashMap<Vec<u64>, OpId>,
    guesses: FxHashMap<R::State, OpId>,
    /// Nodes that begin a round, whose guesses nothing improves yet.
    waiting: Vec<(R::State, OpId)>,
    table: Branches,
    depth: u32,
}

pub fn build<R: Rules>(
    duel: &Duel<R>,
    grid: Grid,
    bound: Bound,
    budget: &Budget,
) -> Result<(Program, FxHashMap<R::State, OpId>), Limit> {
    if duel.rules.widest_roll() > WIDEST_ROLL {
        return Err(Limit::Cases);
    }
    // No game stores fewer columns, and the regimes of a vast grid are not worth listing.
    budget.admit((grid.cells as u64).saturating_mul(100))?;
    let (regimes, examples) = grid.regimes(&Regimes::of(duel));
    let mut builder = Builder {
        duel,
        grid,
        bound,
        budget,
        examples,
        program: Program { regimes, ..Program::default() },
        ops: FxHashMap::default(),
        made: FxHashMap::default(),
        guesses: FxHashMap::default(),
        waiting: Vec::new(),
        table: Branches::default(),
        depth: 0,
    };
    let mut starts = Vec::new();
    Branches::default()
        .each(&grid.full, &Trace::default(), |table| starts.push((duel.rules.open(table).0, table.probability)));
    let terms =
        starts.iter().map(|(node, times)| Term { times: *times, op: builder.guess(node), chooses: false }).collect();
    builder.program.start = builder.sum(terms);
    while let Some((node, guess)) = builder.waiting.pop() {
        let op = builder.value(&node)?;
        builder.program.rounds.push((guess, op));
    }
    Ok((builder.program, builder.ops))
}

impl<R: Rules> Builder<'_, R> {
    fn push(&mut self, op: Op, loops: bool, chooses: bool) -> OpId {
        self.program.ops.push(op);
        self.program.loops.push(loops);
        self.program.chooses.push(chooses);
        self.program.ops.len() as OpId - 1
    }

    /// The operation that `key` describes. `make` gives it, if it is new, and `parts` are what it uses.
    fn intern(
        &mut self,
        mut key: Vec<u64>,
        parts: &[OpId],
        chooses: bool,
        make: impl FnOnce(&mut Program) -> Op,
    ) -> OpId {
        key.extend(parts.iter().map(|&op| u64::from(op)).chain([chooses.into()]));
        if let Some(&op) = self.made.get(&key) {
            return op;
        }
        let (op, loops) = (make(&mut self.program), parts.iter().any(|&op| self.program.loops[op as usize]));
        let op = self.push(op, loops, chooses);
        self.made.insert(key, op);
        op
    }

    /// Within an operation that is iterated, the terms that never change are summed once.
    fn sum(&mut self, mut terms: Vec<Term>) -> OpId {
        let chooses = terms.iter().any(|term| term.chooses);
        terms.sort_by_key(|term| term.op);
        terms.dedup_by(|later, earlier| {
            let same = (later.op, later.chooses) == (earlier.op, earlier.chooses);
            earlier.times += if same { later.times } else { 0.0 };
            same
        });
        let (mut looping, fixed): (Vec<Term>, Vec<Term>) =
            terms.iter().partition(|term| self.program.loops[term.op as usize]);
        if !looping.is_empty() && fixed.len() > 1 {
            let op = self.sum(fixed);
            looping.push(Term { times: 1.0, op, chooses: self.program.chooses[op as usize] });
            terms = looping;
        }
        if let [Term { times: 1.0, op, .. }] = terms[..]
            && self.program.chooses[op as usize] == chooses
        {
            return op;
        }
        let key = [0]
            .into_iter()
            .chain(terms.iter().map(|term| term.times.to_bits() << 1 | u64::from(term.chooses)))
            .collect();
        let parts: Vec<OpId> = terms.iter().map(|term| term.op).collect();
        self.intern(key, &parts, chooses, |program| Op::Sum(append(&mut program.terms, &terms)))
    }

    fn guess(&mut self, node: &R::State) -> OpId {
        let node = self.duel.rules.coarsen(node, self.bound);
        if let Some(&guess) = self.guesses.get(&node) {
            return guess;
        }
        let guess = self.push(Op::Round, true, false);
        self.program.columns.insert(guess);
        self.guesses.insert(node.clone(), guess);
        self.waiting.push((node, guess));
        guess
    }

    /// The value of a state that is already coarse.
    fn value(&mut self, state: &R::State) -> Result<OpId, Limit> {
        if let Some(&op) = self.ops.get(state) {
            return Ok(op);
        }
        self.budget.admit(self.program.bytes(&self.grid))?;
        if self.table.ways > MAX_WAYS || self.depth > MAX_DEPTH {
            return Err(Limit::Cases);
        }
        self.depth += 1;
        let rules = &self.duel.rules;
        let op = match rules.decider(state).map(|side| (side, &self.duel.players[side])) {
            None => self.step(state, None)?,
            Some((_, Player::Scripted(script))) => {
                let actions: Vec<Action> = self.examples.iter().map(|it| script.choose(rules, state, it)).collect();
                let mut steps = FxHashMap::default();
                for &action in &actions {
                    if let Entry::Vacant(slot) = steps.entry(action) {
                        slot.insert(self.step(state, Some(action))?);
                    }
                }
                self.select(actions.iter().map(|action| steps[action]).collect())
            }
            Some((side, Player::Optimal(allowed))) => self.best(state, side, allowed)?,
        };
        self.depth -= 1;
        if rules.is_node(state) && self.program.chooses[op as usize] {
            self.program.planned.insert(op);
        }
        self.ops.insert(state.clone(), op);
        Ok(op)
    }

    fn best(&mut self, state: &R::State, side: Side, allowed: &[Action]) -> Result<OpId, Limit> {
        let rules = &self.duel.rules;
        let mut legal: Vec<Action> = allowed.iter().copied().filter(|&action| rules.is_legal(state, action)).collect();
        if legal.is_empty() {
            legal.push(rules.fallback(state));
        }
        let options = legal.iter().map(|&action| Ok((action, self.step(state, Some(action))?)));
        let options = options.collect::<Result<Vec<(Action, OpId)>, Limit>>()?;
        let key = [1 + side as u64].into_iter().chain(legal.iter().map(|&action| action.into())).collect();
        let parts: Vec<OpId> = options.iter().map(|&(_, op)| op).collect();
        let sign = if side == Side::A { 1.0 } else { -1.0 };
        Ok(self.intern(key, &parts, true, |program| Op::Best { sign, options: append(&mut program.options, &options) }))
    }

    fn select(&mut self, cases: Vec<OpId>) -> OpId {
        if cases.iter().all(|&op| op == cases[0]) {
            return cases[0];
        }
        let chooses = cases.iter().any(|&op| self.program.chooses[op as usize]);
        self.intern(vec![3], &cases, chooses, |program| Op::Select(append(&mut program.cases, &cases)))
    }

    /// The value of a choice that is made, in each regime that the step can tell from the first.
    fn step(&mut self, state: &R::State, action: Option<Action>) -> Result<OpId, Limit> {
        let (mut cases, mut by_armor) = (Vec::new(), FxHashMap::default());
        for regime in 0..self.examples.len() {
            let counters = self.examples[regime];
            let armor = Side::BOTH.map(|side| counters.armor(side) > 0);
            if let Some(&op) = by_armor.get(&armor) {
                cases.push(op);
                continue;
            }
            let mut ways = Vec::new();
            self.table.each(&counters, &Trace::default(), |table| {
                let mut next = state.clone();
                let end = self.duel.rules.step(&mut next, action, table).map(|()| next);
                ways.push((table.probability, table.trace.harm, table.trace.round_end.is_some(), end));
            });
            let reads_armor = self.table.read_counters;
            let mut terms = Vec::with_capacity(ways.len());
            for (probability, harm, round_ends, end) in ways {
                let within_attack = end.as_ref().is_ok_and(|next| !self.duel.rules.is_node(next));
                let op = self.outcome(harm, round_ends, end)?;
                let chooses = within_attack && self.program.chooses[op as usize];
                terms.push(Term { times: probability * if round_ends { 1.0 - DISCOUNT } else { 1.0 }, op, chooses });
            }
            let op = self.sum(terms);
            if !reads_armor {
                return Ok(op);
            }
            by_armor.insert(armor, op);
            cases.push(op);
        }
        Ok(self.select(cases))
    }

    fn outcome(
        &mut self,
        harm: Option<(Side, Harm)>,
        round_ends: bool,
        end: Result<R::State, Lost>,
    ) -> Result<OpId, Limit> {
        let next = match end {
            Ok(next) if round_ends => self.guess(&next),
            Ok(next) => self.value(&self.duel.rules.coarsen(&next, self.bound))?,
            // A harm before the end is to the loser, so it changes nothing.
            Err(Lost { loser, .. }) => {
                let value = if loser == Side::A { -1.0 } else { 1.0 };
                return Ok(self.intern(vec![4, loser as u64], &[], false, |_| Op::Fixed(value)));
            }
        };
        let Some((side, harm)) = harm.filter(|(_, harm)| harm.amount() != Some(0)) else { return Ok(next) };
        let index = self.program.harms.insert_full((side, harm)).0 as u32;
        let column = self.program.columns.insert_full(next).0 as u32;
        let hurt = self.intern(vec![5, index.into(), column.into()], &[], false, |_| Op::Hurt { harm: index, column });
        if harm != Harm::Halve {
            return Ok(hurt);
        }
        Ok(self.intern(vec![6, side as u64], &[next, hurt], false, |_| Op::IfAtOne {
            side,
            then: next,
            otherwise: hurt,
        }))
    }
}
