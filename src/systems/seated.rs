//! One value for each seat of a fight, which stays the same throughout it.

use std::ops::Index;

use crate::duel::Seat;

#[derive(Clone, Debug, Hash)]
pub struct BySeat<T>(pub Vec<T>);

impl<S: Seat, T> Index<S> for BySeat<T> {
    type Output = T;

    #[inline]
    fn index(&self, seat: S) -> &T {
        &self.0[seat.number()]
    }
}

impl<T> BySeat<T> {
    pub fn seats<S: Seat>(&self) -> impl Iterator<Item = S> + use<S, T> {
        (0..self.0.len()).map(S::numbered)
    }
}
