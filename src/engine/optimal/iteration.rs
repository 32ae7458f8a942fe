//! Runs the program for one group of cells, again and again where play can go round in circles.

use std::array::from_fn;

use super::focus::Focus;
use super::group::{Group, work_out};
use super::program::{DISCOUNT, GROUP, Round, Values};
use crate::engine::budget::{Budget, Limit};

/// A matchup is refused if one group of cells takes more operations than this, which is minutes' worth.
const MAX_WORK: usize = 20_000_000_000;

/// Between two whole sweeps there are at most this many hasty ones. More would only follow stale choices.
const HASTY_SWEEPS: usize = 24;

/// Improves the guesses until they hold.
///
/// A guess that overrates a fighter who can stall nearly confirms itself: he stalls, and it shrinks
/// only by the discount in each sweep. The test for a settled guess is finer than that drift, so no
/// such guess passes. Once nothing but the drift is left, the drifting guesses start again from a draw.
pub fn iterate(group: &Group<'_>, values: &mut [Values], focus: &mut Focus, budget: &Budget) -> Result<(), Limit> {
    const PATIENCE: usize = 16;
    let (program, looping) = (group.program, group.program.looping());
    let mut earlier = [f64::INFINITY; GROUP];
    let mut improved = vec![Values::default(); program.rounds.len()];
    for sweep in 1..=MAX_WORK / (looping.len() + 1000) {
        budget.running()?;
        work_out(group, looping, values);
        let (mut largest, mut moving) = ([0.0; GROUP], Vec::new());
        for (&round @ Round { guess, better, .. }, improved) in program.rounds.iter().zip(&mut improved) {
            *improved = values[better as usize];
            moving.extend(any_moves(&values[guess as usize], improved).then_some(round));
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
        for (&Round { guess, .. }, improved) in program.rounds.iter().zip(&improved) {
            let guess = &mut values[guess as usize].0;
            *guess = from_fn(|at| {
                let better = improved.0[at];
                let overrated = drifts[at] && moves(guess[at], better) && better.abs() < guess[at].abs();
                if overrated { 0.0 } else { better }
            });
        }
        hasten(group, moving, values, focus);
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
fn hasten(group: &Group<'_>, mut moving: Vec<Round>, values: &mut [Values], focus: &mut Focus) {
    let (mut focused, mut earlier) = (usize::MAX, f64::INFINITY);
    for _ in 0..HASTY_SWEEPS {
        if moving.len() <= focused / 4 {
            focus.on(moving.iter().map(|round| round.op), group, values);
            focused = moving.len();
        }
        work_out(group, &focus.instructions, values);
        let mut largest = 0.0_f64;
        moving.retain(|&Round { guess, better, .. }| {
            let (old, new) = (values[guess as usize], values[better as usize]);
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
