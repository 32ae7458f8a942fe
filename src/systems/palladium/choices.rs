//! What a fighter may choose, and what his tactic can see.

use super::fighter::Choice;
use super::melee::{Grip, Melee, Phase, State};
use super::moves::Move;
use super::reactions::Reaction;
use crate::duel::{Action, ActionKind, Side};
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
    Damage = "damage",
    Blunt = "blunt",
    Twin = "twin",
    Chance = "chance",
    ParryChance = "parry_chance",
    MeArmed = "me.armed",
    FoeArmed = "foe.armed",
    Mean = "mean",
    Range = "range",
    MyHardest = "me.hardest",
    FoeHardest = "foe.hardest",
    MyBare = "me.bare",
    FoeBare = "foe.bare",
    MyMega = "me.mega_armor",
    FoeMega = "foe.mega_armor",
    EntangleHolds = "entangle_holds";
    "me.armor" = Variable::Armor { foe: false },
    "foe.armor" = Variable::Armor { foe: true },
}

/// The conditions that `advise` tries on each kind of action.
pub const CONDITIONS: &[(ActionKind, &[&str])] = &[
    (
        ActionKind::Move,
        &[
            "foe.health > 8",
            "foe.health > 15",
            "foe.health > 30",
            "foe.health <= 8",
            "foe.health <= 20",
            "me.health <= 10",
            "foe.attacks > 0",
            "foe.attacks <= 0",
            "foe.armor > 0",
            "foe.armor == 0",
            "behind",
            "not foe.stunned",
        ],
    ),
    (
        ActionKind::Reaction,
        &[
            "strike <= 8",
            "strike <= 10",
            "strike <= 12",
            "strike <= 14",
            "strike <= 16",
            "chance >= 35",
            "chance >= 50",
            "chance >= 65",
            "cost == 0",
            "special",
            "ranged",
            "me.health <= 10",
            "me.attacks <= 0",
        ],
    ),
];

/// All that decides which moves an attacker may make. The default is the worst for him, but for his attacks.
#[derive(Clone, Copy, Default)]
struct Position {
    attacks: i32,
    has_free_hands: bool,
    can_wield: bool,
    foe_is_armed: bool,
    is_behind: bool,
    /// The foe is no Mega-Damage creature.
    foe_is_mortal: bool,
}

impl Move {
    fn is_legal_in(&self, position: Position) -> bool {
        self.cost <= position.attacks
            && (position.has_free_hands || !self.effects.free_hands)
            && (position.can_wield || !self.armed)
            && (position.foe_is_armed || !(self.effects.disarms && self.effects.harmless))
            && (position.is_behind || self.range.is_some())
            && (position.foe_is_mortal || self.mega || self.effects.special.is_none())
    }

    /// Whether he can make it at every turn of his.
    pub(super) fn is_always_legal(&self) -> bool {
        self.is_legal_in(Position { attacks: 1, ..Position::default() })
    }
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
        &self.fighters[side].repertoire[action]
    }

    /// The attacks that it costs him.
    pub(super) fn cost(&self, side: Side, action: Action) -> i32 {
        match self.choice(side, action) {
            Choice::Move(made) => made.cost,
            Choice::Reaction(reaction) => self.reaction_cost(side, *reaction),
        }
    }

    pub(super) fn allows(&self, state: &State, action: Action) -> bool {
        let me = state.chooser();
        let can_pay = || self.cost(me, action) == 0 || self.can_lose_attack(state, me);
        match (state.phase, self.choice(me, action)) {
            (Phase::Turn(_), Choice::Move(_)) => {
                let (made, mine, his) = (self.made(state, me, action), state.stances[me], state.stances[me.foe()]);
                made.is_legal_in(Position {
                    attacks: mine.attacks.into(),
                    has_free_hands: !his.is_held() && mine.grip != Grip::Pin,
                    can_wield: mine.can_wield(),
                    foe_is_armed: self.is_armed(state, me.foe()),
                    is_behind: self.is_from_behind(state, me),
                    foe_is_mortal: !self.fighters[me.foe()].mega,
                })
            }
            (Phase::Defend(attack), Choice::Reaction(reaction)) => self.answers(state, attack, *reaction) && can_pay(),
            (Phase::RollWith(..), Choice::Reaction(Reaction::Roll | Reaction::NoRoll)) => can_pay(),
            _ => false,
        }
    }

    /// The value of a variable that never changes in this duel.
    pub(super) fn fixed(&self, me: Side, variable: u8, action: Action) -> Option<i32> {
        let made = self.choice(me, action).as_move();
        Some(match Var::ALL[usize::from(variable)] {
            Var::Cost => self.cost(me, action),
            Var::Mean => self.felt_by(me.foe(), made.map_or(0, |made| made.mean_damage() as i32)),
            Var::Range => made.and_then(|made| made.range).map_or(0, |lowest| 21 - lowest),
            Var::MyHardest => self.felt_by(me.foe(), self.fighters[me].hardest),
            Var::FoeHardest => self.felt_by(me, self.fighters[me.foe()].hardest),
            Var::MyBare => self.felt_by(me.foe(), self.fighters[me].bare),
            Var::FoeBare => self.felt_by(me, self.fighters[me.foe()].bare),
            Var::MyMega => self.fighters[me].armor.mega.into(),
            Var::FoeMega => self.fighters[me.foe()].armor.mega.into(),
            Var::EntangleHolds => (!self.readings.entangle_pins).into(),
            _ => return None,
        })
    }

    pub(super) fn read(&self, state: &State, variable: u8, action: Action) -> i32 {
        let me = state.chooser();
        let (mine, his) = (state.stances[me], state.stances[me.foe()]);
        let (attack, damage) = match state.phase {
            Phase::Defend(attack) => (Some(attack), 0),
            Phase::RollWith(attack, blow) => (Some(attack), blow.damage),
            Phase::Initiative | Phase::Turn(_) => (None, 0),
        };
        let incoming = attack.map(|attack| self.move_of(state, attack));
        let chance = |reaction| attack.and_then(|it| self.check_of(state, it, reaction)).map_or(0, |it| it.percent());
        match Var::ALL[usize::from(variable)] {
            Var::MyAttacks => mine.attacks.into(),
            Var::FoeAttacks => his.attacks.into(),
            Var::MeHeld => mine.is_held().into(),
            Var::FoeHeld => his.is_held().into(),
            Var::MeStunned => (mine.stun > 0).into(),
            Var::FoeStunned => (his.stun > 0).into(),
            Var::MeArmed => self.is_armed(state, me).into(),
            Var::FoeArmed => self.is_armed(state, me.foe()).into(),
            Var::Behind => self.is_from_behind(state, attack.map_or(me, |attack| attack.by)).into(),
            Var::Strike => attack.map_or(0, |attack| attack.total),
            Var::Natural => attack.map_or(0, |attack| attack.natural.into()),
            Var::Special => incoming.is_some_and(|made| made.effects.special.is_some()).into(),
            Var::Ranged => incoming.is_some_and(|made| made.ranged).into(),
            Var::Blunt => incoming.is_some_and(|made| made.blunt).into(),
            Var::Twin => incoming.is_some_and(|made| made.twin).into(),
            Var::Damage => damage,
            Var::Chance => match self.choice(me, action) {
                Choice::Reaction(reaction) => chance(*reaction),
                Choice::Move(_) => 0,
            },
            Var::ParryChance => match state.phase {
                Phase::Defend(attack) if self.answers(state, attack, Reaction::Parry) => chance(Reaction::Parry),
                _ => 0,
            },
            _ => self.fixed(me, variable, action).expect("every other variable is fixed"),
        }
    }
}
