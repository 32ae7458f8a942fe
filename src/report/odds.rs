//! The odds between two fighters, and one duel of theirs, for a terminal.

use super::number::{grouped, percent, range};
use super::page::Table;
use super::text::{listed, plain};
use crate::duel::Side;
use crate::scenario::{Matchup, Scenario};
use crate::stats::{Interval, normal_quantile};
use crate::study::estimate::Estimate;
use crate::study::results::Narration;

/// `estimates` go with the scenario's matchups.
pub fn terminal(scenario: &Scenario, estimates: &[Estimate]) -> String {
    let table = match (&scenario.matchups[..], estimates) {
        ([matchup], [estimate]) => one(matchup, estimate),
        (matchups, _) => several(matchups, estimates),
    };
    let sampled = estimates.iter().filter(|estimate| estimate.duels > 0).count();
    let mut notes = vec![match sampled {
        0 => "Exact odds.".to_owned(),
        _ => format!("Sampled over {} duels, seed {}.", grouped(scenario.duels.into()), scenario.seed),
    }];
    if (1..estimates.len()).contains(&sampled) {
        notes.push("Rows with no interval are exact.".to_owned());
    }
    if let [estimate] = estimates {
        notes.push(format!("A duel lasts {:.1} rounds on average.", estimate.mean_rounds));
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

fn one(matchup: &Matchup, estimate: &Estimate) -> Table {
    let row = |side: Side, wins: f64| {
        let entrant = &matchup.entrants[side];
        [vec![entrant.name.clone(), entrant.level.to_string(), entrant.tactic_name.clone()], share(wins, estimate)]
            .concat()
    };
    let mut rows = vec![row(Side::A, estimate.win_a), row(Side::B, estimate.win_b)];
    if estimate.draw > Estimate::TOLERANCE {
        let label = format!("a draw after {} rounds", grouped(matchup.max_rounds.into()));
        rows.push([vec![label, String::new(), String::new()], share(estimate.draw, estimate)].concat());
    }
    Table::new(&["Winner", "Level", "Tactic", "Chance", "95% interval"], rows)
}

fn several(matchups: &[Matchup], estimates: &[Estimate]) -> Table {
    let row = |(matchup, estimate): (&Matchup, &Estimate)| {
        let fighters = matchup.entrants.0.iter().flat_map(|it| [it.name.clone(), it.level.to_string()]);
        let draws = (estimate.draw > Estimate::TOLERANCE).then(|| share(estimate.draw, estimate).remove(0));
        let rest = [draws.unwrap_or_default(), format!("{:.1}", estimate.mean_rounds)];
        fighters.chain(share(estimate.win_a, estimate)).chain(rest).collect()
    };
    let header = ["Fighter", "Level", "Foe", "Level", "Wins", "95% interval", "Draws", "Rounds"];
    Table::new(&header, matchups.iter().zip(estimates).map(row).collect())
}

/// A share, and its interval if it was sampled. An exact share is 0% or 100% only when it is certain.
fn share(share: f64, estimate: &Estimate) -> Vec<String> {
    if estimate.duels > 0 {
        let interval = Interval::on_score(share, 0.0, estimate.duels as f64, normal_quantile(0.05));
        return vec![percent(share, interval), range(interval)];
    }
    let is_near = |distance: f64| (Estimate::TOLERANCE..0.000_05).contains(&distance);
    let shown = match (is_near(share), is_near(1.0 - share)) {
        (true, _) => "<0.01%".to_owned(),
        (_, true) => ">99.99%".to_owned(),
        _ => percent(share, Interval(share, share)),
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
