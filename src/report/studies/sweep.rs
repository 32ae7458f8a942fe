//! The answer of `sweep`: a curve or a heat map, and where it breaks even.

use super::{Answer, by_pairing, captioned, figure_columns, name};
use crate::report::chart::{self, BALANCED, Cell, Chart, Colour, Heat, Lines, Note, Panel, Plot, Series, Shading};
use crate::report::frame::{Builder, Frame};
use crate::report::page::{Block, Page, Section, Table};
use crate::report::{number, text};
use crate::stats::Figure;
use crate::study::lab::{Heading, MAX_DRAWS};
use crate::study::sweep::{Axis, Curve, Sweep};

/// More lines than this are a tangle.
const MAX_CURVES: usize = 7;

impl Answer for Sweep {
    fn heading(&self) -> &Heading {
        &self.heading
    }

    fn question(&self) -> String {
        format!("sweep of {}", text::listed(&self.axes.iter().map(|axis| &axis.path).collect::<Vec<_>>(), 2))
    }

    fn findings(&self) -> Vec<String> {
        let (curve, fighter) = (&self.curves[0], name(&self.fighter));
        let [low, high] = [-1.0, 1.0].map(|sign| self.least(|at| -sign * curve.scores[at].value));
        let mut findings = vec![if curve.scores[high].outweighs(curve.scores[low]) {
            let end = |at: usize| format!("{} at {}", curve.scores[at].spoken(), self.place(at));
            format!("{fighter}'s score runs from {} to {}.", end(low), end(high))
        } else {
            format!("{fighter}'s score does not move beyond noise: it stays at {}.", curve.scores[low].spoken())
        }];
        findings.extend(self.break_even(curve));
        if self.axes.len() == 1 {
            let pairs = self.curves.iter().filter(|it| it.foe.is_some() && !it.break_evens[0].is_empty());
            let against =
                |it: &Curve| format!("at {} against {}", evens(it, 0), name(it.foe.as_deref().unwrap_or_default()));
            let pairs: Vec<String> = pairs.map(against).collect();
            findings.extend(
                (!pairs.is_empty()).then(|| format!("Foe by foe, {fighter} breaks even {}.", text::listed(&pairs, 4))),
            );
        }
        findings.extend(self.most_even());
        if self.unchanged > 0 {
            let (changed, all) = (self.changed, self.changed + self.unchanged);
            findings
                .push(format!("The sweep changes {changed} of the {all} matchups, and these figures count no others."));
        }
        findings
    }

    fn tables(&self) -> String {
        let caption = format!("{}'s score, in percent{}", name(&self.fighter), self.current_note());
        match &self.axes[..] {
            [rows, columns] => {
                let header = std::iter::once(String::new()).chain(columns.values.iter().cloned()).collect();
                let cell = |at: usize| {
                    let Cell { text, is_undecided, .. } = self.marked(at, self.curves[0].scores[at].cell());
                    text + if is_undecided { "?" } else { "" }
                };
                let table = Table {
                    header,
                    rows: self
                        .grid(cell)
                        .into_iter()
                        .zip(&rows.values)
                        .map(|(cells, value)| [vec![value.clone()], cells].concat())
                        .collect(),
                };
                captioned(&format!("{caption}: {} down, {} across", rows.path, columns.path), &table)
            }
            _ => captioned(&caption, &self.table()),
        }
    }

