//! The rule systems. Each reads its own part of a scenario and plays by its own rules.

mod arena;
pub mod blocking_pool;
mod d20;
mod fighter;
pub mod knobs;
pub mod palladium;
mod pitfalls;
mod rack;
mod repertoire;
mod rulings;
mod seated;
mod system;
pub mod terms;
#[cfg(test)]
mod testing;

use std::any::Any;

pub use fighter::HARDEST;
use fighter::{Duellist, Seated};
pub use fighter::{Fighter, Member};
pub use pitfalls::{Pitfall, Pitfalls};
use rulings::rulings;
pub use rulings::{Ruling, Rulings};
pub use system::{Book, MAX_BONUS, MAX_MOVES, System};
use system::{OWN_RULES, SOURCE, bonus, built_in, check_move_names, content};

use crate::duel::{BySide, Place, Side};
use crate::tactic::Duel;

pub static SYSTEMS: [&System; 2] = [&palladium::SYSTEM, &blocking_pool::SYSTEM];

/// The system that a result names, unless this duelsim lacks it.
pub fn named(name: &str) -> Option<&'static System> {
    SYSTEMS.into_iter().find(|system| system.name == name)
}

/// A duel of any system.
pub enum AnyDuel {
    Palladium(Box<Duel<palladium::Melee<Side>>>),
    BlockingPool(Box<Duel<blocking_pool::Bout<Side>>>),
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

/// The rules of any system for a fight of more than two.
pub enum AnyCrowd {
    Palladium(Box<palladium::Melee<Place>>),
    BlockingPool(Box<blocking_pool::Bout<Place>>),
}

impl AnyCrowd {
    pub fn new(teams: BySide<&[Member<'_>]>, max_rounds: u32) -> AnyCrowd {
        let rules = teams[Side::A][0].fighter.crowd(teams, max_rounds);
        let crowd = rules.downcast().map(AnyCrowd::Palladium).or_else(|it| it.downcast().map(AnyCrowd::BlockingPool));
        crowd.expect("each system has a variant")
    }
}

/// Runs code that is generic over the rules on an [`AnyCrowd`].
macro_rules! with_crowd {
    ($any:expr, $rules:ident => $body:expr) => {
        match $any {
            $crate::systems::AnyCrowd::Palladium(boxed) => {
                let $rules = *boxed;
                $body
            }
            $crate::systems::AnyCrowd::BlockingPool(boxed) => {
                let $rules = *boxed;
                $body
            }
        }
    };
}
pub(crate) use with_crowd;
