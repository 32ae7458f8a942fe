//! Runs the program over the whole grid, several cells at a time.

use std::array::from_fn;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::focus::Focus;
use super::group::{Group, take_prints, work_out, work_out_with_prints};
use super::iteration::iterate;
use super::plans::{Fingerprints, Planner, Plans};
use super::program::{GROUP, Instruction, Program, Size, Stored, Values};
use crate::duel::{Counter, Counters, Side};
use crate::engine::budget::{Budget, Lease, Limit, list_bytes};
use crate::engine::grid::Grid;
use crate::engine::lock::lock;

/// Where fighters heal, values are known to within this. A score is half a value.
const HEALED_WITHIN: f64 = 1e-6;
/// Such a duel is refused if its values would take more passes than this to get there.
const MAX_PASSES: u32 = 2000;
/// That is judged by how far they came in so many passes.
const TRIAL_PASSES: u32 = 50;

/// What one thread needs to solve a group.
struct Desk {
    values: Vec<Values>,
    prints: Vec<Fingerprints>,
    focus: Focus,
}

impl Desk {
    fn new(program: &Program) -> Desk {
        let [values, prints] = program.size.slots;
        Desk {
            values: vec![Values::default(); values],
            prints: vec![Fingerprints::default(); prints],
            focus: Focus::new(program),
        }
    }

    /// The looping operations may be listed for a focus.
    fn bytes(size: &Size) -> u64 {
        (size.slots.iter().sum::<usize>() * size_of::<Values>()) as u64 + list_bytes::<Instruction>(size.looping)
    }
}

/// What a sweep on one thread allocates at its start, for its results and its work.
pub fn bytes(size: &Size, grid: &Grid) -> u64 {
    let lists = list_bytes::<Vec<u32>>(levels(&grid.full));
    let copies = if size.heals { 2 } else { 1 };
    let by_cell = size.stored_bytes(grid).saturating_mul(copies).saturating_add(grid.bytes::<[u32; 2]>());
    by_cell.saturating_add(Desk::bytes(size) + lists)
}

/// How many different sums these counters and all lower ones have.
fn levels(counters: &Counters) -> usize {
    1 + counters.0.iter().sum::<i32>() as usize
}

