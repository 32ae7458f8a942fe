//! A melee round: attacks per melee, initiative, and whose turn it is.

use super::fighter::{Choice, Combatant, Opening};
use super::lexicon::{CLEAVE, Fact, LEXICON, Moment, Number, Var, WHEN_HURT};
use super::moves::MAX_ATTACKS;
use super::rulings::Readings;
use super::state::{Phase, Stance, State};
use super::terms::TERMS;
use crate::dice::Dice;
use crate::duel::{BySide, Lost, Seats, Side, Table, Variable, View};
use crate::house::{House, Housed, Resident, Scene};
use crate::systems::arena::{Arena, Lineup, Seating};
use crate::systems::seated::BySeat;
use crate::tactic::Tactic;

/// Palladium's rules for the fighters in some seats.
#[derive(Clone, Debug, Hash)]
pub struct Melee<S: Seating> {
    pub(super) readings: Readings,
    pub(super) fighters: BySeat<Combatant>,
    pub(super) lineup: Lineup,
    pub(super) house: House,
    /// Who go first in the first melee, without a roll.
    openers: Seats<S>,
    /// A house rule asks who has the initiative, so that is remembered through a melee.
    pub(super) heeds_order: bool,
    /// For each natural roll of a defence, the lowest that no house rule tells from it.
    pub(super) faces: [i8; 21],
    /// The same for a strike. There are none without house rules, or if they read its total or move a range or a rating.
    pub(super) strike_faces: Option<[i8; 21]>,
    /// Rolled for the number of further melees that a stun lasts.
    pub(super) stun_dice: Dice,
}

impl<S: Seating> Melee<S> {
    /// Each seat has a combatant, his tactic and his level.
    #[inline]
    pub(super) fn new(
        readings: Readings,
        seats: &[(&Combatant, &Tactic, i32)],
        sizes: BySide<usize>,
        max_rounds: u32,
    ) -> Melee<S> {
        let residents = seats
            .iter()
            .map(|&(it, tactic, level)| Resident::new(&it.rules, tactic, level, &it.health, it.armor.capacity.max()));
        let house = House::new(&LEXICON, &Vec::from_iter(residents), &TERMS, max_rounds);
        let answers_hurt = |choice: &Choice| matches!(choice, Choice::Granted(it) if it.window() == Some(WHEN_HURT) && house.offers(it));
        let seated = |it: &Combatant| Combatant {
            reacts_when_hurt: it.repertoire.iter().any(|(_, choice)| answers_hurt(choice)),
            ..it.clone()
        };
        let fighters = BySeat(seats.iter().map(|seat| seated(seat.0)).collect());
        let lineup = Lineup::new(sizes, readings.crowd, fighters.0.iter().map(|fighter| fighter.habit.clone()));
        // Openings count only if nobody of the other team has one.
        let opening: Seats<S> = fighters.seats().filter(|&seat: &S| fighters[seat].opening != Opening::None).collect();
        let of_a = opening & Seats::first(sizes[Side::A]);
        let openers = if of_a.is_empty() || of_a == opening { opening } else { Seats::default() };
        let changes_die = house.changes(|it| it == Variable::System(Var::Die.into()));
        let (faces, stun_dice) =
            (if changes_die { House::every_face() } else { house.faces(Var::Die) }, Dice::plain(1, 4));
        let reads_strike = house.touches(|it| it == Variable::System(Var::Strike.into()));
        let is_plain = !reads_strike && !house.modifies(Number::Critical) && !house.modifies(Number::Rating);
        let strike_faces = (is_plain && !house.is_empty()).then(|| house.faces(Var::Natural));
        let heeds_order = house.reads_fact(Fact::HasInitiative);
        Melee { readings, fighters, lineup, house, openers, heeds_order, faces, strike_faces, stun_dice }
    }

    #[inline(always)]
    pub(super) fn is_from_behind(&self, state: &State<S>, [by, target]: [S; 2]) -> bool {
        by == state.turn
            && !state.is_free
            && (state.stances[by].sneaking || state.arena.is_behind(by, target, self.readings.front as usize))
    }

    #[inline]
    pub(super) fn is_armed(&self, state: &State<S>, seat: S) -> bool {
        self.fighters[seat].armed && !state.stances[seat].disarmed
    }

