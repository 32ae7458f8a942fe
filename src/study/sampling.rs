//! Shares the blocks of many matchups among the threads.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::best_play::{self, BestPlay};
use super::context::{Context, Error, matchup_seed};
use crate::engine::{BLOCK, Engines};
use crate::scenario::Matchup;
use crate::stats::Tally;

/// Some of the blocks of one matchup.
pub struct Job<'a> {
    pub matchup: &'a Matchup,
    /// Of the whole matchup, whose last block may be short.
    pub duels: u64,
    pub blocks: Range<u64>,
}

impl Job<'_> {
    pub fn whole(matchup: &Matchup, duels: u64) -> Job<'_> {
        Job { matchup, duels, blocks: 0..duels.div_ceil(BLOCK) }
    }
}

/// What one job found.
#[derive(Clone, Debug, Default)]
pub struct Sampled {
    pub tally: Tally<u128>,
    pub best_play: Option<BestPlay>,
}

/// How to play the duels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sampler {
    #[default]
    Tables,
    /// Rolls every die: slow, and plainly right.
    Dice,
}

#[derive(Default)]
struct Shared {
    /// Blocks handed out.
    taken: AtomicU64,
    /// While there are blocks left. Holding the lock, the first thread makes them.
    engines: Mutex<Option<Arc<dyn Engines>>>,
    found: Mutex<Sampled>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Each thread takes a matchup of its own, so that it builds its tables once; with none left, it helps with the others.
pub fn sample(jobs: &[Job<'_>], seed: u64, sampler: Sampler, context: &Context) -> Result<Vec<Sampled>, Error> {
    context.progress.begin("sampling", jobs.iter().map(|job| job.blocks.end - job.blocks.start).sum());
    let shared: Vec<Shared> = jobs.iter().map(|_| Shared::default()).collect();
    let order = best_play::largest_first(jobs.iter().map(|job| job.matchup));
    let (started, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let work = |index: usize| -> Result<(), Error> {
        let (job, shared) = (&jobs[index], &shared[index]);
        let next_block =
            || Some(job.blocks.start + shared.taken.fetch_add(1, Relaxed)).filter(|it| job.blocks.contains(it));
        let engines = {
            let mut slot = lock(&shared.engines);
            if failed.load(Relaxed) || job.blocks.start + shared.taken.load(Relaxed) >= job.blocks.end {
                return Ok(());
            }
            if slot.is_none() {
                let (engines, best_play) =
                    best_play::prepare(job.matchup, context).inspect_err(|_| failed.store(true, Relaxed))?;
                lock(&shared.found).best_play = best_play;
                *slot = Some(engines);
            }
            slot.clone().expect("the engines were just made")
        };
        let mut worker = if sampler == Sampler::Dice { engines.roller() } else { engines.sampler() }?;
        let seed = matchup_seed(seed, job.matchup);
        while let Some(block) = next_block().filter(|_| !failed.load(Relaxed)) {
            worker.play(seed, block, BLOCK.min(job.duels - block * BLOCK))?;
            context.progress.advance(1);
        }
        lock(&shared.engines).take();
        lock(&shared.found).tally.merge(&worker.take());
        Ok(())
    };
    (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).try_for_each(|_| {
        while let Some(&index) = order.get(started.fetch_add(1, Relaxed)) {
            work(index)?;
        }
        order.iter().rev().try_for_each(|&index| work(index))
    })?;
    Ok(shared.iter().map(|shared| std::mem::take(&mut *lock(&shared.found))).collect())
}
