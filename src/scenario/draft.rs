//! A scenario's document, laid over what it includes and its system's built-in content.

use std::path::{Path, PathBuf};

use super::include::Layers;
use crate::input::{Entry, InputError, Keys, Node, Problems, Value, read_text, same_name};
use crate::systems::{SYSTEMS, System};

/// For a scenario, and for all the files that it includes together.
pub(super) const MAX_FILE_BYTES: u64 = 1 << 20;

/// The top-level keys that are no tables, and so belong to whichever table's heading they are typed under.
pub(super) const SETTINGS: [&str; 11] = [
    "title",
    "system",
    "include",
    "seed",
    "duels",
    "precision",
    "confidence",
    "max_duels",
    "max_rounds",
    "levels",
    "matchups",
];

/// A scenario that has yet to be validated.
#[derive(Clone, Debug)]
pub struct Draft {
    /// The file's name, as the user gave it.
    pub name: String,
    pub system: &'static System,
    /// The built-in content, patched by the included files, by the file itself and then by any edits.
    pub root: Node,
}

impl Draft {
    pub fn load(path: &Path) -> Result<Draft, InputError> {
        Draft::load_noting(path, &mut Vec::new())
    }

    /// `included` gains each file that was asked for, also after an error.
    pub(super) fn load_noting(path: &Path, included: &mut Vec<PathBuf>) -> Result<Draft, InputError> {
        Draft::read(&path.display().to_string(), &read_text(path, MAX_FILE_BYTES)?, Some(path), included)
    }

    /// `name` is what messages call the text. It is in no folder, so it can include nothing.
    pub fn parse(name: &str, text: &str) -> Result<Draft, InputError> {
        Draft::read(name, text, None, &mut Vec::new())
    }

    fn read(name: &str, text: &str, path: Option<&Path>, included: &mut Vec<PathBuf>) -> Result<Draft, InputError> {
        refuse_other_files(name, text)?;
        let problems = Problems::default();
        let draft = document(name, text, &problems).and_then(|document| {
            let system = system_of(&document, &problems);
            let root = Layers::new(system, &problems, included).under(document, path)?;
            Some(Draft { name: name.to_owned(), system, root })
        });
        match draft {
            // The rest of its errors come in the same go.
            Some(draft) if problems.has_errors() => draft.resolve_after(problems).map(|_| draft),
            Some(draft) => Ok(draft),
            None => Err(problems.finish().expect_err("a draft is lost only to an error")),
        }
    }

    /// The file's name without its folder and its extension.
    pub fn stem(&self) -> String {
        Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// The name under which a system keeps a move that has two.
pub(super) fn proper_name<'a>(system: &System, name: &'a str) -> &'a str {
    system.aliases.iter().find(|(alias, _)| same_name(alias, name)).map_or(name, |(_, proper)| proper)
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

/// Parses a file, and moves to its top the settings that slipped under a table.
pub(super) fn document(name: &str, text: &str, problems: &Problems) -> Option<Node> {
    let mut document = Node::recover(name, text, problems)?;
    let root = document.as_table_mut()?;
    let mut slipped = Vec::new();
    for entry in &mut root.entries {
        take_settings(&entry.written_key(), &mut entry.node, &mut slipped);
    }
    for (heading, entry) in slipped {
        let aside = if same_name(&entry.key, "levels") { " (a fighter's own is `level`)" } else { "" };
        let (key, remedy) = (&entry.key, "move it to the top of the file, above the first table");
        problems
            .error(&entry.place, format!("`{key}` is a top-level key, but stands under `{heading}`: {remedy}{aside}"));
        if root.get(key).is_none() && aside.is_empty() {
            root.set(entry);
        }
    }
    Some(document)
}

fn take_settings(path: &str, node: &mut Node, slipped: &mut Vec<(String, Entry)>) {
    let is_setting = |entry: &mut Entry| {
        entry.node.as_table().is_none() && SETTINGS.iter().any(|setting| same_name(setting, &entry.key))
    };
    match &mut node.value {
        Value::Table(map) => {
            slipped.extend(map.entries.extract_if(.., is_setting).map(|entry| (format!("[{path}]"), entry)));
            for entry in &mut map.entries {
                take_settings(&format!("{path}.{}", entry.written_key()), &mut entry.node, slipped);
            }
        }
        // An expectation has `levels` of its own.
        Value::List(tables) => {
            for map in tables.iter_mut().filter_map(Node::as_table_mut) {
                let found = map.entries.extract_if(.., |entry| is_setting(entry) && !same_name(&entry.key, "levels"));
                slipped.extend(found.map(|entry| (format!("[[{path}]]"), entry)));
            }
        }
        _ => {}
    }
}

/// After an error it is the system that knows the most of the file's keys, so that the rest can still be judged.
fn system_of(document: &Node, problems: &Problems) -> &'static System {
    let keys = Keys { node: document, problems };
    let fighters = document.get("fighters").map_or(&[][..], Node::entries).iter().map(|entry| &entry.node);
    let used = fighters.chain(document.get("defaults")).flat_map(Node::entries);
    let knows = |system: &&System| {
        used.clone().filter(|entry| system.fighter_keys.iter().any(|key| same_name(key, &entry.key))).count()
    };
    // With no key to go by it is the last, whose fighters need none.
    let likeliest = || SYSTEMS.into_iter().max_by_key(knows).expect("there are systems");
    if keys.get("system").is_none() {
        keys.require("system", &format!("\"{}\"", likeliest().name));
    }
    let named = keys.get("system").and_then(|node| node.one_of("system", SYSTEMS.map(|it| it.name), problems));
    named.map_or_else(likeliest, |at| SYSTEMS[at])
}
