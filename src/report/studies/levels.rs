//! The page of `levels`: one power scale, the grid behind it, and the levels that gain nothing or too much.

use super::StudyReport;
use crate::report::chart::{Colour, FEW, HeatCell, LevelFigure, Plot, PlotAxis, Shading};
use crate::report::columns::Columns;
use crate::report::page::{Block, Page, Section};
use crate::report::words::{largest_first, listing, name};
use crate::report::{number, text};
use crate::study::lab::Heading;
use crate::study::levels::{Climb, Crossover, Growth, Levels, Rung};

impl StudyReport for Levels {
    fn heading(&self) -> &Heading {
        &self.heading
    }

    fn body(&self) -> Page {
        let every = Columns::new(self.fighters.iter().map(|rung| (rung, rung.step.as_ref())))
            .text("fighter", |(rung, _)| &rung.name)
            .whole("level", |(rung, _)| rung.level)
            .shown("Fighter", |(rung, _)| rung.words())
            .points("power", "Power", |(rung, _)| rung.power)
            .real("equivalent", |(rung, _)| rung.equivalent.map(|level| level.value))
            .shown(format!("In levels of {}", name(&self.reference)), |(rung, _)| self.equivalent(rung, true))
            .maybe_shown("Gained", |(_, step)| Some(step?.gained.join(", ")))
            .figure("gain", |(_, step)| Some(step?.gain))
            .maybe_shown("At equal health", |(_, step)| Some(step?.gain.change()))
            .maybe_shown("With health", |(_, step)| Some(step?.gain_with_health.change()))
            .maybe_text("verdict", |(_, step)| step.map(growth))
            .maybe_shown("Verdict", |(_, step)| step.map(growth));
        let turns = Columns::new(&self.crossovers)
            .shown("Leader", |it| &it.leader)
            .shown("Passes", |it| &it.other)
            .shown("Behind at", |it| it.from_level)
            .shown("Ahead at", |it| it.level)
            .shown("Score", |it| it.score.points());
        let note = "A level is measured against the same fighter one level lower. So an ability that tells only against \
                    other foes, or that his tactic never uses, is not exercised: that is not to say that it is worthless.";
        let careers: Vec<&[Rung]> = self.careers().collect();
        let glance = Block::folded("At a glance", careers.chunks(FEW + 1).take(2).map(|some| self.glance(some)));
        let gains = [self.gains(), Block::text(note), glance, Block::folded("Every level", [every.table().block()])];
        let sections = vec![
            Section::new("How strong is each level?", [self.power()]),
            Section::new("What does a level gain?", gains),
            Section::new("Where does the lead change hands?", [turns.table().block()]),
            Section::new(format!("How many levels of {} is that?", name(&self.reference)), self.grids()),
        ];
        let grid = Columns::new(&self.grid).pairing(|cell| &cell.pairing).figure("score_a", |cell| cell.score_a);
        let frames = vec![every.frame().named("levels"), grid.frame().named("grid")];
        Page { title: "level against level".to_owned(), findings: self.findings(), sections, frames, ..Page::default() }
    }
}

