//! An attack that was not stopped: damage, armour, rolling with it, knockdown.

use super::attack::Attack;
use super::gear::MEGA;
use super::melee::{Grip, Melee, Phase, State};
use super::moves::{Move, Special};
use super::terms::{DEATH_BLOW, KNOCKOUT};
use crate::dice::Dice;
use crate::duel::{Action, Harm, Lost, Mark, Side, Table};
use crate::systems::d20::Naturals;

/// What d20 + pull must reach to halve a pulled punch.
const PULL: i32 = 11;
const MAX_MULTIPLIER: i32 = 3;

/// The damage of an attack that landed: in S.D.C., and once it reaches a body in the points of that body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Blow {
    /// Dice and damage bonus, before any multiplier.
    base: i32,
    pub damage: i32,
}

impl Move {
    /// The dice of each of its blows, if all of it lands.
    pub(super) fn blows(&self) -> impl Iterator<Item = &Dice> {
        [&self.dice].into_iter().chain(self.twin.then(|| self.second_dice.as_ref().unwrap_or(&self.dice)))
    }

    /// The S.D.C. in a point of its damage.
    fn scale(&self) -> i32 {
        if self.mega { MEGA } else { 1 }
    }

    fn is_critical(&self, natural: i32) -> bool {
        natural >= self.critical
    }

    /// `behind` is his multiplier from behind, where that counts.
    fn multiplier(&self, critical: bool, behind: Option<i32>) -> i32 {
        let doublings = [critical, self.effects.jump, self.effects.power].map(i32::from);
        (behind.unwrap_or(1) + doublings.iter().sum::<i32>()).min(MAX_MULTIPLIER)
    }

    /// The S.D.C. of a hit from the front that is not rolled with: an average roll of its dice, over the twenty faces
    /// of the strike roll.
    pub(super) fn mean_damage(&self) -> f64 {
        if self.effects.harmless {
            return 0.0;
        }
        let blows: f64 = self.blows().map(|dice| (dice.average() + f64::from(self.damage_bonus)).max(0.0)).sum();
        let multipliers: i32 = (1..=20).map(|natural| self.multiplier(self.is_critical(natural), None)).sum();
        blows * f64::from(self.scale() * multipliers) / 20.0
    }
}

impl Melee {
    /// So much S.D.C. in the points of his health. A Mega-Damage creature feels only whole hundreds.
    pub(super) fn felt_by(&self, side: Side, damage: i32) -> i32 {
        if self.fighters[side].mega { damage / MEGA } else { damage }
    }

    /// Rolls the damage. The defender's armour takes it, or else he does, with a chance to roll if the blow is blunt.
    pub(super) fn land(
        &self,
        state: &mut State,
        attack: Attack,
        one_parried: bool,
        table: &mut impl Table,
    ) -> Result<(), Lost> {
        let (made, defender) = (self.move_of(state, attack), attack.by.foe());
        table.mark(attack.by, Mark::HIT);
        if made.effects.harmless {
            self.take_effect(state, attack, false, table);
            return Ok(());
        }
        let blow = self.roll_damage(state, attack, one_parried, table);

        let (armor, natural_rating) = (&self.fighters[defender].armor, self.fighters[defender].natural_rating);
        let reach = attack.total + i32::from(self.readings.equal_to_ar_hits_body);
        let falls_short_of = |rating: i32| reach <= rating && !made.mega;
        if (armor.mega || falls_short_of(armor.rating)) && table.has_armor(defender) {
            table.hurt(attack.by, defender, Harm::Dent(if armor.mega { blow.damage / MEGA } else { blow.damage }))?;
            self.take_effect(state, attack, false, table);
            return Ok(());
        }
        if natural_rating.is_some_and(falls_short_of) {
            table.say(defender, || "is unharmed, as the strike does not pass his natural A.R.".to_owned());
            self.take_effect(state, attack, false, table);
            return Ok(());
        }
        let blow = Blow { base: self.felt_by(defender, blow.base), damage: self.felt_by(defender, blow.damage) };
        if made.blunt && (self.readings.roll_from_behind || !self.is_from_behind(state, attack.by)) {
            state.phase = Phase::RollWith(attack, blow);
            Ok(())
        } else {
            self.suffer(state, attack, blow, false, table)
        }
    }

    fn roll_damage(&self, state: &State, attack: Attack, one_parried: bool, table: &mut impl Table) -> Blow {
        let (by, made) = (attack.by, self.move_of(state, attack));
        let (bonus, unit) = (made.damage_bonus, if made.mega { " M.D." } else { "" });
        let mut base = 0;
        for dice in made.blows().skip(one_parried.into()) {
            let tell = |it: i32| format!("rolls damage: {dice} ({it}) {bonus:+} = {}{unit}", (it + bonus).max(0));
            base += (table.roll(by, dice, tell) + bonus).max(0);
        }

        let critical = made.is_critical(attack.natural.into());
        if critical {
            table.mark(by, Mark::CRITICAL);
        }
        let counts_behind = !made.ranged && made.effects.special != Some(Special::Knockout);
        let behind = self.fighters[by].behind.filter(|_| counts_behind && self.is_from_behind(state, by));
        let multiplier = made.multiplier(critical, behind);
        if multiplier > 1 {
            table.say(by, || {
                let reasons = [
                    (critical, "a critical"),
                    (made.effects.jump, "a jump"),
                    (made.effects.power, "a power strike"),
                    (behind.is_some(), "striking from behind"),
                ];
                let reasons: Vec<&str> = reasons.iter().filter(|reason| reason.0).map(|reason| reason.1).collect();
                format!("deals x{multiplier} for {}: {}{unit}", reasons.join(" and "), base * multiplier)
            });
        }
        let base = base * made.scale();
        let pull = state.stances[by].modifier(self.fighters[by].pull);
        let pulled = made.effects.pulled && Naturals::Nothing.check("pulls the punch", pull, PULL).roll(by, table);
        Blow { base, damage: if pulled { self.readings.half(base * multiplier) } else { base * multiplier } }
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
        let reaction = self.pay(state, &mut attack, action);
        let check = self.check_of(state, attack, reaction);
        let rolled = check.is_some_and(|check| check.roll(side, table));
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
        let harm = match (self.move_of(state, attack).effects.special, rolled) {
            (None, true) => Harm::Wound(self.readings.half(blow.damage)),
            (None, false) => Harm::Wound(blow.damage),
            (Some(Special::Knockout), true) => Harm::Wound(2 * blow.base),
            (Some(Special::Knockout), false) if self.readings.knockout_stuns => {
                self.stun(state, &mut attack, table);
                Harm::Wound(blow.damage)
            }
            (Some(Special::Knockout), false) => return Err(Lost { loser, cause: KNOCKOUT }),
            (Some(Special::DeathBlow), true) => Harm::Halve,
            (Some(Special::DeathBlow), false) => return Err(Lost { loser, cause: DEATH_BLOW }),
        };
        table.hurt(attack.by, loser, harm)?;
        self.take_effect(state, attack, rolled, table);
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

    /// The last step of an attack that landed: all that the move does beside damage. `rolled` is whether he rolled with it.
    fn take_effect(&self, state: &mut State, mut attack: Attack, rolled: bool, table: &mut impl Table) {
        let (side, effects) = (attack.by.foe(), self.move_of(state, attack).effects);
        if effects.disarms {
            self.disarm(state, side, table);
        }
        if effects.holds {
            table.say(side, || "is caught in a hold".to_owned());
            state.stances[side].grip = Grip::Hold;
        }
        if effects.knockdown && !(rolled && self.readings.roll_stops_knockdown) {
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
