//! What results record of teams: who is in them, and how they would do with other targets.

use serde::{Deserialize, Serialize};

use super::pairing::Pairing;
use crate::duel::Side;
use crate::evaluator::Odds;
use crate::scenario::Team;
use crate::stats::{Basis, Estimate, rounded};

/// Who is in a team at one level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lineup {
    pub name: String,
    pub level: i32,
    /// As in a [`Pairing`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stage: Option<i32>,
    /// In the order of their seats.
    pub members: Vec<Members>,
}

/// So many of one fighter, in seats next to each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Members {
    pub name: String,
    pub level: i32,
    pub count: usize,
}

impl Lineup {
    pub fn of(team: &Team) -> Lineup {
        let members = team.runs().map(|(it, count)| Members { name: it.name.clone(), level: it.level, count });
        Lineup { name: team.name.clone(), level: team.level, stage: team.hidden_stage, members: members.collect() }
    }
}

/// The ways of picking a target, for one team in one matchup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picks {
    pub pairing: Pairing,
    pub side: Side,
    /// For each way.
    pub duels: u64,
    /// As the scenario has it.
    pub before: Scored,
    pub ways: Vec<Way>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Way {
    pub words: String,
    /// The value of `target`, as TOML.
    pub target: String,
    pub after: Scored,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scored {
    pub score: f64,
    pub draw: f64,
}

impl Scored {
    pub fn of(odds: &Odds, side: Side) -> Scored {
        Scored { score: rounded(odds.score(side).value), draw: rounded(odds.outcome.draw) }
    }
}

impl Picks {
    pub fn estimate(&self, scored: Scored) -> Estimate {
        Estimate::score(scored.score, scored.draw, Basis::Duels(self.duels.max(1)))
    }
}
