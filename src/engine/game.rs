//! A duel whose every choice is settled: what the engines play.

use rand::Rng;

use super::adaptive::Adaptive;
use super::budget::{Budget, Lease, Limit};
use super::known::KnownPlay;
use super::optimal::{self, Policy};
use super::regime::Regimes;
use crate::duel::{Action, Counters, Rules, Side};
use crate::tactic::{Choice, Duel, Player};

/// A duel and, for those who have no script, how they play.
pub struct Game<R: Rules> {
    pub duel: Duel<R>,
    pub adaptive: Option<Adaptive<R>>,
    /// Best play.
    pub policy: Option<Policy<R>>,
    /// What is left to the matchup beside those two.
    pub budget: Budget,
}

impl<R: Rules> Game<R> {
    /// Also gives the leases on what it holds. Adaptive play comes first, since best play replies to it.
    pub fn settle(duel: Duel<R>, budget: &Budget) -> Result<(Game<R>, [Lease; 2]), Limit> {
        let mut first = budget.lease();
        let adaptive = duel.has_adaptive().then(|| Adaptive::solve(&duel, &mut first)).transpose()?;
        let mut game = Game { duel, adaptive, policy: None, budget: budget.beside(first.bytes()) };
        let mut second = game.budget.lease();
        game.policy = game.duel.has_optimal().then(|| optimal::solve(&game.known(), &mut second)).transpose()?;
        game.budget = game.budget.beside(second.bytes());
        Ok((game, [first, second]))
    }

    fn known(&self) -> KnownPlay<'_, R> {
        KnownPlay { duel: &self.duel, adaptive: self.adaptive.as_ref() }
    }

    /// The sets of counters within which nobody but best play changes his mind.
    pub fn regimes(&self) -> Regimes {
        self.known().regimes()
    }

    /// The actions that `side` weighed, each with its value to him: from -1 for a sure loss to 1 for a sure win.
    /// A script weighs none.
    pub fn options(&self, side: Side, state: &R::State, counters: &Counters) -> Vec<(Action, f64)> {
        match (&self.duel.players[side], &self.adaptive, &self.policy) {
            (Player::Adaptive(_), Some(adaptive), _) => adaptive
                .options(&self.duel, state, counters)
                .into_iter()
                .map(|(it, worth)| (it, worth.into()))
                .collect(),
            (Player::Optimal(_), _, Some(policy)) => policy.options(&self.duel.rules, state, counters).collect(),
            _ => Vec::new(),
        }
    }

    /// An action drawn from [`Game::choose`].
    #[inline(always)]
    pub fn draw(&self, side: Side, state: &R::State, counters: &Counters, rng: &mut impl Rng) -> Action {
        match &self.duel.players[side] {
            Player::Scripted(script) => {
                script.draw([side, side.foe()], &self.duel.rules, state, &mut { *counters }, rng)
            }
            _ => self.choose(side, state, counters).draw(rng),
        }
    }

    /// The choice of `side`, who must decide.
    #[inline(never)]
    pub fn choose(&self, side: Side, state: &R::State, counters: &Counters) -> Choice {
        match (&self.duel.players[side], &self.policy) {
            (Player::Optimal(_), Some(policy)) => Choice::Sure(policy.choose(&self.duel.rules, state, counters)),
            _ => self.known().choose(side, state, counters),
        }
    }
}
