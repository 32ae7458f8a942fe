//! What the ways of picking a target are worth.

use super::cast::versus;
use crate::report::balance::scores::Scores;
use crate::report::chart::{Colour, Plot, PlotAxis};
use crate::report::columns::Columns;
use crate::report::frame::Frame;
use crate::report::page::{Block, Section};
use crate::report::{number, words};
use crate::stats::{Confidence, Figure};
use crate::study::lineup::{Picks, Way};
use crate::study::results::Results;

/// A way that gains less than this is not worth a sentence.
const NOTABLE: f64 = 0.02;

/// One way for one team: its score, and what that gains on the scenario's own ways.
#[derive(Clone, Copy)]
struct Row<'a> {
    picks: &'a Picks,
    way: &'a Way,
    score: Figure,
    gain: Figure,
}

/// Each team's ways, the best first.
fn rows(results: &Results) -> Vec<Vec<Row<'_>>> {
    let confidence = Confidence::among(results.extras.picks.iter().map(|picks| picks.ways.len()).sum());
    let mut all = Vec::new();
    for picks in &results.extras.picks {
        let rows = picks.ways.iter().map(|way| {
            let (before, after) = (picks.estimate(picks.before), picks.estimate(way.after));
            Row { picks, way, score: after.shown(), gain: confidence.figure(after.minus(before)) }
        });
        all.push(words::largest_first(rows, |row| row.gain.value));
    }
    all
}

fn whose(scores: &Scores, picks: &Picks) -> String {
    let matchup = scores.results.matchups.iter().find(|matchup| matchup.pairing == picks.pairing);
    versus(scores, matchup.expect("picks are tried in a matchup of the run"), picks.side)
}

pub fn finding(scores: &Scores) -> Option<String> {
    let gains = rows(scores.results).into_iter().flatten().filter(|row| row.gain.is_above(NOTABLE));
    let Row { picks, way, gain, .. } = words::largest(gains, |row| row.gain.value)?;
    let (team, points) = (words::name(picks.pairing.side(picks.side).0), gain.points());
    let (fight, Way { words, target, .. }) = (whose(scores, picks), way);
    Some(format!("In {fight}, {team} would gain {points} points by picking {words}: target = {target}."))
}

pub fn section(scores: &Scores) -> Section {
    let all = rows(scores.results);
    let chart = |(at, rows): (usize, &Vec<Row>)| {
        let (picks, team) = (rows[0].picks, words::name(rows[0].picks.pairing.side(rows[0].picks.side).0));
        let bars = rows.iter().map(|Row { way, gain, .. }| {
            let colour = [Colour::LOW, Colour::GREY, Colour::HIGH][(gain.beside(0.0) + 1) as usize];
            gain.times(100.0).bar(&way.words, colour, gain.change())
        });
        let caption = format!(
            "The points of score that {team} gains by always picking so. With the scenario's own picks the score \
             is {}. Grey is within noise. {} fights each.",
            picks.estimate(picks.before).shown().spoken(),
            number::grouped(picks.duels.into()),
        );
        let title = format!("Whom to pick: {}", whose(scores, picks));
        Block::chart(&format!("targets-{}", at + 1), &title, &caption, Plot::bars(PlotAxis::real("points"), bars))
    };
    let ways = Columns::new(scores.results.extras.picks.first().into_iter().flat_map(|picks| &picks.ways));
    let key = ways.shown("Picks", |way| &way.words).shown("target =", |way| &way.target).table().block();
    let blocks = all.iter().enumerate().map(chart).chain([Block::folded("How to write these in a scenario", [key])]);
    Section::new("What is the choice of a target worth?", blocks)
}

pub fn frame(results: &Results) -> Frame {
    let columns = Columns::new(rows(results).into_iter().flatten())
        .pairing(|row| &row.picks.pairing)
        .text("team", |row| row.picks.pairing.side(row.picks.side).0)
        .text("target", |row| &row.way.target)
        .whole("duels", |row| row.picks.duels)
        .figure("score", |row| row.score)
        .figure("gain", |row| row.gain);
    columns.frame().named("targets")
}
