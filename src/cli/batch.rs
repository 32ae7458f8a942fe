//! One scenario or many: finds the files, goes on past a bad one, and writes an index of their reports.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::destination::{Answer, Destination};
use super::options::{Changes, Machine};
use super::{Failure, files, output, watch};
use crate::report::index::{self, FileOutcome, FileState};
use crate::report::writer::Writer;
use crate::report::{self, text};
use crate::study::judge::Verdict;

/// The version of a batch's JSON.
const FORMAT: u32 = 1;

#[derive(Args)]
pub struct Batch {
    /// Scenarios, or folders of them
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub changes: Changes,
    #[command(flatten)]
    pub machine: Machine,
    #[command(flatten)]
    pub destination: Destination,
    /// Do it again whenever a file is saved, until interrupted
    #[arg(long)]
    pub watch: bool,
}

impl Batch {
    pub fn is_one_file(&self) -> bool {
        matches!(&self.files[..], [file] if !file.is_dir())
    }

    /// Does `work` once, or with `--watch` for ever.
    pub fn repeat(&self, work: impl Fn() -> Result<(), Failure>) -> Result<(), Failure> {
        if self.watch {
            watch::watch(&self.files, &self.changes, self.machine.quiet_evaluator()?, work)
        } else {
            work()
        }
    }

    /// It knows the inputs of every file, since one's report could land on another's baseline.
    pub fn writer(&self) -> Writer {
        Writer::new(files::scenarios(&self.files).files.iter().flat_map(|(file, _)| self.changes.files_read(file)))
    }

    /// Answers and shows each file. It gives what became of each, and the worst of their statuses.
    pub fn each<R: Serialize>(
        &self,
        command: &str,
        writer: &Writer,
        mut answer: impl FnMut(&Path) -> Result<Answer<R>, Failure>,
    ) -> (Vec<FileOutcome>, Result<(), Failure>) {
        if self.is_one_file() {
            let (file, folder) = (&self.files[0], self.changes.folder(command, &self.files[0]));
            let done = self
                .destination
                .open(writer, self.destination.path(&folder), Some(command))
                .and_then(|report| answer(file).and_then(|it| report.show(&it).map(|()| gist(it))));
            let (entry, status) = outcome(file, folder, done.as_ref());
            return (vec![entry], done.and_then(|_| Failure::silent(status)));
        }
        let root = self.destination.path("");
        let index = match self.destination.open(writer, root.clone(), None) {
            Ok(index) => index,
            Err(refusal) => return (vec![outcome(&root, String::new(), Err(&refusal)).0], Err(refusal)),
        };
        let found = files::scenarios(&self.files);
        found.skipped.iter().for_each(|file| output::note(&format!("skipping {}: it is no scenario", file.display())));
        let (mut entries, mut statuses, mut records) = (Vec::new(), Vec::new(), Vec::new());
        let folders = self.folders(command, found.files.iter().map(|(file, _)| file));
        for ((file, fault), folder) in found.files.into_iter().zip(folders) {
            output::note(&format!("== {}", text::plain(&file.to_string_lossy())));
            let mut record = Value::Null;
            let open = || self.destination.open(writer, root.join(&folder), Some(command));
            let done = fault.map_or_else(open, Err).and_then(|report| {
                let answer = answer(&file)?;
                output::warn(&answer.warnings);
                match self.destination.json {
                    true => record = json!(answer.record),
                    false => output::print(&(answer.page.terminal() + "\n"))?,
                }
                report.write(&answer.page).map(|()| gist(answer))
            });
            if done.as_ref().is_err_and(Failure::is_cancelled) {
                return (entries, done.map(drop));
            }
            done.as_ref().inspect_err(|failure| output::note(&failure.message())).ok();
            let (entry, status) = outcome(&file, folder, done.as_ref());
            let error = done.as_ref().err().map(Failure::message);
            records.push(json!({ "file": entry.file, "status": status, "error": error, "result": record }));
            statuses.push(status);
            entries.push(entry);
        }
        let page = index::page(command, &entries, true);
        let shown = match self.destination.json {
            true => output::print(&report::json(&json!({ "format": FORMAT, "files": records }))),
            false => output::print(&page.terminal()),
        };
        let written = shown.and(index.write(&page));
        let by_weight = [Failure::OTHER, Failure::BAD_INPUT, Failure::FAILED, Failure::UNDECIDED];
        let status = by_weight.into_iter().find(|status| statuses.contains(status)).unwrap_or(0);
        (entries, written.and_then(|()| Failure::silent(status)))
    }

    /// Each file's own report folder. Files of one name get their folder's name too, and then a number.
    fn folders<'a>(&self, command: &str, files: impl Iterator<Item = &'a PathBuf>) -> Vec<String> {
        let plain: Vec<(&PathBuf, String)> = files.map(|file| (file, self.changes.folder(command, file))).collect();
        // Some file systems ignore case.
        let mut taken: HashSet<String> = ["index.html", "report.md"].map(str::to_owned).into();
        let name = |(file, name): &(&PathBuf, String)| {
            let is_shared = plain.iter().filter(|(_, other)| other.to_lowercase() == name.to_lowercase()).count() > 1;
            let name = match file.parent().and_then(Path::file_name).filter(|_| is_shared) {
                Some(parent) => {
                    let both = format!("{}-{}", parent.display(), file.file_name().unwrap_or_default().display());
                    self.changes.folder(command, Path::new(&both))
                }
                None => name.clone(),
            };
            let mut numbered = (1..).map(|count| if count == 1 { name.clone() } else { format!("{name}-{count}") });
            numbered.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
        };
        plain.iter().map(name).collect()
    }
}

/// What to call a file: as it was given, but from the working folder if it is below that.
pub fn label(file: &Path) -> String {
    file.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(file).display().to_string()
}

/// For the index: a sentence from an answer's page, and its verdict.
fn gist<R>(Answer { page, verdict, .. }: Answer<R>) -> (String, Option<Verdict>) {
    let headline = page.banner.map(|banner| banner.headline);
    (page.findings.into_iter().next().or(headline).unwrap_or(page.summary), verdict)
}

/// A file's line in the index, and its exit status.
fn outcome(file: &Path, folder: String, done: Result<&(String, Option<Verdict>), &Failure>) -> (FileOutcome, u8) {
    let (said, state, status) = match done {
        Err(failure) => (failure.headline().to_owned(), FileState::Error(failure.message()), failure.status),
        Ok((said, verdict)) => {
            let status = match verdict {
                Some(Verdict::Fail) => Failure::FAILED,
                Some(Verdict::Undecided) => Failure::UNDECIDED,
                Some(Verdict::Pass) | None => 0,
            };
            (said.clone(), FileState::Done { folder, verdict: *verdict }, status)
        }
    };
    (FileOutcome { file: label(file), said, state }, status)
}
