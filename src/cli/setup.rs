//! `init`, `schema` and `completions`: what a new install needs.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Failure, naming, output};
use crate::report::text::plain;
use crate::scenario::json_schema;

const STARTERS: [(&str, &str); 2] = [
    ("palladium.toml", include_str!("starters/palladium.toml")),
    ("blocking-pool.toml", include_str!("starters/blocking-pool.toml")),
];

#[derive(Args)]
#[command(after_help = "Examples:\n  duelsim init\n  duelsim init my-game")]
pub struct Init {
    /// Where to write them. A file that is there already is left as it is
    #[arg(default_value = ".")]
    folder: PathBuf,
}

impl Init {
    pub fn execute(&self) -> Result<(), Failure> {
        let path = |name: &str| {
            let path = self.folder.join(name);
            path.strip_prefix(".").unwrap_or(&path).to_string_lossy().into_owned()
        };
        for (name, text) in STARTERS {
            let shown = plain(&path(name));
            let failed = |error| Failure::other(format!("cannot write {shown}: {error}"));
            let is_new = write_new(&self.folder, name, text).map_err(failed)?;
            output::print(&if is_new { format!("wrote {shown}\n") } else { format!("kept {shown}, which exists\n") })?;
        }
        let next = naming::shell_line(["duelsim".to_owned(), "run".to_owned(), path(STARTERS[0].0)]);
        output::print(&format!("\nNext: {}\n", plain(&next)))
    }
}

/// Writes the whole file or none of it, and tells whether its name was free.
fn write_new(folder: &Path, name: &str, text: &str) -> io::Result<bool> {
    fs::create_dir_all(folder)?;
    let path = folder.join(name);
    let mut file = match fs::File::create_new(&path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(false),
        file => file?,
    };
    file.write_all(text.as_bytes()).map(|()| true).or_else(|error| fs::remove_file(&path).and(Err(error)))
}

#[derive(Args)]
#[command(after_help = "Example:
  duelsim schema > duelsim.schema.json

Then start a scenario with the line `#:schema ./duelsim.schema.json`.")]
pub struct Schema;

impl Schema {
    pub fn execute(&self) -> Result<(), Failure> {
        output::print(&format!("{:#}\n", json_schema()))
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  duelsim completions bash > ~/.local/share/bash-completion/completions/duelsim
  duelsim completions fish > ~/.config/fish/completions/duelsim.fish")]
pub struct Completions {
    /// The shell that will read it
    shell: Shell,
}

impl Completions {
    pub fn execute(&self) -> Result<(), Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "duelsim", &mut script);
        output::print(&String::from_utf8_lossy(&script))
    }
}
