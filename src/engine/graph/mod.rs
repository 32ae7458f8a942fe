//! A matchup compiled to a graph. A node is a state of the rules, less the counters; an edge is
//! one way to the next node, with its probability and its harm. Both are built as they are reached.

mod ends;
mod exchanges;
mod listing;
mod patterns;
#[cfg(test)]
pub mod tests;

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use self::ends::Target;
use self::exchanges::ExchangePatterns;
use self::listing::Listing;
use self::patterns::{Filling, Pattern, Patterns, resupply};
use super::branches::{Branches, Event, MOST_WAYS, Position, Trace, openings};
use super::budget::{Limit, list_bytes, map_bytes};
use super::game::Game;
use super::regime::{Regime, Regimes};
use crate::duel::{Counters, Lost, Rules, Side, Usage};
use crate::stats::{GAUGE_ROUNDS, Tally, Weight};
use crate::tactic::Player;

pub type NodeId = u32;
pub type RowId = u32;

/// A sampler's row may have this many ways, and this many more for each total of the widest roll that the rules
/// declare. Only house rules pass that, and then dice are quicker than tables.
const WAYS_IN_A_TABLE: [u64; 2] = [100_000, 1000];

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub probability: f64,
    pub trace: Trace,
    /// Which of its row's targets it leads to, unless its harm is fatal.
    pub to: Result<u32, Lost>,
    /// Whether it lies in the duel's first turn.
    pub opening: bool,
}

/// The edges out of a node, for the counters at which every choice on them is the same.
#[derive(Clone, Default)]
struct Row {
    /// A row that was made from a pattern shares the pattern's. There are none while they are shed.
    edges: Range<u32>,
    /// The nodes that they lead to.
    targets: Range<u32>,
    /// The bits of the slates on which they depend, or which they change.
    used: u128,
    /// For a row that can be a pattern: the bits that it read, and where those that it wrote unread begin in `written`.
    read: u128,
    first_written: u32,
    /// How many ways it takes to list.
    ways: u64,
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
    targets: Vec<NodeId>,
    /// For each target of a listed row, the bits of the slates that the way to it wrote unread.
    written: Vec<u128>,
    rows: Vec<Row>,
    /// How many edges the rows have, shed or not.
    pub listed_edges: usize,
    /// How many ways they would have taken to list if none had had a pattern.
    pub unshared_ways: u64,
    nodes: IndexSet<Node<R::State>, FxBuildHasher>,
    /// For each node at which best play chooses, its number among such nodes.
    planned: Vec<Option<u32>>,
    row_ids: FxHashMap<RowKey, RowId>,
    patterns: Patterns<R::State, RowId>,
    /// There are none under house rules, which may do anything when the turn passes, nor where there are slates.
    exchanges: Option<ExchangePatterns<R::State>>,
    table: Branches<R::State>,
    listing: Listing<R::State>,
}

