//! Where files come from, and a record of each one that was asked for.

use std::collections::HashMap;
use std::fmt::Debug;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use indexmap::IndexSet;

use super::diagnostic::InputError;
use super::text::read_text;

/// Somewhere that holds files.
pub trait Sources: Debug + Send + Sync {
    /// The path that all the paths to one file have in common, or `None` for what is no plain file, such as a folder.
    fn identity(&self, path: &Path) -> io::Result<Option<PathBuf>>;

    /// The text of a file of at most `max_bytes`.
    fn text(&self, path: &Path, max_bytes: u64) -> Result<String, InputError>;
}

#[derive(Debug)]
struct Disk;

impl Sources for Disk {
    fn identity(&self, path: &Path) -> io::Result<Option<PathBuf>> {
        Ok(Some(fs::canonicalize(path)?).filter(|path| path.is_file()))
    }

    fn text(&self, path: &Path, max_bytes: u64) -> Result<String, InputError> {
        read_text(path, max_bytes)
    }
}

/// Texts by their paths, in which no `.` or `..` is left.
#[derive(Debug)]
struct Memory(HashMap<PathBuf, String>);

impl Sources for Memory {
    fn identity(&self, path: &Path) -> io::Result<Option<PathBuf>> {
        let path = without_dots(path);
        if self.0.contains_key(&path) { Ok(Some(path)) } else { Err(io::ErrorKind::NotFound.into()) }
    }

    fn text(&self, path: &Path, max_bytes: u64) -> Result<String, InputError> {
        let text = self.0.get(&without_dots(path)).filter(|text| text.len() as u64 <= max_bytes);
        text.cloned().ok_or_else(|| InputError::new(format!("{} is missing or too large", path.display())))
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if direct.file_name().is_some() => drop(direct.pop()),
            _ => direct.push(part),
        }
    }
    direct
}

/// Sources that remember what was asked of them. Clones share one record.
#[derive(Clone, Debug)]
pub struct Files {
    sources: Arc<dyn Sources>,
    asked: Arc<Mutex<IndexSet<PathBuf>>>,
}

impl Files {
    pub fn new(sources: impl Sources + 'static) -> Files {
        Files { sources: Arc::new(sources), asked: Arc::default() }
    }

    pub fn disk() -> Files {
        Files::new(Disk)
    }

    /// Only these texts, each under its path.
    pub fn memory(texts: &[(&str, &str)]) -> Files {
        let file = |&(path, text): &(&str, &str)| (without_dots(Path::new(path)), text.to_owned());
        Files::new(Memory(texts.iter().map(file).collect()))
    }

    /// Every file that was read or looked for, also one that is missing or has errors.
    pub fn asked(&self) -> Vec<PathBuf> {
        self.asked.lock().expect("no holder panics").clone().into_iter().collect()
    }

    /// Records a file that will be wanted.
    pub fn note(&self, path: &Path) {
        self.asked.lock().expect("no holder panics").insert(path.to_owned());
    }

    /// As [`Sources::identity`].
    pub fn identity(&self, path: &Path) -> io::Result<Option<PathBuf>> {
        self.note(path);
        self.sources.identity(path)
    }

    pub fn text(&self, path: &Path, max_bytes: u64) -> Result<String, InputError> {
        self.note(path);
        self.sources.text(path, max_bytes)
    }
}
