//! Scores and other shares with their intervals, for any grouping of the `sides` table.

use std::collections::HashMap;
use std::ops::Deref;

use super::schedule::{Format, Schedule};
use super::tallies::APPEARANCE;
use super::tidy;
use crate::report::chart::{Colour, Subject};
use crate::report::columns::Columns;
use crate::report::frame::{Aggregate, Frame, FrameRow};
use crate::stats::{Basis, Confidence, Estimate, Figure, Interval};
use crate::study::results::Results;

pub struct Scores<'a> {
    schedule: Schedule<'a>,
    /// For all the figures that the report may make a statement about.
    confidence: Confidence,
    /// The tidy table.
    pub sides: Frame,
    /// `sides` with each score's intervals, by fighter, foe and stage. `pair` is a place in the schedule's pairs, and
    /// `is_reversed` is 1 where the fighter is the second of that pair.
    pub meetings: Frame,
    /// What the standings rank, each with its colour: the fighters, or the pairs where fighters share no foes.
    pub contenders: Vec<(String, Colour)>,
    /// The mean score by `contender` and `stage`.
    pub standings: Frame,
    /// The mean score by `contender`, best first.
    pub ranking: Frame,
}

impl<'a> Deref for Scores<'a> {
    type Target = Schedule<'a>;

    fn deref(&self) -> &Schedule<'a> {
        &self.schedule
    }
}

/// The figures in a row of [`means`].
impl FrameRow<'_> {
    pub(super) fn value(self) -> f64 {
        self.number("value")
    }

    /// With the usual 95% interval, to show in a table or a chart.
    pub(super) fn shown(self) -> Figure {
        self.between("shown_low", "shown_high")
    }

    /// With the wider interval that allows for all of the report's figures. Every statement rests on this one.
    pub(super) fn sure(self) -> Figure {
        self.between("sure_low", "sure_high")
    }

    /// Whether it is surely the larger of the two.
    pub(super) fn exceeds(self, other: FrameRow) -> bool {
        self.sure().is_above(other.sure().interval.1)
    }

    fn between(self, low: &str, high: &str) -> Figure {
        let interval = Interval(self.number(low), self.number(high));
        Figure { value: self.value(), interval, is_exact: self.index("is_exact") == 1 }
    }
}

/// One of the shares in a row of `sides`, with the number of its matchup.
fn estimate(row: FrameRow, column: &str) -> (usize, Estimate) {
    let basis = Basis::stored(row.index("duels") as u64, Interval(row.number("score_low"), row.number("score_high")));
    let (draws, basis) = match column {
        "score" => (row.number("draw"), basis),
        "score_if_first" | "first_turn_win_if_first" => (0.0, basis.part(row.number("goes_first"))),
        "score_if_second" => (0.0, basis.part(1.0 - row.number("goes_first"))),
        _ => (0.0, basis),
    };
    (row.index("matchup"), Estimate::score(row.number(column), draws, basis))
}

/// The mean `value` of a column of `sides` for each group of the keys, with both of its intervals.
fn means(sides: &Frame, keys: &[&str], column: &str, confidence: Confidence) -> Frame {
    let estimates = sides.groups(keys).into_iter().map(|rows| {
        let mean = Estimate::mean_by_sample(rows.iter().map(|&row| estimate(row, column))).expect("no group is empty");
        (mean.shown(), confidence.figure(mean))
    });
    let intervals = Columns::new(estimates)
        .figure("shown", |(shown, _)| shown)
        .figure("sure", |(_, sure)| sure)
        .whole("is_exact", |(shown, _)| shown.is_exact);
    // Rounded, so that equal scores rank as equal.
    let means = sides.aggregate(keys, Aggregate::Mean, &[column]).named("");
    means.with_real("value", |row| row.number(column)).select(&[keys, &["value"]].concat()).beside(&intervals.frame())
}

/// The most figures that the report may make statements about.
fn figures(schedule: &Schedule) -> usize {
    let (fighters, pairs, stages) = (schedule.names.len(), schedule.pairs.len(), schedule.stages.len());
    let contenders = if schedule.format == Format::Listed { pairs } else { fighters };
    // A matchup has a score, draws, and either side's first-turn wins.
    let matchups = 4 * schedule.results.matchups.len();
    let (standings, matrix) = (contenders * (stages + 1), pairs);
    let (first_turns, going_first) = (fighters * stages, 2 * (fighters + 1));
    matchups + standings + matrix + first_turns + going_first
}

