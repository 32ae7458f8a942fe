//! Plays fights with real dice, one by one.

use rand_xoshiro::Xoshiro256PlusPlus;

use super::budget::Limit;
use super::game::Game;
use crate::dice::{Dice, die};
use crate::duel::{
    Action, BySide, Cause, Counter, Counters, Fight, Harm, Highlight, Incident, Lost, Rules, Seat, Side, Table, View,
    Vital,
};

/// A round of more steps than this, for each two fighters, is taken to be endless.
pub const LONGEST_ROUND: u32 = 10_000;

/// Hears of a fight as it is played. Every hook does nothing by default.
pub trait Observer<S = Side> {
    fn health(&mut self, _seat: S, _dice: &Dice, _health: i32) {}
    fn rolled_armor(&mut self, _seat: S, _dice: &Dice, _armor: i32) {}
    /// `tell` is given the name of each seat.
    fn line(&mut self, _seat: S, _tell: impl FnOnce(&dyn Fn(S) -> String) -> String) {}
    fn status(&mut self, _pair: [S; 2], _vitals: &impl Vitals<S>, _tell: impl Fn(S) -> String) {}
    fn tally(&mut self, _seat: S, _mark: Incident) {}
    fn highlight(&mut self, _seat: S, _highlight: Highlight) {}
    /// With the counter that it changed, before and after.
    fn hurt(&mut self, _by: S, _target: S, _harm: Harm, _change: [i32; 2]) {}
    fn down(&mut self, _seat: S, _cause: Cause) {}
    /// `last` is whether the fight is now a draw.
    fn end_round(&mut self, _round: u32, _gauge: i32, _last: bool) {}
}

/// Everyone's counters, and who is down.
pub trait Vitals<S> {
    fn get(&self, seat: S, vital: Vital) -> i32;

    fn set(&mut self, seat: S, vital: Vital, value: i32);

    /// Puts him down, and fails if he was the last of his side.
    fn fell(&mut self, seat: S, cause: Cause) -> Result<(), Lost>;

    fn is_down(&self, seat: S) -> bool;
}

impl Vitals<Side> for Counters {
    #[inline]
    fn get(&self, side: Side, vital: Vital) -> i32 {
        self.0[Counter::of(side, vital).index()]
    }

    #[inline]
    fn set(&mut self, side: Side, vital: Vital, value: i32) {
        self.0[Counter::of(side, vital).index()] = value;
    }

    fn fell(&mut self, loser: Side, cause: Cause) -> Result<(), Lost> {
        Err(Lost { loser, cause })
    }

    #[inline]
    fn is_down(&self, _: Side) -> bool {
        false
    }
}

impl<S> Observer<S> for () {}

/// How a duel went.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    pub first: Side,
    /// Who lost, and how. It is `None` for a draw.
    pub lost: Option<Lost>,
    /// Whether it ended in the first turn.
    pub opening: bool,
    pub round: u32,
    /// The healths that it began with, and ended with.
    pub start: BySide<i32>,
    pub end: BySide<i32>,
}

/// How far a fight has come.
#[derive(Clone, Copy)]
pub struct Clock {
    round: u32,
    /// How many this round has had.
    steps: u32,
    max_rounds: u32,
    most_steps: u32,
}

impl Clock {
    /// For a fight among so many `seats`.
    pub fn new(max_rounds: u32, seats: usize) -> Clock {
        Clock { round: 1, steps: 0, max_rounds, most_steps: LONGEST_ROUND * seats as u32 / 2 }
    }

    /// Counts a step that was `played`, and gives the fight's end if that has come.
    #[inline(always)]
    pub fn count<S>(&mut self, first: S, played: Result<(), Defeat>) -> Result<Option<End<S>>, Limit> {
        self.steps += 1;
        match played {
            Err(Defeat { lost, opening }) => Ok(Some(End { first, lost: Some(lost), opening, round: self.round })),
            _ if self.round > self.max_rounds => {
                Ok(Some(End { first, lost: None, opening: false, round: self.max_rounds }))
            }
            _ if self.steps > self.most_steps => Err(Limit::Endless),
            _ => Ok(None),
        }
    }
}

/// The table at which one fight is played.
pub struct RealTable<'a, V, O> {
    pub rng: &'a mut Xoshiro256PlusPlus,
    pub vitals: &'a mut V,
    pub observer: &'a mut O,
    pub clock: &'a mut Clock,
}

impl<S: Seat, V: Vitals<S>, O: Observer<S>> View<S> for RealTable<'_, V, O> {
    #[inline]
    fn counter(&mut self, seat: S, vital: Vital) -> i32 {
        self.vitals.get(seat, vital)
    }

    #[inline]
    fn tally(&mut self, seat: S, incident: Incident) {
        self.observer.tally(seat, incident);
    }

    #[inline]
    fn say(&mut self, seat: S, tell: impl FnOnce() -> String) {
        self.observer.line(seat, |_| tell());
    }
}

