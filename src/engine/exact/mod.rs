//! The exact solver: pushes probability through the matchup's graph, round by round.

mod agenda;
mod dents;
mod flows;
mod pass;
mod piles;
mod plane;

use rayon::prelude::*;

use self::pass::{Found, Pass};
use self::piles::Piles;
use super::branches::WIDEST_ROLL;
use super::budget::{Budget, Limit};
use super::game::Game;
use super::grid::{Grid, starting_healths};
use super::pilot::Pilot;
use crate::duel::{BySide, Counter, Rules, Side};
use crate::stats::Tally;

pub struct Solved {
    pub tally: Tally<f64>,
    /// No probability is off by more than this.
    pub error: f64,
}

/// How much of the tally is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Only who wins, how and when, for half the work or less. Every ending says that A went first.
    Outcome,
    Full,
}

/// A matchup is refused if it takes more multiplications than this, which is about an hour's worth.
const MAX_WORK: f64 = 1e13;
/// What the error bound allows for rounding. That adds up to far less, since all the terms are positive.
const ROUNDING: f64 = 1e-12;

/// A budget of this many times the estimate is advised: at worst every node holds probability for
/// two rounds at once, where the estimate has half of them hold it for one.
const MARGIN: u64 = 4;

/// Starting healths in rising order, each with its probability.
type Healths<'h> = &'h [(i32, f64)];

/// Where one pass starts: some of the ways to begin, and some of the starting healths.
#[derive(Clone, Copy)]
struct Origin<'h> {
    first: Option<Side>,
    healths: BySide<Healths<'h>>,
    aim: Aim,
}

/// What is taken from a pass. It knows the health that is left, and not what that started from, so the damage to a
/// fighter with rolled health takes passes of its own.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    /// All but that.
    Tally,
    /// The damage to him, from one of his starting healths.
    Damage(Side),
    /// The damage to him from all of them, by a pass from the highest. Where nobody looks at his health and it only
    /// falls by amounts, a duel from a lower health is the same until he falls.
    AllDamage(Side),
}

/// About how many nodes hold probability in a round: the solver reaches rarer ones than the pilot saw.
fn nodes<R: Rules>(game: &Game<R>, pilot: &Pilot<R>) -> f64 {
    let spread = if game.duel.rules.bounds().is_some() { 2.0 } else { 1.0 };
    game.policy.as_ref().map_or(spread * pilot.graph.node_count() as f64, |policy| policy.nodes() as f64 / 4.0)
}

/// About how many multiplications one pass takes.
pub fn work<R: Rules>(game: &Game<R>, pilot: &Pilot<R>) -> f64 {
    const USUAL_ROUNDS: u32 = 30;
    let (rounds, edges) = match pilot.graph.row_count() {
        // The pilot flew no duel, so this is a guess.
        0 => (USUAL_ROUNDS, 4.0 * game.duel.rules.widest_roll() as f64),
        rows => (2 * pilot.longest + 8, pilot.graph.listed_edges as f64 / rows as f64),
    };
    f64::from(rounds.min(game.duel.max_rounds))
        * nodes(game, pilot)
        * edges
        * Grid::new(game.duel.full_counters()).cells as f64
}

pub fn solve<R: Rules>(
    game: &Game<R>,
    pilot: &Pilot<R>,
    detail: Detail,
    budget: &Budget,
    parallel: bool,
) -> Result<Solved, Limit> {
    if game.duel.rules.widest_roll() > WIDEST_ROLL {
        return Err(Limit::Cases);
    }
    // Nodes are emptied as play moves on, so about half hold probability at a time.
    let pile = Piles::pile_bytes(&game.duel.full_counters());
    let needed = ((nodes(game, pilot) / 2.0 + 8.0) * pile as f64) as u64;
    budget.admit(needed).map_err(|_| budget.refusal(needed, needed.saturating_mul(MARGIN)))?;
    let healths = Side::BOTH.map(|side| starting_healths(&game.duel, side));
    let healths = BySide(healths.each_ref().map(Vec::as_slice));
    let whole = |first| Origin { first, healths, aim: Aim::Tally };
    let mut origins = vec![whole(None)];
    if detail == Detail::Full {
        origins = Side::BOTH.map(Some).map(whole).into();
        for side in Side::BOTH.into_iter().filter(|&side| healths[side].len() > 1) {
            let is_unseen = game.policy.is_none() && !pilot.graph.regimes.depend_on(Counter::health(side));
            origins.extend(damage_origins(healths, side, is_unseen && !game.duel.rules.heals()));
        }
    }
    let run = |origins: &[Origin<'_>]| {
        if work(game, pilot) * origins.len() as f64 > MAX_WORK {
            return Err(Limit::Time);
        }
        // Each thread gets an equal part of the room, so what fits on several would also fit on one.
        let threads = if parallel { rayon::current_num_threads().min(origins.len()) as u64 } else { 1 };
        let threads = threads.min(budget.room() / needed.saturating_mul(2));
        if threads > 1 {
            match run_passes(game, pilot, origins, healths, &budget.part(threads), threads as usize) {
                Err(Limit::Memory { .. } | Limit::Crowded) => {}
                solved => return solved,
            }
        }
        run_passes(game, pilot, origins, healths, budget, 1)
    };
    let (mut solved, mut errors, left) = run(&origins)?;
    if !left.is_empty() {
        let (more, more_errors, _) = run(&left)?;
        solved.merge(&more);
        errors.iter_mut().zip(more_errors).for_each(|(error, more)| *error += more);
    }
    Ok(Solved { tally: solved, error: ROUNDING + errors.into_iter().fold(0.0, f64::max) })
}

