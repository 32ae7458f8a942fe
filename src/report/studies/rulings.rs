//! The page of `rulings`: which conclusions depend on how the rules are read.

use super::StudyReport;
use crate::report::chart::{Colour, HeatCell, Plot, PlotAxis, Shading};
use crate::report::columns::Columns;
use crate::report::page::{Block, Page, Section};
use crate::report::words::{largest, largest_first, listing, name};
use crate::report::{number, text};
use crate::study::lab::{Heading, Shift};
use crate::study::rulings::{Flip, Flips, Standing};

impl StudyReport for Flips {
    fn heading(&self) -> &Heading {
        &self.heading
    }

    fn body(&self) -> Page {
        let meaning = |it: &Flip| format!("{}. Under the reading that is not the default, {}.", it.words(), it.meaning);
        let meanings = Block::folded("What the rulings mean", [Block::List(self.flips.iter().map(meaning).collect())]);
        let reversed = |flip: &Flip| {
            let title = format!("{}: {}", flip.words(), number::counted(flip.reversals.len(), "matchup"));
            Block::folded(title, [reversals([flip]).table().block()])
        };
        let sections = vec![
            Section::new("How far do the scores move?", [self.bars(), self.table().printed(), meanings]),
            Section::new("Who gains?", self.heat()),
            Section::new("Which results reverse?", self.flips.iter().map(reversed)),
        ];
        let fighters = Columns::new(self.flips.iter().flat_map(|flip| flip.fighters.iter().map(move |it| (flip, it))))
            .text("ruling", |(flip, _)| flip.ruling)
            .text("to", |(flip, _)| &flip.to)
            .text("fighter", |(_, it)| &it.name)
            .figure("score", |(_, it)| it.after)
            .figure("change", |(_, it)| it.change);
        let frames = vec![fighters.frame().named("rulings"), reversals(&self.flips).frame().named("reversals")];
        Page { title: "each ruling flipped".to_owned(), findings: self.findings(), sections, frames, ..Page::default() }
    }
}

fn reversals<'a>(flips: impl IntoIterator<Item = &'a Flip>) -> Columns<(&'a Flip, &'a Shift)> {
    Columns::new(flips.into_iter().flat_map(|flip| flip.reversals.iter().map(move |it| (flip, it))))
        .pairing(|(_, it)| &it.pairing)
        .text("ruling", |(flip, _)| flip.ruling)
        .points("before", "Score", |(_, it)| it.before)
        .points("after", "Flipped", |(_, it)| it.after)
        .shown("Change", |(_, it)| it.change.change())
}

impl Flip {
    fn words(&self) -> String {
        format!("{} = {}", self.ruling, self.to)
    }

    /// How many winners it reverses, and the widest swing among them.
    fn reverses(&self) -> Option<String> {
        let Shift { pairing, before, after, .. } = largest(&self.reversals, |it| it.change.value.abs())?;
        let (flip, count) = (self.words(), number::counted(self.reversals.len(), "matchup"));
        let (matchup, before, after) = (pairing.words(), before.spoken(), after.spoken());
        Some(format!("{flip} reverses the winner of {count}: {matchup} goes from {before} to {after}."))
    }
}

impl Flips {
    fn findings(&self) -> Vec<String> {
        let mut findings = Vec::new();
        if self.decided > 0 {
            let (robust, decided) = (self.robust, number::counted(self.decided, "matchup"));
            findings.push(format!("Of {decided} with a clear winner, {robust} keep that winner under every flip."));
        }
        let by_reversals = largest_first(&self.flips, |flip| flip.reversals.len() as f64);
        findings.extend(by_reversals.into_iter().filter_map(Flip::reverses).take(3));
        let passes = |flip: &Flip| {
            let pairs = flip.overtakes.iter().map(|(x, y)| format!("{} passes {}", name(x), name(y)));
            format!("under {}, {}", flip.words(), text::listed(&Vec::from_iter(pairs), 2))
        };
        let orders: Vec<String> = self.flips.iter().filter(|it| !it.overtakes.is_empty()).take(3).map(passes).collect();
        findings.push(match orders.is_empty() {
            true => "No flip clearly changes the order of the fighters' mean scores.".to_owned(),
            false => format!("The order of the fighters depends on the reading: {}.", orders.join("; ")),
        });
        let stalling = self.flips.iter().filter(|flip| flip.stalemates > 0);
        let stalling = stalling.map(|flip| format!("{} under {}", flip.stalemates, flip.words()));
        findings.extend(listing("Some matchups pass 5% draws:", stalling, 3));
        let idle = self.flips.iter().filter(|flip| !flip.exercised).map(|flip| flip.ruling);
        findings.extend(listing("Not exercised by these fighters and tactics:", idle, 12));
        findings
    }

    fn table(&self) -> Block {
        let idle = |flip: &Flip| if flip.exercised { "within noise" } else { "not exercised" }.to_owned();
        Columns::new(&self.flips)
            .shown("Flip", Flip::words)
            .shown("Move", |flip| flip.moved)
            .shown("Reverse", |flip| flip.reversals.len())
            .maybe_shown("Largest", |flip| flip.largest.as_ref().map(|it| it.change.change()))
            .shown("Where", |flip| flip.largest.as_ref().map_or(idle(flip), |it| it.pairing.words()))
            .table()
            .captioned(format!("Of {}, those that move beyond noise", number::counted(self.matchups, "matchup")))
    }

    fn bars(&self) -> Block {
        let bar = |flip: &Flip| {
            let change = flip.largest.as_ref()?.change;
            let size = change.times(change.value.signum());
            let colour = if flip.reversals.is_empty() { Colour::GREY } else { Colour::LOW };
            Some(size.times(100.0).bar(flip.words(), colour, size.points()))
        };
        let plot = Plot::bars(PlotAxis::real("points"), self.flips.iter().filter_map(bar));
        let caption = "In points of score. A red ruling reverses the winner of some matchup.";
        Block::chart("rulings", "The largest move in any matchup", caption, plot)
    }

    fn heat(&self) -> Option<Block> {
        let flips: Vec<&Flip> = self.flips.iter().filter(|flip| flip.exercised && !flip.fighters.is_empty()).collect();
        let cell = |&Standing { change, .. }: &Standing| {
            let (text, is_undecided) = (change.digits(number::signed), change.is_within_noise_of(0.0));
            HeatCell { value: change.value, interval: Some(change.interval), text, is_undecided }
        };
        let reach = flips.iter().flat_map(|flip| &flip.fighters).map(|it| it.change.value.abs()).fold(0.05, f64::max);
        let (rows, columns) = (flips.iter().map(|it| it.words()), flips.first()?.fighters.iter().map(|it| &it.name));
        let cells = HeatCell::in_rows(flips.iter().map(|flip| flip.fighters.iter().map(cell)));
        let plot = Plot::heat(rows, ("", columns), Shading::Diverging { centre: 0.0, reach }, cells);
        let caption = "In points, over all his matchups. A change marked ? is within noise.";
        Some(Block::chart("fighters", "The change in each fighter's mean score", caption, plot))
    }
}
