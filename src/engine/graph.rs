//! A matchup compiled to a graph. A node is a state of the rules, less the counters; an edge is
//! one way to the next node, with its probability and its harm. Both are built as they are reached.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::branches::{Branches, Event, Trace, openings};
use super::budget::{list_bytes, map_bytes};
use super::game::Game;
use super::regime::{Regime, Regimes};
use crate::duel::{ActionKind, Counters, Lost, Rules, Side};
use crate::stats::{GAUGE_ROUNDS, Tally, Weight};

pub type NodeId = u32;
pub type RowId = u32;

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub probability: f64,
    pub trace: Trace,
    /// Where it leads, unless its harm is fatal.
    pub to: Result<NodeId, Lost>,
    /// Whether it lies in the duel's first turn.
    pub opening: bool,
}

/// Whether the gauge is tallied at the end of this round.
pub fn is_gauged<R: Rules>(round: u32) -> bool {
    R::GAUGE.is_some() && round as usize <= GAUGE_ROUNDS
}

/// How a duel can begin.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    pub probability: f64,
    pub node: NodeId,
    pub first: Side,
}

/// What picks a node's row: the regime and, under best play, the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct RowKey {
    node: NodeId,
    plan: u32,
    regime: Regime,
}

#[derive(Clone)]
pub struct Graph<R: Rules> {
    pub regimes: Regimes,
    pub starts: Vec<Start>,
    pub edges: Vec<Edge>,
    /// A row is the edges out of a node, for the counters at which every choice on them is the same.
    /// It is empty while its edges are shed.
    pub rows: Vec<Range<usize>>,
    /// How many edges the rows have, shed or not.
    pub listed_edges: usize,
    nodes: IndexSet<R::State, FxBuildHasher>,
    /// For each node at which best play chooses, its number among such nodes.
    planned: Vec<Option<u32>>,
    row_ids: FxHashMap<RowKey, RowId>,
    table: Branches,
}

impl<R: Rules> Graph<R> {
    pub fn new(game: &Game<R>) -> Graph<R> {
        let mut graph = Graph {
            regimes: Regimes::of(&game.duel),
            starts: Vec::new(),
            edges: Vec::new(),
            rows: Vec::new(),
            listed_edges: 0,
            nodes: IndexSet::default(),
            planned: Vec::new(),
            row_ids: FxHashMap::default(),
            table: Branches::default(),
        };
        for (state, first, probability) in openings(&game.duel) {
            let node = graph.node(game, state);
            graph.starts.push(Start { probability, node, first });
        }
        graph
    }

    pub fn node(&mut self, game: &Game<R>, mut state: R::State) -> NodeId {
        game.duel.rules.forget(&mut state);
        let (node, new) = self.nodes.insert_full(state);
        if new {
            self.planned
                .push(game.policy.as_ref().and_then(|policy| policy.planned(&game.duel.rules, &self.nodes[node])));
        }
        node as NodeId
    }

