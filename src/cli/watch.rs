//! `--watch`: does a command again whenever one of its files is saved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use super::{Failure, files, output};
use crate::input::{Files, Purpose};
use crate::scenario::Draft;

/// Polling needs no help from the system, and sees network drives and editors that save by renaming.
const POLL: Duration = Duration::from_millis(150);

/// Each file that exists, with its time and its size.
type Stamps = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

/// Never returns: an error is shown, and the next save may mend it.
/// A run leaves baselines unwatched, since its own result may be one.
pub fn watch(paths: &[PathBuf], with_baselines: bool, work: impl Fn() -> Result<(), Failure>) -> ! {
    // A half-typed scenario names no other files, so those of earlier versions stay watched.
    let mut read = BTreeSet::new();
    loop {
        for (file, _) in files::scenarios(paths).files {
            let sources = Files::disk();
            Draft::load_from(&sources, &file).and_then(|draft| draft.resolve()).ok();
            let watched = sources.asked().into_iter().filter(|it| with_baselines || it.1 == Purpose::Scenario);
            read.extend(watched.map(|(path, _)| path));
        }
        let before = stamps(paths, &read);
        if let Err(failure) = work() {
            failure.report();
        }
        output::note("watching for changes; press Ctrl-C to stop");
        // Two looks must agree, lest a file be read while it is being saved.
        let mut last = before.clone();
        loop {
            sleep(POLL);
            let now = stamps(paths, &read);
            if now != before && now == last {
                break;
            }
            last = now;
        }
    }
}

fn stamps(paths: &[PathBuf], read: &BTreeSet<PathBuf>) -> Stamps {
    let named = paths.iter().flat_map(|path| files::within(path, "toml").unwrap_or_else(|_| vec![path.clone()]));
    let stamp = |file: PathBuf| file.metadata().ok().map(|found| (file, (found.modified().ok(), found.len())));
    named.chain(read.iter().cloned()).filter_map(stamp).collect()
}
