//! Each pair by level, and what was gained where a score jumps.

use super::field::{Bout, FEW, Field, mean_score};
use super::standings::score_axis;
use crate::report::chart::{Axis, BALANCED, Chart, Colour, Lines, Note, Panel, Plot, Series};
use crate::report::page::{Block, Section, Table};
use crate::report::{number, text};

/// A smaller change from one level to the next is no jump.
const SMALLEST_JUMP: f64 = 0.05;
/// The pairs of six fighters.
const MOST_PANELS: usize = 15;
const TABLED_JUMPS: usize = 12;

/// A clear change in a score from one stage to the next.
struct Jump<'a> {
    before: &'a Bout,
    after: &'a Bout,
}

impl Jump<'_> {
    fn size(&self) -> f64 {
        self.after.score.value - self.before.score.value
    }

    fn causes(&self, field: &Field) -> String {
        let sides = [
            (self.after.fighter, self.before.level, self.after.level),
            (self.after.foe, self.before.foe_level, self.after.foe_level),
        ];
        let told = |(fighter, from, to)| Some((field.name(fighter), gains(field, fighter, from, to)?));
        match &sides.into_iter().filter_map(told).collect::<Vec<_>>()[..] {
            [] => "Neither gained more than health".to_owned(),
            [(_, his), (_, foes)] if his == foes => format!("Both: {his}"),
            causes => causes.iter().map(|(name, gains)| format!("{name}: {gains}")).collect::<Vec<_>>().join("; "),
        }
    }
}

/// What a fighter gained between two of his levels, health apart.
pub fn gains(field: &Field, fighter: usize, from: i32, to: i32) -> Option<String> {
    let sheet = |level: i32| field.sheets(fighter).find(|sheet| sheet.level == level);
    let (before, after) = (sheet(from)?, sheet(to)?);
    let is_named = to == from + 1 && !after.gained.is_empty();
    let gains: Vec<String> = if is_named {
        after.gained.clone()
    } else {
        // The levels between were not played, or the system names no gain, so the two sheets are compared.
        let moves = after.moves.iter().filter(|name| !before.moves.contains(name)).cloned();
        let facts =
            after.facts.iter().filter(|&(fact, value)| fact != "health" && before.facts.get(fact) != Some(value));
        facts.map(|(fact, value)| format!("{fact} now {value}")).chain(moves).collect()
    };
    (!gains.is_empty()).then(|| text::listed(&gains, if is_named { 3 } else { 2 }))
}

/// The largest first.
fn jumps<'a>(field: &'a Field, pairs: &[(usize, usize)]) -> Vec<Jump<'a>> {
    let steps = pairs.iter().flat_map(|&(a, b)| field.between(a, b).zip(field.between(a, b).skip(1)));
    let is_clear =
        |jump: &Jump| jump.after.score.exceeds(jump.before.score) || jump.before.score.exceeds(jump.after.score);
    let mut jumps: Vec<Jump> = steps.map(|(before, after)| Jump { before, after }).collect();
    jumps.retain(|jump| is_clear(jump) && jump.size().abs() >= SMALLEST_JUMP);
    jumps.sort_by(|one, other| other.size().abs().total_cmp(&one.size().abs()));
    jumps
}

pub fn section(field: &Field) -> Section {
    let mut pairs: Vec<_> = field.pairs.iter().copied().filter(|(a, b)| a != b && field.has_levels()).collect();
    let mut blocks = Vec::new();
    if pairs.len() > MOST_PANELS {
        let table = jump_table(field, &pairs);
        let score = |&(a, b): &(usize, usize)| mean_score(field.between(a, b)).map_or(0.5, |score| score.value);
        pairs.iter_mut().filter(|pair| score(pair) < 0.5).for_each(|pair| *pair = (pair.1, pair.0));
        let largest = |pair: &(usize, usize)| jumps(field, &[*pair]).first().map_or(0.0, |jump| jump.size().abs());
        let mut ranked: Vec<_> = pairs.iter().map(|pair| ((largest(pair), score(pair)), *pair)).collect();
        ranked.sort_by(|(one, _), (other, _)| other.0.total_cmp(&one.0).then(other.1.total_cmp(&one.1)));
        let shown: Vec<_> = ranked.into_iter().take(FEW).map(|(_, pair)| pair).collect();
        blocks.push(chart(field, "The pairs with the largest jumps, by level", &shown));
        if !table.rows.is_empty() {
            blocks.push(Block::Folded("The largest jumps of any pair".to_owned(), vec![Block::Table(table)]));
        }
    } else if !pairs.is_empty() {
        blocks.push(chart(field, "Each pair by level", &pairs));
    }
    Section::new("Why that jump?", blocks)
}

fn chart(field: &Field, title: &str, pairs: &[(usize, usize)]) -> Block {
    let panel = |&(a, b): &(usize, usize)| {
        let mut jumps = jumps(field, &[(a, b)]);
        jumps.truncate(if pairs.len() == 1 { 4 } else { 2 });
        jumps.sort_by_key(|jump| jump.after.stage);
        let note = |jump: &Jump| Note {
            x: jump.after.stage.into(),
            y: jump.after.score.value,
            text: format!("{} at level {}. {}", number::points(jump.size()), jump.after.stage, jump.causes(field)),
        };
        let points = field.between(a, b).map(|bout| bout.score.point(bout.stage)).collect();
        let series = vec![Series::line("", Colour::nth(a), points)];
        Panel { title: field.versus(a, b), series, notes: jumps.iter().map(note).collect() }
    };
    let panels = pairs.iter().map(panel).collect();
    let plot = Lines { x: Axis::whole("level"), y: score_axis(""), shaded: Some(BALANCED), panels };
    let caption = "The first fighter's score, with its interval where that is wide enough to see. \
                   Letters mark the largest steps, in points, with what either side gained.";
    Block::Chart(Chart::new("pairs", title, caption, Plot::Lines(plot)))
}

fn jump_table(field: &Field, pairs: &[(usize, usize)]) -> Table {
    let row = |jump: &Jump| {
        let change = format!("{}% to {}%", jump.before.score.whole(), jump.after.score.whole());
        vec![field.versus(jump.after.fighter, jump.after.foe), jump.after.stage.to_string(), change, jump.causes(field)]
    };
    Table::new(&["Pair", "Level", "Score", "Gained"], jumps(field, pairs).iter().take(TABLED_JUMPS).map(row).collect())
}
