//! Unrolls a duel's rules into a [`Program`].

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::program::{Branch, DISCOUNT, Op, OpId, Program};
use crate::duel::{Action, Bound, Counters, Harm, Lost, Rules, Side};
use crate::engine::branches::{Branches, Position, Seen, Trace, Way, openings};
use crate::engine::budget::{Lease, Limit, list_bytes, map_bytes};
use crate::tactic::{Choice, Duel, Player};

/// A matchup has too many cases once this many ways through steps have been listed.
const MAX_WAYS: u64 = 200_000_000;
/// It also has too many if one round can take more steps than this, which would overflow the stack.
const MAX_DEPTH: u32 = 600;

struct Builder<'a, R: Rules> {
    duel: &'a Duel<R>,
    bound: Bound,
    lease: &'a mut Lease,
    /// The cells for which values are to be stored, so that too large a program is given up early.
    cells: u64,
    /// Counters that stand for each regime.
    examples: Vec<Counters>,
    program: Program,
    ops: FxHashMap<R::State, OpId>,
    guesses: FxHashMap<R::State, OpId>,
    /// Nodes that begin a round, whose guesses nothing improves yet.
    waiting: Vec<(R::State, OpId)>,
    table: Branches<R::State>,
    depth: u32,
    /// The ways through the steps that are being unrolled.
    open_ways: usize,
}

/// The program, and the operation that gives each state's value. `examples` has counters for each regime.
pub fn program<R: Rules>(
    duel: &Duel<R>,
    bound: Bound,
    (examples, cells): (Vec<Counters>, usize),
    lease: &mut Lease,
) -> Result<(Program, FxHashMap<R::State, OpId>), Limit> {
    let (program, ops, guesses, waiting) = Default::default();
    let table = Branches::new(duel);
    let cells = cells as u64;
    let mut builder =
        Builder { duel, bound, lease, cells, examples, program, ops, guesses, waiting, table, depth: 0, open_ways: 0 };
    let starts = openings(duel)?.into_iter();
    let starts = starts.map(|(node, _, probability)| Branch::new(probability, builder.guess(&node), false)).collect();
    builder.program.start = builder.sum(starts);
    while let Some((node, guess)) = builder.waiting.pop() {
        let op = builder.value(&node)?;
        builder.program.rounds.push((guess, op));
    }
    builder.pay()?;
    Ok((builder.program, builder.ops))
}

