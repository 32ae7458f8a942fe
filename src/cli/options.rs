//! Flags that several commands share.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use clap::Args;

use super::progress::TerminalBar;
use super::{Failure, naming};
use crate::evaluator::Evaluator;
use crate::input::{Files, InputError, count};
use crate::report::number::grouped;
use crate::scenario::effort::parse_rate;
use crate::scenario::{Draft, Edit, MAX_DUELS, MAX_SEED, Scenario};
use crate::study::edits;

const MAX_THREADS: i64 = 1024;
/// The system's allocator keeps for each thread up to about this much of what the thread has freed. No lease can count
/// that, so a budget that the user has lowered allows one thread for each such share.
const MEGABYTES_A_THREAD: u64 = 50;

/// A flag's parser for a whole number, which may be written `1,000,000`, `1e6` or `1M`.
pub fn count_in(range: RangeInclusive<u64>) -> impl Fn(&str) -> Result<u64, String> + Clone {
    move |text| {
        count(text).filter(|number| range.contains(number)).ok_or_else(|| {
            let [low, high] = [range.start(), range.end()].map(|&end| grouped(end.into()));
            format!("give a whole number from {low} to {high}, such as 5000, 1,000,000, 1e6 or 1M")
        })
    }
}

/// A flag's parser for a share of 1, which may be written `0.99` or `99%`.
pub fn rate_in(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let remedy =
            || format!("give a number from {} to {}, or a percentage with its sign", range.start(), range.end());
        parse_rate(text).filter(|rate| range.contains(rate)).ok_or_else(remedy)
    }
}

/// Changes to a scenario.
#[derive(Args)]
pub struct Changes {
    /// Duels for each matchup, such as 5000, 1e6 or 1M
    #[arg(long, value_name = "N", value_parser = count_in(1..=MAX_DUELS), allow_negative_numbers = true)]
    pub duels: Option<u64>,
    /// The seed of the dice
    #[arg(long, value_name = "N", value_parser = count_in(0..=MAX_SEED), allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// Change one value of the scenario or of the built-in content, such as rulings.knockout=stuns
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
}

impl Changes {
    /// It prints nothing: give the scenario's warnings, or its result's, to `output::warn`.
    pub fn load(&self, file: &Path) -> Result<Scenario, Failure> {
        self.apply(&Draft::load(file)?)
    }

    pub fn apply(&self, draft: &Draft) -> Result<Scenario, Failure> {
        self.apply_before(draft, &[])
    }

    /// With a command's `own` edits after the user's.
    pub fn apply_before(&self, draft: &Draft, own: &[Edit]) -> Result<Scenario, Failure> {
        Ok(edits::apply_before(draft, &self.edits(draft)?, own)?)
    }

    pub fn edits(&self, draft: &Draft) -> Result<Vec<Edit>, InputError> {
        let flags = self.counts().map(|(key, value)| format!("{key}={value}"));
        // A number of duels on the command line overrides a precision in the file too.
        let flags = flags.chain(self.duels.and(draft.root.get("precision")).map(|_| "precision=none".to_owned()));
        self.set.iter().cloned().chain(flags).map(|edit| edit.parse()).collect()
    }

    /// A scenario's file, with those that it includes and its baselines, as far as they can be found.
    pub fn files_read(&self, file: &Path) -> Vec<PathBuf> {
        // A pipe can be read only once, and is in no folder.
        if !file.is_file() {
            return Vec::new();
        }
        let files = Files::disk();
        Draft::load_from(&files, file).map(|draft| self.apply(&draft)).ok();
        files.asked()
    }

    /// The default report folder's name. `command` is `"run"`, `"solve"` and so on.
    pub fn folder(&self, command: &str, file: &Path) -> String {
        naming::folder(command, file, &self.set)
    }

    /// The command line that repeats a run. `own` are the command's own arguments that change its answer.
    pub fn command(&self, command: &str, file: &Path, own: &[String]) -> String {
        self.command_line(&[command], file, own)
    }

    /// The same, for a command with several `words` before its file.
    pub fn command_line(&self, words: &[&str], file: &Path, own: &[String]) -> String {
        let counts = self.counts().flat_map(|(key, value)| [format!("--{key}"), value.to_string()]);
        let edits = self.set.iter().flat_map(|edit| ["--set".to_owned(), edit.clone()]);
        let start = ["duelsim"].iter().chain(words).map(|&word| word.to_owned()).chain([naming::portable(file)]);
        naming::shell_line(start.chain(own.iter().cloned()).chain(counts).chain(edits))
    }

    fn counts(&self) -> impl Iterator<Item = (&str, u64)> {
        [("duels", self.duels), ("seed", self.seed)].into_iter().filter_map(|(key, value)| Some((key, value?)))
    }
}

/// How much of the machine to use.
#[derive(Args)]
pub struct Machine {
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
    /// The memory that the engines may use
    #[arg(long, value_name = "MB", default_value_t = Evaluator::DEFAULT_MEGABYTES)]
    pub memory: u64,
    #[arg(skip)]
    started: OnceLock<Result<Evaluator, rayon::ThreadPoolBuildError>>,
}

impl Machine {
    /// 0 leaves the number to rayon.
    pub fn threads(&self) -> usize {
        let asked = self.threads.map(usize::from);
        if self.memory >= Evaluator::DEFAULT_MEGABYTES {
            return asked.unwrap_or(0);
        }
        let wanted = asked.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        wanted.min((self.memory / MEGABYTES_A_THREAD).max(1) as usize)
    }

    /// A handle on the command's one evaluator, with a progress bar that is cleared when the handle is dropped.
    pub fn evaluator(&self) -> Result<Evaluator, Failure> {
        let mut evaluator = self.quiet_evaluator()?.clone();
        evaluator.progress = Arc::new(TerminalBar::new());
        Ok(evaluator)
    }

    /// The first call starts the threads.
    pub fn quiet_evaluator(&self) -> Result<&Evaluator, Failure> {
        let start = || {
            let threads = rayon::ThreadPoolBuilder::new().num_threads(self.threads());
            threads.build_global().map(|()| Evaluator::new(self.memory, ()))
        };
        self.started.get_or_init(start).as_ref().map_err(|error| {
            Failure::other(format!("cannot start the threads: {error}; ask for fewer with `--threads`"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_budget_allows_fewer_threads() {
        let threads = |memory| Machine { threads: Some(64), memory, started: Default::default() }.threads();
        assert_eq!([0, 50, 150, Evaluator::DEFAULT_MEGABYTES].map(threads), [1, 1, 3, 64]);
    }
}
