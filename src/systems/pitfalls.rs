//! What a system knows of how priority lists go wrong.

use crate::tactic::Entry;

/// How often an action that is listed first is taken in the place of a later one.
#[derive(Clone, Copy, Debug)]
pub enum Preempted {
    Always,
    /// But for a side case, such as "in a grapple".
    Except(&'static str),
}

/// A way in which a whole list fails a fighter.
pub struct Pitfall {
    /// A list is warned of once for each kind.
    pub kind: &'static str,
    /// What follows the fighter's name, with the remedy.
    pub message: String,
}

/// A fighter as a judge of tactics.
pub trait Pitfalls {
    /// Whether `first` is legal whenever `later` is. He knows both. A later action that is plainly there for
    /// fighters who lack the first is no mistake, and gives `None`.
    fn preempts(&self, first: &str, later: &str) -> Option<Preempted>;

    /// `entries` are the whole list, with those that he cannot use.
    fn pitfalls(&self, _entries: &[Entry]) -> Vec<Pitfall> {
        Vec::new()
    }
}
