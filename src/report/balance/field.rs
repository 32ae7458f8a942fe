//! The scores of a result with their intervals, read from its `sides` frame.

use std::collections::BTreeMap;
use std::ops::Deref;

use super::estimate::{Estimate, Widths};
use super::schedule::{Schedule, Shape};
use super::tidy;
use crate::report::chart::Colour;
use crate::report::frame::{Frame, Row};
use crate::report::text;

/// Past this many, lines on one chart can't be followed.
pub const FEW: usize = 6;
/// The columns to which a name is cut in a sentence.
const NAME_COLUMNS: usize = 40;

pub struct Field<'a> {
    schedule: &'a Schedule<'a>,
    pub matchups: Frame,
    pub sides: Frame,
    /// By fighter, foe and stage.
    bouts: BTreeMap<(usize, usize, i32), Bout>,
    /// In the scenario's order.
    pub contenders: Vec<Contender>,
}

/// A matchup as one of its fighters sees it.
pub struct Bout {
    pub matchup: usize,
    pub fighter: usize,
    pub foe: usize,
    pub stage: i32,
    pub level: i32,
    pub foe_level: i32,
    pub score: Estimate,
    pub draw: Estimate,
    /// These three are missing for one who never, or always, went first.
    pub score_if_first: Option<Estimate>,
    pub score_if_second: Option<Estimate>,
    pub first_turn_win: Option<Estimate>,
}

/// What the standings rank: a fighter, or a pair where fighters share no foes.
pub struct Contender {
    pub label: String,
    pub colour: Colour,
    pub by_stage: Vec<(i32, Estimate)>,
    pub overall: Estimate,
}

impl<'a> Deref for Field<'a> {
    type Target = Schedule<'a>;

    fn deref(&self) -> &Schedule<'a> {
        self.schedule
    }
}

impl Bout {
    fn new(schedule: &Schedule, row: Row, widths: Widths) -> Bout {
        let (duels, score, draw) = (row.number("duels"), row.number("score"), row.number("draw"));
        let error = (row.number("score_high") - score).max(score - row.number("score_low"));
        // `part` is the share of the duels that the figure rests on.
        let estimate = |value: f64, draws: f64, part: f64| match duels {
            0.0 => Estimate::exact(value, error / part),
            _ => Estimate::sampled(value, draws, duels * part, widths),
        };
        let given = |column: &str, part: f64| {
            Some(row.number(column))
                .filter(|value| value.is_finite() && part > 0.0)
                .map(|value| estimate(value, 0.0, part))
        };
        let first = row.number("goes_first");
        Bout {
            matchup: row.number("matchup") as usize,
            fighter: schedule.number(row.text("fighter")),
            foe: schedule.number(row.text("foe")),
            stage: row.number("stage") as i32,
            level: row.number("level") as i32,
            foe_level: row.number("foe_level") as i32,
            score: estimate(score, draw, 1.0),
            draw: estimate(draw, 0.0, 1.0),
            score_if_first: given("score_if_first", first),
            score_if_second: given("score_if_second", 1.0 - first),
            first_turn_win: given("first_turn_win_if_first", first),
        }
    }
}

/// The mean of a figure over the bouts that have it.
pub fn mean<'b>(bouts: impl IntoIterator<Item = &'b Bout>, figure: fn(&Bout) -> Option<Estimate>) -> Option<Estimate> {
    Estimate::mean(bouts.into_iter().filter_map(|bout| Some((bout.matchup, figure(bout)?))))
}

pub fn mean_score<'b>(bouts: impl IntoIterator<Item = &'b Bout>) -> Option<Estimate> {
    mean(bouts, |bout| Some(bout.score))
}

/// The first of the items with the largest key.
pub fn largest<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> f64) -> Option<T> {
    items.into_iter().min_by(|one, other| key(other).total_cmp(&key(one)))
}

