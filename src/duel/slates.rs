//! The parts of a state that multiply a duel's nodes, though one attack depends on little of them.
//!
//! Every use of them is noted. The graph then lists an attack once for all the states that it could not tell apart.

use std::cell::Cell;

use super::{BySide, Seat, Side};

// Rules read a state through a shared reference, so the notes cannot be kept in the state.
thread_local! {
    static READ: Cell<u128> = const { Cell::new(0) };
    static WRITTEN: Cell<u128> = const { Cell::new(0) };
    static LEEWAY: [[Cell<u8>; 2]; 2] = const { [const { [const { Cell::new(0) }; 2] }; 2] };
}

/// What some work has depended on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    /// The bits of A's slate, and above them those of B's.
    pub read: u128,
    /// How much lower each side's supply could have been, and how much higher, with no other answer to any question.
    pub leeway: [[u8; 2]; 2],
}

impl Usage {
    fn replace(usage: Usage) -> Usage {
        let leeway =
            LEEWAY.with(|cells| [0, 1].map(|side| [0, 1].map(|way| cells[side][way].replace(usage.leeway[side][way]))));
        Usage { read: READ.replace(usage.read), leeway }
    }

    /// Does some work, and also gives what it used of any slates and supplies. That is no use by the work around it.
    pub fn of<T>(work: impl FnOnce() -> T) -> (T, Usage) {
        let outer = Usage::replace(Usage { read: 0, leeway: [[u8::MAX; 2]; 2] });
        (work(), Usage::replace(outer))
    }

    /// Counts it as a use by the work at hand, whose supplies are so much `more` than they were.
    pub fn note(self, more: [i32; 2]) {
        Usage::note_read(self.read);
        for (side, more) in Side::BOTH.into_iter().zip(more) {
            let [lower, higher] = self.leeway[side as usize].map(i32::from);
            Supply::narrow(side, false, lower + more);
            Supply::narrow(side, true, higher - more);
        }
    }

    /// The bits that were written since the last call, and have never been read.
    #[inline]
    pub fn take_written() -> u128 {
        WRITTEN.take() & !READ.get()
    }

    #[inline]
    pub fn note_read(bits: u128) {
        READ.set(READ.get() | bits);
    }
}

/// A word for each seat, in which house rules keep their bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slates<S: Seat>(S::Each<u64>);

#[inline]
fn of_seat(seat: impl Seat, mask: u64) -> u128 {
    u128::from(mask) << (seat.number() % 2 * 64)
}

impl<S: Seat> Slates<S> {
    /// These bits of his slate, where they lie.
    #[inline]
    pub fn get(&self, seat: S, mask: u64) -> u64 {
        Usage::note_read(of_seat(seat, mask));
        self.peek(seat, mask)
    }

    /// For what rules tell a narrator. That is no use of them.
    #[inline]
    pub fn peek(&self, seat: S, mask: u64) -> u64 {
        self.0[seat] & mask
    }

    /// Before a fight.
    #[inline]
    pub fn wipe(&mut self, seat: S) {
        self.0[seat] = 0;
    }

    #[inline]
    pub fn set(&mut self, seat: S, mask: u64, bits: u64) {
        WRITTEN.set(WRITTEN.get() | of_seat(seat, mask));
        self.0[seat] = self.0[seat] & !mask | bits & mask;
    }
}

/// For the engines.
impl Slates<Side> {
    /// Puts in new bits for both, and gives the old ones. That is no use of them.
    pub fn replace(&mut self, bits: u128) -> u128 {
        let BySide([a, b]) = std::mem::replace(&mut self.0, BySide([bits as u64, (bits >> 64) as u64]));
        u128::from(a) | u128::from(b) << 64
    }
}

/// A small number of one fighter's, of which rules mostly ask only whether there is enough.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Supply(i8);

impl Supply {
    /// It could have been so much lower, or else `higher`, and no more.
    #[inline(always)]
    fn narrow<S: Seat>(seat: S, higher: bool, most: i32) {
        if !S::IS_IN_CROWD {
            LEEWAY.with(|cells| cells[seat.number()][usize::from(higher)].update(|old| i32::from(old).min(most) as u8));
        }
    }

    /// Whether it is at least `least`. Here and below, `seat` is whose it is.
    #[inline(always)]
    pub fn reaches(self, seat: impl Seat, least: i32) -> bool {
        let spare = i32::from(self.0) - least;
        Supply::narrow(seat, spare < 0, if spare < 0 { -1 - spare } else { spare });
        spare >= 0
    }

    #[inline(always)]
    pub fn get(self, seat: impl Seat) -> i32 {
        [false, true].into_iter().for_each(|higher| Supply::narrow(seat, higher, 0));
        self.0.into()
    }

    /// The lower of it and `most`.
    #[inline(always)]
    pub fn up_to(self, seat: impl Seat, most: i32) -> i32 {
        if self.reaches(seat, most) { most } else { self.get(seat) }
    }

    #[inline(always)]
    pub fn add(&mut self, more: i32) {
        self.0 += more as i8;
    }

    /// For the engines, and for what rules tell them. That is no use of it.
    #[inline(always)]
    pub fn peek(self) -> i8 {
        self.0
    }
}
