//! All that rules may ask of the world.

use super::{Action, Cause, Counter, Counters, Harm, Incident, Seat, Side, Threshold, Vital};
use crate::dice::Dice;

/// The end of a fight: all of one side is down. Rules carry it as an error, so that `?` stops play at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lost {
    pub loser: Side,
    pub cause: Cause,
}

/// What a fighter does that no tally counts, but that a close look at some duels can show.
#[derive(Clone, Copy, Debug)]
pub enum Highlight {
    /// He is about to pay so much of the gauge for an attack, with this lead in it over his target.
    Pays { action: Action, cost: i32, lead: i32 },
    /// The wound that he deals next is of the kind that [`Terms::odd_blow`](super::Terms) names.
    OddBlow,
}

/// What rules may do without dice and without harm, as when they say what is legal.
///
/// A `tell` closure words a line about `seat`, to follow his name. Only a narrator calls it.
pub trait View<S: Seat = Side> {
    /// His health or armour as it is now. A duel's rules must declare that they read it, as a [`Look`](super::Look).
    fn counter(&mut self, seat: S, vital: Vital) -> i32;

    /// Whether the counters of these two, as sides A and B, meet a threshold. That costs the solvers far less than
    /// the counters themselves do. It must be declared likewise.
    fn meets(&mut self, pair: [S; 2], threshold: &Threshold) -> bool {
        let term = |counter: Counter| match threshold.factors[counter.index()] {
            0 => 0,
            factor => factor * i64::from(self.counter(pair[counter.side() as usize], counter.vital())),
        };
        Counter::ALL.map(term).into_iter().fold(threshold.constant, i64::saturating_add) >= 0
    }

    /// It needs no declaring.
    fn has_armor(&mut self, seat: S) -> bool {
        self.meets([seat; 2], &Threshold::of(Counter::armor(Side::A)).less(1))
    }

    fn tally(&mut self, _seat: S, _mark: Incident) {}

    fn say(&mut self, _seat: S, _tell: impl FnOnce() -> String) {}
}

impl View for Counters {
    fn counter(&mut self, side: Side, vital: Vital) -> i32 {
        self.0[Counter::of(side, vital).index()]
    }
}

/// Where rules roll dice, hurt fighters and tell what happens. Each engine answers in its own way.
pub trait Table<S: Seat = Side>: View<S> {
    /// Rolls a d20 and returns what `judge` makes of it. Faces judged alike are one branch.
    fn d20<T: Copy + PartialEq>(&mut self, seat: S, judge: impl Fn(i32) -> T, tell: impl Fn(i32, T) -> String) -> T;

    /// Rolls a d20 for `seat` and one for his foe, again until `judge` gives a verdict.
    fn opposed(
        &mut self,
        seat: S,
        judge: impl Fn(i32, i32) -> Option<bool>,
        tell: impl Fn(i32, i32, Option<bool>) -> String,
    ) -> bool;

    /// Rolls an amount. Adaptive play lets a few totals stand for all, so a roll that is only compared must be judged.
    fn roll(&mut self, seat: S, dice: &Dice, tell: impl Fn(i32) -> String) -> i32;

    /// [`Table::roll`], for damage. Where `wound` gives an amount for a total, the step promises to deal that wound before it
    /// rolls again, and to heed the total in no other way. A table that lists ways then plays those totals as one.
    #[inline(always)]
    fn roll_wound(
        &mut self,
        seat: S,
        dice: &Dice,
        _wound: impl Fn(i32) -> Option<i32>,
        tell: impl Fn(i32) -> String,
    ) -> i32 {
        self.roll(seat, dice, tell)
    }

    /// Rolls any dice and returns what `judge` makes of their total. Totals judged alike are one branch.
    fn judge<T: Copy + PartialEq>(
        &mut self,
        seat: S,
        dice: &Dice,
        judge: impl Fn(i32) -> T,
        tell: impl Fn(i32, T) -> String,
    ) -> T {
        judge(self.roll(seat, dice, |total| tell(total, judge(total))))
    }

    /// One of the numbers below `count`, evenly. Only a crowd draws lots, and nobody tells of them.
    fn lot(&mut self, seat: S, count: usize) -> usize {
        self.roll(seat, &Dice::plain(1, count as i32), |drawn| format!("draws lot {drawn} of {count}")) as usize - 1
    }

    /// `by` is whose doing it is, which for a cut that bleeds is the target himself.
    ///
    /// A table that holds real counters fails if that puts the last of a side down. One that lists a step's outcomes
    /// for every health at once lets play go on, and its engine discards the rest of the step for the duels that
    /// ended here.
    fn hurt(&mut self, by: S, target: S, harm: Harm) -> Result<(), Lost>;

    /// Puts him down whatever his health. It fails if he was the last of his side, as he always is in a duel.
    fn fell(&mut self, seat: S, cause: Cause) -> Result<(), Lost> {
        Err(Lost { loser: Side::numbered(seat.number()), cause })
    }

    /// Whether he is down while the fight goes on, which in a duel nobody is.
    fn is_down(&self, _seat: S) -> bool {
        false
    }

    /// Whether it asks a duel's step to stop where an exchange [is over](super::Fight::is_over), as a crowd's does.
    fn pauses(&self) -> bool {
        false
    }

    /// `gauge` is side A's lead in the system's gauge. The step then does nothing more that a table sees, but `say`.
    fn end_round(&mut self, gauge: i32);

    fn highlight(&mut self, _seat: S, _highlight: Highlight) {}

    /// Shows, for these two, what a reader should keep track of beside health.
    fn status(&mut self, _pair: [S; 2], _tell: impl Fn(S) -> String) {}

    /// [`View::say`], for a line that names others. `tell` is given the name of each seat.
    fn say_of(&mut self, _seat: S, _tell: impl FnOnce(&dyn Fn(S) -> String) -> String) {}
}
