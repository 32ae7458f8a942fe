//! What the commands of all studies share: their arguments, and how they are run and shown.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::Failure;
use super::destination::{Answer, Destination};
use super::options::{Changes, Machine};
use crate::evaluator::{Error, Evaluator};
use crate::report::studies::StudyReport;
use crate::report::writer::Writer;
use crate::scenario::Scenario;
use crate::study::lab::Lab;

/// What every study takes.
#[derive(Args)]
pub struct Study {
    /// The scenario
    pub file: PathBuf,
    #[command(flatten)]
    pub changes: Changes,
    #[command(flatten)]
    pub machine: Machine,
    #[command(flatten)]
    pub destination: Destination,
}

impl Study {
    /// `own` are the command's own arguments. `ask` is given the scenario, and the command that repeats the study.
    pub fn show<R: Serialize>(
        &self,
        name: &str,
        own: &[String],
        ask: impl FnOnce(&Scenario, &Evaluator, &str) -> Result<Answer<R>, Error>,
    ) -> Result<(), Failure> {
        let Study { file, changes, machine, destination } = self;
        let (scenario, writer) = (changes.load(file)?, Writer::new(changes.files_read(file)));
        let folder = destination.open(&writer, destination.path(&changes.folder(name, file)), Some(name))?;
        let answer = ask(&scenario, &machine.evaluator()?, &changes.command(name, file, own))?;
        folder.show(&answer)
    }

    /// [`Study::show`] for a study that works in a lab.
    pub fn answer<R: StudyReport>(
        &self,
        name: &str,
        own: &[String],
        ask: impl FnOnce(Lab<'_>) -> Result<R, Error>,
    ) -> Result<(), Failure> {
        self.show(name, own, |scenario, evaluator, command| {
            let record = ask(Lab::new(scenario, self.changes.duels, evaluator))?;
            Ok(Answer {
                warnings: record.heading().warnings.clone(),
                page: record.page(command),
                verdict: None,
                record,
            })
        })
    }
}
