//! Where probability waits: at a node in this round or the next, or at an end of the duel.

use std::ops::Range;

use multiversion::multiversion;

use super::flows::{Change, Flow};
use super::plane::{Fall, Patch, Plane};
use crate::duel::{BySide, Cause, Counters, Lost, Side, Vital};
use crate::engine::budget::{Lease, Limit};
use crate::engine::graph::NodeId;

/// A node's probability: a plane for each pair of armours that has any. With none at all, the list is empty.
pub type Pile = Vec<Option<Plane>>;

pub struct Piles {
    /// How many values each side's health can have, and his armour.
    pub healths: [usize; 2],
    pub armors: BySide<usize>,
    /// The piles of this round and of the next, by node.
    nodes: [Vec<Pile>; 2],
    /// The nodes that have just gained a pile, in this round and the next.
    pub fresh: [Vec<NodeId>; 2],
    /// The duels that are over, by how they ended and whether that was in the first turn. Their armour no longer matters.
    pub ended: Vec<((Lost, bool), Plane)>,
    /// What is kept to be used again. The plane that was given back last is still in the processor's cache.
    spare_piles: Vec<Pile>,
    spare_planes: Vec<Plane>,
    pub lease: Lease,
}

impl Piles {
    /// What a pile takes that has all its planes.
    pub fn pile_bytes(full: &Counters) -> u64 {
        let [a, b, armor_a, armor_b] = full.0.map(|counter| counter as usize + 1);
        (Plane::bytes([a, b]) + size_of::<Option<Plane>>() as u64).saturating_mul(armor_a as u64 * armor_b as u64)
    }

    pub fn new(full: &Counters, mut lease: Lease) -> Result<Piles, Limit> {
        let [a, b, armor_a, armor_b] = full.0.map(|counter| counter as usize + 1);
        lease.add(Patch::bytes(b))?;
        let (nodes, fresh, ended, spare_piles, spare_planes) = Default::default();
        let (healths, armors) = ([a, b], BySide([armor_a, armor_b]));
        Ok(Piles { healths, armors, nodes, fresh, ended, spare_piles, spare_planes, lease })
    }

    /// The place in a pile of the plane for these counters' armour.
    #[inline(always)]
    pub fn place(&self, counters: &Counters) -> usize {
        counters.armor(Side::A) as usize + self.armors[Side::A] * counters.armor(Side::B) as usize
    }

    pub fn begin_round(&mut self) {
        self.nodes.swap(0, 1);
        self.fresh.swap(0, 1);
    }

    pub fn of_next_round(&self, node: NodeId) -> &Pile {
        &self.nodes[1][node as usize]
    }

    pub fn take(&mut self, node: NodeId, next_round: bool) -> Pile {
        self.nodes[usize::from(next_round)].get_mut(node as usize).map(std::mem::take).unwrap_or_default()
    }

    /// Takes all the piles of the next round.
    pub fn take_next_round(&mut self) -> Vec<(NodeId, Pile)> {
        std::mem::take(&mut self.fresh[1]).into_iter().map(|node| (node, self.take(node, true))).collect()
    }

    /// Adds `others` to the piles of the next round, which hold as much as a `share` of them. It gives up halfway if
    /// those differ from that share by more than `tolerance` in the planes of `others`.
    pub fn join(&mut self, share: f64, others: &[(NodeId, Pile)], tolerance: f64) -> Result<bool, Limit> {
        let mut distance = 0.0;
        for (node, pile) in others {
            for (place, other) in pile.iter().enumerate().filter_map(|(place, it)| Some((place, it.as_ref()?))) {
                self.lease.budget.running()?;
                distance += self.at_node(*node, true, place)?.distance(share, other);
                if distance > tolerance {
                    return Ok(false);
                }
                let lines = 0..self.healths[0];
                self.at_node(*node, true, place)?.add_all(&[(1.0, other)], lines);
            }
        }
        Ok(true)
    }

    pub fn give_back(&mut self, plane: Plane) {
        self.spare_planes.push(plane);
    }

    pub fn give_back_pile(&mut self, mut pile: Pile) {
        self.spare_planes.extend(pile.iter_mut().filter_map(Option::take));
        self.spare_piles.push(pile);
    }

    #[inline(always)]
    pub fn at_node(&mut self, node: NodeId, next_round: bool, place: usize) -> Result<&mut Plane, Limit> {
        let (round, node) = (usize::from(next_round), node as usize);
        if self.nodes[round].get(node).and_then(|pile| pile.get(place)).is_none_or(Option::is_none) {
            self.open(round, node, place)?;
        }
        Ok(self.nodes[round][node][place].as_mut().expect("it was just opened"))
    }

    #[inline(always)]
    fn at_end(&mut self, lost: Lost, opening: bool) -> Result<&mut Plane, Limit> {
        let at = self.ended.iter().position(|(end, _)| *end == (lost, opening)).unwrap_or(self.ended.len());
        if at == self.ended.len() {
            let plane = self.zeros()?;
            self.ended.push(((lost, opening), plane));
        }
        Ok(&mut self.ended[at].1)
    }

    /// Where a flow leads, with the armour of these counters.
    #[inline(always)]
    pub fn after(&mut self, flow: &Flow, counters: &Counters) -> Result<&mut Plane, Limit> {
        match flow.to {
            Ok(node) => self.at_node(node, flow.round_end.is_some(), self.place(counters)),
            Err(lost) => self.at_end(lost, flow.opening),
        }
    }

