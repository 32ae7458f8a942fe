//! `advise`: what each tactic loses, and a better one.

use std::path::PathBuf;

use clap::Args;

use super::destination::Destination;
use super::options::{Changes, Machine};
use super::{Failure, output};
use crate::input::{InputError, same_name, unknown};
use crate::report::advice;
use crate::scenario::Entrant;
use crate::study::advise::advise;

#[derive(Args)]
#[command(after_help = "Examples:
  duelsim advise scenarios/styles.toml --fighter Expert --set levels=5
  duelsim advise scenarios/blocking-pool.toml --set levels=10 --solve-up-to 0")]
pub struct Advise {
    /// The scenario
    file: PathBuf,
    /// Advise only this fighter; may be repeated
    #[arg(long, value_name = "NAME")]
    fighter: Vec<String>,
    /// Solve best play for the matchups that fit in this much memory, and only search lists for the others
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_MEGABYTES)]
    solve_up_to: u64,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    destination: Destination,
}

/// Advice solves a matchup several times, and a larger one takes minutes.
const DEFAULT_MEGABYTES: u64 = 300;

impl Advise {
    pub fn execute(&self) -> Result<(), Failure> {
        let scenario = self.changes.load(&self.file)?;
        output::warn(&scenario.warnings);
        let is_called =
            |entrant: &Entrant, name: &String| same_name(&entrant.name, name) || same_name(&entrant.key, name);
        let fighting = || scenario.matchups.iter().flat_map(|matchup| &matchup.entrants.0);
        if let Some(name) = self.fighter.iter().find(|name| !fighting().any(|entrant| is_called(entrant, name))) {
            let known: indexmap::IndexSet<&String> = fighting().map(|entrant| &entrant.name).collect();
            return Err(InputError::new(format!("--fighter: {}", unknown("fighter", name, known))).into());
        }
        let wanted =
            |entrant: &Entrant| self.fighter.is_empty() || self.fighter.iter().any(|name| is_called(entrant, name));
        let folder = self.destination.open_for("advise", &self.file, &self.changes)?;
        let advice = advise(&scenario, wanted, self.solve_up_to, &self.machine.evaluator()?)?;

        let mut own: Vec<String> =
            self.fighter.iter().flat_map(|name| ["--fighter".to_owned(), name.clone()]).collect();
        if self.solve_up_to != DEFAULT_MEGABYTES {
            own.extend(["--solve-up-to".to_owned(), self.solve_up_to.to_string()]);
        }
        let command = self.changes.command("advise", &self.file, &own);
        folder.show(&advice, &advice::page(&advice, &command))
    }
}
