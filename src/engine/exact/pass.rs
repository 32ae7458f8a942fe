//! One pass of probability through a duel, from its start until next to none is left.

use std::collections::BinaryHeap;
use std::ops::Range;

use multiversion::multiversion;

use super::flows::Flows;
use super::vector::{add_scaled, sum};
use crate::duel::{BySide, Cause, Counter, Counters, Harm, Lost, Rules, Side};
use crate::engine::budget::{Budget, Lease, Limit};
use crate::engine::game::Game;
use crate::engine::graph::{Edge, Graph, NodeId, RowId, is_gauged};
use crate::engine::grid::{Grid, pairs, starting_armors};
use crate::stats::{Ending, Tally};

/// A cell with less probability than this is dropped, and counts towards the error.
const NEGLIGIBLE: f64 = 1e-19;
/// The pass stops when the duels still open have less probability than this.
const SETTLED: f64 = 1e-12;

pub struct Solved {
    pub tally: Tally<f64>,
    /// No probability is off by more than this.
    pub error: f64,
}

/// Where probability waits: at a node in this round or the next, or at an end of the duel.
/// Each place has a pile, which is a probability for each cell of the grid.
struct Piles {
    grid: Grid,
    /// The piles of this round and of the next, by node. A node without probability has an empty list.
    nodes: [Vec<Vec<f64>>; 2],
    /// The nodes that have just gained a pile, in this round and the next.
    fresh: [Vec<NodeId>; 2],
    /// The piles of duels that are over, by how they ended and whether that was in the first turn.
    ended: Vec<((Lost, bool), Vec<f64>)>,
    /// Piles of zeros, kept to be used again.
    spare: Vec<Vec<f64>>,
    lease: Lease,
}

impl Piles {
    #[inline(always)]
    fn at(&mut self, to: Result<NodeId, Lost>, next_round: bool, opening: bool) -> Result<&mut [f64], Limit> {
        match to {
            Ok(node) => {
                let (round, node) = (usize::from(next_round), node as usize);
                if self.nodes[round].get(node).is_none_or(Vec::is_empty) {
                    self.open(round, node)?;
                }
                Ok(&mut self.nodes[round][node])
            }
            Err(lost) => {
                let at = self.ended.iter().position(|(end, _)| *end == (lost, opening)).unwrap_or(self.ended.len());
                if at == self.ended.len() {
                    let pile = self.zeros()?;
                    self.ended.push(((lost, opening), pile));
                }
                Ok(&mut self.ended[at].1)
            }
        }
    }

    #[cold]
    fn zeros(&mut self) -> Result<Vec<f64>, Limit> {
        match self.spare.pop() {
            Some(pile) => Ok(pile),
            None => self.lease.add(self.grid.bytes::<f64>()).map(|()| vec![0.0; self.grid.cells]),
        }
    }

    #[cold]
    fn open(&mut self, round: usize, node: usize) -> Result<(), Limit> {
        if self.nodes[round].len() <= node {
            self.nodes[round].resize(node + 1, Vec::new());
        }
        self.nodes[round][node] = self.zeros()?;
        self.fresh[round].push(node as NodeId);
        Ok(())
    }
}

/// Sends a run of cells along each flow of their row. `counters` are those of its first cell.
/// While the gauge is tallied, `gauge` has the tally and the round.
#[multiversion(targets("x86_64+avx+avx2"))]
fn spread(
    piles: &mut Piles,
    flows: &[Edge],
    run: &[f64],
    counters: &Counters,
    gauge: Option<(&mut Tally<f64>, usize)>,
) -> Result<(), Limit> {
    let (grid, mut gauge) = (piles.grid, gauge);
    let cell = grid.cell(counters);
    let lowest = counters.health(Side::B);
    // A wound to B kills the run's first cells. `killed` is the sum of the first `summed` of them, and
    // is carried from flow to flow, since wounds mostly come in rising order.
    let (mut summed, mut killed) = (0, 0.0);
    for flow in flows {
        let (probability, round_ends) = (flow.probability, flow.trace.round_end.is_some());
        let fallen = |loser: Side| Err(Lost { loser, cause: Cause::DAMAGE });
        let mut alive = run;
        let mut target = cell;
        match flow.trace.harm {
            None => {}
            Some((Side::B, Harm::Wound(amount))) => {
                let dead = ((amount - lowest + 1).max(0) as usize).min(run.len());
                if dead > 0 {
                    if dead < summed {
                        (summed, killed) = (0, 0.0);
                    }
                    killed = run[summed..dead].iter().fold(killed, |sum, share| sum + share);
                    summed = dead;
                    piles.at(fallen(Side::B), false, flow.opening)?[cell - lowest as usize] += probability * killed;
                }
                alive = &run[dead..];
                target = (cell + dead).saturating_sub(amount as usize);
            }
            Some((Side::B, Harm::Halve)) => {
                let pile = piles.at(flow.to, round_ends, flow.opening)?;
                for (health, share) in (lowest..).zip(run) {
                    pile[cell - lowest as usize + Harm::Halve.leaves(health) as usize] += probability * share;
                }
                target = usize::MAX;
            }
            Some((side, harm)) => {
                let counter = harm.counter(side);
                let (before, after) = (counters.0[counter.index()], harm.leaves(counters.0[counter.index()]));
                target -= (before - after) as usize * grid.strides[counter.index()];
                if counter == Counter::health(Side::A) && after == 0 {
                    add_scaled(&mut piles.at(fallen(Side::A), false, flow.opening)?[target..], probability, run);
                    alive = &[];
                }
            }
        }
        if alive.is_empty() {
            continue;
        }
        if target != usize::MAX {
            add_scaled(&mut piles.at(flow.to, round_ends, flow.opening)?[target..], probability, alive);
        }
        if let (Some((tally, round)), Some(value)) = (&mut gauge, flow.trace.round_end) {
            tally.add_gauge(*round, value, probability * sum(alive));
        }
    }
    Ok(())
}

