//! Plays the house rules. A system says how its own words are read and changed, and gains the rest.

use std::sync::Arc;

use super::formula::{Formula, Roll, counter_of, is_rolled};
use super::memo::Memo;
use super::rule::{Effect, Granted};
use super::scene::Scene;
use super::seated::House;
use crate::duel::{Action, Fight, Harm, Lost, Name, Seat, Table, Threshold, Variable, View, Vital};

/// No amount that a rule works out counts for more than this, so that a system's sums cannot overflow.
const MAX_VALUE: i64 = 1_000_000;
/// What a saving throw counts as when its natural roll alone decides.
const DECISIVE: i64 = 1 << 40;

/// A system's rules, as house rules meet them.
pub trait Stage<S: Seat>: Fight<S> {
    fn house(&self) -> &House;

    fn memo(state: &Self::State) -> &Memo<S>;

    fn memo_mut(state: &mut Self::State) -> &mut Memo<S>;

    fn is_up(state: &Self::State, seat: S) -> bool;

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
            if scenes.clone().any(|scene| glance(self, state, &scene, scene.pair, &ban.condition, view) != 0) {
                view.mark(me, house.mark(ban.rule));
                view.say(me, || format!("({}): some of his choices are forbidden", house.rules[ban.rule].name));
            }
        }
    }

    /// Whether a granted action's or reaction's own `legal` holds.
    fn admits(&self, state: &Self::State, granted: &Granted, scene: &Scene<S>, view: &mut impl View<S>) -> bool {
        glance(self, state, scene, scene.pair, &granted.grant().legal, view) != 0
    }

    /// Does what a granted action or reaction does. The system has taken its cost.
    fn perform(
        &self,
        state: &mut Self::State,
        granted: &Granted,
        mut scene: Scene<S>,
        table: &mut impl Table<S>,
    ) -> Result<Scene<S>, Lost> {
        let (house, pair) = (self.house(), scene.pair);
        let is_it = |rule| Arc::ptr_eq(rule, &granted.rule) || *rule == granted.rule;
        let rule = house.rules.iter().position(is_it).expect("the house has every rule");
        table.mark(pair[0], house.mark(rule));
        table.say(pair[0], || format!("({}): chooses {}", granted.rule.name, granted.name()));
        Act { stage: self, pair, rule, has_fired: true }.all(state, &granted.grant().effects, &mut scene, table)?;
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
    let value = formula.value(pair, view, &read, &|_, _| unreachable!("the reader admits no dice here"));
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
                view.say(me, || format!("({rule}): {amount:+} to {}", number.replace('_', " ")));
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
        layout.reset(T::memo_mut(state), seat, slot);
        for line in &house.lines[seat.number()].triggers[slot] {
            let mut act = Act { stage, pair, rule: line.rule, has_fired: false };
            if T::is_up(state, seat) && act.value(state, scene, &line.condition, table) != 0 {
                act.all(state, &line.then, scene, table)?;
            }
        }
        layout.count_down(T::memo_mut(state), seat, slot);
    }
    Ok(())
}

/// One rule acting once, for the first of the `pair`.
struct Act<'a, S, T> {
    stage: &'a T,
    pair: [S; 2],
    rule: usize,
    /// It has been counted as having fired.
    has_fired: bool,
}

