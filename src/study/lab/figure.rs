//! Scores and differences of scores, with intervals that hold for all of a study's figures together.

use serde::Serialize;

use crate::duel::Side;
use crate::stats::{Interval, normal_quantile};
use crate::study::estimate::Estimate;
use crate::study::results::rounded;

/// A figure before its interval is set. Measures of different matchups are independent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Measure {
    pub value: f64,
    variance: f64,
}

/// The standard errors that an interval reaches each way.
#[derive(Clone, Copy, Debug)]
pub struct Width(f64);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figure {
    pub value: f64,
    pub interval: Interval,
}

impl Estimate {
    /// Whether two estimates of the same effort, on the same dice, show no trace of a difference.
    pub fn is_same_play(&self, other: &Estimate) -> bool {
        let figures = |it: &Estimate| [it.win_a, it.win_b, it.mean_rounds];
        figures(self).into_iter().zip(figures(other)).all(|(x, y)| (x - y).abs() <= Estimate::TOLERANCE)
    }
}

impl Measure {
    pub fn score(estimate: &Estimate, side: Side) -> Measure {
        // Near 0 and 1 a count is far from normal, and the error is never taken for less than three duels.
        let floor = if estimate.duels == 0 { 0.0 } else { 3.0 / estimate.duels as f64 };
        Measure { value: estimate.score(side), variance: estimate.standard_error().max(floor).powi(2) }
    }

    /// The two samples share their dice, which in practice brings them closer than this variance says.
    pub fn change(before: &Estimate, after: &Estimate, side: Side) -> Measure {
        if before.fingerprint == after.fingerprint {
            return Measure::default();
        }
        Measure::score(after, side).minus(Measure::score(before, side))
    }

    /// How far a matchup is from even.
    pub fn imbalance(estimate: &Estimate) -> Measure {
        let score = Measure::score(estimate, Side::A);
        Measure { value: (score.value - 0.5).abs(), ..score }
    }

    /// The mean of some duels' figures between two ends, at the largest variance that it can have. 0 duels are exact.
    pub fn bounded(value: f64, (low, high): (f64, f64), duels: u64) -> Measure {
        let duels = if duels == 0 { f64::INFINITY } else { duels as f64 };
        Measure { value, variance: ((high - value) * (value - low) / duels).max((3.0 * (high - low) / duels).powi(2)) }
    }

    pub fn sampled(value: f64, standard_error: f64) -> Measure {
        Measure { value, variance: standard_error * standard_error }
    }

    pub fn exactly(value: f64) -> Measure {
        Measure { value, variance: 0.0 }
    }

    pub fn minus(self, other: Measure) -> Measure {
        Measure { value: self.value - other.value, variance: self.variance + other.variance }
    }

    /// 0 for none.
    pub fn mean(parts: impl IntoIterator<Item = Measure>) -> Measure {
        let (mut sum, mut count) = (Measure::default(), 0.0);
        for part in parts {
            sum = Measure { value: sum.value + part.value, variance: sum.variance + part.variance };
            count += 1.0;
        }
        let count = f64::max(count, 1.0);
        Measure { value: sum.value / count, variance: sum.variance / (count * count) }
    }
}

impl Width {
    /// 95% for this many figures together (Bonferroni).
    pub fn of(figures: usize) -> Width {
        Width(normal_quantile(0.05 / figures.max(1) as f64))
    }

    pub fn change(self, measure: Measure) -> Figure {
        self.figure(measure, -1.0)
    }

    pub fn share(self, measure: Measure) -> Figure {
        self.figure(measure, 0.0)
    }

    /// The mean distance from 50%.
    pub fn imbalance<'e>(self, estimates: impl IntoIterator<Item = &'e Estimate>) -> Figure {
        let parts: Vec<Measure> = estimates.into_iter().map(Measure::imbalance).collect();
        let Figure { value, interval: Interval(low, high) } = self.share(Measure::mean(parts.iter().copied()));
        Figure { value, interval: Interval(rounded((low - self.bias(&parts)).max(0.0)), high) }
    }

    pub fn imbalance_change(self, before: &[Estimate], after: &[Estimate]) -> Figure {
        let parts = |(from, to): (&Estimate, &Estimate)| {
            [from, to]
                .map(|it| if from.fingerprint == to.fingerprint { Measure::default() } else { Measure::imbalance(it) })
        };
        let (before, after): (Vec<Measure>, Vec<Measure>) =
            before.iter().zip(after).map(parts).map(Into::<(_, _)>::into).unzip();
        let change = Measure::mean(after.iter().zip(&before).map(|(to, from)| to.minus(*from)));
        let Figure { value, interval: Interval(low, high) } = self.change(change);
        Figure { value, interval: Interval(rounded(low - self.bias(&after)), rounded(high + self.bias(&before))) }
    }

    /// Noise makes an even matchup look uneven, by less than a standard error. This bounds the mean of that.
    fn bias(self, distances: &[Measure]) -> f64 {
        let could_be_even = distances.iter().filter(|it| it.value <= self.reach(**it));
        could_be_even.map(|it| it.variance.sqrt()).sum::<f64>() / distances.len().max(1) as f64
    }

    /// How far the noise may have moved a measure.
    pub fn reach(self, measure: Measure) -> f64 {
        self.0 * measure.variance.sqrt()
    }

    fn figure(self, measure: Measure, least: f64) -> Figure {
        let (value, reach) = (measure.value, self.reach(measure) + 2.0 * Estimate::TOLERANCE);
        let interval = Interval(rounded((value - reach).max(least)), rounded((value + reach).min(1.0)));
        Figure { value: rounded(value), interval }
    }
}

