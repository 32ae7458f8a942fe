//! Intervals that stay valid when they are looked at again and again.
//!
//! The looks are fixed in advance and share the risk, and each interval rests on an inequality that holds at any
//! number of duels. So a test may stop at whichever look it likes.

use super::{Estimate, Interval};

/// The numbers of duels at which a test may look: they double from `first`, and end at `cap`.
pub fn looks(first: u64, cap: u64) -> Vec<u64> {
    std::iter::successors(Some(first.min(cap)), |&duels| (duels < cap).then(|| (2 * duels).min(cap))).collect()
}

/// The chance that one interval, at one look, misses the truth.
#[derive(Clone, Copy, Debug)]
pub struct Risk(f64);

impl Risk {
    /// With this `confidence`, every interval on so many `figures` holds at every look.
    pub fn shared(confidence: f64, figures: usize, looks: usize) -> Risk {
        Risk((1.0 - confidence) / (figures.max(1) * looks) as f64)
    }

    /// On the figure of one matchup.
    pub fn interval(self, estimate: Estimate) -> Interval {
        let Estimate { value, range, variance, error, .. } = estimate;
        match estimate.duels.map(|duels| duels as f64) {
            None => Interval(value - error, value + error),
            Some(duels) if range == Interval(0.0, 1.0) => self.on_rate(value, duels),
            Some(duels) => self.on_mean(value, variance * duels, duels, range),
        }
    }

    /// On the mean of values from 0 to 1, by Hoeffding's bound in its relative-entropy form.
    fn on_rate(self, rate: f64, duels: f64) -> Interval {
        let rate = rate.clamp(0.0, 1.0);
        let reach = (2.0 / self.0).ln() / duels;
        let part = |seen: f64, truth: f64| if seen > 0.0 { seen * (seen / truth).ln() } else { 0.0 };
        let end = |mut outside: f64| {
            let mut inside = rate;
            for _ in 0..50 {
                let middle = f64::midpoint(inside, outside);
                let is_inside = part(rate, middle) + part(1.0 - rate, 1.0 - middle) <= reach;
                *if is_inside { &mut inside } else { &mut outside } = middle;
            }
            outside
        };
        Interval(end(0.0), end(1.0))
    }

    /// On the mean of values within `range`, by Maurer and Pontil's empirical Bernstein bound, which gains from a
    /// small `variance`: that of the sample, over its size.
    fn on_mean(self, mean: f64, variance: f64, duels: f64, range: Interval) -> Interval {
        if duels < 2.0 {
            return range;
        }
        let reach = (4.0 / self.0).ln() / (duels - 1.0);
        let half = (2.0 * variance * reach).sqrt() + 7.0 / 3.0 * (range.1 - range.0) * reach;
        Interval((mean - half).max(range.0), (mean + half).min(range.1))
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, Discrete};

    use super::*;

    #[test]
    fn looks_double_up_to_the_cap() {
        assert_eq!(looks(8, 50), [8, 16, 32, 50]);
        assert_eq!(looks(8, 5), [5]);
    }

    #[test]
    fn the_exact_chance_of_a_miss_is_within_the_risk() {
        let risk = Risk::shared(0.9, 1, 1);
        for (truth, duels) in [(0.5, 1), (0.5, 200), (0.02, 200), (0.999, 500), (0.3, 7)] {
            let binomial = Binomial::new(truth, duels).unwrap();
            let missed = |interval: &dyn Fn(f64) -> Interval| -> f64 {
                let misses = |wins: &u64| {
                    let Interval(low, high) = interval(*wins as f64 / duels as f64);
                    !(low..=high).contains(&truth)
                };
                (0..=duels).filter(misses).map(|wins| binomial.pmf(wins)).sum()
            };
            assert!(missed(&|rate| risk.on_rate(rate, duels as f64)) <= 0.1);
            assert!(missed(&|rate| risk.on_mean(rate, rate * (1.0 - rate), duels as f64, Interval(0.0, 1.0))) <= 0.1);
        }
    }

    #[test]
    fn a_clean_sweep_has_the_interval_of_its_closed_form() {
        let risk = Risk::shared(0.99, 5, 2);
        let low = 0.0005f64.powf(1.0 / 1000.0);
        let (all, none) = (risk.on_rate(1.0, 1000.0), risk.on_rate(0.0, 1000.0));
        assert_eq!((all.1, none.0), (1.0, 0.0));
        assert!((all.0 - low).abs() < 1e-12 && (none.1 - (1.0 - low)).abs() < 1e-12, "{all:?} {none:?}");
    }
}
