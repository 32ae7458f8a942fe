//! Dead moves: those whose removal costs best play nothing.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::Seat;
use crate::duel::ActionKind;
use crate::study::best_play::largest_first;
use crate::study::context::{Context, Error};

/// A removal that costs less score than this costs nothing, as far as the solver can tell.
const NOTHING: f64 = 1e-6;

const FALLBACK_DUELS: u64 = 2000;

/// The actions that can each be spared in every one of these matchups, which come with the best reply's score.
/// An action is cleared by the first matchup that needs it, so the small ones go first.
pub fn actions(solved: &[(&Seat, f64)], solver: &Context, context: &Context) -> Result<Vec<String>, Error> {
    context.progress.begin(&format!("{}: dead moves", solved[0].0.entrant().name), solved.len() as u64);
    let (mut known, mut needed) = (IndexSet::new(), IndexSet::new());
    for at in largest_first(solved.iter().map(|(seat, _)| &seat.matchup)).into_iter().rev() {
        let (seat, score) = solved[at];
        let entrant = seat.entrant();
        let usable = entrant.fighter.actions().iter().filter(|it| !entrant.without.contains(&it.name));
        let attacks_and_answers = usable.filter(|it| matches!(it.kind, ActionKind::Move | ActionKind::Reaction));
        let suspects: Vec<String> =
            attacks_and_answers.map(|it| it.name.clone()).filter(|it| !needed.contains(it)).collect();
        known.extend(suspects.iter().cloned());
        let costs = |without: &[String]| -> Result<bool, Error> {
            let engines = solver.engines(&seat.playing_best(without))?;
            // With nothing else that is legal he still makes the system's fallback, so that one was not spared.
            let still_made = || -> Result<bool, Error> {
                let mut worker = engines.sampler()?;
                worker.play(0, 0, FALLBACK_DUELS)?;
                let made = worker.take();
                Ok(without.iter().any(|name| made.fighters[seat.side].actions.contains_key(name)))
            };
            Ok(engines.value().is_some_and(|value| score - seat.score(value) > NOTHING) || still_made()?)
        };
        // If all of them can go at once, so can each.
        if !suspects.is_empty() && costs(&suspects)? {
            let verdicts: Result<Vec<bool>, Error> = suspects.par_chunks(1).with_max_len(1).map(costs).collect();
            needed.extend(suspects.into_iter().zip(verdicts?).filter(|(_, costs)| *costs).map(|(name, _)| name));
        }
        context.progress.advance(1);
    }
    Ok(known.into_iter().filter(|name| !needed.contains(name)).collect())
}
