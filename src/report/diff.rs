//! What changed between two results, and what it moved.

use super::chart::{Axis, Bar, Chart, Colour, Plot, Ranked};
use super::frame::{Builder, Frame};
use super::page::{Block, Page, Section, Table, bullets};
use super::{json, number, text};
use crate::stats::Interval;
use crate::study::diff::{Change, ChangedInput, Diff, Moved};
use crate::study::pairing::Pairing;

const BARS: usize = 20;
const TERMINAL_ROWS: usize = 15;
const PAGE_ROWS: usize = 500;

/// Enough to show that it is not 0.
fn decimals(change: &Change) -> usize {
    (1..8).find(|&decimals| change.change.abs() * 100.0 >= 0.5 * 0.1f64.powi(decimals)).unwrap_or(1) as usize
}

fn points(value: f64, decimals: usize) -> String {
    format!("{:+.decimals$}", value * 100.0 + 0.0).replace('-', "−")
}

fn from_to(change: &Change) -> [String; 2] {
    [change.old, change.new].map(|share| format!("{:.*}%", decimals(change), share * 100.0))
}

fn summary(diff: &Diff) -> String {
    let method = match diff.resolution {
        ..1e-6 => "exact".to_owned(),
        _ => format!("intervals hold at {:.0}% for all of them together", diff.confidence * 100.0),
    };
    format!("{} compared · {method}", number::counted(diff.compared, "matchup"))
}

fn findings(diff: &Diff) -> Vec<String> {
    let inputs = match diff.inputs.len() {
        0 => "No input changed".to_owned(),
        count => format!("{} changed", number::counted(count, "input")),
    };
    let mut findings = vec![match (diff.compared, diff.matchups.len()) {
        (0, _) => format!("{inputs}, and the two have no matchup in common."),
        (_, 0) => format!("{inputs}, and no matchup moved."),
        (all, moved) => {
            format!("{inputs}, and {} of {} moved.", number::grouped(moved as u128), number::counted(all, "matchup"))
        }
    }];
    if let Some(Moved { pairing, score_a, .. }) = diff.matchups.iter().find(|moved| moved.score_a.is_clear()) {
        let ([old, new], who) = (from_to(score_a), text::short(&pairing.to_string(), 120));
        findings.push(format!("The score of {who} moved furthest, from {old} to {new}."));
    }
    if diff.resolution >= 1e-6 && diff.matchups.len() < diff.compared {
        let most = (diff.resolution * 1e4).ceil() / 100.0;
        findings.push(format!("Changes within the noise, which reaches ±{most} points, are left out."));
    }
    for (side, only) in [("old", &diff.only_old), ("new", &diff.only_new)] {
        let some: Vec<String> = only.iter().map(|who| text::short(&who.to_string(), 80)).collect();
        findings.extend((!only.is_empty()).then(|| format!("Only the {side} side has {}.", text::listed(&some, 2))));
    }
    findings
}

/// A table of the first rows, and a line on the rest.
fn limited<T>(
    all: &[T],
    most: usize,
    header: &[&str],
    row: impl Fn(&T) -> Vec<String>,
) -> Option<(Table, Vec<String>)> {
    let table = Table::new(header, all.iter().take(most).map(row).collect()).without_empty_columns();
    let rest = all.len().checked_sub(most).filter(|&rest| rest > 0);
    let rest = rest.map(|rest| format!("And {} more: `--json` lists them all.", number::grouped(rest as u128)));
    (!all.is_empty()).then(|| (table, Vec::from_iter(rest)))
}

fn inputs(diff: &Diff, most: usize) -> Option<(Table, Vec<String>)> {
    limited(&diff.inputs, most, &["Input", "Old", "New"], |ChangedInput { path, old, new }| {
        let [old, new] = [old, new].map(|value| value.clone().unwrap_or("(none)".to_owned()));
        vec![path.clone(), old, new]
    })
}

fn matchups(diff: &Diff, most: usize) -> Option<(Table, Vec<String>)> {
    let header = ["Matchup", "Old score", "New score", "Change in points", "Interval", "Draws"];
    limited(&diff.matchups, most, &header, |Moved { pairing, score_a, draw }| {
        let ([old, new], decimals, Interval(low, high)) = (from_to(score_a), decimals(score_a), score_a.interval);
        let unit = 100.0 * 10f64.powi(decimals as i32);
        let interval =
            [(low * unit).floor(), (high * unit).ceil()].map(|end| points(end / unit, decimals)).join(" to ");
        // Exact results show changes in draws that are too rare to print.
        let has_draws = draw.is_clear() && (draw.change.abs() >= 5e-4 || !score_a.is_clear());
        let if_so = |is_shown: bool, text: String| if is_shown { text } else { String::new() };
        let change = if score_a.is_clear() { points(score_a.change, decimals) } else { "?".to_owned() };
        let (interval, draws) = (if_so(high - low > 1e-6, interval), if_so(has_draws, from_to(draw).join(" to ")));
        vec![pairing.to_string(), old, new, change, interval, draws]
    })
}