    pub fn state(&self, node: NodeId) -> &R::State {
        &self.nodes[node as usize]
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// How many ways through steps were played to build it.
    pub fn ways(&self) -> u64 {
        self.table.ways
    }

    /// What it counts for against the budget.
    pub fn bytes(&self) -> u64 {
        let nodes = map_bytes::<R::State>(self.nodes.len()) + list_bytes::<Option<u32>>(self.nodes.len());
        let rows = map_bytes::<(RowKey, RowId)>(self.rows.len()) + list_bytes::<Range<usize>>(self.rows.len());
        nodes + rows + list_bytes::<Edge>(self.edges.len()) + self.table.journal.bytes()
    }

    /// Frees the edges. Nodes and rows keep their numbers, and a row is built again when it is asked for.
    pub fn shed(&mut self) {
        self.edges = Vec::new();
        self.rows.fill(0..0);
    }

    /// The number of best play's plan for a node in a cell, or 0 if best play makes no choice there.
    pub fn plan(&self, game: &Game<R>, node: NodeId, cell: impl FnOnce() -> usize) -> u32 {
        match (&game.policy, self.planned[node as usize]) {
            (Some(policy), Some(planned)) => policy.plan(planned, cell()),
            _ => 0,
        }
    }

    /// A node's row at these counters, which is built if it is new.
    pub fn row(&mut self, game: &Game<R>, node: NodeId, counters: &Counters) -> RowId {
        self.row_in(game, node, counters, self.regimes.at(counters))
    }

    /// [`Graph::row`], for a caller who already knows the counters' regime.
    pub fn row_in(&mut self, game: &Game<R>, node: NodeId, counters: &Counters, regime: Regime) -> RowId {
        let plan = self.plan(game, node, || game.policy.as_ref().map_or(0, |policy| policy.grid.cell(counters)));
        let key = RowKey { node, plan, regime };
        let new = self.rows.len() as RowId;
        let row = *self.row_ids.entry(key).or_insert(new);
        if row == new {
            let edges = self.build(game, node, counters);
            self.listed_edges += edges.len();
            self.rows.push(edges);
        } else if self.rows[row as usize].is_empty() {
            // The pilot decides by the ways that were listed, so shedding must not add to them.
            let ways = self.table.ways;
            self.rows[row as usize] = self.build(game, node, counters);
            self.table.ways = ways;
        }
        row
    }

    pub fn edges_of(&self, row: RowId) -> &[Edge] {
        &self.edges[self.rows[row as usize].clone()]
    }

    /// The order of the edges depends on the node's state alone, never on what was built before.
    fn build(&mut self, game: &Game<R>, node: NodeId, counters: &Counters) -> Range<usize> {
        let rules = &game.duel.rules;
        let table = &mut self.table;
        let mut ends = IndexMap::<_, f64, FxBuildHasher>::default();
        let mut open = vec![(self.nodes[node as usize].clone(), Trace::default(), 1.0, false)];
        while let Some((state, mut trace, probability, rolled)) = open.pop() {
            let action = rules.decider(&state).map(|side| {
                let action = game.choose(side, &state, counters);
                if rules.actions(side)[usize::from(action)].kind != ActionKind::Decline {
                    trace.events = table.journal.with(trace.events, Event::Chose(side, action));
                }
                action
            });
            let opening = rules.is_opening(&state);
            table.each(counters, &trace, |table| {
                let mut next = state.clone();
                let lost = rules.step(&mut next, action, table).err();
                let (trace, probability) = (table.trace, probability * table.probability);
                let rolled = rolled || table.rolled();
                // An edge runs on past a node that it reached without dice, which saves nodes. But it
                // stops where best play may choose, since each plan belongs to one node.
                let plays_best = || game.policy.is_some() && rules.decider(&next).is_some();
                let settled = trace.harm.is_some() || trace.round_end.is_some();
                if lost.is_some() || settled || (rules.is_node(&next) && (rolled || plays_best())) {
                    *ends.entry((trace, lost.map_or(Ok(next), Err), opening)).or_default() += probability;
                } else {
                    open.push((next, trace, probability, rolled));
                }
            });
        }

        let first = self.edges.len();
        for ((trace, to, opening), probability) in ends {
            let to = to.map(|state| self.node(game, state));
            self.edges.push(Edge { probability, trace, to, opening });
        }
        first..self.edges.len()
    }

    /// Tallies what happens on an edge, taken `weight` times.
    pub fn tally<W: Weight>(&self, rules: &R, edge: &Edge, weight: W, tally: &mut Tally<W>) {
        for event in self.table.journal.read(edge.trace.events) {
            match event {
                Event::Mark(side, mark) => tally.fighters[side].add_mark(rules.mark_name(mark), weight),
                Event::Chose(side, action) => {
                    tally.fighters[side].add_action(&rules.actions(side)[usize::from(action)].name, weight);
                }
            }
        }
        if let Some((target, harm)) = edge.trace.harm
            && let Some(amount) = harm.amount()
        {
            tally.fighters[target.foe()].damage_a_blow.add_coarse(amount as u32, weight);
        }
    }
}
