//! A fighter as he enters a scenario.

use std::sync::Arc;

use crate::duel::{ActionName, Sheet};
use crate::input::same_name;
use crate::systems::Fighter;
use crate::tactic::{Part, Tactic, TacticEntry};

/// One fighter at one level, with his tactic.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: String,
    /// His key in `[fighters]`. It is his name, unless `tactics` made several of him.
    pub key: String,
    pub level: i32,
    pub fighter: Arc<dyn Fighter>,
    /// As his [`Sheet`] has them.
    pub raised: Vec<String>,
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
        let mut sheet = Sheet { raised: self.raised.clone(), ..self.fighter.sheet() };
        sheet.facts.extend((!self.without.is_empty()).then(|| ("does without".to_owned(), self.without.join(", "))));
        Sheet { name: self.name.clone(), level: self.level, tactic: self.tactic_name.clone(), entries, ..sheet }
    }

    /// Whether a name means him. His key means each of those that `tactics` made of him.
    pub fn is_called(&self, name: &str) -> bool {
        same_name(&self.name, name) || same_name(&self.key, name)
    }

    /// All that he could choose, but for what he is to do without.
    pub fn actions(&self) -> impl Iterator<Item = &ActionName> {
        self.fighter.actions().iter().filter(|action| !self.without.contains(&action.name))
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
                let meant = |name| fighter.meant_by(name, without).into_iter();
                if entry.mix.is_empty() {
                    return meant(&entry.name).map(|name| TacticEntry { name, ..entry.clone() }).collect();
                }
                let parts = entry.mix.iter().flat_map(|part| meant(&part.name).map(|name| Part { name, ..*part }));
                Vec::from_iter(
                    Some(TacticEntry { mix: parts.collect(), ..entry.clone() }).filter(|it| !it.mix.is_empty()),
                )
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
