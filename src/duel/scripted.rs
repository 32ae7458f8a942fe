//! A duel played by hand, for tests of single rules: the test makes every choice and names every die.

use std::collections::VecDeque;

use super::{Action, Cause, Counters, Harm, Incident, Lost, Rules, Side, Table, View, Vital};
use crate::dice::Dice;

/// A table whose dice fall as written: a face for each d20, and a total for any other roll.
#[derive(Debug, Default)]
pub struct Scripted {
    dice: VecDeque<i32>,
    pub counters: Counters,
    pub incidents: Vec<(Side, Incident)>,
    /// The gauge at the end of each round so far.
    pub rounds: Vec<i32>,
    /// What a narrator would have said.
    pub lines: Vec<String>,
}

impl Scripted {
    fn next(&mut self, dice: &Dice) -> i32 {
        let rolled = self.dice.pop_front().unwrap_or_else(|| panic!("the rules want {dice} after {:#?}", self.lines));
        assert!((dice.min()..=dice.max()).contains(&rolled), "{dice} cannot roll {rolled}, after {:#?}", self.lines);
        rolled
    }

    fn face(&mut self) -> i32 {
        self.next(&Dice::plain(1, 20))
    }

    fn assert_spent(&self) {
        assert!(self.dice.is_empty(), "the rules never rolled {:?}, after {:#?}", self.dice, self.lines);
    }
}

impl View for Scripted {
    fn counter(&mut self, side: Side, vital: Vital) -> i32 {
        self.counters.counter(side, vital)
    }

    fn tally(&mut self, side: Side, incident: Incident) {
        self.incidents.push((side, incident));
    }

    fn say(&mut self, side: Side, tell: impl FnOnce() -> String) {
        self.lines.push(format!("{side:?} {}", tell()));
    }
}

impl Table for Scripted {
    fn d20<T: Copy + PartialEq>(&mut self, side: Side, judge: impl Fn(i32) -> T, tell: impl Fn(i32, T) -> String) -> T {
        let natural = self.face();
        let verdict = judge(natural);
        self.say(side, || tell(natural, verdict));
        verdict
    }

    fn opposed(
        &mut self,
        side: Side,
        judge: impl Fn(i32, i32) -> Option<bool>,
        tell: impl Fn(i32, i32, Option<bool>) -> String,
    ) -> bool {
        loop {
            let (mine, his) = (self.face(), self.face());
            let verdict = judge(mine, his);
            self.say(side, || tell(mine, his, verdict));
            if let Some(verdict) = verdict {
                return verdict;
            }
        }
    }

    fn roll(&mut self, side: Side, dice: &Dice, tell: impl Fn(i32) -> String) -> i32 {
        let rolled = self.next(dice);
        self.say(side, || tell(rolled));
        rolled
    }

    fn hurt(&mut self, _: Side, target: Side, harm: Harm) -> Result<(), Lost> {
        self.counters.suffer(target, harm);
        self.counters.fallen().map_or(Ok(()), |loser| Err(Lost { loser, cause: Cause::DAMAGE }))
    }

    fn end_round(&mut self, gauge: i32) {
        self.rounds.push(gauge);
    }
}

/// A duel under way. Each call fails the test unless the rules roll exactly the dice that it names.
pub struct Play<R: Rules> {
    pub rules: R,
    pub state: R::State,
    pub table: Scripted,
    pub lost: Option<Lost>,
}

impl<R: Rules> Play<R> {
    /// Begins a duel at the highest health that each fighter can have.
    #[track_caller]
    pub fn open(rules: R, dice: &[i32]) -> Play<R> {
        let [a, b] = Side::BOTH.map(|side| rules.health(side).max());
        let counters = Counters([a, b, rules.armor(Side::A), rules.armor(Side::B)]);
        let mut table = Scripted { dice: dice.iter().copied().collect(), counters, ..Scripted::default() };
        let (state, _) = rules.opened(&mut table);
        table.assert_spent();
        Play { rules, state, table, lost: None }
    }

    /// Who must choose now, if anyone.
    pub fn decider(&self) -> Option<Side> {
        self.rules.decider(&self.state).filter(|_| self.lost.is_none())
    }

    /// The decider's action of this name, if he has one.
    pub fn action(&self, name: &str) -> Option<Action> {
        let at = self.rules.actions(self.decider()?).iter().position(|action| action.name == name)?;
        Some(at as Action)
    }

    /// Whether the decider may choose this now.
    pub fn may(&self, name: &str) -> bool {
        self.action(name).is_some_and(|action| self.rules.is_legal(&self.state, action, &mut { self.table.counters }))
    }

    /// `side`, whose choice it must be, makes it: one step of the rules.
    #[track_caller]
    pub fn choose(&mut self, side: Side, name: &str, dice: &[i32]) -> &mut Play<R> {
        assert_eq!(self.decider(), Some(side), "whose choice it is, after {:#?}", self.table.lines);
        assert!(self.may(name), "{side:?} may not choose {name}, after {:#?}", self.table.lines);
        self.step(self.action(name), dice)
    }

    /// One step at which nobody chooses.
    #[track_caller]
    pub fn go(&mut self, dice: &[i32]) -> &mut Play<R> {
        assert_eq!((self.decider(), self.lost), (None, None), "after {:#?}", self.table.lines);
        self.step(None, dice)
    }

    #[track_caller]
    fn step(&mut self, action: Option<Action>, dice: &[i32]) -> &mut Play<R> {
        self.table.dice.extend(dice);
        self.lost = self.rules.step(&mut self.state, action, &mut self.table).err();
        self.table.assert_spent();
        self
    }

    /// The health that he has lost so far.
    pub fn wounds(&self, side: Side) -> i32 {
        self.rules.health(side).max() - self.table.counters.health(side)
    }
}
