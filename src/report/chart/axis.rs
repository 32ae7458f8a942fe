//! Axes: their ranges, ticks and labels.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use crate::report::number;
use crate::stats::Interval;

#[derive(Clone, Debug, Default)]
pub struct PlotAxis {
    pub title: String,
    /// By default, that of the data.
    pub range: Option<(f64, f64)>,
    unit: Unit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Unit {
    #[default]
    Whole,
    Real,
    /// Shares of 1, shown as percentages.
    Percent,
}

/// An axis laid between two places on the canvas.
pub struct Scale {
    pub range: (f64, f64),
    pixels: (f64, f64),
    unit: Unit,
}

impl PlotAxis {
    pub fn whole(title: impl Into<String>) -> PlotAxis {
        PlotAxis { title: title.into(), range: None, unit: Unit::Whole }
    }

    pub fn real(title: impl Into<String>) -> PlotAxis {
        PlotAxis { unit: Unit::Real, ..PlotAxis::whole(title) }
    }

    /// For shares of 1.
    pub fn percent(title: impl Into<String>) -> PlotAxis {
        PlotAxis { unit: Unit::Percent, ..PlotAxis::whole(title) }
    }

    /// From 0% to 100%.
    pub fn score(title: impl Into<String>) -> PlotAxis {
        PlotAxis::percent(title).between(0.0, 1.0)
    }

    pub fn between(self, low: f64, high: f64) -> PlotAxis {
        PlotAxis { range: Some((low, high)), ..self }
    }

    /// Its own range, or one that holds these values. It is never empty.
    pub(super) fn span(&self, values: impl Iterator<Item = f64>) -> (f64, f64) {
        let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        match self.range.unwrap_or_else(|| values.fold((f64::INFINITY, f64::NEG_INFINITY), widen)) {
            (low, high) if !(low.is_finite() && high.is_finite()) => (0.0, 1.0),
            (low, high) if high - low < 1e-9 => (low, low + if self.unit == Unit::Percent { 0.01 } else { 1.0 }),
            range => range,
        }
    }

    /// One of its values, to be read by itself.
    pub(super) fn words(&self, value: f64) -> String {
        let (scale, decimals, sign) = self.notation();
        number::fixed(value * scale, decimals) + sign
    }

    /// "Range 60.9 to 61.5%", unless the interval is too narrow to show.
    pub(super) fn interval(&self, interval: Interval) -> String {
        let (scale, decimals, sign) = self.notation();
        let is_wide = (interval.1 - interval.0) * scale > 1e-4;
        let ends = number::outwards(interval, scale, decimals, number::fixed);
        if is_wide { format!("Range {ends}{sign}") } else { String::new() }
    }

    /// What to multiply a value by, its decimals and its sign.
    fn notation(&self) -> (f64, usize, &'static str) {
        match self.unit {
            Unit::Percent => (100.0, 1, "%"),
            Unit::Real => (1.0, 2, ""),
            Unit::Whole => (1.0, 0, ""),
        }
    }

    pub(super) fn scale(&self, range: (f64, f64), pixels: (f64, f64)) -> Scale {
        Scale { range, pixels, unit: self.unit }
    }
}

impl Scale {
    /// A value beyond the range is put at its end.
    pub fn at(&self, value: f64) -> f64 {
        let share = ((value - self.range.0) / (self.range.1 - self.range.0)).clamp(0.0, 1.0);
        self.pixels.0 + share * (self.pixels.1 - self.pixels.0)
    }

    /// Round values at least `gap` pixels apart: the place and label of each.
    pub fn ticks(&self, gap: f64) -> Vec<(f64, String)> {
        let most = (((self.pixels.1 - self.pixels.0).abs() / gap) as usize + 1).max(3);
        let mut values = match (self.unit, self.range) {
            (Unit::Percent, (0.0, 1.0)) if most >= 5 => vec![0.0, 0.25, 0.5, 0.75, 1.0],
            (_, (low, high)) => RangedCoordf64::from(low..high).key_points(most),
        };
        // Plotters adds up its steps, and the rounding can lose it a tick at the very end of the range.
        if let [.., before, last] = values[..]
            && (last + (last - before) - self.range.1).abs() < (last - before) * 1e-6
        {
            values.push(self.range.1);
        }
        let tidy = |value: f64| (value * 1e6).round() / 1e6 + 0.0;
        let label = |value: f64| match self.unit {
            Unit::Percent => Some(format!("{}%", tidy(value * 100.0))),
            Unit::Whole if tidy(value).fract() != 0.0 => None,
            Unit::Whole | Unit::Real => Some(tidy(value).to_string()),
        };
        values.into_iter().filter_map(|value| Some((self.at(value), label(value)?.replace('-', "−")))).collect()
    }
}
