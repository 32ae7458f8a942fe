//! What to pick when the foe picks too: the equilibrium mix, dominated choices and cycles.

use indexmap::{IndexMap, IndexSet};

use super::scores::Scores;
use crate::duel::Sheet;
use crate::report::chart::{FEW, Plot, Stacked};
use crate::report::columns::Columns;
use crate::report::frame::FrameRow;
use crate::report::number;
use crate::report::page::{Block, Section, TextTable};
use crate::stats::Interval;
use crate::study::metagame::{MetaGame, metagame};

const LISTED_CYCLES: usize = 5;

/// A game for each stage; none without three fighters who all meet.
pub fn games(scores: &Scores) -> Vec<(i32, MetaGame)> {
    if !scores.has_matrix() {
        return Vec::new();
    }
    let count = scores.names.len();
    let game = |rows: &Vec<FrameRow>| {
        let mut matrix = vec![vec![(0.5, Interval(0.5, 0.5)); count]; count];
        let others: Vec<_> = rows.iter().filter(|row| row.index("fighter") != row.index("foe")).collect();
        others
            .iter()
            .for_each(|row| matrix[row.index("fighter")][row.index("foe")] = (row.value(), row.sure().interval));
        let have_all_met = others.len() == count * (count - 1);
        Some((rows[0].whole("stage"), have_all_met.then(|| metagame(&matrix))??))
    };
    scores.meetings.groups(&["stage"]).iter().filter_map(game).collect()
}

/// Each cycle in words, with those that hold at the most levels first.
pub fn cycles(scores: &Scores, games: &[(i32, MetaGame)]) -> Vec<String> {
    let mut rings: IndexMap<&[usize], Vec<i32>> = IndexMap::new();
    for (stage, game) in games {
        game.cycles.iter().for_each(|ring| rings.entry(ring).or_default().push(*stage));
    }
    rings.sort_by(|_, one, _, other| other.len().cmp(&one.len()));
    let told = |(ring, stages): (&&[usize], &Vec<i32>)| {
        let beaten: Vec<String> = ring[1..].iter().chain(&ring[..1]).map(|&fighter| scores.name(fighter)).collect();
        format!("A cycle{}: {} beats {}.", scores.at(stages), scores.name(ring[0]), beaten.join(", who beats "))
    };
    rings.iter().map(told).collect()
}

/// Whether the fighters are characters, among whom nobody picks. Health alone does not tell, since a style can add to it.
fn is_a_roster(scores: &Scores) -> bool {
    let sheets: Vec<&Sheet> = scores.cast().iter().map(|sheets| sheets[0]).collect();
    let differ_in = |fact: &str| sheets.iter().any(|sheet| sheet.facts.get(fact) != sheets[0].facts.get(fact));
    let differ_in_level = sheets.iter().any(|sheet| sheet.level != sheets[0].level);
    !scores.has_levels() && (differ_in_level || differ_in("health") && (differ_in("weapon") || differ_in("armour")))
}

pub fn section(scores: &Scores, games: &[(i32, MetaGame)]) -> Section {
    const HEADING: &str = "What should a player pick?";
    if games.is_empty() || is_a_roster(scores) {
        return Section::new(HEADING, Vec::new());
    }
    let mut blocks = vec![mix_chart(scores, games)];
    let close: Vec<String> = (0..scores.names.len())
        .filter_map(|fighter| {
            let stages: Vec<i32> =
                games.iter().filter(|(_, game)| game.close.contains(&fighter)).map(|game| game.0).collect();
            (!stages.is_empty()).then(|| scores.name(fighter) + &scores.at(&stages))
        })
        .collect();
    if !close.is_empty() {
        blocks
            .push(Block::Text(format!("These are not picked, but come too close to rule out: {}.", close.join("; "))));
    }

    let table = dominated(scores, games);
    let meaning = "A fighter is outclassed where one rival beats him, and does at least as well against everyone else.";
    blocks.push(match table.rows.len() {
        0 => Block::text("No fighter is clearly outclassed by another."),
        count => table.captioned(meaning).folded_if(count > FEW, format!("{count} fighters who are outclassed")),
    });

    let mut cycles = cycles(scores, games);
    let has_cycles = !cycles.is_empty();
    // The first is among the findings.
    cycles.drain(..cycles.len().min(1));
    let more = cycles.len().saturating_sub(LISTED_CYCLES);
    cycles.truncate(LISTED_CYCLES);
    if more > 0 {
        cycles.push(format!("And {}.", number::counted(more, "other cycle")));
    }
    blocks.push(match has_cycles {
        true => Block::List(cycles),
        false => Block::text("The clear results form no rock-paper-scissors cycle."),
    });
    Section::new(HEADING, blocks)
}

/// Stages in a row with the same mix share a bar.
fn mix_chart(scores: &Scores, games: &[(i32, MetaGame)]) -> Block {
    let row = |run: &[(i32, MetaGame)]| {
        let stages: Vec<i32> = run.iter().map(|game| game.0).collect();
        (if scores.has_levels() { number::levels(&stages) } else { "mix".to_owned() }, run[0].1.mix.clone())
    };
    let rows = games.chunk_by(|one, next| one.1.mix == next.1.mix).map(row).collect();
    let caption = "If you do not know what your foe will pick, pick each fighter this often. Then nobody can expect to beat you. \
                   A matchup within noise of even counts as even.";
    Block::chart("equilibrium", "The safest picks", caption, Plot::Stacked(Stacked { parts: scores.fighters(), rows }))
}

fn dominated(scores: &Scores, games: &[(i32, MetaGame)]) -> TextTable {
    let mut fighters: IndexMap<usize, (Vec<i32>, IndexSet<String>)> = IndexMap::new();
    for (stage, game) in games {
        for &(fighter, rival) in &game.dominated {
            let (stages, rivals) = fighters.entry(fighter).or_default();
            stages.push(*stage);
            rivals.insert(scores.name(rival));
        }
    }
    fighters.sort_keys();
    let by = format!("By{}", scores.if_levels(", depending on the level"));
    Columns::new(&fighters)
        .shown("Outclassed", |(&fighter, _)| scores.name(fighter))
        .shown("At", |(_, (stages, _))| scores.at(stages).replacen(" at ", "", 1))
        .shown(by, |(_, (_, rivals))| Vec::from_iter(rivals.clone()).join(", "))
        .table()
}
