//! From a scenario's text to validated matchups.
//!
//! A [`Draft`] is the document laid over the built-in content. It takes [`Edit`]s, and resolves to a [`Scenario`].

mod document;
mod draft;
mod edit;
pub mod effort;
pub mod expect;
mod include;
mod inputs;
mod levels;
mod roster;
mod schema;
mod shorthand;
mod tactics;
#[cfg(test)]
mod tests;
mod warnings;

use std::sync::Arc;

pub use draft::Draft;
pub use roster::Entrant;
pub use schema::json_schema;
pub use shorthand::shorthand;
pub use warnings::FighterLines;

use crate::duel::{BySide, Side};
pub use crate::input::Edit;
use crate::input::{Diagnostic, InputError, Keys, Problems};
use crate::systems::{AnyDuel, Rulings, System};

pub const MAX_DUELS: u64 = 1_000_000_000_000;
/// The largest whole number of TOML.
pub const MAX_SEED: u64 = i64::MAX as u64;
pub const MAX_ROUNDS: i32 = 10_000;

/// A scenario that is known to be valid.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) draft: Draft,
    pub(crate) title: String,
    pub(crate) seed: u64,
    /// For each matchup.
    pub(crate) duels: u64,
    pub(crate) effort: effort::Effort,
    pub(crate) max_rounds: u32,
    pub(crate) rulings: Rulings,
    /// Each fighter at each of his levels, in file order.
    pub(crate) entrants: Vec<Arc<Entrant>>,
    pub(crate) matchups: Vec<Matchup>,
    pub(crate) expectations: expect::Expectations,
    /// Its warnings.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// As [`Scenario::warning_lines`] gives them.
    pub(crate) warnings: Vec<String>,
}

/// Two fighters, each at one level.
#[derive(Clone, Debug)]
pub struct Matchup {
    pub entrants: BySide<Arc<Entrant>>,
    pub max_rounds: u32,
}

impl Scenario {
    pub(crate) fn system(&self) -> &'static System {
        self.draft.system
    }

    /// Its warnings, as a terminal shows them and a result records them.
    pub(crate) fn warning_lines(&self) -> Vec<String> {
        self.diagnostics.iter().map(Diagnostic::to_string).collect()
    }
}

impl Draft {
    /// Validates everything, and reports all the errors at once.
    pub fn resolve(&self) -> Result<Scenario, InputError> {
        self.resolve_after(Problems::default())
    }

    /// `problems` holds what is already known to be wrong.
    fn resolve_after(&self, problems: Problems) -> Result<Scenario, InputError> {
        let root =
            Keys::new(&self.root, &[&document::SETTINGS, document::TABLES, self.system.sections].concat(), &problems);
        let whole = |key: &str, low: i64, high: i64| Some(root.get(key)?.whole(key, low..=high, &problems)? as u64);
        let max_rounds = root.int("max_rounds", 1..=MAX_ROUNDS).unwrap_or(100) as u32;
        let rulings = Rulings::read(root, self.system.rulings);
        let book = (self.system.read)(root, &rulings);
        let (entrants, pairs) = roster::read(root, self.system, &*book);
        let matchups: Vec<_> = pairs.into_iter().map(|entrants| Matchup { entrants, max_rounds }).collect();
        let scenario = Scenario {
            draft: self.clone(),
            title: root.text("title").map_or_else(|| self.stem(), str::to_owned),
            seed: whole("seed", 0, MAX_SEED as i64).unwrap_or(1),
            duels: whole("duels", 1, MAX_DUELS as i64).unwrap_or(100_000),
            effort: effort::Effort::read(root),
            max_rounds,
            rulings,
            expectations: expect::read(root, self, &entrants, &matchups),
            entrants,
            matchups,
            diagnostics: problems.finish()?,
            warnings: Vec::new(),
        };
        Ok(Scenario { warnings: scenario.warning_lines(), ..scenario })
    }
}

impl Matchup {
    pub fn duel(&self) -> AnyDuel {
        let [a, b] = &self.entrants.0;
        a.fighter.duel(&*b.fighter, BySide([&a.tactic, &b.tactic]), BySide([a.level, b.level]), self.max_rounds)
    }

    /// The same matchup with another entrant on one side.
    pub fn with(&self, side: Side, entrant: Entrant) -> Matchup {
        let mut changed = self.clone();
        changed.entrants[side] = Arc::new(entrant);
        changed
    }
}

impl std::fmt::Display for Matchup {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [a, b] = &self.entrants.0;
        write!(f, "{} (level {}) against {} (level {})", a.name, a.level, b.name, b.level)
    }
}
