//! How widely damage and health vary.

use super::scores::Scores;
use super::tidy::{Details, quantile};
use crate::report::chart::{Colour, FEW, Note, Panel, Plot, PlotAxis, PlotPoint, Series};
use crate::report::frame::{Aggregate, FrameRow};
use crate::report::page::{Block, Section};
use crate::report::words::largest_first;
use crate::systems::terms;

/// The axis reaches far enough to show this much of every fighter's histogram.
const SHOWN: f64 = 0.995;

/// The file, title, axis and meaning of each of the [`MEASURES`](super::tallies::MEASURES). The `{}` stands for what
/// the system does not count as damage.
const CHARTS: [[&str; 4]; 3] = [
    ["damage-a-blow", "Damage of a blow that lands", "damage", "Misses and stopped strikes are left out."],
    ["damage-a-duel", "Damage dealt in a duel", "health taken", "Without {}."],
    ["health-left", "The winner's health left", "health", "In the duels that each fighter won."],
];

pub fn section(scores: &Scores, details: &Details) -> Section {
    let (keys, stage) = (["fighter", "stage"], scores.middle_stage());
    let blows = scores.sides.aggregate(&keys, Aggregate::Sum, &["hits", "strikes"]);
    let bins = details.distributions.filter(|row| row.whole("stage") == stage).join(&blows, &keys);
    let histograms = bins.groups(&["measure", "fighter"]);
    let by_measure = histograms.chunk_by(|one, next| one[0].index("measure") == next[0].index("measure"));
    let mut blocks: Vec<Block> = by_measure.map(|histograms| chart(scores, histograms)).collect();
    if scores.names.len() > FEW {
        blocks = vec![Block::folded("Histograms of damage and health for each fighter", blocks)];
    }
    Section::new("How swingy is it?", blocks)
}

/// One measure, with a histogram for each fighter.
fn chart(scores: &Scores, histograms: &[Vec<FrameRow>]) -> Block {
    let measure = histograms[0][0].index("measure");
    let [name, title, axis, meaning] = CHARTS[measure];
    let meaning = meaning.replace("{}", terms::of(&scores.results.system).map_or("overkill", |it| it.beside_damage));
    let reach = histograms.iter().filter_map(|rows| quantile(rows, "to", SHOWN)).fold(1.0, f64::max);
    let panel = |rows: &Vec<FrameRow>| {
        let (fighter, hits) = (rows[0].index("fighter"), rows[0].number("hits") / rows[0].number("strikes"));
        let mut title = scores.name(fighter);
        title.extend(median(rows).map(|median| format!(": median {median}")));
        if measure == 0 && hits.is_finite() {
            title += &format!(", {:.0}% land", hits * 100.0);
        }
        let width = rows[0].number("to") - rows[0].number("from") + 1.0;
        let points = rows.iter().map(|row| PlotPoint::at(row.number("from"), row.number("share") / width));
        let series = Series::line("", Colour::nth(fighter), points.filter(|point| point.x <= reach));
        let series = Series { bin: Some(width), ..series };
        let odd = (measure == 0).then(|| odd_blows(scores, fighter, &series)).flatten();
        Panel::new(title, [series].into_iter().chain(odd))
    };
    let mut panels: Vec<Panel> = histograms.iter().map(panel).collect();
    let are_wide = panels.iter().any(|panel| panel.series[0].bin > Some(1.0));
    let wide = if are_wide { " A bar that spans several numbers shows their mean." } else { "" };
    let plot = Plot::lines(PlotAxis::whole(axis).between(-0.5, reach + 0.5), cut_spikes(&mut panels), panels);
    let caption =
        format!("The share at each whole number, against all his foes.{wide} {meaning} The top 0.5% may be cut off.");
    Block::chart(name, &format!("{title}{}", scores.at(&[scores.middle_stage()])), &caption, plot)
}

/// A histogram with wide bins knows only which bin holds it.
fn median(rows: &[FrameRow]) -> Option<String> {
    let [from, to] = [quantile(rows, "from", 0.5)?, quantile(rows, "to", 0.5)?];
    Some(if from == to { from.to_string() } else { format!("{from} to {to}") })
}

/// The part of each bar of a fighter's `blows` that is no ordinary blow, if there is any. The share of odd blows is
/// known for each damage, but not how often each damage falls within a wider bar, so those bars get no part.
fn odd_blows(scores: &Scores, fighter: usize, blows: &Series) -> Option<Series> {
    let label = terms::of(&scores.results.system)?.odd_blow.filter(|_| blows.bin == Some(1.0))?;
    let shares = &scores.results.extras.highlights.iter().find(|it| it.fighter == scores.names[fighter])?.odd_blows;
    let part = |bar: &PlotPoint| {
        let share = shares.iter().find(|(damage, _)| f64::from(*damage) == bar.x).map_or(0.0, |it| it.1);
        PlotPoint::at(bar.x, bar.y * share)
    };
    Some(Series { bin: blows.bin, ..Series::line(label, Colour::INK, blows.points.iter().map(part)) })
}

/// Every win by damage takes the foe's whole health, and such a spike would flatten all else.
/// So a histogram's two tallest bars may run off the axis, with their heights given in notes.
fn cut_spikes(panels: &mut [Panel]) -> PlotAxis {
    let nth_tallest = |panel: &Panel, nth: usize| {
        largest_first(&panel.series[0].points, |point| point.y).get(nth).map_or(0.0, |point| point.y)
    };
    let [tallest, body] = [0, 2].map(|nth| panels.iter().map(|panel| nth_tallest(panel, nth)).fold(0.0, f64::max));
    if body < 0.01 || tallest < 4.0 * body {
        return PlotAxis::percent("");
    }
    let top = 1.5 * body;
    for panel in panels {
        let spikes = panel.series[0].points.iter().filter(|point| point.y > top);
        let text = |point: &PlotPoint| format!("{:.0}% at {}, cut off", point.y * 100.0, point.x);
        panel.notes = spikes.map(|point| Note { x: point.x, y: top, text: text(point) }).collect();
    }
    PlotAxis::percent("").between(0.0, top)
}
