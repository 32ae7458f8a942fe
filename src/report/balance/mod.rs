//! The balance report: what `run`, `solve` and `merge` show.
//!
//! A result's tallies become tidy frames (`tidy`), and all else is read from those.

mod endings;
mod estimate;
mod field;
mod findings;
mod jumps;
mod meta;
mod moves;
mod schedule;
mod standings;
mod swing;
#[cfg(test)]
mod tests;
mod tidy;
mod trust;

use super::frame::Frame;
use super::page::{Block, Page, Section, bullets};
use super::{json, text};
use crate::study::results::Results;

use field::Field;
use schedule::Schedule;
use tidy::Details;

/// The tidy tables of a result.
pub fn frames(results: &Results) -> Vec<Frame> {
    let schedule = Schedule::new(results);
    all_frames(&Field::new(&schedule), Details::new(&schedule))
}

fn all_frames(field: &Field, details: Details) -> Vec<Frame> {
    let Details { endings, rounds, actions, distributions, gauge, fighters } = details;
    let main = [field.matchups.clone(), standings::frame(field), field.sides.clone()];
    let all = main.into_iter().chain([endings, rounds, actions, distributions, gauge, fighters]);
    all.filter(|frame| frame.name != "gauge" || field.results.gauge.is_some()).collect()
}

/// The whole report. `command` is the one that repeats the run.
pub fn balance_page(results: &Results, command: &str) -> Page {
    let schedule = Schedule::new(results);
    let (field, details) = (Field::new(&schedule), Details::new(&schedule));
    let games = meta::games(&field);
    let mut sections = vec![
        standings::who_leads(&field),
        standings::who_beats_whom(&field),
        jumps::section(&field),
        meta::section(&field, &games),
        endings::section(&field, &details),
        swing::section(&field, &details),
        moves::section(&field, &details),
        trust::section(&field, command),
    ];
    let frames = all_frames(&field, details);
    sections.push(data_section(&field, &frames));
    Page {
        title: results.title.clone(),
        summary: trust::summary(results),
        verdict: None,
        findings: findings::findings(&field, &games),
        cautions: trust::cautions(&field),
        sections,
        frames,
        files: vec![("result.json".to_owned(), json(results).into())],
    }
}

/// The standings and the findings, in lines that each end in a newline.
pub fn balance_terminal(results: &Results) -> String {
    let schedule = Schedule::new(results);
    let field = Field::new(&schedule);
    let heading = format!("{}\n{}\n", text::plain(&results.title), text::plain(&trust::summary(results)));
    let findings = bullets(&findings::findings(&field, &meta::games(&field)));
    [heading, standings::terminal(&field), findings].join("\n")
}

/// The first finding.
pub fn balance_gist(results: &Results) -> String {
    let schedule = Schedule::new(results);
    let field = Field::new(&schedule);
    findings::findings(&field, &meta::games(&field)).into_iter().next().unwrap_or_else(|| trust::summary(results))
}

fn data_section(field: &Field, frames: &[Frame]) -> Section {
    let names: Vec<&str> = frames.iter().map(|frame| frame.name).collect();
    let files = format!(
        "Every tally is in result.json. Each run also writes these tidy tables beside it, as CSV and Parquet: {}.",
        text::listed(&names, names.len())
    );
    let result = Block::Links(vec![("result.json".to_owned(), "result.json".to_owned())]);
    Section::new("The numbers", vec![standings::every_matchup(field), Block::Text(files), result])
}
