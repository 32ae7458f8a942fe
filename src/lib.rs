//! A balance simulator for tabletop melee rules.

mod cli;
mod dice;
mod duel;
mod engine;
mod import;
mod input;
mod report;
mod scenario;
mod stats;
mod study;
mod systems;
mod tactic;

pub use cli::command_line;
