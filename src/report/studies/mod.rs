//! The pages of the design studies.

mod how_many;
mod levels;
mod rule;
mod rulings;
mod scripts;
mod sweep;
mod tune;
mod worth;

use serde::Serialize;

use super::page::Page;
use super::{number, words};
use crate::study::lab::{BreakEven, Heading};

/// A study's record, made readable.
pub trait StudyReport: Serialize + Sized {
    fn heading(&self) -> &Heading;

    /// What is particular to the study: its findings, sections and frames, and as its title what it asked.
    fn body(&self) -> Page;

    /// The findings that say how far the others rest on the scenario's scripts.
    fn doubts(&self) -> Vec<String> {
        scripts::doubts(self.heading())
    }

    /// `command` is the one that repeats the study.
    fn page(&self, command: &str) -> Page {
        let (heading, mut body) = (self.heading(), self.body());
        body.findings.extend(self.doubts());
        let method = "A score counts a win as 1 and a draw as a half, and a point is one hundredth. The intervals hold \
                      at 95% for all the figures on this page together. A figure marked ? is within noise, and one \
                      with no interval is exact. This command repeats the study:";
        let title = format!("{}: {}", heading.title, body.title);
        let page = Page { title, summary: summary(heading), cautions: heading.warnings.clone(), ..body };
        page.made_by(method, command, "result.json", self)
    }
}

fn summary(heading: &Heading) -> String {
    let mut parts = vec![heading.system.to_owned()];
    if heading.solved > 0 {
        parts.push(format!("{} solved", number::counted(heading.solved, "matchup")));
    }
    if heading.sampled > 0 {
        let (matchups, duels) = (number::counted(heading.sampled, "matchup"), number::grouped(heading.duels.into()));
        parts.push(format!("{matchups} of {duels} duels or more · seed {}", heading.seed));
    }
    parts.push(words::setting(&heading.tactics, &heading.rulings));
    parts.join(" · ")
}

impl BreakEven {
    /// "2.4", or "2.4 (2.1 to 2.6)" where the interval shows.
    fn words(self) -> String {
        let [low, value, high] = [self.interval.0, self.value, self.interval.1].map(|value| number::fixed(value, 1));
        if low == high { value } else { format!("{value} ({low} to {high})") }
    }
}
