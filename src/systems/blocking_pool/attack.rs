//! One attack, step by step: pay, provoke, roll, damage, knockout, drain, takedown.

use super::bout::{Bout, Moment, Phase, State};
use super::fighter::{Choice, Combatant, Manoeuvre};
use super::moves::{Damage, Manner, Move};
use super::terms::{KNOCKOUT, MASSIVE, PROVOKED};
use crate::duel::{Action, Cause, Harm, Lost, Mark, Side, Table};
use crate::systems::d20::{Check, Naturals};

/// A prone fighter has this penalty on his attacks and on his Defense.
const PRONE_PENALTY: i32 = 4;
/// A lethal opportunity attack has this bonus against a fighter with nothing lethal of his own.
const EXPOSED_BONUS: i8 = 4;
pub(super) const LEAST_DAMAGE: i32 = 1;
const MASSIVE_DAMAGE: i32 = 50;
const MASSIVE_DAMAGE_DC: i32 = 15;

/// An attack that is declared and paid for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Attack {
    pub by: Side,
    action: Action,
    /// Added to the attack roll: the penalty of a later attack in a full attack, or the bonus of an opportunity.
    modifier: i8,
    opportunity: bool,
    pub strikes_left: u8,
    /// It is a counter, and has hit.
    interrupts: bool,
    /// Whether the two were grappling when it was declared.
    in_grapple: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Roll {
    Miss,
    Hit,
    Threat,
}

/// The modifier on an attack of a full attack, after so many others.
pub(super) fn later_attack(made_before: u8) -> i8 {
    -5 * made_before as i8
}

impl Combatant {
    pub(super) fn attack_roll(&self, manner: Manner, modifier: i32, defense: i32) -> Check {
        Naturals::TwentyPassesOneFails.check("rolls to hit", self.bab + manner.attack + modifier, defense)
    }

    pub(super) fn fortitude_save(&self, dc: i32) -> Check {
        Naturals::TwentyPassesOneFails.check("makes a Fortitude save", self.fortitude, dc)
    }
}

impl Move {
    /// What he adds to so many rolls of its dice.
    pub(super) fn bonus(&self, rolls: i32, power_attacking: bool) -> i32 {
        rolls * (self.strength + i32::from(power_attacking) * self.power)
    }

    /// What the sum of its dice and bonus is divided by.
    pub(super) fn divisor(&self) -> i32 {
        if self.effects.half { 2 } else { 1 }
    }
}

impl Bout {
    fn made(&self, side: Side, action: Action) -> &Move {
        match self.choice(side, action) {
            Choice::Move(made) => made,
            Choice::Manoeuvre(_) => unreachable!("only a move is declared as an attack"),
        }
    }

    /// The attack that is being resolved, its move, and the manner of it.
    fn latest(&self, state: &State) -> (Attack, &Move, Manner) {
        let attack = *state.attacks.last().expect("an attack is under way");
        let made = self.made(attack.by, attack.action);
        (attack, made, made.manners[usize::from(attack.opportunity)])
    }

    fn can_use_opportunity(&self, state: &State, side: Side) -> bool {
        let stance = state.stances[side];
        stance.opportunities > 0
            && !stance.dazed
            && (!self.is_flat_footed(state, side) || self.fighters[side].combat_reflexes)
    }

    /// Whether he could take an opportunity attack.
    pub(super) fn threatens(&self, state: &State, side: Side) -> bool {
        self.can_use_opportunity(state, side)
            && !state.stances[side].took_opportunity
            && !state.apart
            && (self.readings.grapplers_threaten || !state.grappling)
    }

    /// Whether paying `cost` would give his foe an opportunity attack that he can take.
    pub(super) fn provokes(&self, state: &State, side: Side, cost: i32, opportunity: bool) -> bool {
        let foe_pool = state.stances[side.foe()].pool;
        cost > 0
            && self.pool_after(state, side, cost) < foe_pool
            && !(self.readings.only_crossing_provokes && state.stances[side].pool < foe_pool)
            && (self.readings.opportunities_provoke || !opportunity)
            && self.threatens(state, side.foe())
    }

    /// Whether it would give his foe an opportunity attack that he can take.
    pub(super) fn manoeuvre_provokes(&self, state: &State, side: Side, manoeuvre: Manoeuvre) -> bool {
        match manoeuvre {
            Manoeuvre::Stand => self.readings.standing_provokes && self.threatens(state, side.foe()),
            Manoeuvre::PowerAttack => {
                self.readings.reckless_provokes && self.provokes(state, side, self.fighters[side].reckless, false)
            }
            _ => false,
        }
    }

