//! Plays the house rules, for any system that is a [`Stage`].

use smallvec::SmallVec;

use super::act::Act;
use super::formula::{Formula, NoDice};
use super::rule::{Granted, Track};
use super::scene::Scene;
use super::stage::{MAX_VALUE, Stage};
use super::tell;
use crate::duel::{Action, Lost, Seat, Table, View};

/// What a system's rules call as they play, to let the house rules have their say.
pub trait Housed<S: Seat>: Stage<S> {
    /// What the modifiers add to a number of the first of the scene's pair. Each that counts is tallied and told.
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
    /// Here and in [`Housed::modifier`] the scene is copied, so that it is laid out in memory only where a rule reads it.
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

    /// Tallies each rule that keeps one of these choices from him, at a decision that he is about to make.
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
                view.tally(me, house.incident(ban.rule));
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
        table.tally(pair[0], house.incident(rule));
        table.say(pair[0], || format!("({}): {}", granted.rule.name, tell::choice(house.lexicon, &grant.name, cost)));
        Act { stage: self, pair, rule, has_fired: true }.all(state, &grant.effects, &mut scene, table)?;
        Ok(scene)
    }
}

impl<S: Seat, T: Stage<S>> Housed<S> for T {}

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
                view.tally(pair[0], house.incident(line.rule));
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
