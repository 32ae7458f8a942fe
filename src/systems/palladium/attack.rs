//! One attack, step by step: declare, strike, defend, damage, armour, roll with it, knockdown.

use super::fighter::{Choice, Reaction};
use super::melee::{Melee, Phase, State};
use super::moves::{Move, Special};
use crate::duel::{Action, Cause, Harm, Lost, Mark, Naturals, Side, Table};

/// A strike of this total or less misses.
const MISS: i32 = 4;
/// What d20 + pull must reach to halve a pulled punch.
const PULL: i32 = 11;
const MAX_MULTIPLIER: i32 = 3;

/// An attack whose strike roll did not miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Attack {
    pub by: Side,
    pub action: Action,
    pub natural: i8,
    pub total: i16,
    /// The defender has lost an attack to it, and with that his turn.
    defender_lost_one: bool,
}

/// The damage of an attack that landed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Blow {
    /// Dice and damage bonus, before any multiplier.
    base: i32,
    pub damage: i32,
}

impl Melee {
    fn made(&self, side: Side, action: Action) -> &Move {
        match self.choice(side, action) {
            Choice::Move(made) => made,
            Choice::Reaction(_) => unreachable!("only a move is legal as an attack"),
        }
    }

    pub(super) fn move_of(&self, attack: Attack) -> &Move {
        self.made(attack.by, attack.action)
    }

    fn name(&self, side: Side, action: Action) -> &str {
        &self.fighters[side].names[usize::from(action)].name
    }

    /// A held fighter spends his attack on getting free.
    pub(super) fn struggle(&self, state: &mut State, held: Side, table: &mut impl Table) {
        let dodge = state.stances[held].modifier(self.fighters[held].dodge);
        let parry = state.stances[held.foe()].modifier(self.fighters[held.foe()].parry);
        let free = table.opposed(
            held,
            |mine, his| Some(mine + dodge >= his + parry),
            |mine, his, free| {
                let verdict = if free == Some(true) { "breaks free" } else { "stays held" };
                let (total, target) = (mine + dodge, his + parry);
                format!("struggles: d20 {mine} {dodge:+} = {total} against d20 {his} {parry:+} = {target}: {verdict}")
            },
        );
        state.stances[held].attacks -= 1;
        state.stances[held].held = !free;
        self.end_attack(state, held, false, table);
    }

