//! The answer of `levels`: one power scale, the grid behind it, and the levels that gain nothing or too much.

use super::{Answer, by_pairing, captioned, figure_columns, name};
use crate::report::chart::{Axis, Cell, Chart, Colour, Heat, Lines, Panel, Plot, Series, Shading};
use crate::report::frame::{Builder, Frame};
use crate::report::page::{Block, Page, Section, Table};
use crate::report::{number, text};
use crate::study::lab::Heading;
use crate::study::levels::{Crossover, Growth, Levels, Rung, Step};

/// The fighters who get a line, a column on the terminal and a grid of their own.
const FEW: usize = 6;

impl Answer for Levels {
    fn heading(&self) -> &Heading {
        &self.heading
    }

    fn question(&self) -> String {
        "level against level".to_owned()
    }

    fn findings(&self) -> Vec<String> {
        let mut findings = Vec::new();
        let middle = (self.levels.len() - 1) / 3;
        let others = self.careers().filter(|career| career[0].name != self.reference).map(|career| &career[middle]);
        let worth: Vec<String> =
            others.map(|rung| format!("{} is worth {}", rung.words(), self.equivalent(rung, true))).collect();
        if !worth.is_empty() {
            findings.push(format!("In levels of {}, {}.", name(&self.reference), text::listed(&worth, 4)));
        }
        let kinds: [(&[Growth], &str); 2] = [
            (&[Growth::NotExercised, Growth::Dead], "Dead levels, which gain under a point at equal health"),
            (&[Growth::Loss], "Levels that make a fighter worse at equal health, with his tactic"),
        ];
        for (verdicts, words) in kinds {
            let of_career = |career: &[Rung]| {
                let found =
                    career.iter().filter(|it| it.step.as_ref().is_some_and(|step| verdicts.contains(&step.verdict)));
                let levels: Vec<i32> = found.map(|rung| rung.level).collect();
                (!levels.is_empty()).then(|| format!("{}'s {}", name(&career[0].name), number::levels(&levels)))
            };
            let mut found: Vec<String> = self.careers().filter_map(of_career).collect();
            if found.len() > FEW {
                let more = found.split_off(FEW).len();
                found.push(format!("those of {more} more"));
            }
            findings.extend((!found.is_empty()).then(|| format!("{words}: {}.", found.join("; "))));
        }
        let mut spikes: Vec<(&Rung, &Step)> = self.steps().filter(|(_, step)| step.verdict == Growth::Spike).collect();
        spikes.sort_by(|x, y| y.1.gain.value.total_cmp(&x.1.gain.value));
        let spike = |(rung, step): &(&Rung, &Step)| {
            let words = [step.gained.clone(), vec![format!("{} points", number::points(step.gain.value))]].concat();
            format!("{} ({})", rung.words(), words.join(", "))
        };
        let spikes: Vec<String> = spikes.iter().map(spike).collect();
        if !spikes.is_empty() {
            findings
                .push(format!("Spikes, which gain over twice what the mean level does: {}.", text::listed(&spikes, 4)));
        }
        let turn = |it: &Crossover| format!("{} passes {} at level {}", name(&it.leader), name(&it.other), it.level);
        let turns: Vec<String> = self.crossovers.iter().map(turn).collect();
        if self.careers().count() > 1 {
            findings.push(match turns.is_empty() {
                true => "Between equal levels, no lead clearly changes hands.".to_owned(),
                false => format!("Crossovers between equal levels: {}.", text::listed(&turns, 6)),
            });
        }
        findings
    }

