//! The page of `rule`: what one house rule does to a game.

use super::StudyReport;
use crate::duel::CauseName;
use crate::report::chart::{Colour, FEW, Plot, PlotAxis, Stacked};
use crate::report::columns::Columns;
use crate::report::page::{Block, Page, Section};
use crate::report::words::{FIRING, largest, largest_first, listing, name};
use crate::report::{number, text};
use crate::stats::Figure;
use crate::study::lab::{Heading, Shift};
use crate::study::rule::{Difference, RuleEffect};
use crate::study::rulings::Standing;

/// The most fighters in a chart or in the terminal's table, and the most matchups in a table.
const FIGHTERS: usize = 20;
const MATCHUPS: usize = 200;
/// A sure change of a share that is smaller than this would read as 0.0 points.
const VISIBLE: f64 = 0.0005;

impl StudyReport for RuleEffect {
    fn heading(&self) -> &Heading {
        &self.heading
    }

    fn body(&self) -> Page {
        let fighters = Columns::new(largest_first(&self.fighters, |it| it.change.value))
            .text("fighter", |it| &it.name)
            .shown("Fighter", |it| name(&it.name))
            .points("before", "Without", |it| it.before)
            .points("after", "With", |it| it.after)
            .figure("change", |it| it.change)
            .shown("Change", |it| it.change.change())
            .real("fired_a_duel", |it| self.fired.get(&it.name).copied())
            .maybe_shown(format!("Fired a {}", self.fight), |it| {
                self.fired.get(&it.name).map(|&it| number::firings(it))
            });
        let matchups = Columns::new(largest_first(&self.matchups, |it| it.change.value.abs()))
            .pairing(|it| &it.pairing)
            .points("before", "Without", |it| it.before)
            .points("after", "With", |it| it.after)
            .figure("change", |it| it.change)
            .shown("Change", |it| it.change.change());
        let endings = Columns::new(&self.endings)
            .text("cause", |(cause, _)| label(cause))
            .shown("Ending", |(cause, _)| label(cause))
            .points("before", "Without", |(_, it)| it.before)
            .points("after", "With", |(_, it)| it.after)
            .figure("change", |(_, it)| it.change)
            .shown("Change", |(_, it)| it.change.change());
        let scores = fighters.table().first(FIGHTERS).captioned("Each one's mean score, in points").printed();
        let firing = Block::text(FIRING);
        let shares = endings.table().captioned(format!("In percent of all {}s", self.fight));
        let each =
            matchups.table().first(MATCHUPS).captioned("The first fighter's score, from the largest change down");
        let sections = vec![
            Section::new("Whom does it favour?", [self.before_and_after(), self.changes(), scores, firing]),
            Section::new(
                "How does it end?",
                [self.ending_bars(), shares].into_iter().filter(|_| self.endings.len() > 1),
            ),
            Section::new("Which matchups move?", [each.folded_if(self.matchups.len() > FIGHTERS, "Each matchup")]),
        ];
        let frames = vec![fighters.frame().named("fighters"), matchups.frame().named("matchups")];
        let frames = frames.into_iter().chain([endings.frame().named("endings")]).collect();
        let title = format!("what {} does", name(&self.rule.name));
        Page { title, findings: self.findings(), sections, frames, ..Page::default() }
    }
}

fn label(cause: &str) -> String {
    CauseName::new(cause).label()
}

/// 1 if it surely and visibly rose, -1 if it fell, and else 0.
fn direction(change: Figure) -> i32 {
    if change.value.abs() < VISIBLE { 0 } else { change.beside(0.0) }
}

/// "from 41% to 47%", with a decimal where whole numbers would hide the change.
fn from_to(before: Figure, after: Figure) -> String {
    let is_close = (after.value - before.value).abs() < 0.02;
    let [from, to] = [before, after].map(|it| if is_close { it.digits(number::fixed) + "%" } else { it.spoken() });
    format!("from {from} to {to}")
}

