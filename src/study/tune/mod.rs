//! `tune`: the fewest whole-number edits that meet a scenario's expectations, or make its matchups even.

mod adapt;
mod goal;
mod printable;
mod scope;
mod search;

use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde::Serialize;

use self::adapt::Trial;
pub use self::adapt::{Adaptation, Adapted};
use self::goal::Goal;
pub use self::goal::{Judgement, Standing};
pub use self::printable::Limits;
pub use self::scope::{Scope, value_at};
use self::search::Search;
use super::judge::Verdict;
use super::lab::{Heading, Lab, Shift, imbalance, imbalance_change, written};
use crate::book::{Excerpt, changed_tables};
use crate::evaluator::Error;
use crate::input::{Edit, Entry};
use crate::scenario::{Draft, is_replaced_whole};
use crate::stats::{Confidence, Figure, rounded};
use crate::systems::knobs::Change;

/// What the user lets `tune` do.
pub struct Brief {
    pub scope: Scope,
    pub max_edits: usize,
    /// The matchups in which to check the result with the tactics re-adapted.
    pub adapt: usize,
    pub limits: Limits,
    /// Further variants of the scenario in which the goal must hold, each as its edits.
    pub also: Vec<Vec<Edit>>,
    pub time_limit: Duration,
}

impl Brief {
    pub const EDITS: usize = 6;
    pub const MOST_EDITS: usize = 20;
    pub const ADAPTED: usize = 8;
    pub const SECONDS: u64 = 300;
}

impl Default for Brief {
    fn default() -> Brief {
        Brief {
            scope: Scope::default(),
            max_edits: Brief::EDITS,
            adapt: Brief::ADAPTED,
            limits: Limits::USUAL,
            also: Vec::new(),
            time_limit: Duration::from_secs(Brief::SECONDS),
        }
    }
}

/// The share of the time that the search may take, where re-adapting is to follow.
const SEARCH_SHARE: f64 = 0.8;

/// Why some of the work was left undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    TimeLimit,
    Interrupt,
}

#[derive(Debug, Serialize)]
pub struct Tune {
    #[serde(flatten)]
    pub heading: Heading,
    pub goal: Vec<String>,
    /// Whether the goal is the scenario's expectations.
    pub from_expectations: bool,
    #[serde(serialize_with = "goal::as_goal")]
    pub verdict: Verdict,
    /// Someone follows a list, and the goal was not seen to hold once the fighters had re-adapted.
    pub only_for_scripts: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stop>,
    /// Each expectation of the goal: with no edit, and with those of the last step.
    pub standings: [Vec<Standing>; 2],
    /// Those of the last step, as `--set` takes them. A key that moves to another row takes two.
    pub edits: Vec<String>,
    /// The same, to paste into the scenario.
    pub toml: String,
    /// The same, to apply.
    #[serde(skip)]
    pub settings: Vec<Edit>,
    /// The tables that they change, as a book would print them.
    #[serde(skip)]
    pub tables: Vec<Excerpt>,
    pub max_edits: usize,
    /// The single edits that the search chose among.
    pub candidates: usize,
    /// The best found with no edit, with one, and so on, each confirmed on dice that the search never saw.
    pub steps: Vec<Step>,
    /// With no edit, and with those of the last step.
    pub matchups: Vec<Tuned>,
    pub adapted: Option<Adapted>,
}

#[derive(Debug, Serialize)]
pub struct Tuned {
    #[serde(flatten)]
    pub scores: Shift,
    /// The edits of its variant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Step {
    pub changes: Vec<Printed>,
    /// The mean distance from 50%, and how far it is from that with no edit.
    pub imbalance: Figure,
    pub change: Figure,
    /// The mean distance past the goal's bounds.
    pub miss: f64,
    #[serde(flatten)]
    pub judgement: Judgement,
}

/// One key changed or moved.
#[derive(Debug, Serialize)]
pub struct Printed {
    pub words: String,
    pub edits: Vec<String>,
}

fn settings(changes: &[Change]) -> Vec<Edit> {
    changes.iter().flat_map(|change| change.settings.clone()).collect()
}

