//! How far matchups are from even, how an edit moves them, and where a curve of scores becomes even.

use serde::Serialize;

use crate::duel::Side;
use crate::evaluator::Odds;
use crate::scenario::Matchup;
use crate::stats::{Confidence, Estimate, Figure, Interval, TOLERANCE, rounded};
use crate::study::pairing::Pairing;

/// A's score in one matchup, before some edits and after them.
#[derive(Clone, Debug, Serialize)]
pub struct Shift {
    #[serde(flatten)]
    pub pairing: Pairing,
    pub before: Figure,
    pub after: Figure,
    pub change: Figure,
}

impl Shift {
    pub fn new(matchup: &Matchup, before: &Odds, after: &Odds, confidence: Confidence) -> Shift {
        let [before, after, change] = compared([(before, after, Side::A)].into_iter(), confidence);
        Shift { pairing: Pairing::of(matchup, Side::A), before, after, change }
    }
}

/// A fighter's mean score before an edit, that after it, and the change. Each case is one matchup's odds before and
/// after, with his side.
pub fn compared<'o>(cases: impl Iterator<Item = (&'o Odds, &'o Odds, Side)>, confidence: Confidence) -> [Figure; 3] {
    let all = Vec::from_iter(cases.map(|(from, to, side)| [from.score(side), to.score(side), to.gain(from, side)]));
    [0, 1, 2].map(|which| confidence.figure(Estimate::mean(all.iter().map(|case| case[which]))))
}

fn distance(odds: &Odds) -> Estimate {
    odds.score(Side::A).distance_from(0.5)
}

/// The mean distance from 50%.
pub fn imbalance<'o>(odds: impl IntoIterator<Item = &'o Odds>, confidence: Confidence) -> Figure {
    let distances: Vec<Estimate> = odds.into_iter().map(distance).collect();
    let mut figure = confidence.figure(Estimate::mean(distances.iter().copied()));
    figure.interval.0 = rounded((figure.interval.0 - bias(&distances, confidence)).max(0.0));
    figure
}

/// How much further from 50% the same matchups are `after` an edit.
pub fn imbalance_change(before: &[Odds], after: &[Odds], confidence: Confidence) -> Figure {
    let scores = |(from, to): (&Odds, &Odds)| match to.is_alike(from) {
        true => [Estimate::exactly(0.5); 2],
        false => [from, to].map(|odds| odds.score(Side::A)),
    };
    distance_change(before.iter().zip(after).map(scores), confidence)
}

/// The same, from each matchup's score before and after.
pub fn distance_change(scores: impl Iterator<Item = [Estimate; 2]>, confidence: Confidence) -> Figure {
    let (before, after): (Vec<Estimate>, Vec<Estimate>) =
        scores.map(|[from, to]| (from.distance_from(0.5), to.distance_from(0.5))).unzip();
    let figure = confidence.figure(Estimate::mean(after.iter().zip(&before).map(|(to, from)| to.minus(*from))));
    let (low, high) = (figure.interval.0 - bias(&after, confidence), figure.interval.1 + bias(&before, confidence));
    Figure { interval: Interval(rounded(low), rounded(high)), ..figure }
}

/// Noise makes an even matchup look uneven, by less than a standard error. This bounds the mean of that.
fn bias(distances: &[Estimate], confidence: Confidence) -> f64 {
    let could_be_even = distances.iter().filter(|it| it.value <= confidence.reach(**it));
    could_be_even.map(|it| it.standard_error()).sum::<f64>() / distances.len().max(1) as f64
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
                if miss < *last_miss - TOLERANCE {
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
        let point = |(at, &value): (usize, &f64)| {
            (at as f64, Figure { value, interval: Interval::around(value, reach), is_exact: false })
        };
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
}
