//! The field of a fight: who is up, who is set on whom, who is away, and the order of play.
//!
//! Rules ask it the same questions in a duel and in a crowd. A duel's field knows most answers beforehand.

mod crowd;
mod lineup;
mod order;
mod pair;
mod questions;

use self::crowd::Throng;
pub use self::lineup::{Habit, Lineup};
use self::pair::Pair;
pub use self::questions::Field;
use crate::duel::{Place, Seat, Side};

/// A seat, with the kind of field on which it stands.
pub trait Seating: Seat {
    type Field: Field<Self>;
}

impl Seating for Side {
    type Field = Pair;
}

impl Seating for Place {
    type Field = Throng;
}
