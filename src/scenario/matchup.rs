//! Entrants, and the matchups in which they meet.

use std::sync::Arc;

use super::Team;
use crate::duel::{BySide, Names, Sheet, Side};
use crate::input::same_name;
use crate::systems::{AnyDuel, Fighter};
use crate::tactic::{Tactic, TacticEntry};

/// One fighter at one level, with his tactic.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: String,
    /// His key in `[fighters]`. It is his name, unless `tactics` made several of him.
    pub key: String,
    pub level: i32,
    pub fighter: Arc<dyn Fighter>,
    pub tactic_name: String,
    /// Only the entries that he can use.
    pub tactic: Tactic,
    /// The actions that he is to do without, under any tactic.
    pub without: Vec<String>,
    /// His list as it was written, for all his levels; `standard` if he plays his best.
    pub list: Arc<Tactic>,
}

impl Entrant {
    pub fn sheet(&self) -> Sheet {
        let entries = match &self.tactic {
            Tactic::List(entries) => entries.iter().map(ToString::to_string).collect(),
            _ => Vec::new(),
        };
        Sheet {
            name: self.name.clone(),
            level: self.level,
            tactic: self.tactic_name.clone(),
            entries,
            ..self.fighter.sheet()
        }
    }

    /// Whether a name means him. His key means each of those that `tactics` made of him.
    pub fn is_called(&self, name: &str) -> bool {
        same_name(&self.name, name) || same_name(&self.key, name)
    }

    /// The same fighter with another tactic.
    pub fn playing(&self, tactic_name: &str, tactic: &Tactic) -> Entrant {
        Entrant {
            tactic_name: tactic_name.to_owned(),
            tactic: usable(tactic, &*self.fighter, self.level, &self.without),
            ..self.clone()
        }
    }
}

/// A tactic less what the fighter cannot do, or is to do `without`.
pub(super) fn usable(tactic: &Tactic, fighter: &dyn Fighter, level: i32, without: &[String]) -> Tactic {
    match tactic {
        Tactic::List(entries) => {
            let spelt_out = entries.iter().filter(|entry| entry.may_apply_at(level)).flat_map(|entry| {
                let names = fighter.meant_by(&entry.name, without);
                names.into_iter().map(|name| TacticEntry { name, ..entry.clone() })
            });
            Tactic::List(spelt_out.collect())
        }
        other => {
            let mut other = other.clone();
            other.without_mut().into_iter().for_each(|already| already.extend_from_slice(without));
            other
        }
    }
}

/// Two teams, each at one level.
#[derive(Clone, Debug)]
pub struct Matchup {
    pub teams: BySide<Arc<Team>>,
    pub max_rounds: u32,
}

impl Matchup {
    /// Whether it is one against one. Any other fight is a crowd's.
    pub fn is_duel(&self) -> bool {
        self.seats() == 2
    }

    pub fn seats(&self) -> usize {
        self.teams.0.iter().map(|team| team.members.len()).sum()
    }

    /// Everyone, by seat.
    pub fn members(&self) -> impl Iterator<Item = &Arc<Entrant>> + Clone {
        self.teams.0.iter().flat_map(|team| &team.members)
    }

    /// The one fighter on this side of a duel.
    pub fn entrant(&self, side: Side) -> &Entrant {
        assert!(self.is_duel(), "{self} is no duel");
        &self.teams[side].members[0]
    }

    pub fn duel(&self) -> AnyDuel {
        let [a, b] = Side::BOTH.map(|side| self.entrant(side));
        let duel =
            a.fighter.duel(&*b.fighter, BySide([&a.tactic, &b.tactic]), BySide([a.level, b.level]), self.max_rounds);
        AnyDuel::new(duel)
    }

    /// The same duel with another entrant on one side.
    pub fn with(&self, side: Side, entrant: Entrant) -> Matchup {
        assert!(self.is_duel(), "{self} is no duel");
        self.with_each(side, |_| entrant.clone())
    }

    /// The same matchup with each member of one side changed.
    pub fn with_each(&self, side: Side, change: impl FnMut(&Entrant) -> Entrant) -> Matchup {
        let mut changed = self.clone();
        changed.teams[side] = Arc::new(self.teams[side].with_each(change));
        changed
    }

    /// What a narration calls each team, and each seat. Those of one name are told apart.
    pub fn names(&self) -> Names {
        let [a, b] = self.teams.0.each_ref().map(|team| team.name.as_str());
        let apart =
            |a: &str, b: &str| if a == b { [format!("{a} A"), format!("{b} B")] } else { [a, b].map(str::to_owned) };
        let all: Vec<&str> = self.members().map(|member| member.name.as_str()).collect();
        let count = |names: &[&str], name: &str| names.iter().filter(|other| **other == name).count();
        let numbered = |(seat, &name): (usize, &&str)| match count(&all, name) {
            1 => name.to_owned(),
            _ => format!("{name} {}", count(&all[..=seat], name)),
        };
        let seats =
            if let [a, b] = all[..] { apart(a, b).into() } else { all.iter().enumerate().map(numbered).collect() };
        Names { teams: BySide(apart(a, b)), seats }
    }
}

impl std::fmt::Display for Matchup {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [a, b] = self.teams.0.each_ref().map(|team| match team.hidden_stage {
            Some(stage) => format!("{} (at level {stage})", team.name),
            None => format!("{} (level {})", team.name, team.level),
        });
        write!(f, "{a} against {b}")
    }
}
