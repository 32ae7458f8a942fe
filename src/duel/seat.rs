//! Seats: the places of the fighters in one fight. Rules are written once, for any kind of seat.
//!
//! In a duel each side is one seat, so [`Side`] is its seat and its state stays small. A crowd has a [`Place`] for each.

use std::fmt::Debug;
use std::hash::Hash;
use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr, Index, IndexMut, Sub};

use super::{BySide, Side};

/// The most fighters in a team.
pub const MAX_TEAM: usize = 50;
/// A power of two with room for two full teams, so that a mask does for a bounds check.
const PLACES: usize = 128;

/// What any part of a fight's state must be.
pub trait Plain: Clone + Debug + Eq + Hash + Send + Sync + 'static {}

impl<T: Clone + Debug + Eq + Hash + Send + Sync + 'static> Plain for T {}

/// One fighter's place in a fight. Seats are numbered through team A, and then through team B.
pub trait Seat: Plain + Copy + Default {
    /// One value for each seat.
    type Each<T: Plain + Copy + Default>: Plain + Copy + Default + IndexMut<Self, Output = T>;
    /// A bit for each seat.
    type Bits: Plain + Copy + Default + Into<u128>;
    /// Room for as many attacks as usually interrupt each other.
    type Stack<T: Plain + Copy>: Plain + smallvec::Array<Item = T>;

    /// Whether an exchange ends with a step of its own, so that tables can play it apart from what follows.
    const IS_IN_CROWD: bool;

    fn number(self) -> usize;

    fn numbered(number: usize) -> Self;

    fn narrowed(bits: u128) -> Self::Bits;
}

impl Seat for Side {
    type Each<T: Plain + Copy + Default> = BySide<T>;
    type Bits = u8;
    type Stack<T: Plain + Copy> = [T; 3];

    const IS_IN_CROWD: bool = false;

    #[inline]
    fn number(self) -> usize {
        self as usize
    }

    #[inline]
    fn numbered(number: usize) -> Side {
        if number == 0 { Side::A } else { Side::B }
    }

    #[inline]
    fn narrowed(bits: u128) -> u8 {
        bits as u8
    }
}

/// A seat in a fight of more than two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(pub u8);

impl Seat for Place {
    type Each<T: Plain + Copy + Default> = ByPlace<T>;
    type Bits = u128;
    type Stack<T: Plain + Copy> = [T; 32];

    const IS_IN_CROWD: bool = true;

    #[inline]
    fn number(self) -> usize {
        self.0.into()
    }

    #[inline]
    fn numbered(number: usize) -> Place {
        Place(number as u8)
    }

    #[inline]
    fn narrowed(bits: u128) -> u128 {
        bits
    }
}

/// One value for each place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ByPlace<T>(pub [T; PLACES]);

impl<T: Copy + Default> Default for ByPlace<T> {
    fn default() -> ByPlace<T> {
        ByPlace([T::default(); PLACES])
    }
}

impl<T> Index<Place> for ByPlace<T> {
    type Output = T;

    #[inline]
    fn index(&self, place: Place) -> &T {
        &self.0[place.number() % PLACES]
    }
}

impl<T> IndexMut<Place> for ByPlace<T> {
    #[inline]
    fn index_mut(&mut self, place: Place) -> &mut T {
        &mut self.0[place.number() % PLACES]
    }
}

/// A set of seats. It lists them from the lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seats<S: Seat>(S::Bits);

impl<S: Seat> Seats<S> {
    fn of_bits(bits: u128) -> Seats<S> {
        Seats(S::narrowed(bits))
    }

    fn bits(self) -> u128 {
        self.0.into()
    }

    /// The seats whose numbers are below `count`.
    #[inline]
    pub fn first(count: usize) -> Seats<S> {
        Seats::of_bits((1 << count) - 1)
    }

    /// This and `has` work on halves, since a shift of 128 bits is slow.
    #[inline]
    pub fn only(seat: S) -> Seats<S> {
        let [low, high] = [0, 1].map(|half| u128::from(u64::from(seat.number() / 64 == half) << (seat.number() % 64)));
        Seats::of_bits(high << 64 | low)
    }

    pub fn is_empty(self) -> bool {
        self.bits() == 0
    }

    pub fn has_several(self) -> bool {
        self.bits() & self.bits().wrapping_sub(1) != 0
    }

    pub fn len(self) -> usize {
        self.bits().count_ones() as usize
    }

    pub fn has(self, seat: S) -> bool {
        let half = select_unpredictable(seat.number() < 64, self.bits() as u64, (self.bits() >> 64) as u64);
        half >> (seat.number() % 64) & 1 == 1
    }

    pub fn with(self, seat: S) -> Seats<S> {
        self | Seats::only(seat)
    }

    pub fn without(self, seat: S) -> Seats<S> {
        self - Seats::only(seat)
    }

    pub fn lowest(self) -> Option<S> {
        (!self.is_empty()).then(|| S::numbered(self.bits().trailing_zeros() as usize))
    }

    pub fn iter(mut self) -> impl Iterator<Item = S> {
        std::iter::from_fn(move || self.lowest().inspect(|_| self = Seats::of_bits(self.bits() & (self.bits() - 1))))
    }

    pub fn those(self, mut keep: impl FnMut(S) -> bool) -> Seats<S> {
        self.iter().filter(|&seat| keep(seat)).collect()
    }
}

impl<S: Seat> FromIterator<S> for Seats<S> {
    fn from_iter<I: IntoIterator<Item = S>>(seats: I) -> Seats<S> {
        seats.into_iter().fold(Seats::default(), Seats::with)
    }
}

impl<S: Seat> BitOr for Seats<S> {
    type Output = Seats<S>;

    fn bitor(self, other: Seats<S>) -> Seats<S> {
        Seats::of_bits(self.bits() | other.bits())
    }
}

impl<S: Seat> BitAnd for Seats<S> {
    type Output = Seats<S>;

    fn bitand(self, other: Seats<S>) -> Seats<S> {
        Seats::of_bits(self.bits() & other.bits())
    }
}

impl<S: Seat> Sub for Seats<S> {
    type Output = Seats<S>;

    fn sub(self, other: Seats<S>) -> Seats<S> {
        Seats::of_bits(self.bits() & !other.bits())
    }
}
