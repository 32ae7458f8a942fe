//! The worker that samples from tables: it keeps whole blocks apart from one that may be given up.
//!
//! The lanes' counts mix all the blocks since they were last drained, and draining takes as long as a
//! quick block does. So after a quick block, the next is left to finish, come what may. Any other is
//! *watched*: the counts are drained first, and then it can be given up at any moment.

use std::time::{Duration, Instant};

use super::blocks::{Worker, block_rng};
use super::lanes::Lanes;
use crate::duel::Rules;
use crate::engine::budget::{Budget, Limit};
use crate::engine::game::Game;
use crate::engine::pilot::Pilot;
use crate::stats::Tally;

/// The clock decides only when counts are drained, which changes no digit.
const QUICK: Duration = Duration::from_millis(25);

pub struct Walker<'g, R: Rules> {
    game: &'g Game<R>,
    pilot: &'g Pilot<R>,
    budget: Budget,
    cache_bytes: u64,
    /// There are none before the first block, nor after one that was given up.
    lanes: Option<Lanes<'g, R>>,
    /// If the last block was quick: its duels, and how much the tables grew.
    quick: Option<(u64, u64)>,
    whole: Tally<u128>,
}

impl<'g, R: Rules> Walker<'g, R> {
    pub fn new(game: &'g Game<R>, pilot: &'g Pilot<R>, budget: Budget, cache_bytes: u64) -> Walker<'g, R> {
        let cache_bytes = cache_bytes.min(budget.cache(2));
        Walker { game, pilot, budget, cache_bytes, lanes: None, quick: None, whole: Tally::default() }
    }
}

impl<R: Rules> Worker for Walker<'_, R> {
    fn play(&mut self, seed: u64, block: u64, duels: u64) -> Result<(), Limit> {
        self.budget.running()?;
        let lanes = match &mut self.lanes {
            Some(lanes) => lanes,
            none => none.insert(Lanes::new(self.game, self.pilot, &self.budget, self.cache_bytes)?),
        };
        let watched = !self.quick.take().is_some_and(|(quick, grew)| duels <= quick && lanes.has_room_for(2 * grew));
        if watched {
            self.whole.merge(&lanes.take());
        }
        let (began, bytes) = (Instant::now(), lanes.bytes());
        let played = lanes.play(block_rng(seed, block), duels, watched);
        if played.is_err() {
            self.lanes = None;
        } else if began.elapsed() < QUICK {
            self.quick = lanes.bytes().checked_sub(bytes).map(|grew| (duels, grew));
        }
        played
    }

    fn take(&mut self) -> Tally<u128> {
        if let Some(lanes) = &mut self.lanes {
            self.whole.merge(&lanes.take());
        }
        std::mem::take(&mut self.whole)
    }
}
