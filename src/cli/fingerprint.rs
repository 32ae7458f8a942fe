//! `fingerprint`: a hash of all that a scenario's numbers depend on.

use std::path::PathBuf;

use clap::Args;

use super::options::Changes;
use super::{Failure, output};
use crate::study::fingerprint::fingerprint;

#[derive(Args)]
#[command(after_help = "Example:
  duelsim fingerprint scenarios/styles.toml")]
pub struct Fingerprint {
    /// The scenario
    file: PathBuf,
    #[command(flatten)]
    changes: Changes,
}

impl Fingerprint {
    pub fn execute(&self) -> Result<(), Failure> {
        output::print(&format!("{:016x}\n", fingerprint(&self.changes.load(&self.file)?)))
    }
}
