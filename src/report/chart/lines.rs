//! Lines with bands, and histograms: one panel, or small multiples on shared axes.

use super::axis::Scale;
use super::canvas::{Anchor, Canvas, Drawn, Font, MARGIN, Spot};
use super::{Colour, PlotAxis};
use crate::stats::Interval;

const PANEL_GAP: f64 = 14.0;
const NOTE_LEADING: f64 = 14.0;
/// The length of a dash, and of a dash with its gap.
const DASH: (f64, f64) = (5.0, 9.0);

pub struct Lines {
    pub x: PlotAxis,
    pub y: PlotAxis,
    /// A stretch of `y` to shade grey. If its ends are equal, a line is drawn there.
    pub shaded: Option<(f64, f64)>,
    pub panels: Vec<Panel>,
}

pub struct Panel {
    pub title: String,
    pub series: Vec<Series>,
    pub notes: Vec<Note>,
}

pub struct Series {
    /// Shown at the line's end, or in a key where there is no room. May be empty.
    pub label: String,
    pub colour: Colour,
    /// In order of `x`.
    pub points: Vec<PlotPoint>,
    /// Makes it a histogram, in which each point starts a bar of this many whole numbers.
    pub bin: Option<f64>,
}

/// A band runs from `low` to `high`.
#[derive(Clone, Copy, Debug)]
pub struct PlotPoint {
    pub x: f64,
    pub y: f64,
    pub low: f64,
    pub high: f64,
}

/// A lettered mark at a point, explained under its panel, where no text can hide a line.
pub struct Note {
    pub x: f64,
    pub y: f64,
    pub text: String,
}

impl Panel {
    pub fn new(title: impl Into<String>, series: impl IntoIterator<Item = Series>) -> Panel {
        Panel { title: title.into(), series: series.into_iter().collect(), notes: Vec::new() }
    }
}

impl PlotPoint {
    /// One without a band.
    pub fn at(x: f64, y: f64) -> PlotPoint {
        PlotPoint { x, y, low: y, high: y }
    }
}

impl Series {
    pub fn line(label: impl Into<String>, colour: Colour, points: impl IntoIterator<Item = PlotPoint>) -> Series {
        Series { label: label.into(), colour, points: points.into_iter().collect(), bin: None }
    }

    /// Where a point's bar starts and ends.
    fn reach(&self, point: &PlotPoint) -> [f64; 2] {
        self.bin.map_or([point.x; 2], |bin| [point.x - 0.5, point.x - 0.5 + bin])
    }

    fn draw(&self, canvas: &mut Canvas, x: &Scale, y: &Scale, is_large: bool) {
        if self.bin.is_some() {
            return self.draw_bars(canvas, x, y);
        }
        let trace =
            |pick: fn(&PlotPoint) -> f64| self.points.iter().map(move |point| (x.at(point.x), y.at(pick(point))));
        if self.points.iter().any(|point| y.at(point.low) - y.at(point.high) > 2.0) {
            let outline: Vec<Spot> = trace(|point| point.high).chain(trace(|point| point.low).rev()).collect();
            let band = if self.points.len() == 1 { Drawn::Line(outline, 6) } else { Drawn::Polygon(outline) };
            canvas.shapes.push((band, self.colour, 0.2));
        }
        if self.points.len() > 1 {
            canvas.add(Drawn::Line(trace(|point| point.y).collect(), 2), self.colour);
        }
        if self.points.len() <= if is_large { 20 } else { 5 } {
            trace(|point| point.y).for_each(|place| canvas.add(Drawn::Dot(place, 3.0), self.colour));
        }
    }

    /// As a baseline's line. Plotters' backends draw no dashes.
    fn draw_dashed(&self, canvas: &mut Canvas, x: &Scale, y: &Scale, colour: Colour) {
        let shown = self.points.iter().filter(|point| (x.range.0..=x.range.1).contains(&point.x));
        let places: Vec<Spot> = shown.map(|point| (x.at(point.x), y.at(point.y))).collect();
        for &[from, to] in places.array_windows() {
            let length = (to.0 - from.0).hypot(to.1 - from.1);
            let at =
                |along: f64| (from.0 + (to.0 - from.0) * along / length, from.1 + (to.1 - from.1) * along / length);
            for start in (0..(length / DASH.1).ceil() as u32).map(|dash| f64::from(dash) * DASH.1) {
                canvas.shapes.push((Drawn::Line(vec![at(start), at(length.min(start + DASH.0))], 2), colour, 0.55));
            }
        }
    }

    /// All bars are one outline, which is far smaller than a shape for each.
    fn draw_bars(&self, canvas: &mut Canvas, x: &Scale, y: &Scale) {
        let floor = y.at(0.0).round();
        let mut outline: Vec<Spot> = Vec::new();
        for point in self.points.iter().filter(|point| y.at(point.y).round() < floor) {
            let [left, right] = self.reach(point).map(|value| x.at(value).round());
            let right = if right - left >= 7.0 { right - 1.0 } else { right };
            if outline.last() == Some(&(left, floor)) {
                outline.pop();
            } else {
                outline.push((left, floor));
            }
            outline.extend([(left, y.at(point.y)), (right, y.at(point.y)), (right, floor)]);
        }
        if !outline.is_empty() {
            canvas.add(Drawn::Polygon(outline), self.colour);
        }
    }
}

