//! Tallies of duels, and intervals on what they show.

#[cfg(test)]
pub mod agreement;
mod equilibrium;
mod estimate;
mod histogram;
mod interval;
pub mod sequential;
mod tally;

pub use equilibrium::equilibrium;
pub use estimate::{Basis, Confidence, Estimate, Figure, TOLERANCE, rounded};
pub use histogram::{Histogram, Weight};
pub use interval::{Interval, normal_quantile};
pub use tally::{Ending, FighterTally, GAUGE_REACH, GAUGE_ROUNDS, MemberTally, Tally, TeamTally};
