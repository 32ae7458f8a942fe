//! What a command answers, and where that goes.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::{Failure, output};
use crate::report;
use crate::report::page::Page;
use crate::report::text::plain;
use crate::report::writer::{WriteError, Writer};
use crate::study::judge::Verdict;

/// Where the answer goes.
#[derive(Args)]
pub struct Destination {
    /// The report folder [default: reports/NAME, after the file]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Write no files
    #[arg(long)]
    pub no_report: bool,
    /// Also write the charts as PNG
    #[arg(long)]
    pub png: bool,
    /// Print the result as JSON, and nothing else
    #[arg(long)]
    pub json: bool,
}

/// What a command has found.
pub struct Answer<R> {
    /// What `--json` prints.
    pub record: R,
    pub warnings: Vec<String>,
    pub page: Page,
    /// Only where it is to set the exit status.
    pub verdict: Option<Verdict>,
}

/// A folder that was fit for a report before the work started.
pub struct ReportFolder {
    writer: Writer,
    /// None under `--no-report`.
    path: Option<PathBuf>,
    png: bool,
    json: bool,
}

impl Destination {
    /// `--out`, or else the folder of this name under `reports`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.out.clone().unwrap_or_else(|| Path::new("reports").join(name))
    }

    /// Call it before the work, so that a refusal wastes none. An index of reports has no `command`.
    pub fn open(&self, writer: &Writer, path: PathBuf, command: Option<&str>) -> Result<ReportFolder, Failure> {
        let record = command.map(|command| match command {
            "check" => "check.json",
            "diff" => "diff.json",
            _ => "result.json",
        });
        let path = (!self.no_report).then_some(path);
        if let Some(path) = &path {
            writer.admit_report(path, &[&["index.html", "report.md"], record.as_slice()].concat())?;
        }
        Ok(ReportFolder { writer: writer.clone(), path, png: self.png, json: self.json })
    }
}

impl ReportFolder {
    /// Prints the warnings and then the record or the page, and writes the report.
    pub fn show(&self, answer: &Answer<impl Serialize>) -> Result<(), Failure> {
        output::warn(&answer.warnings);
        output::print(&if self.json { report::json(&answer.record) } else { answer.page.terminal() })?;
        self.write(&answer.page)
    }

    pub fn write(&self, page: &Page) -> Result<(), Failure> {
        if let Some(path) = &self.path {
            let files = page.render(self.png).map_err(|error| WriteError::Io(path.clone(), error))?;
            output::warn(&self.writer.report(path, &files)?);
            output::note(&format!("report: {}", plain(&path.join("index.html").to_string_lossy())));
        }
        Ok(())
    }
}
