//! Standard output and standard error.

use std::io::{ErrorKind, Write, stderr, stdout};

use super::Failure;

/// Writes to standard output. A reader that has gone away is no failure.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut out = stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure { status: Failure::OTHER, message: format!("error: cannot write to standard output: {error}") })
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn note(line: &str) {
    writeln!(stderr(), "{line}").ok();
}
