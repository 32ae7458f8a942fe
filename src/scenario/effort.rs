//! The keys that say when to stop sampling: `precision`, `confidence` and `max_duels`.

use std::ops::RangeInclusive;

use super::MAX_DUELS;
use crate::input::{Keys, Value};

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
        let precision = number(root, "precision", PRECISIONS, true);
        if let Some(duels) = root.get("duels").filter(|_| precision.is_some()) {
            root.problems.warn(&duels.place, "`precision` decides how many duels `run` plays: remove it, or `duels`");
        }
        let cap = root.get("max_duels").and_then(|node| node.whole("max_duels", 1..=MAX_DUELS as i64, root.problems));
        Effort {
            precision,
            confidence: number(root, "confidence", CONFIDENCES, true).unwrap_or(0.99),
            max_duels: cap.map_or(10_000_000, |cap| cap as u64),
        }
    }
}

/// `0.45`, or `45%`.
pub fn parse_rate(text: &str) -> Option<f64> {
    text.trim().strip_suffix('%').map_or(text.trim().parse(), |percent| format!("{}e-2", percent.trim()).parse()).ok()
}

/// A number, or for a rate a percentage in quotes.
pub(super) fn number(keys: Keys<'_>, key: &str, range: RangeInclusive<f64>, is_rate: bool) -> Option<f64> {
    let node = keys.get(key)?;
    let number = match &node.value {
        Value::Integer(number) => Some(*number as f64),
        Value::Float(number) => Some(*number),
        Value::Text(text) if is_rate => parse_rate(text),
        Value::Text(text) => text.trim().parse().ok(),
        _ => None,
    };
    let number = number.filter(|number| range.contains(number));
    if number.is_none() {
        let (low, high) = range.into_inner();
        let percentages = if is_rate { "; a percentage goes in quotes, with its % sign" } else { "" };
        keys.error(key, format!("`{key}` must be a number from {low} to {high}, not {node}{percentages}"));
    }
    number
}
