//! The exact solver: pushes probability through the matchup's graph, round by round.

mod flows;
mod pass;
mod vector;

use rayon::prelude::*;

use self::pass::Pass;
use super::grid::{Grid, starting_healths};
use super::sample::Plan;
use super::{Budget, Game, Limit};
use crate::duel::{BySide, Rules, Side};
use crate::stats::{Histogram, Tally};

/// How much of the tally is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Only who wins, how and when, for half the work or less. Every ending says that A went first.
    Outcome,
    Full,
}

pub struct Solved {
    pub tally: Tally<f64>,
    /// No probability is off by more than this.
    pub error: f64,
}

/// A step with more damage rolls than this has too many to list.
pub const WIDEST_ROLL: u64 = 20_000;
/// Multiplications: about an hour's worth.
const MAX_WORK: f64 = 1e13;
/// Far above what rounding adds up to, since all the terms are positive.
const ROUNDING: f64 = 1e-12;

/// Where one pass starts: some of the ways to begin, and some of the starting healths.
struct Seed {
    first: Option<Side>,
    healths: BySide<Vec<(i32, f64)>>,
    /// A pass that is only there for the damage dealt to A.
    only_damage_to_a: bool,
}

/// About how many nodes hold probability in a round: the solver reaches rarer ones than the pilot saw.
fn nodes<R: Rules>(game: &Game<R>, plan: &Plan<R>) -> f64 {
    let spread = if game.duel.rules.is_unbounded() { 2.0 } else { 1.0 };
    game.policy.as_ref().map_or(spread * plan.graph.node_count() as f64, |policy| policy.nodes() as f64 / 4.0)
}

/// About how many multiplications one pass takes.
pub fn work<R: Rules>(game: &Game<R>, plan: &Plan<R>) -> f64 {
    const USUAL_ROUNDS: u32 = 30;
    let (rounds, edges) = match plan.graph.rows.len() {
        // No pilot flew.
        0 => (USUAL_ROUNDS, 4.0 * game.duel.rules.widest_roll() as f64),
        rows => (2 * plan.longest + 8, plan.graph.edges.len() as f64 / rows as f64),
    };
    f64::from(rounds.min(game.duel.max_rounds))
        * nodes(game, plan)
        * edges
        * Grid::new(game.duel.full_counters()).cells as f64
}

pub fn solve<R: Rules>(
    game: &Game<R>,
    plan: &Plan<R>,
    detail: Detail,
    budget: &Budget,
    parallel: bool,
) -> Result<Solved, Limit> {
    if game.duel.rules.widest_roll() > WIDEST_ROLL {
        return Err(Limit::Cases);
    }
    let grid = Grid::new(game.duel.full_counters());
    // Nodes are emptied as play moves on, so about half hold probability at a time.
    let needed = ((nodes(game, plan) / 2.0 + 8.0) * grid.cells as f64 * 8.0) as u64;
    budget.admit(needed)?;
    let seeds = seeds(game, detail);
    if work(game, plan) * seeds.len() as f64 > MAX_WORK {
        return Err(Limit::Time);
    }
    let at_once = needed.saturating_mul(rayon::current_num_threads() as u64);
    let parallel = parallel && budget.admit(at_once.saturating_mul(2)).is_ok();
    let mut lease = budget.lease();
    lease.cover(if parallel { at_once } else { needed })?;

    let new_pass = || Pass::new(game, plan.graph.clone(), grid, budget);
    let run = |pass: &mut Pass<'_, R>, seed: &Seed| pass.run(seed.first, &seed.healths);
    let parts: Result<Vec<Solved>, Limit> = if parallel {
        seeds.par_iter().map_init(new_pass, run).collect()
    } else {
        let mut pass = new_pass();
        seeds.iter().map(|seed| run(&mut pass, seed)).collect()
    };

    let mut whole = Solved { tally: Tally::default(), error: ROUNDING };
    let apart = seeds.iter().any(|seed| seed.only_damage_to_a);
    for (seed, mut part) in seeds.iter().zip(parts?) {
        if seed.only_damage_to_a {
            whole.tally.fighters[Side::B].damage_a_duel.merge(&part.tally.fighters[Side::B].damage_a_duel);
            continue;
        }
        if apart {
            part.tally.fighters[Side::B].damage_a_duel = Histogram::default();
        }
        whole.tally.merge(&part.tally);
        whole.error += part.error;
    }
    Ok(whole)
}

/// The grid knows the health that is left, not what it started from. So the damage dealt to a
/// fighter with rolled health takes a pass for each of his rolls.
fn seeds<R: Rules>(game: &Game<R>, detail: Detail) -> Vec<Seed> {
    let [a, b] = Side::BOTH.map(|side| starting_healths(&game.duel, side));
    let seed = |first, a: &[(i32, f64)], b: &[(i32, f64)], only_damage_to_a| Seed {
        first,
        healths: BySide([a.to_vec(), b.to_vec()]),
        only_damage_to_a,
    };
    if detail == Detail::Outcome {
        return vec![seed(None, &a, &b, false)];
    }
    let mut seeds: Vec<Seed> =
        b.chunks(1).flat_map(|b| Side::BOTH.map(|first| seed(Some(first), &a, b, false))).collect();
    if a.len() > 1 {
        seeds.extend(a.chunks(1).map(|a| seed(None, a, &b, true)));
    }
    seeds
}
