//! A game within one bound, made ready for the sweep.

use super::build::Ops;
use super::program::Program;
use super::unrolled::OpId;
use super::{build, layout};
use crate::duel::{Bound, Rules};
use crate::engine::budget::{Lease, Limit, map_bytes};
use crate::engine::grid::Grid;
use crate::engine::known::KnownPlay;

pub struct Laid<R: Rules> {
    pub grid: Grid,
    pub program: Program,
    pub ops: Ops<R::State>,
}

impl<R: Rules> Laid<R> {
    /// Unrolls the game and lays it out. Afterwards the lease holds what it does.
    pub fn new(known: &KnownPlay<'_, R>, bound: Bound, lease: &mut Lease) -> Result<Laid<R>, Limit> {
        let grid = Grid::new(known.duel.full_counters());
        // No game stores fewer columns, and the regimes of a vast grid are not worth listing.
        lease.budget.admit(grid.bytes::<[f64; 12]>())?;
        let (regimes, examples) = grid.regimes(&known.regimes(), lease)?;
        let (game, mut ops) = build::unroll(known, bound, (examples, grid.cells), lease)?;
        let beside = map_bytes::<(R::State, OpId)>(ops.len()) + grid.bytes::<u32>();
        lease.shrink_to(game.bytes() + beside);
        lease.add(layout::bytes(&game))?;
        let (program, numbers) = layout::lay_out(&game);
        ops.values_mut().for_each(|op| *op = numbers[*op as usize]);
        drop((game, numbers));
        lease.shrink_to(program.bytes() + beside);
        Ok(Laid { grid, program: Program { regimes, ..program }, ops })
    }
}
