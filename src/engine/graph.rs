//! A matchup compiled to a graph. A node is a state of the rules, less the counters; an edge is
//! one way to the next node, with its probability and its harm. Both are built as they are reached.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::branches::{Branches, Event, MOST_WAYS, Position, Trace, Way, openings};
use super::budget::{Limit, list_bytes, map_bytes};
use super::declared;
use super::game::Game;
use super::regime::{Regime, Regimes};
use crate::duel::{ActionKind, Counters, Lost, Rules, Side};
use crate::stats::{GAUGE_ROUNDS, Tally, Weight};
use crate::tactic::Choice;

pub type NodeId = u32;
pub type RowId = u32;

/// A sampler's row may have this many ways, and this many more for each total of the widest roll that the rules
/// declare. Only house rules pass that, and then dice are quicker than tables.
const WAYS_IN_A_TABLE: [u64; 2] = [100_000, 1000];
/// A row may have one edge for each so many of the ways that it may have.
const WAYS_TO_AN_EDGE: u64 = 8;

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
            regimes: game.regimes(),
            starts: Vec::new(),
            edges: Vec::new(),
            rows: Vec::new(),
            listed_edges: 0,
            nodes: IndexSet::default(),
            planned: Vec::new(),
            row_ids: FxHashMap::default(),
            table: Branches::new(&game.duel),
        };
        let [least, more] = WAYS_IN_A_TABLE;
        graph.table.most_ways = MOST_WAYS.min(least + more * game.duel.rules.widest_roll().min(MOST_WAYS));
        for (state, first, probability) in openings(&game.duel)? {
            let node = graph.node(game, Position::Before(state), true);
            graph.starts.push(Start { probability, node, first });
        }
        Ok(graph)
    }

    /// A copy that builds larger rows than the sampler would, since the solver has no dice to fall back on.
    pub fn for_solving(&self) -> Graph<R> {
        let mut graph = self.clone();
        graph.table.most_ways = MOST_WAYS;
        graph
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
    fn state(&self, node: NodeId) -> Option<&R::State> {
        match &self.nodes[node as usize].position {
            Position::Before(state) => Some(state),
            Position::Within(_) => None,
        }
    }

    /// [`Rules::remaining`]. The middle of a step is as early as can be.
    pub fn remaining(&self, game: &Game<R>, node: NodeId) -> i64 {
        self.state(node).map_or(i64::MAX, |state| game.duel.rules.remaining(state))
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

    /// Whether best play makes a choice in a node's rows.
    pub fn is_planned(&self, node: NodeId) -> bool {
        self.planned[node as usize].is_some()
    }

    /// The number of best play's plan for a node at these counters, or 0 if best play makes no choice there.
    #[inline(always)]
    pub fn plan(&self, game: &Game<R>, node: NodeId, counters: &Counters) -> u32 {
        match (&game.policy, self.planned[node as usize]) {
            (Some(policy), Some(planned)) => policy.plan(planned, policy.grid.cell(counters)),
            _ => 0,
        }
    }

    /// A node's row at these counters, which is built if it is new. It fails if that has too many cases.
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
        let plan = self.plan(game, node, counters);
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
        let (last_way, most_edges) = (table.ways + table.most_ways, (table.most_ways / WAYS_TO_AN_EDGE) as usize);
        let check = |table: &Branches<_>| declared::check(game, &self.regimes, table.seen.looks());
        match position {
            Position::Before(state) => open.push((state, None, 0, 1.0, false)),
            Position::Within(rest) => {
                table.resume(rest, counters, |way| {
                    *ends.entry((way.trace, way.to, opening)).or_default() += way.probability;
                })?;
                check(table);
            }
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
                declared::check_decision(game, &self.regimes, &state, chosen, counters);
                action = Some(chosen);
            }
            let opening = rules.is_opening(&state);
            let mut is_too_wide = false;
            table.step(rules, &state, action, counters, events, |Way { probability, trace, to, rolled }| {
                let (probability, rolled) = (before * probability, rolled_before || rolled);
                // An edge runs on past a node that it reached without dice, which saves nodes. But it
                // stops where best play may choose, since each plan belongs to one node.
                let plays_best = |next| game.policy.is_some() && rules.decider(next).is_some();
                let settled = trace.harm.is_some() || trace.round_end.is_some();
                match &to {
                    _ if ends.len() + open.len() > most_edges => is_too_wide = true,
                    Ok(Position::Before(next)) if !(settled || rules.is_node(next) && (rolled || plays_best(next))) => {
                        open.push((next.clone(), None, trace.events, probability, rolled));
                    }
                    _ => *ends.entry((trace, to, opening)).or_default() += probability,
                }
            })?;
            check(table);
            if is_too_wide || table.ways > last_way {
                return Err(Limit::Cases);
            }
        }
        if ends.len() > most_edges {
            return Err(Limit::Cases);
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
