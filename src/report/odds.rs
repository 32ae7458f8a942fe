//! The odds between two fighters, and one duel of theirs, for a terminal.

use super::number::{grouped, percent, range};
use super::page::Table;
use super::text::{listed, plain};
use crate::duel::Side;
use crate::evaluator::Odds;
use crate::scenario::{Matchup, Scenario};
use crate::stats::{Estimate, Figure, TOLERANCE};
use crate::study::results::Narration;

/// `odds` go with the scenario's matchups.
pub fn terminal(scenario: &Scenario, odds: &[Odds]) -> String {
    let table = match (&scenario.matchups[..], odds) {
        ([matchup], [odds]) => one(matchup, odds),
        (matchups, _) => several(matchups, odds),
    };
    let samples: Vec<u64> = odds.iter().filter_map(|odds| odds.basis.duels()).collect();
    let mut notes = vec![match (samples.iter().min(), samples.iter().max()) {
        (Some(&least), Some(&most)) => {
            let more = if most > least { " or more" } else { "" };
            format!("Sampled over {} duels{more}, seed {}.", grouped(least.into()), scenario.seed)
        }
        _ => "Exact odds.".to_owned(),
    }];
    if (1..odds.len()).contains(&samples.len()) {
        notes.push("Rows with no interval are exact.".to_owned());
    }
    if let [odds] = odds {
        notes.push(format!("A duel lasts {:.1} rounds on average.", odds.outcome.mean_rounds));
    }
    let move_sets = |side: Side| scenario.matchups[0].entrants[side].sheet().facts.swap_remove("move sets");
    if let Some(sets) = move_sets(Side::A).filter(|sets| Some(sets) == move_sets(Side::B).as_ref()) {
        notes.push(format!("Both know {}.", plain(&sets)));
    }
    let rulings: Vec<String> =
        scenario.rulings.changed.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    if !rulings.is_empty() {
        notes.push(format!("Rulings: {}.", listed(&rulings, rulings.len())));
    }
    format!("{}\n{}\n", table.without_empty_columns().terminal(), notes.join(" "))
}

fn one(matchup: &Matchup, odds: &Odds) -> Table {
    let row = |side: Side, wins: f64| {
        let entrant = &matchup.entrants[side];
        [vec![entrant.name.clone(), entrant.level.to_string(), entrant.tactic_name.clone()], share(wins, odds)].concat()
    };
    let mut rows = vec![row(Side::A, odds.outcome.win_a), row(Side::B, odds.outcome.win_b)];
    if odds.outcome.draw > TOLERANCE {
        let label = format!("a draw after {} rounds", grouped(matchup.max_rounds.into()));
        rows.push([vec![label, String::new(), String::new()], share(odds.outcome.draw, odds)].concat());
    }
    Table::new(&["Winner", "Level", "Tactic", "Chance", "95% interval"], rows)
}

fn several(matchups: &[Matchup], odds: &[Odds]) -> Table {
    let row = |(matchup, odds): (&Matchup, &Odds)| {
        let fighters = matchup.entrants.0.iter().flat_map(|it| [it.name.clone(), it.level.to_string()]);
        let draws = (odds.outcome.draw > TOLERANCE).then(|| share(odds.outcome.draw, odds).remove(0));
        let rest = [draws.unwrap_or_default(), format!("{:.1}", odds.outcome.mean_rounds)];
        fighters.chain(share(odds.outcome.win_a, odds)).chain(rest).collect()
    };
    let header = ["Fighter", "Level", "Foe", "Level", "Wins", "95% interval", "Draws", "Rounds"];
    Table::new(&header, matchups.iter().zip(odds).map(row).collect())
}

/// A share, and its interval if it was sampled. An exact share is 0% or 100% only when it is certain.
fn share(share: f64, odds: &Odds) -> Vec<String> {
    let Figure { interval, is_exact, .. } = Estimate::share(share, odds.basis).shown();
    if !is_exact {
        return vec![percent(share, interval), range(interval)];
    }
    let is_near = |distance: f64| (TOLERANCE..0.000_05).contains(&distance);
    let shown = match (is_near(share), is_near(1.0 - share)) {
        (true, _) => "<0.01%".to_owned(),
        (_, true) => ">99.99%".to_owned(),
        _ => percent(share, interval),
    };
    vec![shown, String::new()]
}

/// A narration under its heading.
pub fn told(matchup: &Matchup, narration: &Narration) -> String {
    let tactics = matchup.entrants.0.iter().map(|entrant| {
        let entries = entrant.sheet().entries;
        let list = if entries.is_empty() { String::new() } else { format!(": {}", entries.join(", ")) };
        format!("{} plays {}{list}", entrant.name, entrant.tactic_name)
    });
    let heading = [format!("{}, seed {}", narration.title, narration.seed)].into_iter().chain(tactics);
    heading.chain([String::new()]).chain(narration.lines.iter().cloned()).map(|line| plain(&line) + "\n").collect()
}
