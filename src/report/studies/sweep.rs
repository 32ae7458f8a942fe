//! The page of `sweep`: a curve or a heat map, and where it breaks even.

use super::{StudyReport, how_many};
use crate::input::capitalised;
use crate::report::chart::{Colour, HeatCell, Note, Panel, Plot, PlotAxis, Series, Shading};
use crate::report::columns::Columns;
use crate::report::frame::Frame;
use crate::report::page::{Block, Page, Section, TextTable};
use crate::report::words::{largest, largest_first, listing, name};
use crate::report::{number, text};
use crate::scenario::expect::Metric;
use crate::stats::Figure;
use crate::study::lab::{Heading, MAX_DRAWS};
use crate::study::sweep::{Axis, Curve, Sweep};
use crate::study::trend::Trend;

/// More lines than this are a tangle.
const MAX_CURVES: usize = 7;

impl StudyReport for Sweep {
    fn heading(&self) -> &Heading {
        &self.heading
    }

    fn body(&self) -> Page {
        let caption = format!("{}'s score, in percent{}", name(&self.fighter), self.current_note());
        let mut tables = vec![self.table().captioned(&caption).printed_if(self.axes.len() == 1)];
        if let [down, across] = &self.axes[..] {
            let caption = format!("{caption}: {} down, {} across", down.path, across.path);
            tables.insert(0, self.grid(down, across).captioned(caption).printed());
        }
        let sections = vec![
            Section::new("How does the play change?", self.trend_blocks()),
            Section::new("What if?", [self.scores()]),
            how_many::section(&self.matches),
            Section::new("Is it even in each matchup?", [self.distances(), Block::folded("Every point", tables)]),
        ];
        let title = format!("sweep of {}", text::listed(&Vec::from_iter(self.axes.iter().map(|it| &it.path)), 2));
        Page {
            title,
            findings: [self.trend_findings(), how_many::findings(&self.matches), self.findings()].concat(),
            sections,
            frames: self.frames(),
            ..Page::default()
        }
    }
}

/// Where a curve breaks even in one row of the sweep.
fn evens(curve: &Curve, row: usize) -> String {
    text::listed(&curve.break_evens[row].iter().map(|it| it.words()).collect::<Vec<_>>(), 3)
}

fn x_axis(path: &str, numbers: &[f64]) -> PlotAxis {
    if numbers.iter().all(|number| number.fract() == 0.0) { PlotAxis::whole(path) } else { PlotAxis::real(path) }
}

fn label(curve: &Curve) -> String {
    curve.foe.as_ref().map_or_else(|| name(&curve.fighter), |foe| format!("against {}", name(foe)))
}

impl Axis {
    /// The end of its path.
    fn key(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }
}

impl Sweep {
    fn last(&self) -> &Axis {
        &self.axes[self.axes.len() - 1]
    }

    fn findings(&self) -> Vec<String> {
        let (curve, fighter) = (&self.curves[0], name(&self.fighter));
        if !self.exercised {
            return vec![format!(
                "These values change nothing: every duel went the same at each of them, and {fighter} scores {}. \
                 With these fighters and tactics the value is not exercised.",
                curve.scores[0].spoken()
            )];
        }
        let extreme = |sign: f64| largest(0..self.points.len(), |&at| sign * curve.scores[at].value).unwrap_or(0);
        let [low, high] = [-1.0, 1.0].map(extreme);
        let mut findings = vec![if curve.scores[high].outweighs(curve.scores[low]) {
            let end = |at: usize| format!("{} at {}", curve.scores[at].spoken(), self.place(at));
            format!("{fighter}'s score runs from {} to {}.", end(low), end(high))
        } else {
            format!("{fighter}'s score does not move beyond noise: it stays at {}.", curve.scores[low].spoken())
        }];
        findings.extend(self.break_even(curve));
        if self.axes.len() == 1 {
            let pairs = self.curves.iter().filter(|it| it.foe.is_some() && !it.break_evens[0].is_empty());
            let pairs = pairs.map(|it| format!("at {} {}", evens(it, 0), label(it)));
            findings.extend(listing(&format!("Foe by foe, {fighter} breaks even"), pairs, 4));
        }
        findings.extend(self.most_even());
        if self.unchanged > 0 {
            let share = format!("{} of the {}", self.changed, self.changed + self.unchanged);
            findings.push(format!("The sweep changes {share} matchups, and these figures count no others."));
        }
        findings
    }

