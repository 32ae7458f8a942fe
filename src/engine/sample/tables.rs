//! Alias tables whose entries are paths through the graph.
//!
//! A table starts as the edges of one row. Its likeliest path is then replaced by all its
//! continuations, again and again until the table is full (a Tunstall code). So one draw plays
//! several attacks, and still names every edge on the way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::alias::{self, Column, Handle};
use super::effect::Effect;
use super::kernel::{Leg, NO_GAUGE};
use super::slack;
use crate::duel::{Counters, Rules};
use crate::engine::budget::{Lease, Limit, list_bytes};
use crate::engine::game::Game;
use crate::engine::graph::{Graph, NodeId, RowId};
use crate::engine::pilot::{Pilot, Sizes};
use crate::engine::regime::Regime;
use crate::stats::Tally;

/// A path through the graph: its `parent`, which is a shorter path, and one more edge.
#[derive(Clone, Copy, Debug, Default)]
pub struct Path {
    /// The slack that the parent uses.
    pub before: u64,
    /// How often a leg was cut short at the end of this path. Whole legs are counted in their [`Leg`].
    pub count: u32,
    parent: u32,
    /// The parent, without the edges at its end that use no slack.
    pub back: u32,
    /// The last edge, as its place in `Tables::effects`.
    pub effect: u32,
}

/// The path of no edges.
const EMPTY: u32 = 0;

/// `Tables::recent` starts with this many slots, and keeps at least this many for each row.
const LEAST_SLOTS: usize = 1 << 9;
const SLOTS_A_ROW: usize = 4;
/// The bits of a key that a regime may take.
const KEY_BITS: u32 = 31;
const VACANT: (u64, Handle) = (u64::MAX, 0);

/// Where a duel stands, as far as its table depends on it.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub counters: &'a Counters,
    pub regime: Regime,
    /// While the gauge is tallied, no leg runs past the end of a round.
    pub gauged: bool,
}

pub struct Tables<'g, R: Rules> {
    game: &'g Game<R>,
    sizes: &'g Sizes,
    pub graph: Graph<R>,
    /// What the edges in the tables do, and for each row one more than where its edges start among them.
    pub effects: Vec<Effect>,
    first_effects: Vec<u32>,
    /// This list and the next three have an entry for each leg.
    pub columns: Vec<Column>,
    pub legs: Vec<Leg>,
    pub leg_paths: Vec<u32>,
    /// The leg's path, without the edges at its end that use no slack.
    pub leg_stops: Vec<u32>,
    /// Parents come before their children.
    pub paths: Vec<Path>,
    /// By row: the table for while the gauge is tallied, and the one for after. 0 until it is built.
    handles: Vec<[Handle; 2]>,
    /// Where each table starts, in order, with its node.
    nodes: Vec<(usize, NodeId)>,
    /// Tables that were asked for lately, by [`Tables::key`]. They spare most of the hashing.
    recent: Vec<(u64, Handle)>,
    /// Whether a node's row depends only on thresholds, and on few enough for a key.
    goes_by_thresholds: bool,
    pub account: Account,
}

/// How the tables pay for what they build.
pub struct Account {
    pub lease: Lease,
    /// The bytes that the worker holds beside its tables.
    pub beside: u64,
    /// Whether the block may be given up. If not, its room was leased before it began.
    pub watched: bool,
    /// Why the block must be given up. From then on no table is built, and no handle may be drawn from.
    pub refused: Option<Limit>,
}

/// The paths of a table that is being built.
struct Growth {
    /// Where its paths start in `Tables::paths`.
    first: usize,
    /// By path: its probability while it is a leaf, and the slack that it uses.
    leaves: Vec<(Option<f64>, u64)>,
    /// How many of the paths are leaves, each of which becomes a leg.
    count: usize,
    /// The leaves that may grow. Probabilities are positive, so their bits sort as they do.
    open: BinaryHeap<(u64, Reverse<u32>)>,
}

