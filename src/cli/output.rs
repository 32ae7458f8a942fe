//! Standard output and standard error.

use std::io::{ErrorKind, Write, stderr, stdout};
use std::path::Path;
use std::process::ExitCode;

use same_file::Handle;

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

/// If `path` is the file that standard output or standard error goes to, writes there, and says that it has.
/// Opened afresh, the file would have two writers, each at a position of his own.
pub fn print_if_named(path: &Path, text: &str) -> Result<bool, Failure> {
    let named = path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let is_named = |stream: std::io::Result<Handle>| named.is_some() && stream.ok() == named;
    if is_named(Handle::stdout()) {
        print(text).map(|()| true)
    } else if is_named(Handle::stderr()) {
        note(text);
        Ok(true)
    } else {
        Ok(false)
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

/// Writes a failure's cause to standard error, unless that has been told already, and gives its exit status.
pub fn fail(failure: Failure) -> ExitCode {
    let message = failure.message();
    if !message.is_empty() {
        note(&message);
    }
    ExitCode::from(failure.status)
}
