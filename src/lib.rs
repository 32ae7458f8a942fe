//! A balance simulator for tabletop melee rules.

mod dice;
mod duel;
mod input;
mod report;
mod scenario;
mod stats;
mod study;
mod systems;
mod tactic;
