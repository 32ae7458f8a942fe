//! The graph as the exact solver uses it: rows without their events, and with edges that differ only in damage as one.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::plane::Fall;
use crate::duel::{Counter, Counters, Harm, Lost, Rules, Side};
use crate::engine::budget::{Lease, Limit, list_bytes};
use crate::engine::game::Game;
use crate::engine::graph::{Graph, NodeId, RowId};
use crate::engine::regime::Regime;

/// A matchup has too many cases once its graph has listed this many ways through steps.
const MAX_WAYS: u64 = 400_000_000;

/// What a flow does to the counters.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Change {
    None,
    /// The counter falls by one of several amounts.
    Fall(Counter),
    /// This side's health is halved or healed.
    Other(Side, Harm),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Flow {
    pub change: Change,
    pub to: Result<NodeId, Lost>,
    pub round_end: Option<i32>,
    pub opening: bool,
}

pub struct Flows<'g, R: Rules> {
    pub game: &'g Game<R>,
    pub graph: Graph<R>,
    /// Where each row lies in `flows`. It is empty until the row is first wanted.
    spans: Vec<Range<usize>>,
    /// Each with its place in `falls`. Any other change has one fall, of 0, which holds its probability.
    flows: Vec<(Flow, Range<usize>)>,
    falls: Vec<Fall>,
}

impl<'g, R: Rules> Flows<'g, R> {
    pub fn new(game: &'g Game<R>, graph: &Graph<R>, lease: &mut Lease) -> Result<Flows<'g, R>, Limit> {
        lease.cover(graph.bytes())?;
        Ok(Flows { game, graph: graph.for_solving(), spans: Vec::new(), flows: Vec::new(), falls: Vec::new() })
    }

    /// What grows with the graph, with what a pass keeps for each node and each row.
    fn bytes(&self) -> u64 {
        let rows = list_bytes::<(Range<usize>, f64, RowId)>(self.spans.len());
        let flows = list_bytes::<(Flow, Range<usize>)>(self.flows.len()) + list_bytes::<Fall>(self.falls.len());
        self.graph.bytes() + rows + flows + list_bytes::<[u64; 16]>(self.graph.node_count())
    }

    /// The row of a node under a plan and in a regime, if it has been built.
    pub fn row(&self, node: NodeId, plan: u32, regime: Regime) -> Option<RowId> {
        self.graph.known_row(node, plan, regime).filter(|&row| self.has(row))
    }

    fn has(&self, row: RowId) -> bool {
        self.spans.get(row as usize).is_some_and(|span| !span.is_empty())
    }

    /// Builds that row, unless another thread just has.
    pub fn build(
        &mut self,
        node: NodeId,
        counters: &Counters,
        regime: Regime,
        lease: &mut Lease,
    ) -> Result<RowId, Limit> {
        let row = self.graph.row_in(self.game, node, counters, regime)?;
        if !self.has(row) {
            self.add(row);
            lease.cover(self.bytes())?;
        }
        if self.graph.ways() > MAX_WAYS { Err(Limit::Cases) } else { Ok(row) }
    }

    fn add(&mut self, row: RowId) {
        let mut flows = IndexMap::<Flow, Vec<(usize, f64)>, FxBuildHasher>::default();
        for edge in self.graph.edges_of(row) {
            let (change, amount) = match edge.trace.harm {
                None | Some((_, Harm::Wound(0) | Harm::Dent(0))) => (Change::None, 0),
                Some((side, harm @ (Harm::Wound(amount) | Harm::Dent(amount) | Harm::Toll(_, amount)))) => {
                    (Change::Fall(harm.counter(side)), amount as usize)
                }
                Some((side, harm)) => (Change::Other(side, harm), 0),
            };
            let flow = Flow {
                change,
                to: self.graph.target(row, edge),
                round_end: edge.trace.round_end,
                opening: edge.opening,
            };
            flows.entry(flow).or_default().push((amount, edge.probability));
        }
        let start = self.flows.len();
        for (flow, mut falls) in flows {
            falls.sort_by_key(|&(amount, _)| amount);
            let first = self.falls.len();
            let mut at_least = 0.0;
            for same in falls.chunk_by(|x, y| x.0 == y.0).rev() {
                let share = same.iter().map(|fall| fall.1).sum();
                at_least += share;
                self.falls.push(Fall { amount: same[0].0, share, at_least });
            }
            self.falls[first..].reverse();
            self.flows.push((flow, first..self.falls.len()));
        }
        self.spans.resize(self.graph.row_count(), 0..0);
        self.spans[row as usize] = start..self.flows.len();
    }

    pub fn of(&self, row: RowId) -> (&[(Flow, Range<usize>)], &[Fall]) {
        (&self.flows[self.spans[row as usize].clone()], &self.falls)
    }
}
