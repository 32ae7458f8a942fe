//! A net of spots, and what each is worth in every cell of the lattice. Worth runs from -1 (B wins) to 1 (A wins).
//!
//! Nothing here knows what a spot stands for.

use std::array::from_fn;
use std::ops::Range;

use indexmap::IndexMap;
use multiversion::multiversion;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::lattice::{Cells, Corners, Lattice, MOST_CELLS};
use crate::duel::{Action, Counter, Counters, Harm, Side, Vital};
use crate::engine::budget::list_bytes;
use crate::engine::optimal::sign;

pub type SpotId = u32;
/// Actions, each with its worth.
pub type Options = SmallVec<[(Action, f32); 16]>;

const LANES: usize = 8;
/// The worth in as many cells as the processor takes at once.
type Lanes = [f32; LANES];
type Row = [Lanes; MOST_CELLS / LANES];

/// What a round costs of the stake, so that a fighter who is ahead does not dawdle.
const DISCOUNT: f32 = 0.0005;
/// The share of play that is spread evenly over a decision's arms, since one may only look bad for want of a closer look.
const DOUBT: f32 = 0.15;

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

/// What a roll of damage does along one counter's points.
pub struct Spread {
    axis: usize,
    /// For each point, the worth that comes of blows that end the duel.
    fatal: Vec<f32>,
    /// The point before, the point after, and the probability.
    moves: Vec<(usize, usize, f32)>,
}

impl Spread {
    pub fn new(lattice: &Lattice, counter: Counter, harms: impl Iterator<Item = (Harm, f32)> + Clone) -> Spread {
        let axis = counter.index();
        let points = &lattice.points[axis];
        let mut spread = Spread { axis, fatal: vec![0.0; points.len()], moves: Vec::new() };
        for (before, &value) in points.iter().enumerate() {
            let mut shares = vec![0.0; points.len() + 1];
            for (harm, probability) in harms.clone() {
                let left = harm.leaves(value);
                if left == 0 && counter.vital() == Vital::Health {
                    spread.fatal[before] -= sign(counter.side()) as f32 * probability;
                } else {
                    let (below, share) = lattice.between(axis, left);
                    shares[below] += probability * (1.0 - share);
                    shares[below + 1] += probability * share;
                }
            }
            let reached = shares.into_iter().enumerate().filter(|&(_, share)| share > 0.0);
            spread.moves.extend(reached.map(|(after, share)| (before, after, share)));
        }
        spread
    }
}

pub struct Net {
    pub lattice: Lattice,
    pub spots: Vec<Spot>,
    pub arms: Vec<Arm>,
    pub terms: Vec<Term>,
    pub spreads: Vec<Spread>,
    /// Sets of cells, each also as ones and noughts.
    masks: IndexMap<Cells, Vec<Lanes>, FxBuildHasher>,
    /// A row of `width` for each spot.
    values: Vec<Lanes>,
    width: usize,
    /// Every spot but the rounds, each after all that it leads to.
    order: Vec<SpotId>,
    rounds: Vec<SpotId>,
}

