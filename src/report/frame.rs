//! A named polars frame: built from rows, grouped, read back, and written as CSV and Parquet.
//!
//! Polars' generics are slow to compile, so this file alone uses them.

use std::io;

use polars_core::prelude::{AnyValue, Column, DataFrame, GroupsIndicator};
use polars_io::prelude::{CsvWriter, ParquetCompression, ParquetWriter, SerWriter, StatisticsOptions};

use super::text;
use crate::stats::rounded;

/// The cells of one column. A column's type does not depend on its rows, or on there being any.
pub enum Cells {
    Text(Vec<Option<String>>),
    Whole(Vec<i64>),
    /// NaN is stored as null.
    Real(Vec<f64>),
}

/// A tidy table, which a report stores as `NAME.csv` and `NAME.parquet`.
#[derive(Clone, Debug)]
pub struct Frame {
    pub name: &'static str,
    pub data: DataFrame,
}

/// Makes a [`Frame`] of records, a column at a time.
pub struct Builder<'a, R> {
    records: &'a [R],
    columns: Vec<(&'static str, Cells)>,
}

impl<'a, R> Builder<'a, R> {
    pub fn new(records: &'a [R]) -> Self {
        Builder { records, columns: Vec::new() }
    }

    pub fn text(self, name: &'static str, cell: &dyn Fn(&'a R) -> &'a str) -> Self {
        self.maybe_text(name, &|record| Some(cell(record)))
    }

    pub fn maybe_text(mut self, name: &'static str, cell: &dyn Fn(&'a R) -> Option<&'a str>) -> Self {
        let cells = self.records.iter().map(|record| cell(record).map(str::to_owned));
        self.columns.push((name, Cells::Text(cells.collect())));
        self
    }

    pub fn whole(mut self, name: &'static str, cell: &dyn Fn(&R) -> i64) -> Self {
        self.columns.push((name, Cells::Whole(self.records.iter().map(cell).collect())));
        self
    }

    /// NaN stands for an empty cell.
    pub fn real(mut self, name: &'static str, cell: &dyn Fn(&R) -> f64) -> Self {
        self.columns.push((name, Cells::Real(self.records.iter().map(cell).collect())));
        self
    }

    pub fn named(self, name: &'static str) -> Frame {
        Frame::new(name, self.columns)
    }
}

impl Frame {
    fn new(name: &'static str, columns: Vec<(&'static str, Cells)>) -> Frame {
        let columns = columns.into_iter().map(|(name, cells)| match cells {
            Cells::Text(cells) => Column::new(name.into(), cells),
            Cells::Whole(cells) => Column::new(name.into(), cells),
            Cells::Real(cells) => {
                let cells: Vec<_> = cells.into_iter().map(|cell| cell.is_finite().then(|| rounded(cell))).collect();
                Column::new(name.into(), cells)
            }
        });
        Frame { name, data: DataFrame::new_infer_height(columns.collect()).expect("columns have names of their own") }
    }

    pub fn rows(&self) -> Vec<Row<'_>> {
        (0..self.data.height()).map(|index| Row { data: &self.data, index }).collect()
    }

    /// The rows that agree in these columns, in order of first appearance. No group is empty.
    pub fn group_by(&self, keys: &[&str]) -> Vec<Vec<Row<'_>>> {
        if self.data.height() == 0 {
            return Vec::new();
        }
        let row = |index| Row { data: &self.data, index: index as usize };
        let grouped = self.data.group_by_stable(keys.iter().copied()).expect("keys are columns");
        let groups = grouped.get_groups().iter().map(|group| match group {
            GroupsIndicator::Idx((_, indices)) => indices.iter().copied().map(row).collect(),
            GroupsIndicator::Slice([first, length]) => (first..first + length).map(row).collect(),
        });
        groups.collect()
    }

    pub fn csv(&self) -> io::Result<Vec<u8>> {
        let columns = self.data.columns().iter().map(|column| match column.str() {
            Ok(cells) => {
                let cells: Vec<_> = cells.iter().map(|cell| cell.map(text::spreadsheet)).collect();
                Column::new(column.name().clone(), cells)
            }
            Err(_) => column.clone(),
        });
        let mut defused = DataFrame::new_infer_height(columns.collect()).map_err(io::Error::other)?;
        let mut bytes = Vec::new();
        CsvWriter::new(&mut bytes).finish(&mut defused).map_err(io::Error::other)?;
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

/// One row of a [`Frame`]. Asking for a column that it lacks is a bug, and panics.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    data: &'a DataFrame,
    index: usize,
}

impl<'a> Row<'a> {
    fn cell(self, column: &str) -> AnyValue<'a> {
        self.data.column(column).and_then(|cells| cells.get(self.index)).expect("the frame has this column")
    }

    /// Empty for an empty cell.
    pub fn text(self, column: &str) -> &'a str {
        if let AnyValue::String(text) = self.cell(column) { text } else { "" }
    }

    /// A whole or real number; NaN for an empty cell.
    pub fn number(self, column: &str) -> f64 {
        match self.cell(column) {
            AnyValue::Float64(real) => real,
            AnyValue::Int64(whole) => whole as f64,
            _ => f64::NAN,
        }
    }
}

pub fn sum(rows: &[Row], column: &str) -> f64 {
    rows.iter().fold(0.0, |sum, row| sum + row.number(column))
}

pub fn mean(rows: &[Row], column: &str) -> f64 {
    sum(rows, column) / rows.len() as f64
}
