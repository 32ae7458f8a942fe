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

/// By each foe's name, the matchup with him and one's own side in it.
type Foes<'a> = IndexMap<&'a str, (usize, Side)>;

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

    /// Whether a team goes through the scenario's levels, and does not keep one of its own.
    fn runs(&self, team: &Team) -> bool {
        self.careers[team.name.as_str()].len() > 1
    }

    /// Whether a selection picks a matchup as seen from `side`.
    fn picks(&self, selection: &Selection<'_>, matchup: &Matchup, side: Side) -> bool {
        let (own, foe) = (&matchup.teams[side], &matchup.teams[side.foe()]);
        // The level that counts is the one that runs. If neither does, either will do.
        let counts =
            |team: &Team, other: &Team| (self.runs(team) || !self.runs(other)) && selection.has_level(team.stage());
        selection.names(matchup, side) && (counts(own, foe) || (!self.runs(own) && counts(foe, own)))
    }

    /// The same for one seat of a claim. A fixed fighter's own level stands for all at which he meets the field.
    pub fn picks_in(&self, selection: &Selection<'_>, claim: &Claim, matchup: &Matchup, side: Side) -> bool {
        let Some(stage) = claim.stage else { return self.picks(selection, matchup, side) };
        let own = Some(matchup.teams[side].stage()).filter(|own| !self.stages().contains(own));
        selection.names(matchup, side) && [stage].into_iter().chain(own).any(|level| selection.has_level(level))
    }

    /// The scenario's levels, if anyone goes through them.
    fn stages(&self) -> Vec<i32> {
        self.careers.values().find(|career| career.len() > 1).into_iter().flatten().map(|team| team.stage()).collect()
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

    /// A claim on each picked fighter at each level, against all of his picked foes together. As in a report's standings,
    /// each foe counts once, and two fixed levels meet at every level.
    pub fn against_the_field(&self, selection: &Selection<'_>) -> Vec<Claim> {
        let picked = Vec::from_iter(self.stages().into_iter().filter(|&stage| selection.has_level(stage)));
        let mut all: IndexMap<(&str, i32), Foes<'_>> = IndexMap::new();
        for (index, matchup) in self.matchups.iter().enumerate() {
            for side in Side::BOTH.into_iter().filter(|&side| selection.names(matchup, side)) {
                let (own, foe) = (&matchup.teams[side], &matchup.teams[side.foe()]);
                let stages = match [own, foe].into_iter().find(|team| self.runs(team)) {
                    None if !picked.is_empty() => picked.clone(),
                    team => vec![team.unwrap_or(own).stage()],
                };
                for stage in stages.into_iter().filter(|&stage| own.name != foe.name && selection.has_level(stage)) {
                    all.entry((&own.name, stage)).or_default().entry(&foe.name).or_insert((index, side));
                }
            }
        }
        let claim = |((name, stage), foes): ((&str, i32), Foes<'_>)| {
            let mut seats = foes.into_values();
            let (index, side) = seats.next().expect("an entry is made for a seat");
            let is_fixed = !picked.is_empty() && self.careers[name].len() == 1;
            Claim { others: seats.collect(), stage: is_fixed.then_some(stage), ..Claim::on(index, side) }
        };
        all.into_iter().map(claim).collect()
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
    /// Whether it names the two sides, as seen from `side`.
    fn names(&self, matchup: &Matchup, side: Side) -> bool {
        has(&self.a, &matchup.teams[side].name) && has(&self.b, &matchup.teams[side.foe()].name)
    }

    fn has_level(&self, level: i32) -> bool {
        self.levels.as_ref().is_none_or(|levels| levels.contains(&level))
    }
}

fn has(group: &Option<IndexSet<&str>>, name: &str) -> bool {
    group.as_ref().is_none_or(|names| names.contains(name))
}
