//! A scenario's document, laid over what it includes and its system's built-in content.

use std::path::Path;
use std::sync::Arc;

use super::fields;
use crate::input::{Files, Form, Node, Role};
use crate::systems::System;

/// A scenario that has yet to be validated.
#[derive(Clone, Debug)]
pub struct Draft {
    /// The file's name, as the user gave it.
    pub name: String,
    pub system: &'static System,
    /// The built-in content, patched by the included files, by the file itself and then by any edits.
    pub root: Node,
    /// Where it was read from, and where its baselines are.
    pub files: Files,
    /// For two sides that were taken out of a scenario, that whole scenario.
    pub taken_from: Option<Arc<Draft>>,
}

impl Draft {
    /// Its keys.
    pub fn form(&self) -> &'static Form {
        fields::scenario(self.system)
    }

    /// The part that one of its top-level keys plays.
    pub fn role(&self, key: &str) -> Option<Role> {
        self.form().field(key).map(|field| field.role)
    }

    /// The file's name without its folder and its extension.
    pub fn stem(&self) -> String {
        Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// For a study to edit: an edit to the levels or the fighters could leave an expectation selecting nothing.
    pub fn without_expectations(&self) -> Draft {
        let mut draft = self.clone();
        draft.root.as_table_mut().and_then(|root| root.remove("expect"));
        draft
    }
}
