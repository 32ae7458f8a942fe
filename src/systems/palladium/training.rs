//! The tables that a fighter has beside his style, found by the names on his sheet.

use super::gear::{FAMILIES, Weapon};
use super::style::{MAX_LEVEL, Row, Style};
use crate::input::{Keys, Node, Shelf, folded, same_name, unknown};

/// A fighter's keys that list trainings.
pub const KEYS: [&str; 3] = ["training", "skills", "wp"];
/// What the name of a weapon proficiency's table starts with.
const WP: &str = "wp-";
/// The skills that give nothing in melee, one to a line.
const IDLE_SKILLS: &str = include_str!("content/idle-skills.txt");
/// Other names under which sheets list a built-in table.
const OTHER_NAMES: [(&str, &str); 9] = [
    ("athletics general", "athletics"),
    ("general athletics", "athletics"),
    ("body building and weight lifting", "body-building"),
    ("weight lifting", "body-building"),
    ("wp club", "wp-blunt"),
    ("wp dagger", "wp-knife"),
    ("wp paired", "wp-paired-weapons"),
    ("wp handgun", "wp-handguns"),
    ("wp rifle", "wp-rifles"),
];

#[derive(Default)]
pub struct Trainings<'a> {
    pub tables: Vec<&'a Style>,
    /// His skills that give nothing in melee.
    idle: Vec<String>,
}

impl<'a> Trainings<'a> {
    pub fn read(shelf: &'a Shelf<'_, Style>, keys: Keys<'_>) -> Trainings<'a> {
        let mut all = Trainings::default();
        for key in KEYS {
            for node in keys.list(key).iter().take_while(|_| !keys.problems.is_full()) {
                all.add(shelf, keys, node, key == "wp");
            }
        }
        all
    }

    fn add(&mut self, shelf: &'a Shelf<'_, Style>, keys: Keys<'_>, node: &Node, is_wp: bool) {
        let written = node.value.as_word();
        let mut name = without_marks(&written);
        if is_wp && !folded(&name).starts_with("wp") {
            name.insert_str(0, WP);
        }
        let proper = OTHER_NAMES.iter().find(|(other, _)| same_name(other, &name)).map(|(_, proper)| *proper);
        let wanted = [(!is_wp).then_some(&*written), Some(&name), proper];
        let found = wanted.into_iter().flatten().find_map(|wanted| shelf.names().find(|it| same_name(it, wanted)));
        match found.and_then(|name| shelf.get(name, keys.problems)) {
            Some(table) if self.tables.iter().any(|other| other.name == table.name) => {
                keys.problems
                    .error(&node.place, format!("he has `{}` twice, and it counts once: remove one", table.name));
            }
            Some(table) => {
                if !table.trained {
                    let remedy = "give it to his style, or remove it";
                    keys.problems.warn(
                        &node.place,
                        format!("`trained` does nothing in the training `{}`: {remedy}", table.name),
                    );
                }
                self.tables.push(table);
            }
            None if !is_wp && is_idle(&written) => self.idle.push(written),
            None => {
                let own = "Or give its rows under `[trainings.NAME]`";
                let message = if is_wp {
                    let nearest = unknown("W.P.", &written, shelf.names().filter_map(|name| name.strip_prefix(WP)));
                    format!("{}. {}", nearest.trim_end_matches('.'), own.replace("NAME", "wp-NAME"))
                } else {
                    let nearest = unknown("training", &written, shelf.names().chain(IDLE_SKILLS.lines()));
                    format!("{nearest}. {own}, or move it to `notes` if it has no effect in melee")
                };
                keys.problems.error(&node.place, message.replace("?.", "?"));
            }
        }
    }

    /// Those that give him nothing, with these in his hands.
    pub fn unused(&self, weapons: &[Weapon]) -> Vec<String> {
        let lacks_its_weapon = |table: &&&Style| {
            let all = table.up_to(MAX_LEVEL);
            let counts_with = |family: usize| all.strike_with[family] != 0 || all.parry_with[family] != 0;
            let gives_no_more = Row { strike_with: [0; _], parry_with: [0; _], ..all.clone() }.gains().is_empty();
            gives_no_more
                && (0..FAMILIES.len()).any(counts_with)
                && !weapons.iter().filter_map(|it| it.family).any(|it| counts_with(it.0))
        };
        let proficiencies = self.tables.iter().filter(|table| table.name.starts_with(WP)).filter(lacks_its_weapon);
        let proficiencies = proficiencies.map(|table| format!("{} (he holds no weapon of its `family`)", table.name));
        self.idle.iter().cloned().chain(proficiencies).collect()
    }
}

/// A skill's name without its punctuation, or the percentage that a sheet puts after it.
fn without_marks(written: &str) -> String {
    let is_figure = |letter: char| letter.is_ascii_digit() || " %+/()".contains(letter);
    let name = if written.contains('%') { written.trim_end_matches(is_figure) } else { written };
    name.replace(['.', ':', '(', ')'], "").replace('&', " and ")
}

/// A skill such as `Language: Spanish` goes by the word before its colon.
fn is_idle(written: &str) -> bool {
    let name = without_marks(written.split(':').next().unwrap_or(written));
    IDLE_SKILLS.lines().any(|idle| same_name(idle, &name))
}
