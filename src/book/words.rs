//! Names, sentences and values as a rulebook writes them.

use crate::dice::Dice;
use crate::input::{Node, capitalised, same_name};

pub const SOURCE: &str = "Source";
pub const NUMBERS: [&str; 20] = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

/// `martial-arts` for `MARTIAL ARTS`.
pub fn slug(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

/// `Martial Arts` for `martial-arts`. A name that would not read back from that is quoted as it is.
pub(super) fn titled(name: &str) -> String {
    let title = slug(name).split('-').map(capitalised).collect::<Vec<_>>().join(" ");
    let is_plain = same_name(&slug(&title), name) && !title.is_empty() && title.split(' ').count() <= 6;
    if is_plain { title } else { format!("“{name}”") }
}

/// The name that a title stands for.
pub fn name_in(title: &str) -> String {
    title.strip_prefix('“').and_then(|it| it.strip_suffix('”')).map_or_else(|| slug(title), str::to_owned)
}

/// Phrases as one sentence.
pub(super) fn sentence(phrases: &[String]) -> String {
    let text = capitalised(&phrases.join("; "));
    if text.ends_with('.') { text } else { text + "." }
}

/// "A", "A and B", "A, B and C".
pub fn joined(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match &items[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

// The values below come from content that its system has read without error, in any spelling that it accepts.

pub(super) fn written(node: &Node) -> String {
    node.as_text().map_or_else(|| node.to_string(), |text| text.trim().to_owned())
}

/// A number, or the one that a range such as `"18-20"` begins with.
pub(super) fn integer(node: &Node) -> i64 {
    if let Some(number) = node.value.as_whole() {
        return number;
    }
    let text = written(node).replace(['−', '–'], "-").replace([',', '_', ' '], "");
    let digits = text.trim_start_matches(['+', '-', 'x']).split(|it: char| !it.is_ascii_digit()).next();
    digits.and_then(|it| it.parse::<i64>().ok()).unwrap_or(0) * if text.starts_with('-') { -1 } else { 1 }
}

pub fn is_on(node: &Node) -> bool {
    same_name(&written(node), "true")
}

pub fn dice(node: &Node) -> Option<Dice> {
    written(node).replace(',', "").parse().ok()
}

pub(super) fn source(node: &Node) -> Option<String> {
    node.given("source").map(|source| format!("{SOURCE}: {}", written(source)))
}
