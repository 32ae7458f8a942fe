//! `duel`: the odds between two fighters, with no file.

use std::path::PathBuf;

use clap::Args;

use super::options::{Changes, Machine};
use super::{Failure, output};
use crate::evaluator::{Evaluator, Request, Sampler};
use crate::input::{Edit, InputError};
use crate::report::page::bullets;
use crate::report::{self, odds};
use crate::scenario::{Draft, Scenario, shorthand};
use crate::study::audit::audit;
use crate::study::edits::apply_before;
use crate::study::in_force::RuleInForce;
use crate::study::narration::{Telling, narrate, seed_for};
use crate::study::tournament;

#[derive(Args)]
#[command(after_help = "Examples:
  duelsim duel basic:5 expert:5
  duelsim duel expert:3:optimal assassin:3 --set rulings.knockout=stuns
  duelsim duel expert:8 4xbasic:2
  duelsim duel boxer:10 slugger:10 --narrate --seed 7
  duelsim duel expert:8 basic:4 --tell upset
  duelsim duel basic:5 expert:5 --set house_rules=wounds,bleeding --narrate
  duelsim duel Basic:7 Expert:7 --in scenarios/styles.toml")]
pub struct DuelArgs {
    #[command(flatten)]
    sides: Sides,
    /// Tell one duel, roll by roll
    #[arg(long)]
    narrate: bool,
    /// Tell a duel of this kind. Its heading gives the seed that repeats it
    #[arg(long, value_name = "KIND")]
    tell: Option<Telling>,
    /// Print the result as JSON, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    machine: Machine,
}

/// Who meets whom.
#[derive(Args)]
pub struct Sides {
    /// NAME, NAME:LEVEL or NAME:LEVEL:TACTIC. A name is a Palladium style, or a Blocking Pool tactic for a trained boxer.
    /// 4xNAME is four of him
    a: String,
    /// His foe, in the same form
    b: String,
    /// Take the fighters, the teams, the rulings and the content from this scenario
    #[arg(long = "in", value_name = "FILE")]
    scenario: Option<PathBuf>,
}

impl Sides {
    /// The two sides alone, and the edits to be made to them.
    pub fn draft(&self, changes: &Changes) -> Result<(Draft, Vec<Edit>), InputError> {
        let words = [self.a.as_str(), self.b.as_str()];
        let draft =
            self.scenario.as_ref().map_or_else(|| shorthand(&words), |file| Draft::load(file)?.between(&words))?;
        let edits = draft.handed_down(changes.edits(&draft)?);
        Ok((draft, edits))
    }

    pub fn scenario(&self, changes: &Changes) -> Result<Scenario, InputError> {
        self.draft(changes).and_then(|(draft, edits)| apply_before(&draft, &edits, &[]))
    }

    pub fn has_file(&self) -> bool {
        self.scenario.is_some()
    }
}

impl DuelArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        let scenario = self.sides.scenario(&self.changes)?;
        let warnings = scenario.warning_lines();
        output::warn(&warnings);
        let (answer, mut more) = self.answer(&scenario, &self.machine.evaluator()?)?;
        more.retain(|warning| !warnings.contains(warning));
        output::warn(&more);
        output::print(&answer)?;
        if self.json || self.is_told() {
            return Ok(());
        }
        // The odds come first, since this can take a second.
        let finding = report::audit::finding(&audit(&scenario, &self.machine.evaluator()?)?);
        finding.map_or(Ok(()), |finding| output::print(&format!("\n{}", bullets(&[finding]))))
    }

    fn is_told(&self) -> bool {
        self.narrate || self.tell.is_some()
    }

    /// What to print, and the warnings that only playing could give.
    fn answer(&self, scenario: &Scenario, evaluator: &Evaluator) -> Result<(String, Vec<String>), Failure> {
        let rules = RuleInForce::all(scenario);
        if self.is_told() {
            let [matchup] = &scenario.matchups[..] else {
                return Err(Failure::bad_input(
                    "these two meet at several levels or with several tactics: name one, as in `NAME:5:standard`, or for a team add `--set levels=5`",
                ));
            };
            let seed = match self.tell {
                Some(telling) => seed_for(telling, matchup, scenario.seed, evaluator)?.ok_or_else(|| {
                    Failure::bad_input("the weaker side won none of the fights that were tried: bring the two closer, or ask for `--tell typical`")
                })?,
                None => scenario.seed,
            };
            let narration = narrate(matchup, seed, evaluator)?;
            let told = if self.json { report::json(&narration) } else { odds::told(matchup, &rules, &narration) };
            return Ok((told, Vec::new()));
        }
        // What is not solved is sampled just as `run` would.
        let run = Request::run(scenario, Sampler::Quicker);
        let request = Request { solving: Request::cheaper(run.amount.most_duels(), run.seed).solving, ..run };
        if !self.json && rules.is_empty() {
            let odds = evaluator.odds("playing", &scenario.matchups, &request)?;
            return Ok((odds::page(scenario, &odds).terminal(), Vec::new()));
        }
        // Only a whole tally tells how often a rule fired.
        let results = tournament::play(scenario, &request, evaluator)?;
        if self.json {
            return Ok((report::json(&results), results.warnings));
        }
        let mut page =
            odds::page(scenario, &Vec::from_iter(results.matchups.iter().map(|it| it.odds(results.max_rounds))));
        page.sections.push(report::house_rules_section(&results));
        Ok((page.terminal(), results.warnings))
    }
}
