//! Samples each matchup until its score is known well enough.

use super::context::{Context, Error};
use super::sampling::{self, Job, Sampled, Sampler};
use super::tournament::sampled_result;
use crate::engine::BLOCK;
use crate::scenario::Matchup;
use crate::stats::{Interval, normal_quantile};

/// The checkpoint after this one, in blocks. There are eight to each doubling.
fn next_checkpoint(blocks: u64) -> u64 {
    blocks + (1 << blocks.ilog2().saturating_sub(3))
}

/// Stops each matchup where the half-width of its score's interval is at most `precision`. It goes from checkpoint
/// to checkpoint by its own tally alone, so threads and other matchups change nothing.
pub fn sample(
    matchups: &[&Matchup],
    precision: f64,
    seed: u64,
    sampler: Sampler,
    context: &Context,
) -> Result<Vec<Sampled>, Error> {
    let z = normal_quantile(0.05);
    let mut found = vec![Sampled::default(); matchups.len()];
    let mut open: Vec<_> = (0..matchups.len()).map(|index| (index, 0..1)).collect();
    while !open.is_empty() {
        let jobs = open.iter().map(|(index, blocks)| Job {
            matchup: matchups[*index],
            duels: blocks.end * BLOCK,
            blocks: blocks.clone(),
        });
        let sampled = sampling::sample(&jobs.collect::<Vec<_>>(), seed, sampler, context)?;
        let go_on = open.into_iter().zip(sampled).filter_map(|((index, blocks), more)| {
            found[index].tally.merge(&more.tally);
            found[index].best_play = more.best_play;
            let result = sampled_result(matchups[index], &found[index]);
            let half_width =
                |blocks: u64| Interval::on_score(result.score_a, result.draw, (blocks * BLOCK) as f64, z).half_width();
            // Straight on to the first checkpoint at which these figures would do.
            let mut end = next_checkpoint(blocks.end);
            while half_width(end) > precision {
                end = next_checkpoint(end);
            }
            (result.score_a_ci.half_width() > precision).then_some((index, blocks.end..end))
        });
        open = go_on.collect();
    }
    Ok(found)
}
