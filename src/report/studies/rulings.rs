//! The answer of `rulings`: which conclusions depend on how the rules are read.

use super::{Answer, by_pairing, captioned, figure_columns, name};
use crate::report::chart::{Axis, Cell, Chart, Colour, Heat, Plot, Ranked, Shading};
use crate::report::frame::{Builder, Frame};
use crate::report::page::{Block, Page, Section, Table};
use crate::report::{number, text};
use crate::study::lab::Heading;
use crate::study::rulings::{Flip, Rulings, Shift, Standing};

impl Answer for Rulings {
    fn heading(&self) -> &Heading {
        &self.heading
    }

    fn question(&self) -> String {
        "each ruling flipped".to_owned()
    }

    fn findings(&self) -> Vec<String> {
        let mut findings = Vec::new();
        if self.decided > 0 {
            let (robust, decided) = (self.robust, number::counted(self.decided, "matchup"));
            findings.push(format!("Of {decided} with a clear winner, {robust} keep that winner under every flip."));
        }
        let mut reversing: Vec<&Flip> = self.flips.iter().filter(|flip| !flip.reversals.is_empty()).collect();
        reversing.sort_by_key(|flip| std::cmp::Reverse(flip.reversals.len()));
        for flip in reversing.iter().take(3) {
            let widest = flip.reversals.iter().max_by(|x, y| x.change.value.abs().total_cmp(&y.change.value.abs()));
            let (count, example) =
                (number::counted(flip.reversals.len(), "matchup"), widest.map(moves).unwrap_or_default());
            findings.push(format!("{} reverses the winner of {count}: {example}.", flip.words()));
        }
        let passes = |flip: &Flip| {
            let pairs: Vec<String> =
                flip.overtakes.iter().map(|(x, y)| format!("{} passes {}", name(x), name(y))).collect();
            format!("under {}, {}", flip.words(), text::listed(&pairs, 2))
        };
        let orders: Vec<String> = self.flips.iter().filter(|it| !it.overtakes.is_empty()).take(3).map(passes).collect();
        findings.push(match orders.is_empty() {
            true => "No flip clearly changes the order of the fighters' mean scores.".to_owned(),
            false => format!("The order of the fighters depends on the reading: {}.", orders.join("; ")),
        });
        let stalling = self.flips.iter().filter(|flip| flip.stalemates > 0);
        let stalling: Vec<String> =
            stalling.map(|flip| format!("{} under {}", flip.stalemates, flip.words())).collect();
        if !stalling.is_empty() {
            findings.push(format!("Some matchups pass 5% draws: {}.", text::listed(&stalling, 3)));
        }
        let idle: Vec<&str> = self.flips.iter().filter(|flip| !flip.exercised).map(|flip| flip.ruling).collect();
        if !idle.is_empty() {
            findings.push(format!("Not exercised by these fighters and tactics: {}.", text::listed(&idle, 12)));
        }
        findings
    }

    fn tables(&self) -> String {
        let caption = format!("Of {}, those that move beyond noise", number::counted(self.matchups, "matchup"));
        captioned(&caption, &self.table())
    }

