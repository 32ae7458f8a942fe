//! The balance report: what `run`, `solve` and `merge` show.
//!
//! A result's tallies become long frames (`tallies`), polars aggregates those into tidy tables (`tidy`, `scores`), and
//! each section reads the tables.

mod big_moves;
mod endings;
mod findings;
mod house_rules;
mod jumps;
mod meta;
mod moves;
mod outline;
mod schedule;
mod scores;
pub mod screens;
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
    let details = is_whole.then(|| Details::new(&scores));
    let mut page = outline::page(&scores, details.as_ref(), command);
    if let Some(details) = details {
        page.frames = published(&scores, &details);
        page.files.push(("result.json".to_owned(), json(results).into()));
        let names: Vec<&str> = page.frames.iter().map(|frame| frame.name).collect();
        let files = format!(
            "Every tally is in result.json. Each run also writes these tidy tables beside it, as CSV and Parquet: {}.",
            text::listed(&names, names.len())
        );
        let numbers = page.sections.last_mut().expect("the numbers come last");
        numbers
            .blocks
            .push(Block::folded("Files for your own analysis", [Block::Text(files), Block::file("result.json")]));
    }
    page
}