/// If the time runs out or the evaluator is cancelled once the scenario has been played, it gives the best found so far.
pub fn tune(mut lab: Lab<'_>, brief: &Brief) -> Result<Tune, Error> {
    let start = Instant::now();
    let deadline = |share: f64| start.checked_add(brief.time_limit.mul_f64(share));
    let goal = Goal::of(lab.scenario, &brief.also)?;
    let changes = brief.scope.changes(&lab)?;
    let confidence = Confidence::among((brief.max_edits + 3) * (goal.aims.len() + 2));
    let (request, looks) = (lab.request(goal.size()), brief.max_edits + 2);
    let confirm = |changes: Vec<Change>| -> Result<Trial, Error> {
        let matchups = goal.matchups(&settings(&changes)).expect("the search plays only valid edits");
        let observed = goal.observe((lab.evaluator, "confirming"), matchups.iter().enumerate(), &request)?;
        Ok(Trial { observed, matchups, changes })
    };
    let miss = |trial: &Trial| goal.miss(&goal.figures(&trial.observed));
    let judge = |trial: &Trial| goal.judge(&trial.known(), looks);
    let is_done = |trial: &Trial| miss(trial) <= 0.0 || judge(trial).verdict == Verdict::Pass;

    let (mut trials, mut candidates, mut untried) = (vec![confirm(Vec::new())?], 0, 0);
    let is_scripted = !adapt::scripted(&goal, &trials[0].matchups).is_empty();
    let is_met_already = is_done(&trials[0]);
    let searching = || -> Result<(), Error> {
        let share = if is_scripted && brief.adapt > 0 { SEARCH_SHARE } else { 1.0 };
        let mut search = Search::new(&lab, &goal, (changes, brief.limits), deadline(share))?;
        (candidates, untried) = (search.size(), search.untried);
        while trials.len() <= brief.max_edits
            && !is_done(&trials[trials.len() - 1])
            && let Some(changes) = search.grow()?
        {
            let trial = confirm(changes)?;
            lab.evaluator.progress.found(&so_far(&trial, judge(&trial)));
            trials.push(trial);
        }
        Ok(())
    };
    let mut is_cut = !is_met_already && unless_stopped(searching())?.is_none();

    let (first, last) = (&trials[0], &trials[trials.len() - 1]);
    let step = |trial: &Trial| Step {
        changes: trial
            .changes
            .iter()
            .map(|it| Printed { words: it.words.clone(), edits: written(&it.settings) })
            .collect(),
        imbalance: imbalance(&trial.odds(), confidence),
        change: imbalance_change(&first.odds(), &trial.odds(), confidence),
        miss: rounded(miss(trial)),
        judgement: judge(trial),
    };
    let steps: Vec<Step> = trials.iter().map(step).collect();
    let tuned = |(at, variant): (usize, Option<String>)| Tuned {
        scores: Shift::new(&first.matchups[at], &first.observed[at].odds, &last.observed[at].odds, confidence),
        variant,
    };
    let matchups = goal.labels().into_iter().enumerate().map(tuned).collect();
    let settings = settings(&last.changes);
    let edited = lab.draft.edited(&settings)?;
    let tables = changed_tables(edited.system.name, [&lab.scenario.inputs(), &edited.resolve()?.inputs()]);
    let evaluator = lab.evaluator.until(deadline(1.0));
    let adapted = adapt::check(&mut lab, (&goal, &evaluator), [first, last], brief.adapt, (confidence, looks));
    let adapted = unless_stopped(adapted)?;
    is_cut |= adapted.is_none() || untried > 0;
    let adapted = adapted.flatten();
    let survives = adapted.as_ref().is_some_and(|it| it.judgement.bounded > 0 && it.judgement.verdict == Verdict::Pass);
    trials.iter().for_each(|trial| lab.record(&trial.odds()));
    lab.warn_of_draws(&last.odds());
    let standings = [first, last].map(|trial| goal.standings(&trial.known(), looks));
    Ok(Tune {
        stopped: is_cut.then(|| if evaluator.is_cancelled() { Stop::Interrupt } else { Stop::TimeLimit }),
        heading: lab.finish("tune"),
        goal: standings[0].iter().map(|it| it.title.clone()).collect(),
        from_expectations: goal.is_expected,
        verdict: judge(last).verdict,
        only_for_scripts: is_scripted && !survives,
        standings,
        edits: written(&settings),
        toml: toml(&edited, &settings),
        settings,
        tables,
        max_edits: brief.max_edits,
        candidates,
        steps,
        matchups,
        adapted,
    })
}

/// An answer, or nothing if the work was stopped.
fn unless_stopped<T>(answer: Result<T, Error>) -> Result<Option<T>, Error> {
    match answer {
        Err(error) if error.is_cancelled() => Ok(None),
        answer => answer.map(Some),
    }
}

/// A line for the log, with all that it takes to make the edits again.
fn so_far(trial: &Trial, Judgement { outside, bounded, .. }: Judgement) -> String {
    let edits = written(&settings(&trial.changes)).join("; ");
    format!("best so far, with {outside} of {bounded} outside the bounds: {edits}")
}

/// Rows are written whole, since a row of a style that extends another replaces its parent's.
fn toml(edited: &Draft, settings: &[Edit]) -> String {
    let mut tables: IndexMap<String, IndexMap<String, String>> = IndexMap::new();
    for setting in settings {
        let mut entries: Vec<&Entry> = Vec::new();
        for key in setting.path.iter().take(3) {
            let table = entries.last().map_or(&edited.root, |entry| &entry.node);
            entries.extend(table.as_table().and_then(|table| table.entry(key)));
        }
        let Some((line, table)) = entries.split_last() else { continue };
        let header: Vec<String> = table.iter().map(|entry| entry.written_key()).collect();
        // What would replace a piece, and not patch it, must come with all the rest of that piece.
        let replaces = |section: &str, piece: &str| match section {
            "rules" => !["numbers", "moves"].contains(&line.key.as_str()),
            "teams" => true,
            _ => is_replaced_whole(edited.system, section, piece),
        };
        let lines = match table {
            [section, piece] if replaces(&section.key, &piece.key) => piece.node.entries(),
            _ => std::slice::from_ref(*line),
        };
        let lines = lines.iter().map(|line| (line.written_key(), line.node.to_string()));
        tables.entry(header.join(".")).or_default().extend(lines);
    }
    tables.sort_keys();
    let table = |(header, mut lines): (String, IndexMap<String, String>)| {
        // A team's order is its seating.
        if !header.starts_with("teams.") {
            lines.sort_by(|x, _, y, _| (x.len(), x).cmp(&(y.len(), y)));
        }
        let header = (!header.is_empty()).then(|| format!("[{header}]\n"));
        header.into_iter().chain(lines.iter().map(|(key, value)| format!("{key} = {value}\n"))).collect::<String>()
    };
    tables.into_iter().map(table).collect::<Vec<_>>().join("\n")
}
