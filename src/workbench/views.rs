//! What the page shows of a scenario's results: the live views, one matchup, and the files to export.

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use serde_json::json;

use super::bench::Workbench;
use super::lane::Job;
use super::play::Play;
use crate::book::{self, Excerpt};
use crate::duel::Side;
use crate::evaluator::Error;
use crate::input::plain_lines;
use crate::report::book::{as_html, as_markdown, as_section};
use crate::report::chart::Subject;
use crate::report::page::Page;
use crate::report::screens::Screens;
use crate::report::{self, odds};
use crate::scenario::{Matchup, Scenario};
use crate::study::check::Gate;
use crate::study::diff::diff;
use crate::study::extras::extras;
use crate::study::in_force::RuleInForce;
use crate::study::narration::narrate;
use crate::study::results::Results;
use crate::study::spread::middle;

/// A longer narration is cut short.
const NARRATED_LINES: usize = 2000;

/// How wide the charts are to be, in pixels.
#[derive(Clone, Copy, Deserialize)]
pub struct Width(f64);

impl Width {
    pub fn of(self, page: &Page) -> String {
        page.fragment(self.0.clamp(320.0, 1200.0))
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum View {
    Balance,
    Changes,
    Report,
    Book,
    /// Only the standings, above a study.
    Studies,
}

#[derive(Deserialize)]
pub struct Live {
    text: String,
    baseline: Option<String>,
    view: View,
    width: Width,
}

/// Tells a picture for each rough sample, and then the final one.
pub fn live(bench: &Workbench, job: &Job, asked: Live) -> Result<(), Error> {
    let start = |text: &str| Play::new(bench.folder.draft(text)?.resolve()?, &bench.played, &job.evaluator);
    let baseline = asked.baseline.as_deref().filter(|&baseline| baseline != asked.text);
    let (play, baseline) = rayon::join(|| start(&asked.text), || baseline.map(start));
    let (play, mut baseline) = (play?, baseline.transpose());
    let plays = || [&play].into_iter().chain(baseline.iter().flatten());
    bench.played.trim(plays().map(|it| it.scenario.matchups.len()).sum());
    let sizes = plays().map(Play::rough_sizes).find(|sizes| !sizes.is_empty()).unwrap_or_default();
    for rough in sizes.into_iter().map(Some).chain([None]) {
        let mut results = play.results(rough, &job.evaluator)?;
        if rough.is_none() && matches!(asked.view, View::Report) {
            results = for_a_report(results, &play.scenario, job)?;
        }
        // A baseline that cannot be played is no reason to show nothing.
        let earlier = match baseline.as_ref().map(|it| it.as_ref().map(|it| it.results(rough, &job.evaluator))) {
            Ok(Some(Err(error))) if error.is_cancelled() => return Err(error),
            Ok(Some(Err(error))) => {
                baseline = Err(error);
                None
            }
            found => found.ok().flatten().and_then(Result::ok),
        };
        let screens = Screens::new(&results, earlier.as_ref());
        // A small sample would warn that a rare rule never fires.
        let judged = |page: Page| match rough {
            Some(_) => Page { cautions: Vec::new(), ..page },
            None => with_verdict(page, &play.scenario, &results),
        };
        let pages = match (asked.view, &earlier) {
            (View::Balance, _) => {
                let [chart, rest] = screens.balance();
                vec![chart, judged(rest)]
            }
            (View::Changes, Some(earlier)) => vec![screens.changes(&diff(&earlier.into(), &(&results).into()))],
            (View::Report, _) => vec![judged(screens.report(&bench.command("run", &[])))],
            (View::Book, _) => {
                vec![Page { sections: vec![as_section("", &tables(&play.scenario))], ..Page::default() }]
            }
            (View::Changes | View::Studies, _) => Vec::new(),
        };
        job.tell(&json!({ "picture": {
            "html": pages.iter().map(|page| asked.width.of(page)).collect::<String>(),
            "standings": screens.standings(),
            "duels": results.matchups.iter().map(|it| it.duels).min(),
            "fight": results.fight(),
            "is_final": rough.is_none(),
            "baseline_fault": baseline.as_ref().err().map(|error| error.diagnostics().message().to_owned()),
        } }));
    }
    Ok(())
}

/// A report also plays some matchups in other ways, which would delay the charts.
fn for_a_report(results: Results, scenario: &Scenario, job: &Job) -> Result<Results, Error> {
    Ok(Results { extras: extras(scenario, &job.evaluator)?, ..results })
}

fn with_verdict(mut page: Page, scenario: &Scenario, results: &Results) -> Page {
    report::check::add_verdict(&mut page, &Gate::lenient(scenario), results);
    page
}

/// The tables that the scenario's fighters use.
fn tables(scenario: &Scenario) -> Vec<Excerpt> {
    book::used_tables(scenario.system(), &scenario.draft.root, &Vec::from_iter(scenario.pieces()))
}

#[derive(Deserialize)]
pub struct Opened {
    text: String,
    subject: Subject,
    /// Which fight to tell: 0 is that of the scenario's seed.
    fight: u32,
    width: Width,
}

/// The matchup that fits a subject best, with all the others that can be opened from it.
pub fn matchup(bench: &Workbench, job: &Job, asked: Opened) -> Result<(), Error> {
    let scenario = bench.folder.draft(&asked.text)?.resolve()?;
    let names = |it: &Matchup| it.teams.0.each_ref().map(|team| team.name.clone());
    let mut pairs: IndexMap<[String; 2], Vec<&Matchup>> = IndexMap::new();
    scenario.matchups.iter().for_each(|it| pairs.entry(names(it)).or_default().push(it));
    let Subject { fighter, foe, level } = asked.subject;
    let fits =
        |a: &String, b: &String| fighter.as_ref().is_none_or(|it| it == a) && foe.as_ref().is_none_or(|it| it == b);
    let pair = pairs.keys().position(|[a, b]| fits(a, b)).or_else(|| pairs.keys().position(|[a, b]| fits(b, a)));
    let meetings = &pairs[pair.unwrap_or(0)];
    // Where one side has a level of his own, the other's tells the meetings apart.
    let stages = |side: Side| meetings.iter().map(|it| it.teams[side].stage()).collect::<IndexSet<_>>();
    let side = if stages(Side::A).len() < meetings.len() { Side::B } else { Side::A };
    let found = meetings.iter().find(|it| Some(it.teams[side].stage()) == level);
    let matchup = *found.unwrap_or(&meetings[middle(meetings.len())]);

    let mut alone = scenario.clone();
    alone.matchups = vec![matchup.clone()];
    let mut narration = narrate(matchup, scenario.seed.wrapping_add(asked.fight.into()), &job.evaluator)?;
    if narration.lines.len() > NARRATED_LINES {
        narration.lines.splice(NARRATED_LINES.., ["(The rest is left out.)".to_owned()]);
    }
    let told = odds::told(matchup, &RuleInForce::all(&alone), &narration);
    let blocks = matchup.teams.0.iter().flat_map(|team| team.runs()).map(|(it, _)| book::stat_block(&it.sheet()));
    let sheets = Page { sections: vec![as_section("", &Vec::from_iter(blocks))], ..Page::default() };
    let results = Play::new(alone, &bench.played, &job.evaluator)?.results(None, &job.evaluator)?;
    job.tell(&json!({ "matchup": {
        "title": matchup.to_string(),
        "pairs": Vec::from_iter(pairs.keys()),
        "pair": pair.unwrap_or(0),
        "levels": stages(side),
        "level": matchup.teams[side].stage(),
        "html": asked.width.of(&Screens::new(&results, None).matchup()),
        "sheets": asked.width.of(&sheets),
        "narration": plain_lines(&told),
    } }));
    Ok(())
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Report,
    Figures,
    Tables,
    Markdown,
}

#[derive(Deserialize)]
pub struct Export {
    text: String,
    kind: Kind,
}

/// A file for the browser to download.
pub fn export(bench: &Workbench, job: &Job, asked: Export) -> Result<(), Error> {
    let scenario = bench.folder.draft(&asked.text)?.resolve()?;
    let results = || Play::new(scenario.clone(), &bench.played, &job.evaluator)?.results(None, &job.evaluator);
    let (ending, text) = match asked.kind {
        Kind::Report => {
            let results = for_a_report(results()?, &scenario, job)?;
            let page = Screens::new(&results, None).report(&bench.command("run", &[]));
            ("report.html", with_verdict(page, &scenario, &results).html())
        }
        Kind::Figures => ("result.json", report::json(&results()?)),
        Kind::Tables => ("tables.html", as_html(&tables(&scenario))),
        Kind::Markdown => ("tables.md", as_markdown(&tables(&scenario))),
    };
    job.tell(&json!({ "file": { "name": format!("{}-{ending}", scenario.draft.stem()), "text": text } }));
    Ok(())
}
