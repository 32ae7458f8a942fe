//! What a trigger, an action or a reaction does: it rolls its dice, makes its changes, and tells of both.

use super::formula::{Formula, Roll, Roller, counter_of, is_rolled};
use super::rule::Effect;
use super::scene::Scene;
use super::stage::{MAX_VALUE, Stage};
use super::tell;
use crate::dice::Dice;
use crate::duel::{Harm, Lost, Seat, Table, Variable, View};
use crate::tactic::Operator;

/// What a saving throw counts as when its natural roll alone decides.
const DECISIVE: i64 = 1 << 40;

/// One rule acting once, for the first of the `pair`.
pub struct Act<'a, S, T> {
    pub stage: &'a T,
    pub pair: [S; 2],
    pub rule: usize,
    /// It has been counted as having fired.
    pub has_fired: bool,
}

impl<'a, S: Seat, T: Stage<S>> Act<'a, S, T> {
    fn name(&self) -> &'a str {
        &self.stage.house().rules[self.rule].name
    }

    fn fire(&mut self, view: &mut impl View<S>) {
        if !std::mem::replace(&mut self.has_fired, true) {
            view.tally(self.pair[0], self.stage.house().incident(self.rule));
        }
    }

    pub fn value<B: Table<S>>(&self, state: &T::State, scene: &Scene<S>, formula: &Formula, table: &mut B) -> i32 {
        let read = |variable| self.stage.sees(state, scene, self.pair, variable).into();
        let value = formula.value(self.pair, table, &read, &Rolling { act: self, state, scene });
        value.clamp(-MAX_VALUE, MAX_VALUE) as i32
    }

    pub fn all(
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

    fn tell_change(&self, label: &str, values: [i32; 2]) -> String {
        format!("({}): {}", self.name(), tell::change(label, values))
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
                scene.set(at, value);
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
        table.say(seat, || {
            format!("({}): {} {}", self.name(), if by > 0 { "is healed of" } else { "suffers" }, by.abs())
        });
        self.stage.hurt(state, self.pair[0], seat, harm, table)
    }
}

/// An act, while it works out a formula.
struct Rolling<'a, S: Seat, T: Stage<S>> {
    act: &'a Act<'a, S, T>,
    state: &'a T::State,
    scene: &'a Scene<S>,
}

impl<S: Seat, T: Stage<S>, B: Table<S>> Roller<B> for Rolling<'_, S, T> {
    fn amount(&self, dice: &Dice, table: &mut B) -> i64 {
        table.roll(self.act.pair[0], dice, |total| format!("({}): rolls {dice}: {total}", self.act.name())).into()
    }

    fn judge(&self, Roll { dice, save, comparison }: &Roll, table: &mut B) -> i64 {
        let &Rolling { act: act @ &Act { stage, pair, .. }, state, scene } = self;
        let roller = pair[usize::from(*save == Some(true))];
        let his_scene = if scene.pair[0] == roller { *scene } else { scene.turned() };
        let (bonus, naturals_decide) = save.map_or((0, false), |_| stage.save(state, &his_scene, table));
        let total = |rolled: i32| match rolled {
            1 if naturals_decide => -DECISIVE,
            20 if naturals_decide => DECISIVE,
            _ => (rolled + bonus).into(),
        };
        let read = |total, it| if is_rolled(it) { total } else { stage.sees(state, scene, pair, it).into() };
        let holds = |rolled| comparison.value(&mut |it| read(total(rolled), it));
        table.judge(roller, dice, holds, |rolled, _| {
            let told = match save {
                Some(_) => tell::save(comparison, &read, [rolled, bonus], total(rolled)),
                None => tell::roll(comparison, &read, dice, rolled),
            };
            format!("({}): {told}", act.name())
        })
    }

    fn compared(&self, operator: Operator, sides: [i64; 2], table: &mut B) {
        table.say(self.act.pair[0], || format!("({}): {}", self.act.name(), tell::comparison(operator, sides)));
    }
}
