//! All that a metric can be read from: a matchup's odds and, where a metric needs it, how its fighters played.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::duel::{BySide, Side};
use crate::evaluator::{Error, Inquiry, Odds, Request};
use crate::scenario::expect::Metric;
use crate::stats::{Estimate, Tally};

#[derive(Clone, Debug)]
pub struct Observed {
    pub odds: Odds,
    conduct: Option<Arc<BySide<Conduct>>>,
}

/// How one side played. Each figure is a mean over the duels.
#[derive(Debug)]
struct Conduct {
    goes_first: f64,
    first_turn_kills: f64,
    moves: BTreeMap<String, f64>,
    /// How many separate draws of a move one duel is worth.
    draws_a_duel: f64,
}

impl Observed {
    /// Odds are remembered and a tally is not, so one is taken only where it `is_needed`.
    pub fn ask(inquiry: &Inquiry<'_>, request: &Request, is_needed: bool) -> Result<Observed, Error> {
        if !is_needed {
            return Ok(Observed { odds: inquiry.odds(request)?, conduct: None });
        }
        let (matchup, (tally, basis)) = (inquiry.matchup, inquiry.tally(request)?);
        let basis = basis.tolerant();
        let odds = Odds::of(&tally, basis, matchup.max_rounds).of_matchup(matchup.fingerprint());
        let moves = matchup.teams.0.each_ref().map(|team| team.moves());
        Ok(Observed::of(&tally, odds, matchup.max_rounds, |side, name| moves[side as usize].contains(name)))
    }

    /// `is_move` tells a side's moves from its other actions.
    pub fn of(tally: &Tally<f64>, odds: Odds, max_rounds: u32, is_move: impl Fn(Side, &str) -> bool) -> Observed {
        let a_duel = |weight: f64| weight / odds.basis.total_weight();
        let decided = tally.rounds.weights.len() as f64 * f64::from(tally.rounds.width.max(1));
        let longest = if odds.outcome.draw > 0.0 { max_rounds.into() } else { decided };
        let conduct = |side: Side| {
            let moves = tally.fighters[side].actions.iter().filter(|(name, _)| is_move(side, name));
            let moves: BTreeMap<String, f64> = moves.map(|(name, &uses)| (name.clone(), a_duel(uses))).collect();
            Conduct {
                goes_first: a_duel(tally.weight(|it| it.first == side)),
                first_turn_kills: a_duel(tally.weight(|it| it.first == side && it.winner == Some(side) && it.opening)),
                // At worst all the moves of a duel are the same, and the long duels outweigh the others. Rounds
                // differ in their number of moves too, which the half allows for.
                draws_a_duel: (odds.outcome.mean_rounds / longest / 2.0).min(moves.values().sum()),
                moves,
            }
        };
        Observed { odds, conduct: Some(Arc::new(BySide::from_fn(conduct))) }
    }

    /// The same, as if a sample had at least this many duels.
    pub fn resting_on(&self, duels: u64) -> Observed {
        Observed { odds: self.odds.resting_on(duels), conduct: self.conduct.clone() }
    }

    /// `used` is the move of a [`Metric::Use`]. Whoever never goes first kills nobody, and a share of no moves is 0.
    pub fn estimate(&self, metric: Metric, used: Option<&str>, side: Side) -> Estimate {
        if !metric.needs_a_tally() {
            return self.odds.estimate(metric, side);
        }
        let his = &self.conduct.as_ref().expect("a tally was asked for")[side];
        let (part, whole, draws) = match metric {
            Metric::Use => {
                let uses = used.and_then(|name| his.moves.get(name)).copied().unwrap_or(0.0);
                (uses, his.moves.values().sum(), his.draws_a_duel)
            }
            _ => (his.first_turn_kills, his.goes_first, his.goes_first),
        };
        match whole > 0.0 {
            true => Estimate::share(part / whole, self.odds.basis.part(draws)),
            false => Estimate::share(0.0, self.odds.basis),
        }
    }
}
