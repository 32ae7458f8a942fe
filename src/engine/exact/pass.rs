//! One pass of probability through a duel, from its start until next to none is left.

use std::sync::{Mutex, PoisonError, RwLock};

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::agenda::Agenda;
use super::carrier::{Carrier, Errand, Receipt, Visits, sum};
use super::flows::{Change, Flows};
use super::piles::{Cargo, Piles};
use super::plane::Plane;
use crate::duel::{BySide, Counters, Lost, Rules, Side, Vital};
use crate::engine::budget::{Budget, Limit};
use crate::engine::game::Game;
use crate::engine::graph::{Graph, NodeId, is_gauged};
use crate::engine::grid::{pairs, starting_armors};
use crate::engine::lock::lock;
use crate::stats::{Ending, Tally};

/// The pass stops when the duels still open have less probability than this.
const SETTLED: f64 = 1e-12;

/// Two duels are taken to go on alike if their probabilities differ by no more than this in all.
const ALIKE: f64 = 1e-13;

/// A node is emptied in stripes where one plane takes this many bytes, and all of the node's take this many.
const WORTH_STRIPES: (u64, u64) = (4 << 10, 1 << 20);

/// What has been seen of a node's rows.
#[derive(Clone, Default)]
struct Course {
    /// Whose armour they dent.
    dents: BySide<bool>,
    /// Where they lead, and whether that is in the next round. That is noted only where there may be stripes.
    targets: IndexSet<(NodeId, bool), FxBuildHasher>,
}

/// What a pass found.
#[derive(Default)]
pub struct Found {
    /// All but the damage in a duel, which depends on where each duel started.
    pub tally: Tally<f64>,
    /// For each side, the probability of ending with each health.
    pub ends: BySide<Vec<f64>>,
    /// Whether his health changed other than by falling some amount.
    pub did_more_than_fall: BySide<bool>,
    pub error: f64,
}

pub struct Pass<'g, R: Rules> {
    game: &'g Game<R>,
    flows: RwLock<Flows<'g, R>>,
    /// It holds the piles of the whole pass, and empties the nodes that have no stripes.
    carrier: Carrier,
    /// The carriers of stripes, while they are idle.
    helpers: Mutex<Vec<Carrier>>,
    /// Whether there is armour to cut stripes by, and planes are large enough to be worth moving.
    has_stripes: bool,
    /// Whether stripes may be shared among the threads. That changes no sum.
    is_parallel: bool,
    visits: Visits,
    /// The sums of a plane's lines and of its columns.
    sums: [Vec<f64>; 2],
    /// This field and those below describe the pass that is running.
    /// The share of the open duels in which each side went first.
    firsts: BySide<f64>,
    round: u32,
    agenda: Agenda,
    /// By node.
    courses: Vec<Course>,
    found: Found,
}

