//! `--watch`: does a command again whenever one of its files is saved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, SystemTime};

use super::options::Changes;
use super::{Failure, files, output};
use crate::evaluator::Evaluator;

/// Polling needs no help from the system, and sees network drives and editors that save by renaming.
const POLL: Duration = Duration::from_millis(150);

/// Each file that exists, with its time and its size.
type Stamps = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

/// Never returns: an error is shown, and the next save may mend it. A save cancels the work that it has made stale,
/// and the evaluator remembers the matchups that it has left alone.
pub fn watch(paths: &[PathBuf], changes: &Changes, evaluator: &Evaluator, work: impl Fn() -> Result<(), Failure>) -> ! {
    // A half-typed scenario names no other files, so those of earlier versions stay watched.
    let mut read = BTreeSet::new();
    loop {
        read.extend(files::scenarios(paths).files.iter().flat_map(|(file, _)| changes.files_read(file)));
        let before = stamps(paths, &read);
        evaluator.resume();
        thread::scope(|scope| {
            scope.spawn(|| {
                wait_for_a_save(paths, &read, &before);
                evaluator.cancel();
            });
            match work() {
                Err(failure) if failure.is_cancelled() => output::note("a file was saved, so starting again"),
                done => {
                    done.map_err(output::fail).ok();
                    output::note("watching for changes; press Ctrl-C to stop");
                }
            }
        });
    }
}

/// Two looks must agree, lest a file be read while it is being saved.
fn wait_for_a_save(paths: &[PathBuf], read: &BTreeSet<PathBuf>, before: &Stamps) {
    let mut last = before.clone();
    loop {
        thread::sleep(POLL);
        let now = stamps(paths, read);
        if now != *before && now == last {
            return;
        }
        last = now;
    }
}

fn stamps(paths: &[PathBuf], read: &BTreeSet<PathBuf>) -> Stamps {
    let named = paths.iter().flat_map(|path| files::within(path, "toml").unwrap_or_else(|_| vec![path.clone()]));
    let stamp = |file: PathBuf| file.metadata().ok().map(|found| (file, (found.modified().ok(), found.len())));
    named.chain(read.iter().cloned()).filter_map(stamp).collect()
}
