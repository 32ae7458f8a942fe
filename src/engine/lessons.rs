//! What each possible entry of a list would give away, in decisions as they come up in play. From that a list can be
//! put together without playing it.

use indexmap::IndexMap;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxBuildHasher;

use super::budget::Limit;
use super::game::Game;
use super::roll::play;
use crate::duel::{Action, Counters, Rules, Side};
use crate::tactic::Script;

/// Duels are played until so many different decisions have come up, or there have been so many duels.
const DECISIONS: usize = 1500;
const DUELS: u32 = 2000;

/// Each loss is in score, against the best choice there, times how often the decision comes up in a duel.
#[derive(Default)]
pub struct Lessons {
    /// By decision: the loss of the system's fallback.
    pub fallbacks: Vec<f32>,
    /// By entry: the decisions at which it applies, each with its loss.
    pub entries: Vec<Vec<(u32, f32)>>,
}

/// `side` plays his best, or adapts. In every second duel he follows the `list` instead, so that its troubles come up too.
pub fn lessons<R: Rules>(
    game: &Game<R>,
    side: Side,
    list: &Script,
    entries: &[Script],
    seed: u64,
) -> Result<Lessons, Limit> {
    let (rules, mut rng) = (&game.duel.rules, Xoshiro256PlusPlus::seed_from_u64(seed));
    let mut met = IndexMap::<(R::State, Counters), u32, FxBuildHasher>::default();
    let mut duels = 0;
    while duels % 2 == 1 || (duels < DUELS && met.len() < DECISIONS) {
        play(game, &mut rng, &mut (), |decider, state, counters, rng| {
            if decider == side && met.len() < 2 * DECISIONS {
                *met.entry((state.clone(), *counters)).or_default() += 1;
            }
            let is_listed = decider == side && duels % 2 == 1;
            if is_listed { list.choose(rules, state, counters) } else { game.choose(decider, state, counters) }
                .draw(rng)
        })?;
        duels += 1;
    }
    let mut lessons = Lessons { fallbacks: Vec::new(), entries: vec![Vec::new(); entries.len()] };
    for (at, ((state, counters), times)) in (0..).zip(met) {
        game.budget.running()?;
        let options = game.options(side, &state, &counters);
        let values = || options.iter().map(|option| option.1);
        let (best, worst) = (values().fold(-1.0, f64::max), values().fold(1.0, f64::min));
        // An action that was not weighed is taken to be the worst. A score is half a value.
        let loss = |action: Action| {
            let value = options.iter().find(|option| option.0 == action).map_or(worst, |option| option.1);
            ((best - value).max(0.0) / 2.0 * f64::from(times) / f64::from(duels)) as f32
        };
        lessons.fallbacks.push(loss(rules.fallback(&state)));
        for (entry, found) in entries.iter().zip(&mut lessons.entries) {
            let choice = entry.listed_choice([side, side.foe()], rules, &state, &mut { counters });
            found.extend(choice.map(|choice| (at, loss(choice.draw(&mut rng)))));
        }
    }
    Ok(lessons)
}