    /// A point's value on each axis.
    fn values(&self, at: usize) -> Vec<&str> {
        let columns = self.last().values.len();
        let places = if self.axes.len() == 1 { vec![at] } else { vec![at / columns, at % columns] };
        self.axes.iter().zip(places).map(|(axis, place)| axis.values[place].as_str()).collect()
    }

    fn place(&self, at: usize) -> String {
        let values = self.values(at);
        if values.len() == 1 { text::short(values[0], 40) } else { format!("({})", values.join(", ")) }
    }

    fn current_note(&self) -> &'static str {
        if self.points.iter().any(|point| point.is_current) { " (* is the scenario as it stands)" } else { "" }
    }

    /// Puts a star in the cell of the scenario as it stands.
    fn marked(&self, at: usize, cell: HeatCell) -> HeatCell {
        HeatCell { text: format!("{}{}", if self.points[at].is_current { "*" } else { "" }, cell.text), ..cell }
    }

    fn break_even(&self, curve: &Curve) -> Option<String> {
        let (fighter, path) = (name(&curve.fighter), &self.last().path);
        let rows: Vec<usize> = (0..curve.break_evens.len()).filter(|&row| !curve.break_evens[row].is_empty()).collect();
        if curve.scores.iter().all(|score| score.beside(0.5) == 0) {
            return None;
        }
        if rows.is_empty() {
            let side = curve.scores[0].beside(0.5);
            let stays = curve.scores.iter().all(|score| score.beside(0.5) == side);
            let side = if side > 0 { "above" } else { "below" };
            return stays.then(|| format!("There is no break-even point in this range: {fighter} stays {side} 50%."));
        }
        let [outer, _] = &self.axes[..] else {
            return Some(format!("{fighter} breaks even at {path} = {}.", evens(curve, 0)));
        };
        let told = |&row: &usize| format!("{} where {} is {}", evens(curve, row), outer.key(), outer.values[row]);
        listing(&format!("{fighter} breaks even at {path} ="), rows.iter().map(told), 5)
    }

    /// The points nearest to even that are no stalemates, unless noise could make any the nearest.
    fn most_even(&self) -> Option<String> {
        let fair: Vec<usize> = (0..self.points.len()).filter(|&at| self.points[at].draws <= MAX_DRAWS).collect();
        let distance = |at: usize| self.points[at].imbalance;
        let &best = largest(&fair, |&&at| -distance(at).value)?;
        let ties = fair.iter().filter(|&&at| at != best && !distance(at).outweighs(distance(best)));
        let ties: Vec<String> = ties.map(|&at| self.place(at)).collect();
        (ties.len() + 1 < fair.len()).then(|| {
            let (place, distance) = (self.place(best), distance(best).points());
            let doubt = listing(" Noise cannot tell that from", &ties, 4).unwrap_or_default();
            format!(
                "The matchups are most even at {place}, where they lie {distance} points from 50% on average.{doubt}"
            )
        })
    }

    /// A row for each point.
    fn table(&self) -> TextTable {
        let (mut columns, first) = (Columns::new(self.points.iter().enumerate()), &self.curves[0]);
        for (index, axis) in self.axes.iter().enumerate() {
            let star = |is_current: bool| if is_current && index == 0 { "* " } else { "" };
            columns =
                columns.shown(&axis.path, |(at, it)| format!("{}{}", star(it.is_current), self.values(at)[index]));
        }
        columns = columns.shown("Score", |(at, _)| first.scores[at].points());
        columns = columns.maybe_shown("Change", |(at, _)| self.exercised.then(|| first.changes[at].change()));
        for curve in self.curves.iter().skip(1).take(3) {
            let title = label(curve).replacen("against", "v", 1);
            columns = columns.shown(title, |(at, _)| curve.scores[at].digits(number::fixed));
        }
        columns
            .shown("From even", |(_, point)| point.imbalance.points())
            .maybe_shown("Draws", |(_, point)| (point.draws > 0.005).then(|| number::rate(point.draws * 100.0) + "%"))
            .table()
    }

    /// The scores of a sweep over two axes.
    fn grid(&self, down: &Axis, across: &Axis) -> TextTable {
        let cell = |at: usize| self.marked(at, self.curves[0].scores[at].cell()).label();
        let (rows, width) = (Columns::new(0..down.values.len()), across.values.len());
        let add = |all: Columns<usize>, at: usize| all.shown(&across.values[at], |row| cell(row * width + at));
        (0..width).fold(rows.shown("", |row| &down.values[row]), add).table()
    }

    fn scores(&self) -> Block {
        let curves = || self.curves.iter().take(MAX_CURVES);
        let (plot, note) = match &self.axes[..] {
            [Axis { numbers: Some(numbers), path, .. }] => {
                let series = curves().enumerate().map(|(index, curve)| {
                    let points = curve.scores.iter().zip(numbers).map(|(score, &x)| score.point(x));
                    Series::line(label(curve), if index == 0 { Colour::INK } else { Colour::nth(index - 1) }, points)
                });
                let panel = Panel { notes: self.notes(numbers), ..Panel::new("", series) };
                (Plot::scores(x_axis(path, numbers), "score", [panel]), "")
            }
            [Axis { values, path, .. }] => {
                let cells =
                    curves().map(|it| it.scores.iter().zip(0..).map(|(score, at)| self.marked(at, score.cell())));
                (
                    Plot::heat(curves().map(label), (path, values), Shading::SCORE, HeatCell::in_rows(cells)),
                    self.current_note(),
                )
            }
            _ => (self.heat(|at| self.curves[0].scores[at].cell(), Shading::SCORE), self.current_note()),
        };
        let caption = format!("The mean over the matchups that the sweep changes{note}.");
        Block::chart("sweep", &format!("{}'s score", name(&self.fighter)), &caption, plot)
    }

    /// Marks where the first curve breaks even, and where the scenario stands.
    fn notes(&self, numbers: &[f64]) -> Vec<Note> {
        let first = &self.curves[0];
        let evens = first.break_evens[0].iter().take(3);
        let evens = evens.map(|it| Note { x: it.value, y: 0.5, text: format!("breaks even at {}", it.words()) });
        let text = "the scenario as it stands".to_owned();
        let stands = |at: usize| Note { x: numbers[at], y: first.scores[at].value, text };
        evens.chain(self.points.iter().position(|point| point.is_current).map(stands)).collect()
    }

    fn distances(&self) -> Block {
        let plot = if let [Axis { numbers: Some(numbers), path, .. }] = &self.axes[..] {
            let points = self.points.iter().zip(numbers).map(|(point, &x)| point.imbalance.point(x));
            let y = PlotAxis::percent("distance from 50%").between(0.0, 0.5);
            let panel = Panel::new("", [Series::line("", Colour::INK, points)]);
            Plot::lines(x_axis(path, numbers), y, [panel]).shaded((0.0, 0.05))
        } else {
            let cell = |value: f64| HeatCell {
                value,
                interval: None,
                text: number::fixed(value * 100.0, 0),
                is_undecided: false,
            };
            self.heat(|at| cell(self.points[at].imbalance.value), Shading::Rising { colour: Colour::LOW, most: 0.5 })
        };
        let caption = "A mean score of 50% can hide wins at some levels and losses at others. This cannot.";
        Block::chart("imbalance", "Mean distance from 50%, in points", caption, plot)
    }

    /// A cell for each point.
    fn heat(&self, cell: impl Fn(usize) -> HeatCell, shading: Shading) -> Plot {
        let rows = match &self.axes[..] {
            [outer, _] => outer.values.iter().map(|value| format!("{} {value}", outer.key())).collect(),
            _ => vec![String::new()],
        };
        let Axis { path, values, .. } = self.last();
        let cells = (0..self.points.len()).map(|at| (at / values.len(), at % values.len(), self.marked(at, cell(at))));
        Plot::heat(rows, (path, values), shading, cells)
    }

    fn frames(&self) -> Vec<Frame> {
        let curves = Columns::new(self.curves.iter().flat_map(|it| (0..self.points.len()).map(move |at| (it, at))))
            .text("edits", |(_, at)| self.points[at].edits.join(" "))
            .text("fighter", |(curve, _)| &curve.fighter)
            .maybe_text("foe", |(curve, _)| curve.foe.as_ref())
            .figure("score", |(curve, at)| curve.scores[at])
            .figure("change", |(curve, at)| curve.changes[at]);
        let matchups =
            Columns::new(self.points.iter().flat_map(|point| point.matchups.iter().map(move |it| (point, it))))
                .pairing(|(_, it)| &it.pairing)
                .text("edits", |(point, _)| point.edits.join(" "))
                .real("score_a", |(_, it)| it.score_a)
                .real("draw", |(_, it)| it.draw);
        let counted = (!self.matches.is_empty()).then(|| how_many::frame(&self.matches));
        let trends = Columns::new(self.trends.iter().flat_map(|it| (0..self.points.len()).map(move |at| (it, at))))
            .text("edits", |(_, at)| self.points[at].edits.join(" "))
            .maybe_text("move", |(trend, _)| trend.used.as_ref())
            .figure("figure", |(trend, at)| trend.figures[at]);
        let trends = (!self.trends.is_empty()).then(|| trends.frame().named("trends"));
        [curves.frame().named("sweep"), matchups.frame().named("points")]
            .into_iter()
            .chain(counted)
            .chain(trends)
            .collect()
    }
}

