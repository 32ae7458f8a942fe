//! Who leads, and who beats whom.

use super::estimate::{Estimate, Widths};
use super::field::{Contender, FEW, Field, mean_score};
use super::schedule::{LARGEST_MATRIX, Shape};
use crate::report::chart::{Axis, BALANCED, Chart, Heat, Lines, Panel, Plot, Ranked, Series, Shading};
use crate::report::frame::{Builder, Frame, Row};
use crate::report::page::{Block, Section, Table};
use crate::report::{number, text};
use crate::stats::Interval;
use crate::study::results::Method;

/// Past this many matchups, a table has a row for each pair and a column for each level.
const LONGEST_TABLE: usize = 250;
/// The terminal lists matchups one by one up to this many.
const TERMINAL_MATCHUPS: usize = 21;
const SCORE: &str = "A win counts 1 and a draw a half.";

pub fn frame(field: &Field) -> Frame {
    let records: Vec<_> = (field.contenders.iter())
        .flat_map(|contender| contender.by_stage.iter().map(move |&(stage, score)| (contender, stage, score)))
        .collect();
    Builder::new(&records)
        .text("contender", &|record| &record.0.label)
        .whole("stage", &|record| record.1.into())
        .real("score", &|record| record.2.value)
        .real("score_low", &|record| record.2.shown.0)
        .real("score_high", &|record| record.2.shown.1)
        .named("standings")
}

pub fn score_axis(title: &str) -> Axis {
    Axis::percent(title).between(0.0, 1.0)
}

fn interval_title(field: &Field) -> &'static str {
    if field.results.method == Method::Exact { "Error bound" } else { "95% interval" }
}

fn heat_caption(field: &Field, what: &str) -> String {
    let marks = if field.results.method == Method::Exact { "" } else { " Grey with a ? is within noise of 50." };
    format!("{what}, in percent: blue is ahead, red behind.{marks}")
}

pub fn who_leads(field: &Field) -> Section {
    let title = format!("Score {}{}", field.opposition(), if field.has_levels() { ", by level" } else { "" });
    let caption = format!("{SCORE} The grey band is 45 to 55%.");
    let ranking = field.ranking();
    let chart = if !field.has_levels() {
        let bars = ranking.iter().map(|one| one.overall.bar(&one.label, one.colour)).collect();
        let plot = Ranked { axis: score_axis(""), origin: 0.0, shaded: Some(BALANCED), bars };
        Chart::new("standings", title, caption, Plot::Ranked(plot))
    } else if ranking.len() <= FEW {
        let line = |one: &Contender| {
            Series::line(
                &one.label,
                one.colour,
                one.by_stage.iter().map(|&(stage, score)| score.point(stage)).collect(),
            )
        };
        let panels = vec![Panel { series: field.contenders.iter().map(line).collect(), ..Panel::default() }];
        let plot = Lines { x: Axis::whole("level"), y: score_axis(""), shaded: Some(BALANCED), panels };
        Chart::new("standings", title, caption, Plot::Lines(plot))
    } else {
        let plot = Heat {
            rows: ranking.iter().map(|one| one.label.clone()).collect(),
            columns: field.stages.iter().map(i32::to_string).collect(),
            columns_title: "level".to_owned(),
            cells: ranking
                .iter()
                .map(|one| one.by_stage.iter().map(|(_, score)| Some(score.cell())).collect())
                .collect(),
            shading: Shading::SCORE,
        };
        Chart::new("standings", title, heat_caption(field, "Best on top"), Plot::Heat(plot))
    };
    let table = Block::Table(overall_table(field));
    let table =
        if ranking.len() > FEW { Block::Folded("The standings as a table".to_owned(), vec![table]) } else { table };
    Section::new("Who leads?", vec![Block::Chart(chart), table])
}

fn overall_table(field: &Field) -> Table {
    let tactics_differ = field.results.fighters.windows(2).any(|sheets| sheets[0].tactic != sheets[1].tactic);
    let row = |one: &Contender| {
        let fighter = field.names.iter().position(|name| *name == one.label && field.shape != Shape::Listed);
        let tactic = fighter.and_then(|fighter| field.sheets(fighter).next()).map(|sheet| sheet.tactic.clone());
        let stages = |test: fn(Estimate) -> bool| {
            let count = one.by_stage.iter().filter(|(_, score)| test(*score)).count();
            if field.has_levels() { count.to_string() } else { String::new() }
        };
        vec![
            text::short(&one.label, 83),
            tactic.filter(|_| tactics_differ).unwrap_or_default(),
            one.overall.percent(),
            one.overall.range(),
            stages(|score| score.is_above(BALANCED.1)),
            stages(|score| score.is_below(BALANCED.0)),
        ]
    };
    let header = [
        if field.shape == Shape::Listed { "Matchup" } else { "Fighter" },
        "Tactic",
        if field.has_levels() { "Mean score" } else { "Score" },
        interval_title(field),
        "Levels above 55%",
        "Levels below 45%",
    ];
    Table::new(&header, field.ranking().into_iter().map(row).collect()).without_empty_columns()
}

pub fn who_beats_whom(field: &Field) -> Section {
    let mut blocks = Vec::new();
    if field.shape == Shape::RoundRobin && field.names.len() > LARGEST_MATRIX {
        blocks
            .push(Block::Text(format!("The matrix and the meta-game are given for up to {LARGEST_MATRIX} fighters.")));
    } else if field.has_matrix() {
        blocks.push(matrix(field, None));
        if field.has_levels() {
            let matrices = field.landmarks().into_iter().map(|stage| matrix(field, Some(stage))).collect();
            blocks.push(Block::Folded(format!("The same at {}", number::levels(&field.landmarks())), matrices));
        }
    }
    Section::new("Who beats whom?", blocks)
}

