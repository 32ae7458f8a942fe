//! Runs the program over the whole grid, several cells at a time.

use std::array::from_fn;

use multiversion::multiversion;

use super::DISCOUNT;
use super::plans::{Planner, Plans};
use super::program::{Op, OpId, Program};
use crate::duel::{Counter, Counters, Harm, Side};
use crate::engine::Limit;
use crate::engine::grid::Grid;

/// Cells whose counters have the same sum do not depend on each other, and are solved together.
pub const LANES: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Values(pub [f64; LANES]);

/// Iterating one group of cells may take this many operations: minutes' worth.
const MAX_WORK: usize = 20_000_000_000;

/// The row of stored values that a harm leads to.
pub fn row_after(grid: &Grid, counters: &Counters, target: Side, harm: Harm) -> usize {
    let mut after = *counters;
    after.suffer(target, harm);
    after.fallen().map_or_else(|| grid.cell(&after), |loser| grid.cells + loser as usize)
}

/// The cells that are being solved.
struct Group {
    counters: [Counters; LANES],
    cells: [usize; LANES],
    /// For each harm, where its rows start.
    rows: Vec<[usize; LANES]>,
}

/// Gives the stored values, and the plans.
pub fn solve(program: &Program, grid: &Grid) -> Result<(Vec<f64>, Plans), Limit> {
    let width = program.columns.len();
    let mut stored = vec![0.0; (grid.cells + 2) * width];
    stored[grid.cells * width..][..width].fill(-1.0);
    stored[(grid.cells + 1) * width..].fill(1.0);
    let mut planner = Planner::new(program, grid);
    let (looping, once): (Vec<OpId>, Vec<OpId>) =
        (0..program.ops.len() as OpId).partition(|&op| program.loops[op as usize]);
    let mut values = vec![Values::default(); program.ops.len()];

    let level = |cell: usize| grid.counters(cell).0.iter().sum::<i32>();
    let mut cells: Vec<u32> =
        (0..grid.cells as u32).filter(|&cell| grid.counters(cell as usize).fallen().is_none()).collect();
    cells.sort_by_cached_key(|&cell| level(cell as usize));
    for some in cells.chunk_by(|&x, &y| level(x as usize) == level(y as usize)).flat_map(|same| same.chunks(LANES)) {
        let cells: [usize; LANES] = from_fn(|lane| some[lane.min(some.len() - 1)] as usize);
        let counters = cells.map(|cell| grid.counters(cell));
        let rows =
            program.harms.iter().map(|&(target, harm)| counters.map(|it| row_after(grid, &it, target, harm) * width));
        let group = Group { counters, cells, rows: rows.collect() };

        run(program, &once, &group, &stored, &mut values);
        guess(program, grid, &group, &stored, &mut values);
        iterate(program, &looping, &group, &stored, &mut values)?;
        for (column, &op) in program.columns.iter().enumerate() {
            for (cell, value) in cells.iter().zip(values[op as usize].0) {
                stored[cell * width + column] = value;
            }
        }
        planner.record(program, &group.cells, &values);
    }
    Ok((stored, planner.plans))
}

/// Starts from the plane through three solved neighbours.
fn guess(program: &Program, grid: &Grid, group: &Group, stored: &[f64], values: &mut [Values]) {
    let width = program.columns.len();
    let [a, b] = Side::BOTH.map(|side| grid.strides[Counter::health(side).index()]);
    let neighbours: [[usize; 3]; LANES] = from_fn(|lane| {
        let cell = group.cells[lane];
        match Side::BOTH.map(|side| group.counters[lane].health(side) > 1) {
            [true, true] => [cell - a, cell - b, cell - a - b],
            [true, false] => [cell - a; 3],
            // With both at 1 this is a cell that is never solved, and holds 0.
            [false, _] => [cell - b; 3],
        }
    });
    for (column, &op) in program.columns.iter().enumerate() {
        if matches!(program.ops[op as usize], Op::Round) {
            values[op as usize].0 = neighbours.map(|cells| {
                let [left, below, corner] = cells.map(|cell| stored[cell * width + column]);
                (left + below - corner).clamp(-1.0, 1.0)
            });
        }
    }
}

/// Improves the guesses until they hold.
///
/// A fighter who can stall keeps whatever a guess overrated, and loses only the discount on it each
/// sweep. The test is finer than that drift, so no such guess passes; and once only the drift is
/// left, the drifting guesses start again from a draw.
fn iterate(
    program: &Program,
    looping: &[OpId],
    group: &Group,
    stored: &[f64],
    values: &mut [Values],
) -> Result<(), Limit> {
    const PATIENCE: usize = 16;
    let moves = |guess: f64, better: f64| (better - guess).abs() > DISCOUNT / 8.0 * guess.abs() + 1e-14;
    let mut earlier = [f64::INFINITY; LANES];
    let mut improved = vec![Values::default(); program.rounds.len()];
    for sweep in 1..=MAX_WORK / (looping.len() + 1000) {
        run(program, looping, group, stored, values);
        let (mut largest, mut settled) = ([0.0; LANES], true);
        for (&(guess, op), improved) in program.rounds.iter().zip(&mut improved) {
            *improved = values[op as usize];
            for (lane, largest) in largest.iter_mut().enumerate() {
                let (guess, better) = (values[guess as usize].0[lane], improved.0[lane]);
                *largest = (better - guess).abs().max(*largest);
                settled &= !moves(guess, better);
            }
        }
        if settled {
            return Ok(());
        }
        let mut drifts = [false; LANES];
        if sweep % PATIENCE == 0 {
            drifts = from_fn(|lane| largest[lane] < 2.0 * DISCOUNT && largest[lane] > 0.999 * earlier[lane]);
            earlier = from_fn(|lane| if drifts[lane] { f64::INFINITY } else { largest[lane] });
        }
        for (&(guess, _), improved) in program.rounds.iter().zip(&improved) {
            let guess = &mut values[guess as usize].0;
            *guess = from_fn(|lane| {
                let better = improved.0[lane];
                let overrated = drifts[lane] && moves(guess[lane], better) && better.abs() < guess[lane].abs();
                if overrated { 0.0 } else { better }
            });
        }
    }
    Err(Limit::Time)
}

#[multiversion(targets("x86_64+avx+avx2"))]
fn run(program: &Program, ops: &[OpId], group: &Group, stored: &[f64], values: &mut [Values]) {
    for &op in ops {
        let of = |op: OpId| &values[op as usize].0;
        let value = match &program.ops[op as usize] {
            Op::Round => continue,
            Op::Fixed(value) => [*value; LANES],
            &Op::Hurt { harm, column } => group.rows[harm as usize].map(|row| stored[row + column as usize]),
            Op::Sum(terms) => {
                let mut sum = [0.0; LANES];
                for term in program.terms(terms) {
                    sum.iter_mut().zip(of(term.op)).for_each(|(sum, value)| *sum += term.times * value);
                }
                sum
            }
            Op::Best { sign, options } => {
                let mut best = [f64::NEG_INFINITY; LANES];
                for &(_, option) in program.options(options) {
                    for (best, value) in best.iter_mut().zip(of(option)) {
                        *best = if sign * value > *best { sign * value } else { *best };
                    }
                }
                best.map(|best| sign * best)
            }
            Op::Select(cases) => {
                from_fn(|lane| of(program.cases(cases)[program.regimes[group.cells[lane]] as usize])[lane])
            }
            &Op::IfAtOne { side, then, otherwise } => {
                from_fn(|lane| of(if group.counters[lane].health(side) == 1 { then } else { otherwise })[lane])
            }
        };
        values[op as usize].0 = value;
    }
}
