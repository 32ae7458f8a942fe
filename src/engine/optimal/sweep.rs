//! Runs the program over the whole grid, several cells at a time.

use std::array::from_fn;

use multiversion::multiversion;
use rayon::prelude::*;

use super::plans::{Choosing, Fingerprints, Planner, Plans};
use super::program::{DISCOUNT, GROUP, Op, OpId, Program, Values};
use crate::duel::{Counter, Counters, Side};
use crate::engine::budget::{Budget, Lease, Limit, list_bytes};
use crate::engine::grid::Grid;

/// A matchup is refused if one group of cells takes more operations than this, which is minutes' worth.
const MAX_WORK: usize = 20_000_000_000;

/// Where fighters heal, values are known to within this. A score is half a value.
const HEALED_WITHIN: f64 = 1e-6;
/// Such a duel is refused if its values would take more passes than this to get there.
const MAX_PASSES: u32 = 2000;
/// That is judged by how far they came in so many passes.
const TRIAL_PASSES: u32 = 50;

/// The cells that are being solved.
struct Group {
    counters: [Counters; GROUP],
    cells: [usize; GROUP],
    /// For each harm and cell, where the stored values start for the cell that it leads to.
    rows: Vec<[usize; GROUP]>,
}

/// What one thread needs to solve a group.
struct Desk {
    values: Vec<Values>,
    prints: Vec<Fingerprints>,
}

impl Desk {
    /// An operation has a value and, if it chooses, a fingerprint.
    fn bytes(program: &Program) -> u64 {
        let choosing = program.chooses.iter().filter(|&&chooses| chooses).count();
        ((program.ops.len() + choosing + program.rounds.len()) * size_of::<Values>()) as u64
    }
}

/// What a sweep on one thread allocates at its start, for its results and its work.
pub fn bytes(program: &Program, grid: &Grid) -> u64 {
    // An operation has a place in two lists.
    let lists = list_bytes::<[OpId; 2]>(program.ops.len()) + list_bytes::<Vec<u32>>(levels(&grid.full));
    let copies = if program.heals() { 2 } else { 1 };
    let by_cell = program.stored_bytes(grid).saturating_mul(copies).saturating_add(grid.bytes::<[u32; 2]>());
    by_cell.saturating_add(Desk::bytes(program) + lists)
}

/// How many different sums these counters and all lower ones have.
fn levels(counters: &Counters) -> usize {
    1 + counters.0.iter().sum::<i32>() as usize
}

/// Gives the stored values, and the plans.
pub fn solve(program: &Program, grid: &Grid, lease: &mut Lease) -> Result<(Vec<f64>, Plans), Limit> {
    lease.add(bytes(program, grid))?;
    let mut by_level = vec![Vec::new(); levels(&grid.full)];
    for (cell, counters) in (0..grid.cells).map(|cell| (cell as u32, grid.counters(cell))) {
        lease.budget.running()?;
        if counters.fallen().is_none() {
            by_level[levels(&counters) - 1].push(cell);
        }
    }
    let (looping, once) = (0..program.ops.len() as OpId).partition(|&op| program.loops[op as usize]);
    let sweep = Sweep { program, grid, by_level, looping, once, budget: lease.budget.clone() };
    let (mut planner, choosing) = (Planner::new(program, grid), Choosing::new(program));
    let new_desk = || Desk { values: vec![Values::default(); program.ops.len()], prints: choosing.blank() };
    // Further threads work only where their desks leave most of the room to the plans.
    let mut spare = lease.budget.beside(lease.bytes()).part(4).lease();
    let helpers = (1..lease.budget.threads).take_while(|_| spare.add(Desk::bytes(program)).is_ok()).count();
    let mut desks: Vec<Desk> = (0..=helpers).map(|_| new_desk()).collect();

    let heals = program.heals();
    let mut stored = if heals { sweep.squeeze(&mut desks)? } else { sweep.blank(0.0) };
    let derived: Vec<OpId> =
        (0..program.ops.len() as OpId).filter(|op| heals && !program.columns.contains(op)).collect();
    for groups in sweep.batches(desks.len()) {
        at_desks(&groups, &mut desks, |group, Desk { values, prints }| {
            if heals {
                // Plans must follow from the values as they are stored, which one more pass would move a little.
                sweep.load(group, &stored, values);
                run(program, &derived, group, &stored, values);
            } else {
                sweep.solve(group, &stored, values, false)?;
            }
            choosing.take(program, &group.cells, values, prints);
            Ok(())
        })?;
        for (group, desk) in groups.iter().zip(&desks) {
            sweep.store(group, &desk.values, &mut stored);
            planner.record(program, &choosing, &group.cells, &desk.prints);
        }
        match lease.cover(planner.bytes()) {
            Err(Limit::Crowded) if spare.bytes() > 0 => {
                spare.shrink_to(0);
                lease.cover(planner.bytes())?;
            }
            covered => covered?,
        }
    }
    Ok((stored, planner.plans))
}

