//! Lists the edges of one row, by playing steps until each way has hurt or has reached a node.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::ends::{Ends, Target};
use crate::duel::{Action, ActionKind, Counters, Rules};
use crate::engine::branches::{Branches, Event, Events, Glance, Position, Way, Wound};
use crate::engine::budget::Limit;
use crate::engine::declared;
use crate::engine::game::Game;
use crate::engine::regime::Regimes;
use crate::tactic::{Choice, Player};

/// A row may have one edge for each so many of the ways that it may have.
const WAYS_TO_AN_EDGE: u64 = 8;

/// A way that has yet to end.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Open<State> {
    state: State,
    /// The action that was drawn for it from a mix.
    drawn: Option<Action>,
    events: Events,
    rolled: bool,
    written: u128,
}

/// The lists of one row. They are kept only to reuse their memory.
#[derive(Clone)]
pub struct Listing<State> {
    pub ends: Ends<State>,
    /// The counters that the steps and the scripts have read.
    pub glance: Glance,
    open: Vec<(Open<State>, f64)>,
    /// The ways that wait at junctions, until all that may join them have come.
    joined: IndexMap<Open<State>, f64, FxBuildHasher>,
}

impl<State: Clone + Eq + std::hash::Hash> Listing<State> {
    pub fn new() -> Listing<State> {
        Listing { ends: Ends::default(), glance: Glance::default(), open: Vec::new(), joined: IndexMap::default() }
    }

    /// Fills `ends`. `opening` is whether a position within a step lies in the first turn.
    pub fn list<R: Rules<State = State>>(
        &mut self,
        (game, regimes): (&Game<R>, &Regimes),
        table: &mut Branches<State>,
        (position, opening): (Position<State>, bool),
        counters: &Counters,
    ) -> Result<(), Limit> {
        let (last_way, most_edges) = (table.ways + table.most_ways, (table.most_ways / WAYS_TO_AN_EDGE) as usize);
        self.ends.clear();
        self.glance = Glance { counters: *counters, read: [false; 4] };
        self.open.clear();
        self.joined.clear();
        match position {
            Position::Before(state) => {
                self.open.push((Open { state, drawn: None, events: 0, rolled: false, written: 0 }, 1.0))
            }
            Position::Within(rest) => {
                table.resume(rest, counters, |way| {
                    let place = self.ends.place(Target { to: way.to, opening, written: 0 });
                    self.ends.add(way.trace, place, way.probability);
                })?;
                declared::check(game, regimes, table.seen.looks());
            }
        }
        while self.len() <= most_edges && table.ways <= last_way {
            if self.open.is_empty() {
                self.open.extend(self.joined.drain(..));
            }
            let Some((way, probability)) = self.open.pop() else { return Ok(()) };
            self.play((game, regimes), table, (way, probability), counters, most_edges)?;
        }
        Err(Limit::Cases)
    }

    fn len(&self) -> usize {
        self.ends.odds.len() + self.open.len() + self.joined.len()
    }

    /// Takes a way through one more step. It keeps no more once the lists have passed `most` entries.
    fn play<R: Rules<State = State>>(
        &mut self,
        (game, regimes): (&Game<R>, &Regimes),
        table: &mut Branches<State>,
        (way, before): (Open<State>, f64),
        counters: &Counters,
        most: usize,
    ) -> Result<(), Limit> {
        let (rules, state, mut events, mut action) = (&game.duel.rules, &way.state, way.events, None);
        if let Some(side) = rules.decider(state) {
            let choice = match (way.drawn, &game.duel.players[side]) {
                (Some(drawn), _) => Choice::Sure(drawn),
                (None, Player::Scripted(script)) => {
                    script.choose_for([side, side.foe()], rules, state, &mut self.glance)
                }
                (None, _) => game.choose(side, state, counters),
            };
            let chosen = match choice {
                Choice::Sure(chosen) => chosen,
                // A mix is one more roll, and the state comes up again with each action that can be drawn.
                mixed => {
                    let drawing = |it| Open { drawn: Some(it), rolled: true, ..way.clone() };
                    self.open.extend(mixed.odds().map(|(it, share)| (drawing(it), before * share)));
                    return Ok(());
                }
            };
            if rules.actions(side)[usize::from(chosen)].kind != ActionKind::Decline {
                events = table.journal_mut().with(events, Event::Chose(side, chosen));
            }
            declared::check_decision(game, regimes, state, chosen, counters);
            action = Some(chosen);
        }
        let opening = rules.is_opening(state);
        let keep = |Way { probability, trace, to, rolled, written }, wounds: &[Wound]| {
            let (rolled, written) = (way.rolled || rolled, way.written | written);
            // An edge runs on past a node that it reached without dice, which saves nodes. But it
            // stops where best play may choose, since each plan belongs to one node.
            let plays_best = |next: &State| game.policy.is_some() && rules.decider(next).is_some();
            let settled = trace.harm.is_some() || trace.round_end.is_some();
            let stops = |next: &State| settled || (rules.is_node(next) && (rolled || plays_best(next)));
            match to {
                _ if self.len() > most => {}
                Ok(Position::Before(state)) if !stops(&state) => {
                    let next = Open { state, drawn: None, events: trace.events, rolled, written };
                    if rules.is_junction(&next.state) {
                        *self.joined.entry(next).or_default() += before * probability;
                    } else {
                        self.open.push((next, before * probability));
                    }
                }
                _ => {
                    let place = self.ends.place(Target { to, opening, written });
                    trace.run(probability, wounds).for_each(|(trace, odds)| self.ends.add(trace, place, before * odds));
                }
            }
        };
        table.step_in_runs(rules, state, action, counters, events, keep)?;
        self.glance.note(&table.seen);
        declared::check(game, regimes, table.seen.looks());
        Ok(())
    }
}
