//! Heat maps with a figure in each cell.

use std::collections::HashMap;

use super::canvas::{Anchor, Canvas, Drawn, Font, MARGIN};
use super::{Colour, PlotAxis};
use crate::stats::Interval;

pub struct Heat {
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    /// What the columns are, such as "level". May be empty.
    pub columns_title: String,
    /// Each with the numbers of its row and its column. Other places stay blank.
    pub cells: Vec<(usize, usize, HeatCell)>,
    pub shading: Shading,
}

pub struct HeatCell {
    pub value: f64,
    pub text: String,
    /// The noise may account for it: it is left grey, and gets a question mark.
    pub is_undecided: bool,
    /// That of the `value`, where this is a share or a change of one.
    pub interval: Option<Interval>,
}

#[derive(Clone, Copy)]
pub enum Shading {
    /// Blue above the centre and red below, in full at `reach` from it.
    Diverging { centre: f64, reach: f64 },
    /// From white at 0 to this colour at `most`.
    Rising { colour: Colour, most: f64 },
}

impl Shading {
    pub const SCORE: Shading = Shading::Diverging { centre: 0.5, reach: 0.5 };

    fn colour(self, value: f64) -> Colour {
        let (end, share) = match self {
            Shading::Diverging { centre, reach } => {
                (if value > centre { Colour::HIGH } else { Colour::LOW }, (value - centre).abs() / reach)
            }
            Shading::Rising { colour, most } => (colour, value / most),
        };
        Colour(0xf7f8fa).towards(end, if share.is_nan() { 0.0 } else { share })
    }
}

impl HeatCell {
    /// Gives their places to cells that fill a row after another.
    pub fn in_rows(
        rows: impl Iterator<Item = impl Iterator<Item = HeatCell>>,
    ) -> impl Iterator<Item = (usize, usize, HeatCell)> {
        rows.enumerate().flat_map(|(row, cells)| cells.enumerate().map(move |(column, cell)| (row, column, cell)))
    }

    fn figure(&self) -> String {
        self.interval.map_or_else(|| self.text.clone(), |_| PlotAxis::percent("").words(self.value))
    }

    pub fn label(&self) -> String {
        format!("{}{}", self.text, if self.is_undecided { "?" } else { "" })
    }
}

impl Heat {
    /// The cells by the names of their row and their column.
    fn by_name(&self) -> impl Iterator<Item = ([&String; 2], &HeatCell)> {
        self.cells.iter().map(|(row, column, cell)| ([&self.rows[*row], &self.columns[*column]], cell))
    }

    /// A cell whose interval lies clear of that in the `earlier` map gets a small arrow.
    pub(super) fn draw(&self, canvas: &mut Canvas, earlier: Option<&Heat>) {
        let earlier: HashMap<_, _> = earlier.into_iter().flat_map(Heat::by_name).collect();
        let count = self.columns.len().max(1) as f64;
        let names = Font::Body.widest(&self.rows, (canvas.width * 0.3).max(115.0));
        let left = MARGIN + names + 8.0;
        let labels: Vec<String> = self.cells.iter().map(|(_, _, cell)| cell.label()).collect();
        let least = Font::Small.widest(&labels, 80.0).max(18.0) + 1.0;
        let width = ((canvas.width - left - MARGIN) / count).floor().clamp(least, 104.0);
        let height = if self.rows.len() > 8 { 24.0 } else { 32.0 };
        // Figures must stay legible, so a map of many columns outgrows its canvas.
        canvas.width = canvas.width.max(left + width * count + MARGIN);

        if !self.columns_title.is_empty() {
            let place = (left + width * count / 2.0, canvas.height + 4.0);
            canvas.text(place, &self.columns_title, Font::Small, Anchor::Middle, Colour::SOFT);
            canvas.height += 13.0;
        }
        self.draw_heads(canvas, left, width);
        let top = canvas.height;
        let middle = |row: usize| top + height * (row as f64 + 0.5);
        for (row, name) in self.rows.iter().enumerate() {
            canvas.text((left - 8.0, middle(row)), &Font::Body.fit(name, names), Font::Body, Anchor::End, Colour::INK);
        }
        for (&(row, column, ref cell), label) in self.cells.iter().zip(&labels) {
            let (x, y) = (left + width * column as f64, middle(row));
            let fill = if cell.is_undecided { Colour::GRID } else { self.shading.colour(cell.value) };
            canvas.add(Drawn::Rect((x, y - height / 2.0), (x + width - 1.0, y + height / 2.0 - 1.0)), fill);
            canvas.text((x + (width - 1.0) / 2.0, y), label, Font::Small, Anchor::Middle, fill.ink());
            let names = [&self.rows[row], &self.columns[column]];
            let intervals = cell.interval.zip(earlier.get(&names).and_then(|was| was.interval));
            if let Some((now, was)) = intervals.filter(|(now, was)| now.0 > was.1 || now.1 < was.0) {
                let (middle, outwards) = (x + (width - 1.0) / 2.0, if now.0 > was.1 { -1.0 } else { 1.0 });
                let (base, point) = (y + outwards * 7.0, y + outwards * 11.0);
                canvas
                    .add(Drawn::Polygon(vec![(middle - 4.0, base), (middle, point), (middle + 4.0, base)]), fill.ink());
            }
            let lines = [
                format!("{}, {}", names[0], format!("{} {}", self.columns_title, names[1]).trim()),
                cell.figure() + if cell.is_undecided { ", within noise" } else { "" },
                cell.interval.map(|interval| PlotAxis::percent("").interval(interval)).unwrap_or_default(),
                earlier.get(&names).map(|was| format!("Baseline {}", was.figure())).unwrap_or_default(),
            ];
            canvas.tip([(x, y - height / 2.0), (x + width - 1.0, y + height / 2.0 - 1.0)], row, lines).column =
                Some(column);
        }
        canvas.height += height * self.rows.len() as f64;
    }

    /// The columns' heads run across if each fits in three lines, broken at spaces and hyphens, and otherwise all are turned upright.
    fn draw_heads(&self, canvas: &mut Canvas, left: f64, width: f64) {
        let wrap = |head: &String| {
            // A space after each hyphen lets the line break there. The head's own spaces in that place are kept apart
            // from those as no-break spaces.
            let lines = Font::Small.wrap(&head.replace("- ", "-\u{a0}").replace('-', "- "), width - 2.0);
            Vec::from_iter(lines.iter().map(|line| line.replace("- ", "-").replace('\u{a0}', " ").trim().to_owned()))
        };
        let wrapped: Vec<_> = self.columns.iter().map(wrap).collect();
        let are_across = wrapped.iter().all(|lines| lines.len() <= 3 && !lines.concat().contains('…'));
        let room = match are_across {
            true => 13.0 * wrapped.iter().map(Vec::len).max().unwrap_or(0) as f64,
            false => Font::Small.widest(&self.columns, 130.0),
        };
        canvas.height += room + 5.0;
        for (column, (head, lines)) in self.columns.iter().zip(&wrapped).enumerate() {
            let (x, y) = (left + width * (column as f64 + 0.5), canvas.height - 5.0);
            if are_across {
                for (above, line) in lines.iter().rev().enumerate() {
                    canvas.text((x, y - 5.0 - 13.0 * above as f64), line, Font::Small, Anchor::Middle, Colour::INK);
                }
            } else {
                canvas.text((x, y), &Font::Small.fit(head, room), Font::Small, Anchor::Upright, Colour::INK);
            }
        }
    }
}
