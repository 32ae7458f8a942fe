//! What a report shows of a close look at a few duels: the big moves, and the odd blows among the others.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::pairing::{Pairing, by_pair};
use super::spread::{middle, spread};
use crate::duel::Side;
use crate::evaluator::{Closeup, Error, Evaluator, Thrown, if_it_fits};
use crate::scenario::Scenario;
use crate::stats::rounded;

/// In all the duels that are watched: about a tenth of a second.
const DECISIONS: u64 = 600_000;
const MOST_PAIRS: usize = 120;
/// Leads are told apart from 0 to this. One column takes all that are lower, and one all that are higher.
pub const LARGEST_LEAD: i32 = 7;
pub const LEADS: usize = LARGEST_LEAD as usize + 3;

/// Of one fighter. Every count is for one duel, as a mean over those of his matchups that were watched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Highlights {
    pub fighter: String,
    pub big_moves: BTreeMap<String, BigMove>,
    /// At his middle level: for each damage that an odd blow did, the share of odd blows among those of that damage.
    pub odd_blows: Vec<(i32, f64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BigMove {
    /// By the lead when it was thrown, from "behind" up.
    pub leads: [f64; LEADS],
    /// By his attack before it, in words.
    pub before: BTreeMap<String, f64>,
    /// Those in the duels that he won, and those of them that his lead paid for.
    pub in_wins: f64,
    pub paid_for_in_wins: f64,
}

/// It watches each pair of duellists at their middle level, and where there are big moves at their first and last too.
pub fn highlights(scenario: &Scenario, evaluator: &Evaluator) -> Result<Vec<Highlights>, Error> {
    let has_big_moves = scenario.system().terms.gauge.is_some();
    let duels = Vec::from_iter(scenario.matchups.iter().filter(|matchup| matchup.is_duel()));
    let pairs = spread(&by_pair(&duels, |matchup| Pairing::of(matchup, Side::A)), MOST_PAIRS);
    let watched = Vec::from_iter(pairs.into_iter().flat_map(|pair| {
        let mut places =
            if has_big_moves { vec![0, middle(pair.len()), pair.len() - 1] } else { vec![middle(pair.len())] };
        places.dedup();
        places.into_iter().map(|at| pair[at])
    }));
    let each = DECISIONS / watched.len().max(1) as u64;
    let seen =
        evaluator.evaluate("watching", watched.iter().copied(), |_, it| if_it_fits(it.closeup(each, scenario.seed)))?;
    let mut fighters: IndexMap<&str, Vec<(&Closeup, Side)>> = IndexMap::new();
    for (matchup, closeup) in watched.iter().zip(&seen) {
        for (closeup, side) in closeup.iter().flat_map(|closeup| Side::BOTH.map(|side| (closeup, side))) {
            fighters.entry(&matchup.teams[side].name).or_default().push((closeup, side));
        }
    }
    let all = fighters.into_iter().map(|(name, seen)| Highlights {
        fighter: name.to_owned(),
        big_moves: big_moves(&seen),
        odd_blows: odd_blows(&seen),
    });
    Ok(all.filter(|it| !it.big_moves.is_empty() || !it.odd_blows.is_empty()).collect())
}

fn big_moves(seen: &[(&Closeup, Side)]) -> BTreeMap<String, BigMove> {
    let mut moves: BTreeMap<String, BigMove> = BTreeMap::new();
    for &(closeup, side) in seen {
        for (Thrown { made, before, lead, is_paid_for, by_winner }, &count) in &closeup.big_moves[side] {
            let times = count as f64 / (closeup.duels * seen.len() as u64) as f64;
            let add = |sum: &mut f64, counts: bool| *sum = rounded(*sum + if counts { times } else { 0.0 });
            let before = before.as_ref().map_or_else(
                || "nothing".to_owned(),
                |(name, has_hit)| format!("{name} that {}", if *has_hit { "hit" } else { "missed" }),
            );
            let big = moves.entry(made.clone()).or_default();
            add(&mut big.leads[((*lead).clamp(-1, LARGEST_LEAD + 1) + 1) as usize], true);
            add(big.before.entry(before).or_default(), true);
            add(&mut big.in_wins, *by_winner);
            add(&mut big.paid_for_in_wins, *by_winner && *is_paid_for);
        }
    }
    moves
}

fn odd_blows(seen: &[(&Closeup, Side)]) -> Vec<(i32, f64)> {
    let mut blows: BTreeMap<i32, [f64; 2]> = BTreeMap::new();
    for &(closeup, side) in seen {
        for (&damage, counts) in &closeup.blows[side] {
            let sums = blows.entry(damage).or_default();
            (0..2).for_each(|at| sums[at] += counts[at] as f64 / closeup.duels as f64);
        }
    }
    blows
        .into_iter()
        .filter(|(_, [odd, _])| *odd > 0.0)
        .map(|(damage, [odd, all])| (damage, rounded(odd / all)))
        .collect()
}
