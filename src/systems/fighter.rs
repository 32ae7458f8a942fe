//! A fighter of any system, and what each system must say of its own.

use std::any::Any;
use std::fmt::Debug;

use super::Pitfalls;
use crate::duel::{ActionName, BySide, Chooser, Rules, Sheet, explore};
use crate::tactic::{Duel, Tactic};

/// In a tactic, this one name stands for all of a fighter's moves, from the one that hits hardest.
pub const HARDEST: &str = "hardest";

/// A fighter at one level, with all but his tactic.
pub trait Fighter: Any + Debug + Opponent + Pitfalls + Send + Sync {
    /// Everything but his name, his level and his tactic.
    fn sheet(&self) -> Sheet;

    /// What keeps him from fighting under any tactic, in words that follow his name, with the remedy.
    fn handicap(&self) -> Option<(&'static str, &'static str)> {
        None
    }

    /// All that he could ever choose.
    fn actions(&self) -> &[ActionName];

    /// The moves for which [`HARDEST`] stands, in order, if he does `without` these.
    fn hardest(&self, without: &[String]) -> Vec<String>;
}

/// How a system's fighters come to be played by its rules.
pub trait Duellist: Any {
    type Rules: Rules + 'static;

    /// The rules for him, as side A, against this foe.
    fn against(&self, foe: &Self, tactics: BySide<&Tactic>) -> Self::Rules;

    /// The rules for him against a partner who can put him in any position that a foe could.
    fn sparring(&self) -> Self::Rules;
}

/// What any [`Duellist`] can do, for code that does not know his system.
pub trait Opponent {
    /// Sets him, as side A, against a foe from the same book. It gives a [`Duel`] under his rules.
    fn duel(&self, foe: &dyn Fighter, tactics: BySide<&Tactic>, levels: BySide<i32>, max_rounds: u32) -> Box<dyn Any>;

    /// [`explore`]s every decision that any foe could bring him to.
    fn spar(&self, steps_left: &mut u32, choose: Chooser<'_>) -> Option<()>;
}

impl<F: Duellist> Opponent for F {
    fn duel(&self, foe: &dyn Fighter, tactics: BySide<&Tactic>, levels: BySide<i32>, max_rounds: u32) -> Box<dyn Any> {
        let foe = (foe as &dyn Any).downcast_ref().expect("a scenario has one system");
        Box::new(Duel::new(self.against(foe, tactics), tactics, levels, max_rounds))
    }

    fn spar(&self, steps_left: &mut u32, choose: Chooser<'_>) -> Option<()> {
        explore(&self.sparring(), steps_left, choose)
    }
}

impl dyn Fighter {
    /// The actions that a tactic's entry of this name gives him: none if he lacks it, or is to do `without`.
    pub fn meant_by(&self, name: &str, without: &[String]) -> Vec<String> {
        let mut names = if name == HARDEST { self.hardest(without) } else { vec![name.to_owned()] };
        names.retain(|name| !without.contains(name) && self.actions().iter().any(|it| it.name == *name));
        names
    }
}
