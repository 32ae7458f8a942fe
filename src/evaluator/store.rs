//! What the evaluator remembers. Any of it may be forgotten at any time, and is then found again the same.

use std::sync::{Arc, Mutex, MutexGuard};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::odds::{Odds, Sums};
use crate::engine::crowd::KnownExchanges;
use crate::engine::{Budget, Engines, lock};

/// Engines without a policy take a millisecond to make again, so only the latest are kept: this many bytes of them.
const SCRIPTED_BYTES: u64 = 32 << 20;
/// What engines hold beside the bytes that they count, which is mostly their rules. Those that only roll dice count none.
const RULES_BYTES: u64 = 32 << 10;
/// A fact takes under 200 bytes, so with this many for each megabyte the facts stay within a fiftieth of the budget.
const FACTS_A_MEGABYTE: u64 = 100;

/// A matchup's fingerprint, and the megabytes that it may take, which decide what can be solved.
pub type Key = (u64, u64);

/// The dice of a sample: its seed, and whether each die is rolled.
pub type Stream = (u64, bool);

/// A matchup's engines, with the branch of the budget on which they work.
pub struct Kept {
    pub engines: Arc<dyn Engines>,
    pub budget: Budget,
}

pub struct Store {
    /// The one that was used last comes last.
    engines: Mutex<IndexMap<Key, Kept>>,
    facts: Mutex<Facts>,
    most_facts: usize,
    traffic: Mutex<Traffic>,
    pub exchanges: KnownExchanges,
}

/// How many matchups have been taken up, and how many of those have been put down again.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    taken_up: u64,
    put_down: u64,
}

impl Traffic {
    /// Whether just one matchup has been at work since then.
    pub fn was_alone_since(self, earlier: Traffic) -> bool {
        self.taken_up == earlier.put_down + 1
    }

    /// Whether some matchup is at work, and none has been put down since then.
    pub fn is_still_at_work_since(self, earlier: Traffic) -> bool {
        self.taken_up > self.put_down && self.put_down == earlier.put_down
    }
}

#[derive(Default)]
pub struct Facts {
    /// The multiplications that solving takes, where it is in reach.
    pub work: FxHashMap<Key, Option<f64>>,
    /// None where the solver was tried and refused.
    pub solved: FxHashMap<Key, Option<Odds>>,
    /// The latest sample, which a larger one goes on from.
    pub sampled: FxHashMap<(Key, Stream), Sums>,
}

impl Store {
    pub fn new(megabytes: u64) -> Store {
        let most_facts = megabytes.saturating_mul(FACTS_A_MEGABYTE).try_into().unwrap_or(usize::MAX);
        let (engines, facts, traffic, exchanges) = Default::default();
        Store { engines, facts, most_facts, traffic, exchanges }
    }

    pub fn traffic(&self) -> Traffic {
        *lock(&self.traffic)
    }

    pub fn take_up(&self) {
        lock(&self.traffic).taken_up += 1;
    }

    pub fn put_down(&self) {
        lock(&self.traffic).put_down += 1;
    }

    pub fn facts(&self) -> MutexGuard<'_, Facts> {
        let mut facts = lock(&self.facts);
        if facts.work.len() + facts.solved.len() + facts.sampled.len() > self.most_facts {
            *facts = Facts::default();
        }
        facts
    }

    /// Engines are taken out while they are in use, so all that the store holds is idle.
    pub fn take(&self, key: Key) -> Option<Kept> {
        lock(&self.engines).shift_remove(&key)
    }

    pub fn keep(&self, key: Key, kept: Kept) {
        let mut all = lock(&self.engines);
        all.insert(key, kept);
        let scripted_bytes =
            |Kept { engines, .. }: &Kept| if engines.has_policy() { 0 } else { RULES_BYTES + engines.bytes() };
        let mut excess = all.values().map(scripted_bytes).sum::<u64>().saturating_sub(SCRIPTED_BYTES);
        all.retain(|_, kept| {
            let freed = if excess > 0 { scripted_bytes(kept) } else { 0 };
            excess = excess.saturating_sub(freed);
            freed == 0
        });
    }

    /// Frees some memory, and tells whether there was any to free. Policies go last, as they cost the most to make.
    pub fn evict(&self) -> bool {
        let mut all = lock(&self.engines);
        let oldest = all.values().position(|kept| !kept.engines.has_policy()).unwrap_or(0);
        all.shift_remove_index(oldest).is_some()
    }
}
