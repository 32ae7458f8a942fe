//! The cores of a duel, with the rows and the tables that have been built for them.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::kernel::{Core, Row, Step, Target, gathered};
use super::word::Layout;
use crate::duel::{Lost, Rules};
use crate::engine::branches::Trace;
use crate::engine::budget::{Limit, list_bytes, map_bytes};
use crate::engine::game::Game;
use crate::engine::graph::{Graph, NodeId, RowId};
use crate::engine::sample::alias::{self, Column, Handle};
use crate::engine::sample::effect::Effect;
use crate::stats::Tally;

/// A core has a place for each row that its keys can pick, if they have no more bits than this. The rows of any other
/// are looked up one by one.
const MOST_PLACED_BITS: u32 = 12;
/// The steps of the table that stands for every row that is not in its place. They only ask for a closer look.
pub const MISSING_STEPS: u32 = 2;

/// A core's node, and the bits of the slates that its step has already used. That is none but in the middle of
/// a step, where the node holds what the step has written to them.
type Identity = (NodeId, u64);

/// All that makes a table. For each edge: its probability, what happens, where it leads, and whether it lies in the
/// first turn.
type Shape = Vec<(u64, Trace, Result<u32, Lost>, bool)>;

#[derive(Clone)]
pub struct Cores<R: Rules> {
    pub graph: Graph<R>,
    pub layout: Layout,
    /// These three go by core. `masks` has all the bits of a key that its rows have been seen to depend on.
    identities: IndexSet<Identity, FxBuildHasher>,
    masks: Vec<u64>,
    pub cores: Vec<Core>,
    pub rows: Vec<Row>,
    /// The rows that have no place, by their core and the bits of their keys.
    unplaced: FxHashMap<(u32, u64), Row>,
    /// The lists of targets, each stored once.
    pub targets: Vec<Target>,
    target_lists: FxHashMap<Box<[Target]>, u32>,
    /// By node that is in no step: its core and its slates, once they are known.
    parts: Vec<Option<(u32, u64)>>,
    /// These three go by step. An effect's `to` says only whether the duel goes on.
    pub columns: Vec<Column>,
    pub steps: Vec<Step>,
    pub effects: Vec<Effect>,
    shapes: FxHashMap<Shape, Handle>,
    /// The same by where the edges begin in the graph, which spares most shapes.
    tables: FxHashMap<usize, Handle>,
    missing: Row,
}

impl<R: Rules> Cores<R> {
    /// There are none if a duel does not fit a word.
    pub fn new(game: &Game<R>) -> Result<Option<Cores<R>>, Limit> {
        let graph = Graph::new(game)?;
        let Some(layout) = Layout::new(&game.duel, &graph.regimes) else { return Ok(None) };
        let (mut columns, identities, masks, cores, unplaced, target_lists, parts, shapes, tables) = Default::default();
        let missing = Row { table: alias::append(&mut columns, &[1.0]), targets: 0 };
        let steps = vec![Step { uses: layout.always, ..Step::default() }; MISSING_STEPS as usize];
        let (effects, rows, targets) = (vec![Effect::NONE; steps.len()], vec![missing], vec![0]);
        Ok(Some(Cores {
            graph,
            layout,
            identities,
            masks,
            cores,
            rows,
            unplaced,
            targets,
            target_lists,
            parts,
            columns,
            steps,
            effects,
            shapes,
            tables,
            missing,
        }))
    }

    /// What they count for against the budget.
    pub fn bytes(&self) -> u64 {
        let cores = map_bytes::<(Identity, u64, Core)>(self.cores.len()) + list_bytes::<[u64; 2]>(self.parts.len());
        let rows = list_bytes::<Row>(self.rows.len()) + map_bytes::<[u64; 3]>(self.unplaced.len() + self.tables.len());
        let targets = list_bytes::<Target>(self.targets.len()) + map_bytes::<[u64; 6]>(self.target_lists.len());
        let steps = list_bytes::<(Column, Step, Effect, [u64; 4])>(self.steps.len());
        self.graph.bytes() + cores + rows + targets + steps
    }

    fn core(&mut self, identity: Identity) -> u32 {
        let (core, is_new) = self.identities.insert_full(identity);
        if is_new {
            // Until one of its rows is built, it has only the missing one.
            self.masks.push(0);
            self.cores.push(Core { mask: 0, first: 0 });
        }
        core as u32
    }

    /// A node's core, and its slates as a spot holds them. One in the middle of a step has none, and its core
    /// remembers the bits that the step has `used`.
    pub fn split(&mut self, game: &Game<R>, node: NodeId, used: u64) -> (u32, Option<u64>) {
        if let Some(&Some((core, slates))) = self.parts.get(node as usize) {
            return (core, Some(slates));
        }
        let Some(slates) = self.graph.slates(game, node).map(|slates| self.layout.pack_slates(slates)) else {
            let kept = self.layout.slates(used);
            let node = self.graph.rewritten(game, node, |slates| slates & kept);
            return (self.core((node, used)), None);
        };
        debug_assert_eq!(self.graph.slates(game, node), Some(self.layout.slates(slates)), "a bit was not declared");
        let blank = self.graph.rewritten(game, node, |_| 0);
        let core = self.core((blank, 0));
        self.parts.resize(self.graph.node_count(), None);
        self.parts[node as usize] = Some((core, slates));
        (core, Some(slates))
    }

