//! For tests: whether a sample agrees with the truth.

use std::collections::BTreeMap;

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
    for (side, team) in tally.teams.iter().flat_map(|teams| Side::BOTH.map(|side| (side, &teams[side]))) {
        shares.extend(bins(format!("{side:?} standing"), &team.standing));
        shares.extend(team.members.iter().enumerate().map(|(seat, it)| (format!("{side:?} {seat} down"), it.down)));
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
        let incidents = fighter.incidents().map(|(incident, &weight)| (format!("incident {incident}"), weight));
        let blows =
            fighter.damage_a_blow.weights.iter().enumerate().map(|(it, weight)| (format!("blow {it}"), *weight));
        incidents
            .chain(blows)
            .chain(fighter.actions.clone())
            .map(move |(name, weight)| (format!("{side:?} {name}"), weight))
    };
    Side::BOTH.into_iter().flat_map(of).collect()
}

/// The variance that one duel gives a figure of this mean.
type Variance = fn(f64) -> f64;

/// Every figure of two tallies, with its name and its two values.
fn figures(tallies: [&Tally<f64>; 2]) -> Vec<(String, [f64; 2], Variance)> {
    let paired = |list: fn(&Tally<f64>) -> Vec<(String, f64)>, variance: Variance| {
        let mut values: BTreeMap<String, [f64; 2]> = BTreeMap::new();
        for (at, tally) in tallies.into_iter().enumerate() {
            list(tally).into_iter().for_each(|(name, value)| values.entry(name).or_default()[at] = value);
        }
        values.into_iter().map(move |(name, values)| (name, values, variance))
    };
    // Events come in clusters, which this allows for: it is wider than a geometric count's variance.
    paired(shares, |share| (share * (1.0 - share)).max(0.0))
        .chain(paired(events, |mean| 4.0 * mean * (1.0 + mean)))
        .collect()
}

/// How far a count over so many duels may stray. The few more are for rare bins, which are not normal.
fn allowed(duels: f64, variance: f64) -> f64 {
    ERRORS * (duels * variance).sqrt() + 4.0 * variance.max(1.0).sqrt()
}

/// Holds every bin of every histogram, and every count of events, within sampling error of the truth.
pub fn assert_agrees(sampled: &Tally<f64>, exact: &Tally<f64>, what: &str) {
    let duels = sampled.weight(|_| true);
    for (name, [count, mean], variance) in figures([sampled, exact]) {
        assert!(mean > 0.0 || count == 0.0, "{what}: {name} cannot happen");
        let is_near = (count - duels * mean).abs() <= allowed(duels, variance(mean));
        assert!(is_near, "{what}: {name}: {count} against {}", duels * mean);
    }
}

/// The same for two samples of one size, where the truth is not known.
pub fn assert_alike(samples: [&Tally<f64>; 2], what: &str) {
    let duels = 2.0 * samples[0].weight(|_| true);
    for (name, [one, other], variance) in figures(samples) {
        let is_near = (one - other).abs() <= allowed(duels, variance((one + other) / duels));
        assert!(is_near, "{what}: {name}: {one} against {other}");
    }
}
