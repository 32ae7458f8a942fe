//! Dents to whole planes, which are put off until all that lead to one plane can be added in one sum.
//!
//! Adding each at once would read and write that plane once for every total of the damage dice.

use std::collections::VecDeque;
use std::ops::Range;

use multiversion::multiversion;
use smallvec::SmallVec;

use super::flows::Flow;
use super::piles::Piles;
use super::plane::{Fall, Plane};
use super::spread::dented;
use crate::duel::{Counter, Counters};
use crate::engine::budget::Limit;

/// No more planes than this are held back.
const MOST: usize = 64;

/// A flow that dents a plane down to some armour.
struct Dent {
    flow: Flow,
    share: f64,
    /// The armour of the plane, and its lines that are worth keeping.
    from: usize,
    lines: Range<usize>,
}

/// It serves one run of planes, whose armour falls on one side and is the same on the other.
#[derive(Default)]
pub struct Dents {
    /// By the armour that is left.
    waiting: Vec<Vec<Dent>>,
    /// The planes that they come from, by falling armour: that armour, and the lowest that is left of it.
    planes: VecDeque<(usize, usize, Plane)>,
    /// The lowest that is left of the plane in hand, if any of its dents wait.
    lowest: Option<usize>,
}

#[multiversion(targets("x86_64+avx+avx2+avx512f", "x86_64+avx+avx2"))]
fn add_all(to: &mut Plane, from: &[(f64, &Plane)], lines: Range<usize>) {
    to.add_all(from, lines);
}

impl Dents {
    pub fn has_room(&self) -> bool {
        self.planes.len() < MOST
    }

    /// Puts off a flow from these lines of the plane in hand, which has this armour.
    pub fn put_off(&mut self, flow: Flow, falls: &[Fall], from: usize, lines: &Range<usize>) {
        if self.waiting.len() < from {
            self.waiting.resize_with(from, Vec::new);
        }
        for (left, share) in dented(falls, from) {
            self.waiting[left].push(Dent { flow, share, from, lines: lines.clone() });
            self.lowest = Some(self.lowest.map_or(left, |lowest| lowest.min(left)));
        }
    }

    /// Takes the plane in hand, if there is one, and adds the dents that lead to its armour. `counters` have that.
    pub fn settle(
        &mut self,
        plane: Option<Plane>,
        (counter, counters): (Counter, &Counters),
        piles: &mut Piles,
    ) -> Result<(), Limit> {
        let armor = counters.0[counter.index()] as usize;
        match (plane, self.lowest.take()) {
            (Some(plane), Some(lowest)) => self.planes.push_back((armor, lowest, plane)),
            (plane, _) => plane.into_iter().for_each(|plane| piles.give_back(plane)),
        }
        let Some(dents) = self.waiting.get_mut(armor) else { return Ok(()) };
        while let Some(&Dent { flow, ref lines, .. }) = dents.first() {
            let (mut lines, mut from) = (lines.clone(), SmallVec::<[_; 32]>::new());
            for dent in dents.extract_if(.., |dent| dent.flow == flow) {
                lines = lines.start.min(dent.lines.start)..lines.end.max(dent.lines.end);
                from.push((dent.share, &self.planes[self.planes.partition_point(|held| held.0 > dent.from)].2));
            }
            add_all(piles.after(&flow, counters)?, &from, lines);
        }
        while let Some((.., plane)) = self.planes.pop_front_if(|held| held.1 >= armor) {
            piles.give_back(plane);
        }
        Ok(())
    }
}
