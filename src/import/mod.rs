//! Palladium styles from level tables as books print them and as spreadsheets save them, and move sets as
//! `show --book` prints them.
//!
//! Nothing is guessed in silence. What is not understood is reported with its line and kept as a comment, and so is
//! the reading that was taken where there were two.

mod aligned;
mod bonus;
mod grammar;
mod head;
mod headings;
mod imported;
mod layout;
mod levels;
mod lines;
mod moveset;
mod phrases;
mod prose;
mod reach;
mod sheet;
mod split;
mod style;
#[cfg(test)]
mod tests;
mod trailing;
mod vocabulary;
mod words;

pub use sheet::rows_of;

use self::imported::{Imported, validate};
use self::style::{Reading, Remark, Style, WHOLE_STYLE};
use crate::book::slug;
use crate::input::{Entry, InputError, Node, Place, same_name, unknown};
use crate::systems::palladium;

const MAX_STYLES: usize = 200;

/// Reads the styles in `text`, which messages call `file`. `name` renames a lone style, or picks one of several.
pub fn import(file: &str, text: &str, name: Option<&str>) -> Result<Imported, InputError> {
    import_into(file, text, name, (palladium::SYSTEM.content)())
}

/// As [`import`], for a Palladium scenario whose `content` may have moves of its own.
pub fn import_into(file: &str, text: &str, name: Option<&str>, content: &Node) -> Result<Imported, InputError> {
    if name.is_some_and(|name| name.trim().is_empty()) {
        return Err(InputError::new("`--name` is empty: give the style a name"));
    }
    let text = lines::tidied(text);
    let ((lines, struck), whole) = (lines::lines(&text), Place::whole(file, &text));
    if let Some(imported) = moveset::read(file, &lines, name) {
        return imported;
    }
    let moves = vocabulary::known_moves(content);
    let Reading { mut styles, mut strays } = sheet::read(&lines, &moves).unwrap_or_else(|| prose::read(lines, &moves));
    if styles.iter().all(|style| style.is_empty() && !style.has_rows) {
        return Err(InputError::new(format!(
            "{file} holds no level table that can be read: start each row with its level, as in `Level 2: +2 to \
             parry and dodge`, or give CSV with a `level` column, as `duelsim show basic --csv` writes it"
        )));
    }
    if styles.len() > MAX_STYLES {
        return Err(InputError::new(format!("{file} holds too many tables: keep them within {MAX_STYLES}")));
    }
    strays.extend(
        struck.iter().map(|line| Remark::note(WHOLE_STYLE, line.number, "struck out, so not read", &line.text)),
    );
    name_styles(file, &mut styles, name)?;
    styles.iter_mut().for_each(Style::finish);
    let entries: Vec<Entry> = styles.iter().map(|style| style.entry(&whole)).collect();
    validate(&palladium::SYSTEM, content, styles.iter().map(Style::section).zip(&entries))?;

    let comments = Some(strays.iter().map(Remark::comment).collect::<String>()).filter(|all| !all.is_empty());
    let tables = styles.iter().zip(&entries).map(|(style, entry)| style.toml(entry, &doubts(style, entry)));
    let toml = comments.into_iter().chain(tables).collect::<Vec<_>>().join("\n");
    let remarks = strays.iter().chain(styles.iter().flat_map(|style| &style.remarks)).collect();
    let named = |(style, entry)| doubts(style, entry).into_iter().map(move |doubt| format!("`{}` {doubt}", style.name));
    let doubts = styles.iter().zip(&entries).flat_map(named).collect();
    Ok(Imported::new(file, toml, styles.iter().map(|style| style.read).sum(), remarks, doubts))
}

fn name_styles(file: &str, styles: &mut Vec<Style>, wanted: Option<&str>) -> Result<(), InputError> {
    let stem = slug(&std::path::Path::new(file).file_stem().unwrap_or_default().to_string_lossy());
    for at in 0..styles.len() {
        let names = [styles[at].name.as_str(), stem.as_str(), "imported"];
        let base = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default().to_owned();
        let numbered = (2..).map(|number| format!("{base}-{number}"));
        let is_free = |name: &String| !styles[..at].iter().any(|other| same_name(&other.name, name));
        styles[at].name = [base.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
    }
    match (wanted.map(str::trim), &mut styles[..]) {
        (None, _) => {}
        (Some(wanted), [only]) => wanted.clone_into(&mut only.name),
        (Some(wanted), several) if !several.iter().any(|style| same_name(&style.name, wanted)) => {
            let message = unknown("style", wanted, several.iter().map(|style| &style.name));
            return Err(InputError::new(format!("{file} holds several styles, so `--name` picks one: {message}")));
        }
        (Some(wanted), _) => styles.retain(|style| same_name(&style.name, wanted)),
    }
    Ok(())
}

/// Where a table that loads may still not do what its author thinks.
fn doubts(style: &Style, entry: &Entry) -> Vec<&'static str> {
    let mut doubts = Vec::new();
    let built_in = (palladium::SYSTEM.content)().get(style.section()).and_then(|styles| styles.get(&entry.key));
    if built_in.is_some_and(|built_in| sheet::cells(built_in) != sheet::cells(&entry.node)) {
        doubts.push("is built in, so this table would patch it key by key: for a new style, give `--name`");
    }
    let starts_with_attacks = entry.node.get("1").is_some_and(|row| row.get("attacks").is_some());
    if !starts_with_attacks && !style.is_training && entry.node.get("extends").is_none() {
        doubts.push("gives no attacks per melee at level 1: add `attacks = 2` to that row");
    }
    let attacks: Vec<i64> = style.attacks().collect();
    if attacks.len() > 2 && attacks.is_sorted() && attacks[0] > 1 {
        doubts.push("seems to list running totals, but rows add up: give only what each level adds");
    }
    doubts
}