/// Gives the stored values, and the plans.
pub fn solve(program: &Program, grid: &Grid, lease: &mut Lease) -> Result<(Stored, Plans), Limit> {
    lease.add(bytes(&program.size, grid))?;
    let mut by_level = vec![Vec::new(); levels(&grid.full)];
    for (cell, counters) in (0..grid.cells).map(|cell| (cell as u32, grid.counters(cell))) {
        lease.budget.running()?;
        if counters.fallen().is_none() {
            by_level[levels(&counters) - 1].push(cell);
        }
    }
    let sweep = Sweep { program, grid, by_level, budget: lease.budget.clone() };
    let mut planner = Planner::new(program, grid);
    // Further threads work only where their desks leave most of the room to the plans.
    let mut spare = lease.budget.beside(lease.bytes()).part(4).lease();
    let helpers = (1..lease.budget.threads).take_while(|_| spare.add(Desk::bytes(&program.size)).is_ok()).count();
    let mut desks: Vec<Desk> = (0..=helpers).map(|_| Desk::new(program)).collect();

    let heals = program.size.heals;
    let stored = if heals { sweep.squeeze(&mut desks)? } else { sweep.blank(0.0) };
    for cells in &sweep.by_level {
        let shared = Mutex::new(&mut planner);
        sweep.at_desks(cells, &stored, &mut desks, |group, desk| {
            if heals {
                take_stored_prints(group, desk);
            } else {
                guess(grid, group, &mut desk.values);
                let once = &program.instructions[program.once.clone()];
                work_out_with_prints(group, once, &mut desk.values, &mut desk.prints);
                sweep.settle(group, desk)?;
                take_prints(group, program.looping(), &mut desk.values, &mut desk.prints);
            }
            // Threads change the numbers that plans get, on which nothing depends.
            lock(&shared).record(program, &group.cells, &desk.prints);
            Ok(())
        })?;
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

struct Sweep<'a> {
    program: &'a Program,
    grid: &'a Grid,
    /// The cells in which both stand, by the sum of their counters.
    by_level: Vec<Vec<u32>>,
    budget: Budget,
}

impl Sweep<'_> {
    /// Stored values that are all the same while both stand.
    fn blank(&self, value: f64) -> Stored {
        let (width, cells) = (self.program.columns.len(), self.grid.cells);
        let fallen = |at: usize| if at < (cells + 1) * width { -1.0 } else { 1.0 };
        Stored::new((cells + 2) * width, |at| if at < cells * width { value } else { fallen(at) })
    }

    /// Works on the `cells` of one level, which do not depend on each other. Each desk takes a group whenever it is free.
    fn at_desks(
        &self,
        cells: &[u32],
        stored: &Stored,
        desks: &mut [Desk],
        work: impl Fn(&Group<'_>, &mut Desk) -> Result<(), Limit> + Sync,
    ) -> Result<(), Limit> {
        let (&Sweep { program, grid, .. }, taken) = (self, AtomicUsize::new(0));
        let at_desk = |desk: &mut Desk| {
            while let Some(some) = cells.chunks(GROUP).nth(taken.fetch_add(1, Relaxed)) {
                let cells: [usize; GROUP] = from_fn(|at| some[at.min(some.len() - 1)] as usize);
                let counters = cells.map(|cell| grid.counters(cell));
                let rows =
                    (0..program.harms.len() as u32).map(|harm| counters.map(|it| program.row_after(grid, &it, harm)));
                work(&Group { program, stored, counters, cells, rows: rows.collect() }, desk)?;
            }
            Ok(())
        };
        if desks.len() == 1 || cells.len() <= GROUP {
            at_desk(&mut desks[0])
        } else {
            desks.par_iter_mut().try_for_each(at_desk)
        }
    }

    /// Iterates until the group's guesses hold, and stores its values. What is run only once must have been run.
    fn settle(&self, group: &Group<'_>, desk: &mut Desk) -> Result<(), Limit> {
        iterate(group, &mut desk.values, &mut desk.focus, &self.budget)?;
        let width = self.program.columns.len();
        for (column, slot) in self.program.column_slots().enumerate() {
            for (cell, value) in group.cells.iter().zip(desk.values[slot].0) {
                group.stored.set(cell * width + column, value);
            }
        }
        Ok(())
    }

    /// The stored values where fighters heal, and a cell needs the values of higher ones that are not yet solved.
    ///
    /// The grid is solved once as if B won whenever that happens, and once as if A did. Each further pass looks one
    /// healing further ahead. The true values always lie between the two, so their gap is a true bound.
    fn squeeze(&self, desks: &mut [Desk]) -> Result<Stored, Limit> {
        let width = self.program.columns.len();
        let (low, high, mut earlier) = (self.blank(-1.0), self.blank(1.0), 2.0);
        for pass in 1..=MAX_PASSES {
            let mut gap: f64 = 0.0;
            for cells in &self.by_level {
                for stored in [&low, &high] {
                    self.at_desks(cells, stored, desks, |group, desk| {
                        match pass {
                            1 => guess(self.grid, group, &mut desk.values),
                            _ => load_guesses(group, &mut desk.values),
                        }
                        work_out(group, &self.program.instructions[self.program.once.clone()], &mut desk.values);
                        self.settle(group, desk)
                    })?;
                }
                let places = cells.iter().flat_map(|&cell| cell as usize * width..(cell as usize + 1) * width);
                gap = places.map(|at| high.get(at) - low.get(at)).fold(gap, f64::max);
            }
            if gap <= 2.0 * HEALED_WITHIN {
                (0..self.grid.cells * width).for_each(|at| low.set(at, (low.get(at) + high.get(at)) / 2.0));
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

fn load(group: &Group<'_>, column: u32) -> Values {
    Values(group.cells.map(|cell| group.stored.get(cell * group.program.columns.len() + column as usize)))
}

/// The guesses become the values that are stored for these very cells.
fn load_guesses(group: &Group<'_>, values: &mut [Values]) {
    group.program.rounds.iter().for_each(|round| values[round.guess as usize] = load(group, round.column));
}

/// Plans must follow from the values as they are stored, which one more pass would move a little.
fn take_stored_prints(group: &Group<'_>, Desk { values, prints, .. }: &mut Desk) {
    load_guesses(group, values);
    let program = group.program;
    for (op, instruction) in (0..).zip(&program.instructions).skip(program.once.start) {
        work_out_with_prints(group, std::slice::from_ref(instruction), values, prints);
        if let Some(column) = program.columns.number(op) {
            values[instruction.value as usize] = load(group, column);
        }
    }
}

/// Makes the first guesses, by extending the plane through the values of three solved neighbours.
fn guess(grid: &Grid, group: &Group<'_>, values: &mut [Values]) {
    let width = group.program.columns.len();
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
    for round in &group.program.rounds {
        values[round.guess as usize].0 = neighbours.map(|cells| {
            let [left, below, corner] = cells.map(|cell| group.stored.get(cell * width + round.column as usize));
            (left + below - corner).clamp(-1.0, 1.0)
        });
    }
}
