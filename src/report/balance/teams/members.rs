//! How the members of the teams fare: who goes down, how many are left, and who deals and takes the damage.

use super::cast::{LISTED, called, crowds, several, shown, size, versus};
use crate::duel::Side;
use crate::report::balance::scores::Scores;
use crate::report::chart::{Bar, Colour, Panel, Plot, PlotAxis, PlotPoint, Series};
use crate::report::columns::Columns;
use crate::report::frame::Frame;
use crate::report::page::{Block, Section};
use crate::report::{number, words};
use crate::stats::{Confidence, Estimate, Interval, MemberTally, TeamTally};
use crate::study::lineup::Members;
use crate::study::results::{MatchupResult, Results};

/// The terminal lists the members up to this many rows.
const PRINTED: usize = 16;
/// A chart has room for this many kinds of member.
const CHARTED: usize = 24;

/// So many of one fighter in one matchup, with the mean for one of them in one fight.
struct Row<'a> {
    matchup: &'a MatchupResult,
    side: Side,
    members: Members,
    each: MemberTally<f64>,
}

impl Row<'_> {
    /// Seats of one fight do not fall independently, so several count for no more than one does.
    fn down(&self) -> Estimate {
        Estimate::share(self.each.down, self.matchup.basis())
    }

    /// His name, with his team's where he is in both.
    fn label(&self, results: &Results) -> String {
        let foes = results.members(&self.matchup.pairing, self.side.foe());
        let (each, name) = (if self.members.count > 1 { "each " } else { "" }, words::name(&self.members.name));
        match foes.iter().any(|foe| foe.name == self.members.name) {
            true => format!("{each}{name} ({})", self.team(results)),
            false => format!("{each}{name}"),
        }
    }

    fn team(&self, results: &Results) -> String {
        let [own, foe] = [self.side, self.side.foe()].map(|side| called(results, self.matchup, side));
        if own == foe { format!("{own} {:?}", self.side) } else { own }
    }
}

fn tally(matchup: &MatchupResult, side: Side) -> &TeamTally<f64> {
    &matchup.tally.teams.as_ref().expect("it is a crowd")[side]
}

/// Each team keeps the colour that it has in the other charts.
fn colour(scores: &Scores, matchup: &MatchupResult, side: Side) -> Colour {
    Colour::nth(scores.names.iter().position(|name| *name == matchup.pairing.side(side).0).unwrap_or(0))
}

/// A row for each run of like seats, or with `by_seat` for each seat.
fn rows<'a>(results: &Results, matchup: &'a MatchupResult, by_seat: bool) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for side in Side::BOTH {
        let mut seats = tally(matchup, side).members.iter();
        for run in results.members(&matchup.pairing, side) {
            let runs = if by_seat { vec![Members { count: 1, ..run.clone() }; run.count] } else { vec![run] };
            for members in runs {
                let own = Vec::from_iter(seats.by_ref().take(members.count));
                let weight = members.count as f64 * matchup.basis().total_weight();
                let mean = |of: fn(&MemberTally<f64>) -> f64| own.iter().copied().map(of).sum::<f64>() / weight;
                let each = MemberTally {
                    down: mean(|it| it.down),
                    damage_dealt: mean(|it| it.damage_dealt),
                    damage_taken: mean(|it| it.damage_taken),
                };
                rows.push(Row { matchup, side, members, each });
            }
        }
    }
    rows
}

fn all_rows(results: &Results, by_seat: bool) -> Vec<Row<'_>> {
    crowds(results).into_iter().flat_map(|matchup| rows(results, matchup, by_seat)).collect()
}

/// The member of a winning team who is surely the likeliest of it to go down, where the gap is widest.
pub fn finding(scores: &Scores) -> Option<String> {
    let all = Vec::from_iter(shown(scores.results).into_iter().flat_map(|it| rows(scores.results, it, false)));
    let confidence = Confidence::among(all.len());
    let down = |row: &Row| confidence.figure(row.down());
    let teams = all.chunk_by(|one, next| std::ptr::eq(one.matchup, next.matchup) && one.side == next.side);
    let ahead = teams.filter(|team| (team[0].matchup.score_a > 0.5) == (team[0].side == Side::A));
    let ranked = ahead.map(|team| words::largest_first(team, |row| row.each.down));
    let clear = ranked.filter(|team| team.len() > 1 && down(team[0]).outweighs(down(team[1])));
    let team = words::largest(clear, |team| team[0].each.down - team[team.len() - 1].each.down)?;
    let (most, least) = (team[0], team[team.len() - 1]);
    Some(format!(
        "In {}, {} goes down in {} of fights, and {} in {}.",
        versus(scores, most.matchup, most.side),
        most.label(scores.results),
        down(most).spoken(),
        least.label(scores.results),
        down(least).spoken(),
    ))
}

/// A chart for each matchup that is shown, with some bars for each row.
fn charts(
    scores: &Scores,
    [name, title, caption]: [&str; 3],
    axis: impl Fn() -> PlotAxis,
    bars: impl Fn(&Row, String, Colour) -> Vec<Bar>,
) -> Vec<Block> {
    let chart = |(at, matchup): (usize, &MatchupResult)| {
        let rows = rows(scores.results, matchup, false);
        let bars = rows.iter().flat_map(|it| bars(it, it.label(scores.results), colour(scores, matchup, it.side)));
        let title = format!("{title}: {}", versus(scores, matchup, Side::A));
        let plot = Plot::bars(axis(), bars.filter(|_| rows.len() <= CHARTED));
        Block::chart(&format!("{name}-{}", at + 1), &title, caption, plot)
    };
    shown(scores.results).into_iter().enumerate().map(chart).collect()
}

