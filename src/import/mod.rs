//! Palladium styles from level tables as books print them and as spreadsheets save them.
//!
//! Nothing is guessed: what is not understood is reported with its line, and kept as a comment.

mod phrases;
mod prose;
mod sheet;
mod style;
#[cfg(test)]
mod tests;
mod words;

pub use sheet::rows_of;

use self::style::{Style, Unread};
use crate::input::{Entry, InputError, Place, Value, same_name, unknown};
use crate::systems::palladium;

/// More warnings than this are one cause many times over. The comments keep them all.
const MAX_WARNINGS: usize = 50;
const MAX_STYLES: usize = 200;

#[derive(Debug)]
pub struct Imported {
    /// A `[styles.NAME]` table for each style.
    pub toml: String,
    pub warnings: Vec<String>,
}

/// What a reader made of a text.
#[derive(Default)]
struct Reading {
    styles: Vec<Style>,
    /// What lies outside every table.
    strays: Vec<Unread>,
}

/// Reads the styles in `text`, which messages call `file`. `name` renames a lone style, or picks one of several.
pub fn import(file: &str, text: &str, name: Option<&str>) -> Result<Imported, InputError> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let blank = |letter: char| (letter.is_control() && !matches!(letter, '\n' | '\t')) || letter == '\u{feff}';
    let text = text.replace(blank, " ");
    let Reading { mut styles, strays } = sheet::read(&text).unwrap_or_else(|| prose::read(&text));
    if styles.iter().all(Style::is_empty) {
        return Err(InputError::new(format!(
            "{file} holds no level table that can be read: start each row with its level, as in `Level 2: +2 to \
             parry and dodge`, or give CSV with a `level` column, as `duelsim show basic --csv` writes it"
        )));
    }
    if styles.len() > MAX_STYLES {
        return Err(InputError::new(format!("{file} holds too many tables: keep them within {MAX_STYLES}")));
    }
    name_styles(file, &mut styles, name)?;
    let whole = Place::whole(file, &text);
    let entries: Vec<Entry> = styles.iter().map(|style| style.entry(&whole)).collect();
    validate(&entries)?;

    let mut unread: Vec<&Unread> = strays.iter().chain(styles.iter().flat_map(|style| &style.unread)).collect();
    unread.sort_by_key(|unread| unread.line);
    let mut warnings: Vec<String> =
        unread.iter().take(MAX_WARNINGS).map(|it| format!("{file}:{}: {it}", it.line)).collect();
    if unread.len() > MAX_WARNINGS {
        warnings.push(format!("{file}: and {} more: see the comments", unread.len() - MAX_WARNINGS));
    }
    warnings.extend(styles.iter().zip(&entries).flat_map(|(style, entry)| doubts(style, entry)));

    let strays = Some(strays.iter().map(Unread::comment).collect::<String>()).filter(|all| !all.is_empty());
    let tables = styles.iter().zip(&entries).map(|(style, entry)| style.toml(entry));
    Ok(Imported { toml: strays.into_iter().chain(tables).collect::<Vec<_>>().join("\n"), warnings })
}

fn name_styles(file: &str, styles: &mut Vec<Style>, wanted: Option<&str>) -> Result<(), InputError> {
    let stem = words::slug(&std::path::Path::new(file).file_stem().unwrap_or_default().to_string_lossy());
    for at in 0..styles.len() {
        let names = [styles[at].name.as_str(), stem.as_str(), "imported"];
        let base = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default().to_owned();
        let numbered = (2..).map(|number| format!("{base}-{number}"));
        let is_free = |name: &String| !styles[..at].iter().any(|other| same_name(&other.name, name));
        styles[at].name = [base.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
    }
    match (wanted.map(str::trim), &mut styles[..]) {
        (None, _) => {}
        (Some(""), _) => return Err(InputError::new("`--name` is empty: give the style a name")),
        (Some(wanted), [only]) => wanted.clone_into(&mut only.name),
        (Some(wanted), several) if !several.iter().any(|style| same_name(&style.name, wanted)) => {
            let message = unknown("style", wanted, several.iter().map(|style| &style.name));
            return Err(InputError::new(format!("{file} holds several styles, so `--name` picks one: {message}")));
        }
        (Some(wanted), _) => styles.retain(|style| same_name(&style.name, wanted)),
    }
    Ok(())
}

/// Reads the styles as a scenario would, so that what is printed is sure to load.
fn validate(entries: &[Entry]) -> Result<(), InputError> {
    let mut root = (palladium::SYSTEM.content)().clone();
    if let Value::Table(root) = &mut root.value
        && let Some(Value::Table(styles)) = root.get_mut("styles").map(|node| &mut node.value)
    {
        entries.iter().for_each(|entry| styles.set(entry.clone()));
    }
    palladium::SYSTEM.check_content(&root)
}

/// Where a table that loads may still not do what its author thinks.
fn doubts(style: &Style, entry: &Entry) -> Vec<String> {
    let mut doubts = Vec::new();
    let built_in = (palladium::SYSTEM.content)().get("styles").and_then(|styles| styles.get(&entry.key));
    if built_in.is_some_and(|built_in| sheet::cells(built_in) != sheet::cells(&entry.node)) {
        doubts.push("is built in, so this table would patch it key by key: for a new style, give `--name`");
    }
    if style.attacks().next().is_none() && entry.node.get("extends").is_none() {
        doubts.push("gives no attacks per melee: add `attacks = 2` to level 1");
    }
    let attacks: Vec<i64> = style.attacks().collect();
    if attacks.len() > 2 && attacks.is_sorted() && attacks[0] > 1 {
        doubts.push("seems to list running totals, but rows add up: give only what each level adds");
    }
    doubts.into_iter().map(|doubt| format!("`{}` {doubt}", entry.key)).collect()
}
