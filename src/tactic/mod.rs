//! Tactics: priority lists of actions with conditions, and a duel's rules joined to two of them.

mod condition;
mod duel;
mod list;
mod parse;

pub use condition::{Condition, Operator};
pub use duel::{Duel, Player, Reading, Script};
pub use list::{Tactic, TacticEntry};

pub use crate::duel::Variable;