    fn tables(&self) -> String {
        let caption = format!(
            "Each level's worth in levels of {}, and the points that it gains at equal health",
            name(&self.reference)
        );
        let careers: Vec<&[Rung]> = self.careers().collect();
        let cell = |rung: &Rung| {
            let gain = rung.step.as_ref().map_or(String::new(), |step| match step.verdict {
                Growth::NotExercised | Growth::Dead => "dead".to_owned(),
                Growth::Undecided => "?".to_owned(),
                _ => number::points(step.gain.value),
            });
            format!("{:>4} {gain:>4}", self.equivalent(rung, false))
        };
        let table = |careers: &[&[Rung]]| {
            let header = std::iter::once("Level".to_owned())
                .chain(careers.iter().map(|it| text::short(&it[0].name, 14)))
                .collect();
            let row = |(at, level): (usize, &i32)| {
                std::iter::once(level.to_string()).chain(careers.iter().map(|it| cell(&it[at]))).collect()
            };
            captioned(&caption, &Table { header, rows: self.levels.iter().enumerate().map(row).collect() })
        };
        careers.chunks(FEW + 1).take(2).map(table).collect::<Vec<_>>().join("\n")
    }

    fn body(&self) -> Page {
        let row = |rung: &Rung| {
            let step = |cell: fn(&Step) -> String| rung.step.as_ref().map(cell).unwrap_or_default();
            vec![
                rung.words(),
                rung.power.points(),
                self.equivalent(rung, true),
                step(|step| step.gained.join(", ")),
                step(|step| step.gain.change()),
                step(|step| step.gain_with_health.change()),
                step(|step| verdict(step.verdict).to_owned()),
            ]
        };
        let header =
            ["Fighter", "Power", "Level of the reference", "Gained", "At equal health", "With health", "Verdict"];
        let every = Table::new(&header, self.fighters.iter().map(row).collect()).without_empty_columns();
        let turn = |it: &Crossover| {
            vec![
                it.leader.clone(),
                it.other.clone(),
                it.from_level.to_string(),
                it.level.to_string(),
                it.score.points(),
            ]
        };
        let turns = Table::new(
            &["Leader", "Passes", "Behind at", "Ahead at", "Score"],
            self.crossovers.iter().map(turn).collect(),
        );
        let note = "A level is measured against the same fighter one level lower. So an ability that tells only against \
                    other foes, or that his tactic never uses, is not exercised: that is not to say that it is worthless.";
        let gains = vec![
            self.gains(),
            Block::Text(note.to_owned()),
            Block::Folded("Every level".to_owned(), vec![Block::Table(every)]),
        ];
        let sections = vec![
            Section::new("How strong is each level?", vec![self.power()]),
            Section::new("What does a level gain?", gains),
            Section::new(
                "Where does the lead change hands?",
                (!turns.rows.is_empty()).then_some(Block::Table(turns)).into_iter().collect(),
            ),
            Section::new(format!("How many levels of {} is that?", name(&self.reference)), self.grids()),
        ];
        Page { sections, frames: self.frames(), ..Page::default() }
    }
}

fn verdict(verdict: Growth) -> &'static str {
    match verdict {
        Growth::NotExercised => "dead: nothing exercised",
        Growth::Dead => "dead",
        Growth::Loss => "loss",
        Growth::Undecided => "undecided",
        Growth::Gain => "gain",
        Growth::Spike => "spike",
    }
}

impl Rung {
    fn words(&self) -> String {
        format!("{} {}", name(&self.name), self.level)
    }
}

impl Levels {
    fn careers(&self) -> impl Iterator<Item = &[Rung]> {
        self.fighters.chunks(self.levels.len())
    }

    fn steps(&self) -> impl Iterator<Item = (&Rung, &Step)> {
        self.fighters.iter().filter_map(|rung| Some((rung, rung.step.as_ref()?)))
    }

    fn equivalent(&self, rung: &Rung, in_full: bool) -> String {
        let (low, high) = (self.levels[0], self.levels[self.levels.len() - 1]);
        match (rung.equivalent, rung.against_reference[0].value > 0.5, in_full) {
            (Some(level), _, true) => level.words(),
            (Some(level), _, false) => format!("{:.1}", level.value),
            (None, true, true) => format!("over {high}"),
            (None, true, false) => format!(">{high}"),
            (None, false, true) => format!("under {low}"),
            (None, false, false) => format!("<{low}"),
        }
    }

    fn by_level(&self, rows: Vec<String>, cells: Vec<Vec<Option<Cell>>>, title: &str, shading: Shading) -> Plot {
        let columns = self.levels.iter().map(i32::to_string).collect();
        Plot::Heat(Heat { rows, columns, columns_title: title.to_owned(), cells, shading })
    }