fn damage_origins(all: BySide<Healths<'_>>, side: Side, in_one_pass: bool) -> Vec<Origin<'_>> {
    let from =
        |own, aim| Origin { first: None, healths: BySide::from_fn(|it| if it == side { own } else { all[it] }), aim };
    match in_one_pass {
        true => vec![from(&all[side][all[side].len() - 1..], Aim::AllDamage(side))],
        false => all[side].chunks(1).map(|own| from(own, Aim::Damage(side))).collect(),
    }
}

/// Runs a pass from each origin, this many at a time, and adds up their tallies in order.
///
/// It also gives the errors of the damage to A, of that to B and of all else, and the passes that are still needed.
fn run_passes<'h, R: Rules>(
    game: &Game<R>,
    pilot: &Pilot<R>,
    origins: &[Origin<'_>],
    healths: BySide<Healths<'h>>,
    budget: &Budget,
    at_once: usize,
) -> Result<(Tally<f64>, [f64; 3], Vec<Origin<'h>>), Limit> {
    let mut passes = (0..at_once).map(|_| Pass::new(game, &pilot.graph, budget)).collect::<Result<Vec<_>, _>>()?;
    let (mut whole, mut errors, mut left) = (Tally::default(), [0.0; 3], Vec::new());
    for some in origins.chunks(at_once) {
        let run = |(pass, origin): (&mut Pass<'_, R>, &Origin<'_>)| match origin.aim {
            Aim::AllDamage(side) => {
                let certain = [(origin.healths[side][0].0, 1.0)];
                pass.run(None, &BySide::from_fn(|it| if it == side { &certain[..] } else { origin.healths[it] }))
            }
            _ => pass.run(origin.first, &origin.healths),
        };
        let parts: Result<Vec<Found>, Limit> = match some {
            [origin] => run((&mut passes[0], origin)).map(|part| vec![part]),
            _ => passes.par_iter_mut().zip(some).map(run).collect(),
        };
        for (origin, found) in some.iter().zip(parts?) {
            match origin.aim {
                Aim::Tally => {
                    whole.merge(&found.tally);
                    errors[2] += found.error;
                    for side in Side::BOTH.into_iter().filter(|&side| healths[side].len() == 1) {
                        add_damage(&mut whole, side, healths[side][0].0, &found.ends[side]);
                    }
                }
                Aim::AllDamage(side) if found.did_more_than_fall[side] => {
                    left.extend(damage_origins(healths, side, false))
                }
                Aim::AllDamage(side) => {
                    add_all_damage(&mut whole, side, healths[side], &found.ends[side]);
                    errors[side as usize] += found.error;
                }
                Aim::Damage(side) => {
                    add_damage(&mut whole, side, origin.healths[side][0].0, &found.ends[side]);
                    errors[side as usize] += found.error;
                }
            }
        }
    }
    Ok((whole, errors, left))
}

/// Tallies the damage to a side who starts with this health. `ends` has the probability of each that he ends with.
fn add_damage(tally: &mut Tally<f64>, side: Side, start: i32, ends: &[f64]) {
    for (end, &share) in (0..).zip(ends) {
        tally.fighters[side.foe()].damage_a_duel.add_coarse((start - end).max(0) as u32, share);
    }
}

/// The same for all his `starts`, where `ends` are those from the highest. He takes the same damage, or all his health.
fn add_all_damage(tally: &mut Tally<f64>, side: Side, starts: Healths<'_>, ends: &[f64]) {
    let (mut starts, mut starts_higher, mut takes_as_much) = (starts.iter().rev().peekable(), 0.0, 0.0);
    for (damage, &takes_this) in (0..ends.len() as u32).rev().zip(ends) {
        takes_as_much += takes_this;
        let starts_here = starts.next_if(|start| start.0 as u32 == damage).map_or(0.0, |start| start.1);
        let share = takes_this * starts_higher + takes_as_much * starts_here;
        tally.fighters[side.foe()].damage_a_duel.add_coarse(damage, share);
        starts_higher += starts_here;
    }
}
