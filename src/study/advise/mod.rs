//! Best play, turned into advice that a person can use at the table.

mod dead;
mod search;
mod seat;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;

pub use self::search::better_list;
pub use self::seat::Seat;
use super::results::FORMAT;
use crate::duel::Side;
use crate::evaluator::{Error, Evaluator, Regret, Request, if_it_fits, seed_of};
use crate::scenario::{Entrant, Matchup, Scenario};
use crate::stats::{Confidence, Estimate, Figure, rounded};
use crate::tactic::{Tactic, TacticEntry};

/// Duels in which a tactic's decisions are weighed against best play's, over all of a fighter's matchups.
const REGRET_DUELS: u64 = 4000;
/// Best play knows no round limit, so what is compared with it must have next to none.
pub const NO_ROUND_LIMIT: u32 = 2000;
/// The search would spend its time on candidates that stall, if it too played so long.
const SEARCH_ROUNDS: u32 = 100;
const MISTAKES_SHOWN: usize = 5;

#[derive(Debug, Serialize)]
pub struct Advice {
    pub format: u32,
    pub title: String,
    pub system: String,
    pub seed: u64,
    pub fighters: Vec<FighterAdvice>,
}

#[derive(Debug, Serialize)]
pub struct FighterAdvice {
    pub name: String,
    pub tactic: String,
    /// The best list that the search found, which no search can prove to be the best there is.
    pub list: Vec<String>,
    /// Means over his matchups.
    pub score: Figure,
    pub list_score: Figure,
    /// How many of his matchups best play was solved for. The four fields after it are about those.
    pub solved: usize,
    /// What his tactic and the list lose against the best reply, as means.
    pub loss: Option<Figure>,
    pub list_loss: Option<Figure>,
    pub mistakes: Vec<Mistake>,
    /// The actions of which best play can spare each one, in every solved matchup.
    pub dead: Option<Vec<String>>,
    pub matchups: Vec<SeatAdvice>,
}

#[derive(Debug, Serialize)]
pub struct SeatAdvice {
    pub level: i32,
    pub foe: String,
    pub foe_level: i32,
    pub score: Figure,
    pub list_score: Figure,
    /// Left out where the matchup is too large to solve.
    pub best_reply: Option<f64>,
}

/// A kind of decision at which his tactic gives score away.
#[derive(Debug, Serialize)]
pub struct Mistake {
    pub situation: String,
    pub chosen: String,
    pub better: String,
    pub times_a_duel: f64,
    pub loss: Figure,
}

/// Advises the fighters that `wanted` names, each against his foes as they play now.
/// Best play is solved for the matchups that fit in so many `megabytes`.
pub fn advise(
    scenario: &Scenario,
    wanted: impl Fn(&Entrant) -> bool,
    megabytes: u64,
    evaluator: &Evaluator,
) -> Result<Advice, Error> {
    let mut seats: IndexMap<&str, Vec<Seat>> = IndexMap::new();
    for matchup in &scenario.matchups {
        if !matchup.is_duel() {
            if matchup.members().any(|member| wanted(member)) {
                return Err(Error::TooLarge(format!(
                    "cannot advise on {matchup}: advice is for one against one; pick a pair with `--set \
                     'matchups=[[\"{}\", \"{}\"]]'` (and a `count` of 1), or let them play \"adaptive\"",
                    matchup.teams[Side::A].members[0].key,
                    matchup.teams[Side::B].members[0].key,
                )));
            }
            continue;
        }
        let [a, b] = Side::BOTH.map(|side| matchup.entrant(side));
        // A mirror match has one seat.
        for side in
            Side::BOTH.into_iter().take(if a.name == b.name { 1 } else { 2 }).filter(|&it| wanted(matchup.entrant(it)))
        {
            seats.entry(&matchup.entrant(side).name).or_default().push(Seat { matchup: matchup.clone(), side });
        }
    }
    let solver = evaluator.capped(megabytes);
    let fighters = seats.values().map(|seats| advise_fighter(scenario, seats, &solver, evaluator));
    Ok(Advice {
        format: FORMAT,
        title: scenario.title.clone(),
        system: scenario.system().name.to_owned(),
        seed: scenario.seed,
        fighters: fighters.collect::<Result<_, _>>()?,
    })
}

