//! A fighter as resolved, for people to read.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::BySide;

/// One fighter at one level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub name: String,
    pub level: i32,
    /// The tactic's name: `"optimal"` for best play, and `"own list"` for a list without one.
    pub tactic: String,
    /// The entries of that tactic which he can use.
    pub entries: Vec<String>,
    /// What he has, in the rulebook's words: `"strike"` to `"+2"`, `"health"` to `"47"`.
    pub facts: IndexMap<String, String>,
    /// The moves that he can make, listed in his tactic or not.
    pub moves: Vec<String>,
    /// What this level gave him beside health, such as `"+2 damage"`.
    pub gained: Vec<String>,
    /// His own numbers that depend on his level and have changed with this one, such as `"ps 30"`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub raised: Vec<String>,
    /// What a reader must know to trust the figures: where a table comes from, what is not modelled.
    pub notes: Vec<String>,
}

/// What a narration calls those who fight.
#[derive(Clone, Debug)]
pub struct Names {
    pub teams: BySide<String>,
    pub seats: Vec<String>,
}
