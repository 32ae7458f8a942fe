//! What the numbers rest on: the method, the fighters as resolved, and one duel to check against the book.

use indexmap::{IndexMap, IndexSet};

use super::scores::Scores;
use crate::duel::Sheet;
use crate::input::same_name;
use crate::report::columns::Columns;
use crate::report::page::{Block, Section};
use crate::report::words::{self, largest};
use crate::report::{audit, number, text};
use crate::study::results::{Method, Narration, Results};
use crate::systems::terms;

/// A longer narration loses its middle.
const NARRATED_LINES: usize = 160;

/// The one line under the title.
pub fn summary(results: &Results) -> String {
    let matchups = number::counted(results.matchups.len(), "matchup");
    let duels = || results.matchups.iter().map(|matchup| u128::from(matchup.duels));
    let method = match (results.method, duels().min().unwrap_or(0), duels().max().unwrap_or(0)) {
        (Method::Exact, ..) => format!("{matchups}, solved exactly"),
        (Method::Sampled { seed, .. }, fewest, most) => {
            let fewest = if fewest == most { String::new() } else { format!("{} to ", number::grouped(fewest)) };
            format!("{matchups} of {fewest}{} · seed {seed}", number::counted(most as usize, results.fight()))
        }
    };
    let setting = words::setting(results.fighters.iter().map(|sheet| &sheet.tactic), &results.rulings);
    format!("{} · {method} · {setting}", results.system)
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

pub fn cautions(scores: &Scores) -> Vec<String> {
    let mut cautions = scores.results.warnings.clone();
    let noted = scores.cast().into_iter().filter(|sheets| sheets.iter().any(|sheet| !sheet.notes.is_empty()));
    let noted: Vec<String> = noted.map(|sheets| words::name(&sheets[0].name)).collect();
    if !noted.is_empty() {
        let names = text::listed(&noted, 3);
        cautions.push(format!("The rules for {names} come with notes: see \"Can I trust it?\" below."));
    }
    let rough = scores.results.matchups.iter().filter(|matchup| matchup.rough).count();
    if rough > 0 {
        cautions.push(words::rough(rough));
    }
    cautions
}

pub fn section(scores: &Scores, command: &str) -> Section {
    let results = scores.results;
    let blocks = [Block::Text(method(results)), Block::Code(command.to_owned())];
    let details = [
        Block::folded(
            "How exact the solver is",
            [tolerance(results), bound(results)].into_iter().flatten().map(Block::Text),
        ),
        Block::folded("The worth of going first", (!results.has_crowds()).then(|| going_first(scores))),
        Block::folded("The fighters, with all their bonuses", scores.cast().into_iter().flat_map(fighter)),
        narration(&results.narration, results.fight()),
    ];
    let blocks = blocks.into_iter().chain(audit::blocks(&results.extras.audit)).chain(notes(scores));
    Section::new("Can I trust it?", blocks.chain(details))
}

fn narration(narration: &Narration, fight: &str) -> Block {
    let mut lines = narration.lines.clone();
    if let Some(cut @ 2..) = lines.len().checked_sub(NARRATED_LINES) {
        let from = NARRATED_LINES * 3 / 4;
        lines.splice(from..from + cut, [format!("[{cut} more lines are in result.json]")]);
    }
    let title = format!("One {fight}, roll by roll: {} (seed {})", narration.title, narration.seed);
    Block::folded(title, [Block::Code(lines.join("\n"))])
}

fn method(results: &Results) -> String {
    let fight = results.fight();
    let basis = match results.method {
        Method::Exact => "These chances were worked out, so no luck of the dice is in them.".to_owned(),
        Method::Sampled { .. } => format!(
            "Every {fight} was played out with dice. The true figure lies within its interval 95 times in 100. Findings, \
             and cells without a question mark, pass a stricter test that allows for all the comparisons on this page."
        ),
    };
    let tactics = if results.is_well_played() {
        ""
    } else {
        " A score belongs to a fighter and his tactic together: a weak tactic looks like a weak fighter."
    };
    let rounds = number::counted(results.max_rounds as usize, "round");
    format!("{basis} A {fight} still open after {rounds} is a draw.{tactics} This command repeats the run:")
}

fn tolerance(results: &Results) -> Option<String> {
    (results.method == Method::Exact).then(|| format!("Every probability is exact to within {}.", error_bound(results)))
}

fn bound(results: &Results) -> Option<String> {
    let effect = largest(results.matchups.iter().filter_map(|matchup| matchup.bound), |effect| effect.moved.abs())?;
    Some(format!(
        "Best play tells {} apart only within a bound. Widening it moved no score by more than {} points: \
         that was from a lead of {} and a depth of {} to a lead of {} and a depth of {}.",
        terms::gauge(&results.system).map_or("positions", |gauge| gauge.compares),
        (effect.moved.abs() * 1e5).ceil().max(1.0) / 1e3,
        effect.widened_from.lead,
        effect.widened_from.depth,
        effect.bound.lead,
        effect.bound.depth,
    ))
}

/// Each note once, after the styles and gear that share it. A sheet has them as "long-sword: From a later book."
fn notes(scores: &Scores) -> [Block; 2] {
    let mut notes: IndexMap<&str, [IndexSet<&str>; 2]> = IndexMap::new();
    for sheet in scores.cast().concat() {
        for note in &sheet.notes {
            let (subject, note) = note.split_once(": ").unwrap_or((&sheet.name, note));
            let [subjects, fighters] = notes.entry(note).or_default();
            subjects.insert(subject);
            fighters.insert(&sheet.name);
        }
    }
    let listed = |names: &IndexSet<&str>| text::listed(&Vec::from_iter(names.iter().map(|it| words::name(it))), 20);
    let told = |(note, [subjects, fighters]): (&&str, &[IndexSet<&str>; 2])| {
        // After several subjects, a list of fighters would not say who has which.
        if subjects.len() > 1 || fighters.iter().all(|fighter| same_name(fighter, subjects[0])) {
            format!("{}: {note}", listed(subjects))
        } else {
            format!("{}, for {}: {note}", listed(subjects), listed(fighters))
        }
    };
    let lead = if notes.is_empty() { "" } else { "Notes on the rules:" };
    [Block::text(lead), Block::List(notes.iter().map(told).collect())]
}

fn going_first(scores: &Scores) -> Block {
    let [first, second] = scores.by_order(&["fighter"]);
    let columns = Columns::new(first.rows().zip(second.rows()))
        .shown("Fighter", |(first, _)| scores.name(first.index("fighter")))
        .shown("Score when first", |(first, _)| first.shown().percent())
        .maybe_shown("Interval", |(first, _)| first.shown().range())
        .shown("When second", |(_, second)| second.shown().percent())
        .maybe_shown("Interval", |(_, second)| second.shown().range())
        .shown("Worth in points", |(first, second)| {
            let is_clear = first.exceeds(second) || second.exceeds(first) || first.sure().is_exact;
            if is_clear { number::points(first.value() - second.value()) } else { "?".to_owned() }
        });
    columns.table().block()
}

/// What never changes about a fighter in a list, and the rest in a table by level.
fn fighter(sheets: Vec<&Sheet>) -> Vec<Block> {
    let Some(last) = sheets.last() else { return Vec::new() };
    let facts: IndexSet<&str> = sheets.iter().flat_map(|sheet| sheet.facts.keys()).map(String::as_str).collect();
    let is_fixed = |fact: &&str| sheets.iter().all(|sheet| sheet.facts.get(*fact) == last.facts.get(*fact));
    let (fixed, changing): (Vec<&str>, Vec<&str>) = facts.into_iter().partition(is_fixed);
    let levels: Vec<i32> = sheets.iter().map(|sheet| sheet.level).collect();
    let fixed: Vec<String> = fixed.iter().map(|&fact| format!("{fact}: {}", last.facts[fact])).collect();
    let mut tactic = format!("Tactic: {}", last.tactic);
    if !last.entries.is_empty() {
        tactic += &format!(" (at level {}: {})", last.level, last.entries.join("; "));
    }
    let mut lines = vec![fixed.join("; "), format!("Moves at level {}: {}", last.level, last.moves.join(", ")), tactic];
    lines.retain(|line| !line.is_empty());
    let mut blocks = vec![Block::Text(format!("{}, {}", last.name, number::levels(&levels))), Block::List(lines)];
    if sheets.len() > 1 {
        let columns = Columns::new(&sheets).shown("level", |sheet| sheet.level);
        let columns = changing.iter().fold(columns, |all, &fact| all.maybe_shown(fact, |sheet| sheet.facts.get(fact)));
        blocks.push(columns.shown("gained", |sheet| sheet.gained.join(", ")).table().block());
    }
    blocks
}
