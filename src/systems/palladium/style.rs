//! A style: a table of what each level gives.

use indexmap::IndexMap;

use super::gear::FAMILIES;
use crate::dice::Dice;
use crate::input::{Entry, Keys, Node, Problems, same_name, unknown};
use crate::systems::MAX_BONUS;

pub const MAX_LEVEL: i32 = 15;
pub const MAX_ATTRIBUTE: i32 = 100;
pub const ATTRIBUTES: [&str; 3] = ["ps", "pp", "pe"];

/// The keys of a row that add up.
pub const BONUSES: [&str; 9] =
    ["attacks", "strike", "parry", "dodge", "roll", "pull", "damage", "initiative", "auto_dodge"];
/// The keys of a row that hold the lowest natural roll that counts.
pub const RANGES: [&str; 3] = ["critical", "knockout", "death_blow"];
/// The keys of a row that hold a table, by move or by family.
pub const TABLES: [&str; 5] = ["move_strike", "move_critical", "move_dice", "parry_with", "parry_against"];
/// The keys of a style beside its levels.
pub const STYLE_KEYS: [&str; 5] = ["extends", "trained", "on_learning", "source", "not_modelled"];

/// Every key of a row, in the order in which they are written.
pub fn row_keys() -> Vec<&'static str> {
    [&BONUSES[..], &RANGES, &["behind", "moves"], &TABLES].concat()
}

/// The names that a row can use.
pub struct Names<'a> {
    pub moves: Vec<&'a str>,
    /// The moves, and the reactions that need a style.
    pub unlockable: Vec<&'a str>,
}

/// What a style makes of one move.
#[derive(Clone, Debug, Default)]
pub struct Knack {
    pub strike: i32,
    pub critical: Option<i32>,
    pub dice: Option<Dice>,
}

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
    /// By move.
    pub knacks: IndexMap<String, Knack>,
    /// In the order of [`FAMILIES`].
    pub parry_with: [i32; FAMILIES.len()],
    pub parry_against: [i32; FAMILIES.len()],
}

fn bonus(keys: Keys<'_>, key: &str) -> i32 {
    keys.int(key, -MAX_BONUS..=MAX_BONUS).unwrap_or(0)
}

fn add(totals: &mut [i32], bonuses: &[i32]) {
    totals.iter_mut().zip(bonuses).for_each(|(total, bonus)| *total += bonus);
}

impl Row {
    fn read(node: &Node, names: &Names<'_>, problems: &Problems) -> Row {
        let keys = Keys::new(node, &row_keys(), problems);
        let by_family = |key| keys.table(key, &FAMILIES).map(|it| FAMILIES.map(|family| bonus(it, family)));
        let mut row = Row {
            critical: keys.lowest_roll("critical", 1),
            knockout: keys.lowest_roll("knockout", 1),
            death_blow: keys.lowest_roll("death_blow", 1),
            behind: keys.int("behind", 2..=3),
            moves: keys.names("moves", "move", &names.unlockable),
            parry_with: by_family("parry_with").unwrap_or_default(),
            parry_against: by_family("parry_against").unwrap_or_default(),
            ..Row::of_bonuses(keys)
        };
        let mut by_move = |key, read: fn(&mut Knack, Keys<'_>, &str)| {
            let Some(table) = keys.table(key, &names.moves) else { return };
            for &name in names.moves.iter().filter(|name| table.get(name).is_some()) {
                read(row.knacks.entry(name.to_owned()).or_default(), table, name);
            }
        };
        by_move("move_strike", |knack, table, name| knack.strike = bonus(table, name));
        by_move("move_critical", |knack, table, name| knack.critical = table.lowest_roll(name, 1));
        by_move("move_dice", |knack, table, name| knack.dice = table.dice(name));
        row
    }

    pub fn of_bonuses(keys: Keys<'_>) -> Row {
        Row { bonuses: BONUSES.map(|key| bonus(keys, key)), ..Row::default() }
    }

    /// Adds a later row.
    pub fn gain(&mut self, later: &Row) {
        add(&mut self.bonuses, &later.bonuses);
        add(&mut self.parry_with, &later.parry_with);
        add(&mut self.parry_against, &later.parry_against);
        for (name, later) in &later.knacks {
            let knack = self.knacks.entry(name.clone()).or_default();
            knack.strike += later.strike;
            knack.critical = later.critical.or(knack.critical);
            knack.dice = later.dice.clone().or(knack.dice.take());
        }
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

/// What a fighter gains once, on learning a style.
#[derive(Clone, Debug, Default)]
pub struct Learning {
    pub sdc: Dice,
    /// In the order of [`ATTRIBUTES`].
    pub attributes: [i32; ATTRIBUTES.len()],
}

impl Learning {
    fn read(style: Keys<'_>) -> Option<Learning> {
        let keys = style.table("on_learning", &[&["sdc"][..], &ATTRIBUTES].concat())?;
        // A fighter's attributes are the same in every duel, so dice count as their mean.
        let attribute = |key| {
            let bonus = keys.dice(key).map_or(0, |dice| dice.mean());
            if bonus.abs() > MAX_ATTRIBUTE {
                keys.error(key, format!("this bonus is too large: keep it within {MAX_ATTRIBUTE}"));
            }
            bonus
        };
        Some(Learning { sdc: keys.dice("sdc").unwrap_or_default(), attributes: ATTRIBUTES.map(attribute) })
    }
}

/// A style, or a training that adds to one.
#[derive(Clone, Debug, Default)]
pub struct Style {
    pub name: String,
    pub trained: bool,
    pub learning: Learning,
    source: Option<String>,
    not_modelled: Vec<String>,
    /// From level 1 on.
    rows: [Row; MAX_LEVEL as usize],
}

impl Style {
    pub fn read(entry: &Entry, styles: &[Entry], names: &Names<'_>, problems: &Problems) -> Style {
        super::dropped::warn(entry, styles, problems);
        let node = entry.node.extended("style", styles, problems);
        let keys = Keys { node: &node, problems };
        let text = |key, node: &Node| node.text(key, problems).map(str::to_owned);
        let mut style = Style {
            name: entry.key.clone(),
            trained: keys.flag("trained").unwrap_or(true),
            learning: Learning::read(keys).unwrap_or_default(),
            source: keys.get("source").and_then(|node| text("source", node)),
            not_modelled: keys.list("not_modelled").iter().filter_map(|node| text("not_modelled", node)).collect(),
            ..Style::default()
        };
        for row in node.named_entries(problems) {
            match row.key.parse::<usize>() {
                // `03` would patch no row 3, and replace none.
                Ok(level) if (1..=style.rows.len()).contains(&level) && level.to_string() == row.key => {
                    if !row.node.is_none() {
                        style.rows[level - 1] = Row::read(&row.node, names, problems);
                    }
                }
                Ok(_) => problems.error(&row.place, format!("`{}` is no level: use 1 to {MAX_LEVEL}", row.key)),
                Err(_) if STYLE_KEYS.iter().any(|key| same_name(key, &row.key)) => {}
                Err(_) => {
                    let message = unknown("key", &row.key, STYLE_KEYS);
                    problems.error(
                        &row.place,
                        format!("{message} (a bonus goes in a level's row: `3 = {{ strike = 1 }}`)"),
                    );
                }
            }
        }
        style
    }

    /// Where the table comes from, and what it leaves out.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let left_out =
            (!self.not_modelled.is_empty()).then(|| format!("Not modelled: {}.", self.not_modelled.join(", ")));
        self.source.clone().into_iter().chain(left_out).map(|note| format!("{}: {note}", self.name))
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
