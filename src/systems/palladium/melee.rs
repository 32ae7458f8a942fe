//! A melee round: attacks per melee, initiative, and whose turn it is.

use super::attack::Attack;
use super::damage::Blow;
use super::fighter::{Choice, Combatant, Opening};
use super::rulings::Readings;
use super::terms::TERMS;
use crate::dice::Dice;
use crate::duel::{Action, ActionName, Bound, BySide, Fight, Lost, Rules, Side, Table, Terms, Variable, View};
use crate::systems::d20;

/// Palladium's rules for two fighters.
#[derive(Clone, Debug, Hash)]
pub struct Melee {
    pub(super) readings: Readings,
    pub(super) fighters: BySide<Combatant>,
    /// Who has the first melee's initiative without a roll.
    opener: Option<Side>,
    /// Rolled for the number of further melees that a stun lasts.
    pub(super) stun_dice: Dice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(super) stances: BySide<Stance>,
    pub(super) phase: Phase,
    /// The duel's first attack is not over.
    pub(super) first_attack: bool,
    /// Who has the next melee's initiative without a roll.
    pub(super) next_opener: Option<Side>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Stance {
    /// The attacks that he has left in this melee. A number below 0 is a debt on the next melee.
    pub attacks: i8,
    pub grip: Grip,
    /// He had a weapon, and has lost it.
    pub disarmed: bool,
    /// Stunned melees left, this one included.
    pub stun: u8,
}

/// What his foe holds him by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Grip {
    #[default]
    Free,
    /// Only his weapon or an arm is caught, and he fights on with the rest.
    Pin,
    /// He can do nothing with his attacks but struggle.
    Entangle,
    /// He can only struggle, and his holder cannot attack either.
    Hold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    Initiative,
    Turn(Side),
    Defend(Attack),
    RollWith(Attack, Blow),
}

impl Stance {
    pub fn is_held(self) -> bool {
        self.grip != Grip::Free
    }

    pub fn must_struggle(self) -> bool {
        matches!(self.grip, Grip::Entangle | Grip::Hold)
    }

    /// Whether a weapon that he carries is in his hand, and free to be used.
    pub fn can_wield(self) -> bool {
        !self.disarmed && self.grip != Grip::Pin
    }

    /// A stunned fighter has no modifier on any d20.
    pub fn modifier(self, bonus: i32) -> i32 {
        if self.stun > 0 { 0 } else { bonus }
    }
}

impl Melee {
    pub(super) fn new(readings: Readings, fighters: BySide<Combatant>) -> Melee {
        let has_opening = |side: Side| fighters[side].opening != Opening::None;
        let opener = Side::BOTH.into_iter().find(|&side| has_opening(side) && !has_opening(side.foe()));
        Melee { readings, fighters, opener, stun_dice: Dice::plain(1, 4) }
    }

    pub(super) fn is_from_behind(&self, state: &State, attacker: Side) -> bool {
        state.first_attack
            && self.opener == Some(attacker)
            && self.fighters[attacker].opening == Opening::Sneak
            && self.readings.sneak_from_behind
    }

    pub(super) fn is_armed(&self, state: &State, side: Side) -> bool {
        self.fighters[side].armed && !state.stances[side].disarmed
    }

    /// Whether he has an attack to lose, or may still borrow one from the next melee.
    pub(super) fn can_lose_attack(&self, state: &State, side: Side) -> bool {
        let limit = if self.readings.may_borrow { -self.fighters[side].attacks } else { 0 };
        i32::from(state.stances[side].attacks) > limit
    }

    fn begin_melee(&self, state: &mut State) {
        for side in Side::BOTH {
            let stance = &mut state.stances[side];
            stance.stun = stance.stun.saturating_sub(1);
            let attacks = if stance.stun > 0 { 1 } else { self.fighters[side].attacks as i8 };
            // A melee ends with his attacks at 0 or below, so adding them takes off his debt.
            stance.attacks = (attacks + stance.attacks).max(0);
        }
        state.phase = Phase::Initiative;
    }

    fn initiative(&self, state: &mut State, table: &mut impl Table) -> Side {
        if let Some(opener) = state.next_opener.take() {
            table.say(opener, || "has the initiative without a roll".to_owned());
            return opener;
        }
        d20::initiative(
            Side::BOTH.map(|side| state.stances[side].modifier(self.fighters[side].initiative)),
            [0; 2],
            table,
        )
    }

    /// Gives the turn to `side` if he has an attack left, else to his foe; with neither, ends the melee.
    pub(super) fn pass_turn(&self, state: &mut State, side: Side, table: &mut impl Table) {
        match [side, side.foe()].into_iter().find(|&side| state.stances[side].attacks > 0) {
            Some(attacker) => state.phase = Phase::Turn(attacker),
            None => {
                table.end_round(0);
                self.begin_melee(state);
            }
        }
    }

