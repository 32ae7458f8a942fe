//! What a fighter may choose, and what his tactic can see.

use smallvec::SmallVec;

use super::bout::Bout;
use super::fighter::{Choice, Manoeuvre};
use super::lexicon::{BEFORE_STRIKE, FREE_CHOICE, Number, Var, WHEN_HURT};
use super::moves::Move;
use super::state::{Phase, Progress, State};
use crate::duel::{Action, ActionKind, Seats, Variable, View};
use crate::house::{Housed, Scene, Stage, Unheard};
use crate::systems::arena::{Arena, Seating};

/// The conditions that `advise` tries on each kind of action.
pub const CONDITIONS: &[(ActionKind, &[&str])] = &[
    (
        ActionKind::Move,
        &[
            "safe",
            "safe and cost > 0",
            "me.health * 2 < foe.health",
            "me.health < foe.health",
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

/// All that decides which moves an attacker may make on a foe within his reach.
#[derive(Clone, Copy)]
struct Position {
    are_grappling: bool,
    /// This is an opportunity attack on a foe with less pool.
    may_counter: bool,
    /// The foe grapples someone else.
    foe_is_taken: bool,
}

impl Move {
    #[inline]
    fn is_legal_in(&self, position: Position) -> bool {
        self.effects.grapple == position.are_grappling
            && (position.may_counter || !self.effects.counter)
            && !(position.foe_is_taken && self.effects.takedown)
    }

    /// Whether it is legal whenever `other` is.
    pub(super) fn is_legal_with(&self, other: &Move) -> bool {
        let position = |bits: u8| Position {
            are_grappling: bits & 1 != 0,
            may_counter: bits & 2 != 0,
            foe_is_taken: bits & 4 != 0,
        };
        let mut positions = (0..8).map(position).filter(|it| !(it.are_grappling && it.foe_is_taken));
        !self.may_be_forbidden && positions.all(|position| self.is_legal_in(position) || !other.is_legal_in(position))
    }
}

impl<S: Seating> Bout<S> {
    #[inline]
    pub(super) fn choice(&self, seat: S, action: Action) -> &Choice {
        &self.fighters[seat].repertoire[action]
    }

    #[inline]
    pub(super) fn may_close(&self, state: &State<S>) -> bool {
        state.is_first_action()
            && state.arena.is_apart(state.turn)
            && (state.stances[state.turn].ended_apart || self.readings.pursuit_at_once)
    }

    /// What house rules see while the decider weighs an action.
    #[inline(never)]
    pub(super) fn weighing(&self, state: &State<S>, action: Action) -> Scene<S> {
        let pair = state.pair();
        match (state.phase, self.choice(pair[0], action)) {
            (Phase::Hurt(blow), _) => blow.scene(&state.latest()).turned().choosing(action),
            (Phase::Braced | Phase::Drain(_), _) => state.latest().scene().turned().choosing(action),
            (_, Choice::Move(_)) => Scene::of(pair).attacking(action),
            _ => Scene::of(pair).choosing(action),
        }
    }

    /// The pool that it costs the decider now.
    #[inline(always)]
    pub(super) fn cost(&self, state: &State<S>, action: Action, view: &mut impl View<S>) -> i32 {
        let [seat, _] = state.pair();
        let cost = match self.choice(seat, action) {
            Choice::Move(_) => self.made(state, seat, action).manners[usize::from(state.is_opportunity())].cost,
            Choice::Manoeuvre(Manoeuvre::PowerAttack) => return self.fighters[seat].reckless,
            Choice::Manoeuvre(_) => return 0,
            Choice::Granted(granted) => return granted.cost(),
        };
        if !self.house.modifies(Number::Cost) {
            return cost;
        }
        (cost + self.modifier(state, Number::Cost, &self.weighing(state, action).with(Var::Cost, cost), view)).max(0)
    }

    /// Whether it is legal but for any ban.
    #[inline(always)]
    pub(super) fn is_open(&self, state: &State<S>, action: Action, view: &mut impl View<S>) -> bool {
        let [seat, other] = state.pair();
        let (me, foe) = (&state.stances[seat], &state.stances[other]);
        let (first, in_reach) = (state.is_first_action(), !state.arena.is_apart(seat));
        let on_turn_at = |progress: Progress| state.phase == Phase::Choose && state.progress == progress;
        let can_recover = || in_reach && self.can_regain(state, seat);
        let window = match state.phase {
            Phase::Hurt(_) => Some(WHEN_HURT),
            Phase::Braced => Some(BEFORE_STRIKE),
            _ => None,
        };
        match self.choice(seat, action) {
            Choice::Manoeuvre(Manoeuvre::BounceBack | Manoeuvre::NoBounceBack) => {
                matches!(state.phase, Phase::Drain(_))
            }
            Choice::Manoeuvre(Manoeuvre::NoReaction) => window.is_some(),
            Choice::Granted(granted) => {
                let is_spent =
                    granted.pace() == Some(FREE_CHOICE) && state.spent & self.fighters[seat].bit_of(action) != 0;
                granted.window() == window
                    && (window.is_some() || (first && !is_spent))
                    && self.admits(state, granted, &self.weighing(state, action), view)
            }
            _ if window.is_some() || matches!(state.phase, Phase::Drain(_)) => false,
            Choice::Move(made) => {
                let (are_grappling, may_counter) =
                    (me.partner == Some(other), state.is_opportunity() && foe.pool < me.pool);
                let foe_is_taken = foe.partner.is_some() && !are_grappling;
                in_reach && made.is_legal_in(Position { are_grappling, may_counter, foe_is_taken })
            }
            Choice::Manoeuvre(Manoeuvre::PowerAttack) => on_turn_at(Progress::Start),
            Choice::Manoeuvre(Manoeuvre::Stand) => first && me.prone && me.partner.is_none(),
            Choice::Manoeuvre(Manoeuvre::Observe) => first && can_recover(),
            Choice::Manoeuvre(Manoeuvre::Close) => self.may_close(state),
            Choice::Manoeuvre(Manoeuvre::ToughItOut) => {
                (first || on_turn_at(Progress::AfterMoveAction)) && can_recover()
            }
            Choice::Manoeuvre(Manoeuvre::Disengage) => first && in_reach && !me.prone && me.partner.is_none(),
            Choice::Manoeuvre(Manoeuvre::Retreat) => first && me.partner.is_some() && me.pool > foe.pool,
            Choice::Manoeuvre(Manoeuvre::Rest) => !in_reach,
            Choice::Manoeuvre(Manoeuvre::Pass) => in_reach,
        }
    }

    #[inline(always)]
    pub(super) fn allows(&self, state: &State<S>, action: Action, view: &mut impl View<S>) -> bool {
        let may_be_banned = || self.house.has_bans() && !self.choice(state.pair()[0], action).declines();
        self.is_open(state, action, view)
            && !(may_be_banned() && self.forbids(state, &self.weighing(state, action), view))
    }

    /// Counts the house rules that narrow the decision at hand.
    #[inline]
    pub(super) fn note_forbidden(&self, state: &State<S>, view: &mut impl View<S>) {
        if self.house.forbids_outright() {
            let [me, _] = state.pair();
            let is_open = |&it: &Action| !self.choice(me, it).declines() && self.is_open(state, it, view);
            let open: SmallVec<[Action; 32]> = self.fighters[me].repertoire.actions().filter(is_open).collect();
            self.note_bans(state, me, open.iter().map(|&action| self.weighing(state, action)), view);
        }
    }

    /// A tactic's variable, as the decider sees it when he weighs an action.
    #[inline]
    pub(super) fn weigh(&self, state: &State<S>, variable: Variable, action: Action, view: &mut impl View<S>) -> i32 {
        let (pair @ [seat, _], view) = (state.pair(), &mut Unheard(view));
        match if let Variable::System(own) = variable { Some(Var::numbered(own)) } else { None } {
            Some(Var::Cost) => self.cost(state, action, view),
            Some(Var::Opportunity) => state.is_opportunity().into(),
            Some(Var::Safe) => {
                let provoked = match self.choice(seat, action) {
                    Choice::Move(_) => {
                        self.provoked(state, pair, self.cost(state, action, view), state.is_opportunity())
                    }
                    Choice::Manoeuvre(manoeuvre) => self.provoked_by(state, pair, *manoeuvre),
                    Choice::Granted(_) => Seats::default(),
                };
                provoked.iter().all(|foe| !self.can_answer(state, foe, seat)).into()
            }
            _ => self.sees(state, &self.weighing(state, action), pair, variable),
        }
    }
}
