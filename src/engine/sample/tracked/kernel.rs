//! The inner loops: one draw and one edge for each duel under way, without a branch on the dice.
//!
//! The loops are short, so that the processor can wait for the cache in many lanes at once. They check no index, which
//! makes a whole run about a tenth quicker. A debug build still does.

use std::hint::assert_unchecked;

use multiversion::multiversion;
use multiversion::target::match_target;

use super::word::{CLASS_BITS, Keying};
use crate::engine::sample::alias::{self, Column, Handle};
use crate::engine::sample::kernel::LANES;

/// Keys are made for a multiple of this many lanes, which spares the loop its last odd ones.
const PACK: usize = 16;

/// Where the rows of a core lie among all rows, and the bits of a key that pick one of them.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Core {
    pub mask: u64,
    pub first: usize,
}

/// A row's table, and where its targets begin among all.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(8))]
pub struct Row {
    pub table: Handle,
    pub targets: u32,
}

/// An edge in a table.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Step {
    /// What it subtracts from the word.
    pub uses: u64,
    pub count: u32,
    /// Which of its row's targets it leads to.
    pub target: u16,
    /// Whether it lies in the duel's first turn.
    pub opening: bool,
}

/// A duel's core in the lower half, and its slates in the upper.
pub type Spot = u64;

/// What a step adds to a duel's spot. So where a row is missing, a target of 0 leaves the duel as it was.
pub type Target = u64;

#[inline(always)]
pub fn core_of(spot: Spot) -> u32 {
    spot as u32
}

#[inline(always)]
pub fn slates_of(spot: Spot) -> u64 {
    spot >> u32::BITS << u32::BITS
}

/// What the loops need of each duel.
#[repr(C, align(64))]
pub struct Hot {
    pub draws: [u64; LANES],
    pub words: [u64; LANES],
    pub keys: [u64; LANES],
    pub spots: [Spot; LANES],
    /// The step that it last drew, and where the targets of that step's row begin.
    pub steps: [u32; LANES],
    pub targets: [u32; LANES],
}

/// The bits of a key that a mask picks, moved together.
#[inline(always)]
pub fn gathered(key: u64, mut mask: u64) -> u64 {
    let (mut bits, mut at) = (0, 0);
    while mask != 0 {
        let (start, length) = (mask.trailing_zeros(), (mask >> mask.trailing_zeros()).trailing_ones());
        let run = u64::MAX >> (u64::BITS - length);
        (bits, at, mask) = (bits | (key >> start & run) << at, at + length, mask ^ run << start);
    }
    bits
}

/// Finds the row of each live lane, and picks one of its steps by the lane's draw.
///
/// # Safety
///
/// Each live lane's core must be among the `cores`, each of which has its `rows`, each of which has its `columns`.
#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2"))]
pub unsafe fn draw(hot: &mut Hot, live: usize, cores: &[Core], rows: &[Row], columns: &[Column]) {
    for (lane, &key) in hot.keys[..live].iter().enumerate() {
        // SAFETY: the caller vouches for the core.
        let Core { mask, first } = *unsafe { cores.get_unchecked(core_of(hot.spots[lane]) as usize) };
        #[allow(unused_unsafe, reason = "not every copy of this function that `multiversion` makes needs it")]
        let picked = match_target! {
            // SAFETY: this version runs only where the processor has BMI2. It does in one instruction what `gathered` does.
            "x86_64+bmi2" => unsafe { std::arch::x86_64::_pext_u64(key, mask) },
            _ => gathered(key, mask),
        };
        // SAFETY: a core has a row for all that its mask can pick.
        let Row { table, targets } = *unsafe { rows.get_unchecked(first + picked as usize) };
        (hot.steps[lane], hot.targets[lane]) = (table, targets);
    }
    // For the moment, each lane's step is its table.
    for (step, &draw) in hot.steps.iter_mut().zip(&hot.draws[..live]) {
        // SAFETY: a table has a column for every draw.
        unsafe { assert_unchecked(alias::column_of(*step, draw) < columns.len()) };
        *step = alias::pick(columns, *step, draw);
    }
}

/// Takes the steps that were drawn.
///
/// # Safety
///
/// They must have been drawn from the rows whose `steps` and `targets` these are.
#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2"))]
pub unsafe fn advance(hot: &mut Hot, live: usize, steps: &mut [Step], targets: &[Target]) {
    let lanes = hot.words.iter_mut().zip(&mut hot.spots).zip(&hot.targets);
    for (((word, spot), &first), &step) in lanes.zip(&hot.steps[..live]) {
        // SAFETY: there is a step for each column.
        let step = unsafe { steps.get_unchecked_mut(step as usize) };
        step.count += 1;
        *word = word.wrapping_sub(step.uses);
        // SAFETY: a step names one of its row's targets.
        *spot = spot.wrapping_add(*unsafe { targets.get_unchecked(first as usize + usize::from(step.target)) });
    }
}

#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx+avx2+bmi1+bmi2"))]
pub fn make_keys(hot: &mut Hot, live: usize, &Keying { kept, ref levels, guards }: &Keying) {
    let met = |word: u64, level: u64| word.wrapping_sub(level) & guards;
    let (keys, words) = (&mut hot.keys[..live.next_multiple_of(PACK)], &hot.words);
    let (&[first, second], others) = levels.split_first().expect("there is a pair of levels");
    for ((key, &word), &spot) in keys.iter_mut().zip(words).zip(&hot.spots) {
        *key = (word & kept) + slates_of(spot) + (met(word, first) >> CLASS_BITS) + (met(word, second) >> CLASS_BITS);
    }
    for &[first, second] in others {
        for (key, &word) in keys.iter_mut().zip(words) {
            *key += (met(word, first) >> CLASS_BITS) + (met(word, second) >> CLASS_BITS);
        }
    }
}
