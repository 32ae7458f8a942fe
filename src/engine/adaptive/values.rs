//! A net of spots, and what each is worth in every cell of the lattice. Worth runs from -1 (B wins) to 1 (A wins).
//!
//! Nothing here knows what a spot stands for.

use std::array::from_fn;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::lattice::{Cells, Corners, LANES, Lanes, Lattice};
use super::spread::Spread;
use crate::duel::{Action, Counters, Side};
use crate::engine::budget::list_bytes;
use crate::engine::optimal::sign;

pub type SpotId = u32;
/// Actions, each with its worth.
pub type Options = SmallVec<[(Action, f32); 16]>;

#[derive(Clone, Debug)]
pub enum Spot {
    /// The duel is over, or the spot has yet to be filled in.
    Fixed,
    /// A round begins, and is worth what another spot is. Play can come back to a spot only through one of these.
    Round(SpotId),
    /// A counter changes, by one of [`Net::spreads`].
    Hurt { spread: u32, to: SpotId },
    /// Dice and scripts settle what happens. Its arms add up.
    Chance(Range<u32>),
    /// This side takes the best arm.
    Decision(Side, Range<u32>),
}

/// One action, in the cells where it is played the same way.
#[derive(Clone, Debug)]
pub struct Arm {
    pub action: Option<Action>,
    /// One of [`Net::masks`]. The first has every cell.
    pub mask: u32,
    pub terms: Range<u32>,
    /// How much of the play through its spot goes this way.
    pub share: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub probability: f32,
    pub to: SpotId,
}

pub struct Net {
    pub lattice: Lattice,
    pub spots: Vec<Spot>,
    pub arms: Vec<Arm>,
    pub terms: Vec<Term>,
    pub spreads: Vec<Spread>,
    spread_bytes: u64,
    /// Sets of cells, each also as ones and noughts.
    pub masks: IndexMap<Cells, Vec<Lanes>, FxBuildHasher>,
    /// A row of `width` for each spot, and a blank one after them. A [`Spread`] may read up to a row beyond either end
    /// of the row that it leads to, which is never one of the two lost spots that come first.
    pub values: Vec<Lanes>,
    pub width: usize,
    /// Every spot but the rounds, each after all that it leads to.
    pub order: Vec<SpotId>,
    pub rounds: Vec<SpotId>,
}

