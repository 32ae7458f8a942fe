//! The inner loop: one draw and one leg for each duel under way, without a branch on the dice.

use std::hint::select_unpredictable;

use multiversion::multiversion;

use super::slack;

/// Duels under way at once. They are independent, so their memory loads overlap.
pub const LANES: usize = 256;

/// Rows of gauge counts: a power of two above the rounds that are tallied.
pub const GAUGE_ROWS: usize = 32;
/// Columns of gauge counts. The last takes the legs that end no round.
pub const GAUGE_COLUMNS: usize = 512;
pub const NO_GAUGE: u32 = GAUGE_COLUMNS as u32 - 1;
pub type GaugeCounts = [u64; GAUGE_ROWS * GAUGE_COLUMNS];

/// A table of legs: where it starts, and in the low six bits the shift that makes a column of a draw.
pub type Handle = u32;

pub fn handle(start: usize, columns: usize) -> Handle {
    (start as u32) << 6 | (u64::BITS - columns.ilog2())
}

pub fn start_of(handle: Handle) -> usize {
    handle as usize >> 6
}

/// A stretch of play, which may cover several attacks, and its column of an alias table.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct Leg {
    /// The slack that it uses.
    pub uses: u64,
    pub count: u64,
    pub next: Handle,
    /// A draw in this column takes this leg if its low half is below the threshold, and else the alias.
    pub threshold: u32,
    pub alias: u32,
    pub gauge_column: u32,
}

/// What the loop needs of each duel.
pub struct Hot {
    pub slack: [u64; LANES],
    pub table: [Handle; LANES],
    /// The lanes whose slack is spent, each above the leg that it took.
    pub spent: [u64; LANES],
}

/// Where a leg that starts from this slack counts its gauge. The row is the rounds of slack left.
pub fn gauge_cell(slack: u64, leg: &Leg) -> usize {
    slack::field(slack, slack::ROUNDS) as usize % GAUGE_ROWS * GAUGE_COLUMNS + leg.gauge_column as usize % GAUGE_COLUMNS
}

/// Moves a lane on by one leg for each draw. Returns how many of them are listed as spent.
#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2"))]
pub fn advance<const GAUGE: bool>(hot: &mut Hot, draws: &[u64], legs: &mut [Leg], gauge: &mut GaugeCounts) -> usize {
    let mut spent = 0;
    for (lane, ((slack, table), &draw)) in hot.slack.iter_mut().zip(&mut hot.table).zip(draws).enumerate() {
        let column = start_of(*table) + draw.wrapping_shr(*table) as usize;
        let Leg { threshold, alias, .. } = legs[column];
        let taken = select_unpredictable((draw as u32) < threshold, column, alias as usize);
        let leg = &mut legs[taken];
        leg.count += 1;
        if GAUGE {
            gauge[gauge_cell(*slack, leg)] += 1;
        }
        *slack -= leg.uses;
        *table = leg.next;
        hot.spent[spent % LANES] = (lane << 32 | taken) as u64;
        spent += usize::from(slack::is_spent(*slack));
    }
    spent
}
