//! The scenario's file, the draft of its unsaved edits, and the folder outside which nothing is read or written.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::evaluator::lock;
use crate::input::{Files, InputError, Sources, read_text};
use crate::report::writer::{Saved, Writer, resolved, stamp};
use crate::scenario::Draft;

const MAX_TEXT_BYTES: u64 = 1 << 20;
const MAX_DRAFT_BYTES: u64 = 16 << 20;
/// What a scenario is called until it is saved.
const UNTITLED: &str = "untitled.toml";

pub struct Folder {
    /// With every link followed.
    root: PathBuf,
    desk: Mutex<Desk>,
}

#[derive(Default)]
struct Desk {
    /// The scenario's name in the folder, once it has one.
    file: Option<String>,
    /// The tab that opened the scenario last. Only it may write the draft, lest one tab's edits replace another's.
    tab: String,
}

#[derive(Deserialize)]
pub struct Opening {
    tab: String,
}

#[derive(Deserialize)]
pub struct Keeping {
    tab: String,
    /// Whatever the page needs to go on where it left off. With none, nothing is unsaved.
    draft: Option<Value>,
}

#[derive(Deserialize)]
pub struct Saving {
    tab: String,
    name: String,
    text: String,
    /// That of the file which this text may replace.
    stamp: Option<String>,
}

impl Desk {
    fn draft_name(&self) -> String {
        // A scenario with no name must not take the draft of a file that is called as it is.
        self.file.as_ref().map_or_else(|| ".duelsim-draft".to_owned(), |file| format!(".{file}.duelsim-draft"))
    }
}

impl Folder {
    /// That of a file which can be read, or with none the current one.
    pub fn of(file: Option<&Path>) -> Result<Folder, InputError> {
        let Some(file) = file else { return Ok(Folder { root: resolved(Path::new("")), desk: Mutex::default() }) };
        if file.exists() && !file.is_file() {
            return Err(InputError::new(format!("{} is no plain file: name a scenario", file.display())));
        }
        read_text(file, MAX_TEXT_BYTES)?;
        let name = file.file_name().and_then(|name| name.to_str()).map(str::to_owned);
        let name = name.ok_or_else(|| InputError::new("the file's name is not Unicode: rename it"))?;
        let desk = Mutex::new(Desk { file: Some(name), ..Desk::default() });
        Ok(Folder { root: resolved(file.parent().unwrap_or(file)), desk })
    }

    pub(super) fn name(&self) -> String {
        lock(&self.desk).file.clone().unwrap_or_else(|| UNTITLED.to_owned())
    }

    /// A text as it would be read if it were saved.
    pub(super) fn draft(&self, text: &str) -> Result<Draft, InputError> {
        let name = PathBuf::from(self.name());
        let sources = Confined { root: self.root.clone(), name: name.clone(), text: text.to_owned() };
        Draft::load_from(&Files::new(sources), &name)
    }

    /// The file as it is now. Its stamp is taken first, so that a change between the two readings is seen later.
    pub(super) fn disk(&self) -> Result<Value, InputError> {
        let Some(name) = lock(&self.desk).file.clone() else { return Ok(json!({})) };
        let path = self.root.join(&name);
        let stamp = stamp(&path).ok().flatten();
        let text = stamp.as_ref().and_then(|_| read_text(&path, MAX_TEXT_BYTES).ok());
        Ok(json!({ "name": name, "stamp": stamp, "text": text }))
    }

    pub(super) fn open(&self, asked: Opening) -> Result<Value, InputError> {
        let disk = self.disk()?;
        let mut desk = lock(&self.desk);
        desk.tab = asked.tab;
        let path = self.root.join(desk.draft_name());
        let Ok(found) = path.symlink_metadata() else { return Ok(json!({ "disk": disk })) };
        let text = found.is_file().then(|| read_text(&path, MAX_DRAFT_BYTES).ok()).flatten();
        let draft = text.and_then(|text| serde_json::from_str::<Value>(&text).ok()).filter(|it| it["text"].is_string());
        let note =
            draft.is_none().then(|| Writer::default().set_aside(&path).unwrap_or_else(|error| error.to_string()));
        Ok(json!({ "disk": disk, "draft": draft, "note": note }))
    }

    pub(super) fn keep(&self, asked: Keeping) -> Result<Value, InputError> {
        let desk = lock(&self.desk);
        if desk.tab != asked.tab {
            return Ok(json!({ "is_elsewhere": true }));
        }
        let text = asked.draft.map(|draft| draft.to_string());
        Writer::default().draft(&self.root.join(desk.draft_name()), text.as_deref()).map_err(InputError::new)?;
        Ok(json!({}))
    }

    /// Under a new name, that file is the scenario from then on.
    pub(super) fn save(&self, Saving { tab, name, text, stamp }: Saving) -> Result<Value, InputError> {
        let (mut desk, path) = (lock(&self.desk), self.root.join(&name));
        let is_new = desk.file.as_ref() != Some(&name);
        let is_plain = !name.starts_with('.') && !name.contains(|it: char| it.is_control() || "/\\:".contains(it));
        if desk.tab != tab {
            return Ok(json!({ "is_elsewhere": true }));
        } else if is_new && !(is_plain && name.ends_with(".toml") && resolved(&path).starts_with(&self.root)) {
            return Err(InputError::new(
                "the workbench saves only in the scenario's folder: give a plain name, such as `my-game.toml`",
            ));
        } else if text.len() as u64 > MAX_TEXT_BYTES {
            return Err(too_large(&path));
        }
        match Writer::default().save(&path, &text, stamp.as_deref()).map_err(InputError::new)? {
            Saved::Changed(stamp) => Ok(json!({ "is_changed": true, "stamp": stamp })),
            Saved::Done(stamp) if is_new => {
                Writer::default().draft(&self.root.join(desk.draft_name()), None).ok();
                desk.file = Some(name);
                // A draft under the new name holds edits from another day.
                let other = self.root.join(desk.draft_name());
                other.exists().then(|| Writer::default().set_aside(&other));
                Ok(json!({ "stamp": stamp }))
            }
            Saved::Done(stamp) => Ok(json!({ "stamp": stamp })),
        }
    }
}

fn too_large(path: &Path) -> InputError {
    let name = path.file_name().unwrap_or_default().display();
    InputError::new(format!("{name} is too large: keep it within {} MB", MAX_TEXT_BYTES >> 20))
}

/// The files within a folder, with one text in place of the scenario's file. Paths are from that folder.
#[derive(Debug)]
struct Confined {
    root: PathBuf,
    name: PathBuf,
    text: String,
}

impl Confined {
    /// What lies outside is refused alike whether it exists or not.
    fn within(&self, path: &Path) -> io::Result<PathBuf> {
        let target = resolved(&self.root.join(path));
        let refusal = || io::Error::other("the workbench reads only within the scenario's folder, so copy it there");
        if target.starts_with(&self.root) { target.canonicalize() } else { Err(refusal()) }
    }
}

impl Sources for Confined {
    fn identity(&self, path: &Path) -> io::Result<Option<PathBuf>> {
        if path == self.name {
            return Ok(Some(self.root.join(path)));
        }
        Ok(Some(self.within(path)?).filter(|target| target.is_file()))
    }

    fn text(&self, path: &Path, max_bytes: u64) -> Result<String, InputError> {
        if path == self.name {
            return (self.text.len() as u64 <= max_bytes).then(|| self.text.clone()).ok_or_else(|| too_large(path));
        }
        let target =
            self.within(path).map_err(|error| InputError::new(format!("cannot read {}: {error}", path.display())))?;
        read_text(&target, max_bytes)
    }
}
