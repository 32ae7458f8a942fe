//! Unrolls a duel's rules into operations.

use indexmap::map::Entry;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::program::DISCOUNT;
use super::unrolled::{Branch, Op, OpId, Unrolled};
use crate::duel::{Action, Bound, Counters, Harm, Lost, Rules, Side, Vital};
use crate::engine::branches::{Branches, Position, Probe, RestId, Seen, Trace, Way, Wound, openings};
use crate::engine::budget::{Lease, Limit, list_bytes, map_bytes};
use crate::engine::known::KnownPlay;
use crate::tactic::{Choice, Duel, Player};

/// A matchup has too many cases once this many ways through steps have been listed.
const MAX_WAYS: u64 = 200_000_000;
/// It also has too many if one round can take more steps than this, which would overflow the stack.
const MAX_DEPTH: u32 = 600;

/// It stands for a state that is still being unrolled. To meet that again is to have a round without end.
const UNFINISHED: OpId = OpId::MAX;

/// A list with room for more ways than this is not kept for reuse.
const SPARE_WAYS: usize = 128;

/// The operation that gives each state's value.
pub type Ops<State> = IndexMap<State, OpId, FxBuildHasher>;

/// The branches of one sum. Most have few.
type Fan = SmallVec<[Branch; 16]>;

/// Where some ways begin.
enum Origin<'s, State> {
    Step(&'s State, Option<Action>),
    Rest(RestId),
}

/// A way, and if it stands for several, the place of their wounds in [`Builder::rolls`].
type Run<State> = (Way<State>, Option<u32>);

struct Builder<'a, R: Rules> {
    known: &'a KnownPlay<'a, R>,
    duel: &'a Duel<R>,
    bound: Bound,
    lease: &'a mut Lease,
    /// The cells for which values are to be stored, so that too large a program is given up early.
    cells: u64,
    /// Counters that stand for each regime.
    examples: Vec<Counters>,
    game: Unrolled,
    ops: Ops<R::State>,
    guesses: FxHashMap<R::State, OpId>,
    /// Nodes that begin a round, whose guesses nothing improves yet.
    waiting: Vec<(R::State, OpId)>,
    /// By column and harm: the operation that reads it, since looking among all operations would miss the cache.
    hurts: Vec<Vec<Option<OpId>>>,
    table: Branches<R::State>,
    depth: u32,
    /// Empty lists for the ways through a step, kept only to reuse their memory.
    spare_ways: Vec<Vec<Run<R::State>>>,
    /// The ways through the steps that are being unrolled.
    open_ways: usize,
    /// The wounds of each roll of damage, and what all those lists take.
    rolls: IndexSet<Box<[Wound]>, FxBuildHasher>,
    roll_bytes: u64,
    /// The mean over a roll, by its place there, the side that it wounds, and the operation that follows.
    rolled: FxHashMap<(u32, Side, OpId), OpId>,
}

/// The game, and the operation that gives each state's value. `examples` has counters for each regime.
pub fn unroll<R: Rules>(
    known: &KnownPlay<'_, R>,
    bound: Bound,
    (examples, cells): (Vec<Counters>, usize),
    lease: &mut Lease,
) -> Result<(Unrolled, Ops<R::State>), Limit> {
    let (game, ops, guesses, waiting, hurts, rolls, rolled) = Default::default();
    let (duel, table) = (known.duel, Branches::new(known.duel).without_events());
    let cells = cells as u64;
    let mut builder = Builder {
        known,
        duel,
        bound,
        lease,
        cells,
        examples,
        game,
        ops,
        guesses,
        waiting,
        hurts,
        table,
        depth: 0,
        spare_ways: Vec::new(),
        open_ways: 0,
        rolls,
        roll_bytes: 0,
        rolled,
    };
    let starts = openings(duel)?.into_iter();
    let starts = starts.map(|(node, _, probability)| Branch::new(probability, builder.guess(&node), false)).collect();
    builder.game.start = builder.sum(starts);
    while let Some((node, guess)) = builder.waiting.pop() {
        let op = builder.value(node)?;
        builder.plan(op);
        builder.game.rounds.push((guess, op));
    }
    builder.pay()?;
    Ok((builder.game, builder.ops))
}