fn matrix(field: &Field, stage: Option<i32>) -> Block {
    let names: Vec<String> = field.ranking().iter().map(|one| one.label.clone()).collect();
    let order: Vec<usize> = names.iter().map(|name| field.number(name)).collect();
    let cell = |a: usize, b: usize| {
        mean_score(field.between(a, b).filter(|bout| stage.is_none_or(|stage| bout.stage == stage))).map(Estimate::cell)
    };
    let (name, title) = match stage {
        Some(stage) => (format!("matrix-level-{stage}"), format!("Row against column at level {stage}")),
        None if field.has_levels() => ("matrix".to_owned(), "Row against column, mean of all levels".to_owned()),
        None => ("matrix".to_owned(), "Row against column".to_owned()),
    };
    let plot = Heat {
        rows: names.clone(),
        columns: names,
        columns_title: String::new(),
        cells: order.iter().map(|&a| order.iter().map(|&b| cell(a, b)).collect()).collect(),
        shading: Shading::SCORE,
    };
    Block::Chart(Chart::new(name, title, heat_caption(field, "The row's score"), Plot::Heat(plot)))
}

fn draws(row: Row) -> String {
    let (draw, duels) = (row.number("draw"), row.number("duels"));
    let draws =
        if duels == 0.0 { Estimate::exact(draw, 0.0) } else { Estimate::sampled(draw, 0.0, duels, Widths::new(1)) };
    format!("{}%", draws.whole())
}

fn matchup_table(field: &Field) -> Table {
    let has_draws = field.results.matchups.iter().any(|matchup| matchup.draw >= 0.005);
    let row = |row: Row| {
        let fighter =
            |name: &str, level: &str| format!("{} {}", field.name(field.number(row.text(name))), row.number(level));
        let shown = Interval(row.number("score_a_low"), row.number("score_a_high"));
        let score = Estimate::stored(row.number("score_a"), shown, row.number("duels") == 0.0);
        let value = row.number("value_a");
        vec![
            fighter("a", "level_a"),
            fighter("b", "level_b"),
            score.percent(),
            score.range(),
            if value.is_nan() { String::new() } else { number::percent(value, Interval(value, value)) },
            if has_draws { draws(row) } else { String::new() },
            number::rate(row.number("mean_rounds")),
        ]
    };
    let header = ["Fighter", "Foe", "Score", interval_title(field), "With no round limit", "Draws", "Rounds"];
    Table::new(&header, field.matchups.rows().into_iter().map(row).collect()).without_empty_columns()
}

fn marked(score: Estimate) -> String {
    format!("{}{}", score.whole(), if score.is_undecided() { "?" } else { "" })
}

fn by_level_table(field: &Field, corner: &str, rows: Vec<Vec<String>>) -> Table {
    Table { header: [corner.to_owned()].into_iter().chain(field.stages.iter().map(i32::to_string)).collect(), rows }
}

pub fn every_matchup(field: &Field) -> Block {
    let count = field.results.matchups.len();
    if count <= FEW {
        return Block::Table(matchup_table(field));
    }
    let blocks = if count > LONGEST_TABLE && field.has_levels() {
        let row = |&(a, b): &(usize, usize)| {
            [field.versus(a, b)].into_iter().chain(field.between(a, b).map(|bout| marked(bout.score))).collect()
        };
        let table = by_level_table(field, "Level", field.pairs.iter().map(row).collect());
        vec![
            Block::Text("The first fighter's score in percent. Intervals are in matchups.csv.".to_owned()),
            Block::Table(table),
        ]
    } else {
        vec![Block::Table(matchup_table(field))]
    };
    Block::Folded(format!("All {}", number::counted(count, "matchup")), blocks)
}

pub fn terminal(field: &Field) -> String {
    let mut parts = Vec::new();
    let lists_matchups = field.results.matchups.len() <= TERMINAL_MATCHUPS;
    if lists_matchups {
        parts.push(matchup_table(field).terminal());
    }
    let has_field = field.shape == Shape::RoundRobin && field.names.len() > 2;
    if has_field || !lists_matchups {
        let table = if field.has_levels() { terminal_by_level(field) } else { overall_table(field) };
        let scores = field.contenders.iter().flat_map(|one| &one.by_stage);
        let widest = scores.map(|(_, score)| score.shown.half_width()).fold(0.0, f64::max);
        let margin = match field.has_levels() && field.results.method != Method::Exact {
            true => format!(
                ", in percent (±{} at 95%; ? is not clear of 50, given so many comparisons)",
                number::rate(widest * 100.0)
            ),
            false if field.has_levels() => ", in percent".to_owned(),
            false => String::new(),
        };
        parts.push(format!("Score {}{margin}\n{}", field.opposition(), table.terminal()));
    }
    parts.join("\n")
}

/// Few contenders make the columns, and many the rows.
fn terminal_by_level(field: &Field) -> Table {
    let row = |one: &&Contender| -> Vec<String> {
        let scores = one.by_stage.iter().map(|&(_, score)| marked(score));
        [text::short(&one.label, if one.by_stage.len() > 10 { 24 } else { 48 })]
            .into_iter()
            .chain(scores)
            .chain([one.overall.whole()])
            .collect()
    };
    let mut table = by_level_table(field, "Level", field.ranking().iter().map(row).collect());
    table.header.push("Mean".to_owned());
    if table.rows.len() > FEW {
        return table;
    }
    let column = |column: usize| -> Vec<String> {
        [&table.header].into_iter().chain(&table.rows).filter_map(|row| row.get(column).cloned()).collect()
    };
    Table { header: column(0), rows: (1..table.header.len()).map(column).collect() }
}
