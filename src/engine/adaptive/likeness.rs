//! How alike two states are, without knowing what they mean.
//!
//! A state shows its fields to a hasher one by one, so they can be read off as a row of numbers. States are the more
//! alike, the less those numbers differ.

use std::hash::{Hash, Hasher};

const LENGTH: usize = 96;

/// A state's fields. Those beyond the row's length are added to earlier ones.
#[derive(Clone, Copy)]
pub struct Traits {
    /// Each has 128 added, so that numbers on both sides of 0 stay close.
    fields: [u8; LENGTH],
    /// States with different counts are of different shapes, and their fields do not line up.
    pub count: usize,
}

impl Traits {
    pub fn of(state: &impl Hash) -> Traits {
        let mut traits = Traits { fields: [128; LENGTH], count: 0 };
        state.hash(&mut traits);
        traits
    }

    #[inline]
    fn push(&mut self, field: i64) {
        let place = &mut self.fields[self.count % LENGTH];
        *place = place.wrapping_add(field.clamp(-128, 127) as u8);
        self.count += 1;
    }

    #[inline]
    pub fn distance(&self, other: &Traits) -> u32 {
        self.fields.iter().zip(&other.fields).map(|(&mine, &his)| u32::from(mine.abs_diff(his))).sum()
    }
}

/// Wide unsigned numbers are most likely several small ones packed together, and are read byte by byte.
impl Hasher for Traits {
    fn finish(&self) -> u64 {
        self.count as u64
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.push((byte as i8).into()));
    }

    #[inline]
    fn write_i16(&mut self, field: i16) {
        self.push(field.into());
    }

    #[inline]
    fn write_i32(&mut self, field: i32) {
        self.push(field.into());
    }

    #[inline]
    fn write_isize(&mut self, field: isize) {
        self.push(field as i64);
    }

    #[inline]
    fn write_usize(&mut self, field: usize) {
        self.push(field as i64);
    }
}

/// Known states, each with something to copy from it.
pub struct Examples<T>(pub Vec<(Traits, T)>);

impl<T> Default for Examples<T> {
    fn default() -> Self {
        Examples(Vec::new())
    }
}

impl<T: Copy> Examples<T> {
    /// Of equally near ones it gives the first.
    pub fn nearest(&self, traits: &Traits) -> Option<T> {
        self.nearest_from(0, traits).map(|(_, found)| found)
    }

    /// The nearest of those from a place on, with its distance.
    pub fn nearest_from(&self, place: usize, traits: &Traits) -> Option<(u32, T)> {
        let measured = self.0[place..].iter().map(|(other, found)| (traits.distance(other), *found));
        measured.min_by_key(|&(distance, _)| distance)
    }
}
