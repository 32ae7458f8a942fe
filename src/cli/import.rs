//! `import`: a style from a pasted level table or a spreadsheet.

use std::path::PathBuf;

use clap::Args;

use super::{Failure, output};
use crate::import::import;
use crate::input::read_text;
use crate::report::text::plain_lines;

const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Args)]
#[command(after_help = "Examples:
  duelsim import pasted.txt --name street > street.toml
  duelsim import styles.csv")]
pub struct Import {
    /// Palladium level tables: text pasted from a book or a web page, or CSV
    file: PathBuf,
    /// What to call the style; in a file of several, which one to take
    #[arg(long)]
    name: Option<String>,
}

impl Import {
    pub fn execute(&self) -> Result<(), Failure> {
        let text = read_text(&self.file, MAX_FILE_BYTES)?;
        let imported = import(&self.file.display().to_string(), &text, self.name.as_deref())?;
        output::warn(&imported.warnings);
        output::print(&(plain_lines(&imported.toml) + "\n"))
    }
}
