//! Charts as plain data. Each kind lays itself out on a canvas of any width, which plotters then paints.

mod axis;
mod bars;
mod canvas;
mod colour;
mod figures;
mod heat;
mod lines;
mod paint;

use std::io;
use std::sync::OnceLock;

pub use axis::PlotAxis;
pub use bars::{Bar, Ranked, Stacked};
pub use colour::Colour;
pub use figures::{BALANCED, FEW, LevelFigure, Plot};
pub use heat::{Heat, HeatCell, Shading};
pub use lines::{Lines, Note, Panel, PlotPoint, Series};

use canvas::{Canvas, Font};

const PAGE_WIDTH: f64 = 760.0;
const PHONE_WIDTH: f64 = 340.0;

pub struct Chart {
    /// The stem of its file's name: lower-case letters, digits and hyphens, never from a user.
    pub name: String,
    pub title: String,
    /// How to read it.
    caption: String,
    plot: Box<Plot>,
    /// Painted once, for both the page and the chart's own file.
    svg: OnceLock<String>,
}

impl Chart {
    pub fn new(name: &str, title: &str, caption: &str, plot: Plot) -> Chart {
        let [name, title, caption] = [name, title, caption].map(str::to_owned);
        Chart { name, title, caption, plot: Box::new(plot), svg: OnceLock::new() }
    }

    pub fn svg(&self) -> &str {
        self.svg.get_or_init(|| paint::svg(&self.draw(PAGE_WIDTH), &self.title))
    }

    /// Laid out afresh, since shrinking the wide one would make its text too small to read.
    pub fn phone_svg(&self) -> String {
        paint::svg(&self.draw(PHONE_WIDTH), &self.title)
    }

    pub fn png(&self) -> io::Result<Vec<u8>> {
        paint::png(&self.draw(PAGE_WIDTH))
    }

    fn draw(&self, width: f64) -> Canvas {
        let mut canvas = Canvas::new(width);
        canvas.paragraph(&self.title, Font::Title, Colour::INK);
        canvas.paragraph(&self.caption, Font::Body, Colour::SOFT);
        canvas.height += 10.0;
        match &*self.plot {
            Plot::Lines(lines) => lines.draw(&mut canvas),
            Plot::Heat(heat) => heat.draw(&mut canvas),
            Plot::Stacked(stacked) => stacked.draw(&mut canvas),
            Plot::Ranked(ranked) => ranked.draw(&mut canvas),
        }
        canvas.height += 6.0;
        canvas
    }
}