/// Works on each group at a desk of its own.
fn at_desks(
    groups: &[Group],
    desks: &mut [Desk],
    work: impl Fn(&Group, &mut Desk) -> Result<(), Limit> + Sync,
) -> Result<(), Limit> {
    match groups {
        [only] => work(only, &mut desks[0]),
        _ => groups.par_iter().zip(desks).try_for_each(|(group, desk)| work(group, desk)),
    }
}

struct Sweep<'a> {
    program: &'a Program,
    grid: &'a Grid,
    /// The cells in which both stand, by the sum of their counters.
    by_level: Vec<Vec<u32>>,
    /// The operations that depend on a guess, and the others.
    looping: Vec<OpId>,
    once: Vec<OpId>,
    budget: Budget,
}

impl Sweep<'_> {
    /// Stored values that are all the same while both stand.
    fn blank(&self, value: f64) -> Vec<f64> {
        let (width, cells) = (self.program.columns.len(), self.grid.cells);
        let mut stored = vec![value; (cells + 2) * width];
        stored[cells * width..][..width].fill(-1.0);
        stored[(cells + 1) * width..].fill(1.0);
        stored
    }

    /// From the lowest cells up, in batches of at most so many groups that do not depend on each other.
    fn batches(&self, most: usize) -> impl Iterator<Item = Vec<Group>> {
        let Sweep { program, grid, .. } = *self;
        let group = move |some: &[u32]| {
            let cells: [usize; GROUP] = from_fn(|at| some[at.min(some.len() - 1)] as usize);
            let counters = cells.map(|cell| grid.counters(cell));
            let rows =
                (0..program.harms.len() as u32).map(|harm| counters.map(|it| program.row_after(grid, &it, harm)));
            Group { counters, cells, rows: rows.collect() }
        };
        let batches = self.by_level.iter().flat_map(move |cells| cells.chunks(most * GROUP));
        batches.map(move |cells| cells.chunks(GROUP).map(group).collect())
    }

    fn load(&self, group: &Group, stored: &[f64], values: &mut [Values]) {
        let width = self.program.columns.len();
        for (column, &op) in self.program.columns.iter().enumerate() {
            values[op as usize].0 = group.cells.map(|cell| stored[cell * width + column]);
        }
    }

    /// Solves some cells, given the others. If that is done `again`, their last values are the first guesses.
    fn solve(&self, group: &Group, stored: &[f64], values: &mut [Values], again: bool) -> Result<(), Limit> {
        let program = self.program;
        if again {
            self.load(group, stored, values);
        } else {
            guess(program, self.grid, group, stored, values);
        }
        run(program, &self.once, group, stored, values);
        iterate(program, &self.looping, group, stored, values, &self.budget)
    }

    fn store(&self, group: &Group, values: &[Values], stored: &mut [f64]) {
        let width = self.program.columns.len();
        for (column, &op) in self.program.columns.iter().enumerate() {
            for (cell, value) in group.cells.iter().zip(values[op as usize].0) {
                stored[cell * width + column] = value;
            }
        }
    }

    /// The stored values where fighters heal, and a cell needs the values of higher ones that are not yet solved.
    ///
    /// The grid is solved once as if B won whenever that happens, and once as if A did. Each further pass looks one
    /// healing further ahead. The true values always lie between the two, so their gap is a true bound.
    fn squeeze(&self, desks: &mut [Desk]) -> Result<Vec<f64>, Limit> {
        let width = self.program.columns.len();
        let (mut low, mut high, mut earlier) = (self.blank(-1.0), self.blank(1.0), 2.0);
        for pass in 1..=MAX_PASSES {
            let mut gap: f64 = 0.0;
            for groups in self.batches(desks.len()) {
                for stored in [&mut low, &mut high] {
                    at_desks(&groups, desks, |group, desk| self.solve(group, stored, &mut desk.values, pass > 1))?;
                    groups.iter().zip(&*desks).for_each(|(group, desk)| self.store(group, &desk.values, stored));
                }
                let places = groups.iter().flat_map(|it| it.cells).flat_map(|cell| cell * width..(cell + 1) * width);
                gap = places.map(|at| high[at] - low[at]).fold(gap, f64::max);
            }
            if gap <= 2.0 * HEALED_WITHIN {
                low.iter_mut().zip(high).for_each(|(low, high)| *low = (*low + high) / 2.0);
                return Ok(low);
            }
            if pass % TRIAL_PASSES == 0 {
                let at_last = (pass..MAX_PASSES).step_by(TRIAL_PASSES as usize).fold(gap, |it, _| it * gap / earlier);
                // A long duel's gap closes slowly at first, so only a hopeless pace is refused before the end.
                if at_last > 0.1 {
                    break;
                }
                earlier = gap;
            }
        }
        Err(Limit::Unsettled)
    }
}

