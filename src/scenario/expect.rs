//! The `[[expect]]` tables, as claims about single matchups.

mod read;
mod select;

use serde::{Deserialize, Serialize};

pub(super) use self::read::read;
use super::{Matchup, Scenario};
use crate::duel::Side;
use crate::input::Place;

#[derive(Clone, Debug, Default)]
pub struct Expectations {
    pub list: Vec<Expectation>,
    /// Matchups that only the expectations ask about. They are numbered on from the scenario's own.
    pub extra: Vec<Matchup>,
}

/// One `[[expect]]` table.
#[derive(Clone, Debug)]
pub struct Expectation {
    /// Its `name`, or what it asks, in words.
    pub title: String,
    pub place: Place,
    pub metric: Metric,
    /// With a baseline, these bound the change from the stored figure.
    pub bounds: Bounds,
    /// A stored result, by its path from the scenario's folder.
    pub baseline: Option<(String, Place)>,
    pub claims: Vec<Claim>,
}

/// What an expectation says of one matchup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    /// Its place among [`Scenario::expected_matchups`].
    pub matchup: usize,
    /// Whose metric it is.
    pub side: Side,
    /// For a level gained: the matchup before it, whose figure is taken off.
    pub before: Option<usize>,
    /// Why it is known not to hold.
    pub exception: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Score,
    Win,
    Draw,
    MeanRounds,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

/// How a matchup comes out.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Outcome {
    pub win_a: f64,
    pub win_b: f64,
    pub draw: f64,
    pub mean_rounds: f64,
}

impl Metric {
    pub fn of(self, outcome: &Outcome, side: Side) -> f64 {
        let win = if side == Side::A { outcome.win_a } else { outcome.win_b };
        match self {
            Metric::Score => win + outcome.draw / 2.0,
            Metric::Win => win,
            Metric::Draw => outcome.draw,
            Metric::MeanRounds => outcome.mean_rounds,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Metric::Score => "score",
            Metric::Win => "win rate",
            Metric::Draw => "draw rate",
            Metric::MeanRounds => "mean length",
        }
    }

    /// A bound as its author would say it. A change in a rate is in points.
    pub fn bound(self, value: f64, is_change: bool) -> String {
        let tidy = |value: f64| (value * 1e9).round() / 1e9 + 0.0;
        match self {
            Metric::MeanRounds if value == 1.0 => "1 round".to_owned(),
            Metric::MeanRounds => format!("{} rounds", tidy(value)),
            _ if is_change && value.abs() == 0.01 => format!("{} point", value.signum()),
            _ if is_change => format!("{} points", tidy(value * 100.0)),
            _ => format!("{}%", tidy(value * 100.0)),
        }
    }
}

impl Bounds {
    /// How far a figure lies outside; 0 within.
    pub fn miss(self, figure: f64) -> f64 {
        let (below, above) = (self.min.map_or(0.0, |min| min - figure), self.max.map_or(0.0, |max| figure - max));
        below.max(above).max(0.0)
    }

    /// Such as `from 45% to 55%`.
    pub fn words(self, metric: Metric, is_change: bool) -> String {
        match [self.min, self.max].map(|end| end.map(|end| metric.bound(end, is_change))) {
            [Some(min), Some(max)] => format!("from {min} to {max}"),
            [Some(min), None] => format!("at least {min}"),
            [None, max] => format!("at most {}", max.unwrap_or_default()),
        }
    }
}

impl Scenario {
    /// The scenario's matchups, then those that only its expectations ask about.
    pub(crate) fn expected_matchups(&self) -> impl Iterator<Item = &Matchup> {
        self.matchups.iter().chain(&self.expectations.extra)
    }
}

impl Expectations {
    /// How far each claim is from holding, given an outcome for each of [`Scenario::expected_matchups`]: 0 where it
    /// holds, else in shares of 1, and for a length as a share of itself. Known exceptions and drift are left out.
    pub fn misses(&self, outcomes: &[Outcome]) -> Vec<f64> {
        let miss = |expectation: &Expectation, claim: &Claim| {
            let figure = |matchup: usize| expectation.metric.of(&outcomes[matchup], claim.side);
            let scale = if expectation.metric == Metric::MeanRounds { figure(claim.matchup) } else { 1.0 };
            expectation.bounds.miss(figure(claim.matchup) - claim.before.map_or(0.0, figure)) / scale
        };
        let claims = self.list.iter().flat_map(|it| it.claims.iter().map(move |claim| (it, claim)));
        let binding = claims.filter(|(it, claim)| it.baseline.is_none() && claim.exception.is_none());
        binding.map(|(it, claim)| miss(it, claim)).collect()
    }
}