pub fn places(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Net {
    pub fn new(lattice: Lattice) -> Net {
        let (width, all) = (lattice.cells.len().div_ceil(LANES), lattice.all);
        let (spots, arms, terms, spreads, masks, values, order, rounds) = Default::default();
        let mut net = Net { lattice, spots, arms, terms, spreads, masks, values, width, order, rounds };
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
        self.values.resize(self.spots.len() * self.width, [0.0; LANES]);
        id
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
        self.lanes(spot).as_flattened()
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

    #[inline(always)]
    fn lanes(&self, spot: SpotId) -> &[Lanes] {
        &self.values[spot as usize * self.width..][..self.width]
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
        by_spot + list_bytes::<Arm>(self.arms.len()) + list_bytes::<Term>(self.terms.len())
    }

    /// About how many steps of the processor a sweep takes.
    pub fn sweep_work(&self) -> u64 {
        ((self.terms.len() + 3 * self.spots.len()) * (self.width + 4)) as u64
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

    /// Looks one round further ahead, and gives the largest change in the worth of a round.
    ///
    /// With `weights`, which say how much each cell matters, it also notes each arm's share.
    pub fn sweep(&mut self, weights: Option<&[f32]>) -> f32 {
        sweep(self, weights.map(|weights| weights.as_chunks().0))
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

    #[inline(always)]
    fn sum(&self, arm: &Arm, sum: &mut [Lanes]) {
        let Some((first, others)) = self.terms[places(&arm.terms)].split_first() else { return };
        combine(sum, self.lanes(first.to), |_, value| first.probability * value);
        for term in others {
            combine(sum, self.lanes(term.to), |sum, value| sum + term.probability * value);
        }
    }

    #[inline(always)]
    fn hurt(&self, spread: &Spread, after: &[f32], before: &mut [f32]) {
        let (stride, cells) = (self.lattice.strides[spread.axis], self.lattice.cells.len());
        let block = stride * spread.fatal.len();
        for (before, after) in before[..cells].chunks_exact_mut(block).zip(after.chunks_exact(block)) {
            if stride == 1 {
                before.copy_from_slice(&spread.fatal);
                spread.moves.iter().for_each(|&(from, to, share)| before[from] += share * after[to]);
                continue;
            }
            before.chunks_exact_mut(stride).zip(&spread.fatal).for_each(|(line, &fatal)| line.fill(fatal));
            for &(from, to, share) in &spread.moves {
                let pairs = before[from * stride..][..stride].iter_mut().zip(&after[to * stride..][..stride]);
                pairs.for_each(|(before, after)| *before += share * after);
            }
        }
    }

    /// Gives each of a spot's arms the weight of the cells in which it is taken. `worth` is the spot's own.
    #[inline(always)]
    fn note_shares(&mut self, arms: Range<usize>, worth: Option<&[Lanes]>, weights: &[Lanes], taken: &mut [Lanes]) {
        let mut total = f32::MIN_POSITIVE;
        for at in arms.clone() {
            let arm = &self.arms[at];
            match worth {
                Some(worth) => {
                    self.sum(arm, taken);
                    combine(taken, worth, |own, best| f32::from(own == best));
                }
                None => taken.fill([1.0; LANES]),
            }
            combine(taken, &self.masks[arm.mask as usize], |taken, mask| taken * mask);
            combine(taken, weights, |taken, weight| taken * weight);
            let lanes = taken.iter().fold([0.0; LANES], |sum, lanes| from_fn(|lane| sum[lane] + lanes[lane]));
            self.arms[at].share = lanes.iter().sum();
            total += self.arms[at].share;
        }
        if worth.is_some() {
            let even = DOUBT / arms.len() as f32;
            self.arms[arms].iter_mut().for_each(|arm| arm.share = (1.0 - DOUBT) * arm.share / total + even);
        }
    }
}

#[inline(always)]
fn combine(row: &mut [Lanes], other: &[Lanes], join: impl Fn(f32, f32) -> f32) {
    for (lanes, other) in row.iter_mut().zip(other) {
        for lane in 0..LANES {
            lanes[lane] = join(lanes[lane], other[lane]);
        }
    }
}

#[multiversion(targets("x86_64+avx+avx2"))]
fn sweep(net: &mut Net, weights: Option<&[Lanes]>) -> f32 {
    let width = net.width;
    let [mut worth, mut part]: [Row; 2] = [[[0.0; LANES]; _]; 2];
    let (worth, part) = (&mut worth[..width], &mut part[..width]);
    for at in 0..net.order.len() {
        let spot = net.order[at] as usize;
        match net.spots[spot].clone() {
            Spot::Fixed | Spot::Round(_) => continue,
            Spot::Hurt { spread, to } => net.hurt(&net.spreads[spread as usize], net.row(to), worth.as_flattened_mut()),
            Spot::Chance(arms) | Spot::Decision(_, arms) if arms.len() == 1 => {
                net.sum(&net.arms[arms.start as usize], worth);
            }
            Spot::Chance(arms) => {
                worth.fill([0.0; LANES]);
                for arm in &net.arms[places(&arms)] {
                    net.sum(arm, part);
                    combine(part, &net.masks[arm.mask as usize], |value, mask| value * mask);
                    combine(worth, part, |sum, value| sum + value);
                }
                weights.inspect(|weights| net.note_shares(places(&arms), None, weights, part));
            }
            Spot::Decision(side, arms) => {
                let worst = -sign(side) as f32;
                worth.fill([worst; LANES]);
                for arm in &net.arms[places(&arms)] {
                    net.sum(arm, part);
                    if arm.mask != 0 {
                        combine(part, &net.masks[arm.mask as usize], |it, mask| if mask > 0.0 { it } else { worst });
                    }
                    match side {
                        Side::A => combine(worth, part, |best, it| if it > best { it } else { best }),
                        Side::B => combine(worth, part, |best, it| if it < best { it } else { best }),
                    }
                }
                weights.inspect(|weights| net.note_shares(places(&arms), Some(worth), weights, part));
            }
        }
        combine(&mut net.values[spot * width..][..width], worth, |_, new| new);
    }
    let mut change: f32 = 0.0;
    for &round in &net.rounds {
        let Spot::Round(to) = net.spots[round as usize] else { continue };
        combine(worth, net.lanes(to), |_, value| (1.0 - DISCOUNT) * value);
        let row = net.values[round as usize * width..][..width].as_flattened_mut();
        for (old, &new) in row.iter_mut().zip(&worth.as_flattened()[..net.lattice.cells.len()]) {
            change = change.max((new - *old).abs());
            *old = new;
        }
    }
    change
}
