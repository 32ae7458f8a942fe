//! The design studies: `sweep`, `levels`, `worth`, `rulings` and `tune`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use serde::Serialize;

use super::destination::{Answer, Destination};
use super::options::{Changes, Machine, count_in};
use super::{Failure, interrupt, output};
use crate::evaluator::{Error, Evaluator};
use crate::report::studies::StudyReport;
use crate::report::writer::{FileKind, Writer};
use crate::scenario::expect::{METRICS, Metric};
use crate::scenario::{Edit, Scenario};
use crate::study::lab::Lab;
use crate::study::tune::{Brief, Limits, Stop};
use crate::study::{levels, rulings, sweep, tune, worth};

const DEFAULT_EDITS: u8 = Brief::EDITS as u8;
const DEFAULT_ADAPTED: u16 = Brief::ADAPTED as u16;
const MAX_SECONDS: u64 = 1_000_000;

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
    fn answer<R: StudyReport>(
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

/// A flag once for each of its values.
pub fn flag<T: ToString>(name: &str, values: impl IntoIterator<Item = T>) -> Vec<String> {
    values.into_iter().flat_map(|value| [format!("--{name}"), value.to_string()]).collect()
}

#[derive(Args)]
#[command(after_help = "Examples:
  duelsim sweep scenarios/styles.toml styles.assassin.4.damage=0..6
  duelsim sweep scenarios/blocking-pool.toml moves.haymaker.cost=2..6 moves.haymaker.drain=0..4")]
pub struct SweepArgs {
    #[command(flatten)]
    study: Study,
    /// One or two paths, each with its values: PATH=0..6, PATH=0..20:5 or PATH=1D6,1D8
    #[arg(value_name = "PATH=VALUES", required = true, num_args = 1..=2, action = clap::ArgAction::Set)]
    ranges: Vec<String>,
    /// Whose score to show [default: the fighter whom the sweep moves most]
    #[arg(long, value_name = "NAME")]
    fighter: Option<String>,
    /// What to measure beside his score
    #[arg(long, value_name = "METRIC", value_parser = METRICS.map(|(word, _)| word))]
    metric: Option<String>,
    /// The move whose `use` to measure [default: each that he has]
    #[arg(long = "move", value_name = "NAME")]
    used: Option<String>,
}

impl SweepArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        let ranges = self.ranges.iter().map(|range| range.parse()).collect::<Result<Vec<sweep::Range>, _>>()?;
        let own = [
            self.ranges.clone(),
            flag("fighter", &self.fighter),
            flag("metric", &self.metric),
            flag("move", &self.used),
        ]
        .concat();
        let metric = METRICS.iter().find(|(word, _)| Some(*word) == self.metric.as_deref()).map(|it| it.1);
        let (fighter, used) = (self.fighter.as_deref(), self.used.as_deref());
        self.study.answer("sweep", &own, |lab| match (metric, used) {
            (None, None) => sweep::sweep(lab, &ranges, fighter),
            _ => sweep::sweep_of(lab, &ranges, fighter, (metric.unwrap_or(Metric::Use), used)),
        })
    }
}

#[derive(Args)]
#[command(after_help = "Example:\n  duelsim levels scenarios/styles.toml --against Basic")]
pub struct LevelsArgs {
    #[command(flatten)]
    study: Study,
    /// The fighter in whose levels to measure the others [default: the first]
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
}

impl LevelsArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        self.study.answer("levels", &flag("against", &self.against), |lab| levels::levels(lab, self.against.as_deref()))
    }
}

#[derive(Args)]
#[command(after_help = "Example:\n  duelsim worth scenarios/styles.toml --fighter Basic --set levels=7-9")]
pub struct WorthArgs {
    #[command(flatten)]
    study: Study,
    /// Measure only this fighter; may be repeated
    #[arg(long, value_name = "NAME")]
    fighter: Vec<String>,
}

impl WorthArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        self.study.answer("worth", &flag("fighter", &self.fighter), |lab| worth::worth(lab, &self.fighter))
    }
}

#[derive(Args)]
#[command(after_help = "Example:\n  duelsim rulings scenarios/styles.toml")]
pub struct RulingsArgs {
    #[command(flatten)]
    study: Study,
}

impl RulingsArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        self.study.answer("rulings", &[], rulings::rulings)
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  duelsim tune scenarios/styles.toml --edits 4 --keep styles.basic --write scenarios/tuned.toml
  duelsim tune scenarios/blocking-pool.toml --may 'moves.*.cost' --may 'moves.*.drain'")]
