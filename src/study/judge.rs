//! The one judge of a claim, for `check`, `run` and `tune`.

use serde::Serialize;

use super::observed::Observed;
use crate::duel::Side;
use crate::scenario::MAX_DUELS;
use crate::scenario::expect::{Bounds, Claim, Metric};
use crate::stats::sequential::Risk;
use crate::stats::{Basis, Estimate, Interval, TOLERANCE, rounded};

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

/// What each matchup showed, by its number, where it has been played.
pub type Known<'a> = &'a [Option<Observed>];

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
    /// Its metric in one matchup.
    pub fn estimate(&self, observed: &Observed, side: Side) -> Estimate {
        observed.estimate(self.metric, self.claim.used.as_deref(), side)
    }

    /// Nothing unless all of its matchups have been played.
    pub fn judge(&self, known: Known<'_>, risk: Risk) -> Option<(Verdict, Measure)> {
        let Aim { claim, less, .. } = self;
        let all: Vec<&Observed> = claim.matchups().map(|at| known.get(at)?.as_ref()).collect::<Option<_>>()?;
        let seen = |at: usize| known[at].as_ref().expect("each of its matchups has been played");
        let odds = |at: usize| &seen(at).odds;
        // What changes nothing gains exactly nothing, which no sample could show.
        let is_same = |((at, _), (before, _))| at == before || odds(at).is_alike(odds(before));
        let is_nil = claim.before.is_some() && claim.seats().zip(claim.befores()).all(is_same);
        let value = |at: usize, side| self.estimate(seen(at), side).value;
        let figure = if is_nil { 0.0 } else { claim.mean(value) - claim.mean_before(value).unwrap_or(*less) };
        let duels = all.iter().filter_map(|it| it.odds.basis.duels()).max().filter(|_| !is_nil);

        // As it would be, were the same figures to rest on at least so many duels. The matchups' intervals are added
        // outright, since each matchup may have stopped at a look of its own.
        let interval_at = |duels: u64| {
            let of = |at: usize, side| risk.interval(self.estimate(&seen(at).resting_on(duels), side));
            let (low, high) = (|at, side| of(at, side).0, |at, side| of(at, side).1);
            let off = Interval(claim.mean_before(low).unwrap_or(*less), claim.mean_before(high).unwrap_or(*less));
            if is_nil { Interval(0.0, 0.0) } else { Interval(claim.mean(low) - off.1, claim.mean(high) - off.0) }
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
            draw: rounded(claim.mean(|at, _| odds(at).outcome.draw)),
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
        claim.seats().chain(claim.befores()).map(|(matchup, side)| (matchup, *metric as u8, side, &claim.used))
    });
    let sampled: rustc_hash::FxHashSet<_> = figures.filter(|figure| is_sampled(figure.0)).collect();
    Risk::shared(confidence, sampled.len(), looks)
}

/// For each of so many matchups, whether any of the aims needs its whole tally.
pub fn tallied<'a>(aims: impl IntoIterator<Item = &'a Aim>, matchups: usize) -> Vec<bool> {
    let mut is_needed = vec![false; matchups];
    let needy = aims.into_iter().filter(|aim| aim.metric.needs_a_tally());
    needy.flat_map(|aim| aim.claim.matchups()).for_each(|at| is_needed[at] = true);
    is_needed
}
