//! The seam between a system's rules and the engines that run them.
//!
//! A system is a state machine ([`Rules`]) that reaches the world only through a [`Table`].
//! Health and armour are not in its state: engines hold them, as [`Counters`].

mod counters;
mod explore;
mod rules;
#[cfg(test)]
pub mod scripted;
mod sheet;
mod side;
mod table;
mod terms;

pub use counters::{Counter, Counters, Harm};
pub use explore::{Chooser, Menu, explore};
pub use rules::{Action, ActionKind, ActionName, Rules};
pub use sheet::Sheet;
pub use side::{BySide, Side};
pub use table::{Lost, Table};
pub use terms::{Bound, Cause, CauseName, Gauge, Mark, MarkWords, Price, Stock, Terms};
