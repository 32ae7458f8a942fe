//! A scenario's results, from a rough first sample to the very one that `run` gives.

use std::sync::{Arc, Mutex};

use indexmap::IndexMap;

use crate::duel::Side;
use crate::evaluator::{Amount, Error, Evaluator, Request, Sampler, lock};
use crate::scenario::{Matchup, Scenario};
use crate::study::outline::Outline;
use crate::study::pairing::Pairing;
use crate::study::results::{MatchupResult, Results};
use crate::study::tournament;

/// Their tallies are kept, and laid out again at each edit.
const MAX_MATCHUPS: usize = 2000;
/// Beside those of the scenario and its baseline, the final results of this many matchups are kept, for undoing.
const SPARE_RESULTS: usize = 400;
/// The first picture has about this many duels in all. They are rolled with dice sooner than tables are built.
const FIRST_DUELS: u64 = 20_000;
const FIRST_OF_EACH: (u64, u64) = (128, 1024);
/// The next sample, which a crowd takes much longer over. Each later one is 16 times as large.
const SECOND_OF_A_DUEL: u64 = 16_384;
const SECOND_OF_A_CROWD: u64 = 2048;

/// All that a matchup's final result depends on: how it plays, who plays, the seed, and the duels or the precision.
type Key = (u64, Pairing, u64, u64, Option<u64>);

/// Final results, the latest last. The evaluator remembers only odds, and the charts need whole tallies.
#[derive(Default)]
pub struct Played(Mutex<IndexMap<Key, Arc<MatchupResult>>>);

/// A scenario that is being played.
pub struct Play<'a> {
    pub scenario: Scenario,
    outline: Outline,
    keys: Vec<Key>,
    played: &'a Played,
}

impl<'a> Play<'a> {
    pub fn new(scenario: Scenario, played: &'a Played, evaluator: &Evaluator) -> Result<Play<'a>, Error> {
        let count = scenario.matchups.len();
        if count > MAX_MATCHUPS {
            return Err(Error::TooLarge(format!(
                "this scenario has {count} matchups, and the workbench plays up to {MAX_MATCHUPS}: pick fewer levels or \
                 fighters, or use `duelsim run`"
            )));
        }
        Request::run(&scenario, Sampler::Quicker).admit(&scenario.matchups)?;
        let precision = scenario.effort.precision.map(f64::to_bits);
        let key = |it: &Matchup| (it.fingerprint(), Pairing::of(it, Side::A), scenario.seed, scenario.duels, precision);
        let keys = scenario.matchups.iter().map(key).collect();
        Ok(Play { outline: Outline::of(&scenario, &evaluator.quiet())?, keys, scenario, played })
    }

    /// The sizes of the samples to show before the final one: none, if that is known already.
    pub fn rough_sizes(&self) -> Vec<u64> {
        let most = Request::run(&self.scenario, Sampler::Quicker).amount.most_duels();
        let played = lock(&self.played.0);
        let open = self.keys.iter().filter(|key| !played.contains_key(*key)).count() as u64;
        let Some(first) = FIRST_DUELS.checked_div(open) else { return Vec::new() };
        let are_duels = self.scenario.matchups.iter().all(Matchup::is_duel);
        let (first, second) = match are_duels {
            true => (first.clamp(FIRST_OF_EACH.0, FIRST_OF_EACH.1), SECOND_OF_A_DUEL),
            false => (FIRST_OF_EACH.0, SECOND_OF_A_CROWD),
        };
        let later = std::iter::successors(Some(second), |size| Some(size * 16));
        // A sample that is nearly the final one would only delay it.
        [first].into_iter().chain(later).take_while(|size| size * 8 <= most).collect()
    }

    /// With a `rough` size, the matchups whose final result is not known get a sample of that size.
    pub fn results(&self, rough: Option<u64>, evaluator: &Evaluator) -> Result<Results, Error> {
        let mut request = Request::run(&self.scenario, Sampler::Quicker);
        let rough = rough.filter(|&size| size < request.amount.most_duels());
        if let Some(size) = rough {
            request.amount = Amount::Duels(size);
        }
        let mut all = Vec::from_iter(self.keys.iter().map(|key| self.played.recall(key)));
        let open = Vec::from_iter((0..all.len()).filter(|&at| all[at].is_none()));
        let found =
            evaluator.evaluate("playing", open.iter().map(|&at| &self.scenario.matchups[at]), |at, inquiry| {
                let result = Arc::new(tournament::result(inquiry, &request)?);
                if rough.is_none() {
                    // Best play is kept for the narration, in case this matchup is opened.
                    if !inquiry.matchup.has_optimal() {
                        inquiry.close();
                    }
                    lock(&self.played.0).insert(self.keys[open[at]].clone(), Arc::clone(&result));
                }
                Ok(result)
            })?;
        open.iter().zip(found).for_each(|(&at, result)| all[at] = Some(result));
        Ok(self.outline.clone().complete(all.into_iter().flatten().map(Arc::unwrap_or_clone).collect()))
    }
}

impl Played {
    fn recall(&self, key: &Key) -> Option<Arc<MatchupResult>> {
        let mut all = lock(&self.0);
        let (at, last) = (all.get_index_of(key)?, all.len() - 1);
        all.move_index(at, last);
        Some(Arc::clone(&all[last]))
    }

    /// Forgets the oldest, but for so many matchups that are `in_use` and some to spare.
    pub fn trim(&self, in_use: usize) {
        let mut all = lock(&self.0);
        let excess = all.len().saturating_sub(in_use + SPARE_RESULTS);
        all.drain(..excess);
    }
}
