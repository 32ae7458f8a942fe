//! One fight of a crowd.

use std::sync::Arc;

use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use super::exchanges::Exchange;
use super::ranks::{Body, Ranks};
use crate::duel::{Action, Exchanges, Place};
use crate::engine::budget::{Budget, Limit};
use crate::engine::roll::{Clock, Defeat, End, Observer, RealTable};
use crate::tactic::{Crowd, Player};

/// A crowd whose every choice is settled.
pub struct Game<R: Exchanges> {
    pub crowd: Crowd<R>,
    /// For each kind who plays adaptively, against each kind of foe.
    pub exchanges: FxHashMap<[u8; 2], Arc<Exchange<R::Duel>>>,
    pub budget: Budget,
}

/// A fight under way. One of these serves for fight after fight.
pub struct Fray<R: Exchanges> {
    pub state: R::State,
    pub ranks: Ranks,
    clock: Clock,
    first: Place,
}

impl<R: Exchanges> Fray<R> {
    /// It is yet to begin.
    pub fn new() -> Fray<R> {
        Fray { state: R::State::default(), ranks: Ranks::default(), clock: Clock::new(0, 0), first: Place(0) }
    }
}

impl<R: Exchanges> Game<R> {
    pub fn begin(&self, fray: &mut Fray<R>, rng: &mut Xoshiro256PlusPlus, observer: &mut impl Observer<Place>) {
        let (Crowd { rules, sizes, max_rounds, .. }, seats) = (&self.crowd, self.crowd.seats());
        let Fray { state, ranks, clock, first } = fray;
        (ranks.standing, *clock) = (*sizes, Clock::new(*max_rounds, seats.len()));
        for seat in self.crowd.seats() {
            let vitals = self.crowd.roll_vitals(seat, rng);
            let (side, kind) = (self.crowd.side(seat), self.crowd.kind(seat));
            ranks.bodies[seat] = Body { vitals, start: vitals[0], side, kind, is_down: false };
        }
        *first = RealTable { rng, vitals: ranks, observer, clock }.open(rules, seats.len(), state);
    }

    /// Plays a step with dice, unless a table has just `played` in its place, and then moves on if the exchange is over.
    /// It gives the fight's end, once that has come. `chose` hears of every choice that it makes.
    #[inline(always)]
    pub fn go_on(
        &self,
        Fray { state, ranks, clock, first }: &mut Fray<R>,
        played: Option<Result<(), Defeat>>,
        (rng, observer): (&mut Xoshiro256PlusPlus, &mut impl Observer<Place>),
        chose: &mut impl FnMut(Place, Action),
    ) -> Result<Option<End<Place>>, Limit> {
        let (rules, table) = (&self.crowd.rules, &mut RealTable { rng, vitals: ranks, observer, clock });
        let mut played = played.unwrap_or_else(|| self.step(state, table, chose));
        if played.is_ok() && rules.is_over(state) {
            let opening = rules.is_opening(state);
            played = rules.move_on(state, table).map_err(|lost| Defeat { lost, opening });
        }
        table.clock.count(*first, played)
    }

    /// Plays one step with dice.
    #[inline(never)]
    fn step<O: Observer<Place>>(
        &self,
        state: &mut R::State,
        table: &mut RealTable<'_, Ranks, O>,
        chose: &mut impl FnMut(Place, Action),
    ) -> Result<(), Defeat> {
        let rules = &self.crowd.rules;
        table.step(rules, state, |seat, state, table| {
            let pair = [seat, rules.foe(state)];
            let action = match self.crowd.player(pair) {
                Player::Scripted(script) => script.draw(pair, rules, state, table.vitals, table.rng),
                Player::Adaptive(_) => self.exchanges[&self.crowd.kinds(pair)].choose(pair, rules, state, table.vitals),
                Player::Optimal(_) => unreachable!("`prepare` refuses best play"),
            };
            chose(seat, action);
            action
        })
    }
}