impl<R: Rules> Builder<'_, R> {
    fn pay(&mut self) -> Result<(), Limit> {
        let states = map_bytes::<(R::State, OpId)>(self.ops.len() + 2 * self.guesses.len());
        let ways = list_bytes::<(R::State, Trace, Branch)>(self.open_ways);
        let bytes = self.program.bytes() + states + ways + self.table.bytes();
        self.lease.budget.admit(self.cells.saturating_mul((self.program.columns.len() * size_of::<f64>()) as u64))?;
        self.lease.cover(bytes)
    }

    /// The mean over some branches. Where it is iterated, those that never change are summed apart, and so only once.
    fn sum(&mut self, mut branches: Vec<Branch>) -> OpId {
        branches.sort_by_key(|branch| branch.op);
        branches.dedup_by(|later, earlier| {
            let same = (later.op, later.chooses) == (earlier.op, earlier.chooses);
            if same {
                *earlier = Branch::new(earlier.probability() + later.probability(), later.op, later.chooses);
            }
            same
        });
        let (mut looping, fixed): (Vec<Branch>, Vec<Branch>) =
            branches.iter().partition(|branch| self.program.loops[branch.op as usize]);
        if !looping.is_empty() && fixed.len() > 1 {
            let op = self.sum(fixed);
            looping.push(self.certain(op));
            branches = looping;
        }
        match branches[..] {
            [only] if only == self.certain(only.op) => only.op,
            _ => self.program.add(Op::Sum(branches[..].into())),
        }
    }

    fn certain(&self, op: OpId) -> Branch {
        Branch::new(1.0, op, self.program.chooses[op as usize])
    }

    fn guess(&mut self, node: &R::State) -> OpId {
        let node = self.duel.rules.coarsen(node, self.bound);
        if let Some(&guess) = self.guesses.get(&node) {
            return guess;
        }
        let guess = self.program.add(Op::Guess(self.guesses.len() as u32));
        self.program.columns.insert(guess);
        self.guesses.insert(node.clone(), guess);
        self.waiting.push((node, guess));
        guess
    }

    /// The value of a state that has been through [`Rules::coarsen`].
    fn value(&mut self, state: &R::State) -> Result<OpId, Limit> {
        if let Some(&op) = self.ops.get(state) {
            return Ok(op);
        }
        if self.table.ways > MAX_WAYS || self.depth > MAX_DEPTH {
            return Err(Limit::Cases);
        }
        self.depth += 1;
        let rules = &self.duel.rules;
        let op = match rules.decider(state).map(|side| (side, &self.duel.players[side])) {
            None => self.step(state, None)?,
            Some((_, Player::Scripted(script))) => {
                let choices = self.examples.iter().map(|it| script.choose(rules, state, it)).collect();
                self.follow(state, choices)?
            }
            Some((_, Player::Adaptive(_))) => unreachable!("no scenario can name it yet"),
            Some((side, Player::Optimal(allowed))) => self.best(state, side, allowed)?,
        };
        self.depth -= 1;
        if rules.is_node(state) && self.program.chooses[op as usize] {
            self.program.planned.insert(op);
        }
        self.ops.insert(state.clone(), op);
        Ok(op)
    }

    /// The value of a state in which a tactic chooses, given its choice in each regime.
    fn follow(&mut self, state: &R::State, choices: Vec<Choice>) -> Result<OpId, Limit> {
        let mut ops = FxHashMap::default();
        for choice in &choices {
            if let Entry::Vacant(slot) = ops.entry(choice) {
                let mut branches = Vec::new();
                for (action, probability) in choice.odds() {
                    let op = self.step(state, Some(action))?;
                    branches.push(Branch::new(probability, op, self.program.chooses[op as usize]));
                }
                slot.insert(self.sum(branches));
            }
        }
        Ok(self.select(choices.iter().map(|choice| ops[choice]).collect()))
    }

    fn best(&mut self, state: &R::State, side: Side, allowed: &[Action]) -> Result<OpId, Limit> {
        let rules = &self.duel.rules;
        let mut legal: Vec<Action> = allowed
            .iter()
            .copied()
            .filter(|&action| rules.is_legal(state, action, &mut self.duel.full_counters()))
            .collect();
        if legal.is_empty() {
            legal.push(rules.fallback(state));
        }
        let options = legal.iter().map(|&action| Ok((action, self.step(state, Some(action))?)));
        let options = options.collect::<Result<_, Limit>>()?;
        Ok(self.program.add(Op::Best(side, options)))
    }

    fn select(&mut self, cases: Vec<OpId>) -> OpId {
        if cases.iter().all(|&op| op == cases[0]) { cases[0] } else { self.program.add(Op::Select(cases.into())) }
    }

    /// The value of one step, once its choice is made.
    fn step(&mut self, state: &R::State, action: Option<Action>) -> Result<OpId, Limit> {
        self.play(&Position::Before(state.clone()), action)
    }

    /// A step that looks at the counters is listed once for each set of answers that it can get.
    fn play(&mut self, from: &Position<R::State>, action: Option<Action>) -> Result<OpId, Limit> {
        let (mut cases, mut listed) = (Vec::new(), Vec::<(Seen, OpId)>::new());
        for regime in 0..self.examples.len() {
            let counters = self.examples[regime];
            if let Some(&(_, op)) = listed.iter().rfind(|(seen, _)| seen.holds_at(&counters)) {
                cases.push(op);
                continue;
            }
            let mut ways = Vec::new();
            let keep = |way: Way<R::State>| ways.push(way);
            match from {
                Position::Before(state) => self.table.step(&self.duel.rules, state, action, &counters, 0, keep)?,
                Position::Within(rest) => self.table.resume(*rest, &counters, keep)?,
            }
            let seen = self.table.seen.clone();
            self.open_ways += ways.len();
            self.pay()?;
            let mut branches = Vec::with_capacity(ways.len());
            for Way { probability, trace: Trace { harm, round_end, .. }, to: end, .. } in ways {
                let round_ends = round_end.is_some();
                let within_attack = matches!(&end, Ok(Position::Before(next)) if !self.duel.rules.is_node(next));
                let op = self.outcome(harm, round_ends, end)?;
                let chooses = within_attack && self.program.chooses[op as usize];
                branches.push(Branch::new(probability * if round_ends { 1.0 - DISCOUNT } else { 1.0 }, op, chooses));
            }
            self.open_ways -= branches.len();
            let op = self.sum(branches);
            if seen.is_empty() {
                return Ok(op);
            }
            listed.push((seen, op));
            cases.push(op);
        }
        Ok(self.select(cases))
    }

    fn outcome(
        &mut self,
        harm: Option<(Side, Harm)>,
        round_ends: bool,
        end: Result<Position<R::State>, Lost>,
    ) -> Result<OpId, Limit> {
        let next = match end {
            Ok(rest @ Position::Within(_)) => self.play(&rest, None)?,
            Ok(Position::Before(next)) if round_ends => self.guess(&next),
            Ok(Position::Before(next)) => self.value(&self.duel.rules.coarsen(&next, self.bound))?,
            // Any harm in a step that ends the duel is to the loser, so it changes nothing.
            Err(Lost { loser, .. }) => return Ok(self.program.add(Op::Lost(loser))),
        };
        let Some((side, harm)) = harm.filter(|(_, harm)| harm.amount() != Some(0)) else { return Ok(next) };
        let index = self.program.harms.insert_full((side, harm)).0 as u32;
        let column = self.program.columns.insert_full(next).0 as u32;
        let hurt = self.program.add(Op::Hurt { harm: index, column });
        Ok(if harm == Harm::Halve { self.program.add(Op::IfAtOne { side, then: next, otherwise: hurt }) } else { hurt })
    }
}
