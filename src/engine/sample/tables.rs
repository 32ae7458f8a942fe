//! Alias tables whose entries are paths through the graph.
//!
//! A table starts as the edges of one row. Its likeliest path is then replaced by all its
//! continuations, again and again until the table is full (a Tunstall code). So one draw plays
//! several attacks, and still names every edge on the way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::kernel::{self, Handle, Leg, NO_GAUGE};
use super::plan::Sizes;
use super::slack;
use crate::duel::{Counters, Harm, Rules};
use crate::engine::Game;
use crate::engine::graph::{Edge, Graph, NodeId, RowId};
use crate::stats::{GAUGE_REACH, Tally};

/// A path: a shorter one, and one more edge.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// The slack that the whole path uses.
    pub uses: u64,
    /// How often it was taken as far as here and no further, beside what its leg counts.
    pub count: u64,
    pub parent: u32,
    pub edge: u32,
}

/// The path of no edges.
pub const EMPTY: u32 = 0;

pub struct Tables<R: Rules> {
    pub graph: Graph<R>,
    pub legs: Vec<Leg>,
    /// For each leg.
    pub leg_paths: Vec<u32>,
    /// Parents come before their children.
    pub paths: Vec<Path>,
    /// Legs to join to their next tables, once no lane has yet to be settled by what they used.
    pub links: Vec<(usize, Handle)>,
    /// By row: the table for while the gauge is tallied, and the one for after. 0 until it is built.
    handles: Vec<[Handle; 2]>,
    /// Where each table starts, in order, with its node.
    nodes: Vec<(usize, NodeId)>,
}

