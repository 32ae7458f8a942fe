//! Which of a tactic's decisions lose the most against best play.
//!
//! What a tactic loses in all is the sum, over the decisions that it meets, of what each gives up
//! against the best choice there. So the parts found here add up to the whole.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::budget::Limit;
use super::game::Game;
use super::roll::play;
use crate::duel::{Action, Rules, Side};
use crate::tactic::Player;

/// One kind of mistake. The figures are means over the sampled duels.
#[derive(Clone, Debug)]
pub struct Regret {
    pub situation: &'static str,
    pub chosen: String,
    pub better: String,
    /// How often a duel.
    pub times: f64,
    /// The score that it costs, and the standard error of that.
    pub loss: f64,
    pub error: f64,
}

/// Less than this is a tie, or a mere matter of winning sooner.
const NO_LOSS: f64 = 1e-6;

/// The costliest first.
pub fn regrets<R: Rules>(
    game: &Game<R>,
    side: Side,
    scripted: &Player,
    duels: u64,
    seed: u64,
) -> Result<Vec<Regret>, Limit> {
    let Player::Scripted(script) = scripted else { return Ok(Vec::new()) };
    let rules = &game.duel.rules;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    // The count, the sum of the losses in a duel, and the sum of their squares.
    let mut totals: BTreeMap<(&'static str, Action, Action), [f64; 3]> = BTreeMap::new();
    for _ in 0..duels {
        let mut losses: BTreeMap<_, [f64; 2]> = BTreeMap::new();
        play(game, &mut rng, &mut (), |decider, state, counters, rng| {
            if decider != side {
                return game.choose(decider, state, counters).draw(rng);
            }
            let chosen = script.choose(rules, state, counters).draw(rng);
            let options = game.options(side, state, counters);
            let best = options.iter().rev().max_by(|x, y| x.1.total_cmp(&y.1));
            if let Some((&(better, best), &(_, value))) = best.zip(options.iter().find(|(action, _)| *action == chosen))
                && best - value > NO_LOSS
            {
                let [times, loss] = losses.entry((rules.situation(state), chosen, better)).or_default();
                *times += 1.0;
                *loss += (best - value) / 2.0;
            }
            chosen
        })?;
        for (mistake, [times, loss]) in losses {
            let total = totals.entry(mistake).or_default();
            *total = [total[0] + times, total[1] + loss, total[2] + loss * loss];
        }
    }
    let name = |action: Action| rules.actions(side)[usize::from(action)].name.clone();
    let regrets = totals.into_iter().map(|((situation, chosen, better), sums)| {
        let [times, loss, square] = sums.map(|sum| sum / duels as f64);
        let error = ((square - loss * loss).max(0.0) / duels as f64).sqrt();
        Regret { situation, chosen: name(chosen), better: name(better), times, loss, error }
    });
    let mut regrets: Vec<Regret> = regrets.collect();
    regrets.sort_by(|x, y| y.loss.total_cmp(&x.loss));
    Ok(regrets)
}
