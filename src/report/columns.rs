//! Records laid out a column at a time: as a [`Frame`] to store, as a [`TextTable`] to read, or as both.

use super::frame::{Cells, Frame};
use super::page::TextTable;
use crate::duel::Side;
use crate::stats::Figure;
use crate::study::pairing::Pairing;

/// A column with a `name` goes into the frame, and one with a `title` into the table.
pub struct Columns<R> {
    records: Vec<R>,
    stored: Vec<(String, Cells)>,
    shown: Vec<(String, Vec<String>)>,
}

impl<R: Copy> Columns<R> {
    pub fn new(records: impl IntoIterator<Item = R>) -> Self {
        Columns { records: records.into_iter().collect(), stored: Vec::new(), shown: Vec::new() }
    }

    /// Reports have hundreds of columns. A `dyn` cell lets them share this code, which shortens the build.
    #[inline(never)]
    fn store<T>(mut self, name: &str, kind: fn(Vec<T>) -> Cells, cell: &dyn Fn(R) -> T) -> Self {
        self.stored.push((name.to_owned(), kind(self.records.iter().copied().map(cell).collect())));
        self
    }

    pub fn text<T: ToString>(self, name: &str, cell: impl Fn(R) -> T) -> Self {
        self.maybe_text(name, |record| Some(cell(record)))
    }

    pub fn maybe_text<T: ToString>(self, name: &str, cell: impl Fn(R) -> Option<T>) -> Self {
        self.store(name, Cells::text, &|record| cell(record).map(|text| text.to_string()))
    }

    pub fn whole<T: TryInto<i64>>(self, name: &str, cell: impl Fn(R) -> T) -> Self {
        self.store(name, Cells::whole, &|record| cell(record).try_into().unwrap_or(i64::MAX))
    }

    pub fn real<T: Into<Option<f64>>>(self, name: &str, cell: impl Fn(R) -> T) -> Self {
        self.store(name, Cells::real, &|record| cell(record).into().unwrap_or(f64::NAN))
    }

    /// Stores the value, and the ends of its interval as `NAME_low` and `NAME_high`.
    pub fn figure<T: Into<Option<Figure>>>(self, name: &str, cell: impl Fn(R) -> T) -> Self {
        self.real(name, |record| cell(record).into().map(|figure| figure.value))
            .real(&format!("{name}_low"), |record| cell(record).into().map(|figure| figure.interval.0))
            .real(&format!("{name}_high"), |record| cell(record).into().map(|figure| figure.interval.1))
    }

    /// Stores a figure, and shows it in points.
    pub fn points(self, name: &str, title: &str, cell: impl Fn(R) -> Figure) -> Self {
        self.figure(name, &cell).shown(title, |record| cell(record).points())
    }

    /// Stores who fights in four columns, and shows it in one. Two more tell the stages apart where levels do not.
    pub fn pairing<'p>(self, cell: impl Fn(R) -> &'p Pairing) -> Self {
        let has_stages = self.records.iter().any(|&record| cell(record).stage_a.or(cell(record).stage_b).is_some());
        let columns = self
            .text("a", |record| &cell(record).a)
            .text("b", |record| &cell(record).b)
            .whole("level_a", |record| cell(record).level_a)
            .whole("level_b", |record| cell(record).level_b)
            .shown("Matchup", &cell);
        let stages = [("stage_a", Side::A), ("stage_b", Side::B)].into_iter().filter(|_| has_stages);
        stages.fold(columns, |columns, (name, side)| columns.whole(name, |record| cell(record).side(side).1))
    }

    pub fn shown<T: ToString>(self, title: impl ToString, cell: impl Fn(R) -> T) -> Self {
        self.maybe_shown(title, |record| Some(cell(record)))
    }

    pub fn maybe_shown<T: ToString>(self, title: impl ToString, cell: impl Fn(R) -> Option<T>) -> Self {
        self.show(title.to_string(), &|record| cell(record).map_or(String::new(), |text| text.to_string()))
    }

    #[inline(never)]
    fn show(mut self, title: String, cell: &dyn Fn(R) -> String) -> Self {
        self.shown.push((title, self.records.iter().copied().map(cell).collect()));
        self
    }

    pub fn frame(&self) -> Frame {
        Frame::new(self.stored.clone())
    }

    /// A column in which every cell is empty is left out.
    pub fn table(&self) -> TextTable {
        let filled: Vec<_> = self.shown.iter().filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty())).collect();
        let row = |at: usize| filled.iter().map(|(_, cells)| cells[at].clone()).collect();
        let header = filled.iter().map(|(title, _)| title.clone()).collect();
        TextTable { header, rows: (0..self.records.len()).map(row).collect(), ..TextTable::default() }
    }
}
