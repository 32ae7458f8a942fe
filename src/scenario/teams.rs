//! The `[teams]` table.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexSet;

use super::roster::{Counted, MAX_FIGHTERS};
use super::{Matchup, Team};
use crate::duel::MAX_TEAM;
use crate::input::{Entry, Keys, Node, Place, Value};

/// One fighter or team through the scenario's levels, or at a level of its own.
pub type Career = Vec<Arc<Team>>;

/// All who can stand on one side of a matchup.
pub struct Cast {
    /// The fighters, and then the teams.
    pub careers: Vec<Career>,
    /// How many of those are fighters.
    pub fighters: usize,
    pub has_teams: bool,
}

/// One item of a team: the fighters that its name stands for, which with `tactics` are several, and how many seats.
struct Share<'a> {
    variants: Vec<&'a Counted>,
    count: usize,
}

pub fn read(root: Keys<'_>, fighters: &[Counted]) -> Cast {
    let alone = |(career, count): &Counted| career.iter().map(|it| Arc::new(Team::of(it, *count))).collect();
    let mut careers: Vec<Career> = fighters.iter().map(alone).collect();
    for entry in root.section("teams").iter().take_while(|_| !root.problems.is_full()) {
        let Some(shares) = shares(entry, root, fighters) else { continue };
        let room = MAX_FIGHTERS + fighters.len() - careers.len();
        let Some(variants) = variants(entry, &shares, room) else {
            let remedy =
                format!("keep them within {MAX_FIGHTERS}, counting each choice among their members' `tactics`");
            root.problems.error(&entry.place, format!("too many teams: {remedy}"));
            break;
        };
        let is_taken = |name: &str| name.trim().is_empty() || careers.iter().any(|other| other[0].is_called(name));
        let taken = variants.iter().map(|it| &it[0].name).chain([&entry.key]).find(|name| is_taken(name));
        match taken {
            Some(name) => {
                let message = format!("a team needs a name that no fighter or other team has: change `{name}`");
                root.problems.error(&entry.place, message);
            }
            None => careers.extend(variants),
        }
    }
    Cast { has_teams: careers.len() > fighters.len(), careers, fighters: fighters.len() }
}

/// The team as it is written, less those of whom there are none. After an error there is no team.
fn shares<'a>(entry: &Entry, root: Keys<'_>, fighters: &'a [Counted]) -> Option<Vec<Share<'a>>> {
    let (team, problems) = (&entry.key, root.problems);
    let share = |name: &str, place: &Place, count: Option<usize>| {
        let variants: Vec<&Counted> = fighters.iter().filter(|(career, _)| career[0].is_called(name)).collect();
        if variants.is_empty() && root.get("teams").and_then(|teams| teams.get(name)).is_some() {
            problems.error(place, format!("`{name}` is a team, and a team holds only fighters: list its members here"));
        } else if variants.is_empty() && name.starts_with(|it: char| it.is_ascii_digit()) {
            problems
                .error(place, format!("unknown fighter `{name}`: to have several, write `{{ Boss = 1, Thug = 4 }}`"));
        } else if variants.is_empty() {
            problems.unknown(place, "fighter", name, fighters.iter().map(|(career, _)| &career[0].name));
        }
        Some(Share { count: count.unwrap_or(variants.first()?.1), variants })
    };
    let shares: Vec<Option<Share<'_>>> = match &entry.node.value {
        Value::Table(_) => {
            let counted = |member: &Entry| {
                let count = member.node.value.as_whole().and_then(|count| usize::try_from(count).ok());
                if count.is_none() {
                    let (name, count) = (&member.key, &member.node);
                    let message =
                        format!("the number of `{name}` must be a whole number from 0 to {MAX_TEAM}, not {count}");
                    problems.error(&member.node.place, message);
                }
                share(&member.key, &member.place, count).filter(|_| count.is_some())
            };
            entry.node.named_entries(problems).iter().map(counted).collect()
        }
        _ => {
            let listed = |item: &Node| {
                if item.as_text().is_none() {
                    let forms = "`[\"Hero\", \"Medic\"]` or `{ Boss = 1, Thug = 4 }`";
                    problems.error(&item.place, format!("{item} is no fighter's name: write a team as {forms}"));
                }
                share(item.as_text()?, &item.place, None)
            };
            entry.node.items().iter().take_while(|_| !problems.is_full()).map(listed).collect()
        }
    };
    let mut shares: Vec<Share<'_>> = shares.into_iter().collect::<Option<_>>()?;
    shares.retain(|share| share.count > 0);
    let fault = match shares.iter().fold(0usize, |sum, share| sum.saturating_add(share.count)) {
        0 => format!("team `{team}` is empty: give it at least one fighter, or remove it"),
        1..=MAX_TEAM => return Some(shares),
        size => format!("team `{team}` has {size} fighters: keep it within {MAX_TEAM}"),
    };
    problems.error(&entry.node.place, fault);
    None
}

/// The team once for each choice among its members' `tactics`, unless that makes more than there is `room` for.
fn variants(entry: &Entry, shares: &[Share<'_>], room: usize) -> Option<Vec<Career>> {
    // A fighter who is listed twice plays one tactic in both seats.
    let key = |share: &Share<'_>| share.variants[0].0[0].key.clone();
    let open = shares.iter().filter(|share| share.variants.len() > 1);
    let open: IndexSet<(String, usize)> = open.map(|share| (key(share), share.variants.len())).collect();
    let count =
        open.iter().try_fold(1usize, |count, (_, choices)| count.checked_mul(*choices)).filter(|&it| it <= room)?;
    let variant = |number: usize| {
        // The last fighter's choice runs fastest.
        let choice = |share: &Share<'_>| {
            let Some(at) = open.get_index_of(&(key(share), share.variants.len())) else { return 0 };
            number / open.iter().skip(at + 1).map(|(_, choices)| choices).product::<usize>() % share.variants.len()
        };
        let members: Vec<_> = shares.iter().map(|share| (&share.variants[choice(share)].0, share.count)).collect();
        let tactic =
            |(key, _): &(String, usize)| Some(members.iter().find(|it| it.0[0].key == *key)?.0[0].tactic_name.as_str());
        let tactics: Vec<&str> = open.iter().filter_map(tactic).collect();
        let name =
            if tactics.is_empty() { entry.key.clone() } else { format!("{} ({})", entry.key, tactics.join(", ")) };
        let longest =
            members.iter().map(|(career, _)| *career).max_by_key(|career| career.len()).expect("it has members");
        let at_step = |step: usize| {
            let seats =
                members.iter().flat_map(|(career, count)| vec![Arc::clone(&career[step % career.len()]); *count]);
            let team = Team::new(&name, &entry.key, seats.collect());
            let hidden_stage = Some(longest[step].level).filter(|&stage| longest.len() > 1 && stage != team.level);
            Arc::new(Team { hidden_stage, ..team })
        };
        (0..longest.len()).map(at_step).collect()
    };
    Some((0..count).map(variant).collect())
}

impl Cast {
    /// Everyone at each of his levels. Where there are teams, a fighter counts only if he has a matchup of his own.
    pub fn contenders(self, matchups: &[Matchup]) -> Vec<Arc<Team>> {
        let fighting: HashSet<&String> = matchups.iter().flat_map(|it| &it.teams.0).map(|team| &team.name).collect();
        let counts =
            |at: usize, career: &Career| !self.has_teams || at >= self.fighters || fighting.contains(&career[0].name);
        self.careers
            .iter()
            .enumerate()
            .filter(|(at, career)| counts(*at, career))
            .flat_map(|(_, career)| career.clone())
            .collect()
    }
}
