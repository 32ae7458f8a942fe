//! Whether a tuning survives players who adapt to it.

use serde::Serialize;

use super::goal::{Goal, Judgement, Standing};
use crate::duel::Side;
use crate::evaluator::{Error, Evaluator, Odds, if_it_fits};
use crate::scenario::Matchup;
use crate::scenario::expect::Metric;
use crate::stats::{Confidence, Figure};
use crate::study::lab::{Lab, Shift, imbalance, imbalance_change};
use crate::study::observed::Observed;
use crate::study::scripts::{are_twins, both_adapted};
use crate::study::spread::spread;
use crate::systems::knobs::Change;
use crate::tactic::Tactic;

/// Best play is about as quick as adaptive play with up to so many pairs of healths, if it fits in this memory.
const SOLVED_CELLS: u128 = 1000;
const SOLVED_MEGABYTES: u64 = 20;

/// A set of changes, confirmed.
pub struct Trial {
    pub changes: Vec<Change>,
    pub matchups: Vec<Matchup>,
    pub observed: Vec<Observed>,
}

impl Trial {
    pub fn odds(&self) -> Vec<Odds> {
        self.observed.iter().map(|it| it.odds).collect()
    }

    pub fn known(&self) -> Vec<Option<Observed>> {
        self.observed.iter().cloned().map(Some).collect()
    }
}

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
    /// Each expectation in these matchups: before the edits, and after.
    pub standings: [Vec<Standing>; 2],
    pub matchups: Vec<Readapted>,
}

#[derive(Debug, Serialize)]
pub struct Readapted {
    #[serde(flatten)]
    pub scores: Shift,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    pub by: Adaptation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Adaptation {
    BestPlay,
    Adaptive,
    /// Only the side that the goal works against adapts.
    Reply,
}

/// The goal's matchups in which someone follows a list. A loss is about that very list, so its matchups are left out.
pub fn scripted(goal: &Goal, matchups: &[Matchup]) -> Vec<usize> {
    let mut is_open = vec![false; matchups.len()];
    let aims = goal.stated().iter().filter(|aim| aim.metric != Metric::Loss);
    aims.flat_map(|aim| aim.claim.matchups()).for_each(|at| is_open[at] = true);
    (0..matchups.len()).filter(|&at| is_open[at] && matchups[at].teams.0.iter().any(|it| it.is_scripted())).collect()
}

/// Two who differ only in their tactics would be even if both adapted, whatever the edits. A goal on their score is
/// about a way of playing, so this gives the one side that is to adapt: the one that the goal works against.
fn replier(goal: &Goal, at: usize, matchup: &Matchup) -> Option<Side> {
    let is_on_score = |metric| matches!(metric, Metric::Score | Metric::Win);
    let term = goal.terms.iter().find(|it| it.matchup == at && is_on_score(goal.aims[it.aim].metric))?;
    let side = if goal.aims[term.aim].bounds.min.is_some() { term.side.foe() } else { term.side };
    (are_twins(&both_adapted(matchup)) && !are_twins(matchup)).then_some(side)
}

/// None where there is nothing to check: no edit, or nobody who follows a list.
pub(super) fn check(
    lab: &mut Lab<'_>,
    (goal, evaluator): (&Goal, &Evaluator),
    trials: [&Trial; 2],
    most: usize,
    (confidence, looks): (Confidence, usize),
) -> Result<Option<Adapted>, Error> {
    let chosen = spread(&scripted(goal, &trials[0].matchups), most);
    if chosen.is_empty() || trials[1].changes.is_empty() {
        return Ok(None);
    }
    let (request, has_gauge) = (lab.request(goal.size()), lab.scenario.system().terms.gauge.is_some());
    let mut found: Vec<(Adaptation, Vec<Observed>)> = Vec::new();
    evaluator.progress.begin("re-adapting", chosen.len() as u64);
    for &at in &chosen {
        let play = |evaluator: &Evaluator, change: &dyn Fn(&Matchup) -> Matchup| {
            let both = trials.map(|trial| change(&trial.matchups[at]));
            goal.observe((&evaluator.quiet(), ""), both.iter().map(|matchup| (at, matchup)), &request)
        };
        let first = &trials[0].matchups[at];
        let is_small = !has_gauge && first.size().1 <= SOLVED_CELLS;
        found.push(if let Some(side) = replier(goal, at, first) {
            (Adaptation::Reply, play(evaluator, &|matchup| matchup.adapted(side))?)
        } else if is_small && let Some(both) = if_it_fits(play(&evaluator.capped(SOLVED_MEGABYTES), &playing_best))? {
            (Adaptation::BestPlay, both)
        } else {
            (Adaptation::Adaptive, play(evaluator, &both_adapted)?)
        });
        evaluator.progress.advance(1);
    }
    let [before, after] = [0, 1].map(|which| found.iter().map(|it| it.1[which].odds).collect::<Vec<Odds>>());
    lab.record(before.iter().chain(&after));
    let known = [0, 1].map(|which| {
        let mut known = vec![None; goal.size()];
        chosen.iter().zip(&found).for_each(|(&at, (_, both))| known[at] = Some(both[which].clone()));
        known
    });
    let labels = goal.labels();
    let readapted = |(&at, (by, both)): (&usize, &(Adaptation, Vec<Observed>))| Readapted {
        scores: Shift::new(&trials[0].matchups[at], &both[0].odds, &both[1].odds, confidence),
        variant: labels[at].clone(),
        by: *by,
    };
    Ok(Some(Adapted {
        scripted: trials.map(|trial| imbalance(chosen.iter().map(|&at| &trial.observed[at].odds), confidence)),
        imbalance: [&before, &after].map(|odds| imbalance(odds, confidence)),
        change: imbalance_change(&before, &after, confidence),
        judgement: goal.judge(&known[1], looks),
        standings: known.each_ref().map(|known| goal.standings(known, looks)),
        matchups: chosen.iter().zip(&found).map(readapted).collect(),
    }))
}

fn playing_best(matchup: &Matchup) -> Matchup {
    let best = Tactic::Optimal { without: Vec::new() };
    Side::BOTH.iter().fold(matchup.clone(), |matchup, &side| matchup.with_each(side, |it| it.playing("optimal", &best)))
}
