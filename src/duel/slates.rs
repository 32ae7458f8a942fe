//! The bits that house rules keep of each fighter.
//!
//! They multiply a duel's states, though one attack uses few of them. So every use is noted, and the graph lists an
//! attack once for all the values of the bits that it left alone.

use std::cell::Cell;

use super::{BySide, Seat, Side};

thread_local! {
    /// The bits of A and of B that have been used. Rules read a state through a shared reference, so the note cannot
    /// be kept in the state.
    static USED: Cell<u128> = const { Cell::new(0) };
}

/// A word for each seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slates<S: Seat>(S::Each<u64>);

impl<S: Seat> Slates<S> {
    /// These bits of his slate, where they lie.
    #[inline]
    pub fn get(&self, seat: S, mask: u64) -> u64 {
        USED.set(USED.get() | u128::from(mask) << (seat.number() % 2 * 64));
        self.0[seat] & mask
    }

    #[inline]
    pub fn set(&mut self, seat: S, mask: u64, bits: u64) {
        self.0[seat] ^= self.get(seat, mask) ^ (bits & mask);
    }
}

/// For the engines.
impl Slates<Side> {
    /// Puts in new bits for both, and gives the old ones. That is no use of them.
    pub fn replace(&mut self, bits: u128) -> u128 {
        let BySide([a, b]) = std::mem::replace(&mut self.0, BySide([bits as u64, (bits >> 64) as u64]));
        u128::from(a) | u128::from(b) << 64
    }

    /// Does some work, and also gives the bits that it read or wrote, of any slates.
    pub fn used_by<T>(work: impl FnOnce() -> T) -> (T, u128) {
        USED.set(0);
        (work(), USED.get())
    }
}
