//! What the ways of picking a target are worth to a team, if all of it picks so.

use super::lab::Solo;
use super::lineup::{Picks, Scored, Way};
use super::pairing::{Pairing, by_pair};
use super::spread::{middle, spread};
use crate::duel::Side;
use crate::evaluator::{Error, Evaluator, Odds, Request};
use crate::input::{Edit, InputError};
use crate::scenario::{Matchup, Scenario};

/// Each in words that follow "picks", and as a `target` list.
const WAYS: [(&str, &[&str]); 6] = [
    ("the weakest", &["weakest", "same"]),
    ("the strongest", &["strongest", "same"]),
    ("the first listed", &["first"]),
    ("the most beset", &["same", "engaged"]),
    ("the least beset", &["same", "unengaged"]),
    ("an attacker", &["attacker", "same"]),
];
/// The pairs that are looked into.
const FEATURED: usize = 4;
/// The fights of all of them together, each counted once for every seat: a second or two.
const SEATS: u64 = 600_000;
const LEAST_FIGHTS: u64 = 500;

/// Of each pair's matchups the one halfway through its levels, for a few pairs. `pairing` tells who is in one.
pub fn featured<T: Clone>(all: &[T], pairing: impl Fn(&T) -> Pairing) -> Vec<T> {
    let middles = by_pair(all, pairing).into_iter().map(|pair| pair[middle(pair.len())].clone());
    spread(&Vec::from_iter(middles), FEATURED)
}

/// For each side of the featured crowds that has more than one foe to pick from.
pub fn picks(scenario: &Scenario, evaluator: &Evaluator) -> Result<Vec<Picks>, Error> {
    let crowds = Vec::from_iter(scenario.matchups.iter().filter(|matchup| !matchup.is_duel()));
    let featured = featured(&crowds, |matchup| Pairing::of(matchup, Side::A));
    let sides = featured.into_iter().flat_map(|matchup| Side::BOTH.map(|side| (matchup, side)));
    let sides = Vec::from_iter(sides.filter(|(matchup, side)| matchup.teams[side.foe()].members.len() > 1));
    if sides.is_empty() {
        return Ok(Vec::new());
    }
    let draft = scenario.draft.without_expectations();
    let picking = |matchup: &Matchup, side: Side, words: &[&str]| -> Result<Matchup, InputError> {
        let mut changed = matchup.clone();
        changed.teams[side] = matchup.teams[side]
            .try_with_each(|it| Solo::new(&draft, it).edited(&[Edit::list(&["fighters", &it.key, "target"], words)]))?
            .into();
        Ok(changed)
    };
    let mut matchups = Vec::new();
    for &(matchup, side) in &sides {
        matchups.push(matchup.clone());
        for (_, words) in WAYS {
            matchups.push(picking(matchup, side, words)?);
        }
    }
    let seats: u64 = matchups.iter().map(|matchup| matchup.seats() as u64).sum();
    let duels = (SEATS / seats / 100 * 100).max(LEAST_FIGHTS).min(scenario.duels);
    let odds = evaluator.odds("picking targets", &matchups, &Request::sample(duels, scenario.seed))?;
    let record = |(&(matchup, side), odds): (&(&Matchup, Side), &[Odds])| {
        let scored = |odds: &Odds| Scored::of(odds, side);
        let way = |((words, list), odds): (&(&str, &[&str]), _)| Way {
            words: (*words).to_owned(),
            target: Edit::list(&[], list).value.to_string(),
            after: scored(odds),
        };
        let ways = WAYS.iter().zip(&odds[1..]).map(way).collect();
        Picks { pairing: Pairing::of(matchup, Side::A), side, duels, before: scored(&odds[0]), ways }
    };
    Ok(sides.iter().zip(odds.chunks(1 + WAYS.len())).map(record).collect())
}
