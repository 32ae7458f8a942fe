//! A page and its parts, as plain data.

use serde::Serialize;

use crate::report::chart::{Chart, Plot, Subject, Subjects};
use crate::report::frame::Frame;
use crate::report::writer::NamedFile;
use crate::report::{json, number};
use crate::study::judge::Verdict;

/// All text in a page is plain text: each format escapes it.
#[derive(Default)]
pub struct Page {
    pub title: String,
    /// One line on how the numbers were made.
    pub summary: String,
    pub banner: Option<Banner>,
    /// The answer, in a few sentences.
    pub findings: Vec<String>,
    /// What may make the numbers mean something other than their reader thinks.
    pub cautions: Vec<String>,
    pub sections: Vec<Section>,
    /// Each is stored as CSV and as Parquet.
    pub frames: Vec<Frame>,
    /// Further files, such as `result.json`. Their names never come from a user.
    pub files: Vec<NamedFile>,
}

/// The verdict at the top of the first screen.
pub struct Banner {
    pub verdict: Verdict,
    pub headline: String,
    pub details: Vec<String>,
}

/// A question and its answer. One without blocks is left out.
pub struct Section {
    pub heading: String,
    pub blocks: Vec<Block>,
}

pub enum Block {
    Text(String),
    List(Vec<String>),
    Table(TextTable),
    Chart(Chart),
    /// Lines to read or paste as they are.
    Code(String),
    /// Blocks that are hidden until their title is clicked.
    Folded(String, Vec<Block>),
    /// Labels, each with a path from this page's folder, written with `/`.
    Links(Vec<(String, String)>),
    /// A text, list, table or code that the terminal shows too, even from within a fold.
    Printed(Box<Block>),
}

/// Columns of figures are set flush right.
#[derive(Clone, Debug, Default)]
pub struct TextTable {
    /// A line above the table, and one below it. Either may be empty.
    pub caption: String,
    pub footnote: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Section {
    pub fn new(heading: impl Into<String>, blocks: impl IntoIterator<Item = Block>) -> Section {
        Section { heading: heading.into(), blocks: filled(blocks) }
    }
}

/// The blocks that have something to show.
fn filled(blocks: impl IntoIterator<Item = Block>) -> Vec<Block> {
    blocks.into_iter().filter(|block| !block.is_empty()).collect()
}

/// A block with nothing to show, which sections and folds leave out.
impl Default for Block {
    fn default() -> Block {
        Block::List(Vec::new())
    }
}

impl Block {
    pub fn text(text: impl Into<String>) -> Block {
        Block::Text(text.into())
    }

    pub fn folded(title: impl Into<String>, blocks: impl IntoIterator<Item = Block>) -> Block {
        Block::Folded(title.into(), filled(blocks))
    }

    /// `name` is the stem of its file's name, and `caption` says how to read it.
    pub fn chart(name: &str, title: &str, caption: &str, plot: Plot) -> Block {
        if plot.is_empty() { Block::default() } else { Block::Chart(Chart::new(name, title, caption, plot)) }
    }

    /// For a chart: whom its lines, bars or rows are about, and its columns if it has any.
    pub fn about(
        mut self,
        rows: impl IntoIterator<Item = Subject>,
        columns: impl IntoIterator<Item = Subject>,
    ) -> Block {
        if let Block::Chart(chart) = &mut self {
            chart.subjects = Subjects { rows: Vec::from_iter(rows), columns: Vec::from_iter(columns) };
        }
        self
    }

    /// For a chart: shows the same chart of a baseline too.
    pub fn compared_with(mut self, earlier: Option<Block>) -> Block {
        if let (Block::Chart(chart), Some(Block::Chart(earlier))) = (&mut self, earlier) {
            chart.compare_with(earlier);
        }
        self
    }

    /// A link to one of the report's own files.
    pub fn file(name: &str) -> Block {
        Block::Links(vec![(name.to_owned(), name.to_owned())])
    }

    pub fn printed(self) -> Block {
        Block::Printed(Box::new(self))
    }

    pub fn printed_if(self, is_printed: bool) -> Block {
        if is_printed { self.printed() } else { self }
    }

    pub fn folded_if(self, is_folded: bool, title: impl Into<String>) -> Block {
        if is_folded { Block::folded(title, [self]) } else { self }
    }

    fn is_empty(&self) -> bool {
        match self {
            Block::Text(text) | Block::Code(text) => text.is_empty(),
            Block::List(items) => items.is_empty(),
            Block::Table(table) => table.rows.is_empty(),
            Block::Chart(_) => false,
            Block::Folded(_, blocks) => blocks.is_empty(),
            Block::Links(links) => links.is_empty(),
            Block::Printed(block) => block.is_empty(),
        }
    }
}

impl TextTable {
    pub fn block(self) -> Block {
        Block::Table(self)
    }

    pub fn captioned(self, caption: impl Into<String>) -> Block {
        Block::Table(TextTable { caption: caption.into(), ..self })
    }

    /// Keeps the first rows, and says how many more there are.
    pub fn first(mut self, most: usize) -> TextTable {
        if let Some(rest @ 1..) = self.rows.len().checked_sub(most) {
            self.rows.truncate(most);
            self.footnote = format!("And {} more: --json lists them all.", number::grouped(rest as u128));
        }
        self
    }

    /// For each column, whether it holds figures.
    pub(super) fn figures(&self) -> Vec<bool> {
        let is_figure = |cell: &String| {
            cell.split(" to ")
                .filter(|&part| part != number::NEVER)
                .flat_map(str::chars)
                .all(|letter| letter.is_ascii_digit() || "+-−±.,%<>()?* ".contains(letter))
        };
        (0..self.header.len()).map(|column| self.rows.iter().filter_map(|row| row.get(column)).all(is_figure)).collect()
    }
}

impl Page {
    /// Ends the page with how it was made and the command that repeats it, and stores its record beside it as `file`.
    pub fn made_by(mut self, method: &str, command: &str, file: &str, record: &impl Serialize) -> Page {
        let blocks = [Block::text(method), Block::Code(command.to_owned()), Block::file(file)];
        self.sections.push(Section::new("Can I trust it?", blocks));
        self.files.push((file.to_owned(), json(record).into()));
        self
    }

    /// The first few cautions, and the rest folded, so that the first chart stays on the first screen.
    pub(super) fn split_cautions(&self) -> (&[String], Vec<Block>) {
        let (open, rest) = self.cautions.split_at(self.cautions.len().min(2));
        let title = format!("{} more to keep in mind", rest.len());
        (open, filled([Block::folded(title, [Block::List(rest.to_vec())])]))
    }

    pub(super) fn filled_sections(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| !section.blocks.is_empty())
    }

    /// Every block in order, with the contents of each fold in its place.
    pub(super) fn unfolded(&self) -> Vec<&Block> {
        fn unfold(block: &Block) -> Vec<&Block> {
            if let Block::Folded(_, blocks) = block { blocks.iter().flat_map(unfold).collect() } else { vec![block] }
        }
        self.sections.iter().flat_map(|section| &section.blocks).flat_map(unfold).collect()
    }
}

/// A relative path as a link's target, which no name can turn into another scheme or host.
pub(super) fn href(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' | b'.' | b'/' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.trim_start_matches('/').bytes().map(encode).collect()
}
