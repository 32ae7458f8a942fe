//! What a fighter may choose, and what his tactic can see.

use super::bout::{Bout, Moment, Phase, State};
use super::fighter::{Choice, Manoeuvre};
use super::moves::Move;
use crate::duel::{Action, ActionKind, Side};
use crate::tactic::Variable;

crate::systems::variables! {
    MyPool = "me.pool",
    FoePool = "foe.pool",
    Lead = "lead",
    MeProne = "me.prone",
    FoeProne = "foe.prone",
    MyOpportunities = "me.opportunities",
    FoeOpportunities = "foe.opportunities",
    FoeFlatFooted = "foe.flat_footed",
    Grappling = "grappling",
    Apart = "apart",
    Opportunity = "opportunity",
    Cost = "cost",
    Safe = "safe",
    FoePursues = "foe.pursues",
    FoeRecovers = "foe.recovers",
}

/// The conditions that `advise` tries on each kind of action.
pub const CONDITIONS: &[(ActionKind, &[&str])] = &[
    (
        ActionKind::Move,
        &[
            "safe",
            "lead >= cost",
            "lead >= 0",
            "lead < 0",
            "lead < -8",
            "opportunity",
            "not opportunity",
            "safe or opportunity",
            "foe.flat_footed",
            "foe.prone",
            "foe.health <= 5",
            "foe.health <= 12",
            "foe.health > 20",
        ],
    ),
    (
        ActionKind::Manoeuvre,
        &[
            "safe",
            "me.pool < 0",
            "me.pool < 0 and me.level < 6",
            "lead < 0",
            "lead < -4",
            "lead >= 0",
            "foe.flat_footed",
        ],
    ),
    (ActionKind::Reaction, &["me.opportunities > 1", "lead >= 0"]),
];

impl Move {
    /// `may_counter` is whether this is an opportunity attack on a foe with less pool.
    fn is_legal_in(&self, grappling: bool, may_counter: bool) -> bool {
        self.effects.grapple == grappling && (may_counter || !self.effects.counter)
    }

    /// Whether it is legal whenever `other` is.
    pub(super) fn is_legal_with(&self, other: &Move) -> bool {
        let positions = [(false, false), (false, true), (true, false), (true, true)];
        positions.into_iter().all(|(grappling, may_counter)| {
            self.is_legal_in(grappling, may_counter) || !other.is_legal_in(grappling, may_counter)
        })
    }
}

impl State {
    /// Whose choice it is, where there is one.
    pub(super) fn chooser(&self) -> Side {
        match (self.phase, self.attacks.last()) {
            (Phase::Opportunity(side), _) => side,
            (Phase::Drain, Some(attack)) => attack.by.foe(),
            _ => self.turn,
        }
    }

    fn is_opportunity(&self) -> bool {
        matches!(self.phase, Phase::Opportunity(_))
    }

    fn is_first_action(&self) -> bool {
        self.phase == Phase::Choose && matches!(self.moment, Moment::Start | Moment::AfterPowerAttack)
    }
}

impl Bout {
    pub(super) fn choice(&self, side: Side, action: Action) -> &Choice {
        &self.fighters[side].repertoire[action]
    }

    pub(super) fn may_close(&self, state: &State) -> bool {
        state.is_first_action()
            && state.apart
            && (state.stances[state.turn].ended_apart || self.readings.pursuit_at_once)
    }

    pub(super) fn allows(&self, state: &State, action: Action) -> bool {
        let side = state.chooser();
        let (me, foe) = (state.stances[side], state.stances[side.foe()]);
        let (first, in_reach) = (state.is_first_action(), !state.apart);
        let on_turn_at = |moment: Moment| state.phase == Phase::Choose && state.moment == moment;
        let can_recover = in_reach && self.can_regain(state, side);
        match self.choice(side, action) {
            Choice::Manoeuvre(Manoeuvre::BounceBack | Manoeuvre::NoBounceBack) => state.phase == Phase::Drain,
            _ if state.phase == Phase::Drain => false,
            Choice::Move(made) => {
                in_reach && made.is_legal_in(state.grappling, state.is_opportunity() && foe.pool < me.pool)
            }
            Choice::Manoeuvre(Manoeuvre::PowerAttack) => on_turn_at(Moment::Start),
            Choice::Manoeuvre(Manoeuvre::Stand) => first && me.prone && !state.grappling,
            Choice::Manoeuvre(Manoeuvre::Observe) => first && can_recover,
            Choice::Manoeuvre(Manoeuvre::Close) => self.may_close(state),
            Choice::Manoeuvre(Manoeuvre::ToughItOut) => (first || on_turn_at(Moment::AfterMoveAction)) && can_recover,
            Choice::Manoeuvre(Manoeuvre::Disengage) => first && in_reach && !me.prone && !state.grappling,
            Choice::Manoeuvre(Manoeuvre::Retreat) => first && state.grappling && me.pool > foe.pool,
            Choice::Manoeuvre(Manoeuvre::Rest) => state.apart,
            Choice::Manoeuvre(Manoeuvre::Pass) => in_reach,
        }
    }

    pub(super) fn read(&self, state: &State, variable: u8, action: Action) -> i32 {
        let side = state.chooser();
        let (me, foe) = (state.stances[side], state.stances[side.foe()]);
        let (choice, opportunity) = (self.choice(side, action), state.is_opportunity());
        let cost = || match choice {
            Choice::Move(made) => made.manners[usize::from(opportunity)].cost,
            Choice::Manoeuvre(Manoeuvre::PowerAttack) => self.fighters[side].reckless,
            Choice::Manoeuvre(_) => 0,
        };
        match Var::ALL[usize::from(variable)] {
            Var::MyPool => me.pool,
            Var::FoePool => foe.pool,
            Var::Lead => me.pool - foe.pool,
            Var::MeProne => me.prone.into(),
            Var::FoeProne => foe.prone.into(),
            Var::MyOpportunities => me.opportunities.into(),
            Var::FoeOpportunities => foe.opportunities.into(),
            Var::FoeFlatFooted => self.is_flat_footed(state, side.foe()).into(),
            Var::Grappling => state.grappling.into(),
            Var::Apart => state.apart.into(),
            Var::Opportunity => opportunity.into(),
            Var::FoePursues => self.readings.pursuit_at_once.into(),
            Var::FoeRecovers => (self.readings.both_recover && self.can_regain(state, side.foe())).into(),
            Var::Cost => cost(),
            Var::Safe => match choice {
                Choice::Move(_) => (!self.provokes(state, side, cost(), opportunity)).into(),
                Choice::Manoeuvre(manoeuvre) => (!self.manoeuvre_provokes(state, side, *manoeuvre)).into(),
            },
        }
    }
}
