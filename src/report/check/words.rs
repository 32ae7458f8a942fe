//! Verdicts and their figures in words.

use crate::input::capitalised;
use crate::report::number;
use crate::scenario::expect::Metric;
use crate::stats::Figure;
use crate::study::check::{Checked, Finding, Judged};
use crate::study::judge::{Measure, Verdict};

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "pass",
        Verdict::Undecided => "undecided",
        Verdict::Fail => "FAIL",
    }
}

pub fn label(finding: &Finding) -> &'static str {
    if finding.exception.is_some() { "known" } else { verdict(finding.verdict) }
}

/// What a finding is about, given the words for its matchup.
pub fn subject(finding: &Finding, matchup: String) -> String {
    finding.used.iter().fold(matchup, |matchup, name| format!("{matchup}, {name}"))
}

pub fn figure(measure: Measure) -> Figure {
    Figure { value: measure.figure, interval: measure.interval, is_exact: measure.basis.is_exact() }
}

pub fn duels(measure: Measure) -> String {
    measure.basis.duels().map_or("exact".to_owned(), |duels| number::grouped(duels.into()))
}

fn findings(checked: &Checked) -> impl Iterator<Item = &Finding> {
    checked.expectations.iter().flat_map(|judged| &judged.matchups)
}

/// "2 of 5 expectations fail, and 1 is undecided".
pub fn headline(checked: &Checked) -> String {
    let count = |verdict| checked.expectations.iter().filter(|judged| judged.verdict == verdict).count();
    let (all, failed, open) = (checked.expectations.len(), count(Verdict::Fail), count(Verdict::Undecided));
    let are_open = if open == 1 { "is undecided" } else { "are undecided" };
    let fail = if failed == 1 { "fails" } else { "fail" };
    let said = match (all, failed, open) {
        (1, 0, 0) => format!("The expectation holds. {}", checked.expectations[0].heading.title),
        (1, 0, _) => "The expectation is undecided".to_owned(),
        (1, ..) => "The expectation fails".to_owned(),
        (2, 0, 0) => "Both expectations hold".to_owned(),
        (_, 0, 0) => format!("All {all} expectations hold"),
        (_, 0, _) => format!("{open} of {all} expectations {are_open}, and none fails"),
        (_, _, 0) => format!("{failed} of {all} expectations {fail}"),
        _ => format!("{failed} of {all} expectations {fail}, and {open} {are_open}"),
    };
    match findings(checked).filter(|finding| finding.exception.is_some()).count() {
        0 => said,
        known => format!("{said} ({})", number::counted(known, "known exception")),
    }
}

/// The one line under the title.
pub fn method(checked: &Checked) -> String {
    let all = findings(checked).count();
    let sampled = findings(checked).filter(|finding| finding.measure.is_some_and(|it| !it.basis.is_exact())).count();
    let risk = Metric::Win.bound(1.0 - checked.confidence, false);
    match (number::counted(all, "verdict"), number::grouped(sampled as u128)) {
        (all, _) if sampled == 0 => format!("{all}, exact"),
        (all, sampled) => format!("{all}, {sampled} of them sampled · the chance that any is wrong is at most {risk}"),
    }
}

/// The words for one expectation's figures.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a Judged);

