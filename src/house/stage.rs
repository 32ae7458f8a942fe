//! Plays the house rules. A system says how its own words are read and changed, and gains the rest.

use smallvec::SmallVec;

use super::act::Act;
use super::formula::{Formula, NoDice};
use super::memo::Memo;
use super::rule::{Granted, Track};
use super::scene::Scene;
use super::seated::House;
use super::tell;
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

    /// What the modifiers add to a number of the first of the scene's pair. Each that counts is marked and told.
    #[inline(always)]
    fn modifier(
        &self,
        state: &Self::State,
        number: impl Into<u8> + Copy,
        scene: &Scene<S>,
        view: &mut impl View<S>,
    ) -> i32 {
        if self.house().modifies(number) { modifier(self, state, number.into(), &{ *scene }, view) } else { 0 }
    }

    /// Plays a moment for the first of the scene's pair, and then for his foe. It gives the numbers as they are left.
    ///
    /// Here and in [`Stage::modifier`] the scene is copied, so that it is laid out in memory only where a rule reads it.
    #[inline(always)]
    fn at(
        &self,
        state: &mut Self::State,
        moment: impl Into<u8> + Copy,
        scene: Scene<S>,
        table: &mut impl Table<S>,
    ) -> Result<Scene<S>, Lost> {
        if !self.house().hears(moment) {
            return Ok(scene);
        }
        let mut played = scene;
        play_moment(self, state, moment.into(), &mut played, table).map(|()| played)
    }

    /// Whether a rule forbids the scene's choice.
    #[inline]
    fn forbids(&self, state: &Self::State, scene: &Scene<S>, view: &mut impl View<S>) -> bool {
        let house = self.house();
        let mut bans = house.lines.get(scene.pair[0].number()).into_iter().flat_map(|lines| &lines.bans);
        bans.any(|ban| glance(self, state, scene, scene.pair, &ban.condition, view) != 0)
    }

    /// Marks each rule that keeps one of these choices from him, at a decision that he is about to make.
    #[inline]
    fn note_bans(
        &self,
        state: &Self::State,
        me: S,
        scenes: impl Iterator<Item = Scene<S>> + Clone,
        view: &mut impl View<S>,
    ) {
        let house = self.house();
        for ban in house.lines[me.number()].bans.iter().filter(|ban| ban.then) {
            let is_banned = |scene: &Scene<S>| glance(self, state, scene, scene.pair, &ban.condition, view) != 0;
            let banned: SmallVec<[Action; 32]> = scenes.clone().filter(is_banned).filter_map(|it| it.choice).collect();
            if !banned.is_empty() {
                view.mark(me, house.mark(ban.rule));
                view.say(me, || {
                    let names = Vec::from_iter(banned.iter().map(|&it| &*self.actions(me)[usize::from(it)].name));
                    format!("({}): may not choose {}", house.rules[ban.rule].name, names.join(" or "))
                });
            }
        }
    }

    /// Whether a granted action's or reaction's rule is in this fight, and its own `legal` holds.
    fn admits(&self, state: &Self::State, granted: &Granted, scene: &Scene<S>, view: &mut impl View<S>) -> bool {
        let grant = if granted.is_lent { self.house().grant(granted).map(|it| it.1) } else { Some(granted.grant()) };
        grant.is_some_and(|grant| glance(self, state, scene, scene.pair, &grant.legal, view) != 0)
    }

    /// Does what a granted action or reaction does. The system has taken this `cost` for it.
    fn perform(
        &self,
        state: &mut Self::State,
        (granted, cost): (&Granted, i32),
        mut scene: Scene<S>,
        table: &mut impl Table<S>,
    ) -> Result<Scene<S>, Lost> {
        let (house, pair) = (self.house(), scene.pair);
        let (rule, grant) = house.grant(granted).expect("it was legal, so the house has its rule");
        table.mark(pair[0], house.mark(rule));
        table.say(pair[0], || format!("({}): {}", granted.rule.name, tell::choice(house.lexicon, &grant.name, cost)));
        Act { stage: self, pair, rule, has_fired: true }.all(state, &grant.effects, &mut scene, table)?;
        Ok(scene)
    }
}

/// The value of a formula that rolls no dice.
fn glance<S: Seat, T: Stage<S>>(
    stage: &T,
    state: &T::State,
    scene: &Scene<S>,
    pair: [S; 2],
    formula: &Formula,
    view: &mut impl View<S>,
) -> i32 {
    let read = |variable| stage.sees(state, scene, pair, variable).into();
    let value = formula.value(pair, view, &read, &NoDice);
    value.clamp(-MAX_VALUE, MAX_VALUE) as i32
}

#[inline(never)]
fn modifier<S: Seat, T: Stage<S>>(
    stage: &T,
    state: &T::State,
    number: u8,
    scene: &Scene<S>,
    view: &mut impl View<S>,
) -> i32 {
    let (house, [me, foe], mut total) = (stage.house(), scene.pair, 0_i64);
    for (is_foes, pair) in [[me, foe], [foe, me]].into_iter().enumerate() {
        for line in &house.lines[pair[0].number()].modifiers[2 * usize::from(number) + is_foes] {
            if glance(stage, state, scene, pair, &line.condition, view) == 0 {
                continue;
            }
            let amount = glance(stage, state, scene, pair, &line.then, view);
            if amount != 0 {
                let (rule, number) = (&house.rules[line.rule].name, house.lexicon.numbers[usize::from(number)].name);
                view.mark(pair[0], house.mark(line.rule));
                view.say(me, || format!("({rule}): {amount:+} to {}", tell::noun(number)));
                total += i64::from(amount);
            }
        }
    }
    total.clamp(-MAX_VALUE, MAX_VALUE) as i32
}

#[inline(never)]
fn play_moment<S: Seat, T: Stage<S>>(
    stage: &T,
    state: &mut T::State,
    moment: u8,
    scene: &mut Scene<S>,
    table: &mut impl Table<S>,
) -> Result<(), Lost> {
    let (house, [me, foe]) = (stage.house(), scene.pair);
    let layout = &house.layout;
    for (is_foes, pair) in [[me, foe], [foe, me]].into_iter().enumerate() {
        let (slot, seat) = (2 * usize::from(moment) + is_foes, pair[0]);
        let told =
            |track: &Track, values| format!("({}): {}", house.keeper_of(track), tell::change(&track.label, values));
        layout.reset(T::memo_mut(state), seat, slot, |track, values| table.say(seat, || told(track, values)));
        for line in &house.lines[seat.number()].triggers[slot] {
            let mut act = Act { stage, pair, rule: line.rule, has_fired: false };
            if T::is_up(state, seat) && act.value(state, scene, &line.condition, table) != 0 {
                act.all(state, &line.then, scene, table)?;
            }
        }
        layout.count_down(T::memo_mut(state), seat, slot, |track, values| table.say(seat, || told(track, values)));
    }
    Ok(())
}

/// A view through which nothing is marked or told, for weighing a choice that may not be made.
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
