//! The `[[expect]]` tables, as claims about single matchups.

mod read;
mod select;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(super) use self::read::read;
use super::{Draft, Matchup, Scenario};
use crate::duel::Side;
use crate::input::{Files, Place, Purpose};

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
    pub baseline: Option<Baseline>,
    pub claims: Vec<Claim>,
}

/// A stored result that an expectation names. It is read only when it is wanted, since it may be large.
#[derive(Clone, Debug)]
pub struct Baseline {
    /// Its path from the scenario's folder, as the scenario writes it.
    pub name: String,
    pub place: Place,
    path: PathBuf,
    files: Files,
}

impl Baseline {
    fn new(draft: &Draft, name: &str, place: &Place) -> Baseline {
        let path = Path::new(&draft.name).with_file_name("").join(name);
        draft.files.note(&path, Purpose::Baseline);
        Baseline { name: name.to_owned(), place: place.clone(), path, files: draft.files.clone() }
    }

    /// Its text, or why there is none. The message names no folder, since a result may record it.
    pub fn text(&self, max_bytes: u64) -> Result<String, String> {
        let Baseline { name, path, files, .. } = self;
        if !matches!(files.identity(path, Purpose::Baseline), Ok(Some(_))) {
            let remedy = "store the `--json` of `solve` or `run` there";
            return Err(format!("there is no file {name} beside the scenario: {remedy}"));
        }
        let text = files.text(path, Purpose::Baseline, max_bytes);
        text.map_err(|error| error.message().replace(&path.display().to_string(), name))
    }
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
    /// Against the field: his other matchups, with his side in each. The figure is the mean of all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<(usize, Side)>,
    /// Why it is known not to hold.
    pub exception: Option<String>,
}

impl Claim {
    pub fn on(matchup: usize, side: Side) -> Claim {
        Claim { matchup, side, before: None, others: Vec::new(), exception: None }
    }

    /// The matchups whose mean figure it bounds, each with his side.
    pub fn seats(&self) -> impl Iterator<Item = (usize, Side)> {
        [(self.matchup, self.side)].into_iter().chain(self.others.iter().copied())
    }

    /// All the matchups that it rests on.
    pub fn matchups(&self) -> impl Iterator<Item = usize> {
        self.seats().map(|(matchup, _)| matchup).chain(self.before)
    }

    /// The mean of a figure over its seats.
    pub fn mean(&self, figure: impl Fn(usize, Side) -> f64) -> f64 {
        self.seats().map(|(matchup, side)| figure(matchup, side)).sum::<f64>() / (1 + self.others.len()) as f64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Score,
    Win,
    Draw,
    MeanRounds,
}

/// The words of the key `metric`.
pub(super) const METRICS: [(&str, Metric); 4] =
    [("score", Metric::Score), ("win", Metric::Win), ("draw", Metric::Draw), ("mean_rounds", Metric::MeanRounds)];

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
