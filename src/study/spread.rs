//! Picks a few of many, where there is no time for all.

/// At most `most` of some items, evenly spread.
pub fn spread<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    (0..count).map(|step| items[(2 * step + 1) * items.len() / (2 * count)].clone()).collect()
}

/// The place of the one halfway through so many, or just before halfway.
pub fn middle(count: usize) -> usize {
    (count - 1) / 2
}
