//! The balance report: what `run`, `solve` and `merge` show.
//!
//! A result's tallies become long frames (`tallies`), polars aggregates those into tidy tables (`tidy`, `scores`), and
//! each section reads the tables.

mod endings;
mod findings;
mod house_rules;
mod jumps;
mod meta;
mod moves;
mod schedule;
mod scores;
mod standings;
mod swing;
mod tallies;
mod teams;
#[cfg(test)]
mod tests;
mod tidy;
mod trust;

use super::frame::Frame;
use super::page::{Block, Page, Section};
use super::{json, text};
use crate::study::results::Results;

use scores::Scores;
use tidy::Details;

/// The tidy tables of a result.
pub fn frames(results: &Results) -> Vec<Frame> {
    let scores = Scores::new(results);
    published(&scores, &Details::new(&scores))
}

/// The house rules in force, and how often each fired.
pub fn house_rules_section(results: &Results) -> Section {
    house_rules::section(&schedule::Schedule::new(results))
}

fn published(scores: &Scores, details: &Details) -> Vec<Frame> {
    let frames = [tidy::matchups(scores.results)].into_iter().chain(scores.published());
    frames
        .chain(details.published(scores))
        .chain(teams::frames(scores.results))
        .chain(house_rules::frame(scores))
        .collect()
}

/// `command` is the one that repeats the run. Unless the page `is_whole` it has only what the terminal shows, which
/// takes far less work.
pub fn balance_page(results: &Results, command: &str, is_whole: bool) -> Page {
    let scores = Scores::new(results);
    let (games, has_crowds) = (meta::games(&scores), results.has_crowds());
    let mut page = Page {
        title: results.title.clone(),
        summary: trust::summary(results),
        findings: if has_crowds { teams::findings(&scores) } else { findings::findings(&scores, &games) },
        cautions: trust::cautions(&scores),
        sections: if has_crowds { teams::first_sections(&scores).into() } else { vec![standings::who_leads(&scores)] },
        ..Page::default()
    };
    page.findings.extend(house_rules::finding(&scores));
    page.sections.push(house_rules::section(&scores));
    let mut numbers = Vec::from_iter((!has_crowds).then(|| standings::every_matchup(&scores)));
    if is_whole {
        let details = Details::new(&scores);
        if has_crowds {
            page.sections.extend(teams::further_sections(&scores, &details));
        } else {
            page.sections.extend([
                standings::who_beats_whom(&scores),
                jumps::section(&scores),
                meta::section(&scores, &games),
                endings::section(&scores, &details),
                swing::section(&scores, &details),
                moves::section(&scores, &details),
            ]);
        }
        page.sections.push(trust::section(&scores, command));
        page.frames = published(&scores, &details);
        page.files.push(("result.json".to_owned(), json(results).into()));
        let names: Vec<&str> = page.frames.iter().map(|frame| frame.name).collect();
        let files = format!(
            "Every tally is in result.json. Each run also writes these tidy tables beside it, as CSV and Parquet: {}.",
            text::listed(&names, names.len())
        );
        numbers.extend([Block::Text(files), Block::file("result.json")]);
    }
    page.sections.push(Section::new("The numbers", numbers));
    page
}
