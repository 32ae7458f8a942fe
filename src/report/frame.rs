//! A polars frame, and all that reports do with one: group, join, sort, read, and write as CSV and Parquet.
//!
//! Polars' generics are slow to compile, so this file alone uses them. Naming a column that a frame lacks is a bug,
//! and panics.

use std::io;

use polars_core::prelude::{
    BooleanChunked, Column, DataFrame, Float64Chunked, GroupBy, GroupsIdx, GroupsType, IdxCa, Int64Chunked, IntoColumn,
    IntoGroupsType, NewChunkedArray, PolarsResult, SortMultipleOptions, StringChunked,
};
use polars_io::prelude::{CsvWriter, ParquetCompression, ParquetWriter, SerWriter, StatisticsOptions};

use crate::stats::rounded;

/// The cells of one column. A column's type does not depend on its rows, or on there being any.
#[derive(Clone)]
pub enum Cells {
    Text(StringChunked),
    Whole(Int64Chunked),
    Real(Float64Chunked),
}

impl Cells {
    pub fn text(cells: Vec<Option<String>>) -> Cells {
        Cells::Text(StringChunked::from_iter_options("".into(), cells.into_iter()))
    }

    pub fn whole(cells: Vec<i64>) -> Cells {
        Cells::Whole(Int64Chunked::from_vec("".into(), cells))
    }

    /// NaN makes an empty cell.
    pub fn real(cells: Vec<f64>) -> Cells {
        let cells = cells.into_iter().map(|cell| cell.is_finite().then_some(cell));
        Cells::Real(Float64Chunked::from_iter_options("".into(), cells))
    }

    fn column(self, name: &str) -> Column {
        let column = match self {
            Cells::Text(cells) => cells.into_column(),
            Cells::Whole(cells) => cells.into_column(),
            Cells::Real(cells) => cells.into_column(),
        };
        column.with_name(name.into())
    }
}

/// A table of typed columns. Those that it is grouped or joined by hold whole numbers.
#[derive(Clone)]
pub struct Frame {
    /// A report stores it as `NAME.csv` and `NAME.parquet`. Empty until it is [`named`](Frame::named).
    pub name: &'static str,
    pub data: DataFrame,
    /// The columns of `data` with their types known, which makes reading a cell many times quicker.
    columns: Vec<(String, Cells)>,
}

impl Frame {
    pub fn new(columns: Vec<(String, Cells)>) -> Frame {
        Frame::of(DataFrame::new_infer_height(columns.into_iter().map(|(name, cells)| cells.column(&name)).collect()))
    }

    fn of(data: PolarsResult<DataFrame>) -> Frame {
        let data = data.expect("the columns exist, and have names of their own");
        let typed = |column: &Column| match (column.try_str(), column.try_i64()) {
            (Some(cells), _) => Cells::Text(cells.clone()),
            (_, Some(cells)) => Cells::Whole(cells.clone()),
            _ => Cells::Real(column.f64().expect("the third type of column").clone()),
        };
        let columns = data.columns().iter().map(|column| (column.name().to_string(), typed(column))).collect();
        Frame { name: "", data, columns }
    }

    fn cells(&self, column: &str) -> &Cells {
        &self.columns.iter().find(|(name, _)| name == column).expect("the frame has this column").1
    }

