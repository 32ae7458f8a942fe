//! Figures in words, with no more digits than their intervals support.

use crate::stats::Interval;

/// The decimals of a percentage that this interval supports, at most two.
fn decimals(interval: Interval) -> usize {
    match interval.half_width() * 100.0 {
        half if half >= 1.0 => 0,
        half if half >= 0.05 => 1,
        _ => 2,
    }
}

/// A share for a table, to stand beside its [`range`]: "68.2%".
pub fn percent(share: f64, interval: Interval) -> String {
    format!("{:.*}%", decimals(interval), share * 100.0)
}

/// An interval on a share, rounded outwards: "67.9 to 68.5".
pub fn range(interval: Interval) -> String {
    let decimals = decimals(interval);
    let scale = 10f64.powi(decimals as i32);
    let low = (interval.0 * 100.0 * scale + 1e-9).floor() / scale + 0.0;
    let high = (interval.1 * 100.0 * scale - 1e-9).ceil() / scale + 0.0;
    format!("{low:.decimals$} to {high:.decimals$}")
}

/// A whole percentage without its sign, for a chart. Near 0 and 100 it gives the interval's end: ">99".
pub fn whole(share: f64, interval: Interval) -> String {
    // An end on the far side of a half would make the winner look like the loser.
    if share >= 0.995 && interval.0 >= 0.5 {
        format!(">{}", (interval.0 * 100.0).floor().min(99.0))
    } else if share < 0.005 && interval.1 <= 0.5 {
        format!("<{}", (interval.1 * 100.0).ceil().max(1.0))
    } else {
        format!("{:.0}", share * 100.0)
    }
}

/// A share for a sentence: "68%", "over 99%", and "about 70%" where the interval is wide.
pub fn spoken(share: f64, interval: Interval) -> String {
    let figure = whole(share, interval);
    let is_rough = interval.half_width() > 0.02 && !figure.starts_with(['<', '>']);
    format!("{}{}%", if is_rough { "about " } else { "" }, figure.replace('>', "over ").replace('<', "under "))
}

/// A change in a share, in whole percentage points: "+12", "−3".
pub fn points(change: f64) -> String {
    format!("{:+}", (change * 100.0).round() + 0.0).replace('-', "−")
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

/// "level 3", "levels 1 to 4, 7 and 9". A run is of whole numbers in a row: it claims no level that was not played.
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

    #[test]
    fn digits_follow_the_interval() {
        let shown = [0.03, 0.003, 0.0003].map(|half| percent(0.68234, Interval::around(0.68234, half)));
        assert_eq!(shown, ["68%", "68.2%", "68.23%"]);
        assert_eq!(range(Interval(0.6794, 0.6851)), "67.9 to 68.6");
    }

    #[test]
    fn a_clean_sweep_is_never_a_bare_100() {
        assert_eq!(spoken(1.0, Interval(0.9999, 1.0)), "over 99%");
        assert_eq!(spoken(1.0, Interval(0.722, 1.0)), "over 72%");
        assert_eq!(spoken(0.0, Interval(0.0, 0.278)), "under 28%");
    }

    #[test]
    fn levels_run_together() {
        assert_eq!(levels(&[1, 2, 3, 4, 7, 9, 10]), "levels 1 to 4, 7, 9 and 10");
        assert_eq!(levels(&[5]), "level 5");
    }
}
