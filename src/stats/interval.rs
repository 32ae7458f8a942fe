//! Intervals, and the normal curve that sets their width.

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
    /// A probability that is off by no more than `error`.
    #[cfg(test)]
    pub fn around(probability: f64, error: f64) -> Interval {
        Interval((probability - error).max(0.0), (probability + error).min(1.0))
    }

    pub fn half_width(self) -> f64 {
        (self.1 - self.0) / 2.0
    }
}
