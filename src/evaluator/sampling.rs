//! Shares the blocks of one matchup among the threads.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::store::{Stream, lock};
use crate::engine::{BLOCK, Engines, Limit};
use crate::stats::Tally;

/// How often each thread adds its tally to the others', for a partial result.
const POOLING: Duration = Duration::from_millis(200);

/// Some of the blocks of one matchup.
pub struct Job<'a> {
    pub engines: &'a dyn Engines,
    pub stream: Stream,
    /// Of the whole sample, whose last block may be short.
    pub duels: u64,
    pub blocks: Range<u64>,
    /// Hears how many blocks are done, and may call the rest off.
    pub on_block: &'a (dyn Fn(u64) -> Result<(), Limit> + Sync),
    pub on_partial: &'a (dyn Fn(&Tally<u128>) + Sync),
}

impl Job<'_> {
    /// Other threads join in only once they have nothing else to do, since each builds tables of its own.
    pub fn play(&self, threads: usize) -> Result<Tally<u128>, Limit> {
        let (taken, pooled) = (AtomicU64::new(self.blocks.start), Mutex::new(Tally::default()));
        let take = || Some(taken.fetch_add(1, Relaxed)).filter(|block| self.blocks.contains(block));
        let work = |_| {
            let Some(first) = take() else { return Ok(()) };
            let (seed, rolls_every_die) = self.stream;
            let mut worker = if rolls_every_die { self.engines.roller()? } else { self.engines.sampler()? };
            let mut last_pooled = Instant::now();
            for block in [first].into_iter().chain(std::iter::from_fn(take)) {
                worker.play(seed, block, BLOCK.min(self.duels - block * BLOCK))?;
                (self.on_block)(block + 1 - self.blocks.start)?;
                if last_pooled.elapsed() > POOLING {
                    let mut pooled = lock(&pooled);
                    pooled.merge(&worker.take());
                    (self.on_partial)(&pooled);
                    last_pooled = Instant::now();
                }
            }
            lock(&pooled).merge(&worker.take());
            Ok(())
        };
        // After a failure no block is handed out, so that the other threads end too.
        let work = |thread| work(thread).inspect_err(|_| taken.store(self.blocks.end, Relaxed));
        let threads = (threads as u64).min(self.blocks.end - self.blocks.start) as usize;
        (0..threads).into_par_iter().with_max_len(1).try_for_each(work)?;
        Ok(std::mem::take(&mut lock(&pooled)))
    }
}
