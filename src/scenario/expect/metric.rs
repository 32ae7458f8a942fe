//! What an expectation can measure, and the bounds that it sets on that.

use serde::{Deserialize, Serialize};

use crate::duel::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Score,
    Win,
    Draw,
    MeanRounds,
    /// Of the duels in which he goes first, those that he wins before his foe has had a turn.
    FirstTurnKill,
    /// One move's share of his moves.
    Use,
    /// What adaptive play would score against this foe, less what he scores.
    Loss,
}

/// The words of the key `metric`.
pub const METRICS: [(&str, Metric); 7] = [
    ("score", Metric::Score),
    ("win", Metric::Win),
    ("draw", Metric::Draw),
    ("mean_rounds", Metric::MeanRounds),
    ("first_turn_kill", Metric::FirstTurnKill),
    ("use", Metric::Use),
    ("loss", Metric::Loss),
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

/// How a matchup comes out.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Outcome {
    pub win_a: f64,
    pub win_b: f64,
    pub draw: f64,
    pub mean_rounds: f64,
}

impl Metric {
    /// Whether it is about how a fighter plays, and not about how his duels come out.
    pub fn is_of_play(self) -> bool {
        self.needs_a_tally() || self == Metric::Loss
    }

    /// Whether an [`Outcome`] is too little to show it.
    pub fn needs_a_tally(self) -> bool {
        matches!(self, Metric::FirstTurnKill | Metric::Use)
    }

    /// A loss is the difference of two scores, and this gives one of them.
    pub fn of(self, outcome: &Outcome, side: Side) -> f64 {
        let win = if side == Side::A { outcome.win_a } else { outcome.win_b };
        match self {
            Metric::Score | Metric::Loss => win + outcome.draw / 2.0,
            Metric::Win => win,
            Metric::Draw => outcome.draw,
            Metric::MeanRounds => outcome.mean_rounds,
            Metric::FirstTurnKill | Metric::Use => unreachable!("only a tally shows it"),
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Metric::Score => "score",
            Metric::Win => "win rate",
            Metric::Draw => "draw rate",
            Metric::MeanRounds => "mean length",
            Metric::FirstTurnKill => "rate of first-turn kills",
            Metric::Use => "share of moves",
            Metric::Loss => "loss to adaptive play",
        }
    }

    /// Whether its figures are told in points, as a change in a rate is, and not in percent or in rounds.
    pub fn is_in_points(self, is_change: bool) -> bool {
        self != Metric::MeanRounds && (is_change || self == Metric::Loss)
    }

    /// A bound as its author would say it.
    pub fn bound(self, value: f64, is_change: bool) -> String {
        let tidy = |value: f64| (value * 1e9).round() / 1e9 + 0.0;
        match self {
            Metric::MeanRounds if value == 1.0 => "1 round".to_owned(),
            Metric::MeanRounds => format!("{} rounds", tidy(value)),
            _ if self.is_in_points(is_change) && value.abs() == 0.01 => format!("{} point", value.signum()),
            _ if self.is_in_points(is_change) => format!("{} points", tidy(value * 100.0)),
            _ => format!("{}%", tidy(value * 100.0)),
        }
    }
}

impl Bounds {
    /// How far a figure lies outside; 0 within.
    pub fn miss(self, figure: f64) -> f64 {
        let (below, above) = (self.min.map_or(0.0, |min| min - figure), self.max.map_or(0.0, |max| figure - max));
        below.max(above).max(0.0)
    }

    /// Such as `from 45% to 55%`.
    pub fn words(self, metric: Metric, is_change: bool) -> String {
        match [self.min, self.max].map(|end| end.map(|end| metric.bound(end, is_change))) {
            [Some(min), Some(max)] => format!("from {min} to {max}"),
            [Some(min), None] => format!("at least {min}"),
            [None, max] => format!("at most {}", max.unwrap_or_default()),
        }
    }
}
