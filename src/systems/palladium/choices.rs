//! What a fighter may choose, and what his tactic can see.

use super::fighter::Choice;
use super::lexicon::{AS_DEFENCE, Fact, Number, Var, WHEN_HURT};
use super::melee::Melee;
use super::moves::{MAX_ATTACKS, Move};
use super::reactions::Reaction;
use super::state::{Attack, Grip, Phase, State};
use crate::duel::{Action, ActionKind, Variable, View};
use crate::house::{Housed, Scene, Stage, Unheard};
use crate::systems::arena::Seating;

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
            "me.health * 2 < foe.health",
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

/// All that decides which moves an attacker may make, but for their cost. The default is the worst for him.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    has_free_hands: bool,
    can_wield: bool,
    foe_is_armed: bool,
    is_behind: bool,
    /// The foe is no Mega-Damage creature.
    foe_is_mortal: bool,
}

impl Move {
    #[inline]
    pub(super) fn is_legal_in(&self, position: Position) -> bool {
        (position.has_free_hands || !self.effects.free_hands)
            && (position.can_wield || !self.armed)
            && (position.foe_is_armed || !(self.effects.disarms && self.effects.harmless))
            && (position.is_behind || self.range.is_some())
            && (position.foe_is_mortal || self.mega || self.effects.special.is_none())
    }

    /// Whether he can make it at every turn of his.
    pub(super) fn is_always_legal(&self) -> bool {
        self.cost <= 1 && !self.may_be_forbidden && self.is_legal_in(Position::default())
    }
}

impl<S: Seating> Melee<S> {
    #[inline]
    pub(super) fn choice(&self, seat: S, action: Action) -> &Choice {
        &self.fighters[seat].repertoire[action]
    }

    #[inline(always)]
    pub(super) fn position(&self, state: &State<S>, [me, foe]: [S; 2], is_behind: bool) -> Position {
        let mine = &state.stances[me];
        Position {
            has_free_hands: mine.holding == 0 && mine.grip != Grip::Pin,
            can_wield: mine.can_wield(),
            foe_is_armed: self.is_armed(state, foe),
            is_behind,
            foe_is_mortal: !self.fighters[foe].mega,
        }
    }

    /// The attack that the decider answers, with its damage once that is known.
    #[inline]
    fn incoming(state: &State<S>) -> Option<(Attack<S>, i32)> {
        match state.phase {
            Phase::Defend(attack) => Some((attack, 0)),
            Phase::RollWith(attack, blow) => Some((attack, blow.damage)),
            _ => None,
        }
    }

    /// What house rules see while the decider weighs an action.
    #[inline(never)]
    pub(super) fn weighing(&self, state: &State<S>, action: Action) -> Scene<S> {
        let pair = state.pair();
        match (Self::incoming(state), self.choice(pair[0], action)) {
            (Some((attack, damage)), _) => attack.scene().turned().with(Var::Damage, damage).choosing(action),
            (None, Choice::Move(_)) => Attack::new(pair, action).scene(),
            (None, _) => Scene::of(pair).choosing(action),
        }
    }

    /// The attacks that it costs him before any house rule.
    #[inline(always)]
    fn listed_cost(&self, seat: S, action: Action) -> i32 {
        match self.choice(seat, action) {
            Choice::Move(made) => made.cost,
            Choice::Reaction(reaction) => self.reaction_cost(seat, *reaction),
            Choice::Granted(granted) => granted.cost(),
        }
    }

    /// The attacks that it costs the decider now.
    #[inline(always)]
    pub(super) fn cost(&self, state: &State<S>, me: S, action: Action, view: &mut impl View<S>) -> i32 {
        let is_listed = !self.house.modifies(Number::Cost) || self.choice(me, action).declines();
        if is_listed { self.listed_cost(me, action) } else { self.modified_cost(state, me, action, view) }
    }

    #[inline(never)]
    fn modified_cost(&self, state: &State<S>, me: S, action: Action, view: &mut impl View<S>) -> i32 {
        let listed = self.listed_cost(me, action);
        let more = self.modifier(state, Number::Cost, &self.weighing(state, action).with(Var::Cost, listed), view);
        (listed + more).clamp((state.phase == Phase::Turn).into(), MAX_ATTACKS)
    }