pub fn going_down(scores: &Scores) -> Section {
    let words = ["down", "The chance to go down", "Over all fights, won or lost."];
    let mut blocks = charts(
        scores,
        words,
        || PlotAxis::score(""),
        |row, label, colour| {
            let down = row.down().shown();
            vec![down.bar(label, colour, down.whole() + "%")]
        },
    );
    let rows = all_rows(scores.results, false);
    let table = Columns::new(rows.iter().take(LISTED + 1))
        .maybe_shown("Fight", |row| (scores.results.matchups.len() > 1).then(|| versus(scores, row.matchup, Side::A)))
        .shown("Side", |row| row.team(scores.results))
        .shown("Member", |row| several(&row.members))
        .shown("Level", |row| row.members.level)
        .shown("Goes down", |row| row.down().shown().percent())
        .shown("Deals", |row| number::fixed(row.each.damage_dealt, 1))
        .shown("Takes", |row| number::fixed(row.each.damage_taken, 1));
    let mut table = table.table();
    if rows.len() > LISTED {
        table.rows.truncate(LISTED);
        table.footnote = "The rest are in members.csv.".to_owned();
    }
    let table =
        table.captioned("For each member in one fight: the chance to go down, and the health that he deals and takes");
    blocks.push(Block::folded("Every member as a table", [table.printed_if(rows.len() <= PRINTED)]));
    Section::new("Who goes down?", blocks)
}

pub fn damage(scores: &Scores) -> Section {
    let caption = "Health in one fight, on average. Overkill and damage to armour do not count.";
    let blocks = charts(
        scores,
        ["damage", "Damage dealt and taken", caption],
        || PlotAxis::real(""),
        |row, label, colour| {
            let bar = |verb: &str, value: f64, colour: Colour| Bar {
                label: format!("{label} {verb}"),
                colour,
                value,
                interval: Interval(value, value),
                text: number::rate(value),
            };
            vec![
                bar("deals", row.each.damage_dealt, colour),
                bar("takes", row.each.damage_taken, colour.towards(Colour::WASH, 0.65)),
            ]
        },
    );
    Section::new("Who deals and takes the damage?", blocks)
}

/// Each number that a side can have left standing, with its share of the fights.
fn left<'a>(results: &Results, matchup: &'a MatchupResult, side: Side) -> impl Iterator<Item = (usize, f64)> + use<'a> {
    let weights = &tally(matchup, side).standing.weights;
    let share = |count: usize| weights.get(count).map_or(0.0, |weight| weight / matchup.basis().total_weight());
    (0..=size(results, matchup, side)).map(move |count| (count, share(count)))
}

pub fn standing(scores: &Scores) -> Section {
    let sides = shown(scores.results).into_iter().flat_map(|matchup| Side::BOTH.map(|side| (matchup, side)));
    let panel = |(matchup, side): (&MatchupResult, Side)| {
        let points = left(scores.results, matchup, side).map(|(count, share)| PlotPoint::at(count as f64, share));
        let bars = Series { bin: Some(1.0), ..Series::line("", colour(scores, matchup, side), points) };
        Panel::new(versus(scores, matchup, side), [bars])
    };
    let panels = sides.filter(|&(matchup, side)| size(scores.results, matchup, side) > 1).map(panel);
    let plot = Plot::lines(PlotAxis::whole("left standing"), PlotAxis::percent(""), panels);
    let caption = "The share of the fights that leave so many of the first team up. With 0, it has lost.";
    Section::new("How many are left standing?", [Block::chart("standing", "Left standing", caption, plot)])
}

/// The tables `members` and `left_standing`.
pub fn frames(results: &Results) -> [Frame; 2] {
    let letter = |side: Side| if side == Side::A { "a" } else { "b" };
    let rows = all_rows(results, true);
    let seated =
        rows.chunk_by(|one, next| std::ptr::eq(one.matchup, next.matchup)).flat_map(|rows| rows.iter().zip(1..));
    let members = Columns::new(seated)
        .pairing(|(row, _)| &row.matchup.pairing)
        .text("side", |(row, _)| letter(row.side))
        .whole("seat", |(_, seat): (_, i64)| seat)
        .text("member", |(row, _)| &row.members.name)
        .whole("level", |(row, _)| row.members.level)
        .figure("down", |(row, _)| row.down().shown())
        .real("damage_dealt", |(row, _)| row.each.damage_dealt)
        .real("damage_taken", |(row, _)| row.each.damage_taken);
    let sides = crowds(results).into_iter().flat_map(|matchup| Side::BOTH.map(|side| (matchup, side)));
    let standing = Columns::new(sides.flat_map(|(it, side)| left(results, it, side).map(move |left| (it, side, left))))
        .pairing(|(matchup, ..)| &matchup.pairing)
        .text("side", |(_, side, _)| letter(side))
        .whole("standing", |(.., (count, _))| count)
        .real("share", |(.., (_, share))| share);
    [members.frame().named("members"), standing.frame().named("left_standing")]
}
