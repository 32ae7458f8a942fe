//! How one matchup comes out.

use crate::duel::Side;
use crate::scenario::expect::{Metric, Outcome};
use crate::stats::{Basis, Estimate, Interval, TOLERANCE, Tally, Weight};

/// Who wins a matchup and how soon, and what that rests on.
#[derive(Clone, Copy, Debug)]
pub struct Odds {
    pub outcome: Outcome,
    pub basis: Basis,
    /// Of a duel's length, from duel to duel.
    rounds_variance: f64,
    max_rounds: u32,
    /// The matchup's, unless the odds were read from a result.
    fingerprint: Option<u64>,
}

/// The few sums of a tally from which its odds follow. They are all that is remembered of a sample.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums {
    /// A's wins, B's wins and the draws; then the rounds of the decided duels, and their squares.
    sums: [f64; 5],
    pub duels: u64,
}

impl Sums {
    fn of<W: Weight>(tally: &Tally<W>, real: impl Fn(W) -> f64) -> [f64; 5] {
        let [win_a, win_b, draws] = [Some(Side::A), Some(Side::B), None].map(|winner| real(tally.wins(winner)));
        let rounds = (0u32..).zip(&tally.rounds.weights);
        let squares = rounds.map(|(round, &weight)| f64::from(round).powi(2) * real(weight)).sum();
        [win_a, win_b, draws, real(tally.rounds.sum), squares]
    }

    pub fn plus(self, more: &Tally<u128>) -> Sums {
        let added = Sums::of(more, |count| count as f64);
        let duels = self.duels + more.weight(|_| true) as u64;
        Sums { sums: std::array::from_fn(|at| self.sums[at] + added[at]), duels }
    }

    pub fn odds(self, max_rounds: u32) -> Odds {
        Odds::from_sums(self.sums, Basis::Duels(self.duels), max_rounds)
    }
}

impl Odds {
    pub fn of(tally: &Tally<f64>, basis: Basis, max_rounds: u32) -> Odds {
        Odds::from_sums(Sums::of(tally, |weight| weight), basis, max_rounds)
    }

    fn from_sums(sums: [f64; 5], basis: Basis, max_rounds: u32) -> Odds {
        let [win_a, win_b, draw, rounds, squares] = sums.map(|sum| sum / basis.total_weight());
        let [win_a, win_b, draw] = [win_a, win_b, draw].map(|share| share.min(1.0));
        // A draw lasts to the limit.
        let limit = f64::from(max_rounds);
        let mean_rounds = rounds + draw * limit;
        let rounds_variance = (squares + draw * limit * limit - mean_rounds * mean_rounds).max(0.0);
        let outcome = Outcome { win_a, win_b, draw, mean_rounds };
        Odds { outcome, basis, rounds_variance, max_rounds, fingerprint: None }
    }

    /// The odds as those of the matchup with this fingerprint.
    pub fn of_matchup(self, fingerprint: u64) -> Odds {
        Odds { fingerprint: Some(fingerprint), ..self }
    }

    /// The same odds, as if a sample had at least this many duels.
    pub fn resting_on(self, duels: u64) -> Odds {
        Odds { basis: self.basis.duels().map_or(self.basis, |own| Basis::Duels(own.max(duels))), ..self }
    }

    pub fn estimate(&self, metric: Metric, side: Side) -> Estimate {
        let value = metric.of(&self.outcome, side);
        match metric {
            Metric::Score | Metric::Loss => Estimate::score(value, self.outcome.draw, self.basis),
            Metric::Win | Metric::Draw | Metric::FirstTurnKill | Metric::Use => Estimate::share(value, self.basis),
            Metric::MeanRounds => {
                Estimate::within(Interval(1.0, self.max_rounds.into()), value, self.rounds_variance, self.basis)
            }
        }
    }

    pub fn score(&self, side: Side) -> Estimate {
        self.estimate(Metric::Score, side)
    }

    /// Whether the two matchups are known to play alike, so that their true difference is 0.
    pub fn is_alike(&self, other: &Odds) -> bool {
        self.fingerprint.is_some() && self.fingerprint == other.fingerprint
    }

    /// What `side` scores more than he did `before`. The two samples share their dice, which in practice brings them
    /// closer than the estimate allows for.
    pub fn gain(&self, before: &Odds, side: Side) -> Estimate {
        if self.is_alike(before) { Estimate::exactly(0.0) } else { self.score(side).minus(before.score(side)) }
    }

    /// Whether two answers to one request, on the same dice, show no trace of a difference.
    pub fn went_the_same(&self, other: &Odds) -> bool {
        let figures = |it: &Odds| [it.outcome.win_a, it.outcome.win_b, it.outcome.mean_rounds];
        figures(self).into_iter().zip(figures(other)).all(|(x, y)| (x - y).abs() <= TOLERANCE)
    }
}
