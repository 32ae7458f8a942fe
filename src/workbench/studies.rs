//! The studies, each as its command would run it, with the edits that it suggests.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::bench::Workbench;
use super::lane::Job;
use super::views::Width;
use crate::evaluator::Error;
use crate::input::same_name;
use crate::report::escape::flag;
use crate::report::page::Page;
use crate::report::studies::StudyReport;
use crate::report::{self, number};
use crate::scenario::{Edit, Entrant, Scenario};
use crate::study::advise::{Advice, QUICK_MEGABYTES, advise};
use crate::study::lab::Lab;
use crate::study::{check, rulings, sweep, tune, worth};

/// Of a sweep's points, the most even ones are offered.
const OFFERED_POINTS: usize = 3;

#[derive(Deserialize)]
#[serde(tag = "study", rename_all = "lowercase")]
enum Study {
    Worth { fighter: Option<String> },
    Rulings,
    Sweep { range: String },
    Advise { fighter: Option<String> },
    Check,
    Tune { edits: usize, may: Option<String> },
}

#[derive(Deserialize)]
pub struct Asked {
    text: String,
    width: Width,
    #[serde(flatten)]
    study: Study,
}

/// Edits that one click makes.
#[derive(Serialize)]
struct Suggestion {
    title: String,
    effect: String,
    /// As `--set` takes them.
    edits: Vec<String>,
}

pub fn run(bench: &Workbench, job: &Job, asked: Asked) -> Result<(), Error> {
    let scenario = bench.folder.draft(&asked.text)?.resolve()?;
    let (page, suggestions) = answer(bench, job, &scenario, asked.study)?;
    job.tell(&json!({ "study": { "html": asked.width.of(&page), "suggestions": suggestions } }));
    Ok(())
}

fn answer(bench: &Workbench, job: &Job, scenario: &Scenario, study: Study) -> Result<(Page, Vec<Suggestion>), Error> {
    let (evaluator, lab) = (&job.evaluator, Lab::new(scenario, None, &job.evaluator));
    Ok(match study {
        Study::Worth { fighter } => {
            let command = bench.command("worth", &flag("fighter", fighter.as_ref()));
            (worth::worth(lab, fighter.as_slice())?.page(&command), Vec::new())
        }
        Study::Rulings => {
            let record = rulings::rulings(lab)?;
            (record.page(&bench.command("rulings", &[])), flips(&record))
        }
        Study::Sweep { range } => {
            let record = sweep::sweep(lab, &[range.parse()?], None)?;
            (record.page(&bench.command("sweep", &[range])), evenest(&record))
        }
        Study::Advise { fighter } => {
            let fighter = fighter.map(|name| lab.fighter(&name)).transpose()?;
            let wanted = |entrant: &Entrant| fighter.as_ref().is_none_or(|name| entrant.is_called(name));
            let record = advise(scenario, wanted, QUICK_MEGABYTES, evaluator)?;
            let command = bench.command("advise", &flag("fighter", fighter.as_ref()));
            (report::advice::page(&record, &command), better_lists(scenario, &record))
        }
        Study::Check => {
            (report::check::page(&check::check(scenario, true, evaluator)?, &bench.command("check", &[])), Vec::new())
        }
        Study::Tune { edits, may } => {
            let max_edits = edits.clamp(1, tune::Brief::MOST_EDITS);
            let own = [flag("edits", Some(&max_edits.to_string())), flag("may", may.as_ref())].concat();
            let scope = tune::Scope { may: Vec::from_iter(may), ..Default::default() };
            let record = tune::tune(lab, &tune::Brief { scope, max_edits, ..Default::default() })?;
            (record.page(&bench.command("tune", &own)), steps(&record))
        }
    })
}

fn from_even(imbalance: f64) -> String {
    format!("The matchups are then {} points from even, on average.", number::fixed(imbalance * 100.0, 1))
}

fn flips(record: &rulings::Flips) -> Vec<Suggestion> {
    let suggestion = |flip: &rulings::Flip| Suggestion {
        title: format!("Rule that {} is {}", flip.ruling.replace('_', " "), flip.to),
        effect: format!("It moves {}.", number::counted(flip.moved, "matchup")),
        edits: flip.edits.clone(),
    };
    record.flips.iter().filter(|flip| flip.moved > 0).map(suggestion).collect()
}

fn evenest(record: &sweep::Sweep) -> Vec<Suggestion> {
    let mut points = Vec::from_iter(&record.points);
    points.sort_by(|one, other| one.imbalance.value.total_cmp(&other.imbalance.value));
    let suggestion = |point: &sweep::Point| Suggestion {
        title: format!("Set {}", point.edits.join(" and ").replace('=', " to ")),
        effect: from_even(point.imbalance.value).replace("The matchups", "The matchups that it changes"),
        edits: point.edits.clone(),
    };
    points.into_iter().take_while(|point| !point.is_current).take(OFFERED_POINTS).map(suggestion).collect()
}

/// Each step holds all of its edits, so any one can be taken alone.
fn steps(record: &tune::Tune) -> Vec<Suggestion> {
    let suggestion = |step: &tune::Step| Suggestion {
        title: Vec::from_iter(step.changes.iter().map(|it| it.words.as_str())).join("; "),
        effect: from_even(step.imbalance.value),
        edits: step.changes.iter().flat_map(|it| it.edits.clone()).collect(),
    };
    record.steps.iter().filter(|step| !step.changes.is_empty()).map(suggestion).collect()
}

/// Only for a fighter who plays one tactic, and whom the list surely helps.
fn better_lists(scenario: &Scenario, advice: &Advice) -> Vec<Suggestion> {
    let is_one = |name: &str| scenario.entrants.iter().any(|it| it.name == name && same_name(&it.key, name));
    let helped = advice.fighters.iter().filter(|it| is_one(&it.name) && it.list_score.is_above(it.score.interval.1));
    // A mix is a table, and takes no quotes.
    let written =
        |entry: &String| if entry.starts_with("{ mix") { entry.clone() } else { Value::from(&**entry).to_string() };
    let suggestions = helped.map(|it| {
        let path = Edit::none(&["fighters", &it.name, "tactic"]).written_path();
        Suggestion {
            title: format!("Give {} the best list found", it.name),
            effect: format!("His score goes from {} to {}.", it.score.percent(), it.list_score.percent()),
            edits: vec![format!("{path}=[{}]", Vec::from_iter(it.list.iter().map(written)).join(", "))],
        }
    });
    suggestions.collect()
}
