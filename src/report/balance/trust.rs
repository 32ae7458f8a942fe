//! What the numbers rest on: the method, the fighters as resolved, and one duel to check against the book.

use indexmap::{IndexMap, IndexSet};

use super::field::{FEW, Field, largest, mean};
use crate::duel::Sheet;
use crate::report::page::{Block, Section, Table};
use crate::report::{number, text};
use crate::study::results::{Method, Results};

/// A longer narration loses its middle.
const NARRATED_LINES: usize = 160;

/// The one line under the title.
pub fn summary(results: &Results) -> String {
    let matchups = number::counted(results.matchups.len(), "matchup");
    let duels = || results.matchups.iter().map(|matchup| u128::from(matchup.duels));
    let method = match (results.method, duels().min().unwrap_or(0), duels().max().unwrap_or(0)) {
        (Method::Exact, ..) => format!("{matchups}, exact to within {}", error_bound(results)),
        (Method::Sampled { seed, .. }, fewest, most) => {
            let fewest = if fewest == most { String::new() } else { format!("{} to ", number::grouped(fewest)) };
            format!(
                "{matchups} of {fewest}{} duel{} · seed {seed}",
                number::grouped(most),
                if most == 1 { "" } else { "s" }
            )
        }
    };
    let tactics: IndexSet<String> = results.fighters.iter().map(|sheet| text::short(&sheet.tactic, 40)).collect();
    let tactics: Vec<String> = tactics.into_iter().collect();
    let rulings: Vec<String> = results.rulings.iter().map(|(ruling, value)| format!("{ruling} = {value}")).collect();
    format!(
        "{} · {method} · tactic{}: {} · {}",
        results.system,
        if tactics.len() == 1 { "" } else { "s" },
        text::listed(&tactics, FEW),
        if rulings.is_empty() { "default rulings".to_owned() } else { format!("rulings: {}", rulings.join(", ")) }
    )
}

/// The largest error of an exact probability, rounded up to a power of ten.
fn error_bound(results: &Results) -> String {
    let errors = results
        .matchups
        .iter()
        .flat_map(|matchup| [matchup.score_a - matchup.score_a_ci.0, matchup.score_a_ci.1 - matchup.score_a]);
    let error = errors.fold(0.0, f64::max);
    let powers = (0..=12).rev().map(|digits| format!("1e-{digits}"));
    powers.into_iter().find(|power| power.parse().is_ok_and(|power: f64| power * 1.001 >= error)).unwrap_or_default()
}

pub fn cautions(field: &Field) -> Vec<String> {
    let mut cautions = field.results.warnings.clone();
    let noted = (0..field.names.len()).filter(|&fighter| field.sheets(fighter).any(|sheet| !sheet.notes.is_empty()));
    let noted: Vec<String> = noted.map(|fighter| field.name(fighter)).collect();
    if !noted.is_empty() {
        let names = text::listed(&noted, 3);
        cautions.push(format!("The rules for {names} come with notes: see \"Can I trust it?\" below."));
    }
    cautions
}

pub fn section(field: &Field, command: &str) -> Section {
    let results = field.results;
    let mut blocks = vec![Block::Text(method(results))];
    blocks.extend(bound(results).map(Block::Text));
    blocks.push(Block::Code(command.to_owned()));
    blocks.extend(notes(field));
    let going_first = going_first(field);
    if !going_first.rows.is_empty() {
        blocks.push(Block::Folded("The worth of going first".to_owned(), vec![Block::Table(going_first)]));
    }
    blocks.push(Block::Folded("The fighters as resolved".to_owned(), fighters(field)));
    let narration = &results.narration;
    if !narration.lines.is_empty() {
        let mut lines = narration.lines.clone();
        if let Some(cut) = lines.len().checked_sub(NARRATED_LINES).filter(|&cut| cut > 1) {
            let from = NARRATED_LINES * 3 / 4;
            lines.splice(from..from + cut, [format!("[{cut} more lines are in result.json]")]);
        }
        let title = format!("One duel, roll by roll: {} (seed {})", narration.title, narration.seed);
        blocks.push(Block::Folded(title, vec![Block::Code(lines.join("\n"))]));
    }
    Section::new("Can I trust it?", blocks)
}

