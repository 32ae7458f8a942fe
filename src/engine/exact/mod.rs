//! The exact solver: pushes probability through the matchup's graph, round by round.

mod agenda;
mod carrier;
mod dents;
mod flows;
mod origins;
mod pass;
mod piles;
mod plane;
mod spread;

use rayon::prelude::*;

use self::origins::{Aim, Findings, Healths, Origin, damage_origins};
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

/// One pass for both ways to begin is tried where a pile takes this many bytes, and the pilot reached this round.
/// Where it fails, only a first round is wasted.
const WORTH_JOINING: (u64, u32) = (100_000, 5);

/// About how many nodes hold probability in a round: the solver reaches rarer ones than the pilot saw.
fn nodes<R: Rules>(game: &Game<R>, pilot: &Pilot<R>) -> f64 {
    let spread = if game.duel.rules.bounds().is_empty() { 1.0 } else { 2.0 };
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
    let admit = |origins: &[Origin<'_>]| {
        if work(game, pilot) * origins.len() as f64 > MAX_WORK { Err(Limit::Time) } else { Ok(()) }
    };
    admit(&origins)?;
    let mut findings = Findings::new(healths);
    if detail == Detail::Full && pile >= WORTH_JOINING.0 && pilot.longest >= WORTH_JOINING.1 {
        match alone_if_short(parallel, |parallel| Pass::new(game, &pilot.graph, budget, parallel)?.run_both(&healths)) {
            Ok(Some(found)) => origins.drain(..2).take(1).for_each(|origin| findings.add(&origin, &found)),
            Ok(None) | Err(Limit::Memory { .. }) => {}
            Err(limit) => return Err(limit),
        }
    }
    while !origins.is_empty() {
        admit(&origins)?;
        // Each thread gets an equal part of the room, so what fits on several would also fit on one.
        let threads = rayon::current_num_threads().min(origins.len()) as u64;
        let threads = threads.min(budget.room() / needed.saturating_mul(2)).max(1);
        let more = alone_if_short(parallel, |parallel| {
            let threads = if parallel { threads } else { 1 };
            run_passes(game, pilot, &origins, healths, &budget.part(threads), (threads as usize, parallel))
        })?;
        findings.merge(&more);
        origins = more.left;
    }
    Ok(Solved { error: ROUNDING + findings.error(), tally: findings.tally })
}

/// Threads take more memory than one does, and must not be why a matchup is refused.
fn alone_if_short<T>(parallel: bool, work: impl Fn(bool) -> Result<T, Limit>) -> Result<T, Limit> {
    match work(parallel) {
        Err(Limit::Memory { .. } | Limit::Crowded) if parallel && rayon::current_num_threads() > 1 => work(false),
        done => done,
    }
}

/// Runs a pass from each origin, this many at a time, and adds them up in order. Each may itself be `parallel`.
fn run_passes<'h, R: Rules>(
    game: &Game<R>,
    pilot: &Pilot<R>,
    origins: &[Origin<'_>],
    healths: BySide<Healths<'h>>,
    budget: &Budget,
    (at_once, parallel): (usize, bool),
) -> Result<Findings<'h>, Limit> {
    let mut passes =
        (0..at_once).map(|_| Pass::new(game, &pilot.graph, budget, parallel)).collect::<Result<Vec<_>, _>>()?;
    let mut findings = Findings::new(healths);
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
        some.iter().zip(parts?).for_each(|(origin, found)| findings.add(origin, &found));
    }
    Ok(findings)
}
