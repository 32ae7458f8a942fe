//! The tidy tables: group-bys over the long frames of the tallies. Where matchups are pooled, each weighs the same.
//!
//! Fighters, actions and measures stay numbers until a table is published.

use std::collections::BTreeSet;

use super::schedule::{Appearance, Schedule};
use super::tallies::{self, APPEARANCE, MEASURES, win_columns};
use crate::duel::{CauseName, Incident, Side};
use crate::report::columns::Columns;
use crate::report::frame::Aggregate::{Max, Sum};
use crate::report::frame::{Cells, Frame, FrameRow};
use crate::stats::Figure;
use crate::study::results::{MatchupResult, Results};
use crate::systems::terms;

/// The tables that only the whole report needs.
pub struct Details<'a> {
    pub action_names: Vec<&'a str>,
    pub rounds: Frame,
    pub actions: Frame,
    pub distributions: Frame,
    pub gauge: Frame,
}

impl<'a> Details<'a> {
    pub fn new(schedule: &'a Schedule) -> Details<'a> {
        let all = &schedule.appearances;
        let names: BTreeSet<&str> = all.iter().flat_map(|it| it.tally().actions.keys()).map(String::as_str).collect();
        let action_names = Vec::from_iter(names);
        let uses = tallies::actions(all, &action_names).aggregate(&["fighter", "stage", "action"], Sum, &["share"]);
        let actions = per_matchup(&uses, all.iter(), &["fighter", "stage"]).named("actions");
        Details {
            action_names,
            rounds: rounds(all),
            actions,
            distributions: distributions(schedule),
            gauge: gauge(all),
        }
    }

    /// These and the other tables that follow `sides` in a report's folder.
    pub fn published(&self, schedule: &Schedule) -> Vec<Frame> {
        let with_names = |frame: &Frame| frame.with_names("fighter", &schedule.names);
        let actions = with_names(&self.actions).with_real("uses_a_duel", |row| row.number("share"));
        let actions = actions.with_names("action", &self.action_names);
        let mut frames = vec![
            endings(schedule.results),
            self.rounds.clone(),
            actions.select(&["fighter", "stage", "action", "uses_a_duel"]).named("actions"),
            with_names(&self.distributions).with_names("measure", &MEASURES).named("distributions"),
        ];
        frames.extend(schedule.results.gauge.as_ref().map(|_| with_names(&self.gauge).named("gauge")));
        frames.push(fighters(schedule.results));
        frames
    }
}

/// The value in `column` at which the running sum of the rows' shares reaches `target`.
pub fn quantile(rows: &[FrameRow], column: &str, target: f64) -> Option<f64> {
    let mut reached = 0.0;
    let found = rows.iter().find(|row| {
        reached += row.number("share");
        reached >= target * (1.0 - 1e-9)
    });
    found.map(|row| row.number(column))
}

/// Divides each `share` by the `total` that another frame has for the same keys.
fn divided(shares: &Frame, totals: &Frame, keys: &[&str]) -> Frame {
    shares.join(totals, keys).with_real("share", |row| row.number("share") / row.number("total"))
}

/// The sum of the shares for each value of the keys, as its `total`.
pub fn totals(shares: &Frame, keys: &[&str]) -> Frame {
    shares.with_real("total", |row| row.number("share")).aggregate(keys, Sum, &["total"])
}

/// Turns shares that were added up over these appearances, for each value of the keys, into their means.
fn per_matchup<'a>(sums: &Frame, appearances: impl Iterator<Item = &'a Appearance<'a>>, keys: &[&str]) -> Frame {
    let ones = tallies::keyed(appearances.map(|it| (it, ()))).real("total", |_| 1.0);
    divided(sums, &ones.frame().aggregate(keys, Sum, &["total"]), keys)
}

