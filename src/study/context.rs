//! What every study works under, and how one can fail.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::duel::Bound;
use crate::engine::{self, BOUNDS, Budget, Engines, Limit};
use crate::input::InputError;
use crate::scenario::Matchup;
use crate::systems::with_duel;

/// Hears how far a study has come. Both hooks do nothing by default.
pub trait Progress: Send + Sync {
    /// A stage of this many steps begins.
    fn begin(&self, _stage: &str, _steps: u64) {}
    fn advance(&self, _steps: u64) {}
}

impl Progress for () {}

pub struct Context {
    pub budget: Budget,
    pub progress: Box<dyn Progress>,
}

impl Default for Context {
    fn default() -> Context {
        Context { budget: Budget::default(), progress: Box::new(()) }
    }
}

impl Context {
    /// A matchup's engines. Best play is solved here, and holds its memory until they are dropped.
    pub fn engines(&self, matchup: &Matchup) -> Result<Arc<dyn Engines>, Error> {
        self.engines_within(matchup, BOUNDS[1])
    }

    pub fn engines_within(&self, matchup: &Matchup, bound: Bound) -> Result<Arc<dyn Engines>, Error> {
        let engines = with_duel!(matchup.duel(), duel => engine::prepare(duel, bound, &self.budget));
        engines.map_err(|limit| {
            let way_forward =
                "lower the levels or the health, or give each fighter a list of moves, such as `advise` finds";
            Error::TooLarge(format!("cannot solve best play for {matchup}: {limit}; {way_forward}"))
        })
    }
}

/// The same for two matchups only if they play alike. It holds within one run of the program.
pub fn fingerprint(matchup: &Matchup) -> u64 {
    let mut hasher = DefaultHasher::new();
    with_duel!(matchup.duel(), duel => duel.hash(&mut hasher));
    hasher.finish()
}

/// The seed of one matchup's duels: it depends on nothing else in the scenario.
pub fn matchup_seed(seed: u64, matchup: &Matchup) -> u64 {
    let [a, b] = &matchup.entrants.0;
    engine::seed_of(seed, &[&a.name, &a.level.to_string(), &b.name, &b.level.to_string()])
}

/// Why a scenario could not be read or played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The scenario is wrong. The message shows where, and how to mend it.
    Input(InputError),
    /// A solver would pass one of its limits. The message gives a way forward.
    TooLarge(String),
}

impl Error {
    pub(crate) fn unsolvable(matchup: &Matchup, limit: &Limit) -> Error {
        Error::TooLarge(format!(
            "cannot solve {matchup} exactly: {limit}; sample it with `duelsim run`, or lower the health"
        ))
    }
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Error {
        Error::TooLarge(format!("cannot play a matchup: {limit}"))
    }
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Error {
        Error::Input(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Input(error) => error.fmt(f),
            Error::TooLarge(message) => write!(f, "error: {message}"),
        }
    }
}

impl std::error::Error for Error {}
