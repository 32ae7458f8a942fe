//! Whether a tuning survives players who adapt to it.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::goal::{Goal, Judgement};
use super::{Trial, Tuned};
use crate::duel::BySide;
use crate::scenario::{Draft, Matchup};
use crate::study::context::Error;
use crate::study::estimate::{Effort, Estimate, Estimator};
use crate::study::lab::{Figure, Lab, Solo, Width, spread};
use crate::tactic::Tactic;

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
    let estimator = Estimator::new(lab.context, Effort::of(lab.duels(goal.matchups.len()), lab.scenario.seed));
    lab.context.progress.begin("re-adapting the tactics", chosen.len() as u64);
    let drafts = [&lab.draft, edited];
    let both = |&at: &usize| {
        let [before, after] = [0, 1].map(|which| (&trials[which].matchups[at], drafts[which]));
        let found = (Adaptation::BestPlay, [best_play(before, &estimator)?, best_play(after, &estimator)?]);
        estimator.context.progress.advance(1);
        Ok(found)
    };
    let found = chosen.par_iter().with_max_len(1).map(both).collect::<Result<Vec<_>, Error>>()?;
    let [before, after] = [0, 1].map(|which| found.iter().map(|it| it.1[which]).collect::<Vec<Estimate>>());
    lab.record(&[&before[..], &after].concat());
    let readapted = |(&at, (by, [before, after])): (&usize, &(Adaptation, [Estimate; 2]))| Readapted {
        scores: Tuned::new(&trials[0].matchups[at], before, after, width),
        by: *by,
    };
    Ok(Some(Adapted {
        scripted: trials.map(|trial| width.imbalance(chosen.iter().map(|&at| &trial.estimates[at]))),
        imbalance: [&before, &after].map(|estimates| width.imbalance(estimates)),
        change: width.imbalance_change(&before, &after),
        judgement: goal.judge(&|at| Some(after[chosen.iter().position(|&other| other == at)?]), width),
        matchups: chosen.iter().zip(&found).map(readapted).collect(),
    }))
}

fn best_play((matchup, draft): (&Matchup, &Draft), estimator: &Estimator<'_>) -> Result<Estimate, Error> {
    let [a, b] = matchup.entrants.0.each_ref().map(|entrant| {
        let solo = Solo::new(draft, entrant);
        solo.edited(&[solo.set("tactic", "\"optimal\"")]).map(Arc::new)
    });
    estimator.one(&Matchup { entrants: BySide([a?, b?]), max_rounds: matchup.max_rounds })
}
