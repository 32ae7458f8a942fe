//! The solvers' memory budget, which matchups solved side by side share.

use std::fmt;
use std::sync::{Condvar, Mutex, PoisonError};

/// How much memory the solvers may hold between them.
#[derive(Debug)]
pub struct Budget {
    bytes: u64,
    in_use: Mutex<u64>,
    freed: Condvar,
}

/// Why a solver will not take a matchup on.
#[derive(Clone, Debug, PartialEq)]
pub enum Limit {
    /// In bytes. What is needed is a lower bound.
    Memory { needed: u64, budget: u64 },
    /// Its dice, or its conditions on health, have too many cases to list.
    Cases,
    /// It would run for hours.
    Time,
}

/// A share of a [`Budget`], given back when dropped.
pub(super) struct Lease<'a> {
    budget: &'a Budget,
    pub bytes: u64,
}

impl Budget {
    pub const DEFAULT_MEGABYTES: u64 = 2000;

    pub fn megabytes(megabytes: u64) -> Budget {
        Budget { bytes: megabytes.saturating_mul(1_000_000), in_use: Mutex::new(0), freed: Condvar::new() }
    }

    /// Refuses what would not fit even alone.
    pub(super) fn admit(&self, needed: u64) -> Result<(), Limit> {
        if needed > self.bytes { Err(Limit::Memory { needed, budget: self.bytes }) } else { Ok(()) }
    }

    /// Waits until the others have left room. Whoever holds a lease must not ask for another.
    pub(super) fn lease(&self, bytes: u64) -> Result<Lease<'_>, Limit> {
        self.admit(bytes)?;
        let in_use = self.in_use.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.freed.wait_while(in_use, |in_use| *in_use + bytes > self.bytes);
        *waited.unwrap_or_else(PoisonError::into_inner) += bytes;
        Ok(Lease { budget: self, bytes })
    }
}

impl Default for Budget {
    fn default() -> Budget {
        Budget::megabytes(Budget::DEFAULT_MEGABYTES)
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        *self.budget.in_use.lock().unwrap_or_else(PoisonError::into_inner) -= self.bytes;
        self.budget.freed.notify_all();
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Limit::Memory { needed, budget } => {
                let [needed, budget] = [needed, budget].map(|bytes| bytes.div_ceil(1_000_000));
                write!(f, "it needs {needed} MB or more, and the budget is {budget} MB (see `--memory`)")
            }
            Limit::Cases => f.write_str("its dice, its pools or its tactics' conditions have too many cases"),
            Limit::Time => f.write_str("it would take too long"),
        }
    }
}
