//! What Palladium's rules owe the engines.

use super::fighter::Choice;
use super::lexicon::Moment;
use super::melee::Melee;
use super::state::{Phase, State};
use super::terms::TERMS;
use crate::dice::Dice;
use crate::duel::{
    Action, ActionName, Bound, Fight, Incident, Look, Lost, Rules, Side, Slates, Supply, Table, Terms, Variable, View,
    Vital,
};
use crate::house::Housed;
use crate::systems::arena::{Arena, Seating};

impl<S: Seating> Fight<S> for Melee<S> {
    type State = State<S>;

    const TERMS: &'static Terms = &TERMS;

    fn unit(&self, seat: S, vital: Vital) -> &'static str {
        match vital {
            Vital::Health if self.fighters[seat].mega => "M.D.C.",
            Vital::Health => "S.D.C./H.P.",
            Vital::Armor if self.fighters[seat].armor.mega => "armour M.D.C.",
            Vital::Armor => "armour S.D.C.",
        }
    }

    fn incident_name(&self, incident: Incident) -> &str {
        self.house.incident_name(incident).unwrap_or_else(|| TERMS.incident_name(incident))
    }

    fn health(&self, seat: S) -> &Dice {
        &self.fighters[seat].health
    }

    fn armor(&self, seat: S) -> i32 {
        self.fighters[seat].armor.capacity.max()
    }

    fn armor_dice(&self, seat: S) -> Option<&Dice> {
        Some(&self.fighters[seat].armor.capacity).filter(|dice| !dice.is_fixed())
    }

    fn actions(&self, seat: S) -> &[ActionName] {
        self.fighters[seat].repertoire.names()
    }

    fn open(&self, state: &mut State<S>, table: &mut impl Table<S>) -> S {
        self.begin(state, table)
    }

    #[inline]
    fn is_opening(&self, state: &State<S>) -> bool {
        state.first_attack
    }

    #[inline(always)]
    fn decider(&self, state: &State<S>) -> Option<S> {
        match state.phase {
            Phase::Turn => {
                let (seat, stance) = (state.turn, &state.stances[state.turn]);
                let is_free = !stance.must_struggle() && !state.keeps_hold(seat);
                (state.has_attack(seat) && is_free && state.arena.mark_of(seat).is_some()).then_some(seat)
            }
            Phase::Defend(attack) | Phase::RollWith(attack, _) => Some(attack.target),
            Phase::Start | Phase::Initiative | Phase::TurnStart | Phase::Land(..) | Phase::Free(_) | Phase::Over(_) => {
                None
            }
        }
    }

    #[inline]
    fn foe(&self, state: &State<S>) -> S {
        state.pair()[1]
    }

    #[inline(always)]
    fn is_legal(&self, state: &State<S>, action: Action, view: &mut impl View<S>) -> bool {
        self.allows(state, action, view)
    }

    #[inline]
    fn fallback(&self, state: &State<S>) -> Action {
        match state.phase {
            Phase::Defend(attack) => self.fighters[attack.target].no_defence,
            Phase::RollWith(attack, _) => self.fighters[attack.target].no_roll,
            _ => self.fighters[state.turn].punch,
        }
    }

    fn variable(&self, state: &State<S>, variable: Variable, action: Action, view: &mut impl View<S>) -> i32 {
        self.weigh(state, variable, action, view)
    }

    fn constant(&self, pair: [S; 2], variable: Variable, action: Action) -> Option<i32> {
        self.fixed(pair, variable, action)
    }

    #[inline(always)]
    fn is_over(&self, state: &State<S>) -> bool {
        matches!(state.phase, Phase::Over(_))
    }

    fn situation(&self, state: &State<S>) -> &'static str {
        match state.phase {
            Phase::Defend(_) => "defending",
            Phase::RollWith(attack, _) if self.move_of(state, attack).blunt => "taking a blunt blow",
            Phase::RollWith(..) => "taking a blow",
            _ => "attacking",
        }
    }

    #[inline]
    fn step(&self, state: &mut State<S>, action: Option<Action>, table: &mut impl Table<S>) -> Result<(), Lost> {
        let seat = state.turn;
        if action.is_some() {
            self.note_forbidden(state, table);
        }
        match (state.phase, action) {
            (Phase::Turn, Some(action)) => self.take_turn(state, action, table),
            (Phase::Defend(attack), Some(action)) => self.defend(state, attack, action, table),
            (Phase::RollWith(attack, blow), Some(action)) => self.roll_with(state, attack, blow, action, table),
            (Phase::Turn, None) if !state.has_attack(seat) => self.pass_turn(state, state.arena.after(seat).0, table),
            (Phase::Turn, None) => self.spend_turn(state, table),
            (Phase::Land(attack, one_parried), _) => self.land(state, attack, one_parried, table),
            (Phase::Free(pair), _) => self.free_attack(state, pair, table),
            (Phase::TurnStart, _) => {
                state.phase = Phase::Turn;
                self.at(state, Moment::TurnStart, self.alone(state, seat), table).map(drop)
            }
            (Phase::Over(pair), _) => self.end_turn(state, pair, table),
            (Phase::Start, _) => self.start_melee(state, table),
            _ => self.initiative(state, table),
        }
    }
}

impl Rules for Melee<Side> {
    fn widest_roll(&self) -> u64 {
        let choices = self.fighters.0.iter().flat_map(|fighter| fighter.repertoire.iter());
        let moves = choices.filter_map(|(_, choice)| Choice::as_move(choice));
        moves.map(|made| made.blows().map(Dice::width).product()).max().unwrap_or(1)
    }

    fn looks(&self) -> Vec<Look> {
        self.house.looks()
    }

    fn heals(&self) -> bool {
        self.house.heals()
    }

    fn costliest_rule(&self) -> Option<&str> {
        self.house.costliest_rule()
    }

    fn is_node(&self, state: &State<Side>) -> bool {
        !matches!(state.phase, Phase::Defend(_) | Phase::Land(..) | Phase::RollWith(..))
    }

    fn is_junction(&self, state: &State<Side>) -> bool {
        matches!(state.phase, Phase::Land(..))
    }

    fn slates<'s>(&self, state: &'s mut State<Side>) -> Option<&'s mut Slates<Side>> {
        self.house.slates(&mut state.memo)
    }

    fn supplies<'s>(&self, state: &'s mut State<Side>) -> Option<[&'s mut Supply; 2]> {
        Some(state.stances.0.each_mut().map(|stance| &mut stance.attacks))
    }

    fn slate_bits(&self) -> u64 {
        self.house.slate_bits()
    }

    fn remaining(&self, node: &State<Side>) -> i64 {
        // An attack that a rule gives back is counted as less than the one that he spent to earn it.
        let attacks =
            node.stances.0.iter().map(|stance| i64::from(stance.attacks.peek()) - 2 * i64::from(stance.gained));
        let phase = match node.phase {
            // Its attacks may be yet to be dealt.
            Phase::Start | Phase::Initiative if !self.house.is_empty() => return i64::MAX / 2,
            Phase::Free(_) | Phase::Over(_) => 3,
            Phase::Defend(_) | Phase::Land(..) | Phase::RollWith(..) => 4,
            Phase::Start | Phase::Initiative | Phase::TurnStart => 1,
            Phase::Turn => 0,
        };
        5 * attacks.sum::<i64>() + phase
    }

    fn coarsen(&self, node: &State<Side>, _bound: Bound) -> State<Side> {
        State { first_attack: false, ..node.clone() }
    }
}
