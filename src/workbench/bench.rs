//! All that the requests share.

use std::io;
use std::time::Duration;

use super::folder::Folder;
use super::lane::Lane;
use super::play::Played;
use crate::evaluator::Evaluator;

const MINUTE: Duration = Duration::from_secs(60);

pub struct Workbench {
    pub(super) folder: Folder,
    pub(super) played: Played,
    /// For the charts that follow each edit.
    pub(super) live: Lane,
    /// For one matchup or an export, which must wait neither for those charts nor for a study.
    pub(super) aside: Lane,
    pub(super) studies: Lane,
    shell_line: fn(Vec<String>) -> String,
}

impl Workbench {
    /// Each lane has so many `threads`, or with 0 one for each core, and they share the `megabytes`. `shell_line`
    /// writes the words of a command as a shell takes them.
    pub fn new(
        folder: Folder,
        threads: usize,
        megabytes: u64,
        shell_line: fn(Vec<String>) -> String,
    ) -> io::Result<Workbench> {
        let evaluator = Evaluator::new(megabytes, ());
        let lane = |minutes| Lane::new(threads, &evaluator, MINUTE * minutes);
        Ok(Workbench {
            folder,
            played: Played::default(),
            live: lane(10)?,
            aside: lane(10)?,
            studies: lane(60)?,
            shell_line,
        })
    }

    /// The command that gives the same answer, once the scenario is saved.
    pub(super) fn command(&self, name: &str, own: &[String]) -> String {
        (self.shell_line)([&["duelsim".to_owned(), name.to_owned(), self.folder.name()], own].concat())
    }
}
