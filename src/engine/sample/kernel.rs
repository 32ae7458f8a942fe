//! The inner loops: one draw and one leg for each duel under way, without a branch on the dice.
//!
//! They are separate passes over the lanes because a load may have to wait for the address of an earlier
//! store. In one loop, each lane's count would hold up the next lane's look-up.

use multiversion::multiversion;

use super::alias::{self, Column, Handle};
use super::slack;
use super::streams::STREAMS;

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
    /// How often it was taken, in units of [`Leg::ONCE`], and below that its column of the gauge counts.
    tally: u32,
}

impl Leg {
    const ONCE: u32 = GAUGE_COLUMNS as u32;
    /// Its count must be taken before it passes this.
    pub const MAX_COUNT: u32 = u32::MAX / Leg::ONCE;

    pub fn new(uses: u64, next: Handle, gauge: u16) -> Leg {
        Leg { uses, next, tally: gauge.into() }
    }

    #[inline(always)]
    pub fn gauge(&self) -> u16 {
        (self.tally % Leg::ONCE) as u16
    }

    /// It was drawn, but not played to its end.
    #[inline(always)]
    pub fn uncount(&mut self) {
        self.tally -= Leg::ONCE;
    }

    /// Gives its count, and sets that to 0.
    pub fn take_count(&mut self) -> u32 {
        let count = self.tally / Leg::ONCE;
        self.tally %= Leg::ONCE;
        count
    }
}

/// What the loops need of each duel.
#[repr(C, align(64))]
pub struct Hot {
    pub draws: [u64; LANES],
    pub slack: [u64; LANES],
    pub table: [Handle; LANES],
    /// The leg that it last drew.
    pub leg: [u32; LANES],
    /// The column in which that draw fell.
    column: [Column; LANES],
}

impl Hot {
    pub fn new() -> Hot {
        Hot { draws: [0; _], slack: [0; _], table: [0; _], leg: [0; _], column: [Column::default(); _] }
    }
}

/// The loops that check no index work on so many lanes at a time, which spares them most of their counting.
const STRIDE: usize = 8;

#[inline(always)]
fn for_each_lane(live: usize, mut work: impl FnMut(usize)) {
    let strides = live.min(LANES) / STRIDE;
    (0..strides).for_each(|stride| (0..STRIDE).for_each(|lane| work(stride * STRIDE + lane)));
    (strides * STRIDE..live.min(LANES)).for_each(work);
}

/// Picks a leg for each live lane by its draw. Only the look-ups go lane by lane, and the rest in vector registers.
///
/// # Safety
///
/// Each live lane's table must be among the `columns`.
#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx+avx2+bmi1+bmi2"))]
pub unsafe fn draw(hot: &mut Hot, live: usize, columns: &[Column]) {
    let Hot { draws, table, leg, column, .. } = hot;
    let packed = live.next_multiple_of(STREAMS).min(LANES);
    for lane in 0..packed {
        leg[lane] = alias::column_of(table[lane], draws[lane]) as u32;
    }
    // SAFETY: a table has a column for every draw.
    for_each_lane(live, |lane| column[lane] = *unsafe { columns.get_unchecked(leg[lane] as usize) });
    for lane in 0..packed {
        leg[lane] = column[lane].outcome(leg[lane], draws[lane]);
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

/// Takes the legs that were drawn, and counts the `gauge` if there is one.
///
/// # Safety
///
/// They must have been drawn from the columns whose `legs` these are.
#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2"))]
pub unsafe fn advance(hot: &mut Hot, live: usize, legs: &mut [Leg], gauge: Option<&mut GaugeCounts>) {
    let mut take = |lane: usize| {
        // SAFETY: there is a leg for each column.
        let leg = unsafe { legs.get_unchecked_mut(hot.leg[lane] as usize) };
        let cell = gauge_cell(hot.slack[lane], leg.gauge()) as u16;
        leg.tally += Leg::ONCE;
        hot.slack[lane] -= leg.uses;
        hot.table[lane] = leg.next;
        cell
    };
    let Some(counts) = gauge else { return for_each_lane(live, |lane| _ = take(lane)) };
    let mut cells = [0; LANES];
    for_each_lane(live, |lane| cells[lane] = take(lane));
    for_each_lane(live, |lane| counts[usize::from(cells[lane]) % counts.len()] += 1);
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
