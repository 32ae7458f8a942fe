//! Flags that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;

use super::progress::Bar;
use super::{Failure, output};
use crate::engine::Budget;
use crate::report::page::Page;
use crate::scenario::{Draft, Edit, Scenario};
use crate::study::context::Context;

/// Changes to a scenario.
#[derive(Args)]
pub struct Changes {
    /// Duels for each matchup
    #[arg(long, value_name = "N")]
    pub duels: Option<u64>,
    /// The seed of the dice
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Change one value of the scenario or of the built-in content
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
}

impl Changes {
    pub fn load(&self, file: &Path) -> Result<Scenario, Failure> {
        let flags = [("duels", self.duels), ("seed", self.seed)];
        let flags = flags.iter().filter_map(|(key, value)| Some(format!("{key}={}", (*value)?)));
        let edits: Result<Vec<Edit>, _> = self.set.iter().cloned().chain(flags).map(|edit| edit.parse()).collect();
        Ok(Draft::load(file)?.edited(&edits?)?.resolve()?)
    }
}

/// How much of the machine to use.
#[derive(Args)]
pub struct Machine {
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The memory that the solvers may use
    #[arg(long, value_name = "MB", default_value_t = Budget::DEFAULT_MEGABYTES)]
    memory: u64,
}

impl Machine {
    /// Its progress bar is cleared when it is dropped.
    pub fn context(&self) -> Result<Context, Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build_global();
        pool.map_err(|error| Failure {
            status: Failure::OTHER,
            message: format!("error: cannot start threads: {error}"),
        })?;
        Ok(Context { budget: Budget::megabytes(self.memory), progress: Box::new(Bar::new()) })
    }
}

/// Where the answer goes.
#[derive(Args)]
pub struct Destination {
    /// The report folder [default: reports/NAME, after the file]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write no files
    #[arg(long)]
    no_report: bool,
    /// Also write the charts as PNG
    #[arg(long)]
    png: bool,
    /// Print the result as JSON, and nothing else
    #[arg(long)]
    pub json: bool,
}

impl Destination {
    /// `name` is the folder's under `reports`, unless `--out` gives another.
    pub fn write(&self, name: &str, page: impl FnOnce() -> Page) -> Result<(), Failure> {
        if !self.no_report {
            let folder = self.out.clone().unwrap_or_else(|| Path::new("reports").join(name));
            page().write(&folder, self.png)?;
            output::note(&format!("report: {}", folder.join("index.html").display()));
        }
        Ok(())
    }
}