    pub fn rows(&self) -> impl Iterator<Item = FrameRow<'_>> + Clone {
        (0..self.data.height()).map(|index| FrameRow { frame: self, index })
    }

    /// Adds a column, or replaces the one of that name.
    pub fn with(&self, name: &str, cells: Cells) -> Frame {
        Frame::of(self.data.clone().with_column(cells.column(name)).cloned())
    }

    pub fn with_real(&self, name: &str, cell: impl Fn(FrameRow) -> f64) -> Frame {
        self.with(name, Cells::real(self.rows().map(cell).collect()))
    }

    pub fn with_whole(&self, name: &str, cell: impl Fn(FrameRow) -> i64) -> Frame {
        self.with(name, Cells::whole(self.rows().map(cell).collect()))
    }

    /// Replaces each number in a column by the name that has that place in `names`.
    pub fn with_names(&self, column: &str, names: &[impl ToString]) -> Frame {
        self.with(column, Cells::text(self.rows().map(|row| Some(names[row.index(column)].to_string())).collect()))
    }

    /// Adds the columns of a frame that has as many rows.
    pub fn beside(&self, other: &Frame) -> Frame {
        Frame::of(self.data.hstack(other.data.columns()))
    }

    pub fn select(&self, columns: &[&str]) -> Frame {
        Frame::of(self.data.select(columns))
    }

    pub fn filter(&self, keeps: impl Fn(FrameRow) -> bool) -> Frame {
        let mask: Vec<bool> = self.rows().map(keeps).collect();
        Frame::of(self.data.filter_seq(&BooleanChunked::from_slice("".into(), &mask)))
    }

    /// The rows by a column, largest first. Equal ones keep their order.
    pub fn ranked(&self, column: &str) -> Frame {
        let order = SortMultipleOptions::new().with_order_descending(true).with_maintain_order(true);
        Frame::of(self.data.sort([column], order.with_multithreaded(false)))
    }

    /// The numbers of the rows that agree in `keys`, in rising order of the keys.
    ///
    /// Polars is built unoptimised, and would be slow to hash several columns. So the keys are packed into one number,
    /// for which its generic grouping is compiled, and optimised, with our own code.
    fn grouping(&self, keys: &[&str]) -> GroupsIdx {
        let mut packed = vec![0; self.data.height()];
        for key in keys {
            let Cells::Whole(cells) = self.cells(key) else { panic!("the key {key} is no whole number") };
            let cells = || cells.into_no_null_iter();
            let (low, high) = (cells().min().unwrap_or(0), cells().max().unwrap_or(0));
            packed.iter_mut().zip(cells()).for_each(|(packed, cell)| *packed = *packed * (high - low + 1) + cell - low);
        }
        let groups = Int64Chunked::from_slice("".into(), &packed).group_tuples(false, false);
        let mut groups: Vec<_> = groups.expect("whole numbers can be grouped").into_idx().into_iter().collect();
        groups.sort_unstable_by_key(|&(first, _)| packed[first as usize]);
        groups.into()
    }

    /// The rows that agree in `keys`, in rising order of the keys. No group is empty.
    pub fn groups(&self, keys: &[&str]) -> Vec<Vec<FrameRow<'_>>> {
        let row = |&index| FrameRow { frame: self, index: index as usize };
        self.grouping(keys).all().iter().map(|group| group.iter().map(row).collect()).collect()
    }

    /// A row for each of the [`groups`](Frame::groups), with its keys and the aggregates of `columns`, which skip empty
    /// cells. One thread adds up a group in the order of its rows, so the number of threads changes no digit.
    #[expect(deprecated, reason = "polars points to `lazy`, which would double a cold build")]
    pub fn aggregate(&self, keys: &[&str], how: Aggregate, columns: &[&str]) -> Frame {
        let groups = GroupsType::from(self.grouping(keys)).into_sliceable();
        let by = self.select(keys).data.into_columns();
        let groups = GroupBy::new(&self.data, by, groups, None).select(columns.iter().copied());
        let aggregated = match how {
            Aggregate::Sum => groups.sum(),
            Aggregate::Mean => groups.mean(),
            Aggregate::Max => groups.max(),
        };
        Frame::of(aggregated.and_then(|mut data| data.set_column_names(&[keys, columns].concat()).map(|()| data)))
    }

    /// Adds to each row the other columns of the first row of `other` that agrees in `keys`, or else empty cells.
    /// Polars keeps its own joins in a crate that we do not build.
    pub fn join(&self, other: &Frame, keys: &[&str]) -> Frame {
        let both = Frame::of(other.select(keys).data.vstack(&self.select(keys).data));
        let (mut partners, others) = (vec![None; both.data.height()], other.data.height());
        for (first, group) in both.grouping(keys).iter().filter(|&(first, _)| (first as usize) < others) {
            group.iter().for_each(|&row| partners[row as usize] = Some(first));
        }
        let partners = IdxCa::from_slice_options("".into(), &partners[others..]);
        self.beside(&Frame::of(other.data.drop_many(keys.iter().copied()).take(&partners)))
    }

    /// The frame as a report stores it, with its figures rounded as those of `result.json` are.
    pub fn named(&self, name: &'static str) -> Frame {
        let columns = self.columns.iter().map(|(name, cells)| match cells {
            Cells::Real(cells) => {
                (name.clone(), Cells::real(cells.iter().map(|it| it.map_or(f64::NAN, rounded)).collect()))
            }
            _ => (name.clone(), cells.clone()),
        });
        Frame { name, ..Frame::new(columns.collect()) }
    }

    pub fn csv(&self) -> io::Result<Vec<u8>> {
        let defused = self.columns.iter().map(|(name, cells)| match cells {
            Cells::Text(cells) => {
                (name.clone(), Cells::text(cells.iter().map(|it| it.map(super::escape::spreadsheet)).collect()))
            }
            _ => (name.clone(), cells.clone()),
        });
        let mut bytes = Vec::new();
        CsvWriter::new(&mut bytes).finish(&mut Frame::new(defused.collect()).data).map_err(io::Error::other)?;
        Ok(bytes)
    }

    pub fn parquet(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        ParquetWriter::new(&mut bytes)
            .with_compression(ParquetCompression::Snappy)
            .with_statistics(StatisticsOptions::empty())
            .set_parallel(false)
            .finish(&mut self.data.clone())
            .map_err(io::Error::other)?;
        Ok(bytes)
    }
}

#[derive(Clone, Copy)]
pub enum Aggregate {
    Sum,
    Mean,
    Max,
}

#[derive(Clone, Copy)]
pub struct FrameRow<'a> {
    frame: &'a Frame,
    index: usize,
}

impl FrameRow<'_> {
    /// A whole or real number; NaN for an empty cell.
    pub fn number(self, column: &str) -> f64 {
        match self.frame.cells(column) {
            Cells::Real(cells) => cells.get(self.index).unwrap_or(f64::NAN),
            Cells::Whole(cells) => cells.get(self.index).map_or(f64::NAN, |whole| whole as f64),
            Cells::Text(_) => panic!("the column {column} holds no numbers"),
        }
    }

    /// A place in a list, such as a fighter's number.
    pub fn index(self, column: &str) -> usize {
        self.number(column) as usize
    }

    /// A small whole number, such as a level.
    pub fn whole(self, column: &str) -> i32 {
        self.number(column) as i32
    }
}
