//! Scores before a change and after it, on one chart.

use indexmap::IndexMap;

use super::chart::{BALANCED, Colour, Panel, Plot, PlotAxis, Ranked, Series};
use super::page::Block;
use super::words::{largest_first, name};
use crate::stats::Figure;
use crate::study::lab::Shift;

/// The pairs that get a panel, and the matchups that get bars.
const PANELS: usize = 6;
const BARS: usize = 12;

/// Before the change or after it: its name, its colour and its score.
type Moment = (&'static str, Colour, fn(&Shift) -> Figure);

/// Lines by level where each pair meets at several equal levels, and otherwise bars.
pub fn chart(file: &str, title: &str, matchups: &[&Shift], has_after: bool) -> Block {
    let distance = |it: &&Shift| (it.before.value - 0.5).abs();
    let mut pairs: IndexMap<[&String; 2], Vec<&Shift>> = IndexMap::new();
    matchups.iter().for_each(|&it| pairs.entry([&it.pairing.a, &it.pairing.b]).or_default().push(it));
    let moments: [Moment; 2] = [("before", Colour::GREY, |it| it.before), ("after", Colour::HIGH, |it| it.after)];
    let moments = &moments[..if has_after { 2 } else { 1 }];
    let is_level = |it: &Shift| it.pairing.level_a == it.pairing.level_b;
    let (plot, is_all) = if pairs.values().all(|pair| pair.len() > 1) && matchups.iter().copied().all(is_level) {
        let panel = |mut pair: Vec<&Shift>| {
            pair.sort_by_key(|it| it.pairing.level_a);
            let line = |&(label, colour, score): &Moment| {
                Series::line(label, colour, pair.iter().map(|it| score(it).point(it.pairing.level_a)))
            };
            let title = format!("{} against {}", name(&pair[0].pairing.a), name(&pair[0].pairing.b));
            Panel::new(title, moments.iter().map(line))
        };
        let shown = largest_first(pairs.values().cloned(), |pair| pair.iter().map(distance).sum());
        let panels = shown.into_iter().take(PANELS).map(panel);
        (Plot::scores(PlotAxis::whole("level"), "score", panels), pairs.len() <= PANELS)
    } else {
        let bars = largest_first(matchups.iter().copied(), distance).into_iter().take(BARS).flat_map(|it| {
            moments.iter().map(move |&(label, colour, score)| {
                score(it).bar(format!("{}, {label}", it.pairing.words()), colour, score(it).points())
            })
        });
        let plot = Ranked { axis: PlotAxis::score("score"), origin: 0.5, shaded: Some(BALANCED), bars: bars.collect() };
        (Plot::Ranked(plot), matchups.len() <= BARS)
    };
    let which = if is_all { "" } else { ", where it was most lopsided" };
    let caption = format!("The first fighter's score{which}. The band is 45 to 55%.");
    Block::chart(file, title, &caption, plot)
}
