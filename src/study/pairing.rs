//! Who fights in a matchup, as stored records name it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::duel::Side;
use crate::scenario::Matchup;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pairing {
    pub a: String,
    pub b: String,
    pub level_a: i32,
    pub level_b: i32,
    /// Which of the scenario's `levels` a team stands at, where its highest level does not tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stage_a: Option<i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stage_b: Option<i32>,
}

const FIELD: &str = "the field";

impl Pairing {
    /// The fighter on `side` comes first.
    pub fn of(matchup: &Matchup, side: Side) -> Pairing {
        let (a, b) = (&matchup.teams[side], &matchup.teams[side.foe()]);
        let (stage_a, stage_b) = (a.hidden_stage, b.hidden_stage);
        Pairing { a: a.name.clone(), b: b.name.clone(), level_a: a.level, level_b: b.level, stage_a, stage_b }
    }

    /// A side's name, with the level that tells it from its others.
    pub fn side(&self, side: Side) -> (&str, i32) {
        match side {
            Side::A => (&self.a, self.stage_a.unwrap_or(self.level_a)),
            Side::B => (&self.b, self.stage_b.unwrap_or(self.level_b)),
        }
    }

    /// The first fighter against all of his foes, at level 0 unless it is they who rise and not he.
    pub fn against_the_field(self, stage: Option<i32>) -> Pairing {
        Pairing { b: FIELD.to_owned(), level_b: stage.unwrap_or(0), stage_b: None, ..self }
    }

    /// No more than tells it from a scenario's other matchups, so that it stays when a member of a team changes level.
    pub fn by_stages(&self) -> Pairing {
        let [level_a, level_b] = Side::BOTH.map(|side| self.side(side).1);
        Pairing { level_a, level_b, stage_a: None, stage_b: None, ..self.clone() }
    }

    pub fn swapped(&self) -> Pairing {
        let Pairing { a, b, level_a, level_b, stage_a, stage_b } = self.clone();
        Pairing { a: b, b: a, level_a: level_b, level_b: level_a, stage_a: stage_b, stage_b: stage_a }
    }
}

/// Matchups in runs of the same two sides, whatever their levels. `pairing` tells who is in one.
pub fn by_pair<T>(all: &[T], pairing: impl Fn(&T) -> Pairing) -> Vec<&[T]> {
    let names = |it: &T| Some(pairing(it)).map(|it| (it.a, it.b));
    all.chunk_by(|one, next| names(one) == names(next)).collect()
}

impl fmt::Display for Pairing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [(a, level_a), (b, level_b)] = Side::BOTH.map(|side| self.side(side));
        write!(f, "{a} {level_a} against {b}")?;
        if level_b > 0 { write!(f, " {level_b}") } else { Ok(()) }
    }
}
