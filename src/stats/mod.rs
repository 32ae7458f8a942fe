//! Tallies of duels, and intervals on what they show.

mod histogram;
mod interval;
pub mod sequential;
mod tally;

pub use histogram::{Histogram, Weight};
pub use interval::{Interval, normal_quantile};
pub use tally::{Ending, FighterTally, GAUGE_REACH, GAUGE_ROUNDS, Tally};
