//! The solver's dense loops. Their order of operations is fixed, so every processor gives the same bits.

use std::array::from_fn;
use std::ops::Range;

/// Cells are worked on this many at a time.
const PACK: usize = 8;
/// This many packs are summed side by side, so that no addition waits for the one before.
const ABREAST: usize = 4;
/// The zeros between the lines of a [`Patch`], which let a sum read past either end.
const MARGIN: usize = PACK * ABREAST;

/// A line or a column with less probability than this is dropped, and counts towards the error.
const NEGLIGIBLE: f64 = 1e-17;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Pack([f64; PACK]);

#[inline(always)]
fn plus(sums: [f64; PACK], times: f64, cells: &[f64; PACK]) -> [f64; PACK] {
    from_fn(|at| sums[at] + times * cells[at])
}

/// Keeps the compiler from making vectors across the packs of a loop, which is ten times slower than within each.
#[inline(always)]
fn one_pack_at_a_time() {
    std::hint::black_box(());
}

#[inline(always)]
fn total(cells: [f64; PACK]) -> f64 {
    let halves: [f64; 4] = from_fn(|at| cells[at] + cells[at + 4]);
    (halves[0] + halves[2]) + (halves[1] + halves[3])
}

/// Adds to a few packs a share of each of several others, which are read by their place among the few.
#[inline(always)]
fn add_abreast<const N: usize>(to: &mut [Pack; N], from: impl Iterator<Item = (f64, impl Fn(usize) -> [f64; PACK])>) {
    let mut sums = *to;
    for (share, read) in from {
        for (at, sums) in sums.iter_mut().enumerate() {
            sums.0 = plus(sums.0, share, &read(at));
        }
        one_pack_at_a_time();
    }
    *to = sums;
}

/// Some lines of a plane, and some of its columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Area {
    pub lines: Range<usize>,
    pub columns: Range<usize>,
}

/// A probability for each pair of healths. A's is the line, and B's the column.
#[derive(Clone)]
pub struct Plane {
    packs: Box<[Pack]>,
    /// The packs in a line.
    width: usize,
    /// The other lines are all zeros, and need not be fetched from memory.
    written: Range<usize>,
}

impl Plane {
    pub fn bytes([lines, columns]: [usize; 2]) -> u64 {
        lines as u64 * columns.div_ceil(PACK) as u64 * size_of::<Pack>() as u64
    }

    pub fn zeros([lines, columns]: [usize; 2]) -> Plane {
        let width = columns.div_ceil(PACK);
        Plane { packs: vec![Pack::default(); lines * width].into(), width, written: 0..0 }
    }

    pub fn clear(&mut self) {
        let Range { start, end } = std::mem::take(&mut self.written);
        self.packs[start * self.width..end * self.width].fill(Pack::default());
    }

    /// Notes that these lines are about to be written.
    #[inline(always)]
    fn open(&mut self, lines: Range<usize>) {
        let Range { start, end } = self.written;
        self.written = if start < end { start.min(lines.start)..end.max(lines.end) } else { lines };
    }

    /// The sum over all cells of how far this plane is from a `share` of the other.
    pub fn distance(&self, share: f64, other: &Plane) -> f64 {
        let [own, others] = [self, other].map(|plane| plane.packs.iter().flat_map(|pack| pack.0));
        own.zip(others).map(|(own, other)| (own - share * other).abs()).sum()
    }

    #[inline(always)]
    pub fn cell(&mut self, line: usize, column: usize) -> &mut f64 {
        self.open(line..line + 1);
        &mut self.packs[line * self.width + column / PACK].0[column % PACK]
    }

    /// The part of a line that lies under a patch.
    #[inline(always)]
    fn under(&mut self, line: usize, patch: &Patch) -> &mut [Pack] {
        &mut self.packs[line * self.width + patch.packs.start..][..patch.packs.len()]
    }

    /// Adds to some lines a share of the same lines of each of several planes.
    #[inline(always)]
    pub fn add_all(&mut self, from: &[(f64, &Plane)], lines: Range<usize>) {
        self.open(lines.clone());
        let first = lines.start * self.width;
        let (groups, rest) = self.packs[first..lines.end * self.width].as_chunks_mut::<ABREAST>();
        let after_groups = first + groups.len() * ABREAST;
        for (to, start) in groups.iter_mut().zip((first..).step_by(ABREAST)) {
            add_abreast(
                to,
                from.iter().map(|&(share, plane)| (share, move |at: usize| plane.packs[start..][..ABREAST][at].0)),
            );
        }
        for (to, start) in rest.iter_mut().zip(after_groups..) {
            add_abreast(
                std::array::from_mut(to),
                from.iter().map(|&(share, plane)| (share, move |_| plane.packs[start].0)),
            );
        }
    }

    /// Adds the other plane to this one, and gives it back.
    pub fn absorb(&mut self, other: Plane) -> Plane {
        if !other.written.is_empty() {
            self.add_all(&[(1.0, &other)], other.written.clone());
        }
        other
    }

