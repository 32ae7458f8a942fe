//! The lines around a table that name it, or only rule it.

use super::lines::Line;
use super::vocabulary::WORDS;
use crate::book::{self, STYLE_TITLE, TRAINING_TITLE, slug};

const MAX_HEADING_WORDS: usize = 10;
const TITLE_STARTS: [&str; 4] = ["hand-to-hand", "hand-2-hand", "h2h", "hth"];

/// A rule, a code fence, a table's column titles or a sub-heading that could stand over any table.
pub fn is_furniture(line: &Line) -> bool {
    let slug = slug(&line.text);
    let is_general = slug.split('-').all(|word| WORDS.labels.has(word)) && !["basic", "special"].contains(&&*slug);
    slug.is_empty() || line.text.trim_start().starts_with("```") || (is_general && !starts_as_title(line))
}

pub fn starts_as_title(line: &Line) -> bool {
    let start: String = line.bare().chars().take(40).collect();
    let slug = slug(&start) + "-";
    TITLE_STARTS.iter().any(|title| slug.strip_prefix(title).is_some_and(|rest| rest.starts_with('-')))
}

fn is_short(line: &Line) -> bool {
    line.bare().split_whitespace().count() <= MAX_HEADING_WORDS
}

/// Whether it says that it is a title: "Hand to Hand: Judo".
pub fn is_titled(line: &Line) -> bool {
    let is_name = is_short(line) && line.bare().starts_with(char::is_uppercase) && !line.text.contains('+');
    let has_colon = line.after(STYLE_TITLE).is_some_and(|name| is_short(line) || name.starts_with('“'));
    is_training(line) || has_colon || (starts_as_title(line) && is_name && !line.text.trim_end().ends_with(['.', ',']))
}

pub fn is_training(line: &Line) -> bool {
    line.after(TRAINING_TITLE).is_some()
}

/// Whether it could be a name on a line of its own.
pub fn is_name(line: &Line) -> bool {
    let text = line.bare().trim_end_matches(':');
    let is_credit =
        ["by", "created-by", "written-by", "page"].iter().any(|it| slug(text).starts_with(&format!("{it}-")));
    let is_sentence = text.ends_with(['.', ',', ';', '?']) || text.contains([':', '+']);
    let is_label =
        slug(text).split('-').all(|word| WORDS.move_labels.has(word) || WORDS.labels.has(word)) && text.contains(' ');
    is_short(line)
        && text.starts_with(char::is_alphanumeric)
        && !is_furniture(line)
        && !is_credit
        && !is_sentence
        && !is_label
}

/// A style's name out of the heading over its table.
pub fn name_in(heading: &Line) -> String {
    if let Some(name) = heading.after(STYLE_TITLE).or_else(|| heading.after(TRAINING_TITLE)) {
        return book::name_in(name);
    }
    let slug = TITLE_STARTS
        .iter()
        .fold(format!("-{}-", slug(&heading.text)), |slug, it| slug.replace(&format!("-{it}-"), "-"));
    slug.strip_prefix("-combat-").unwrap_or(&slug).trim_matches('-').to_owned()
}
