//! Outcomes for studies that ask about many matchups: exact where that is cheap, and else sampled.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::context::{Context, Error, fingerprint, matchup_seed};
use crate::duel::Side;
use crate::engine::{BLOCK, Detail};
use crate::scenario::Matchup;
use crate::scenario::expect::Outcome;
use crate::stats::{Interval, Tally};

/// How one matchup comes out.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub win_a: f64,
    pub win_b: f64,
    pub draw: f64,
    pub mean_rounds: f64,
    /// 0 for an exact estimate.
    pub duels: u64,
    /// Equal for two matchups that play alike, whose true difference is therefore 0.
    pub fingerprint: u64,
}

impl Estimate {
    /// No exact estimate is off by more than this.
    pub const TOLERANCE: f64 = 1e-9;

    pub fn outcome(&self) -> Outcome {
        Outcome { win_a: self.win_a, win_b: self.win_b, draw: self.draw, mean_rounds: self.mean_rounds }
    }

    pub fn score(&self, side: Side) -> f64 {
        self.draw / 2.0 + if side == Side::A { self.win_a } else { self.win_b }
    }

    /// Of the score. It is 0 only for an exact estimate, not for a sample that one side always won.
    pub fn standard_error(&self) -> f64 {
        const Z: f64 = 2.0;
        if self.duels == 0 {
            0.0
        } else {
            Interval::on_score(self.score(Side::A), self.draw, self.duels as f64, Z).half_width() / Z
        }
    }
}

/// Fewer duels than this are rolled sooner than tables are built.
const WORTH_TABLES: u64 = 2500;

/// Finding out what solving would cost takes about as long as this many multiplications.
const PILOT_WORK: f64 = 2.5e6;

/// How hard to try.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Solve what takes up to about this many multiplications, of which a core does some billions a second.
    pub exact_work: f64,
    /// Sample anything else this often.
    pub duels: u64,
    pub seed: u64,
}

impl Effort {
    /// Solves whatever is not much slower to solve than to sample this often.
    pub fn of(duels: u64, seed: u64) -> Effort {
        Effort { exact_work: 1000.0 * duels as f64, duels, seed }
    }
}

/// Remembers its estimates, so a matchup that an edit leaves alone costs nothing.
pub struct Estimator<'c> {
    pub context: &'c Context,
    pub effort: Effort,
    known: Mutex<FxHashMap<(u64, u64), Estimate>>,
}

impl<'c> Estimator<'c> {
    pub fn new(context: &'c Context, effort: Effort) -> Estimator<'c> {
        Estimator { context, effort, known: Mutex::default() }
    }

    /// In parallel, as one stage of the progress.
    pub fn all(&self, stage: &str, matchups: &[Matchup]) -> Result<Vec<Estimate>, Error> {
        self.context.progress.begin(stage, matchups.len() as u64);
        let one = |matchup: &Matchup| self.one(matchup).inspect(|_| self.context.progress.advance(1));
        matchups.par_iter().with_max_len(1).map(one).collect()
    }

    /// On this thread alone.
    pub fn one(&self, matchup: &Matchup) -> Result<Estimate, Error> {
        let (fingerprint, seed) = (fingerprint(matchup), matchup_seed(self.effort.seed, matchup));
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&estimate) = known().get(&(fingerprint, seed)) {
            return Ok(estimate);
        }
        let engines = self.context.engines(matchup)?;
        let is_cheap = self.effort.exact_work >= PILOT_WORK
            && engines.solving_work()?.is_some_and(|work| work <= self.effort.exact_work);
        let solved = is_cheap.then(|| engines.solve(Detail::Outcome, false).ok()).flatten();
        let (tally, duels): (Tally<f64>, u64) = match solved.filter(|solved| solved.error <= Estimate::TOLERANCE) {
            Some(solved) => (solved.tally, 0),
            None => {
                let duels = self.effort.duels;
                let rolls = duels < WORTH_TABLES && engines.value().is_none();
                let mut worker = if rolls { engines.roller() } else { engines.sampler() }?;
                (0..duels.div_ceil(BLOCK))
                    .try_for_each(|block| worker.play(seed, block, BLOCK.min(duels - block * BLOCK)))?;
                (worker.take().map(|count| count as f64 / duels as f64), duels)
            }
        };
        let [win_a, win_b, draw] = [Some(Side::A), Some(Side::B), None].map(|winner| tally.wins(winner).min(1.0));
        let mean_rounds = tally.rounds.sum + draw * f64::from(matchup.max_rounds);
        let estimate = Estimate { win_a, win_b, draw, mean_rounds, duels, fingerprint };
        known().insert((fingerprint, seed), estimate);
        Ok(estimate)
    }
}
