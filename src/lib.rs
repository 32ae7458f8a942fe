//! A balance simulator for tabletop melee rules.

mod dice;
mod duel;
mod stats;
mod study;