    pub(super) fn end_attack(
        &self,
        state: &mut State,
        attacker: Side,
        defender_lost_one: bool,
        table: &mut impl Table,
    ) {
        state.first_attack = false;
        table.status(Side::BOTH, |side| {
            let stance = state.stances[side];
            let attacks = match stance.attacks {
                1 => "1 attack".to_owned(),
                debt @ ..=-1 => format!("owes {}", -debt),
                attacks => format!("{attacks} attacks"),
            };
            format!(
                "{attacks}{}{}{}",
                if stance.is_held() { ", held" } else { "" },
                if stance.disarmed { ", disarmed" } else { "" },
                if stance.stun > 0 { ", stunned" } else { "" }
            )
        });
        self.pass_turn(state, if defender_lost_one { attacker } else { attacker.foe() }, table);
    }
}

impl Fight<Side> for Melee {
    type State = State;

    const TERMS: &'static Terms = &TERMS;

    fn health(&self, side: Side) -> &Dice {
        &self.fighters[side].health
    }

    fn armor(&self, side: Side) -> i32 {
        self.fighters[side].armor.capacity.max()
    }

    fn armor_dice(&self, side: Side) -> Option<&Dice> {
        Some(&self.fighters[side].armor.capacity).filter(|dice| !dice.is_fixed())
    }

    fn actions(&self, side: Side) -> &[ActionName] {
        self.fighters[side].repertoire.names()
    }

    fn open(&self, table: &mut impl Table) -> (State, Side) {
        let mut state = State {
            stances: BySide::default(),
            phase: Phase::Initiative,
            first_attack: true,
            next_opener: self.opener,
        };
        self.begin_melee(&mut state);
        let first = self.initiative(&mut state, table);
        state.phase = Phase::Turn(first);
        (state, first)
    }

    fn is_opening(&self, state: &State) -> bool {
        state.first_attack
    }

    fn decider(&self, state: &State) -> Option<Side> {
        match state.phase {
            Phase::Initiative => None,
            Phase::Turn(side) => {
                let (mine, his) = (state.stances[side], state.stances[side.foe()]);
                (mine.attacks > 0 && !mine.must_struggle() && his.grip != Grip::Hold).then_some(side)
            }
            Phase::Defend(attack) | Phase::RollWith(attack, _) => Some(attack.by.foe()),
        }
    }

    fn foe(&self, state: &State) -> Side {
        state.chooser().foe()
    }

    fn is_legal(&self, state: &State, action: Action, _: &mut impl View) -> bool {
        self.allows(state, action)
    }

    fn fallback(&self, state: &State) -> Action {
        match state.phase {
            Phase::Defend(attack) => self.fighters[attack.by.foe()].no_defence,
            Phase::RollWith(attack, _) => self.fighters[attack.by.foe()].no_roll,
            _ => self.fighters[state.chooser()].punch,
        }
    }

    fn variable(&self, state: &State, variable: Variable, action: Action, _: &mut impl View) -> i32 {
        let Variable::Rule(variable) = variable else { return 0 };
        self.read(state, variable, action)
    }

    fn constant(&self, [side, _]: [Side; 2], variable: Variable, action: Action) -> Option<i32> {
        let Variable::Rule(variable) = variable else { return None };
        self.fixed(side, variable, action)
    }

    fn situation(&self, state: &State) -> &'static str {
        match state.phase {
            Phase::Initiative | Phase::Turn(_) => "attacking",
            Phase::Defend(_) => "defending",
            Phase::RollWith(..) => "taking a blunt blow",
        }
    }

    fn step(&self, state: &mut State, action: Option<Action>, table: &mut impl Table) -> Result<(), Lost> {
        match (state.phase, action) {
            (Phase::Turn(attacker), Some(action)) => return self.declare(state, attacker, action, table),
            (Phase::Defend(attack), Some(action)) => return self.defend(state, attack, action, table),
            (Phase::RollWith(attack, blow), Some(action)) => return self.roll_with(state, attack, blow, action, table),
            (Phase::Turn(side), None) if state.stances[side].attacks <= 0 => self.pass_turn(state, side, table),
            (Phase::Turn(side), None) if state.stances[side].must_struggle() => self.struggle(state, side, table),
            (Phase::Turn(side), None) => self.keep_hold(state, side, table),
            _ => {
                let first = self.initiative(state, table);
                self.pass_turn(state, first, table);
            }
        }
        Ok(())
    }
}

impl Rules for Melee {
    fn widest_roll(&self) -> u64 {
        let widths =
            self.fighters.0.iter().flat_map(|fighter| fighter.repertoire.iter()).map(|(_, choice)| match choice {
                Choice::Move(made) => made.blows().map(Dice::width).product(),
                Choice::Reaction(_) => 1,
            });
        widths.max().unwrap_or(1)
    }

    fn is_node(&self, state: &State) -> bool {
        matches!(state.phase, Phase::Initiative | Phase::Turn(_))
    }

    fn remaining(&self, node: &State) -> i64 {
        let attacks: i64 = node.stances.0.iter().map(|stance| i64::from(stance.attacks)).sum();
        2 * attacks + i64::from(node.phase == Phase::Initiative)
    }

    fn coarsen(&self, node: &State, _bound: Bound) -> State {
        State { first_attack: Side::BOTH.iter().any(|&side| self.is_from_behind(node, side)), ..*node }
    }
}
