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

use std::sync::OnceLock;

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

    /// The sampler. Workers may share a matchup's blocks in any way.
    fn sampler(&self) -> Box<dyn Worker + '_> {
        self.sampler_within(sample::CACHE_BYTES)
    }

    /// The same sampler, with this much memory for its tables. The digits do not depend on it.
    fn sampler_within(&self, cache_bytes: usize) -> Box<dyn Worker + '_>;

    /// A sampler that rolls every die.
    fn roller(&self) -> Box<dyn Worker + '_>;

    /// Exact probabilities. `parallel` must be off inside another parallel loop that shares the budget.
    fn solve(&self, detail: Detail, budget: &Budget, parallel: bool) -> Result<Solved, Limit>;

    /// About how many multiplications an exact [`Detail::Outcome`] takes, where that is in reach at all.
    fn solving_work(&self) -> Option<f64>;

    /// One duel, roll by roll.
    fn narrate(&self, names: BySide<&str>, seed: u64) -> Vec<String>;

    /// Where `side` plays his best here, what the `scripted` matchup's tactic for him loses at each
    /// kind of decision, over this many duels. `scripted` differs only in that tactic.
    fn regrets(&self, side: Side, scripted: &Player, duels: u64, seed: u64) -> Vec<Regret>;
}

/// Settles a duel's choices, solving best play where a side asks for it.
pub fn prepare<'b, R: Rules + 'b>(
    duel: Duel<R>,
    bound: Bound,
    budget: &'b Budget,
) -> Result<Box<dyn Engines + 'b>, Limit> {
    let (policy, lease) = if duel.has_optimal() {
        Policy::solve(&duel, bound, budget).map(|(policy, lease)| (Some(policy), Some(lease)))?
    } else {
        (None, None)
    };
    Ok(Box::new(Prepared { game: Game { duel, policy }, plan: OnceLock::new(), lease }))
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

struct Prepared<'b, R: Rules> {
    game: Game<R>,
    plan: OnceLock<Plan<R>>,
    /// The memory that the policy holds.
    lease: Option<Lease<'b>>,
}

impl<R: Rules> Prepared<'_, R> {
    fn plan(&self) -> &Plan<R> {
        self.plan.get_or_init(|| Plan::new(&self.game))
    }
}

impl<R: Rules> Engines for Prepared<'_, R> {
    fn value(&self) -> Option<f64> {
        self.game.policy.as_ref().map(Policy::value)
    }

    fn sampler_within(&self, cache_bytes: usize) -> Box<dyn Worker + '_> {
        self.plan().worker(&self.game, cache_bytes)
    }

    fn roller(&self) -> Box<dyn Worker + '_> {
        Box::new(roll::Roller::new(&self.game))
    }

    fn solve(&self, detail: Detail, budget: &Budget, parallel: bool) -> Result<Solved, Limit> {
        exact::solve(&self.game, self.plan(), detail, budget, self.lease.as_ref(), parallel)
    }

    fn solving_work(&self) -> Option<f64> {
        self.plan().tables_pay.then(|| exact::work(&self.game, self.plan()))
    }

    fn narrate(&self, names: BySide<&str>, seed: u64) -> Vec<String> {
        narrate::narrate(&self.game, names, seed)
    }

    fn regrets(&self, side: Side, scripted: &Player, duels: u64, seed: u64) -> Vec<Regret> {
        optimal::regrets(&self.game, side, scripted, duels, seed)
    }
}
