//! The fight: initiative, turns, and every choice that is no attack.

use super::attack::later_attack;
use super::fighter::{Choice, Combatant, Manoeuvre};
use super::lexicon::{FREE_CHOICE, LEXICON, MOVE_ACTION, Moment, Number, Var};
use super::memory::Memory;
use super::rulings::Readings;
use super::state::{Extra, Phase, Progress, Stance, State};
use super::terms::TERMS;
use crate::duel::{Action, BySide, Lost, Seats, Side, Table, View};
use crate::house::{Granted, House, Housed, Resident, Scene, Stage};
use crate::systems::arena::{Arena, Lineup, Seating};
use crate::systems::d20::Naturals;
use crate::systems::seated::BySeat;
use crate::tactic::Tactic;

/// The pool regained in a round apart, and by toughing it out.
const RECOVERY: i32 = 2;
/// The base of the Spot and Concentration checks that regain pool.
const RECOVERY_DC: i32 = 15;
/// No pool is further from 0 than this, so that no fight is long enough to overflow one.
const MAX_POOL: i32 = 1_000_000_000;
const MAX_OPPORTUNITIES: i32 = 50;
const MAX_ATTACKS: i32 = 8;

/// The Blocking Pool's rules for the fighters in some seats.
#[derive(Clone, Debug, Hash)]
pub struct Bout<S: Seating> {
    pub(super) readings: Readings,
    pub(super) fighters: BySeat<Combatant>,
    pub(super) lineup: Lineup,
    pub(super) house: House,
    pub(super) memory: Memory<S>,
    /// For each natural roll of a strike, the lowest that no house rule tells from it.
    pub(super) faces: [i8; 21],
}

impl<S: Seating> Bout<S> {
    /// Each seat has a combatant, his tactic and his level.
    #[inline]
    pub(super) fn new(
        readings: Readings,
        seats: &[(&Combatant, &Tactic, i32)],
        sizes: BySide<usize>,
        max_rounds: u32,
    ) -> Bout<S> {
        let residents = seats.iter().map(|&(it, tactic, level)| Resident::new(&it.rules, tactic, level, &it.health, 0));
        let house = House::new(&LEXICON, &Vec::from_iter(residents), &TERMS, max_rounds);
        let memory = Memory::new(readings, seats, &house);
        Bout {
            readings,
            fighters: BySeat(seats.iter().map(|seat| seat.0.clone()).collect()),
            lineup: Lineup::new(sizes, readings.crowd, seats.iter().map(|seat| seat.0.habit.clone())),
            faces: if memory.totals { House::every_face() } else { house.faces(Var::Natural) },
            memory,
            house,
        }
    }

    #[inline]
    pub(super) fn pool_after(&self, state: &State<S>, seat: S, loss: i32) -> i32 {
        let pool = state.stances[seat].pool;
        (pool - loss).max(self.readings.floor.unwrap_or(-MAX_POOL).min(pool))
    }

    #[inline]
    pub(super) fn lose_pool(&self, state: &mut State<S>, seat: S, loss: i32) {
        state.stances[seat].pool = self.pool_after(state, seat, loss);
    }

    /// Whether his pool is below the cap, if there is one.
    #[inline]
    pub(super) fn can_regain(&self, state: &State<S>, seat: S) -> bool {
        !self.readings.capped || state.stances[seat].pool < self.fighters[seat].pool
    }

    #[inline]
    pub(super) fn is_flat_footed(&self, state: &State<S>, seat: S) -> bool {
        state.stances[seat].yet_to_act && self.readings.flat_footed
    }

    pub(super) fn pool_with(&self, state: &State<S>, seat: S, gain: i32) -> i32 {
        (state.stances[seat].pool + gain).min(if self.readings.capped { self.fighters[seat].pool } else { MAX_POOL })
    }

    fn regain(&self, state: &mut State<S>, seat: S, gain: i32, table: &mut impl Table<S>) {
        let (before, after) = (state.stances[seat].pool, self.pool_with(state, seat, gain));
        state.stances[seat].pool = after;
        table.say(seat, || format!("regains {} pool", after - before));
    }

