//! `tune`: the fewest whole-number edits that meet a scenario's expectations, or make its matchups even.

mod adapt;
mod goal;
mod scope;
mod search;

use indexmap::IndexMap;
use serde::Serialize;

use self::adapt::Trial;
pub use self::adapt::{Adaptation, Adapted};
use self::goal::Goal;
pub use self::goal::Judgement;
pub use self::scope::{Scope, value_at};
use self::search::Search;
use super::judge::Verdict;
use super::lab::{Heading, Lab, Shift, imbalance, imbalance_change, written};
use crate::book::{Excerpt, changed_tables};
use crate::evaluator::Error;
use crate::input::{Edit, Entry};
use crate::scenario::Draft;
use crate::stats::{Confidence, Figure, rounded};
use crate::systems::knobs::Change;

/// What the user lets `tune` do.
pub struct Brief {
    pub scope: Scope,
    pub max_edits: usize,
    /// The matchups in which to check the result with the tactics re-adapted.
    pub adapt: usize,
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
    pub matchups: Vec<Shift>,
    pub adapted: Option<Adapted>,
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

pub fn tune(mut lab: Lab<'_>, brief: &Brief) -> Result<Tune, Error> {
    let goal = Goal::of(lab.scenario)?;
    let changes = brief.scope.changes(&lab)?;
    let confidence = Confidence::among((brief.max_edits + 3) * (goal.figures() + 2));
    let (request, looks) = (lab.request(goal.matchups.len()), brief.max_edits + 2);
    let confirm = |changes: Vec<Change>| -> Result<Trial, Error> {
        let matchups = search::matchups(&lab, &goal, &settings(&changes)).expect("the search plays only valid edits");
        Ok(Trial { odds: lab.evaluator.odds("confirming", &matchups, &request)?, matchups, changes })
    };
    let miss = |trial: &Trial| goal.miss(&trial.odds.iter().map(|odds| odds.outcome).collect::<Vec<_>>());
    let judge = |trial: &Trial| goal.judge(&trial.odds.iter().copied().map(Some).collect::<Vec<_>>(), looks);
    let is_done = |trial: &Trial| miss(trial) <= 0.0 || judge(trial).verdict == Verdict::Pass;

    let (mut trials, mut candidates) = (vec![confirm(Vec::new())?], 0);
    if !is_done(&trials[0]) {
        let mut search = Search::new(&lab, &goal, changes)?;
        candidates = search.size();
        while trials.len() <= brief.max_edits
            && !is_done(&trials[trials.len() - 1])
            && let Some(changes) = search.grow()?
        {
            trials.push(confirm(changes)?);
        }
    }

    let (first, last) = (&trials[0], &trials[trials.len() - 1]);
    let step = |trial: &Trial| Step {
        changes: trial
            .changes
            .iter()
            .map(|it| Printed { words: it.words.clone(), edits: written(&it.settings) })
            .collect(),
        imbalance: imbalance(&trial.odds, confidence),
        change: imbalance_change(&first.odds, &trial.odds, confidence),
        miss: rounded(miss(trial)),
        judgement: judge(trial),
    };
    let steps: Vec<Step> = trials.iter().map(step).collect();
    let tuned = |at: usize| Shift::new(&first.matchups[at], &first.odds[at], &last.odds[at], confidence);
    let matchups = (0..first.matchups.len()).map(tuned).collect();
    let settings = settings(&last.changes);
    let edited = lab.draft.edited(&settings)?;
    let tables = changed_tables(edited.system.name, [&lab.scenario.inputs(), &edited.resolve()?.inputs()]);
    let adapted = adapt::check(&mut lab, &goal, [first, last], brief.adapt, confidence, looks)?;
    trials.iter().for_each(|trial| lab.record(&trial.odds));
    lab.warn_of_draws(&last.odds);
    Ok(Tune {
        heading: lab.finish("tune"),
        goal: goal.titles.clone(),
        from_expectations: goal.is_expected,
        verdict: judge(last).verdict,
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
        // Any other key of a built-in rule would replace that rule, so it must come with all the rest.
        let lines = match table {
            [section, rule] if section.key == "rules" && !["numbers", "moves"].contains(&line.key.as_str()) => {
                rule.node.entries()
            }
            _ => std::slice::from_ref(*line),
        };
        let lines = lines.iter().map(|line| (line.written_key(), line.node.to_string()));
        tables.entry(header.join(".")).or_default().extend(lines);
    }
    tables.sort_keys();
    let table = |(header, mut lines): (String, IndexMap<String, String>)| {
        lines.sort_by(|x, _, y, _| (x.len(), x).cmp(&(y.len(), y)));
        let header = (!header.is_empty()).then(|| format!("[{header}]\n"));
        header.into_iter().chain(lines.iter().map(|(key, value)| format!("{key} = {value}\n"))).collect::<String>()
    };
    tables.into_iter().map(table).collect::<Vec<_>>().join("\n")
}