    /// He pays for the move, which may provoke.
    pub(super) fn declare(
        &self,
        state: &mut State,
        by: Side,
        action: Action,
        modifier: i8,
        opportunity: bool,
        table: &mut impl Table,
    ) {
        let made = self.made(by, action);
        let cost = made.manners[usize::from(opportunity)].cost;
        let provoked = self.provokes(state, by, cost, opportunity);
        self.lose_pool(state, by, cost);
        table.say(by, || {
            let name = self.fighters[by].repertoire.name(action);
            format!("{} with {name}, paying {cost} pool", if opportunity { "takes the opportunity" } else { "attacks" })
        });
        let (strikes_left, in_grapple) = (made.effects.strikes, state.grappling);
        state.attacks.push(Attack { by, action, modifier, opportunity, strikes_left, interrupts: false, in_grapple });
        state.phase = Phase::Strike;
        if provoked {
            self.show_pools(state, table);
            self.offer_opportunity(state, by, table);
        }
    }

    pub(super) fn offer_opportunity(&self, state: &mut State, provoker: Side, table: &mut impl Table) {
        table.mark(provoker, PROVOKED);
        table.say(provoker, || "provokes an opportunity attack".to_owned());
        state.phase = Phase::Opportunity(provoker.foe());
    }

    pub(super) fn take_opportunity(&self, state: &mut State, side: Side, action: Action, table: &mut impl Table) {
        let Choice::Move(made) = self.choice(side, action) else {
            table.say(side, || "lets the opportunity pass".to_owned());
            return self.resume(state, false, table);
        };
        state.stances[side].opportunities -= 1;
        state.stances[side].took_opportunity = self.readings.one_opportunity_per_foe;
        let is_for_standing = state.moment == Moment::Standing && state.attacks.is_empty();
        let exposed = !is_for_standing && made.manners[1].lethal && self.fighters[side.foe()].exposed;
        self.declare(state, side, action, if exposed { EXPOSED_BONUS } else { 0 }, true, table);
    }

    /// Goes back to the attack or the turn that an opportunity attack interrupted. An attack that was countered, or overtaken by a grapple, is lost.
    fn resume(&self, state: &mut State, mut countered: bool, table: &mut impl Table) {
        while let Some(&attack) = state.attacks.last() {
            if !countered && (attack.in_grapple || !state.grappling) {
                state.phase = Phase::Strike;
                return;
            }
            table.say(attack.by, || "is interrupted, and his attack is lost".to_owned());
            state.attacks.pop();
            countered = false;
        }
        self.resume_turn(state, table);
    }

    pub(super) fn strike(&self, state: &mut State, table: &mut impl Table) -> Result<(), Lost> {
        let (attack, made, manner) = self.latest(state);
        let (by, target) = (attack.by, attack.by.foe());
        let (attacker, stance, guard) = (&self.fighters[by], state.stances[by], state.stances[target]);
        let modifier = i32::from(attack.modifier)
            - i32::from(stance.power_attacking) * attacker.power_attack
            - i32::from(stance.prone) * PRONE_PENALTY;
        let defense = if self.is_flat_footed(state, target) {
            self.fighters[target].flat_footed_defense
        } else {
            self.fighters[target].defense
        } - i32::from(guard.prone) * PRONE_PENALTY;
        let to_hit @ Check { bonus, .. } = attacker.attack_roll(manner, modifier, defense);

        table.mark(by, Mark::STRIKE);
        let roll = table.d20(
            by,
            |natural| match to_hit.passes(natural) {
                false => Roll::Miss,
                true if natural >= made.threat && made.damage.is_some() => Roll::Threat,
                true => Roll::Hit,
            },
            |natural, roll| {
                let verdict = ["misses", "hits", "hits, and threatens a critical"][roll as usize];
                format!(
                    "rolls to hit: d20 ({natural}) {bonus:+} = {} against Defense {defense}: {verdict}",
                    natural + bonus
                )
            },
        );
        if roll == Roll::Miss {
            if !made.proficient {
                table.say(by, || "loses 1 pool for an untrained miss".to_owned());
                self.lose_pool(state, by, 1);
            }
            self.end_strike(state, false, table);
            return Ok(());
        }

        table.mark(by, Mark::HIT);
        if let Some(damage) = &made.damage {
            let critical = roll == Roll::Threat && Check { what: "confirms the critical", ..to_hit }.roll(by, table);
            if critical {
                table.mark(by, Mark::CRITICAL);
            }
            self.deal(state, &damage[usize::from(critical)], table)?;
        }
        if made.effects.knockout {
            self.save(target, attacker.knockout_dc(), KNOCKOUT, table)?;
        }
        if made.effects.drain >= 2 && self.memory.bounces_back[target] && self.can_use_opportunity(state, target) {
            state.phase = Phase::Drain;
        } else {
            self.drain(state, made.effects.drain, table);
        }
        Ok(())
    }

