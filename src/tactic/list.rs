//! A tactic as data: its entries, and what their conditions can read.

use super::Condition;
use crate::duel::Variable;

/// One line of a priority list: `NAME` or `NAME if CONDITION`, or a mix.
#[derive(Clone, Debug, PartialEq)]
pub struct TacticEntry {
    /// The action, as its system spells it.
    pub name: String,
    pub condition: Option<Condition<Variable>>,
    /// The condition as it was written.
    pub condition_text: String,
    /// For a mix, what it draws from. Its `name` is then only a word for messages.
    pub mix: Vec<Part>,
}

/// One name of a mix.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub name: String,
    /// In parts of [`Part::UNIT`].
    pub weight: u32,
    /// Its place in the mix as that was written. Of the moves that one name stands for, only the first that applies is drawn.
    pub place: u16,
}

impl Part {
    /// A weight of 1.
    pub const UNIT: u32 = 1000;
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
            Tactic::List(entries) => entries.iter().flat_map(TacticEntry::names).any(|other| other == name),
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

    pub fn conditions(&self) -> impl Iterator<Item = &Condition<Variable>> {
        let entries = if let Tactic::List(entries) = self { &entries[..] } else { &[] };
        entries.iter().filter_map(|entry| entry.condition.as_ref())
    }
}

impl TacticEntry {
    /// The actions that it names.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.mix.is_empty().then_some(&self.name).into_iter().chain(self.mix.iter().map(|part| &part.name))
    }

    /// Whether its condition is not ruled out by the fighter's level alone.
    pub fn may_apply_at(&self, level: i32) -> bool {
        let at_level = |variable| match variable {
            Variable::Level { foe: false } => Condition::Number(level.into()),
            other => Condition::Variable(other),
        };
        self.condition.as_ref().is_none_or(|condition| condition.substitute(&at_level) != Condition::Number(0))
    }
}

/// A mix is shown as the table that a scenario would write.
impl std::fmt::Display for TacticEntry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if !self.mix.is_empty() {
            let part = |alike: &[Part]| {
                let names: Vec<&str> = alike.iter().map(|part| part.name.as_str()).collect();
                let weight = f64::from(alike[0].weight) / f64::from(Part::UNIT);
                format!("{} = {weight}", toml_edit::Key::new(names.join(" or ")))
            };
            let parts: Vec<String> = self.mix.chunk_by(|x, y| x.place == y.place).map(part).collect();
            let condition =
                self.condition.as_ref().map(|_| format!(", if = {}", toml_edit::Value::from(&self.condition_text)));
            return write!(f, "{{ mix = {{ {} }}{} }}", parts.join(", "), condition.unwrap_or_default());
        }
        match self.condition {
            Some(_) => write!(f, "{} if {}", self.name, self.condition_text),
            None => f.write_str(&self.name),
        }
    }
}
