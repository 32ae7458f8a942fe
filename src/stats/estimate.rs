//! A figure and what it rests on: the one form in which exact and sampled numbers are compared, averaged and shown.
//!
//! An [`Estimate`] has no interval of its own, since that depends on how many figures a reader is told at once.
//! A [`Confidence`] gives it one, and so makes a [`Figure`].

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Interval, normal_quantile};

/// Two exact figures that differ by no more than this are the same.
pub const TOLERANCE: f64 = 1e-9;

/// Rounds a figure for storing: to 12 decimals, which are the same on any machine.
pub fn rounded(figure: f64) -> f64 {
    (figure * 1e12).round() / 1e12 + 0.0
}

/// What a figure rests on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    /// A sample of this many duels.
    Duels(u64),
    /// A solver, none of whose probabilities is off by more than `error`.
    Exact { error: f64 },
}

impl Basis {
    pub const CERTAIN: Basis = Basis::Exact { error: 0.0 };

    /// A solver's figure. An error that lies within the tolerance counts as none.
    pub fn solved(error: f64) -> Basis {
        if error <= TOLERANCE { Basis::CERTAIN } else { Basis::Exact { error } }
    }

    /// The same, as odds take it: a solver's error that lies within the tolerance counts as none.
    pub fn tolerant(self) -> Basis {
        if let Basis::Exact { error } = self { Basis::solved(error) } else { self }
    }

    /// As files record it: 0 `duels` mean an exact figure, whose `interval` is then the solver's error bound.
    pub fn stored(duels: u64, interval: Interval) -> Basis {
        if duels == 0 { Basis::Exact { error: interval.half_width() } } else { Basis::Duels(duels) }
    }

    /// The size of the sample, if it is one.
    pub fn duels(self) -> Option<u64> {
        if let Basis::Duels(duels) = self { Some(duels) } else { None }
    }

    pub fn is_exact(self) -> bool {
        self.duels().is_none()
    }

    /// What a tally's weights add up to: the duels, or a probability of 1.
    pub fn total_weight(self) -> f64 {
        self.duels().map_or(1.0, |duels| duels as f64)
    }

    /// The basis of a figure about some of the duels only, such as those in which A went first. `share` is above 0.
    pub fn part(self, share: f64) -> Basis {
        match self {
            Basis::Duels(duels) => Basis::Duels(((duels as f64 * share).round() as u64).max(1)),
            Basis::Exact { error } => Basis::Exact { error: error / share },
        }
    }
}

/// As files record it: the number of duels, or 0.
impl Serialize for Basis {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.duels().unwrap_or(0))
    }
}

/// A mean over duels, or a mean or difference of such means.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    /// The values that the truth could have at all.
    pub(super) range: Interval,
    /// The smallest sample behind it.
    pub(super) duels: Option<u64>,
    /// The square of its standard error, as the samples show it.
    pub(super) variance: f64,
    /// How far one duel of each sample can move it, added in squares. A sample in which one side always won shows no
    /// variance, and this is then all that tells how little a few duels prove.
    grain: f64,
    /// The solvers' error bounds, added up.
    pub(super) error: f64,
}

impl Estimate {
    /// A number that is known for certain.
    pub fn exactly(value: f64) -> Estimate {
        Estimate::share(value, Basis::CERTAIN)
    }

    /// The share of the duels in which something happened.
    pub fn share(share: f64, basis: Basis) -> Estimate {
        Estimate::score(share, 0.0, basis)
    }

    /// A score. The share of `draws`, which each count a half, makes it steadier than a plain share.
    pub fn score(score: f64, draws: f64, basis: Basis) -> Estimate {
        let score = score.clamp(0.0, 1.0);
        Estimate::within(Interval(0.0, 1.0), score, (score * (1.0 - score) - draws / 4.0).max(0.0), basis)
    }

    /// The mean of a number that lies within `range` in every duel, and has this `variance` from duel to duel.
    pub fn within(range: Interval, value: f64, variance: f64, basis: Basis) -> Estimate {
        let (variance, grain, error) = match basis {
            Basis::Duels(duels) => (variance / duels as f64, ((range.1 - range.0) / duels as f64).powi(2), 0.0),
            Basis::Exact { error } => (0.0, 0.0, error * range.1),
        };
        Estimate { value, range, duels: basis.duels(), variance, grain, error }
    }

    /// A change of score that is the mean of so many small terms that its standard error tells all.
    pub fn normal(value: f64, standard_error: f64, duels: u64) -> Estimate {
        let variance = standard_error * standard_error;
        Estimate { value, range: Interval(-1.0, 1.0), duels: Some(duels), variance, grain: 0.0, error: 0.0 }
    }

