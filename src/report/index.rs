//! The index page of a batch.

use super::columns::Columns;
use super::page::{Banner, Block, Page, Section};
use super::{number, text};
use crate::study::judge::Verdict;

/// What became of one file.
pub struct FileOutcome {
    pub file: String,
    /// A sentence on its result or its error.
    pub said: String,
    pub state: FileState,
}

pub enum FileState {
    /// With the whole of the error.
    Error(String),
    /// With its report's folder, from the index's own, and the verdict of `check`.
    Done { folder: String, verdict: Option<Verdict> },
}

/// For each way that a file can end: its status in the table, its words in the headline, and its part in the verdict.
const ENDS: [(&str, &str, Verdict); 5] = [
    ("done", "done", Verdict::Pass),
    ("pass", "passed", Verdict::Pass),
    ("FAIL", "failed", Verdict::Fail),
    ("undecided", "undecided", Verdict::Undecided),
    ("ERROR", "with an error", Verdict::Fail),
];

impl FileOutcome {
    /// The whole of its error, which is empty if there was none.
    pub fn error(&self) -> &str {
        if let FileState::Error(error) = &self.state { error } else { "" }
    }

    fn end(&self) -> (&'static str, &'static str, Verdict) {
        ENDS[match self.state {
            FileState::Done { verdict: None, .. } => 0,
            FileState::Done { verdict: Some(Verdict::Pass), .. } => 1,
            FileState::Done { verdict: Some(Verdict::Fail), .. } => 2,
            FileState::Done { verdict: Some(Verdict::Undecided), .. } => 3,
            FileState::Error(_) => 4,
        }]
    }
}

/// Without `links`, it needs no other file.
pub fn page(command: &str, files: &[FileOutcome], links: bool) -> Page {
    let counts = ENDS.map(|end| (files.iter().filter(|file| file.end() == end).count(), end.1));
    let counts: Vec<_> = counts.iter().filter(|it| it.0 > 0).map(|(count, words)| format!("{count} {words}")).collect();
    let headline = format!("{}: {}", number::counted(files.len(), "file"), text::listed(&counts, ENDS.len()));
    let verdict = files.iter().map(|file| file.end().2).max().unwrap_or(Verdict::Pass);
    let (mut reports, mut errors) = (Vec::new(), Vec::new());
    for FileOutcome { file, state, .. } in files {
        match state {
            FileState::Error(error) => errors.extend([Block::text(file), Block::Code(error.clone())]),
            FileState::Done { folder, .. } => reports.push((file.clone(), format!("{folder}/index.html"))),
        }
    }
    let columns = Columns::new(files).shown("Status", |it| it.end().0).shown("File", |it| &it.file);
    Page {
        title: format!("duelsim {command}"),
        banner: Some(Banner { verdict, headline, details: Vec::new() }),
        sections: vec![
            Section::new("Reports", links.then_some(Block::Links(reports))),
            Section::new("At a glance", [columns.shown("Result", |it| &it.said).table().block().printed()]),
            Section::new("Errors", errors),
        ],
        ..Page::default()
    }
}
