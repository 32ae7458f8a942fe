//! A duel whose every choice is settled: what the engines play.

use super::budget::Budget;
use super::optimal::Policy;
use crate::duel::{Counters, Rules, Side};
use crate::tactic::{Choice, Duel, Player};

/// A duel and, for those who play their best, how they do.
pub struct Game<R: Rules> {
    pub duel: Duel<R>,
    pub policy: Option<Policy<R>>,
    /// What is left to the matchup beside its policy.
    pub budget: Budget,
}

impl<R: Rules> Game<R> {
    /// The choice of `side`, who must decide.
    pub fn choose(&self, side: Side, state: &R::State, counters: &Counters) -> Choice {
        match (&self.duel.players[side], &self.policy) {
            (Player::Scripted(script), _) => script.choose(&self.duel.rules, state, counters),
            (Player::Optimal(_), Some(policy)) => Choice::Sure(policy.choose(&self.duel.rules, state, counters)),
            (Player::Optimal(_), None) | (Player::Adaptive(_), _) => unreachable!("`prepare` solves best play"),
        }
    }
}
