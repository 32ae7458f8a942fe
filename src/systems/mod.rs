//! The rule systems. Each reads its own part of a scenario and plays by its own rules.

pub mod blocking_pool;
mod d20;
mod fighter;
pub mod knobs;
pub mod palladium;
mod pitfalls;
mod rack;
mod repertoire;
mod rulings;
mod system;
pub mod terms;
#[cfg(test)]
mod testing;

use std::any::Any;

pub use fighter::Fighter;
use fighter::{Duellist, HARDEST};
pub use pitfalls::{Pitfall, Pitfalls};
use rulings::rulings;
pub use rulings::{Ruling, Rulings};
pub use system::{Book, MAX_BONUS, MAX_MOVES, System};
use system::{SOURCE, bonus, built_in, check_move_names, content, variables};

use crate::tactic::Duel;

pub static SYSTEMS: [&System; 2] = [&palladium::SYSTEM, &blocking_pool::SYSTEM];

/// The system that a result names, unless this duelsim lacks it.
pub fn named(name: &str) -> Option<&'static System> {
    SYSTEMS.into_iter().find(|system| system.name == name)
}

/// A duel of any system.
pub enum AnyDuel {
    Palladium(Box<Duel<palladium::Melee>>),
    BlockingPool(Box<Duel<blocking_pool::Bout>>),
}

impl AnyDuel {
    /// Sorts what a [`Fighter`]'s `duel` gives, so that no system need know of the others.
    pub fn new(duel: Box<dyn Any>) -> AnyDuel {
        let duel = duel.downcast().map(AnyDuel::Palladium).or_else(|duel| duel.downcast().map(AnyDuel::BlockingPool));
        duel.expect("each system has a variant")
    }
}

/// Runs code that is generic over the rules on an [`AnyDuel`].
macro_rules! with_duel {
    ($any:expr, $duel:ident => $body:expr) => {
        match $any {
            $crate::systems::AnyDuel::Palladium(boxed) => {
                let $duel = *boxed;
                $body
            }
            $crate::systems::AnyDuel::BlockingPool(boxed) => {
                let $duel = *boxed;
                $body
            }
        }
    };
}
pub(crate) use with_duel;
