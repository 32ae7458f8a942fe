//! Two sides that meet.

use std::any::Any;
use std::sync::Arc;

use super::{Entrant, Team};
use crate::duel::{BySide, Fight, Names, Place, Seat, Side};
use crate::systems::{AnyCrowd, AnyDuel, Member};
use crate::tactic::{Crowd, Kind, Tactic};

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

    pub fn has_optimal(&self) -> bool {
        self.members().any(|member| matches!(member.tactic, Tactic::Optimal { .. }))
    }

    /// The one fighter on this side of a duel.
    pub fn entrant(&self, side: Side) -> &Entrant {
        assert!(self.is_duel(), "{self} is no duel");
        &self.teams[side].members[0]
    }

    pub fn duel(&self) -> AnyDuel {
        assert!(self.is_duel(), "{self} is no duel");
        AnyDuel::new(self.duel_of([0, 1].map(Place)))
    }

    /// The [`Duel`](crate::tactic::Duel) that the fighters in these seats would fight alone, in their system's type.
    pub fn duel_of(&self, pair: [Place; 2]) -> Box<dyn Any> {
        let [a, b] = pair.map(|seat| self.members().nth(seat.number()).expect("the seat is taken"));
        a.fighter.duel(&*b.fighter, BySide([&a.tactic, &b.tactic]), BySide([a.level, b.level]), self.max_rounds)
    }

    /// The rules for a fight of more than two.
    pub fn crowd_rules(&self) -> AnyCrowd {
        let [a, b] = self.teams.0.each_ref().map(|team| {
            let members = team.members.iter();
            Vec::from_iter(members.map(|it| Member { fighter: &*it.fighter, tactic: &it.tactic, level: it.level }))
        });
        AnyCrowd::new(BySide([&a, &b]), self.max_rounds)
    }

    /// Those rules, joined to everyone's tactics.
    pub fn crowd<R: Fight<Place>>(&self, rules: R) -> Crowd<R> {
        let kinds = Side::BOTH.into_iter().flat_map(|side| {
            self.teams[side].runs().map(move |(it, count)| Kind { side, tactic: &it.tactic, level: it.level, count })
        });
        Crowd::new(rules, &Vec::from_iter(kinds), self.max_rounds)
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

    /// The same matchup, with all of one side playing `"adaptive"`.
    pub fn adapted(&self, side: Side) -> Matchup {
        self.with_each(side, |member| member.playing("adaptive", &Tactic::Adaptive { without: Vec::new() }))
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
