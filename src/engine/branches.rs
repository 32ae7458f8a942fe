//! A table that gives every answer: it replays a step once for each way the dice can fall.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::budget::map_bytes;
use crate::dice::Dice;
use crate::duel::{Action, Counters, Harm, Lost, Mark, Rules, Side, Table, View, Vital};
use crate::tactic::Duel;

/// A step with more damage rolls than this has too many to list.
pub const WIDEST_ROLL: u64 = 20_000;

/// Every way in which a duel can begin: its first node, who goes first, and the probability.
pub fn openings<R: Rules>(duel: &Duel<R>) -> Vec<(R::State, Side, f64)> {
    let mut openings = Vec::new();
    Branches::default().each(&duel.full_counters(), &Trace::default(), |table| {
        let (node, first) = duel.rules.open(table);
        openings.push((node, first, table.probability));
    });
    openings
}

/// Something to tally.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    Mark(Side, Mark),
    Chose(Side, Action),
}

/// A list of events, as its place in a [`Journal`]. 0 is the empty list.
pub type Events = u32;

/// Lists of events, each stored once as a shorter list and one more event.
#[derive(Clone, Default)]
pub struct Journal {
    lists: IndexSet<(Events, Event), FxBuildHasher>,
}

impl Journal {
    pub fn bytes(&self) -> u64 {
        map_bytes::<(Events, Event)>(self.lists.len())
    }

    pub fn with(&mut self, events: Events, event: Event) -> Events {
        1 + self.lists.insert_full((events, event)).0 as Events
    }

    /// A list's events, from the last to the first.
    pub fn read(&self, mut events: Events) -> impl Iterator<Item = Event> {
        std::iter::from_fn(move || {
            let (earlier, event) = self.lists[events.checked_sub(1)? as usize];
            events = earlier;
            Some(event)
        })
    }
}

/// What happened on one way through a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Trace {
    pub events: Events,
    pub harm: Option<(Side, Harm)>,
    /// The gauge, if the round ended.
    pub round_end: Option<i32>,
}

/// One roll on the way that is being played.
#[derive(Clone, Default)]
struct Fork {
    /// For each branch, a roll that leads down it, and the branch's probability.
    branches: Vec<(i32, f64)>,
    taken: usize,
}

#[derive(Clone, Default)]
pub struct Branches {
    pub journal: Journal,
    /// The first `known` are the rolls of the present way. The others are kept only to reuse their memory.
    forks: Vec<Fork>,
    known: usize,
    /// How many rolls the step has asked for on the present way.
    depth: usize,
    counters: Counters,
    pub probability: f64,
    pub trace: Trace,
    /// Whether any way asked about armour.
    pub read_counters: bool,
    /// How many ways were played in all: the cost of the listing.
    pub ways: u64,
}

impl Branches {
    /// Calls `play` once for each way. It plays a step on this table, and then reads the way's `probability` and `trace`.
    pub fn each(&mut self, counters: &Counters, before: &Trace, mut play: impl FnMut(&mut Branches)) {
        (self.counters, self.known, self.read_counters) = (*counters, 0, false);
        loop {
            (self.depth, self.probability) = (0, 1.0);
            self.trace = *before;
            self.ways += 1;
            play(self);
            let open = self.forks[..self.known].iter().rposition(|fork| fork.taken + 1 < fork.branches.len());
            let Some(last) = open else { return };
            self.forks[last].taken += 1;
            self.known = last + 1;
        }
    }

    /// Whether the present way rolled any dice.
    pub fn rolled(&self) -> bool {
        self.depth > 0
    }

    fn fork(&mut self, list: impl FnOnce(&mut Vec<(i32, f64)>)) -> i32 {
        if self.depth == self.known {
            if self.forks.len() == self.known {
                self.forks.push(Fork::default());
            }
            let fork = &mut self.forks[self.known];
            fork.taken = 0;
            fork.branches.clear();
            list(&mut fork.branches);
            self.known += 1;
        }
        let fork = &self.forks[self.depth];
        let (roll, probability) = fork.branches[fork.taken];
        self.depth += 1;
        self.probability *= probability;
        roll
    }
}

impl View for Branches {
    fn counter(&mut self, side: Side, vital: Vital) -> i32 {
        assert!(self.trace.harm.is_none(), "a step looked at the counters after it hurt");
        self.read_counters = true;
        self.counters.counter(side, vital)
    }

    fn mark(&mut self, side: Side, mark: Mark) {
        debug_assert!(self.trace.harm.is_none(), "a step marked an event after it hurt");
        self.trace.events = self.journal.with(self.trace.events, Event::Mark(side, mark));
    }
}

impl Table for Branches {
    fn d20<T: Copy + PartialEq>(&mut self, _: Side, judge: impl Fn(i32) -> T, _: impl Fn(i32, T) -> String) -> T {
        judge(self.fork(|branches| {
            let mut verdicts: SmallVec<[T; 20]> = SmallVec::new();
            for natural in 1..=20 {
                let verdict = judge(natural);
                match verdicts.iter().position(|&other| other == verdict) {
                    Some(at) => branches[at].1 += 1.0,
                    None => {
                        verdicts.push(verdict);
                        branches.push((natural, 1.0));
                    }
                }
            }
            branches.iter_mut().for_each(|(_, faces)| *faces /= 20.0);
        }))
    }

    fn opposed(
        &mut self,
        _: Side,
        judge: impl Fn(i32, i32) -> Option<bool>,
        _: impl Fn(i32, i32, Option<bool>) -> String,
    ) -> bool {
        let verdict = self.fork(|branches| {
            let mut counts = [0_u32; 2];
            for verdict in (0..400).filter_map(|pair| judge(1 + pair / 20, 1 + pair % 20)) {
                counts[usize::from(verdict)] += 1;
            }
            let decided = f64::from(counts[0] + counts[1]);
            branches.extend(
                (0..).zip(counts).filter(|&(_, count)| count > 0).map(|(it, count)| (it, f64::from(count) / decided)),
            );
        });
        verdict == 1
    }

    fn roll(&mut self, _: Side, dice: &Dice, _: impl Fn(i32) -> String) -> i32 {
        self.fork(|branches| branches.extend_from_slice(dice.odds()))
    }

    fn hurt(&mut self, _: Side, target: Side, harm: Harm) -> Result<(), Lost> {
        assert!(self.trace.harm.replace((target, harm)).is_none(), "a step hurt twice");
        Ok(())
    }

    fn end_round(&mut self, gauge: i32) {
        assert!(self.trace.round_end.replace(gauge).is_none(), "a step ended two rounds");
    }
}
