//! Every matchup of a scenario, sampled or solved.

use super::extras::extras;
use super::outline::Outline;
use super::pairing::Pairing;
use super::results::{MatchupResult, Results};
use crate::duel::Side;
use crate::evaluator::{Error, Evaluator, Inquiry, Request};
use crate::scenario::Scenario;

pub fn play(scenario: &Scenario, request: &Request, evaluator: &Evaluator) -> Result<Results, Error> {
    request.admit(&scenario.matchups)?;
    // The outline comes first, so that the best play which its narration needs is still there to be tallied.
    let outline = Outline::of(scenario, evaluator)?;
    let matchups = evaluator.evaluate("playing", &scenario.matchups, |_, inquiry| {
        inquiry.close();
        result(inquiry, request)
    })?;
    Ok(outline.complete(matchups))
}

/// The same with all that only a report shows, which takes further fights.
pub fn play_for_a_report(scenario: &Scenario, request: &Request, evaluator: &Evaluator) -> Result<Results, Error> {
    // `play` would refuse too, but only after the work on the extras.
    request.admit(&scenario.matchups)?;
    let extras = extras(scenario, evaluator)?;
    Ok(Results { extras, ..play(scenario, request, evaluator)? })
}

/// One of them.
pub fn result(inquiry: &Inquiry<'_>, request: &Request) -> Result<MatchupResult, Error> {
    let (best_play, (tally, basis)) = (inquiry.best_play()?, inquiry.tally(request)?);
    let (who, max_rounds) = (Pairing::of(inquiry.matchup, Side::A), inquiry.matchup.max_rounds);
    Ok(MatchupResult { rough: inquiry.is_rough()?, ..MatchupResult::new(who, max_rounds, &tally, basis, best_play) })
}
