//! Questions put to a scenario. Each study returns plain records, and prints nothing.

pub mod advise;
pub mod best_play;
pub mod check;
pub mod context;
pub mod diff;
pub mod edits;
pub mod estimate;
pub mod json;
pub mod lab;
pub mod levels;
#[cfg(test)]
mod mechanics_tests;
pub mod metagame;
pub mod pairing;
mod precision;
pub mod results;
pub mod rulings;
pub mod sampling;
pub mod shard;
pub mod stored;
pub mod sweep;
#[cfg(test)]
mod tests;
pub mod tournament;
pub mod tune;
pub mod worth;
