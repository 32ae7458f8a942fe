//! The page of `tune`: the edits, what each further one buys, and whether they survive better play.

use super::StudyReport;
use super::scripts::only_for_scripts;
use crate::report::chart::{Colour, Panel, Plot, PlotAxis, PlotPoint, Series};
use crate::report::columns::Columns;
use crate::report::page::{Banner, Block, Page, Section, TextTable};
use crate::report::{book, number, shifts, text};
use crate::scenario::expect::Metric;
use crate::study::judge::Verdict;
use crate::study::lab::{Heading, Shift};
use crate::study::tune::{Adaptation, Adapted, Judgement, Standing, Step, Stop, Tune};

impl StudyReport for Tune {
    fn heading(&self) -> &Heading {
        &self.heading
    }

    /// Its own findings say what re-adapting showed.
    fn doubts(&self) -> Vec<String> {
        Vec::new()
    }

    fn body(&self) -> Page {
        let (trade, tuned) = (self.trade(), scores(self.matchups.iter().map(|it| (&it.scores, &it.variant))));
        let goal = goal(&self.standings, !self.edits.is_empty())
            .block()
            .printed_if(self.standings[0].len() > 1 || self.from_expectations);
        let mut sections =
            vec![Section::new("Is the goal met?", [goal]), Section::new("Before and after", [self.before_and_after()])];
        if !self.edits.is_empty() {
            let paste = Block::text("Paste these into the scenario, in place of any lines with the same keys:");
            sections.push(Section::new("The edits", [paste.printed(), Block::Code(self.toml.clone()).printed()]));
            sections.push(book::changed(&self.tables));
            let caption = format!("The best found among {}", number::counted(self.candidates, "single edit"));
            let table = trade.table().captioned(caption).printed();
            sections.push(Section::new("What does each further edit buy?", [self.curve(), table]));
        }
        if let Some(adapted) = &self.adapted {
            let note =
                "These matchups were played again with the tactics re-adapted, both before the edits and after them.";
            let table = scores(adapted.matchups.iter().map(|it| (&it.scores, &it.variant))).table().captioned(note);
            let goal = self::goal(&adapted.standings, true).captioned("The goal in the matchups that were re-adapted");
            sections
                .push(Section::new("Does it survive better play?", [goal.printed_if(self.from_expectations), table]));
        }
        sections.push(Section::new("The numbers", [Block::folded("Every matchup", [tuned.table().block()])]));
        let details = self.last().changes.iter().map(|change| change.words.clone()).collect();
        let verdict = if self.is_undone_by_adapting() { Verdict::Undecided } else { self.verdict };
        Page {
            title: "the smallest change".to_owned(),
            banner: Some(Banner { verdict, headline: self.headline(), details }),
            findings: self.findings(),
            sections,
            frames: vec![trade.frame().named("trade"), tuned.frame().named("tuned")],
            ..Page::default()
        }
    }
}

fn standing(judgement: Judgement) -> String {
    let Judgement { bounded, outside, undecided, stalemates, .. } = judgement;
    let lie = if outside == 1 { "lies" } else { "lie" };
    let mut words = format!("Of {}, {outside} {lie} outside the bounds", number::counted(bounded, "figure"));
    if undecided > 0 {
        words += &format!(" and {undecided} within noise of them");
    }
    if stalemates > 0 {
        words += &format!("; draws pass 5% in {}", number::counted(stalemates, "matchup"));
    }
    words
}

/// Each expectation before the edits and, if there are any, after them.
fn goal([before, after]: &[Vec<Standing>; 2], is_edited: bool) -> TextTable {
    let met = |it: &Standing| format!("{} of {}", it.met, it.bounded);
    Columns::new(before.iter().zip(after))
        .shown("Goal", |(before, _)| &before.title)
        .shown(if is_edited { "Before" } else { "Now" }, |(before, _)| range(before))
        .shown("Met", |(before, _)| met(before))
        .maybe_shown("After", |(_, after)| is_edited.then(|| range(after)))
        .maybe_shown("Met", |(_, after)| is_edited.then(|| met(after)))
        .table()
}