    #[inline(never)]
    fn zeros(&mut self) -> Result<Plane, Limit> {
        let Some(mut plane) = self.spare_planes.pop() else {
            return self.lease.add(Plane::bytes(self.healths)).map(|()| Plane::zeros(self.healths));
        };
        plane.clear();
        Ok(plane)
    }

    #[inline(never)]
    fn open(&mut self, round: usize, node: usize, place: usize) -> Result<(), Limit> {
        if self.nodes[round].len() <= node {
            self.nodes[round].resize(node + 1, Pile::new());
        }
        if self.nodes[round][node].is_empty() {
            let planes = self.armors[Side::A] * self.armors[Side::B];
            self.nodes[round][node] = match self.spare_piles.pop() {
                Some(pile) => pile,
                None => self.lease.add((planes * size_of::<Option<Plane>>()) as u64).map(|()| vec![None; planes])?,
            };
            self.fresh[round].push(node as NodeId);
        }
        self.nodes[round][node][place] = Some(self.zeros()?);
        Ok(())
    }
}

/// The probability of a fall of at least each amount, where the amounts are asked for in rising order.
#[inline(always)]
fn at_least(mut falls: &[Fall]) -> impl FnMut(usize) -> f64 {
    move |amount| {
        while falls.first().is_some_and(|fall| fall.amount < amount) {
            falls = &falls[1..];
        }
        falls.first().map_or(0.0, |fall| fall.at_least)
    }
}

/// What these falls leave of some armour, with the share of each.
#[inline(always)]
pub fn dented(falls: &[Fall], armor: usize) -> impl Iterator<Item = (usize, f64)> {
    let (dents, breaks) = falls.split_at(falls.partition_point(|fall| fall.amount < armor));
    dents.iter().map(move |fall| (armor - fall.amount, fall.share)).chain(breaks.first().map(|fall| (0, fall.at_least)))
}

/// Sends a patch along each flow of its row, but for those with the `skipped` change. `counters` have its armour.
#[multiversion(targets("x86_64+avx+avx2+avx512f", "x86_64+avx+avx2"))]
pub fn spread(
    piles: &mut Piles,
    patch: &Patch,
    counters: &Counters,
    flows: &[(Flow, Range<usize>)],
    falls: &[Fall],
    skipped: Option<Change>,
) -> Result<(), Limit> {
    let (lines, columns) = (patch.area.lines.clone(), patch.area.columns.clone());
    for (flow, span) in flows {
        let falls = &falls[span.clone()];
        let (least, most, share) = (falls[0].amount, falls[falls.len() - 1].amount, falls[0].share);
        match flow.change {
            change if Some(change) == skipped => {}
            Change::None => patch.add(share, piles.after(flow, counters)?),
            Change::Fall(counter) if counter.vital() == Vital::Armor => {
                let mut after = *counters;
                for (left, share) in dented(falls, counters.0[counter.index()] as usize) {
                    after.0[counter.index()] = left as i32;
                    patch.add(share, piles.after(flow, &after)?);
                }
            }
            Change::Fall(counter) if counter.side() == Side::A => {
                if least + 1 < lines.end {
                    patch.add_lower_lines(falls, piles.after(flow, counters)?);
                }
                if most >= lines.start {
                    let fallen = piles.at_end(Lost { loser: Side::A, cause: Cause::DAMAGE }, flow.opening)?;
                    let mut fatal = at_least(falls);
                    for line in lines.start..lines.end.min(most + 1) {
                        patch.add_line(line, fatal(line), fallen, 0);
                    }
                }
            }
            Change::Fall(_) => {
                if least + 1 < columns.end {
                    patch.add_lower_columns(falls, piles.after(flow, counters)?);
                }
                if most >= columns.start {
                    let fallen = piles.at_end(Lost { loser: Side::B, cause: Cause::DAMAGE }, flow.opening)?;
                    patch.add_to_first_column(most + 1, at_least(falls), fallen);
                }
            }
            Change::Other(side, harm) => {
                let (to, after) = (piles.after(flow, counters)?, |health| harm.leaves(health as i32) as usize);
                for line in lines.clone() {
                    if side == Side::A {
                        patch.add_line(line, share, to, after(line));
                        continue;
                    }
                    for (column, cell) in columns.clone().zip(patch.cells(line)) {
                        *to.cell(line, after(column)) += share * cell;
                    }
                }
            }
        }
    }
    Ok(())
}

/// How much of a patch, which holds this `probability`, takes a flow and lives.
pub fn survivors(patch: &Patch, probability: f64, flow: &Flow, falls: &[Fall]) -> f64 {
    let whole = falls[0].at_least;
    let side = match flow.change {
        Change::Fall(counter) if counter.vital() == Vital::Health => counter.side(),
        _ => return whole * probability,
    };
    let (lines, columns) = (&patch.area.lines, &patch.area.columns);
    let healths = if side == Side::A { lines } else { columns };
    if falls[falls.len() - 1].amount < healths.start {
        return whole * probability;
    }
    let (mut falls, mut share, mut alive) = (falls.iter().peekable(), 0.0, 0.0);
    for (at, health) in healths.clone().enumerate() {
        while let Some(fall) = falls.next_if(|fall| fall.amount < health) {
            share += fall.share;
        }
        let held: f64 = match side {
            Side::A => patch.cells(health).iter().sum(),
            Side::B => lines.clone().map(|line| patch.cells(line)[at]).sum(),
        };
        alive += share * held;
    }
    alive
}
