//! The players whose choices are known before best play is solved: those with a script, and those who adapt.

use super::adaptive::Adaptive;
use super::regime::Regimes;
use crate::duel::{Counters, Rules, Side};
use crate::tactic::{Choice, Duel, Player};

pub struct KnownPlay<'a, R: Rules> {
    pub duel: &'a Duel<R>,
    pub adaptive: Option<&'a Adaptive<R>>,
}

impl<R: Rules> KnownPlay<'_, R> {
    /// The sets of counters within which none of them changes his mind.
    pub fn regimes(&self) -> Regimes {
        let mut regimes = Regimes::of(self.duel);
        self.adaptive.into_iter().flat_map(Adaptive::borders).for_each(|border| regimes.add(border));
        regimes
    }

    /// The choice of `side`, who must decide and is one of them.
    #[inline]
    pub fn choose(&self, side: Side, state: &R::State, counters: &Counters) -> Choice {
        match (&self.duel.players[side], self.adaptive) {
            (Player::Scripted(script), _) => script.choose(&self.duel.rules, state, counters),
            (Player::Adaptive(_), Some(adaptive)) => Choice::Sure(adaptive.choose(self.duel, state, counters)),
            _ => unreachable!("his choices are not known"),
        }
    }
}
