//! Who fights in a matchup, as stored records name it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::duel::Side;
use crate::scenario::Matchup;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pairing {
    pub a: String,
    pub b: String,
    pub level_a: i32,
    pub level_b: i32,
}

const FIELD: &str = "the field";

impl Pairing {
    /// The fighter on `side` comes first.
    pub fn of(matchup: &Matchup, side: Side) -> Pairing {
        let (a, b) = (&matchup.entrants[side], &matchup.entrants[side.foe()]);
        Pairing { a: a.name.clone(), b: b.name.clone(), level_a: a.level, level_b: b.level }
    }

    /// The first fighter against all of his foes, at level 0.
    pub fn against_the_field(self) -> Pairing {
        Pairing { b: FIELD.to_owned(), level_b: 0, ..self }
    }

    pub fn swapped(&self) -> Pairing {
        Pairing { a: self.b.clone(), b: self.a.clone(), level_a: self.level_b, level_b: self.level_a }
    }
}

impl fmt::Display for Pairing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} against {}", self.a, self.level_a, self.b)?;
        if self.level_b > 0 { write!(f, " {}", self.level_b) } else { Ok(()) }
    }
}