fn growth(step: &Climb) -> &'static str {
    match step.verdict {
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
    /// Each fighter's levels.
    fn careers(&self) -> impl Iterator<Item = &[Rung]> {
        self.fighters.chunks(self.levels.len())
    }

    fn findings(&self) -> Vec<String> {
        let early = (self.levels.len() - 1) / 3;
        let others = self.careers().filter(|career| career[0].name != self.reference).map(|career| &career[early]);
        let worth = others.map(|rung| format!("{} is worth {}", rung.words(), self.equivalent(rung, true)));
        let steps = self.fighters.iter().filter_map(|rung| Some((rung, rung.step.as_ref()?)));
        let spikes = largest_first(steps.filter(|it| it.1.verdict == Growth::Spike), |it| it.1.gain.value);
        let spikes = spikes.into_iter().map(|(rung, step)| {
            let words = [step.gained.clone(), vec![format!("{} points", number::points(step.gain.value))]].concat();
            format!("{} ({})", rung.words(), words.join(", "))
        });
        let turn = |it: &Crossover| format!("{} passes {} at level {}", name(&it.leader), name(&it.other), it.level);
        let no_turns =
            (self.careers().count() > 1).then(|| "Between equal levels, no lead clearly changes hands.".into());
        let findings = [
            listing(&format!("In levels of {},", name(&self.reference)), worth, 4),
            self.having(&[Growth::NotExercised, Growth::Dead], "Dead levels, which gain under a point at equal health"),
            self.having(&[Growth::Loss], "Levels that make a fighter worse at equal health, with his tactic"),
            listing("Spikes, which gain over twice what the mean level does:", spikes, 4),
            listing("Crossovers between equal levels:", self.crossovers.iter().map(turn), 6).or(no_turns),
        ];
        findings.into_iter().flatten().collect()
    }

    /// A finding that names each fighter's levels of these kinds.
    fn having(&self, kinds: &[Growth], lead: &str) -> Option<String> {
        let of_career = |career: &[Rung]| {
            let found = career.iter().filter(|it| it.step.as_ref().is_some_and(|step| kinds.contains(&step.verdict)));
            let levels: Vec<i32> = found.map(|rung| rung.level).collect();
            (!levels.is_empty()).then(|| format!("{}'s {}", name(&career[0].name), number::levels(&levels)))
        };
        let mut found: Vec<String> = self.careers().filter_map(of_career).collect();
        if found.len() > FEW {
            let more = found.split_off(FEW).len();
            found.push(format!("those of {more} more"));
        }
        (!found.is_empty()).then(|| format!("{lead}: {}.", found.join("; ")))
    }

    /// The level of the reference that a rung is worth.
    fn equivalent(&self, rung: &Rung, in_full: bool) -> String {
        let [over, under] = if in_full { ["over ", "under "] } else { [">", "<"] };
        match rung.equivalent {
            Some(level) if in_full => level.words(),
            Some(level) => number::fixed(level.value, 1),
            None if rung.against_reference[0].value > 0.5 => format!("{over}{}", self.levels[self.levels.len() - 1]),
            None => format!("{under}{}", self.levels[0]),
        }
    }

    fn glance(&self, careers: &[&[Rung]]) -> Block {
        let cell = |rung: &Rung| {
            let gain = rung.step.as_ref().map_or(String::new(), |step| match step.verdict {
                Growth::NotExercised | Growth::Dead => "dead".to_owned(),
                Growth::Undecided => "?".to_owned(),
                _ => number::points(step.gain.value),
            });
            format!("{:>4} {gain:>4}", self.equivalent(rung, false))
        };
        let columns = Columns::new(0..self.levels.len()).shown("Level", |at| self.levels[at]);
        let columns =
            careers.iter().fold(columns, |all, it| all.shown(text::short(&it[0].name, 14), |at| cell(&it[at])));
        let reference = name(&self.reference);
        let caption =
            format!("Each level's worth in levels of {reference}, and the points that it gains at equal health");
        columns.table().captioned(caption).printed()
    }

    fn power(&self) -> Block {
        let owners: Vec<_> = self.careers().zip(0..).map(|(career, at)| (&career[0].name, Colour::nth(at))).collect();
        let figures = self.fighters.iter().enumerate().map(|(at, rung)| {
            let owner = at / self.levels.len();
            LevelFigure { owner, level: rung.level, figure: rung.power, is_undecided: false }
        });
        let plot = Plot::by_level(&owners, &self.levels, (PlotAxis::score("power"), Shading::SCORE), figures);
        let foes = if self.full_grid { "every fighter".to_owned() } else { name(&self.reference) };
        let caption = format!("Power is the mean score against {foes} at every level.");
        Block::chart("power", "Every fighter on one scale", &caption, plot)
    }

    fn gains(&self) -> Block {
        let cell = |(at, rung): (usize, &Rung)| {
            let &Climb { gain, verdict, .. } = rung.step.as_ref()?;
            let text = if verdict == Growth::NotExercised { "–".to_owned() } else { number::points(gain.value) };
            let cell = HeatCell {
                value: gain.value,
                interval: Some(gain.interval),
                text,
                is_undecided: verdict == Growth::Undecided,
            };
            Some((at / self.levels.len(), at % self.levels.len(), cell))
        };
        let (rows, cells) = (self.careers().map(|it| &it[0].name), self.fighters.iter().enumerate().filter_map(cell));
        let plot = Plot::heat(rows, ("level", &self.levels), Shading::Diverging { centre: 0.0, reach: 0.5 }, cells);
        let caption = "The score against his own level before, less 50. A dash: nothing that he gained was exercised.";
        Block::chart("gains", "Points gained at equal health", caption, plot)
    }

    /// Every level of a fighter against every level of the reference, who comes last himself.
    fn grids(&self) -> Vec<Block> {
        let (mut careers, reference) = (Vec::from_iter(self.careers()), name(&self.reference));
        careers.sort_by_key(|career| career[0].name == self.reference);
        let grid = |(index, career): (usize, &&[Rung])| {
            let cells = HeatCell::in_rows(career.iter().map(|rung| rung.against_reference.iter().map(|it| it.cell())));
            let rows = career.iter().map(|rung| format!("level {}", rung.level));
            let plot = Plot::heat(rows, (&format!("level of {reference}"), &self.levels), Shading::SCORE, cells);
            let title = format!("{} against {reference}", name(&career[0].name));
            let caption = "The row's score against the column, in percent. A score marked ? is within noise of 50.";
            Block::chart(&format!("grid-{}", index + 1), &title, caption, plot).folded_if(index > 0, title)
        };
        careers.iter().take(FEW).enumerate().map(grid).collect()
    }
}
