//! `how-many`: the number of foes that a fighter or a team is a match for.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::lab::{Heading, Lab};
use crate::duel::{MAX_TEAM, Side};
use crate::evaluator::{Error, Odds};
use crate::input::InputError;
use crate::scenario::{Entrant, Matchup, Team};
use crate::stats::{Confidence, Figure};

/// The fights for each number that is tried, unless the user chooses. One foe more moves a score by far more than
/// their noise.
pub const FIGHTS: u64 = 10_000;

#[derive(Debug, Serialize)]
pub struct HowMany {
    #[serde(flatten)]
    pub heading: Heading,
    /// One for each matchup.
    pub matches: Vec<Match>,
}

/// Where a score falls through a half as the foes grow in number.
#[derive(Clone, Debug, Serialize)]
pub struct Match {
    pub fighter: String,
    pub level: i32,
    /// The fighter who is counted.
    pub foe: String,
    pub foe_level: i32,
    /// His team, if there are others in it.
    pub foe_team: Option<String>,
    /// The number before the first that is too many, if one was tried.
    pub beats: Option<Count>,
    /// The first number that is too many, if there was one.
    pub falls_to: Option<Count>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Count {
    pub count: usize,
    pub score: Figure,
}

impl Match {
    /// `side` faces so many of `foe`, as each of the rising `counts` says. `matchup` is one in which there are some.
    pub fn new(matchup: &Matchup, side: Side, foe: &Entrant, counts: &[Count]) -> Match {
        let (own, foes) = (&matchup.teams[side], &matchup.teams[side.foe()]);
        let enough = counts.iter().take_while(|it| it.score.value > 0.5).count();
        // A fighter with a `count` goes by his own name.
        let seats = own.seats_of(&own.name);
        Match {
            fighter: if seats > 1 { format!("{seats} x {}", own.name) } else { own.name.clone() },
            level: own.stage(),
            foe: foe.name.clone(),
            foe_level: foe.level,
            foe_team: foes.members.iter().any(|other| other.name != foe.name).then(|| foes.name.clone()),
            beats: counts[..enough].last().copied(),
            falls_to: counts.get(enough).copied(),
        }
    }
}

/// Side A of each matchup against more and more of side B. It takes for granted that more foes are never easier.
pub fn how_many(mut lab: Lab<'_>) -> Result<HowMany, Error> {
    let matchups = &lab.scenario.matchups;
    if let Some(team) = matchups.iter().map(|it| &it.teams[Side::B]).find(|team| team.runs().count() > 1) {
        let (name, member) = (&team.key, &team.members[team.members.len() - 1].key);
        let remedy = format!("name one of them, or run `duelsim sweep FILE 'teams.{name}.{member}=1..10'`");
        return Err(InputError::new(format!("`{name}` has several kinds of fighter to count: {remedy}")).into());
    }
    let foe = |at: usize| &matchups[at].teams[Side::B].members[0];
    let against = |&(at, count): &(usize, usize)| {
        let mut matchup = matchups[at].clone();
        matchup.teams[Side::B] = Arc::new(Team::of(foe(at), count));
        matchup
    };
    let mut tried: Vec<BTreeMap<usize, Odds>> = vec![BTreeMap::new(); matchups.len()];
    loop {
        let wanted = Vec::from_iter(tried.iter().enumerate().filter_map(|(at, tried)| Some((at, next_count(tried)?))));
        if wanted.is_empty() {
            break;
        }
        let odds = lab.odds("counting", &Vec::from_iter(wanted.iter().map(against)))?;
        for ((at, count), odds) in wanted.into_iter().zip(odds) {
            tried[at].insert(count, odds);
        }
    }
    lab.warn_of_draws(tried.iter().flat_map(BTreeMap::values));
    let confidence = Confidence::among(tried.iter().map(BTreeMap::len).sum());
    let found = |(at, tried): (usize, &BTreeMap<usize, Odds>)| {
        let counts = tried.iter().map(|(&count, odds)| Count { count, score: confidence.figure(odds.score(Side::A)) });
        Match::new(&matchups[at], Side::A, foe(at), &Vec::from_iter(counts))
    };
    let matches = tried.iter().enumerate().map(found).collect();
    Ok(HowMany { heading: lab.finish("how-many"), matches })
}

/// Doubles the number until it is too many, and then halves the gap.
fn next_count(tried: &BTreeMap<usize, Odds>) -> Option<usize> {
    let enough = tried.iter().take_while(|(_, odds)| odds.score(Side::A).value > 0.5).count();
    let beaten = tried.keys().take(enough).next_back().copied().unwrap_or(0);
    let next = tried.keys().nth(enough).map_or((2 * beaten).clamp(1, MAX_TEAM), |&too_many| beaten.midpoint(too_many));
    (next > beaten).then_some(next)
}