impl<S: Seat, V: Vitals<S>, O: Observer<S>> Table<S> for RealTable<'_, V, O> {
    #[inline]
    fn d20<T: Copy + PartialEq>(&mut self, seat: S, judge: impl Fn(i32) -> T, tell: impl Fn(i32, T) -> String) -> T {
        let natural = die(20, self.rng);
        let verdict = judge(natural);
        self.say(seat, || tell(natural, verdict));
        verdict
    }

    fn opposed(
        &mut self,
        seat: S,
        judge: impl Fn(i32, i32) -> Option<bool>,
        tell: impl Fn(i32, i32, Option<bool>) -> String,
    ) -> bool {
        loop {
            let (mine, his) = (die(20, self.rng), die(20, self.rng));
            let verdict = judge(mine, his);
            self.say(seat, || tell(mine, his, verdict));
            if let Some(verdict) = verdict {
                return verdict;
            }
        }
    }

    #[inline]
    fn roll(&mut self, seat: S, dice: &Dice, tell: impl Fn(i32) -> String) -> i32 {
        let rolled = dice.roll(self.rng);
        self.say(seat, || tell(rolled));
        rolled
    }

    #[inline]
    fn lot(&mut self, _: S, count: usize) -> usize {
        die(count as i32, self.rng) as usize - 1
    }

    #[inline]
    fn hurt(&mut self, by: S, target: S, harm: Harm) -> Result<(), Lost> {
        // Whoever is down takes no further part.
        if self.vitals.is_down(target) {
            return Ok(());
        }
        let before = self.vitals.get(target, harm.vital());
        let after = harm.leaves(before);
        self.vitals.set(target, harm.vital(), after);
        self.observer.hurt(by, target, harm, [before, after]);
        if after == 0 && harm.vital() == Vital::Health { self.fell(target, Cause::DAMAGE) } else { Ok(()) }
    }

    fn fell(&mut self, seat: S, cause: Cause) -> Result<(), Lost> {
        if self.vitals.is_down(seat) {
            return Ok(());
        }
        self.observer.down(seat, cause);
        self.vitals.fell(seat, cause)
    }

    #[inline]
    fn is_down(&self, seat: S) -> bool {
        self.vitals.is_down(seat)
    }

    #[inline]
    fn end_round(&mut self, gauge: i32) {
        let Clock { round, steps, max_rounds, .. } = self.clock;
        self.observer.end_round(*round, gauge, round == max_rounds);
        (*round, *steps) = (*round + 1, 0);
    }

    #[inline]
    fn highlight(&mut self, seat: S, highlight: Highlight) {
        self.observer.highlight(seat, highlight);
    }

    #[inline]
    fn status(&mut self, pair: [S; 2], tell: impl Fn(S) -> String) {
        self.observer.status(pair, self.vitals, tell);
    }

    #[inline]
    fn say_of(&mut self, seat: S, tell: impl FnOnce(&dyn Fn(S) -> String) -> String) {
        self.observer.line(seat, tell);
    }
}

/// Who has lost, and whether that was in the first turn.
#[derive(Clone, Copy)]
pub struct Defeat {
    pub lost: Lost,
    pub opening: bool,
}

/// How any fight ended. [`Finish`] says what each field means.
pub struct End<S> {
    pub first: S,
    pub lost: Option<Lost>,
    pub opening: bool,
    pub round: u32,
}

impl<V, O> RealTable<'_, V, O> {
    /// Plays one step. `choose` makes its decision.
    #[inline(always)]
    pub fn step<S: Seat, R: Fight<S>>(
        &mut self,
        rules: &R,
        state: &mut R::State,
        choose: impl FnOnce(S, &R::State, &mut Self) -> Action,
    ) -> Result<(), Defeat>
    where
        V: Vitals<S>,
        O: Observer<S>,
    {
        let action = rules.decider(state).map(|seat| choose(seat, state, self));
        let opening = rules.is_opening(state);
        rules.step(state, action, self).map_err(|lost| Defeat { lost, opening })
    }

    /// Begins a fight among so many `seats`, whose counters have been rolled, and says who goes first.
    #[inline]
    pub fn open<S: Seat, R: Fight<S>>(&mut self, rules: &R, seats: usize, state: &mut R::State) -> S
    where
        V: Vitals<S>,
        O: Observer<S>,
    {
        for seat in (0..seats).map(S::numbered) {
            self.observer.health(seat, rules.health(seat), self.vitals.get(seat, Vital::Health));
            if let Some(dice) = rules.armor_dice(seat) {
                self.observer.rolled_armor(seat, dice, self.vitals.get(seat, Vital::Armor));
            }
        }
        rules.open(state, self)
    }
}

/// Plays one duel, in which `choose` makes every decision.
pub fn play<R: Rules, O: Observer>(
    game: &Game<R>,
    rng: &mut Xoshiro256PlusPlus,
    observer: &mut O,
    mut choose: impl FnMut(Side, &R::State, &Counters, &mut Xoshiro256PlusPlus) -> Action,
) -> Result<Finish, Limit> {
    let mut counters = game.duel.roll_counters(rng);
    let start = counters.healths();
    let (rules, mut state, clock) = (&game.duel.rules, R::State::default(), &mut Clock::new(game.duel.max_rounds, 2));
    let mut table = RealTable { rng, vitals: &mut counters, observer, clock };
    let first = table.open(rules, 2, &mut state);
    loop {
        game.budget.running()?;
        let played = table.step(rules, &mut state, |side, state, table| choose(side, state, table.vitals, table.rng));
        if let Some(End { first, lost, opening, round }) = table.clock.count(first, played)? {
            return Ok(Finish { first, lost, opening, round, start, end: counters.healths() });
        }
    }
}