/// What all panels share.
struct PanelLayout {
    x_range: (f64, f64),
    y_range: (f64, f64),
    width: f64,
    plot_height: f64,
    /// The room for the labels of the `y` axis, and for names at the lines' ends.
    left: f64,
    right: f64,
    names_at_ends: bool,
}

impl Lines {
    fn series(&self) -> impl Iterator<Item = &Series> {
        self.panels.iter().flat_map(|panel| &panel.series)
    }

    /// `earlier` are the panels of a baseline.
    pub(super) fn draw(&self, canvas: &mut Canvas, earlier: &[Panel]) {
        let is_wide = canvas.width > 500.0;
        let has_notes = self.panels.iter().any(|panel| !panel.notes.is_empty());
        let columns = match (is_wide, self.panels.len()) {
            (_, 0 | 1) => 1,
            (false, _) => 2 - usize::from(has_notes),
            (true, 2 | 4) => 2,
            (true, count) if count <= 9 || has_notes => 3,
            (true, _) => 4,
        };
        let layout = self.layout(canvas.width, columns, is_wide);
        let mut key: Vec<(&str, Colour)> = Vec::new();
        for series in self.series().filter(|series| !series.label.is_empty() && !layout.names_at_ends) {
            if !key.contains(&(&series.label, series.colour)) {
                key.push((&series.label, series.colour));
            }
        }
        if !key.is_empty() {
            canvas.legend(key);
        }
        canvas.paragraph(&self.y.title, Font::Small, Colour::SOFT);
        for row in self.panels.chunks(columns) {
            let top = canvas.height;
            let titles: Vec<_> = row.iter().map(|panel| title_lines(&panel.title, layout.width)).collect();
            let plot_top = top + 10.0 + 15.0 * titles.iter().map(Vec::len).max().unwrap_or(0) as f64;
            for (column, (panel, title)) in row.iter().zip(&titles).enumerate() {
                let left = MARGIN + column as f64 * (layout.width + PANEL_GAP);
                for (line, text) in title.iter().enumerate() {
                    let place = (left, top + 7.0 + 15.0 * line as f64);
                    canvas.text(place, text, Font::Heading, Anchor::Start, Colour::INK);
                }
                let earlier = earlier.iter().find(|it| it.title == panel.title).map_or(&[][..], |it| &it.series);
                let bottom = self.draw_panel(canvas, (panel, earlier), &layout, (left, plot_top));
                canvas.height = canvas.height.max(bottom + 8.0);
            }
        }
    }

    fn layout(&self, width: f64, columns: usize, is_wide: bool) -> PanelLayout {
        let xs = self.series().flat_map(|series| series.points.iter().flat_map(|point| series.reach(point)));
        let ys = self.series().flat_map(|series| &series.points).flat_map(|point| [point.low, point.y, point.high]);
        let floor = self.series().any(|series| series.bin.is_some()).then_some(0.0);
        let y_range = self.y.span(ys.chain(floor).chain(self.shaded.into_iter().flat_map(<[f64; 2]>::from)));
        let is_alone = self.panels.len() == 1;
        let plot_height = match (is_alone, is_wide) {
            (true, true) => 270.0,
            (true, false) => 200.0,
            (false, _) if floor.is_some() => 80.0,
            (false, _) => 120.0,
        };
        let ticks = self.y.scale(y_range, (0.0, plot_height)).ticks(28.0);
        let names = Font::Body.widest(self.series().map(|series| &series.label), 190.0);
        let names_at_ends = is_alone && is_wide && floor.is_none() && names > 0.0 && self.series().count() <= 16;
        PanelLayout {
            x_range: self.x.span(xs),
            y_range,
            width: (width - 2.0 * MARGIN + PANEL_GAP) / columns as f64 - PANEL_GAP,
            plot_height,
            left: Font::Small.widest(ticks.iter().map(|(_, label)| label), 80.0) + 8.0,
            right: if names_at_ends { names + 22.0 } else { 10.0 },
            names_at_ends,
        }
    }

