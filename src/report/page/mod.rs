//! A report in no format yet. Every study fills in a [`Page`], which renders itself as the files of a folder.

mod html;
mod markdown;
mod terminal;

use std::io;

use rayon::prelude::*;

use super::chart::Chart;
use super::frame::Frame;
use super::writer::NamedFile;

pub use terminal::bullets;

/// All text in a page is plain text: each format escapes it.
#[derive(Default)]
pub struct Page {
    pub title: String,
    /// One line on how the numbers were made.
    pub summary: String,
    pub verdict: Option<Verdict>,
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

/// The banner at the top of the first screen.
pub struct Verdict {
    pub tone: Tone,
    pub headline: String,
    pub details: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Pass,
    Fail,
    Undecided,
}

/// A question and its answer. One without blocks is left out.
pub struct Section {
    pub heading: String,
    pub blocks: Vec<Block>,
}

pub enum Block {
    Text(String),
    List(Vec<String>),
    Table(Table),
    Chart(Chart),
    /// Lines to read or paste as they are.
    Code(String),
    /// Blocks that are hidden until their title is clicked.
    Folded(String, Vec<Block>),
    /// Labels, each with a path from this page's folder, written with `/`.
    Links(Vec<(String, String)>),
}

/// Columns of figures are set flush right.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Section {
    pub fn new(heading: impl Into<String>, blocks: Vec<Block>) -> Section {
        Section { heading: heading.into(), blocks }
    }
}

impl Table {
    pub fn new(header: &[&str], rows: Vec<Vec<String>>) -> Table {
        Table { header: header.iter().map(|&title| title.to_owned()).collect(), rows }
    }

    /// Drops the columns in which every cell is empty.
    pub fn without_empty_columns(mut self) -> Table {
        for column in (0..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column].is_empty()) {
                self.header.remove(column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }

    /// For each column, whether it holds figures.
    fn figures(&self) -> Vec<bool> {
        let is_figure = |cell: &String| {
            cell.split(" to ")
                .flat_map(str::chars)
                .all(|letter| letter.is_ascii_digit() || "+-−±.,%<>()? ".contains(letter))
        };
        (0..self.header.len()).map(|column| self.rows.iter().filter_map(|row| row.get(column)).all(is_figure)).collect()
    }
}

impl Page {
    /// The files of its folder: `index.html`, `report.md`, the charts, the frames and the further files.
    pub fn render(&self, with_png: bool) -> io::Result<Vec<NamedFile>> {
        let mut files = self.files.clone();
        for frame in &self.frames {
            files.push((format!("{}.csv", frame.name), frame.csv()?));
            files.push((format!("{}.parquet", frame.name), frame.parquet()?));
        }
        let mut charts = Vec::new();
        self.sections.iter().for_each(|section| collect_charts(&section.blocks, &mut charts));
        files.extend(charts.iter().map(|chart| (format!("{}.svg", chart.name), chart.svg().into())));
        if with_png {
            let pictures = charts.par_iter().map(|chart| Ok((format!("{}.png", chart.name), chart.png()?)));
            files.extend(pictures.collect::<io::Result<Vec<_>>>()?);
        }
        files.push(("report.md".to_owned(), self.markdown().into()));
        files.push(("index.html".to_owned(), self.html().into()));
        Ok(files)
    }

    /// The first few cautions, and the rest folded, so that the first chart stays on the first screen.
    fn split_cautions(&self) -> (&[String], Option<Block>) {
        let (open, rest) = self.cautions.split_at(self.cautions.len().min(2));
        let title = format!("{} more to keep in mind", rest.len());
        (open, (!rest.is_empty()).then(|| Block::Folded(title, vec![Block::List(rest.to_vec())])))
    }

    fn filled_sections(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| !section.blocks.is_empty())
    }
}

fn collect_charts<'a>(blocks: &'a [Block], charts: &mut Vec<&'a Chart>) {
    for block in blocks {
        match block {
            Block::Chart(chart) => charts.push(chart),
            Block::Folded(_, blocks) => collect_charts(blocks, charts),
            _ => {}
        }
    }
}

/// A relative path as a link's target, which no name can turn into another scheme or host.
fn href(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' | b'.' | b'/' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.trim_start_matches('/').bytes().map(encode).collect()
}
