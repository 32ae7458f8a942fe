//! Patterns for the first part of a row: the exchange, up to where the turn passes.
//!
//! Passing the turn asks much of the supplies, so a whole row is a pattern for few others. But nearly all the ways lie in
//! the exchange, which asks little. So that is listed once, and each row plays only the step after it.

use std::hash::Hash;
use std::sync::Arc;

use smallvec::SmallVec;

use super::ends::{Ends, Target};
use super::listing::Listing;
use super::patterns::{Filling, Patterns, resupply};
use crate::duel::{Counters, Rules, Usage};
use crate::engine::branches::{Branches, Glance, Position, Trace, Way};
use crate::engine::budget::Limit;
use crate::engine::game::Game;
use crate::engine::regime::Regimes;

/// One exchange.
struct Listed<State> {
    ends: Ends<State>,
    /// How many ways it took to list, and what it used of the state and of the counters.
    ways: u64,
    usage: Usage,
    read: [bool; 4],
}

#[derive(Clone)]
pub struct ExchangePatterns<State> {
    /// Each has a place in `listed`.
    patterns: Patterns<State, usize>,
    listed: Vec<Arc<Listed<State>>>,
    listed_bytes: u64,
}

impl<State: Clone + Eq + Hash> ExchangePatterns<State> {
    pub fn new() -> ExchangePatterns<State> {
        ExchangePatterns { patterns: Patterns::new(), listed: Vec::new(), listed_bytes: 0 }
    }

    pub fn bytes(&self) -> u64 {
        self.patterns.bytes() + self.listed_bytes
    }

    /// Does as [`Listing::list`] does from a `state`, which is a `blank` with this `filling`. It counts as many ways.
    pub fn list<R: Rules<State = State>>(
        &mut self,
        (game, regimes): (&Game<R>, &Regimes),
        (table, listing): (&mut Branches<State>, &mut Listing<State>),
        (state, blank, filling): (State, &State, Filling),
        counters: &Counters,
    ) -> Result<(), Limit> {
        let (rules, before) = (&game.duel.rules, table.ways);
        let (at, more) = match self.patterns.find(blank, filling) {
            Some(pattern) => (pattern.row, pattern.more_in(filling)),
            None => {
                let list =
                    |table: &mut _| listing.list((game, regimes), table, (Position::Before(state), false), counters);
                let (listed, usage) = Usage::of(|| table.pausing(list));
                listed?;
                let (ends, read) = (listing.ends.clone(), listing.glance.read);
                self.patterns.add(blank.clone(), filling, (usage, regimes.mask(read)), self.listed.len());
                self.listed_bytes += ends.bytes() + size_of::<Listed<State>>() as u64;
                self.listed.push(Arc::new(Listed { ends, ways: table.ways - before, usage, read }));
                (self.listed.len() - 1, [0; 2])
            }
        };
        let exchange = &self.listed[at];
        exchange.usage.note(more);
        listing.glance = Glance { counters: *counters, read: exchange.read };
        listing.ends.clear();
        let mut places = SmallVec::<[(u32, Option<i32>); 8]>::new();
        for Target { to, opening, written } in &exchange.ends.targets {
            let to = to.clone().map(|position| table.copy(None, position, |state| resupply(rules, state, more)));
            let (to, round_end) = match &to {
                Ok(Position::Before(state)) if rules.is_over(state) => {
                    let way = move_on(rules, table, state, &mut listing.glance)?;
                    (way.to, way.trace.round_end)
                }
                _ => (to, None),
            };
            places.push((listing.ends.place(Target { to, opening: *opening, written: *written }), round_end));
        }
        for (&(trace, target), &probability) in &exchange.ends.odds {
            let (place, round_end) = places[target as usize];
            listing.ends.add(Trace { round_end: trace.round_end.or(round_end), ..trace }, place, probability);
        }
        table.ways = before + exchange.ways;
        Ok(())
    }
}

/// The step after an exchange.
fn move_on<R: Rules>(
    rules: &R,
    table: &mut Branches<R::State>,
    state: &R::State,
    glance: &mut Glance,
) -> Result<Way<R::State>, Limit> {
    let mut last = None;
    table.step(rules, state, None, &glance.counters, 0, |way| last = Some(way))?;
    glance.note(&table.seen);
    let is_quiet = |way: &Way<_>| !way.rolled && matches!(way.trace, Trace { events: 0, harm: None, .. });
    Ok(last.filter(is_quiet).expect("the step after an exchange does no more than end the round"))
}
