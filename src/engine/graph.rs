//! A matchup compiled to a graph. A node is a state of the rules, less the counters; an edge is
//! one way to the next node, with its probability and its harm. Both are built as they are reached.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::branches::{Branches, Event, Position, Trace, Way, openings};
use super::budget::{Limit, list_bytes, map_bytes};
use super::game::Game;
use super::regime::{Regime, Regimes};
use crate::duel::{ActionKind, Counters, Lost, Rules, Side};
use crate::stats::{GAUGE_ROUNDS, Tally, Weight};
use crate::tactic::Choice;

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

#[derive(Clone, PartialEq, Eq, Hash)]
struct Node<State> {
    position: Position<State>,
    /// Whether it lies in the duel's first turn, which the rest of a step does not know of itself.
    opening: bool,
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
    nodes: IndexSet<Node<R::State>, FxBuildHasher>,
    /// For each node at which best play chooses, its number among such nodes.
    planned: Vec<Option<u32>>,
    row_ids: FxHashMap<RowKey, RowId>,
    table: Branches<R::State>,
}

impl<R: Rules> Graph<R> {
    pub fn new(game: &Game<R>) -> Result<Graph<R>, Limit> {
        let mut graph = Graph {
            regimes: Regimes::of(&game.duel),
            starts: Vec::new(),
            edges: Vec::new(),
            rows: Vec::new(),
            listed_edges: 0,
            nodes: IndexSet::default(),
            planned: Vec::new(),
            row_ids: FxHashMap::default(),
            table: Branches::new(&game.duel),
        };
        for (state, first, probability) in openings(&game.duel)? {
            let node = graph.node(game, Position::Before(state), true);
            graph.starts.push(Start { probability, node, first });
        }
        Ok(graph)
    }

    /// `opening` is whether the step that leads there lies in the first turn.
    fn node(&mut self, game: &Game<R>, mut position: Position<R::State>, mut opening: bool) -> NodeId {
        if let Position::Before(state) = &mut position {
            game.duel.rules.forget(state);
            opening = false;
        }
        let (node, new) = self.nodes.insert_full(Node { position, opening });
        if new {
            let chooser = game.policy.as_ref().zip(self.state(node as NodeId));
            self.planned.push(chooser.and_then(|(policy, state)| policy.planned(&game.duel.rules, state)));
        }
        node as NodeId
    }

    /// The same node as this one of another graph of the matchup.
    pub fn adopt(&mut self, game: &Game<R>, other: &Graph<R>, node: NodeId) -> NodeId {
        let Node { position, opening } = &other.nodes[node as usize];
        let position = self.table.adopt(&other.table, position);
        self.node(game, position, *opening)
    }

    /// A node in the middle of a step has none.
    pub fn state(&self, node: NodeId) -> Option<&R::State> {
        match &self.nodes[node as usize].position {
            Position::Before(state) => Some(state),
            Position::Within(_) => None,
        }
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
        let nodes = map_bytes::<Node<R::State>>(self.nodes.len()) + list_bytes::<Option<u32>>(self.nodes.len());
        let rows = map_bytes::<(RowKey, RowId)>(self.rows.len()) + list_bytes::<Range<usize>>(self.rows.len());
        nodes + rows + list_bytes::<Edge>(self.edges.len()) + self.table.bytes()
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
    pub fn row(&mut self, game: &Game<R>, node: NodeId, counters: &Counters) -> Result<RowId, Limit> {
        self.row_in(game, node, counters, self.regimes.at(counters))
    }

    /// [`Graph::row`], for a caller who already knows the counters' regime.
    pub fn row_in(
        &mut self,
        game: &Game<R>,
        node: NodeId,
        counters: &Counters,
        regime: Regime,
    ) -> Result<RowId, Limit> {
        let plan = self.plan(game, node, || game.policy.as_ref().map_or(0, |policy| policy.grid.cell(counters)));
        let key = RowKey { node, plan, regime };
        let Some(&row) = self.row_ids.get(&key) else {
            let (row, edges) = (self.rows.len() as RowId, self.build(game, node, counters)?);
            self.listed_edges += edges.len();
            self.rows.push(edges);
            self.row_ids.insert(key, row);
            return Ok(row);
        };
        if self.rows[row as usize].is_empty() {
            // The pilot decides by the ways that were listed, so shedding must not add to them.
            let ways = self.table.ways;
            self.rows[row as usize] = self.build(game, node, counters)?;
            self.table.ways = ways;
        }
        Ok(row)
    }

    pub fn edges_of(&self, row: RowId) -> &[Edge] {
        &self.edges[self.rows[row as usize].clone()]
    }

    /// The order of the edges depends on the node's state alone, never on what was built before.
    fn build(&mut self, game: &Game<R>, node: NodeId, counters: &Counters) -> Result<Range<usize>, Limit> {
        let rules = &game.duel.rules;
        let table = &mut self.table;
        let mut ends = IndexMap::<_, f64, FxBuildHasher>::default();
        let mut open = Vec::new();
        let Node { position, opening } = self.nodes[node as usize].clone();
        match position {
            Position::Before(state) => open.push((state, None, 0, 1.0, false)),
            Position::Within(rest) => table.resume(rest, counters, |way| {
                *ends.entry((way.trace, way.to, opening)).or_default() += way.probability;
            })?,
        }
        while let Some((state, drawn, mut events, before, rolled_before)) = open.pop() {
            let mut action = None;
            if let Some(side) = rules.decider(&state) {
                let chosen = match drawn.map_or_else(|| game.choose(side, &state, counters), Choice::Sure) {
                    Choice::Sure(chosen) => chosen,
                    // A mix is one more roll, and the state comes up again with each action that can be drawn.
                    mixed => {
                        open.extend(
                            mixed.odds().map(|(it, share)| (state.clone(), Some(it), events, before * share, true)),
                        );
                        continue;
                    }
                };
                if rules.actions(side)[usize::from(chosen)].kind != ActionKind::Decline {
                    events = table.journal_mut().with(events, Event::Chose(side, chosen));
                }
                action = Some(chosen);
            }
            let opening = rules.is_opening(&state);
            table.step(rules, &state, action, counters, events, |Way { probability, trace, to, rolled }| {
                let (probability, rolled) = (before * probability, rolled_before || rolled);
                // An edge runs on past a node that it reached without dice, which saves nodes. But it
                // stops where best play may choose, since each plan belongs to one node.
                let plays_best = |next| game.policy.is_some() && rules.decider(next).is_some();
                let settled = trace.harm.is_some() || trace.round_end.is_some();
                match &to {
                    Ok(Position::Before(next)) if !(settled || rules.is_node(next) && (rolled || plays_best(next))) => {
                        open.push((next.clone(), None, trace.events, probability, rolled));
                    }
                    _ => *ends.entry((trace, to, opening)).or_default() += probability,
                }
            })?;
        }

        let first = self.edges.len();
        for ((trace, to, opening), probability) in ends {
            let to = to.map(|position| self.node(game, position, opening));
            self.edges.push(Edge { probability, trace, to, opening });
        }
        Ok(first..self.edges.len())
    }

    /// Tallies what happens on an edge, taken `weight` times.
    pub fn tally<W: Weight>(&self, rules: &R, edge: &Edge, weight: W, tally: &mut Tally<W>) {
        for event in self.table.journal().read(edge.trace.events) {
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
