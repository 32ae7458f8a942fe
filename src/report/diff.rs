//! What changed between two results, and what it moved.

use std::collections::HashSet;

use super::chart::{Colour, Plot, PlotAxis, Subject};
use super::columns::Columns;
use super::page::{Block, Page, Section, TextTable};
use super::{book, number, shifts, words};
use crate::duel::Side;
use crate::stats::Figure;
use crate::study::diff::{Balance, Diff, Moved, Movement};
use crate::study::lab::MAX_DRAWS;
use crate::study::pairing::Pairing;

const BARS: usize = 20;
/// With more noise than this, even a large change may have gone unseen.
const ROUGH: f64 = 0.1;
/// The rows of a table that are in view, and those that a fold holds.
const OPEN_ROWS: usize = 15;
const FOLDED_ROWS: usize = 500;

/// Enough decimals, in points, to show that the change is not 0.
fn decimals(change: &Movement) -> usize {
    (1..8).find(|&decimals| change.change.abs() * 100.0 >= 0.5 * 0.1f64.powi(decimals)).unwrap_or(1) as usize
}

fn from_to(change: &Movement) -> [String; 2] {
    [change.old, change.new].map(|share| number::fixed(share * 100.0, decimals(change)) + "%")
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
        (_, 0) if diff.resolution > ROUGH => format!("{inputs}. It takes more duels to tell whether a matchup moved."),
        (_, 0) => format!("{inputs}, and no matchup moved."),
        (all, moved) => {
            format!("{inputs}, and {} of {} moved.", number::grouped(moved as u128), number::counted(all, "matchup"))
        }
    }];
    if let Some(Moved { pairing, score_a, .. }) = diff.matchups.iter().find(|moved| moved.score_a.is_clear()) {
        let ([old, new], who) = (from_to(score_a), pairing.words());
        findings.push(format!("The score of {who} moved furthest, from {old} to {new}."));
    }
    findings.extend(diff.balance.as_ref().filter(|_| !diff.matchups.is_empty()).map(balance));
    let stalled =
        diff.matchups.iter().filter(|it| it.draw.is_clear() && it.draw.old <= MAX_DRAWS && it.draw.new > MAX_DRAWS);
    if let count @ 1.. = stalled.count() {
        let matchups = number::counted(count, "matchup");
        findings.push(format!(
            "But draws have become common in {matchups}, and a stalemate scores 50% however uneven the two are."
        ));
    }
    if diff.resolution >= 1e-6 && diff.matchups.len() < diff.compared {
        let most = (diff.resolution * 1e4).ceil() / 100.0;
        findings.push(format!("Changes within the noise, which reaches ±{most} points, are left out."));
    }
    for (side, only) in [("old", &diff.only_old), ("new", &diff.only_new)] {
        findings.extend(words::listing(&format!("Only the {side} side has"), only.iter().map(Pairing::words), 2));
    }
    findings
}

fn balance(Balance { before, after, change }: &Balance) -> String {
    let verdict = match change.beside(0.0) {
        -1 => "The game is better balanced",
        1 => "The game is less balanced",
        _ => "The game is about as balanced as it was",
    };
    let decimals = if (before - after).abs() < 1e-3 && change.beside(0.0) != 0 { 3 } else { 1 };
    let [before, after] = [before, after].map(|distance| number::fixed(distance * 100.0, decimals));
    format!("{verdict}: a matchup's mean distance from 50% goes from {before} points to {after}.")
}

/// Only the pairs that moved at some level.
fn before_and_after(diff: &Diff) -> Block {
    let moved: HashSet<_> = diff.matchups.iter().map(|it| (&it.pairing.a, &it.pairing.b)).collect();
    let shown = Vec::from_iter(diff.shifts.iter().filter(|it| moved.contains(&(&it.pairing.a, &it.pairing.b))));
    if shown.is_empty() {
        Block::default()
    } else {
        shifts::chart("before-and-after", "Scores before and after", &shown, true)
    }
}

/// `command` is the one that repeats the comparison.
pub fn page(diff: &Diff, command: &str) -> Page {
    let page =
        Page { sections: sections(diff).into(), frames: vec![matchups(diff).frame().named("changes")], ..head(diff) };
    page.made_by("This command repeats the comparison:", command, "diff.json", diff)
}

