//! Tallies as tidy frames. Weights become shares of a matchup's duels, so that sampled and exact results read alike.

use std::collections::BTreeMap;

use super::schedule::{Entry, Schedule};
use crate::duel::{Cause, Side};
use crate::report::frame::{Builder, Frame};
use crate::stats::{Ending, Histogram};
use crate::study::results::{MatchupResult, Results};

/// The columns of `sides` that split a fighter's wins, in the order of [`Cause::ALL`].
pub const WIN_COLUMNS: [&str; 4] = ["win_by_damage", "win_by_knockout", "win_by_death_blow", "win_by_massive_damage"];
pub const MEASURES: [&str; 3] = ["damage_a_blow", "damage_a_duel", "health_left"];

/// The frames that only the full report needs.
pub struct Details {
    pub endings: Frame,
    pub rounds: Frame,
    pub actions: Frame,
    pub distributions: Frame,
    pub gauge: Frame,
    pub fighters: Frame,
}

impl Details {
    pub fn new(schedule: &Schedule) -> Details {
        let mut by_fighter: BTreeMap<(usize, i32), Vec<&Entry>> = BTreeMap::new();
        for entry in &schedule.entries {
            by_fighter.entry((entry.fighter, entry.stage)).or_default().push(entry);
        }
        let pools: Vec<Pool> = by_fighter
            .into_iter()
            .map(|((fighter, stage), entries)| Pool { name: schedule.names[fighter], stage, entries })
            .collect();
        Details {
            endings: endings(schedule.results),
            rounds: rounds(schedule),
            actions: actions(&pools),
            distributions: distributions(&pools, &schedule.landmarks()),
            gauge: gauge(&pools),
            fighters: fighters(schedule.results),
        }
    }
}

/// The first value at which the running weight reaches `target`.
pub fn quantile(weights: impl IntoIterator<Item = (f64, f64)>, target: f64) -> Option<f64> {
    let mut reached = 0.0;
    let mut running = weights.into_iter().map(|(value, weight)| {
        reached += weight;
        (value, reached)
    });
    running.find(|&(_, reached)| reached >= target * (1.0 - 1e-9)).map(|(value, _)| value)
}

/// The first value of each bin that has weight, with that weight.
fn bins(histogram: &Histogram<f64>) -> impl Iterator<Item = (i64, f64)> {
    (0..).step_by(histogram.width.max(1) as usize).zip(histogram.weights.iter().copied()).filter(|bin| bin.1 > 0.0)
}

fn pairing<'a, R>(records: &'a [R], matchup: fn(&R) -> &MatchupResult) -> Builder<'a, R> {
    Builder::new(records)
        .text("a", &|record| &matchup(record).a)
        .text("b", &|record| &matchup(record).b)
        .whole("level_a", &|record| matchup(record).level_a.into())
        .whole("level_b", &|record| matchup(record).level_b.into())
}

pub fn matchups(results: &Results) -> Frame {
    pairing(&results.matchups, |matchup| matchup)
        .whole("duels", &|matchup| matchup.duels as i64)
        .real("win_a", &|matchup| matchup.win_a)
        .real("win_b", &|matchup| matchup.win_b)
        .real("draw", &|matchup| matchup.draw)
        .real("score_a", &|matchup| matchup.score_a)
        .real("win_a_low", &|matchup| matchup.win_a_ci.0)
        .real("win_a_high", &|matchup| matchup.win_a_ci.1)
        .real("score_a_low", &|matchup| matchup.score_a_ci.0)
        .real("score_a_high", &|matchup| matchup.score_a_ci.1)
        .real("mean_rounds", &|matchup| matchup.mean_rounds)
        .real("mean_damage_a", &|matchup| matchup.mean_damage_a)
        .real("mean_damage_b", &|matchup| matchup.mean_damage_b)
        .real("value_a", &|matchup| matchup.value_a.unwrap_or(f64::NAN))
        .named("matchups")
}