fn method(results: &Results) -> String {
    let basis = match results.method {
        Method::Exact => {
            format!("These probabilities are solved, not sampled: none is off by more than {}.", error_bound(results))
        }
        Method::Sampled { .. } => {
            "Every duel was played out. Intervals are at 95%. A finding, or a cell without a question \
                                   mark, clears a wider interval that allows for all the comparisons on this page."
                .to_owned()
        }
    };
    let is_best_play = results.fighters.iter().all(|sheet| sheet.tactic == "optimal");
    let tactics = if is_best_play {
        ""
    } else {
        " A score belongs to a fighter and his tactic together: a weak tactic looks like a weak fighter."
    };
    let rounds = number::counted(results.max_rounds as usize, "round");
    format!("{basis} A duel still open after {rounds} is a draw.{tactics} This command repeats the run:")
}

fn bound(results: &Results) -> Option<String> {
    let effect = largest(results.matchups.iter().filter_map(|matchup| matchup.bound), |effect| effect.moved.abs())?;
    Some(format!(
        "Best play tells pools apart only within a bound. Widening it moved no score by more than {} points: \
         that was from a lead of {} and a depth of {} to a lead of {} and a depth of {}.",
        (effect.moved.abs() * 1e5).ceil().max(1.0) / 1e3,
        effect.widened_from.lead,
        effect.widened_from.depth,
        effect.bound.lead,
        effect.bound.depth,
    ))
}

/// Each note once, after the fighters whom it concerns.
fn notes(field: &Field) -> Option<Block> {
    let mut notes: IndexMap<&str, IndexSet<String>> = IndexMap::new();
    for fighter in 0..field.names.len() {
        for note in field.sheets(fighter).flat_map(|sheet| &sheet.notes) {
            notes.entry(note).or_default().insert(field.name(fighter));
        }
    }
    let told =
        |(note, names): (&str, IndexSet<String>)| format!("{}: {note}", text::listed(&Vec::from_iter(names), 20));
    (!notes.is_empty()).then(|| Block::List(notes.into_iter().map(told).collect()))
}

fn going_first(field: &Field) -> Table {
    let row = |fighter: usize| {
        let bouts = field.of(fighter).filter(|bout| bout.score_if_first.is_some() && bout.score_if_second.is_some());
        let (first, second) =
            (mean(bouts.clone(), |bout| bout.score_if_first)?, mean(bouts, |bout| bout.score_if_second)?);
        let worth = match first.exceeds(second) || second.exceeds(first) || first.is_exact {
            true => number::points(first.value - second.value),
            false => "?".to_owned(),
        };
        Some(vec![field.name(fighter), first.percent(), first.range(), second.percent(), second.range(), worth])
    };
    let header = ["Fighter", "Score when first", "Interval", "When second", "Interval", "Worth in points"];
    Table::new(&header, (0..field.names.len()).filter_map(row).collect()).without_empty_columns()
}

/// For each fighter, what never changes in a line, and the rest in a table by level.
fn fighters(field: &Field) -> Vec<Block> {
    let mut blocks = Vec::new();
    for fighter in 0..field.names.len() {
        let sheets: Vec<&Sheet> = field.sheets(fighter).collect();
        let Some(last) = sheets.last() else { continue };
        let facts: IndexSet<&str> = sheets.iter().flat_map(|sheet| sheet.facts.keys()).map(String::as_str).collect();
        let is_fixed = |fact: &&str| sheets.iter().all(|sheet| sheet.facts.get(*fact) == last.facts.get(*fact));
        let (fixed, changing): (Vec<&str>, Vec<&str>) = facts.into_iter().partition(is_fixed);
        let levels: Vec<i32> = sheets.iter().map(|sheet| sheet.level).collect();
        let fixed: Vec<String> = fixed.iter().map(|&fact| format!("{fact}: {}", last.facts[fact])).collect();
        let mut tactic = format!("Tactic: {}", last.tactic);
        if !last.entries.is_empty() {
            tactic += &format!(" (at level {}: {})", last.level, last.entries.join("; "));
        }
        let mut lines =
            vec![fixed.join("; "), format!("Moves at level {}: {}", last.level, last.moves.join(", ")), tactic];
        lines.retain(|line| !line.is_empty());
        blocks.extend([Block::Text(format!("{}, {}", last.name, number::levels(&levels))), Block::List(lines)]);
        if sheets.len() > 1 {
            let row = |sheet: &&Sheet| {
                let values = changing.iter().map(|&fact| sheet.facts.get(fact).cloned().unwrap_or_default());
                [sheet.level.to_string()].into_iter().chain(values).chain([sheet.gained.join(", ")]).collect()
            };
            let header = [&["level"], &changing[..], &["gained"]].concat();
            blocks.push(Block::Table(Table::new(&header, sheets.iter().map(row).collect()).without_empty_columns()));
        }
    }
    blocks
}