impl Figure {
    /// 1 if it is surely above the mark, -1 if surely below, and else 0.
    pub fn beside(self, mark: f64) -> i32 {
        i32::from(self.interval.0 > mark) - i32::from(self.interval.1 < mark)
    }

    /// The other side's score.
    pub fn of_the_foe(self) -> Figure {
        let [value, low, high] = [self.value, self.interval.1, self.interval.0].map(|score| rounded(1.0 - score));
        Figure { value, interval: Interval(low, high) }
    }

    /// Whether it is surely further from 0 than the other.
    pub fn outweighs(self, other: Figure) -> bool {
        let Interval(low, high) = self.interval;
        low.max(-high) > other.interval.1.max(-other.interval.0)
    }
}

/// Where a curve of scores passes a half.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BreakEven {
    pub value: f64,
    /// The stretch over which the curve's interval holds a half.
    pub interval: Interval,
}

/// The points are in order of their first number, and joined by straight lines.
pub fn break_evens(points: &[(f64, Figure)]) -> Vec<BreakEven> {
    let mut found: Vec<(BreakEven, f64)> = Vec::new();
    for pair in points.windows(2) {
        let [(left, from), (right, to)] = [pair[0], pair[1]];
        if from.beside(0.5) * to.beside(0.5) > 0 {
            continue;
        }
        // How far along the segment a line comes nearest to a half.
        let meets = |from: f64, to: f64| if from == to { 0.0 } else { ((0.5 - from) / (to - from)).clamp(0.0, 1.0) };
        let edge = |figure: Figure, own: f64| match figure.beside(0.5) {
            0 => own,
            1 => meets(from.interval.0, to.interval.0),
            _ => meets(from.interval.1, to.interval.1),
        };
        let at = |share: f64| (left + share * (right - left)).clamp(left, right);
        let (low, high) = (edge(from, 0.0), edge(to, 1.0));
        let share = meets(from.value, to.value).max(low).min(high);
        let miss = (from.value + share * (to.value - from.value) - 0.5).abs();
        let here = BreakEven { value: rounded(at(share)), interval: Interval(rounded(at(low)), rounded(at(high))) };
        match found.last_mut() {
            Some((last, last_miss)) if from.beside(0.5) == 0 => {
                last.interval.1 = here.interval.1;
                if miss < *last_miss - Estimate::TOLERANCE {
                    (last.value, *last_miss) = (here.value, miss);
                }
            }
            _ => found.push((here, miss)),
        }
    }
    found.into_iter().map(|(break_even, _)| break_even).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crossings(scores: &[f64], reach: f64) -> Vec<[f64; 3]> {
        let point =
            |(at, &value): (usize, &f64)| (at as f64, Figure { value, interval: Interval::around(value, reach) });
        let found = break_evens(&scores.iter().enumerate().map(point).collect::<Vec<_>>());
        found.iter().map(|it| [it.interval.0, it.value, it.interval.1].map(|x| (x * 1e6).round() / 1e6)).collect()
    }

    #[test]
    fn a_break_even_is_as_wide_as_the_noise_makes_it() {
        assert_eq!(crossings(&[0.2, 0.4, 0.6], 0.02), [[1.4, 1.5, 1.6]]);
        assert_eq!(crossings(&[0.6, 0.4, 0.6], 1e-9), [[0.5; 3], [1.5; 3]]);
        assert_eq!(crossings(&[0.5, 0.7], 0.02), [[0.0, 0.0, 0.1]]);
        assert!(crossings(&[0.6, 0.7, 0.55], 0.02).is_empty());
    }

    #[test]
    fn noise_about_a_half_is_one_break_even() {
        assert_eq!(crossings(&[0.3, 0.51, 0.49, 0.51, 0.7], 0.02).len(), 1);
    }

    #[test]
    fn more_comparisons_widen_each_interval() {
        let measure = Measure { value: 0.025, variance: 1e-4 };
        assert_eq!([1, 100].map(|figures| Width::of(figures).change(measure).beside(0.0)), [1, 0]);
    }
}