    fn body(&self) -> Page {
        let scores = match &self.axes[..] {
            [axis] => self.lines(axis),
            _ => self.heat(|at| self.curves[0].scores[at].cell(), Shading::SCORE),
        };
        let is_a_curve = matches!(scores, Plot::Lines(_));
        let note = if is_a_curve { "" } else { self.current_note() };
        let caption = format!("The mean over the matchups that the sweep changes{note}.");
        let chart = Chart::new("sweep", format!("{}'s score", name(&self.fighter)), &caption, scores);
        let distances = match &self.axes[..] {
            [Axis { numbers: Some(numbers), path, .. }] => {
                let points = self.points.iter().zip(numbers).map(|(point, &x)| point.imbalance.point(x)).collect();
                let panel = Panel { series: vec![Series::line("", Colour::INK, points)], ..Panel::default() };
                let y = chart::Axis::percent("distance from 50%").between(0.0, 0.5);
                Plot::Lines(Lines { x: x_axis(path, numbers), y, shaded: Some((0.0, 0.05)), panels: vec![panel] })
            }
            _ => {
                let cell = |at: usize| {
                    let value = self.points[at].imbalance.value;
                    Cell { value, text: format!("{:.0}", value * 100.0), is_undecided: false }
                };
                self.heat(cell, Shading::Rising { colour: Colour::LOW, most: 0.5 })
            }
        };
        let caption = "A mean score of 50% can hide wins at some levels and losses at others. This cannot.";
        let distances = Chart::new("imbalance", "Mean distance from 50%, in points", caption, distances);
        let table = Block::Folded("Every point".to_owned(), vec![Block::Table(self.table())]);
        let sections = vec![
            Section::new("What if?", vec![Block::Chart(chart)]),
            Section::new("Is it even in each matchup?", vec![Block::Chart(distances), table]),
        ];
        Page { sections, frames: self.frames(), ..Page::default() }
    }
}

fn evens(curve: &Curve, row: usize) -> String {
    text::listed(&curve.break_evens[row].iter().map(|it| it.words()).collect::<Vec<_>>(), 3)
}

