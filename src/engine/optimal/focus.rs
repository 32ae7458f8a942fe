//! The operations on which some guesses rest under the present choices. Most of a program lies behind options that
//! are not chosen.

use super::program::{GROUP, Op, OpId, Program, Values};

pub struct Focus {
    /// A bit for each operation that is found and not yet listed.
    found: Vec<u64>,
    /// In the order in which they are run.
    pub ops: Vec<OpId>,
}

impl Focus {
    pub fn new(program: &Program) -> Focus {
        Focus { found: vec![0; program.ops.len().div_ceil(64)], ops: Vec::new() }
    }

    /// Lists the looping operations on which these `roots` rest in any of the `cells`, whose `values` are known.
    ///
    /// An operation uses only earlier ones, so one pass from the last finds them all.
    pub fn on(
        &mut self,
        roots: impl Iterator<Item = OpId>,
        program: &Program,
        cells: &[usize; GROUP],
        values: &[Values],
    ) {
        roots.for_each(|op| self.find(program, op));
        self.ops.clear();
        for word in (0..self.found.len()).rev() {
            while let Some(bit) = self.found[word].checked_ilog2() {
                let op = word as OpId * 64 + bit;
                self.found[word] ^= 1 << bit;
                self.ops.push(op);
                let is_chosen = |option: &OpId| {
                    let lanes = values[*option as usize].0.iter().zip(values[op as usize].0);
                    lanes.fold(false, |any, (&option, best)| any | (option == best))
                };
                let find = |op| self.find(program, op);
                match &program.ops[op as usize] {
                    Op::Sum(branches) => branches.iter().map(|branch| branch.op).for_each(find),
                    Op::Best(_, options) => options.iter().map(|&(_, op)| op).filter(is_chosen).for_each(find),
                    Op::Select(cases) => cells.iter().map(|&cell| cases[program.regimes[cell] as usize]).for_each(find),
                    other => other.parts().for_each(find),
                }
            }
        }
        self.ops.reverse();
    }

    #[inline(always)]
    fn find(&mut self, program: &Program, op: OpId) {
        self.found[op as usize / 64] |= u64::from(program.loops[op as usize]) << (op % 64);
    }
}
