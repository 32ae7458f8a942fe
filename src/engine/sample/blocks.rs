//! Duels come in blocks, each with its own random streams, and tallies are integers. So the result
//! is the same however the blocks are shared among threads and machines.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::engine::budget::Limit;
use crate::stats::Tally;

/// Sampled digits may change when this does, and never otherwise.
pub const REVISION: u32 = 3;

/// Duels in a block.
pub const BLOCK: u64 = 8192;

/// What one worker's graph and tables may count for, at most, before they are dropped and built again.
pub const CACHE_BYTES: u64 = 256 << 20;

/// Samples blocks of one matchup.
pub trait Worker {
    /// Plays the first `duels` of a block, at most [`BLOCK`]. If that fails, nothing of the block is
    /// tallied, the earlier blocks are kept, and the worker can be used again. But after [`Limit::Cases`] or
    /// [`Limit::Endless`] his tally is void: tables cannot play this sample, and only dice may.
    fn play(&mut self, seed: u64, block: u64, duels: u64) -> Result<(), Limit>;

    /// The tally of all that was played since the last call.
    fn take(&mut self) -> Tally<u128>;
}

/// The finaliser of SplitMix64: every bit of its input moves every bit of its output.
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

fn absorb(hash: u64, word: u64) -> u64 {
    mix(mix(hash.wrapping_add(0x9e37_79b9_7f4a_7c15)) ^ word)
}

/// A seed for one use of the user's seed. It is our own hash, since no library's is promised to stay the same.
pub fn seed_of(seed: u64, labels: &[&str]) -> u64 {
    let words = labels.iter().flat_map(|label| label.bytes().map(u64::from).chain([u64::MAX]));
    words.fold(seed, absorb)
}

pub fn block_rng(seed: u64, block: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(absorb(seed, block))
}
