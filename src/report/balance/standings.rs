//! Who leads, and who beats whom.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::schedule::{Appearance, Format, LARGEST_MATRIX};
use super::scores::Scores;
use super::tidy;
use crate::report::chart::{BALANCED, FEW, HeatCell, LevelFigure, Plot, PlotAxis, Shading, Subject};
use crate::report::columns::Columns;
use crate::report::frame::{Aggregate, Frame, FrameRow};
use crate::report::page::{Block, Section, TextTable};
use crate::report::{number, text, words};
use crate::stats::Estimate;
use crate::study::results::{MatchupResult, Method, OwnActions};

/// Past this many matchups, a table has a row for each pair and a column for each level.
const LONGEST_TABLE: usize = 250;
/// The terminal lists matchups one by one up to this many.
const PRINTED_MATCHUPS: usize = 21;

fn interval_title(scores: &Scores) -> &'static str {
    if scores.results.method == Method::Exact { "Error bound" } else { "95% interval" }
}

pub fn heat_caption(scores: &Scores, what: &str) -> String {
    let marks = if scores.results.method == Method::Exact { "" } else { " Grey with a ? is within noise of 50." };
    format!("{what}, in percent: blue is ahead, red behind.{marks}")
}

/// A score, marked if it is not surely on one side of 50%.
pub fn cell(row: FrameRow) -> HeatCell {
    HeatCell { is_undecided: row.sure().is_within_noise_of(0.5), ..row.shown().cell() }
}

/// What only one side can do, and never did. That matters where fighters meet in pairs, since a pair is usually set up
/// to measure just that.
fn idle<'a>(scores: &Scores<'a>) -> &'a [OwnActions] {
    if scores.format == Format::Listed || scores.names.len() == 2 { &scores.results.idle } else { &[] }
}

/// Whether a row of the standings rests on such a matchup.
fn is_idle(scores: &Scores, row: FrameRow) -> bool {
    let is_its = |it: &&Appearance| {
        let is_pair = scores.format != Format::Listed || scores.pairs[row.index("contender")] == (it.fighter, it.foe);
        is_pair && it.stage == row.whole("stage")
    };
    let idle = idle(scores);
    !idle.is_empty()
        && scores.appearances.iter().filter(is_its).any(|it| idle.iter().any(|own| own.matchup == it.number))
}

const SCORE: &str = "A score is the share of fights won, with a draw as half a win.";
const IDLE_MARK: &str = " A * marks where a fighter never used what only he can do.";

pub fn idle_finding(scores: &Scores) -> Option<String> {
    let mut stages: IndexMap<(usize, &[String]), BTreeSet<i32>> = IndexMap::new();
    for OwnActions { matchup, side, actions } in idle(scores) {
        for it in scores.appearances.iter().filter(|it| (it.number, it.side) == (*matchup, *side)) {
            stages.entry((it.fighter, actions)).or_default().insert(it.stage);
        }
    }
    let told = |((fighter, actions), stages): ((usize, &[String]), BTreeSet<i32>)| {
        format!("{}'s {}{}", scores.name(fighter), text::listed(actions, 3), scores.at(&Vec::from_iter(stages)))
    };
    words::listing("Never used, so that the scores say nothing of its worth:", stages.into_iter().map(told), 3)
}

pub fn chart(scores: &Scores) -> Block {
    let ranks = scores.ranks();
    let owners: Vec<_> = scores.ranking.rows().map(|row| scores.contenders[row.index("contender")].clone()).collect();
    let figures = scores.standings.rows().map(|row| LevelFigure {
        owner: ranks[&row.index("contender")],
        level: row.whole("stage"),
        figure: row.shown(),
        is_undecided: cell(row).is_undecided,
    });
    let mut plot =
        Plot::by_level(&owners, &scores.stages, (PlotAxis::score(""), Shading::SCORE), figures).shaded(BALANCED);
    let caption = match &mut plot {
        Plot::Heat(heat) => {
            let marked = scores.standings.rows().filter(|&row| is_idle(scores, row));
            let marked = Vec::from_iter(marked.map(|row| (ranks[&row.index("contender")], row.whole("stage"))));
            let cells =
                heat.cells.iter_mut().filter(|(row, column, _)| marked.contains(&(*row, scores.stages[*column])));
            cells.for_each(|(.., cell)| cell.text.push('*'));
            heat_caption(scores, &format!("{SCORE} The best is on top. Each cell is a score"))
                + if marked.is_empty() { "" } else { IDLE_MARK }
        }
        _ => format!("{SCORE} The grey band is 45 to 55%."),
    };
    let title = format!("Score {}{}", scores.opposition(), scores.if_levels(", by level"));
    let levels = scores.stages.iter().map(|&stage| Subject::at(stage));
    Block::chart("standings", &title, &caption, plot)
        .about(scores.ranking.rows().map(|row| scores.subject(row)), levels)
}

