//! What to pick when the foe picks too: the equilibrium mix, dominated choices and cycles.

use indexmap::IndexMap;

use super::field::{FEW, Field};
use crate::report::chart::{Chart, Colour, Plot, Stacked};
use crate::report::number;
use crate::report::page::{Block, Section, Table};
use crate::stats::Interval;
use crate::study::metagame::{MetaGame, metagame};

const LISTED_CYCLES: usize = 5;

/// A game for each stage; none without three fighters who all meet.
pub fn games(field: &Field) -> Vec<(i32, MetaGame)> {
    if !field.has_matrix() {
        return Vec::new();
    }
    let everyone = 0..field.names.len();
    let game = |&stage: &i32| {
        let score = |a: usize, b: usize| match a == b {
            true => Some((0.5, Interval(0.5, 0.5))),
            false => field.bout(a, b, stage).map(|bout| (bout.score.value, bout.score.sure)),
        };
        let scores: Option<Vec<_>> =
            everyone.clone().map(|a| everyone.clone().map(|b| score(a, b)).collect()).collect();
        Some((stage, metagame(&scores?)?))
    };
    field.stages.iter().filter_map(game).collect()
}

/// Each cycle in words, with those that hold at the most levels first.
pub fn cycles(field: &Field, games: &[(i32, MetaGame)]) -> Vec<String> {
    let mut rings: IndexMap<&[usize], Vec<i32>> = IndexMap::new();
    for (stage, game) in games {
        game.cycles.iter().for_each(|ring| rings.entry(ring).or_default().push(*stage));
    }
    rings.sort_by(|_, one, _, other| other.len().cmp(&one.len()));
    let told = |(ring, stages): (&&[usize], &Vec<i32>)| {
        let beaten: Vec<String> = ring[1..].iter().chain(&ring[..1]).map(|&fighter| field.name(fighter)).collect();
        format!("A cycle{}: {} beats {}.", field.at(stages), field.name(ring[0]), beaten.join(", who beats "))
    };
    rings.iter().map(told).collect()
}

pub fn section(field: &Field, games: &[(i32, MetaGame)]) -> Section {
    const HEADING: &str = "What should a player pick?";
    if games.is_empty() {
        return Section::new(HEADING, Vec::new());
    }
    let mut blocks = vec![mix_chart(field, games)];
    let close: Vec<String> = (0..field.names.len())
        .filter_map(|fighter| {
            let stages: Vec<i32> =
                games.iter().filter(|(_, game)| game.close.contains(&fighter)).map(|game| game.0).collect();
            (!stages.is_empty()).then(|| field.name(fighter) + &field.at(&stages))
        })
        .collect();
    if !close.is_empty() {
        blocks.push(Block::Text(format!("Outside the mix, but too close to rule out: {}.", close.join("; "))));
    }

    let table = dominated_table(field, games);
    if table.rows.is_empty() {
        blocks.push(Block::Text("No choice is clearly dominated.".to_owned()));
    } else {
        let meaning = "A choice is dominated where one rival beats it and does at least as well against everyone else.";
        let (count, told) = (table.rows.len(), vec![Block::Text(meaning.to_owned()), Block::Table(table)]);
        blocks.extend(if count > FEW { vec![Block::Folded(format!("{count} dominated choices"), told)] } else { told });
    }

    let mut cycles = cycles(field, games);
    let more = cycles.len().saturating_sub(LISTED_CYCLES);
    cycles.truncate(LISTED_CYCLES);
    if more > 0 {
        cycles.push(format!("And {}.", number::counted(more, "other cycle")));
    }
    blocks.push(match cycles.is_empty() {
        true => Block::Text("The clear results form no rock-paper-scissors cycle.".to_owned()),
        false => Block::List(cycles),
    });
    Section::new(HEADING, blocks)
}

/// Stages in a row with the same mix share a bar.
fn mix_chart(field: &Field, games: &[(i32, MetaGame)]) -> Block {
    let row = |run: &[(i32, MetaGame)]| {
        let stages: Vec<i32> = run.iter().map(|game| game.0).collect();
        (if field.has_levels() { number::levels(&stages) } else { "mix".to_owned() }, run[0].1.mix.clone())
    };
    let plot = Stacked {
        parts: field
            .names
            .iter()
            .enumerate()
            .map(|(fighter, name)| ((*name).to_owned(), Colour::nth(fighter)))
            .collect(),
        rows: games.chunk_by(|one, next| one.1.mix == next.1.mix).map(row).collect(),
    };
    let caption = "How often to pick each fighter so that no reply scores above 50%. \
                   A matchup within noise of even counts as even.";
    Block::Chart(Chart::new("equilibrium", "The equilibrium mix", caption, Plot::Stacked(plot)))
}

fn dominated_table(field: &Field, games: &[(i32, MetaGame)]) -> Table {
    let row = |fighter: usize| {
        let (mut stages, mut rivals) = (Vec::new(), Vec::new());
        for (stage, game) in games {
            for &(_, rival) in game.dominated.iter().filter(|(dominated, _)| *dominated == fighter) {
                stages.push(*stage);
                if !rivals.contains(&field.name(rival)) {
                    rivals.push(field.name(rival));
                }
            }
        }
        let levels = field.at(&stages).trim_start_matches(" at ").to_owned();
        (!stages.is_empty()).then(|| vec![field.name(fighter), levels, rivals.join(", ")])
    };
    let table = Table::new(
        &["Dominated", "At", if field.has_levels() { "By, depending on the level" } else { "By" }],
        (0..field.names.len()).filter_map(row).collect(),
    );
    table.without_empty_columns()
}
