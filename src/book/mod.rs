//! Rules in a rulebook's words: level tables, move sets and stat blocks. `import` reads the first two back.

mod changes;
mod level_table;
mod moveset;
mod stat_block;
#[cfg(all(test, feature = "app"))]
mod tests;

pub use changes::changed_tables;
pub use level_table::{NOT_MODELLED, STYLE_TITLE, TRAINING_TITLE, UNTRAINED, plural};
pub use moveset::{EFFECTS, MOVESET_TITLE, WEAPON_STYLE, effects};
pub use stat_block::stat_block;

use crate::dice::Dice;
use crate::input::{Node, plain, same_name};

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

/// A table with its heading, in no format yet. All of it is plain text.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    pub title: String,
    /// The paragraphs between the heading and the table.
    pub lead: Vec<String>,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// What stands before a row's first cell where there is no header to say what that is.
    label: &'static str,
}

impl Excerpt {
    fn new(
        title: String,
        lead: Vec<String>,
        header: [&str; 2],
        label: &'static str,
        rows: Vec<[String; 2]>,
    ) -> Excerpt {
        Excerpt {
            title,
            lead,
            header: header.map(str::to_owned).into(),
            rows: rows.into_iter().map(Vec::from).collect(),
            label,
        }
    }

    /// A line for each paragraph and each row. Long lines are not broken, so that a page can set them as it likes.
    pub fn text(&self) -> String {
        let row = |cells: &Vec<String>| {
            let change = cells.get(2).filter(|it| !it.is_empty()).map_or(String::new(), |it| format!("  [{it}]"));
            format!("{}{}: {}{change}", self.label, cells[0], cells[1])
        };
        let gap = (!self.lead.is_empty()).then(String::new);
        let lines = [self.title.clone(), String::new()].into_iter().chain(self.lead.iter().cloned()).chain(gap);
        lines.chain(self.rows.iter().map(row)).map(|line| plain(&line) + "\n").collect()
    }

    /// This table with a further column, which says of each row that differs from `earlier` what it was.
    pub fn against(&self, earlier: &Excerpt) -> Excerpt {
        let find =
            |table: &Excerpt, label: &str| table.rows.iter().find(|row| row[0] == label).map(|row| row[1].clone());
        let marked = |row: &Vec<String>| {
            let change = match find(earlier, &row[0]) {
                Some(before) if before == row[1] => String::new(),
                Some(before) => format!("Was: {before}"),
                None => "New.".to_owned(),
            };
            vec![row[0].clone(), row[1].clone(), change]
        };
        let gone = earlier.rows.iter().filter(|row| find(self, &row[0]).is_none());
        let gone = gone.map(|row| vec![row[0].clone(), "Removed.".to_owned(), format!("Was: {}", row[1])]);
        let new_lead =
            self.lead.iter().map(|it| if earlier.lead.contains(it) { it.clone() } else { format!("{it} [New.]") });
        let old_lead = earlier.lead.iter().filter(|it| !self.lead.contains(it)).map(|it| format!("[Was: {it}]"));
        Excerpt {
            title: self.title.clone(),
            lead: new_lead.chain(old_lead).collect(),
            header: [&self.header[..2], &["Change".to_owned()]].concat(),
            rows: self.rows.iter().map(marked).chain(gone).collect(),
            label: self.label,
        }
    }
}

/// The section and the name of everything in a system's content that has a table.
pub fn contents(content: &Node) -> impl Iterator<Item = (&'static str, &str)> {
    ["styles", "trainings", "movesets"].into_iter().flat_map(|section| {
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

/// `martial-arts` for `MARTIAL ARTS`.
pub fn slug(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `Martial Arts` for `martial-arts`. A name that would not read back from that is quoted as it is.
fn titled(name: &str) -> String {
    let title = slug(name).split('-').map(capitalised).collect::<Vec<_>>().join(" ");
    let is_plain = same_name(&slug(&title), name) && !title.is_empty() && title.split(' ').count() <= 6;
    if is_plain { title } else { format!("“{name}”") }
}

/// The name that a title stands for.
pub fn name_in(title: &str) -> String {
    title.strip_prefix('“').and_then(|it| it.strip_suffix('”')).map_or_else(|| slug(title), str::to_owned)
}

/// Phrases as one sentence.
fn sentence(phrases: &[String]) -> String {
    let text = capitalised(&phrases.join("; "));
    if text.ends_with('.') { text } else { text + "." }
}

/// "A", "A and B", "A, B and C".
fn joined(items: &[&str]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

// The values below come from content that its system has read without error, in any spelling that it accepts.

fn written(node: &Node) -> String {
    node.as_text().map_or_else(|| node.to_string(), |text| text.trim().to_owned())
}

/// A number, or the one that a range such as `"18-20"` begins with.
fn integer(node: &Node) -> i64 {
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

fn source(node: &Node) -> Option<String> {
    node.given("source").map(|source| format!("{SOURCE}: {}", written(source)))
}
