//! Figures as the parts of a chart, and the plots that many reports make of them.

use super::{Bar, Colour, Heat, HeatCell, Lines, Panel, PlotAxis, PlotPoint, Ranked, Series, Shading, Stacked};
use crate::stats::{Figure, Interval};

/// The scores that count as balanced, which charts shade grey.
pub const BALANCED: (f64, f64) = (0.45, 0.55);
/// Past this many, lines on one chart can't be followed.
pub const FEW: usize = 6;

pub enum Plot {
    /// Lines or histograms, in one panel or in small multiples on shared axes.
    Lines(Lines),
    Heat(Heat),
    Stacked(Stacked),
    Ranked(Ranked),
}

impl Figure {
    pub(in crate::report) fn point(self, x: impl Into<f64>) -> PlotPoint {
        PlotPoint { x: x.into(), y: self.value, low: self.interval.0, high: self.interval.1 }
    }

    /// For a score.
    pub(in crate::report) fn cell(self) -> HeatCell {
        HeatCell {
            value: self.value,
            text: self.whole(),
            is_undecided: self.is_within_noise_of(0.5),
            interval: Some(self.interval),
        }
    }

    /// For a share, on an axis of percentages.
    pub(in crate::report) fn bar(self, label: impl Into<String>, colour: Colour, text: String) -> Bar {
        Bar { label: label.into(), colour, value: self.value, interval: self.interval, text }
    }

    /// The same in other units, such as points for a `scale` of 100.
    pub(in crate::report) fn times(self, scale: f64) -> Figure {
        let [one, other] = [self.interval.0 * scale, self.interval.1 * scale];
        Figure { value: self.value * scale, interval: Interval(one.min(other), one.max(other)), ..self }
    }
}

/// One figure of a plot by level.
pub struct LevelFigure {
    /// Whose it is: a place in the plot's list of names.
    pub owner: usize,
    pub level: i32,
    pub figure: Figure,
    /// Whether a heat map should grey it out.
    pub is_undecided: bool,
}

impl Plot {
    pub fn is_empty(&self) -> bool {
        match self {
            Plot::Lines(lines) => lines.panels.is_empty(),
            Plot::Heat(heat) => heat.rows.is_empty(),
            Plot::Stacked(stacked) => stacked.rows.is_empty(),
            Plot::Ranked(ranked) => ranked.bars.is_empty(),
        }
    }

    /// Bars that grow from 0.
    pub fn bars(axis: PlotAxis, bars: impl IntoIterator<Item = Bar>) -> Plot {
        Plot::Ranked(Ranked { axis, origin: 0.0, shaded: None, bars: bars.into_iter().collect() })
    }

    pub fn lines(x: PlotAxis, y: PlotAxis, panels: impl IntoIterator<Item = Panel>) -> Plot {
        Plot::Lines(Lines { x, y, shaded: None, panels: panels.into_iter().collect() })
    }

    /// A heat map: the names of the rows, what the columns are and their names, and each cell with its place.
    pub fn heat(
        rows: impl IntoIterator<Item = impl ToString>,
        (columns_title, columns): (&str, impl IntoIterator<Item = impl ToString>),
        shading: Shading,
        cells: impl IntoIterator<Item = (usize, usize, HeatCell)>,
    ) -> Plot {
        let rows = rows.into_iter().map(|row| row.to_string()).collect();
        let (columns, cells) = (columns.into_iter().map(|it| it.to_string()).collect(), cells.into_iter().collect());
        Plot::Heat(Heat { rows, columns, columns_title: columns_title.to_owned(), cells, shading })
    }

    /// Shades a stretch of the values grey, in lines and in ranked bars.
    pub fn shaded(mut self, stretch: (f64, f64)) -> Plot {
        if let Plot::Lines(Lines { shaded, .. }) | Plot::Ranked(Ranked { shaded, .. }) = &mut self {
            *shaded = Some(stretch);
        }
        self
    }

    /// Scores in lines, over the band that counts as balanced.
    pub fn scores(x: PlotAxis, y_title: &str, panels: impl IntoIterator<Item = Panel>) -> Plot {
        Plot::lines(x, PlotAxis::score(y_title), panels).shaded(BALANCED)
    }

    /// Shares by level: bars if there is one level, a line for each of a few owners, and a heat map for more.
    pub fn by_level(
        owners: &[(impl AsRef<str>, Colour)],
        levels: &[i32],
        (axis, shading): (PlotAxis, Shading),
        figures: impl IntoIterator<Item = LevelFigure>,
    ) -> Plot {
        let mut figures: Vec<LevelFigure> = figures.into_iter().collect();
        figures.sort_by_key(|it| (it.owner, it.level));
        let (name, colour) = (|it: &LevelFigure| owners[it.owner].0.as_ref(), |it: &LevelFigure| owners[it.owner].1);
        if levels.len() == 1 {
            Plot::bars(axis, figures.iter().map(|it| it.figure.bar(name(it), colour(it), it.figure.whole() + "%")))
        } else if owners.len() <= FEW {
            let line = |own: &[LevelFigure]| {
                Series::line(name(&own[0]), colour(&own[0]), own.iter().map(|it| it.figure.point(it.level)))
            };
            let lines = figures.chunk_by(|one, next| one.owner == next.owner).map(line);
            Plot::lines(PlotAxis::whole("level"), axis, [Panel::new("", lines)])
        } else {
            let cell = |it: &LevelFigure| {
                let column = levels.iter().position(|&level| level == it.level)?;
                Some((it.owner, column, HeatCell { is_undecided: it.is_undecided, ..it.figure.cell() }))
            };
            Plot::heat(
                owners.iter().map(|it| it.0.as_ref()),
                ("level", levels),
                shading,
                figures.iter().filter_map(cell),
            )
        }
    }
}
