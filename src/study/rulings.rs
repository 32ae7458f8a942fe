//! `rulings`: each ruling flipped in turn, and what that does to the scores and to who beats whom.

use serde::Serialize;

use super::lab::{Conclusion, Heading, Lab, MAX_DRAWS, Shift, compared, names, sides, written};
use crate::duel::Side;
use crate::evaluator::{Error, Odds};
use crate::scenario::Matchup;
use crate::stats::{Confidence, Figure};

#[derive(Debug, Serialize)]
pub struct Flips {
    #[serde(flatten)]
    pub heading: Heading,
    pub matchups: usize,
    /// Those with a clear winner, and those of them that no flip reverses or leaves in doubt.
    pub decided: usize,
    pub robust: usize,
    /// From the largest move down; then, in the system's order, those that move nothing beyond noise.
    pub flips: Vec<Flip>,
}

#[derive(Debug, Serialize)]
pub struct Flip {
    pub ruling: &'static str,
    pub from: String,
    pub to: String,
    /// What the reading that is not the default means.
    pub meaning: &'static str,
    /// As `--set` takes them.
    pub edits: Vec<String>,
    /// Whether the ruling came into play at all.
    pub exercised: bool,
    /// The matchups that surely move.
    pub moved: usize,
    /// The one of those that moves most.
    pub largest: Option<Shift>,
    /// The matchups whose winner surely changes.
    pub reversals: Vec<Shift>,
    /// The matchups that become stalemates.
    pub stalemates: usize,
    pub fighters: Vec<Standing>,
    /// Pairs of fighters, of whom the first surely passes the second in mean score.
    pub overtakes: Vec<(String, String)>,
}

/// A fighter's mean score.
#[derive(Debug, Serialize)]
pub struct Standing {
    pub name: String,
    pub before: Figure,
    pub after: Figure,
    pub change: Figure,
}

pub fn rulings(mut lab: Lab<'_>) -> Result<Flips, Error> {
    let (scenario, mut flips) = (lab.scenario, Vec::new());
    let mut played = scenario.matchups.clone();
    for ruling in scenario.system().rulings {
        let other = scenario.rulings.other(ruling.name);
        let to = ruling.values[usize::from(other.is_none())];
        let settings = [ruling.edit(to)];
        match lab.edited(&settings) {
            Ok(flipped) => {
                played.extend(flipped.matchups);
                flips.push((ruling, other.unwrap_or(ruling.values[0]), to, written(&settings)));
            }
            Err(_) => lab.warn(format!("`{}` is left out: the scenario is not valid under `{to}`", ruling.name)),
        }
    }
    let matchups = &scenario.matchups;
    let odds = lab.odds("flipping rulings", &played)?;
    let (before, after) = odds.split_at(matchups.len());
    lab.warn_of_draws(before);
    let confidence = Confidence::among(2 * (flips.len() + 1) * (matchups.len() + names(matchups).len()));

    let winner = |odds: &Odds| confidence.figure(odds.score(Side::A)).beside(0.5);
    let decided: Vec<usize> = (0..matchups.len()).filter(|&at| winner(&before[at]) != 0).collect();
    let holds = |&&at: &&usize| after.chunks(matchups.len()).all(|after| winner(&after[at]) == winner(&before[at]));
    let robust = decided.iter().filter(holds).count();

    let largest = flips.iter().enumerate().filter_map(|(flip, (ruling, _, to, _))| {
        let conclusion = |at: usize| {
            let both = [at, (flip + 1) * matchups.len() + at];
            let (matchups, odds) = (both.map(|at| &played[at]), both.map(|at| &odds[at]));
            Conclusion { what: format!("{} = {to}", ruling.name), side: Side::A, matchups, odds }
        };
        Conclusion::largest((0..matchups.len()).map(conclusion), confidence)
    });
    lab.recheck(largest.collect())?;

    let flips = flips.into_iter().zip(after.chunks(matchups.len())).map(|((ruling, from, to, edits), after)| {
        let shift = |at: usize| Shift::new(&matchups[at], &before[at], &after[at], confidence);
        let shifts: Vec<Shift> = (0..matchups.len()).map(shift).collect();
        let moved = || shifts.iter().filter(|shift| shift.change.beside(0.0) != 0);
        let fighters = standings(matchups, before, after, confidence);
        Flip {
            ruling: ruling.name,
            from: from.to_owned(),
            to: to.to_owned(),
            meaning: ruling.meaning,
            edits,
            exercised: before.iter().zip(after).any(|(before, after)| !before.went_the_same(after)),
            moved: moved().count(),
            largest: moved().max_by(|x, y| x.change.value.abs().total_cmp(&y.change.value.abs())).cloned(),
            reversals: shifts.iter().filter(|it| it.before.beside(0.5) * it.after.beside(0.5) < 0).cloned().collect(),
            stalemates: before
                .iter()
                .zip(after)
                .filter(|(x, y)| x.outcome.draw <= MAX_DRAWS && y.outcome.draw > MAX_DRAWS)
                .count(),
            overtakes: overtakes(&fighters),
            fighters,
        }
    });
    let mut flips: Vec<Flip> = flips.collect();
    let size = |flip: &Flip| flip.largest.as_ref().map_or(-f64::from(!flip.exercised), |it| it.change.value.abs());
    flips.sort_by(|x, y| size(y).total_cmp(&size(x)));
    Ok(Flips { heading: lab.finish("rulings"), matchups: matchups.len(), decided: decided.len(), robust, flips })
}

pub(super) fn standings(
    matchups: &[Matchup],
    before: &[Odds],
    after: &[Odds],
    confidence: Confidence,
) -> Vec<Standing> {
    let standing = |name: String| {
        let sides = sides(matchups, &name, None);
        let cases = sides.iter().map(|&(at, side)| (&before[at], &after[at], side));
        let [before, after, change] = compared(cases, confidence);
        (!sides.is_empty()).then_some(Standing { name, before, after, change })
    };
    names(matchups).into_iter().filter_map(standing).collect()
}

pub(super) fn overtakes(fighters: &[Standing]) -> Vec<(String, String)> {
    let pairs = fighters.iter().flat_map(|riser| fighters.iter().map(move |other| (riser, other)));
    let passes =
        pairs.filter(|(riser, other)| other.before.outweighs(riser.before) && riser.after.outweighs(other.after));
    passes.map(|(riser, other)| (riser.name.clone(), other.name.clone())).collect()
}
