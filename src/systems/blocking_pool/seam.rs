//! What the Blocking Pool's rules owe the engines.

use super::bout::Bout;
use super::fighter::Choice;
use super::lexicon::Fact;
use super::state::{Extra, Phase, Progress, State};
use super::terms::{BOUNDS, TERMS};
use crate::dice::Dice;
use crate::duel::{
    Action, ActionName, Bound, Fight, Incident, Look, Lost, Rules, Side, Slates, Table, Terms, Variable, View,
};
use crate::systems::arena::{Arena, Seating};

impl<S: Seating> Fight<S> for Bout<S> {
    type State = State<S>;

    const TERMS: &'static Terms = &TERMS;

    fn incident_name(&self, incident: Incident) -> &str {
        self.house.incident_name(incident).unwrap_or_else(|| TERMS.incident_name(incident))
    }

    fn health(&self, seat: S) -> &Dice {
        &self.fighters[seat].health
    }

    fn armor(&self, _seat: S) -> i32 {
        0
    }

    fn actions(&self, seat: S) -> &[ActionName] {
        self.fighters[seat].repertoire.names()
    }

    fn open(&self, state: &mut State<S>, table: &mut impl Table<S>) -> S {
        self.begin(state, table)
    }

    #[inline]
    fn is_opening(&self, state: &State<S>) -> bool {
        state.first_turn
    }

    #[inline]
    fn decider(&self, state: &State<S>) -> Option<S> {
        let goes_on =
            matches!(state.phase, Phase::TurnStart { .. } | Phase::Dazed | Phase::Waits | Phase::Strike | Phase::Over);
        (!goes_on).then(|| state.pair()[0])
    }

    #[inline]
    fn foe(&self, state: &State<S>) -> S {
        state.pair()[1]
    }

    #[inline]
    fn is_legal(&self, state: &State<S>, action: Action, view: &mut impl View<S>) -> bool {
        self.allows(state, action, view)
    }

    #[inline]
    fn fallback(&self, state: &State<S>) -> Action {
        let [seat, foe] = state.pair();
        let fallbacks = &self.fighters[seat].fallbacks;
        match state.phase {
            Phase::Drain(_) => fallbacks.no_bounce_back,
            Phase::Braced | Phase::Hurt(_) => fallbacks.no_reaction,
            _ if self.may_close(state) => fallbacks.close,
            _ if state.arena.is_apart(seat) => fallbacks.rest,
            _ if state.stances[seat].partner == Some(foe) => fallbacks.grip_limb,
            _ => fallbacks.jab,
        }
    }

    #[inline]
    fn variable(&self, state: &State<S>, variable: Variable, action: Action, view: &mut impl View<S>) -> i32 {
        self.weigh(state, variable, action, view)
    }

    fn constant(&self, pair: [S; 2], variable: Variable, _action: Action) -> Option<i32> {
        match variable {
            Variable::Fact { foe, fact } => self.fixed_fact(pair[usize::from(foe)], Fact::numbered(fact)),
            _ => self.lineup.constant(variable),
        }
    }

    #[inline(always)]
    fn is_over(&self, state: &State<S>) -> bool {
        matches!(state.phase, Phase::Over)
    }

    fn situation(&self, state: &State<S>) -> &'static str {
        match state.phase {
            Phase::Drain(_) => "when hit",
            Phase::Braced => "when attacked",
            Phase::Hurt(_) => "when hurt",
            Phase::Opportunity(_) => "on an opportunity",
            _ if state.arena.is_apart(state.turn) => "while apart",
            _ if state.is_grappling(state.turn) => "in a grapple",
            _ if state.stances[state.turn].prone => "while prone",
            _ => "on his turn",
        }
    }

    #[inline]
    fn step(&self, state: &mut State<S>, action: Option<Action>, table: &mut impl Table<S>) -> Result<(), Lost> {
        if action.is_some() {
            self.note_forbidden(state, table);
        }
        match (state.phase, action) {
            (Phase::Choose, Some(action)) => self.take_turn(state, action, table),
            (Phase::Opportunity(_), Some(action)) => self.take_opportunity(state, action, table),
            (Phase::Hurt(blow), Some(action)) => self.react_when_hurt(state, blow, action, table),
            (Phase::Drain(drain), Some(action)) => self.bounce_back(state, drain, action, table),
            (Phase::Braced | Phase::Strike, reaction) => self.strike(state, reaction, table),
            (Phase::TurnStart { of_round }, _) => self.start_turn(state, of_round, table),
            (phase, _) => {
                if state.arena.is_up(state.turn) {
                    let why = if phase == Phase::Dazed {
                        "is dazed and loses his turn"
                    } else {
                        "finds no foe to get at, and waits"
                    };
                    table.say(state.turn, || why.to_owned());
                }
                self.end_turn(state, table)
            }
        }
    }
}

impl Rules for Bout<Side> {
    fn widest_roll(&self) -> u64 {
        let choices = self.fighters.0.iter().flat_map(|fighter| fighter.repertoire.iter());
        let damages = choices.filter_map(|(_, choice)| Choice::as_move(choice)?.damage.as_ref());
        damages.map(|[_, critical]| critical.dice.width()).max().unwrap_or(1)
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
        !matches!(state.phase, Phase::Hurt(_))
    }

    fn slates<'s>(&self, state: &'s mut State<Side>) -> Option<&'s mut Slates<Side>> {
        self.house.slates(&mut state.memo)
    }

    fn slate_bits(&self) -> u64 {
        self.house.slate_bits()
    }

    fn remaining(&self, node: &State<Side>) -> i64 {
        let progress = match node.progress {
            _ if matches!(node.phase, Phase::TurnStart { .. }) => 0,
            Progress::Start => 1 + node.spent.count_ones(),
            Progress::AfterPowerAttack => 10 + node.spent.count_ones(),
            Progress::Standing => 20,
            Progress::AfterMoveAction => 21,
            Progress::FullAttack(made) => 21 + u32::from(made),
            Progress::Spent => 30,
        };
        let opportunities = node.stances.0.iter().map(|stance| i64::from(stance.opportunities)).sum();
        let strikes = node.attacks.iter().map(|attack| i64::from(attack.strikes_left)).sum();
        let phase = match node.phase {
            Phase::Choose => 0,
            Phase::Drain(_) => 1,
            Phase::Hurt(_) => 2,
            Phase::Strike | Phase::Braced => 3,
            _ => 4,
        };
        // Each of these falls before the one to its left does, so together they read as the digits of one falling number.
        let (is_first, extra) = (node.turn == node.arena.first(), Extra::Over as i64 - node.extra as i64);
        let digits = [is_first.into(), (30 - progress).into(), extra, opportunities, strikes, phase];
        digits.into_iter().fold(0, |number, digit| number << 10 | digit)
    }

    fn forget(&self, node: &mut State<Side>) {
        self.memory.forget(node);
    }

    fn bounds(&self) -> &'static [Bound] {
        if self.readings.floor.is_none() || !self.readings.capped { &BOUNDS } else { &[] }
    }

    fn coarsen(&self, node: &State<Side>, bound: Bound) -> State<Side> {
        self.within(node, bound)
    }

    fn blur(&self, node: &State<Side>) -> State<Side> {
        let [_, narrow, .., wide] = BOUNDS;
        let mut node = self.within(node, Bound { depth: narrow.depth, ..wide });
        // A third opportunity in one round seldom comes, and a last loss only makes one check a little harder.
        for stance in &mut node.stances.0 {
            (stance.opportunities, stance.last_loss) = (stance.opportunities.min(2), 1);
        }
        node
    }
}