    #[inline]
    pub(super) fn show_pools(&self, state: &State<S>, pair: [S; 2], table: &mut impl Table<S>) {
        table.status(pair, |seat| {
            let stance = state.stances[seat];
            let postures = [
                (!state.arena.is_up(seat), ", down"),
                (state.is_grappling(seat), ", grappling"),
                (stance.prone, ", prone"),
            ];
            let posture = postures.into_iter().find(|it| it.0).unwrap_or_default().1;
            let dazed = if stance.dazed { ", dazed" } else { "" };
            format!("pool {}{posture}{dazed}{}", stance.pool, self.house.status(&state.memo, seat))
        });
    }

    /// The scene of a moment that comes to him outside any attack.
    #[inline(always)]
    pub(super) fn alone(&self, state: &State<S>, seat: S) -> Scene<S> {
        // Only a house rule reads the foe, who takes some finding in a crowd.
        Scene::of([seat, if self.house.is_empty() { seat } else { state.arena.foe_of(seat) }])
    }

    pub(super) fn begin(&self, state: &mut State<S>, table: &mut impl Table<S>) -> S {
        let State { stances: _, arena, memo, turn, facing, progress, spent, extra, first_turn, offers, attacks, phase } =
            state;
        arena.clear(&self.lineup);
        self.house.start(memo);
        (*turn, *facing, *progress, *spent, *extra, *offers, *phase) = Default::default();
        *first_turn = true;
        attacks.clear();
        let mut bonuses = S::Each::<i32>::default();
        for seat in self.fighters.seats() {
            state.stances[seat] = Stance { pool: self.fighters[seat].pool, yet_to_act: true, ..Stance::default() };
        }
        for seat in self.fighters.seats() {
            self.refill(state, seat, &mut &self.house);
            bonuses[seat] = self.modifier(state, Number::Initiative, &self.alone(state, seat), &mut &self.house);
        }
        let initiative = |seat: S| [self.fighters[seat].dexterity + bonuses[seat], self.fighters[seat].dexterity];
        state.arena.roll_initiative(Seats::default(), None, initiative, table);
        let first = state.arena.first();
        self.give_turn(state, first, true, table);
        first
    }

    #[inline(always)]
    fn refill(&self, state: &mut State<S>, seat: S, view: &mut impl View<S>) {
        let mut opportunities = self.fighters[seat].opportunities;
        if self.house.modifies(Number::Opportunities) {
            let more = self.modifier(state, Number::Opportunities, &self.alone(state, seat), view);
            opportunities = (i32::from(opportunities) + more).clamp(0, MAX_OPPORTUNITIES) as u8;
        }
        state.stances[seat].opportunities = opportunities;
    }

    #[inline]
    fn give_turn(&self, state: &mut State<S>, seat: S, of_round: bool, table: &mut impl Table<S>) {
        (state.turn, state.facing, state.progress, state.spent) = (seat, state.arena.foe_of(seat), Progress::Start, 0);
        state.extra = Extra::Unearned;
        // What house rules do when a turn starts must wait for the next step, since this one may have ended a round.
        let house = &self.house;
        let of_round =
            of_round && (house.hears(Moment::RoundStart) || (state.first_turn && house.hears(Moment::FightStart)));
        if of_round || house.hears(Moment::TurnStart) || house.modifies(Number::Opportunities) {
            state.phase = Phase::TurnStart { of_round };
        } else {
            self.ready(state, table);
            self.begin_turn(state, table);
        }
    }

    pub(super) fn start_turn(
        &self,
        state: &mut State<S>,
        of_round: bool,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        if of_round && state.first_turn {
            self.to_each(state, Moment::FightStart, table)?;
        }
        if of_round {
            self.to_each(state, Moment::RoundStart, table)?;
        }
        self.ready(state, table);
        self.at(state, Moment::TurnStart, self.alone(state, state.turn), table)?;
        self.begin_turn(state, table);
        Ok(())
    }

    /// A moment that comes to each fighter, in the order of play.
    #[inline]
    fn to_each(&self, state: &mut State<S>, moment: Moment, table: &mut impl Table<S>) -> Result<(), Lost> {
        if self.house.hears(moment) {
            for seat in state.arena.in_order() {
                self.at(state, moment, self.alone(state, seat), table)?;
            }
        }
        Ok(())
    }

    /// Ends what lasts until his turn.
    #[inline(always)]
    fn ready(&self, state: &mut State<S>, table: &mut impl Table<S>) {
        let stance = &mut state.stances[state.turn];
        (stance.yet_to_act, stance.answered, stance.power_attacking) = (false, Seats::default(), false);
        self.refill(state, state.turn, table);
    }