impl Trend {
    fn noun(&self) -> String {
        self.used.as_ref().map_or_else(|| self.metric.noun().to_owned(), |used| format!("use of {}", name(used)))
    }

    /// The points at which it is lowest and highest.
    fn ends(&self) -> [usize; 2] {
        [-1.0, 1.0].map(|sign| largest(0..self.figures.len(), |&at| sign * self.figures[at].value).unwrap_or(0))
    }

    /// As a rate would be, since the digits of a figure are those of hundredths.
    fn in_hundredths(&self, at: usize) -> Figure {
        self.figures[at].times(if self.metric == Metric::MeanRounds { 0.01 } else { 1.0 })
    }

    fn unit(&self) -> &'static str {
        match self.metric {
            Metric::MeanRounds => "rounds",
            Metric::Loss => "points",
            _ => "percent",
        }
    }
}

impl Sweep {
    /// Of the trends that move most.
    fn trend_findings(&self) -> Vec<String> {
        let span = |trend: &&Trend| trend.figures[trend.ends()[1]].value - trend.figures[trend.ends()[0]].value;
        let told = |trend: &Trend| {
            let (whose, [low, high]) = (format!("{}'s {}", name(&self.fighter), trend.noun()), trend.ends());
            let figure = |at| {
                format!("{} {}", trend.in_hundredths(at).digits(number::fixed), trend.unit()).replace(" percent", "%")
            };
            match trend.figures[high].is_above(trend.figures[low].interval.1) {
                true => format!(
                    "{whose} runs from {} at {} to {} at {}.",
                    figure(low),
                    self.place(low),
                    figure(high),
                    self.place(high)
                ),
                false => format!("{whose} does not clearly move: it stays near {}.", figure(low)),
            }
        };
        largest_first(&self.trends, span).into_iter().take(3).map(told).collect()
    }

