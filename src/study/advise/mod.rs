//! Best play, turned into advice that a person can use at the table.

mod dead;
mod distil;
mod search;
mod seat;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;

use self::distil::ENTRY_PRICE;
use self::search::{better_list, starting_list};
use self::seat::Seat;
use super::lab::LEAST_DUELS;
use super::results::FORMAT;
use super::spread::spread;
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
/// Good play is worked out for so many of a fighter's matchups, evenly spread.
const TAUGHT: usize = 4;
/// The duels that confirm one way of playing, over all of his matchups.
const CONFIRMING_DUELS: u64 = 400_000;
/// Adaptive play is slower to follow, so each of its matchups gets no more than these.
const ADAPTIVE_DUELS: u64 = 32_768;
const ADAPTIVE_REGRET_DUELS: u64 = 400;
/// Best play that fits in this is solved within a second or so. Whoever allows more has it solved in all his matchups.
pub const QUICK_MEGABYTES: u64 = 10;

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
    /// How many of his matchups best play was solved for. The losses and the dead moves are about those.
    pub solved: usize,
    /// What his tactic and the list lose against the best reply, as means.
    pub loss: Option<Figure>,
    pub list_loss: Option<Figure>,
    /// In how many of his matchups adaptive play was worked out, and what his tactic and the list score less there.
    pub adapted: usize,
    pub adaptive_loss: Figure,
    pub adaptive_list_loss: Figure,
    /// Against best play where any was solved, and else against adaptive play.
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
    /// His score if he adapts, where that was worked out.
    pub adaptive: Option<Figure>,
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
    let fighters = seats.values().map(|seats| advise_fighter(scenario, seats, megabytes, evaluator));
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
    megabytes: u64,
    evaluator: &Evaluator,
) -> Result<FighterAdvice, Error> {
    let (entrant, unlimited, solver) =
        (seats[0].entrant(), lasting(seats, NO_ROUND_LIMIT), evaluator.capped(megabytes));
    let all = Vec::from_iter(0..seats.len());
    let taught = spread(&all, TAUGHT);
    let to_solve = if megabytes > QUICK_MEGABYTES { &all } else { &taught };
    let regret_duels = REGRET_DUELS.div_ceil(to_solve.len() as u64).max(200);
    let replies = best_replies(&unlimited, to_solve, (regret_duels, scenario.seed), &solver)?;
    let solved: Vec<(&Seat, f64)> =
        seats.iter().zip(&replies).filter_map(|(seat, it)| Some((seat, it.as_ref()?.0))).collect();

    let raced = lasting(seats, SEARCH_ROUNDS);
    let adapted = Vec::from_iter(taught.iter().map(|&at| (&raced[at], unlimited[at].matchup.adapted(seats[at].side))));
    let mut list = better_list(scenario.system(), &adapted, (seats, scenario.seed), evaluator)?;
    // The search favours what was lucky on its own dice.
    let duels = scenario.duels.min((CONFIRMING_DUELS / seats.len() as u64).max(LEAST_DUELS));
    let fresh = Request::cheaper(duels, seed_of(scenario.seed, &["confirm"]));
    let stage = format!("{}: confirming", entrant.name);
    let scores = |matchups: Vec<Matchup>| -> Result<Vec<Estimate>, Error> {
        Ok(seats
            .iter()
            .zip(evaluator.odds(&stage, &matchups, &fresh)?)
            .map(|(seat, odds)| odds.score(seat.side))
            .collect())
    };
    let by_list = |list: &[TacticEntry]| {
        scores(unlimited.iter().map(|seat| seat.playing(&Tactic::List(list.to_vec()))).collect())
    };
    let own = scores(unlimited.iter().map(|seat| seat.matchup.clone()).collect())?;
    let mut listed = by_list(&list)?;
    // The search saw only some of his matchups, and what it gained there may cost more in the others.
    let [with_own, with_list] = [&own, &listed].map(|scores| Estimate::mean(scores.iter().copied()));
    if matches!(entrant.tactic, Tactic::List(_))
        && Confidence::among(1).figure(with_list.minus(with_own)).is_below(-ENTRY_PRICE / 2.0)
    {
        list = starting_list(scenario.system(), seats).0;
        listed = by_list(&list)?;
    }
    let adaptive = evaluator.evaluate(&stage, adapted.iter().map(|it| &it.1), |at, inquiry| {
        inquiry.close();
        let seat = &unlimited[taught[at]];
        let regrets = if solved.is_empty() {
            inquiry.regrets(seat.side, &seat.matchup, ADAPTIVE_REGRET_DUELS, scenario.seed)?
        } else {
            Vec::new()
        };
        let request = Request::cheaper(duels.min(ADAPTIVE_DUELS), fresh.seed);
        Ok((inquiry.odds(&request)?.score(seat.side), regrets))
    })?;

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
                adaptive: taught.iter().position(|&it| it == at).map(|it| confidence.figure(adaptive[it].0)),
            }
        })
        .collect();
    let loss = |scores: &[Estimate]| {
        let losses =
            matchups.iter().zip(scores).filter_map(|(it, &score)| Some(Estimate::exactly(it.best_reply?).minus(score)));
        (!solved.is_empty()).then(|| confidence.figure(Estimate::mean(losses)))
    };
    let adaptive_loss = |scores: &[Estimate]| {
        confidence.figure(Estimate::mean(taught.iter().zip(&adaptive).map(|(&at, it)| it.0.minus(scores[at]))))
    };
    let mistakes = match solved.len() {
        0 => mistakes(adaptive.iter().map(|(_, regrets)| regrets), taught.len(), ADAPTIVE_REGRET_DUELS),
        solved => mistakes(replies.iter().flatten().map(|(_, regrets)| regrets), solved, regret_duels),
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
        adapted: taught.len(),
        adaptive_loss: adaptive_loss(&own),
        adaptive_list_loss: adaptive_loss(&listed),
        mistakes,
        dead: (!solved.is_empty()).then(|| dead::actions(solved.clone(), &solver)).transpose()?,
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

/// One for each seat, with nothing for those that are not `wanted` or are too large to solve.
fn best_replies(
    seats: &[Seat],
    wanted: &[usize],
    (duels, seed): (u64, u64),
    solver: &Evaluator,
) -> Result<Vec<Option<Reply>>, Error> {
    let matchups: Vec<Matchup> = wanted.iter().map(|&at| seats[at].playing_best(&[])).collect();
    let found = solver.evaluate(&format!("{}: best replies", seats[0].entrant().name), &matchups, |at, inquiry| {
        inquiry.close();
        let seat = &seats[wanted[at]];
        let Some(value) = if_it_fits(inquiry.value())?.flatten() else { return Ok(None) };
        Ok(Some((seat.score(value), inquiry.regrets(seat.side, &seat.matchup, duels, seed)?)))
    })?;
    let mut replies = vec![None; seats.len()];
    wanted.iter().zip(found).for_each(|(&at, reply)| replies[at] = reply);
    Ok(replies)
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
