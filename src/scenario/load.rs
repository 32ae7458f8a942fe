//! From a scenario's file or text to its draft.

use std::path::Path;

use super::document::{MAX_FILE_BYTES, document};
use super::include::Layers;
use super::{Draft, fields};
use crate::input::{Files, InputError, Keys, Node, Problems};
use crate::systems::{SYSTEMS, System};

impl Draft {
    pub fn load(path: &Path) -> Result<Draft, InputError> {
        Draft::load_from(&Files::disk(), path)
    }

    /// `files` records all that is asked of it, also where this ends in an error.
    pub fn load_from(files: &Files, path: &Path) -> Result<Draft, InputError> {
        let text = files.text(path, MAX_FILE_BYTES)?;
        Draft::read(&path.display().to_string(), &text, Some(path), files)
    }

    /// `name` is what messages call the text. It is in no folder, so it can name no other file.
    pub fn parse(name: &str, text: &str) -> Result<Draft, InputError> {
        Draft::read(name, text, None, &Files::memory(&[]))
    }

    pub(super) fn read(name: &str, text: &str, path: Option<&Path>, files: &Files) -> Result<Draft, InputError> {
        refuse_other_files(name, text)?;
        let problems = Problems::default();
        let draft = document(name, text, &problems).and_then(|document| {
            let system = system_of(&document, &problems);
            let root = Layers::new(system, &problems, files).under(document, path)?;
            Some(Draft { name: name.to_owned(), system, root, files: files.clone(), taken_from: None })
        });
        match draft {
            // The rest of its errors come in the same go.
            Some(draft) if problems.has_errors() => draft.clone().resolve_with(problems).map(|_| draft),
            Some(draft) => Ok(draft),
            None => Err(problems.finish().expect_err("a draft is lost only to an error")),
        }
    }
}

fn refuse_other_files(name: &str, text: &str) -> Result<(), InputError> {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let what = match first {
        None => "is empty: `duelsim init` writes a scenario to start from",
        Some(line) if line.starts_with('{') && text.contains("\"format\"") => {
            "is a JSON result, not a scenario: give the TOML file that it came from, or use `duelsim diff` or `merge`"
        }
        Some(line) if line.starts_with('{') => {
            "is JSON, and a scenario is TOML: `duelsim init` writes one to start from"
        }
        Some(_) => return Ok(()),
    };
    Err(InputError::new(format!("{name} {what}")))
}

/// After an error it is the system that knows the most of the file's keys, so that the rest can still be judged.
fn system_of(document: &Node, problems: &Problems) -> &'static System {
    let keys = Keys { node: document, form: &fields::HEAD, problems };
    let fighters = document.entries_of("fighters").iter().map(|entry| &entry.node);
    let used = fighters.chain(document.get("defaults")).flat_map(Node::entries);
    let knows =
        |system: &&System| used.clone().filter(|entry| (system.fighter_form)().field(&entry.key).is_some()).count();
    // With no key to go by it is the last, whose fighters need none.
    let likeliest = || SYSTEMS.into_iter().max_by_key(knows).expect("there are systems");
    if keys.get("system").is_none() {
        keys.require("system", &format!("\"{}\"", likeliest().name));
    }
    let named = keys.get("system").and_then(|node| node.one_of("system", SYSTEMS.map(|it| it.name), problems));
    named.map_or_else(likeliest, |at| SYSTEMS[at])
}
