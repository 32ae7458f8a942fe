//! The words for a house rule that something carries, as they are both written and read.

use super::words::written;
use crate::input::{Node, same_name};

pub const HOUSE_RULE: &str = "house rule";

/// `house rule “bleeding”`, for each that a row, a move or a move set carries.
pub(super) fn carried(node: &Node) -> Vec<String> {
    node.given("house_rules")
        .map_or(&[][..], Node::items)
        .iter()
        .map(|name| format!("{HOUSE_RULE} “{}”", written(name)))
        .collect()
}

/// The name in such a phrase.
pub fn rule_in(phrase: &str) -> Option<&str> {
    let (label, name) = phrase.trim().trim_end_matches('.').split_once(['“', '"'])?;
    name.strip_suffix(['”', '"']).filter(|name| same_name(label, HOUSE_RULE) && !name.is_empty())
}
