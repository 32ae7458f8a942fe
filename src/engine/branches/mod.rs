//! Lists every way through a step, by playing it once for each way that the dice can fall.
//!
//! A way has one harm at most. A step that does more after a harm is split there, so that nothing after a fatal
//! harm is counted, and a look after a harm sees the counters after it.

mod journal;
mod looks;
mod replay;
mod rest;
mod thin;

use std::hash::Hash;

pub use self::journal::{Event, Events, Journal};
use self::looks::Ranges;
pub use self::looks::{Glance, Probe, Seen, answer, as_seated};
use self::replay::Deed;
pub use self::replay::{Replay, Trace, WIDEST_ROLL, Wound};
pub use self::rest::RestId;
use self::rest::{Rest, Rests};
use super::budget::Limit;
use crate::duel::{Action, BySide, Counters, Harm, Lost, Rules, Side, Usage};
use crate::tactic::Duel;

/// A step with more ways than this has too many to list. That lets the widest roll follow a d20 and a few checks.
pub const MOST_WAYS: u64 = 4_000_000;
/// What a step does after a harm is stored, so each deed counts as this many ways towards that limit.
const WAYS_TO_A_DEED: u64 = 4;

/// Every way in which a duel can begin: its first node, who goes first, and the probability.
///
/// It fails if they depend on the health or armour that is rolled.
pub fn openings<R: Rules>(duel: &Duel<R>) -> Result<Vec<(R::State, Side, f64)>, Limit> {
    let (rules, most) = (&duel.rules, duel.full_counters());
    let least_armor = |side| rules.armor_dice(side).map_or(most.armor(side), |dice| dice.min());
    let least = Counters::starting(BySide::from_fn(|side| rules.health(side).min()), BySide::from_fn(least_armor));
    let (openings, table) = list_openings(duel);
    let is_settled = table.seen.looks().all(|look| Ranges { least, most }.settle(look));
    if !is_settled || table.too_wide || openings.len() as u64 > WIDEST_ROLL {
        return Err(Limit::Cases);
    }
    Ok(openings)
}

/// The same at the highest counters, as far as they can be listed.
pub fn likely_openings<R: Rules>(duel: &Duel<R>) -> Vec<(R::State, Side, f64)> {
    list_openings(duel).0
}

fn list_openings<R: Rules>(duel: &Duel<R>) -> (Vec<(R::State, Side, f64)>, Replay) {
    let (mut openings, mut table) = (Vec::new(), Replay::new(duel.full_counters()));
    table.begin_step(&duel.full_counters());
    loop {
        table.begin_way(0);
        let (node, first) = duel.rules.opened(&mut table);
        openings.push((node, first, table.probability));
        if openings.len() as u64 > WIDEST_ROLL || !table.advance() {
            return (openings, table);
        }
    }
}

/// Where a duel stands, but for its counters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Position<State> {
    /// Before a step.
    Before(State),
    /// In a step, just after a harm. What is left of it holds no decision.
    Within(RestId),
}

/// One way through a step, or through a part of it.
pub struct Way<State> {
    pub probability: f64,
    pub trace: Trace,
    /// Where it leads, unless its harm is fatal. If someone loses here, any harm is to him.
    pub to: Result<Position<State>, Lost>,
    /// Whether it rolled any dice. That is known only for a way through a whole step without harm.
    pub rolled: bool,
    /// The bits of the slates that it wrote without any way having read them.
    pub written: u128,
}

#[derive(Clone)]
pub struct Branches<State> {
    table: Replay,
    rests: Rests<State>,
    /// By fork after a harm: the rests of the branches that have been played.
    played: Vec<Vec<RestId>>,
    /// The looks that the last listing made.
    pub seen: Seen,
    /// How many ways were played in all: the cost of the listing.
    pub ways: u64,
    /// The most ways that one step may have.
    pub most_ways: u64,
}

impl<State: Clone + Eq + Hash> Branches<State> {
    pub fn new<R: Rules<State = State>>(duel: &Duel<R>) -> Branches<State> {
        let (table, rests) = (Replay::new(duel.full_counters()), Rests::new());
        Branches { table, rests, played: Vec::new(), seen: Seen::default(), ways: 0, most_ways: MOST_WAYS }
    }

    pub fn bytes(&self) -> u64 {
        self.table.journal.bytes() + self.rests.bytes()
    }

