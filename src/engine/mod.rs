//! Ways of running a system's rules. No engine knows any game.
//!
//! | engine | how it answers the rules | gives |
//! |---|---|---|
//! | `roll`, `narrate`, `closeup` | real dice, one by one | a duel to follow, what no tally counts, and the plain baseline |
//! | `crowd` | tables for common exchanges, and real dice for the rest | fights of teams |
//! | `graph` | every answer, with its probability | the matchup's graph |
//! | `pilot` | walks a few duels through that graph | how to sample it, and what solving costs |
//! | `sample` | walks that graph by tables | millions of duels |
//! | `exact` | pushes probability through it | the true numbers |
//! | `optimal` | leaves the choices open | best play |
//! | `adaptive` | the same, on a sketch of the duel | nearly the best play, cheaply |

mod adaptive;
mod branches;
mod budget;
mod closeup;
pub mod crowd;
mod declared;
mod exact;
mod game;
mod graph;
mod grid;
mod known;
mod lessons;
mod lock;
mod narrate;
mod once;
mod optimal;
mod pilot;
mod playbook;
mod regime;
mod regret;
mod roll;
mod sample;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex};

pub use budget::{Budget, Limit};
pub use closeup::{Closeup, Thrown};
pub use exact::{Detail, Solved};
#[cfg(test)]
pub use graph::tests::compare_with_listing;
pub use lessons::Lessons;
pub use lock::lock;
pub use narrate::Told;
pub use optimal::BoundEffect;
pub use playbook::{Playbook, Row as PlaybookRow};
pub use regret::Regret;
pub use sample::{BLOCK, REVISION, Worker, seed_of};

use self::budget::Lease;
use self::game::Game;
use self::once::Once;
use self::optimal::Policy;
use self::pilot::Pilot;
use self::sample::{Roller, Scout, Walker};
use crate::duel::{Names, Rules, Side, Variable};
use crate::tactic::{Duel, Player, Script};

/// With this many bits on each slate, a duel is sure to have many rows, and no pilot need fly to show it.
const MANY_SLATE_BITS: u32 = 3;

/// A matchup whose every choice is settled, behind one interface for all systems.
pub trait Engines: Send + Sync {
    /// Where a side plays its best: A's score with no round limit.
    fn value(&self) -> Option<f64>;

    /// What the bound on best play is worth, if it needs one.
    fn bound(&self) -> Option<BoundEffect> {
        None
    }

    /// Whether a side's play had to be worked out, which makes these engines dear to make again.
    fn has_policy(&self) -> bool {
        false
    }

    /// Whether the fight was too large for adaptive play, which then often goes by like situations.
    fn is_rough(&self) -> bool {
        false
    }

    /// What `side`, who adapts, chooses in each situation of so many duels from a seed. The `variables` tell them apart.
    fn playbook(&self, _side: Side, _variables: &[Variable], _duels: (u64, u64)) -> Result<Playbook, Limit> {
        Err(Limit::Teams)
    }

    /// What each of the `entries` would lose for `side`, who plays his best or adapts, where he or his `list` comes.
    fn lessons(&self, _side: Side, _list: &Script, _entries: &[Script], _seed: u64) -> Result<Lessons, Limit> {
        Err(Limit::Teams)
    }

    /// The highlights of as many duels from a seed as hold about so many decisions.
    fn closeup(&self, _decisions: u64, _seed: u64) -> Result<Closeup, Limit> {
        Err(Limit::Teams)
    }

    /// The memory that these engines hold now. A worker and a running `solve` lease their own.
    fn bytes(&self) -> u64;

    /// The sampler. Workers may share a matchup's blocks in any way.
    fn sampler(&self) -> Result<Box<dyn Worker + '_>, Limit> {
        self.sampler_within(sample::CACHE_BYTES)
    }

    /// The same sampler, with this much memory for its tables. The digits do not depend on it.
    fn sampler_within(&self, cache_bytes: u64) -> Result<Box<dyn Worker + '_>, Limit>;

    /// A sampler that rolls every die.
    fn roller(&self) -> Result<Box<dyn Worker + '_>, Limit>;

    /// Exact probabilities. With `parallel`, they are worked out on all the threads if memory allows.
    fn solve(&self, detail: Detail, parallel: bool) -> Result<Solved, Limit>;

    /// About how many multiplications an exact [`Detail::Outcome`] takes, where that is in reach at all.
    fn solving_work(&self) -> Result<Option<f64>, Limit>;

    /// One duel, roll by roll.
    fn narrate(&self, names: &Names, seed: u64) -> Result<Told, Limit>;

    /// What `side`, who plays his best here or adapts, would lose at each kind of decision by following the
    /// `scripted` tactic instead, over this many duels.
    fn regrets(&self, side: Side, scripted: &Player, duels: u64, seed: u64) -> Result<Vec<Regret>, Limit>;
}

