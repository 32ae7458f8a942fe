//! What an audit has found. The first shard of a run stores it.

use serde::{Deserialize, Serialize};

use crate::stats::{Basis, Confidence, Estimate, Figure, Interval};
use crate::study::lineup::Scored;
use crate::study::pairing::Pairing;
use crate::study::scripts::NOTABLE;

/// A score that is less than this far below a half is no defeat to speak of.
const REVERSAL: f64 = 0.005;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    /// How many sides of duels follow a list. Only some of them were tried.
    pub sides: usize,
    pub tried: Vec<Audited>,
}

/// One fighter in one matchup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Audited {
    /// He comes first.
    pub pairing: Pairing,
    pub tactic: String,
    /// Each with its duels, or with 0 if it is exact.
    pub listed: (Scored, u64),
    pub adaptive: (Scored, u64),
    /// The edits that let him adapt.
    pub edits: Vec<String>,
}

/// What an [`Audited`] shows, with intervals that hold for the whole audit.
#[derive(Clone, Copy)]
pub struct Gain<'a> {
    pub of: &'a Audited,
    pub before: Figure,
    pub after: Figure,
    pub gain: Figure,
}

impl Gain<'_> {
    /// He loses by his list, and would win.
    pub fn reverses(&self) -> bool {
        self.before.is_below(0.5 - REVERSAL) && self.after.is_above(0.5)
    }

    pub fn is_notable(&self) -> bool {
        (self.gain.is_above(0.0) && self.gain.value >= NOTABLE) || self.reverses()
    }
}

impl Audit {
    /// The largest first.
    pub fn gains(&self) -> Vec<Gain<'_>> {
        let confidence = Confidence::among(3 * self.tried.len());
        let estimate = |(Scored { score, draw }, duels): (Scored, u64)| {
            Estimate::score(score, draw, Basis::stored(duels, Interval(score, score)))
        };
        let gains = self.tried.iter().map(|of| {
            let (before, after) = (estimate(of.listed), estimate(of.adaptive));
            let [before, after, gain] = [before, after, after.minus(before)].map(|it| confidence.figure(it));
            Gain { of, before, after, gain }
        });
        let mut gains: Vec<Gain<'_>> = gains.collect();
        gains.sort_by(|x, y| y.gain.value.total_cmp(&x.gain.value));
        gains
    }
}
