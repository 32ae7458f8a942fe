//! Finds the cells of the lattice in which the rules and the scripts get the same answers about the counters.

use rustc_hash::FxHashMap;

use super::lattice::{Cells, Lattice};
use crate::duel::Look;
use crate::engine::branches::{Probe, Seen, answer};

/// For each look and answer that came up, the cells that give that answer.
#[derive(Default)]
pub struct Answers(FxHashMap<(Look, i32), Cells>);

impl Answers {
    /// Those of some cells that answer as this one did.
    pub fn alike(&mut self, lattice: &Lattice, among: Cells, cell: usize, seen: &Seen) -> Cells {
        seen.looks().fold(among, |cells, look| {
            let given = answer(look, &lattice.cells[cell]);
            let alike = || lattice.such_that(|counters| answer(look, counters) == given);
            cells.and(*self.0.entry((*look, given)).or_insert_with(alike))
        })
    }

    /// Calls `ask` as seldom as will cover every cell, and `hear` with each result and its cells.
    /// It gives whether `ask` looked at the counters at all.
    pub fn survey<T>(
        &mut self,
        lattice: &Lattice,
        ask: impl Fn(&mut Probe) -> T,
        mut hear: impl FnMut(T, Cells),
    ) -> bool {
        let (mut left, mut looked) = (lattice.all, false);
        while let Some(cell) = left.first() {
            let mut probe = Probe::new(lattice.cells[cell]);
            let result = ask(&mut probe);
            let cells = self.alike(lattice, left, cell, &probe.seen);
            hear(result, cells);
            left = left.without(cells);
            looked |= !probe.seen.is_empty();
        }
        looked
    }
}