pub fn places(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Net {
    pub fn new(lattice: Lattice) -> Net {
        let (width, all) = (lattice.row_width(), lattice.all);
        let (spots, arms, terms, spreads, masks, values, order, rounds) = Default::default();
        let mut net =
            Net { lattice, spots, arms, terms, spreads, spread_bytes: 0, masks, values, width, order, rounds };
        net.mask(all);
        for loser in Side::BOTH {
            net.add(Spot::Fixed);
            net.row_mut(Net::lost(loser)).fill(-sign(loser) as f32);
        }
        net
    }

    pub fn lost(loser: Side) -> SpotId {
        loser as SpotId
    }

    pub fn add(&mut self, spot: Spot) -> SpotId {
        let id = self.spots.len() as SpotId;
        if matches!(spot, Spot::Round(_)) {
            self.rounds.push(id);
        }
        self.spots.push(spot);
        self.values.resize((self.spots.len() + 1) * self.width, [0.0; LANES]);
        id
    }

    pub fn add_spread(&mut self, spread: Spread) -> u32 {
        self.spread_bytes += spread.bytes();
        self.spreads.push(spread);
        self.spreads.len() as u32 - 1
    }

    pub fn mask(&mut self, cells: Cells) -> u32 {
        if self.masks.first().is_some_and(|(all, _)| *all == cells) {
            return 0;
        }
        let entry = self.masks.entry(cells);
        let mask = entry.index() as u32;
        let lanes = |at: usize| from_fn(|lane| f32::from(cells.has(at * LANES + lane)));
        entry.or_insert_with(|| (0..self.width).map(lanes).collect());
        mask
    }

    pub fn cells_of(&self, arm: &Arm) -> &Cells {
        self.masks.get_index(arm.mask as usize).expect("an arm's mask was made").0
    }

    pub fn arms_of(&self, spot: SpotId) -> &[Arm] {
        match &self.spots[spot as usize] {
            Spot::Chance(arms) | Spot::Decision(_, arms) => &self.arms[places(arms)],
            Spot::Fixed | Spot::Round(_) | Spot::Hurt { .. } => &[],
        }
    }

    pub fn row(&self, spot: SpotId) -> &[f32] {
        self.values[spot as usize * self.width..][..self.width].as_flattened()
    }

    pub fn row_mut(&mut self, spot: SpotId) -> &mut [f32] {
        self.values[spot as usize * self.width..][..self.width].as_flattened_mut()
    }

    /// A new round, which for now leads where another does and is worth as much.
    pub fn add_round(&mut self, like: SpotId) -> SpotId {
        let to = if let Spot::Round(to) = self.spots[like as usize] { to } else { like };
        let (round, like) = (self.add(Spot::Round(to)), like as usize * self.width);
        self.values.copy_within(like..like + self.width, round as usize * self.width);
        round
    }

    pub fn worth(&self, spot: SpotId, corners: &Corners) -> f32 {
        let row = self.row(spot);
        corners.iter().map(|&(cell, weight)| weight * row[cell]).sum()
    }

    /// What each of these actions is worth at a spot, of those that have an arm there.
    pub fn options(&self, spot: SpotId, actions: &[Action], counters: &Counters) -> Options {
        let corners = self.lattice.corners(counters);
        let (nearest, _) = *corners.iter().max_by(|x, y| x.1.total_cmp(&y.1)).expect("there is a corner");
        let option = |&action: &Action| {
            let arms = self.arms_of(spot).iter().filter(|arm| arm.action == Some(action));
            let terms = &self.terms[places(&arms.min_by_key(|arm| !self.cells_of(arm).has(nearest))?.terms)];
            Some((action, terms.iter().map(|term| term.probability * self.worth(term.to, &corners)).sum()))
        };
        actions.iter().filter_map(option).collect()
    }

    pub fn bytes(&self) -> u64 {
        let by_spot = list_bytes::<Lanes>(self.values.len()) + list_bytes::<(Spot, SpotId)>(self.spots.len());
        by_spot + self.spread_bytes + list_bytes::<Arm>(self.arms.len()) + list_bytes::<Term>(self.terms.len())
    }

    /// About how many steps of the processor a sweep takes.
    pub fn sweep_work(&self) -> u64 {
        ((self.terms.len() + 3 * self.spots.len()) * (self.lattice.cells.len().div_ceil(LANES) + 4)) as u64
    }

    /// Puts the spots in order again, after some were added.
    pub fn sort(&mut self) {
        let mut is_seen: Vec<bool> = self.spots.iter().map(|it| matches!(it, Spot::Fixed | Spot::Round(_))).collect();
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        // A spot is stacked twice: to be opened, and under what it leads to, to be listed.
        let mut stack = Vec::new();
        for root in 0..self.spots.len() as SpotId {
            stack.push((root, false));
            while let Some((spot, is_opened)) = stack.pop() {
                if is_opened {
                    order.push(spot);
                } else if !std::mem::replace(&mut is_seen[spot as usize], true) {
                    stack.push((spot, true));
                    if let Spot::Hurt { to, .. } = self.spots[spot as usize] {
                        stack.push((to, false));
                    }
                    let terms = self.arms_of(spot).iter().flat_map(|arm| &self.terms[places(&arm.terms)]);
                    stack.extend(terms.filter(|term| !is_seen[term.to as usize]).map(|term| (term.to, false)));
                }
            }
        }
        self.order = order;
    }

    /// Passes what reaches each spot on to those that it leads to, as far as the next round.
    pub fn flow(&self, reach: &mut [f32]) {
        for &spot in self.order.iter().rev() {
            let here = reach[spot as usize];
            if let Spot::Hurt { to, .. } = self.spots[spot as usize] {
                reach[to as usize] += here;
            }
            for arm in self.arms_of(spot) {
                for term in &self.terms[places(&arm.terms)] {
                    reach[term.to as usize] += here * arm.share * term.probability;
                }
            }
        }
    }
}