    /// Writes the sum of each line and of each column.
    #[inline(always)]
    pub fn sum(&self, [lines, columns]: &mut [Vec<f64>; 2]) {
        lines.clear();
        lines.resize(self.packs.len() / self.width, 0.0);
        columns.clear();
        columns.resize(self.width * PACK, 0.0);
        let written = self.packs[self.written.start * self.width..].chunks_exact(self.width);
        for (sum, line) in lines[self.written.clone()].iter_mut().zip(written) {
            let mut sums = [0.0; PACK];
            for (column, pack) in columns.as_chunks_mut().0.iter_mut().zip(line) {
                (*column, sums) = (plus(*column, 1.0, &pack.0), plus(sums, 1.0, &pack.0));
                one_pack_at_a_time();
            }
            *sum = total(sums);
        }
    }
}

/// From the first sum that is not negligible to the last, and what lies outside that.
pub fn worth_keeping(sums: &[f64]) -> (Range<usize>, f64) {
    let counts = |sum: &f64| *sum >= NEGLIGIBLE;
    let kept = sums.iter().position(counts).zip(sums.iter().rposition(counts));
    let kept = kept.map_or(0..0, |(first, last)| first..last + 1);
    (kept.clone(), sums[..kept.start].iter().chain(&sums[kept.end..]).sum())
}

/// An amount that a counter may fall by. Lists of them are in rising order.
#[derive(Clone, Copy)]
pub struct Fall {
    pub amount: usize,
    pub share: f64,
    /// Its share, and those of all the larger ones.
    pub at_least: f64,
}

/// The falls whose amounts lie in this range.
#[inline(always)]
fn within(falls: &[Fall], amounts: Range<usize>) -> &[Fall] {
    let falls = &falls[..falls.partition_point(|fall| fall.amount < amounts.end)];
    &falls[falls.partition_point(|fall| fall.amount < amounts.start)..]
}

/// A copy of an area of a plane, with zeros all around it.
#[derive(Default)]
pub struct Patch {
    pub area: Area,
    /// The packs of a line that hold its columns.
    packs: Range<usize>,
    cells: Vec<f64>,
    /// Where its first line starts in `cells`, and how far apart the lines are.
    origin: usize,
    stride: usize,
}

impl Patch {
    /// The most lines that one may have.
    pub const LINES: usize = 128;

    pub fn bytes(columns: usize) -> u64 {
        2 * Plane::bytes([Patch::LINES + 1, columns + MARGIN])
    }

    /// Becomes a copy of this area, and gives the probability in it.
    #[inline(always)]
    pub fn copy(&mut self, plane: &Plane, area: Area) -> f64 {
        self.packs = area.columns.start / PACK..area.columns.end.div_ceil(PACK);
        self.stride = self.packs.len() * PACK + MARGIN;
        let length = PACK + MARGIN + area.lines.len() * self.stride;
        if self.cells.len() < length {
            self.cells.resize(length, 0.0);
        }
        let aligned = self.cells.as_ptr().align_offset(align_of::<Pack>()).min(PACK);
        self.origin = aligned + MARGIN;
        self.cells[aligned..self.origin].fill(0.0);

        let inside = |pack: usize| from_fn(|at| f64::from(area.columns.contains(&(pack * PACK + at))));
        let [first, last]: [[f64; PACK]; 2] = [self.packs.start, self.packs.end - 1].map(inside);
        let mut sums = [0.0; PACK];
        for (line, cells) in area.lines.clone().zip(self.cells[self.origin..].chunks_exact_mut(self.stride)) {
            let (copy, margin) = cells.split_last_chunk_mut::<MARGIN>().expect("a line ends with its margin");
            *margin = [0.0; MARGIN];
            let (packs, mut line_sums) = (&plane.packs[line * plane.width..][self.packs.clone()], [0.0; PACK]);
            for (index, (copy, Pack(pack))) in copy.as_chunks_mut().0.iter_mut().zip(packs).enumerate() {
                *copy = match index {
                    0 => from_fn(|at| pack[at] * first[at]),
                    _ if index + 1 == packs.len() => from_fn(|at| pack[at] * last[at]),
                    _ => *pack,
                };
                line_sums = plus(line_sums, 1.0, copy);
            }
            sums = plus(sums, 1.0, &line_sums);
        }
        self.area = area;
        total(sums)
    }

    /// Where a line starts in `cells`.
    #[inline(always)]
    fn start(&self, line: usize) -> usize {
        self.origin + (line - self.area.lines.start) * self.stride
    }

    #[inline(always)]
    fn line(&self, line: usize) -> &[[f64; PACK]] {
        self.cells[self.start(line)..][..self.packs.len() * PACK].as_chunks().0
    }

    /// The cells of a line that lie in its area.
    #[inline(always)]
    pub fn cells(&self, line: usize) -> &[f64] {
        &self.line(line).as_flattened()[self.area.columns.start % PACK..][..self.area.columns.len()]
    }

    /// Adds this share of one of its lines to a line of a plane.
    #[inline(always)]
    pub fn add_line(&self, line: usize, share: f64, to: &mut Plane, to_line: usize) {
        to.open(to_line..to_line + 1);
        self.add_opened_line(line, share, to, to_line);
    }