    /// Gives the canvas's height at the foot of the panel and its notes.
    fn draw_panel(
        &self,
        canvas: &mut Canvas,
        (panel, earlier): (&Panel, &[Series]),
        layout: &PanelLayout,
        (edge, top): Spot,
    ) -> f64 {
        let (left, right, bottom) = (edge + layout.left, edge + layout.width - layout.right, top + layout.plot_height);
        let (x, y) = (self.x.scale(layout.x_range, (left, right)), self.y.scale(layout.y_range, (bottom, top)));
        if let Some((low, high)) = self.shaded {
            canvas.add(Drawn::Rect((left, y.at(high)), (right, y.at(low))), Colour::WASH);
        }
        for (at, label) in y.ticks(28.0) {
            canvas.rule((left, at), (right, at), Colour::GRID);
            canvas.text((left - 7.0, at), &label, Font::Small, Anchor::End, Colour::SOFT);
        }
        if let Some((level, _)) = self.shaded.filter(|(low, high)| low == high) {
            canvas.rule((left, y.at(level)), (right, y.at(level)), Colour::SOFT);
        }
        canvas.rule((left, bottom), (right, bottom), Colour::GREY);
        for (at, label) in x.ticks(Font::Small.width(&format!("{:.0}", layout.x_range.1)).max(14.0) + 12.0) {
            canvas.text((at, bottom + 11.0), &label, Font::Small, Anchor::Middle, Colour::SOFT);
        }
        let title = Font::Small.fit(&self.x.title, right - left);
        canvas.text(((left + right) / 2.0, bottom + 25.0), &title, Font::Small, Anchor::Middle, Colour::SOFT);
        let before = |series: &Series| earlier.iter().find(|it| it.label == series.label);
        for series in &panel.series {
            before(series).inspect(|before| before.draw_dashed(canvas, &x, &y, series.colour));
        }
        for series in &panel.series {
            series.draw(canvas, &x, &y, self.panels.len() == 1);
            self.add_tips(canvas, &panel.title, (series, before(series)), (&x, &y));
        }
        if layout.names_at_ends {
            name_ends(canvas, panel, &y, (right, top, bottom), layout.right - 22.0);
        }
        let mut below = bottom + if self.x.title.is_empty() { 20.0 } else { 34.0 };
        for (letter, note) in ('a'..='z').zip(&panel.notes) {
            for place in [(x.at(note.x), y.at(note.y)), (edge + 7.0, below + 7.0)] {
                canvas.add(Drawn::Dot(place, 7.0), Colour::INK);
                canvas.text((place.0, place.1 - 1.0), &letter.to_string(), Font::Small, Anchor::Middle, Colour::WHITE);
            }
            for line in Font::Small.wrap(&note.text, layout.width - 19.0) {
                canvas.text((edge + 19.0, below + 7.0), &line, Font::Small, Anchor::Start, Colour::INK);
                below += NOTE_LEADING;
            }
            below += 3.0;
        }
        below
    }

    fn add_tips(
        &self,
        canvas: &mut Canvas,
        title: &str,
        (series, before): (&Series, Option<&Series>),
        (x, y): (&Scale, &Scale),
    ) {
        let row = self.series().position(|other| std::ptr::eq(other, series)).expect("it is one of them");
        for point in &series.points {
            let place = format!("{} {}", self.x.title, (point.x * 100.0).round() / 100.0);
            let whose = Vec::from_iter([title, &series.label, place.trim()].into_iter().filter(|it| !it.is_empty()));
            let was = before.and_then(|before| before.points.iter().find(|it| it.x == point.x));
            let lines = [
                whose.join(", "),
                self.y.words(point.y),
                self.y.interval(Interval(point.low, point.high)),
                was.map(|was| format!("Baseline {}", self.y.words(was.y))).unwrap_or_default(),
            ];
            let ([left, right], top) = (series.reach(point).map(|value| x.at(value)), y.at(point.y));
            let corners = match series.bin {
                Some(_) => [(left, top - 1.0), (right.max(left + 1.0), y.at(0.0))],
                None => [(left - 5.0, top - 5.0), (right + 5.0, top + 5.0)],
            };
            canvas.tip(corners, row, lines).x = Some(point.x);
        }
    }
}

/// At most two lines.
fn title_lines(title: &str, room: f64) -> Vec<String> {
    let mut lines = Font::Heading.wrap(title, room);
    if lines.len() > 2 {
        let rest = lines.split_off(1).join(" ");
        lines.push(Font::Heading.fit(&rest, room));
    }
    lines
}

/// Names each line beside its last point, moving names apart where they would overlap.
fn name_ends(canvas: &mut Canvas, panel: &Panel, y: &Scale, (right, top, bottom): (f64, f64, f64), room: f64) {
    const LEADING: f64 = 15.0;
    let named = panel.series.iter().filter(|series| !series.label.is_empty());
    let mut ends: Vec<(f64, &Series)> =
        named.filter_map(|series| Some((y.at(series.points.last()?.y), series))).collect();
    ends.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut above = top - LEADING;
    for (rank, (end, series)) in ends.iter().enumerate() {
        let at = end.max(above + LEADING).min(bottom - LEADING * (ends.len() - 1 - rank) as f64);
        canvas.rule((right + 5.0, *end), (right + 15.0, at), series.colour);
        let ink = series.colour.towards(Colour::INK, 0.25);
        canvas.text((right + 19.0, at), &Font::Body.fit(&series.label, room), Font::Body, Anchor::Start, ink);
        above = at;
    }
}
