//! Whether a tuning survives players who adapt to it.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::goal::{Goal, Judgement};
use super::{Trial, Tuned};
use crate::duel::{BySide, Side};
use crate::engine::Budget;
use crate::input::Value;
use crate::scenario::{Draft, Matchup};
use crate::study::advise::{Seat, better_list};
use crate::study::context::{Context, Error};
use crate::study::estimate::{Effort, Estimate, Estimator};
use crate::study::lab::{Figure, Lab, Solo, Width, spread};
use crate::tactic::Tactic;

/// Best play that needs more memory than this also takes too long.
const SOLVED_MEGABYTES: u64 = 200;
/// A search takes far longer than a solution, so fewer matchups get one.
const SOLVED_FOR_ONE_SEARCHED: usize = 8;

/// Some of the matchups, with the tactics re-adapted both before the edits and after them.
#[derive(Debug, Serialize)]
pub struct Adapted {
    /// The mean distance from 50% in these matchups, with the scenario's own tactics: before the edits, and after.
    pub scripted: [Figure; 2],
    /// The same with the tactics re-adapted, and the change between the two.
    pub imbalance: [Figure; 2],
    pub change: Figure,
    /// After the edits.
    #[serde(flatten)]
    pub judgement: Judgement,
    pub matchups: Vec<Readapted>,
}

#[derive(Debug, Serialize)]
pub struct Readapted {
    #[serde(flatten)]
    pub scores: Tuned,
    pub by: Adaptation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Adaptation {
    BestPlay,
    /// The best priority lists that a search found.
    Search,
}

/// None where there is nothing to check: no edit, or best play all along.
pub(super) fn check(
    lab: &mut Lab<'_>,
    goal: &Goal,
    trials: [&Trial; 2],
    edited: &Draft,
    most: usize,
    width: Width,
) -> Result<Option<Adapted>, Error> {
    let is_scripted = |matchup: &Matchup| matchup.entrants.0.iter().any(|it| matches!(it.tactic, Tactic::List(_)));
    let scripted: Vec<usize> = (0..goal.matchups.len()).filter(|&at| is_scripted(&trials[0].matchups[at])).collect();
    let chosen = spread(&scripted, most);
    if chosen.is_empty() || trials[1].changes.is_empty() {
        return Ok(None);
    }
    let effort = Effort::of(lab.duels(goal.matchups.len()), lab.scenario.seed);
    let solver = Context { budget: Budget::megabytes(SOLVED_MEGABYTES), ..Context::default() };
    let (solver, drafts, progress) = (Estimator::new(&solver, effort), [&lab.draft, edited], &lab.context.progress);
    progress.begin("solving best play", chosen.len() as u64);
    let solve = |&at: &usize| {
        let one = |which: usize| best_play(&trials[which].matchups[at], drafts[which], &solver);
        let both = one(0).and_then(|before| Ok([before, one(1)?]));
        progress.advance(1);
        match both {
            Err(Error::TooLarge(_)) => Ok(None),
            both => both.map(Some),
        }
    };
    let solved = chosen.par_iter().with_max_len(1).map(solve).collect::<Result<Vec<_>, Error>>()?;
    let unsolved: Vec<usize> = chosen.iter().zip(&solved).filter(|it| it.1.is_none()).map(|it| *it.0).collect();
    let searched = spread(&unsolved, most.div_ceil(SOLVED_FOR_ONE_SEARCHED));
    let (mut checked, mut found) = (Vec::new(), Vec::new());
    for (at, solved) in chosen.into_iter().zip(solved) {
        let search = |which: usize| best_lists(&trials[which].matchups[at], lab, effort);
        found.push(match solved {
            Some(both) => (Adaptation::BestPlay, both),
            None if searched.contains(&at) => (Adaptation::Search, [search(0)?, search(1)?]),
            None => continue,
        });
        checked.push(at);
    }
    let [before, after] = [0, 1].map(|which| found.iter().map(|it| it.1[which]).collect::<Vec<Estimate>>());
    lab.record(&[&before[..], &after].concat());
    let readapted = |(&at, (by, [before, after])): (&usize, &(Adaptation, [Estimate; 2]))| Readapted {
        scores: Tuned::new(&trials[0].matchups[at], before, after, width),
        by: *by,
    };
    Ok(Some(Adapted {
        scripted: trials.map(|trial| width.imbalance(checked.iter().map(|&at| &trial.estimates[at]))),
        imbalance: [&before, &after].map(|estimates| width.imbalance(estimates)),
        change: width.imbalance_change(&before, &after),
        judgement: goal.judge(&|at| Some(after[checked.iter().position(|&other| other == at)?]), width),
        matchups: checked.iter().zip(&found).map(readapted).collect(),
    }))
}

fn best_play(matchup: &Matchup, draft: &Draft, estimator: &Estimator<'_>) -> Result<Estimate, Error> {
    let [a, b] = matchup.entrants.0.each_ref().map(|entrant| {
        let solo = Solo::new(draft, entrant);
        solo.edited(&[solo.set("tactic", Value::text("optimal"))]).map(Arc::new)
    });
    estimator.one(&Matchup { entrants: BySide([a?, b?]), max_rounds: matchup.max_rounds })
}

/// Each side in turn takes the best list that a search finds against the other's.
fn best_lists(matchup: &Matchup, lab: &Lab<'_>, effort: Effort) -> Result<Estimate, Error> {
    let mut matchup = matchup.clone();
    for side in Side::BOTH {
        let seat = Seat { matchup: matchup.clone(), side };
        let list = better_list(lab.scenario.system(), &[seat], effort.seed, lab.context)?;
        matchup = matchup.with(side, matchup.entrants[side].playing("adapted", &Tactic::List(list)));
    }
    Estimator::new(lab.context, effort).one(&matchup)
}
