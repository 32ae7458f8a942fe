//! Dead moves: those whose removal costs best play nothing.

use indexmap::IndexSet;

use super::seat::Seat;
use crate::duel::ActionKind;
use crate::evaluator::{Error, Evaluator, Request};
use crate::scenario::Matchup;

/// A removal that costs less score than this costs nothing, as far as the solver can tell.
const NOTHING: f64 = 1e-6;

const FALLBACK_DUELS: u64 = 2000;

/// The actions that can each be spared in every one of these matchups, which come with the best reply's score.
/// An action is cleared by the first matchup that needs it, so the small ones go first.
pub fn actions(mut solved: Vec<(&Seat, f64)>, solver: &Evaluator) -> Result<Vec<String>, Error> {
    solver.progress.begin(&format!("{}: dead moves", solved[0].0.entrant().name), solved.len() as u64);
    solved.reverse();
    solved.sort_by_cached_key(|(seat, _)| seat.matchup.size());
    let (mut known, mut needed) = (IndexSet::new(), IndexSet::new());
    for (seat, score) in solved {
        let attacks_and_answers =
            seat.entrant().actions().filter(|it| matches!(it.kind, ActionKind::Move | ActionKind::Reaction));
        let suspects: Vec<String> =
            attacks_and_answers.map(|it| it.name.clone()).filter(|it| !needed.contains(it)).collect();
        known.extend(suspects.iter().cloned());
        // If all of them can go at once, so can each.
        if !suspects.is_empty() && are_missed(seat, score, &[&suspects], solver)?[0] {
            let missed = are_missed(seat, score, &suspects.chunks(1).collect::<Vec<_>>(), solver)?;
            needed.extend(suspects.into_iter().zip(missed).filter(|(_, is_missed)| *is_missed).map(|(name, _)| name));
        }
        solver.progress.advance(1);
    }
    Ok(known.into_iter().filter(|name| !needed.contains(name)).collect())
}

/// For each set of actions, whether best play without it falls short of `score`.
fn are_missed(seat: &Seat, score: f64, sets: &[&[String]], solver: &Evaluator) -> Result<Vec<bool>, Error> {
    let matchups: Vec<Matchup> = sets.iter().map(|without| seat.playing_best(without)).collect();
    solver.quiet().evaluate("", &matchups, |at, inquiry| {
        inquiry.close();
        if inquiry.value()?.is_some_and(|value| score - seat.score(value) > NOTHING) {
            return Ok(true);
        }
        // With nothing else that is legal he still makes the system's fallback, so that one was not spared.
        let made = inquiry.sample(&Request::sample(FALLBACK_DUELS, 0))?;
        Ok(sets[at].iter().any(|name| made.fighters[seat.side].actions.contains_key(name)))
    })
}
