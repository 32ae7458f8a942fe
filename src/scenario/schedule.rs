//! Who meets whom at which levels.

use std::sync::Arc;

use super::teams::{Career, Cast};
use super::{Entrant, Matchup, Team};
use crate::duel::BySide;
use crate::input::{Keys, Node};

const MAX_MATCHUPS: usize = 20_000;

pub fn matchups(root: Keys<'_>, cast: &Cast) -> Vec<BySide<Arc<Team>>> {
    let careers = &cast.careers;
    let pairs: Vec<(usize, usize)> = match root.get("matchups") {
        None => {
            let first = if cast.has_teams { cast.fighters } else { 0 };
            (first..careers.len()).flat_map(|a| (a + 1..careers.len()).map(move |b| (a, b))).collect()
        }
        Some(list) => {
            let pairs = list.items().iter().take(MAX_MATCHUPS + 1).flat_map(|pair| listed_pairs(pair, careers, root));
            let pairs: Vec<_> = pairs.take(MAX_MATCHUPS + 1).collect();
            // Past the limit, repeats stay in: dropping them would hide that the list was cut short.
            if pairs.len() > MAX_MATCHUPS {
                pairs
            } else {
                indexmap::IndexSet::<_>::from_iter(pairs).into_iter().collect()
            }
        }
    };
    let through_levels = |&(a, b): &(usize, usize)| {
        let at = move |career: usize, step: usize| Arc::clone(&careers[career][step % careers[career].len()]);
        (0..careers[a].len().max(careers[b].len())).map(move |step| BySide([at(a, step), at(b, step)]))
    };
    let matchups: Vec<_> = pairs.iter().flat_map(through_levels).take(MAX_MATCHUPS + 1).collect();
    if matchups.len() > MAX_MATCHUPS {
        root.error(
            "fighters",
            format!("too many matchups: keep them within {MAX_MATCHUPS}, with fewer fighters or levels"),
        );
    } else if matchups.is_empty() && !root.problems.has_errors() && cast.has_teams && root.get("matchups").is_none() {
        let example = format!("matchups = [[\"{}\", \"{}\"]]", careers[0][0].key, careers[cast.fighters][0].key);
        root.error(
            "teams",
            format!("nobody fights this team: add another, or write `{example}` at the top of the file"),
        );
    } else if matchups.is_empty() && !root.problems.has_errors() {
        let key = if careers.len() < 2 { "fighters" } else { "matchups" };
        root.error(
            key,
            "nobody fights: give two `[fighters.NAME]` tables, and leave out `matchups` or list a pair in it",
        );
    }
    matchups
}

/// The careers that one item of `matchups` pairs. The name of a fighter with `tactics` stands for each of him.
fn listed_pairs(pair: &Node, careers: &[Career], root: Keys<'_>) -> Vec<(usize, usize)> {
    let [a, b] = pair.items() else {
        root.problems
            .error(&pair.place, "a matchup is a pair of fighters: write `matchups = [[\"Basic\", \"Expert\"]]`");
        return Vec::new();
    };
    let [a, b] = [a, b].map(|node| {
        let Some(name) = node.text("a fighter's name", root.problems) else { return Vec::new() };
        let found: Vec<usize> = (0..careers.len()).filter(|&at| careers[at][0].is_called(name)).collect();
        // A team that could not be read has its own error.
        if found.is_empty() && root.get("teams").and_then(|teams| teams.get(name)).is_none() {
            let kind = if root.get("teams").is_some() { "fighter or team" } else { "fighter" };
            root.problems.unknown(&node.place, kind, name, careers.iter().map(|career| &career[0].name));
        }
        found
    });
    let among_themselves = a == b && a.len() > 1;
    a.iter().flat_map(|&a| b.iter().map(move |&b| (a, b))).filter(|(a, b)| !among_themselves || a < b).collect()
}

/// Reports a house rule that needs everyone to have it, where only some of a matchup do.
pub fn check_shared_rules(root: Keys<'_>, matchup: &Matchup) {
    let fighters = || matchup.teams.0.iter().flat_map(|team| team.runs()).map(|(fighter, _)| fighter);
    for (owner, rule) in fighters().flat_map(|it| it.fighter.house_rules().iter().map(move |held| (it, &held.rule))) {
        let has_it = |other: &Entrant| other.fighter.house_rules().iter().any(|held| held.rule.name == rule.name);
        let Some(other) = fighters().find(|other| !has_it(other)) else { continue };
        let entry = root.get("fighters").and_then(|all| all.as_table()?.entry(&owner.key)).expect("he was read there");
        let place = entry.node.get("house_rules").map_or(&entry.place, |node| &node.place);
        let (name, owner, other) = (&rule.name, &owner.key, &other.key);
        if rule.is_for_everyone {
            let remedy = "list it in `house_rules` at the top of the file";
            let why = format!("`{name}` is for everyone or nobody, but {owner} has it and {other} does not: {remedy}");
            root.problems.error(place, why);
        } else if let Some(track) = rule.track_lost_on_victims() {
            let remedy = format!("add `who = \"anyone\"` to the line that reads `me.{track}`");
            let why = format!("`{name}` gives a foe `{track}`, which does nothing to one who lacks the rule: {remedy}");
            root.problems.warn(place, why);
        }
    }
}
