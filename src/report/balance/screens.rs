//! The balance report as the workbench shows it: a few sections at a time, and beside a baseline.

use serde::Serialize;

use super::scores::Scores;
use super::tidy::{self, Details};
use super::{findings, house_rules, jumps, outline, standings, teams};
use crate::report::chart::{BALANCED, Plot, PlotAxis, Shading, Subject};
use crate::report::frame::FrameRow;
use crate::report::page::{Block, Page, Section};
use crate::report::{diff, number};
use crate::study::diff::Diff;
use crate::study::results::Results;

/// The grid of matchups has a row for each pair of up to 16 fighters.
const MOST_PAIRS: usize = 120;

/// A contender's mean score.
#[derive(Serialize)]
pub struct Standing {
    name: String,
    colour: String,
    score: String,
    range: Option<String>,
    /// From the baseline, in points. None where there is no baseline, or no change at all.
    change: Option<String>,
    /// 1 or -1 where he has surely gained or lost, and 0 where noise may account for the change.
    direction: i32,
    subject: Subject,
}

/// A result, beside its baseline if it has one.
pub struct Screens<'a> {
    scores: Scores<'a>,
    earlier: Option<Scores<'a>>,
}

impl<'a> Screens<'a> {
    pub fn new(results: &'a Results, baseline: Option<&'a Results>) -> Screens<'a> {
        let (scores, earlier) = rayon::join(|| Scores::new(results), || baseline.map(Scores::new));
        Screens { scores, earlier }
    }

    /// In the scenario's order, so that nobody's card moves while his score does.
    pub fn standings(&self) -> Vec<Standing> {
        let mut rows = Vec::from_iter(self.scores.ranking.rows());
        rows.sort_by_key(|row| row.index("contender"));
        let standing = |row: FrameRow| {
            let (name, colour) = self.scores.contenders[row.index("contender")].clone();
            let was = self.earlier.as_ref().and_then(|it| it.ranking.rows().find(|&other| it.label(other) == name));
            let was = was.filter(|was| was.value() != row.value());
            Standing {
                colour: format!("#{:06x}", colour.0),
                score: row.shown().digits(number::fixed) + "%",
                range: row.shown().range(),
                change: was.map(|was| number::signed((row.value() - was.value()) * 100.0, 1)),
                direction: was.map_or(0, |was| i32::from(row.exceeds(was)) - i32::from(was.exceeds(row))),
                subject: self.scores.subject(row),
                name,
            }
        };
        rows.into_iter().map(standing).collect()
    }

    fn compared(&self, chart: impl Fn(&Scores) -> Block) -> Block {
        chart(&self.scores).compared_with(self.earlier.as_ref().map(chart))
    }

    /// The first chart is a page of its own, so that findings of any length leave it in its place.
    pub fn balance(&self) -> [Page; 2] {
        let first = Page { sections: vec![Section::new("", [self.compared(standings::chart)])], ..Page::default() };
        let mut page = Page { title: String::new(), ..outline::page(&self.scores, None, "") };
        page.cautions.iter_mut().for_each(|it| *it = it.replace("?\" below.", "?\" in the full report."));
        if self.scores.results.has_crowds() {
            page.sections[0].blocks.remove(0);
        } else {
            let first_of = |section: Section| section.blocks.into_iter().next().unwrap_or_default();
            let meetings = |scores: &Scores| match scores.has_levels() {
                true => grid(scores),
                false => first_of(standings::who_beats_whom(scores)),
            };
            page.sections[0] = Section::new("Who beats whom?", [self.compared(meetings)]);
            let jumps = self.compared(|scores| first_of(jumps::section(scores)));
            page.sections.insert(1, Section::new("Why that jump?", [jumps]));
        }
        [first, page]
    }

    /// What `diff` says, after the mean scores before and after.
    pub fn changes(&self, diff: &Diff) -> Page {
        // The Balance view has the scores by level beside their baseline already.
        let [_by_level, moved, inputs, tables] = diff::sections(diff);
        let gained = Section::new("Who gained?", [self.compared(ranking)]);
        Page { title: String::new(), sections: vec![gained, inputs, tables, moved], ..diff::head(diff) }
    }

    /// The whole report, without the files of its folder.
    pub fn report(&self, command: &str) -> Page {
        outline::page(&self.scores, Some(&Details::new(&self.scores)), command)
    }

    /// For a result of one matchup.
    pub fn matchup(&self) -> Page {
        let (scores, details) = (&self.scores, Details::new(&self.scores));
        let matchup = &scores.results.matchups[0];
        let score = tidy::score(matchup);
        let range = score.range().map(|range| format!(" ({range})")).unwrap_or_default();
        let (fight, rounds) = (scores.results.fight(), number::rate(matchup.mean_rounds));
        let outcome = format!(
            "{} scores {}{range}. A {fight} lasts {rounds} rounds on average.",
            matchup.pairing.a,
            score.percent()
        );
        let mut sections = match scores.results.has_crowds() {
            true => teams::further_sections(scores, &details).into(),
            false => Vec::from(outline::course(scores, &details)),
        };
        sections.push(house_rules::section(scores));
        let first_turn = findings::first_turn_win(scores).filter(|_| !scores.results.has_crowds());
        Page { findings: [outcome].into_iter().chain(first_turn).collect(), sections, ..Page::default() }
    }
}

/// Each pair at each level.
fn grid(scores: &Scores) -> Block {
    let mut pairs = Vec::from_iter(scores.rivalries().into_iter().map(|(_, rows)| rows));
    pairs.retain(|rows| rows[0].index("is_reversed") == 0);
    if pairs.len() > MOST_PAIRS {
        return Block::default();
    }
    let column = |row: FrameRow| scores.stages.partition_point(|&stage| stage < row.whole("stage"));
    let rows = pairs.iter().enumerate();
    let cells = rows.flat_map(|(at, rows)| rows.iter().map(move |&row| (at, column(row), standings::cell(row))));
    let plot = Plot::heat(pairs.iter().map(|it| scores.pair(it[0])), ("level", &scores.stages), Shading::SCORE, cells);
    let caption = standings::heat_caption(scores, "The first fighter's score");
    let levels = scores.stages.iter().map(|&stage| Subject::at(stage));
    Block::chart("matchups", "Every matchup", &caption, plot)
        .about(pairs.iter().map(|it| scores.pair_subject(it[0])), levels)
}

fn ranking(scores: &Scores) -> Block {
    let bar = |row: FrameRow| {
        let (name, colour) = &scores.contenders[row.index("contender")];
        row.shown().bar(name, *colour, row.shown().percent())
    };
    let plot = Plot::bars(PlotAxis::score(""), scores.ranking.rows().map(bar)).shaded(BALANCED);
    let title = format!("Score {}{}", scores.opposition(), scores.if_levels(", over all levels"));
    let subjects = scores.ranking.rows().map(|row| scores.subject(row));
    Block::chart("ranking", &title, "The grey band is 45 to 55%.", plot).about(subjects, [])
}
