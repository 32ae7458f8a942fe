//! Whether a tuning survives players who adapt to it.

use serde::Serialize;

use super::goal::{Goal, Judgement};
use crate::duel::Side;
use crate::evaluator::{Error, Odds, Request, if_it_fits};
use crate::scenario::Matchup;
use crate::stats::{Confidence, Figure};
use crate::study::advise::{Seat, better_list};
use crate::study::lab::{Lab, Shift, imbalance, imbalance_change, spread};
use crate::systems::knobs::Change;
use crate::tactic::Tactic;

/// Best play that needs more memory than this also takes too long.
const SOLVED_MEGABYTES: u64 = 200;
/// A search takes far longer than a solution, so fewer matchups get one.
const SOLVED_FOR_ONE_SEARCHED: usize = 8;

/// A set of changes, confirmed.
pub struct Trial {
    pub changes: Vec<Change>,
    pub matchups: Vec<Matchup>,
    pub odds: Vec<Odds>,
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
    pub matchups: Vec<Readapted>,
}

#[derive(Debug, Serialize)]
pub struct Readapted {
    #[serde(flatten)]
    pub scores: Shift,
    pub by: Adaptation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Adaptation {
    BestPlay,
    /// The best priority lists that a search found.
    Search,
}

/// None where there is nothing to check: no edit, no duel, or best play all along.
pub(super) fn check(
    lab: &mut Lab<'_>,
    goal: &Goal,
    trials: [&Trial; 2],
    most: usize,
    confidence: Confidence,
    looks: usize,
) -> Result<Option<Adapted>, Error> {
    let is_scripted =
        |matchup: &Matchup| matchup.is_duel() && matchup.members().any(|it| matches!(it.tactic, Tactic::List(_)));
    let scripted: Vec<usize> = (0..goal.matchups.len()).filter(|&at| is_scripted(&trials[0].matchups[at])).collect();
    let chosen = spread(&scripted, most);
    if chosen.is_empty() || trials[1].changes.is_empty() {
        return Ok(None);
    }
    let request = lab.request(goal.matchups.len());
    let best: Vec<Matchup> = chosen.iter().flat_map(|&at| trials.map(|it| playing_best(&it.matchups[at]))).collect();
    let solved = lab.evaluator.capped(SOLVED_MEGABYTES).evaluate("solving best play", &best, |_, inquiry| {
        inquiry.close();
        if_it_fits(inquiry.odds(&request))
    })?;
    let solved: Vec<Option<[Odds; 2]>> = solved.chunks(2).map(|both| Some([both[0]?, both[1]?])).collect();
    let unsolved: Vec<usize> = chosen.iter().zip(&solved).filter(|it| it.1.is_none()).map(|it| *it.0).collect();
    let searched = spread(&unsolved, most.div_ceil(SOLVED_FOR_ONE_SEARCHED));
    let (mut checked, mut found) = (Vec::new(), Vec::new());
    for (at, solved) in chosen.into_iter().zip(solved) {
        let search = |which: usize| best_lists(&trials[which].matchups[at], lab, &request);
        found.push(match solved {
            Some(both) => (Adaptation::BestPlay, both),
            None if searched.contains(&at) => (Adaptation::Search, [search(0)?, search(1)?]),
            None => continue,
        });
        checked.push(at);
    }
    let [before, after] = [0, 1].map(|which| found.iter().map(|it| it.1[which]).collect::<Vec<Odds>>());
    lab.record(before.iter().chain(&after));
    let mut known = vec![None; goal.matchups.len()];
    checked.iter().zip(&after).for_each(|(&at, &odds)| known[at] = Some(odds));
    let readapted = |(&at, (by, [before, after])): (&usize, &(Adaptation, [Odds; 2]))| Readapted {
        scores: Shift::new(&trials[0].matchups[at], before, after, confidence),
        by: *by,
    };
    Ok(Some(Adapted {
        scripted: trials.map(|trial| imbalance(checked.iter().map(|&at| &trial.odds[at]), confidence)),
        imbalance: [&before, &after].map(|odds| imbalance(odds, confidence)),
        change: imbalance_change(&before, &after, confidence),
        judgement: goal.judge(&known, looks),
        matchups: checked.iter().zip(&found).map(readapted).collect(),
    }))
}

fn playing_best(matchup: &Matchup) -> Matchup {
    let best = Tactic::Optimal { without: Vec::new() };
    Side::BOTH.iter().fold(matchup.clone(), |matchup, &side| matchup.with_each(side, |it| it.playing("optimal", &best)))
}

/// Each side in turn takes the best list that a search finds against the other's.
fn best_lists(matchup: &Matchup, lab: &Lab<'_>, request: &Request) -> Result<Odds, Error> {
    let mut matchup = matchup.clone();
    for side in Side::BOTH {
        let seat = Seat { matchup: matchup.clone(), side };
        let list = better_list(lab.scenario.system(), &[seat], request.seed, lab.evaluator)?;
        matchup = matchup.with(side, matchup.entrant(side).playing("adapted", &Tactic::List(list)));
    }
    Ok(lab.evaluator.odds("confirming", &[matchup], request)?[0])
}
