//! Ways of running a system's rules. No engine knows any game.
//!
//! | engine | how it answers the rules | gives |
//! |---|---|---|
//! | `roll`, `narrate` | real dice, one by one | a duel to follow, and the plain baseline |
//! | `graph` | every answer, with its probability | the matchup's graph |
//! | `sample` | walks that graph by tables | millions of duels |
//! | `exact` | pushes probability through it | the true numbers |
//! | `optimal` | leaves the choices open | best play |

mod branches;
mod budget;
mod exact;
mod graph;
mod grid;
mod narrate;
mod optimal;
mod regime;
mod roll;
mod sample;

use std::sync::{Arc, OnceLock};

pub use budget::{Budget, Limit};
pub use exact::{Detail, Solved};
pub use optimal::{BOUNDS, Regret};
pub use sample::{BLOCK, REVISION, Worker, seed_of};

use self::budget::Lease;
use self::optimal::Policy;
use self::sample::Plan;
use crate::duel::{Action, Bound, BySide, Counters, Rules, Side};
use crate::tactic::{Duel, Player};

/// A matchup whose every choice is settled, behind one interface for all systems.
pub trait Engines: Send + Sync {
    /// Where a side plays its best: A's score with no round limit.
    fn value(&self) -> Option<f64>;

    /// The memory that these engines hold now. A worker and a running `solve` lease their own.
    fn bytes(&self) -> u64;

    /// The sampler. Workers may share a matchup's blocks in any way.
    fn sampler(&self) -> Result<Box<dyn Worker + '_>, Limit> {
        self.sampler_within(sample::CACHE_BYTES)
    }

    /// The same sampler, with this much memory for its tables. The digits do not depend on it.
    fn sampler_within(&self, cache_bytes: usize) -> Result<Box<dyn Worker + '_>, Limit>;

    /// A sampler that rolls every die.
    fn roller(&self) -> Result<Box<dyn Worker + '_>, Limit>;

    /// Exact probabilities. With `parallel`, they are worked out on all the threads if memory allows.
    fn solve(&self, detail: Detail, parallel: bool) -> Result<Solved, Limit>;

    /// About how many multiplications an exact [`Detail::Outcome`] takes, where that is in reach at all.
    fn solving_work(&self) -> Result<Option<f64>, Limit>;

    /// One duel, roll by roll.
    fn narrate(&self, names: BySide<&str>, seed: u64) -> Result<Vec<String>, Limit>;

    /// Where `side` plays his best here, what the `scripted` matchup's tactic for him loses at each
    /// kind of decision, over this many duels. `scripted` differs only in that tactic.
    fn regrets(&self, side: Side, scripted: &Player, duels: u64, seed: u64) -> Result<Vec<Regret>, Limit>;
}

/// Settles a duel's choices, solving best play where a side asks for it.
pub fn prepare<R: Rules + 'static>(duel: Duel<R>, bound: Bound, budget: &Budget) -> Result<Arc<dyn Engines>, Limit> {
    let mut lease = budget.lease();
    let policy = duel.has_optimal().then(|| Policy::solve(&duel, bound, &mut lease)).transpose()?;
    Ok(Arc::new(Prepared { game: Game { duel, policy }, plan: OnceLock::new(), lease }))
}

/// A duel and, for those who play their best, how they do.
struct Game<R: Rules> {
    duel: Duel<R>,
    policy: Option<Policy<R>>,
}

impl<R: Rules> Game<R> {
    /// The choice of `side`, who must decide.
    fn choose(&self, side: Side, state: &R::State, counters: &Counters) -> Action {
        match (&self.duel.players[side], &self.policy) {
            (Player::Scripted(script), _) => script.choose(&self.duel.rules, state, counters),
            (Player::Optimal(_), Some(policy)) => policy.choose(&self.duel.rules, state, counters),
            (Player::Optimal(_), None) => unreachable!("`prepare` solves best play"),
        }
    }
}

struct Prepared<R: Rules> {
    game: Game<R>,
    plan: OnceLock<Plan<R>>,
    /// The memory that the policy holds.
    lease: Lease,
}

impl<R: Rules> Prepared<R> {
    fn plan(&self) -> &Plan<R> {
        self.plan.get_or_init(|| Plan::new(&self.game))
    }
}

impl<R: Rules> Engines for Prepared<R> {
    fn value(&self) -> Option<f64> {
        self.game.policy.as_ref().map(Policy::value)
    }

    fn bytes(&self) -> u64 {
        self.lease.bytes() + self.plan.get().map_or(0, |plan| plan.graph.bytes() as u64)
    }

    fn sampler_within(&self, cache_bytes: usize) -> Result<Box<dyn Worker + '_>, Limit> {
        Ok(self.plan().worker(&self.game, cache_bytes))
    }

    fn roller(&self) -> Result<Box<dyn Worker + '_>, Limit> {
        Ok(Box::new(roll::Roller::new(&self.game)))
    }

    fn solve(&self, detail: Detail, parallel: bool) -> Result<Solved, Limit> {
        exact::solve(&self.game, self.plan(), detail, &self.lease.budget.beside(self.lease.bytes()), parallel)
    }

    fn solving_work(&self) -> Result<Option<f64>, Limit> {
        Ok(self.plan().tables_pay.then(|| exact::work(&self.game, self.plan())))
    }

    fn narrate(&self, names: BySide<&str>, seed: u64) -> Result<Vec<String>, Limit> {
        Ok(narrate::narrate(&self.game, names, seed))
    }

    fn regrets(&self, side: Side, scripted: &Player, duels: u64, seed: u64) -> Result<Vec<Regret>, Limit> {
        Ok(optimal::regrets(&self.game, side, scripted, duels, seed))
    }
}
