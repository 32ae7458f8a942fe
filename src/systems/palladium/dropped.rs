//! Warns where a style's row replaces its parent's, and a bonus or an ability goes with it unnoticed.

use crate::input::{Entry, Node, Problems, same_name};

/// One thing that a row gives.
struct Gain<'a> {
    key: &'a str,
    /// The move or the family, under a key that lists several.
    name: Option<&'a str>,
    value: &'a Node,
}

impl Gain<'_> {
    fn is_like(&self, other: &Gain<'_>) -> bool {
        same_name(self.key, other.key) && same_name(self.name.unwrap_or_default(), other.name.unwrap_or_default())
    }

    fn words(&self) -> String {
        match self.name {
            Some(name) if same_name(self.key, "moves") => format!("`{name}`"),
            Some(name) => format!("`{}.{name} = {}`", self.key, self.value),
            None => format!("`{} = {}`", self.key, self.value),
        }
    }
}

pub fn warn(styles: &[Entry], problems: &Problems) {
    // After an error no warning is shown, and a parent may be too large to copy for every heir.
    if problems.is_thorough() && !problems.has_errors() {
        styles.iter().for_each(|style| warn_of(style, styles, problems));
    }
}

fn warn_of(style: &Entry, styles: &[Entry], problems: &Problems) {
    let parent = style.node.get("extends").and_then(Node::as_text);
    let Some(parent) = styles.iter().find(|other| parent.is_some_and(|name| same_name(name, &other.key))) else {
        return;
    };
    let inherited = parent.node.extended("style", styles, problems);
    let gives =
        |row: Option<&Node>, gain: &Gain<'_>| row.is_some_and(|row| gains(row).iter().any(|it| it.is_like(gain)));
    // The style has moved a gain if one of its own rows has it where the parent's has not.
    let is_moved = |gain: &Gain<'_>| {
        style.node.entries().iter().any(|row| gives(Some(&row.node), gain) && !gives(inherited.get(&row.key), gain))
    };
    for row in style.node.entries().iter().filter(|row| row.node.as_table().is_some()) {
        let is_meant = |gain: &Gain<'_>| {
            let own = row.node.get(gain.key);
            own.is_some_and(|own| gain.name.is_none_or(|name| own.is_none() || own.get(name).is_some()))
        };
        let before = inherited.get(&row.key).map(gains).unwrap_or_default();
        let lost = before.iter().filter(|gain| !gives(Some(&row.node), gain) && !is_meant(gain) && !is_moved(gain));
        let lost: Vec<String> = lost.map(Gain::words).collect();
        if !lost.is_empty() {
            let level = if row.key.starts_with(char::is_numeric) {
                format!("level {}", row.key)
            } else {
                format!("`{}`", row.key)
            };
            let (parent, lost) = (&parent.key, lost.join(", "));
            let remedy = "repeat that here, or set its key to \"none\" if you mean to drop it";
            problems
                .warn(&row.place, format!("this row replaces {level} of `{parent}`, and so drops {lost}: {remedy}"));
        }
    }
}

fn gains(row: &Node) -> Vec<Gain<'_>> {
    let mut all = Vec::new();
    for Entry { key, node, .. } in row.entries() {
        if same_name(key, "moves") {
            all.extend(node.items().iter().map(|value| Gain { key, name: value.as_text(), value }));
        } else if node.as_table().is_some() {
            all.extend(node.entries().iter().map(|it| Gain { key, name: Some(&it.key), value: &it.node }));
        } else {
            all.push(Gain { key, name: None, value: node });
        }
    }
    all.retain(|gain| !gain.value.is_none() && gain.value.value.as_whole() != Some(0));
    all
}
