//! Standard output and standard error.

use std::io::{ErrorKind, Write, stderr, stdout};

use super::Failure;
use crate::report::text::{plain, plain_lines};

/// Writes to standard output. A reader that has gone away is no failure.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut out = stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::other(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes lines to standard error, with hidden characters spelt out. If that fails, there is nowhere left to say so.
pub fn note(lines: &str) {
    writeln!(stderr(), "{}", plain_lines(lines)).ok();
}

/// Writes a scenario's or a result's warnings to standard error.
pub fn warn(warnings: &[String]) {
    for warning in warnings {
        note(&format!("warning: {}", plain(warning)));
    }
}
