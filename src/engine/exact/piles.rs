//! Where probability waits: at a node in this round or the next, or at an end of the duel.

use std::sync::{Arc, Mutex, MutexGuard};

use super::flows::Flow;
use super::plane::{Patch, Plane};
use crate::duel::{BySide, Counters, Lost, Side};
use crate::engine::budget::{Budget, Lease, Limit};
use crate::engine::graph::NodeId;
use crate::engine::lock::lock;

/// A node's probability: a plane for each pair of armours that has any. With none at all, the list is empty.
pub type Pile = Vec<Option<Plane>>;

/// Planes on their way from one set of piles to another.
#[derive(Default)]
pub struct Cargo {
    /// Each with its round, 0 for this and 1 for the next, its node, and its place in the pile.
    waiting: Vec<([usize; 3], Plane)>,
    ended: Vec<((Lost, bool), Plane)>,
}

/// What the threads of a pass share: the planes that none of them needs now, and the lease on all that they hold.
pub struct Stock {
    planes: Vec<Plane>,
    pub lease: Lease,
}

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
    /// Where a helper's planes lie, by round, node and place. He holds too few for a search to pay.
    filled: Option<Vec<[usize; 3]>>,
    /// What is kept to be used again. The plane that was given back last is still in the processor's cache.
    spare_piles: Vec<Pile>,
    spare_planes: Vec<Plane>,
    stock: Arc<Mutex<Stock>>,
    pub budget: Budget,
}

impl Piles {
    /// What a pile takes that has all its planes.
    pub fn pile_bytes(full: &Counters) -> u64 {
        let [a, b, armor_a, armor_b] = full.0.map(|counter| counter as usize + 1);
        (Plane::bytes([a, b]) + size_of::<Option<Plane>>() as u64).saturating_mul(armor_a as u64 * armor_b as u64)
    }

    pub fn new(full: &Counters, budget: &Budget) -> Result<Piles, Limit> {
        let [a, b, armor_a, armor_b] = full.0.map(|counter| counter as usize + 1);
        let stock = Arc::new(Mutex::new(Stock { planes: Vec::new(), lease: budget.lease() }));
        Piles::empty([a, b], BySide([armor_a, armor_b]), stock, budget.clone())
    }

    /// Empty piles for a helper in the same pass.
    pub fn another(&self) -> Result<Piles, Limit> {
        let piles = Piles::empty(self.healths, self.armors, Arc::clone(&self.stock), self.budget.clone())?;
        Ok(Piles { filled: Some(Vec::new()), ..piles })
    }

    fn empty(
        healths: [usize; 2],
        armors: BySide<usize>,
        stock: Arc<Mutex<Stock>>,
        budget: Budget,
    ) -> Result<Piles, Limit> {
        let (nodes, fresh, ended, filled, spare_piles, spare_planes) = Default::default();
        let piles = Piles { healths, armors, nodes, fresh, ended, filled, spare_piles, spare_planes, stock, budget };
        piles.stock().lease.add(Patch::bytes(healths[1]))?;
        Ok(piles)
    }

    pub fn stock(&self) -> MutexGuard<'_, Stock> {
        lock(&self.stock)
    }

    /// What the planes that wait at a node in this round take.
    pub fn bytes_at(&self, node: NodeId) -> u64 {
        let planes = self.nodes[0].get(node as usize).map_or(0, |pile| pile.iter().flatten().count());
        planes as u64 * Plane::bytes(self.healths)
    }

    /// Takes the planes that wait at some nodes, each of the next round or not, sorted by the armour of `side`.
    ///
    /// Their piles stay open, so that `fresh` keeps its order when the planes come back.
    pub fn deal(&mut self, nodes: impl Iterator<Item = (NodeId, bool)>, side: Side) -> Vec<Cargo> {
        let mut stripes = Vec::from_iter((0..self.armors[side]).map(|_| Cargo::default()));
        let width = self.armors[Side::A];
        for (node, round) in nodes.map(|(node, next_round)| (node as usize, usize::from(next_round))) {
            for (place, plane) in self.nodes[round].get_mut(node).into_iter().flatten().enumerate() {
                let armor = if side == Side::A { place % width } else { place / width };
                stripes[armor].waiting.extend(plane.take().map(|plane| ([round, node, place], plane)));
            }
        }
        self.restock();
        stripes
    }

    /// Takes all that a helper's piles hold.
    pub fn unload(&mut self) -> Cargo {
        let mut cargo = Cargo { waiting: Vec::new(), ended: std::mem::take(&mut self.ended) };
        for at @ [round, node, place] in self.filled.iter_mut().flat_map(|filled| filled.drain(..)) {
            let plane = self.nodes[round][node].get_mut(place).and_then(Option::take);
            cargo.waiting.extend(plane.map(|plane| (at, plane)));
        }
        for round in 0..2 {
            for node in std::mem::take(&mut self.fresh[round]) {
                let pile = self.take(node, round == 1);
                self.give_back_empty(pile);
            }
        }
        self.restock();
        cargo
    }

    fn restock(&mut self) {
        let mut spare = std::mem::take(&mut self.spare_planes);
        self.stock().planes.append(&mut spare);
    }

    /// Adds a cargo to what it holds.
    pub fn load(&mut self, cargo: Cargo) -> Result<(), Limit> {
        for ([round, node, place], plane) in cargo.waiting {
            self.open_place([round, node, place])?;
            match &mut self.nodes[round][node][place] {
                Some(held) => self.spare_planes.push(held.absorb(plane)),
                none => *none = Some(plane),
            }
        }
        for (end, plane) in cargo.ended {
            match self.ended.iter_mut().find(|(other, _)| *other == end) {
                Some((_, held)) => self.spare_planes.push(held.absorb(plane)),
                None => self.ended.push((end, plane)),
            }
        }
        Ok(())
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
                self.budget.running()?;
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
        self.give_back_empty(pile);
    }

    /// For a pile that has no plane left.
    pub fn give_back_empty(&mut self, pile: Pile) {
        self.spare_piles.extend((!pile.is_empty()).then_some(pile));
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
    pub fn at_end(&mut self, lost: Lost, opening: bool) -> Result<&mut Plane, Limit> {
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
        let Some(mut plane) = self.spare_planes.pop().or_else(|| self.stock().planes.pop()) else {
            self.stock().lease.add(Plane::bytes(self.healths))?;
            return Ok(Plane::zeros(self.healths));
        };
        plane.clear();
        Ok(plane)
    }

    #[inline(never)]
    fn open(&mut self, round: usize, node: usize, place: usize) -> Result<(), Limit> {
        self.open_place([round, node, place])?;
        self.nodes[round][node][place] = Some(self.zeros()?);
        Ok(())
    }

    fn open_place(&mut self, at @ [round, node, _]: [usize; 3]) -> Result<(), Limit> {
        self.filled.iter_mut().for_each(|filled| filled.push(at));
        if self.nodes[round].len() <= node {
            self.nodes[round].resize(node + 1, Pile::new());
        }
        if self.nodes[round][node].is_empty() {
            let planes = self.armors[Side::A] * self.armors[Side::B];
            self.nodes[round][node] = match self.spare_piles.pop() {
                Some(pile) => pile,
                None => {
                    self.stock().lease.add((planes * size_of::<Option<Plane>>()) as u64).map(|()| vec![None; planes])?
                }
            };
            self.fresh[round].push(node as NodeId);
        }
        Ok(())
    }
}
