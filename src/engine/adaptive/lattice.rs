//! The few values of each counter at which adaptive play works out what a position is worth.
//!
//! Between them, worth is taken to change evenly. So the work does not grow with health.

use std::array::from_fn;

use smallvec::{SmallVec, smallvec};

use crate::duel::{Counter, Counters, Side, Vital};

/// The most cells that a lattice has.
pub const MOST_CELLS: usize = 256;

pub const LANES: usize = 8;
/// The worth in as many cells as the processor takes at once.
pub type Lanes = [f32; LANES];

/// Rows are worked on in strips that stay in the processor's registers. These two widths fit the usual lattices.
pub const NARROW: usize = 5;
pub const WIDE: usize = 8;

/// A set of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cells([u64; MOST_CELLS / 64]);

impl Cells {
    pub fn and(self, other: Cells) -> Cells {
        Cells(from_fn(|at| self.0[at] & other.0[at]))
    }

    pub fn or(self, other: Cells) -> Cells {
        Cells(from_fn(|at| self.0[at] | other.0[at]))
    }

    pub fn without(self, other: Cells) -> Cells {
        Cells(from_fn(|at| self.0[at] & !other.0[at]))
    }

    pub fn has(&self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 == 1
    }

    pub fn first(&self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }
}

/// The cells around some counters, each with its weight.
pub type Corners = SmallVec<[(usize, f32); 16]>;

pub struct Lattice {
    /// By counter, from the lowest.
    pub points: [Vec<i32>; 4],
    pub strides: [usize; 4],
    /// The counters of each cell.
    pub cells: Vec<Counters>,
    pub all: Cells,
}

/// So many numbers from 1 to `full`, or all of them if there are no more. They lie closer together near 1, where one
/// blow changes most.
pub fn spaced(full: i32, count: usize) -> Vec<i32> {
    let last = (count as i32).min(full) - 1;
    let point = |at: i32| {
        let share = f64::from(at) / f64::from(last.max(1));
        1 + at + (f64::from(full - 1 - last) * share * (0.4 + 0.6 * share)).round() as i32
    };
    (0..=last).map(point).collect()
}

impl Lattice {
    /// `healths` is how many points each health gets, by how many of the two wear armour.
    pub fn new(full: Counters, healths: [usize; 3]) -> Lattice {
        let armored = Side::BOTH.iter().filter(|&&side| full.armor(side) > 0).count();
        let points = Counter::ALL.map(|counter| match (counter.vital(), full.0[counter.index()]) {
            (Vital::Health, full) => spaced(full, healths[armored]),
            (Vital::Armor, 0) => vec![0],
            (Vital::Armor, 1) => vec![0, 1],
            // The last point of armour still stops a whole blow.
            (Vital::Armor, full) => vec![0, 1, full],
        });
        let (mut strides, mut count) = ([0; 4], 1);
        for axis in [3, 2, 1, 0] {
            strides[axis] = count;
            count *= points[axis].len();
        }
        let counters = |cell: usize| Counters(from_fn(|axis| points[axis][cell / strides[axis] % points[axis].len()]));
        let cells = (0..count).map(counters).collect();
        let mut lattice = Lattice { points, strides, cells, all: Cells::default() };
        lattice.all = lattice.such_that(|_| true);
        lattice
    }

    /// How many [`Lanes`] hold a worth for each cell. It is a whole number of strips.
    pub fn row_width(&self) -> usize {
        let least = self.cells.len().div_ceil(LANES);
        least.next_multiple_of(NARROW).min(least.next_multiple_of(WIDE))
    }

    pub fn such_that(&self, holds: impl Fn(&Counters) -> bool) -> Cells {
        let mut cells = Cells::default();
        for (cell, counters) in self.cells.iter().enumerate() {
            cells.0[cell / 64] |= u64::from(holds(counters)) << (cell % 64);
        }
        cells
    }

    /// The point at or below a counter's value, and how far it is from there to the next, as a share.
    pub fn between(&self, axis: usize, value: i32) -> (usize, f32) {
        let points = &self.points[axis];
        let below = points.iter().rposition(|&point| point <= value).unwrap_or(0);
        let share = |&above: &i32| (value - points[below]).max(0) as f32 / (above - points[below]) as f32;
        (below, points.get(below + 1).map_or(0.0, share))
    }

    pub fn corners(&self, counters: &Counters) -> Corners {
        let mut corners: Corners = smallvec![(0, 1.0)];
        for (axis, stride) in self.strides.into_iter().enumerate().filter(|&(axis, _)| self.points[axis].len() > 1) {
            let (below, share) = self.between(axis, counters.0[axis]);
            for at in 0..corners.len() {
                let (cell, weight) = corners[at];
                corners[at] = (cell + below * stride, weight * (1.0 - share));
                if share > 0.0 {
                    corners.push((cell + (below + 1) * stride, weight * share));
                }
            }
        }
        corners
    }
}
