//! An attack up to its defence: declare, strike, defend.

use super::fighter::Choice;
use super::lexicon::{Moment, Number, STRIKE_BACK, Var};
use super::melee::Melee;
use super::moves::{Move, Special};
use super::reactions::Reaction;
use super::state::{Attack, Grip, Phase, State};
use crate::duel::{Action, Incident, Lost, Table};
use crate::house::{Housed, Scene, Stage};
use crate::systems::arena::{Arena, Seating};
use crate::systems::d20::Check;

/// A strike of this total or less misses.
const MISS: i32 = 4;

impl Move {
    /// As the narration names it: "kick", "his long-sword" or "twin-strike (knife and club)".
    fn told(&self, name: &str) -> String {
        match (name, self.weapons.join(" and ")) {
            (_, weapons) if weapons.is_empty() => name.to_owned(),
            ("weapon" | "shoot" | "off-hand", weapon) => format!("his {weapon}"),
            (_, weapons) => format!("{name} ({weapons})"),
        }
    }
}

impl<S: Seating> Melee<S> {
    /// The move as he makes it now, with his weapon or without.
    #[inline(always)]
    pub(super) fn made(&self, state: &State<S>, seat: S, action: Action) -> &Move {
        match self.choice(seat, action) {
            Choice::Move(made) => made.bare.as_deref().filter(|_| state.stances[seat].disarmed).unwrap_or(made),
            _ => self.fighters[seat].flip.as_ref().expect("only `auto-flip` strikes without a move"),
        }
    }

    #[inline]
    pub(super) fn move_of(&self, state: &State<S>, attack: Attack<S>) -> &Move {
        self.made(state, attack.by, attack.action)
    }

    /// A turn in which he has no choice: he struggles, keeps his hold, or waits for room in a ring.
    pub(super) fn spend_turn(&self, state: &mut State<S>, table: &mut impl Table<S>) -> Result<(), Lost> {
        let seat = state.turn;
        let other = if state.stances[seat].must_struggle() {
            self.pull_free(state, seat, table)
        } else if let Some(held) = { state.held_by(seat).find(|&it| state.stances[it].grip == Grip::Hold) } {
            table.say(seat, || "keeps his hold".to_owned());
            held
        } else {
            table.say(seat, || "finds no foe to get at, and waits".to_owned());
            state.arena.foe_of(seat)
        };
        state.stances[seat].attacks.add(-1);
        self.end_turn(state, [seat, other], table)
    }

