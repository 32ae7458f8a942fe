//! A fighter of any system, and what each system must say of its own.

use std::any::Any;
use std::fmt::Debug;

use super::Pitfalls;
use crate::duel::{ActionName, BySide, Chooser, Exchanges, Rules, Sheet, Side, explore};
use crate::house::Held;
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

    /// His house rules, in the order in which they act.
    fn house_rules(&self) -> &[Held];

    /// All that he could ever choose.
    fn actions(&self) -> &[ActionName];

    /// The moves for which [`HARDEST`] stands, in order, if he does `without` these.
    fn hardest(&self, without: &[String]) -> Vec<String>;
}

/// One fighter of a team, with how he plays.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub fighter: &'a dyn Fighter,
    pub tactic: &'a Tactic,
    pub level: i32,
}

/// The same, once his system is known.
pub struct Seated<'a, F> {
    pub fighter: &'a F,
    pub tactic: &'a Tactic,
    pub level: i32,
}

/// How a system's fighters come to be played by its rules.
pub trait Duellist: Any + Sized {
    type Duel: Rules + 'static;
    type Crowd: Exchanges + 'static;

    /// The rules for these two.
    fn duel(pair: &[Seated<'_, Self>], max_rounds: u32) -> Self::Duel;

    /// The rules for teams of these `sizes`, whose members are listed by seat.
    fn crowd(members: &[Seated<'_, Self>], sizes: BySide<usize>, max_rounds: u32) -> Self::Crowd;

    /// The rules for him against a partner who can put him in any position that a foe could.
    fn sparring(&self) -> Self::Duel;
}

/// What any [`Duellist`] can do, for code that does not know his system.
pub trait Opponent {
    /// Sets him, as side A, against a foe of his system. It gives a [`Duel`] under its rules.
    fn duel(&self, foe: &dyn Fighter, tactics: BySide<&Tactic>, levels: BySide<i32>, max_rounds: u32) -> Box<dyn Any>;

    /// His system's rules for these teams.
    fn crowd(&self, teams: BySide<&[Member<'_>]>, max_rounds: u32) -> Box<dyn Any>;

    /// [`explore`]s every decision that any foe could bring him to.
    fn spar(&self, steps_left: &mut u32, choose: Chooser<'_>) -> Option<()>;
}

pub(super) fn of_his_system<F: Duellist>(fighter: &dyn Fighter) -> &F {
    (fighter as &dyn Any).downcast_ref().expect("a scenario has one system")
}

impl<F: Duellist> Opponent for F {
    fn duel(&self, foe: &dyn Fighter, tactics: BySide<&Tactic>, levels: BySide<i32>, max_rounds: u32) -> Box<dyn Any> {
        let fighters = BySide([self, of_his_system(foe)]);
        let pair =
            Side::BOTH.map(|side| Seated { fighter: fighters[side], tactic: tactics[side], level: levels[side] });
        Box::new(Duel::new(<F as Duellist>::duel(&pair, max_rounds), tactics, levels, max_rounds))
    }

    fn crowd(&self, teams: BySide<&[Member<'_>]>, max_rounds: u32) -> Box<dyn Any> {
        let members = teams.0.into_iter().flatten();
        let seated = members.map(|&Member { fighter, tactic, level }| Seated {
            fighter: of_his_system::<F>(fighter),
            tactic,
            level,
        });
        Box::new(<F as Duellist>::crowd(&Vec::from_iter(seated), BySide(teams.0.map(<[_]>::len)), max_rounds))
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
