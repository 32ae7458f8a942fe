//! What fighters did: the moves that they used and never used, and what became of the pool.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::field::Field;
use super::tidy::Details;
use crate::report::chart::{Axis, Bar, Cell, Chart, Colour, Heat, Lines, Panel, Plot, Point, Ranked, Series, Shading};
use crate::report::frame::{self, Row};
use crate::report::number;
use crate::report::page::{Block, Section, Table};
use crate::stats::GAUGE_REACH;

/// The gauge's chart stops once a smaller share of the duels is still open.
const FEWEST_OPEN: f64 = 0.02;

pub fn section(field: &Field, details: &Details) -> Section {
    let uses = details.actions.group_by(&["action", "fighter"]);
    let blocks = [gauge(field, details), moves_used(field, &uses), provoked(field)];
    let blocks = blocks.into_iter().flatten().chain(not_exercised(field, &uses)).collect();
    Section::new(if field.results.gauge.is_some() { "Does the pool matter?" } else { "What do they do?" }, blocks)
}

fn over_levels(field: &Field) -> &'static str {
    if field.has_levels() { "all his foes and levels" } else { "all his foes" }
}

fn gauge(field: &Field, details: &Details) -> Option<Block> {
    let gauge = field.results.gauge.as_ref()?;
    let panel = |rows: &Vec<Row>| {
        let fighter = rows[0].text("fighter");
        let point = |row: &Row| Point {
            x: row.number("round"),
            y: row.number("median"),
            low: row.number("p10"),
            high: row.number("p90"),
        };
        let points = rows.iter().take_while(|row| row.number("still_open") >= FEWEST_OPEN).map(point).collect();
        Panel {
            title: fighter.to_owned(),
            series: vec![Series::line("", field.colour(fighter), points)],
            notes: Vec::new(),
        }
    };
    let groups = details.gauge.group_by(&["stage", "fighter"]);
    let at_stage = groups.iter().filter(|rows| rows[0].number("stage") == f64::from(field.middle_stage()));
    let panels: Vec<Panel> = at_stage.map(panel).filter(|panel| !panel.series[0].points.is_empty()).collect();
    if panels.is_empty() {
        return None;
    }
    let plot = Lines { x: Axis::whole("round"), y: Axis::whole(""), shaded: Some((0.0, 0.0)), panels };
    let title = format!("Each fighter's {gauge} by round{}", field.at(&[field.middle_stage()]));
    let caption = format!(
        "At the end of each round, against all his foes, in the duels still open: the median, and a band from 10 to 90%. \
         A lead beyond {GAUGE_REACH} counts as {GAUGE_REACH}."
    );
    Some(Block::Chart(Chart::new("pool-lead", title, caption, Plot::Lines(plot))))
}

fn moves_used(field: &Field, uses: &[Vec<Row>]) -> Option<Block> {
    let mut actions: Vec<(&str, Vec<f64>)> = Vec::new();
    for rows in uses {
        let action = rows[0].text("action");
        let at = actions.iter().position(|(other, _)| *other == action).unwrap_or_else(|| {
            actions.push((action, vec![0.0; field.names.len()]));
            actions.len() - 1
        });
        actions[at].1[field.number(rows[0].text("fighter"))] =
            frame::sum(rows, "uses_a_duel") / field.stages.len() as f64;
    }
    actions.sort_by(|one, other| other.1.iter().sum::<f64>().total_cmp(&one.1.iter().sum()));
    let most = actions.iter().flat_map(|(_, uses)| uses).copied().reduce(f64::max)?;
    // Shading by the root keeps rare moves visible beside common ones.
    let cell =
        |&uses: &f64| (uses > 0.0).then(|| Cell { value: uses.sqrt(), text: number::rate(uses), is_undecided: false });
    let plot = Heat {
        rows: actions.iter().map(|(action, _)| (*action).to_owned()).collect(),
        columns: field.names.iter().map(|&name| name.to_owned()).collect(),
        columns_title: String::new(),
        cells: actions.iter().map(|(_, uses)| uses.iter().map(cell).collect()).collect(),
        shading: Shading::Rising { colour: Colour(0x41566e), most: most.sqrt() },
    };
    let caption = format!("Uses in a duel, over {}. A blank is never.", over_levels(field));
    Some(Block::Chart(Chart::new("moves", "Moves used", caption, Plot::Heat(plot))))
}

fn provoked(field: &Field) -> Option<Block> {
    let bar = |rows: &Vec<Row>| {
        let (fighter, value) = (rows[0].text("fighter"), frame::mean(rows, "provoked"));
        Bar {
            label: fighter.to_owned(),
            colour: field.colour(fighter),
            value,
            interval: None,
            text: number::rate(value),
        }
    };
    let mut bars: Vec<Bar> = field.sides.group_by(&["fighter"]).iter().map(bar).collect();
    bars.sort_by(|one, other| other.value.total_cmp(&one.value));
    bars.first().filter(|most| most.value > 0.0)?;
    let plot = Ranked { axis: Axis::real(""), origin: 0.0, shaded: None, bars };
    let caption = format!("Opportunity attacks that each fighter offers in a duel, over {}.", over_levels(field));
    Some(Block::Chart(Chart::new("provoked", "Opportunities provoked", caption, Plot::Ranked(plot))))
}

fn not_exercised(field: &Field, uses: &[Vec<Row>]) -> Vec<Block> {
    let mut fighters: IndexMap<Vec<&str>, Vec<String>> = IndexMap::new();
    for (fighter, name) in field.names.iter().enumerate() {
        let own = uses.iter().filter(|rows| rows[0].text("fighter") == *name);
        let used: Vec<&str> = own.map(|rows| rows[0].text("action")).collect();
        let moves = field.sheets(fighter).flat_map(|sheet| &sheet.moves).map(String::as_str);
        let unused: BTreeSet<&str> = moves.filter(|name| !used.contains(name)).collect();
        if !unused.is_empty() {
            fighters.entry(unused.into_iter().collect()).or_default().push(field.name(fighter));
        }
    }
    let rows: Vec<_> = fighters.iter().map(|(moves, names)| vec![names.join(", "), moves.join(", ")]).collect();
    if rows.is_empty() {
        return Vec::new();
    }
    let meaning = "These moves were not exercised: the fighter has them, and his tactic never chose them. \
                   The scores say nothing of their worth.";
    vec![Block::Text(meaning.to_owned()), Block::Table(Table::new(&["Fighter", "Not exercised"], rows))]
}