pub fn who_leads(scores: &Scores) -> Section {
    let title = format!("Score {}", scores.opposition());
    // Where the terminal lists every matchup, the standings add something only for a field.
    let has_field = scores.format == Format::RoundRobin && scores.names.len() > 2;
    let is_printed = has_field || scores.results.matchups.len() > PRINTED_MATCHUPS;
    let overall = overall(scores).captioned(title + scores.if_levels(" over all levels"));
    let overall = overall.printed_if(is_printed && !scores.has_levels());
    let mut blocks =
        vec![chart(scores), overall.folded_if(scores.ranking.rows().count() > FEW, "The standings as a table")];
    if scores.has_levels() {
        blocks.push(Block::folded("The scores by level as a table", [by_level(scores).printed_if(is_printed)]));
    }
    Section::new("Who leads?", blocks)
}

fn overall(scores: &Scores) -> TextTable {
    let beyond = (scores.standings.with_whole("above", |row| row.sure().is_above(BALANCED.1).into()))
        .with_whole("below", |row| row.sure().is_below(BALANCED.0).into())
        .aggregate(&["contender"], Aggregate::Sum, &["above", "below"]);
    let ranking = scores.ranking.join(&beyond, &["contender"]);
    let ranks_pairs = scores.format == Format::Listed;
    let has_tactics = !ranks_pairs
        && !scores.results.has_crowds()
        && scores.results.fighters.windows(2).any(|two| two[0].tactic != two[1].tactic);
    let tactic = |row: FrameRow| Some(&scores.sheets(row.index("contender")).next()?.tactic);
    Columns::new(ranking.rows())
        .shown(if ranks_pairs { "Matchup" } else { "Fighter" }, |row| text::short(scores.label(row), 83))
        .maybe_shown("Tactic", |row| has_tactics.then(|| tactic(row))?)
        .shown(if scores.has_levels() { "Mean score" } else { "Score" }, |row| row.shown().percent())
        .maybe_shown(interval_title(scores), |row| row.shown().range())
        .maybe_shown("Levels above 55%", |row| scores.has_levels().then(|| row.index("above")))
        .maybe_shown("Levels below 45%", |row| scores.has_levels().then(|| row.index("below")))
        .table()
}

/// A column for each stage, with the score in whichever of a record's rows is at that stage.
fn with_stages<'a, R: Copy>(
    scores: &Scores,
    columns: Columns<R>,
    rows: impl Fn(R) -> &'a [FrameRow<'a>],
    label: impl Fn(FrameRow) -> String,
) -> Columns<R> {
    scores.stages.iter().fold(columns, |columns, &stage| {
        columns.maybe_shown(stage, |it| rows(it).iter().copied().find(|row| row.whole("stage") == stage).map(&label))
    })
}

/// Few contenders make the columns, and many the rows.
fn by_level(scores: &Scores) -> Block {
    let (mut careers, ranks) = (scores.standings.groups(&["contender"]), scores.ranks());
    careers.sort_by_key(|rows| ranks[&rows[0].index("contender")]);
    let room = if scores.stages.len() > 10 { 24 } else { 48 };
    let columns = Columns::new(scores.ranking.rows().zip(&careers));
    let columns = columns.shown("Level", |(overall, _)| text::short(scores.label(overall), room));
    let label = |row: FrameRow| cell(row).label() + if is_idle(scores, row) { "*" } else { "" };
    let mut table = with_stages(scores, columns, |it| it.1, label).shown("Mean", |it| it.0.shown().whole()).table();
    if table.rows.len() <= FEW {
        let column = |at: usize| [&table.header].into_iter().chain(&table.rows).map(|row| row[at].clone()).collect();
        table = TextTable {
            header: column(0),
            rows: (1..table.header.len()).map(column).collect(),
            ..TextTable::default()
        };
    }
    let widest = scores.standings.rows().map(|row| row.shown().interval.half_width()).fold(0.0, f64::max);
    let margin =
        format!(" (±{} at 95%; ? is not clear of 50, given so many comparisons)", number::rate(widest * 100.0));
    let margin = if scores.results.method == Method::Exact { "" } else { &margin };
    if !idle(scores).is_empty() {
        IDLE_MARK.trim().clone_into(&mut table.footnote);
    }
    table.captioned(format!("Score {}, in percent{margin}", scores.opposition()))
}