    /// Gives the holder against whom he has struggled.
    fn pull_free(&self, state: &mut State<S>, held: S, table: &mut impl Table<S>) -> S {
        let holder = state.stances[held].holder;
        let dodge = self.bonus(state, Number::Dodge, self.fighters[held].dodge, &Scene::of([held, holder]), table);
        let parry = self.bonus(state, Number::Parry, self.fighters[holder].parry, &Scene::of([holder, held]), table);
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
            state.release(held);
        }
        holder
    }

    /// He pays for what he has chosen on his turn, and does it.
    #[inline]
    pub(super) fn take_turn(
        &self,
        state: &mut State<S>,
        action: Action,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let pair @ [by, _] = state.pair();
        let cost = self.cost(state, by, action, table);
        if state.stances[by].grip == Grip::Pin {
            self.pull_free(state, by, table);
        }
        // A legal move never costs more than he has, but the fallback is made even if a scenario has raised its cost.
        let attacks = &mut state.stances[by].attacks;
        attacks.add(-attacks.up_to(by, cost));
        let Choice::Granted(granted) = self.choice(by, action) else {
            return self.strike(state, Attack::new(pair, action), cost, true, table);
        };
        let scene = self.perform(state, (granted, cost), Scene::of(pair).choosing(action), table)?;
        self.at(state, Moment::Action, scene, table)?;
        self.house.note_last(&mut state.memo, by, self.name_of(by, action), false);
        self.end_turn(state, pair, table)
    }

    pub(super) fn free_attack(
        &self,
        state: &mut State<S>,
        pair: [S; 2],
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let (action, deed) = state.stances[pair[0]].owed.take().expect("he is owed a free attack");
        self.strike(state, Attack::new(pair, action), 0, deed != STRIKE_BACK, table)
    }

    /// He rolls to strike with a move for which he has paid this `cost`.
    #[inline]
    fn strike(
        &self,
        state: &mut State<S>,
        mut attack: Attack<S>,
        cost: i32,
        can_defend: bool,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let Attack { by, target, action, .. } = attack;
        self.at(state, Moment::Attack, attack.scene().with(Var::Cost, cost), table)?;
        let (made, behind) = (self.move_of(state, attack), self.is_from_behind(state, [by, target]));
        let bonus = self.bonus(state, Number::Strike, made.strike, &attack.scene(), table);
        let bonus = self.at(state, Moment::Strike, attack.scene().with(Var::Bonus, bonus), table)?.get(Var::Bonus);
        let bonus = state.stances[by].modifier(|| bonus);
        if !state.are_up(attack) {
            return self.end_attack(state, attack, false, table);
        }

        let needs_no_range =
            behind && made.effects.special == Some(Special::Knockout) && self.fighters[by].behind.is_some();
        let in_range = |natural: i32| needs_no_range || made.range.is_some_and(|lowest| natural >= lowest);
        let is_wide = |natural: i32, total: i32| total <= MISS || (natural == 1 && self.readings.natural_1_misses);
        let misses =
            |natural, total| is_wide(natural, total) || !(in_range(natural) || self.readings.failed_special_hits);
        // All misses are alike, unless a house rule looks at them.
        let is_watched = self.house.hears(Moment::StrikeRoll) || self.house.hears(Moment::Miss);
        table.tally(by, Incident::STRIKE);
        let natural = table.d20(
            by,
            |natural| if is_watched || !misses(natural, natural + bonus) { natural } else { 0 },
            |natural, _| {
                let verdict = match (is_wide(natural, natural + bonus), in_range(natural)) {
                    _ if self.house.hears(Moment::StrikeRoll) => "",
                    (true, _) => ": misses",
                    (false, false) if self.readings.failed_special_hits => ": below its range, goes on as a punch",
                    (false, false) => ": below its range, misses",
                    (false, true) => "",
                };
                let how = [(behind, " from behind"), (state.is_free, " for free")].into_iter().find(|how| how.0);
                let (name, how) = (self.fighters[by].repertoire.name(action), how.unwrap_or_default().1);
                let (with, told) = (made.told(name), state.stances[by].told(bonus, &made.strike_parts));
                format!("attacks with {with}{how}: d20 ({natural}) {told} = {}{verdict}", natural + bonus)
            },
        );
        (attack.natural, attack.total) = (natural as i8, natural + bonus);
        let mut missed = natural == 0 || misses(natural, attack.total);
        if self.house.hears(Moment::StrikeRoll) {
            let scene = self.at(state, Moment::StrikeRoll, attack.scene().with(Var::Miss, missed), table)?;
            // A new natural roll moves the total with it, and a rule's own word on the miss stands.
            let changed = scene.get(Var::Natural).clamp(1, 20);
            (attack.natural, attack.total) = (changed as i8, scene.get(Var::Strike) + changed - natural);
            missed = scene.verdict(Var::Miss).unwrap_or_else(|| misses(changed, attack.total));
            if changed != natural {
                table.say(by, || format!("now strikes with {}", attack.total));
            }
            if missed {
                table.say(by, || "misses".to_owned());
            }
        }
        if missed {
            self.at(state, Moment::Miss, attack.scene(), table)?;
        }
        if missed || !state.are_up(attack) {
            return self.end_attack(state, attack, false, table);
        }
        if !in_range(attack.natural.into()) {
            attack.action = self.fighters[by].punch;
        }
        if behind || !can_defend {
            return self.land(state, attack, false, table);
        }
        state.phase = Phase::Defend(attack);
        Ok(())
    }

    /// The defender pays for a reaction with his next attack, if it costs one. It gives that cost.
    #[inline(always)]
    pub(super) fn pay(&self, state: &mut State<S>, seat: S, action: Action, table: &mut impl Table<S>) -> i32 {
        let cost = self.cost(state, seat, action, table);
        state.lose_attacks(seat, cost);
        cost
    }

    #[inline]
    pub(super) fn defend(
        &self,
        state: &mut State<S>,
        attack: Attack<S>,
        action: Action,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let Attack { by, target: seat, .. } = attack;
        let scene = attack.scene().turned().choosing(action);
        let cost = self.pay(state, seat, action, table);
        let reaction = match self.choice(seat, action) {
            Choice::Reaction(reaction) => *reaction,
            Choice::Granted(granted) => {
                let scene = self.perform(state, (granted, cost), scene, table)?;
                let stopped = self.at(state, Moment::Defence, scene, table)?.is(Var::Stopped);
                return if stopped {
                    self.end_attack(state, attack, false, table)
                } else {
                    self.get_through(state, attack, false, table)
                };
            }
            Choice::Move(_) => unreachable!("no move is legal as a reaction"),
        };
        let Some(check) = self.check_of(state, attack, reaction, action, table) else {
            table.say(seat, || "does not defend".to_owned());
            return self.get_through(state, attack, false, table);
        };
        let (mut passed, mut die) = match reaction {
            Reaction::AutoFlip => self.roll_flip(attack, check, table),
            _ => {
                let told = || state.stances[seat].told(check.bonus, &self.parts_of(state, attack, reaction));
                check.roll_showing(seat, |natural| self.faces[natural as usize], told, table)
            }
        };
        let scene = scene.with(Var::Die, die).with(Var::Bonus, check.bonus).with(Var::Stopped, passed);
        let scene = self.at(state, Moment::Defence, scene, table)?;
        let changed = scene.get(Var::Die).clamp(1, 20);
        if changed != i32::from(die) {
            (passed, die) = (check.passes(changed), changed as i8);
            table.say(seat, || check.tell(changed, &format!("{:+}", check.bonus)));
        }
        // A rule's own word on `stopped` stands.
        if !scene.verdict(Var::Stopped).unwrap_or(passed) {
            return self.get_through(state, attack, false, table);
        }
        let parries_both =
            self.readings.parry_stops_pair || (self.fighters[seat].paired && state.stances[seat].can_wield());
        match reaction {
            Reaction::Parry if self.move_of(state, attack).twin && !parries_both => {
                table.say(seat, || "stops only one of the two weapons".to_owned());
                return self.get_through(state, attack, true, table);
            }
            Reaction::AutoFlip if passed => {
                self.conclude(state, attack, false, table)?;
                table.tally(seat, Incident::STRIKE);
                state.first_attack = false;
                let throw =
                    Attack { natural: die, total: i32::from(die) + check.bonus, ..Attack::new([seat, by], action) };
                return self.land(state, throw, false, table);
            }
            Reaction::Entangle => {
                state.catch(seat, by, if self.readings.entangle_pins { Grip::Pin } else { Grip::Entangle })
            }
            Reaction::CounterDisarm => self.disarm(state, by, table),
            _ => {}
        }
        self.end_attack(state, attack, false, table)
    }

    /// A parry whose roll, if it succeeds, is also the strike of a throw that nothing can stop.
    fn roll_flip(&self, attack: Attack<S>, check: Check, table: &mut impl Table<S>) -> (bool, i8) {
        let Check { what, bonus, target, .. } = check;
        table.d20(
            attack.target,
            |natural| if check.passes(natural) { (true, natural as i8) } else { (false, self.faces[natural as usize]) },
            |natural, (flipped, _)| {
                let verdict = if flipped { "succeeds" } else { "fails" };
                let needs = if self.needs_twenty(attack) && self.readings.natural_20_defends {
                    "a natural 20".to_owned()
                } else {
                    target.to_string()
                };
                format!("{what}: d20 ({natural}) {bonus:+} = {}, needs {needs}: {verdict}", natural + bonus)
            },
        )
    }

    #[inline]
    pub(super) fn disarm(&self, state: &mut State<S>, seat: S, table: &mut impl Table<S>) {
        if self.is_armed(state, seat) {
            table.say(seat, || "loses his weapon".to_owned());
            state.stances[seat].disarmed = true;
        }
    }

    /// Tells the house rules that an attack is over.
    #[inline(always)]
    fn conclude(
        &self,
        state: &mut State<S>,
        attack: Attack<S>,
        hit: bool,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        self.at(state, Moment::AttackEnd, attack.scene().with(Var::Hit, hit), table)?;
        if self.house.keeps_last() {
            self.house.note_last(&mut state.memo, attack.by, self.name_of(attack.by, attack.action), hit);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn end_attack(
        &self,
        state: &mut State<S>,
        attack: Attack<S>,
        hit: bool,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        self.conclude(state, attack, hit, table)?;
        if S::IS_IN_CROWD || table.pauses() {
            state.phase = Phase::Over([attack.by, attack.target]);
            return Ok(());
        }
        self.end_turn(state, [attack.by, attack.target], table)
    }
}
