//! How far a duel may run before it needs a closer look, packed into one word.
//!
//! There is a field for each counter and one for rounds, each under a guard bit. Subtracting what a
//! stretch of play uses clears a guard exactly when that field runs out, so one test covers deaths,
//! broken armour, a tactic's thresholds and the round limit.

/// The fields are the four counters, and then the rounds.
const FIELDS: usize = 5;
pub const ROUNDS: usize = 4;

const BITS: usize = 12;
/// A counter with more slack than this merely gets a closer look early.
pub const MAX: i32 = (1 << (BITS - 1)) - 1;

/// A use that always spends the slack. A halving or a healing has it, and so does a duel's end by other means than damage.
pub const ALWAYS: u64 = 1 << (FIELDS * BITS);
/// A use that marks a leg whose next table is not known yet. It is given back once the leg is linked,
/// so that what has been built so far never changes a duel.
pub const UNLINKED: u64 = ALWAYS << 2;

const FIELD_GUARDS: u64 = 0x800_800_800_800_800;
pub const GUARDS: u64 = FIELD_GUARDS | ALWAYS << 1 | UNLINKED << 1;

/// An amount up to [`MAX`], in its field.
#[inline(always)]
pub fn placed(field: usize, amount: u32) -> u64 {
    u64::from(amount) << (field * BITS)
}

/// The use of `amount` of one field.
pub fn using(field: usize, amount: i32) -> u64 {
    if amount > MAX { ALWAYS } else { placed(field, amount as u32) }
}

/// Two uses in a row, the first of which is not [`ALWAYS`].
pub fn both(first: u64, second: u64) -> u64 {
    let sum = first + second;
    if sum & FIELD_GUARDS == 0 { sum } else { ALWAYS }
}

pub fn field(slack: u64, field: usize) -> i32 {
    (slack >> (field * BITS)) as i32 & MAX
}

/// Whether any field has run out.
pub fn is_spent(slack: u64) -> bool {
    slack & GUARDS != GUARDS
}
