//! How duels end, and when.

use super::estimate::Estimate;
use super::field::{FEW, Field, largest, mean};
use super::findings::first_turn_win;
use super::standings::score_axis;
use super::tidy::{Details, WIN_COLUMNS, quantile};
use crate::duel::Cause;
use crate::report::chart::{
    Axis, Cell, Chart, Colour, Heat, Lines, Note, Panel, Plot, Point, Ranked, Series, Shading, Stacked,
};
use crate::report::frame::{self, Row};
use crate::report::page::{Block, Section};

/// In the order of [`Cause::ALL`]. None is a fighter's colour.
const CAUSE_COLOURS: [Colour; 4] = [Colour(0x41566e), Colour(0xf2c14e), Colour(0x8c1c13), Colour(0xa58fd0)];
/// First-turn wins get a chart once some fighter has this share of them.
const CHARTED_FIRST_TURNS: f64 = 0.01;

pub fn section(field: &Field, details: &Details) -> Section {
    let mut blocks = vec![by_fighter(field)];
    blocks.extend(first_turn_win(field).map(Block::Text));
    blocks.extend(first_turns(field));
    blocks.extend(finished(field, details));
    if field.has_levels() {
        blocks.push(Block::Folded("Endings by level".to_owned(), vec![by_level(field)]));
    }
    Section::new("How does it end?", blocks)
}

fn parts(prefix: &str) -> Vec<(String, Colour)> {
    let causes = Cause::ALL.into_iter().map(|cause| format!("{prefix}{}", cause.label())).zip(CAUSE_COLOURS);
    causes.chain([("draw".to_owned(), Colour::GREY)]).collect()
}

/// A bar has no interval, so it says ">99%" and never "100%".
fn short_of_all(share: f64) -> f64 {
    share.min(0.9999)
}

fn by_fighter(field: &Field) -> Block {
    let row = |rows: &Vec<Row>| {
        let shares = WIN_COLUMNS.into_iter().chain(["draw", "loss"]).map(|column| frame::mean(rows, column));
        (rows[0].text("fighter").to_owned(), shares.map(short_of_all).collect())
    };
    let plot = Stacked {
        parts: [parts("win by "), vec![("loss".to_owned(), Colour::WASH)]].concat(),
        rows: field.sides.group_by(&["fighter"]).iter().map(row).collect(),
    };
    let caption = format!("Shares of all his duels{}.", if field.has_levels() { ", over all levels" } else { "" });
    Block::Chart(Chart::new("endings", "How each fighter's duels end", caption, Plot::Stacked(plot)))
}

fn by_level(field: &Field) -> Block {
    let mut stages = field.sides.group_by(&["stage"]);
    stages.sort_by_key(|rows| rows[0].number("stage") as i32);
    let row = |rows: &Vec<Row>| {
        let (draw, wins) = (frame::mean(rows, "draw"), WIN_COLUMNS.map(|column| frame::sum(rows, column)));
        let all_wins = wins.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let shares = wins.into_iter().map(|wins| wins / all_wins * (1.0 - draw)).chain([draw]);
        (format!("level {}", rows[0].number("stage")), shares.map(short_of_all).collect())
    };
    let plot = Stacked { parts: parts(""), rows: stages.iter().map(row).collect() };
    Block::Chart(Chart::new(
        "endings-by-level",
        "What ends a duel, by level",
        "Shares of all duels.",
        Plot::Stacked(plot),
    ))
}

