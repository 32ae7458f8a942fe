//! Weighs the actions of a decision that the sketch has not weighed, by playing each on to states that it knows.

use smallvec::SmallVec;

use super::likeness::Traits;
use super::sketch::{Kind, Sketch};
use super::values::{Net, SpotId};
use crate::duel::{Action, Counters, Lost, Rules};
use crate::engine::branches::{Branches, Position, Way};
use crate::engine::optimal::sign;
use crate::tactic::{Duel, Player};

/// The steps that may be listed for one action.
const MOST_STEPS: u32 = 200;

pub struct Scout<'a, R: Rules> {
    duel: &'a Duel<R>,
    sketch: &'a Sketch<R>,
    table: &'a mut Branches<R::State>,
    steps: u32,
}

impl<'a, R: Rules> Scout<'a, R> {
    pub fn new(duel: &'a Duel<R>, sketch: &'a Sketch<R>, table: &'a mut Branches<R::State>) -> Scout<'a, R> {
        Scout { duel, sketch, table, steps: 0 }
    }

    /// What an action is worth to A.
    pub fn weigh(&mut self, state: &R::State, action: Action, counters: &Counters) -> f32 {
        self.steps = 0;
        self.play(&Position::Before(state.clone()), Some(action), counters, false)
    }

    /// `rolled` is whether dice were rolled on the way here.
    fn play(&mut self, from: &Position<R::State>, action: Option<Action>, counters: &Counters, rolled: bool) -> f32 {
        self.steps += 1;
        let mut ways: SmallVec<[Way<R::State>; 8]> = SmallVec::new();
        let keep = |way| ways.push(way);
        let is_listed = self.steps <= MOST_STEPS
            && match from {
                Position::Before(state) => self.table.step(&self.duel.rules, state, action, counters, 0, keep),
                Position::Within(rest) => self.table.resume(*rest, counters, keep),
            }
            .is_ok();
        if !is_listed {
            return self.worth(self.sketch.rounds[0].spot, counters);
        }
        ways.iter().map(|way| way.probability as f32 * self.follow(way, *counters, rolled || way.rolled)).sum()
    }

    fn follow(&mut self, way: &Way<R::State>, mut counters: Counters, rolled: bool) -> f32 {
        let (duel, rules, sketch) = (self.duel, &self.duel.rules, self.sketch);
        way.trace.harm.inspect(|&(side, harm)| counters.suffer(side, harm));
        let state = match (counters.fallen(), &way.to) {
            (Some(loser), _) | (None, &Err(Lost { loser, .. })) => return self.worth(Net::lost(loser), &counters),
            (None, Ok(Position::Before(state))) => rules.blur(state),
            (None, Ok(rest)) => return self.play(rest, None, &counters, rolled),
        };
        if way.trace.round_end.is_some() {
            let known = sketch.rounds.get(&state).map(|round| round.spot);
            let round = known.or_else(|| sketch.played_rounds.nearest(&Traits::of(&state)));
            return self.worth(round.expect("the first round was played"), &counters);
        }
        let position = Position::Before(state);
        let Position::Before(state) = &position else { unreachable!("it was just made") };
        let is_node = rules.is_node(state);
        // A guess at a decision within an attack is not relied on, since weighing it costs little.
        let known = sketch.entries.get(&position).filter(|it| is_node || it.decision.is_some_and(|it| it.is_weighed));
        if let Some(entry) = known {
            return self.worth(entry.spot, &counters);
        }
        let Some(side) = rules.decider(state) else { return self.play(&position, None, &counters, rolled) };
        if let Some(like) = (is_node && rolled).then(|| sketch.nodes.nearest(&Traits::of(state))).flatten() {
            return self.worth(like, &counters);
        }
        let mut worth_of = |action| self.play(&position, Some(action), &counters, rolled);
        match &duel.players[side] {
            Player::Scripted(script) => {
                script.choose(rules, state, &counters).odds().map(|(it, share)| share as f32 * worth_of(it)).sum()
            }
            _ => {
                let (sign, mut legal) = (sign(side) as f32, duel.legal(side, state, &counters));
                // Weighing every answer to every answer would take too long.
                let traits = is_node.then(|| Traits::of(state));
                let usual =
                    traits.and_then(|it| sketch.usual(&Kind::of(rules, (state, &it), side, &legal), &it, &legal));
                legal.retain(|action| usual.is_none_or(|usual| usual == *action));
                sign * legal.into_iter().map(|action| sign * worth_of(action)).fold(-1.0, f32::max)
            }
        }
    }

    fn worth(&self, spot: SpotId, counters: &Counters) -> f32 {
        self.sketch.net.worth(spot, &self.sketch.net.lattice.corners(counters))
    }
}
