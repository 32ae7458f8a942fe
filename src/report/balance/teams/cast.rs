//! Which crowds a report shows, and what it calls them.

use crate::duel::Side;
use crate::report::balance::scores::Scores;
use crate::report::words;
use crate::study::lineup::Members;
use crate::study::picks::featured;
use crate::study::results::{MatchupResult, Results};

/// A table has at most this many rows.
pub const LISTED: usize = 250;

/// The crowds that get charts of their own.
pub fn shown(results: &Results) -> Vec<&MatchupResult> {
    featured(&crowds(results), |matchup| matchup.pairing.clone())
}

pub fn crowds(results: &Results) -> Vec<&MatchupResult> {
    results.matchups.iter().filter(|matchup| matchup.tally.teams.is_some()).collect()
}

/// A side's name, short enough for a sentence. A fighter with a `count` has that before it.
pub fn called(results: &Results, matchup: &MatchupResult, side: Side) -> String {
    let (name, _) = matchup.pairing.side(side);
    match &results.members(&matchup.pairing, side)[..] {
        [only] if only.name == name => several(only),
        _ => words::name(name),
    }
}

/// "Boss", or "4 × Thug".
pub fn several(members: &Members) -> String {
    let name = words::name(&members.name);
    if members.count == 1 { name } else { format!("{} × {name}", members.count) }
}

pub fn size(results: &Results, matchup: &MatchupResult, side: Side) -> usize {
    results.members(&matchup.pairing, side).iter().map(|members| members.count).sum()
}

/// "Party v Gang at level 3", from this side.
pub fn versus(scores: &Scores, matchup: &MatchupResult, side: Side) -> String {
    let [own, foe] = [side, side.foe()].map(|side| called(scores.results, matchup, side));
    format!("{own} v {foe}{}", when(scores, matchup))
}

/// " at level 3", if the matchup is one of several at different levels.
pub fn when(scores: &Scores, matchup: &MatchupResult) -> String {
    let own = scores.appearances.iter().filter(|it| std::ptr::eq(it.matchup, matchup) && it.side == Side::A);
    let stages = Vec::from_iter(own.map(|it| it.stage));
    if stages.len() == 1 { scores.at(&stages) } else { String::new() }
}