    /// A table whose ways have no events, for an engine that tallies nothing.
    pub fn without_events(mut self) -> Branches<State> {
        self.table.ignores_incidents = true;
        self
    }

    /// From now on a roll shows at most this many totals, with about its mean and spread.
    pub fn thin_rolls_to(&mut self, totals: usize) {
        self.table.most_totals = Some(totals);
    }

    /// Does some work in which steps stop where an exchange is over.
    pub fn pausing<T>(&mut self, work: impl FnOnce(&mut Branches<State>) -> T) -> T {
        self.table.pauses = true;
        let done = work(self);
        self.table.pauses = false;
        done
    }

    pub fn journal(&self) -> &Journal {
        &self.table.journal
    }

    pub fn journal_mut(&mut self) -> &mut Journal {
        &mut self.table.journal
    }

    /// Lists the ways through a step, up to its first harm. Their events follow the `earlier` ones.
    pub fn step<R: Rules<State = State>>(
        &mut self,
        rules: &R,
        state: &State,
        action: Option<Action>,
        counters: &Counters,
        earlier: Events,
        mut emit: impl FnMut(Way<State>),
    ) -> Result<(), Limit> {
        self.step_in_runs(rules, state, action, counters, earlier, |way, wounds| {
            if wounds.is_empty() {
                return emit(way);
            }
            for (trace, probability) in way.trace.run(way.probability, wounds) {
                emit(Way { probability, trace, to: way.to.clone(), ..way });
            }
        })
    }

    /// The same, but ways that differ only in their wound may come as one, with the wounds that share its probability.
    pub fn step_in_runs<R: Rules<State = State>>(
        &mut self,
        rules: &R,
        state: &State,
        action: Option<Action>,
        counters: &Counters,
        earlier: Events,
        mut emit: impl FnMut(Way<State>, &[Wound]),
    ) -> Result<(), Limit> {
        self.table.begin_step(counters);
        self.played.iter_mut().for_each(Vec::clear);
        let mut cost = 0;
        while cost < self.most_ways {
            self.table.begin_way(earlier);
            let (mut next, _) = (state.clone(), Usage::take_written());
            let end = rules.step(&mut next, action, &mut self.table).map(|()| next);
            let Replay { mut probability, trace, too_wide, .. } = self.table;
            let count = self.table.wounds.len().max(1) as u64;
            self.ways += count;
            if too_wide {
                break;
            }
            if let Some(&(wound, share)) = self.table.wounds.first() {
                let is_dealt = trace.harm.is_some_and(|(_, harm)| harm == Harm::Wound(wound));
                let rolled_no_more = probability == self.table.before_wounds * f64::from_bits(share);
                assert!(is_dealt && rolled_no_more, "a promised wound was not dealt");
                probability = self.table.before_wounds;
            }
            cost += count * (1 + WAYS_TO_A_DEED * self.table.deeds.len() as u64);
            let hurt_the_winner = matches!((&end, trace.harm), (Err(lost), Some((hurt, _))) if lost.loser != hurt);
            let written = Usage::take_written();
            if self.table.deeds.is_empty() && !hurt_the_winner {
                let (to, rolled) = (end.map(Position::Before), self.table.rolled());
                emit(Way { probability, trace, to, rolled, written }, &self.table.wounds);
            } else {
                // A rest does not remember which of its ways wrote what, so they all depend on those bits.
                Usage::note_read(written);
                if let Some(rest) = self.gather(end) {
                    let trace = Trace { round_end: None, ..trace };
                    for (trace, probability) in trace.run(probability, &self.table.wounds) {
                        self.after_harm(rest, probability, trace, &mut |way| emit(way, &[]));
                    }
                }
            }
            if !self.table.advance() {
                self.seen.clone_from(&self.table.seen);
                return Ok(());
            }
        }
        Err(Limit::Cases)
    }

