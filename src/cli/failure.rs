//! Why a command did not end with status 0.

use std::fmt::Display;

use crate::evaluator::Error;
use crate::input::InputError;
use crate::report::writer::WriteError;

pub struct Failure {
    pub status: u8,
    /// None where it has been told already.
    cause: Option<InputError>,
}

impl Failure {
    pub const FAILED: u8 = 1;
    pub const BAD_INPUT: u8 = 2;
    pub const UNDECIDED: u8 = 3;
    pub const OTHER: u8 = 4;
    /// As shells report an interrupt.
    pub const INTERRUPTED: u8 = 130;

    pub fn bad_input(message: impl Display) -> Failure {
        InputError::new(message).into()
    }

    pub fn other(message: impl Display) -> Failure {
        Failure { status: Failure::OTHER, cause: Some(InputError::new(message)) }
    }

    /// An exit status whose cause has been told already.
    pub fn silent(status: u8) -> Result<(), Failure> {
        if status == 0 { Ok(()) } else { Err(Failure { status, cause: None }) }
    }

    /// Whether `--watch` has cancelled the work, which is then to leave no trace.
    pub fn is_cancelled(&self) -> bool {
        self.status == Failure::INTERRUPTED
    }

    /// Every error, with its line.
    pub fn message(&self) -> String {
        self.cause.as_ref().map(InputError::to_string).unwrap_or_default()
    }

    /// The first error's own words, for a table of files.
    pub fn headline(&self) -> &str {
        self.cause.as_ref().map_or("", InputError::message)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let status = match error {
            Error::Input(_) => Failure::BAD_INPUT,
            _ if error.is_cancelled() => Failure::INTERRUPTED,
            _ => Failure::OTHER,
        };
        Failure { status, cause: Some(error.diagnostics()) }
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Failure {
        Error::Input(error).into()
    }
}

impl From<WriteError> for Failure {
    fn from(error: WriteError) -> Failure {
        match error {
            WriteError::Input(_) | WriteError::Twice(_) | WriteError::OtherKind(..) => Failure::bad_input(error),
            WriteError::InTheWay(_) | WriteError::Io(..) => Failure::other(error),
        }
    }
}
