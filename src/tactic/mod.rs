//! Tactics: priority lists of actions with conditions, and a duel's rules joined to two of them.

mod choice;
mod condition;
mod crowd;
mod duel;
mod list;
mod parse;

pub use choice::Choice;
pub use condition::{Condition, Operator};
pub use crowd::{Crowd, Kind};
pub use duel::{Duel, Player, Reading, Script};
pub use list::{Part, Tactic, TacticEntry};
pub use parse::{MAX_DICE, Words, expression};
