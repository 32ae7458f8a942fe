//! An expectation as plain data: its bounds, and its claims about single matchups.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Bounds, Metric};
use crate::duel::Side;
use crate::input::{Files, Place};
use crate::scenario::{Draft, Matchup};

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
    pub(super) fn new(draft: &Draft, name: &str, place: &Place) -> Baseline {
        let path = Path::new(&draft.name).with_file_name("").join(name);
        draft.files.note(&path);
        Baseline { name: name.to_owned(), place: place.clone(), path, files: draft.files.clone() }
    }

    /// Its text, or why there is none. The message names no folder, since a result may record it.
    pub fn text(&self, max_bytes: u64) -> Result<String, String> {
        let Baseline { name, path, files, .. } = self;
        if !matches!(files.identity(path), Ok(Some(_))) {
            let remedy = "store the `--json` of `solve` or `run` there";
            return Err(format!("there is no file {name} beside the scenario: {remedy}"));
        }
        let text = files.text(path, max_bytes);
        text.map_err(|error| error.message().replace(&path.display().to_string(), name))
    }
}

/// What an expectation says of one matchup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    /// Its place among the scenario's `expected_matchups`.
    pub matchup: usize,
    /// Whose metric it is.
    pub side: Side,
    /// The matchup whose figure is taken off: for a level gained the one before it, and for a loss the one that he plays.
    pub before: Option<usize>,
    /// Against the field: his other matchups, with his side in each. The figure is the mean of all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<(usize, Side)>,
    /// What `before` is to `matchup`, for each of the `others`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others_before: Vec<usize>,
    /// Against the field, for one who keeps a level of his own: the scenario's level, at which that field stands.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stage: Option<i32>,
    /// The move whose use it is about.
    #[serde(default, rename = "move", skip_serializing_if = "Option::is_none")]
    pub used: Option<String>,
    /// Why it is known not to hold.
    pub exception: Option<String>,
}

impl Claim {
    pub fn on(matchup: usize, side: Side) -> Claim {
        Claim {
            matchup,
            side,
            before: None,
            others: Vec::new(),
            others_before: Vec::new(),
            stage: None,
            used: None,
            exception: None,
        }
    }

    /// The matchups whose mean figure it bounds, each with his side.
    pub fn seats(&self) -> impl Iterator<Item = (usize, Side)> {
        [(self.matchup, self.side)].into_iter().chain(self.others.iter().copied())
    }

    /// Those whose mean figure is taken off: one for each seat, or none.
    pub fn befores(&self) -> impl Iterator<Item = (usize, Side)> {
        let befores = self.before.into_iter().chain(self.others_before.iter().copied());
        befores.zip(self.seats().map(|(_, side)| side))
    }

    /// All the matchups that it rests on.
    pub fn matchups(&self) -> impl Iterator<Item = usize> {
        self.seats().chain(self.befores()).map(|(matchup, _)| matchup)
    }

    /// The same claim, among matchups that are numbered otherwise.
    pub fn renumbered(mut self, number: impl Fn(usize) -> usize) -> Claim {
        let others = self.others.iter_mut().map(|(matchup, _)| matchup).chain(&mut self.others_before);
        others.chain(&mut self.before).chain([&mut self.matchup]).for_each(|at| *at = number(*at));
        self
    }

    /// The mean of a figure over the matchups that are taken off.
    pub fn mean_before(&self, figure: impl Fn(usize, Side) -> f64) -> Option<f64> {
        let total: f64 = self.befores().map(|(matchup, side)| figure(matchup, side)).sum();
        self.before.map(|_| total / (1 + self.others.len()) as f64)
    }

    /// The mean of a figure over its seats.
    pub fn mean(&self, figure: impl Fn(usize, Side) -> f64) -> f64 {
        self.seats().map(|(matchup, side)| figure(matchup, side)).sum::<f64>() / (1 + self.others.len()) as f64
    }
}
