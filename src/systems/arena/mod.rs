//! The arena of a fight: who is up, who is set on whom, who is away, and the order of play.
//!
//! Rules ask it the same questions in a duel and in a crowd. A duel's arena knows most answers beforehand.

mod crowd;
mod lineup;
mod order;
mod pair;
mod questions;

use self::crowd::Throng;
pub use self::lineup::{Habit, Lineup};
use self::pair::Pair;
pub use self::questions::Arena;
use crate::duel::{Place, Seat, Side};

/// A seat, with the kind of arena on which it stands.
pub trait Seating: Seat {
    type Arena: Arena<Self>;
}

impl Seating for Side {
    type Arena = Pair;
}

impl Seating for Place {
    type Arena = Throng;
}
