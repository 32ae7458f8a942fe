//! Paints a canvas with plotters, as SVG or PNG.

use std::io;

use plotters::backend::{BitMapBackend, DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontFamily, FontStyle, FontTransform, RGBColor, WHITE};

use super::Colour;
use super::canvas::{Anchor, Canvas, Drawn, FONT_HEIGHT, Font, Spot};
use crate::report::text;

/// Plotters divides a font's size by this in an SVG.
const SVG_FONT_SCALE: f64 = 1.24;
const PNG_ZOOM: f64 = 2.0;

/// How a backend differs from the canvas.
struct Device {
    zoom: f64,
    /// The font size to ask for, for each pixel of an em.
    font_scale: f64,
    /// How far below a text's middle to ask for it, in ems.
    drop: f64,
}

pub fn svg(canvas: &Canvas, title: &str) -> String {
    let (width, height) = (canvas.width.ceil() as u32, canvas.height.ceil() as u32);
    let mut painted = String::new();
    let device = Device { zoom: 1.0, font_scale: SVG_FONT_SCALE, drop: 0.35 };
    paint(canvas, &mut SVGBackend::with_string(&mut painted, (width, height)), &device)
        .expect("a string takes anything");
    let body = painted.split_once('\n').map_or("", |(_, body)| body);
    let title = maud::html! { title { (text::plain(title)) } }.into_string();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         role=\"img\" font-family=\"Helvetica,Arial,sans-serif\" font-size=\"{}\" fill=\"#{:06X}\" \
         stroke-linejoin=\"round\">{title}\n{}",
        Font::Small.size(),
        Colour::INK.0,
        shrink(body)
    )
}

/// Halves the size, by dropping the attributes that repeat a default or the root's.
/// No user's text can match, for plotters has escaped its quotes and brackets.
fn shrink(body: &str) -> String {
    let size = |size: f64| format!(" font-size=\"{size}\"");
    let mut body = body.replace("\n</text>", "</text>").replace("\">\n", "\">").replace(" \"/>", "\"/>");
    for font in Font::ALL {
        body = body.replace(&size(font.size() * SVG_FONT_SCALE / SVG_FONT_SCALE), &size(font.size()));
    }
    let defaults = [
        " opacity=\"1\"",
        " stroke=\"none\"",
        " stroke-width=\"1\"",
        " dy=\"0.76em\"",
        " text-anchor=\"start\"",
        " font-family=\"sans-serif\"",
        &size(Font::Small.size()),
        &format!(" fill=\"#{:06X}\"", Colour::INK.0),
    ];
    defaults.iter().fold(body, |body, default| body.replace(default, ""))
}

pub fn png(canvas: &Canvas) -> io::Result<Vec<u8>> {
    // Plotters encodes only to a file.
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("chart.png");
    let size = ((canvas.width * PNG_ZOOM).ceil() as u32, (canvas.height * PNG_ZOOM).ceil() as u32);
    let device = Device { zoom: PNG_ZOOM, font_scale: FONT_HEIGHT, drop: 0.35 - FONT_HEIGHT / 2.0 };
    paint(canvas, &mut BitMapBackend::new(&path, size), &device)?;
    std::fs::read(path)
}

fn paint<B: DrawingBackend>(canvas: &Canvas, backend: &mut B, device: &Device) -> io::Result<()> {
    let failed = |error: &dyn std::error::Error| io::Error::other(error.to_string());
    let pixel = |(x, y): Spot| ((x * device.zoom).round() as i32, (y * device.zoom).round() as i32);
    let pixels = |places: &[Spot]| {
        let mut pixels: Vec<_> = places.iter().copied().map(pixel).collect();
        pixels.dedup();
        pixels
    };
    let corner = pixel((canvas.width.ceil(), canvas.height.ceil()));
    backend.draw_rect((0, 0), corner, &WHITE.filled(), true).map_err(|error| failed(&error))?;
    for (shape, colour, opacity) in &canvas.shapes {
        let [red, green, blue] = colour.channels();
        let colour = RGBColor(red, green, blue).mix(*opacity);
        let painted = match shape {
            Drawn::Rect(from, to) => backend.draw_rect(pixel(*from), pixel(*to), &colour.filled(), true),
            Drawn::Line(places, width) => {
                backend.draw_path(pixels(places), &colour.stroke_width(width * device.zoom as u32))
            }
            Drawn::Polygon(places) => backend.fill_polygon(pixels(places), &colour.filled()),
            Drawn::Dot(place, radius) => {
                backend.draw_circle(pixel(*place), (radius * device.zoom) as u32, &colour.filled(), true)
            }
            Drawn::Text((x, y), text, font, anchor) => {
                let weight = if font.is_bold() { FontStyle::Bold } else { FontStyle::Normal };
                let face = FontDesc::new(FontFamily::SansSerif, font.size() * device.font_scale * device.zoom, weight);
                let (y, drop) = (y.round(), device.drop * font.size());
                let (side, turn, place) = match anchor {
                    Anchor::Start => (HPos::Left, FontTransform::None, (*x, y + drop)),
                    Anchor::Middle => (HPos::Center, FontTransform::None, (*x, y + drop)),
                    Anchor::End => (HPos::Right, FontTransform::None, (*x, y + drop)),
                    Anchor::Upright => (HPos::Left, FontTransform::Rotate270, (x + drop, y)),
                };
                let style = face.transform(turn).color(&colour).pos(Pos::new(side, VPos::Top));
                backend.draw_text(text, &style, pixel(place))
            }
        };
        painted.map_err(|error| failed(&error))?;
    }
    backend.present().map_err(|error| failed(&error))
}
