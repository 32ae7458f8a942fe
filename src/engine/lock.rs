//! Taking a lock.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// No holder of a lock leaves anything half changed, so a lock that a panic has poisoned is still good.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