/// All that stands above the sections.
pub fn head(diff: &Diff) -> Page {
    Page {
        title: format!("What changed: {}", diff.title),
        summary: summary(diff),
        findings: findings(diff),
        cautions: diff.warnings.clone(),
        ..Page::default()
    }
}

/// The scores by level, the matchups that moved, the inputs that changed, and their tables.
pub fn sections(diff: &Diff) -> [Section; 4] {
    let inputs = Columns::new(&diff.inputs)
        .shown("Input", |it| &it.path)
        .shown("Old", |it| it.old.as_deref().unwrap_or("(none)"))
        .shown("New", |it| it.new.as_deref().unwrap_or("(none)"));
    let only =
        [("Only on the old side", &diff.only_old), ("Only on the new side", &diff.only_new)].map(|(title, all)| {
            Block::folded(title, [Columns::new(all).shown("Matchup", |it| it).table().first(FOLDED_ROWS).block()])
        });
    let moved = listing(matchups(diff).table(), "Every matchup that moved");
    [
        Section::new("Is it better balanced?", [before_and_after(diff)]),
        Section::new("Which matchups moved?", [chart(diff)].into_iter().chain(moved).chain(only)),
        Section::new("Which inputs changed?", listing(inputs.table(), "Every input that changed")),
        book::changed(&diff.tables),
    ]
}

/// The first rows, and if there are more a fold with them all.
fn listing(table: TextTable, title: &str) -> [Block; 2] {
    let all = (table.rows.len() > OPEN_ROWS).then(|| table.clone().first(FOLDED_ROWS).block());
    [table.first(OPEN_ROWS).block().printed(), Block::folded(title, all)]
}

fn figure(change: &Movement) -> Figure {
    Figure { value: change.change, interval: change.interval, is_exact: change.interval.half_width() < 5e-7 }
}

fn matchups(diff: &Diff) -> Columns<&Moved> {
    let points = |it: &Movement| number::signed(it.change * 100.0, decimals(it));
    let interval = |it: &Movement| number::outwards(it.interval, 100.0, decimals(it), number::signed);
    // Exact results show changes in draws that are too rare to print.
    let has_draws = |it: &Moved| it.draw.is_clear() && (it.draw.change.abs() >= 5e-4 || !it.score_a.is_clear());
    Columns::new(&diff.matchups)
        .pairing(|it| &it.pairing)
        .real("score_old", |it| it.score_a.old)
        .real("score_new", |it| it.score_a.new)
        .figure("change", |it| figure(&it.score_a))
        .real("draw_old", |it| it.draw.old)
        .real("draw_new", |it| it.draw.new)
        .shown("Old score", |it| from_to(&it.score_a)[0].clone())
        .shown("New score", |it| from_to(&it.score_a)[1].clone())
        .shown("Change in points", |it| if it.score_a.is_clear() { points(&it.score_a) } else { "?".to_owned() })
        .maybe_shown("Interval", |it| (!figure(&it.score_a).is_exact).then(|| interval(&it.score_a)))
        .maybe_shown("Draws", |it| has_draws(it).then(|| from_to(&it.draw).join(" to ")))
}

fn chart(diff: &Diff) -> Block {
    let bar = |Moved { pairing, score_a, .. }: &Moved| {
        let colour = if score_a.change > 0.0 { Colour::HIGH } else { Colour::LOW };
        figure(score_a).times(100.0).bar(pairing.to_string(), colour, from_to(score_a).join(" to "))
    };
    let clear: Vec<&Moved> = diff.matchups.iter().filter(|moved| moved.score_a.is_clear()).collect();
    let which = if clear.len() > BARS { format!("The {BARS} largest of {}. ", clear.len()) } else { String::new() };
    let caption = format!("{which}A bar to the right is a gain for the fighter who is named first.");
    let plot = Plot::bars(PlotAxis::real("Change in score, in points"), clear.iter().copied().take(BARS).map(bar));
    let subject = |Moved { pairing, .. }: &Moved| Subject {
        level: Some(pairing.side(Side::A).1),
        ..Subject::of(&pairing.a, Some(&pairing.b))
    };
    Block::chart("changes", "How far the scores moved", &caption, plot).about(clear.into_iter().map(subject), [])
}
