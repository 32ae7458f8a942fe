//! How long a scenario is played: its bounds, and the keys that say when to stop sampling.

use std::ops::RangeInclusive;

use crate::input::Keys;
pub use crate::input::parse_rate;

pub const MAX_DUELS: u64 = 1_000_000_000_000;
/// The largest whole number of TOML.
pub const MAX_SEED: u64 = i64::MAX as u64;
pub const MAX_ROUNDS: i32 = 10_000;
/// The finest takes nearly [`MAX_DUELS`].
pub const PRECISIONS: RangeInclusive<f64> = 1e-6..=0.5;
pub const CONFIDENCES: RangeInclusive<f64> = 0.5..=0.999_999_999;

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// For `run`, in place of a number of duels: the half-width of each score's interval.
    pub precision: Option<f64>,
    /// For verdicts: the chance that none in the file is wrong.
    pub confidence: f64,
    /// For `check`: the cap on each matchup.
    pub max_duels: u64,
}

impl Effort {
    pub(super) fn read(root: Keys<'_>) -> Effort {
        let precision = root.rate("precision");
        if let Some(duels) = root.get("duels").filter(|_| precision.is_some()) {
            root.problems.warn(&duels.place, "`precision` decides how many duels `run` plays: remove it, or `duels`");
        }
        let max_duels = root.whole("max_duels").unwrap_or_default() as u64;
        Effort { precision, confidence: root.rate("confidence").unwrap_or_default(), max_duels }
    }
}
