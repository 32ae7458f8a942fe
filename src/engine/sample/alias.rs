//! Alias tables: any of many outcomes from one draw and one look-up.
//! `rand`'s own do not let many tables share one array, as the kernel needs.

use std::hint::select_unpredictable;

use rand::Rng;

/// Names a table. The high bits are its first column, and the low six say how far a draw is shifted
/// right to pick one of its columns.
pub type Handle = u32;

/// A draw that falls here picks this column's own outcome if its low half is below the threshold.
///
/// It is one word, the threshold below the alias, so that the kernel can move it and take it apart as one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Column(u64);

impl Column {
    fn new(threshold: u32, alias: usize) -> Column {
        Column((alias as u64) << u32::BITS | u64::from(threshold))
    }

    #[inline(always)]
    fn threshold(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    fn alias(self) -> u32 {
        (self.0 >> u32::BITS) as u32
    }

    /// `own` is its place among the columns.
    #[inline(always)]
    pub fn outcome(self, own: u32, draw: u64) -> u32 {
        select_unpredictable((draw as u32) < self.threshold(), own, self.alias())
    }
}

#[inline(always)]
pub fn start_of(table: Handle) -> usize {
    table as usize >> 6
}

#[inline(always)]
pub fn column_of(table: Handle, draw: u64) -> usize {
    start_of(table) + draw.wrapping_shr(table) as usize
}

/// The index in `columns` of the outcome.
#[inline(always)]
pub fn pick(columns: &[Column], table: Handle, draw: u64) -> u32 {
    let column = column_of(table, draw);
    columns[column].outcome(column as u32, draw)
}

/// Appends a table whose first outcomes have these probabilities; the rest, up to a power of two, never come.
/// It is Vose's method in whole numbers, so the odds add up to exactly 1.
pub fn append(columns: &mut Vec<Column>, probabilities: &[f64]) -> Handle {
    const FULL: u64 = 1 << 32;
    let (start, size) = (columns.len(), probabilities.len().next_power_of_two().max(2));
    let whole = size as u64 * FULL;
    let mut weights = Vec::with_capacity(size);
    // The processor has an instruction for a signed number, and none for an unsigned one.
    weights.extend(probabilities.iter().map(|probability| (probability * whole as f64 + 0.5) as i64 as u64));
    let heaviest = (0..weights.len()).max_by_key(|&at| weights[at]).expect("a table has an outcome");
    weights[heaviest] = weights[heaviest] + whole - weights.iter().sum::<u64>();
    weights.resize(size, 0);

    columns.extend((start..start + size).map(|own| Column::new(0, own)));
    // Two stacks in one list: the light columns below `light`, and the heavy ones from `heavy` on.
    let (mut stacks, mut light, mut heavy) = (vec![0; size], 0, size);
    for (at, &weight) in weights.iter().enumerate() {
        (stacks[light], stacks[heavy - 1]) = (at, at);
        (light, heavy) = (light + usize::from(weight < FULL), heavy - usize::from(weight >= FULL));
    }
    while light > 0 && heavy < size {
        let (column, donor) = (stacks[light - 1], stacks[heavy]);
        columns[start + column] = Column::new(weights[column] as u32, start + donor);
        weights[donor] -= FULL - weights[column];
        // A donor who has become light takes the place of the column that he filled.
        let is_spent = usize::from(weights[donor] < FULL);
        stacks[light - 1] = donor;
        (light, heavy) = (light - 1 + is_spent, heavy + is_spent);
    }
    (start as u32) << 6 | (u64::BITS - size.ilog2())
}

/// A few outcomes, with a table of their own.
pub struct Lot<T> {
    pub outcomes: Vec<T>,
    columns: Vec<Column>,
    table: Handle,
}

impl<T: Copy> Lot<T> {
    pub fn new(odds: impl IntoIterator<Item = (T, f64)>) -> Lot<T> {
        let (outcomes, probabilities): (Vec<T>, Vec<f64>) = odds.into_iter().unzip();
        let mut columns = Vec::new();
        Lot { table: append(&mut columns, &probabilities), outcomes, columns }
    }

    /// Its outcome, if it has but one.
    #[inline(always)]
    pub fn only(&self) -> Option<T> {
        if let [only] = self.outcomes[..] { Some(only) } else { None }
    }

    #[inline(always)]
    pub fn draw(&self, rng: &mut impl Rng) -> T {
        self.outcomes[pick(&self.columns, self.table, rng.next_u64()) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_gives_back_its_odds() {
        let odds = [0.5, 0.3, 0.199_999_9, 1e-7, 1e-15];
        let mut columns = Vec::new();
        append(&mut columns, &odds);
        let mut found = [0.0; 8];
        for (at, column) in columns.iter().enumerate() {
            let own = f64::from(column.threshold()) / 2_f64.powi(32);
            found[at] += own / 8.0;
            found[column.alias() as usize] += (1.0 - own) / 8.0;
        }
        assert!(odds.iter().zip(found).all(|(wanted, found)| (wanted - found).abs() < 1e-10));
        assert_eq!(found[5..], [0.0; 3]);
    }
}