/// Makes the first guesses, by extending the plane through the values of three solved neighbours.
fn guess(program: &Program, grid: &Grid, group: &Group, stored: &[f64], values: &mut [Values]) {
    let width = program.columns.len();
    let [a, b] = Side::BOTH.map(|side| grid.strides[Counter::health(side).index()]);
    let neighbours: [[usize; 3]; GROUP] = from_fn(|at| {
        let cell = group.cells[at];
        match Side::BOTH.map(|side| group.counters[at].health(side) > 1) {
            [true, true] => [cell - a, cell - b, cell - a - b],
            [true, false] => [cell - a; 3],
            // With both at 1 this is a cell that is never solved, and holds 0.
            [false, _] => [cell - b; 3],
        }
    });
    for (column, &op) in program.columns.iter().enumerate() {
        if matches!(program.ops[op as usize], Op::Guess(_)) {
            values[op as usize].0 = neighbours.map(|cells| {
                let [left, below, corner] = cells.map(|cell| stored[cell * width + column]);
                (left + below - corner).clamp(-1.0, 1.0)
            });
        }
    }
}

/// Improves the guesses until they hold.
///
/// A guess that overrates a fighter who can stall nearly confirms itself: he stalls, and it shrinks
/// only by the discount in each sweep. The test for a settled guess is finer than that drift, so no
/// such guess passes. Once nothing but the drift is left, the drifting guesses start again from a draw.
fn iterate(
    program: &Program,
    looping: &[OpId],
    group: &Group,
    stored: &[f64],
    values: &mut [Values],
    budget: &Budget,
) -> Result<(), Limit> {
    const PATIENCE: usize = 16;
    let moves = |guess: f64, better: f64| (better - guess).abs() > DISCOUNT / 8.0 * guess.abs() + 1e-14;
    let mut earlier = [f64::INFINITY; GROUP];
    let mut improved = vec![Values::default(); program.rounds.len()];
    for sweep in 1..=MAX_WORK / (looping.len() + 1000) {
        budget.running()?;
        run(program, looping, group, stored, values);
        let (mut largest, mut settled) = ([0.0; GROUP], true);
        for (&(guess, op), improved) in program.rounds.iter().zip(&mut improved) {
            *improved = values[op as usize];
            for (at, largest) in largest.iter_mut().enumerate() {
                let (guess, better) = (values[guess as usize].0[at], improved.0[at]);
                *largest = (better - guess).abs().max(*largest);
                settled &= !moves(guess, better);
            }
        }
        if settled {
            return Ok(());
        }
        let mut drifts = [false; GROUP];
        if sweep % PATIENCE == 0 {
            drifts = from_fn(|at| largest[at] < 2.0 * DISCOUNT && largest[at] > 0.999 * earlier[at]);
            earlier = from_fn(|at| if drifts[at] { f64::INFINITY } else { largest[at] });
        }
        for (&(guess, _), improved) in program.rounds.iter().zip(&improved) {
            let guess = &mut values[guess as usize].0;
            *guess = from_fn(|at| {
                let better = improved.0[at];
                let overrated = drifts[at] && moves(guess[at], better) && better.abs() < guess[at].abs();
                if overrated { 0.0 } else { better }
            });
        }
    }
    Err(Limit::Time)
}

#[multiversion(targets("x86_64+avx+avx2"))]
fn run(program: &Program, ops: &[OpId], group: &Group, stored: &[f64], values: &mut [Values]) {
    for &op in ops {
        let stored = |harm: u32, column: usize| group.rows[harm as usize].map(|row| stored[row + column]);
        values[op as usize].0 = program.value(op, (&group.cells, &group.counters), |op| values[op as usize].0, stored);
    }
}