impl<'a> Words<'a> {
    /// Failures, then undecided ones, then exceptions, then passes; each from the worst figure to the best.
    pub fn ranked(self) -> Vec<&'a Finding> {
        let bounds = self.0.heading.bounds;
        let slack = |finding: &Finding| {
            let figure = finding.measure.map_or(f64::NAN, |measure| measure.figure);
            bounds.min.map_or(f64::MAX, |min| figure - min).min(bounds.max.map_or(f64::MAX, |max| max - figure))
        };
        let class = |finding: &Finding| ["FAIL", "undecided", "known"].map(|first| label(finding) != first);
        let mut ranked: Vec<&Finding> = self.0.matchups.iter().collect();
        ranked.sort_by(|x, y| class(x).cmp(&class(y)).then(slack(x).total_cmp(&slack(y))));
        ranked
    }

    fn is_rate(self) -> bool {
        self.0.heading.metric != Metric::MeanRounds
    }

    pub fn is_in_points(self) -> bool {
        self.0.heading.metric.is_in_points(self.0.heading.is_change)
    }

    /// What the figures are, to head a column or an axis.
    pub fn column(self) -> String {
        let noun = self.0.heading.metric.noun();
        match (self.0.heading.is_change, self.is_rate()) {
            (true, true) => format!("Change in {noun}, in points"),
            (true, false) => "Change in rounds".to_owned(),
            (false, true) if self.is_in_points() => capitalised(noun) + ", in points",
            (false, true) => capitalised(noun),
            (false, false) => "Mean rounds".to_owned(),
        }
    }

    fn scale(self) -> f64 {
        if self.is_rate() { 100.0 } else { 1.0 }
    }

    /// Enough decimals to tell the figure from its bounds, as far as its interval allows.
    fn decimals(self, measure: Measure) -> usize {
        let bounds = [self.0.heading.bounds.min, self.0.heading.bounds.max].into_iter().flatten();
        let gap = bounds.map(|bound| (bound - measure.figure).abs()).fold(f64::MAX, f64::min);
        let finest = if measure.basis.is_exact() { gap } else { measure.interval.half_width() };
        (1..8).find(|&decimals| finest == 0.0 || finest * self.scale() >= 0.1f64.powi(decimals)).unwrap_or(7) as usize
    }

    /// A change always has a sign.
    fn writer(self) -> fn(f64, usize) -> String {
        if self.0.heading.is_change { number::signed } else { number::fixed }
    }

    pub fn figure(self, measure: Measure) -> String {
        let sign = if self.is_rate() && !self.is_in_points() { "%" } else { "" };
        self.writer()(measure.figure * self.scale(), self.decimals(measure)) + sign
    }

    /// Rounded outwards, and nothing for an exact figure.
    pub fn interval(self, measure: Measure) -> String {
        match measure.interval.half_width() {
            0.0 => String::new(),
            _ => number::outwards(measure.interval, self.scale(), self.decimals(measure), self.writer()),
        }
    }

    /// By how much it fails, what would settle it, or why it is excused.
    pub fn remark(self, finding: &Finding) -> String {
        let heading = &self.0.heading;
        match (&finding.exception, finding.measure, finding.verdict) {
            (Some(reason), ..) => reason.clone(),
            (_, None, _) => "only `duelsim check` plays it".to_owned(),
            (_, _, Verdict::Pass) => String::new(),
            (_, Some(measure), Verdict::Fail) => {
                let (way, bound) = match heading.bounds.min.filter(|&min| measure.figure < min) {
                    Some(min) => ("below", min),
                    None => ("above", heading.bounds.max.unwrap_or_default()),
                };
                let unit = if self.is_rate() { "points" } else { "rounds" };
                let miss = number::fixed(measure.miss * self.scale(), self.decimals(measure));
                format!("{miss} {unit} {way} {}", heading.metric.bound(bound, heading.is_change).replace('-', "−"))
            }
            (_, Some(measure), Verdict::Undecided) => match measure.duels_needed {
                Some(duels) => format!("about {} duels would settle it", number::grouped(duels.into())),
                None => "on its bound: more duels may never settle it".to_owned(),
            },
        }
    }

    /// One finding as a sentence.
    pub fn sentence(self, finding: &Finding) -> String {
        let who = subject(finding, finding.pairing.words());
        let measured = finding.measure.map(|measure| {
            let (heading, interval) = (&self.0.heading, self.interval(measure));
            let unit = match (self.is_rate(), self.is_in_points()) {
                (false, _) => " rounds",
                (true, true) => " points",
                (true, false) => "",
            };
            let interval = if interval.is_empty() { interval } else { format!(" ({interval})") };
            let change = if heading.is_change { " changes by" } else { " is" };
            format!("the {}{change} {}{unit}{interval}", heading.metric.noun(), self.figure(measure))
        });
        let parts: Vec<String> =
            measured.into_iter().chain([self.remark(finding)]).filter(|it| !it.is_empty()).collect();
        format!("{who}: {}", parts.join(", "))
    }

    /// What one of its findings is called. An expectation on use can have several in one matchup.
    pub fn noun(self) -> &'static str {
        if self.0.heading.metric == Metric::Use { "figure" } else { "matchup" }
    }

    /// A line on an expectation that does not pass.
    pub fn trouble(self) -> String {
        let (title, all) = (&self.0.heading.title, self.0.matchups.len());
        let count = self.0.matchups.iter().filter(|finding| label(finding) == verdict(self.0.verdict)).count();
        let said = if self.0.verdict == Verdict::Fail { "fails" } else { "is undecided" };
        match self.ranked().first() {
            Some(worst) if worst.measure.is_some() => {
                let share = format!("{} of {}", number::grouped(count as u128), number::counted(all, self.noun()));
                format!("“{title}” {said} in {share}. {}.", self.sentence(worst))
            }
            _ => format!("“{title}” needs matchups that only `duelsim check` plays."),
        }
    }
}
