//! `check`.

use std::path::{Path, PathBuf};

use clap::Args;
use indexmap::IndexMap;

use super::batch::{Batch, label};
use super::destination::Answer;
use super::options::rate_in;
use super::{Failure, output};
use crate::report::check as words;
use crate::report::index::{self, FileOutcome};
use crate::report::writer::{FileKind, Writer};
use crate::scenario::effort::CONFIDENCES;
use crate::study::check::{self, Checked};

/// A comment on GitHub holds 65,536 characters, and a job may add some of its own.
const MAX_SUMMARY_BYTES: usize = 60_000;

#[derive(Args)]
#[command(
    mut_arg("duels", |arg| arg.help("The cap on duels for each matchup [default: `max_duels`, or 10M]")),
    after_help = "Exit status: 0 all pass; 1 one fails; 3 one is undecided and none fails.\n\n\
                  Example:\n  duelsim check scenarios/gate.toml --junit balance.xml --summary balance.md"
)]
pub struct CheckArgs {
    #[command(flatten)]
    batch: Batch,
    /// The chance that no verdict in a file is wrong [default: 0.99]
    #[arg(long, value_name = "P", value_parser = rate_in(CONFIDENCES))]
    confidence: Option<f64>,
    /// Sample even what could be solved exactly
    #[arg(long)]
    sample: bool,
    /// Write the verdicts as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a summary in Markdown
    #[arg(long, value_name = "FILE", alias = "markdown")]
    summary: Option<PathBuf>,
}

impl CheckArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        self.batch.repeat(|| {
            let mut writer = self.batch.writer();
            self.exports().try_for_each(|(path, kind)| writer.reserve(path, kind))?;
            let mut all = IndexMap::new();
            let (entries, status) = self.batch.each("check", &writer, |file| {
                self.answer(file).inspect(|it| drop(all.insert(label(file), it.record.clone())))
            });
            if status.as_ref().is_err_and(Failure::is_cancelled) {
                return status;
            }
            match (self.export(&writer, &entries, &all), status) {
                (Err(unwritten), Err(earlier)) => {
                    output::fail(earlier);
                    Err(unwritten)
                }
                (exported, status) => exported.and(status),
            }
        })
    }

    fn answer(&self, file: &Path) -> Result<Answer<Checked>, Failure> {
        let changes = &self.batch.changes;
        let mut scenario = changes.load(file)?;
        scenario.effort.max_duels = changes.duels.unwrap_or(scenario.effort.max_duels);
        scenario.effort.confidence = self.confidence.unwrap_or(scenario.effort.confidence);
        let mut own = Vec::from_iter(self.confidence.map(|confidence| format!("--confidence={confidence}")));
        own.extend(self.sample.then(|| "--sample".to_owned()));
        let checked = check::check(&scenario, !self.sample, &self.batch.machine.evaluator()?)?;
        let page = words::page(&checked, &changes.command("check", file, &own));
        Ok(Answer { warnings: checked.warnings.clone(), page, verdict: Some(checked.verdict), record: checked })
    }

    /// The files that `--junit` and `--summary` ask for.
    fn exports(&self) -> impl Iterator<Item = (&Path, FileKind)> {
        let asked = [(&self.junit, FileKind::Junit), (&self.summary, FileKind::Summary)];
        asked.into_iter().filter_map(|(path, kind)| Some((path.as_deref()?, kind)))
    }

    /// Also for a file with an error, lest CI show the verdicts of an earlier run.
    fn export(&self, writer: &Writer, entries: &[FileOutcome], all: &IndexMap<String, Checked>) -> Result<(), Failure> {
        for (path, kind) in self.exports().filter(|(path, _)| !writer.is_contested(path)) {
            let text = if kind == FileKind::Junit {
                words::junit(entries.iter().map(|entry| (&*entry.file, all.get(&entry.file).ok_or(entry.error()))))
            } else {
                let index =
                    (entries.len() > 1 || all.is_empty()).then(|| index::page("check", entries, false).markdown());
                capped(index.into_iter().chain(all.values().map(words::summary)).collect::<Vec<_>>().join("\n"))
            };
            if !output::print_if_named(path, &text)? {
                output::warn(writer.file(path, kind, &text)?.as_slice());
            }
        }
        Ok(())
    }
}

/// Cuts a summary at the end of a line, if it is too long. Its verdicts come first.
fn capped(mut summary: String) -> String {
    if summary.len() > MAX_SUMMARY_BYTES {
        let room = summary.floor_char_boundary(MAX_SUMMARY_BYTES);
        summary.truncate(summary[..room].rfind('\n').unwrap_or(room));
        summary += "\n\nThe summary is cut short here, to fit in a comment. The report has the rest.\n";
    }
    summary
}
