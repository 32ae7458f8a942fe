//! Runs operations for a group of cells.

use std::array::from_fn;
use std::hint::select_unpredictable;

use multiversion::multiversion;

use super::plans::Fingerprints;
use super::program::{GROUP, Instruction, Kind, NO_CHOICE, Part, Program, Stored, TIE, Values, sign};
use crate::duel::Counters;

/// The cells that are being solved.
pub struct Group<'a> {
    pub program: &'a Program,
    pub stored: &'a Stored,
    pub counters: [Counters; GROUP],
    pub cells: [usize; GROUP],
    /// For each harm and cell, where the stored values start for the cell that it leads to.
    pub rows: Vec<[usize; GROUP]>,
}

impl Group<'_> {
    /// Runs operations for their values, their fingerprints or both. The commonest shapes get code without loops.
    #[inline(always)]
    fn run<const VALUES: bool, const PRINTS: bool>(
        &self,
        instructions: &[Instruction],
        values: &mut [Values],
        prints: &mut [Fingerprints],
    ) {
        for it in instructions {
            let parts = self.program.parts_of(it);
            match (it.kind, parts.len()) {
                (Kind::Sum, 2) => self.one::<VALUES, PRINTS>(it, (Kind::Sum, &parts[..2]), values, prints),
                (Kind::Sum, _) => self.one::<VALUES, PRINTS>(it, (Kind::Sum, parts), values, prints),
                (Kind::Best(side), 2) => {
                    self.one::<VALUES, PRINTS>(it, (Kind::Best(side), &parts[..2]), values, prints)
                }
                (kind, _) => self.one::<VALUES, PRINTS>(it, (kind, parts), values, prints),
            }
        }
    }

    /// The fingerprint comes first, since the value may take the slot of one of its own parts.
    #[inline(always)]
    fn one<const VALUES: bool, const PRINTS: bool>(
        &self,
        &Instruction { value, print, .. }: &Instruction,
        shape: (Kind, &[Part]),
        values: &mut [Values],
        prints: &mut [Fingerprints],
    ) {
        if PRINTS && print != NO_CHOICE {
            prints[print as usize].0 = self.fingerprint(shape, values, prints);
        }
        if VALUES {
            let stored = |harm: u32, column: usize| {
                let mut values = [0.0; GROUP];
                for (value, row) in values.iter_mut().zip(&self.rows[harm as usize]) {
                    *value = self.stored.get(row + column);
                }
                values
            };
            let of = |_, part: &Part| values[part.value as usize].0;
            values[value as usize].0 = self.program.value(shape, (&self.cells, &self.counters), of, stored);
        }
    }

    #[inline(always)]
    fn fingerprint(&self, (kind, parts): (Kind, &[Part]), values: &[Values], prints: &[Fingerprints]) -> [u64; GROUP] {
        let mut hash = [0_u64; GROUP];
        match kind {
            Kind::Sum => {
                for branch in parts {
                    let below = &prints[branch.print as usize].0;
                    hash = from_fn(|at| hash[at].wrapping_add(below[at]));
                }
            }
            Kind::Best(side) => {
                let worth = |option: &Part| values[option.value as usize].0.map(|value| sign(side) * value);
                let print = |option: &Part| {
                    prints[option.print as usize].0.map(|below| (below & !0xff).wrapping_add(option.number))
                };
                let mut best = worth(&parts[0]);
                hash = print(&parts[0]);
                for option in &parts[1..] {
                    let (worth, print) = (worth(option), print(option));
                    for at in 0..GROUP {
                        let is_better = worth[at] > best[at] + TIE;
                        best[at] = select_unpredictable(is_better, worth[at], best[at]);
                        hash[at] = select_unpredictable(is_better, print[at], hash[at]);
                    }
                }
            }
            _ => {
                for (at, case) in self.program.cases(kind, (&self.cells, &self.counters)).into_iter().enumerate() {
                    hash[at] = prints[parts[case].print as usize].0[at];
                }
            }
        }
        hash
    }
}

#[multiversion(targets("x86_64+avx+avx2+avx512f", "x86_64+avx+avx2"))]
pub fn work_out(group: &Group<'_>, instructions: &[Instruction], values: &mut [Values]) {
    group.run::<true, false>(instructions, values, &mut []);
}

/// For operations whose values, and those of their parts, are kept.
#[multiversion(targets("x86_64+avx+avx2+avx512f", "x86_64+avx+avx2"))]
pub fn take_prints(
    group: &Group<'_>,
    instructions: &[Instruction],
    values: &mut [Values],
    prints: &mut [Fingerprints],
) {
    group.run::<false, true>(instructions, values, prints);
}

#[multiversion(targets("x86_64+avx+avx2+avx512f", "x86_64+avx+avx2"))]
pub fn work_out_with_prints(
    group: &Group<'_>,
    instructions: &[Instruction],
    values: &mut [Values],
    prints: &mut [Fingerprints],
) {
    group.run::<true, true>(instructions, values, prints);
}
