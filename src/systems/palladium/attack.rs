//! An attack up to its defence: declare, strike, defend.

use super::fighter::Choice;
use super::melee::{Grip, Melee, Phase, State};
use super::moves::{Move, Special};
use super::reactions::Reaction;
use crate::duel::{Action, Lost, Mark, Side, Table};
use crate::systems::d20::Check;

/// A strike of this total or less misses.
const MISS: i32 = 4;

/// An attack whose strike roll did not miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Attack {
    pub by: Side,
    pub action: Action,
    pub natural: i8,
    pub total: i32,
    /// It has cost the defender an attack, so the attacker also has the next turn.
    pub defender_lost_one: bool,
}

impl Melee {
    /// The move as he makes it now, with his weapon or without.
    pub(super) fn made(&self, state: &State, side: Side, action: Action) -> &Move {
        match self.choice(side, action) {
            Choice::Move(made) => made.bare.as_deref().filter(|_| state.stances[side].disarmed).unwrap_or(made),
            Choice::Reaction(_) => self.fighters[side].flip.as_ref().expect("only `auto-flip` strikes back"),
        }
    }

    pub(super) fn move_of(&self, state: &State, attack: Attack) -> &Move {
        self.made(state, attack.by, attack.action)
    }

    /// A held fighter spends his attack on getting free.
    pub(super) fn struggle(&self, state: &mut State, held: Side, table: &mut impl Table) {
        self.pull_free(state, held, table);
        state.stances[held].attacks -= 1;
        self.end_attack(state, held, false, table);
    }

    fn pull_free(&self, state: &mut State, held: Side, table: &mut impl Table) {
        let dodge = state.stances[held].modifier(self.fighters[held].dodge);
        let parry = state.stances[held.foe()].modifier(self.fighters[held.foe()].parry);
        let free = table.opposed(
            held,
            |mine, his| Some(mine + dodge >= his + parry),
            |mine, his, free| {
                let verdict = if free == Some(true) { "breaks free" } else { "stays held" };
                let (total, target) = (mine + dodge, his + parry);
                format!(
                    "struggles: d20 ({mine}) {dodge:+} = {total} against d20 ({his}) {parry:+} = {target}: {verdict}"
                )
            },
        );
        if free {
            state.stances[held].grip = Grip::Free;
        }
    }

    /// A fighter who has his foe in a hold spends his attack on keeping it.
    pub(super) fn keep_hold(&self, state: &mut State, holder: Side, table: &mut impl Table) {
        table.say(holder, || "keeps his hold".to_owned());
        state.stances[holder].attacks -= 1;
        self.end_attack(state, holder, false, table);
    }

    /// The attacker pays for his move and rolls to strike.
    pub(super) fn declare(
        &self,
        state: &mut State,
        by: Side,
        action: Action,
        table: &mut impl Table,
    ) -> Result<(), Lost> {
        if state.stances[by].grip == Grip::Pin {
            self.pull_free(state, by, table);
        }
        let made = self.made(state, by, action);
        let behind = self.is_from_behind(state, by);
        let stance = &mut state.stances[by];
        // A legal move never costs more than he has, but the fallback is made even if a scenario has raised its cost.
        stance.attacks = (stance.attacks - made.cost as i8).max(0);

        let needs_no_range =
            behind && made.effects.special == Some(Special::Knockout) && self.fighters[by].behind.is_some();
        let in_range = |natural: i32| needs_no_range || made.range.is_some_and(|lowest| natural >= lowest);
        let bonus = stance.modifier(made.strike);
        let misses = |natural: i32| natural + bonus <= MISS || (natural == 1 && self.readings.natural_1_misses);
        table.mark(by, Mark::STRIKE);
        let natural = table.d20(
            by,
            |natural| (!misses(natural) && (in_range(natural) || self.readings.failed_special_hits)).then_some(natural),
            |natural, struck| {
                let verdict = match (misses(natural), in_range(natural), struck) {
                    (true, ..) => ": misses",
                    (false, false, None) => ": below its range, misses",
                    (false, false, Some(_)) => ": below its range, goes on as a punch",
                    (false, true, _) => "",
                };
                let (name, behind) =
                    (self.fighters[by].repertoire.name(action), if behind { " from behind" } else { "" });
                format!("attacks with {name}{behind}: d20 ({natural}) {bonus:+} = {}{verdict}", natural + bonus)
            },
        );
        let Some(natural) = natural else {
            self.end_attack(state, by, false, table);
            return Ok(());
        };
        let action = if in_range(natural) { action } else { self.fighters[by].punch };
        let attack = Attack { by, action, natural: natural as i8, total: natural + bonus, defender_lost_one: false };
        if behind {
            return self.land(state, attack, false, table);
        }
        state.phase = Phase::Defend(attack);
        Ok(())
    }

