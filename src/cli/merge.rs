//! `merge`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::batch::Answer;
use super::options::Destination;
use super::run::Balance;
use super::{Failure, files, naming};
use crate::input::read_text;
use crate::study::shard::{Merger, Run, Shard};
use crate::study::stored::MAX_STORED_BYTES;

#[derive(Args)]
#[command(after_help = "Example:\n  duelsim merge shards/*.json")]
pub struct Merge {
    /// What `run --shard K/N` wrote for each K, in any order, or a folder of those files
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
    /// Changes nothing: merging takes one thread
    #[arg(long, value_name = "N", hide = true)]
    threads: Option<u16>,
}

impl Merge {
    pub fn execute(&self) -> Result<(), Failure> {
        let mut merger = Merger::default();
        for path in &self.shards {
            let files = if path.is_dir() { files::within(path, "json")? } else { vec![path.clone()] };
            if files.is_empty() {
                return Err(Failure::bad_input(format!("{} holds no shard: name their folder", path.display())));
            }
            for file in files {
                let name = file.display().to_string();
                merger.add(&name, read_text(&file, MAX_STORED_BYTES).and_then(|text| Shard::parse(&name, &text)));
            }
        }
        let Run { results, gate, origin } = merger.finish().map_err(|faults| Failure {
            status: Failure::BAD_INPUT,
            message: faults.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"),
        })?;
        let folder = naming::folder("run", Path::new(&origin.file), &origin.edits);
        Balance { results, gate, command: origin.command }.show(&self.destination, &folder)
    }
}