/// Each matchup as each of its fighters sees it.
pub fn sides(schedule: &Schedule) -> Frame {
    let per_duel = |entry: &Entry, weight: f64| weight / entry.matchup.basis().total_weight();
    let share = |entry: &Entry, test: &dyn Fn(&Ending) -> bool| per_duel(entry, entry.matchup.tally.weight(test));
    let given = |entry: &Entry, first: Side, test: &dyn Fn(&Ending) -> bool| {
        share(entry, &|ending| ending.first == first && test(ending)) / share(entry, &|ending| ending.first == first)
    };
    let score_given = |entry: &Entry, first: Side| {
        given(entry, first, &|ending| ending.winner == Some(entry.side))
            + given(entry, first, &|ending| ending.winner.is_none()) / 2.0
    };
    let seen = |entry: &Entry, as_a: f64, as_b: f64| if entry.side == Side::A { as_a } else { as_b };
    let mut sides = Builder::new(&schedule.entries)
        .whole("matchup", &|entry| entry.number as i64)
        .whole("stage", &|entry| entry.stage.into())
        .text("fighter", &|entry| schedule.names[entry.fighter])
        .text("foe", &|entry| schedule.names[entry.foe])
        .whole("level", &|entry| entry.level(entry.side).into())
        .whole("foe_level", &|entry| entry.level(entry.side.foe()).into())
        .whole("duels", &|entry| entry.matchup.duels as i64)
        .real("score", &|entry| seen(entry, entry.matchup.score_a, 1.0 - entry.matchup.score_a))
        .real("score_low", &|entry| seen(entry, entry.matchup.score_a_ci.0, 1.0 - entry.matchup.score_a_ci.1))
        .real("score_high", &|entry| seen(entry, entry.matchup.score_a_ci.1, 1.0 - entry.matchup.score_a_ci.0))
        .real("draw", &|entry| entry.matchup.draw)
        .real("loss", &|entry| seen(entry, entry.matchup.win_b, entry.matchup.win_a));
    for (column, cause) in WIN_COLUMNS.into_iter().zip(Cause::ALL) {
        sides = sides.real(column, &|entry| {
            share(entry, &|ending| ending.winner == Some(entry.side) && ending.cause == Some(cause))
        });
    }
    sides
        .real("goes_first", &|entry| share(entry, &|ending| ending.first == entry.side))
        .real("score_if_first", &|entry| score_given(entry, entry.side))
        .real("score_if_second", &|entry| score_given(entry, entry.side.foe()))
        .real("first_turn_win_if_first", &|entry| {
            given(entry, entry.side, &|ending| ending.opening && ending.winner == Some(entry.side))
        })
        .real("mean_rounds", &|entry| entry.matchup.mean_rounds)
        .real("strikes", &|entry| per_duel(entry, entry.tally().strikes))
        .real("hits", &|entry| per_duel(entry, entry.tally().hits))
        .real("criticals", &|entry| per_duel(entry, entry.tally().criticals))
        .real("provoked", &|entry| per_duel(entry, entry.tally().provoked))
        .named("sides")
}

fn endings(results: &Results) -> Frame {
    let records: Vec<(&MatchupResult, Ending, f64)> = (results.matchups.iter())
        .flat_map(|matchup| matchup.tally.endings.iter().map(move |&(ending, weight)| (matchup, ending, weight)))
        .collect();
    let letter = |side: Side| if side == Side::A { "a" } else { "b" };
    pairing(&records, |record| record.0)
        .text("first", &|(_, ending, _)| letter(ending.first))
        .maybe_text("winner", &|(_, ending, _)| ending.winner.map(letter))
        .text("cause", &|(_, ending, _)| ending.cause.map_or("draw", Cause::label))
        .whole("in_first_turn", &|(_, ending, _)| ending.opening.into())
        .real("share", &|(matchup, _, weight)| weight / matchup.basis().total_weight())
        .named("endings")
}

/// Histograms of several matchups as one, in which each matchup weighs the same.
fn pooled<'a>(parts: impl Iterator<Item = (&'a MatchupResult, &'a Histogram<f64>)>) -> Histogram<f64> {
    let mut pool = Histogram::default();
    parts.for_each(|(matchup, part)| pool.merge(&part.map(&|weight| weight / matchup.basis().total_weight())));
    pool
}

fn rounds(schedule: &Schedule) -> Frame {
    let mut records = Vec::new();
    for &stage in &schedule.stages {
        let entries = schedule.entries.iter().filter(|entry| entry.stage == stage && entry.side == Side::A);
        let pool = pooled(entries.clone().map(|entry| (entry.matchup, &entry.matchup.tally.rounds)));
        let count = entries.count() as f64;
        records.extend(bins(&pool).map(|(first, weight)| (stage, first + i64::from(pool.width) - 1, weight / count)));
    }
    Builder::new(&records)
        .whole("stage", &|record| record.0.into())
        .whole("round", &|record| record.1)
        .real("share", &|record| record.2)
        .named("rounds")
}

