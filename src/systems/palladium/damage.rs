//! An attack that was not stopped: damage, armour, rolling with it, knockdown.

use super::fighter::Choice;
use super::gear::MEGA;
use super::lexicon::{Moment, Number, Var};
use super::melee::Melee;
use super::moves::{Move, Special};
use super::state::{Attack, Blow, Grip, Phase, State};
use super::terms::{DEATH_BLOW, KNOCKOUT};
use crate::dice::Dice;
use crate::duel::{Action, Harm, Highlight, Incident, Lost, Table};
use crate::house::{Housed, Scene, Stage};
use crate::systems::arena::{Arena, Seating};
use crate::systems::d20::{Naturals, itemised};

/// What d20 + pull must reach to halve a pulled punch.
const PULL: i32 = 11;
const MAX_MULTIPLIER: i32 = 3;
/// Whatever house rules make of a blow, it counts for no more than this, in its own unit.
const MAX_DAMAGE: i64 = 5_000_000;

impl Move {
    /// The dice of each of its blows, if all of it lands.
    #[inline]
    pub(super) fn blows(&self) -> impl Iterator<Item = &Dice> {
        [&self.dice].into_iter().chain(self.twin.then(|| self.second_dice.as_ref().unwrap_or(&self.dice)))
    }

    /// The S.D.C. in a point of its damage.
    #[inline]
    fn scale(&self) -> i32 {
        if self.mega { MEGA } else { 1 }
    }

    #[inline]
    fn is_critical(&self, natural: i32) -> bool {
        natural >= self.critical
    }

    /// `behind` is his multiplier from behind, where that counts.
    #[inline]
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

/// A blow's damage under a multiplier.
#[inline]
fn multiplied(damage: i32, multiplier: i32) -> i32 {
    (i64::from(damage) * i64::from(multiplier)).clamp(0, MAX_DAMAGE) as i32
}

impl<S: Seating> Melee<S> {
    /// So much S.D.C. in the points of his health. A Mega-Damage creature feels only whole hundreds.
    #[inline]
    pub(super) fn felt_by(&self, seat: S, damage: i32) -> i32 {
        if self.fighters[seat].mega { damage / MEGA } else { damage }
    }

    /// The defence has failed. House rules make the rest of an attack costly to list, so where they allow it the attack
    /// forgets all that no longer matters of its strike roll, and the strikes that are then alike land in one step.
    #[inline(always)]
    pub(super) fn get_through(
        &self,
        state: &mut State<S>,
        mut attack: Attack<S>,
        one_parried: bool,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let (made, defender) = (self.move_of(state, attack), &self.fighters[attack.target]);
        let Some(faces) = self.strike_faces.as_ref().filter(|_| !made.blunt && !defender.reacts_when_hurt) else {
            return self.land(state, attack, one_parried, table);
        };
        let kind = |natural: i8| (faces[natural as usize], made.is_critical(natural.into()));
        attack.natural = (1..attack.natural).find(|&it| kind(it) == kind(attack.natural)).unwrap_or(attack.natural);
        let ratings = [defender.armor.rating, defender.natural_rating.unwrap_or(defender.armor.rating)];
        let [lower, higher] = [ratings[0].min(ratings[1]), ratings[0].max(ratings[1])]
            .map(|rating| rating - i32::from(self.readings.equal_to_ar_hits_body));
        attack.total = [lower, higher].into_iter().find(|&most| attack.total <= most).unwrap_or(higher + 1);
        state.phase = Phase::Land(attack, one_parried);
        Ok(())
    }

