//! Answers every question about a matchup. Nothing above this layer touches an engine.
//!
//! The [`Evaluator`] shares matchups among the threads, and hands each to its caller as an [`Inquiry`]. That chooses
//! between solving and sampling, and remembers what it has found, so that no caller needs a cache of its own.
//! No answer depends on the threads, on what was asked before, or on what is still in memory.

mod error;
mod identity;
mod inquiry;
mod odds;
mod progress;
mod request;
mod store;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use rayon::prelude::*;

pub use self::error::{Error, if_it_fits};
pub use self::inquiry::{BestPlay, Inquiry};
use self::inquiry::{Crew, Held};
pub use self::odds::Odds;
pub use self::progress::Progress;
use self::progress::Share;
pub use self::request::{Amount, Request, Sampler, Solving};
use self::store::Store;
pub use crate::engine::{BLOCK, BoundEffect, Closeup, Lessons, PlaybookRow, REVISION, Regret, Thrown, lock, seed_of};
use crate::engine::{Budget, Limit};
use crate::scenario::Matchup;

/// A matchup that finds the memory taken is tried again once another is done, or else after this long.
const RETRY: Duration = Duration::from_secs(2);
const NAP: Duration = Duration::from_millis(50);

/// A handle: its clones share one memory budget and all that has been found, and stop together.
#[derive(Clone)]
pub struct Evaluator {
    store: Arc<Store>,
    budget: Budget,
    /// The most that one matchup may need.
    megabytes: u64,
    deadline: Option<Instant>,
    pub progress: Arc<dyn Progress>,
}

/// Asks about the matchup at a place in a list, and keeps the answer.
type Question<'a> = dyn Fn(usize, &Inquiry<'_>) -> Result<(), Error> + Sync + 'a;

impl Default for Evaluator {
    fn default() -> Evaluator {
        Evaluator::new(Evaluator::DEFAULT_MEGABYTES, ())
    }
}

impl Evaluator {
    pub const DEFAULT_MEGABYTES: u64 = Budget::DEFAULT_MEGABYTES;

    pub fn new(megabytes: u64, progress: impl Progress + 'static) -> Evaluator {
        let (budget, store) = (Budget::megabytes(megabytes), Arc::new(Store::new(megabytes)));
        let weak = Arc::downgrade(&store);
        budget.on_shortage(move || weak.upgrade().is_some_and(|store| store.evict()));
        Evaluator { store, budget, megabytes, deadline: None, progress: Arc::new(progress) }
    }

    /// A handle for another asker, who shares the memory and all that has been found, but is cancelled apart.
    #[cfg(any(test, feature = "app"))]
    pub fn for_new_asker(&self) -> Evaluator {
        Evaluator { budget: self.budget.for_new_asker(), ..self.clone() }
    }

    /// A handle that refuses any matchup which needs more than this.
    pub fn capped(&self, megabytes: u64) -> Evaluator {
        Evaluator { budget: self.budget.capped(megabytes), megabytes: self.megabytes.min(megabytes), ..self.clone() }
    }

    /// A handle that reports no progress, for the many small questions of a search that reports its own.
    pub fn quiet(&self) -> Evaluator {
        Evaluator { progress: Arc::new(()), ..self.clone() }
    }

    /// A handle that takes up no matchup after this moment, and fails as if it were cancelled.
    pub fn until(&self, deadline: Option<Instant>) -> Evaluator {
        Evaluator { deadline, ..self.clone() }
    }

    /// Whether [`Evaluator::cancel`] is in force.
    pub fn is_cancelled(&self) -> bool {
        self.budget.running().is_err()
    }

    /// From any thread: makes all work, under way or yet to come, fail within a tenth of a second.
    pub fn cancel(&self) {
        self.budget.stop();
    }

    /// Takes questions again after [`Evaluator::cancel`]. All that was found before is still known.
    pub fn resume(&self) {
        self.budget.resume();
    }

    /// How each matchup comes out.
    pub fn odds(&self, stage: &str, matchups: &[Matchup], request: &Request) -> Result<Vec<Odds>, Error> {
        self.evaluate(stage, matchups, |_, inquiry| inquiry.odds(request))
    }

