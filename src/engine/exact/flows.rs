//! The graph as the exact solver uses it: rows without their events, found by cell.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::duel::{Counters, Rules};
use crate::engine::branches::Trace;
use crate::engine::budget::{Lease, Limit, list_bytes, map_bytes};
use crate::engine::game::Game;
use crate::engine::graph::{Edge, Graph, NodeId, RowId};
use crate::engine::grid::Grid;

/// A matchup has too many cases once its graph has listed this many ways through steps.
const MAX_WAYS: u64 = 400_000_000;

pub struct Flows<'g, R: Rules> {
    game: &'g Game<R>,
    pub graph: Graph<R>,
    grid: Grid,
    /// The number of each cell's regime.
    regimes: Vec<u32>,
    /// For each cell, how many from it on along its line share its regime.
    run_lengths: Vec<u32>,
    /// The rows by node, regime number and plan, which is quicker to hash than the graph's own key.
    rows: FxHashMap<(NodeId, u32, u32), RowId>,
    /// Where each row lies in `flows`.
    spans: Vec<Range<usize>>,
    /// A flow is the edges of a row that differ only in their events, as one.
    flows: Vec<Edge>,
}

impl<'g, R: Rules> Flows<'g, R> {
    pub fn new(game: &'g Game<R>, graph: &Graph<R>, grid: Grid, lease: &mut Lease) -> Result<Flows<'g, R>, Limit> {
        lease.cover(graph.bytes())?;
        let (regimes, _) = grid.regimes(&graph.regimes, lease)?;
        lease.add(grid.bytes::<u32>())?;
        let mut run_lengths = vec![1; grid.cells];
        for cell in (1..grid.cells).rev() {
            if cell % grid.line() != 0 && regimes[cell] == regimes[cell - 1] {
                run_lengths[cell - 1] += run_lengths[cell];
            }
        }
        Ok(Flows {
            game,
            graph: graph.clone(),
            grid,
            regimes,
            run_lengths,
            rows: FxHashMap::default(),
            spans: Vec::new(),
            flows: Vec::new(),
        })
    }

    /// What grows with the graph, with what a pass keeps for each node and each row.
    fn bytes(&self) -> u64 {
        let rows = map_bytes::<([u32; 3], RowId)>(self.rows.len())
            + list_bytes::<(Range<usize>, f64, RowId)>(self.spans.len());
        let nodes = list_bytes::<[Vec<f64>; 3]>(self.graph.node_count());
        self.graph.bytes() + rows + nodes + list_bytes::<Edge>(self.flows.len())
    }

    /// The row of a node at the first of these cells of one line, and how many of them share it.
    pub fn run(&mut self, node: NodeId, cells: Range<usize>, lease: &mut Lease) -> Result<(RowId, usize), Limit> {
        let cell = cells.start;
        let mut length = cells.len().min(self.run_lengths[cell] as usize);
        let plan = self.graph.plan(self.game, node, || cell);
        if self.game.policy.is_some() {
            length =
                (1..length).find(|step| self.graph.plan(self.game, node, || cell + step) != plan).unwrap_or(length);
        }
        let key = (node, self.regimes[cell], plan);
        if let Some(&row) = self.rows.get(&key) {
            return Ok((row, length));
        }
        let row = self.add_row(node, &self.grid.counters(cell))?;
        self.rows.insert(key, row);
        lease.cover(self.bytes())?;
        if self.graph.ways() > MAX_WAYS { Err(Limit::Cases) } else { Ok((row, length)) }
    }

    fn add_row(&mut self, node: NodeId, counters: &Counters) -> Result<RowId, Limit> {
        let row = self.graph.row(self.game, node, counters)?;
        let start = self.flows.len();
        let mut seen = FxHashMap::default();
        for edge in self.graph.edges_of(row) {
            let harm = edge.trace.harm.filter(|(_, harm)| harm.amount() != Some(0));
            let flow = Edge { probability: 0.0, trace: Trace { events: 0, harm, ..edge.trace }, ..*edge };
            let at = *seen.entry((flow.trace, flow.to, flow.opening)).or_insert_with(|| {
                self.flows.push(flow);
                self.flows.len() - 1
            });
            self.flows[at].probability += edge.probability;
        }
        self.spans.resize(self.graph.rows.len(), 0..0);
        self.spans[row as usize] = start..self.flows.len();
        Ok(row)
    }

    pub fn of(&self, row: RowId) -> &[Edge] {
        &self.flows[self.spans[row as usize].clone()]
    }
}
