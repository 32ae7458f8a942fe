//! Intervals on shares and scores, for a number of duels fixed in advance.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal};

/// The `z` for which `-z..z` holds all but `alpha` of a standard normal distribution.
pub fn normal_quantile(alpha: f64) -> f64 {
    -Normal::standard().inverse_cdf(alpha / 2.0)
}

/// A lower and an upper end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval(pub f64, pub f64);

impl Interval {
    /// Wilson's interval on a score, `z` standard errors wide each way. Draws, which count a half, take their part out of the variance.
    pub fn on_score(score: f64, draws: f64, duels: f64, z: f64) -> Interval {
        let pull = z * z / duels;
        let variance = (score * (1.0 - score) - draws / 4.0).max(0.0);
        let half = (pull * variance + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let centre = (score + pull / 2.0) / (1.0 + pull);
        Interval((centre - half).clamp(0.0, score), (centre + half).clamp(score, 1.0))
    }

    /// A probability that is off by no more than `error`.
    pub fn around(probability: f64, error: f64) -> Interval {
        Interval((probability - error).max(0.0), (probability + error).min(1.0))
    }

    pub fn half_width(self) -> f64 {
        (self.1 - self.0) / 2.0
    }
}