impl<R: Rules> Tables<R> {
    pub fn new(graph: Graph<R>) -> Tables<R> {
        let paths = vec![Path { uses: 0, count: 0, parent: EMPTY, edge: 0 }];
        Tables {
            graph,
            legs: Vec::new(),
            leg_paths: Vec::new(),
            paths,
            links: Vec::new(),
            handles: Vec::new(),
            nodes: Vec::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes() + self.legs.len() * (size_of::<Leg>() + 4) + self.paths.len() * size_of::<Path>()
    }

    pub fn apply_links(&mut self) {
        for (leg, next) in self.links.drain(..) {
            self.legs[leg].uses &= !slack::UNLINKED;
            self.legs[leg].next = next;
        }
    }

    pub fn node_of(&self, table: Handle) -> NodeId {
        self.nodes[self.nodes.partition_point(|&(start, _)| start < kernel::start_of(table))].1
    }

    /// The table for a node. While `gauged`, no leg runs past the end of a round.
    pub fn table(&mut self, game: &Game<R>, sizes: &Sizes, node: NodeId, counters: &Counters, gauged: bool) -> Handle {
        let row = self.graph.row(game, node, counters);
        match self.handles.get(row as usize).map(|handles| handles[usize::from(!gauged)]) {
            Some(0) | None => {
                let columns = sizes.columns(row, gauged).max(self.graph.edges_of(row).len().next_power_of_two());
                let table = self.build(game, row, counters, gauged, columns);
                self.nodes.push((kernel::start_of(table), node));
                self.handles.resize(self.graph.rows.len(), [0; 2]);
                self.handles[row as usize][usize::from(!gauged)] = table;
                table
            }
            Some(table) => table,
        }
    }

    #[cold]
    fn build(&mut self, game: &Game<R>, row: RowId, counters: &Counters, gauged: bool, columns: usize) -> Handle {
        // Probabilities are positive, so their bits sort as they do. Ties go to the older path.
        let mut open: BinaryHeap<(u64, Reverse<u32>)> = BinaryHeap::with_capacity(columns);
        let mut closed: Vec<(f64, u32)> = Vec::with_capacity(columns);
        let first_path = self.paths.len();
        self.extend(game, EMPTY, 1.0, row, &mut open);
        while let Some((bits, Reverse(path))) = open.pop() {
            let (probability, Path { uses, edge, .. }) = (f64::from_bits(bits), self.paths[path as usize]);
            let edge = &self.graph.edges[edge as usize];
            let room = columns - open.len() - closed.len();
            // The limit on paths ends a chain of certain steps, which fills no column.
            let may_grow = room > 1 && uses & slack::ALWAYS == 0 && self.paths.len() - first_path < 2 * columns;
            if let Ok(node) = edge.to
                && may_grow
                && !(gauged && edge.trace.round_end.is_some())
            {
                let row = self.graph.row(game, node, counters);
                if self.graph.edges_of(row).len() <= room {
                    self.extend(game, path, probability, row, &mut open);
                    continue;
                }
            }
            closed.push((probability, path));
        }

        let start = self.legs.len();
        for &(_, path) in &closed {
            let Path { uses, edge, .. } = self.paths[path as usize];
            let gauge = self.graph.edges[edge as usize].trace.round_end.filter(|_| gauged);
            let gauge_column = gauge.map_or(NO_GAUGE, gauge_column);
            self.legs.push(Leg { uses: uses | slack::UNLINKED, gauge_column, ..Leg::default() });
            self.leg_paths.push(path);
        }
        self.legs.resize(start + columns, Leg::default());
        self.leg_paths.resize(start + columns, EMPTY);
        set_aliases(&mut self.legs[start..], start, closed.iter().map(|&(probability, _)| probability));
        kernel::handle(start, columns)
    }

    /// Adds every way in which a path goes on through a row.
    fn extend(
        &mut self,
        game: &Game<R>,
        parent: u32,
        probability: f64,
        row: RowId,
        open: &mut BinaryHeap<(u64, Reverse<u32>)>,
    ) {
        for index in self.graph.rows[row as usize].edges.clone() {
            let edge = &self.graph.edges[index];
            // Best play's next row depends on the very cell, which a table does not know.
            let more = if game.policy.is_some() { slack::ALWAYS } else { uses(edge) };
            let uses = slack::both(self.paths[parent as usize].uses, more);
            open.push(((probability * edge.probability).to_bits(), Reverse(self.paths.len() as u32)));
            self.paths.push(Path { uses, count: 0, parent, edge: index as u32 });
        }
    }

    /// Moves the counts of legs and paths to the tally of their edges.
    pub fn drain(&mut self, rules: &R, tally: &mut Tally<u128>) {
        for (leg, &path) in self.legs.iter_mut().zip(&self.leg_paths) {
            self.paths[path as usize].count += std::mem::take(&mut leg.count);
        }
        let mut counts = vec![0_u64; self.graph.edges.len()];
        for path in (1..self.paths.len()).rev() {
            let count = std::mem::take(&mut self.paths[path].count);
            let Path { parent, edge, .. } = self.paths[path];
            counts[edge as usize] += count;
            self.paths[parent as usize].count += count;
        }
        self.paths[EMPTY as usize].count = 0;
        for (edge, count) in self.graph.edges.iter().zip(counts).filter(|&(_, count)| count > 0) {
            edge.tally(rules, count.into(), tally);
        }
    }
}

pub fn gauge_column(gauge: i32) -> u32 {
    (gauge.clamp(-GAUGE_REACH, GAUGE_REACH) + GAUGE_REACH) as u32
}

/// The slack that one edge uses.
fn uses(edge: &Edge) -> u64 {
    let harm = match edge.trace.harm {
        _ if edge.to.is_err() => slack::ALWAYS,
        Some((_, Harm::Halve)) => slack::ALWAYS,
        Some((target, harm @ (Harm::Wound(amount) | Harm::Dent(amount)))) => {
            slack::using(harm.counter(target).index(), amount)
        }
        None => 0,
    };
    harm + slack::using(slack::ROUNDS, edge.trace.round_end.is_some().into())
}

/// Vose's method, in whole numbers, so that the table's odds add up to exactly 1.
/// `rand`'s own alias table does not show its columns, which the kernel needs.
fn set_aliases(legs: &mut [Leg], start: usize, probabilities: impl Iterator<Item = f64>) {
    const COLUMN: u64 = 1 << 32;
    let whole = legs.len() as u64 * COLUMN;
    let mut weights: Vec<u64> = probabilities.map(|probability| (probability * whole as f64 + 0.5) as u64).collect();
    let heaviest = (0..weights.len()).max_by_key(|&at| weights[at]).expect("a row has an edge");
    weights[heaviest] = weights[heaviest] + whole - weights.iter().sum::<u64>();
    weights.resize(legs.len(), 0);

    let (mut light, mut heavy): (Vec<usize>, Vec<usize>) = (0..legs.len()).partition(|&at| weights[at] < COLUMN);
    while let (Some(&donor), Some(column)) = (heavy.last(), light.pop()) {
        (legs[column].threshold, legs[column].alias) = (weights[column] as u32, (start + donor) as u32);
        weights[donor] -= COLUMN - weights[column];
        if weights[donor] < COLUMN {
            light.extend(heavy.pop());
        }
    }
    for column in heavy {
        legs[column].alias = (start + column) as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aliases_give_back_the_odds() {
        let odds = [0.5, 0.3, 0.199_999_9, 1e-7, 1e-15];
        let mut legs = [Leg::default(); 8];
        set_aliases(&mut legs, 0, odds.into_iter());
        let mut found = [0.0; 8];
        for (column, leg) in legs.iter().enumerate() {
            let own = f64::from(leg.threshold) / 2_f64.powi(32);
            found[column] += own / 8.0;
            found[leg.alias as usize] += (1.0 - own) / 8.0;
        }
        assert!(odds.iter().zip(found).all(|(wanted, found)| (wanted - found).abs() < 1e-10));
        assert_eq!(found[5..], [0.0; 3]);
    }
}