    #[inline(always)]
    fn add_opened_line(&self, line: usize, share: f64, to: &mut Plane, to_line: usize) {
        for (to, from) in to.under(to_line, self).iter_mut().zip(self.line(line)) {
            to.0 = plus(to.0, share, from);
            one_pack_at_a_time();
        }
    }

    /// Adds this share of itself to the same cells of a plane.
    #[inline(always)]
    pub fn add(&self, share: f64, to: &mut Plane) {
        to.open(self.area.lines.clone());
        for line in self.area.lines.clone() {
            self.add_opened_line(line, share, to, line);
        }
    }

    /// Adds itself to a plane once for each fall in A's health, but for the cells in which he has none left.
    #[inline(always)]
    pub fn add_lower_lines(&self, falls: &[Fall], to: &mut Plane) {
        let Range { start, end } = self.area.lines;
        to.open(start.saturating_sub(falls[falls.len() - 1].amount)..end.saturating_sub(falls[0].amount));
        // Under best play most patches are one line, and then each fall has a line of its own to add to.
        if start + 1 == end {
            for fall in falls.iter().take_while(|fall| fall.amount < start) {
                self.add_opened_line(start, fall.share, to, start - fall.amount);
            }
            return;
        }
        let (mut first, mut last) = (0, 0);
        for line in (1..end.saturating_sub(falls[0].amount)).rev() {
            while falls.get(last).is_some_and(|fall| line + fall.amount < end) {
                last += 1;
            }
            while falls.get(first).is_some_and(|fall| line + fall.amount < start) {
                first += 1;
            }
            if first == falls.len() {
                break;
            }
            if first < last {
                for (index, packs) in to.under(line, self).chunks_mut(ABREAST).enumerate() {
                    self.gather(packs, &falls[first..last], |amount| self.start(line + amount) + index * MARGIN);
                }
            }
        }
    }

    /// The same for B's health.
    #[inline(always)]
    pub fn add_lower_columns(&self, falls: &[Fall], to: &mut Plane) {
        let Range { start, end } = self.area.columns;
        to.open(self.area.lines.clone());
        let reached = start.saturating_sub(falls[falls.len() - 1].amount) / PACK
            ..end.saturating_sub(falls[0].amount).div_ceil(PACK);
        for pack in reached.clone().step_by(ABREAST) {
            let (column, packs) = (pack * PACK, ABREAST.min(reached.end - pack));
            let falls = within(falls, (start + 1).saturating_sub(column + packs * PACK)..end - column);
            if falls.is_empty() {
                continue;
            }
            for line in self.area.lines.clone() {
                let to = &mut to.packs[line * to.width + pack..][..packs];
                let (origin, fallen) = (self.start(line) + column, to[0].0[0]);
                self.gather(to, falls, |amount| origin + amount - self.packs.start * PACK);
                if pack == 0 {
                    to[0].0[0] = fallen;
                }
            }
        }
    }

    /// For each line, adds the sum of its cells times `share` of their columns to the plane's column 0.
    /// Columns from `end` on have no share.
    #[inline(always)]
    pub fn add_to_first_column(&self, end: usize, mut share: impl FnMut(usize) -> f64, to: &mut Plane) {
        for pack in (self.packs.start..self.packs.end.min(end.div_ceil(PACK))).step_by(ABREAST) {
            let mut shares = [[0.0; PACK]; ABREAST];
            let columns = (pack * PACK).max(self.area.columns.start)..end.min(self.area.columns.end);
            for column in columns.start..columns.end.min(pack * PACK + MARGIN) {
                shares.as_flattened_mut()[column - pack * PACK] = share(column);
            }
            for line in self.area.lines.clone() {
                let mut sums = [0.0; PACK];
                for (cells, shares) in self.line(line)[pack - self.packs.start..].iter().zip(&shares) {
                    sums = from_fn(|at| sums[at] + shares[at] * cells[at]);
                }
                *to.cell(line, 0) += total(sums);
            }
        }
    }

    /// Adds to a few packs, for each fall, its share of the cells from `source` on.
    #[inline(always)]
    fn gather(&self, to: &mut [Pack], falls: &[Fall], source: impl Fn(usize) -> usize) {
        match to.len() {
            1 => self.gather_abreast::<1>(to, falls, source),
            2 => self.gather_abreast::<2>(to, falls, source),
            3 => self.gather_abreast::<3>(to, falls, source),
            _ => self.gather_abreast::<ABREAST>(to, falls, source),
        }
    }

    #[inline(always)]
    fn gather_abreast<const N: usize>(&self, to: &mut [Pack], falls: &[Fall], source: impl Fn(usize) -> usize) {
        let from = falls.iter().map(|fall| {
            let cells = self.cells[source(fall.amount)..][..N * PACK].as_chunks().0;
            (fall.share, move |at: usize| cells[at])
        });
        add_abreast::<N>(to.first_chunk_mut().expect("it was counted"), from);
    }
}
