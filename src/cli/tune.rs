//! `tune`.

use super::study::Study;
use crate::report::escape::flag;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::options::count_in;
use super::{Failure, interrupt, output};
use crate::report::writer::{FileKind, Writer};
use crate::scenario::Edit;
use crate::study::tune;
use crate::study::tune::{Brief, Limits, Stop};

const DEFAULT_EDITS: u8 = Brief::EDITS as u8;
const DEFAULT_ADAPTED: u16 = Brief::ADAPTED as u16;
const MAX_SECONDS: u64 = 1_000_000;

#[derive(Args)]
#[command(after_help = "Examples:
  duelsim tune scenarios/styles.toml --edits 4 --keep styles.basic --write scenarios/tuned.toml
  duelsim tune scenarios/blocking-pool.toml --may 'moves.*.cost' --may 'moves.*.drain'")]
pub struct TuneArgs {
    #[command(flatten)]
    study: Study,
    /// The most edits to make; each changes one key, or moves it to another level
    #[arg(long, visible_alias = "max-edits", value_name = "N", default_value_t = DEFAULT_EDITS, value_parser = clap::value_parser!(u8).range(1..=Brief::MOST_EDITS as i64))]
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
