//! A balance simulator for tabletop melee rules.

mod dice;
mod duel;
mod report;
mod stats;
mod study;
