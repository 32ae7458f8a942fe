//! A style: a table of what each level gives.

use indexmap::IndexMap;

use super::gear::{DamageDice, FAMILIES};
use crate::dice::Dice;
use crate::house::Carried;
use crate::input::{Keys, same_name};
use crate::systems::rack::source;

pub const MAX_LEVEL: i32 = 15;
/// The keys of a style's rows.
pub const LEVELS: [&str; MAX_LEVEL as usize] =
    ["1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15"];
pub const MAX_ATTRIBUTE: i32 = 100;
pub const ATTRIBUTES: [&str; 3] = ["ps", "pp", "pe"];

/// The keys of a row that add up.
pub const BONUSES: [&str; 9] =
    ["attacks", "strike", "parry", "dodge", "roll", "pull", "damage", "initiative", "auto_dodge"];
/// The keys of a row that hold the lowest natural roll that counts.
pub const RANGES: [&str; 3] = ["critical", "knockout", "death_blow"];

/// The names that a row can use.
#[derive(Clone)]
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
    pub dice: Option<DamageDice>,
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
    pub rules: Carried,
    /// By move.
    pub knacks: IndexMap<String, Knack>,
    /// In the order of [`FAMILIES`].
    pub strike_with: [i32; FAMILIES.len()],
    pub parry_with: [i32; FAMILIES.len()],
    pub parry_against: [i32; FAMILIES.len()],
}

fn add(totals: &mut [i32], bonuses: &[i32]) {
    totals.iter_mut().zip(bonuses).for_each(|(total, bonus)| *total += bonus);
}

impl Row {
    pub fn read(keys: Keys<'_>, names: &Names<'_>) -> Row {
        let by_family = |key| keys.table(key).map(|table| FAMILIES.map(|family| table.int(family)));
        let mut row = Row {
            bonuses: BONUSES.map(|key| keys.int(key)),
            critical: keys.some_int("critical"),
            knockout: keys.some_int("knockout"),
            death_blow: keys.some_int("death_blow"),
            behind: keys.some_int("behind"),
            moves: keys.names("moves", "move", &names.unlockable),
            strike_with: by_family("strike_with").unwrap_or_default(),
            parry_with: by_family("parry_with").unwrap_or_default(),
            parry_against: by_family("parry_against").unwrap_or_default(),
            knacks: IndexMap::new(),
            rules: Carried::read(keys),
        };
        let mut by_move = |key, read: fn(&mut Knack, Keys<'_>, &str)| {
            let Some(table) = keys.table(key) else { return };
            for entry in
                table.node.entries().iter().filter(|it| !names.moves.iter().any(|name| same_name(name, &it.key)))
            {
                keys.problems.unknown(&entry.place, "move", &entry.key, &names.moves);
            }
            for &name in names.moves.iter().filter(|name| table.get(name).is_some()) {
                read(row.knacks.entry(name.to_owned()).or_default(), table, name);
            }
        };
        by_move("move_strike", |knack, table, name| knack.strike = table.int(name));
        by_move("move_critical", |knack, table, name| knack.critical = table.some_int(name));
        by_move("move_dice", |knack, table, name| knack.dice = DamageDice::read(table, name));
        row
    }

    /// Adds a later row.
    pub fn gain(&mut self, later: &Row) {
        add(&mut self.bonuses, &later.bonuses);
        add(&mut self.strike_with, &later.strike_with);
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
        self.rules.extend(&later.rules);
    }

    /// Adds what another table teaches. Where both give a range, a multiplier or dice, the better stands.
    pub fn join(&mut self, other: &Row) {
        let wider = |one: Option<i32>, other: Option<i32>| one.into_iter().chain(other).min();
        let own = self.clone();
        self.gain(other);
        self.critical = wider(own.critical, other.critical);
        self.knockout = wider(own.knockout, other.knockout);
        self.death_blow = wider(own.death_blow, other.death_blow);
        self.behind = own.behind.max(other.behind);
        for (name, own) in own.knacks {
            let knack = &mut self.knacks[&name];
            knack.critical = wider(own.critical, knack.critical);
            knack.dice = own.dice.into_iter().chain(knack.dice.take()).max_by(|x, y| x.mean().total_cmp(&y.mean()));
        }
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
        let keys = style.table("on_learning")?;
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
    pub fn read(name: &str, keys: Keys<'_>, names: &Names<'_>) -> Style {
        let left_out = keys.list("not_modelled").iter().filter_map(|node| node.text("not_modelled", keys.problems));
        Style {
            name: name.to_owned(),
            trained: keys.is("trained"),
            learning: Learning::read(keys).unwrap_or_default(),
            source: source(keys),
            not_modelled: left_out.map(str::to_owned).collect(),
            rows: LEVELS.map(|level| keys.table(level).map(|row| Row::read(row, names)).unwrap_or_default()),
        }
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
