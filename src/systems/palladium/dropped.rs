//! Warns where a style's row replaces its parent's, and an ability goes with it unnoticed.

use super::style::RANGES;
use crate::input::{Entry, Node, Problems, same_name};

pub fn warn(styles: &[Entry], problems: &Problems) {
    // After an error no warning is shown, and a parent may be too large to copy for every heir.
    if problems.is_thorough() && !problems.has_errors() {
        styles.iter().for_each(|style| warn_of(style, styles, problems));
    }
}

/// Bonuses are what such a row is meant to change. An ability is kept if any row has it, and `"none"` drops it on purpose.
fn warn_of(style: &Entry, styles: &[Entry], problems: &Problems) {
    let parent = style.node.get("extends").and_then(Node::as_text);
    let Some(parent) = styles.iter().find(|other| parent.is_some_and(|name| same_name(name, &other.key))) else {
        return;
    };
    let [whole, inherited] = [style, parent].map(|it| it.node.extended("style", styles, problems));
    let kept: Vec<&str> = whole.entries().iter().flat_map(|row| abilities(&row.node)).map(|(_, name)| name).collect();
    for row in style.node.entries().iter().filter(|row| row.node.as_table().is_some()) {
        let is_lost = |&(key, name): &(&str, &str)| match key {
            "moves" => {
                !kept.iter().any(|other| same_name(other, name)) && !row.node.get(key).is_some_and(Node::is_none)
            }
            // A range that another level sets still changes at this one, unless the style moved it there itself.
            _ => style.node.entries().iter().all(|own| own.node.get(key).is_none()),
        };
        let lost: Vec<&str> =
            inherited.get(&row.key).into_iter().flat_map(abilities).filter(is_lost).map(|it| it.1).collect();
        if !lost.is_empty() {
            let (parent, level, lost) = (&parent.key, &row.key, lost.join("`, `"));
            let remedy = "repeat that here, or set its key to \"none\" if you mean to drop it";
            problems.warn(
                &row.place,
                format!("this row replaces level {level} of `{parent}`, and so drops `{lost}`: {remedy}"),
            );
        }
    }
}

/// Each with the key that gives it.
fn abilities(row: &Node) -> impl Iterator<Item = (&str, &str)> {
    let given = move |key: &str| row.get(key).filter(|node| !node.is_none());
    let moves = given("moves").into_iter().flat_map(Node::items).filter_map(Node::as_text).map(|name| ("moves", name));
    moves.chain(RANGES.into_iter().chain(["behind"]).filter(move |key| given(key).is_some()).map(|key| (key, key)))
}
