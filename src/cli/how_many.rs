//! `how-many`: the number of foes that a fighter is a match for, with no file.

use clap::Args;

use super::duel::Sides;
use super::options::{Changes, Machine};
use super::{Failure, output};
use crate::input::Value;
use crate::report::{self, studies::StudyReport};
use crate::scenario::Edit;
use crate::study::edits::apply_before;
use crate::study::how_many::{FIGHTS, how_many};
use crate::study::lab::Lab;

#[derive(Args)]
#[command(after_help = "A fighter with no level is tried at every level. Examples:
  duelsim how-many expert:8 basic:2
  duelsim how-many expert basic:2
  duelsim how-many Party Thug --in scenarios/brawl.toml")]
pub struct HowManyArgs {
    #[command(flatten)]
    sides: Sides,
    /// Print the result as JSON, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    machine: Machine,
}

impl HowManyArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        let (mut draft, edits) = self.sides.draft(&self.changes)?;
        if !self.sides.has_file() {
            let levels = Value::Text(format!("1-{}", draft.system.max_level));
            draft = draft.edited(&[Edit::new(&["levels"], levels)])?;
        }
        let (scenario, evaluator) = (apply_before(&draft, &edits, &[])?, self.machine.evaluator()?);
        let found = how_many(Lab::new(&scenario, self.changes.duels.or(Some(FIGHTS)), &evaluator))?;
        output::warn(&found.heading.warnings);
        output::print(&if self.json { report::json(&found) } else { found.page("").terminal() })
    }
}