/// One fighter's matchups at one stage.
struct Pool<'a> {
    name: &'a str,
    stage: i32,
    entries: Vec<&'a Entry<'a>>,
}

fn by_pool<'a, T>(records: &'a [(&Pool, T)]) -> Builder<'a, (&'a Pool<'a>, T)> {
    Builder::new(records).text("fighter", &|record| record.0.name).whole("stage", &|record| record.0.stage.into())
}

fn actions(pools: &[Pool]) -> Frame {
    let mut records = Vec::new();
    for pool in pools {
        let mut uses: BTreeMap<&str, f64> = BTreeMap::new();
        for entry in &pool.entries {
            for (action, weight) in &entry.tally().actions {
                *uses.entry(action).or_default() +=
                    weight / entry.matchup.basis().total_weight() / pool.entries.len() as f64;
            }
        }
        records.extend(uses.into_iter().map(|uses| (pool, uses)));
    }
    by_pool(&records).text("action", &|(_, uses)| uses.0).real("uses_a_duel", &|(_, uses)| uses.1).named("actions")
}

/// At a few stages only: at all of them, this one table would cost more than the rest of the report.
fn distributions(pools: &[Pool], stages: &[i32]) -> Frame {
    let mut records = Vec::new();
    for pool in pools.iter().filter(|pool| stages.contains(&pool.stage)) {
        for (index, measure) in MEASURES.into_iter().enumerate() {
            let histogram = pooled(pool.entries.iter().map(|entry| {
                let tally = entry.tally();
                (entry.matchup, [&tally.damage_a_blow, &tally.damage_a_duel, &tally.health_left][index])
            }));
            let (total, width) = (histogram.total(), i64::from(histogram.width));
            records.extend(bins(&histogram).map(|(from, weight)| (pool, (measure, from, width, weight / total))));
        }
    }
    by_pool(&records)
        .text("measure", &|(_, bin)| bin.0)
        .whole("from", &|(_, bin)| bin.1)
        .whole("to", &|(_, bin)| bin.1 + bin.2 - 1)
        .real("share", &|(_, bin)| bin.3)
        .named("distributions")
}

fn gauge(pools: &[Pool]) -> Frame {
    let mut records = Vec::new();
    for pool in pools {
        let mut rounds: BTreeMap<i64, BTreeMap<i32, f64>> = BTreeMap::new();
        for entry in &pool.entries {
            let sign = if entry.side == Side::A { 1 } else { -1 };
            let total = entry.matchup.basis().total_weight() * pool.entries.len() as f64;
            for (round, values) in (1..).zip(&entry.matchup.tally.gauge) {
                let shares = rounds.entry(round).or_default();
                values.iter().for_each(|(value, weight)| *shares.entry(sign * value).or_default() += weight / total);
            }
        }
        for (round, shares) in rounds.into_iter().filter(|(_, shares)| !shares.is_empty()) {
            let open: f64 = shares.values().sum();
            let weights = || shares.iter().map(|(&value, &share)| (f64::from(value), share));
            let marks = [0.1, 0.5, 0.9].map(|part| quantile(weights(), part * open).unwrap_or(0.0) as i64);
            records.push((pool, (round, open, marks)));
        }
    }
    by_pool(&records)
        .whole("round", &|(_, round)| round.0)
        .real("still_open", &|(_, round)| round.1)
        .whole("p10", &|(_, round)| round.2[0])
        .whole("median", &|(_, round)| round.2[1])
        .whole("p90", &|(_, round)| round.2[2])
        .named("gauge")
}

fn fighters(results: &Results) -> Frame {
    let records: Vec<_> =
        results.fighters.iter().flat_map(|sheet| sheet.facts.iter().map(move |fact| (sheet, fact))).collect();
    Builder::new(&records)
        .text("fighter", &|(sheet, _)| &sheet.name)
        .whole("level", &|(sheet, _)| sheet.level.into())
        .text("tactic", &|(sheet, _)| &sheet.tactic)
        .text("fact", &|(_, fact)| fact.0)
        .text("value", &|(_, fact)| fact.1)
        .named("fighters")
}
