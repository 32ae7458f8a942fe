//! What an import gives, and the check that it will load.

use super::style::Remark;
use crate::input::{Entry, InputError, Node};
use crate::systems::System;

/// More warnings than this are one cause many times over. The comments keep them all.
const MAX_WARNINGS: usize = 50;

#[derive(Debug)]
pub struct Imported {
    /// A table for each style, ending with the count as a comment.
    pub toml: String,
    pub warnings: Vec<String>,
    /// How much was read, and how much was left.
    pub count: String,
}

impl Imported {
    pub(super) fn new(
        file: &str,
        toml: String,
        read: usize,
        mut remarks: Vec<&Remark>,
        doubts: Vec<String>,
    ) -> Imported {
        remarks.sort_by_key(|remark| remark.line);
        let mut warnings: Vec<String> =
            remarks.iter().take(MAX_WARNINGS).map(|it| format!("{file}:{}: {it}", it.line)).collect();
        if remarks.len() > MAX_WARNINGS {
            warnings.push(format!("{file}: and {} more: see the comments", remarks.len() - MAX_WARNINGS));
        }
        warnings.extend(doubts);
        let left = remarks.iter().filter(|remark| remark.is_left).count();
        let count = format!("Read {read} {}, and left {left}.", if read == 1 { "phrase" } else { "phrases" });
        Imported { toml: format!("{toml}\n# {count}\n"), warnings, count }
    }
}

/// Reads the entries as a scenario would, each in its section, so that what is printed is sure to load.
pub(super) fn validate<'a>(
    system: &System,
    content: &Node,
    entries: impl Iterator<Item = (&'static str, &'a Entry)>,
) -> Result<(), InputError> {
    let mut root = content.clone();
    for (section, entry) in entries {
        if let Some(section) = root.as_table_mut().and_then(|root| root.get_mut(section)?.as_table_mut()) {
            section.set(entry.clone());
        }
    }
    system.check_content(&root)
}
