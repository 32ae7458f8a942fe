//! `init`, `schema` and `completions`: what a new install needs.

use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;

use super::{Failure, naming, output};
use crate::report::text::plain;
use crate::report::writer::{FileKind, WriteError, Writer};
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
            output::print(&match Writer::default().file(path(name).as_ref(), FileKind::Scenario, text) {
                Err(WriteError::OtherKind(..)) => format!("kept {shown}, which exists\n"),
                written => written.map(|_| format!("wrote {shown}\n"))?,
            })?;
        }
        let next = naming::shell_line(["duelsim".to_owned(), "run".to_owned(), path(STARTERS[0].0)]);
        output::print(&format!("\nNext: {}\n", plain(&next)))
    }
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
    pub fn execute(&self, mut program: Command) -> Result<(), Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "duelsim", &mut script);
        output::print(&String::from_utf8_lossy(&script))
    }
}