    /// Rolls the damage. The defender's armour takes it, or else he does, with a chance to roll if the blow is blunt.
    #[inline]
    pub(super) fn land(
        &self,
        state: &mut State<S>,
        mut attack: Attack<S>,
        one_parried: bool,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let (made, Attack { by, target: defender, .. }) = (self.move_of(state, attack), attack);
        if !state.are_up(attack) {
            return self.end_attack(state, attack, false, table);
        }
        table.tally(by, Incident::HIT);
        let wider = self.modifier(state, Number::Critical, &attack.scene(), table);
        attack.critical = made.is_critical(i32::from(attack.natural) + wider);
        let counts_behind = !made.ranged && made.effects.special != Some(Special::Knockout);
        let behind = self.fighters[by].behind.filter(|_| counts_behind && self.is_from_behind(state, [by, defender]));
        let more = if made.effects.harmless { 0 } else { self.modifier(state, Number::Damage, &attack.scene(), table) };
        let scene = attack.scene().with(Var::Bonus, made.damage_bonus + more);
        let scene =
            self.at(state, Moment::Hit, scene.with(Var::Multiplier, made.multiplier(attack.critical, behind)), table)?;
        if made.effects.harmless || !state.arena.is_up(defender) {
            return self.take_effect(state, attack, false, table);
        }
        let blow = self.roll_damage(state, attack, scene, (one_parried, behind.is_some()), table)?;

        let (armor, natural_rating) = (&self.fighters[defender].armor, self.fighters[defender].natural_rating);
        let higher = self.modifier(state, Number::Rating, &attack.scene().turned(), table);
        let reach = attack.total + i32::from(self.readings.equal_to_ar_hits_body) - higher;
        let falls_short_of = |rating: i32| reach <= rating && !made.mega;
        let pierces = scene.is(Var::Pierces);
        if !pierces && (armor.mega || falls_short_of(armor.rating)) && table.has_armor(defender) {
            let unit = if armor.mega { MEGA } else { 1 };
            let scene = attack.scene().turned().with(Var::Scale, self.felt_by(defender, unit));
            let scene = self.at(state, Moment::ArmorHit, scene.with(Var::Damage, blow.damage / unit), table)?;
            self.hurt(state, by, defender, Harm::Dent(scene.get(Var::Damage).max(0)), table)?;
            return self.take_effect(state, attack, false, table);
        }
        if !pierces && natural_rating.is_some_and(falls_short_of) {
            table.say(defender, || "is unharmed, as the strike does not pass his natural A.R.".to_owned());
            return self.take_effect(state, attack, false, table);
        }
        let blow = Blow { base: self.felt_by(defender, blow.base), damage: self.felt_by(defender, blow.damage) };
        if state.arena.is_up(defender)
            && (self.can_roll_with(state, attack) || self.fighters[defender].reacts_when_hurt)
        {
            state.phase = Phase::RollWith(attack, blow);
            Ok(())
        } else {
            self.suffer(state, attack, blow, false, table)
        }
    }

    /// `scene` has the bonus and the multiplier.
    #[inline(always)]
    fn roll_damage(
        &self,
        state: &mut State<S>,
        attack: Attack<S>,
        scene: Scene<S>,
        (one_parried, from_behind): (bool, bool),
        table: &mut impl Table<S>,
    ) -> Result<Blow, Lost> {
        let (by, made) = (attack.by, self.move_of(state, attack));
        let (bonus, multiplier, unit) =
            (scene.get(Var::Bonus), scene.get(Var::Multiplier), if made.mega { " M.D." } else { "" });
        let (mut base, mut damage) = (0, 0);
        for dice in made.blows().skip(one_parried.into()) {
            let tell = |it: i32| {
                format!(
                    "rolls damage: {dice} ({it}) {} = {}{unit}",
                    itemised(bonus, &made.damage_parts),
                    (it + bonus).max(0)
                )
            };
            let rolled = table.roll(by, dice, tell);
            let plain = (rolled + bonus).max(0);
            let scene = scene.with(Var::Dice, rolled).with(Var::Damage, multiplied(plain, multiplier));
            base += plain;
            damage += self.at(state, Moment::Damage, scene, table)?.get(Var::Damage).max(0);
        }

        if attack.critical {
            table.tally(by, Incident::CRITICAL);
        }
        if multiplier != 1 {
            table.say(by, || {
                let reasons = [
                    (attack.critical, "a critical"),
                    (made.effects.jump, "a jump"),
                    (made.effects.power, "a power strike"),
                    (from_behind, "striking from behind"),
                ];
                let reasons: Vec<&str> = reasons.iter().filter(|reason| reason.0).map(|reason| reason.1).collect();
                let reasons = if reasons.is_empty() { "a house rule".to_owned() } else { reasons.join(" and ") };
                format!("deals x{multiplier} for {reasons}: {damage}{unit}")
            });
        }
        let [base, damage] = [base, damage].map(|it| it * made.scale());
        let pulled = made.effects.pulled && {
            let pull = self.bonus(state, Number::Pull, self.fighters[by].pull, &scene, table);
            Naturals::Nothing.check("pulls the punch", pull, PULL).roll(by, table)
        };
        Ok(Blow { base, damage: if pulled { self.readings.half(damage) } else { damage } })
    }

