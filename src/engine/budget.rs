//! The memory that engines may hold between them, and the switch that stops them.
//!
//! An engine counts what it is about to allocate in a [`Lease`]. The counts depend on the matchup
//! alone, never on the allocator, and so does whether a matchup is refused: work that does not fit on several threads is
//! tried again on one.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::lock::lock;

const MEGABYTE: u64 = 1_000_000;
/// A lease grows in steps of this many bytes, so that threads seldom meet at the pool.
const STEP: u64 = 1 << 16;

/// A smaller cache would spend nearly all its time building again what it had dropped.
const MIN_CACHE: u64 = 4 * MEGABYTE;

/// What a growing list counts for: twice its contents, so that its next doubling is already paid.
pub(super) fn list_bytes<T>(length: usize) -> u64 {
    2 * (length * size_of::<T>()) as u64
}

/// What a growing hash table counts for. While it doubles, it holds both the old table and the new.
pub(super) fn map_bytes<T>(length: usize) -> u64 {
    3 * (length * (size_of::<T>() + size_of::<u64>())) as u64
}

/// Why an engine gave no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Limit {
    /// The matchup would not fit even alone. All figures are bytes.
    Memory {
        needed: u64,
        budget: u64,
        /// The budget to advise, where `needed` is an estimate. Otherwise `needed` is only what was counted so far.
        enough: Option<u64>,
    },
    /// Others hold the memory just now. The same call never fails like this when it runs alone.
    Crowded,
    /// Its dice, or its conditions on health, have too many cases to list.
    Cases,
    /// A round does not come to an end.
    Endless,
    /// Healing can keep it going for so long that best play's values do not settle.
    Unsettled,
    /// It would run for hours.
    Time,
    /// It is a fight of more than two, which can only be sampled.
    Teams,
    /// [`Budget::stop`] was called.
    Stopped,
}

/// The bit of an asker who is always stopped.
const NOBODY: u64 = 1;

type Hook = Arc<dyn Fn() -> bool + Send + Sync>;

struct Pool {
    bytes: u64,
    in_use: AtomicU64,
    /// A bit for each asker whose work is stopped, and the next one that no asker has.
    stopped: AtomicU64,
    next_asker: AtomicU64,
    on_shortage: Mutex<Option<Hook>>,
}

/// A handle on a pool of memory. Its clones share the pool, and stop together.
#[derive(Clone)]
pub struct Budget {
    pool: Arc<Pool>,
    /// The most that one matchup may need.
    cap: u64,
    /// What the matchup holds already, under other leases.
    held: u64,
    /// How many threads may solve its best play.
    pub(super) threads: usize,
    /// The bit of the asker for whom it works.
    asker: Arc<AtomicU64>,
}

impl Budget {
    pub const DEFAULT_MEGABYTES: u64 = 2000;

    pub fn megabytes(megabytes: u64) -> Budget {
        let bytes = megabytes.saturating_mul(MEGABYTE);
        let (in_use, on_shortage) = Default::default();
        let pool =
            Arc::new(Pool { bytes, in_use, stopped: NOBODY.into(), next_asker: (NOBODY << 1).into(), on_shortage });
        Budget { pool, cap: bytes, held: 0, threads: 1, asker: Arc::default() }.for_new_asker()
    }

    /// A handle on the same pool, under which one matchup may need no more than this.
    pub fn capped(&self, megabytes: u64) -> Budget {
        Budget { cap: self.cap.min(megabytes.saturating_mul(MEGABYTE)), ..self.clone() }
    }

    /// A handle on the same pool, for a matchup that has so many threads to itself.
    pub fn on_threads(&self, threads: usize) -> Budget {
        Budget { threads, ..self.clone() }
    }

    /// A lease that does not fit calls `hook`, which drops something idle and says whether it did.
    /// Engines keep their budget, so a hook that reaches a cache of them must hold it weakly.
    pub fn on_shortage(&self, hook: impl Fn() -> bool + Send + Sync + 'static) {
        *lock(&self.pool.on_shortage) = Some(Arc::new(hook));
    }

    /// A handle on the same pool for another asker, whose work is stopped apart.
    pub fn for_new_asker(&self) -> Budget {
        let bit = self.pool.next_asker.fetch_update(Relaxed, Relaxed, |bit| bit.checked_mul(2));
        Budget { asker: Arc::new(bit.expect("a pool has few askers").into()), ..self.clone() }
    }

    /// A handle for work that may be handed to another asker, or revoked, apart from all other work.
    pub fn branch(&self) -> Budget {
        Budget { asker: Arc::new(self.asker.load(Relaxed).into()), ..self.clone() }
    }

    /// From now on the work of this branch stops with that of the `other` handle.
    pub fn hand_to(&self, other: &Budget) {
        self.asker.store(other.asker.load(Relaxed), Relaxed);
    }

    /// Stops the work of this branch for good.
    pub(super) fn revoke(&self) {
        self.asker.store(NOBODY, Relaxed);
    }

    /// Makes every engine that works for this asker fail with [`Limit::Stopped`], until [`Budget::resume`].
    pub fn stop(&self) {
        self.pool.stopped.fetch_or(self.asker.load(Relaxed), Relaxed);
    }

    pub fn resume(&self) {
        self.pool.stopped.fetch_and(!self.asker.load(Relaxed) | NOBODY, Relaxed);
    }

    /// Fails while the budget is stopped.
    #[inline]
    pub fn running(&self) -> Result<(), Limit> {
        if self.pool.stopped.load(Relaxed) & self.asker.load(Relaxed) == 0 { Ok(()) } else { Err(Limit::Stopped) }
    }

    /// The bytes that all leases hold now.
    #[cfg(test)]
    pub fn in_use(&self) -> u64 {
        self.pool.in_use.load(Relaxed)
    }

