//! From what is known of the matchups to verdicts.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::gate::{Gate, Heading, Question};
use crate::duel::Side;
use crate::scenario::MAX_DUELS;
use crate::scenario::expect::{Bounds, Metric, Outcome};
use crate::stats::Interval;
use crate::stats::sequential::Risk;
use crate::study::estimate::Estimate;
use crate::study::pairing::Pairing;
use crate::study::results::{MatchupResult, rounded};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Undecided,
    Fail,
}

/// The verdict on one matchup under one expectation.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub pairing: Pairing,
    pub verdict: Verdict,
    /// Why it is known not to hold. Its verdict then counts for nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exception: Option<String>,
    /// None where `run` or `solve` did not play the matchup.
    #[serde(flatten)]
    pub measure: Option<Measure>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Measure {
    /// The metric from `a`'s side, or its change.
    pub figure: f64,
    /// All of a file's intervals hold together, at its confidence.
    pub interval: Interval,
    /// How far the figure lies outside its bounds.
    pub miss: f64,
    pub draw: f64,
    /// 0 for an exact figure.
    pub duels: u64,
    /// For an undecided one: about how many would settle it, unless the figure sits on its bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duels_needed: Option<u64>,
}

/// What is known of one matchup.
#[derive(Clone, Copy, Debug)]
pub struct Evidence {
    outcome: Outcome,
    /// 0 where it is exact.
    pub duels: u64,
    /// The most that an exact probability is off by.
    error: f64,
    rounds_variance: f64,
    max_rounds: f64,
}

impl Evidence {
    pub fn of(result: &MatchupResult, max_rounds: u32) -> Evidence {
        let &MatchupResult { win_a, win_b, draw, mean_rounds, duels, .. } = result;
        let (rounds, max_rounds) = (&result.tally.rounds, f64::from(max_rounds));
        let square = |round: f64| (round - mean_rounds).powi(2);
        let decided: f64 = (0u32..).zip(&rounds.weights).map(|(round, weight)| square(round.into()) * weight).sum();
        Evidence {
            outcome: Outcome { win_a, win_b, draw, mean_rounds },
            duels,
            error: Some(result.score_a_ci.half_width()).filter(|&it| it > Estimate::TOLERANCE).unwrap_or(0.0),
            rounds_variance: decided / result.total_weight() + draw * square(max_rounds),
            max_rounds,
        }
    }

    pub fn exact(estimate: &Estimate, max_rounds: u32) -> Evidence {
        Evidence {
            outcome: estimate.outcome(),
            duels: 0,
            error: 0.0,
            rounds_variance: 0.0,
            max_rounds: max_rounds.into(),
        }
    }

    /// As it would be, were the same figure to rest on at least so many `duels`.
    fn interval(&self, metric: Metric, side: Side, risk: Risk, duels: u64) -> Interval {
        let (figure, duels) = (metric.of(&self.outcome, side), self.duels.max(duels) as f64);
        let error = self.error * if metric == Metric::MeanRounds { self.max_rounds } else { 1.0 };
        match metric {
            _ if self.duels == 0 => Interval(figure - error, figure + error),
            Metric::MeanRounds => risk.on_mean(figure, self.rounds_variance, duels, Interval(1.0, self.max_rounds)),
            _ => risk.on_rate(figure, duels),
        }
    }
}

fn verdict(Interval(low, high): Interval, bounds: Bounds) -> Verdict {
    let min = bounds.min.map_or(f64::NEG_INFINITY, |min| min - Estimate::TOLERANCE);
    let max = bounds.max.map_or(f64::INFINITY, |max| max + Estimate::TOLERANCE);
    if high < min || low > max {
        Verdict::Fail
    } else if low >= min && high <= max {
        Verdict::Pass
    } else {
        Verdict::Undecided
    }
}

impl Gate {
    pub(super) fn questions(&self) -> impl Iterator<Item = (&Heading, &Question)> {
        self.expectations.iter().flat_map(|(heading, questions)| questions.iter().map(move |it| (heading, it)))
    }

    /// Shares the file's risk among the figures of the matchups that are sampled.
    pub(super) fn risk(&self, is_sampled: impl Fn(usize) -> bool, looks: usize) -> Risk {
        let figures = self.questions().flat_map(|(heading, question)| {
            let before = question.claim.before.map(|matchup| (matchup, question.claim.side));
            question.claim.seats().chain(before).map(|(matchup, side)| (matchup, heading.metric as u8, side))
        });
        let sampled: FxHashSet<_> = figures.filter(|figure| is_sampled(figure.0)).collect();
        Risk::shared(self.confidence, sampled.len(), looks)
    }
}

impl Question {
    pub(super) fn matchups(&self) -> impl Iterator<Item = usize> {
        self.claim.matchups()
    }

    /// `known` goes by the matchups' numbers.
    pub(super) fn judge(&self, heading: &Heading, known: &[Option<Evidence>], risk: Risk) -> Finding {
        let evidence: Option<FxHashMap<usize, Evidence>> =
            self.matchups().map(|matchup| Some((matchup, (*known.get(matchup)?)?))).collect();
        let measured = evidence.map(|evidence| self.measure(heading, &evidence, risk));
        Finding {
            pairing: self.pairing.clone(),
            verdict: measured.map_or(Verdict::Undecided, |(verdict, _)| verdict),
            exception: self.claim.exception.clone(),
            measure: measured.map(|(_, measure)| measure),
        }
    }

    fn measure(&self, heading: &Heading, known: &FxHashMap<usize, Evidence>, risk: Risk) -> (Verdict, Measure) {
        let (metric, side, less) = (heading.metric, self.claim.side, self.less.unwrap_or(0.0));
        let before = self.claim.before.map(|matchup| &known[&matchup]);
        let figure = self.claim.mean(|at, side| metric.of(&known[&at].outcome, side))
            - before.map_or(less, |it| metric.of(&it.outcome, side));
        let interval_at = |duels: u64| {
            let off = before.map_or(Interval(less, less), |it| it.interval(metric, side, risk, duels));
            let interval = |at: usize, side| known[&at].interval(metric, side, risk, duels);
            let (low, high) =
                (self.claim.mean(|at, side| interval(at, side).0), self.claim.mean(|at, side| interval(at, side).1));
            Interval(low - off.1, high - off.0)
        };
        let (interval, duels) = (interval_at(0), known.values().map(|it| it.duels).max().unwrap_or(0));
        let found = verdict(interval, heading.bounds);
        // Steps of 1, 2 and 5: the figure is too uncertain for more.
        let larger = (0..12).flat_map(|power| [2, 5, 10].map(|step| step * 10u64.pow(power)));
        let mut larger = larger.filter(|&more| found == Verdict::Undecided && more > duels && more <= MAX_DUELS);
        // A figure that sits on its bound comes within the tolerance in the end, which settles nothing.
        let is_on_bound = [heading.bounds.min, heading.bounds.max].contains(&Some(rounded(figure)));
        let duels_needed = larger.find(|&more| !is_on_bound && verdict(interval_at(more), heading.bounds) != found);
        let measure = Measure {
            figure: rounded(figure),
            interval: Interval(rounded(interval.0), rounded(interval.1)),
            miss: rounded(heading.bounds.miss(figure)),
            draw: rounded(self.claim.mean(|at, _| known[&at].outcome.draw)),
            duels,
            duels_needed,
        };
        (found, measure)
    }
}
