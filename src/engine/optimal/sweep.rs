//! Runs the program over the whole grid, several cells at a time.

use std::array::from_fn;

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::program::{Op, OpId, Program};
use super::{DISCOUNT, TIE};
use crate::duel::{Counter, Counters, Harm, Side};
use crate::engine::Limit;
use crate::engine::grid::Grid;

/// Cells whose counters have the same sum do not depend on each other, and are solved together.
const LANES: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Values([f64; LANES]);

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
pub fn solve(program: &Program, grid: &Grid) -> Result<(Vec<f64>, Vec<u32>), Limit> {
    let width = program.columns.len();
    let mut stored = vec![0.0; (grid.cells + 2) * width];
    stored[grid.cells * width..][..width].fill(-1.0);
    stored[(grid.cells + 1) * width..].fill(1.0);
    let mut plans = Plans::new(program, grid);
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
        plans.record(program, &group, &values);
    }
    Ok((stored, plans.numbers))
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

/// Numbers each node's ways of choosing, by a fingerprint of all the choices that play can reach
/// before the next node. Cells with the same plan then share one row of the graph.
struct Plans {
    cells: usize,
    choosing: Vec<OpId>,
    /// Where each operation stands in `choosing`, plus 1; 0 for one without choices of its own.
    places: Vec<u32>,
    fingerprints: Vec<[u64; LANES]>,
    known: FxHashMap<u64, u32>,
    numbers: Vec<u32>,
}

impl Plans {
    fn new(program: &Program, grid: &Grid) -> Plans {
        let choosing: Vec<OpId> = (0..program.ops.len() as OpId).filter(|&op| program.chooses[op as usize]).collect();
        let mut places = vec![0; program.ops.len()];
        (1..).zip(&choosing).for_each(|(place, &op)| places[op as usize] = place);
        Plans {
            cells: grid.cells,
            fingerprints: vec![[0; LANES]; choosing.len() + 1],
            choosing,
            places,
            known: FxHashMap::default(),
            numbers: vec![0; program.planned.len() * grid.cells],
        }
    }

    fn record(&mut self, program: &Program, group: &Group, values: &[Values]) {
        fingerprint(self, program, group, values);
        for (numbers, &op) in self.numbers.chunks_exact_mut(self.cells).zip(&program.planned) {
            let mut last = None;
            for (&cell, fingerprint) in group.cells.iter().zip(self.fingerprints[self.places[op as usize] as usize]) {
                let count = self.known.len() as u32;
                let number = match last {
                    Some((same, number)) if same == fingerprint => number,
                    _ => *self.known.entry(fingerprint).or_insert(count),
                };
                numbers[cell] = number;
                last = Some((fingerprint, number));
            }
        }
    }
}

#[multiversion(targets("x86_64+avx+avx2"))]
fn fingerprint(plans: &mut Plans, program: &Program, group: &Group, values: &[Values]) {
    let stir = |hash: u64| {
        let hash = (hash ^ hash >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hash ^ hash >> 29
    };
    for (place, &op) in (1..).zip(&plans.choosing) {
        let of = |op: OpId| &plans.fingerprints[plans.places[op as usize] as usize];
        let mut hash = [0_u64; LANES];
        match &program.ops[op as usize] {
            Op::Sum(terms) => {
                for term in program.terms(terms).iter().filter(|term| term.chooses) {
                    hash = from_fn(|lane| hash[lane].wrapping_mul(0x9e37_79b5).wrapping_add(of(term.op)[lane]));
                }
            }
            Op::Best { sign, options } => {
                let mut best = [f64::NEG_INFINITY; LANES];
                for &(action, option) in program.options(options) {
                    let (values, below, salt) = (&values[option as usize].0, of(option), stir(1 + u64::from(action)));
                    for lane in 0..LANES {
                        let better = sign * values[lane] > best[lane] + TIE;
                        best[lane] = if better { sign * values[lane] } else { best[lane] };
                        hash[lane] = if better { below[lane] ^ salt } else { hash[lane] };
                    }
                }
            }
            Op::Select(cases) => {
                hash = from_fn(|lane| of(program.cases(cases)[program.regimes[group.cells[lane]] as usize])[lane]);
            }
            Op::Fixed(_) | Op::Round | Op::Hurt { .. } | Op::IfAtOne { .. } => {}
        }
        plans.fingerprints[place] = hash.map(stir);
    }
}
