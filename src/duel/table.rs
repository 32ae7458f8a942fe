//! All that rules may ask of the world.

use serde::{Deserialize, Serialize};

use super::{Harm, Side};
use crate::dice::Dice;

/// Why a fighter lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Damage,
    Knockout,
    DeathBlow,
    /// A failed save against one heavy blow.
    MassiveDamage,
}

impl Cause {
    pub const ALL: [Cause; 4] = [Cause::Damage, Cause::Knockout, Cause::DeathBlow, Cause::MassiveDamage];

    pub fn label(self) -> &'static str {
        match self {
            Cause::Damage => "damage",
            Cause::Knockout => "knockout",
            Cause::DeathBlow => "death blow",
            Cause::MassiveDamage => "massive damage",
        }
    }
}

/// The end of a duel. Rules carry it as an error, so that `?` stops play at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lost {
    pub loser: Side,
    pub cause: Cause,
}

/// An event that reports count. Engines count choices and damage on their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// He rolled to hit.
    Strike,
    /// His strike was neither a miss nor stopped.
    Hit,
    /// His hit was critical.
    Critical,
    /// He gave his foe the chance of an opportunity attack.
    Provoked,
}

/// Where rules roll dice, hurt fighters and tell what happens. Each engine answers in its own way.
///
/// A `tell` closure words a line about `side`, to follow his name. Only a narrator calls it.
pub trait Table {
    /// Rolls a d20 and returns what `judge` makes of it. Faces judged alike are one branch.
    fn d20<T: Copy + PartialEq>(&mut self, side: Side, judge: impl Fn(i32) -> T, tell: impl Fn(i32, T) -> String) -> T;

    /// Rolls a d20 for `side` and one for his foe, again until `judge` gives a verdict.
    fn opposed(
        &mut self,
        side: Side,
        judge: impl Fn(i32, i32) -> Option<bool>,
        tell: impl Fn(i32, i32, Option<bool>) -> String,
    ) -> bool;

    fn roll(&mut self, side: Side, dice: &Dice, tell: impl Fn(i32) -> String) -> i32;

    fn has_armor(&mut self, side: Side) -> bool;

    /// A table that holds real counters fails if the blow was fatal. One that lists a step's outcomes for every health at
    /// once lets play go on, and its engine discards the rest of the step for the duels that ended here.
    fn hurt(&mut self, target: Side, harm: Harm) -> Result<(), Lost>;

    fn mark(&mut self, side: Side, mark: Mark);

    /// A step may end one round at most, and must then end in a node. `gauge` is side A's lead in the system's gauge.
    fn end_round(&mut self, gauge: i32);

    fn say(&mut self, _side: Side, _tell: impl FnOnce() -> String) {}

    /// Shows, for each side, what a reader should keep track of beside health.
    fn status(&mut self, _tell: impl Fn(Side) -> String) {}
}
