//! From a scenario's text to validated matchups.
//!
//! A [`Draft`] is the document laid over the built-in content. It takes [`Edit`]s, and resolves to a [`Scenario`].

mod by_level;
mod comments;
mod document;
mod draft;
mod draws;
mod edit;
pub mod effort;
mod entrant;
pub mod expect;
mod fields;
mod house_rules;
mod include;
pub mod inputs;
mod levels;
mod load;
mod matchup;
mod reach;
mod resolved;
mod rewrite;
mod roster;
mod schedule;
mod schema;
mod shorthand;
mod tactics;
mod team;
mod teams;
#[cfg(test)]
mod tests;
mod warnings;

pub use draft::Draft;
pub use draws::FighterLines;
pub use effort::{MAX_DUELS, MAX_ROUNDS, MAX_SEED};
pub use entrant::Entrant;
pub use fields::scenario as form_of;
pub use include::is_replaced_whole;
pub use matchup::Matchup;
pub use resolved::Scenario;
pub use schema::json_schema;
pub use shorthand::shorthand;
#[cfg(feature = "app")]
pub use tactics::OWN_LIST;
pub use team::Team;

pub use crate::input::Edit;
