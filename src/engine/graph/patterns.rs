//! Rows that serve as patterns for others, whose nodes differ only in bits of their slates that the row did not use.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::engine::budget::{list_bytes, map_bytes};
use crate::engine::regime::Regime;

/// Rows that used the same bits, by the values of those.
type Family<Row> = (u128, FxHashMap<u128, Row>);

#[derive(Clone)]
pub struct Patterns<State, Row> {
    /// By the state with blank slates.
    families: FxHashMap<(State, Regime), Vec<Family<Row>>>,
    count: usize,
}

impl<State: Eq + Hash, Row: Copy> Patterns<State, Row> {
    pub fn new() -> Patterns<State, Row> {
        Patterns { families: FxHashMap::default(), count: 0 }
    }

    pub fn bytes(&self) -> u64 {
        let keys = self.families.len();
        map_bytes::<((State, Regime), Vec<Family<Row>>)>(keys)
            + list_bytes::<[Family<Row>; 2]>(keys)
            + map_bytes::<(u128, Row)>(self.count)
    }

    /// A pattern for these slates, and the bits that it used.
    pub fn find(&self, blank: &(State, Regime), slates: u128) -> Option<(Row, u128)> {
        self.families.get(blank)?.iter().find_map(|(used, rows)| Some((*rows.get(&(slates & used))?, *used)))
    }

    pub fn add(&mut self, blank: (State, Regime), slates: u128, used: u128, row: Row) {
        let families = self.families.entry(blank).or_default();
        let at = families.iter().position(|family| family.0 == used).unwrap_or(families.len());
        if at == families.len() {
            families.push((used, FxHashMap::default()));
        }
        self.count += usize::from(families[at].1.insert(slates & used, row).is_none());
    }
}
