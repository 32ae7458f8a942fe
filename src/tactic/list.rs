//! A tactic as data: its entries, and what their conditions can read.

use super::Condition;
use crate::duel::Variable;

/// One line of a priority list: `NAME` or `NAME if CONDITION`.
#[derive(Clone, Debug, PartialEq)]
pub struct TacticEntry {
    /// The action, as its system spells it.
    pub name: String,
    pub condition: Option<Condition<Variable>>,
    /// The condition as it was written.
    pub condition_text: String,
}

/// An entry's part in a mix. A mix is kept as a run of entries, one for each of its names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Share {
    /// Tells this mix from the others of its list.
    pub mix: u16,
    /// Which of the mix's names this is. Of the moves that one name stands for, only the first that applies is drawn.
    pub name: u16,
    pub weight: u32,
}

/// How a fighter decides.
#[derive(Clone, Debug, PartialEq)]
pub enum Tactic {
    List(Vec<TacticEntry>),
    /// Best play, with every action but these.
    Optimal {
        without: Vec<String>,
    },
    /// Nearly the best play, worked out cheaply, likewise.
    Adaptive {
        without: Vec<String>,
    },
    /// Any legal action but these, evenly.
    Random {
        without: Vec<String>,
    },
}

impl Tactic {
    /// Whether a fighter with this tactic might ever choose this action, other than as his fallback.
    pub fn may_choose(&self, name: &str) -> bool {
        match self {
            Tactic::List(entries) => entries.iter().any(|entry| entry.name == name),
            Tactic::Optimal { without } | Tactic::Adaptive { without } | Tactic::Random { without } => {
                !without.iter().any(|other| other == name)
            }
        }
    }

    /// For a tactic that is no list, the actions that it does without.
    pub fn without_mut(&mut self) -> Option<&mut Vec<String>> {
        match self {
            Tactic::List(_) => None,
            Tactic::Optimal { without } | Tactic::Adaptive { without } | Tactic::Random { without } => Some(without),
        }
    }

    /// Whether a condition reads this variable.
    pub fn reads(&self, variable: Variable) -> bool {
        self.conditions().any(|it| it.reads(&|other| other == variable))
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition<Variable>> {
        let entries = if let Tactic::List(entries) = self { &entries[..] } else { &[] };
        entries.iter().filter_map(|entry| entry.condition.as_ref())
    }
}

impl TacticEntry {
    /// Whether its condition is not ruled out by the fighter's level alone.
    pub fn may_apply_at(&self, level: i32) -> bool {
        let at_level = |variable| match variable {
            Variable::Level { foe: false } => Condition::Number(level.into()),
            other => Condition::Variable(other),
        };
        self.condition.as_ref().is_none_or(|condition| condition.substitute(&at_level) != Condition::Number(0))
    }
}

impl std::fmt::Display for TacticEntry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.condition {
            Some(_) => write!(f, "{} if {}", self.name, self.condition_text),
            None => f.write_str(&self.name),
        }
    }
}