    /// How many of so many attacks he can lose. He has those that are left, and may still borrow from the next melee.
    #[inline]
    pub(super) fn attacks_to_lose(&self, state: &State<S>, seat: S, most: i32) -> i32 {
        let limit = if self.readings.may_borrow { -self.fighters[seat].attacks } else { 0 };
        state.stances[seat].attacks.up_to(seat, most + limit) - limit
    }

    /// The scene of a moment that comes to him outside any attack.
    #[inline]
    pub(super) fn alone(&self, state: &State<S>, seat: S) -> Scene<S> {
        // Only a house rule reads the foe, who takes some finding in a crowd.
        Scene::of([seat, if self.house.is_empty() { seat } else { state.arena.foe_of(seat) }])
    }

    pub(super) fn begin(&self, state: &mut State<S>, table: &mut impl Table<S>) -> S {
        let State { stances, arena, memo, turn, phase, first_attack, is_free, thrown } = state;
        self.fighters.seats().for_each(|seat: S| stances[seat] = Stance::default());
        arena.clear(&self.lineup);
        self.house.start(memo);
        (*turn, *phase, *first_attack, *is_free, *thrown) = (S::default(), Phase::Start, true, false, None);
        for seat in self.openers.iter() {
            state.stances[seat].sneaking =
                self.fighters[seat].opening == Opening::Sneak && self.readings.sneak_from_behind;
        }
        self.deal_attacks(state, &mut &self.house);
        let mut bonuses = S::Each::<i32>::default();
        self.fighters.seats().for_each(|seat: S| bonuses[seat] = self.initiative_of(state, seat, &mut &self.house));
        state.arena.roll_initiative(self.openers, None, |seat| [bonuses[seat], 0], table);
        let first = state.arena.first();
        if self.house.is_empty() {
            state.arena.forget_first();
            self.give_turn(state, first, table);
        }
        first
    }

    #[inline]
    fn deal_attacks(&self, state: &mut State<S>, view: &mut impl View<S>) {
        for seat in state.arena.up().iter() {
            state.stances[seat].stun = state.stances[seat].stun.saturating_sub(1);
            let more = self.modifier(state, Number::Attacks, &self.alone(state, seat), view);
            let stance = &mut state.stances[seat];
            let attacks = if stance.stun > 0 { 1 } else { self.fighters[seat].attacks };
            // A melee ends with his attacks at 0 or below, so adding them takes off his debt.
            let debt = stance.attacks.get(seat);
            stance.attacks.add((attacks + more + debt).clamp(0, MAX_ATTACKS) - debt);
        }
    }

    #[inline]
    fn initiative_of(&self, state: &State<S>, seat: S, view: &mut impl View<S>) -> i32 {
        let own = self.fighters[seat].initiative;
        state.stances[seat].modifier(|| own + self.modifier(state, Number::Initiative, &self.alone(state, seat), view))
    }

    /// Begins a melee after the first.
    #[inline]
    pub(super) fn initiative(&self, state: &mut State<S>, table: &mut impl Table<S>) -> Result<(), Lost> {
        if !self.house.is_empty() {
            self.deal_attacks(state, table);
        }
        let (mut bonuses, mut keeps_order) = (S::Each::<i32>::default(), false);
        for seat in state.arena.up().iter() {
            let scene = self.alone(state, seat).with(Var::Bonus, self.initiative_of(state, seat, table));
            let scene = self.at(state, Moment::Initiative, scene, table)?;
            bonuses[seat] = state.stances[seat].modifier(|| scene.get(Var::Bonus));
            keeps_order |= scene.is(Var::KeepOrder);
        }
        match (state.thrown.take(), keeps_order) {
            (Some(thrown), true) => state.arena.put_last(thrown),
            (None, true) => {}
            (thrown, false) => state.arena.roll_initiative(Seats::default(), thrown, |seat| [bonuses[seat], 0], table),
        }
        self.start_melee(state, table)
    }

