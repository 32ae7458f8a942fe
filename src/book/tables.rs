//! The tables in a system's content, and those that differ between two versions of a scenario.

use indexmap::IndexMap;

use super::{Excerpt, house_rule, level_table, moveset};
use crate::input::Node;
use crate::systems::{self, System, blocking_pool};

/// Those whose pieces are tables.
const SECTIONS: [&str; 3] = ["styles", "trainings", "movesets"];

/// The section and the name of everything in a system's content that has a table.
pub fn contents(content: &Node) -> impl Iterator<Item = (&'static str, &str)> {
    SECTIONS.into_iter().flat_map(|section| {
        let entries = content.entries_of(section).iter().filter(|it| !it.node.is_none());
        entries.map(move |entry| (section, entry.key.as_str()))
    })
}

/// The table of a style, a training or a move set, in content that has been read without error.
pub fn table(content: &Node, section: &str, name: &str) -> Option<Excerpt> {
    if section == "movesets" {
        moveset::moveset(content, name)
    } else {
        level_table::level_table(content, section, name)
    }
}

/// The changes are marked. Each version is given by its inputs, as a result records them: values as TOML, by their
/// paths. So a stored result will do as well as a scenario, and only the tables that the fighters use are compared.
pub fn changed_tables(system: &str, inputs: [&IndexMap<String, String>; 2]) -> Vec<Excerpt> {
    let Some(system) = systems::named(system) else { return Vec::new() };
    let [Some(before), Some(after)] = inputs.map(|inputs| tables(system, inputs)) else { return Vec::new() };
    let marked = |new: &Excerpt| Some(new.against(before.iter().find(|old| old.title == new.title && *old != new)?));
    after.iter().filter_map(marked).collect()
}

/// None for inputs that this duelsim cannot read, as from a result that was edited by hand.
fn tables(system: &System, inputs: &IndexMap<String, String>) -> Option<Vec<Excerpt>> {
    let is_content = |path: &str| system.sections().any(|section| path.split('.').next() == Some(section));
    let lines = inputs.iter().filter(|(path, _)| is_content(path)).map(|(path, value)| format!("{path} = {value}\n"));
    let used = Node::parse("inputs", &lines.collect::<String>()).ok()?;
    // A style may name moves of levels that nobody reaches, so the rest of the built-in content is needed too.
    let mut content = (system.content)().clone();
    for section in used.entries() {
        match content.table_mut(&section.key) {
            Some(pieces) => section.node.entries().iter().for_each(|piece| pieces.set(piece.clone())),
            None => content.as_table_mut()?.set(section.clone()),
        }
    }
    system.check_content(&content).ok()?;
    let pieces =
        used.entries().iter().flat_map(|section| section.node.entries().iter().map(|it| (&*section.key, &*it.key)));
    Some(used_tables(system, &content, &Vec::from_iter(pieces)))
}

/// The moves that everyone has, and the tables and house rules among some `pieces`, each a section and a name.
pub fn used_tables(system: &System, content: &Node, pieces: &[(&str, &str)]) -> Vec<Excerpt> {
    let common = (system.name == blocking_pool::SYSTEM.name).then(|| moveset::common_moves(content));
    let of = |wanted: &'static str| pieces.iter().filter(move |(section, _)| *section == wanted);
    let named = SECTIONS.into_iter().flat_map(of).filter_map(|(section, name)| table(content, section, name));
    let rules = of("rules").filter_map(|(_, name)| house_rule::house_rule(system, content, name));
    common.into_iter().chain(named).chain(rules).collect()
}
