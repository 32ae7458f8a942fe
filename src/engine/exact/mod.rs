//! The exact solver: pushes probability through the matchup's graph, round by round.

mod flows;
mod pass;
mod vector;

use rayon::prelude::*;

use self::pass::Pass;
pub use self::pass::Solved;
use super::branches::WIDEST_ROLL;
use super::budget::{Budget, Limit};
use super::game::Game;
use super::grid::{Grid, starting_healths};
use super::pilot::Pilot;
use crate::duel::{BySide, Rules, Side};
use crate::stats::{Histogram, Tally};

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

/// Where one pass starts: some of the ways to begin, and some of the starting healths.
struct Origin<'h> {
    first: Option<Side>,
    healths: BySide<&'h [(i32, f64)]>,
    /// Whether only the damage dealt to A is taken from this pass.
    only_damage_to_a: bool,
}

/// About how many nodes hold probability in a round: the solver reaches rarer ones than the pilot saw.
fn nodes<R: Rules>(game: &Game<R>, pilot: &Pilot<R>) -> f64 {
    let spread = if game.duel.rules.bounds().is_some() { 2.0 } else { 1.0 };
    game.policy.as_ref().map_or(spread * pilot.graph.node_count() as f64, |policy| policy.nodes() as f64 / 4.0)
}

/// About how many multiplications one pass takes.
pub fn work<R: Rules>(game: &Game<R>, pilot: &Pilot<R>) -> f64 {
    const USUAL_ROUNDS: u32 = 30;
    let (rounds, edges) = match pilot.graph.rows.len() {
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
    let pile = Grid::new(game.duel.full_counters()).bytes::<f64>();
    let needed = ((nodes(game, pilot) / 2.0 + 8.0) * pile as f64) as u64;
    budget.admit(needed).map_err(|_| budget.refusal(needed, needed.saturating_mul(MARGIN)))?;
    let healths = Side::BOTH.map(|side| starting_healths(&game.duel, side));
    let origins = origins(&healths, detail);
    if work(game, pilot) * origins.len() as f64 > MAX_WORK {
        return Err(Limit::Time);
    }
    // Each thread gets an equal part of the room, so what fits on several would also fit on one.
    let threads = if parallel { rayon::current_num_threads().min(origins.len()) as u64 } else { 1 };
    let threads = threads.min(budget.room() / needed.saturating_mul(2));
    if threads > 1 {
        match run_passes(game, pilot, &origins, &budget.part(threads), threads as usize) {
            Err(Limit::Memory { .. } | Limit::Crowded) => {}
            solved => return solved,
        }
    }
    run_passes(game, pilot, &origins, budget, 1)
}

/// Runs a pass from each origin, this many at a time, and adds up their tallies in order.
fn run_passes<R: Rules>(
    game: &Game<R>,
    pilot: &Pilot<R>,
    origins: &[Origin<'_>],
    budget: &Budget,
    at_once: usize,
) -> Result<Solved, Limit> {
    let mut passes = (0..at_once).map(|_| Pass::new(game, &pilot.graph, budget)).collect::<Result<Vec<_>, _>>()?;
    let mut whole = Solved { tally: Tally::default(), error: ROUNDING };
    let apart = origins.iter().any(|origin| origin.only_damage_to_a);
    for some in origins.chunks(at_once) {
        let run = |(pass, origin): (&mut Pass<'_, R>, &Origin<'_>)| pass.run(origin.first, &origin.healths);
        let parts: Result<Vec<Solved>, Limit> = match some {
            [origin] => run((&mut passes[0], origin)).map(|part| vec![part]),
            _ => passes.par_iter_mut().zip(some).map(run).collect(),
        };
        for (origin, mut part) in some.iter().zip(parts?) {
            if origin.only_damage_to_a {
                whole.tally.fighters[Side::B].damage_a_duel.merge(&part.tally.fighters[Side::B].damage_a_duel);
                continue;
            }
            if apart {
                part.tally.fighters[Side::B].damage_a_duel = Histogram::default();
            }
            whole.tally.merge(&part.tally);
            whole.error += part.error;
        }
    }
    Ok(whole)
}

/// The grid knows the health that is left, not what it started from. So the damage dealt to a
/// fighter with rolled health takes a pass for each of his rolls.
fn origins([a, b]: &[Vec<(i32, f64)>; 2], detail: Detail) -> Vec<Origin<'_>> {
    let (a, b) = (&a[..], &b[..]);
    let origin = |first, a, b, only_damage_to_a| Origin { first, healths: BySide([a, b]), only_damage_to_a };
    if detail == Detail::Outcome {
        return vec![origin(None, a, b, false)];
    }
    let mut origins: Vec<Origin<'_>> =
        b.chunks(1).flat_map(|b| Side::BOTH.map(|first| origin(Some(first), a, b, false))).collect();
    if a.len() > 1 {
        origins.extend(a.chunks(1).map(|a| origin(None, a, b, true)));
    }
    origins
}
