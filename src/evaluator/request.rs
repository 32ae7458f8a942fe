//! How hard to try for an answer.

use std::ops::Range;

use super::error::{Error, Task};
use crate::engine::{BLOCK, Limit};
use crate::scenario::{Matchup, Scenario};
use crate::stats::normal_quantile;

/// A sampled duel takes about as long as this many of a solver's multiplications.
const DUEL_WORK: f64 = 1000.0;

#[derive(Clone, Debug)]
pub struct Request {
    pub solving: Solving,
    /// What to sample, where the matchup is not solved.
    pub amount: Amount,
    pub sampler: Sampler,
    pub seed: u64,
}

/// When to work a matchup out exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solving {
    Never,
    /// Where that takes up to about this many multiplications, of which a core does some billions a second.
    Within(f64),
    /// A matchup that is too large for it is refused.
    Always,
}

#[derive(Clone, Debug)]
pub enum Amount {
    Duels(u64),
    /// Some of the blocks of so many `duels`, as a shard plays them.
    Blocks {
        duels: u64,
        blocks: Range<u64>,
    },
    /// As many duels as it takes for the score's 95% interval to reach no further than this each way.
    Precision(f64),
}

/// How to play the duels of a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampler {
    Tables,
    /// Rolls every die: slow, and plainly right.
    Dice,
    /// Dice for a sample so small that it is over before tables are built, and else tables.
    Quicker,
}

impl Request {
    /// Samples this often, but solves whatever is not much slower to solve.
    pub fn cheaper(duels: u64, seed: u64) -> Request {
        let solving = Solving::Within(DUEL_WORK * duels as f64);
        Request { solving, sampler: Sampler::Quicker, ..Request::sample(duels, seed) }
    }

    pub fn sample(duels: u64, seed: u64) -> Request {
        Request { solving: Solving::Never, amount: Amount::Duels(duels), sampler: Sampler::Tables, seed }
    }

    /// The sample that a scenario asks for.
    pub fn run(scenario: &Scenario, sampler: Sampler) -> Request {
        let amount = scenario.effort.precision.map_or(Amount::Duels(scenario.duels), Amount::Precision);
        Request { solving: Solving::Never, amount, sampler, seed: scenario.seed }
    }

    pub fn solve(scenario: &Scenario) -> Request {
        Request { solving: Solving::Always, ..Request::run(scenario, Sampler::Tables) }
    }

    /// Refuses, before any work, a crowd that would have to be solved.
    pub fn admit(&self, matchups: &[Matchup]) -> Result<(), Error> {
        for crowd in matchups.iter().filter(|matchup| !matchup.is_duel()) {
            if self.solving == Solving::Always {
                return Err(Task::Solving.failed(crowd, Limit::Teams));
            } else if crowd.has_optimal() {
                return Err(Task::BestPlay.failed(crowd, Limit::Teams));
            }
        }
        Ok(())
    }
}

impl Amount {
    /// The most duels that it can take. To a precision, an even matchup takes the most.
    pub fn most_duels(&self) -> u64 {
        match *self {
            Amount::Duels(duels) | Amount::Blocks { duels, .. } => duels,
            Amount::Precision(precision) => (normal_quantile(0.05) / 2.0 / precision).powi(2).ceil() as u64,
        }
    }

    /// At how many sizes the sample might stop, depending on what it shows. A verdict must allow for them all.
    pub fn looks(&self) -> usize {
        let is_short = |blocks: &u64| matches!(self, Amount::Precision(_)) && blocks * BLOCK < self.most_duels();
        1 + checkpoints().take_while(is_short).count()
    }
}

/// The numbers of blocks at which a sample to a precision may stop. There are eight to each doubling.
pub(super) fn checkpoints() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(1u64), |blocks| Some(blocks + (1 << blocks.ilog2().saturating_sub(3))))
}