/// Adds up the histograms that agree in `keys`, into bins `from` one value `to` another. Where their widths differ, all
/// take the widest.
fn pooled(bins: &Frame, keys: &[&str]) -> Frame {
    let keys_and = |more: &[&'static str]| [keys, more].concat();
    let bins = bins.aggregate(&keys_and(&["width", "from"]), Sum, &["share"]);
    let bins = bins.select(&keys_and(&["from", "share"])).join(&bins.aggregate(keys, Max, &["width"]), keys);
    bins.with_whole("from", |row| (row.index("from") / row.index("width") * row.index("width")) as i64)
        .with_whole("to", |row| (row.index("from") + row.index("width") - 1) as i64)
        .aggregate(&keys_and(&["from", "to"]), Sum, &["share"])
}

fn rounds(all: &[Appearance]) -> Frame {
    // Both sides of a matchup have the same rounds.
    let once = all.iter().filter(|it| it.side == Side::A);
    let rounds = per_matchup(&pooled(&tallies::rounds(once.clone()), &["stage"]), once, &["stage"]);
    rounds.with_whole("round", |row| row.index("to") as i64).select(&["stage", "round", "share"]).named("rounds")
}

/// At a few stages only: at all of them, this one table would cost more than the rest of the report.
fn distributions(schedule: &Schedule) -> Frame {
    let (keys, stages) = (["fighter", "stage", "measure"], schedule.landmarks());
    let bins = pooled(&tallies::damage(schedule.appearances.iter().filter(|it| stages.contains(&it.stage))), &keys);
    divided(&bins, &totals(&bins, &keys), &keys)
        .select(&["fighter", "stage", "measure", "from", "to", "share"])
        .named("distributions")
}

fn gauge(all: &[Appearance]) -> Frame {
    let keys = ["fighter", "stage", "round"];
    let values = tallies::gauge(all).aggregate(&["fighter", "stage", "round", "value"], Sum, &["share"]);
    let (open, by_round) = (values.aggregate(&keys, Sum, &["share"]), values.groups(&keys));
    let mut gauge = per_matchup(&open, all.iter(), &keys[..2]).with_real("still_open", |row| row.number("share"));
    for (name, part) in [("p10", 0.1), ("median", 0.5), ("p90", 0.9)] {
        let quantiles =
            by_round.iter().zip(open.rows()).map(|(rows, it)| quantile(rows, "value", part * it.number("share")));
        gauge = gauge.with(name, Cells::whole(quantiles.map(|it| it.unwrap_or(0.0) as i64).collect()));
    }
    gauge.select(&["fighter", "stage", "round", "still_open", "p10", "median", "p90"]).named("gauge")
}

/// Each matchup as each of its fighters sees it.
pub fn sides(schedule: &Schedule) -> Frame {
    let incidents = Vec::from_iter(Incident::COMMON.into_iter().chain(terms::own_incidents().map(|it| it.name)));
    let wins = Vec::from_iter(win_columns(schedule.results).into_iter().map(|(column, _)| column));
    // A column that not every report has comes last, so that the others keep their places.
    let (always, sometimes) = wins.split_at(terms::causes().len() - 1);
    let kinds = [&wins[..], &["goes_first", "goes_second", "score_first", "score_second", "first_turn_win"]];
    let endings = tallies::endings(schedule).aggregate(&APPEARANCE, Sum, &kinds.concat());
    let sides = tallies::keyed(schedule.appearances.iter().map(|it| (it, it.matchup)))
        .whole("matchup", |(it, _)| it.number)
        .whole("level", |(it, matchup)| it.seen(matchup.pairing.level_a, matchup.pairing.level_b))
        .whole("foe_level", |(it, matchup)| it.seen(matchup.pairing.level_b, matchup.pairing.level_a))
        .whole("duels", |(_, matchup)| matchup.duels)
        .figure("score", |(it, matchup)| it.seen(score(matchup), score(matchup).of_the_foe()))
        .real("draw", |(_, matchup)| matchup.draw)
        .real("loss", |(it, matchup)| it.seen(matchup.win_b, matchup.win_a))
        .real("mean_rounds", |(_, matchup)| matchup.mean_rounds);
    let sides =
        incidents.iter().fold(sides, |sides, name| sides.real(name, |(it, _)| it.a_duel(it.tally().incident(name))));
    let columns = [
        &["matchup", "stage", "fighter", "foe", "level", "foe_level", "duels"][..],
        &["score", "score_low", "score_high", "draw", "loss"],
        always,
        &["goes_first", "score_if_first", "score_if_second", "first_turn_win_if_first"],
        &["mean_rounds"],
        &incidents,
        sometimes,
    ];
    (sides.frame().join(&endings, &APPEARANCE))
        .with_real("score_if_first", |row| row.number("score_first") / row.number("goes_first"))
        .with_real("score_if_second", |row| row.number("score_second") / row.number("goes_second"))
        .with_real("first_turn_win_if_first", |row| row.number("first_turn_win") / row.number("goes_first"))
        .select(&columns.concat())
        .named("sides")
}

/// A's score, with the interval that the result holds.
pub fn score(matchup: &MatchupResult) -> Figure {
    Figure { value: matchup.score_a, interval: matchup.score_a_ci, is_exact: matchup.basis().is_exact() }
}

pub fn matchups(results: &Results) -> Frame {
    let columns = Columns::new(&results.matchups)
        .pairing(|it| &it.pairing)
        .whole("duels", |it| it.duels)
        .real("win_a", |it| it.win_a)
        .real("win_b", |it| it.win_b)
        .real("draw", |it| it.draw)
        .real("score_a", |it| it.score_a)
        .real("win_a_low", |it| it.win_a_ci.0)
        .real("win_a_high", |it| it.win_a_ci.1)
        .real("score_a_low", |it| it.score_a_ci.0)
        .real("score_a_high", |it| it.score_a_ci.1)
        .real("mean_rounds", |it| it.mean_rounds)
        .real("mean_damage_a", |it| it.mean_damage_a)
        .real("mean_damage_b", |it| it.mean_damage_b)
        .real("value_a", |it| it.value_a)
        .real("mean_standing_a", |it| it.mean_standing_a)
        .real("mean_standing_b", |it| it.mean_standing_b);
    columns.frame().named("matchups")
}

fn endings(results: &Results) -> Frame {
    let records = results.matchups.iter().flat_map(|it| it.tally.endings.iter().map(move |end| (it, end.0, end.1)));
    let letter = |side: Side| if side == Side::A { "a" } else { "b" };
    let columns = Columns::new(records)
        .pairing(|(matchup, ..)| &matchup.pairing)
        .text("first", |(_, ending, _)| letter(ending.first))
        .maybe_text("winner", |(_, ending, _)| ending.winner.map(letter))
        .text("cause", |(_, ending, _)| ending.cause.map_or("draw".to_owned(), CauseName::label))
        .whole("in_first_turn", |(_, ending, _)| ending.opening)
        .real("share", |(matchup, _, weight)| weight / matchup.basis().total_weight());
    columns.frame().named("endings")
}

fn fighters(results: &Results) -> Frame {
    let columns = Columns::new(results.fighters.iter().flat_map(|it| it.facts.iter().map(move |fact| (it, fact))))
        .text("fighter", |(sheet, _)| &sheet.name)
        .whole("level", |(sheet, _)| sheet.level)
        .text("tactic", |(sheet, _)| &sheet.tactic)
        .text("fact", |(_, fact)| fact.0)
        .text("value", |(_, fact)| fact.1);
    columns.frame().named("fighters")
}