impl<'g, R: Rules> Tables<'g, R> {
    pub fn new(game: &'g Game<R>, pilot: &'g Pilot<R>, account: Account) -> Tables<'g, R> {
        let (effects, columns, legs, leg_paths, leg_stops, handles, nodes) = Default::default();
        let (paths, recent) = (vec![Path::default()], vec![VACANT; LEAST_SLOTS]);
        Tables {
            game,
            sizes: &pilot.sizes,
            graph: pilot.graph.clone(),
            effects,
            first_effects: Vec::new(),
            columns,
            legs,
            leg_paths,
            leg_stops,
            paths,
            handles,
            nodes,
            recent,
            goes_by_thresholds: game.policy.is_none() && pilot.graph.regimes.fit_in(KEY_BITS),
            account,
        }
    }

    /// What the worker counts for against the budget.
    pub fn bytes(&self) -> u64 {
        let legs = list_bytes::<(Column, Leg)>(self.legs.len()) + list_bytes::<[u32; 2]>(self.legs.len());
        let rows =
            list_bytes::<([Handle; 2], (usize, NodeId))>(self.handles.len()) + size_of_val(&self.recent[..]) as u64;
        // Draining takes a count for each edge.
        let edges = list_bytes::<(Effect, u32)>(self.effects.len()) + list_bytes::<u32>(self.first_effects.len());
        self.account.beside + self.graph.bytes() + legs + rows + edges + list_bytes::<Path>(self.paths.len())
    }

    /// Leases what has been built, and says whether the block can go on.
    pub fn pay(&mut self) -> bool {
        if self.account.watched && self.account.refused.is_none() {
            self.account.refused = self.account.lease.cover_what_fits(self.bytes()).err();
        }
        self.account.refused.is_none()
    }

    /// Drops all that was built, and starts again from this graph. It gives back the old one.
    pub fn reset(&mut self, graph: &Graph<R>) -> Graph<R> {
        (self.effects, self.columns, self.legs, self.handles, self.nodes) = Default::default();
        (self.leg_paths, self.leg_stops) = Default::default();
        (self.paths, self.first_effects) = (vec![Path::default()], Vec::new());
        self.recent = vec![VACANT; LEAST_SLOTS];
        self.graph.shed();
        std::mem::replace(&mut self.graph, graph.clone())
    }

    pub fn node_of(&self, table: Handle) -> NodeId {
        self.nodes[self.nodes.partition_point(|&(start, _)| start < alias::start_of(table))].1
    }

    /// The node and the setting packed into one word, if they fit, and that word's slot in `recent`.
    #[inline(always)]
    fn key(&self, node: NodeId, setting: Setting<'_>) -> Option<(u64, usize)> {
        let variant = match &self.game.policy {
            None => setting.regime.bits(KEY_BITS)?,
            Some(_) => {
                self.graph.plan(self.game, node, setting.counters).checked_mul(1 << 8)? | setting.regime.bits(8)?
            }
        };
        Some(self.key_of(node, variant, setting.gauged))
    }

    #[inline(always)]
    fn key_of(&self, node: NodeId, variant: u32, gauged: bool) -> (u64, usize) {
        let key = u64::from(variant) << 32 | u64::from(node) << 1 | u64::from(gauged);
        (key, self.slot(key))
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - self.recent.len().trailing_zeros())) as usize
    }

    #[inline(always)]
    fn recent(&self, node: NodeId, setting: Setting<'_>) -> Option<Handle> {
        let (key, slot) = self.key(node, setting)?;
        (self.recent[slot].0 == key).then_some(self.recent[slot].1)
    }

    /// The same without a look at the counters, where the thresholds that they have `met` say all.
    #[inline(always)]
    pub fn recent_by_thresholds(&self, node: NodeId, met: u64, gauged: bool) -> Option<Handle> {
        let (key, slot) = self.key_of(node, met as u32, gauged);
        (self.goes_by_thresholds && self.recent[slot].0 == key).then_some(self.recent[slot].1)
    }

    #[inline(always)]
    pub fn table(&mut self, node: NodeId, setting: Setting<'_>) -> Handle {
        self.recent(node, setting).unwrap_or_else(|| self.find(node, setting))
    }

    #[inline(never)]
    fn find(&mut self, node: NodeId, setting: Setting<'_>) -> Handle {
        if !self.pay() {
            return 0;
        }
        let table = self.graph.row_in(self.game, node, setting.counters, setting.regime).and_then(|row| {
            let built = self.handles.get(row as usize).map(|handles| handles[usize::from(!setting.gauged)]);
            built.filter(|&table| table != 0).map_or_else(|| self.build(node, row, setting), Ok)
        });
        let Ok(table) = table else {
            self.account.refused = table.err();
            return 0;
        };
        if self.recent.len() < SLOTS_A_ROW * self.graph.row_count() {
            let larger = vec![VACANT; 2 * self.recent.len()];
            for entry in std::mem::replace(&mut self.recent, larger).into_iter().filter(|entry| *entry != VACANT) {
                let slot = self.slot(entry.0);
                self.recent[slot] = entry;
            }
        }
        if let Some((key, slot)) = self.key(node, setting) {
            self.recent[slot] = (key, table);
        }
        table
    }

    /// A path that uses this much slack, without the edges at its end that use no slack.
    fn trimmed(&self, path: u32, uses: u64) -> u32 {
        let Path { before, back, .. } = self.paths[path as usize];
        if uses == before { back } else { path }
    }

    #[cold]
    fn build(&mut self, node: NodeId, row: RowId, setting: Setting<'_>) -> Result<Handle, Limit> {
        let table = self.fill(row, setting)?;
        self.nodes.push((alias::start_of(table), node));
        self.handles.resize(self.graph.row_count(), [0; 2]);
        self.handles[row as usize][usize::from(!setting.gauged)] = table;
        Ok(table)
    }

    /// Makes a new table for a row.
    fn fill(&mut self, row: RowId, setting: Setting<'_>) -> Result<Handle, Limit> {
        let growth = self.grow(row, setting)?;
        let mut probabilities = Vec::with_capacity(growth.count);
        probabilities.extend(growth.leaves.iter().filter_map(|&(probability, _)| probability));
        let table = alias::append(&mut self.columns, &probabilities);
        for (path, &(_, uses)) in (growth.first..).zip(&growth.leaves).filter(|(_, leaf)| leaf.0.is_some()) {
            let effect = self.effects[self.paths[path].effect as usize];
            let gauge = if setting.gauged { effect.gauge } else { NO_GAUGE };
            self.legs.push(match effect.to.ok().and_then(|node| self.recent(node, setting)) {
                Some(next) => Leg::new(uses, next, gauge),
                None => Leg::new(uses | slack::UNLINKED, 0, gauge),
            });
            self.leg_paths.push(path as u32);
            self.leg_stops.push(self.trimmed(path as u32, uses));
        }
        self.legs.resize(self.columns.len(), Leg::default());
        self.leg_paths.resize(self.columns.len(), EMPTY);
        self.leg_stops.resize(self.columns.len(), EMPTY);
        Ok(table)
    }

    fn grow(&mut self, row: RowId, setting: Setting<'_>) -> Result<Growth, Limit> {
        let size = self.sizes.columns(row, setting.gauged).max(self.graph.edges_of(row).len().next_power_of_two());
        let (leaves, open) = (Vec::with_capacity(2 * size), BinaryHeap::with_capacity(size));
        let mut growth = Growth { first: self.paths.len(), leaves, count: 0, open };
        self.branch(&mut growth, (EMPTY, 1.0, 0), row, setting);
        // The limit on paths ends a chain of certain steps, which fills no column.
        while let Some((bits, Reverse(path))) = growth.open.pop().filter(|_| growth.leaves.len() < 2 * size) {
            let node =
                self.effects[self.paths[path as usize].effect as usize].to.expect("only a path that goes on is open");
            let row = self.graph.row_in(self.game, node, setting.counters, setting.regime)?;
            if growth.count - 1 + self.graph.edges_of(row).len() > size {
                break;
            }
            let (probability, uses) = &mut growth.leaves[path as usize - growth.first];
            (*probability, growth.count) = (None, growth.count - 1);
            let parent = (path, f64::from_bits(bits), *uses);
            self.branch(&mut growth, parent, row, setting);
        }
        Ok(growth)
    }

    /// Adds every way in which a path goes on through a row.
    fn branch(
        &mut self,
        growth: &mut Growth,
        (parent, probability, before): (u32, f64, u64),
        row: RowId,
        setting: Setting<'_>,
    ) {
        let span = self.graph.span(row);
        self.first_effects.resize(self.graph.row_count(), 0);
        if self.first_effects[row as usize] == 0 {
            self.first_effects[row as usize] = 1 + self.effects.len() as u32;
            let edges = span.clone().zip(self.graph.edges_of(row));
            self.effects.extend(edges.map(|(at, edge)| Effect::of(edge, at, self.graph.target(row, edge))));
        }
        let back = self.trimmed(parent, before);
        for (edge, at) in span.zip(self.first_effects[row as usize] - 1..) {
            let (effect, probability) = (&self.effects[at as usize], probability * self.graph.edges[edge].probability);
            // Best play's next row depends on the very cell, which a table does not know.
            let uses = slack::both(before, if self.game.policy.is_some() { slack::ALWAYS } else { effect.uses });
            if uses & slack::ALWAYS == 0 && !(setting.gauged && effect.ends_round()) {
                growth.open.push((probability.to_bits(), Reverse(self.paths.len() as u32)));
            }
            growth.leaves.push((Some(probability), uses));
            growth.count += 1;
            self.paths.push(Path { before, count: 0, parent, back, effect: at });
        }
    }

    /// Moves the counts of legs and paths to the tally of their edges.
    pub fn drain(&mut self, tally: &mut Tally<u128>) {
        for (leg, &path) in self.legs.iter_mut().zip(&self.leg_paths) {
            self.paths[path as usize].count += leg.take_count();
        }
        let mut counts = vec![0_u64; self.effects.len()];
        for path in (1..self.paths.len()).rev() {
            let count = std::mem::take(&mut self.paths[path].count);
            let Path { parent, effect, .. } = self.paths[path];
            counts[effect as usize] += u64::from(count);
            self.paths[parent as usize].count += count;
        }
        self.paths[EMPTY as usize].count = 0;
        let taken = self.effects.iter().zip(counts).filter(|&(_, count)| count > 0);
        self.graph.tally(
            &self.game.duel.rules,
            taken.map(|(effect, count)| (&self.graph.edges[effect.edge as usize], count.into())),
            tally,
        );
    }
}
