//! One strike, step by step: roll, damage, knockout, drain, takedown.

use super::bout::Bout;
use super::fighter::{Choice, Combatant, Manoeuvre};
use super::lexicon::{Moment, Number, Var, WHEN_HURT};
use super::moves::{Manner, Move};
use super::state::{Attack, Blow, Phase, State};
use super::terms::{KNOCKOUT, MASSIVE};
use crate::duel::{Action, Cause, Harm, Incident, Lost, Table};
use crate::house::{Housed, Scene, Stage};
use crate::systems::arena::{Arena, Seating};
use crate::systems::d20::{Check, Naturals, Part, itemised, sum};

/// A prone fighter has this penalty on his attacks and on his Defense.
const PRONE_PENALTY: i32 = 4;
const FLANKING_BONUS: i32 = 2;
pub(super) const LEAST_DAMAGE: i32 = 1;
const MASSIVE_DAMAGE: i32 = 50;
const MASSIVE_DAMAGE_DC: i32 = 15;

#[derive(Clone, Copy, PartialEq)]
enum Roll {
    Miss,
    Hit,
    Threat,
}

/// The modifier on an attack of a full attack, after so many others.
#[inline]
pub(super) fn later_attack(made_before: u8) -> i8 {
    -5 * made_before as i8
}

impl Combatant {
    #[inline]
    pub(super) fn attack_roll(&self, manner: Manner, modifier: i32, defense: i32) -> Check {
        Naturals::TwentyPassesOneFails.check("rolls to hit", self.bab + manner.attack + modifier, defense)
    }

    pub(super) fn fortitude_save(&self, modifier: i32, dc: i32) -> Check {
        Naturals::TwentyPassesOneFails.check("makes a Fortitude save", self.fortitude + modifier, dc)
    }
}

impl Move {
    /// What he adds to so many rolls of its dice.
    #[inline]
    pub(super) fn bonus(&self, rolls: i32, power_attacking: bool) -> i32 {
        rolls * (self.strength + i32::from(power_attacking) * self.power)
    }

    /// What the sum of its dice and bonus is multiplied by.
    pub(super) fn share(&self) -> f64 {
        f64::from(self.effects.halves) / 2.0
    }
}

impl Blow {
    /// As it comes to its maker.
    #[inline(always)]
    pub(super) fn scene<S: Seating>(self, attack: &Attack<S>) -> Scene<S> {
        attack
            .scene()
            .with(Var::Natural, self.natural)
            .with(Var::Strike, self.total)
            .with(Var::Critical, self.critical)
            .with(Var::Damage, self.damage)
    }
}

impl<S: Seating> Bout<S> {
    /// The move as he makes it now, with his weapon or without.
    #[inline]
    pub(super) fn made(&self, state: &State<S>, seat: S, action: Action) -> &Move {
        match self.choice(seat, action) {
            Choice::Move(made) => made.bare.as_deref().filter(|_| state.stances[seat].disarmed).unwrap_or(made),
            _ => unreachable!("only a move is declared as an attack"),
        }
    }

    /// The attack that is being resolved, its move, and the manner of it.
    #[inline(always)]
    fn latest(&self, state: &State<S>) -> (Attack<S>, &Move, Manner) {
        let attack = state.latest();
        let made = self.made(state, attack.by, attack.action);
        (attack, made, made.manners[usize::from(attack.opportunity)])
    }

    /// Whether he is one of enough in his target's ring.
    #[inline(always)]
    pub(super) fn flanks(&self, State { arena, .. }: &State<S>, [by, target]: [S; 2]) -> bool {
        self.readings.flanking.is_some_and(|enough| arena.ring_size(target) >= enough as usize)
            & arena.ring(target).has(by)
    }

    /// What the moment adds to the next strike's bonus to hit.
    #[inline(always)]
    fn circumstances(&self, state: &State<S>) -> [Part; 4] {
        let (Attack { by, target, modifier, .. }, made, _) = self.latest(state);
        let (stance, flanks) = (&state.stances[by], self.flanks(state, [by, target]) && !made.effects.grapple);
        [
            (if modifier > 0 { "unarmed foe" } else { "full attack" }, modifier.into()),
            ("flanking", i32::from(flanks) * FLANKING_BONUS),
            ("Power Attack", -i32::from(stance.power_attacking) * self.fighters[by].power_attack),
            ("prone", -i32::from(stance.prone) * PRONE_PENALTY),
        ]
    }

