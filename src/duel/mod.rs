//! The seam between a system's rules and the engines that run them.
//!
//! A system is a state machine ([`Fight`]) that reaches the world only through a [`Table`].
//! Health and armour are not in its state: engines hold them, in a duel as [`Counters`].

mod action;
mod counters;
mod explore;
mod rules;
#[cfg(test)]
pub mod scripted;
mod seat;
mod sheet;
mod side;
mod slates;
mod table;
mod terms;
mod variable;

pub use action::{Action, ActionKind, ActionName};
pub use counters::{Counter, Counters, Harm, Look, Threshold, Vital};
pub use explore::{Chooser, Menu, explore};
pub use rules::{Exchanges, Fight, Rules, Setting};
pub use seat::{ByPlace, MAX_TEAM, Place, Plain, Seat, Seats};
pub use sheet::{Names, Sheet};
pub use side::{BySide, Side};
pub use slates::{Slates, Supply, Usage};
pub use table::{Highlight, Lost, Table, View};
pub use terms::{Bound, Cause, CauseName, Gauge, Incident, IncidentWords, Price, Stock, Terms};
pub use variable::{Name, Variable};
