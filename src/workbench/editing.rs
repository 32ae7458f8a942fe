//! The forms' edits and a pasted table, made in the scenario's text.

use serde::Deserialize;
use serde_json::{Value, json};

use super::folder::Folder;
use super::reading;
use crate::book;
use crate::import::import_into;
use crate::input::{InputError, Node, Role};
use crate::report::book::as_section;
use crate::report::page::Page;
use crate::scenario::{Draft, Edit};
use crate::study::tune::value_at;
use crate::systems::palladium;

/// Each is made in the text by itself, which takes a few readings of it.
const MAX_CHANGES: usize = 64;
const MAX_PASTED_BYTES: usize = 1 << 20;
/// What messages call it, in place of a file's name.
const PASTED: &str = "the pasted text";

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    /// Edits as `--set` takes them, which are made together.
    Set(Vec<String>),
    /// The path of a value that is to go, even if it is built in or inherited.
    Clear(Vec<String>),
    /// The path of a value that is to be as if the file did not mention it.
    Reset(Vec<String>),
}

#[derive(Deserialize)]
pub struct Asked {
    text: String,
    changes: Vec<Change>,
}

/// The reading of the new text. An edit that would leave the scenario with an error is refused.
pub fn edit(folder: &Folder, Asked { mut text, changes }: Asked) -> Result<Value, InputError> {
    if changes.len() > MAX_CHANGES {
        return Err(InputError::new(format!("too many edits at once: keep them within {MAX_CHANGES}")));
    }
    for change in &changes {
        text = changed(folder, &folder.draft(&text)?, change)?;
    }
    let reading = reading::read(folder, reading::Asked { text });
    match reading["errors"][0]["message"].as_str() {
        Some(message) => Err(InputError::new(message)),
        None => Ok(reading),
    }
}

fn changed(folder: &Folder, draft: &Draft, change: &Change) -> Result<String, InputError> {
    // The text without a path, if the value there is then the wanted one.
    let unwritten = |path: &[String], wanted: Option<&Node>| {
        let text = draft.unwritten(path);
        let left = folder.draft(&text).ok()?;
        let has_piece = |draft: &Draft| path.len() < 3 || draft.whole(&path[0], &path[1]).is_some();
        (has_piece(&left) && value_at(&left, path).filter(|it| !it.is_none()).as_ref() == wanted).then_some(text)
    };
    match change {
        Change::Reset(path) => Ok(draft.unwritten(path)),
        Change::Clear(path) => match unwritten(path, None) {
            Some(text) => Ok(text),
            None => draft.rewritten(&[Edit::none(&Vec::from_iter(path.iter().map(String::as_str)))]),
        },
        Change::Set(edits) => {
            let edits = edits.iter().map(|edit| edit.parse()).collect::<Result<Vec<Edit>, _>>()?;
            // A number that is put back as the book has it needs no line.
            let is_as_built_in = |edit: &Edit| {
                let built_in = edit.path.iter().try_fold((draft.system.content)(), |node, key| node.get(key));
                draft.role(&edit.path[0]) == Some(Role::Content) && built_in == Some(&edit.value)
            };
            match &edits[..] {
                [edit] if is_as_built_in(edit) => unwritten(&edit.path, Some(&edit.value)),
                _ => None,
            }
            .map_or_else(|| draft.rewritten(&edits), Ok)
        }
    }
}

#[derive(Deserialize)]
pub struct Pasted {
    text: String,
    pasted: String,
    name: Option<String>,
}

/// The text with the table added, and that table as it was understood.
pub fn import(folder: &Folder, Pasted { text, pasted, name }: Pasted) -> Result<Value, InputError> {
    if pasted.len() > MAX_PASTED_BYTES {
        return Err(InputError::new("the pasted text is too large: keep it within 1 MB"));
    }
    let draft = folder.draft(&text)?;
    let content = if draft.root.get("styles").is_some() { &draft.root } else { (palladium::SYSTEM.content)() };
    let imported = import_into(PASTED, &pasted, name.as_deref(), content)?;
    let added = Node::parse("the import", &imported.toml)?;
    let tables = Vec::from_iter(book::contents(&added));
    for &(section, name) in &tables {
        if draft.form().field(section).is_none() {
            return Err(InputError::new(format!("a {} scenario has no {section}", draft.system.name)));
        } else if draft.whole(section, name).is_some() {
            return Err(InputError::new(format!(
                "there is a table called `{name}` already: give this one another name"
            )));
        }
    }
    let text = format!("{}\n\n{}", text.trim_end(), imported.toml);
    let root = folder.draft(&text)?.resolve()?.draft.root;
    let excerpts = Vec::from_iter(tables.iter().filter_map(|(section, name)| book::table(&root, section, name)));
    let page = Page {
        summary: imported.count,
        cautions: imported
            .warnings
            .iter()
            .map(|it| it.replace(&format!("{PASTED}: "), "").replace(&format!("{PASTED}:"), "Line "))
            .collect(),
        sections: vec![as_section("", &excerpts)],
        ..Page::default()
    };
    Ok(json!({ "text": text, "tables": tables, "html": page.fragment(0.0) }))
}
