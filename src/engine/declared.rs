//! Checks, in debug builds, that rules look at the counters only as they have declared.
//!
//! A row is built once for its whole regime. An undeclared look would give it the answer of whichever counters came
//! first, and so wrong numbers that look right.

use super::branches::as_seated;
use super::game::Game;
use super::regime::Regimes;
use crate::duel::{Action, Counter, Counters, Look, Rules, Side, Threshold, Usage, View, Vital};
use crate::tactic::{Player, Reading};

pub fn check<'a, R: Rules>(game: &Game<R>, regimes: &Regimes, looks: impl Iterator<Item = &'a Look>) {
    if cfg!(debug_assertions) {
        for look in looks {
            assert!(regimes.allow(look, &game.duel.full_counters()), "the rules did not declare {look:?}");
        }
    }
}

/// Asks again what is legal, and the variables that the decider's tactic reads of the `chosen` action.
pub fn check_decision<R: Rules>(
    game: &Game<R>,
    regimes: &Regimes,
    state: &R::State,
    chosen: Action,
    counters: &Counters,
) {
    let Some(side) = game.duel.rules.decider(state).filter(|_| cfg!(debug_assertions)) else { return };
    // What is asked only here must not count as a use of the state.
    Usage::of(|| ask_again(game, regimes, state, (side, chosen), counters));
}

fn ask_again<R: Rules>(
    game: &Game<R>,
    regimes: &Regimes,
    state: &R::State,
    (side, chosen): (Side, Action),
    counters: &Counters,
) {
    let (rules, view) = (&game.duel.rules, || Checked { game, regimes, counters: *counters });
    for action in 0..rules.actions(side).len() {
        rules.is_legal(state, action as Action, &mut view());
    }
    let Player::Scripted(script) = &game.duel.players[side] else { return };
    for condition in script.conditions() {
        condition.value(&mut |reading| match reading {
            Reading::Rule(variable) => rules.variable(state, variable, chosen, &mut view()).into(),
            Reading::Counter(_) => 1,
        });
    }
}

struct Checked<'a, R: Rules> {
    game: &'a Game<R>,
    regimes: &'a Regimes,
    counters: Counters,
}

impl<R: Rules> View for Checked<'_, R> {
    fn counter(&mut self, side: Side, vital: Vital) -> i32 {
        check(self.game, self.regimes, [Look::Value(Counter::of(side, vital))].iter());
        self.counters.counter(side, vital)
    }

    fn meets(&mut self, pair: [Side; 2], threshold: &Threshold) -> bool {
        check(self.game, self.regimes, [Look::Threshold(as_seated(pair, threshold))].iter());
        self.counters.meets(pair, threshold)
    }
}
