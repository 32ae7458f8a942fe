//! Tables and sentences for a terminal or a log. They are the same at any window width.

use comfy_table::{CellAlignment, LineStyle, TableStyle};

use super::Table;
use crate::report::text;

const LINE_COLUMNS: f64 = 98.0;
const CELL_COLUMNS: usize = 48;

impl Table {
    /// Lines that each end in a newline.
    pub fn terminal(&self) -> String {
        let cells = |row: &[String]| row.iter().map(|cell| text::short(cell, CELL_COLUMNS)).collect::<Vec<_>>();
        let mut table = comfy_table::Table::new();
        table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
        table.set_header(cells(&self.header)).add_rows(self.rows.iter().map(|row| cells(row)));
        for (column, is_figure) in table.column_iter_mut().zip(self.figures()) {
            column.set_cell_alignment(if is_figure { CellAlignment::Right } else { CellAlignment::Left });
        }
        table.trim_fmt() + "\n"
    }
}

/// Sentences as a wrapped list, in lines that each end in a newline.
pub fn bullets(sentences: &[String]) -> String {
    let width = |letter: char| text::columns(letter.encode_utf8(&mut [0; 4])) as f64;
    let item = |sentence: &String| text::wrap(&text::plain(sentence), LINE_COLUMNS, &width).join("\n  ");
    sentences.iter().map(|sentence| format!("- {}\n", item(sentence))).collect()
}