    /// The handle for further work on a matchup that holds this much more.
    pub(super) fn beside(&self, bytes: u64) -> Budget {
        Budget { held: self.held + bytes, ..self.clone() }
    }

    /// The most that a lease on this handle can hold.
    pub(super) fn room(&self) -> u64 {
        self.cap.saturating_sub(self.held)
    }

    /// How large a cache may grow that gets one of this many parts of the room.
    pub(super) fn cache(&self, parts: u64) -> u64 {
        (self.room() / parts).max(MIN_CACHE)
    }

    /// A handle with one of this many equal parts of the room.
    pub(super) fn part(&self, parts: u64) -> Budget {
        self.beside(self.room() - self.room() / parts)
    }

    /// Whether a larger `--memory` would not help, since a lower cap holds.
    pub(super) fn is_capped(&self) -> bool {
        self.cap < self.pool.bytes
    }

    /// The refusal of work that is estimated to take this much. `enough` allows for the estimate's error.
    pub(super) fn refusal(&self, needed: u64, enough: u64) -> Limit {
        let [needed, enough] = [needed, enough].map(|bytes| bytes.saturating_add(self.held));
        Limit::Memory { needed, budget: self.cap, enough: Some(enough) }
    }

    /// Refuses what would not fit even alone.
    pub(super) fn admit(&self, bytes: u64) -> Result<(), Limit> {
        if bytes <= self.room() {
            return Ok(());
        }
        Err(Limit::Memory { needed: bytes.saturating_add(self.held), budget: self.cap, enough: None })
    }

    /// A lease that holds nothing yet.
    pub(super) fn lease(&self) -> Lease {
        Lease { budget: self.clone(), bytes: 0, fixed: 0, growing: 0 }
    }
}

impl Default for Budget {
    fn default() -> Budget {
        Budget::megabytes(Budget::DEFAULT_MEGABYTES)
    }
}

impl Pool {
    /// It never waits, since a thread that waits inside a parallel loop may be holding up the one that it waits for.
    fn take(&self, bytes: u64) -> Result<(), Limit> {
        let taken = |in_use: u64| in_use.checked_add(bytes).filter(|&sum| sum <= self.bytes);
        let mut may_free = true;
        // One more try follows a hook that dropped nothing, since another thread may just have dropped the last.
        while self.in_use.fetch_update(Relaxed, Relaxed, taken).is_err() {
            if !may_free {
                return Err(Limit::Crowded);
            }
            let hook = lock(&self.on_shortage).clone();
            may_free = hook.is_some_and(|hook| hook());
        }
        Ok(())
    }
}

/// A share of a [`Budget`], given back when it is dropped.
pub(super) struct Lease {
    pub budget: Budget,
    /// What it has taken from the pool, which is at least the sum of the next two.
    bytes: u64,
    fixed: u64,
    growing: u64,
}

impl Lease {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Counts an allocation that stays as it is. Like the next two, it fails once the budget is stopped.
    pub fn add(&mut self, bytes: u64) -> Result<(), Limit> {
        self.fixed = self.fixed.saturating_add(bytes);
        self.cover(self.growing)
    }

    /// Counts the present size of whatever grows, in place of the size that was counted last.
    pub fn cover(&mut self, growing: u64) -> Result<(), Limit> {
        self.budget.running()?;
        self.growing = growing;
        let bytes = self.fixed.saturating_add(growing);
        if bytes > self.bytes {
            self.budget.admit(bytes)?;
            let bytes = bytes.saturating_add(STEP).min(self.budget.room());
            self.budget.pool.take(bytes - self.bytes)?;
            self.bytes = bytes;
        }
        Ok(())
    }

    /// [`Lease::cover`] for sampling, which is never refused. If even its least does not fit, it
    /// takes all the room there is, and so runs alone.
    pub fn cover_what_fits(&mut self, growing: u64) -> Result<(), Limit> {
        self.cover(growing.min(self.budget.room().saturating_sub(self.fixed)))
    }

    /// Holds just what another lease on the same pool has held, in place of its own.
    pub fn take_over(&mut self, mut other: Lease) {
        self.shrink_to(0);
        self.bytes = std::mem::take(&mut other.bytes);
        self.fixed = self.bytes;
    }

    /// Gives back all but this much, once the work is done and only its result is left.
    pub fn shrink_to(&mut self, bytes: u64) {
        let bytes = bytes.min(self.bytes);
        self.budget.pool.in_use.fetch_sub(self.bytes - bytes, Relaxed);
        (self.bytes, self.fixed, self.growing) = (bytes, bytes, 0);
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let megabytes = |bytes: &u64| bytes.div_ceil(MEGABYTE);
        match self {
            Limit::Memory { needed, budget, enough: Some(enough) } => {
                let [needed, budget, enough] = [needed, budget, enough].map(megabytes);
                let advice = format!("try `--memory {enough}`, which allows for that figure being low");
                write!(f, "it needs about {needed} MB, and the budget is {budget} MB ({advice})")
            }
            Limit::Memory { budget, .. } => {
                write!(
                    f,
                    "it outgrew the budget of {} MB before its size was known (try a `--memory` several times as large)",
                    megabytes(budget)
                )
            }
            Limit::Crowded => f.write_str("other matchups hold the memory that it needs"),
            Limit::Cases => f.write_str("its dice, its states or its tactics' conditions have too many cases"),
            Limit::Endless => f.write_str("a round can go on for ever"),
            Limit::Unsettled => f.write_str("healing can keep it going almost without end"),
            Limit::Time => f.write_str("it would take too long"),
            Limit::Teams => f.write_str("that is for one against one, and here more than two fight"),
            Limit::Stopped => f.write_str("it was stopped"),
        }
    }
}
