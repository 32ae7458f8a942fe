//! `rule`: what one house rule does to a scenario.

use clap::Args;

use super::destination::Answer;
use super::study::Study;
use super::{Failure, naming};
use crate::input::Value;
use crate::report::escape::flag;
use crate::report::studies::StudyReport;
use crate::report::writer::Writer;
use crate::scenario::{Draft, Edit};
use crate::study::lab::Lab;
use crate::study::rule;

#[derive(Args)]
#[command(after_help = "If nobody in the scenario has the rule, everyone is given it. Examples:
  duelsim rule bleeding scenarios/styles.toml
  duelsim rule regeneration scenarios/styles.toml --fighter Basic
  duelsim rule guard scenarios/blocking-pool.toml --tactic adaptive")]
pub struct RuleArgs {
    /// A built-in house rule, or one of the scenario's own
    rule: String,
    #[command(flatten)]
    study: Study,
    /// Give the rule to this fighter and to nobody else; may be repeated
    #[arg(long, value_name = "NAME")]
    fighter: Vec<String>,
    /// Have every fighter play this tactic, such as `adaptive`, which uses what a rule grants
    #[arg(long, value_name = "NAME")]
    tactic: Option<String>,
}

impl RuleArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        let Study { file, changes, machine, destination } = &self.study;
        let draft = Draft::load(file)?;
        let mut own = Vec::new();
        if let Some(tactic) = &self.tactic {
            let fighters = draft.root.entries_of("fighters").iter();
            own.extend(fighters.map(|it| Edit::new(&["fighters", &it.key, "tactic"], Value::text(tactic))));
        }
        // Tactics may name what the rule grants, so the scenario need not be valid until someone has it.
        let with = rule::in_force(&draft.edited(&changes.edits(&draft)?)?, &self.rule, &self.fighter)?;
        let scenario = changes.apply_before(&draft, &[own, with.clone()].concat())?;

        let flags = [flag("fighter", &self.fighter), flag("tactic", &self.tactic)].concat();
        let words = [std::slice::from_ref(&self.rule), &flags, &changes.set].concat();
        let path = destination.path(&naming::folder("rule", file, &words));
        let folder = destination.open(&Writer::new(changes.files_read(file)), path, Some("rule"))?;
        let record = rule::rule(Lab::new(&scenario, changes.duels, &machine.evaluator()?), &self.rule, &with)?;
        let page = record.page(&changes.command_line(&["rule", &self.rule], file, &flags));
        folder.show(&Answer { warnings: record.heading.warnings.clone(), page, verdict: None, record })
    }
}