    #[inline]
    fn begin_turn(&self, state: &mut State<S>, table: &mut impl Table<S>) {
        let seat = state.turn;
        if std::mem::take(&mut state.stances[seat].dazed) {
            state.phase = Phase::Dazed;
            return;
        }
        if state.stances[seat].ended_apart && state.arena.is_apart(seat) {
            self.regain(state, seat, RECOVERY, table);
        }
        self.pick(state, table);
    }

    /// Before each choice on his own turn, he picks the foe whom it concerns.
    #[inline(always)]
    fn pick(&self, state: &mut State<S>, table: &mut impl Table<S>) {
        let seat = state.turn;
        let foe = match state.stances[seat].partner {
            _ if !state.arena.is_up(seat) => None,
            Some(partner) => {
                state.arena.set_mark(&self.lineup, seat, Some(partner), table);
                Some(partner)
            }
            None if state.arena.is_apart(seat) => Some(state.arena.pick_from_afar(&self.lineup, seat, table)),
            None => state.arena.pick(&self.lineup, seat, table),
        };
        (state.facing, state.phase) = foe.map_or((seat, Phase::Waits), |foe| (foe, Phase::Choose));
    }

    #[inline]
    pub(super) fn end_turn(&self, state: &mut State<S>, table: &mut impl Table<S>) -> Result<(), Lost> {
        let seat = state.turn;
        self.at(state, Moment::TurnEnd, self.alone(state, seat), table)?;
        (state.stances[seat].ended_apart, state.first_turn) = (state.arena.is_apart(seat), false);
        let (mut next, ends_round) = state.arena.after(seat);
        if ends_round {
            self.to_each(state, Moment::RoundEnd, table)?;
            table.end_round(self.mean_pool(state, Side::A) - self.mean_pool(state, Side::B));
            self.house.end_round(&mut state.memo);
            next = state.arena.first();
        }
        self.give_turn(state, next, ends_round, table);
        Ok(())
    }

    /// Of those of a team who are up, rounded towards 0.
    #[inline]
    fn mean_pool(&self, state: &State<S>, side: Side) -> i32 {
        let counted =
            state.arena.team(side).iter().map(|seat| (state.stances[seat].pool, state.arena.is_up(seat).into()));
        let (sum, count) =
            counted.fold((0, 0), |(sum, count), (pool, up): (i32, i64)| (sum + up * i64::from(pool), count + up));
        (sum / count.max(1)) as i32
    }

    /// Goes on with the turn once no attack is under way.
    #[inline]
    pub(super) fn resume_turn(&self, state: &mut State<S>, table: &mut impl Table<S>) -> Result<(), Lost> {
        let seat = state.turn;
        if state.progress == Progress::Standing {
            (state.stances[seat].prone, state.progress) = (state.is_grappling(seat), Progress::AfterMoveAction);
        }
        if (state.progress == Progress::Spent && state.extra != Extra::Owed) || !state.arena.is_up(seat) {
            return self.end_turn(state, table);
        }
        self.pick(state, table);
        Ok(())
    }

    #[inline]
    pub(super) fn take_turn(
        &self,
        state: &mut State<S>,
        action: Action,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let pair @ [seat, _] = state.pair();
        let is_extra = state.extra == Extra::Owed;
        if is_extra {
            state.extra = Extra::Over;
        }
        state.progress = match self.choice(seat, action) {
            Choice::Move(_) => {
                let cost = self.cost(state, action, table);
                let modifier = if is_extra { 0 } else { self.count_attack(state, table) };
                return self.declare(state, pair, (action, cost), modifier, false, table);
            }
            &Choice::Manoeuvre(manoeuvre) => {
                state.offers = self.provoked_by(state, pair, manoeuvre);
                self.manoeuvre(state, manoeuvre, table)
            }
            Choice::Granted(granted) => self.take_granted(state, granted, action, table)?,
        };
        if !matches!(state.progress, Progress::Start | Progress::AfterPowerAttack) {
            self.house.note_last(&mut state.memo, seat, self.name_of(seat, action), false);
        }
        self.at(state, Moment::Action, Scene::of(pair).choosing(action), table)?;
        self.show_pools(state, pair, table);
        self.resume(state, table)
    }

