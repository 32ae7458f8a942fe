//! The sampler: plays duels by walking the matchup's graph, several attacks to a random draw.

pub mod alias;
mod blocks;
mod effect;
mod entries;
mod incidents;
mod kernel;
mod lanes;
mod ledger;
mod looks;
mod roller;
mod slack;
mod starts;
mod streams;
mod tables;
mod tracked;
mod walker;

pub use blocks::{BLOCK, CACHE_BYTES, REVISION, Worker, block_rng, seed_of};
pub use incidents::Incidents;
pub use roller::Roller;
pub use tracked::Scout;
pub use walker::Walker;