    /// The attacker pays for his move and rolls to strike.
    pub(super) fn declare(
        &self,
        state: &mut State,
        by: Side,
        action: Action,
        table: &mut impl Table,
    ) -> Result<(), Lost> {
        let made = self.made(by, action);
        let behind = self.is_from_behind(state, by);
        let stance = &mut state.stances[by];
        // Only the fallback can cost more than he has.
        stance.attacks = (stance.attacks - made.cost as i8).max(0);

        let needs_no_range =
            behind && made.effects.special == Some(Special::Knockout) && self.fighters[by].behind.is_some();
        let in_range = |natural: i32| needs_no_range || made.range.is_some_and(|lowest| natural >= lowest);
        let bonus = stance.modifier(made.strike);
        let misses = |natural: i32| natural + bonus <= MISS || (natural == 1 && self.readings.natural_1_misses);
        table.mark(by, Mark::Strike);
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
                let (name, behind) = (self.name(by, action), if behind { " from behind" } else { "" });
                format!("attacks with {name}{behind}: d20 {natural} {bonus:+} = {}{verdict}", natural + bonus)
            },
        );
        let Some(natural) = natural else {
            self.end_attack(state, by, false, table);
            return Ok(());
        };
        let action = if in_range(natural) { action } else { self.fighters[by].punch };
        let attack =
            Attack { by, action, natural: natural as i8, total: (natural + bonus) as i16, defender_lost_one: false };
        if behind {
            return self.land(state, attack, false, table);
        }
        state.phase = Phase::Defend(attack);
        Ok(())
    }

    /// The defender pays for a reaction with his next attack, if it costs one.
    fn pay(&self, state: &mut State, attack: &mut Attack, action: Action) {
        if self.cost(attack.by.foe(), action) > 0 {
            state.stances[attack.by.foe()].attacks -= 1;
            attack.defender_lost_one = true;
        }
    }

    pub(super) fn defend(
        &self,
        state: &mut State,
        mut attack: Attack,
        action: Action,
        table: &mut impl Table,
    ) -> Result<(), Lost> {
        let side = attack.by.foe();
        let defender = &self.fighters[side];
        let (reaction, what, bonus) = match *self.choice(side, action) {
            Choice::Reaction(it @ Reaction::Parry) => (it, "parries", defender.parry),
            Choice::Reaction(it @ Reaction::Dodge) => (it, "dodges", defender.dodge),
            Choice::Reaction(it @ Reaction::Entangle) => (it, "entangles", defender.parry),
            _ => {
                table.say(side, || "does not defend".to_owned());
                return self.land(state, attack, false, table);
            }
        };
        self.pay(state, &mut attack, action);
        let target = i32::from(attack.total) + i32::from(self.readings.attacker_wins_ties);
        let naturals = if attack.natural == 20 { Naturals::OnlyTwentyPasses } else { Naturals::TwentyPasses };
        if !table.check(side, what, state.stances[side].modifier(bonus), target, naturals) {
            return self.land(state, attack, false, table);
        }
        if reaction == Reaction::Parry && self.move_of(attack).twin && !defender.paired {
            table.say(side, || "stops only one of the two weapons".to_owned());
            return self.land(state, attack, true, table);
        }
        state.stances[attack.by].held = reaction == Reaction::Entangle;
        self.end_attack(state, attack.by, attack.defender_lost_one, table);
        Ok(())
    }

    /// Rolls the damage, which armour takes or the defender meets.
    fn land(&self, state: &mut State, attack: Attack, one_parried: bool, table: &mut impl Table) -> Result<(), Lost> {
        let (made, defender) = (self.move_of(attack), attack.by.foe());
        table.mark(attack.by, Mark::Hit);
        let blow = self.roll_damage(state, attack, if made.twin && !one_parried { 2 } else { 1 }, table);

        let reach = i32::from(attack.total) + i32::from(self.readings.equal_to_ar_hits_body);
        if reach <= self.fighters[defender].armor_rating && table.has_armor(defender) {
            table.hurt(defender, Harm::Dent(blow.damage))?;
            self.knock_down(state, attack, table);
            Ok(())
        } else if made.blunt {
            state.phase = Phase::RollWith(attack, blow);
            Ok(())
        } else {
            self.suffer(state, attack, blow, false, table)
        }
    }

    fn roll_damage(&self, state: &State, attack: Attack, blows: i32, table: &mut impl Table) -> Blow {
        let (by, made) = (attack.by, self.move_of(attack));
        let (dice, bonus) = (&made.dice, made.damage_bonus);
        let mut base = 0;
        for _ in 0..blows {
            let tell = |rolled: i32| format!("rolls damage: {dice} {rolled} {bonus:+} = {}", (rolled + bonus).max(0));
            base += (table.roll(by, dice, tell) + bonus).max(0);
        }

        let critical = i32::from(attack.natural) >= made.critical;
        if critical {
            table.mark(by, Mark::Critical);
        }
        let counts_behind = !made.ranged && made.effects.special != Some(Special::Knockout);
        let behind = self.fighters[by].behind.filter(|_| counts_behind && self.is_from_behind(state, by));
        let multiplier = (behind.unwrap_or(1) + i32::from(critical) + i32::from(made.effects.jump)).min(MAX_MULTIPLIER);
        let mut damage = base * multiplier;
        if multiplier > 1 {
            table.say(by, || {
                let reasons = [
                    (critical, "a critical"),
                    (made.effects.jump, "a jump"),
                    (behind.is_some(), "striking from behind"),
                ];
                let reasons: Vec<&str> = reasons.iter().filter(|reason| reason.0).map(|reason| reason.1).collect();
                format!("deals x{multiplier} for {}: {damage}", reasons.join(" and "))
            });
        }
        let pull = state.stances[by].modifier(self.fighters[by].pull);
        if made.effects.pulled && table.check(by, "pulls the punch", pull, PULL, Naturals::Nothing) {
            damage /= 2;
        }
        Blow { base, damage }
    }

    pub(super) fn roll_with(
        &self,
        state: &mut State,
        mut attack: Attack,
        blow: Blow,
        action: Action,
        table: &mut impl Table,
    ) -> Result<(), Lost> {
        let side = attack.by.foe();
        self.pay(state, &mut attack, action);
        let bonus = state.stances[side].modifier(self.fighters[side].roll);
        let rolled = matches!(self.choice(side, action), Choice::Reaction(Reaction::Roll))
            && table.check(side, "rolls with it", bonus, attack.total.into(), Naturals::Nothing);
        self.suffer(state, attack, blow, rolled, table)
    }

    /// The blow reaches the defender's body.
    fn suffer(
        &self,
        state: &mut State,
        mut attack: Attack,
        blow: Blow,
        rolled: bool,
        table: &mut impl Table,
    ) -> Result<(), Lost> {
        let loser = attack.by.foe();
        let harm = match (self.move_of(attack).effects.special, rolled) {
            (None, true) => Harm::Wound(blow.damage / 2),
            (None, false) => Harm::Wound(blow.damage),
            (Some(Special::Knockout), true) => Harm::Wound(2 * blow.base),
            (Some(Special::Knockout), false) if self.readings.knockout_stuns => {
                self.stun(state, &mut attack, table);
                Harm::Wound(blow.damage)
            }
            (Some(Special::Knockout), false) => return Err(Lost { loser, cause: Cause::Knockout }),
            (Some(Special::DeathBlow), true) => Harm::Halve,
            (Some(Special::DeathBlow), false) => return Err(Lost { loser, cause: Cause::DeathBlow }),
        };
        table.hurt(loser, harm)?;
        self.knock_down(state, attack, table);
        Ok(())
    }

    fn stun(&self, state: &mut State, attack: &mut Attack, table: &mut impl Table) {
        let side = attack.by.foe();
        let more = table.roll(side, &self.stun_dice, |more| format!("is stunned for this melee and 1D4 more: {more}"));
        let stance = &mut state.stances[side];
        stance.stun = stance.stun.max(1 + more as u8);
        attack.defender_lost_one |= stance.attacks > 1;
        stance.attacks = stance.attacks.min(1);
    }

    /// The last step of an attack that landed.
    fn knock_down(&self, state: &mut State, mut attack: Attack, table: &mut impl Table) {
        let side = attack.by.foe();
        if self.move_of(attack).effects.knockdown {
            if self.readings.throw_takes_next_initiative {
                state.next_opener = Some(attack.by);
            }
            if self.can_lose_attack(state, side) {
                table.say(side, || "is knocked down and loses his next attack".to_owned());
                state.stances[side].attacks -= 1;
                attack.defender_lost_one = true;
            }
        }
        self.end_attack(state, attack.by, attack.defender_lost_one, table);
    }
}