pub struct TuneArgs {
    #[command(flatten)]
    study: Study,
    /// The most edits to make; each changes one key, or moves it to another level
    #[arg(long, visible_alias = "max-edits", value_name = "N", default_value_t = DEFAULT_EDITS, value_parser = clap::value_parser!(u8).range(1..=20))]
    edits: u8,
    /// Change only what lies under this path (* is any key), or try PATH=VALUES; may be repeated
    #[arg(long, value_name = "PATH")]
    may: Vec<String>,
    /// Change nothing under this path; may be repeated
    #[arg(long, value_name = "PATH")]
    keep: Vec<String>,
    /// The matchups in which to check the result with the tactics re-adapted; 0 for none
    #[arg(long, value_name = "N", default_value_t = DEFAULT_ADAPTED)]
    adapt: u16,
    /// Hold the goal in a variant too, such as defaults.weapon=long-sword; part its edits with `;`; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    also: Vec<String>,
    /// Let an edit leave a level with nothing to give
    #[arg(long)]
    may_empty: bool,
    /// Move an ability by at most this many levels
    #[arg(long, value_name = "LEVELS", default_value_t = Limits::USUAL.move_by, value_parser = clap::value_parser!(i32).range(0..=100))]
    move_by: i32,
    /// Bring no knockout or death blow forward to a level before this one
    #[arg(long, value_name = "LEVEL", default_value_t = Limits::USUAL.finishers_from, value_parser = clap::value_parser!(i32).range(1..=100))]
    finishers_from: i32,
    /// Stop after about this long, with the best found so far
    #[arg(long, value_name = "SECONDS", default_value_t = Brief::SECONDS, value_parser = count_in(0..=MAX_SECONDS))]
    time_limit: u64,
    /// Save the scenario with the edits made, as a new file; its comments and its order are kept
    #[arg(long, value_name = "NEW")]
    write: Option<PathBuf>,
}

impl TuneArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        let brief = self.brief()?;
        let writer = self.write.as_ref().map(|path| self.writer_of(path)).transpose()?;
        let (mut text, mut stopped) = (None, None);
        let shown = self.study.answer("tune", &self.own(), |lab| {
            let draft = &lab.scenario.draft;
            let tuned = interrupt::cancelling(lab.evaluator, || tune::tune(lab, &brief))?;
            // What was tuned is the scenario under `--set`, so that goes into the file too.
            let set: Vec<Edit> = self.study.changes.set.iter().map(|edit| edit.parse()).collect::<Result<_, _>>()?;
            text = writer.as_ref().map(|_| draft.rewritten(&[set, tuned.settings.clone()].concat()));
            stopped = tuned.stopped;
            Ok(tuned)
        });
        // A report that cannot be written is no reason to lose the search.
        if let (Some(writer), Some(path), Some(text)) = (writer, &self.write, text) {
            writer.file(path, FileKind::Scenario, &text?)?;
            output::note(&format!("scenario: {}", path.display()));
        }
        shown.and(Failure::silent(if stopped == Some(Stop::Interrupt) { Failure::INTERRUPTED } else { 0 }))
    }

    fn brief(&self) -> Result<Brief, Failure> {
        let variant = |text: &String| text.split(';').map(|edit| edit.trim().parse()).collect();
        Ok(Brief {
            scope: tune::Scope { may: self.may.clone(), keep: self.keep.clone() },
            max_edits: self.edits.into(),
            adapt: self.adapt.into(),
            limits: Limits { may_empty: self.may_empty, move_by: self.move_by, finishers_from: self.finishers_from },
            also: self.also.iter().map(variant).collect::<Result<Vec<Vec<Edit>>, _>>()?,
            time_limit: Duration::from_secs(self.time_limit),
        })
    }

    /// The arguments that change its answer.
    fn own(&self) -> Vec<String> {
        [
            flag("edits", Some(self.edits).filter(|&edits| edits != DEFAULT_EDITS)),
            flag("may", &self.may),
            flag("keep", &self.keep),
            flag("adapt", Some(self.adapt).filter(|&adapt| adapt != DEFAULT_ADAPTED)),
            flag("also", &self.also),
            Vec::from_iter(self.may_empty.then(|| "--may-empty".to_owned())),
            flag("move-by", Some(self.move_by).filter(|&levels| levels != Limits::USUAL.move_by)),
            flag("finishers-from", Some(self.finishers_from).filter(|&level| level != Limits::USUAL.finishers_from)),
            flag("time-limit", Some(self.time_limit).filter(|&seconds| seconds != Brief::SECONDS)),
        ]
        .concat()
    }

    /// Refuses, before the search, a path that is taken or from which the scenario's other files would not be found.
    fn writer_of(&self, path: &Path) -> Result<Writer, Failure> {
        let inputs = self.study.changes.files_read(&self.study.file);
        let folder = |file: &Path| file.with_file_name(".").canonicalize().ok();
        if inputs.len() > 1 && folder(path) != folder(&self.study.file) {
            let file = self.study.file.display();
            return Err(Failure::bad_input(format!(
                "{file} names other files by their paths from its own folder: `--write` the new scenario beside it"
            )));
        }
        let mut writer = Writer::new(inputs);
        writer.reserve(path, FileKind::Scenario)?;
        let Study { file, changes, destination, .. } = &self.study;
        destination.open(&writer, destination.path(&changes.folder("tune", file)), Some("tune"))?;
        Ok(writer)
    }
}
