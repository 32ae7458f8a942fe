//! Questions put to a scenario. Each study returns plain records, and prints nothing.

pub mod metagame;
pub mod results;