fn advise_fighter(
    scenario: &Scenario,
    seats: &[Seat],
    solver: &Evaluator,
    evaluator: &Evaluator,
) -> Result<FighterAdvice, Error> {
    let (entrant, unlimited) = (seats[0].entrant(), lasting(seats, NO_ROUND_LIMIT));
    let regret_duels = REGRET_DUELS.div_ceil(seats.len() as u64).max(200);
    let replies = best_replies(&unlimited, regret_duels, scenario.seed, solver)?;
    let solved: Vec<(&Seat, f64)> =
        seats.iter().zip(&replies).filter_map(|(seat, it)| Some((seat, it.as_ref()?.0))).collect();

    let list = better_list(scenario.system(), &lasting(seats, SEARCH_ROUNDS), scenario.seed, evaluator)?;
    // The search favours what was lucky on its own dice.
    let fresh = Request::cheaper(scenario.duels, seed_of(scenario.seed, &["confirm"]));
    let scores = |matchups: Vec<Matchup>| -> Result<Vec<Estimate>, Error> {
        let odds = evaluator.odds(&format!("{}: confirming", entrant.name), &matchups, &fresh)?;
        Ok(seats.iter().zip(&odds).map(|(seat, odds)| odds.score(seat.side)).collect())
    };
    let own = scores(unlimited.iter().map(|seat| seat.matchup.clone()).collect())?;
    let listed = scores(unlimited.iter().map(|seat| seat.playing(&Tactic::List(list.clone()))).collect())?;

    let confidence = Confidence::among(1);
    let matchups: Vec<SeatAdvice> = (0..seats.len())
        .map(|at| {
            let foe = seats[at].matchup.entrant(seats[at].side.foe());
            SeatAdvice {
                level: seats[at].entrant().level,
                foe: foe.name.clone(),
                foe_level: foe.level,
                score: confidence.figure(own[at]),
                list_score: confidence.figure(listed[at]),
                best_reply: replies[at].as_ref().map(|(score, _)| rounded(*score)),
            }
        })
        .collect();
    let loss = |scores: &[Estimate]| {
        let losses =
            matchups.iter().zip(scores).filter_map(|(it, &score)| Some(Estimate::exactly(it.best_reply?).minus(score)));
        (!solved.is_empty()).then(|| confidence.figure(Estimate::mean(losses)))
    };
    Ok(FighterAdvice {
        name: entrant.name.clone(),
        tactic: entrant.tactic_name.clone(),
        list: list.iter().map(TacticEntry::to_string).collect(),
        score: confidence.figure(Estimate::mean(own.iter().copied())),
        list_score: confidence.figure(Estimate::mean(listed.iter().copied())),
        solved: solved.len(),
        loss: loss(&own),
        list_loss: loss(&listed),
        mistakes: mistakes(replies.iter().flatten().map(|(_, regrets)| regrets), solved.len(), regret_duels),
        dead: (!solved.is_empty()).then(|| dead::actions(solved.clone(), solver)).transpose()?,
        matchups,
    })
}

/// The same seats, with at least this many rounds to play.
fn lasting(seats: &[Seat], rounds: u32) -> Vec<Seat> {
    let matchup = |seat: &Seat| Matchup { max_rounds: seat.matchup.max_rounds.max(rounds), ..seat.matchup.clone() };
    seats.iter().map(|seat| Seat { matchup: matchup(seat), side: seat.side }).collect()
}

/// The best reply's score, and what his own tactic gives away.
type Reply = (f64, Vec<Regret>);

/// Nothing for a matchup that is too large to solve.
fn best_replies(seats: &[Seat], duels: u64, seed: u64, solver: &Evaluator) -> Result<Vec<Option<Reply>>, Error> {
    let matchups: Vec<Matchup> = seats.iter().map(|seat| seat.playing_best(&[])).collect();
    solver.evaluate(&format!("{}: best replies", seats[0].entrant().name), &matchups, |at, inquiry| {
        inquiry.close();
        let seat = &seats[at];
        let Some(value) = if_it_fits(inquiry.value())?.flatten() else { return Ok(None) };
        Ok(Some((seat.score(value), inquiry.regrets(seat.side, &seat.matchup, duels, seed)?)))
    })
}

/// The costliest, averaged over the matchups, of those that the dice leave in no doubt.
fn mistakes<'a>(regrets: impl Iterator<Item = &'a Vec<Regret>>, matchups: usize, duels: u64) -> Vec<Mistake> {
    let mut sums: BTreeMap<(&str, &str, &str), [f64; 3]> = BTreeMap::new();
    for regret in regrets.flatten() {
        let [times, loss, variance] = sums.entry((regret.situation, &regret.chosen, &regret.better)).or_default();
        *times += regret.times;
        *loss += regret.loss;
        *variance += regret.error * regret.error;
    }
    let count = matchups as f64;
    let mistakes = sums.into_iter().map(|((situation, chosen, better), [times, loss, variance])| Mistake {
        situation: situation.to_owned(),
        chosen: chosen.to_owned(),
        better: better.to_owned(),
        times_a_duel: rounded(times / count),
        loss: Confidence::among(1).figure(Estimate::normal(loss / count, variance.sqrt() / count, duels)),
    });
    let mut mistakes: Vec<Mistake> = mistakes.filter(|it| it.loss.beside(0.0) > 0 && it.loss.value > 0.0005).collect();
    mistakes.sort_by(|x, y| y.loss.value.total_cmp(&x.loss.value));
    mistakes.truncate(MISTAKES_SHOWN);
    mistakes
}
