//! `import`: a style from a pasted level table or a spreadsheet, or a move set from its printed table.

use std::path::PathBuf;

use clap::Args;

use super::{Failure, output};
use crate::import::{import, import_into};
use crate::input::read_text;
use crate::report::text::plain_lines;
use crate::scenario::Draft;

const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Args)]
#[command(after_help = "Examples:
  duelsim import pasted.txt --name street > street.toml
  duelsim import styles.csv")]
pub struct Import {
    /// Palladium level tables: text pasted from a book or a web page, Markdown, HTML or CSV; or a printed move set
    file: PathBuf,
    /// What to call the style; in a file of several, which one to take
    #[arg(long)]
    name: Option<String>,
    /// Know the moves that this scenario defines, too
    #[arg(long = "in", value_name = "FILE")]
    scenario: Option<PathBuf>,
}

impl Import {
    pub fn execute(&self) -> Result<(), Failure> {
        let text = read_text(&self.file, MAX_FILE_BYTES)?;
        let (file, name) = (self.file.display().to_string(), self.name.as_deref());
        let draft = self.scenario.as_deref().map(Draft::load).transpose()?;
        let imported = match draft.filter(|draft| draft.root.get("styles").is_some()) {
            Some(draft) => import_into(&file, &text, name, &draft.root)?,
            None => import(&file, &text, name)?,
        };
        output::warn(&imported.warnings);
        if !imported.warnings.is_empty() {
            output::note(&imported.count);
        }
        output::print(&(plain_lines(&imported.toml) + "\n"))
    }
}