/// Lines that each end in a newline.
pub fn terminal(diff: &Diff) -> String {
    let heading = format!("{}\n{}\n", text::plain(&diff.title), summary(diff));
    let tables = [inputs(diff, TERMINAL_ROWS), matchups(diff, TERMINAL_ROWS)].into_iter().flatten();
    let tables = tables.map(|(table, rest)| table.terminal() + &bullets(&rest));
    [heading].into_iter().chain(tables).chain([bullets(&findings(diff))]).collect::<Vec<_>>().join("\n")
}

/// `command` is the one that repeats the comparison.
pub fn page(diff: &Diff, command: &str) -> Page {
    let blocks = |listing: Option<(Table, Vec<String>)>| -> Vec<Block> {
        let blocks = |(table, rest): (Table, Vec<String>)| {
            [Block::Table(table)].into_iter().chain(rest.into_iter().map(Block::Text))
        };
        listing.into_iter().flat_map(blocks).collect()
    };
    let only = [("Only on the old side", &diff.only_old), ("Only on the new side", &diff.only_new)];
    let only = only.into_iter().filter(|(_, all)| !all.is_empty()).map(|(title, all)| {
        Block::Folded(
            title.to_owned(),
            blocks(limited(all, PAGE_ROWS, &["Matchup"], |who: &Pairing| vec![who.to_string()])),
        )
    });
    let mut moved = blocks(matchups(diff, PAGE_ROWS));
    if diff.matchups.len() > TERMINAL_ROWS {
        moved = vec![Block::Folded("Every matchup that moved".to_owned(), moved)];
    }
    let moved = chart(diff).map(Block::Chart).into_iter().chain(moved).chain(only);
    Page {
        title: format!("What changed: {}", diff.title),
        summary: summary(diff),
        findings: findings(diff),
        cautions: diff.warnings.clone(),
        sections: vec![
            Section::new("Which matchups moved?", moved.collect()),
            Section::new("Which inputs changed?", blocks(inputs(diff, PAGE_ROWS))),
            Section::new("How was it made?", vec![Block::Code(command.to_owned())]),
        ],
        frames: vec![frame(diff)],
        files: vec![("diff.json".to_owned(), json(diff).into())],
        ..Page::default()
    }
}

fn chart(diff: &Diff) -> Option<Chart> {
    let bar = |Moved { pairing, score_a, .. }: &Moved| Bar {
        label: pairing.to_string(),
        colour: if score_a.change > 0.0 { Colour::HIGH } else { Colour::LOW },
        value: score_a.change * 100.0,
        interval: Some(Interval(score_a.interval.0 * 100.0, score_a.interval.1 * 100.0)),
        text: from_to(score_a).join(" to "),
    };
    let clear: Vec<&Moved> = diff.matchups.iter().filter(|moved| moved.score_a.is_clear()).collect();
    let bars = clear.iter().copied().take(BARS).map(bar).collect();
    let which = if clear.len() > BARS { format!("The {BARS} largest of {}. ", clear.len()) } else { String::new() };
    let caption = format!("{which}A bar to the right is a gain for the fighter who is named first.");
    let plot = Plot::Ranked(Ranked { axis: Axis::real("Change in score, in points"), origin: 0.0, shaded: None, bars });
    (!clear.is_empty()).then(|| Chart::new("changes", "How far the scores moved", caption, plot))
}

fn frame(diff: &Diff) -> Frame {
    Builder::new(&diff.matchups)
        .text("a", &|it| &it.pairing.a)
        .text("b", &|it| &it.pairing.b)
        .whole("level_a", &|it| it.pairing.level_a.into())
        .whole("level_b", &|it| it.pairing.level_b.into())
        .real("score_old", &|it| it.score_a.old)
        .real("score_new", &|it| it.score_a.new)
        .real("change", &|it| it.score_a.change)
        .real("change_low", &|it| it.score_a.interval.0)
        .real("change_high", &|it| it.score_a.interval.1)
        .real("draw_old", &|it| it.draw.old)
        .real("draw_new", &|it| it.draw.new)
        .named("changes")
}
