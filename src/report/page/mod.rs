//! A report in no format yet. Every command fills in a [`Page`], which the terminal, HTML and Markdown all show.

mod html;
mod markdown;
mod model;
mod terminal;

use std::io;

pub(super) use markdown::block as block_markdown;
pub use model::{Banner, Block, Page, Section, TextTable};
use rayon::prelude::*;
pub use terminal::bullets;

use super::chart::Chart;
use super::frame::Frame;
use super::writer::NamedFile;

impl Page {
    /// The files of its folder: `index.html`, `report.md`, the charts, the frames and the further files.
    pub fn render(&self, with_png: bool) -> io::Result<Vec<NamedFile>> {
        let mut files = self.files.clone();
        let stored = |frame: &Frame| {
            Ok([(format!("{}.csv", frame.name), frame.csv()?), (format!("{}.parquet", frame.name), frame.parquet()?)])
        };
        files.extend(self.frames.par_iter().map(stored).collect::<io::Result<Vec<_>>>()?.into_iter().flatten());
        let charts: Vec<&Chart> = self
            .unfolded()
            .into_iter()
            .filter_map(|block| if let Block::Chart(chart) = block { Some(chart) } else { None })
            .collect();
        files.extend(charts.iter().map(|chart| (format!("{}.svg", chart.name), chart.svg().into())));
        if with_png {
            let pictures = charts.par_iter().map(|chart| Ok((format!("{}.png", chart.name), chart.png()?)));
            files.extend(pictures.collect::<io::Result<Vec<_>>>()?);
        }
        files.push(("report.md".to_owned(), self.markdown().into()));
        files.push(("index.html".to_owned(), self.html().into()));
        Ok(files)
    }
}
