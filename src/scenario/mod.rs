//! From a scenario's text to validated matchups.
//!
//! A [`Draft`] is the document laid over the built-in content. It takes [`Edit`]s, and resolves to a [`Scenario`].

mod document;
mod draft;
mod edit;
pub mod effort;
pub mod expect;
mod fields;
mod include;
pub mod inputs;
mod levels;
mod reach;
mod rewrite;
mod roster;
mod schema;
mod shorthand;
mod tactics;
#[cfg(test)]
mod tests;
mod warnings;

use std::sync::Arc;

pub use draft::Draft;
pub use effort::{MAX_DUELS, MAX_ROUNDS, MAX_SEED};
pub use roster::Entrant;
pub use schema::json_schema;
pub use shorthand::shorthand;
pub use warnings::FighterLines;

use crate::duel::{BySide, Side};
pub use crate::input::Edit;
use crate::input::{Diagnostic, InputError, Keys, Piece, Problems};
use crate::systems::{AnyDuel, Rulings, System};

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
    /// The content that its fighters took.
    used: Vec<Piece>,
    /// Its warnings.
    pub(crate) diagnostics: Vec<Diagnostic>,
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
        self.clone().resolve_with(Problems::default())
    }

    /// A valid scenario under a study's edits. Only the content that its fighters use is read, and it has no warnings.
    pub fn variant(&self, edits: &[Edit]) -> Result<Scenario, InputError> {
        self.edited(edits)?.resolve_with(Problems::brief())
    }

    /// `problems` holds what is already known to be wrong.
    fn resolve_with(self, problems: Problems) -> Result<Scenario, InputError> {
        let root = Keys::new(&self.root, self.form(), &problems);
        let [seed, duels] = ["seed", "duels"].map(|key| root.whole(key).unwrap_or_default() as u64);
        let max_rounds = root.int("max_rounds") as u32;
        let rulings = Rulings::read(root, self.system.rulings);
        let (entrants, pairs) = roster::read(root, self.system, &*(self.system.read)(root, &rulings));
        let matchups: Vec<_> = pairs.into_iter().map(|entrants| Matchup { entrants, max_rounds }).collect();
        Ok(Scenario {
            title: root.text("title").map_or_else(|| self.stem(), str::to_owned),
            seed,
            duels,
            effort: effort::Effort::read(root),
            max_rounds,
            rulings,
            expectations: expect::read(root, &self, &entrants, &matchups),
            entrants,
            matchups,
            used: problems.used(),
            diagnostics: problems.finish()?,
            draft: self,
        })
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
