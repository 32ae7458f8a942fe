//! What a roll of damage does to the cells of the lattice.

use std::collections::BTreeMap;

use super::lattice::{LANES, Lanes, Lattice};
use crate::duel::{Counter, Harm, Vital};
use crate::engine::optimal::sign;

/// A harm moves play along one counter, which is the same distance along the row from any cell. So the worth before it
/// is the sum of a few shifted copies of the row after it, each weighted cell by cell.
pub struct Spread {
    /// For each cell, the worth that comes of blows that end the duel.
    pub fatal: Vec<Lanes>,
    /// Each distance, with the probability that play goes so far from each cell.
    pub shifts: Vec<(isize, Vec<Lanes>)>,
}

impl Spread {
    pub fn bytes(&self) -> u64 {
        ((1 + self.shifts.len()) * size_of_val(&self.fatal[..])) as u64
    }

    pub fn new(lattice: &Lattice, counter: Counter, harms: impl Iterator<Item = (Harm, f32)> + Clone) -> Spread {
        let axis = counter.index();
        let (points, stride) = (&lattice.points[axis], lattice.strides[axis]);
        let blank = || vec![[0.0; LANES]; lattice.row_width()];
        let (mut fatal, mut shifts) = (blank(), BTreeMap::new());
        for (before, &value) in points.iter().enumerate() {
            let (mut ending, mut shares) = (0.0, vec![0.0; points.len() + 1]);
            for (harm, probability) in harms.clone() {
                let left = harm.leaves(value);
                if left == 0 && counter.vital() == Vital::Health {
                    ending -= sign(counter.side()) as f32 * probability;
                } else {
                    let (below, share) = lattice.between(axis, left);
                    shares[below] += probability * (1.0 - share);
                    shares[below + 1] += probability * share;
                }
            }
            let set = |row: &mut Vec<Lanes>, to: f32| {
                let blocks = row.as_flattened_mut()[..lattice.cells.len()].chunks_exact_mut(stride * points.len());
                blocks.for_each(|block| block[before * stride..][..stride].fill(to));
            };
            set(&mut fatal, ending);
            for (after, share) in shares.into_iter().enumerate().filter(|&(_, share)| share > 0.0) {
                set(shifts.entry((after as isize - before as isize) * stride as isize).or_insert_with(blank), share);
            }
        }
        Spread { fatal, shifts: shifts.into_iter().collect() }
    }
}
