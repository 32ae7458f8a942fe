//! A scenario's document, laid over its system's built-in content.

use std::path::Path;

use crate::input::{InputError, Keys, Node, Problems, Value, read_text, same_name};
use crate::systems::{SYSTEMS, System};

const MAX_FILE_BYTES: u64 = 1 << 20;

/// A scenario that has yet to be validated.
#[derive(Clone, Debug)]
pub struct Draft {
    /// The file's name, as the user gave it.
    pub name: String,
    pub system: &'static System,
    /// The built-in content, patched by the file and then by any edits.
    pub root: Node,
}

impl Draft {
    pub fn load(path: &Path) -> Result<Draft, InputError> {
        Draft::parse(&path.display().to_string(), &read_text(path, MAX_FILE_BYTES)?)
    }

    /// `name` is what messages call the text.
    pub fn parse(name: &str, text: &str) -> Result<Draft, InputError> {
        let mut document = Node::parse(name, text)?;
        let problems = Problems::default();
        let keys = Keys { node: &document, problems: &problems };
        keys.require("system", "\"palladium\"");
        let system = keys.get("system").and_then(|node| node.one_of("system", SYSTEMS.map(|it| it.name), &problems));
        let system = SYSTEMS[system.unwrap_or(0)];
        if !problems.has_errors() {
            name_moves_properly(&mut document, system);
            check_patches(&document, (system.content)(), &problems);
        }
        problems.finish()?;
        let mut root = (system.content)().clone();
        root.patch(&document);
        Ok(Draft { name: name.to_owned(), system, root })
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

fn name_moves_properly(document: &mut Node, system: &System) {
    if let Value::Table(root) = &mut document.value
        && let Some(Node { value: Value::Table(moves), .. }) = root.get_mut("moves")
    {
        for entry in &mut moves.entries {
            entry.key = proper_name(system, &entry.key).to_owned();
        }
    }
}

/// Reports what patching would hide: a name given twice, and a built-in name that tries to start afresh.
fn check_patches(document: &Node, content: &Node, problems: &Problems) {
    for entry in document.named_entries(problems) {
        let Some(built_in) = content.get(&entry.key) else { continue };
        if entry.node.get("extends").is_some_and(|extends| extends.as_table().is_none()) {
            let message =
                format!("`{}` is built in, so this patches it: remove `extends`, or pick a new name", entry.key);
            problems.error(&entry.place, message);
        }
        if entry.node.as_table().is_some() {
            check_patches(&entry.node, built_in, problems);
        }
    }
}
