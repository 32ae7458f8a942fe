//! Rows that share their tables.
//!
//! House rules can give a duel so many rows that their tables would not fit the processor's cache. But most of those
//! rows differ only in where their edges lead. So each **shape** of row gets one table, whose legs are single edges,
//! and each row keeps only a few words: its table, and a link to the row after each of its targets.

use rustc_hash::FxHashMap;

use super::alias::Handle;
use crate::duel::Lost;
use crate::engine::branches::Trace;
use crate::engine::budget::{list_bytes, map_bytes};
use crate::engine::graph::{Edge, NodeId};

/// The edges of a row, with the bits of their probabilities, and whether the gauge is tallied.
pub type Shape = (Vec<(u64, Trace, Result<u32, Lost>, bool)>, bool);

pub fn shape(edges: &[Edge], gauged: bool) -> Shape {
    (edges.iter().map(|edge| (edge.probability.to_bits(), edge.trace, edge.to, edge.opening)).collect(), gauged)
}

pub struct Links {
    /// For each row its table, and then for each of its targets where that row starts here, or 0 until that is known.
    pub words: Vec<u32>,
    /// The node of each of those rows.
    pub nodes: Vec<NodeId>,
    shapes: FxHashMap<Shape, Handle>,
    shape_bytes: usize,
}

impl Links {
    pub fn new() -> Links {
        Links { words: vec![0], nodes: vec![0], shapes: FxHashMap::default(), shape_bytes: 0 }
    }

    pub fn bytes(&self) -> u64 {
        let shapes = map_bytes::<(Shape, Handle)>(self.shapes.len()) + self.shape_bytes as u64;
        list_bytes::<(u32, NodeId)>(self.words.len()) + shapes
    }

    pub fn table(&self, shape: &Shape) -> Option<Handle> {
        self.shapes.get(shape).copied()
    }

    pub fn add_table(&mut self, shape: Shape, table: Handle) {
        self.shape_bytes += size_of_val(&shape.0[..]);
        self.shapes.insert(shape, table);
    }

    /// Gives where the row starts.
    pub fn add_row(&mut self, node: NodeId, table: Handle, targets: &[NodeId]) -> u32 {
        let start = self.words.len();
        self.words.push(table);
        self.words.resize(start + 1 + targets.len(), 0);
        self.nodes.push(node);
        self.nodes.extend_from_slice(targets);
        start as u32
    }
}
