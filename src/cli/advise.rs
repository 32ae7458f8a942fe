//! `advise`: what each tactic loses, and a better one.

use clap::Args;

use super::destination::Answer;
use super::study::Study;
use super::{Failure, output};
use crate::input::{InputError, unknown};
use crate::report::advice;
use crate::report::escape::flag;
use crate::scenario::Entrant;
use crate::study::advise::{QUICK_MEGABYTES, advise};

#[derive(Args)]
#[command(after_help = "Examples:
  duelsim advise scenarios/styles.toml --fighter Expert --set levels=5
  duelsim advise scenarios/blocking-pool.toml --fighter Boxer --set levels=10")]
pub struct Advise {
    #[command(flatten)]
    study: Study,
    /// Advise only this fighter; may be repeated
    #[arg(long, value_name = "NAME")]
    fighter: Vec<String>,
    /// Solve best play for the matchups that fit in this much memory; the others are measured by adaptive play
    #[arg(long, value_name = "MB", default_value_t = QUICK_MEGABYTES)]
    solve_up_to: u64,
}

impl Advise {
    pub fn execute(&self) -> Result<(), Failure> {
        let limit = Some(self.solve_up_to).filter(|&megabytes| megabytes != QUICK_MEGABYTES);
        let own = [flag("fighter", &self.fighter), flag("solve-up-to", limit)].concat();
        self.study.show("advise", &own, |scenario, evaluator, command| {
            // They come first here, since advice for many fighters takes a while.
            output::warn(&scenario.warning_lines());
            let fighting = || scenario.matchups.iter().flat_map(|matchup| matchup.members());
            if let Some(name) = self.fighter.iter().find(|name| !fighting().any(|entrant| entrant.is_called(name))) {
                let known: indexmap::IndexSet<&String> = fighting().map(|entrant| &entrant.name).collect();
                return Err(InputError::new(format!("--fighter: {}", unknown("fighter", name, known))).into());
            }
            let wanted =
                |entrant: &Entrant| self.fighter.is_empty() || self.fighter.iter().any(|name| entrant.is_called(name));
            let record = advise(scenario, wanted, self.solve_up_to, evaluator)?;
            Ok(Answer { warnings: Vec::new(), page: advice::page(&record, command), verdict: None, record })
        })
    }
}
