//! How far the work has come.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::odds::Odds;
use crate::scenario::Matchup;

/// Hears of the work while it goes on, from any thread. Each hook does nothing by default.
pub trait Progress: Send + Sync {
    /// A stage of this many steps begins.
    fn begin(&self, _stage: &str, _steps: u64) {}

    fn advance(&self, _steps: u64) {}

    /// What a long sample shows so far. Unlike its final answer, this depends on the threads and the clock.
    fn partial(&self, _matchup: &Matchup, _odds: &Odds) {}

    /// A search has found something better. The line is worth keeping, in a log too.
    fn found(&self, _line: &str) {}
}

impl Progress for () {}

/// The steps of one matchup, so that a long sample can move the bar before it ends.
const STEPS: u64 = 1000;

/// One matchup's share of a stage.
pub(super) struct Share<'a> {
    pub progress: &'a dyn Progress,
    reported: AtomicU64,
}

impl<'a> Share<'a> {
    pub fn begin(progress: &'a dyn Progress, stage: &str, matchups: usize) -> Vec<Share<'a>> {
        progress.begin(stage, STEPS * matchups as u64);
        (0..matchups).map(|_| Share { progress, reported: AtomicU64::new(0) }).collect()
    }

    /// Says that `done` of `all` its parts are done. The bar never goes back.
    pub fn reach(&self, done: u64, all: u64) {
        let steps = STEPS * done / all;
        let before = self.reported.fetch_max(steps, Relaxed);
        if steps > before {
            self.progress.advance(steps - before);
        }
    }
}