impl<'a> Field<'a> {
    pub fn new(schedule: &'a Schedule<'a>) -> Field<'a> {
        let sides = tidy::sides(schedule);
        // Claims rest on a matchup's score, its draws and either side's first turn, and on the standings.
        let widths = Widths::new(4 * schedule.results.matchups.len() + schedule.pairs.len() + schedule.names.len());
        let bouts = sides.rows().into_iter().map(|row| Bout::new(schedule, row, widths));
        let bouts = bouts.map(|bout| ((bout.fighter, bout.foe, bout.stage), bout)).collect();
        let mut field =
            Field { schedule, matchups: tidy::matchups(schedule.results), sides, bouts, contenders: Vec::new() };
        field.contenders = field.contenders();
        field
    }

    fn contenders(&self) -> Vec<Contender> {
        let contender = |label: String, colour: usize, bouts: Vec<&Bout>| {
            let at =
                |&stage: &i32| Some((stage, mean_score(bouts.iter().copied().filter(|bout| bout.stage == stage))?));
            let by_stage = self.stages.iter().filter_map(at).collect();
            Some(Contender { label, colour: Colour::nth(colour), by_stage, overall: mean_score(bouts)? })
        };
        if self.shape == Shape::Listed {
            let pair = |&(a, b): &(usize, usize)| contender(self.versus(a, b), a, self.between(a, b).collect());
            return self.pairs.iter().filter_map(pair).collect();
        }
        let fighters = (0..self.names.len()).filter(|&fighter| self.shape != Shape::Yardstick(fighter));
        let against_others = |fighter: usize| self.of(fighter).filter(|bout| bout.foe != fighter).collect();
        fighters
            .filter_map(|fighter| contender(self.names[fighter].to_owned(), fighter, against_others(fighter)))
            .collect()
    }

    /// The contenders, best first.
    pub fn ranking(&self) -> Vec<&Contender> {
        let mut ranking: Vec<_> = self.contenders.iter().collect();
        ranking.sort_by(|one, other| other.overall.value.total_cmp(&one.overall.value));
        ranking
    }

    pub fn bouts(&self) -> impl Iterator<Item = &Bout> + Clone {
        self.bouts.values()
    }

    /// Each matchup from one side only, and once even if it stands at every stage.
    pub fn each_matchup(&self) -> Vec<&Bout> {
        let mut bouts: Vec<&Bout> = self.pairs.iter().flat_map(|&(a, b)| self.between(a, b)).collect();
        bouts.dedup_by_key(|bout| (bout.fighter, bout.foe, bout.level, bout.foe_level));
        bouts
    }

    pub fn of(&self, fighter: usize) -> impl Iterator<Item = &Bout> + Clone {
        self.bouts.range((fighter, 0, i32::MIN)..=(fighter, usize::MAX, i32::MAX)).map(|(_, bout)| bout)
    }

    /// By rising stage.
    pub fn between(&self, fighter: usize, foe: usize) -> impl Iterator<Item = &Bout> + Clone {
        self.bouts.range((fighter, foe, i32::MIN)..=(fighter, foe, i32::MAX)).map(|(_, bout)| bout)
    }

    pub fn bout(&self, fighter: usize, foe: usize, stage: i32) -> Option<&Bout> {
        self.bouts.get(&(fighter, foe, stage))
    }

    /// A name that is short enough for a sentence.
    pub fn name(&self, fighter: usize) -> String {
        text::short(self.names[fighter], NAME_COLUMNS)
    }

    pub fn versus(&self, a: usize, b: usize) -> String {
        format!("{} v {}", self.name(a), self.name(b))
    }

    /// What a contender's score is measured against.
    pub fn opposition(&self) -> String {
        match self.shape {
            Shape::RoundRobin if self.names.len() == 2 => "against each other".to_owned(),
            Shape::RoundRobin => "against the field".to_owned(),
            Shape::Yardstick(hub) => format!("against {}", self.name(hub)),
            Shape::Listed => "of the first of each pair".to_owned(),
        }
    }
}