/// From its lowest figure to its highest: "48 to 61%".
fn range(&Standing { metric, is_change, range, .. }: &Standing) -> String {
    let (scale, unit) = match metric {
        Metric::MeanRounds => (1.0, " rounds"),
        _ if metric.is_in_points(is_change) => (100.0, " points"),
        _ => (100.0, "%"),
    };
    let [low, high] = [range.0, range.1].map(|end| number::fixed(end * scale, 1));
    if low == high { low + unit } else { format!("{low} to {high}{unit}") }
}

fn scores<'a>(
    matchups: impl IntoIterator<Item = (&'a Shift, &'a Option<String>)>,
) -> Columns<(&'a Shift, &'a Option<String>)> {
    Columns::new(matchups)
        .pairing(|(it, _)| &it.pairing)
        .maybe_shown("Variant", |(_, variant)| variant.as_ref())
        .points("before", "Before", |(it, _)| it.before)
        .points("after", "After", |(it, _)| it.after)
        .shown("Change", |(it, _)| it.change.change())
        .maybe_text("variant", |(_, variant)| variant.as_ref())
}

impl Tune {
    fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    fn is_undone_by_adapting(&self) -> bool {
        self.verdict == Verdict::Pass && self.adapted.as_ref().is_some_and(|it| it.judgement.verdict == Verdict::Fail)
    }

    fn findings(&self) -> Vec<String> {
        let (first, last) = (&self.steps[0], self.last());
        let mut findings = vec![format!("The goal: {}, with draws under 5%.", text::listed(&self.goal, 3))];
        if self.verdict != Verdict::Pass {
            let way_forward = match self.verdict {
                Verdict::Undecided => "More `--duels` would settle it.",
                _ if last.changes.len() == self.max_edits => "More `--edits` may come nearer.",
                _ if self.stopped.is_some() => "A longer search may come nearer.",
                _ if self.candidates == 0 => "No allowed edit changes these matchups: name some with `--may`.",
                _ => "No further edit that was tried helps: allow others with `--may`, `--may-empty` or `--move-by`.",
            };
            findings.push(format!("{}. {way_forward}", standing(last.judgement)));
        }
        if !last.changes.is_empty() {
            let how = match (self.heading.solved, self.heading.sampled) {
                (_, 0) => "exactly",
                (0, _) => "on fresh dice",
                _ => "exactly or on fresh dice",
            };
            let (what, [before, after]) = match self.from_expectations {
                true => ("past the goal's bounds", [first, last].map(|it| number::fixed(it.miss * 100.0, 1))),
                false => ("from 50%", [first, last].map(|it| it.imbalance.points())),
            };
            findings.push(format!("The mean distance {what} goes from {before} points to {after}, confirmed {how}."));
        }
        findings.extend(match &self.adapted {
            Some(adapted) => Some(self.adapted(adapted)),
            None => self.only_for_scripts.then(|| only_for_scripts(&self.heading.adaptive_edits)),
        });
        findings.extend(self.stopped.map(|stop| {
            match stop {
                Stop::TimeLimit => {
                    "The time limit cut the work short, so another run may find other edits: raise `--time-limit`."
                }
                Stop::Interrupt => "The search was interrupted, and this is the best that it had found.",
            }
            .to_owned()
        }));
        findings
    }

    fn adapted(&self, adapted: &Adapted) -> String {
        let are_all = |way: Adaptation| adapted.matchups.iter().all(|it| it.by == way);
        let how = match () {
            () if are_all(Adaptation::BestPlay) => "best play on both sides",
            () if are_all(Adaptation::Reply) => "foes who adapt",
            () => "the tactics re-adapted",
        };
        let lead = format!("With {how}, in {}", number::counted(adapted.matchups.len(), "matchup"));
        if self.from_expectations {
            return match adapted.judgement {
                Judgement { bounded: 0, .. } => {
                    format!("{lead}, no whole figure of the goal was played: raise `--adapt`.")
                }
                Judgement { verdict: Verdict::Pass, .. } => format!("{lead}, the goal holds."),
                judgement @ Judgement { verdict: Verdict::Fail, .. } => {
                    format!("{lead}, the goal fails. {}.", standing(judgement))
                }
                judgement => format!("{lead}, the goal does not clearly hold. {}.", standing(judgement)),
            };
        }
        let outcome = match (adapted.judgement.verdict, adapted.change.beside(0.0)) {
            (Verdict::Pass, _) => "the goal holds there",
            (_, -1) => "the edits still help, but do not clearly meet the goal there",
            (_, 1) => "the edits make it worse",
            _ => "the edits make no clear difference",
        };
        let [[before, after], [from, to]] =
            [adapted.imbalance, adapted.scripted].map(|two| two.map(|it| it.digits(number::fixed)));
        format!(
            "{lead}, {outcome}: the distance goes from {before} points to {after}, against {from} to {to} with the \
             scenario's tactics."
        )
    }

