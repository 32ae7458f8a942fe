//! What fighters did: the moves that they used and never used, and what their system counts and watches.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::big_moves;
use super::scores::Scores;
use super::tidy::{Details, totals};
use crate::duel::IncidentWords;
use crate::report::chart::{Bar, Colour, HeatCell, Panel, Plot, PlotAxis, PlotPoint, Series, Shading};
use crate::report::columns::Columns;
use crate::report::frame::{Aggregate, Frame, FrameRow};
use crate::report::number;
use crate::report::page::{Block, Section};
use crate::stats::Interval;
use crate::study::highlights::LARGEST_LEAD;
use crate::systems::terms;

/// The gauge's chart stops once a smaller share of the duels is still open.
const FEWEST_OPEN: f64 = 0.02;
/// Its axis ends here. A runaway lead would flatten the small ones, on which every move depends.
const REACH: f64 = LARGEST_LEAD as f64 + 1.0;

pub fn section(scores: &Scores, details: &Details) -> Section {
    let uses = (details.actions.aggregate(&["fighter", "action"], Aggregate::Sum, &["share"]))
        .with_real("share", |row| row.number("share") / scores.stages.len() as f64);
    let of_gauge = terms::gauge(&scores.results.system);
    let mut blocks = of_gauge.map_or(Vec::new(), |gauge| big_moves::blocks(scores, gauge));
    blocks.extend([gauge(scores, details).unwrap_or_default(), moves_used(scores, &details.action_names, &uses)]);
    blocks.extend(terms::own_incidents().filter_map(|words| incidents(scores, words)));
    blocks.push(not_exercised(scores, &details.action_names, &uses));
    Section::new(of_gauge.map_or("What do they do?", |gauge| gauge.question), blocks)
}

fn gauge(scores: &Scores, details: &Details) -> Option<Block> {
    let (gauge, stage) = (scores.results.gauge.as_ref()?, scores.middle_stage());
    let point = |row: &FrameRow| {
        let [x, y, low, high] = ["round", "median", "p10", "p90"].map(|column| row.number(column));
        let [y, low, high] = [y, low, high].map(|lead| lead.clamp(-REACH, REACH));
        PlotPoint { x, y, low, high }
    };
    let panel = |rows: Vec<FrameRow>| {
        let fighter = rows[0].index("fighter");
        Panel::new(scores.names[fighter], [Series::line("", Colour::nth(fighter), rows.iter().map(point))])
    };
    let rounds = details.gauge.filter(|row| row.whole("stage") == stage && row.number("still_open") >= FEWEST_OPEN);
    let plot =
        Plot::lines(PlotAxis::whole("round"), PlotAxis::whole(""), rounds.groups(&["fighter"]).into_iter().map(panel));
    let (whose, over) = match scores.results.has_crowds() {
        true => ("side", "as a mean over those who are up, in the fights"),
        false => ("fighter", "against all his foes, in the duels"),
    };
    let title = format!("Each {whose}'s {gauge} by round{}", scores.at(&[stage]));
    let caption = format!(
        "At the end of each round, {over} still open: the median, and a band from 10 to 90%. \
         A lead of more than {LARGEST_LEAD}, either way, is drawn as {REACH}."
    );
    Some(Block::chart(&gauge.replace(' ', "-"), &title, &caption, plot.shaded((0.0, 0.0))))
}

fn in_a_fight(scores: &Scores) -> String {
    let over =
        if scores.results.has_crowds() { "fight, summed over a team, and over all its" } else { "duel, over all his" };
    format!("in a {over} foes{}", scores.if_levels(" and levels"))
}

/// `uses` has the uses in a duel, as `share`, for each fighter and each action that he took.
fn moves_used(scores: &Scores, actions: &[&str], uses: &Frame) -> Block {
    let order: Vec<usize> = totals(uses, &["action"]).ranked("total").rows().map(|row| row.index("action")).collect();
    let most = uses.rows().map(|row| row.number("share")).fold(0.0, f64::max);
    let cell = |row: FrameRow| {
        let (place, uses) = (order.iter().position(|&action| action == row.index("action"))?, row.number("share"));
        // Shading by the root keeps rare moves visible beside common ones.
        Some((
            place,
            row.index("fighter"),
            HeatCell { interval: None, value: uses.sqrt(), text: number::rate(uses), is_undecided: false },
        ))
    };
    let shading = Shading::Rising { colour: Colour(0x41566e), most: most.sqrt() };
    let rows = order.iter().map(|&action| actions[action]);
    let plot = Plot::heat(rows, ("", &scores.names), shading, uses.rows().filter_map(cell));
    let caption = format!("Uses {}. A blank is never.", in_a_fight(scores));
    Block::chart("moves", "Moves used", &caption, plot)
}

/// How often an incident comes about for each fighter, if it does for any.
fn incidents(scores: &Scores, words: &IncidentWords) -> Option<Block> {
    let bar = |row: FrameRow| {
        let (fighter, value) = (row.index("fighter"), row.number(words.name));
        let label = scores.names[fighter].to_owned();
        Bar { label, colour: Colour::nth(fighter), value, interval: Interval(value, value), text: number::rate(value) }
    };
    let means = scores.sides.aggregate(&["fighter"], Aggregate::Mean, &[words.name]).ranked(words.name);
    means.rows().next().filter(|most| most.number(words.name) > 0.0)?;
    let caption = format!("{} {}.", words.counted, in_a_fight(scores));
    Some(Block::chart(words.name, words.title, &caption, Plot::bars(PlotAxis::real(""), means.rows().map(bar))))
}

/// Fighters who leave the same moves unused share a row.
fn not_exercised(scores: &Scores, actions: &[&str], uses: &Frame) -> Block {
    let used: BTreeSet<_> = uses.rows().map(|row| (row.index("fighter"), actions[row.index("action")])).collect();
    let mut fighters: IndexMap<Vec<&str>, Vec<String>> = IndexMap::new();
    for fighter in 0..scores.names.len() {
        let moves = scores.sheets(fighter).flat_map(|sheet| &sheet.moves).map(String::as_str);
        let unused: BTreeSet<&str> = moves.filter(|&name| !used.contains(&(fighter, name))).collect();
        if !unused.is_empty() {
            fighters.entry(unused.into_iter().collect()).or_default().push(scores.name(fighter));
        }
    }
    let meaning = if scores.results.is_well_played() {
        "The fighter has these moves, but he never chose them. He always had a choice that he judged at least as good."
    } else {
        "The fighter has these moves, but he never chose them. So the scores say nothing of their worth."
    };
    let columns = Columns::new(&fighters).shown("Fighter", |it| it.1.join(", "));
    columns.shown("Not exercised", |it| it.0.join(", ")).table().captioned(meaning)
}