    fn by_fighter(&self, cell: impl Fn(&Rung) -> Option<Cell>, shading: Shading) -> Plot {
        let cells = self.careers().map(|career| career.iter().map(&cell).collect()).collect();
        self.by_level(self.careers().map(|career| career[0].name.clone()).collect(), cells, "level", shading)
    }

    fn power(&self) -> Block {
        let series = |(index, career): (usize, &[Rung])| {
            let points = career.iter().map(|rung| rung.power.point(rung.level.into())).collect();
            Series::line(&career[0].name, Colour::nth(index), points)
        };
        let plot = if self.careers().count() > FEW {
            self.by_fighter(|rung| Some(Cell { is_undecided: false, ..rung.power.cell() }), Shading::SCORE)
        } else {
            let panel = Panel { series: self.careers().enumerate().map(series).collect(), ..Panel::default() };
            let y = Axis::percent("power").between(0.0, 1.0);
            Plot::Lines(Lines { x: Axis::whole("level"), y, shaded: None, panels: vec![panel] })
        };
        let panel = if self.full_grid { "every fighter".to_owned() } else { name(&self.reference) };
        let caption = format!("Power is the mean score against {panel} at every level.");
        Block::Chart(Chart::new("power", "Every fighter on one scale", caption, plot))
    }

    fn gains(&self) -> Block {
        let cell = |rung: &Rung| {
            let step = rung.step.as_ref()?;
            let text =
                if step.verdict == Growth::NotExercised { "–".to_owned() } else { number::points(step.gain.value) };
            Some(Cell { value: step.gain.value, text, is_undecided: step.verdict == Growth::Undecided })
        };
        let caption = "The score against his own level before, less 50. A dash: nothing that he gained was exercised.";
        let plot = self.by_fighter(cell, Shading::Diverging { centre: 0.0, reach: 0.5 });
        Block::Chart(Chart::new("gains", "Points gained at equal health", caption, plot))
    }

    fn grids(&self) -> Vec<Block> {
        let mut careers: Vec<&[Rung]> = self.careers().collect();
        careers.sort_by_key(|career| career[0].name == self.reference);
        let grid = |(index, career): (usize, &&[Rung])| {
            let cells = career.iter().map(|rung| rung.against_reference.iter().map(|it| Some(it.cell())).collect());
            let rows = career.iter().map(|rung| format!("level {}", rung.level)).collect();
            let title = format!("{} against {}", name(&career[0].name), name(&self.reference));
            let plot =
                self.by_level(rows, cells.collect(), &format!("level of {}", name(&self.reference)), Shading::SCORE);
            let caption = "The row's score against the column, in percent. A score marked ? is within noise of 50.";
            let chart = Block::Chart(Chart::new(format!("grid-{}", index + 1), &title, caption, plot));
            if index == 0 { chart } else { Block::Folded(title, vec![chart]) }
        };
        careers.iter().take(FEW).enumerate().map(grid).collect()
    }

    fn frames(&self) -> Vec<Frame> {
        let step = |rung: &Rung, figure: fn(&Step) -> f64| rung.step.as_ref().map_or(f64::NAN, figure);
        let rungs =
            Builder::new(&self.fighters).text("fighter", &|rung| &rung.name).whole("level", &|rung| rung.level.into());
        let rungs = figure_columns!(rungs, "power" => |rung| rung.power)
            .real("equivalent", &|rung| rung.equivalent.map_or(f64::NAN, |level| level.value))
            .real("gain", &|rung| step(rung, |step| step.gain.value))
            .real("gain_low", &|rung| step(rung, |step| step.gain.interval.0))
            .real("gain_high", &|rung| step(rung, |step| step.gain.interval.1))
            .maybe_text("verdict", &|rung| rung.step.as_ref().map(|step| verdict(step.verdict)));
        let grid = figure_columns!(by_pairing(&self.grid, |cell| &cell.pairing), "score_a" => |cell| cell.score_a);
        vec![rungs.named("levels"), grid.named("grid")]
    }
}
