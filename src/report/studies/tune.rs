//! The answer of `tune`: the edits, what each further one buys, and whether they survive better play.

use indexmap::IndexMap;

use super::{Answer, by_pairing, captioned, figure_columns, name};
use crate::report::chart::{Axis, BALANCED, Chart, Colour, Lines, Panel, Plot, Point, Ranked, Series};
use crate::report::frame::{Builder, Frame};
use crate::report::page::{self, Block, Page, Section, Table, Tone};
use crate::report::{number, text};
use crate::stats::Figure;
use crate::study::judge::Verdict;
use crate::study::lab::Heading;
use crate::study::tune::{Adaptation, Adapted, Judgement, Step, Tune, Tuned};

/// The pairs that get a panel, and the matchups that get bars.
const PANELS: usize = 6;
const BARS: usize = 12;
const PASTE: &str = "Paste these into the scenario, in place of any lines with the same keys";

/// Before the edits or after them: its name, its colour and its score.
type Moment = (&'static str, Colour, fn(&Tuned) -> Figure);

impl Answer for Tune {
    fn heading(&self) -> &Heading {
        &self.heading
    }

    fn question(&self) -> String {
        "the smallest change".to_owned()
    }

    fn findings(&self) -> Vec<String> {
        let (first, last) = (&self.steps[0], self.last());
        let mut findings =
            vec![format!("{} The goal: {}, with draws under 5%.", self.headline(), text::listed(&self.goal, 3))];
        if self.verdict != Verdict::Pass {
            let way_forward = match self.verdict {
                Verdict::Undecided => "More `--duels` would settle it.",
                _ if last.changes.len() == self.max_edits => "More `--edits` may come nearer.",
                _ if self.candidates == 0 => "No allowed edit changes these matchups: name some with `--may`.",
                _ => "No further edit that was tried helps: allow others with `--may`.",
            };
            findings.push(format!("{}. {way_forward}", standing(last.judgement)));
        }
        if !last.changes.is_empty() {
            let how = match (self.heading.solved, self.heading.sampled) {
                (_, 0) => "exactly",
                (0, _) => "on fresh dice",
                _ => "exactly or on fresh dice",
            };
            let (before, after) = (first.imbalance.points(), last.imbalance.points());
            findings.push(format!("The mean distance from 50% goes from {before} points to {after}, confirmed {how}."));
        }
        findings.extend(self.adapted.as_ref().map(adapted));
        findings
    }

    fn tables(&self) -> String {
        if self.edits.is_empty() {
            return String::new();
        }
        let changes: String = self.last().changes.iter().map(|it| format!("  {}\n", text::plain(&it.words))).collect();
        let trade = captioned(
            &format!("The best found among {}", number::counted(self.candidates, "single edit")),
            &self.trade(false),
        );
        format!("{trade}\nThe edits\n{changes}\n# {PASTE}\n{}\n", text::plain_lines(&self.toml))
    }

    fn body(&self) -> Page {
        let tone = match self.verdict {
            Verdict::Pass => Tone::Pass,
            Verdict::Fail => Tone::Fail,
            Verdict::Undecided => Tone::Undecided,
        };
        let details = self.last().changes.iter().map(|change| change.words.clone()).collect();
        let mut sections = vec![Section::new("Before and after", vec![self.before_and_after()])];
        if !self.edits.is_empty() {
            let paste = vec![Block::Text(format!("{PASTE}.")), Block::Code(self.toml.clone())];
            sections.push(Section::new("The edits", paste));
            sections.push(Section::new(
                "What does each further edit buy?",
                vec![self.curve(), Block::Table(self.trade(true))],
            ));
        }
        if let Some(adapted) = &self.adapted {
            let scores: Vec<&Tuned> = adapted.matchups.iter().map(|it| &it.scores).collect();
            let note =
                "These matchups were played again with the tactics re-adapted, both before the edits and after them.";
            sections.push(Section::new(
                "Does it survive better play?",
                vec![Block::Text(note.to_owned()), Block::Table(scores_table(&scores))],
            ));
        }
        let every = Block::Table(scores_table(&self.matchups.iter().collect::<Vec<_>>()));
        sections.push(Section::new("The numbers", vec![Block::Folded("Every matchup".to_owned(), vec![every])]));
        let verdict = Some(page::Verdict { tone, headline: self.headline(), details });
        Page { verdict, sections, frames: self.frames(), ..Page::default() }
    }
}

fn standing(judgement: Judgement) -> String {
    let Judgement { bounded, outside, undecided, stalemates, .. } = judgement;
    let mut words = format!("Of {}, {outside} lie outside the bounds", number::counted(bounded, "figure"));
    if undecided > 0 {
        words += &format!(" and {undecided} within noise of them");
    }
    if stalemates > 0 {
        words += &format!("; draws pass 5% in {}", number::counted(stalemates, "matchup"));
    }
    words
}

fn adapted(adapted: &Adapted) -> String {
    let searched = adapted.matchups.iter().filter(|it| it.by == Adaptation::Search).count();
    let how = match searched {
        0 => "best play on both sides".to_owned(),
        _ if searched == adapted.matchups.len() => "the best tactics that a search found".to_owned(),
        _ => format!("best play (in {searched}, the best tactics that a search found)"),
    };
    let outcome = match (adapted.judgement.verdict, adapted.change.beside(0.0)) {
        (Verdict::Pass, _) if adapted.judgement.bounded > 0 => "the goal holds there",
        (_, -1) => "the edits still help, but do not clearly meet the goal there",
        (_, 1) => "the edits make it worse",
        _ => "the edits make no clear difference",
    };
    let [[before, after], [from, to]] = [adapted.imbalance, adapted.scripted].map(|two| two.map(Figure::digits));
    format!(
        "With {how}, in {}, {outcome}: the distance goes from {before} points to {after}, against {from} to {to} with \
         the scenario's tactics.",
        number::counted(adapted.matchups.len(), "matchup")
    )
}

fn scores_table(matchups: &[&Tuned]) -> Table {
    let row = |it: &&Tuned| vec![it.pairing.words(), it.before.points(), it.after.points(), it.change.change()];
    Table::new(&["Matchup", "Before", "After", "Change"], matchups.iter().map(row).collect())
}

impl Tune {
    fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    fn headline(&self) -> String {
        let edits = number::counted(self.last().changes.len(), "edit");
        match (self.verdict, self.edits.is_empty()) {
            (Verdict::Pass, true) => "The goal is met as the scenario stands.".to_owned(),
            (Verdict::Pass, false) => format!("The goal is met with {edits}."),
            (Verdict::Undecided, _) => format!("With {edits}, the goal is within noise of being met."),
            (Verdict::Fail, _) => {
                format!(
                    "The goal is not met: the search found no way within {}.",
                    number::counted(self.max_edits, "edit")
                )
            }
        }
    }

    fn trade(&self, with_edits: bool) -> Table {
        let row = |step: &Step| {
            let words: Vec<&str> = step.changes.iter().map(|it| it.words.as_str()).filter(|_| with_edits).collect();
            let Judgement { outside, bounded, stalemates, .. } = step.judgement;
            vec![
                step.changes.len().to_string(),
                step.imbalance.points(),
                if step.changes.is_empty() { String::new() } else { step.change.change() },
                if self.from_expectations { format!("{:.1}", step.miss * 100.0) } else { String::new() },
                format!("{outside} of {bounded}"),
                if stalemates > 0 { stalemates.to_string() } else { String::new() },
                words.join("; "),
            ]
        };
        let header = ["Edits", "Points from 50%", "Change", "Points past bounds", "Outside", "Stalemates", "Which"];
        Table::new(&header, self.steps.iter().map(row).collect()).without_empty_columns()
    }

    fn curve(&self) -> Block {
        let at = |step: &Step| step.changes.len() as f64;
        let (title, points): (&str, Vec<Point>) = match self.from_expectations {
            true => ("Mean distance past the bounds", self.steps.iter().map(|it| Point::at(at(it), it.miss)).collect()),
            false => ("Mean distance from 50%", self.steps.iter().map(|it| it.imbalance.point(at(it))).collect()),
        };
        let y =
            Axis::percent("distance").between(0.0, points.iter().map(|point| point.high).fold(0.01, f64::max) * 1.1);
        let panel = Panel { series: vec![Series::line("", Colour::INK, points)], ..Panel::default() };
        let plot = Plot::Lines(Lines { x: Axis::whole("edits"), y, shaded: None, panels: vec![panel] });
        let caption = "The best set found of each size. A larger set need not hold the smaller one.";
        Block::Chart(Chart::new("trade", title, caption, plot))
    }

    fn before_and_after(&self) -> Block {
        let distance = |it: &Tuned| (it.before.value - 0.5).abs();
        let mut pairs: IndexMap<[&String; 2], Vec<&Tuned>> = IndexMap::new();
        self.matchups.iter().for_each(|it| pairs.entry([&it.pairing.a, &it.pairing.b]).or_default().push(it));
        let mut pairs: Vec<Vec<&Tuned>> = pairs.into_values().collect();
        let sides: [Moment; 2] = [("before", Colour::GREY, |it| it.before), ("after", Colour::HIGH, |it| it.after)];
        let sides = &sides[..if self.edits.is_empty() { 1 } else { 2 }];
        let is_a_career =
            |pair: &Vec<&Tuned>| pair.len() > 1 && pair.iter().all(|it| it.pairing.level_a == it.pairing.level_b);
        let y = Axis::percent("score").between(0.0, 1.0);
        let (plot, all_shown) = if pairs.iter().all(is_a_career) {
            let total = |pair: &[&Tuned]| pair.iter().map(|it| distance(it)).sum::<f64>();
            pairs.sort_by(|x, y| total(y).total_cmp(&total(x)));
            pairs.iter_mut().for_each(|pair| pair.sort_by_key(|it| it.pairing.level_a));
            let panel = |pair: &Vec<&Tuned>| {
                let line = |&(label, colour, score): &Moment| {
                    Series::line(
                        label,
                        colour,
                        pair.iter().map(|it| score(it).point(it.pairing.level_a.into())).collect(),
                    )
                };
                let title = format!("{} against {}", name(&pair[0].pairing.a), name(&pair[0].pairing.b));
                Panel { title, series: sides.iter().map(line).collect(), notes: Vec::new() }
            };
            let panels = pairs.iter().take(PANELS).map(panel).collect();
            (Plot::Lines(Lines { x: Axis::whole("level"), y, shaded: Some(BALANCED), panels }), pairs.len() <= PANELS)
        } else {
            let mut matchups = pairs.concat();
            matchups.sort_by(|x, y| distance(y).total_cmp(&distance(x)));
            let bars = matchups.iter().take(BARS).flat_map(|it| {
                sides.iter().map(move |&(label, colour, score)| {
                    let (label, score) = (format!("{}, {label}", it.pairing.words()), score(it));
                    crate::report::chart::Bar {
                        label,
                        colour,
                        value: score.value,
                        interval: Some(score.interval),
                        text: score.points(),
                    }
                })
            });
            (
                Plot::Ranked(Ranked { axis: y, origin: 0.5, shaded: Some(BALANCED), bars: bars.collect() }),
                matchups.len() <= BARS,
            )
        };
        let caption = format!(
            "The first fighter's score{}. The band is 45 to 55%.",
            if all_shown { "" } else { ", where it was most lopsided" }
        );
        Block::Chart(Chart::new("tuned", "Scores before the edits and after them", caption, plot))
    }

    fn frames(&self) -> Vec<Frame> {
        let steps = Builder::new(&self.steps)
            .whole("edits", &|step| step.changes.len() as i64)
            .whole("outside", &|step| step.judgement.outside as i64)
            .real("miss", &|step| step.miss);
        let matchups = by_pairing(&self.matchups, |it| &it.pairing);
        vec![
            figure_columns!(steps, "imbalance" => |step| step.imbalance).named("trade"),
            figure_columns!(matchups, "before" => |it| it.before, "after" => |it| it.after).named("tuned"),
        ]
    }
}
