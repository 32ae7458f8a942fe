//! What a result says of best play: its value, and what the bound on the pools is worth.

use std::cmp::Reverse;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::context::{Context, Error};
use super::results::{BoundEffect, rounded};
use crate::duel::Rules;
use crate::engine::{BOUNDS, Engines};
use crate::scenario::Matchup;
use crate::systems::with_duel;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BestPlay {
    /// A's score with no round limit.
    pub value: f64,
    pub bound: Option<BoundEffect>,
}

/// A matchup's engines, and its best play if a side asks for that.
pub fn prepare(matchup: &Matchup, context: &Context) -> Result<(Arc<dyn Engines>, Option<BestPlay>), Error> {
    let [narrow, wide] = BOUNDS;
    let is_bounded = with_duel!(matchup.duel(), duel => duel.has_optimal() && duel.rules.is_unbounded());
    let before = if is_bounded { context.engines_within(matchup, narrow)?.value() } else { None };
    let engines = context.engines_within(matchup, wide)?;
    let best_play = engines.value().map(|value| BestPlay {
        value: rounded(value),
        bound: before.map(|before| BoundEffect { bound: wide, widened_from: narrow, moved: rounded(value - before) }),
    });
    Ok((engines, best_play))
}

/// The matchups' indices, from the largest grid down. So a refusal comes at once, and the threads end together.
pub fn largest_first<'a>(matchups: impl Iterator<Item = &'a Matchup>) -> Vec<usize> {
    let size = |matchup: &Matchup| {
        let (best, counters) = with_duel!(matchup.duel(), duel => (duel.has_optimal(), duel.full_counters()));
        (best, counters.0.iter().map(|&counter| counter as u128 + 1).product::<u128>())
    };
    let mut order: Vec<_> = matchups.map(size).map(Reverse).zip(0..).collect();
    order.sort();
    order.into_iter().map(|(_, index)| index).collect()
}