    /// The mean of figures from different samples. With none, it is exactly 0.
    pub fn mean(parts: impl IntoIterator<Item = Estimate>) -> Estimate {
        Estimate::mean_by_sample(parts.into_iter().enumerate()).unwrap_or(Estimate::exactly(0.0))
    }

    /// The mean of figures that each come with the number of their sample. The errors of different samples partly
    /// cancel, but those of one sample that is counted twice do not.
    pub fn mean_by_sample(parts: impl IntoIterator<Item = (usize, Estimate)>) -> Option<Estimate> {
        let (mut samples, mut count) = (BTreeMap::<usize, Estimate>::new(), 0.0);
        for (sample, part) in parts {
            let outright = |x: f64, y: f64| (x.sqrt() + y.sqrt()).powi(2);
            samples.entry(sample).and_modify(|sum| *sum = sum.plus(part, outright)).or_insert(part);
            count += 1.0;
        }
        Some(samples.into_values().reduce(|sum, part| sum.plus(part, |x, y| x + y))?.divided_by(count))
    }

    /// The difference from a figure of another sample.
    pub fn minus(self, other: Estimate) -> Estimate {
        self.plus(other.divided_by(-1.0), |x, y| x + y)
    }

    /// How far it lies from a number, on either side.
    pub fn distance_from(self, number: f64) -> Estimate {
        Estimate { value: (self.value - number).abs(), range: Interval(0.0, self.range.1 - self.range.0), ..self }
    }

    pub fn is_exact(self) -> bool {
        self.duels.is_none()
    }

    /// It is 0 only for an exact figure, and not for a sample that one side always won.
    pub fn standard_error(self) -> f64 {
        (self.variance + self.grain).sqrt()
    }

    /// The usual 95% interval on one share or score (Wilson's), or the solver's error bound. It is for showing beside
    /// the figure. A statement about figures needs a [`Confidence`].
    pub fn shown(self) -> Figure {
        let (z, Interval(least, most)) = (normal_quantile(0.05), self.range);
        let pull = z * z * self.grain.sqrt() / (most - least);
        let centre = (self.value + pull * least.midpoint(most)) / (1.0 + pull);
        let half = z * (self.variance + z * z * self.grain / 4.0).sqrt() / (1.0 + pull) + self.error;
        self.between((centre - half).min(self.value), (centre + half).max(self.value))
    }

    fn between(self, low: f64, high: f64) -> Figure {
        let interval = Interval(rounded(low.max(self.range.0)), rounded(high.min(self.range.1)));
        Figure { value: rounded(self.value), interval, is_exact: self.is_exact() }
    }

    /// `add` combines two variances.
    fn plus(self, other: Estimate, add: fn(f64, f64) -> f64) -> Estimate {
        Estimate {
            value: self.value + other.value,
            range: Interval(self.range.0 + other.range.0, self.range.1 + other.range.1),
            duels: self.duels.into_iter().chain(other.duels).min(),
            variance: add(self.variance, other.variance),
            grain: add(self.grain, other.grain),
            error: self.error + other.error,
        }
    }

    fn divided_by(self, divisor: f64) -> Estimate {
        let (one, other) = (self.range.0 / divisor, self.range.1 / divisor);
        Estimate {
            value: self.value / divisor,
            range: Interval(one.min(other), one.max(other)),
            duels: self.duels,
            variance: self.variance / (divisor * divisor),
            grain: self.grain / (divisor * divisor),
            error: self.error / divisor.abs(),
        }
    }
}

/// How sure a study's or a report's statements are: 95%, for all of its figures together.
#[derive(Clone, Copy, Debug)]
pub struct Confidence {
    /// The standard errors that an interval reaches each way.
    z: f64,
}

impl Confidence {
    pub const LEVEL: f64 = 0.95;

    /// For this many figures, which share the risk equally (Bonferroni).
    pub fn among(figures: usize) -> Confidence {
        Confidence { z: normal_quantile((1.0 - Confidence::LEVEL) / figures.max(1) as f64) }
    }

    /// How far the truth may lie from an estimate, either way. With many duels this is `z` standard errors. With few
    /// duels or rare events the normal curve is far too hopeful, and the terms in the grain make up for that, as in
    /// Bernstein's inequality.
    pub fn reach(self, estimate: Estimate) -> f64 {
        let lean = self.z * self.z * estimate.grain.sqrt() / 2.0;
        (self.z * self.z * estimate.variance + lean * lean).sqrt() + lean + estimate.error
    }

    pub fn figure(self, estimate: Estimate) -> Figure {
        let reach = self.reach(estimate) + 2.0 * TOLERANCE;
        estimate.between(estimate.value - reach, estimate.value + reach)
    }
}

