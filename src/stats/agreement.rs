//! For tests: whether a sample agrees with the truth.

use super::{Histogram, Tally};
use crate::duel::Side;

/// "Within sampling error" is within this many standard errors, at a fixed seed.
pub const ERRORS: f64 = 5.0;

/// Every figure of a tally that is a share of the duels.
fn shares(tally: &Tally<f64>) -> Vec<(String, f64)> {
    let bins = |name: String, histogram: &Histogram<f64>| {
        let values = (0..).step_by(histogram.width as usize).zip(histogram.weights.clone());
        values.map(move |(value, weight): (u32, f64)| (format!("{name} {value}"), weight))
    };
    let mut shares: Vec<_> = tally.endings.iter().map(|(ending, weight)| (format!("{ending:?}"), *weight)).collect();
    shares.extend(bins("round".into(), &tally.rounds));
    for side in Side::BOTH {
        shares.extend(bins(format!("{side:?} dealt"), &tally.fighters[side].damage_a_duel));
        shares.extend(bins(format!("{side:?} left"), &tally.fighters[side].health_left));
    }
    for (round, values) in tally.gauge.iter().enumerate() {
        shares.extend(values.iter().map(|(gauge, weight)| (format!("gauge {gauge} after {round}"), *weight)));
    }
    shares
}

/// Every figure of a tally that counts events within duels.
fn events(tally: &Tally<f64>) -> Vec<(String, f64)> {
    let of = |side: Side| {
        let fighter = &tally.fighters[side];
        let marks = fighter.marks().map(|(mark, &weight)| (format!("mark {mark}"), weight));
        let blows =
            fighter.damage_a_blow.weights.iter().enumerate().map(|(it, weight)| (format!("blow {it}"), *weight));
        marks
            .chain(blows)
            .chain(fighter.actions.clone())
            .map(move |(name, weight)| (format!("{side:?} {name}"), weight))
    };
    Side::BOTH.into_iter().flat_map(of).collect()
}

/// Holds every bin of every histogram, and every count of events, within sampling error of the truth.
pub fn assert_agrees(sampled: &Tally<f64>, exact: &Tally<f64>, what: &str) {
    let duels = sampled.weight(|_| true);
    let compare = |list: fn(&Tally<f64>) -> Vec<(String, f64)>, variance: &dyn Fn(f64) -> f64| {
        let (found, truth) = (list(sampled), list(exact));
        let of = |list: &[(String, f64)], name: &str| list.iter().find(|it| it.0 == name).map_or(0.0, |it| it.1);
        for (name, _) in found.iter().chain(&truth) {
            let (count, mean) = (of(&found, name), of(&truth, name));
            assert!(mean > 0.0 || count == 0.0, "{what}: {name} cannot happen");
            // The few more are for rare bins, which are not normal.
            let allowed = ERRORS * (duels * variance(mean)).sqrt() + 4.0 * variance(mean).max(1.0).sqrt();
            assert!((count - duels * mean).abs() <= allowed, "{what}: {name}: {count} against {}", duels * mean);
        }
    };
    compare(shares, &|share| (share * (1.0 - share)).max(0.0));
    // Events come in clusters, which this allows for: it is wider than a geometric count's variance.
    compare(events, &|mean| 4.0 * mean * (1.0 + mean));
}
