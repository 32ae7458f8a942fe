//! Questions put to a scenario. Each study returns plain records, and prints nothing.

pub mod advise;
pub mod audit;
pub mod check;
pub mod diff;
pub mod edits;
pub mod extras;
pub mod fingerprint;
pub mod highlights;
pub mod how_many;
pub mod in_force;
pub mod json;
pub mod judge;
pub mod lab;
pub mod levels;
pub mod lineup;
#[cfg(test)]
mod mechanics_tests;
pub mod metagame;
pub mod narration;
pub mod observed;
pub mod outline;
pub mod pairing;
pub mod picks;
pub mod playbook;
pub mod results;
pub mod rule;
pub mod rulings;
pub mod scripts;
pub mod shard;
pub mod spread;
pub mod stored;
pub mod sweep;
#[cfg(test)]
mod tests;
pub mod tournament;
pub mod trend;
pub mod tune;
pub mod worth;
