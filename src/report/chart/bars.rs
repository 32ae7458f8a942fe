//! Bars that lie on their sides: ranked values with intervals, and shares that add up to 1.

use super::canvas::{Anchor, Canvas, Drawn, Font, MARGIN};
use super::{Colour, PlotAxis};
use crate::stats::Interval;

const ROW_HEIGHT: f64 = 24.0;
const BAR_HEIGHT: f64 = 16.0;

/// Bars in the order given.
pub struct Ranked {
    pub axis: PlotAxis,
    /// The value from which bars grow.
    pub origin: f64,
    /// A stretch of the axis to shade grey.
    pub shaded: Option<(f64, f64)>,
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub label: String,
    pub colour: Colour,
    pub value: f64,
    pub interval: Interval,
    /// The value in words, shown at the right.
    pub text: String,
}

pub struct Stacked {
    /// The name and colour of each part. One that no row has is left out of the key.
    pub parts: Vec<(String, Colour)>,
    /// A label, and its share of each part.
    pub rows: Vec<(String, Vec<f64>)>,
}

/// Where the labels go: beside the bars, or above each where they would be cut.
struct Labels {
    room: f64,
    are_above: bool,
}

impl Labels {
    fn new<'a>(canvas: &Canvas, labels: impl IntoIterator<Item = &'a String>) -> Labels {
        let room = Font::Body.widest(labels, canvas.width - 2.0 * MARGIN);
        Labels { room, are_above: room > canvas.width * 0.4 }
    }

    /// Where the bars may start.
    fn left(&self) -> f64 {
        MARGIN + if self.are_above { 10.0 } else { self.room + 10.0 }
    }

    fn row_height(&self) -> f64 {
        ROW_HEIGHT + if self.are_above { 15.0 } else { 0.0 }
    }

    /// Adds a row with this label, and gives the middle of its bar.
    fn add_row(&self, canvas: &mut Canvas, label: &str) -> f64 {
        canvas.height += self.row_height();
        let middle = canvas.height - ROW_HEIGHT / 2.0;
        let (place, anchor) = match self.are_above {
            true => ((MARGIN, middle - 17.0), Anchor::Start),
            false => ((MARGIN + self.room, middle), Anchor::End),
        };
        canvas.text(place, &Font::Body.fit(label, self.room), Font::Body, anchor, Colour::INK);
        middle
    }
}

impl Ranked {
    /// `earlier` are the bars of a baseline.
    pub(super) fn draw(&self, canvas: &mut Canvas, earlier: &[Bar]) {
        let labels = Labels::new(canvas, self.bars.iter().map(|bar| &bar.label));
        let texts = Font::Body.widest(self.bars.iter().map(|bar| &bar.text), canvas.width * 0.3);
        let (left, right) = (labels.left(), canvas.width - MARGIN - texts.max(8.0) - 12.0);
        let ends = |bar: &Bar| [bar.interval.0, bar.interval.1];
        let scale =
            self.axis.scale(self.axis.span(self.bars.iter().flat_map(ends).chain([self.origin])), (left, right));
        let (top, bottom) = (canvas.height, canvas.height + labels.row_height() * self.bars.len() as f64);
        if let Some((low, high)) = self.shaded {
            canvas.add(Drawn::Rect((scale.at(low), top), (scale.at(high), bottom)), Colour::WASH);
        }
        for (at, label) in scale.ticks(48.0) {
            canvas.rule((at, top), (at, bottom), Colour::GRID);
            canvas.text((at, bottom + 10.0), &label, Font::Small, Anchor::Middle, Colour::SOFT);
        }
        let origin = scale.at(self.origin);
        canvas.rule((origin, top), (origin, bottom), Colour::GREY);
        for (row, bar) in self.bars.iter().enumerate() {
            let (middle, end) = (labels.add_row(canvas, &bar.label), scale.at(bar.value));
            let corners = (origin.min(end), middle - BAR_HEIGHT / 2.0);
            canvas.add(Drawn::Rect(corners, (origin.max(end), middle + BAR_HEIGHT / 2.0)), bar.colour);
            let [low, high] = ends(bar).map(|value| scale.at(value));
            if high - low >= 2.0 {
                let cap = |x: f64| [(x, middle), (x, middle - 4.0), (x, middle + 4.0), (x, middle)];
                canvas.add(Drawn::Line([cap(low), cap(high)].concat(), 1), Colour::INK);
            }
            let was = earlier.iter().find(|it| it.label == bar.label).map(|it| it.value);
            if let Some(was) = was {
                canvas.add(Drawn::Dot((scale.at(was), middle), 6.0), Colour::INK);
                canvas.add(Drawn::Dot((scale.at(was), middle), 4.0), Colour::WHITE);
            }
            let was = was.map(|was| format!("Baseline {}", self.axis.words(was))).unwrap_or_default();
            let lines = [bar.label.clone(), self.axis.words(bar.value), self.axis.interval(bar.interval), was];
            canvas.tip([(left, middle - 10.0), (right, middle + 10.0)], row, lines);
            let place = (canvas.width - MARGIN, middle);
            canvas.text(place, &Font::Body.fit(&bar.text, texts), Font::Body, Anchor::End, Colour::INK);
        }
        canvas.height += 18.0;
        if !self.axis.title.is_empty() {
            let title = Font::Small.fit(&self.axis.title, right - left);
            canvas.text(((left + right) / 2.0, bottom + 25.0), &title, Font::Small, Anchor::Middle, Colour::SOFT);
            canvas.height += 14.0;
        }
    }
}

impl Stacked {
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let is_used = |part: usize| self.rows.iter().any(|(_, shares)| shares[part] > 0.0);
        let used = self.parts.iter().enumerate().filter(|&(part, _)| is_used(part));
        canvas.legend(used.map(|(_, (name, colour))| (name.as_str(), *colour)));
        let labels = Labels::new(canvas, self.rows.iter().map(|(label, _)| label));
        let length = canvas.width - MARGIN - labels.left();
        for (row, (label, shares)) in self.rows.iter().enumerate() {
            let middle = labels.add_row(canvas, label);
            let mut left = labels.left();
            for (share, (name, colour)) in shares.iter().zip(&self.parts) {
                let right = left + share * length;
                if right.round() > left.round() {
                    canvas.add(Drawn::Rect((left, middle - 10.0), (right, middle + 10.0)), *colour);
                    let lines = [format!("{label}, {name}"), PlotAxis::percent("").words(*share)];
                    canvas.tip([(left, middle - 10.0), (right, middle + 10.0)], row, lines);
                }
                let text =
                    if (0.995..1.0).contains(share) { ">99%".to_owned() } else { format!("{:.0}%", share * 100.0) };
                let fits = |text: &String| Font::Small.width(text) + 2.0 <= right - left;
                if let Some(text) = [format!("{name} {text}"), text].into_iter().find(fits) {
                    canvas.text(((left + right) / 2.0, middle), &text, Font::Small, Anchor::Middle, colour.ink());
                }
                left = right;
            }
        }
    }
}