    /// Counts an attack of his turn, and gives its modifier.
    #[inline(always)]
    fn count_attack(&self, state: &mut State<S>, view: &mut impl View<S>) -> i8 {
        let made = match state.progress {
            Progress::AfterMoveAction => {
                state.progress = Progress::Spent;
                return 0;
            }
            Progress::FullAttack(made) => made,
            _ => 0,
        };
        let own = i32::from(self.fighters[state.turn].attacks);
        let more = self.modifier(state, Number::Attacks, &self.alone(state, state.turn), view);
        let more = more.clamp(1 - own, MAX_ATTACKS - own);
        state.progress =
            if i32::from(made) + 1 >= own + more { Progress::Spent } else { Progress::FullAttack(made + 1) };
        later_attack(made.saturating_sub(more.max(0) as u8))
    }

    /// Returns how far into his turn that leaves him.
    fn take_granted(
        &self,
        state: &mut State<S>,
        granted: &Granted,
        action: Action,
        table: &mut impl Table<S>,
    ) -> Result<Progress, Lost> {
        let pair @ [seat, _] = state.pair();
        self.lose_pool(state, seat, granted.cost());
        self.perform(state, (granted, granted.cost()), Scene::of(pair).choosing(action), table)?;
        Ok(match granted.pace() {
            Some(FREE_CHOICE) => {
                state.spent |= self.fighters[seat].bit_of(action);
                state.progress
            }
            Some(MOVE_ACTION) => Progress::AfterMoveAction,
            _ => Progress::Spent,
        })
    }

    /// Whether he passes a skill check.
    pub(super) fn check(
        &self,
        state: &State<S>,
        seat: S,
        (what, bonus): (&'static str, i32),
        dc: i32,
        table: &mut impl Table<S>,
    ) -> bool {
        let more = self.modifier(state, Number::Skills, &self.alone(state, seat), table);
        Naturals::Nothing.check(what, bonus + more, dc).roll(seat, table)
    }

    /// Returns how far into his turn that leaves him.
    fn manoeuvre(&self, state: &mut State<S>, manoeuvre: Manoeuvre, table: &mut impl Table<S>) -> Progress {
        let pair @ [seat, foe] = state.pair();
        let fighter = &self.fighters[seat];
        let mut say = |words: &str| table.say(seat, || words.to_owned());
        match manoeuvre {
            Manoeuvre::PowerAttack => {
                say("makes a Power Attack");
                self.lose_pool(state, seat, fighter.reckless);
                state.stances[seat].power_attacking = true;
                Progress::AfterPowerAttack
            }
            Manoeuvre::Stand => {
                say("stands up");
                Progress::Standing
            }
            Manoeuvre::Observe => {
                if self.check(state, seat, ("observes", fighter.spot), RECOVERY_DC + self.fighters[foe].bab, table) {
                    self.regain(state, seat, 1, table);
                }
                Progress::AfterMoveAction
            }
            Manoeuvre::Close => {
                say("closes");
                let was_left_behind = state.arena.is_apart(foe);
                state.arena.rejoin(pair);
                // The foe will not begin his next turn apart, so he regains now for the last turn that he spent so.
                // A foe who is pursued at once has spent none.
                if self.readings.both_recover && state.stances[seat].ended_apart && was_left_behind {
                    self.regain(state, foe, RECOVERY, table);
                }
                Progress::AfterMoveAction
            }
            Manoeuvre::ToughItOut => {
                let dc = RECOVERY_DC + i32::from(state.stances[seat].last_loss);
                if self.check(state, seat, ("toughs it out", fighter.concentration), dc, table) {
                    self.regain(state, seat, RECOVERY, table);
                }
                Progress::Spent
            }
            Manoeuvre::Disengage => {
                say("disengages");
                state.arena.leave(seat);
                if self.readings.recover_on_disengage {
                    self.regain(state, seat, RECOVERY, table);
                }
                Progress::Spent
            }
            Manoeuvre::Retreat => {
                say("retreats from the grapple");
                state.end_grapple(seat);
                state.stances[seat].prone = self.readings.retreats_prone;
                Progress::Spent
            }
            Manoeuvre::Rest
            | Manoeuvre::Pass
            | Manoeuvre::BounceBack
            | Manoeuvre::NoBounceBack
            | Manoeuvre::NoReaction => {
                say(if state.arena.is_apart(seat) { "rests" } else { "passes" });
                Progress::Spent
            }
        }
    }
}
