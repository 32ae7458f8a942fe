//! The index page of a batch.

use super::page::{Block, Page, Section, Table, Tone, Verdict};
use super::{number, text};

/// What became of one file.
pub struct Entry {
    pub file: String,
    /// A sentence on its result, or the whole of its error.
    pub said: String,
    pub state: State,
}

pub enum State {
    Error,
    /// With its report's folder, from the index's own, and the verdict of `check`.
    Done {
        folder: String,
        tone: Option<Tone>,
    },
}

impl Entry {
    fn label(&self) -> &'static str {
        match self.state {
            State::Error => "ERROR",
            State::Done { tone: None, .. } => "done",
            State::Done { tone: Some(Tone::Pass), .. } => "pass",
            State::Done { tone: Some(Tone::Undecided), .. } => "undecided",
            State::Done { tone: Some(Tone::Fail), .. } => "FAIL",
        }
    }
}

/// "5 files: 3 passed, 1 failed and 1 had an error".
fn headline(entries: &[Entry]) -> String {
    let words = [
        ("done", "done"),
        ("pass", "passed"),
        ("FAIL", "failed"),
        ("undecided", "undecided"),
        ("ERROR", "with an error"),
    ];
    let counts = words.iter().filter_map(|(label, word)| {
        let count = entries.iter().filter(|entry| entry.label() == *label).count();
        (count > 0).then(|| format!("{count} {word}"))
    });
    format!("{}: {}", number::counted(entries.len(), "file"), text::listed(&counts.collect::<Vec<_>>(), words.len()))
}

/// Lines that each end in a newline.
pub fn terminal(entries: &[Entry]) -> String {
    let lines = entries.iter().map(|entry| format!("{:<9}  {}\n", entry.label(), text::plain(&entry.file)));
    format!("{}{}\n", lines.collect::<String>(), headline(entries))
}

/// Without `links`, it needs no other file.
pub fn page(command: &str, entries: &[Entry], links: bool) -> Page {
    let has = |label: &str| entries.iter().any(|entry| entry.label() == label);
    let tone = match (has("ERROR") || has("FAIL"), has("undecided")) {
        (true, _) => Tone::Fail,
        (false, true) => Tone::Undecided,
        (false, false) => Tone::Pass,
    };
    let (mut rows, mut reports, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for entry in entries {
        let first_line = entry.said.lines().next().unwrap_or_default().trim_start_matches("error: ");
        rows.push(vec![entry.label().to_owned(), entry.file.clone(), first_line.to_owned()]);
        match &entry.state {
            State::Error => errors.extend([Block::Text(entry.file.clone()), Block::Code(entry.said.clone())]),
            State::Done { folder, .. } => reports.push((entry.file.clone(), format!("{folder}/index.html"))),
        }
    }
    Page {
        title: format!("duelsim {command}"),
        verdict: Some(Verdict { tone, headline: headline(entries), details: Vec::new() }),
        sections: vec![
            Section::new("Reports", Vec::from_iter((links && !reports.is_empty()).then_some(Block::Links(reports)))),
            Section::new("At a glance", vec![Block::Table(Table::new(&["Status", "File", "Result"], rows))]),
            Section::new("Errors", errors),
        ],
        ..Page::default()
    }
}
