//! The audit of a scenario's tactics: what a few of its fighters would gain by adapting to their foes.
//!
//! The matchups and the duels depend on the scenario alone, and take about a second.

mod record;

use indexmap::IndexMap;

use self::record::Audited;
pub use self::record::{Audit, Gain};
use super::lineup::Scored;
use super::pairing::Pairing;
use super::scripts::{QUICK_ROUNDS, edits_to_adapt, policies_a_second, quick_odds};
use super::spread::spread;
use crate::duel::Side;
use crate::evaluator::{Error, Evaluator, Odds, Request, if_it_fits};
use crate::scenario::{Matchup, Scenario};

/// The lists play this many times as many duels as adaptive play, being that much quicker.
const LIST_SPEED: u64 = 4;

/// It leaves out crowds, and duels against best play, which would have to be solved again.
pub fn audit(scenario: &Scenario, evaluator: &Evaluator) -> Result<Audit, Error> {
    let mut careers: IndexMap<&str, Vec<(&Matchup, Side)>> = IndexMap::new();
    for matchup in scenario.matchups.iter().filter(|it| it.is_duel() && !it.has_optimal()) {
        let is_mirror = matchup.teams[Side::A].name == matchup.teams[Side::B].name;
        for side in
            Side::BOTH.into_iter().take(if is_mirror { 1 } else { 2 }).filter(|&it| matchup.teams[it].is_scripted())
        {
            careers.entry(&matchup.teams[side].name).or_default().push((matchup, side));
        }
    }
    let sides = careers.values().map(Vec::len).sum();
    let chosen = chosen(careers.into_values().collect(), policies_a_second(scenario));
    let adapted: Vec<Matchup> = chosen.iter().map(|&(matchup, side)| matchup.adapted(side)).collect();
    let share = QUICK_ROUNDS / chosen.len().max(1) as f64;
    let adaptive = evaluator.evaluate("auditing tactics", &adapted, |_, it| quick_odds(it, share, scenario.seed))?;
    let listed = evaluator.quiet().evaluate("", chosen.iter().map(|it| it.0), |at, inquiry| {
        let Some(duels) = adaptive[at].and_then(|odds| odds.basis.duels()) else { return Ok(None) };
        if_it_fits(inquiry.odds(&Request::cheaper(LIST_SPEED * duels, scenario.seed)))
    })?;
    let audited = |(at, &(matchup, side)): (usize, &(&Matchup, Side))| {
        let scored = |odds: Odds| (Scored::of(&odds, side), odds.basis.duels().unwrap_or(0));
        Some(Audited {
            pairing: Pairing::of(matchup, side),
            tactic: matchup.entrant(side).tactic_name.clone(),
            listed: scored(listed[at]?),
            adaptive: scored(adaptive[at]?),
            edits: edits_to_adapt(scenario, [matchup.entrant(side)]),
        })
    };
    Ok(Audit { sides, tried: chosen.iter().enumerate().filter_map(audited).collect() })
}

/// Equally many of each career, or one each of as many as there is room for. Each career is entered at a place of its
/// own, so that the levels differ.
fn chosen<T: Clone>(careers: Vec<Vec<T>>, most: usize) -> Vec<T> {
    let careers = spread(&careers, most);
    let each = most / careers.len().max(1);
    let picks = careers.iter().enumerate().flat_map(|(at, career)| {
        let count = each.min(career.len());
        let steps = count * careers.len();
        (0..count).map(move |step| career[(2 * (step * steps / count + at) + 1) * career.len() / (2 * steps)].clone())
    });
    picks.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_choice_is_bounded_and_spread_over_fighters_and_levels() {
        let careers =
            |count: usize| Vec::from_iter((0..count).map(|at| Vec::from_iter((0..8).map(|level| (at, level)))));
        assert_eq!(chosen(careers(2), 4), [(0, 1), (0, 5), (1, 3), (1, 7)]);
        assert_eq!(chosen(careers(100), 2), [(25, 2), (75, 6)]);
        assert_eq!(chosen(vec![vec![1], vec![2]], 8), [1, 2]);
    }
}