pub struct Pass<'g, R: Rules> {
    game: &'g Game<R>,
    flows: Flows<'g, R>,
    piles: Piles,
    /// The pilot's graph. Later nodes and rows are numbered as earlier passes happened to reach them,
    /// so their numbers must not decide the order of any sum, or digits would depend on the threads.
    known: &'g Graph<R>,
    /// By row: how often a duel takes it.
    visits: Vec<f64>,
    /// The rows that have visits, in the order of their first.
    visited: Vec<RowId>,
    /// This field and those below describe the pass that is running.
    first: Side,
    start: BySide<i32>,
    tally: Tally<f64>,
    error: f64,
}

impl<'g, R: Rules> Pass<'g, R> {
    pub fn new(game: &'g Game<R>, known: &'g Graph<R>, budget: &Budget) -> Result<Pass<'g, R>, Limit> {
        let (grid, mut lease) = (Grid::new(game.duel.full_counters()), budget.lease());
        let (nodes, fresh) = Default::default();
        Ok(Pass {
            game,
            flows: Flows::new(game, known, grid, &mut lease)?,
            piles: Piles { grid, nodes, fresh, ended: Vec::new(), spare: Vec::new(), lease },
            known,
            visits: Vec::new(),
            visited: Vec::new(),
            first: Side::A,
            start: BySide::default(),
            tally: Tally::default(),
            error: 0.0,
        })
    }

    /// Plays out the duels in which `first` goes first, or all, from these starting healths.
    /// Damage is counted from each side's highest.
    pub fn run(&mut self, first: Option<Side>, healths: &BySide<&[(i32, f64)]>) -> Result<Solved, Limit> {
        self.first = first.unwrap_or(Side::A);
        self.start = BySide::from_fn(|side| healths[side].last().map_or(1, |&(health, _)| health));
        let mut whole = 0.0;
        let [armors_a, armors_b] = Side::BOTH.map(|side| starting_armors(&self.game.duel, side));
        for start in self.flows.graph.starts.iter().filter(|start| first.is_none_or(|first| first == start.first)) {
            for (armor, armor_of_a, armor_of_b) in pairs(&armors_a, &armors_b) {
                self.game.budget.running()?;
                for (health, of_a, of_b) in pairs(healths[Side::A], healths[Side::B]) {
                    let cell = self.piles.grid.cell(&Counters::starting(health, armor));
                    let probability = start.probability * of_a * of_b * armor_of_a * armor_of_b;
                    self.piles.at(Ok(start.node), true, false)?[cell] += probability;
                    whole += probability;
                }
            }
        }

        let mut drawn = true;
        for round in 1..=self.game.duel.max_rounds {
            self.play_round(round)?;
            let in_pile = |&node| self.game.budget.running().map(|()| sum(&self.piles.nodes[1][node as usize]));
            let open = self.piles.fresh[1].iter().map(in_pile).sum::<Result<f64, Limit>>()?;
            if open <= SETTLED * whole && round < self.game.duel.max_rounds {
                self.error += open;
                drawn = false;
                break;
            }
        }
        for node in std::mem::take(&mut self.piles.fresh[1]) {
            self.game.budget.running()?;
            let mut pile = std::mem::take(&mut self.piles.nodes[1][node as usize]);
            if drawn {
                self.record(&pile, None, false, 0);
            }
            pile.fill(0.0);
            self.piles.spare.push(pile);
        }
        self.piles.spare.extend(self.piles.ended.drain(..).map(|(_, pile)| pile));

        let mut tally = std::mem::take(&mut self.tally);
        self.visited.sort_by_key(|&row| self.known.rows.len().min(row as usize));
        for row in self.visited.drain(..) {
            self.game.budget.running()?;
            let visits = std::mem::take(&mut self.visits[row as usize]);
            for edge in self.flows.graph.edges_of(row) {
                self.flows.graph.tally(&self.game.duel.rules, edge, visits * edge.probability, &mut tally);
            }
        }
        Ok(Solved { tally, error: std::mem::take(&mut self.error) })
    }

    fn play_round(&mut self, round: u32) -> Result<(), Limit> {
        self.piles.nodes.swap(0, 1);
        self.piles.fresh.swap(0, 1);
        // Taken in the order of play, each node is emptied once, after all that lead to it.
        let (mut waiting, mut arrivals) = (BinaryHeap::new(), 0_u64..);
        loop {
            let (rules, graph) = (&self.game.duel.rules, &self.flows.graph);
            let order = |node: NodeId| {
                (
                    graph.state(node).map_or(i64::MAX, |state| rules.remaining(state)),
                    self.known.node_count().min(node as usize),
                )
            };
            waiting.extend(self.piles.fresh[0].drain(..).map(|node| (order(node), arrivals.next(), node)));
            let Some((.., node)) = waiting.pop() else { break };
            let mut pile = std::mem::take(&mut self.piles.nodes[0][node as usize]);
            self.empty(node, &mut pile, round as usize)?;
            self.piles.spare.push(pile);
        }
        let mut ended = std::mem::take(&mut self.piles.ended);
        for ((lost, opening), pile) in &mut ended {
            self.game.budget.running()?;
            self.record(pile, Some(*lost), *opening, round);
            pile.fill(0.0);
        }
        self.piles.spare.extend(ended.extract_if(.., |((_, opening), _)| *opening).map(|(_, pile)| pile));
        self.piles.ended = ended;
        Ok(())
    }

    fn empty(&mut self, node: NodeId, pile: &mut [f64], round: usize) -> Result<(), Limit> {
        let grid = self.piles.grid;
        for (index, line) in pile.chunks_exact_mut(grid.line()).enumerate() {
            self.game.budget.running()?;
            let total = sum(line);
            if total == 0.0 {
                continue;
            }
            let Range { mut start, end } = worth_keeping(line);
            self.error += sum(&line[..start]) + sum(&line[end..]);
            let origin = index * grid.line();
            let mut counters = grid.counters(origin);
            while start < end {
                let (row, length) = self.flows.run(node, origin + start..origin + end, &mut self.piles.lease)?;
                let run = &line[start..start + length];
                counters.0[Counter::health(Side::B).index()] = start as i32;
                let gauged = is_gauged::<R>(round as u32);
                spread(
                    &mut self.piles,
                    self.flows.of(row),
                    run,
                    &counters,
                    gauged.then_some((&mut self.tally, round)),
                )?;
                if self.visits.len() <= row as usize {
                    self.visits.resize(row as usize + 1, 0.0);
                }
                let (visits, more) = (&mut self.visits[row as usize], sum(run));
                if *visits == 0.0 && more > 0.0 {
                    self.visited.push(row);
                }
                *visits += more;
                start += length;
            }
            line.fill(0.0);
        }
        Ok(())
    }

    /// Tallies duels that are over.
    fn record(&mut self, pile: &[f64], lost: Option<Lost>, opening: bool, round: u32) {
        let grid = self.piles.grid;
        let mut by_health = BySide::from_fn(|side| vec![0.0; grid.full.health(side) as usize + 1]);
        for (line, a) in pile.chunks_exact(grid.line()).zip((0..by_health[Side::A].len()).cycle()) {
            by_health[Side::A][a] += sum(line);
            add_scaled(&mut by_health[Side::B], 1.0, line);
        }
        let (winner, total) = (lost.map(|lost| lost.loser.foe()), sum(&by_health[Side::A]));
        let cause = lost.map(|lost| R::TERMS.cause_name(lost.cause));
        self.tally.add_ending(Ending { first: self.first, winner, cause, opening }, total);
        if lost.is_some() {
            self.tally.rounds.add(round, total);
        }
        for side in Side::BOTH {
            for (health, &share) in (0..=self.start[side]).zip(&by_health[side]) {
                self.tally.fighters[side.foe()].damage_a_duel.add_coarse((self.start[side] - health) as u32, share);
                if winner == Some(side) {
                    self.tally.fighters[side].health_left.add_coarse(health as u32, share);
                }
            }
        }
    }
}

/// From the first cell that is not negligible to the last.
fn worth_keeping(line: &[f64]) -> Range<usize> {
    let counts = |share: &f64| *share >= NEGLIGIBLE;
    line.iter().position(counts).zip(line.iter().rposition(counts)).map_or(0..0, |(first, last)| first..last + 1)
}
