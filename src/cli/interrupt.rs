//! What Ctrl-C does.

use std::sync::Mutex;

use super::Failure;
use crate::evaluator::{Evaluator, lock};
use crate::report::writer::exit_between_writes;

/// The work that the next interrupt cancels, in place of ending the process.
static SEARCH: Mutex<Option<Evaluator>> = Mutex::new(None);

fn swap(evaluator: Option<Evaluator>) -> Option<Evaluator> {
    std::mem::replace(&mut lock(&SEARCH), evaluator)
}

/// Where no handler can be set, an interrupt ends the process at once, as a kill does.
pub fn listen() {
    let handle = || match swap(None) {
        Some(evaluator) => evaluator.cancel(),
        None => exit_between_writes(Failure::INTERRUPTED.into()),
    };
    ctrlc::set_handler(handle).ok();
}

/// A first interrupt during this `work` only cancels the evaluator, so that what has been found can still be shown.
pub fn cancelling<T>(evaluator: &Evaluator, work: impl FnOnce() -> T) -> T {
    swap(Some(evaluator.quiet()));
    let done = work();
    swap(None);
    done
}
