//! `playbook`: adaptive play as a table, for a game's own computer player.

use clap::Args;

use super::duel::Sides;
use super::options::{Changes, Machine};
use super::{Failure, output};
use crate::report;
use crate::study::playbook::{DUELS, playbook};

#[derive(Args)]
#[command(after_help = "It prints CSV. Examples:
  duelsim playbook expert:5 basic:5
  duelsim playbook boxer:3 boxer:3:adaptive --set rulings.pool_floor=-8
  duelsim playbook Basic:7 Expert:7 --in scenarios/styles.toml")]
pub struct PlaybookArgs {
    #[command(flatten)]
    sides: Sides,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    machine: Machine,
}

impl PlaybookArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        let scenario = self.sides.scenario(&self.changes)?;
        output::warn(&scenario.warning_lines());
        let matchup = match &scenario.matchups[..] {
            [matchup] if matchup.is_duel() => matchup,
            [_] => return Err(Failure::bad_input("a playbook is for one against one: name two fighters")),
            _ => {
                let remedy =
                    "these two meet at several levels or with several tactics: name one, as in `NAME:5:standard`";
                return Err(Failure::bad_input(remedy));
            }
        };
        let found = playbook(&scenario, matchup, self.changes.duels.unwrap_or(DUELS), &self.machine.evaluator()?)?;
        let table = report::playbook::frame(&found).csv().map_err(|error| Failure::other(error.to_string()))?;
        output::print(&String::from_utf8_lossy(&table))
    }
}