/// Settles a duel's choices, solving best play where a side asks for it.
pub fn prepare<R: Rules + 'static>(duel: Duel<R>, budget: &Budget) -> Result<Arc<dyn Engines>, Limit> {
    let (game, leases) = Game::settle(duel, budget)?;
    Ok(Arc::new(Prepared { game, pilot: Once::new(), scout: Mutex::new(Arc::new(Once::new())), leases }))
}

struct Prepared<R: Rules> {
    game: Game<R>,
    pilot: Once<Pilot<R>>,
    /// The solver puts an empty one in its place.
    scout: Mutex<Arc<Once<Scout<R>>>>,
    /// The memory that adaptive play and best play hold.
    leases: [Lease; 2],
}

impl<R: Rules> Prepared<R> {
    fn pilot(&self) -> Result<&Pilot<R>, Limit> {
        self.pilot.get_or_make(|| Pilot::new(&self.game, &self.budget()))
    }

    /// What can be solved must not depend on what was sampled before, so the scout gives its memory back.
    fn pilot_alone(&self) -> Result<&Pilot<R>, Limit> {
        *lock(&self.scout) = Arc::new(Once::new());
        self.pilot()
    }

    fn scout(&self) -> Arc<Once<Scout<R>>> {
        Arc::clone(&lock(&self.scout))
    }

    /// What is left to the matchup beside all that these engines hold.
    fn budget(&self) -> Budget {
        self.game.budget.beside(self.pilot_bytes())
    }

    fn pilot_bytes(&self) -> u64 {
        self.pilot.get().map_or(0, Pilot::bytes) + self.scout().get().map_or(0, Scout::bytes)
    }

    /// Whether the duel is better played step by step than by long legs, if by tables at all.
    fn has_many_rows(&self) -> Result<bool, Limit> {
        if !pilot::may_fly(&self.game) {
            return Ok(false);
        } else if self.game.duel.rules.slate_bits().count_ones() >= MANY_SLATE_BITS {
            return Ok(true);
        }
        match self.pilot() {
            Err(Limit::Cases) => Ok(false),
            pilot => pilot.map(|pilot| pilot.tables_pay && pilot.has_many_rows()),
        }
    }
}

impl<R: Rules> Engines for Prepared<R> {
    fn value(&self) -> Option<f64> {
        self.game.policy.as_ref().map(Policy::value)
    }

    fn bound(&self) -> Option<BoundEffect> {
        self.game.policy.as_ref()?.effect
    }

    fn has_policy(&self) -> bool {
        self.game.policy.is_some() || self.game.adaptive.is_some()
    }

    fn is_rough(&self) -> bool {
        self.game.adaptive.as_ref().is_some_and(|adaptive| adaptive.is_rough)
    }

    fn playbook(&self, side: Side, variables: &[Variable], duels: (u64, u64)) -> Result<Playbook, Limit> {
        playbook::playbook(&self.game, side, variables, duels)
    }

    fn lessons(&self, side: Side, list: &Script, entries: &[Script], seed: u64) -> Result<Lessons, Limit> {
        lessons::lessons(&self.game, side, list, entries, seed)
    }

    fn closeup(&self, decisions: u64, seed: u64) -> Result<Closeup, Limit> {
        closeup::closeup(&self.game, decisions, seed)
    }

    fn bytes(&self) -> u64 {
        self.leases.iter().map(Lease::bytes).sum::<u64>() + self.pilot_bytes()
    }

    fn sampler_within(&self, cache_bytes: u64) -> Result<Box<dyn Worker + '_>, Limit> {
        if self.has_many_rows()? {
            let scout = self.scout();
            let scout = scout.get_or_make(|| Scout::new(&self.game, &self.budget()))?;
            if let Some(stepper) = scout.stepper(&self.game, &self.budget(), cache_bytes) {
                return Ok(Box::new(stepper?));
            } else if let Scout::Hopeless = scout {
                return self.roller();
            }
        }
        match self.pilot() {
            Ok(pilot) if pilot.tables_pay => Ok(Box::new(Walker::new(&self.game, pilot, self.budget(), cache_bytes))),
            Ok(_) | Err(Limit::Cases) => self.roller(),
            Err(limit) => Err(limit),
        }
    }

    fn roller(&self) -> Result<Box<dyn Worker + '_>, Limit> {
        Ok(Box::new(Roller::new(&self.game, &self.budget())?))
    }

    fn solve(&self, detail: Detail, parallel: bool) -> Result<Solved, Limit> {
        exact::solve(&self.game, self.pilot_alone()?, detail, &self.budget(), parallel)
    }

    fn solving_work(&self) -> Result<Option<f64>, Limit> {
        self.pilot_alone().map(|pilot| pilot.tables_pay.then(|| exact::work(&self.game, pilot)))
    }

    fn narrate(&self, names: &Names, seed: u64) -> Result<Told, Limit> {
        narrate::narrate(&self.game, names, seed)
    }

    fn regrets(&self, side: Side, scripted: &Player, duels: u64, seed: u64) -> Result<Vec<Regret>, Limit> {
        regret::regrets(&self.game, side, scripted, duels, seed)
    }
}
