//! Phrases that several reports share, and the picking of what to tell first.

use indexmap::{IndexMap, IndexSet};

use super::chart::FEW;
use super::{number, text};
use crate::study::pairing::Pairing;

pub const FIRING: &str = "A rule fires each time that it changes a roll or anything else in the fight, that something \
                          which it grants is used, or that it forbids a choice. So a standing bonus fires on every roll \
                          that it adds to. Keeping its own counts is not firing.";

/// A name, short enough for a sentence. One with a comma is quoted, or it would read as two names.
pub fn name(name: &str) -> String {
    let name = text::short(name, 40);
    if name.contains(", ") { format!("“{name}”") } else { name }
}

/// The caution for matchups in which adaptive play is rough.
pub fn rough(matchups: usize) -> String {
    format!(
        "Adaptive play is rough in {}: there are too many situations to weigh, so a fighter often does what is best in a \
         similar one.",
        number::counted(matchups, "matchup")
    )
}

/// Edits as flags that a shell would take: "--set defaults.tactic=adaptive".
pub fn flags(edits: &[String]) -> String {
    super::escape::shell_line(edits.iter().flat_map(|edit| ["--set".to_owned(), edit.clone()]))
}

impl Pairing {
    /// "Basic 5 against Expert 5", short enough for a sentence.
    pub(super) fn words(&self) -> String {
        Pairing { a: name(&self.a), b: name(&self.b), ..*self }.to_string()
    }
}

/// The end of the line under a title: "tactic: plain · default rulings".
pub fn setting<'a>(tactics: impl IntoIterator<Item = &'a String>, rulings: &IndexMap<String, String>) -> String {
    let tactics = Vec::from_iter(IndexSet::<String>::from_iter(tactics.into_iter().map(|it| name(it))));
    let rulings = changed(rulings).map_or("default rulings".to_owned(), |changed| format!("rulings: {changed}"));
    format!("tactic{}: {} · {rulings}", if tactics.len() == 1 { "" } else { "s" }, text::listed(&tactics, FEW))
}

/// "knockout = stuns, extra_attacks = 2", if any ruling was changed.
pub fn changed(rulings: &IndexMap<String, String>) -> Option<String> {
    let rulings: Vec<String> = rulings.iter().map(|(ruling, value)| format!("{ruling} = {value}")).collect();
    (!rulings.is_empty()).then(|| rulings.join(", "))
}

/// A finding that lists things after a `lead`, as [`text::listed`] does. There is none for an empty list.
pub fn listing(lead: &str, items: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> Option<String> {
    let items = Vec::from_iter(items);
    (!items.is_empty()).then(|| format!("{lead} {}.", text::listed(&items, most)))
}

/// The first of the items with the largest key.
pub fn largest<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> f64) -> Option<T> {
    items.into_iter().min_by(|one, other| key(other).total_cmp(&key(one)))
}

/// The items with the largest keys first. Equal ones keep their order.
pub fn largest_first<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> f64) -> Vec<T> {
    let (keys, mut items): (Vec<f64>, Vec<Option<T>>) = items.into_iter().map(|item| (key(&item), Some(item))).unzip();
    falling(&keys).into_iter().filter_map(|at| items[at].take()).collect()
}

/// The places of some numbers, the largest first. A sort is much code, and this way all kinds of item share one.
#[inline(never)]
fn falling(keys: &[f64]) -> Vec<usize> {
    let mut places = Vec::from_iter(0..keys.len());
    places.sort_by(|&one, &other| keys[other].total_cmp(&keys[one]));
    places
}
