//! The scout: some duels that show whether stepping is quicker than dice. Each worker starts from what they built.
//!
//! It has a seed of its own, so its finding depends on the matchup alone.

use super::cores::Cores;
use super::stepper::Stepper;
use crate::duel::Rules;
use crate::engine::budget::{Budget, Lease, Limit};
use crate::engine::game::Game;
use crate::engine::sample::{BLOCK, Worker};

/// The duels of its first stage. Each later stage has twice as many, up to a block.
const FIRST_STAGE: u64 = 64;
/// Stepping pays once a stage lists at most this many ways for each step that it takes.
const MAX_WORK: u64 = 4;
/// To build a row that needs no listing costs about as much as this many ways do.
const WAYS_TO_A_ROW: u64 = 4;
/// The scout gives up after this much work.
const GIVE_UP_WORK: u64 = 2_000_000;

pub enum Scout<R: Rules> {
    Pays(Box<Cores<R>>, Lease),
    /// Dice are quicker.
    Hopeless,
    /// A duel does not fit a word.
    Unfit,
}

impl<R: Rules> Scout<R> {
    pub fn new(game: &Game<R>, budget: &Budget) -> Result<Scout<R>, Limit> {
        match Scout::fly(game, budget) {
            Err(Limit::Cases) => Ok(Scout::Hopeless),
            found => found,
        }
    }

    fn fly(game: &Game<R>, budget: &Budget) -> Result<Scout<R>, Limit> {
        let Some(empty) = Cores::new(game)? else { return Ok(Scout::Unfit) };
        let mut stepper = Stepper::new(game, empty.clone(), budget, u64::MAX)?;
        stepper.most_ways = GIVE_UP_WORK;
        let work = |it: &Stepper<'_, R>| it.cores.graph.ways() + WAYS_TO_A_ROW * it.cores.graph.row_count() as u64;
        for stage in 0.. {
            let before = (work(&stepper), stepper.steps);
            stepper.play(0, stage.into(), BLOCK.min(FIRST_STAGE << u32::min(stage, 16)))?;
            if work(&stepper) > GIVE_UP_WORK {
                return Ok(Scout::Hopeless);
            } else if work(&stepper) - before.0 <= MAX_WORK * (stepper.steps - before.1) {
                break;
            }
        }
        let cores = Some(stepper.into_cores()).filter(|cores| cores.bytes() <= budget.cache(8)).unwrap_or(empty);
        let mut lease = budget.lease();
        lease.cover_what_fits(cores.bytes())?;
        Ok(Scout::Pays(Box::new(cores), lease))
    }

    /// What it holds of the budget.
    pub fn bytes(&self) -> u64 {
        if let Scout::Pays(_, lease) = self { lease.bytes() } else { 0 }
    }

    /// A worker, if stepping pays.
    pub fn stepper<'g>(
        &self,
        game: &'g Game<R>,
        budget: &Budget,
        cache_bytes: u64,
    ) -> Option<Result<Stepper<'g, R>, Limit>> {
        let Scout::Pays(cores, _) = self else { return None };
        Some(Stepper::new(game, Cores::clone(cores), budget, cache_bytes.min(budget.cache(2))))
    }
}
