//! From the files and folders on a command line to the files that they stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Failure;
use crate::input::{Node, read_text};

#[derive(Default)]
pub struct Found {
    /// In order, each once. A folder that gives nothing stands here itself, with the reason.
    pub files: Vec<(PathBuf, Option<Failure>)>,
    /// TOML of some other kind, such as a team's rules to include.
    pub skipped: Vec<PathBuf>,
}

pub fn scenarios(paths: &[PathBuf]) -> Found {
    let (mut found, mut seen) = (Found::default(), HashSet::new());
    for path in paths {
        let mut files = vec![path.clone()];
        if path.is_dir() {
            let listed = within(path, "toml").map(|all| all.into_iter().partition(|file| may_be_scenario(file)));
            match listed {
                Ok((scenarios, others)) if !Vec::is_empty(&scenarios) => {
                    files = scenarios;
                    found.skipped.extend(others);
                }
                listed => {
                    let empty = || Failure::bad_input(format!("{} holds no scenario: add one", path.display()));
                    found.files.push((path.clone(), Some(listed.err().unwrap_or_else(empty))));
                    continue;
                }
            }
        }
        files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
        found.files.extend(files.into_iter().map(|file| (file, None)));
    }
    found
}

/// A file that cannot be read may be a broken one, which must be reported.
fn may_be_scenario(file: &Path) -> bool {
    let Ok(document) = read_text(file, 1 << 20).and_then(|text| Node::parse("", &text)) else { return true };
    document.entries().is_empty()
        || ["title", "fighters", "expect", "levels"].iter().any(|key| document.get(key).is_some())
}

/// The files of one extension in a folder and below it, in order of name. Hidden ones and linked folders are left out.
pub fn within(folder: &Path, extension: &str) -> Result<Vec<PathBuf>, Failure> {
    let unreadable = |error: io::Error| Failure::bad_input(format!("cannot read {}: {error}", folder.display()));
    let mut entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(unreadable)?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut files = Vec::new();
    for entry in entries {
        let path = entry.path();
        if entry.file_type().map_err(unreadable)?.is_dir() {
            files.extend(within(&path, extension)?);
        } else if path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)) {
            files.push(path);
        }
    }
    Ok(files)
}
