//! What a system knows of how priority lists go wrong.

use crate::tactic::TacticEntry;

/// How many rounds house rules tell apart while a fighter is tried against a partner.
pub const SPARRING_ROUNDS: u32 = 100;

/// A way in which a whole list fails a fighter.
pub struct Pitfall {
    /// A list is warned of once for each kind.
    pub kind: &'static str,
    /// What follows the fighter's name, with the remedy.
    pub message: String,
}

/// A fighter as a judge of tactics.
pub trait Pitfalls {
    /// Whether `later` is plainly listed for fighters who lack `first`, as a weaker kick is below a stronger one.
    /// It is then no mistake that he, who knows both, never comes to it.
    fn stands_in(&self, later: &str, first: &str) -> bool;

    /// The situations that are out of the ordinary, in the words of `Rules::situation`. An entry that is crowded out
    /// in all but these is still worth a warning.
    fn side_situations(&self) -> &'static [&'static str] {
        &[]
    }

    /// `entries` are the whole list, with those that he cannot use.
    fn pitfalls(&self, _entries: &[TacticEntry], _without: &[String]) -> Vec<Pitfall> {
        Vec::new()
    }
}