fn x_axis(path: &str, numbers: &[f64]) -> chart::Axis {
    if numbers.iter().all(|number| number.fract() == 0.0) { chart::Axis::whole(path) } else { chart::Axis::real(path) }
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

    fn least(&self, key: impl Fn(usize) -> f64) -> usize {
        (0..self.points.len()).min_by(|&x, &y| key(x).total_cmp(&key(y))).expect("a range has values")
    }

    /// A point's value on each axis.
    fn values(&self, at: usize) -> Vec<&str> {
        let columns = self.last().values.len();
        let places = if self.axes.len() == 1 { vec![at] } else { vec![at / columns, at % columns] };
        self.axes.iter().zip(places).map(|(axis, place)| axis.values[place].as_str()).collect()
    }

    fn place(&self, at: usize) -> String {
        let values = self.values(at);
        if values.len() == 1 { name(values[0]) } else { format!("({})", values.join(", ")) }
    }

    fn current_note(&self) -> &'static str {
        if self.points.iter().any(|point| point.is_current) { " (* is the scenario as it stands)" } else { "" }
    }

    fn marked(&self, at: usize, cell: Cell) -> Cell {
        Cell { text: format!("{}{}", if self.points[at].is_current { "*" } else { "" }, cell.text), ..cell }
    }

    fn grid<T>(&self, cell: impl Fn(usize) -> T) -> Vec<Vec<T>> {
        let columns = self.last().values.len();
        (0..self.points.len() / columns).map(|row| (0..columns).map(|at| cell(row * columns + at)).collect()).collect()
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
        let key = outer.key();
        let rows: Vec<String> =
            rows.iter().map(|&row| format!("{} where {key} is {}", evens(curve, row), outer.values[row])).collect();
        Some(format!("{fighter} breaks even at {path} = {}.", text::listed(&rows, 5)))
    }

    /// The points nearest to even that are no stalemates, unless noise could make any the nearest.
    fn most_even(&self) -> Option<String> {
        let fair: Vec<usize> = (0..self.points.len()).filter(|&at| self.points[at].draws <= MAX_DRAWS).collect();
        let distance = |at: usize| self.points[at].imbalance;
        let &best = fair.iter().min_by(|&&x, &&y| distance(x).value.total_cmp(&distance(y).value))?;
        let ties = fair.iter().filter(|&&at| at != best && !distance(at).outweighs(distance(best)));
        let ties: Vec<String> = ties.map(|&at| self.place(at)).collect();
        (ties.len() + 1 < fair.len()).then(|| {
            let (place, distance) = (self.place(best), distance(best).points());
            let doubt = format!(" Noise cannot tell that from {}.", text::listed(&ties, 4));
            let doubt = if ties.is_empty() { "" } else { &doubt };
            format!(
                "The matchups are most even at {place}, where they lie {distance} points from 50% on average.{doubt}"
            )
        })
    }

    fn table(&self) -> Table {
        let others = self.curves.iter().skip(1).take(3);
        let mut header: Vec<String> = self.axes.iter().map(|axis| axis.path.clone()).collect();
        header.extend(["Score", "Change"].map(str::to_owned));
        header.extend(
            others
                .clone()
                .map(|it| label(it).replacen("against", "v", 1))
                .chain(["From even".to_owned(), "Draws".to_owned()]),
        );
        let row = |at: usize| {
            let (point, first) = (&self.points[at], &self.curves[0]);
            let mut cells: Vec<String> = self.values(at).into_iter().map(str::to_owned).collect();
            cells[0].insert_str(0, if point.is_current { "* " } else { "" });
            cells.extend([first.scores[at].points(), first.changes[at].change()]);
            cells.extend(others.clone().map(|curve| curve.scores[at].digits()));
            cells.push(point.imbalance.points());
            cells.push(if point.draws > 0.005 { number::rate(point.draws * 100.0) + "%" } else { String::new() });
            cells
        };
        Table { header, rows: (0..self.points.len()).map(row).collect() }.without_empty_columns()
    }

    fn lines(&self, axis: &Axis) -> Plot {
        let curves = || self.curves.iter().take(MAX_CURVES);
        let Some(numbers) = &axis.numbers else {
            let cells = |curve: &Curve| {
                curve.scores.iter().enumerate().map(|(at, it)| Some(self.marked(at, it.cell()))).collect()
            };
            return Plot::Heat(Heat {
                rows: curves().map(label).collect(),
                columns: axis.values.clone(),
                columns_title: axis.path.clone(),
                cells: curves().map(cells).collect(),
                shading: Shading::SCORE,
            });
        };
        let series = |(index, curve): (usize, &Curve)| {
            let points = curve.scores.iter().zip(numbers).map(|(score, &x)| score.point(x)).collect();
            Series::line(label(curve), if index == 0 { Colour::INK } else { Colour::nth(index - 1) }, points)
        };
        let first = &self.curves[0];
        let evens = first.break_evens[0].iter().take(3);
        let mut notes: Vec<Note> =
            evens.map(|it| Note { x: it.value, y: 0.5, text: format!("breaks even at {}", it.words()) }).collect();
        let current = self.points.iter().position(|point| point.is_current);
        notes.extend(current.map(|at| Note {
            x: numbers[at],
            y: first.scores[at].value,
            text: "the scenario as it stands".to_owned(),
        }));
        Plot::Lines(Lines {
            x: x_axis(&axis.path, numbers),
            y: chart::Axis::percent("score").between(0.0, 1.0),
            shaded: Some(BALANCED),
            panels: vec![Panel { title: String::new(), series: curves().enumerate().map(series).collect(), notes }],
        })
    }

    fn heat(&self, cell: impl Fn(usize) -> Cell, shading: Shading) -> Plot {
        let rows = match &self.axes[..] {
            [outer, _] => outer.values.iter().map(|value| format!("{} {value}", outer.key())).collect(),
            _ => vec![String::new()],
        };
        let (columns, columns_title) = (self.last().values.clone(), self.last().path.clone());
        Plot::Heat(Heat {
            rows,
            columns,
            columns_title,
            cells: self.grid(|at| Some(self.marked(at, cell(at)))),
            shading,
        })
    }

    fn frames(&self) -> Vec<Frame> {
        let edits: Vec<String> = self.points.iter().map(|point| point.edits.join(" ")).collect();
        let scores = self.curves.iter().flat_map(|curve| {
            edits.iter().enumerate().map(move |(at, edits)| (curve, edits, curve.scores[at], curve.changes[at]))
        });
        let scores: Vec<(&Curve, &String, Figure, Figure)> = scores.collect();
        let curves = Builder::new(&scores)
            .text("edits", &|row| row.1)
            .text("fighter", &|row| &row.0.fighter)
            .maybe_text("foe", &|row| row.0.foe.as_deref());
        let played =
            self.points.iter().zip(&edits).flat_map(|(point, edits)| point.matchups.iter().map(move |it| (it, edits)));
        let played: Vec<_> = played.collect();
        let matchups = by_pairing(&played, |row| &row.0.pairing)
            .text("edits", &|row| row.1)
            .real("score_a", &|row| row.0.score_a)
            .real("draw", &|row| row.0.draw);
        vec![
            figure_columns!(curves, "score" => |row| row.2, "change" => |row| row.3).named("sweep"),
            matchups.named("points"),
        ]
    }
}