    fn headline(&self) -> String {
        let [edits, most] = [self.last().changes.len(), self.max_edits].map(|count| number::counted(count, "edit"));
        let doubt = if self.only_for_scripts { ", for these scripts" } else { "" };
        match (self.verdict, self.edits.is_empty()) {
            _ if self.is_undone_by_adapting() => {
                format!("With {edits}, the goal is met only for these scripts: it fails against fighters who adapt.")
            }
            (Verdict::Pass, true) => format!("The goal is met as the scenario stands{doubt}."),
            (Verdict::Pass, false) => format!("The goal is met with {edits}{doubt}."),
            (Verdict::Undecided, _) => format!("With {edits}, the goal is within noise of being met."),
            (Verdict::Fail, _) if self.stopped.is_some() => {
                format!("The goal is not met: the search stopped at {edits}.")
            }
            (Verdict::Fail, true) => format!("The goal is not met: the search found no way within {most}."),
            (Verdict::Fail, false) => {
                format!("The goal is not met: the search found no way within {most}. This comes nearest:")
            }
        }
    }

    /// The best set of edits of each size.
    fn trade(&self) -> Columns<&Step> {
        Columns::new(&self.steps)
            .whole("edits", |step| step.changes.len())
            .whole("outside", |step| step.judgement.outside)
            .real("miss", |step| step.miss)
            .shown("Edits", |step| step.changes.len())
            .figure("imbalance", |step| step.imbalance)
            .maybe_shown("Points from 50%", |step| (!self.from_expectations).then(|| step.imbalance.points()))
            .maybe_shown("Change", |step| {
                (!self.from_expectations && !step.changes.is_empty()).then(|| step.change.change())
            })
            .maybe_shown("Points past bounds", |step| {
                self.from_expectations.then(|| number::fixed(step.miss * 100.0, 1))
            })
            .shown("Outside", |step| format!("{} of {}", step.judgement.outside, step.judgement.bounded))
            .maybe_shown("Stalemates", |step| Some(step.judgement.stalemates).filter(|&count| count > 0))
            .shown("Which", |step| Vec::from_iter(step.changes.iter().map(|it| it.words.as_str())).join("; "))
    }

    fn curve(&self) -> Block {
        let at = |step: &Step| step.changes.len() as f64;
        let (title, points): (&str, Vec<PlotPoint>) = match self.from_expectations {
            true => {
                ("Mean distance past the bounds", self.steps.iter().map(|it| PlotPoint::at(at(it), it.miss)).collect())
            }
            false => ("Mean distance from 50%", self.steps.iter().map(|it| it.imbalance.point(at(it))).collect()),
        };
        let top = points.iter().map(|point| point.high).fold(0.01, f64::max) * 1.1;
        let panel = Panel::new("", [Series::line("", Colour::INK, points)]);
        let plot = Plot::lines(PlotAxis::whole("edits"), PlotAxis::percent("distance").between(0.0, top), [panel]);
        let caption = "The best set found of each size. A larger set need not hold the smaller one.";
        Block::chart("trade", title, caption, plot)
    }

    fn before_and_after(&self) -> Block {
        // Variants would cross the lines of the scenario itself, so they are only in the table.
        let matchups = Vec::from_iter(self.matchups.iter().filter(|it| it.variant.is_none()).map(|it| &it.scores));
        shifts::chart("tuned", "Scores before the edits and after them", &matchups, !self.edits.is_empty())
    }
}
