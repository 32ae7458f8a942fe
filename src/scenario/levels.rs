//! Lists of levels: `5`, `"1-15"`, `"1, 5-7"` or `[1, 5, "10-12"]`.

use crate::input::{Node, Problems};

/// In the order given, each once.
pub fn read(node: &Node, max_level: i32, problems: &Problems) -> Vec<i32> {
    let mut levels = Vec::new();
    for item in node.items() {
        match parse(&item.value.as_word(), max_level) {
            Some(found) => levels.extend(found),
            None => problems.error(
                &item.place,
                format!(
                    "{item} is no list of levels from 1 to {max_level}: write it like \"1-{max_level}\" or [1, 5, 10]"
                ),
            ),
        }
    }
    if node.items().is_empty() {
        problems.error(&node.place, "`levels` is empty: list some, or remove the key");
    }
    levels.into_iter().collect::<indexmap::IndexSet<i32>>().into_iter().collect()
}

fn parse(text: &str, max_level: i32) -> Option<Vec<i32>> {
    let level = |text: &str| text.trim().parse().ok().filter(|level| (1..=max_level).contains(level));
    let mut levels = Vec::new();
    for part in text.replace(['–', '—', '−'], "-").split(',') {
        let (low, high) = part.split_once('-').unwrap_or((part, part));
        let (low, high) = (level(low)?, level(high)?);
        levels.extend((low <= high).then_some(low..=high)?);
    }
    Some(levels)
}
