//! The page of `how-many`, and what `sweep` says of a count.

use super::StudyReport;
use crate::report::chart::{Colour, Panel, Plot, PlotAxis, PlotPoint, Series};
use crate::report::columns::Columns;
use crate::report::frame::Frame;
use crate::report::page::{Block, Page, Section};
use crate::report::words::name;
use crate::study::how_many::{Count, HowMany, Match};
use crate::study::lab::Heading;

/// Up to this many matches each get a sentence. Of more, the first and the last do.
const TOLD: usize = 3;

impl StudyReport for HowMany {
    fn heading(&self) -> &Heading {
        &self.heading
    }

    fn body(&self) -> Page {
        let (findings, sections) = (findings(&self.matches), vec![section(&self.matches)]);
        Page {
            title: "how many?".to_owned(),
            findings,
            sections,
            frames: vec![frame(&self.matches)],
            ..Page::default()
        }
    }
}

pub fn findings(matches: &[Match]) -> Vec<String> {
    let step = if matches.len() > TOLD { matches.len() - 1 } else { 1 };
    matches.iter().step_by(step).map(Match::sentence).collect()
}

pub fn section(matches: &[Match]) -> Section {
    let caption = "The score of the first, in percent, against the most that he beats and against the next number";
    let table = columns(matches).table().captioned(caption).printed_if(matches.len() > TOLD);
    Section::new("How many?", [chart(matches), table])
}

pub fn frame(matches: &[Match]) -> Frame {
    columns(matches).frame().named("how_many")
}

fn columns(matches: &[Match]) -> Columns<&Match> {
    let against = |it: Option<Count>| it.map(|it| format!("{} against {}", it.score.whole(), it.count));
    Columns::new(matches)
        .text("fighter", |it| &it.fighter)
        .whole("level", |it| it.level)
        .text("foe", |it| &it.foe)
        .whole("foe_level", |it| it.foe_level)
        .maybe_text("foe_team", |it| it.foe_team.as_ref())
        .real("beats", |it| it.beats.map(|it| it.count as f64))
        .figure("beats_score", |it| it.beats.map(|it| it.score))
        .real("falls_to", |it| it.falls_to.map(|it| it.count as f64))
        .figure("falls_to_score", |it| it.falls_to.map(|it| it.score))
        .shown("Fighter", |it| name(&it.fighter))
        .shown("Level", |it| it.level)
        .shown("Foe", |it| name(&it.foe))
        .shown("Level", |it| it.foe_level)
        .shown("A match for", Match::number)
        .maybe_shown("Ahead", |it| against(it.beats))
        .maybe_shown("Behind", |it| against(it.falls_to))
}

/// The break-even number by level, where there are levels to show.
fn chart(matches: &[Match]) -> Block {
    let careers = matches.chunk_by(|one, next| (&one.fighter, &one.foe) == (&next.fighter, &next.foe));
    let line = |(at, career): (usize, &[Match])| {
        let own_level = career[0].level != career[career.len() - 1].level;
        let point = |it: &Match| {
            let [from, to] = [it.beats?, it.falls_to?];
            let (low, high) = (from.count as f64, to.count as f64);
            let y = low + (high - low) * (from.score.value - 0.5) / (from.score.value - to.score.value);
            Some(PlotPoint { x: if own_level { it.level } else { it.foe_level }.into(), y, low, high })
        };
        let mut points = Vec::from_iter(career.iter().filter_map(point));
        points.sort_by(|one, other| one.x.total_cmp(&other.x));
        Series::line(format!("{} v {}", name(&career[0].fighter), name(&career[0].foe)), Colour::nth(at), points)
    };
    let lines = Vec::from_iter(careers.enumerate().map(line).filter(|line| line.points.len() > 1));
    let most = lines.iter().flat_map(|line| &line.points).map(|point| point.high).fold(0.0, f64::max);
    let panel = (!lines.is_empty()).then(|| Panel::new("", lines));
    let caption =
        "The band runs from the most that he beats to the next number. The line shows how near he is to each.";
    let plot = Plot::lines(PlotAxis::whole("level"), PlotAxis::whole("foes").between(0.0, most), panel);
    Block::chart("how-many", "The number of foes that makes an even fight", caption, plot)
}

impl Match {
    /// A number at which noise cannot tell the score from a half.
    fn even(&self) -> Option<Count> {
        [self.beats, self.falls_to].into_iter().flatten().find(|it| it.score.beside(0.5) == 0)
    }

    /// "5 to 6".
    fn number(&self) -> String {
        match (self.even(), self.beats, self.falls_to) {
            (Some(even), ..) => even.count.to_string(),
            (_, Some(beats), Some(falls)) => format!("{} to {}", beats.count, falls.count),
            (_, Some(beats), None) => format!("more than {}", beats.count),
            (_, None, Some(Count { count: 0, .. }) | None) => "none".to_owned(),
            (_, None, Some(falls)) => format!("fewer than {}", falls.count),
        }
    }

    /// "Expert 8 is a match for 5 to 6 Thugs of level 2, scoring 61% against 5 and 38% against 6."
    fn sentence(&self) -> String {
        let ends = Vec::from_iter([self.beats, self.falls_to].into_iter().flatten());
        let (verb, number, last) = match (self.even(), &ends[..]) {
            (Some(even), _) => ("is an even match for", even.count.to_string(), even.count),
            (_, [only]) if self.beats.is_some() => ("is more than a match for", only.count.to_string(), only.count),
            (_, [only]) => ("is no match for", only.count.to_string(), only.count),
            _ => ("is a match for", self.number(), 2),
        };
        let foes = if last == 1 { name(&self.foe) } else { plural(&name(&self.foe)) };
        let team = self.foe_team.as_ref().map_or(String::new(), |team| format!("{} with ", name(team)));
        let scores = Vec::from_iter(ends.iter().map(|it| format!("{} against {}", it.score.spoken(), it.count)));
        let (fighter, level, foe_level, scores) =
            (name(&self.fighter), self.level, self.foe_level, scores.join(" and "));
        format!("{fighter} {level} {verb} {team}{number} {foes} of level {foe_level}, scoring {scores}.")
    }
}

/// Several of one name. A name that ends in no word, or looks like a plural already, stays as it is.
fn plural(name: &str) -> String {
    let ends = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    match name {
        _ if ends(&["ss", "sh", "ch", "x", "ero"]) => format!("{name}es"),
        _ if ends(&["s"]) || !name.ends_with(|letter: char| letter.is_ascii_lowercase()) => name.to_owned(),
        _ if ends(&["y"]) && !ends(&["ay", "ey", "oy", "uy"]) => format!("{}ies", &name[..name.len() - 1]),
        _ if ends(&["sman", "hman", "rman", "nman", "wman", "eman"]) => format!("{}en", &name[..name.len() - 2]),
        _ => format!("{name}s"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_take_their_plurals() {
        let names = ["Thug", "Boss", "Hero", "Martial Arts", "Zombie", "Spy", "Henchman", "Thug (rash)", "武士"];
        let plurals =
            ["Thugs", "Bosses", "Heroes", "Martial Arts", "Zombies", "Spies", "Henchmen", "Thug (rash)", "武士"];
        assert_eq!(names.map(super::plural), plurals);
    }
}
