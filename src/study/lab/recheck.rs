//! A study's largest conclusions, played again by fighters who adapt to each side of the change.

use serde::Serialize;

use crate::duel::Side;
use crate::evaluator::{Error, Evaluator, Odds};
use crate::scenario::{Matchup, Scenario};
use crate::stats::{Confidence, Figure};
use crate::study::pairing::Pairing;
use crate::study::scripts::{NOTABLE, QUICK_ROUNDS, are_twins, both_adapted, policies_a_second, quick_odds};

/// What a change does to one side's score in one matchup.
pub struct Conclusion<'a> {
    /// The change, in a few words.
    pub what: String,
    pub side: Side,
    /// Before the change, and after it.
    pub matchups: [&'a Matchup; 2],
    pub odds: [&'a Odds; 2],
}

impl<'a> Conclusion<'a> {
    /// Of one change's effects in several matchups, the largest, if it is beyond noise.
    pub fn largest(all: impl Iterator<Item = Conclusion<'a>>, confidence: Confidence) -> Option<Conclusion<'a>> {
        let is_clear = |it: &Conclusion<'_>| confidence.figure(it.odds[1].gain(it.odds[0], it.side)).beside(0.0) != 0;
        all.filter(is_clear).max_by(|x, y| x.size().total_cmp(&y.size()))
    }

    fn size(&self) -> f64 {
        self.odds[1].gain(self.odds[0], self.side).value.abs()
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Recheck {
    pub what: String,
    #[serde(flatten)]
    pub pairing: Pairing,
    /// The change in `a`'s score with the scenario's tactics, and with adaptive play on both sides.
    pub scripted: Figure,
    pub adaptive: Figure,
    /// The two are surely apart, and by 3 points or more.
    pub differs: bool,
}

/// As many of the largest `conclusions` as take about a second.
pub fn rechecked<'a>(
    scenario: &Scenario,
    mut conclusions: Vec<Conclusion<'a>>,
    evaluator: &Evaluator,
) -> Result<Vec<Recheck>, Error> {
    conclusions.sort_by(|x, y| y.size().total_cmp(&x.size()));
    let adapted = |it: Conclusion<'a>| {
        let matchup = it.matchups[0];
        let is_open = matchup.is_duel() && !matchup.has_optimal() && matchup.teams.0.iter().any(|it| it.is_scripted());
        let adapted = is_open.then(|| it.matchups.map(both_adapted))?;
        // Twins who adapt are even under any rules, and a change of tactic is no change to them.
        let tells = !adapted.iter().all(are_twins) && adapted[0].fingerprint() != adapted[1].fingerprint();
        tells.then_some((it, adapted))
    };
    let chosen: Vec<_> = conclusions.into_iter().filter_map(adapted).take(policies_a_second(scenario) / 2).collect();
    let share = QUICK_ROUNDS / chosen.len().max(1) as f64;
    let matchups = chosen.iter().flat_map(|(_, adapted)| adapted);
    let odds = evaluator.evaluate("re-adapting", matchups, |_, inquiry| quick_odds(inquiry, share, scenario.seed))?;
    let confidence = Confidence::among(3 * chosen.len());
    let recheck = |((it, _), odds): (&(Conclusion<'_>, _), &[Option<Odds>])| {
        let (scripted, adaptive) = (it.odds[1].gain(it.odds[0], it.side), odds[1]?.gain(&odds[0]?, it.side));
        let gap = confidence.figure(adaptive.minus(scripted));
        Some(Recheck {
            what: it.what.clone(),
            pairing: Pairing::of(it.matchups[0], it.side),
            scripted: confidence.figure(scripted),
            adaptive: confidence.figure(adaptive),
            differs: gap.beside(0.0) != 0 && gap.value.abs() >= NOTABLE,
        })
    };
    Ok(chosen.iter().zip(odds.chunks(2)).filter_map(recheck).collect())
}
