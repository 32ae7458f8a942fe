//! The operations on which some guesses rest under the present choices. Most of a program lies behind options that
//! are not chosen.

use super::group::Group;
use super::program::{Instruction, Kind, Part, Program, Values};
use super::unrolled::OpId;

pub struct Focus {
    /// A bit for each operation that is found and not yet listed.
    found: Vec<u64>,
    /// In the order in which they are run.
    pub instructions: Vec<Instruction>,
}

impl Focus {
    pub fn new(program: &Program) -> Focus {
        Focus { found: vec![0; program.instructions.len().div_ceil(64)], instructions: Vec::new() }
    }

    /// Lists the looping operations on which these `roots` rest in any cell of the group, whose `values` are known.
    ///
    /// An operation uses only earlier ones, so one pass from the last finds them all.
    pub fn on(&mut self, roots: impl Iterator<Item = OpId>, group: &Group<'_>, values: &[Values]) {
        let program = group.program;
        roots.for_each(|op| self.find(program, op, true));
        self.instructions.clear();
        for word in (program.once.end / 64..self.found.len()).rev() {
            while let Some(bit) = self.found[word].checked_ilog2() {
                let instruction = &program.instructions[word * 64 + bit as usize];
                self.found[word] ^= 1 << bit;
                self.instructions.push(instruction.clone());
                let is_chosen = |option: &Part| {
                    let lanes = values[option.value as usize].0.iter().zip(values[instruction.value as usize].0);
                    lanes.fold(false, |any, (&option, best)| any | (option == best))
                };
                let operands = program.operands_of(instruction);
                match instruction.kind {
                    Kind::Best(_) => {
                        let options = program.parts_of(instruction).iter().zip(operands);
                        options.for_each(|(option, &op)| self.find(program, op, is_chosen(option)));
                    }
                    Kind::Select => {
                        let cases = group.cells.map(|cell| operands[program.regimes[cell] as usize]);
                        cases.into_iter().for_each(|op| self.find(program, op, true));
                    }
                    _ => operands.iter().for_each(|&op| self.find(program, op, true)),
                }
            }
        }
        self.instructions.reverse();
    }

    #[inline(always)]
    fn find(&mut self, program: &Program, op: OpId, is_used: bool) {
        self.found[op as usize / 64] |= u64::from(is_used & (op as usize >= program.once.end)) << (op % 64);
    }
}
