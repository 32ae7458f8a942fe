//! The library's face. Its types are opaque, so that all behind them is free to change.

use std::fmt;
use std::path::Path;

#[cfg(feature = "app")]
use polars_core::frame::DataFrame;

use crate::evaluator::{self, Evaluator, Request, Sampler};
use crate::input::{InputError, plain_lines};
use crate::scenario::{self, Draft};
use crate::study::{edits, json, results, tournament};

/// A valid scenario: fighters, rules, and who meets whom.
#[derive(Clone)]
pub struct Scenario(scenario::Scenario);

impl Scenario {
    /// Reads a scenario file, with the files that it includes.
    pub fn load(path: impl AsRef<Path>) -> Result<Scenario, Error> {
        Draft::load(path.as_ref()).and_then(|draft| draft.resolve()).map(Scenario).map_err(Error::input)
    }

    /// Reads a scenario's text. It is in no folder, so it cannot `include`.
    pub fn parse(text: &str) -> Result<Scenario, Error> {
        Draft::parse("scenario", text).and_then(|draft| draft.resolve()).map(Scenario).map_err(Error::input)
    }

    /// A copy with some values changed, each written as `--set` takes it: `"duels=1M"`, `"styles.assassin.4.damage=2"`.
    pub fn edited(&self, edits: &[&str]) -> Result<Scenario, Error> {
        let parsed = edits.iter().map(|edit| edit.parse()).collect::<Result<Vec<_>, _>>();
        parsed.and_then(|parsed| edits::apply(&self.0.draft, &parsed)).map(Scenario).map_err(Error::input)
    }

    /// Samples every matchup, as `duelsim run` does, on the current rayon thread pool.
    pub fn run(&self) -> Result<Results, Error> {
        self.play(&Request::run(&self.0, Sampler::Quicker))
    }

    /// Works out every matchup exactly, as `duelsim solve` does, within its default memory budget.
    pub fn solve(&self) -> Result<Results, Error> {
        self.play(&Request::solve(&self.0))
    }

    fn play(&self, request: &Request) -> Result<Results, Error> {
        tournament::play(&self.0, request, &Evaluator::default()).map(Results).map_err(Error)
    }
}

/// How a scenario's matchups came out.
#[derive(Clone)]
pub struct Results(results::Results);

impl Results {
    /// The tidy tables that a report stores as CSV and Parquet, by name. The first is `"matchups"`.
    #[cfg(feature = "app")]
    pub fn frames(&self) -> impl Iterator<Item = (&'static str, DataFrame)> + use<> {
        crate::report::frames(&self.0).into_iter().map(|frame| (frame.name, frame.data))
    }

    /// One of the [`frames`](Results::frames), such as `"matchups"` or `"standings"`.
    #[cfg(feature = "app")]
    pub fn frame(&self, name: &str) -> Option<DataFrame> {
        self.frames().find_map(|(other, frame)| (other == name).then_some(frame))
    }

    /// What may make the numbers mean something other than their reader thinks. The library prints nothing.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.warnings.iter().map(String::as_str)
    }

    /// The JSON result, as `--json` prints it.
    pub fn to_json(&self) -> String {
        json::json(&self.0)
    }
}

/// Why a scenario could not be read or played. It displays every fault with its line and its remedy.
#[derive(Clone)]
pub struct Error(evaluator::Error);

impl Error {
    fn input(error: InputError) -> Error {
        Error(error.into())
    }

    /// Whether the scenario or an edit is at fault. If not, a solver met one of its limits.
    pub fn is_bad_input(&self) -> bool {
        matches!(self.0, evaluator::Error::Input(_))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&plain_lines(&self.0.to_string()))
    }
}

/// The message, since that is what `main` and `unwrap` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario").field("title", &self.0.title).finish_non_exhaustive()
    }
}

impl fmt::Debug for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Results").field("title", &self.0.title).finish_non_exhaustive()
    }
}
