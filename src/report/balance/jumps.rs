//! Each pair by level, and what was gained where a score jumps.

use super::scores::Scores;
use crate::report::chart::{Colour, FEW, Note, Panel, Plot, PlotAxis, Series};
use crate::report::columns::Columns;
use crate::report::frame::FrameRow;
use crate::report::page::{Block, Section};
use crate::report::words::largest_first;
use crate::report::{number, text};

/// A smaller change from one level to the next is no jump.
const SMALLEST_JUMP: f64 = 0.05;
/// The pairs of six fighters.
const MOST_PANELS: usize = 15;
const TABLED_JUMPS: usize = 12;

/// Two meetings of a pair, at one stage and the next.
#[derive(Clone, Copy)]
pub struct Jump<'a> {
    pub before: FrameRow<'a>,
    pub after: FrameRow<'a>,
}

impl Jump<'_> {
    fn size(&self) -> f64 {
        self.after.value() - self.before.value()
    }

    /// What the fighter gained, and what his foe did.
    pub fn both_gains(&self, scores: &Scores) -> [Option<String>; 2] {
        [self.gains(scores, "fighter", "level"), self.gains(scores, "foe", "foe_level")]
    }

    /// What one fighter gained, health apart. `who` and `level` name the columns that hold him and his level.
    fn gains(&self, scores: &Scores, who: &str, level: &str) -> Option<String> {
        let (fighter, from, to) = (self.after.index(who), self.before.whole(level), self.after.whole(level));
        let sheet = |level: i32| scores.sheets(fighter).find(|sheet| sheet.level == level);
        let (before, after) = (sheet(from)?, sheet(to)?);
        let is_named = to == from + 1 && !after.gained.is_empty();
        let gains: Vec<String> = if is_named {
            [&after.raised[..], &after.gained].concat()
        } else {
            // The levels between were not played, or the system names no gain, so the two sheets are compared.
            let moves = after.moves.iter().filter(|name| !before.moves.contains(name)).cloned();
            let facts =
                after.facts.iter().filter(|&(fact, value)| fact != "health" && before.facts.get(fact) != Some(value));
            facts.map(|(fact, value)| format!("{fact} now {value}")).chain(moves).collect()
        };
        (!gains.is_empty()).then(|| text::listed(&gains, if is_named { 3 } else { 2 }))
    }

    fn causes(&self, scores: &Scores) -> String {
        let [fighter, foe] = ["fighter", "foe"].map(|who| scores.name(self.after.index(who)));
        match self.both_gains(scores) {
            [None, None] => "Neither gained more than health".to_owned(),
            [Some(his), Some(foes)] if his == foes => format!("Both: {his}"),
            [Some(his), Some(foes)] => format!("{fighter}: {his}; {foe}: {foes}"),
            [Some(his), None] => format!("{fighter}: {his}"),
            [None, Some(foes)] => format!("{foe}: {foes}"),
        }
    }
}

/// The clear changes in these pairs' scores from one stage to the next, largest first.
fn jumps<'a>(pairs: &[&Vec<FrameRow<'a>>]) -> Vec<Jump<'a>> {
    let steps = pairs.iter().flat_map(|rows| rows.windows(2)).map(|two| Jump { before: two[0], after: two[1] });
    let is_clear = |jump: &Jump| jump.after.exceeds(jump.before) || jump.before.exceeds(jump.after);
    largest_first(steps.filter(|jump| is_clear(jump) && jump.size().abs() >= SMALLEST_JUMP), |jump| jump.size().abs())
}

pub fn section(scores: &Scores) -> Section {
    let mut rivalries = scores.rivalries();
    rivalries.retain(|(_, rows)| rows[0].index("fighter") != rows[0].index("foe") && scores.has_levels());
    let as_listed: Vec<_> = rivalries.iter().step_by(2).map(|(_, rows)| rows).collect();
    if as_listed.len() <= MOST_PANELS {
        return Section::new("Why that jump?", [chart(scores, "Each pair by level", &as_listed)]);
    }
    // Each pair is shown from its winner's side. Among equal jumps, the more lopsided pair comes first.
    let winners = largest_first(rivalries.chunks(2).map(|pair| &pair[usize::from(pair[0].0 < 0.5)]), |it| it.0);
    let sized = winners.into_iter().map(|(_, rows)| (rows, jumps(&[rows]).first().map_or(0.0, |it| it.size().abs())));
    let shown: Vec<_> = largest_first(sized, |it| it.1).into_iter().take(FEW).map(|it| it.0).collect();
    let columns = Columns::new(jumps(&as_listed).into_iter().take(TABLED_JUMPS))
        .shown("Pair", |jump| scores.pair(jump.after))
        .shown("Level", |jump| jump.after.whole("stage"))
        .shown("Score", |jump| format!("{}% to {}%", jump.before.shown().whole(), jump.after.shown().whole()))
        .shown("Gained", |jump| jump.causes(scores));
    let table = Block::folded("The largest jumps of any pair", [columns.table().block()]);
    Section::new("Why that jump?", [chart(scores, "The pairs with the largest jumps, by level", &shown), table])
}

fn chart(scores: &Scores, title: &str, pairs: &[&Vec<FrameRow>]) -> Block {
    let panel = |&rows: &&Vec<FrameRow>| {
        let mut jumps = jumps(&[rows]);
        jumps.truncate(if pairs.len() == 1 { 4 } else { 2 });
        jumps.sort_by_key(|jump| jump.after.whole("stage"));
        let note = |jump: &Jump| {
            let (x, y) = (jump.after.number("stage"), jump.after.value());
            Note { x, y, text: format!("{} at level {x}. {}", number::points(jump.size()), jump.causes(scores)) }
        };
        let points = rows.iter().map(|row| row.shown().point(row.number("stage")));
        let series = vec![Series::line("", Colour::nth(rows[0].index("fighter")), points)];
        Panel { title: scores.pair(rows[0]), series, notes: jumps.iter().map(note).collect() }
    };
    let caption = "The first fighter's score, with its interval where that is wide enough to see. \
                   Letters mark the largest steps, in points, with what either side gained.";
    Block::chart("pairs", title, caption, Plot::scores(PlotAxis::whole("level"), "", pairs.iter().map(panel)))
        .about(pairs.iter().map(|rows| scores.pair_subject(rows[0])), [])
}