impl RuleEffect {
    fn findings(&self) -> Vec<String> {
        let mut findings = vec![format!("The rule: {}", self.rule.text), self.firing()];
        if self.fired.values().any(|&times| times > 0.0) {
            findings.extend([self.favour(), self.upsets(), self.balance(), Some(self.length())].into_iter().flatten());
            findings.push(self.ending());
        }
        if !self.unused.is_empty() {
            let unused = text::listed(&self.unused, FEW);
            findings.push(format!(
                "Nobody chose {unused}, which it grants, so the figures leave that out. List it in a tactic, or add \
                 `--tactic adaptive`, and the fighters will choose it wherever it seems to pay. A foe who lacks the \
                 rule can choose it only if it has `who = \"anyone\"`."
            ));
        }
        findings
    }

    fn firing(&self) -> String {
        let holders = Vec::from_iter(self.rule.holders.keys().map(|it| name(it)));
        let who = if self.everyone_has_it { "everyone".to_owned() } else { text::listed(&holders, FEW) };
        let given = if self.with.is_empty() { "The scenario gives it" } else { "For this study it was given" };
        let rest = match self.unchanged {
            0 => String::new(),
            count => format!(" The figures leave out {} in which nobody has it.", number::counted(count, "matchup")),
        };
        let most_first = largest_first(&self.fired, |(_, times)| **times);
        let (fired, never): (Vec<_>, Vec<_>) = most_first.into_iter().partition(|(_, times)| **times > 0.0);
        let fired = match &fired[..] {
            [] => return format!("{given} to {who}, and it NEVER fired.{rest}"),
            [(who, times)] => format!("{} times a {} for {}", number::rate(**times), self.fight, name(who)),
            [(first, most), .., (last, least)] => {
                let [most, least] = [most, least].map(|times| number::rate(**times));
                format!("from {least} times a {} for {} to {most} for {}", self.fight, name(last), name(first))
            }
        };
        let never = listing(", and never for", never.iter().map(|(who, _)| name(who)), 3).unwrap_or(".".to_owned());
        format!("{given} to {who}. It fired {fired}{never}{rest}")
    }

    /// None where everyone meets only himself.
    fn favour(&self) -> Option<String> {
        let told = |sign: i32, verb: &str| {
            let moved = self.fighters.iter().filter(|it| direction(it.change) == sign);
            let moved = largest_first(moved, |it| it.change.value.abs());
            let Standing { name: first, before, after, change } = moved.first()?;
            let others = moved[1..].iter().map(|it| format!("{} ({})", name(&it.name), it.change.change()));
            let others = listing(", and also", others, 3).unwrap_or(".".to_owned());
            let (first, change, scores) = (name(first), change.change(), from_to(*before, *after));
            Some(format!("It {verb} {first}, whose score goes {scores} ({change} points){others}"))
        };
        let sentences = Vec::from_iter([told(1, "favours"), told(-1, "hurts")].into_iter().flatten());
        let reach = |it: &Standing| it.change.interval.1.max(-it.change.interval.0);
        let most = (self.fighters.iter().map(reach).reduce(f64::max)? * 1000.0).ceil() / 10.0;
        Some(match sentences.is_empty() {
            true => format!("It clearly favours nobody: no mean score moves by more than {most:.1} points."),
            false => sentences.join(" "),
        })
    }

    fn upsets(&self) -> Option<String> {
        let reversed =
            Vec::from_iter(self.matchups.iter().filter(|it| it.before.beside(0.5) * it.after.beside(0.5) < 0));
        let told = |it: &Shift| format!("{} goes {}", it.pairing.words(), from_to(it.before, it.after));
        let moved = self.matchups.iter().filter(|it| direction(it.change) != 0);
        let widest = match largest(&reversed, |it| it.change.value.abs()) {
            Some(it) => {
                format!("It reverses the winner of {}: {}.", number::counted(reversed.len(), "matchup"), told(it))
            }
            None if self.matchups.len() == 1 => return None,
            None => {
                let it = largest(moved, |it| it.change.value.abs())?;
                format!("It clearly reverses no winner. At the most, {}.", told(it))
            }
        };
        let passes = self.overtakes.iter().map(|(x, y)| format!("{} passes {}", name(x), name(y)));
        Some(widest + &listing(" In mean score,", passes, 3).filter(|_| self.fighters.len() > 2).unwrap_or_default())
    }

