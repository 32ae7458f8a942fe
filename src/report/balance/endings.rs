//! How duels end, and when.

use super::scores::Scores;
use super::tallies::win_columns;
use super::tidy::{Details, quantile, totals};
use crate::duel::CauseName;
use crate::report::chart::{Colour, LevelFigure, Note, Panel, Plot, PlotAxis, PlotPoint, Series, Shading, Stacked};
use crate::report::frame::{Aggregate, FrameRow};
use crate::report::page::{Block, Section};
use crate::report::words::largest;

/// First-turn wins get a chart once some fighter has this share of them.
const CHARTED_FIRST_TURNS: f64 = 0.01;

pub fn section(scores: &Scores, details: &Details) -> Section {
    let blocks = [
        by_fighter(scores),
        first_turns(scores).unwrap_or_default(),
        finished(scores, details).unwrap_or_default(),
        Block::folded("Endings by level", (scores.has_levels() && endings_differ(scores)).then(|| by_level(scores))),
    ];
    Section::new("How does it end?", blocks)
}

fn endings_differ(scores: &Scores) -> bool {
    let mut causes = scores.results.matchups.iter().flat_map(|it| &it.tally.endings).map(|(ending, _)| ending.cause);
    let first = causes.next();
    causes.any(|cause| Some(cause) != first)
}

fn parts(scores: &Scores, prefix: &str) -> Vec<(String, Colour)> {
    let part = |(_, cause)| (format!("{prefix}{}", CauseName::new(cause).label()), Colour::of_cause(cause));
    win_columns(scores.results).into_iter().map(part).chain([("draw".to_owned(), Colour::GREY)]).collect()
}

fn wins(scores: &Scores) -> Vec<&'static str> {
    win_columns(scores.results).into_iter().map(|(column, _)| column).collect()
}

/// A bar has no interval, so it says ">99%" and never "100%".
fn short_of_all(share: f64) -> f64 {
    share.min(0.9999)
}

fn by_fighter(scores: &Scores) -> Block {
    let columns = [&wins(scores)[..], &["draw", "loss"]].concat();
    let row = |row: FrameRow| {
        let shares = columns.iter().map(|column| short_of_all(row.number(column)));
        (scores.names[row.index("fighter")].to_owned(), shares.collect())
    };
    let plot = Stacked {
        parts: [parts(scores, "win by "), vec![("loss".to_owned(), Colour::WASH)]].concat(),
        rows: scores.sides.aggregate(&["fighter"], Aggregate::Mean, &columns).rows().map(row).collect(),
    };
    let caption = format!("Shares of all his duels{}.", scores.if_levels(", over all levels"));
    Block::chart("endings", "How each fighter's duels end", &caption, Plot::Stacked(plot))
}

fn by_level(scores: &Scores) -> Block {
    let columns = wins(scores);
    let row = |row: FrameRow| {
        let (draw, wins) = (row.number("draw"), Vec::from_iter(columns.iter().map(|column| row.number(column))));
        let all_wins = wins.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let shares = wins.into_iter().map(|wins| wins / all_wins * (1.0 - draw)).chain([draw]);
        (format!("level {}", row.whole("stage")), shares.map(short_of_all).collect())
    };
    let means = scores.sides.aggregate(&["stage"], Aggregate::Mean, &[&columns[..], &["draw"]].concat());
    let plot = Plot::Stacked(Stacked { parts: parts(scores, ""), rows: means.rows().map(row).collect() });
    Block::chart("endings-by-level", "What ends a duel, by level", "Shares of all duels.", plot)
}

fn first_turns(scores: &Scores) -> Option<Block> {
    let wins = scores.means(&scores.sides, &["fighter", "stage"], "first_turn_win_if_first");
    let most = largest(wins.rows(), |row| row.value()).filter(|most| most.sure().is_above(CHARTED_FIRST_TURNS))?;
    let axis = PlotAxis::percent("").between(0.0, (most.shown().interval.1 * 10.0).ceil() / 10.0);
    let shading = Shading::Rising { colour: Colour::LOW, most: most.value().max(0.5) };
    let figures = wins.rows().map(|row| LevelFigure {
        owner: row.index("fighter"),
        level: row.whole("stage"),
        figure: row.shown(),
        is_undecided: false,
    });
    let plot = Plot::by_level(&scores.fighters(), &scores.stages, (axis, shading), figures);
    let caption = "Of the duels in which he goes first, the percentage that he wins before his foe has had a turn. \
                   The mean over his foes.";
    Some(Block::chart("first-turn", "First-turn kills", caption, plot))
}

pub fn finished(scores: &Scores, details: &Details) -> Option<Block> {
    let rounds = details.rounds.join(&totals(&details.rounds, &["stage"]), &["stage"]);
    let stages = rounds.groups(&["stage"]);
    let ends = |stage: i32| stages.iter().find(|rows| rows[0].whole("stage") == stage).map_or(&[][..], Vec::as_slice);
    let last_round = |stage: i32| quantile(ends(stage), "round", 0.99 * ends(stage).first()?.number("total"));
    let last = scores.landmarks().into_iter().filter_map(last_round).reduce(f64::max)?.max(3.0);
    let panel = |stage: i32| {
        let up_to = |round: f64| ends(stage).iter().take_while(move |row| row.number("round") <= round);
        let by = |round: f64| up_to(round).map(|row| row.number("share")).sum();
        let note = |share: f64, name: &str, words: &str| match quantile(ends(stage), "round", share) {
            Some(round) => Note { x: round, y: by(round), text: format!("{name}: round {round}") },
            None => Note { x: last, y: by(last), text: format!("{name}: none, as fewer than {words} are decided") },
        };
        let (median, most) = (note(0.5, "median", "half"), note(0.9, "nine in ten", "that"));
        let notes = match median.x == most.x {
            true => vec![Note { text: format!("{}; {}", median.text, most.text), ..median }],
            false => vec![median, most],
        };
        let rounds = (0..=last as u32).step_by(last as usize / 200 + 1).map(f64::from);
        let series = vec![Series::line("", Colour::SOFT, rounds.map(|round| PlotPoint::at(round, by(round))))];
        Panel { title: if scores.has_levels() { format!("Level {stage}") } else { String::new() }, series, notes }
    };
    let plot = Plot::lines(PlotAxis::whole("round"), PlotAxis::score(""), scores.landmarks().into_iter().map(panel));
    let caption = "All matchups together. A draw stays open to the end.";
    Some(Block::chart("rounds", &format!("Share of {}s decided by each round", scores.results.fight()), caption, plot))
}
