//! Charts as plain data. Each kind lays itself out on a canvas of any width, which plotters then paints.

mod axis;
mod bars;
mod canvas;
mod colour;
mod figures;
mod heat;
mod lines;
mod paint;
mod tips;

use std::io;
use std::sync::OnceLock;

pub use axis::PlotAxis;
pub use bars::{Bar, Ranked, Stacked};
pub use colour::Colour;
pub use figures::{BALANCED, FEW, LevelFigure, Plot};
pub use heat::{Heat, HeatCell, Shading};
pub use lines::{Lines, Note, Panel, PlotPoint, Series};
pub use tips::{Subject, Subjects};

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
    /// The same plot for a baseline, which is drawn faintly under this one.
    earlier: Option<Box<Plot>>,
    pub subjects: Subjects,
    /// Painted once, for both the page and the chart's own file.
    svg: OnceLock<String>,
}

impl Chart {
    pub fn new(name: &str, title: &str, caption: &str, plot: Plot) -> Chart {
        let [name, title, caption] = [name, title, caption].map(str::to_owned);
        let (plot, subjects) = (Box::new(plot), Subjects::default());
        Chart { name, title, caption, plot, earlier: None, subjects, svg: OnceLock::new() }
    }

    /// Shows the same chart of a baseline too. Lines, bars and cells are matched by their labels.
    pub fn compare_with(&mut self, earlier: Chart) {
        self.caption += match (&*self.plot, &*earlier.plot) {
            (Plot::Lines(_), Plot::Lines(_)) => " Dashed lines are the baseline.",
            (Plot::Ranked(_), Plot::Ranked(_)) => " Rings mark the baseline.",
            (Plot::Heat(_), Plot::Heat(_)) => " Arrows mark a rise or a fall from the baseline.",
            _ => "",
        };
        self.earlier = Some(earlier.plot);
    }

    /// Laid out for this width, with a tip on each mark.
    pub fn live_svg(&self, width: f64) -> String {
        let canvas = self.draw(width);
        let painted = paint::svg(&canvas, &self.title);
        format!("{}{}</svg>", painted.trim_end().trim_end_matches("</svg>"), self.subjects.svg(&canvas.tips))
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
        match (&*self.plot, self.earlier.as_deref()) {
            (Plot::Lines(lines), Some(Plot::Lines(earlier))) => lines.draw(&mut canvas, &earlier.panels),
            (Plot::Lines(lines), _) => lines.draw(&mut canvas, &[]),
            (Plot::Heat(heat), Some(Plot::Heat(earlier))) => heat.draw(&mut canvas, Some(earlier)),
            (Plot::Heat(heat), _) => heat.draw(&mut canvas, None),
            (Plot::Ranked(ranked), Some(Plot::Ranked(earlier))) => ranked.draw(&mut canvas, &earlier.bars),
            (Plot::Ranked(ranked), _) => ranked.draw(&mut canvas, &[]),
            (Plot::Stacked(stacked), _) => stacked.draw(&mut canvas),
        }
        canvas.height += 6.0;
        canvas
    }
}