impl<R: Rules> Builder<'_, R> {
    fn pay(&mut self) -> Result<(), Limit> {
        let states = map_bytes::<(R::State, OpId)>(self.ops.len() + 2 * self.guesses.len());
        let ways = list_bytes::<(R::State, Trace, Branch)>(self.open_ways);
        let rolls = self.roll_bytes + map_bytes::<((u32, Side, OpId), OpId)>(self.rolled.len());
        let hurts = list_bytes::<Vec<()>>(self.hurts.len())
            + list_bytes::<Option<OpId>>(self.hurts.len() * self.game.harms.len());
        let bytes = self.game.bytes() + states + ways + rolls + hurts + self.table.bytes();
        self.lease.budget.admit(self.cells.saturating_mul((self.game.columns.len() * size_of::<f64>()) as u64))?;
        self.lease.cover(bytes)
    }

    /// The mean over some branches. Where it is iterated, those that never change are summed apart, and so only once.
    fn sum(&mut self, mut branches: Fan) -> OpId {
        branches.sort_by_key(|branch| branch.op);
        branches.dedup_by(|later, earlier| {
            let same = (later.op, later.chooses) == (earlier.op, earlier.chooses);
            if same {
                *earlier = Branch::new(earlier.probability() + later.probability(), later.op, later.chooses);
            }
            same
        });
        let is_fixed = |branch: &Branch| !self.game.loops[branch.op as usize];
        if (2..branches.len()).contains(&branches.iter().filter(|it| is_fixed(it)).count()) {
            let fixed = branches.iter().copied().filter(is_fixed).collect();
            branches.retain(|it| !is_fixed(it));
            let op = self.sum(fixed);
            branches.push(self.certain(op));
        }
        match branches[..] {
            [only] if only == self.certain(only.op) => only.op,
            _ => self.game.add(Op::Sum(branches[..].into())),
        }
    }

    fn certain(&self, op: OpId) -> Branch {
        Branch::new(1.0, op, self.game.chooses[op as usize])
    }

    fn guess(&mut self, node: &R::State) -> OpId {
        let node = self.duel.rules.coarsen(node, self.bound);
        if let Some(&guess) = self.guesses.get(&node) {
            return guess;
        }
        let guess = self.game.add(Op::Guess(self.guesses.len() as u32));
        self.game.columns.insert(guess);
        self.guesses.insert(node.clone(), guess);
        self.waiting.push((node, guess));
        guess
    }

    /// The value of a state that has been through [`Rules::coarsen`].
    fn value(&mut self, state: R::State) -> Result<OpId, Limit> {
        // Its place is taken at once, so that it is hashed only once.
        let (at, state) = match self.ops.entry(state) {
            Entry::Occupied(known) if *known.get() == UNFINISHED => return Err(Limit::Cases),
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(new) => {
                let found = (new.index(), new.key().clone());
                new.insert(UNFINISHED);
                found
            }
        };
        let state = &state;
        if self.table.ways > MAX_WAYS || self.depth > MAX_DEPTH {
            return Err(Limit::Cases);
        }
        self.depth += 1;
        let rules = &self.duel.rules;
        let op = match rules.decider(state).map(|side| (side, &self.duel.players[side])) {
            None => self.step(state, None)?,
            Some((side, Player::Optimal(allowed))) => self.best(state, side, allowed)?,
            Some((side, _)) => self.follow(state, side)?,
        };
        self.depth -= 1;
        if rules.is_node(state) {
            self.plan(op);
        }
        self.ops[at] = op;
        Ok(op)
    }

    /// Notes that the graph may have a node with this value.
    fn plan(&mut self, op: OpId) {
        if self.game.chooses[op as usize] {
            self.game.planned.insert(op);
        }
    }

    /// The value of a state in which `side` chooses by a script or by adaptive play.
    fn follow(&mut self, state: &R::State, side: Side) -> Result<OpId, Limit> {
        let mut choices = IndexSet::<Choice, FxBuildHasher>::default();
        let choose = |counters| choices.insert_full(self.known.choose(side, state, counters)).0 as u32;
        let by_regime: Vec<u32> = self.examples.iter().map(choose).collect();
        let mut ops = Vec::with_capacity(choices.len());
        for choice in &choices {
            let mut branches = Fan::new();
            for (action, probability) in choice.odds() {
                let op = self.step(state, Some(action))?;
                branches.push(Branch::new(probability, op, self.game.chooses[op as usize]));
            }
            ops.push(self.sum(branches));
        }
        Ok(match ops[..] {
            [only] => only,
            _ => self.select(by_regime.into_iter().map(|at| ops[at as usize]).collect()),
        })
    }

    /// Where the counters have a say in what is legal, each regime has its own options.
    fn best(&mut self, state: &R::State, side: Side, allowed: &[Action]) -> Result<OpId, Limit> {
        let rules = &self.duel.rules;
        let (mut cases, mut steps) = (Vec::new(), FxHashMap::default());
        for regime in 0..self.examples.len() {
            let mut probe = Probe::new(self.examples[regime]);
            let mut legal: SmallVec<[Action; 32]> =
                allowed.iter().copied().filter(|&action| rules.is_legal(state, action, &mut probe)).collect();
            if legal.is_empty() {
                legal.push(rules.fallback(state));
            }
            let mut options = Vec::with_capacity(legal.len());
            for action in legal {
                let op = match steps.get(&action) {
                    Some(&op) => op,
                    None => self.step(state, Some(action))?,
                };
                if !probe.seen.is_empty() {
                    steps.insert(action, op);
                }
                options.push((action, op));
            }
            let op = self.game.add(Op::Best(side, options.into()));
            if probe.seen.is_empty() {
                return Ok(op);
            }
            cases.push(op);
        }
        Ok(self.select(cases))
    }

    fn select(&mut self, cases: Vec<OpId>) -> OpId {
        if cases.iter().all(|&op| op == cases[0]) { cases[0] } else { self.game.add(Op::Select(cases.into())) }
    }

    /// The value of one step, once its choice is made.
    fn step(&mut self, state: &R::State, action: Option<Action>) -> Result<OpId, Limit> {
        self.play(Origin::Step(state, action))
    }

    /// A step that looks at the counters is listed once for each set of answers that it can get.
    fn play(&mut self, from: Origin<'_, R::State>) -> Result<OpId, Limit> {
        let (mut cases, mut listed) = (Vec::new(), Vec::<(Seen, OpId)>::new());
        for regime in 0..self.examples.len() {
            let counters = self.examples[regime];
            if let Some(&(_, op)) = listed.iter().rfind(|(seen, _)| seen.holds_at(&counters)) {
                cases.push(op);
                continue;
            }
            let mut ways = self.spare_ways.pop().unwrap_or_default();
            let mut keep = |way: Way<R::State>, wounds: &[Wound]| {
                let mut place = || {
                    self.rolls.get_index_of(wounds).unwrap_or_else(|| {
                        self.roll_bytes += map_bytes::<Box<[Wound]>>(1) + size_of_val(wounds) as u64;
                        self.rolls.insert_full(wounds.into()).0
                    })
                };
                ways.push((way, (!wounds.is_empty()).then(|| place() as u32)));
            };
            match from {
                Origin::Step(state, action) => {
                    self.table.step_in_runs(&self.duel.rules, state, action, &counters, 0, keep)?
                }
                Origin::Rest(rest) => self.table.resume(rest, &counters, |way| keep(way, &[]))?,
            }
            let seen = self.table.seen.clone();
            self.open_ways += ways.len();
            self.pay()?;
            let mut branches = Fan::with_capacity(ways.len());
            // The totals of a roll of damage come together, and mostly lead to one position.
            for alike in ways
                .chunk_by(|(x, _), (y, _)| x.to == y.to && x.trace.round_end.is_some() == y.trace.round_end.is_some())
            {
                let next = self.after(&alike[0].0)?;
                self.add_branches(alike, next, matches!(from, Origin::Rest(_)), &mut branches);
            }
            self.open_ways -= ways.len();
            ways.clear();
            self.spare_ways.extend(Some(ways).filter(|ways| ways.capacity() <= SPARE_WAYS));
            let op = self.sum(branches);
            if seen.is_empty() {
                return Ok(op);
            }
            listed.push((seen, op));
            cases.push(op);
        }
        Ok(self.select(cases))
    }

    /// The value of the position to which a way leads.
    fn after(&mut self, way: &Way<R::State>) -> Result<OpId, Limit> {
        match &way.to {
            Ok(Position::Within(rest)) => self.play(Origin::Rest(*rest)),
            Ok(Position::Before(next)) if way.trace.round_end.is_some() => Ok(self.guess(next)),
            Ok(Position::Before(next)) => self.value(self.duel.rules.coarsen(next, self.bound)),
            Err(Lost { loser, .. }) => Ok(self.game.add(Op::Lost(*loser))),
        }
    }

    /// `next` is the value after each of the `runs`, and `resumed` whether they began after a harm, in the middle of
    /// their step.
    fn add_branches(&mut self, runs: &[Run<R::State>], next: OpId, resumed: bool, branches: &mut Fan) {
        let (rules, mut column, mut is_planned) = (&self.duel.rules, None, false);
        for &(ref way @ Way { trace: Trace { harm, round_end, .. }, .. }, roll) in runs {
            let probability = way.probability * if round_end.is_some() { 1.0 - DISCOUNT } else { 1.0 };
            let mut chooses = false;
            if let (Ok(Position::Before(state)), None) = (&way.to, round_end) {
                // A plan reaches as far as an edge of the graph may.
                if resumed || harm.is_some() {
                    if !std::mem::replace(&mut is_planned, true) {
                        self.plan(next);
                    }
                } else if !(rules.is_node(state) && (way.rolled || rules.decider(state).is_some())) {
                    chooses = self.game.chooses[next as usize];
                }
            }
            // Any harm in a step that ends the duel is to the loser, so it changes nothing.
            let mut after = |builder: &mut Self, harm: Option<(Side, Harm)>| {
                harm.filter(|(_, harm)| way.to.is_ok() && harm.amount() != Some(0)).map_or(next, |harm| {
                    let column = *column.get_or_insert_with(|| builder.game.columns.insert_full(next).0 as u32);
                    builder.hurt(harm, next, column)
                })
            };
            let op = match roll.zip(harm) {
                None => after(self, harm),
                // Many strikes lead to one position by one roll, so its sum is made once.
                Some((roll, (side, _))) => self.rolled.get(&(roll, side, next)).copied().unwrap_or_else(|| {
                    let wounds = self.rolls[roll as usize].clone();
                    let each = |(trace, share): (Trace, f64)| Branch::new(share, after(self, trace.harm), false);
                    let branches = way.trace.run(1.0, &wounds).map(each).collect();
                    let op = self.sum(branches);
                    self.rolled.insert((roll, side, next), op);
                    op
                }),
            };
            branches.push(Branch::new(probability, op, chooses));
        }
    }

    /// `column` is that of `next`.
    fn hurt(&mut self, (side, harm): (Side, Harm), next: OpId, column: u32) -> OpId {
        let index = self.game.harms.insert_full((side, harm)).0 as u32;
        self.hurts.resize_with(self.game.columns.len(), Vec::new);
        let known = &mut self.hurts[column as usize];
        known.resize(known.len().max(index as usize + 1), None);
        let hurt = *known[index as usize].get_or_insert_with(|| self.game.add(Op::Hurt { harm: index, column }));
        match harm {
            Harm::Wound(_) | Harm::Dent(_) | Harm::Toll(Vital::Health, _) => hurt,
            Harm::Halve | Harm::Heal { .. } | Harm::Toll(Vital::Armor, _) => {
                self.game.add(Op::IfSpared { harm: index, then: next, otherwise: hurt })
            }
        }
    }
}
