//! Whoever stands on one side of a matchup: a team, or a fighter as a team of one.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Entrant;
use crate::duel::ActionKind;
use crate::input::same_name;
use crate::tactic::Tactic;

/// A team at one level.
#[derive(Clone, Debug)]
pub struct Team {
    pub name: String,
    /// Its key in `[teams]` or `[fighters]`. It is its name, unless `tactics` made several of it.
    pub key: String,
    /// The highest level among its members.
    pub level: i32,
    /// The one of the scenario's `levels` that it stands at, where a member with a level of his own hides that.
    pub hidden_stage: Option<i32>,
    /// By seat. There is at least one.
    pub members: Vec<Arc<Entrant>>,
}

impl Team {
    pub fn new(name: &str, key: &str, members: Vec<Arc<Entrant>>) -> Team {
        let level = members.iter().map(|member| member.level).max().expect("a team has a member");
        Team { name: name.to_owned(), key: key.to_owned(), level, hidden_stage: None, members }
    }

    /// So many of one fighter, under his name.
    pub fn of(entrant: &Arc<Entrant>, count: usize) -> Team {
        Team::new(&entrant.name, &entrant.key, vec![Arc::clone(entrant); count])
    }

    /// What tells it from the same team at the scenario's other levels.
    pub fn stage(&self) -> i32 {
        self.hidden_stage.unwrap_or(self.level)
    }

    /// How many of its seats the fighter of this name has.
    pub fn seats_of(&self, name: &str) -> usize {
        self.members.iter().filter(|member| member.name == name).count()
    }

    /// Whether it is no more than one fighter under his own name.
    pub fn is_a_fighter(&self) -> bool {
        matches!(&self.members[..], [only] if only.name == self.name)
    }

    /// Whether a name means it. Its key means each of those that `tactics` made of it.
    pub fn is_called(&self, name: &str) -> bool {
        same_name(&self.name, name) || same_name(&self.key, name)
    }

    /// Each run of seats that one fighter fills, with its length.
    pub fn runs(&self) -> impl Iterator<Item = (&Arc<Entrant>, usize)> {
        self.members.chunk_by(|one, next| one.name == next.name).map(|run| (&run[0], run.len()))
    }

    /// The same team with each member changed.
    pub fn try_with_each<E>(&self, mut change: impl FnMut(&Entrant) -> Result<Entrant, E>) -> Result<Team, E> {
        let mut members = Vec::with_capacity(self.members.len());
        for (member, count) in self.runs() {
            members.extend(std::iter::repeat_n(Arc::new(change(member)?), count));
        }
        Ok(Team { hidden_stage: self.hidden_stage, ..Team::new(&self.name, &self.key, members) })
    }

    pub fn with_each(&self, mut change: impl FnMut(&Entrant) -> Entrant) -> Team {
        let Ok(team) = self.try_with_each(|member| Ok::<_, std::convert::Infallible>(change(member)));
        team
    }

    /// The attacks that any of its members may make.
    pub fn moves(&self) -> IndexSet<&str> {
        let actions = self.runs().flat_map(|(member, _)| member.actions());
        actions.filter(|action| action.kind == ActionKind::Move).map(|action| action.name.as_str()).collect()
    }

    /// Whether all of it plays `"adaptive"`.
    pub fn adapts(&self) -> bool {
        self.members.iter().all(|member| matches!(member.tactic, Tactic::Adaptive { .. }))
    }

    /// Whether any of it follows a list.
    pub fn is_scripted(&self) -> bool {
        self.members.iter().any(|member| matches!(member.tactic, Tactic::List(_)))
    }
}
