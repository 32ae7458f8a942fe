//! Writes a single file, whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::edited::staged;
use super::guard::{WriteError, Writer, aside, resolved, shown, uninterrupted};
use crate::study::stored::digest;

/// This much of a file tells what it is, and holds the whole of any summary.
const HEAD_BYTES: u64 = 1 << 17;
/// It starts a summary's last line, a comment that holds the digest of all before it.
const SEAL: &str = "<!-- duelsim summary ";

/// What a file holds, which decides what it may take the place of.
#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    /// It replaces an earlier one of ours.
    Junit,
    /// It replaces an earlier one of ours, and follows any other text, such as a log's.
    Summary,
    /// It replaces another shard.
    Shard,
    /// It is the user's from then on, and replaces nothing.
    Scenario,
}

/// How new contents get to their path.
#[derive(PartialEq)]
enum Route {
    Create,
    Replace,
    KeepAside,
    /// After a file's own text.
    Append,
    /// To a device or a pipe, or a file that the shell has opened.
    Stream,
}

impl Writer {
    /// Refuses now what [`Writer::file`] would refuse later, and keeps the command's other outputs off this path.
    pub fn reserve(&mut self, path: &Path, kind: FileKind) -> Result<(), WriteError> {
        if self.route(path, kind)? != Route::Stream {
            self.refuse_taken(path)?;
            self.reserved.push(resolved(path));
        }
        Ok(())
    }

    /// Writes a file. It gives a note for the user, if something of his was there.
    pub fn file(&self, path: &Path, kind: FileKind, text: &str) -> Result<Option<String>, WriteError> {
        let route = self.route(path, kind)?;
        let write = || match route {
            Route::Stream => append(path, text).map(|()| None),
            Route::Append => append(path, text)
                .map(|()| Some(format!("{} holds other text, so the summary follows that", shown(path)))),
            _ if kind == FileKind::Summary => put(&resolved(path), &sealed(text), &route),
            _ => put(&resolved(path), text, &route),
        };
        match write() {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(None),
            written => written.map_err(|error| WriteError::Io(path.to_owned(), error)),
        }
    }

    fn route(&self, path: &Path, kind: FileKind) -> Result<Route, WriteError> {
        let failed = |error| WriteError::Io(path.to_owned(), error);
        let other_kind = |wanted| Err(WriteError::OtherKind(path.to_owned(), wanted));
        if self.reads(path) {
            return Err(WriteError::Input(path.to_owned()));
        } else if kind == FileKind::Scenario && path.symlink_metadata().is_ok() {
            return other_kind("a free name for a new scenario");
        }
        // `new/../old` cannot be opened while there is no folder `new`, and yet a write would reach `old`.
        let found = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let target = resolved(path);
                return if target.exists() { self.route(&target, kind) } else { Ok(Route::Create) };
            }
            found => found.map_err(failed)?,
        };
        if found.is_dir() {
            return Err(failed(ErrorKind::IsADirectory.into()));
        } else if !found.is_file() || is_shared_log(path, kind) {
            return Ok(Route::Stream);
        }
        let mut head = Vec::new();
        File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).map_err(failed)?;
        let head = String::from_utf8_lossy(&head);
        let starts_with = |start: &str| head.split_whitespace().take(20).collect::<String>().starts_with(start);
        match kind {
            _ if head.is_empty() => Ok(Route::Replace),
            FileKind::Junit if starts_with(r#"<?xmlversion="1.0"encoding="UTF-8"?><testsuitesname="duelsimcheck""#) => {
                Ok(Route::Replace)
            }
            FileKind::Junit => other_kind("a JUnit file of duelsim's"),
            FileKind::Shard if starts_with(r#"{"format":"#) && head.contains(r#""shard":"#) => Ok(Route::Replace),
            FileKind::Shard | FileKind::Scenario => other_kind("a shard"),
            FileKind::Summary => summary_route(path, &head).map_or_else(|| other_kind("a summary or a log"), Ok),
        }
    }
}

/// Whether others write to this file too: a descriptor that the shell has opened, or the summary of a GitHub step.
fn is_shared_log(path: &Path, kind: FileKind) -> bool {
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start));
    let step_summary = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|_| kind == FileKind::Summary);
    is_descriptor || step_summary.is_some_and(|named| resolved(named.as_ref()) == resolved(path))
}

/// How a summary gets into a file that starts with `head`, if it belongs there at all.
fn summary_route(path: &Path, head: &str) -> Option<Route> {
    let is_untouched = head.rsplit_once(&format!("\n{SEAL}")).is_some_and(|(text, _)| sealed(text) == head);
    // Text after an old verdict would leave that verdict on top.
    let is_banner = |line: &str| ["> ✅ **", "> ❌ **", "> ❔ **"].iter().any(|start| line.starts_with(start));
    let was_a_summary = head.starts_with("# ") && head.lines().take(5).any(is_banner);
    let is_prose = |extension: &std::ffi::OsStr| {
        ["md", "markdown", "txt", "log"].iter().any(|it| extension.eq_ignore_ascii_case(it))
    };
    if is_untouched {
        Some(Route::Replace)
    } else if was_a_summary {
        Some(Route::KeepAside)
    } else {
        (resolved(path).extension().is_none_or(is_prose) && !head.contains('\0')).then_some(Route::Append)
    }
}

fn sealed(summary: &str) -> String {
    format!("{summary}\n{SEAL}{} -->\n", digest(summary.as_bytes()))
}

/// Writes beside `target`, and then renames.
fn put(target: &Path, text: &str, route: &Route) -> io::Result<Option<String>> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    let _writing = uninterrupted();
    let staged = staged(target, text)?;
    let kept = (*route == Route::KeepAside).then(|| aside(target));
    if let Some((free, _)) = &kept {
        fs::rename(target, free)?;
    }
    if *route == Route::Replace { staged.persist(target) } else { staged.persist_noclobber(target) }?;
    Ok(kept.map(|(_, note)| note))
}

/// After a failure, a plain file is cut back to what it held.
fn append(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::options().append(true).open(path)?;
    let found = file.metadata()?;
    if !found.is_file() {
        return file.write_all(text.as_bytes());
    }
    let _writing = uninterrupted();
    let gap = if found.len() > 0 { "\n" } else { "" };
    file.write_all(format!("{gap}{text}").as_bytes()).or_else(|error| file.set_len(found.len()).and(Err(error)))
}
