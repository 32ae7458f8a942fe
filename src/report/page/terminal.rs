//! A page for a terminal or a log: its first screen and its printed blocks. It is the same at any window width.

use comfy_table::{CellAlignment, LineStyle, TableStyle};

use super::model::{Block, Page, TextTable};
use crate::report::text;

const LINE_COLUMNS: f64 = 100.0;
const CELL_COLUMNS: f64 = 56.0;

impl Page {
    /// Lines that each end in a newline. The answer comes last, where the eye rests. Cautions are left to the caller,
    /// since they belong on standard error.
    pub fn terminal(&self) -> String {
        let mut parts = vec![line(&self.title) + &line(&self.summary)];
        for block in self.unfolded() {
            let Block::Printed(block) = block else { continue };
            parts.push(match &**block {
                Block::Text(text) => wrapped(text, LINE_COLUMNS).join("\n") + "\n",
                Block::List(items) => bullets(items),
                Block::Table(table) => table.terminal(),
                Block::Code(code) => text::plain_lines(code.trim_end()) + "\n",
                _ => unreachable!("a terminal cannot show charts, folds or links"),
            });
        }
        parts.push(bullets(&self.findings));
        parts.extend(self.banner.iter().map(|banner| line(&banner.headline) + &bullets(&banner.details)));
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }
}

impl TextTable {
    fn terminal(&self) -> String {
        let cell = |cell: &String| {
            // A long word, such as a file's path, widens its column rather than lose its middle.
            let longest_word = cell.split(' ').map(text::columns).max().unwrap_or(0) as f64;
            let room = longest_word.clamp(CELL_COLUMNS, 2.0 * LINE_COLUMNS);
            if text::columns(cell) as f64 <= room { text::plain(cell) } else { wrapped(cell, room).join("\n") }
        };
        let mut table = comfy_table::Table::new();
        table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
        table.set_header(self.header.iter().map(cell)).add_rows(self.rows.iter().map(|row| row.iter().map(cell)));
        for (column, is_figure) in table.column_iter_mut().zip(self.figures()) {
            column.set_cell_alignment(if is_figure { CellAlignment::Right } else { CellAlignment::Left });
        }
        format!("{}{}\n{}", line(&self.caption), table.trim_fmt(), line(&self.footnote))
    }
}

/// Sentences as a wrapped list, in lines that each end in a newline.
pub fn bullets(sentences: &[String]) -> String {
    sentences.iter().map(|sentence| format!("- {}\n", wrapped(sentence, LINE_COLUMNS - 2.0).join("\n  "))).collect()
}

/// An empty text takes no line.
fn line(text: &str) -> String {
    if text.is_empty() { String::new() } else { text::plain(text) + "\n" }
}

fn wrapped(text: &str, columns: f64) -> Vec<String> {
    text::wrap(&text::plain(text), columns, &|letter| text::columns(letter.encode_utf8(&mut [0; 4])) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::columns::Columns;
    use crate::report::page::Section;

    #[test]
    fn a_printed_table_loses_no_word_and_other_blocks_stay_on_the_page() {
        let cells = [format!("{}rules.toml", "folder/".repeat(12)), "a sentence of many words ".repeat(5)];
        let table = Columns::new(&cells).shown("What", |cell| cell).table().block().printed();
        let blocks = [Block::text("Only on the page."), Block::folded("A fold", [table])];
        let page = Page { sections: vec![Section::new("A section", blocks)], ..Page::default() };
        let terminal = page.terminal();
        let words = terminal.lines().skip(2).flat_map(str::split_whitespace);
        assert!(words.eq(cells.iter().flat_map(|cell| cell.split_whitespace())), "{terminal}");
        assert!(page.markdown().contains("Only on the page.") && page.markdown().contains(&cells[0]));
    }
}
