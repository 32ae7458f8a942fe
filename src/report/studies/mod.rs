//! What the design studies show: a few lines for the terminal, and a page with charts.

mod levels;
mod rulings;
mod sweep;
mod tune;
mod worth;

use serde::Serialize;

use super::chart::{Bar, Cell, Colour, Point};
use super::page::{Block, Page, Section, Table, bullets};
use super::{json, number, text};
use crate::stats::Figure;
use crate::study::lab::{BreakEven, Heading};
use crate::study::pairing::Pairing;

/// A study's record, made readable.
pub trait Answer: Serialize {
    fn heading(&self) -> &Heading;

    /// What the study asked, in a few words.
    fn question(&self) -> String;

    /// The answer, in a few sentences.
    fn findings(&self) -> Vec<String>;

    /// What the terminal shows above them, in lines that each end in a newline.
    fn tables(&self) -> String;

    /// The page's own sections and frames, and any verdict.
    fn body(&self) -> Page;

    fn terminal(&self) -> String {
        let lines = [title(self), summary(self.heading())].map(|line| text::plain(&line) + "\n");
        let parts = [lines.concat(), self.tables(), bullets(&self.findings())];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// `command` is the one that repeats the study.
    fn page(&self, command: &str) -> Page
    where
        Self: Sized,
    {
        let mut page = self.body();
        let method = "A score counts a win as 1 and a draw as a half, and a point is one hundredth. The intervals hold \
                      at 95% for all the figures on this page together. A figure marked ? is within noise, and one \
                      with no interval is exact. This command repeats the study:";
        let result = Block::Links(vec![("result.json".to_owned(), "result.json".to_owned())]);
        let blocks = vec![Block::Text(method.to_owned()), Block::Code(command.to_owned()), result];
        page.sections.push(Section::new("Can I trust it?", blocks));
        Page {
            title: title(self),
            summary: summary(self.heading()),
            findings: self.findings(),
            cautions: self.heading().warnings.clone(),
            files: vec![("result.json".to_owned(), json(self).into())],
            ..page
        }
    }
}

fn title(answer: &(impl Answer + ?Sized)) -> String {
    format!("{}: {}", answer.heading().title, answer.question())
}

fn summary(heading: &Heading) -> String {
    let mut parts = vec![heading.system.to_owned()];
    if heading.solved > 0 {
        parts.push(format!("{} solved", number::counted(heading.solved, "matchup")));
    }
    if heading.sampled > 0 {
        let (matchups, duels) = (number::counted(heading.sampled, "matchup"), number::grouped(heading.duels.into()));
        parts.push(format!("{matchups} of {duels} duels or more · seed {}", heading.seed));
    }
    parts.push(format!("tactic: {}", text::listed(&heading.tactics, 3)));
    let rulings: Vec<String> = heading.rulings.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    parts.push(if rulings.is_empty() { "default rulings".to_owned() } else { rulings.join(", ") });
    parts.join(" · ")
}

/// A name, short enough for a sentence.
fn name(name: &str) -> String {
    text::short(name, 40)
}

/// A table under a line that says what it holds.
fn captioned(caption: &str, table: &Table) -> String {
    format!("{}\n{}", text::plain(caption), table.terminal())
}

impl Figure {
    /// The further end of its interval, in points, rounded up. None where it is exact.
    fn margin(self) -> Option<f64> {
        let reach = (self.interval.1 - self.value).max(self.value - self.interval.0);
        (reach > 1e-6).then(|| (reach * 1000.0).ceil() / 10.0)
    }

    /// In points, with a decimal where the interval supports one.
    fn digits(self) -> String {
        let scale = if self.margin().is_some_and(|margin| margin >= 3.0) { 1.0 } else { 10.0 };
        let points = (self.value * 100.0 * scale).round() / scale + 0.0;
        format!("{points:.*}", usize::from(scale > 1.0)).replace('-', "−")
    }

    fn signed(self) -> String {
        let digits = self.digits();
        if digits.starts_with('−') { digits } else { format!("+{digits}") }
    }

    fn plus_or_minus(self) -> String {
        match self.margin() {
            Some(margin) if margin >= 3.0 => format!(" ±{}", margin.ceil()),
            Some(margin) => format!(" ±{margin:.1}"),
            None => String::new(),
        }
    }

    /// A change, in points: "+12.3 ±0.4", and "+0.1 ±0.4?" within noise.
    fn change(self) -> String {
        let doubt = if self.beside(0.0) == 0 && self.margin().is_some() { "?" } else { "" };
        format!("{}{}{doubt}", self.signed(), self.plus_or_minus())
    }

    /// A score or a distance, in points: "62.1 ±0.4".
    fn points(self) -> String {
        self.digits() + &self.plus_or_minus()
    }

    fn spoken(self) -> String {
        number::spoken(self.value, self.interval)
    }

    fn point(self, x: f64) -> Point {
        Point { x, y: self.value, low: self.interval.0, high: self.interval.1 }
    }

    /// For a score.
    fn cell(self) -> Cell {
        let is_undecided = self.beside(0.5) == 0 && self.margin().is_some();
        Cell { value: self.value, text: number::whole(self.value, self.interval), is_undecided }
    }

    /// For a change, on an axis of points.
    fn bar(self, label: &str, colour: Colour) -> Bar {
        let interval = crate::stats::Interval(self.interval.0 * 100.0, self.interval.1 * 100.0);
        let interval = self.margin().map(|_| interval);
        Bar { label: label.to_owned(), colour, value: self.value * 100.0, interval, text: self.change() }
    }
}

impl BreakEven {
    /// "2.4", or "2.4 (2.1 to 2.6)" where the interval shows.
    fn words(self) -> String {
        let tenths = |value: f64| format!("{:.1}", value + 0.0).replace('-', "−");
        let [low, value, high] = [self.interval.0, self.value, self.interval.1].map(tenths);
        if low == high { value } else { format!("{value} ({low} to {high})") }
    }
}

impl Pairing {
    /// "Basic 5 against Expert 5".
    fn words(&self) -> String {
        format!("{} {} against {} {}", name(&self.a), self.level_a, name(&self.b), self.level_b)
    }
}

/// Adds a figure's three columns to a frame.
macro_rules! figure_columns {
    ($builder:expr, $($name:literal => $figure:expr),+) => {
        $builder$(
            .real($name, &|row| crate::report::studies::figure_of(row, $figure).value)
            .real(concat!($name, "_low"), &|row| crate::report::studies::figure_of(row, $figure).interval.0)
            .real(concat!($name, "_high"), &|row| crate::report::studies::figure_of(row, $figure).interval.1)
        )+
    };
}
use figure_columns;

/// Lets the closures of [`figure_columns`] go without types.
fn figure_of<R>(row: &R, figure: impl Fn(&R) -> Figure) -> Figure {
    figure(row)
}

/// Starts a frame whose rows are matchups.
fn by_pairing<'a, R>(rows: &'a [R], pairing: fn(&R) -> &Pairing) -> super::frame::Builder<'a, R> {
    super::frame::Builder::new(rows)
        .text("a", &|row| &pairing(row).a)
        .text("b", &|row| &pairing(row).b)
        .whole("level_a", &|row| pairing(row).level_a.into())
        .whole("level_b", &|row| pairing(row).level_b.into())
}