impl<'a> Scores<'a> {
    pub fn new(results: &'a Results) -> Scores<'a> {
        let schedule = Schedule::new(results);
        let confidence = Confidence::among(figures(&schedule));
        let sides = tidy::sides(&schedule);
        let places = schedule.pairs.iter().zip(0..).flat_map(|(&(a, b), at)| [((b, a), (at, 1)), ((a, b), (at, 0))]);
        let places: HashMap<(usize, usize), (i64, i64)> = places.collect();
        let place = |row: FrameRow| places[&(row.index("fighter"), row.index("foe"))];
        let meetings = (means(&sides, &APPEARANCE, "score", confidence).join(&sides, &APPEARANCE))
            .with_whole("pair", |row| place(row).0)
            .with_whole("is_reversed", |row| place(row).1);

        let (contenders, counted, contender): (Vec<_>, _, _) = if schedule.format == Format::Listed {
            let pairs = schedule.pairs.iter().map(|&(a, b)| (schedule.versus(a, b), Colour::nth(a)));
            (pairs.collect(), meetings.filter(|row| row.index("is_reversed") == 0), "pair")
        } else {
            let counts = |fighter: usize, foe: usize| fighter != foe && schedule.format != Format::Yardstick(fighter);
            (schedule.fighters(), meetings.filter(|row| counts(row.index("fighter"), row.index("foe"))), "fighter")
        };
        let counted = counted.with_whole("contender", |row| row.index(contender) as i64);
        let standings = means(&counted, &["contender", "stage"], "score", confidence);
        let ranking = means(&counted, &["contender"], "score", confidence).ranked("value");
        Scores { schedule, confidence, sides, meetings, contenders, standings, ranking }
    }

    /// The mean `value` of a column for each group of the keys, over those of these rows of `sides` that have one.
    pub fn means(&self, sides: &Frame, keys: &[&str], column: &str) -> Frame {
        means(&sides.filter(|row| row.number(column).is_finite()), keys, column, self.confidence)
    }

    /// Mean scores when going first and when going second, over the matchups in which both happened.
    pub fn by_order(&self, keys: &[&str]) -> [Frame; 2] {
        let both = self.sides.filter(|row| (row.number("score_if_first") + row.number("score_if_second")).is_finite());
        ["score_if_first", "score_if_second"].map(|column| self.means(&both, keys, column))
    }

    /// Each pair from its first fighter's side and then from his foe's: the mean score, and the meetings by stage.
    pub fn rivalries(&self) -> Vec<(f64, Vec<FrameRow<'_>>)> {
        let keys = ["pair", "is_reversed"];
        let means = self.meetings.aggregate(&keys, Aggregate::Mean, &["value"]);
        means.rows().map(FrameRow::value).zip(self.meetings.groups(&keys)).collect()
    }

    /// The label of the contender in a row of the standings or the ranking.
    pub fn label(&self, row: FrameRow) -> &str {
        &self.contenders[row.index("contender")].0
    }

    /// The same contender, for a chart's marks to open his matchups.
    pub fn subject(&self, row: FrameRow) -> Subject {
        let contender = row.index("contender");
        match self.format {
            Format::Listed => {
                Subject::of(self.names[self.pairs[contender].0], Some(self.names[self.pairs[contender].1]))
            }
            _ => Subject::of(self.names[contender], None),
        }
    }

    /// The same for a row with a fighter and a foe.
    pub fn pair_subject(&self, row: FrameRow) -> Subject {
        Subject::of(self.names[row.index("fighter")], Some(self.names[row.index("foe")]))
    }

    /// The place in the ranking of each contender who has one.
    pub fn ranks(&self) -> HashMap<usize, usize> {
        self.ranking.rows().map(|row| row.index("contender")).zip(0..).collect()
    }

    /// "Basic v Expert", for a row with a fighter and a foe.
    pub fn pair(&self, row: FrameRow) -> String {
        self.versus(row.index("fighter"), row.index("foe"))
    }

    /// The `standings` and `sides` tables.
    pub fn published(&self) -> [Frame; 2] {
        let standings = Columns::new(self.standings.rows())
            .text("contender", |row| self.label(row))
            .whole("stage", |row| row.whole("stage"))
            .figure("score", FrameRow::shown);
        let sides = self.sides.with_names("fighter", &self.names).with_names("foe", &self.names);
        [standings.frame().named("standings"), sides.named("sides")]
    }
}