    fn trend_blocks(&self) -> Vec<Block> {
        let Some(first) = self.trends.first() else { return Vec::new() };
        let noun = if self.trends.len() == 1 { first.noun() } else { "use of each move".to_owned() };
        let title = format!("{}'s {noun}, in {}", name(&self.fighter), first.unit());
        let heading = |trend: &Trend| trend.used.clone().unwrap_or_else(|| capitalised(trend.metric.noun()));
        let shown = largest_first(&self.trends, |trend| trend.figures[trend.ends()[1]].value);
        let (shown, idle): (Vec<&Trend>, Vec<&Trend>) = shown
            .into_iter()
            .partition(|trend| self.trends.len() == 1 || trend.figures.iter().any(|it| it.value > 0.0));
        let paths = Vec::from_iter(self.axes.iter().map(|axis| axis.path.as_str())).join(", ");
        let columns = Columns::new(0..self.points.len()).shown(paths, |at| self.place(at));
        let columns =
            shown.iter().fold(columns, |all, trend| all.shown(heading(trend), |at| trend.in_hundredths(at).points()));
        let footnote = listing("Never used:", idle.iter().map(|trend| heading(trend)), 20).unwrap_or_default();
        let table = TextTable { footnote, ..columns.table() }.captioned(&title).printed();
        let [Axis { numbers: Some(numbers), path, .. }] = &self.axes[..] else { return vec![table] };
        let series = shown.iter().take(MAX_CURVES).enumerate().map(|(index, trend)| {
            let points = numbers.iter().enumerate().map(|(at, &x)| trend.in_hundredths(at).times(100.0).point(x));
            Series::line(trend.used.clone().unwrap_or_default(), Colour::nth(index), points)
        });
        let plot = Plot::lines(x_axis(path, numbers), PlotAxis::real(first.unit()), [Panel::new("", series)]);
        vec![Block::chart("trends", &title, "The mean over his matchups that the sweep changes.", plot), table]
    }
}
