//! What a fighter may choose, and what his tactic can see.

use super::fighter::{Choice, Reaction};
use super::melee::{Melee, Phase, State};
use crate::duel::{Action, Side};
use crate::tactic::Variable;

crate::systems::variables! {
    MyAttacks = "me.attacks",
    FoeAttacks = "foe.attacks",
    MeHeld = "me.held",
    FoeHeld = "foe.held",
    MeStunned = "me.stunned",
    FoeStunned = "foe.stunned",
    Behind = "behind",
    Cost = "cost",
    Strike = "strike",
    Natural = "natural",
    Special = "special",
    Ranged = "ranged",
    Damage = "damage";
    "me.armor" = Variable::Armor { foe: false },
    "foe.armor" = Variable::Armor { foe: true },
}

impl State {
    /// Whose choice it is, where there is one.
    pub(super) fn chooser(&self) -> Side {
        match self.phase {
            Phase::Initiative => Side::A,
            Phase::Turn(side) => side,
            Phase::Defend(attack) | Phase::RollWith(attack, _) => attack.by.foe(),
        }
    }
}

impl Melee {
    pub(super) fn choice(&self, side: Side, action: Action) -> &Choice {
        &self.fighters[side].choices[usize::from(action)]
    }

    /// In attacks.
    pub(super) fn cost(&self, side: Side, action: Action) -> i32 {
        match self.choice(side, action) {
            Choice::Move(made) => made.cost,
            Choice::Reaction(Reaction::Parry) => (!self.fighters[side].trained).into(),
            Choice::Reaction(Reaction::Dodge | Reaction::Entangle) => 1,
            Choice::Reaction(Reaction::Roll) => self.readings.roll_costs_attack.into(),
            Choice::Reaction(Reaction::NoDefence | Reaction::NoRoll) => 0,
        }
    }

    pub(super) fn allows(&self, state: &State, action: Action) -> bool {
        let me = state.chooser();
        let can_pay = || self.cost(me, action) == 0 || self.can_lose_attack(state, me);
        match (state.phase, self.choice(me, action)) {
            (Phase::Turn(_), Choice::Move(made)) => {
                made.cost <= state.stances[me].attacks.into()
                    && !(made.effects.free_hands && state.stances[me.foe()].held)
                    && (made.range.is_some() || self.is_from_behind(state, me))
            }
            (Phase::Defend(attack), Choice::Reaction(reaction)) => {
                let (ranged, held) = (self.move_of(attack).ranged, state.stances[me].held);
                let possible = match reaction {
                    Reaction::Parry => !ranged,
                    Reaction::Dodge => !held,
                    Reaction::Entangle => !ranged && !held,
                    Reaction::NoDefence => true,
                    Reaction::Roll | Reaction::NoRoll => false,
                };
                possible && can_pay()
            }
            (Phase::RollWith(..), Choice::Reaction(Reaction::Roll | Reaction::NoRoll)) => can_pay(),
            _ => false,
        }
    }

    pub(super) fn read(&self, state: &State, variable: u8, action: Action) -> i32 {
        let me = state.chooser();
        let (mine, his) = (state.stances[me], state.stances[me.foe()]);
        let (attack, damage) = match state.phase {
            Phase::Defend(attack) => (Some(attack), 0),
            Phase::RollWith(attack, blow) => (Some(attack), blow.damage),
            Phase::Initiative | Phase::Turn(_) => (None, 0),
        };
        match Var::ALL[usize::from(variable)] {
            Var::MyAttacks => mine.attacks.into(),
            Var::FoeAttacks => his.attacks.into(),
            Var::MeHeld => mine.held.into(),
            Var::FoeHeld => his.held.into(),
            Var::MeStunned => (mine.stun > 0).into(),
            Var::FoeStunned => (his.stun > 0).into(),
            Var::Behind => self.is_from_behind(state, attack.map_or(me, |attack| attack.by)).into(),
            Var::Cost => self.cost(me, action),
            Var::Strike => attack.map_or(0, |attack| attack.total.into()),
            Var::Natural => attack.map_or(0, |attack| attack.natural.into()),
            Var::Special => attack.is_some_and(|attack| self.move_of(attack).effects.special.is_some()).into(),
            Var::Ranged => attack.is_some_and(|attack| self.move_of(attack).ranged).into(),
            Var::Damage => damage,
        }
    }
}