    /// That strike's whole `bonus`, itemised for the narration.
    fn told_bonus(&self, state: &State<S>, bonus: i32) -> String {
        let (attack, made, manner) = self.latest(state);
        let own = [("base", self.fighters[attack.by].bab), ("not proficient", manner.attack - sum(&made.attack_parts))];
        itemised(bonus, &[&own[..], &made.attack_parts, &self.circumstances(state)].concat())
    }

    /// The next strike's bonus to hit, and the Defense that it meets, before any house rule.
    #[inline(always)]
    fn odds(&self, state: &State<S>) -> (i32, i32) {
        let (Attack { by, target, .. }, _, manner) = self.latest(state);
        let (guard, modifier) = (&state.stances[target], sum(&self.circumstances(state)));
        let is_open = self.is_flat_footed(state, target) || guard.partner.is_some_and(|partner| partner != by);
        let defense = if is_open { self.fighters[target].flat_footed_defense } else { self.fighters[target].defense };
        (self.fighters[by].attack_roll(manner, modifier, 0).bonus, defense - i32::from(guard.prone) * PRONE_PENALTY)
    }

    /// The target's `reaction`, if he was offered one, comes before the roll.
    #[inline]
    pub(super) fn strike(
        &self,
        state: &mut State<S>,
        reaction: Option<Action>,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let ((attack, made, _), (bonus, defense)) = (self.latest(state), self.odds(state));
        let (by, scene) = (attack.by, attack.scene());
        let bonus = bonus + self.modifier(state, Number::Attack, &scene, table);
        let defense = defense + self.modifier(state, Number::Defense, &scene.turned(), table);
        let mut scene = scene.with(Var::Bonus, bonus).with(Var::Defense, defense);
        if let Some(reaction) = reaction {
            scene = self.react(state, reaction, scene.turned(), table)?.turned().choosing(attack.action);
        }
        let scene = self.at(state, Moment::Strike, scene, table)?;
        if !state.arena.is_up(by) || !state.arena.is_up(attack.target) {
            return self.end_strike(state, table);
        }
        let (bonus, defense) = (scene.get(Var::Bonus), scene.get(Var::Defense));
        let to_hit = Naturals::TwentyPassesOneFails.check("confirms the critical", bonus, defense);
        let threat = made.threat - self.modifier(state, Number::Threat, &scene, table);
        let of_a_hit = |natural| if natural >= threat && made.damage.is_some() { Roll::Threat } else { Roll::Hit };
        let verdict = |natural| if to_hit.passes(natural) { of_a_hit(natural) } else { Roll::Miss };
        let tell = |natural: i32| {
            let told = self.told_bonus(state, bonus);
            format!("rolls to hit: d20 ({natural}) {told} = {} against Defense {defense}", natural + bonus)
        };
        let words = |roll: Roll| ["misses", "hits", "hits, and threatens a critical"][roll as usize];

        table.tally(by, Incident::STRIKE);
        let (roll, natural) = if self.house.hears(Moment::StrikeRoll) {
            let natural = table.d20(by, |natural| natural, |natural, _| tell(natural));
            let missed = verdict(natural) == Roll::Miss;
            let scene =
                self.at(state, Moment::StrikeRoll, scene.with(Var::Natural, natural).with(Var::Miss, missed), table)?;
            // A rule's own word on the miss stands, and otherwise the new natural roll decides.
            let (first, natural) = (natural, scene.get(Var::Natural).clamp(1, 20));
            let roll = match scene.verdict(Var::Miss) {
                Some(true) => Roll::Miss,
                Some(false) => of_a_hit(natural),
                None => verdict(natural),
            };
            table.say(by, || match natural == first {
                true => words(roll).to_owned(),
                false => format!("now has {} against Defense {defense}: {}", natural + bonus, words(roll)),
            });
            (roll, self.faces[natural as usize])
        } else {
            table.d20(
                by,
                |natural| (verdict(natural), self.faces[natural as usize]),
                |natural, (roll, _)| format!("{}: {}", tell(natural), words(roll)),
            )
        };
        let total = if self.memory.totals { i32::from(natural) + bonus } else { 0 };
        if roll == Roll::Miss {
            if !made.proficient {
                table.say(by, || "loses 1 pool for an untrained miss".to_owned());
                self.lose_pool(state, by, 1);
            }
            self.at(state, Moment::Miss, scene.with(Var::Natural, natural).with(Var::Strike, total), table)?;
            return self.end_strike(state, table);
        }
        table.tally(by, Incident::HIT);
        state.latest_mut().has_hit =
            made.effects.counter || self.house.hears(Moment::AttackEnd) || self.house.keeps_last();
        let critical = roll == Roll::Threat && to_hit.roll(by, table);
        self.hit(state, Blow { natural, critical, damage: 0, total }, defense, table)
    }

