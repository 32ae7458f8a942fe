//! One part of a run, for another machine to play, and the joining of all the parts.
//!
//! A shard holds whole-number tallies, which add up to the same in any order, and all else that the result records.

mod checksum;
mod merge;
mod read;
mod record;
#[cfg(test)]
mod tests;

pub use merge::{Merged, Merger};
pub use record::{Origin, Part, Shard};