    /// The same core as this one of others of the matchup.
    pub fn adopt(&mut self, game: &Game<R>, others: &Cores<R>, core: u32) -> u32 {
        let (node, used) = others.identities[core as usize];
        let node = self.graph.adopt(game, &others.graph, node);
        self.core((node, used))
    }

    /// The row of a core for a word with this key, if it has been built.
    #[inline]
    pub fn row(&self, core: u32, key: u64) -> Option<Row> {
        let (Core { mask, first }, all) = (self.cores[core as usize], self.masks[core as usize]);
        match mask == all {
            true => Some(self.rows[first + gathered(key, mask) as usize]).filter(|&row| row != self.missing),
            false => self.unplaced.get(&(core, key & all)).copied(),
        }
    }

    /// Builds that row. It fails if that has too many cases.
    #[inline(never)]
    pub fn build(&mut self, game: &Game<R>, core: u32, word: u64, key: u64) -> Result<Row, Limit> {
        let (mut node, mut used) = self.identities[core as usize];
        let is_in_a_step = self.graph.is_in_a_step(node);
        if !is_in_a_step {
            let slates = self.layout.slates(key);
            node = self.graph.rewritten(game, node, |_| slates);
        }
        let row = self.graph.row(game, node, &self.layout.counters(word))?;
        if !is_in_a_step {
            used = self.layout.pack_slates(self.graph.used_by(row));
        }
        if u16::try_from(self.graph.targets_of(row).len()).is_err() {
            return Err(Limit::Cases);
        }
        let mut list = SmallVec::<[Target; 16]>::new();
        for at in 0..self.graph.targets_of(row).len() {
            let (next, slates) = self.split(game, self.graph.targets_of(row)[at], used);
            let rise = slates.map_or(0, |slates| (slates & used).wrapping_sub(key & used));
            list.push(rise.wrapping_add(next.into()).wrapping_sub(core.into()));
        }
        let targets = self.target_lists.get(&list[..]).copied().unwrap_or_else(|| {
            let first = self.targets.len() as u32;
            // An edge that ends the duel names the first target, even where its row has none.
            let first = if list.is_empty() { self.missing.targets } else { first };
            self.targets.extend(&list);
            self.target_lists.insert(list[..].into(), first);
            first
        });
        let first_edge = self.graph.span(row).start;
        let table = self.tables.get(&first_edge).copied().unwrap_or_else(|| self.table(row));
        self.tables.insert(first_edge, table);
        self.place(core, (key, self.layout.regime | used), Row { table, targets });
        Ok(Row { table, targets })
    }

    /// The table of a row of the graph.
    fn table(&mut self, row: RowId) -> Handle {
        let edges = self.graph.edges_of(row);
        let shape = edges.iter().map(|it| (it.probability.to_bits(), it.trace, it.to, it.opening));
        *self.shapes.entry(shape.collect()).or_insert_with(|| {
            let table = alias::append(&mut self.columns, &Vec::from_iter(edges.iter().map(|edge| edge.probability)));
            for (at, edge) in self.graph.span(row).zip(edges) {
                let target = edge.to.unwrap_or(0) as u16;
                self.steps.push(Step { uses: self.layout.uses(edge), count: 0, target, opening: edge.opening });
                self.effects.push(Effect::of(edge, at, edge.to));
            }
            self.steps.resize(self.columns.len(), Step::default());
            self.effects.resize(self.columns.len(), Effect::NONE);
            table
        })
    }

    /// Keeps a row that depends on these bits of its key.
    fn place(&mut self, core: u32, (key, bits): (u64, u64), row: Row) {
        let (place, all) = (&mut self.cores[core as usize], &mut self.masks[core as usize]);
        let has_no_place_yet = place.first == 0 && *all == 0;
        let is_wider = bits & !*all != 0 || has_no_place_yet;
        *all |= bits;
        if all.count_ones() > MOST_PLACED_BITS {
            *place = Core { mask: 0, first: 0 };
            self.unplaced.insert((core, key & *all), row);
            return;
        } else if is_wider {
            // Its earlier rows are found again in the graph as they are needed.
            *place = Core { mask: *all, first: self.rows.len() };
            self.rows.resize(self.rows.len() + (1 << all.count_ones()), self.missing);
        }
        self.rows[place.first + gathered(key, place.mask) as usize] = row;
    }

    /// Tallies the steps, each of which was taken so many times.
    pub fn tally(&self, rules: &R, counts: &[u64], tally: &mut Tally<u128>) {
        let taken = self.effects.iter().zip(counts).skip(MISSING_STEPS as usize).filter(|&(_, &count)| count > 0);
        self.graph.tally(
            rules,
            taken.map(|(effect, &count)| (&self.graph.edges[effect.edge as usize], count.into())),
            tally,
        );
    }
}