fn first_turns(field: &Field) -> Option<Block> {
    let share = |fighter: usize, stage: i32| {
        mean(field.of(fighter).filter(|bout| bout.stage == stage), |bout| bout.first_turn_win)
    };
    let rows: Vec<(usize, Vec<_>)> = (0..field.names.len())
        .map(|fighter| (fighter, field.stages.iter().map(|&stage| share(fighter, stage)).collect::<Vec<_>>()))
        .collect();
    let most = largest(rows.iter().flat_map(|(_, shares)| shares).flatten(), |share| share.value)?;
    if !most.is_above(CHARTED_FIRST_TURNS) {
        return None;
    }
    let axis = Axis::percent("").between(0.0, (most.shown.1 * 10.0).ceil() / 10.0);
    let plot = if !field.has_levels() {
        let bars = rows
            .iter()
            .filter_map(|(fighter, shares)| Some(shares[0]?.bar(field.names[*fighter], Colour::nth(*fighter))));
        Plot::Ranked(Ranked { axis, origin: 0.0, shaded: None, bars: bars.collect() })
    } else if rows.len() <= FEW {
        let line = |(fighter, shares): &(usize, Vec<Option<Estimate>>)| {
            let points =
                shares.iter().zip(&field.stages).filter_map(|(share, &stage)| Some(share.as_ref()?.point(stage)));
            Series::line(field.names[*fighter], Colour::nth(*fighter), points.collect())
        };
        let panels = vec![Panel { series: rows.iter().map(line).collect(), ..Panel::default() }];
        Plot::Lines(Lines { x: Axis::whole("level"), y: axis, shaded: None, panels })
    } else {
        let cell = |share: Estimate| Cell { is_undecided: false, ..share.cell() };
        Plot::Heat(Heat {
            rows: field.names.iter().map(|&name| name.to_owned()).collect(),
            columns: field.stages.iter().map(i32::to_string).collect(),
            columns_title: "level".to_owned(),
            cells: rows.iter().map(|(_, shares)| shares.iter().map(|share| share.map(cell)).collect()).collect(),
            shading: Shading::Rising { colour: Colour::LOW, most: most.value.max(0.5) },
        })
    };
    let caption = "Of the duels in which he goes first, the percentage that he wins before his foe has had a turn. \
                   The mean over his foes.";
    Some(Block::Chart(Chart::new("first-turn", "First-turn kills", caption, plot)))
}

fn finished(field: &Field, details: &Details) -> Option<Block> {
    let stages = details.rounds.group_by(&["stage"]);
    let ends = |stage: i32| -> Vec<(f64, f64)> {
        let rows = stages.iter().filter(|rows| rows[0].number("stage") == f64::from(stage)).flatten();
        rows.map(|row| (row.number("round"), row.number("share"))).collect()
    };
    let landmarks: Vec<_> = field.landmarks().into_iter().map(|stage| (stage, ends(stage))).collect();
    let last_round =
        |ends: &[(f64, f64)]| quantile(ends.iter().copied(), 0.99 * ends.iter().map(|end| end.1).sum::<f64>());
    let last = largest(landmarks.iter().filter_map(|(_, ends)| last_round(ends)), |&round| round)?.max(3.0);
    let panel = |(stage, ends): &(i32, Vec<(f64, f64)>)| {
        let by = |round: f64| ends.iter().take_while(|end| end.0 <= round).fold(0.0, |sum, end| sum + end.1);
        let rounds = (0..=last as u32).step_by(last as usize / 200 + 1).map(f64::from);
        let note = |(share, name, words): (f64, &str, &str)| match quantile(ends.iter().copied(), share) {
            Some(round) => Note { x: round, y: by(round), text: format!("{name}: round {round}") },
            None => Note { x: last, y: by(last), text: format!("{name}: none, as fewer than {words} are decided") },
        };
        let mut notes = [(0.5, "median", "half"), (0.9, "90th percentile", "nine in ten")]
            .map(note)
            .into_iter()
            .collect::<Vec<_>>();
        if notes[0].x == notes[1].x {
            let text = notes.pop().map_or(String::new(), |second| second.text);
            notes[0].text += &format!("; {text}");
        }
        Panel {
            title: if field.has_levels() { format!("Level {stage}") } else { String::new() },
            series: vec![Series::line("", Colour::SOFT, rounds.map(|round| Point::at(round, by(round))).collect())],
            notes,
        }
    };
    let plot = Lines {
        x: Axis::whole("round"),
        y: score_axis(""),
        shaded: None,
        panels: landmarks.iter().map(panel).collect(),
    };
    let caption = "All matchups together. A draw stays open to the end.";
    Some(Block::Chart(Chart::new("rounds", "Share of duels decided by each round", caption, Plot::Lines(plot))))
}
