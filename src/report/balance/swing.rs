//! How widely damage and health vary.

use super::field::{FEW, Field};
use super::tidy::{Details, MEASURES, quantile};
use crate::report::chart::{Axis, Chart, Lines, Note, Panel, Plot, Point, Series};
use crate::report::frame::{self, Row};
use crate::report::page::{Block, Section};

/// The axis stops where every fighter has this much of his weight behind him.
const SHOWN: f64 = 0.995;

/// The file, title, axis and meaning of each of [`MEASURES`].
const CHARTS: [[&str; 4]; 3] = [
    ["damage-a-blow", "Damage of a blow that lands", "damage", "Misses and stopped strikes are left out."],
    ["damage-a-duel", "Damage dealt in a duel", "health taken", "Without overkill, armour or knockouts."],
    ["health-left", "The winner's health left", "health", "In the duels that each fighter won."],
];

pub fn section(field: &Field, details: &Details) -> Section {
    let stage = f64::from(field.middle_stage());
    let is_at_stage = |rows: &Vec<Row>| rows[0].number("stage") == stage;
    let mut histograms = details.distributions.group_by(&["stage", "measure", "fighter"]);
    histograms.retain(is_at_stage);
    let mut sides = field.sides.group_by(&["stage", "fighter"]);
    sides.retain(is_at_stage);

    let mut blocks = Vec::new();
    for (measure, [name, title, axis, meaning]) in MEASURES.into_iter().zip(CHARTS) {
        let histograms = histograms.iter().filter(|rows| rows[0].text("measure") == measure);
        let reach = |rows: &Vec<Row>| quantile(rows.iter().map(|row| (row.number("to"), row.number("share"))), SHOWN);
        let reach = histograms.clone().filter_map(reach).fold(1.0, f64::max);
        let panel = |rows: &Vec<Row>| {
            let fighter = rows[0].text("fighter");
            let mut title = field.name(field.number(fighter));
            if let Some(own) = sides.iter().find(|own| own[0].text("fighter") == fighter && measure == MEASURES[0]) {
                let hits = frame::sum(own, "hits") / frame::sum(own, "strikes");
                title += &if hits.is_finite() { format!(": {:.0}% land", hits * 100.0) } else { String::new() };
            }
            let width = rows[0].number("to") - rows[0].number("from") + 1.0;
            let points = rows.iter().map(|row| Point::at(row.number("from"), row.number("share") / width));
            let series =
                Series::histogram(field.colour(fighter), width, points.filter(|point| point.x <= reach).collect());
            Panel { title, series: vec![series], notes: Vec::new() }
        };
        let mut panels: Vec<Panel> = histograms.map(panel).collect();
        if !panels.is_empty() {
            let x = Axis::whole(axis).between(-0.5, reach + 0.5);
            let plot = Lines { x, y: cut_spikes(&mut panels), shaded: None, panels };
            let title = format!("{title}{}", field.at(&[field.middle_stage()]));
            let caption =
                format!("The share at each whole number, against all his foes. {meaning} The top 0.5% may be cut off.");
            blocks.push(Block::Chart(Chart::new(name, title, caption, Plot::Lines(plot))));
        }
    }
    if field.names.len() > FEW && !blocks.is_empty() {
        blocks = vec![Block::Folded("Histograms of damage and health for each fighter".to_owned(), blocks)];
    }
    Section::new("How swingy is it?", blocks)
}

/// Every win by damage takes the foe's whole health, and such a spike would flatten all else.
/// So a histogram's two tallest bars may run off the axis, with their heights given in notes.
fn cut_spikes(panels: &mut [Panel]) -> Axis {
    let nth_tallest = |panel: &Panel, nth: usize| {
        let mut heights: Vec<f64> = panel.series[0].points.iter().map(|point| point.y).collect();
        heights.sort_by(|one, other| other.total_cmp(one));
        heights.get(nth).copied().unwrap_or(0.0)
    };
    let [tallest, body] = [0, 2].map(|nth| panels.iter().map(|panel| nth_tallest(panel, nth)).fold(0.0, f64::max));
    if body < 0.01 || tallest < 4.0 * body {
        return Axis::percent("");
    }
    let top = 1.5 * body;
    for panel in panels {
        let spikes = panel.series[0].points.iter().filter(|point| point.y > top);
        let text = |point: &Point| format!("{:.0}% at {}, cut off", point.y * 100.0, point.x);
        panel.notes = spikes.map(|point| Note { x: point.x, y: top, text: text(point) }).collect();
    }
    Axis::percent("").between(0.0, top)
}
