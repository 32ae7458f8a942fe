//! Writes the files that the workbench has open: the scenario, and the draft of its unsaved edits.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::guard::{STAGING, WriteError, Writer, aside, resolved, uninterrupted};
use crate::study::stored::digest;

/// More than any scenario may have.
const MAX_BYTES: u64 = 2 << 20;

#[derive(Debug, PartialEq)]
pub enum Saved {
    /// The file's new stamp.
    Done(String),
    /// The file is not as it was last seen, and is left alone. This is its stamp now, if it is still there.
    Changed(Option<String>),
}

/// What tells one version of a file from another, or `None` where there is no file.
pub fn stamp(path: &Path) -> io::Result<Option<String>> {
    Ok(contents(path)?.map(|bytes| digest(&bytes)))
}

fn contents(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Ok(found) if !found.is_file() => return Err(io::Error::other("it is no plain file")),
        found => found?,
    };
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

impl Writer {
    /// Replaces a scenario whole, if it still has the [`stamp`] that it was `seen` with. Its line ends and its
    /// permissions stay.
    pub fn save(&self, path: &Path, text: &str, seen: Option<&str>) -> Result<Saved, WriteError> {
        let target = resolved(path);
        let save = || {
            let has_returns = contents(&target)?.is_some_and(|old| old.array_windows().any(|pair| pair == b"\r\n"));
            let text = if has_returns { text.replace('\n', "\r\n") } else { text.to_owned() };
            let _writing = uninterrupted();
            let staged = staged(&target, &text)?;
            staged.as_file().sync_all()?;
            // As late as can be, since other programs take no lock.
            let now = stamp(&target)?;
            if now.as_deref() != seen {
                return Ok(Saved::Changed(now));
            } else if now.is_none() {
                staged.persist_noclobber(&target)?;
            } else {
                let permissions = target.metadata()?.permissions();
                if permissions.readonly() {
                    return Err(io::Error::other("it is read-only; save it under another name"));
                }
                staged.as_file().set_permissions(permissions)?;
                staged.persist(&target)?;
            }
            Ok(Saved::Done(digest(text.as_bytes())))
        };
        save().map_err(|error| WriteError::Io(path.to_owned(), error))
    }

    /// Replaces a draft, or with no text removes it. A link in its place is replaced, and never followed.
    pub fn draft(&self, path: &Path, text: Option<&str>) -> Result<(), WriteError> {
        let _writing = uninterrupted();
        let written = match text {
            Some(text) => staged(path, text).and_then(|staged| Ok(staged.persist(path).map(drop)?)),
            None => {
                fs::remove_file(path).or_else(|error| (error.kind() == ErrorKind::NotFound).then_some(()).ok_or(error))
            }
        };
        written.map_err(|error| WriteError::Io(path.to_owned(), error))
    }

    /// Keeps a draft that cannot be read under another name, and gives the note that says so.
    pub fn set_aside(&self, path: &Path) -> Result<String, WriteError> {
        let (free, note) = aside(path);
        fs::rename(path, free).map(|()| note).map_err(|error| WriteError::Io(path.to_owned(), error))
    }
}

/// A file of this text beside `target`, which is removed unless it is renamed.
pub(super) fn staged(target: &Path, text: &str) -> io::Result<tempfile::NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    let mut staged = tempfile::Builder::new().prefix(STAGING).make_in(folder, |path| File::create_new(path))?;
    staged.as_file_mut().write_all(text.as_bytes())?;
    Ok(staged)
}