    #[inline]
    pub(super) fn roll_with(
        &self,
        state: &mut State<S>,
        attack: Attack<S>,
        mut blow: Blow,
        action: Action,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let mut rolled = false;
        let cost = self.pay(state, attack.target, action, table);
        match self.choice(attack.target, action) {
            &Choice::Reaction(reaction) => {
                let check = self.check_of(state, attack, reaction, action, table);
                rolled = check.is_some_and(|check| check.roll(attack.target, table));
            }
            Choice::Granted(granted) => {
                blow.damage =
                    self.perform(state, (granted, cost), self.weighing(state, action), table)?.get(Var::Damage).max(0);
            }
            Choice::Move(_) => unreachable!("no move is legal as a reaction"),
        }
        self.suffer(state, attack, blow, rolled, table)
    }

    /// The blow reaches the defender's body.
    #[inline]
    fn suffer(
        &self,
        state: &mut State<S>,
        attack: Attack<S>,
        blow: Blow,
        rolled: bool,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let (Attack { by, target, .. }, scene) = (attack, attack.scene().turned().with(Var::Rolled, rolled));
        let mut special = self.move_of(state, attack).effects.special;
        if special.is_some() && !rolled && self.at(state, Moment::FinishingBlow, scene, table)?.is(Var::Stopped) {
            special = None;
        }
        let damage = match (special, rolled) {
            _ if !state.arena.is_up(target) => None,
            (None, true) => Some(self.readings.half(blow.damage)),
            (None, false) => Some(blow.damage),
            (Some(Special::Knockout), true) => {
                table.say(target, || "is not knocked out, but takes double damage".to_owned());
                Some(2 * blow.base)
            }
            (Some(Special::Knockout), false) if self.readings.knockout_stuns => {
                let tell = |more| format!("is stunned for this melee and 1D4 more: {more}");
                Self::stun(state, target, 1 + table.roll(target, &self.stun_dice, tell));
                Some(blow.damage)
            }
            (Some(Special::Knockout), false) => self.fell(state, target, KNOCKOUT, table).map(|()| None)?,
            (Some(Special::DeathBlow), true) => self.hurt(state, by, target, Harm::Halve, table).map(|()| None)?,
            (Some(Special::DeathBlow), false) => self.fell(state, target, DEATH_BLOW, table).map(|()| None)?,
        };
        if let Some(damage) = damage {
            let damage = self.at(state, Moment::Hurt, scene.with(Var::Damage, damage), table)?.get(Var::Damage).max(0);
            if rolled && special == Some(Special::Knockout) {
                table.highlight(by, Highlight::OddBlow);
            }
            self.hurt(state, by, target, Harm::Wound(damage), table)?;
            self.at(state, Moment::Wounded, scene.with(Var::Damage, damage), table)?;
        }
        self.take_effect(state, attack, rolled, table)
    }

    /// The longer stun stands, and he keeps one attack at most.
    pub(super) fn stun(state: &mut State<S>, seat: S, melees: i32) {
        state.stances[seat].stun = state.stances[seat].stun.max(melees as u8);
        state.lose_attacks(seat, (state.stances[seat].attacks.get(seat) - 1).max(0));
    }

    /// The last step of an attack that landed: all that the move does beside damage. `rolled` is whether he rolled with it.
    #[inline]
    fn take_effect(
        &self,
        state: &mut State<S>,
        attack: Attack<S>,
        rolled: bool,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let (seat, effects) = (attack.target, self.move_of(state, attack).effects);
        if !state.arena.is_up(seat) {
            return self.end_attack(state, attack, true, table);
        }
        if effects.disarms {
            self.disarm(state, seat, table);
        }
        if effects.holds {
            table.say(seat, || "is caught in a hold".to_owned());
            state.catch(attack.by, seat, Grip::Hold);
        }
        if effects.knockdown && !(rolled && self.readings.roll_stops_knockdown) {
            if self.readings.throw_takes_next_initiative {
                state.thrown = Some(seat);
            }
            if self.attacks_to_lose(state, seat, 1) > 0 {
                table.say(seat, || "is knocked down and loses his next attack".to_owned());
                state.lose_attacks(seat, 1);
            }
        }
        self.end_attack(state, attack, true, table)
    }
}