impl<'a, S: Seat, T: Stage<S>> Act<'a, S, T> {
    fn name(&self) -> &'a str {
        &self.stage.house().rules[self.rule].name
    }

    fn fire(&mut self, view: &mut impl View<S>) {
        if !std::mem::replace(&mut self.has_fired, true) {
            view.mark(self.pair[0], self.stage.house().mark(self.rule));
        }
    }

    fn value<B: Table<S>>(&self, state: &T::State, scene: &Scene<S>, formula: &Formula, table: &mut B) -> i32 {
        let read = |variable| self.stage.sees(state, scene, self.pair, variable).into();
        let value = formula.value(self.pair, table, &read, &|roll, table| self.roll(state, scene, roll, table));
        value.clamp(-MAX_VALUE, MAX_VALUE) as i32
    }

    fn roll(&self, state: &T::State, scene: &Scene<S>, roll: &Roll, table: &mut impl Table<S>) -> i64 {
        let (Roll { dice, save, comparison }, name) = (roll, self.name());
        let Some(comparison) = comparison else {
            return table.roll(self.pair[0], dice, |total| format!("({name}): rolls {dice}: {total}")).into();
        };
        let roller = self.pair[usize::from(*save == Some(true))];
        let his_scene = if scene.pair[0] == roller { *scene } else { scene.turned() };
        let (bonus, naturals_decide) = save.map_or((0, false), |_| self.stage.save(state, &his_scene, table));
        let holds = |rolled: i32| {
            let total = match rolled {
                1 if naturals_decide => -DECISIVE,
                20 if naturals_decide => DECISIVE,
                _ => (rolled + bonus).into(),
            };
            let read = |it| if is_rolled(it) { total } else { self.stage.sees(state, scene, self.pair, it).into() };
            comparison.value(&mut { read })
        };
        table.judge(roller, dice, holds, |rolled, _| match save {
            Some(_) => format!("({name}): makes a save: d20 ({rolled}) {bonus:+} = {}", rolled + bonus),
            None => format!("({name}): rolls {dice}: {rolled}"),
        })
    }

    fn all(
        &mut self,
        state: &mut T::State,
        effects: &[Effect],
        scene: &mut Scene<S>,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        for effect in effects {
            match effect {
                Effect::Set { target, label, value } if self.add(state, (*target, label), value, scene, table) => {}
                Effect::Set { target, label, value } => {
                    let value = self.value(state, scene, value, table);
                    self.set(state, (*target, label), value, scene, table)?;
                }
                Effect::Shift { target, by, .. } => {
                    let by = self.value(state, scene, by, table);
                    self.shift(state, *target, by, table)?;
                }
                Effect::Deed { deed, moves } => {
                    if self.stage.deed(state, self.pair, *deed, moves) {
                        let deed = self.stage.house().lexicon.deeds[usize::from(*deed)].name;
                        self.fire(table);
                        table.say(self.pair[0], || format!("({}): earns the {}", self.name(), deed.replace('_', " ")));
                    }
                }
                Effect::Use => self.fire(table),
            }
        }
        Ok(())
    }

    /// Does an effect that adds a number to a supply, and says whether it is one.
    fn add(
        &mut self,
        state: &mut T::State,
        (target, label): (Variable, &str),
        value: &Formula,
        scene: &Scene<S>,
        table: &mut impl Table<S>,
    ) -> bool {
        let (Variable::Fact { foe, fact }, Some(more)) = (target, value.added_to(target)) else { return false };
        let (seat, more) = (self.pair[usize::from(foe)], more.clamp(-MAX_VALUE, MAX_VALUE) as i32);
        let Some(change) = T::is_up(state, seat).then(|| self.stage.add(state, seat, fact, more)).flatten() else {
            return false;
        };
        if change != 0 {
            self.fire(table);
            table.say(seat, || {
                let after = self.stage.sees(state, scene, self.pair, target);
                self.tell_change(label, [after - change, after])
            });
        }
        true
    }

    fn tell_change(&self, label: &str, [before, after]: [i32; 2]) -> String {
        let label = label.rsplit('.').next().unwrap_or(label).replace('_', " ");
        format!("({}): {label} {before} to {after}", self.name())
    }

    fn set(
        &mut self,
        state: &mut T::State,
        (target, label): (Variable, &str),
        value: i32,
        scene: &mut Scene<S>,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let (stage, [me, other], name) = (self.stage, self.pair, self.name());
        let (house, before) = (stage.house(), stage.sees(state, scene, self.pair, target));
        let is_foes = matches!(target, Variable::Track { foe: true, .. } | Variable::Fact { foe: true, .. });
        let pair = if is_foes { [other, me] } else { [me, other] };
        let is_changed = match target {
            Variable::System(at) => {
                *scene = scene.with(at, value);
                value != before
            }
            _ if !T::is_up(state, pair[0]) => false,
            Variable::Track { name, .. } => {
                house.layout.named(name).for_each(|at| house.layout.set(T::memo_mut(state), pair[0], at, value.into()));
                stage.sees(state, scene, self.pair, target) != before
            }
            Variable::Fact { fact, .. } if house.lexicon.facts[usize::from(fact)].name == "down" && value > 0 => {
                // It is counted and told first, since it may end the fight.
                self.fire(table);
                table.say(pair[0], || format!("({name}): is out of the fight"));
                return stage.set(state, pair, fact, value, table);
            }
            Variable::Fact { fact, .. } => {
                stage.set(state, pair, fact, value, table)?;
                stage.sees(state, scene, self.pair, target) != before
            }
            _ => false,
        };
        if is_changed {
            // To keep a track is only bookkeeping, for what the rule does with it.
            if !matches!(target, Variable::Track { .. }) || house.rules[self.rule].only_keeps_tracks() {
                self.fire(table);
            }
            table.say(pair[0], || self.tell_change(label, [before, stage.sees(state, scene, self.pair, target)]));
        }
        Ok(())
    }

    fn shift(
        &mut self,
        state: &mut T::State,
        target: Variable,
        by: i32,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let counter = counter_of(target).expect("only a counter is shifted");
        let seat = self.pair[counter.side() as usize];
        if by == 0 || !T::is_up(state, seat) {
            return Ok(());
        }
        let most = self.stage.house().lines[seat.number()].max_health;
        let harm = if by > 0 { Harm::Heal { amount: by, most } } else { Harm::Toll(counter.vital(), -by) };
        self.fire(table);
        table.say(seat, || format!("({}): {}", self.name(), if by > 0 { "is healed" } else { "is hurt" }));
        self.stage.hurt(state, self.pair[0], seat, harm, table)
    }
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
