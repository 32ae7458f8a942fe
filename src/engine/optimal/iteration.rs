//! Runs the program for one group of cells, again and again where play can go round in circles.

use std::array::from_fn;

use multiversion::multiversion;

use super::focus::Focus;
use super::program::{DISCOUNT, GROUP, OpId, Program, Stored, Values};
use crate::duel::Counters;
use crate::engine::budget::{Budget, Limit};

/// A matchup is refused if one group of cells takes more operations than this, which is minutes' worth.
const MAX_WORK: usize = 20_000_000_000;

/// Between two whole sweeps there are at most this many hasty ones. More would only follow stale choices.
const HASTY_SWEEPS: usize = 24;

/// The cells that are being solved.
pub struct Group {
    pub counters: [Counters; GROUP],
    pub cells: [usize; GROUP],
    /// For each harm and cell, where the stored values start for the cell that it leads to.
    pub rows: Vec<[usize; GROUP]>,
}

/// Improves the guesses until they hold.
///
/// A guess that overrates a fighter who can stall nearly confirms itself: he stalls, and it shrinks
/// only by the discount in each sweep. The test for a settled guess is finer than that drift, so no
/// such guess passes. Once nothing but the drift is left, the drifting guesses start again from a draw.
pub fn iterate(
    program: &Program,
    looping: &[OpId],
    group: &Group,
    stored: &Stored,
    (values, focus): (&mut [Values], &mut Focus),
    budget: &Budget,
) -> Result<(), Limit> {
    const PATIENCE: usize = 16;
    let mut earlier = [f64::INFINITY; GROUP];
    let mut improved = vec![Values::default(); program.rounds.len()];
    for sweep in 1..=MAX_WORK / (looping.len() + 1000) {
        budget.running()?;
        run(program, looping, group, stored, values);
        let (mut largest, mut moving) = ([0.0; GROUP], Vec::new());
        for (&(guess, op), improved) in program.rounds.iter().zip(&mut improved) {
            *improved = values[op as usize];
            moving.extend(any_moves(&values[guess as usize], improved).then_some((guess, op)));
            for (at, largest) in largest.iter_mut().enumerate() {
                let (guess, better) = (values[guess as usize].0[at], improved.0[at]);
                *largest = (better - guess).abs().max(*largest);
            }
        }
        if moving.is_empty() {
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
        hasten(program, moving, group, stored, (values, focus));
    }
    Err(Limit::Time)
}

fn moves(guess: f64, better: f64) -> bool {
    (better - guess).abs() > DISCOUNT / 8.0 * guess.abs() + 1e-14
}

fn any_moves(guess: &Values, better: &Values) -> bool {
    guess.0.iter().zip(better.0).fold(false, |any, (&guess, better)| any | moves(guess, better))
}

/// Improves the guesses that are `moving` for a while, as if all other guesses and all choices were settled.
///
/// That takes a small part of the operations. It proves nothing, so a whole sweep must follow.
fn hasten(
    program: &Program,
    mut moving: Vec<(OpId, OpId)>,
    group: &Group,
    stored: &Stored,
    (values, focus): (&mut [Values], &mut Focus),
) {
    let (mut focused, mut earlier) = (usize::MAX, f64::INFINITY);
    for _ in 0..HASTY_SWEEPS {
        if moving.len() <= focused / 4 {
            focus.on(moving.iter().map(|&(_, op)| op), program, &group.cells, values);
            focused = moving.len();
        }
        run(program, &focus.ops, group, stored, values);
        let mut largest = 0.0_f64;
        moving.retain(|&(guess, op)| {
            let (old, new) = (values[guess as usize], values[op as usize]);
            values[guess as usize] = new;
            largest = old.0.iter().zip(new.0).fold(largest, |largest, (old, new)| largest.max((new - old).abs()));
            any_moves(&old, &new)
        });
        // Mere drift is left to the caller.
        if moving.is_empty() || (largest < 2.0 * DISCOUNT && largest > 0.99 * earlier) {
            return;
        }
        earlier = largest;
    }
}

#[multiversion(targets("x86_64+avx+avx2+avx512f", "x86_64+avx+avx2"))]
pub fn run(program: &Program, ops: &[OpId], group: &Group, stored: &Stored, values: &mut [Values]) {
    for &op in ops {
        let stored = |harm: u32, column: usize| group.rows[harm as usize].map(|row| stored.get(row + column));
        values[op as usize].0 = program.value(op, (&group.cells, &group.counters), |op| values[op as usize].0, stored);
    }
}