    fn body(&self) -> Page {
        let bar = |flip: &Flip| {
            let shift = flip.largest.as_ref()?;
            let mut size = shift.change;
            if size.value < 0.0 {
                (size.value, size.interval.0, size.interval.1) = (-size.value, -size.interval.1, -size.interval.0);
            }
            let bar = size.bar(&flip.words(), if flip.reversals.is_empty() { Colour::GREY } else { Colour::LOW });
            Some(crate::report::chart::Bar { text: size.points(), ..bar })
        };
        let bars: Vec<_> = self.flips.iter().filter_map(bar).collect();
        let mut far = Vec::new();
        if !bars.is_empty() {
            let plot = Plot::Ranked(Ranked { axis: Axis::real("points"), origin: 0.0, shaded: None, bars });
            let caption = "In points of score. A red ruling reverses the winner of some matchup.";
            far.push(Block::Chart(Chart::new("rulings", "The largest move in any matchup", caption, plot)));
        }
        far.push(Block::Table(self.table()));
        let meanings = self
            .flips
            .iter()
            .map(|flip| format!("{}. Under the reading that is not the default, {}.", flip.words(), flip.meaning));
        far.push(Block::Folded("What the rulings mean".to_owned(), vec![Block::List(meanings.collect())]));
        let reversed = |flip: &Flip| {
            let row = |it: &Shift| vec![it.pairing.words(), it.before.points(), it.after.points(), it.change.change()];
            let table =
                Table::new(&["Matchup", "Score", "Flipped", "Change"], flip.reversals.iter().map(row).collect());
            Block::Folded(
                format!("{}: {}", flip.words(), number::counted(flip.reversals.len(), "matchup")),
                vec![Block::Table(table)],
            )
        };
        let sections = vec![
            Section::new("How far do the scores move?", far),
            Section::new("Who gains?", self.heat().into_iter().collect()),
            Section::new(
                "Which results reverse?",
                self.flips.iter().filter(|it| !it.reversals.is_empty()).map(reversed).collect(),
            ),
        ];
        Page { sections, frames: self.frames(), ..Page::default() }
    }
}

fn moves(shift: &Shift) -> String {
    format!("{} goes from {} to {}", shift.pairing.words(), shift.before.spoken(), shift.after.spoken())
}

impl Flip {
    fn words(&self) -> String {
        format!("{} = {}", self.ruling, self.to)
    }
}

impl Rulings {
    fn table(&self) -> Table {
        let row = |flip: &Flip| {
            let idle = if flip.exercised { "within noise" } else { "not exercised" };
            let (largest, place) = flip
                .largest
                .as_ref()
                .map_or((String::new(), idle.to_owned()), |it| (it.change.change(), it.pairing.words()));
            vec![flip.words(), flip.moved.to_string(), flip.reversals.len().to_string(), largest, place]
        };
        Table::new(&["Flip", "Move", "Reverse", "Largest", "Where"], self.flips.iter().map(row).collect())
    }

    fn heat(&self) -> Option<Block> {
        let flips: Vec<&Flip> = self.flips.iter().filter(|flip| flip.exercised && !flip.fighters.is_empty()).collect();
        let cell = |it: &Standing| {
            let is_undecided = it.change.beside(0.0) == 0 && it.change.margin().is_some();
            Some(Cell { value: it.change.value, text: it.change.signed(), is_undecided })
        };
        let reach = flips.iter().flat_map(|flip| &flip.fighters).map(|it| it.change.value.abs()).fold(0.05, f64::max);
        let heat = Heat {
            rows: flips.iter().map(|flip| flip.words()).collect(),
            columns: flips.first()?.fighters.iter().map(|it| it.name.clone()).collect(),
            columns_title: String::new(),
            cells: flips.iter().map(|flip| flip.fighters.iter().map(cell).collect()).collect(),
            shading: Shading::Diverging { centre: 0.0, reach },
        };
        let caption = "In points, over all his matchups. A change marked ? is within noise.";
        Some(Block::Chart(Chart::new("fighters", "The change in each fighter's mean score", caption, Plot::Heat(heat))))
    }

    fn frames(&self) -> Vec<Frame> {
        let rows: Vec<_> = self.flips.iter().flat_map(|flip| flip.fighters.iter().map(move |it| (flip, it))).collect();
        let fighters = Builder::new(&rows)
            .text("ruling", &|row| row.0.ruling)
            .text("to", &|row| &row.0.to)
            .text("fighter", &|row| &row.1.name);
        let rows: Vec<_> = self.flips.iter().flat_map(|flip| flip.reversals.iter().map(move |it| (flip, it))).collect();
        let reversals = by_pairing(&rows, |row| &row.1.pairing).text("ruling", &|row| row.0.ruling);
        vec![
            figure_columns!(fighters, "score" => |row| row.1.after, "change" => |row| row.1.change).named("rulings"),
            figure_columns!(reversals, "before" => |row| row.1.before, "after" => |row| row.1.after).named("reversals"),
        ]
    }
}
