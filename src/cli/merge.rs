//! `merge`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::destination::Destination;
use super::run::balance;
use super::{Failure, files, naming};
use crate::input::read_text;
use crate::report::writer::{Writer, is_part_of_a_report};
use crate::study::shard::{Merged, Merger, Shard};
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
        let mut all = Vec::new();
        for path in &self.shards {
            let files = if path.is_dir() { files::within(path, "json")? } else { vec![path.clone()] };
            if files.is_empty() {
                return Err(Failure::bad_input(format!("{} holds no shard: name their folder", path.display())));
            }
            all.extend(files);
        }
        // The report of an earlier merge may lie among the shards.
        if !all.iter().all(|file| is_part_of_a_report(file)) {
            all.retain(|file| !is_part_of_a_report(file));
        }
        let mut merger = Merger::default();
        for file in &all {
            let name = file.display().to_string();
            merger.add(&name, read_text(file, MAX_STORED_BYTES).and_then(|text| Shard::parse(&name, &text)));
        }
        let Merged { results, gate, origin } = merger.finish()?;
        let path = self.destination.path(&naming::folder("run", Path::new(&origin.file), &origin.edits));
        let folder = self.destination.open(&Writer::new(all), path, Some("run"))?;
        folder.show(&balance(results, &gate, &origin.command, &self.destination))
    }
}
