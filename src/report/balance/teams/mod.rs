//! What the balance report says of fights of more than two, in place of the sections that are about duels.

mod cast;
mod members;
mod picks;

use indexmap::IndexMap;

use self::cast::{LISTED, called, several, size, when};
use super::scores::Scores;
use super::tidy::Details;
use super::{endings, findings, moves, standings};
use crate::duel::Side;
use crate::report::chart::FEW;
use crate::report::columns::Columns;
use crate::report::frame::Frame;
use crate::report::page::{Block, Section};
use crate::report::{number, text, words};
use crate::stats::{Confidence, Estimate};
use crate::study::lineup::Members;
use crate::study::results::{MatchupResult, Results};

/// Up to this many matchups each get a sentence.
const TOLD: usize = 3;
/// The terminal lists the matchups up to this many.
const PRINTED: usize = 21;

pub fn findings(scores: &Scores) -> Vec<String> {
    let results = scores.results;
    let mut found = match results.matchups.len() {
        ..=TOLD => results.matchups.iter().map(|matchup| outcome(scores, matchup)).collect(),
        _ => Vec::from_iter([findings::leader(scores), findings::balance(scores)].into_iter().flatten()),
    };
    found.extend([findings::draws(scores), members::finding(scores), picks::finding(scores)].into_iter().flatten());
    found
}

/// "Party beats Gang in 71% of fights, with 2.1 of 3 left standing after a win."
fn outcome(scores: &Scores, matchup: &MatchupResult) -> String {
    let results = scores.results;
    let side = if matchup.win_a >= matchup.win_b { Side::A } else { Side::B };
    let [own, foe] = [side, side.foe()].map(|side| called(results, matchup, side));
    let (at, wins) = (when(scores, matchup), matchup.win_a.max(matchup.win_b));
    let confidence = Confidence::among(2 * results.matchups.len());
    if confidence.figure(Estimate::score(matchup.score_a, matchup.draw, matchup.basis())).beside(0.5) == 0 {
        return format!("Neither {own} nor {foe} is clearly ahead{at}.");
    }
    // A draw leaves some standing too.
    let left = match (size(results, matchup, side), matchup.draw) {
        (size @ 2.., 0.0) => {
            let standing = matchup.tally.standing(side) / matchup.tally.wins(Some(side));
            format!(", and then has {} of {size} left standing on average", number::fixed(standing, 1))
        }
        _ => String::new(),
    };
    let wins = confidence.figure(Estimate::share(wins, matchup.basis())).spoken();
    format!("{own} beats {foe} in {wins} of fights{at}{left}.")
}

/// The sections that the terminal shows a part of.
pub fn first_sections(scores: &Scores) -> [Section; 2] {
    let chart = standings::who_leads(scores).blocks.into_iter().take(if scores.results.matchups.len() > PRINTED {
        3
    } else {
        1
    });
    [Section::new("Who wins?", chart.chain([wins(scores), lineups(scores.results)])), members::going_down(scores)]
}

pub fn further_sections(scores: &Scores, details: &Details) -> [Section; 6] {
    [
        members::standing(scores),
        members::damage(scores),
        picks::section(scores),
        standings::who_beats_whom(scores),
        Section::new("How long does it take?", endings::finished(scores, details)),
        moves::section(scores, details),
    ]
}

/// None where there is no crowd.
pub fn frames(results: &Results) -> Vec<Frame> {
    let frames = results.has_crowds().then(|| members::frames(results)).into_iter().flatten();
    frames.chain((!results.extras.picks.is_empty()).then(|| picks::frame(results))).collect()
}

fn wins(scores: &Scores) -> Block {
    let (results, matchups) = (scores.results, &scores.results.matchups);
    let share = |it: &MatchupResult, share: f64| Estimate::share(share, it.basis()).shown();
    let left = |it, side, mean: f64| format!("{} of {}", number::fixed(mean, 1), size(results, it, side));
    let has_draws = matchups.iter().any(|it| it.draw >= 0.005);
    let table = Columns::new(matchups)
        .shown("Side", |it| called(results, it, Side::A))
        .shown("Level", |it| it.pairing.side(Side::A).1)
        .shown("Foe", |it| called(results, it, Side::B))
        .shown("Level", |it| it.pairing.side(Side::B).1)
        .shown("Wins", |it| share(it, it.win_a).percent())
        .maybe_shown("95% interval", |it| share(it, it.win_a).range())
        .maybe_shown("Draws", |it| has_draws.then(|| share(it, it.draw).whole() + "%"))
        .shown("Rounds", |it| number::rate(it.mean_rounds))
        .shown("Standing", |it| left(it, Side::A, it.mean_standing_a))
        .shown("Foes standing", |it| left(it, Side::B, it.mean_standing_b))
        .table();
    let table = table.first(LISTED).block().printed_if(matchups.len() <= PRINTED);
    table.folded_if(matchups.len() > FEW, format!("All {}", number::counted(matchups.len(), "matchup")))
}

/// Who is in each team that fights.
fn lineups(results: &Results) -> Block {
    let fights = |name: &String| results.matchups.iter().any(|it| it.pairing.a == *name || it.pairing.b == *name);
    let teams: IndexMap<&String, &Vec<Members>> = results.teams.iter().map(|it| (&it.name, &it.members)).collect();
    let told = |(name, members): (&String, &Vec<Members>)| {
        format!("{} is {}.", words::name(name), text::listed(&Vec::from_iter(members.iter().map(several)), 12))
    };
    let teams = teams.into_iter().filter(|(name, members)| fights(name) && members[0].name != **name);
    Block::Text(Vec::from_iter(teams.take(2 * FEW).map(told)).join(" "))
}
