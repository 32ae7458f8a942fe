//! Which matchups `a`, `b` and `levels` pick, and from whose side.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Claim;
use crate::duel::{BySide, Side};
use crate::input::{Keys, Node, unknown};
use crate::scenario::{Matchup, Team, levels};

/// Who fights in a scenario.
pub struct Cast<'a> {
    /// Each fighter or team by name, from his lowest level up.
    careers: IndexMap<&'a str, Vec<&'a Arc<Team>>>,
    pub matchups: &'a [Matchup],
    max_level: i32,
}

/// What is left out picks everything.
pub struct Selection<'a> {
    pub a: Option<IndexSet<&'a str>>,
    pub b: Option<IndexSet<&'a str>>,
    pub levels: Option<Vec<i32>>,
}

impl<'a> Cast<'a> {
    pub fn new(teams: &'a [Arc<Team>], matchups: &'a [Matchup], max_level: i32) -> Cast<'a> {
        let mut careers: IndexMap<&str, Vec<&Arc<Team>>> = IndexMap::new();
        teams.iter().for_each(|team| careers.entry(&team.name).or_default().push(team));
        careers.values_mut().for_each(|career| career.sort_by_key(|team| team.stage()));
        Cast { careers, matchups, max_level }
    }

    pub fn everyone(&self) -> IndexSet<&'a str> {
        self.careers.keys().copied().collect()
    }

    /// The fighters that a name stands for: several, for one with `tactics`.
    pub fn named(&self, node: &Node, keys: Keys<'_>) -> Vec<&'a str> {
        let Some(name) = node.text("a fighter's name", keys.problems) else { return Vec::new() };
        let meant = self.careers.iter().filter(|(_, career)| career[0].is_called(name));
        let meant: Vec<&str> = meant.map(|(own, _)| *own).collect();
        if meant.is_empty() {
            let has = |team: &&Arc<Team>| team.members.iter().any(|member| member.is_called(name));
            let message = match self.careers.values().map(|career| career[0]).find(has) {
                Some(team) => format!("`{name}` fights only in a team: name that, as in `{}`", team.key),
                None => unknown("fighter", name, self.careers.keys()),
            };
            keys.problems.error(&node.place, message);
        }
        meant
    }

    pub fn selection(&self, keys: Keys<'_>) -> Selection<'a> {
        let group = |key| Some(keys.get(key)?.items().iter().flat_map(|node| self.named(node, keys)).collect());
        let levels = keys.get("levels").map(|node| levels::read(node, self.max_level, keys.problems));
        Selection { a: group("a"), b: group("b"), levels }
    }

    /// Whether a selection picks a matchup as seen from `side`.
    pub fn picks(&self, selection: &Selection<'_>, matchup: &Matchup, side: Side) -> bool {
        let (own, foe) = (&matchup.teams[side], &matchup.teams[side.foe()]);
        // Against a fighter who keeps a level of his own, the level that counts is the one that runs.
        let runs = |team: &Team| self.careers[team.name.as_str()].len() > 1;
        let level = || if runs(foe) && !runs(own) { foe.stage() } else { own.stage() };
        has(&selection.a, &own.name) && has(&selection.b, &foe.name) && selection.has_level(level())
    }

    /// A claim on each of the scenario's matchups that is picked.
    pub fn claims(&self, selection: &Selection<'_>) -> Vec<Claim> {
        let is_sided = selection.a.is_some() || selection.b.is_some();
        let mut claims = Vec::new();
        for (index, matchup) in self.matchups.iter().enumerate() {
            let is_mirror = matchup.teams[Side::A].name == matchup.teams[Side::B].name;
            let sides = Side::BOTH.into_iter().filter(|&side| side == Side::A || (is_sided && !is_mirror));
            let picked = sides.filter(|&side| self.picks(selection, matchup, side));
            claims.extend(picked.map(|side| Claim::on(index, side)));
        }
        claims
    }

    /// A claim on each picked fighter at each of his levels, against all of his picked foes together.
    pub fn against_the_field(&self, selection: &Selection<'_>) -> Vec<Claim> {
        let mut claims: IndexMap<(&str, i32), Claim> = IndexMap::new();
        for (index, matchup) in self.matchups.iter().enumerate() {
            for side in Side::BOTH.into_iter().filter(|&side| self.picks(selection, matchup, side)) {
                let own = &matchup.teams[side];
                if own.name != matchup.teams[side.foe()].name {
                    let claim = claims.entry((&own.name, own.stage()));
                    claim.and_modify(|claim| claim.others.push((index, side))).or_insert(Claim::on(index, side));
                }
            }
        }
        claims.into_values().collect()
    }

    /// For each level that a picked fighter gains, his matchups after and before it against one foe: each `b`
    /// at the level before, or with no `b` his former self.
    pub fn gains(&self, selection: &Selection<'_>, max_rounds: u32) -> impl Iterator<Item = [Matchup; 2]> {
        let careers = self.careers.iter().filter(|(name, _)| has(&selection.a, name));
        let steps =
            careers.flat_map(|(_, career)| career.windows(2)).filter(|step| selection.has_level(step[1].stage()));
        steps.flat_map(move |step| {
            let foe_then = |name: &&str| {
                let career = &self.careers[name];
                *career.iter().find(|foe| foe.stage() == step[0].stage()).unwrap_or(&career[0])
            };
            let foes = selection.b.as_ref().map_or_else(|| vec![step[0]], |names| names.iter().map(foe_then).collect());
            foes.into_iter().map(move |foe| {
                [step[1], step[0]].map(|own| Matchup { teams: BySide([own, foe].map(Arc::clone)), max_rounds })
            })
        })
    }
}

impl Selection<'_> {
    fn has_level(&self, level: i32) -> bool {
        self.levels.as_ref().is_none_or(|levels| levels.contains(&level))
    }
}

fn has(group: &Option<IndexSet<&str>>, name: &str) -> bool {
    group.as_ref().is_none_or(|names| names.contains(name))
}
