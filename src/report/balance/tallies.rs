//! The tallies as long frames, from which every other table is aggregated.
//!
//! Each frame has a row for each [`Appearance`] and value. `fighter`, `foe` and `stage` say whose the row is. Its
//! `share` is its weight for one duel of that matchup, so that sampled and exact results read alike.

use std::sync::LazyLock;

use super::schedule::{Appearance, Schedule};
use crate::duel::{CauseName, Side};
use crate::report::columns::Columns;
use crate::report::frame::Frame;
use crate::stats::{Ending, Histogram};
use crate::study::results::Results;
use crate::systems::terms;

/// The columns that name an appearance.
pub const APPEARANCE: [&str; 3] = ["fighter", "foe", "stage"];
/// The columns that split a fighter's wins, each with its cause. That of house rules is there only if one ended a fight.
pub fn win_columns(results: &Results) -> Vec<(&'static str, &'static str)> {
    static NAMES: LazyLock<Vec<String>> =
        LazyLock::new(|| terms::causes().iter().map(|it| format!("win_by_{it}")).collect());
    let mut causes = results.matchups.iter().flat_map(|it| &it.tally.endings).filter_map(|(ending, _)| ending.cause);
    let is_needed = causes.any(|cause| cause.as_str() == terms::BY_HOUSE_RULE);
    let columns = NAMES.iter().map(String::as_str).zip(terms::causes());
    columns.filter(|&(_, cause)| is_needed || cause != terms::BY_HOUSE_RULE).collect()
}

/// The histograms that [`damage`] numbers in its `measure` column.
pub const MEASURES: [&str; 3] = ["damage_a_blow", "damage_a_duel", "health_left"];

/// Starts a frame whose records each belong to an appearance.
pub fn keyed<'a, T: Copy>(
    records: impl IntoIterator<Item = (&'a Appearance<'a>, T)>,
) -> Columns<(&'a Appearance<'a>, T)> {
    Columns::new(records)
        .whole("fighter", |(it, _)| it.fighter)
        .whole("foe", |(it, _)| it.foe)
        .whole("stage", |(it, _)| it.stage)
}

/// `weights` gives the values of the columns named in `keys`, each time with their weight in the tally.
fn long<'a, const N: usize, I: Iterator<Item = ([i64; N], f64)>>(
    appearances: impl Iterator<Item = &'a Appearance<'a>>,
    keys: [&str; N],
    weights: impl Fn(&'a Appearance<'a>) -> I,
) -> Frame {
    let columns = keyed(appearances.flat_map(|it| weights(it).map(move |weight| (it, weight))));
    let columns = (0..N).fold(columns, |columns, at| columns.whole(keys[at], |(_, (values, _))| values[at]));
    columns.real("share", |(it, (_, weight))| it.a_duel(weight)).frame()
}

/// The width, first value and weight of each bin that has weight.
fn bins(histogram: &Histogram<f64>) -> impl Iterator<Item = (i64, i64, f64)> {
    let width = i64::from(histogram.width.max(1));
    (0..).zip(&histogram.weights).filter(|bin| *bin.1 > 0.0).map(move |(bin, &weight)| (width, bin * width, weight))
}

/// In place of one `share`, it has a column for each kind of ending, which is 0 in the rows of other kinds.
/// A `score_` column counts a draw as half a win.
pub fn endings(Schedule { appearances, results, .. }: &Schedule) -> Frame {
    let records = appearances.iter().flat_map(|it| it.matchup.tally.endings.iter().map(move |&ending| (it, ending)));
    let mut columns = keyed(records);
    let wins = |side: Side, ending: Ending| f64::from(ending.winner == Some(side));
    let score = |side: Side, ending: Ending| if ending.winner.is_none() { 0.5 } else { wins(side, ending) };
    let first = |side: Side, ending: Ending| f64::from(ending.first == side);
    let add = |columns: Columns<_>, name: &str, counts: &dyn Fn(Side, Ending) -> f64| {
        columns.real(name, |(it, (ending, weight)): (&Appearance, _)| counts(it.side, ending) * it.a_duel(weight))
    };
    for (name, cause) in win_columns(results) {
        columns = add(columns, name, &|side, it| wins(side, it) * f64::from(it.cause == Some(CauseName::new(cause))));
    }
    columns = add(columns, "goes_first", &first);
    columns = add(columns, "goes_second", &|side, it| first(side.foe(), it));
    columns = add(columns, "score_first", &|side, it| score(side, it) * first(side, it));
    columns = add(columns, "score_second", &|side, it| score(side, it) * first(side.foe(), it));
    add(columns, "first_turn_win", &|side, it| wins(side, it) * first(side, it) * f64::from(it.opening)).frame()
}

/// The round in which a duel was decided, in bins of a `width` that start `from` a round.
pub fn rounds<'a>(appearances: impl Iterator<Item = &'a Appearance<'a>>) -> Frame {
    let weights =
        |it: &'a Appearance| bins(&it.matchup.tally.rounds).map(|(width, from, weight)| ([width, from], weight));
    long(appearances, ["width", "from"], weights)
}

/// Each of the [`MEASURES`], in bins of a `width` that start `from` a value.
pub fn damage<'a>(appearances: impl Iterator<Item = &'a Appearance<'a>>) -> Frame {
    long(appearances, ["measure", "width", "from"], |it| {
        let histograms = (0..).zip([&it.tally().damage_a_blow, &it.tally().damage_a_duel, &it.tally().health_left]);
        histograms.flat_map(|(measure, it)| bins(it).map(move |(width, from, weight)| ([measure, width, from], weight)))
    })
}

/// The uses of each `action`, which is known by its place in the sorted `names`.
pub fn actions(appearances: &[Appearance], names: &[&str]) -> Frame {
    let number = |action: &str| names.partition_point(|name| *name < action) as i64;
    long(appearances.iter(), ["action"], |it| it.tally().actions.iter().map(|(name, &uses)| ([number(name)], uses)))
}

/// The gauge's `value` from the fighter's side, at the end of each `round`.
pub fn gauge(appearances: &[Appearance]) -> Frame {
    long(appearances.iter(), ["round", "value"], |it| {
        let sign = it.seen(1, -1);
        (1..).zip(&it.matchup.tally.gauge).flat_map(move |(round, values)| {
            values.iter().map(move |&(value, weight)| ([round, sign * i64::from(value)], weight))
        })
    })
}
