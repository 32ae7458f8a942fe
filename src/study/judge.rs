//! The one judge of a claim, for `check`, `run` and `tune`.

use serde::Serialize;

use crate::duel::Side;
use crate::evaluator::Odds;
use crate::scenario::MAX_DUELS;
use crate::scenario::expect::{Bounds, Claim, Metric};
use crate::stats::sequential::Risk;
use crate::stats::{Basis, Interval, TOLERANCE, rounded};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    /// The figure is within noise of a bound.
    Undecided,
    Fail,
}

/// A claim, with the bounds that its figure must keep.
pub struct Aim {
    pub claim: Claim,
    pub metric: Metric,
    pub bounds: Bounds,
    /// A figure that is known without playing, such as a baseline's, and is taken off.
    pub less: f64,
}

/// The odds of each matchup, by its number, where it has been played.
pub type Known<'a> = &'a [Option<Odds>];

/// The figure behind a verdict.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Measure {
    /// The metric from `a`'s side, or its change.
    pub figure: f64,
    /// All of a file's intervals hold together, at its confidence.
    pub interval: Interval,
    /// How far the figure lies outside its bounds.
    pub miss: f64,
    pub draw: f64,
    /// The largest sample behind it, unless it is exact.
    #[serde(rename = "duels")]
    pub basis: Basis,
    /// For an undecided one: about how many would settle it, unless the figure sits on its bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duels_needed: Option<u64>,
}

impl Aim {
    /// The figure that it bounds, given the metric of each matchup from either side.
    pub fn figure(&self, metric: impl Fn(usize, Side) -> f64) -> f64 {
        self.claim.mean(&metric) - self.claim.before.map_or(self.less, |at| metric(at, self.claim.side))
    }

    /// Nothing unless all of its matchups have been played.
    pub fn judge(&self, known: Known<'_>, risk: Risk) -> Option<(Verdict, Measure)> {
        let all: Vec<Odds> = self.claim.matchups().map(|at| *known.get(at)?).collect::<Option<_>>()?;
        let odds = |at: usize| known[at].expect("each of its matchups has been played");
        // A level that changes nothing gains exactly nothing, which no sample could show.
        let is_nil = self.claim.before.is_some_and(|at| all.iter().all(|it| it.is_alike(&odds(at))));
        let figure = if is_nil { 0.0 } else { self.figure(|at, side| self.metric.of(&odds(at).outcome, side)) };
        let duels = all.iter().filter_map(|it| it.basis.duels()).max().filter(|_| !is_nil);

        // As it would be, were the same figures to rest on at least so many duels. The matchups' intervals are added
        // outright, since each matchup may have stopped at a look of its own.
        let interval_at = |duels: u64| {
            let of = |at: usize, side| risk.interval(odds(at).resting_on(duels).estimate(self.metric, side));
            let off = self.claim.before.map_or(Interval(self.less, self.less), |at| of(at, self.claim.side));
            let (low, high) = (self.claim.mean(|at, side| of(at, side).0), self.claim.mean(|at, side| of(at, side).1));
            if is_nil { Interval(0.0, 0.0) } else { Interval(low - off.1, high - off.0) }
        };
        let interval = interval_at(0);
        let verdict = self.verdict(interval);
        // A figure that sits on its bound comes within the tolerance in the end, which settles nothing.
        let may_settle =
            verdict == Verdict::Undecided && ![self.bounds.min, self.bounds.max].contains(&Some(rounded(figure)));
        // Steps of 1, 2 and 5: the figure is too uncertain for more.
        let larger = (0..12).flat_map(|power| [2, 5, 10].map(|step| step * 10u64.pow(power)));
        let mut larger = larger.filter(|&more| may_settle && Some(more) > duels && more <= MAX_DUELS);
        let measure = Measure {
            figure: rounded(figure),
            interval: Interval(rounded(interval.0), rounded(interval.1)),
            miss: rounded(self.bounds.miss(figure)),
            draw: rounded(self.claim.mean(|at, _| odds(at).outcome.draw)),
            basis: duels.map_or(Basis::CERTAIN, Basis::Duels),
            duels_needed: larger.find(|&more| self.verdict(interval_at(more)) != verdict),
        };
        Some((verdict, measure))
    }

    fn verdict(&self, Interval(low, high): Interval) -> Verdict {
        let min = self.bounds.min.map_or(f64::NEG_INFINITY, |min| min - TOLERANCE);
        let max = self.bounds.max.map_or(f64::INFINITY, |max| max + TOLERANCE);
        if high < min || low > max {
            Verdict::Fail
        } else if low >= min && high <= max {
            Verdict::Pass
        } else {
            Verdict::Undecided
        }
    }
}

/// Shares the risk of a wrong verdict among the figures of the matchups that are sampled, and among the `looks` at them.
pub fn shared_risk<'a>(
    aims: impl IntoIterator<Item = &'a Aim>,
    confidence: f64,
    is_sampled: impl Fn(usize) -> bool,
    looks: usize,
) -> Risk {
    let figures = aims.into_iter().flat_map(|Aim { claim, metric, .. }| {
        let before = claim.before.map(|matchup| (matchup, claim.side));
        claim.seats().chain(before).map(|(matchup, side)| (matchup, *metric as u8, side))
    });
    let sampled: rustc_hash::FxHashSet<_> = figures.filter(|figure| is_sampled(figure.0)).collect();
    Risk::shared(confidence, sampled.len(), looks)
}
