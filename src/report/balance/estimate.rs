//! A figure with two intervals: the one that is shown, and the wider one that a claim must clear.

use std::collections::BTreeMap;

use crate::report::chart::{Bar, Cell, Colour, Point};
use crate::report::number;
use crate::stats::{Interval, normal_quantile};

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    /// At 95%, or the solver's error bound.
    pub shown: Interval,
    /// At 95% for all of a report's comparisons together.
    pub sure: Interval,
    pub is_exact: bool,
    /// For each interval, Wilson's `z² / duels`: how far few duels leave even a clean sweep in doubt.
    pulls: [f64; 2],
}

/// The standard errors that make each of the two intervals.
#[derive(Clone, Copy)]
pub struct Widths([f64; 2]);

impl Widths {
    /// Bonferroni's allowance for this many comparisons.
    pub fn new(comparisons: usize) -> Widths {
        Widths([0.05, 0.05 / comparisons.max(1) as f64].map(normal_quantile))
    }
}

impl Estimate {
    /// A score of which `draws` came from draws, or with none a plain share.
    pub fn sampled(value: f64, draws: f64, duels: f64, widths: Widths) -> Estimate {
        let value = value.clamp(0.0, 1.0);
        let [shown, sure] = widths.0.map(|z| Interval::on_score(value, draws, duels, z));
        Estimate { value, shown, sure, is_exact: false, pulls: widths.0.map(|z| z * z / duels) }
    }

    pub fn exact(value: f64, error: f64) -> Estimate {
        Estimate::stored(value, Interval::around(value, error), true)
    }

    /// A figure with the one interval that a result holds. A sampled one is for showing, not for claims.
    pub fn stored(value: f64, interval: Interval, is_exact: bool) -> Estimate {
        Estimate { value, shown: interval, sure: interval, is_exact, pulls: [0.0; 2] }
    }

    /// The mean of figures that each come with their matchup's number. Sampling errors of different
    /// matchups add in squares; those of one matchup, and a solver's bounds, add outright.
    pub fn mean(parts: impl IntoIterator<Item = (usize, Estimate)>) -> Option<Estimate> {
        let mut reaches: BTreeMap<usize, [f64; 6]> = BTreeMap::new();
        let (mut sum, mut count, mut is_exact) = (0.0, 0.0, true);
        for (matchup, part) in parts {
            let reach = reaches.entry(if part.is_exact { 0 } else { matchup }).or_default();
            let ends = [part.shown.0, part.shown.1, part.sure.0, part.sure.1].map(|end| (end - part.value).abs());
            let own = ends.into_iter().chain(part.pulls.map(f64::sqrt));
            reach.iter_mut().zip(own).for_each(|(reach, own)| *reach += own);
            (sum, count, is_exact) = (sum + part.value, count + 1.0, is_exact && part.is_exact);
        }
        let value = sum / count;
        let reach = |end: usize| reaches.values().map(|reach| reach[end] * reach[end]).sum::<f64>().sqrt() / count;
        let pulls = [4, 5].map(|pull| reach(pull).powi(2));
        // Squares alone would make much of a few duels, so neither end is nearer than Wilson's for all of them.
        let [shown, sure] = [0, 1].map(|which| {
            let doubt = pulls[which] / (1.0 + pulls[which]);
            let (down, up) = (reach(2 * which).max(doubt * value), reach(2 * which + 1).max(doubt * (1.0 - value)));
            Interval((value - down).max(0.0), (value + up).min(1.0))
        });
        (count > 0.0).then_some(Estimate { value, shown, sure, is_exact, pulls })
    }

    pub fn is_above(self, mark: f64) -> bool {
        self.sure.0 > mark
    }

    pub fn is_below(self, mark: f64) -> bool {
        self.sure.1 < mark
    }

    pub fn exceeds(self, other: Estimate) -> bool {
        self.is_above(other.sure.1)
    }

    /// Whether noise could put this score on either side of a half.
    pub fn is_undecided(self) -> bool {
        !(self.is_exact || self.is_above(0.5) || self.is_below(0.5))
    }

    pub fn spoken(self) -> String {
        number::spoken(self.value, self.shown)
    }

    /// As the highest of several: "up to 68%".
    pub fn at_most(self) -> String {
        let spoken = self.spoken();
        if spoken.starts_with("over") { format!("{spoken} at best") } else { format!("up to {spoken}") }
    }

    pub fn whole(self) -> String {
        number::whole(self.value, self.shown)
    }

    pub fn percent(self) -> String {
        number::percent(self.value, self.shown)
    }

    /// Nothing for an exact figure whose bound is too small to see.
    pub fn range(self) -> String {
        if self.is_exact && self.shown.half_width() < 1e-6 { String::new() } else { number::range(self.shown) }
    }

    pub fn point(self, stage: i32) -> Point {
        Point { x: stage.into(), y: self.value, low: self.shown.0, high: self.shown.1 }
    }

    /// For a score.
    pub fn cell(self) -> Cell {
        Cell { value: self.value, text: self.whole(), is_undecided: self.is_undecided() }
    }

    pub fn bar(self, label: &str, colour: Colour) -> Bar {
        let text = format!("{}%", self.whole());
        Bar { label: label.to_owned(), colour, value: self.value, interval: Some(self.shown), text }
    }
}
