//! Why a question got no answer.

use std::fmt;

use crate::duel::Rules;
use crate::engine::Limit;
use crate::input::InputError;
use crate::scenario::Matchup;
use crate::systems::with_duel;

/// Why a scenario could not be read or played.
#[derive(Clone, Debug)]
pub enum Error {
    /// The scenario is wrong. The message shows where, and how to mend it.
    Input(InputError),
    /// An engine would pass one of its limits. The message gives a way forward.
    TooLarge(String),
    /// The work was cancelled, or found the memory taken. The matchup itself is not at fault.
    Interrupted(Limit),
}

/// What an engine was asked to do.
#[derive(Clone, Copy)]
pub(super) enum Task {
    BestPlay,
    Solving,
    Sampling,
}

impl Task {
    pub fn failed(self, matchup: &Matchup, limit: Limit) -> Error {
        if matches!(limit, Limit::Crowded | Limit::Stopped) {
            return Error::Interrupted(limit);
        }
        if limit == Limit::Endless {
            return Error::TooLarge(format!(
                "cannot play {matchup}: {limit}; look for a house rule that gives back each attack or action that is spent"
            ));
        }
        let costliest = || with_duel!(matchup.duel(), duel => duel.rules.costliest_rule().map(str::to_owned));
        let why = match matchup.is_duel().then(costliest).flatten() {
            Some(rule) => format!("{limit}, and the house rule that costs most is `{rule}`"),
            None => limit.to_string(),
        };
        Error::TooLarge(match self {
            Task::BestPlay if limit == Limit::Teams => {
                format!("cannot solve best play for {matchup}: {limit}; play \"adaptive\" in place of \"optimal\"")
            }
            Task::Solving if limit == Limit::Teams => {
                format!("cannot solve {matchup} exactly: {limit}; sample it with `duelsim run`")
            }
            Task::BestPlay => format!(
                "cannot solve best play for {matchup}: {why}; lower the levels or the health, or play \"adaptive\" in \
                 place of \"optimal\""
            ),
            Task::Solving => {
                format!("cannot solve {matchup} exactly: {why}; sample it with `duelsim run`, or lower the health")
            }
            Task::Sampling => format!("cannot sample {matchup}: {limit}"),
        })
    }
}

/// An answer, or nothing where the matchup is too large for it.
pub fn if_it_fits<T>(answer: Result<T, Error>) -> Result<Option<T>, Error> {
    match answer {
        Err(Error::TooLarge(_)) => Ok(None),
        answer => answer.map(Some),
    }
}

impl Error {
    /// Only bad input has a place in a file to show.
    pub fn diagnostics(&self) -> InputError {
        match self {
            Error::Input(error) => error.clone(),
            Error::TooLarge(message) => InputError::new(message),
            Error::Interrupted(limit) => InputError::new(format!("the work did not finish: {limit}")),
        }
    }

    /// Whether the caller himself stopped the work.
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Error::Interrupted(Limit::Stopped))
    }
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Error {
        Error::Input(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics().fmt(f)
    }
}
