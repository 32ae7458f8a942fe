//! Shapes and text at places in pixels, and the measuring of text.

use std::sync::LazyLock;

use plotters::style::{FontDesc, FontFamily, FontStyle, register_font};

use super::Colour;
use crate::report::text;

/// Across, then down.
pub type Spot = (f64, f64);

/// The space left free at either side.
pub const MARGIN: f64 = 4.0;
/// The font's height, in ems.
pub const FONT_HEIGHT: f64 = 1.164;

#[derive(Clone, Copy, PartialEq)]
pub enum Font {
    Title,
    Heading,
    Body,
    Small,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// Reads upwards from its place.
    Upright,
}

pub enum Drawn {
    Rect(Spot, Spot),
    Line(Vec<Spot>, u32),
    Polygon(Vec<Spot>),
    Dot(Spot, f64),
    /// Its place is halfway up the letters.
    Text(Spot, String, Font, Anchor),
}

/// What to say of one mark.
pub struct Tip {
    /// The corners of the mark.
    pub from: Spot,
    pub to: Spot,
    /// Whose it is, its figure, and any remarks.
    pub lines: Vec<String>,
    /// The number of its line, bar or row, and its column or its place along the line.
    pub row: usize,
    pub column: Option<usize>,
    pub x: Option<f64>,
}

/// A drawing that grows downwards.
pub struct Canvas {
    pub width: f64,
    pub height: f64,
    /// Each with its colour and opacity, from the back.
    pub shapes: Vec<(Drawn, Colour, f64)>,
    pub tips: Vec<Tip>,
}

/// The widths of the ASCII letters in ems. DejaVu Sans is wide, so text that fits in it fits in a browser's font.
static WIDTHS: LazyLock<Vec<f64>> = LazyLock::new(|| {
    for (style, font) in [(FontStyle::Normal, dejavu::sans::regular()), (FontStyle::Bold, dejavu::sans::bold())] {
        assert!(register_font("sans-serif", style, font).is_ok(), "the embedded font is sound");
    }
    let font = FontDesc::new(FontFamily::SansSerif, 1000.0 * FONT_HEIGHT, FontStyle::Normal);
    let width = |letter: char| font.box_size(&letter.to_string()).map_or(1.0, |(width, _)| f64::from(width) / 1000.0);
    ('\0'..='~').map(width).collect()
});

impl Font {
    pub const ALL: [Font; 4] = [Font::Title, Font::Heading, Font::Body, Font::Small];

    pub fn size(self) -> f64 {
        match self {
            Font::Title => 15.0,
            Font::Heading | Font::Body => 12.0,
            Font::Small => 11.0,
        }
    }

    pub fn is_bold(self) -> bool {
        matches!(self, Font::Title | Font::Heading)
    }

    fn letter_width(self, letter: char) -> f64 {
        let beyond_ascii = || if letter < '\u{250}' { 0.75 } else { 1.0 };
        let ems = WIDTHS.get(letter as usize).copied().unwrap_or_else(beyond_ascii);
        ems * self.size() * if self.is_bold() { 1.14 } else { 1.0 }
    }

    pub fn width(self, text: &str) -> f64 {
        text::plain(text).chars().map(|letter| self.letter_width(letter)).sum()
    }

    /// The room that the widest of these labels needs, up to `most`.
    pub fn widest<'a>(self, labels: impl IntoIterator<Item = &'a String>, most: f64) -> f64 {
        labels.into_iter().map(|label| self.width(label)).fold(0.0, f64::max).min(most).ceil()
    }

    pub fn fit(self, text: &str, room: f64) -> String {
        text::elide(&text::plain(text), room, &|letter| self.letter_width(letter))
    }

    pub fn wrap(self, text: &str, room: f64) -> Vec<String> {
        text::wrap(&text::plain(text), room, &|letter| self.letter_width(letter))
    }
}

impl Canvas {
    pub fn new(width: f64) -> Canvas {
        LazyLock::force(&WIDTHS);
        Canvas { width, height: MARGIN, shapes: Vec::new(), tips: Vec::new() }
    }

    pub fn add(&mut self, shape: Drawn, colour: Colour) {
        self.shapes.push((shape, colour, 1.0));
    }

    pub fn rule(&mut self, from: Spot, to: Spot, colour: Colour) {
        self.add(Drawn::Line(vec![from, to], 1), colour);
    }

    pub fn text(&mut self, place: Spot, text: &str, font: Font, anchor: Anchor, colour: Colour) {
        if !text.is_empty() {
            self.add(Drawn::Text(place, text::plain(text), font, anchor), colour);
        }
    }

    /// Empty lines are left out.
    pub fn tip(&mut self, corners: [Spot; 2], row: usize, lines: impl IntoIterator<Item = String>) -> &mut Tip {
        let lines = lines.into_iter().filter(|line| !line.is_empty()).map(|line| text::plain(&line)).collect();
        self.tips.push_mut(Tip { from: corners[0], to: corners[1], lines, row, column: None, x: None })
    }

    /// Adds wrapped text below all else.
    pub fn paragraph(&mut self, text: &str, font: Font, colour: Colour) {
        let leading = font.size() + 5.0;
        for line in font.wrap(text, self.width - 2.0 * MARGIN) {
            self.text((MARGIN, self.height + leading / 2.0), &line, font, Anchor::Start, colour);
            self.height += leading;
        }
    }

    /// Adds a key to the colours below all else.
    pub fn legend<'a>(&mut self, entries: impl IntoIterator<Item = (&'a str, Colour)>) {
        let mut x = MARGIN;
        for (label, colour) in entries {
            let label = Font::Body.fit(label, 300.0);
            let needs = 15.0 + Font::Body.width(&label);
            if x > MARGIN && x + needs > self.width - MARGIN {
                (x, self.height) = (MARGIN, self.height + 18.0);
            }
            self.add(Drawn::Rect((x, self.height + 2.0), (x + 10.0, self.height + 12.0)), colour);
            self.text((x + 15.0, self.height + 7.0), &label, Font::Body, Anchor::Start, Colour::INK);
            x += needs + 12.0;
        }
        self.height += 24.0;
    }
}