    /// The defender pays for a reaction with his next attack, if it costs one.
    pub(super) fn pay(&self, state: &mut State, attack: &mut Attack, action: Action) -> Reaction {
        let side = attack.by.foe();
        let Choice::Reaction(reaction) = *self.choice(side, action) else {
            unreachable!("no move is legal as a reaction")
        };
        if self.reaction_cost(side, reaction) > 0 {
            state.stances[side].attacks -= 1;
            attack.defender_lost_one = true;
        }
        reaction
    }

    pub(super) fn defend(
        &self,
        state: &mut State,
        mut attack: Attack,
        action: Action,
        table: &mut impl Table,
    ) -> Result<(), Lost> {
        let side = attack.by.foe();
        let reaction = self.pay(state, &mut attack, action);
        let Some(check) = self.check_of(state, attack, reaction) else {
            table.say(side, || "does not defend".to_owned());
            return self.land(state, attack, false, table);
        };
        if reaction == Reaction::AutoFlip {
            return self.flip(state, attack, action, check, table);
        }
        if !check.roll(side, table) {
            return self.land(state, attack, false, table);
        }
        let parries_both =
            self.readings.parry_stops_pair || (self.fighters[side].paired && state.stances[side].can_wield());
        match reaction {
            Reaction::Parry if self.move_of(state, attack).twin && !parries_both => {
                table.say(side, || "stops only one of the two weapons".to_owned());
                return self.land(state, attack, true, table);
            }
            Reaction::Entangle if self.readings.entangle_pins => state.stances[attack.by].grip = Grip::Pin,
            Reaction::Entangle => state.stances[attack.by].grip = Grip::Entangle,
            Reaction::CounterDisarm => self.disarm(state, attack.by, table),
            _ => {}
        }
        self.end_attack(state, attack.by, attack.defender_lost_one, table);
        Ok(())
    }

    /// A parry whose roll, if it succeeds, is also the strike of a throw that nothing can stop.
    fn flip(
        &self,
        state: &mut State,
        attack: Attack,
        action: Action,
        check: Check,
        table: &mut impl Table,
    ) -> Result<(), Lost> {
        let (by, Check { what, bonus, target, .. }) = (attack.by.foe(), check);
        let flipped = table.d20(
            by,
            |natural| check.passes(natural).then_some(natural),
            |natural, flipped| {
                let verdict = if flipped.is_some() { "succeeds" } else { "fails" };
                let needs = if self.needs_twenty(attack) && self.readings.natural_20_defends {
                    "a natural 20".to_owned()
                } else {
                    target.to_string()
                };
                format!("{what}: d20 ({natural}) {bonus:+} = {}, needs {needs}: {verdict}", natural + bonus)
            },
        );
        let Some(natural) = flipped else { return self.land(state, attack, false, table) };
        table.mark(by, Mark::STRIKE);
        state.first_attack = false;
        // The turn is the thrower's, as it would be after a parry, even if the fall costs his foe nothing.
        let throw = Attack { by, action, natural: natural as i8, total: natural + bonus, defender_lost_one: true };
        self.land(state, throw, false, table)
    }

    pub(super) fn disarm(&self, state: &mut State, side: Side, table: &mut impl Table) {
        if self.is_armed(state, side) {
            table.say(side, || "loses his weapon".to_owned());
            state.stances[side].disarmed = true;
        }
    }
}