    /// What comes after initiative.
    #[inline]
    pub(super) fn start_melee(&self, state: &mut State<S>, table: &mut impl Table<S>) -> Result<(), Lost> {
        if state.phase == Phase::Start {
            self.to_each(state, Moment::FightStart, table)?;
        }
        self.to_each(state, Moment::MeleeStart, table)?;
        let first = state.arena.first();
        if !self.heeds_order && !self.house.hears(Moment::Initiative) && !self.house.hears(Moment::MeleeEnd) {
            state.arena.forget_first();
        }
        self.pass_turn(state, first, table)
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

    /// Gives the turn to the first from `seat` on who can take it. With nobody, it ends the melee.
    #[inline]
    pub(super) fn pass_turn(&self, state: &mut State<S>, mut seat: S, table: &mut impl Table<S>) -> Result<(), Lost> {
        // The search ends when it comes back to where it began, or to the last who was off balance.
        let mut end = seat;
        loop {
            let stance = &mut state.stances[seat];
            let is_off_balance = std::mem::take(&mut stance.off_balance);
            let has_attack = stance.attacks.reaches(seat, 1);
            if has_attack && !is_off_balance {
                self.give_turn(state, seat, table);
                return Ok(());
            }
            stance.sneaking = false;
            seat = state.arena.after(seat).0;
            if has_attack {
                end = seat;
            } else if seat == end {
                return self.end_melee(state, table);
            }
        }
    }

    #[inline(always)]
    fn give_turn(&self, state: &mut State<S>, seat: S, table: &mut impl Table<S>) {
        state.turn = seat;
        state.phase = if self.house.hears(Moment::TurnStart) { Phase::TurnStart } else { Phase::Turn };
        if state.has_attack(seat) && !state.stances[seat].must_struggle() && !state.keeps_hold(seat) {
            state.arena.pick(&self.lineup, seat, table);
            state.arena.face(seat);
        }
    }

    #[inline(never)]
    fn end_melee(&self, state: &mut State<S>, table: &mut impl Table<S>) -> Result<(), Lost> {
        (state.turn, state.phase) = (S::default(), Phase::Initiative);
        self.to_each(state, Moment::MeleeEnd, table)?;
        table.end_round(0);
        self.house.end_round(&mut state.memo);
        // House rules may tally or look when attacks are dealt, which must wait for the next step.
        if self.house.is_empty() {
            self.deal_attacks(state, &mut &self.house);
        } else {
            state.arena.up().iter().for_each(|seat| state.stances[seat].gained = 0);
            if !self.house.hears(Moment::Initiative) {
                state.arena.forget_first();
            }
        }
        Ok(())
    }

    /// Ends an exchange between these two: with a free attack if either is owed one, and else with the turn.
    #[inline(always)]
    pub(super) fn end_turn(&self, state: &mut State<S>, pair: [S; 2], table: &mut impl Table<S>) -> Result<(), Lost> {
        table.status(pair, |seat| self.status(state, seat));
        for [by, other] in [[pair[1], pair[0]], pair].into_iter().filter(|_| !self.house.is_empty()) {
            let target = match state.stances[by].owed {
                None => continue,
                Some((_, CLEAVE)) => state.arena.pick(&self.lineup, by, table),
                Some(_) => Some(other).filter(|&other| state.arena.is_up(other)),
            };
            if let Some(target) = target {
                (state.phase, state.is_free) = (Phase::Free([by, target]), true);
                return Ok(());
            }
            state.stances[by].owed = None;
        }
        (state.first_attack, state.is_free, state.stances[state.turn].sneaking) = (false, false, false);
        self.pass_turn(state, state.arena.after(state.turn).0, table)
    }

    #[inline]
    fn status(&self, state: &State<S>, seat: S) -> String {
        let stance = state.stances[seat];
        let attacks = match stance.attacks.peek() {
            _ if !state.arena.is_up(seat) => "down".to_owned(),
            1 => "1 attack".to_owned(),
            debt @ ..=-1 => format!("owes {}", -debt),
            attacks => format!("{attacks} attacks"),
        };
        format!(
            "{attacks}{}{}{}{}",
            if stance.is_held() { ", held" } else { "" },
            if stance.disarmed { ", disarmed" } else { "" },
            if stance.stun > 0 { ", stunned" } else { "" },
            self.house.status(&state.memo, seat)
        )
    }
}
