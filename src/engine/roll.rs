//! Plays duels with real dice, one by one.

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::budget::Limit;
use super::game::Game;
use crate::dice::Dice;
use crate::duel::{Action, BySide, Cause, Counters, Harm, Lost, Mark, Rules, Side, Table, View, Vital};

/// Hears of a duel as it is played. Every hook does nothing by default.
pub trait Observer {
    fn health(&mut self, _side: Side, _dice: &Dice, _health: i32) {}
    fn rolled_armor(&mut self, _side: Side, _dice: &Dice, _armor: i32) {}
    fn line(&mut self, _side: Side, _tell: impl FnOnce() -> String) {}
    fn status(&mut self, _counters: &Counters, _tell: impl Fn(Side) -> String) {}
    fn mark(&mut self, _side: Side, _mark: Mark) {}
    fn hurt(&mut self, _target: Side, _harm: Harm, _before: &Counters, _after: &Counters) {}
    /// `last` is whether the duel is now a draw.
    fn end_round(&mut self, _round: u32, _gauge: i32, _last: bool) {}
}

impl Observer for () {}

/// How a duel went.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    pub first: Side,
    /// Who lost, and how. It is `None` for a draw.
    pub lost: Option<Lost>,
    /// Whether it ended in the first turn.
    pub opening: bool,
    pub round: u32,
    /// The healths that it began with.
    pub start: BySide<i32>,
    pub end: Counters,
}

struct RealTable<'a, O> {
    rng: &'a mut Xoshiro256PlusPlus,
    observer: &'a mut O,
    counters: Counters,
    round: u32,
    max_rounds: u32,
}

impl<O: Observer> View for RealTable<'_, O> {
    fn counter(&mut self, side: Side, vital: Vital) -> i32 {
        self.counters.counter(side, vital)
    }

    fn mark(&mut self, side: Side, mark: Mark) {
        self.observer.mark(side, mark);
    }

    fn say(&mut self, side: Side, tell: impl FnOnce() -> String) {
        self.observer.line(side, tell);
    }
}

impl<O: Observer> Table for RealTable<'_, O> {
    fn d20<T: Copy + PartialEq>(&mut self, side: Side, judge: impl Fn(i32) -> T, tell: impl Fn(i32, T) -> String) -> T {
        let natural = self.rng.random_range(1..=20);
        let verdict = judge(natural);
        self.observer.line(side, || tell(natural, verdict));
        verdict
    }

    fn opposed(
        &mut self,
        side: Side,
        judge: impl Fn(i32, i32) -> Option<bool>,
        tell: impl Fn(i32, i32, Option<bool>) -> String,
    ) -> bool {
        loop {
            let (mine, his) = (self.rng.random_range(1..=20), self.rng.random_range(1..=20));
            let verdict = judge(mine, his);
            self.observer.line(side, || tell(mine, his, verdict));
            if let Some(verdict) = verdict {
                return verdict;
            }
        }
    }

    fn roll(&mut self, side: Side, dice: &Dice, tell: impl Fn(i32) -> String) -> i32 {
        let rolled = dice.roll(self.rng);
        self.observer.line(side, || tell(rolled));
        rolled
    }

    fn hurt(&mut self, _: Side, target: Side, harm: Harm) -> Result<(), Lost> {
        let before = self.counters;
        self.counters.suffer(target, harm);
        self.observer.hurt(target, harm, &before, &self.counters);
        self.counters.fallen().map_or(Ok(()), |loser| Err(Lost { loser, cause: Cause::DAMAGE }))
    }

    fn end_round(&mut self, gauge: i32) {
        self.observer.end_round(self.round, gauge, self.round == self.max_rounds);
        self.round += 1;
    }

    fn status(&mut self, _: [Side; 2], tell: impl Fn(Side) -> String) {
        self.observer.status(&self.counters, tell);
    }
}

/// Plays one duel, in which `choose` makes every decision.
pub fn play<R: Rules, O: Observer>(
    game: &Game<R>,
    rng: &mut Xoshiro256PlusPlus,
    observer: &mut O,
    mut choose: impl FnMut(Side, &R::State, &Counters) -> Action,
) -> Result<Finish, Limit> {
    let (rules, max_rounds) = (&game.duel.rules, game.duel.max_rounds);
    let counters = game.duel.roll_counters(rng);
    let start = BySide::from_fn(|side| counters.health(side));
    for side in Side::BOTH {
        observer.health(side, rules.health(side), start[side]);
        rules.armor_dice(side).inspect(|dice| observer.rolled_armor(side, dice, counters.armor(side)));
    }
    let mut table = RealTable { rng, observer, counters, round: 1, max_rounds };
    let (mut state, first) = rules.open(&mut table);
    while table.round <= max_rounds {
        game.budget.running()?;
        let action = rules.decider(&state).map(|side| choose(side, &state, &table.counters));
        let opening = rules.is_opening(&state);
        if let Err(lost) = rules.step(&mut state, action, &mut table) {
            return Ok(Finish { first, lost: Some(lost), opening, round: table.round, start, end: table.counters });
        }
    }
    Ok(Finish { first, lost: None, opening: false, round: max_rounds, start, end: table.counters })
}