impl<'g, R: Rules> Pass<'g, R> {
    /// `known` is the pilot's graph.
    pub fn new(game: &'g Game<R>, known: &Graph<R>, budget: &Budget, is_parallel: bool) -> Result<Pass<'g, R>, Limit> {
        let piles = Piles::new(&game.duel.full_counters(), budget)?;
        let flows = RwLock::new(Flows::new(game, known, &mut piles.stock().lease)?);
        let (helpers, visits, sums, firsts, agenda, courses, found) = Default::default();
        let has_stripes = piles.armors.0 != [1, 1] && Plane::bytes(piles.healths) >= WORTH_STRIPES.0;
        let carrier = Carrier::new(piles);
        Ok(Pass {
            game,
            flows,
            carrier,
            helpers,
            has_stripes,
            is_parallel,
            visits,
            sums,
            firsts,
            round: 0,
            agenda,
            courses,
            found,
        })
    }

    /// Plays out the duels in which `first` goes first, or all, from these starting healths.
    pub fn run(&mut self, first: Option<Side>, healths: &BySide<&[(i32, f64)]>) -> Result<Found, Limit> {
        self.reset();
        let whole = self.first_round(first, healths)?;
        self.finish(whole)
    }

    /// Plays out all duels in one pass, if after the first round it no longer matters who went first. That is so where
    /// neither fighter's attacks change the other's, except by felling him.
    pub fn run_both(mut self, healths: &BySide<&[(i32, f64)]>) -> Result<Option<Found>, Limit> {
        self.reset();
        let whole_of_a = self.first_round(Some(Side::A), healths)?;
        let (open_of_a, piles) = (self.open()?, self.carrier.piles.take_next_round());
        let whole_of_b = self.first_round(Some(Side::B), healths)?;
        let open_of_b = self.open()?;
        if open_of_a == 0.0 || !self.carrier.piles.join(open_of_b / open_of_a, &piles, ALIKE)? {
            return Ok(None);
        }
        piles.into_iter().for_each(|(_, pile)| self.carrier.piles.give_back_pile(pile));
        // B's other planes can hold no more than was missing in those that were compared.
        self.found.error += 2.0 * ALIKE;
        self.firsts = BySide([open_of_a, open_of_b].map(|open| open / (open_of_a + open_of_b)));
        self.finish(whole_of_a + whole_of_b).map(Some)
    }

    fn reset(&mut self) {
        (self.agenda, self.courses) = Default::default();
        self.found.ends = BySide(self.carrier.piles.healths.map(|healths| vec![0.0; healths]));
    }

    /// Gives the probability of the starts.
    fn first_round(&mut self, first: Option<Side>, healths: &BySide<&[(i32, f64)]>) -> Result<f64, Limit> {
        (self.firsts, self.round) = (BySide::from_fn(|side| f64::from(side == first.unwrap_or(Side::A))), 1);
        let whole = self.begin(first, healths)?;
        self.play_round().map(|()| whole)
    }

    /// Plays the rounds after the first, of duels whose starts had this `whole` probability.
    fn finish(&mut self, whole: f64) -> Result<Found, Limit> {
        let mut drawn = true;
        while self.round < self.game.duel.max_rounds {
            let open = self.open()?;
            if open <= SETTLED * whole {
                self.found.error += open;
                drawn = false;
                break;
            }
            self.round += 1;
            self.play_round()?;
        }
        for (_, pile) in self.carrier.piles.take_next_round() {
            self.game.budget.running()?;
            if drawn {
                pile.iter().flatten().for_each(|plane| self.record(plane, None, false));
            }
            self.carrier.piles.give_back_pile(pile);
        }

        let graph = &held(&mut self.flows).graph;
        let edges = self
            .visits
            .drain()
            .flat_map(|(row, visits)| graph.edges_of(row).iter().map(move |edge| (edge, visits * edge.probability)));
        graph.tally(&self.game.duel.rules, edges, &mut self.found.tally);
        Ok(std::mem::take(&mut self.found))
    }

    /// Lays out the starts, and gives their probability.
    fn begin(&mut self, first: Option<Side>, healths: &BySide<&[(i32, f64)]>) -> Result<f64, Limit> {
        let mut whole = 0.0;
        let [armors_a, armors_b] = Side::BOTH.map(|side| starting_armors(&self.game.duel, side));
        for start in
            held(&mut self.flows).graph.starts.iter().filter(|start| first.is_none_or(|first| first == start.first))
        {
            for (armor, armor_of_a, armor_of_b) in pairs(&armors_a, &armors_b) {
                self.game.budget.running()?;
                let place = self.carrier.piles.place(&Counters::starting(BySide::default(), armor));
                let plane = self.carrier.piles.at_node(start.node, true, place)?;
                for (BySide([a, b]), of_a, of_b) in pairs(healths[Side::A], healths[Side::B]) {
                    let probability = start.probability * of_a * of_b * armor_of_a * armor_of_b;
                    *plane.cell(a as usize, b as usize) += probability;
                    whole += probability;
                }
            }
        }
        Ok(whole)
    }

    /// The probability of the duels that go into the next round.
    fn open(&mut self) -> Result<f64, Limit> {
        let mut open = 0.0;
        for plane in
            self.carrier.piles.fresh[1].iter().flat_map(|&node| self.carrier.piles.of_next_round(node)).flatten()
        {
            self.game.budget.running()?;
            sum(plane, &mut self.sums);
            open += self.sums[0].iter().sum::<f64>();
        }
        Ok(open)
    }

    fn play_round(&mut self) -> Result<(), Limit> {
        self.carrier.piles.begin_round();
        for node in std::mem::take(&mut self.carrier.piles.fresh[0]) {
            self.agenda.add(node, || held(&mut self.flows).graph.remaining(self.game, node))?;
        }
        while let Some(node) = self.agenda.next() {
            self.empty(node)?;
            self.carrier.piles.fresh[0].clear();
        }
        for ((lost, opening), plane) in std::mem::take(&mut self.carrier.piles.ended) {
            self.record(&plane, Some(lost), opening);
            self.carrier.piles.give_back(plane);
        }
        Ok(())
    }

    fn empty(&mut self, node: NodeId) -> Result<(), Limit> {
        self.courses.resize(self.courses.len().max(node as usize + 1), Course::default());
        let (Course { dents, targets }, piles) = (&self.courses[node as usize], &mut self.carrier.piles);
        let dented = if dents[Side::B] { Side::B } else { Side::A };
        let errand = Errand { flows: &self.flows, node, dented, is_gauged: is_gauged::<R>(self.round) };
        let stripes = piles.armors[dented.foe()];
        // Probability that leaves its stripe, or goes to a new target, still arrives. But it takes planes of its own,
        // so the node must have shown where it leads, and that it dents one side at most.
        let is_predictable = !targets.is_empty() && !dents[dented.foe()];
        if !is_predictable || stripes == 1 || piles.bytes_at(node) < WORTH_STRIPES.1 {
            let receipt = self.carrier.run(&errand, 0..stripes)?;
            return self.note(node, receipt);
        }
        let cargoes = piles.deal(targets.iter().copied().chain([(node, false)]), dented.foe());
        let emptied = piles.take(node, false);
        piles.give_back_empty(emptied);
        let carry = |(stripe, cargo): (usize, Cargo)| -> Result<(Cargo, Receipt), Limit> {
            let helpers = || lock(&self.helpers);
            let idle = helpers().pop();
            let mut helper = idle.map_or_else(|| self.carrier.piles.another().map(Carrier::new), Ok)?;
            helper.piles.load(cargo)?;
            let receipt = helper.run(&errand, stripe..stripe + 1)?;
            let cargo = helper.piles.unload();
            helpers().push(helper);
            Ok((cargo, receipt))
        };
        let carried: Result<Vec<_>, Limit> = match self.is_parallel {
            true => cargoes.into_par_iter().enumerate().with_max_len(1).map(carry).collect(),
            false => cargoes.into_iter().enumerate().map(carry).collect(),
        };
        for (cargo, receipt) in carried? {
            self.game.budget.running()?;
            self.carrier.piles.load(cargo)?;
            self.note(node, receipt)?;
        }
        Ok(())
    }

    /// Tallies what has left a node, and puts the nodes that it has reached on the agenda.
    fn note(&mut self, node: NodeId, Receipt { visits, gauges, error }: Receipt) -> Result<(), Limit> {
        let flows = held(&mut self.flows);
        self.found.error += error;
        gauges.into_iter().for_each(|(gauge, alive)| self.found.tally.add_gauge(self.round as usize, gauge, alive));
        for (row, probability) in visits {
            self.visits.add(row, probability);
            let Course { dents, targets } = &mut self.courses[node as usize];
            for (flow, _) in flows.of(row).0 {
                match flow.change {
                    Change::Other(side, _) => self.found.did_more_than_fall[side] = true,
                    Change::Fall(counter) if counter.vital() == Vital::Armor => dents[counter.side()] = true,
                    _ => {}
                }
                targets.extend(flow.to.ok().filter(|_| self.has_stripes).map(|next| (next, flow.round_end.is_some())));
                if let (Ok(next), None) = (flow.to, flow.round_end) {
                    self.agenda.add(next, || flows.graph.remaining(self.game, next))?;
                }
            }
        }
        Ok(())
    }

    /// Tallies duels that are over.
    fn record(&mut self, plane: &Plane, lost: Option<Lost>, opening: bool) {
        sum(plane, &mut self.sums);
        let Found { tally, ends, .. } = &mut self.found;
        let (winner, total) = (lost.map(|lost| lost.loser.foe()), self.sums[0].iter().sum());
        let cause = lost.map(|lost| R::TERMS.cause_name(lost.cause));
        for first in Side::BOTH {
            tally.add_ending(Ending { first, winner, cause, opening }, self.firsts[first] * total);
        }
        if lost.is_some() {
            tally.rounds.add(self.round, total);
        }
        for (side, sums) in Side::BOTH.into_iter().zip(&self.sums) {
            for (health, (end, &share)) in (0..).zip(ends[side].iter_mut().zip(sums)) {
                *end += share;
                if winner == Some(side) {
                    tally.fighters[side].health_left.add_coarse(health, share);
                }
            }
        }
    }
}

/// What a lock guards, while no other thread is at work.
fn held<T>(lock: &mut RwLock<T>) -> &mut T {
    lock.get_mut().unwrap_or_else(PoisonError::into_inner)
}
