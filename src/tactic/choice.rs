//! What a tactic answers at one decision: an action, or several to draw from.

use rand::{Rng, RngExt};
use smallvec::SmallVec;

use crate::duel::Action;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::large_enum_variant, reason = "a box would allocate in the middle of a fight")]
pub enum Choice {
    Sure(Action),
    /// Two actions or more, each with its weight. There is room for all that a random player usually has.
    Mixed(SmallVec<[(Action, u32); 24]>),
}

impl Choice {
    /// A sure choice takes no random number, so a seed gives unmixed tactics the duels that it always gave.
    #[inline]
    pub fn draw(self, rng: &mut impl Rng) -> Action {
        match self {
            Choice::Sure(action) => action,
            Choice::Mixed(weighted) => draw(&weighted, rng),
        }
    }

    /// Each action with its probability.
    pub fn odds(&self) -> impl Iterator<Item = (Action, f64)> {
        let (sure, weighted) = match self {
            Choice::Sure(action) => (Some((*action, 1.0)), &[][..]),
            Choice::Mixed(weighted) => (None, &weighted[..]),
        };
        let total = f64::from(total(weighted));
        sure.into_iter().chain(weighted.iter().map(move |&(action, weight)| (action, f64::from(weight) / total)))
    }
}

fn total(weighted: &[(Action, u32)]) -> u32 {
    weighted.iter().map(|&(_, weight)| weight).sum()
}

fn draw(weighted: &[(Action, u32)], rng: &mut impl Rng) -> Action {
    let (drawn, mut passed) = (rng.random_range(0..total(weighted)), 0);
    let is_reached = |&&(_, weight): &&(Action, u32)| {
        passed += weight;
        drawn < passed
    };
    weighted.iter().find(is_reached).expect("the weights add up to their total").0
}
