//! Best play in a game with endless positions: it is solved within wider and wider bounds.

use super::policy::{BoundEffect, Policy};
use crate::duel::{Bound, Rules};
use crate::engine::budget::{Budget, Lease, Limit};
use crate::engine::known::KnownPlay;
use crate::stats::rounded;
use crate::tactic::Player;

/// A bound is wide enough once the widening to it has moved A's score by no more than this.
const SETTLED: f64 = 1e-4;
/// That might happen by chance. So his scores from all other counters must not have moved by more than this on average.
const SETTLED_THROUGHOUT: f64 = 2e-4;
/// Each bound takes about twice the memory of the one before. So none follows a solution that takes this much, lest it
/// pass the default budget. The first two are always solved. The user's budget has no say here, since it must change no result.
const MOST_BYTES: u64 = Budget::DEFAULT_MEGABYTES * 400_000;

/// Afterwards the lease holds what the policy does.
pub fn solve<R: Rules>(known: &KnownPlay<'_, R>, lease: &mut Lease) -> Result<Policy<R>, Limit> {
    let is_reply = !known.duel.players.0.iter().all(|player| matches!(player, Player::Optimal(_)));
    let bounds = match known.duel.rules.bounds() {
        [] => return Policy::solve(known, [Bound::COARSEST; 2], lease),
        // A reply has few positions to solve, and often plays for a large lead.
        all if is_reply => &all[all.len() - 2..],
        all => all,
    };
    let mut policy = Policy::solve(known, [bounds[0], bounds[1]], lease)?;
    for &bound in &bounds[1..] {
        let (widened_from, value, scores) = (policy.bound, policy.value(), policy.scores());
        drop(policy);
        lease.shrink_to(0);
        policy = Policy::solve(known, [bound; 2], lease)?;
        let moved = policy.value() - value;
        policy.effect = Some(BoundEffect { bound, widened_from, moved: rounded(moved) });
        let moves: f64 = policy.scores().iter().zip(&scores).map(|(new, old)| f64::from(new - old).abs()).sum();
        let is_settled = moved.abs() <= SETTLED && moves <= SETTLED_THROUGHOUT * scores.len() as f64;
        if is_settled || lease.bytes() > MOST_BYTES {
            break;
        }
    }
    Ok(policy)
}
