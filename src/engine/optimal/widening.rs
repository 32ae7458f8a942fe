//! Best play in a game with endless positions: it is solved within wider and wider bounds.

use super::laid::Laid;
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

/// A game that is unrolled ahead may take one of this many parts of the room.
const PARTS_OF_ROOM: u64 = 4;

/// Afterwards the lease holds what the policy does.
pub fn solve<R: Rules>(known: &KnownPlay<'_, R>, lease: &mut Lease) -> Result<Policy<R>, Limit> {
    let is_reply = !known.duel.players.0.iter().all(|player| matches!(player, Player::Optimal(_)));
    let bounds = match known.duel.rules.bounds() {
        [] => return Policy::solve(known, [Bound::COARSEST; 2], None, lease),
        // A reply has few positions to solve, and often plays for a large lead.
        all if is_reply => &all[all.len() - 2..],
        all => all,
    };
    let (mut earlier, mut laid) = (None, None);
    for (at, &bound) in bounds.iter().enumerate() {
        let solve = |laid, lease: &mut Lease| {
            let mut policy = Policy::solve(known, [bound, bounds[at.max(1)]], laid, lease)?;
            let found = Found { bound, value: policy.value(), scores: policy.scores() };
            let Some(earlier) = &earlier else { return Ok((policy, Some(found))) };
            policy.effect = Some(found.effect(earlier));
            let is_last = at + 1 == bounds.len() || found.is_settled(earlier) || lease.bytes() > MOST_BYTES;
            Ok((policy, (!is_last).then_some(found)))
        };
        let (solved, ahead) = match bounds.get(at + 1).filter(|_| lease.budget.threads > 1) {
            None => (solve(laid.take(), lease), None),
            // One thread alone can unroll a game, so another starts on the next, in case that is needed.
            Some(&next) => {
                let budget = lease.budget.part(PARTS_OF_ROOM).branch();
                let (mut spare, laid) = (budget.lease(), laid.take());
                let present = || {
                    let solved = solve(laid, lease);
                    if !matches!(solved, Ok((_, Some(_)))) {
                        budget.revoke();
                    }
                    solved
                };
                match rayon::join(present, move || Some((Laid::new(known, next, &mut spare).ok()?, spare))) {
                    (Err(Limit::Crowded), ahead) => {
                        drop(ahead);
                        lease.shrink_to(0);
                        (solve(None, lease), None)
                    }
                    both => both,
                }
            }
        };
        match solved? {
            (policy, None) => return Ok(policy),
            (_, found) => earlier = found,
        }
        lease.shrink_to(0);
        if let Some((next, spare)) = ahead {
            lease.take_over(spare);
            laid = Some(next);
        }
    }
    unreachable!("the widest bound is the last")
}

/// What one bound gave, for the next to be compared with.
struct Found {
    bound: Bound,
    value: f64,
    scores: Vec<f32>,
}

impl Found {
    fn effect(&self, earlier: &Found) -> BoundEffect {
        BoundEffect { bound: self.bound, widened_from: earlier.bound, moved: rounded(self.value - earlier.value) }
    }

    fn is_settled(&self, earlier: &Found) -> bool {
        let moves: f64 = self.scores.iter().zip(&earlier.scores).map(|(new, old)| f64::from(new - old).abs()).sum();
        (self.value - earlier.value).abs() <= SETTLED && moves <= SETTLED_THROUGHOUT * self.scores.len() as f64
    }
}
