//! A style: a table of what each level gives.

use crate::input::{Entry, Keys, Node, Problems, same_name, unknown};
use crate::systems::MAX_BONUS;

pub const MAX_LEVEL: i32 = 15;

/// The keys of a row that add up.
pub const BONUSES: [&str; 8] = ["attacks", "strike", "parry", "dodge", "roll", "pull", "damage", "initiative"];
const OTHER_ROW_KEYS: [&str; 5] = ["critical", "knockout", "death_blow", "behind", "moves"];

/// What one level gives, or all the levels up to one.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// In the order of [`BONUSES`].
    pub bonuses: [i32; BONUSES.len()],
    /// The lowest natural roll that counts.
    pub critical: Option<i32>,
    pub knockout: Option<i32>,
    pub death_blow: Option<i32>,
    /// The multiplier from behind.
    pub behind: Option<i32>,
    pub moves: Vec<String>,
}

impl Row {
    fn read(node: &Node, unlockable: &[&str], problems: &Problems) -> Row {
        let keys = Keys::new(node, &[&BONUSES[..], &OTHER_ROW_KEYS].concat(), problems);
        Row {
            critical: keys.int("critical", 1..=20),
            knockout: keys.int("knockout", 1..=20),
            death_blow: keys.int("death_blow", 1..=20),
            behind: keys.int("behind", 2..=3),
            moves: keys.names("moves", "move", unlockable),
            ..Row::of_bonuses(keys)
        }
    }

    pub fn of_bonuses(keys: Keys<'_>) -> Row {
        Row { bonuses: BONUSES.map(|key| keys.int(key, -MAX_BONUS..=MAX_BONUS).unwrap_or(0)), ..Row::default() }
    }

    /// Adds a later row.
    pub fn gain(&mut self, later: &Row) {
        self.bonuses.iter_mut().zip(later.bonuses).for_each(|(total, bonus)| *total += bonus);
        self.critical = later.critical.or(self.critical);
        self.knockout = later.knockout.or(self.knockout);
        self.death_blow = later.death_blow.or(self.death_blow);
        self.behind = later.behind.or(self.behind);
        self.moves.extend_from_slice(&later.moves);
    }

    pub fn unlocks(&self, name: &str) -> bool {
        self.moves.iter().any(|other| other == name)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Style {
    pub name: String,
    pub trained: bool,
    /// From level 1 on.
    rows: [Row; MAX_LEVEL as usize],
}

impl Style {
    pub fn read(entry: &Entry, styles: &[Entry], unlockable: &[&str], problems: &Problems) -> Style {
        const KEYS: [&str; 2] = ["extends", "trained"];
        let node = entry.node.extended("style", styles, problems);
        let trained = Keys { node: &node, problems }.flag("trained").unwrap_or(true);
        let mut style = Style { name: entry.key.clone(), trained, ..Style::default() };
        for row in node.named_entries(problems) {
            match row.key.parse::<usize>() {
                // `03` would patch no row 3, and replace none.
                Ok(level) if (1..=style.rows.len()).contains(&level) && level.to_string() == row.key => {
                    if !row.node.is_none() {
                        style.rows[level - 1] = Row::read(&row.node, unlockable, problems);
                    }
                }
                Ok(_) => problems.error(&row.place, format!("`{}` is no level: use 1 to {MAX_LEVEL}", row.key)),
                Err(_) if KEYS.iter().any(|key| same_name(key, &row.key)) => {}
                Err(_) => {
                    let message = unknown("key", &row.key, KEYS);
                    problems.error(
                        &row.place,
                        format!("{message} (a bonus goes in a level's row: `3 = {{ strike = 1 }}`)"),
                    );
                }
            }
        }
        style
    }

    pub fn row(&self, level: i32) -> &Row {
        &self.rows[level as usize - 1]
    }

    /// All that a fighter of this level has learnt.
    pub fn up_to(&self, level: i32) -> Row {
        let mut total = Row::default();
        self.rows[..level as usize].iter().for_each(|row| total.gain(row));
        total
    }
}