pub fn who_beats_whom(scores: &Scores) -> Section {
    let mut blocks = Vec::new();
    if scores.format == Format::RoundRobin && scores.names.len() > LARGEST_MATRIX {
        blocks
            .push(Block::Text(format!("The matrix and the meta-game are given for up to {LARGEST_MATRIX} fighters.")));
    } else if scores.has_matrix() {
        let title = format!("Row against column{}", scores.if_levels(", mean of all levels"));
        blocks.push(matrix(scores, "matrix", &title, None, &scores.means(&scores.sides, &["fighter", "foe"], "score")));
        let at_level = |stage: i32| {
            let (name, title) = (format!("matrix-level-{stage}"), format!("Row against column at level {stage}"));
            matrix(scores, &name, &title, Some(stage), &scores.meetings.filter(|row| row.whole("stage") == stage))
        };
        let matrices = scores.landmarks().into_iter().filter(|_| scores.has_levels()).map(at_level);
        blocks.push(Block::folded(format!("The same at {}", number::levels(&scores.landmarks())), matrices));
    }
    Section::new("Who beats whom?", blocks)
}

/// `means` has a row for each fighter and foe.
fn matrix(scores: &Scores, name: &str, title: &str, level: Option<i32>, means: &Frame) -> Block {
    let (names, ranks) = (scores.ranking.rows().map(|row| scores.label(row)), scores.ranks());
    let cells = means.rows().map(|row| (ranks[&row.index("fighter")], ranks[&row.index("foe")], cell(row)));
    let plot = Plot::heat(names.clone(), ("", names), Shading::SCORE, cells);
    let fighters = || scores.ranking.rows().map(|row| scores.subject(row));
    let foes = fighters().map(|it| Subject { fighter: None, foe: it.fighter, level });
    Block::chart(name, title, &heat_caption(scores, "The row's score"), plot).about(fighters(), foes)
}

pub fn every_matchup(scores: &Scores) -> Block {
    let matchups = &scores.results.matchups;
    let table = if matchups.len() > LONGEST_TABLE && scores.has_levels() {
        let rivalries = scores.rivalries();
        let as_listed = rivalries.iter().map(|(_, rows)| rows).filter(|rows| rows[0].index("is_reversed") == 0);
        let columns = with_stages(
            scores,
            Columns::new(as_listed).shown("Level", |rows| scores.pair(rows[0])),
            |it| it,
            |row| cell(row).label(),
        );
        columns.table().captioned("The first fighter's score in percent. Intervals are in matchups.csv.")
    } else {
        let has_draws = matchups.iter().any(|it| it.draw >= 0.005);
        let draws = |it: &MatchupResult| Estimate::share(it.draw, it.basis()).shown();
        let limit_matters =
            matchups.iter().any(|it| it.value_a.is_some_and(|value| (value - it.score_a).abs() >= 5e-5));
        let unlimited = |it: &MatchupResult| it.value_a.filter(|_| limit_matters).map(Estimate::exactly);
        let columns = Columns::new(matchups)
            .shown("Fighter", |it| format!("{} {}", words::name(&it.pairing.a), it.pairing.level_a))
            .shown("Foe", |it| format!("{} {}", words::name(&it.pairing.b), it.pairing.level_b))
            .shown("Score", |it| tidy::score(it).percent())
            .maybe_shown(interval_title(scores), |it| tidy::score(it).range())
            .maybe_shown("With no round limit", |it| Some(unlimited(it)?.shown().percent()))
            .maybe_shown("Draws", |it| has_draws.then(|| draws(it).whole() + "%"))
            .shown("Rounds", |it| number::rate(it.mean_rounds));
        columns.table().block().printed_if(matchups.len() <= PRINTED_MATCHUPS)
    };
    table.folded_if(matchups.len() > FEW, format!("All {}", number::counted(matchups.len(), "matchup")))
}