/// An estimate with its interval, as records store it and pages show it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figure {
    pub value: f64,
    pub interval: Interval,
    #[serde(skip)]
    pub is_exact: bool,
}

impl Figure {
    pub fn is_above(self, number: f64) -> bool {
        self.interval.0 > number
    }

    pub fn is_below(self, number: f64) -> bool {
        self.interval.1 < number
    }

    /// 1 if it is surely above the number, -1 if surely below, and else 0.
    pub fn beside(self, number: f64) -> i32 {
        i32::from(self.is_above(number)) - i32::from(self.is_below(number))
    }

    /// The other side's score.
    pub fn of_the_foe(self) -> Figure {
        let [value, low, high] = [self.value, self.interval.1, self.interval.0].map(|score| rounded(1.0 - score));
        Figure { value, interval: Interval(low, high), ..self }
    }

    /// Whether it is surely further from 0 than the other.
    pub fn outweighs(self, other: Figure) -> bool {
        let Interval(low, high) = self.interval;
        low.max(-high) > other.interval.1.max(-other.interval.0)
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, Discrete};

    use super::*;

    fn chances(truth: f64, duels: u64) -> Vec<(Estimate, f64)> {
        let binomial = Binomial::new(truth, duels).unwrap();
        let seen = |wins| (Estimate::share(wins as f64 / duels as f64, Basis::Duels(duels)), binomial.pmf(wins));
        (0..=duels).map(seen).collect()
    }

    const TRUTHS: [f64; 7] = [0.0005, 0.01, 0.05, 0.2, 0.5, 0.7, 0.97];

    #[test]
    fn the_exact_chance_of_a_miss_is_within_the_risk_at_any_sample_size() {
        for figures in [1, 30, 5000] {
            let confidence = Confidence::among(figures);
            for (truth, duels) in TRUTHS.into_iter().flat_map(|it| [1, 2, 5, 10, 20, 100, 2000].map(|n| (it, n))) {
                let misses = chances(truth, duels).into_iter().filter(|it| confidence.figure(it.0).beside(truth) != 0);
                let missed: f64 = misses.map(|it| it.1).sum();
                assert!(missed <= 0.05 / figures as f64, "{missed} for {truth} in {duels} among {figures}");
            }
        }
    }

    #[test]
    fn so_it_is_for_a_difference() {
        let confidence = Confidence::among(100);
        for (x, y, duels) in TRUTHS.into_iter().flat_map(|x| [(x, 0.01, 10), (x, 0.5, 3), (x, x, 60)]) {
            let mut missed = 0.0;
            for (one, other) in chances(x, duels).into_iter().flat_map(|it| chances(y, 60).into_iter().zip([it; 61])) {
                missed += one.1 * other.1 * f64::from(confidence.figure(other.0.minus(one.0)).beside(x - y).abs());
            }
            assert!(missed <= 0.0005, "{missed} for {x} less {y}");
        }
    }

    #[test]
    fn so_it_is_for_a_mean_of_many_single_duels() {
        let (confidence, binomial) = (Confidence::among(100), Binomial::new(0.3, 400).unwrap());
        let mean = |wins| Estimate::mean((0..400).map(|at| Estimate::share(f64::from(at < wins), Basis::Duels(1))));
        let misses = (0..=400).filter(|&wins| confidence.figure(mean(wins)).beside(0.3) != 0);
        assert!(misses.map(|wins| binomial.pmf(wins)).sum::<f64>() <= 0.0005);
    }

    #[test]
    fn one_score_is_shown_with_wilsons_interval() {
        let Interval(low, high) = Estimate::share(0.8, Basis::Duels(10)).shown().interval;
        assert!((low - 0.490_162).abs() < 1e-6 && (high - 0.943_318).abs() < 1e-6, "{low} {high}");
        assert_eq!(Estimate::share(0.8, Basis::Exact { error: 0.01 }).shown().interval, Interval(0.79, 0.81));
    }

    #[test]
    fn a_sample_that_is_counted_twice_is_no_surer_for_it() {
        let score = Estimate::share(0.4, Basis::Duels(1000));
        let error =
            |samples: [usize; 4]| Estimate::mean_by_sample(samples.map(|at| (at, score))).unwrap().standard_error();
        assert!((error([7; 4]) / score.standard_error() - 1.0).abs() < 1e-12);
        assert!((error([0, 1, 2, 3]) / score.standard_error() - 0.5).abs() < 1e-12);
    }

    #[test]
    fn more_comparisons_widen_each_interval() {
        let change = Estimate::normal(0.025, 0.01, 4000);
        assert_eq!([1, 100].map(|figures| Confidence::among(figures).figure(change).beside(0.0)), [1, 0]);
    }
}
