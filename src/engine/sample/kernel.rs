//! The inner loops: one draw and one leg for each duel under way, without a branch on the dice.
//!
//! They are separate passes over the lanes because a load must wait for the address of an earlier
//! store. In one loop, each lane's count would hold up the next lane's look-up.

use multiversion::multiversion;

use super::alias::{self, Column, Handle};
use super::slack;

/// Duels under way at once. They are independent, so their memory loads overlap.
pub const LANES: usize = 512;

/// Rows of gauge counts: a power of two above the rounds that are tallied.
pub const GAUGE_ROWS: usize = 32;
/// Columns of gauge counts. The last takes the legs that end no round.
const GAUGE_COLUMNS: usize = 512;
pub const NO_GAUGE: u16 = GAUGE_COLUMNS as u16 - 1;
pub type GaugeCounts = [u64; GAUGE_ROWS * GAUGE_COLUMNS];

/// A stretch of play, which may cover several attacks.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub struct Leg {
    /// The slack that it uses.
    pub uses: u64,
    pub next: Handle,
    pub count: u32,
}

/// What the loops need of each duel.
#[repr(C, align(64))]
pub struct Hot {
    pub draws: [u64; LANES],
    pub slack: [u64; LANES],
    pub table: [Handle; LANES],
    /// The leg that it last drew.
    pub leg: [u32; LANES],
}

/// Picks a leg for each live lane by its draw.
#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2"))]
pub fn draw(hot: &mut Hot, live: usize, columns: &[Column]) {
    for ((leg, &table), &draw) in hot.leg.iter_mut().zip(&hot.table).zip(&hot.draws[..live]) {
        *leg = alias::pick(columns, table, draw);
    }
}

/// Where a leg that starts from this slack counts its gauge. The rounds of slack tell the round, and pick the row.
///
/// The rows of a column lie together. The other way round, the few columns that are common would compete for one set of
/// the processor's cache.
#[inline(always)]
pub fn gauge_cell(slack: u64, column: u16) -> usize {
    usize::from(column) % GAUGE_COLUMNS * GAUGE_ROWS + slack::field(slack, slack::ROUNDS) as usize % GAUGE_ROWS
}

/// Takes the legs that were drawn. `gauge` has each leg's column, and the counts.
#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2"))]
pub fn advance(hot: &mut Hot, live: usize, legs: &mut [Leg], gauge: Option<(&[u16], &mut GaugeCounts)>) {
    if let Some((columns, counts)) = gauge {
        let mut cells = [0; LANES];
        for ((cell, &slack), &leg) in cells.iter_mut().zip(&hot.slack).zip(&hot.leg[..live]) {
            *cell = gauge_cell(slack, columns[leg as usize]) as u16;
        }
        for &cell in &cells[..live] {
            counts[usize::from(cell) % (GAUGE_ROWS * GAUGE_COLUMNS)] += 1;
        }
    }
    for ((slack, table), &leg) in hot.slack.iter_mut().zip(&mut hot.table).zip(&hot.leg[..live]) {
        let leg = &mut legs[leg as usize];
        leg.count += 1;
        *slack -= leg.uses;
        *table = leg.next;
    }
}

/// Lanes are listed this many at a time, whether or not there are so many, since a branch on that would be misjudged.
const BUNCH: usize = 8;

/// The lanes that need a closer look.
pub struct Spent {
    lanes: [u16; LANES + BUNCH],
    len: usize,
}

impl Spent {
    pub fn new() -> Spent {
        Spent { lanes: [0; _], len: 0 }
    }

    /// Lists the lanes whose words have lost one of their `guards`, in order.
    pub fn list(&mut self, words: &[u64], guards: u64) {
        self.len = list_spent(words, guards, &mut self.lanes);
    }

    #[inline(always)]
    pub fn lanes(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.lanes[..self.len].iter().map(|&lane| usize::from(lane) % LANES)
    }
}

#[multiversion(targets(
    "x86_64+avx+avx2+bmi1+bmi2+popcnt+avx512f+avx512bw+avx512dq+avx512vl",
    "x86_64+avx+avx2+bmi1+bmi2+popcnt"
))]
fn list_spent(words: &[u64], guards: u64, spent: &mut [u16; LANES + BUNCH]) -> usize {
    let mut len = 0;
    for (words, first) in words.chunks(64).zip((0..).step_by(64)) {
        let mut lanes =
            (0_u64..).zip(words).fold(0, |lanes, (lane, &word)| lanes | u64::from(word & guards != guards) << lane);
        let end = len + lanes.count_ones() as usize;
        loop {
            for place in &mut spent[len..len + BUNCH] {
                (*place, lanes) = (first + lanes.trailing_zeros() as u16, lanes & lanes.wrapping_sub(1));
            }
            len = end.min(len + BUNCH);
            if lanes == 0 {
                break;
            }
        }
    }
    len
}