    /// Asks about each matchup, in parallel, as one stage of the progress. `ask` is given the matchup's place in the
    /// list. It is called again for a matchup that found the memory taken by others.
    pub fn evaluate<'m, T: Send>(
        &self,
        stage: &str,
        matchups: impl IntoIterator<Item = &'m Matchup>,
        ask: impl Fn(usize, &Inquiry<'_>) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let matchups: Vec<&Matchup> = matchups.into_iter().collect();
        let answers = Vec::from_iter(matchups.iter().map(|_| Mutex::new(None)));
        self.visit(stage, &matchups, &|at, inquiry| ask(at, inquiry).map(|answer| *lock(&answers[at]) = Some(answer)))?;
        Ok(answers.iter().map(|answer| lock(answer).take().expect("every matchup was visited")).collect())
    }

    /// The part of [`Evaluator::evaluate`] that is the same for every question, and so is compiled only once.
    fn visit(&self, stage: &str, matchups: &[&Matchup], ask: &Question<'_>) -> Result<(), Error> {
        let shares = Share::begin(&*self.progress, stage, matchups.len());
        let (groups, has_failed) = (groups(matchups), AtomicBool::new(false));
        let answer = |(fingerprint, members): &(u64, Vec<usize>), crew: Crew| -> Result<(), Error> {
            let held = Held::new(&self.store, &self.budget, (*fingerprint, self.megabytes));
            let one = |&at: &usize| {
                let inquiry =
                    Inquiry { matchup: matchups[at], held: &held, crew, share: &shares[at], has_failed: &has_failed };
                self.budget.running().map_err(Error::Interrupted)?;
                if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                    return Err(Error::Interrupted(Limit::Stopped));
                }
                ask(at, &inquiry).inspect(|_| shares[at].reach(1, 1))
            };
            let answers = members.iter().try_for_each(one);
            has_failed.fetch_or(answers.as_ref().is_err_and(|error| !is_crowded(error)), Relaxed);
            answers
        };

        // Each thread takes whole groups, so that tables are built once. With none left, it helps the others to sample.
        let (next, crew) = (AtomicUsize::new(0), if groups.len() == 1 { Crew::Everyone } else { Crew::IdleThreads });
        let take = || Some(next.fetch_add(1, Relaxed)).filter(|&at| at < groups.len() && !has_failed.load(Relaxed));
        let work = |_| std::iter::from_fn(take).map(|at| (at, answer(&groups[at], crew))).collect::<Vec<_>>();
        let threads = 0..rayon::current_num_threads().min(groups.len());
        let mut done: Vec<(usize, Result<(), Error>)> =
            threads.into_par_iter().with_max_len(1).flat_map_iter(work).collect();

        // A failure interrupts the other threads, so it must be told before what it did to them.
        done.sort_by_key(|(at, answers)| (!matches!(answers, Err(Error::Input(_) | Error::TooLarge(_))), *at));
        // Other calls may still hold the memory. They are waited for, as long as any is at work.
        let again = |group| loop {
            let before = self.store.traffic();
            let answers = answer(group, Crew::OneThread);
            let (after, began) = (self.store.traffic(), Instant::now());
            if !answers.as_ref().is_err_and(is_crowded) || after.was_alone_since(before) {
                break answers;
            }
            while self.store.traffic().is_still_at_work_since(after) && began.elapsed() < RETRY && !self.is_cancelled()
            {
                std::thread::sleep(NAP);
            }
        };
        done.into_iter().try_for_each(|(at, answers)| {
            answers.or_else(|error| if is_crowded(&error) { again(&groups[at]) } else { Err(error) })
        })
    }
}

fn is_crowded(error: &Error) -> bool {
    matches!(error, Error::Interrupted(Limit::Crowded))
}

/// The places of the matchups that play alike, by their fingerprint. The largest come first, so that a refusal comes
/// at once and the threads end together.
fn groups(matchups: &[&Matchup]) -> Vec<(u64, Vec<usize>)> {
    let fingerprints: Vec<u64> = matchups.par_iter().map(|matchup| matchup.fingerprint()).collect();
    let mut groups: IndexMap<u64, Vec<usize>> = IndexMap::new();
    for (at, fingerprint) in fingerprints.into_iter().enumerate() {
        groups.entry(fingerprint).or_default().push(at);
    }
    let mut groups = Vec::from_iter(groups);
    groups.par_sort_by_cached_key(|(_, members)| Reverse(matchups[members[0]].size()));
    groups
}