    #[inline(always)]
    fn hit(&self, state: &mut State<S>, mut blow: Blow, defense: i32, table: &mut impl Table<S>) -> Result<(), Lost> {
        let (attack, made, manner) = self.latest(state);
        let more =
            if made.damage.is_some() { self.modifier(state, Number::Damage, &blow.scene(&attack), table) } else { 0 };
        let scene = blow.scene(&attack).with(Var::Bonus, more).with(Var::Defense, defense);
        let scene = self.at(state, Moment::Hit, scene, table)?;
        let Some(damage) = made.damage.as_ref().filter(|_| state.arena.is_up(attack.target)) else {
            return self.land(state, blow, table);
        };
        blow.critical = scene.is(Var::Critical);
        if blow.critical {
            table.tally(attack.by, Incident::CRITICAL);
        }
        let damage = &damage[usize::from(blow.critical)];
        let own = made.bonus(damage.rolls, state.stances[attack.by].power_attacking);
        let bonus = own + scene.get(Var::Bonus);
        let halves = i32::from(made.effects.halves);
        let total = |rolled: i32| {
            (((rolled + bonus) * halves + i32::from(self.readings.halves_round_up)) / 2).max(LEAST_DAMAGE)
        };
        // House rules may make anything of the damage.
        let wounds = self.house.is_empty() && self.wounds(manner);
        let wound = |rolled| Some(total(rolled)).filter(|&it| wounds && !self.is_massive(attack.target, manner, it));
        let rolled = table.roll_wound(attack.by, &damage.dice, wound, |rolled| {
            let share = match halves {
                1 => ", halved,".to_owned(),
                2 => String::new(),
                _ => format!(", times {},", made.share()),
            };
            let kind = if manner.lethal { "" } else { " nonlethal" };
            let strength = made.bonus(damage.rolls, false);
            let told = itemised(bonus, &[("Str", strength), ("Power Attack", own - strength)]);
            format!("rolls damage: {} ({rolled}) {told}{share} = {}{kind}", damage.dice, total(rolled))
        });
        blow.damage = total(rolled);
        let scene = self.at(state, Moment::Damage, blow.scene(&attack).with(Var::Dice, rolled), table)?;
        let scene = self.at(state, Moment::Hurt, scene.turned(), table)?;
        blow.damage = scene.get(Var::Damage).max(0);
        if scene.is(Var::Stopped) {
            self.end_strike(state, table)
        } else if self.offer_reaction(state, WHEN_HURT, Phase::Hurt(blow), table) {
            Ok(())
        } else {
            self.deal(state, blow, table)
        }
    }

    /// Stops in this `phase` if the target has a reaction that a house rule lets him choose in this `window`.
    #[inline]
    pub(super) fn offer_reaction(
        &self,
        state: &mut State<S>,
        window: usize,
        phase: Phase<S>,
        table: &mut impl Table<S>,
    ) -> bool {
        let target = state.latest().target;
        if !self.fighters[target].reacts[window] || !state.arena.is_up(target) {
            return false;
        }
        let before = std::mem::replace(&mut state.phase, phase);
        let is_granted = |&action: &Action| matches!(self.choice(target, action), Choice::Granted(_));
        let is_offered =
            self.fighters[target].repertoire.actions().filter(is_granted).any(|it| self.is_open(state, it, table));
        state.phase = if is_offered { phase } else { before };
        is_offered
    }

    /// The first of the scene's pair makes a reaction that a house rule grants, or declines to.
    fn react(
        &self,
        state: &mut State<S>,
        action: Action,
        scene: Scene<S>,
        table: &mut impl Table<S>,
    ) -> Result<Scene<S>, Lost> {
        state.phase = Phase::Strike;
        let Choice::Granted(granted) = self.choice(scene.pair[0], action) else { return Ok(scene) };
        self.lose_pool(state, scene.pair[0], granted.cost());
        self.perform(state, (granted, granted.cost()), scene.choosing(action), table)
    }

    pub(super) fn react_when_hurt(
        &self,
        state: &mut State<S>,
        blow: Blow,
        action: Action,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let scene = self.react(state, action, blow.scene(&state.latest()).turned(), table)?;
        match scene.is(Var::Stopped) {
            true => self.end_strike(state, table),
            false => self.deal(state, Blow { damage: scene.get(Var::Damage).max(0), ..blow }, table),
        }
    }

    /// Whether such an attack takes hit points.
    #[inline(always)]
    fn wounds(&self, manner: Manner) -> bool {
        manner.lethal || !self.readings.modern_damage
    }

