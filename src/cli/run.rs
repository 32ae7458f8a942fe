//! `run` and `solve`.

use std::path::PathBuf;

use clap::Args;

use super::options::{Changes, Destination, Machine};
use super::{Failure, output};
use crate::report;
use crate::study::results::Results;
use crate::study::sampling::Sampler;
use crate::study::tournament;

#[derive(Args)]
pub struct Solve {
    /// The scenario
    file: PathBuf,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    common: Solve,
    /// Roll every die instead of using tables: much slower, and a second opinion
    #[arg(long)]
    roll_every_die: bool,
}

impl Run {
    pub fn execute(&self) -> Result<(), Failure> {
        let scenario = self.common.changes.load(&self.common.file)?;
        let sampler = if self.roll_every_die { Sampler::Dice } else { Sampler::Tables };
        let results = tournament::run(&scenario, sampler, &self.common.machine.context()?)?;
        self.common.show(&results, "run")
    }
}

impl Solve {
    pub fn execute(&self) -> Result<(), Failure> {
        let scenario = self.changes.load(&self.file)?;
        let results = tournament::solve(&scenario, &self.machine.context()?)?;
        self.show(&results, "solve")
    }

    fn show(&self, results: &Results, command: &str) -> Result<(), Failure> {
        output::warn(&results.warnings);
        output::print(&if self.destination.json { report::json(results) } else { report::balance_terminal(results) })?;
        self.destination.write(&self.changes.folder(command, &self.file), || {
            report::balance_page(results, &self.changes.command(command, &self.file, &[]))
        })
    }
}