    /// Whether it is of the decision at hand, and open to him but for its cost and any ban.
    #[inline(always)]
    fn is_open(&self, state: &State<S>, action: Action, view: &mut impl View<S>) -> bool {
        let pair @ [me, _] = state.pair();
        match (state.phase, self.choice(me, action)) {
            (Phase::Turn, Choice::Move(_)) => {
                let made = self.made(state, me, action);
                made.is_legal_in(self.position(state, pair, made.range.is_none() && self.is_from_behind(state, pair)))
            }
            (Phase::Defend(attack), Choice::Reaction(reaction)) => self.answers(state, attack, *reaction),
            (Phase::RollWith(attack, _), Choice::Reaction(Reaction::Roll)) => self.can_roll_with(state, attack),
            (Phase::RollWith(..), Choice::Reaction(Reaction::NoRoll)) => true,
            (phase, Choice::Granted(granted)) => {
                let window = match phase {
                    Phase::Defend(_) => Some(AS_DEFENCE),
                    Phase::RollWith(..) => Some(WHEN_HURT),
                    _ => None,
                };
                granted.window() == window
                    && !(state.is_free && granted.has_deed())
                    && self.admits(state, granted, &self.weighing(state, action), view)
            }
            _ => false,
        }
    }

    #[inline(always)]
    pub(super) fn allows(&self, state: &State<S>, action: Action, view: &mut impl View<S>) -> bool {
        if !self.is_open(state, action, view) {
            return false;
        }
        let [me, _] = state.pair();
        let cost = self.cost(state, me, action, &mut Unheard(view));
        let can_pay = match state.phase {
            Phase::Turn => state.stances[me].attacks.reaches(me, cost),
            _ => cost == 0 || cost <= self.attacks_to_lose(state, me, cost),
        };
        let may_be_banned = self.house.has_bans() && !self.choice(me, action).declines();
        can_pay && !(may_be_banned && self.forbids(state, &self.weighing(state, action), view))
    }

    /// Counts the house rules that narrow the decision at hand.
    #[inline]
    pub(super) fn note_forbidden(&self, state: &State<S>, view: &mut impl View<S>) {
        if self.house.forbids_outright() {
            let [me, _] = state.pair();
            let is_open = |&it: &Action| !self.choice(me, it).declines() && self.is_open(state, it, view);
            let open: smallvec::SmallVec<[Action; 32]> =
                self.fighters[me].repertoire.actions().filter(is_open).collect();
            self.note_bans(state, me, open.iter().map(|&action| self.weighing(state, action)), view);
        }
    }

    /// The value of a variable that never changes for the first of the `pair` against the second.
    pub(super) fn fixed(&self, pair: [S; 2], variable: Variable, action: Action) -> Option<i32> {
        let [me, foe] = pair;
        let made = self.choice(me, action).as_move();
        match variable {
            Variable::Fact { foe: is_foes, fact } => {
                self.fixed_fact(if is_foes { [foe, me] } else { pair }, Fact::numbered(fact))
            }
            Variable::System(variable) => match Var::numbered(variable) {
                Var::Cost if !self.house.modifies(Number::Cost) => Some(self.listed_cost(me, action)),
                Var::Mean => Some(self.felt_by(foe, made.map_or(0, |made| made.mean_damage() as i32))),
                Var::Range => Some(made.and_then(|made| made.range).map_or(0, |lowest| 21 - lowest)),
                Var::EntangleHolds => Some((!self.readings.entangle_pins).into()),
                Var::KnockoutWins => Some((!self.readings.knockout_stuns).into()),
                _ => None,
            },
            _ => self.lineup.constant(variable),
        }
    }

    /// A tactic's variable, as the decider sees it when he weighs an action.
    pub(super) fn weigh(&self, state: &State<S>, variable: Variable, action: Action, view: &mut impl View<S>) -> i32 {
        let (pair @ [me, _], incoming, view) = (state.pair(), Self::incoming(state), &mut Unheard(view));
        let mut chance = |reaction, action| {
            incoming
                .and_then(|(it, _)| self.check_of(state, it, reaction, action, view))
                .map_or(0, |check| check.percent())
        };
        let Variable::System(own) = variable else {
            return self.sees(state, &self.weighing(state, action), pair, variable);
        };
        match (Var::numbered(own), state.phase, self.choice(me, action)) {
            (Var::Chance, _, Choice::Reaction(reaction)) => chance(*reaction, action),
            (Var::ParryChance, Phase::Defend(attack), _) if self.answers(state, attack, Reaction::Parry) => {
                chance(Reaction::Parry, self.fighters[me].parrying)
            }
            (Var::Chance | Var::ParryChance, ..) => 0,
            (Var::Cost, ..) => self.cost(state, me, action, view),
            (Var::Mean | Var::Range, ..) => self.fixed(pair, variable, action).expect("these never change"),
            // The words for an attack describe the one that he answers, and are 0 on his own turn.
            (_, Phase::Turn, _) => self.read(state, &Scene::of(pair), pair, variable),
            _ => self.read(state, &self.weighing(state, action), pair, variable),
        }
    }
}
