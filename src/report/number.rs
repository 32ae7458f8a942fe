//! Numbers in words, with no more digits than their intervals support. A point is a hundredth of a score.

use crate::stats::{Figure, Interval};

/// It stands among figures, for a rate of 0 that must not be overlooked.
pub const NEVER: &str = "NEVER";

/// With a true minus sign, and none before a zero.
pub fn fixed(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    if value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit)) { format!("−{digits}") } else { digits }
}

/// A change, which always has a sign: "+1.5", "−3".
pub fn signed(value: f64, decimals: usize) -> String {
    let digits = fixed(value, decimals);
    if digits.starts_with('−') { digits } else { format!("+{digits}") }
}

/// A change in a share, in whole points: "+12".
pub fn points(change: f64) -> String {
    signed(change * 100.0, 0)
}

/// An interval times `scale`, rounded outwards, with each end written by [`fixed`] or [`signed`]: "67.9 to 68.5".
pub fn outwards(interval: Interval, scale: f64, decimals: usize, write: fn(f64, usize) -> String) -> String {
    let unit = 10f64.powi(decimals as i32);
    // An end that is round already must not move for the error of a multiplication.
    let ends = [(interval.0 * scale * unit + 1e-6).floor(), (interval.1 * scale * unit - 1e-6).ceil()];
    ends.map(|end| write(end / unit, decimals)).join(" to ")
}

impl Figure {
    /// The decimals of a percentage that its interval supports, at most two.
    fn decimals(self) -> usize {
        match self.interval.half_width() * 100.0 {
            1.0.. => 0,
            0.05.. => 1,
            _ => 2,
        }
    }

    /// A share for a table, to stand beside its [`range`](Figure::range): "68.2%".
    pub(crate) fn percent(self) -> String {
        fixed(self.value * 100.0, self.decimals()) + "%"
    }

    /// The interval of a share, unless it is too small to see: "67.9 to 68.5".
    pub(super) fn range(self) -> Option<String> {
        self.margin().map(|_| outwards(self.interval, 100.0, self.decimals(), fixed))
    }

    /// A whole percentage without its sign, for a chart. Near 0 and 100 it gives the interval's end: ">99".
    pub(super) fn whole(self) -> String {
        let Interval(low, high) = self.interval;
        // An end on the far side of a half would make the winner look like the loser.
        if self.value >= 0.995 && low >= 0.5 {
            format!(">{}", (low * 100.0).floor().min(99.0))
        } else if self.value <= 0.005 && high <= 0.5 {
            format!("<{}", (high * 100.0).ceil().max(1.0))
        } else {
            fixed(self.value * 100.0, 0)
        }
    }

    /// A share for a sentence: "68%", "over 99%", and "about 70%" where the interval is wide.
    pub(super) fn spoken(self) -> String {
        let figure = self.whole();
        let is_rough = self.interval.half_width() > 0.02 && !figure.starts_with(['<', '>']);
        format!("{}{}%", if is_rough { "about " } else { "" }, figure.replace('>', "over ").replace('<', "under "))
    }

    /// Whether noise could put it on either side of a number.
    pub(super) fn is_within_noise_of(self, number: f64) -> bool {
        !self.is_exact && self.beside(number) == 0
    }

    /// How far the further end of its interval lies, in points, rounded up to a tenth. None if it is too small to see.
    pub(super) fn margin(self) -> Option<f64> {
        let reach = (self.interval.1 - self.value).max(self.value - self.interval.0);
        (reach > 1e-6).then(|| (reach * 1000.0).ceil() / 10.0)
    }

    /// In points, with a decimal where the interval supports one, written by [`fixed`] or [`signed`]: "62.1".
    pub(super) fn digits(self, write: fn(f64, usize) -> String) -> String {
        write(self.value * 100.0, usize::from(self.margin().is_none_or(|margin| margin < 3.0)))
    }

    fn plus_or_minus(self) -> String {
        match self.margin() {
            Some(margin @ 3.0..) => format!(" ±{}", margin.ceil()),
            Some(margin) => format!(" ±{margin:.1}"),
            None => String::new(),
        }
    }

    /// A score or a distance, in points: "62.1 ±0.4".
    pub(super) fn points(self) -> String {
        self.digits(fixed) + &self.plus_or_minus()
    }

    /// A change, in points: "+12.3 ±0.4", and "+0.1 ±0.4?" within noise.
    pub(super) fn change(self) -> String {
        self.digits(signed) + &self.plus_or_minus() + if self.is_within_noise_of(0.0) { "?" } else { "" }
    }
}

/// A mean or a rate, to about two digits.
pub fn rate(rate: f64) -> String {
    match rate {
        0.0 => "0".to_owned(),
        ..0.005 => "<0.01".to_owned(),
        ..0.995 => format!("{rate:.2}"),
        ..9.95 => format!("{rate:.1}"),
        _ => format!("{rate:.0}"),
    }
}

/// How often a house rule fired.
pub fn firings(times: f64) -> String {
    if times == 0.0 { NEVER.to_owned() } else { rate(times) }
}

/// "1,365".
pub fn grouped(count: u128) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// "1 matchup", "1,365 matchups".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u128), if count == 1 { "" } else { "s" })
}

/// "level 3", "levels 1 to 4, 7 and 9". Only levels in a row are joined, so none is named that was not played.
pub fn levels(levels: &[i32]) -> String {
    let spans: Vec<String> = levels
        .chunk_by(|level, next| level + 1 == *next)
        .flat_map(|run| match run {
            [first, _, .., last] => vec![format!("{first} to {last}")],
            _ => run.iter().map(i32::to_string).collect(),
        })
        .collect();
    format!("level{} {}", if levels.len() == 1 { "" } else { "s" }, super::text::listed(&spans, usize::MAX - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figure(value: f64, low: f64, high: f64) -> Figure {
        Figure { value, interval: Interval(low, high), is_exact: false }
    }

    #[test]
    fn digits_follow_the_interval() {
        let shown = [0.03, 0.003, 0.0003].map(|half| figure(0.68234, 0.68234 - half, 0.68234 + half).percent());
        assert_eq!(shown, ["68%", "68.2%", "68.23%"]);
        assert_eq!(figure(0.68, 0.6794, 0.6851).range().unwrap(), "67.9 to 68.6");
    }

    #[test]
    fn a_change_has_a_sign_and_shows_its_doubt() {
        assert_eq!(figure(-0.123, -0.1265, -0.1195).change(), "−12.3 ±0.4");
        assert_eq!(figure(-0.0001, -0.0451, 0.0449).change(), "+0 ±5?");
    }

    #[test]
    fn a_clean_sweep_is_never_a_bare_100() {
        assert_eq!(figure(1.0, 0.9999, 1.0).spoken(), "over 99%");
        assert_eq!(figure(1.0, 0.722, 1.0).spoken(), "over 72%");
        assert_eq!(figure(0.0, 0.0, 0.278).spoken(), "under 28%");
    }

    #[test]
    fn levels_run_together() {
        assert_eq!(levels(&[1, 2, 3, 4, 7, 9, 10]), "levels 1 to 4, 7, 9 and 10");
        assert_eq!(levels(&[5]), "level 5");
    }
}