impl<R: Rules> Graph<R> {
    pub fn new(game: &Game<R>) -> Result<Graph<R>, Limit> {
        let rules = &game.duel.rules;
        let is_plain = rules.costliest_rule().is_none() && rules.slates(&mut R::State::default()).is_none();
        let mut graph = Graph {
            regimes: game.regimes(),
            starts: Vec::new(),
            edges: Vec::new(),
            targets: Vec::new(),
            written: Vec::new(),
            rows: Vec::new(),
            listed_edges: 0,
            unshared_ways: 0,
            nodes: IndexSet::default(),
            planned: Vec::new(),
            row_ids: FxHashMap::default(),
            patterns: Patterns::new(),
            exchanges: is_plain.then(ExchangePatterns::new),
            table: Branches::new(&game.duel),
            listing: Listing::new(),
        };
        let [least, more] = WAYS_IN_A_TABLE;
        graph.table.most_ways = MOST_WAYS.min(least + more * rules.widest_roll().min(MOST_WAYS));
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
        let position = self.table.copy(Some(&other.table), position.clone(), |_| {});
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

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// How many ways through steps were played to build it.
    pub fn ways(&self) -> u64 {
        self.table.ways
    }

    /// What it counts for against the budget.
    pub fn bytes(&self) -> u64 {
        let nodes = map_bytes::<Node<R::State>>(self.nodes.len()) + list_bytes::<Option<u32>>(self.nodes.len());
        let rows = map_bytes::<(RowKey, RowId)>(self.rows.len()) + list_bytes::<Row>(self.rows.len());
        nodes + rows + self.edge_bytes() + self.table.bytes() + self.patterns.bytes()
    }

    /// What shedding would free.
    pub fn edge_bytes(&self) -> u64 {
        list_bytes::<Edge>(self.edges.len())
            + list_bytes::<NodeId>(self.targets.len())
            + list_bytes::<u128>(self.written.len())
            + self.exchanges.as_ref().map_or(0, ExchangePatterns::bytes)
    }

    /// Frees the edges. Nodes and rows keep their numbers, and a row is built again when it is asked for.
    pub fn shed(&mut self) {
        (self.edges, self.targets, self.written) = Default::default();
        self.exchanges = self.exchanges.take().map(|_| ExchangePatterns::new());
        self.rows.fill(Row::default());
    }

    /// The numbers of best play's plans for a node, at these counters and on along their line of the grid. There are
    /// none if best play makes no choice in its rows.
    #[inline(always)]
    pub fn plans<'g>(&self, game: &'g Game<R>, node: NodeId, counters: &Counters) -> Option<&'g [u32]> {
        let policy = game.policy.as_ref()?;
        Some(policy.plans(self.planned[node as usize]?, policy.grid.cell(counters)))
    }

    /// The number of best play's plan for a node at these counters, or 0 if best play makes no choice there.
    #[inline(always)]
    pub fn plan(&self, game: &Game<R>, node: NodeId, counters: &Counters) -> u32 {
        self.plans(game, node, counters).map_or(0, |plans| plans[0])
    }

    /// A row that has been asked for before.
    pub fn known_row(&self, node: NodeId, plan: u32, regime: Regime) -> Option<RowId> {
        self.row_ids.get(&RowKey { node, plan, regime }).copied()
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
            let row = self.rows.len() as RowId;
            let built = self.build(game, key, counters, row)?;
            (self.listed_edges, self.unshared_ways) =
                (self.listed_edges + built.edges.len(), self.unshared_ways + built.ways);
            self.rows.push(built);
            self.row_ids.insert(key, row);
            return Ok(row);
        };
        if self.rows[row as usize].edges.is_empty() {
            // The pilot decides by the ways that were listed, so shedding must not add to them.
            let ways = self.table.ways;
            self.rows[row as usize] = self.build(game, key, counters, row)?;
            self.table.ways = ways;
        }
        Ok(row)
    }

    /// Where a row's edges lie in `edges`.
    pub fn span(&self, row: RowId) -> Range<usize> {
        let Range { start, end } = self.rows[row as usize].edges;
        start as usize..end as usize
    }

    pub fn edges_of(&self, row: RowId) -> &[Edge] {
        &self.edges[self.span(row)]
    }

    pub fn targets_of(&self, row: RowId) -> &[NodeId] {
        let Range { start, end } = self.rows[row as usize].targets;
        &self.targets[start as usize..end as usize]
    }

    pub fn used_by(&self, row: RowId) -> u128 {
        self.rows[row as usize].used
    }

    pub fn is_in_a_step(&self, node: NodeId) -> bool {
        self.state(node).is_none()
    }

    /// A node's slates. One in the middle of a step has none of its own.
    pub fn slates(&self, game: &Game<R>, node: NodeId) -> Option<u128> {
        let mut state = self.state(node)?.clone();
        Some(game.duel.rules.slates(&mut state).map_or(0, |slates| slates.replace(0)))
    }

    /// The node that has a `change` to its slates, or to those with which its step ends, and is otherwise the same.
    pub fn rewritten(&mut self, game: &Game<R>, node: NodeId, change: impl Fn(u128) -> u128) -> NodeId {
        self.changed(game, node, change, [0; 2])
    }

    /// The same, with so much `more` in each supply as well.
    fn changed(&mut self, game: &Game<R>, node: NodeId, change: impl Fn(u128) -> u128, more: [i32; 2]) -> NodeId {
        let rewrite = |state: &mut R::State| {
            if let Some(slates) = game.duel.rules.slates(state) {
                let old = slates.replace(0);
                slates.replace(change(old));
            }
            resupply(&game.duel.rules, state, more);
        };
        let Node { position, opening } = self.nodes[node as usize].clone();
        let position = self.table.copy(None, position, rewrite);
        self.node(game, position, opening)
    }

    /// Where an edge of this row leads.
    pub fn target(&self, row: RowId, edge: &Edge) -> Result<NodeId, Lost> {
        edge.to.map(|at| self.targets_of(row)[at as usize])
    }

    /// Builds a row, by a pattern if there is one. It is the same either way.
    fn build(&mut self, game: &Game<R>, key: RowKey, counters: &Counters, row: RowId) -> Result<Row, Limit> {
        // The solvers choose by the whole state, and not through its slates.
        let is_scripted = game.duel.players.0.iter().all(|player| matches!(player, Player::Scripted(_)));
        let parts = self.state(key.node).filter(|_| is_scripted).cloned().and_then(|mut blank| {
            Filling::take(&game.duel.rules, &mut blank, key.regime).map(|filling| (blank, filling))
        });
        let Some((blank, filling)) = parts else { return self.list(game, key.node, None, counters) };
        let pattern = self.patterns.find(&blank, filling);
        if let Some(pattern) = pattern.filter(|pattern| !self.rows[pattern.row as usize].edges.is_empty()) {
            return Ok(self.copy(game, pattern, filling));
        }
        let ways = self.table.ways;
        let (built, usage) = Usage::of(|| self.list(game, key.node, Some((&blank, filling)), counters));
        if pattern.is_some() {
            // The pattern had been shed.
            self.table.ways = ways;
        }
        let built = built?;
        self.patterns.add(blank, filling, (usage, self.regimes.mask(self.listing.glance.read)), row);
        let used = self.written[built.first_written as usize..].iter().fold(usage.read, |used, written| used | written);
        Ok(Row { used, read: usage.read, ..built })
    }

    /// With the `parts` of the node's state, it may go by a pattern for the exchange.
    fn list(
        &mut self,
        game: &Game<R>,
        node: NodeId,
        parts: Option<(&R::State, Filling)>,
        counters: &Counters,
    ) -> Result<Row, Limit> {
        let (Node { position, opening }, ways) = (self.nodes[node as usize].clone(), self.table.ways);
        let Graph { regimes, exchanges, table, listing, .. } = self;
        match (position, parts.zip(exchanges.as_mut())) {
            (Position::Before(state), Some(((blank, filling), exchanges))) => {
                exchanges.list((game, regimes), (table, listing), (state, blank, filling), counters)?
            }
            (position, _) => listing.list((game, regimes), table, (position, opening), counters)?,
        }
        let (first, first_target, first_written) = (self.edges.len(), self.targets.len(), self.written.len() as u32);
        let (mut ends, mut places) = (std::mem::take(&mut self.listing.ends), SmallVec::<[_; 16]>::new());
        for Target { to, opening, written } in ends.targets.drain(..) {
            let to = to.map(|position| {
                let node = self.node(game, position, opening);
                self.targets.push(node);
                self.written.push(written);
                (self.targets.len() - 1 - first_target) as u32
            });
            places.push((to, opening));
        }
        self.edges.extend(ends.odds.drain(..).map(|((trace, target), probability)| {
            let (to, opening) = places[target as usize];
            Edge { probability, trace, to, opening }
        }));
        self.listing.ends = ends;
        Ok(Row {
            edges: first as u32..self.edges.len() as u32,
            targets: first_target as u32..self.targets.len() as u32,
            used: u128::MAX,
            read: u128::MAX,
            first_written,
            ways: self.table.ways - ways,
        })
    }

    /// The row of a node with this filling, by a pattern.
    fn copy(&mut self, game: &Game<R>, pattern: Pattern<RowId>, filling: Filling) -> Row {
        let (row, first) = (self.rows[pattern.row as usize].clone(), self.targets.len() as u32);
        let (slates, more) = (filling.slates, pattern.more_in(filling));
        for (target, written) in row.targets.clone().zip(row.first_written as usize..) {
            let settled = row.read | self.written[written];
            let node = self.changed(game, self.targets[target as usize], |its| its & settled | slates & !settled, more);
            self.targets.push(node);
        }
        Row { targets: first..self.targets.len() as u32, ..row }
    }

    /// Tallies what happens on some edges, each taken so many times.
    pub fn tally<'e, W: Weight>(&self, rules: &R, edges: impl Iterator<Item = (&'e Edge, W)>, tally: &mut Tally<W>) {
        let journal = self.table.journal();
        // Few lists of events serve many edges. They are kept in the order of the edges, which threads cannot change.
        let (mut weights, mut met) = (vec![None; journal.count()], Vec::new());
        for (edge, weight) in edges {
            *weights[edge.trace.events as usize].get_or_insert_with(|| {
                met.push(edge.trace.events);
                W::default()
            }) += weight;
            if let Some((target, harm)) = edge.trace.harm
                && let Some(amount) = harm.amount()
            {
                tally.fighters[target.foe()].damage_a_blow.add_coarse(amount as u32, weight);
            }
        }
        for events in met {
            let weight = weights[events as usize].unwrap_or_default();
            for event in journal.read(events) {
                match event {
                    Event::Incident(side, incident) => {
                        tally.fighters[side].add_incident(rules.incident_name(incident), weight)
                    }
                    Event::Chose(side, action) => {
                        tally.fighters[side].add_action(&rules.actions(side)[usize::from(action)].name, weight);
                    }
                }
            }
        }
    }
}
