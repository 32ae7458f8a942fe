//! Which fight to tell roll by roll: that of a seed, or the one of many that is most worth telling.

use super::results::Narration;
use crate::duel::Side;
use crate::evaluator::{Error, Evaluator, Inquiry};
use crate::scenario::Matchup;

/// The fights that are played to pick one from.
const CANDIDATES: u64 = 400;
/// The search for an upset goes on for so many, if none of those is one.
const LONGEST_SEARCH: u64 = 10_000;
/// Long fights end either search sooner, once they add up to so many lines.
const MOST_LINES: usize = 4_000_000;

/// A kind of fight to look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
pub enum Telling {
    /// One of middling length, with the commonest outcome
    Typical,
    /// The shortest of some hundreds
    Shortest,
    /// One that the weaker side wins
    Upset,
}

/// The fight of this seed.
pub fn narrate(matchup: &Matchup, seed: u64, evaluator: &Evaluator) -> Result<Narration, Error> {
    let told = evaluator.evaluate("narrating", [matchup], |_, inquiry| inquiry.narrate(seed))?.remove(0);
    Ok(Narration { title: matchup.to_string(), seed, lines: told.lines })
}

/// The seed of such a fight, from this `seed` on. There may be no upset.
pub fn seed_for(telling: Telling, matchup: &Matchup, seed: u64, evaluator: &Evaluator) -> Result<Option<u64>, Error> {
    Ok(evaluator.evaluate("looking for a fight", [matchup], |_, inquiry| search(telling, inquiry, seed))?.remove(0))
}

fn search(telling: Telling, inquiry: &Inquiry<'_>, first_seed: u64) -> Result<Option<u64>, Error> {
    // The length and the seed of each fight: those that side A wins, those that B wins, and the draws.
    let (mut fights, mut lines): ([Vec<(usize, u64)>; 3], usize) = Default::default();
    for tried in 0..LONGEST_SEARCH {
        let lacks_an_upset = telling == Telling::Upset && fights[..2].iter().any(Vec::is_empty);
        if (tried >= CANDIDATES && !lacks_an_upset) || lines > MOST_LINES {
            break;
        }
        let seed = first_seed.wrapping_add(tried);
        let told = inquiry.narrate(seed)?;
        lines += told.lines.len();
        fights[told.winner.map_or(2, |side: Side| side as usize)].push((told.lines.len(), seed));
    }
    fights.iter_mut().for_each(|alike| alike.sort_unstable());
    let middle = |alike: &Vec<(usize, u64)>| alike.get(alike.len() / 2).copied();
    let found = match telling {
        Telling::Typical => fights.iter().max_by_key(|alike| alike.len()).and_then(middle),
        Telling::Shortest => fights.iter().flatten().min().copied(),
        Telling::Upset => fights[..2].iter().min_by_key(|alike| alike.len()).and_then(middle),
    };
    Ok(found.map(|(_, seed)| seed))
}
