//! What `duel` shows: the odds between two fighters, or one duel of theirs.

use indexmap::IndexSet;

use super::columns::Columns;
use super::number::{fixed, grouped};
use super::page::{Block, Page, Section, TextTable};
use super::text::{listed, plain};
use super::words;
use crate::duel::Side;
use crate::evaluator::Odds;
use crate::scenario::{Matchup, OWN_LIST, Scenario, Team};
use crate::stats::{Estimate, TOLERANCE};
use crate::study::in_force::RuleInForce;
use crate::study::results::Narration;

/// `odds` go with the scenario's matchups.
pub fn page(scenario: &Scenario, odds: &[Odds]) -> Page {
    let table = match (&scenario.matchups[..], odds) {
        ([matchup], [odds]) => one(matchup, odds),
        (matchups, _) => several(matchups, odds),
    };
    let fight = if scenario.matchups.iter().all(Matchup::is_duel) { "duel" } else { "fight" };
    let samples: Vec<u64> = odds.iter().filter_map(|odds| odds.basis.duels()).collect();
    let mut notes = vec![match (samples.iter().min(), samples.iter().max()) {
        (Some(&least), Some(&most)) => {
            let more = if most > least { " or more" } else { "" };
            format!("Sampled over {} {fight}s{more}, seed {}.", grouped(least.into()), scenario.seed)
        }
        _ => "Exact odds.".to_owned(),
    }];
    if (1..odds.len()).contains(&samples.len()) {
        notes.push("Rows with no interval are exact.".to_owned());
    }
    if let [odds] = odds {
        notes.push(format!("A {fight} lasts {:.1} rounds on average.", odds.outcome.mean_rounds));
    }
    let fact = scenario.system().terms.known_fact;
    let known = |side: Side| {
        Some(&scenario.matchups[0]).filter(|it| it.is_duel())?.entrant(side).sheet().facts.swap_remove(fact?)
    };
    if let Some(shared) = known(Side::A).filter(|own| Some(own) == known(Side::B).as_ref()) {
        notes.push(format!("Both know {shared}."));
    }
    notes.extend(words::changed(&scenario.rulings.changed).map(|rulings| format!("Rulings: {rulings}.")));
    let blocks = [table.block().printed(), Block::Text(notes.join(" ")).printed()];
    Page { sections: vec![Section::new("Who wins?", blocks)], ..Page::default() }
}

fn one(matchup: &Matchup, odds: &Odds) -> TextTable {
    let outcome = odds.outcome;
    let wins = Side::BOTH.map(|side| Some(&matchup.teams[side])).into_iter().zip([outcome.win_a, outcome.win_b]);
    let draw = format!("a draw after {} rounds", grouped(matchup.max_rounds.into()));
    Columns::new(wins.chain((outcome.draw > TOLERANCE).then_some((None, outcome.draw))))
        .shown("Winner", |(winner, _)| winner.map_or(&draw, |it| &it.name))
        .maybe_shown("Level", |(winner, _)| Some(winner?.level))
        .maybe_shown("Tactic", |(winner, _)| Some(tactics(winner?)))
        .shown("Chance", |(_, share)| chance(share, odds))
        .maybe_shown("95% interval", |(_, share)| interval(share, odds))
        .table()
}

fn tactics(team: &Team) -> String {
    let tactics: IndexSet<&String> = team.members.iter().map(|member| &member.tactic_name).collect();
    listed(&Vec::from_iter(tactics), 3)
}

fn several(matchups: &[Matchup], odds: &[Odds]) -> TextTable {
    Columns::new(matchups.iter().zip(odds))
        .shown("Fighter", |(it, _)| &it.teams[Side::A].name)
        .shown("Level", |(it, _)| it.teams[Side::A].stage())
        .shown("Foe", |(it, _)| &it.teams[Side::B].name)
        .shown("Level", |(it, _)| it.teams[Side::B].stage())
        .shown("Wins", |(_, odds)| chance(odds.outcome.win_a, odds))
        .maybe_shown("95% interval", |(_, odds)| interval(odds.outcome.win_a, odds))
        .maybe_shown("Draws", |(_, odds)| (odds.outcome.draw > TOLERANCE).then(|| chance(odds.outcome.draw, odds)))
        .shown("Rounds", |(_, odds)| fixed(odds.outcome.mean_rounds, 1))
        .table()
}

/// An exact chance reads 0% or 100% only when it is certain.
fn chance(share: f64, odds: &Odds) -> String {
    let is_near = |distance: f64| odds.basis.is_exact() && (TOLERANCE..0.000_05).contains(&distance);
    match (is_near(share), is_near(1.0 - share)) {
        (true, _) => "<0.01%".to_owned(),
        (_, true) => ">99.99%".to_owned(),
        _ => Estimate::share(share, odds.basis).shown().percent(),
    }
}

fn interval(share: f64, odds: &Odds) -> Option<String> {
    Estimate::share(share, odds.basis).shown().range().filter(|_| !odds.basis.is_exact())
}

/// A narration under its heading. The tactics and the house rules, which explain it, come last.
pub fn told(matchup: &Matchup, rules: &[RuleInForce], narration: &Narration) -> String {
    let tactics = matchup.teams.0.iter().flat_map(|team| team.runs()).map(|(entrant, _)| {
        let entries = entrant.sheet().entries;
        // `show` prints a tactic that has a name.
        let list = if entrant.tactic_name == OWN_LIST { format!(": {}", entries.join(", ")) } else { String::new() };
        format!("{} plays {}{list}", entrant.name, entrant.tactic_name)
    });
    let rules = rules.iter().map(|rule| {
        let holders = listed(&Vec::from_iter(rule.holders.keys()), 6);
        format!("House rule {}, for {holders}: {}", rule.name, rule.text)
    });
    let heading = [format!("{}, seed {}", narration.title, narration.seed), String::new()];
    let fight = heading.into_iter().chain(narration.lines.iter().cloned());
    fight.chain([String::new()]).chain(rules).chain(tactics).map(|line| plain(&line) + "\n").collect()
}
