//! All that rules may ask of the world.

use super::{Cause, Harm, Mark, Side};
use crate::dice::Dice;

/// The end of a duel. Rules carry it as an error, so that `?` stops play at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lost {
    pub loser: Side,
    pub cause: Cause,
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