    fn balance(&self) -> Option<String> {
        let Difference { before, after, change } = self.imbalance;
        let how = match direction(change) {
            _ if self.matchups.len() == 1 => return None,
            0 => return None,
            1 => "less",
            _ => "more",
        };
        let [from, to] = [before, after].map(|it| it.digits(number::fixed));
        Some(format!("It makes the matchups {how} even: their mean distance from 50% goes from {from} to {to} points."))
    }

    fn length(&self) -> String {
        let (Difference { before, after, change }, fight) = (self.rounds, self.fight);
        let decimals = if change.value.abs() < 0.5 { 2 } else { 1 };
        let [from, to] = [before, after].map(|it| number::fixed(it.value, decimals));
        let reach = (change.interval.half_width() * 100.0).ceil() / 100.0;
        let margin = if change.is_exact { String::new() } else { format!(" ±{reach:.2}") };
        let size = format!("{}{margin}", number::signed(change.value, 2));
        match change.beside(0.0) {
            _ if from == to || change.beside(0.0) == 0 => {
                format!("A {fight} lasts {to} rounds on average, which is no clear change ({size}).")
            }
            1 => format!("A {fight} gets longer: {to} rounds on average, where it was {from} ({size})."),
            _ => format!("A {fight} gets shorter: {to} rounds on average, where it was {from} ({size})."),
        }
    }

    fn ending(&self) -> String {
        let moved = self.endings.iter().filter(|(_, it)| direction(it.change) != 0);
        let told = |(cause, it): (&String, &Difference)| {
            let how = if cause == "draw" { "draws".to_owned() } else { format!("wins by {}", label(cause)) };
            format!("{how} go {}", from_to(it.before, it.after))
        };
        let lead = format!("Of all {}s,", self.fight);
        listing(&lead, moved.map(told), FEW).unwrap_or(format!("It makes no clear change to how {}s end.", self.fight))
    }

    /// Those whom it moves most, in the scenario's order, each with his colour.
    fn charted(&self) -> Vec<(&Standing, Colour)> {
        let mut most = largest_first(self.fighters.iter().enumerate(), |(_, it)| it.change.value.abs());
        most.truncate(FIGHTERS);
        most.sort_by_key(|&(at, _)| at);
        most.into_iter().map(|(at, it)| (it, Colour::nth(at))).collect()
    }

    fn before_and_after(&self) -> Block {
        let bars = self.charted().into_iter().flat_map(|(it, colour)| {
            [("without", it.before, colour.towards(Colour::WHITE, 0.65)), ("with", it.after, colour)].map(
                |(word, score, colour)| {
                    score.bar(format!("{}, {word}", name(&it.name)), colour, score.digits(number::fixed) + "%")
                },
            )
        });
        let caption = "Each one's mean score over his foes and levels. The pale bar is without the rule.";
        Block::chart(
            "before-and-after",
            "Without the rule, and with it",
            caption,
            Plot::bars(PlotAxis::score(""), bars),
        )
    }

    /// With two fighters, one's gain is only the other's loss.
    fn changes(&self) -> Block {
        let moved = largest_first(self.charted(), |(it, _)| it.change.value);
        let bars = moved.into_iter().filter(|_| self.fighters.len() > 2);
        let bars = bars.map(|(it, colour)| it.change.times(100.0).bar(name(&it.name), colour, it.change.change()));
        let caption = "A change marked ? is within noise.";
        Block::chart(
            "changes",
            "What each one gains by it",
            caption,
            Plot::bars(PlotAxis::real("points of score"), bars),
        )
    }

    fn ending_bars(&self) -> Block {
        let parts = self.endings.keys().map(|cause| (label(cause), Colour::of_cause(cause))).collect();
        let row = |label: &str, share: fn(&Difference) -> f64| {
            (label.to_owned(), self.endings.values().map(|it| share(it).min(0.9999)).collect())
        };
        let rows = [row("without", |it| it.before.value), row("with", |it| it.after.value)];
        let rows = rows.into_iter().filter(|_| self.endings.len() > 1).collect();
        let title = format!("What ends a {}", self.fight);
        Block::chart("endings", &title, "All matchups together.", Plot::Stacked(Stacked { parts, rows }))
    }
}
