//! What a system owes house rules: how its own words are read and changed.

use super::memo::Memo;
use super::scene::Scene;
use super::seated::House;
use crate::duel::{Action, Fight, Harm, Lost, Name, Seat, Seats, Table, Threshold, Variable, View, Vital};

/// No amount that a rule works out counts for more than this, so that a system's sums cannot overflow.
pub(super) const MAX_VALUE: i64 = 1_000_000;

/// A system's rules, as house rules meet them.
pub trait Stage<S: Seat>: Fight<S> {
    fn house(&self) -> &House;

    fn memo(state: &Self::State) -> &Memo<S>;

    fn memo_mut(state: &mut Self::State) -> &mut Memo<S>;

    fn is_up(state: &Self::State, seat: S) -> bool;

    /// The others of his team who are up.
    fn allies(state: &Self::State, seat: S) -> Seats<S>;

    fn name_of(&self, seat: S, action: Action) -> Name;

    /// A fact, a variable of the system or a count of fighters, as the first of the `pair` reads it. No modifier counts.
    fn read(&self, state: &Self::State, scene: &Scene<S>, pair: [S; 2], variable: Variable) -> i32;

    /// Sets a fact of the first of the `pair`, as far as the system's rules let it go.
    fn set(
        &self,
        state: &mut Self::State,
        pair: [S; 2],
        fact: u8,
        value: i32,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost>;

    /// Adds to a fact of his that is a [`Supply`](crate::duel::Supply), and gives the change. Unlike setting it, that
    /// needs no look at it. Any other fact is left alone.
    fn add(&self, _state: &mut Self::State, _seat: S, _fact: u8, _more: i32) -> Option<i32> {
        None
    }

    fn hurt(
        &self,
        state: &mut Self::State,
        by: S,
        target: S,
        harm: Harm,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost>;

    /// Has the first of the `pair` do a deed, and says whether he can.
    fn deed(&self, state: &mut Self::State, pair: [S; 2], deed: u8, moves: &[Name]) -> bool;

    /// The bonus on a saving throw of the first of the scene's pair, and whether a natural 1 or 20 decides it.
    fn save(&self, state: &Self::State, scene: &Scene<S>, view: &mut impl View<S>) -> (i32, bool);

    /// Any variable that is no counter and no roll.
    #[inline]
    fn sees(&self, state: &Self::State, scene: &Scene<S>, pair: [S; 2], variable: Variable) -> i32 {
        let house = self.house();
        match variable {
            Variable::Move(name) => scene.attack.is_some_and(|(by, action)| self.name_of(by, action) == name).into(),
            Variable::Choice(name) => scene.choice.is_some_and(|it| self.name_of(scene.pair[0], it) == name).into(),
            Variable::AlliesWith(rule) => house.holders_among(Self::allies(state, pair[0]), rule),
            _ => (house.constant(pair, variable))
                .or_else(|| house.layout.read(Self::memo(state), pair, variable))
                .unwrap_or_else(|| self.read(state, scene, pair, variable)),
        }
    }
}

/// A view through which nothing is tallied or told, for weighing a choice that may not be made.
pub struct Unheard<'a, V>(pub &'a mut V);

impl<S: Seat, V: View<S>> View<S> for Unheard<'_, V> {
    fn counter(&mut self, seat: S, vital: Vital) -> i32 {
        self.0.counter(seat, vital)
    }

    fn meets(&mut self, pair: [S; 2], threshold: &Threshold) -> bool {
        self.0.meets(pair, threshold)
    }
}

/// The counters as rules see them before the fight has begun: everyone has his `max_health`, and all his armour.
impl<S: Seat> View<S> for &House {
    fn counter(&mut self, seat: S, vital: Vital) -> i32 {
        let lines = &self.lines[seat.number()];
        if vital == Vital::Health { lines.max_health } else { lines.full[1] }
    }
}