    fn deal(&self, state: &mut State, damage: &Damage, table: &mut impl Table) -> Result<(), Lost> {
        let (attack, made, manner) = self.latest(state);
        let target = attack.by.foe();
        let bonus = made.bonus(damage.rolls, state.stances[attack.by].power_attacking);
        let rounding = if self.readings.halves_round_up { made.divisor() - 1 } else { 0 };
        let total = |rolled: i32| ((rolled + bonus + rounding) / made.divisor()).max(LEAST_DAMAGE);
        let amount = total(table.roll(attack.by, &damage.dice, |rolled| {
            let halved = if made.effects.half { ", halved," } else { "" };
            let kind = if manner.lethal { "" } else { " nonlethal" };
            format!("rolls damage: {} ({rolled}) {bonus:+}{halved} = {}{kind}", damage.dice, total(rolled))
        }));

        let constitution = self.fighters[target].constitution_score;
        if self.readings.modern_damage && !manner.lethal {
            if amount >= constitution {
                self.save(target, MASSIVE_DAMAGE_DC, KNOCKOUT, table)?;
                state.stances[target].dazed = true;
            }
            return Ok(());
        }
        table.hurt(attack.by, target, Harm::Wound(amount))?;
        let massive = if self.readings.modern_damage { constitution + 1 } else { MASSIVE_DAMAGE };
        if amount >= massive && manner.lethal && self.readings.massive_damage {
            self.save(target, MASSIVE_DAMAGE_DC, MASSIVE, table)?;
        }
        Ok(())
    }

    /// He makes a Fortitude save, and loses the duel if it fails.
    fn save(&self, side: Side, dc: i32, cause: Cause, table: &mut impl Table) -> Result<(), Lost> {
        let saved = self.fighters[side].fortitude_save(dc).roll(side, table);
        if saved { Ok(()) } else { Err(Lost { loser: side, cause }) }
    }

    pub(super) fn bounce_back(&self, state: &mut State, action: Action, table: &mut impl Table) {
        let (attack, made, _) = self.latest(state);
        let side = attack.by.foe();
        let mut drain = made.effects.drain;
        if matches!(self.choice(side, action), Choice::Manoeuvre(Manoeuvre::BounceBack)) {
            state.stances[side].opportunities -= 1;
            let dc = 10 + self.fighters[attack.by].bab;
            drain -=
                i32::from(Naturals::Nothing.check("bounces back", self.fighters[side].tumble, dc).roll(side, table));
        }
        self.drain(state, drain, table);
    }

    /// The last steps of a strike that hit.
    fn drain(&self, state: &mut State, drain: i32, table: &mut impl Table) {
        let (attack, made, _) = self.latest(state);
        let target = attack.by.foe();
        state.stances[target].last_loss = drain as u8;
        self.lose_pool(state, target, drain);
        if drain > 0 {
            table.say(target, || format!("is drained of {drain} pool"));
        }
        if made.effects.takedown {
            table.say(attack.by, || "takes his foe down into a grapple".to_owned());
            state.grappling = true;
            state.stances.0.iter_mut().for_each(|stance| stance.prone = true);
        }
        self.end_strike(state, made.effects.counter, table);
    }

    fn end_strike(&self, state: &mut State, interrupts: bool, table: &mut impl Table) {
        self.show_pools(state, table);
        let mut attack = state.attacks.pop().expect("an attack is under way");
        attack.interrupts |= interrupts;
        attack.strikes_left -= 1;
        if attack.strikes_left > 0 {
            state.attacks.push(attack);
            state.phase = Phase::Strike;
        } else {
            self.resume(state, attack.interrupts, table);
        }
    }
}