    /// Adds the way just played to the tree of what follows its first harm, and gives that tree once it is whole.
    fn gather(&mut self, end: Result<State, Lost>) -> Option<RestId> {
        let Branches { table, rests, played, .. } = self;
        if played.len() < table.forks.len() {
            played.resize(table.forks.len(), Vec::new());
        }
        let mut rest = rests.add_end(end, table.trace.round_end);
        for &deed in table.deeds.iter().rev() {
            let mut branches = |fork: usize| {
                let (played, branches) = (&mut played[fork], &table.forks[fork].branches);
                played.push(rest);
                (played.len() == branches.len()).then(|| branches.iter().zip(played.drain(..)).collect::<Vec<_>>())
            };
            rest = match deed {
                Deed::Incident(side, incident) => rests.add(Rest::Incident(side, incident, rest)),
                Deed::Hurt(side, harm) => rests.add(Rest::Hurt(side, harm, rest)),
                Deed::Roll(fork) => {
                    let branches = branches(fork)?.into_iter().map(|(&(_, share), rest)| (share.to_bits(), rest));
                    rests.add(Rest::Roll(branches.collect()))
                }
                Deed::Ask(fork, threshold) => match branches(fork)?[..] {
                    [(_, unmet), (_, met)] if unmet != met => rests.add(Rest::Ask(threshold.into(), [unmet, met])),
                    _ => rest,
                },
                Deed::Read(fork, counter) => {
                    let mut runs: Vec<_> = branches(fork)?.into_iter().map(|(&(from, _), rest)| (from, rest)).collect();
                    runs.dedup_by_key(|&mut (_, rest)| rest);
                    if runs.len() == 1 { rest } else { rests.add(Rest::Read(counter, runs.into())) }
                }
            };
        }
        Some(rest)
    }

    /// Ends a way that has just hurt. Dice that lead to nothing but the step's end stay in it.
    fn after_harm(&self, rest: RestId, probability: f64, trace: Trace, emit: &mut impl FnMut(Way<State>)) {
        let is_quiet = trace.harm.is_some_and(|(hurt, _)| self.rests.is_quiet(rest, hurt));
        match self.rests.get(rest) {
            Rest::End(end, round_end) if is_quiet => emit(ending(end, probability, trace, *round_end)),
            Rest::Roll(branches) if is_quiet => {
                for &(share, rest) in branches {
                    self.after_harm(rest, probability * f64::from_bits(share), trace, emit);
                }
            }
            _ => emit(Way { probability, trace, to: Ok(Position::Within(rest)), rolled: true, written: 0 }),
        }
    }

    /// Lists the ways through what is left of a step, up to its next harm.
    pub fn resume(&mut self, rest: RestId, counters: &Counters, mut emit: impl FnMut(Way<State>)) -> Result<(), Limit> {
        self.seen.clear();
        let mut open = vec![(rest, 1.0, Trace::default())];
        for _ in 0..self.most_ways {
            let Some((mut rest, probability, mut trace)) = open.pop() else { return Ok(()) };
            self.ways += 1;
            loop {
                rest = match self.rests.get(rest) {
                    &Rest::Incident(side, incident, next) => {
                        trace.events = self.table.journal.with(trace.events, Event::Incident(side, incident));
                        next
                    }
                    Rest::Ask(threshold, answers) => answers[usize::from(self.seen.meets(**threshold, counters))],
                    Rest::Read(counter, runs) => {
                        let value = self.seen.value(*counter, counters);
                        runs[runs.partition_point(|&(from, _)| from <= value).saturating_sub(1)].1
                    }
                    Rest::End(end, round_end) => break emit(ending(end, probability, trace, *round_end)),
                    &Rest::Hurt(side, harm, next) => {
                        break self.after_harm(
                            next,
                            probability,
                            Trace { harm: Some((side, harm)), ..trace },
                            &mut emit,
                        );
                    }
                    Rest::Roll(branches) => {
                        let branch = |&(share, rest)| (rest, probability * f64::from_bits(share), trace);
                        break open.extend(branches.iter().rev().map(branch));
                    }
                }
            }
        }
        Err(Limit::Cases)
    }

    /// A position of another table's, or of this one's, with a `change` to its state or to those in which its step ends.
    pub fn copy(
        &mut self,
        from: Option<&Branches<State>>,
        position: Position<State>,
        change: impl Fn(&mut State),
    ) -> Position<State> {
        match position {
            Position::Before(mut state) => {
                change(&mut state);
                Position::Before(state)
            }
            Position::Within(rest) => Position::Within(self.rests.copy(from.map(|from| &from.rests), rest, &change)),
        }
    }
}

fn ending<State: Clone>(
    end: &Result<State, Lost>,
    probability: f64,
    trace: Trace,
    round_end: Option<i32>,
) -> Way<State> {
    Way {
        probability,
        trace: Trace { round_end, ..trace },
        to: end.clone().map(Position::Before),
        rolled: true,
        written: 0,
    }
}
