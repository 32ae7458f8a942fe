//! A draft, validated.

use std::sync::Arc;

use super::{Draft, Entrant, Matchup, Team, effort, expect, roster, schedule, teams};
use crate::duel::Variable;
use crate::input::{Diagnostic, Edit, InputError, Keys, Piece, Problems};
use crate::systems::{Rulings, System};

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
    /// Whoever can stand on a side, at each of his levels: the fighters who are more than members, and then the teams.
    pub(crate) teams: Vec<Arc<Team>>,
    pub(crate) matchups: Vec<Matchup>,
    pub(crate) expectations: expect::Expectations,
    /// The content that its fighters took.
    pub(super) used: Vec<Piece>,
    /// Its warnings.
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Scenario {
    /// All that its tactics can read, by name.
    pub(crate) fn variables(&self) -> Vec<(String, Variable)> {
        self.system().vocabulary(&self.draft.root).variables().collect()
    }

    /// The section and the name of each piece of content that its fighters took.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.used.iter().map(|&(section, at)| (section, self.draft.root.entries_of(section)[at].key.as_str()))
    }

    pub(crate) fn system(&self) -> &'static System {
        self.draft.system
    }

    /// The scenario's matchups, then those that only its expectations ask about.
    pub(crate) fn expected_matchups(&self) -> impl Iterator<Item = &Matchup> {
        self.matchups.iter().chain(&self.expectations.extra)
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
    pub(super) fn resolve_with(self, problems: Problems) -> Result<Scenario, InputError> {
        let root = Keys::new(&self.root, self.form(), &problems);
        let [seed, duels] = ["seed", "duels"].map(|key| root.whole(key).unwrap_or_default() as u64);
        let max_rounds = root.int("max_rounds") as u32;
        let rulings = Rulings::read(root, self.system.rulings);
        let fighters = roster::read(root, self.system, &*(self.system.read)(root, &rulings));
        let cast = fighters.as_deref().map(|fighters| teams::read(root, fighters));
        let pairs = cast.iter().flat_map(|cast| schedule::matchups(root, cast));
        let matchups: Vec<_> = pairs.map(|teams| Matchup { teams, max_rounds }).collect();
        if problems.is_thorough() {
            matchups.iter().take_while(|_| !problems.is_full()).for_each(|it| schedule::check_shared_rules(root, it));
        }
        let teams = cast.map_or(Vec::new(), |cast| cast.contenders(&matchups));
        Ok(Scenario {
            title: root.text("title").map_or_else(|| self.stem(), str::to_owned),
            seed,
            duels,
            effort: effort::Effort::read(root),
            max_rounds,
            rulings,
            expectations: expect::read(root, &self, &teams, &matchups),
            entrants: fighters.into_iter().flatten().flat_map(|(career, _)| career).collect(),
            teams,
            matchups,
            used: problems.used(),
            diagnostics: problems.finish()?,
            draft: self,
        })
    }
}