    #[inline(always)]
    fn is_massive(&self, target: S, manner: Manner, damage: i32) -> bool {
        let least =
            if self.readings.modern_damage { self.fighters[target].constitution_score + 1 } else { MASSIVE_DAMAGE };
        damage >= least && manner.lethal && self.readings.massive_damage
    }

    #[inline]
    fn deal(&self, state: &mut State<S>, blow: Blow, table: &mut impl Table<S>) -> Result<(), Lost> {
        let (attack @ Attack { by, target, .. }, _, manner) = self.latest(state);
        if !self.wounds(manner) {
            if blow.damage >= self.fighters[target].constitution_score {
                self.save_or_fall(state, MASSIVE_DAMAGE_DC, KNOCKOUT, table)?;
                state.stances[target].dazed = true;
            }
            return self.land(state, blow, table);
        }
        self.hurt(state, by, target, Harm::Wound(blow.damage), table)?;
        if self.is_massive(target, manner, blow.damage) {
            self.save_or_fall(state, MASSIVE_DAMAGE_DC, MASSIVE, table)?;
        }
        self.at(state, Moment::Wounded, blow.scene(&attack).turned(), table)?;
        self.land(state, blow, table)
    }

    /// The target makes a Fortitude save, and goes down if it fails.
    #[inline]
    fn save_or_fall(&self, state: &mut State<S>, dc: i32, cause: Cause, table: &mut impl Table<S>) -> Result<(), Lost> {
        let (scene, seat) = (state.latest().scene().turned(), state.latest().target);
        if !state.arena.is_up(seat) {
            return Ok(());
        }
        let save = self.fighters[seat].fortitude_save(self.modifier(state, Number::Fortitude, &scene, table), dc);
        if save.roll(seat, table) { Ok(()) } else { self.fell(state, seat, cause, table) }
    }

    /// What a strike that hit does after its damage, up to its drain.
    #[inline]
    fn land(&self, state: &mut State<S>, blow: Blow, table: &mut impl Table<S>) -> Result<(), Lost> {
        let (attack @ Attack { target, .. }, made, _) = self.latest(state);
        if made.effects.knockout {
            self.save_or_fall(state, made.dc, KNOCKOUT, table)?;
        }
        let scene = blow.scene(&attack).with(Var::Drain, made.effects.drain);
        let scene = scene.with(Var::Drain, made.effects.drain + self.modifier(state, Number::Drain, &scene, table));
        let drain = self.at(state, Moment::Landed, scene, table)?.get(Var::Drain).clamp(0, u8::MAX.into()) as u8;
        let may_bounce_back = self.memory.bounces_back.has(target) && self.can_use_opportunity(state, target);
        if drain >= 2 && may_bounce_back && state.arena.is_up(target) {
            state.phase = Phase::Drain(drain);
            return Ok(());
        }
        self.drain(state, drain, table)
    }

    pub(super) fn bounce_back(
        &self,
        state: &mut State<S>,
        mut drain: u8,
        action: Action,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let [seat, by] = state.pair();
        if matches!(self.choice(seat, action), Choice::Manoeuvre(Manoeuvre::BounceBack)) {
            state.stances[seat].opportunities -= 1;
            let skill = ("bounces back", self.fighters[seat].tumble);
            drain -= u8::from(self.check(state, seat, skill, 10 + self.fighters[by].bab, table));
        }
        state.phase = Phase::Strike;
        self.drain(state, drain, table)
    }

    /// The last steps of a strike that hit.
    #[inline]
    fn drain(&self, state: &mut State<S>, drain: u8, table: &mut impl Table<S>) -> Result<(), Lost> {
        let (attack @ Attack { by, target, .. }, made, _) = self.latest(state);
        if self.memory.last_loss.has(target) {
            state.stances[target].last_loss = drain;
        }
        self.lose_pool(state, target, drain.into());
        if drain > 0 && state.arena.is_up(target) {
            table.say(target, || format!("is drained of {drain} pool"));
        }
        self.at(state, Moment::Drained, attack.scene().with(Var::Drain, drain), table)?;
        if made.effects.takedown && state.arena.is_up(by) && state.arena.is_up(target) {
            table.say(by, || "takes his foe down into a grapple".to_owned());
            state.take_down([by, target]);
        }
        self.end_strike(state, table)
    }

    #[inline]
    fn end_strike(&self, state: &mut State<S>, table: &mut impl Table<S>) -> Result<(), Lost> {
        let attack = state.latest_mut();
        attack.strikes_left -= 1;
        let pair = [attack.by, attack.target];
        self.show_pools(state, pair, table);
        self.resume(state, table)
    }
}
