//! Weapons and armour, by name or written out.

use crate::dice::Dice;
use crate::input::Keys;

/// The S.D.C. in a point of Mega-Damage.
pub const MEGA: i32 = 100;
pub const MAX_ARMOR: i32 = 1_000_000;

/// What a weapon or a blow counts as, for the parry bonuses that depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Family(pub usize);

pub const FAMILIES: [&str; 10] = ["sword", "staff", "knife", "club", "axe", "spear", "chain", "gun", "punch", "kick"];

impl Family {
    pub fn read(keys: Keys<'_>) -> Option<Family> {
        keys.get("family")?.one_of("family", FAMILIES, keys.problems).map(Family)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WeaponKind {
    Edged,
    Blunt,
    Ranged,
}

pub const KINDS: [(&str, WeaponKind); 3] =
    [("edged", WeaponKind::Edged), ("blunt", WeaponKind::Blunt), ("ranged", WeaponKind::Ranged)];

#[derive(Clone, Debug)]
pub struct Weapon {
    pub damage: Dice,
    pub kind: WeaponKind,
    pub pair: bool,
    pub strike: i32,
    pub family: Option<Family>,
    /// Its damage is Mega-Damage.
    pub mega: bool,
}

impl Weapon {
    pub fn read(keys: Keys<'_>) -> Weapon {
        Weapon {
            damage: keys.dice("damage").unwrap_or_default(),
            kind: keys.word("kind", &KINDS).unwrap_or(WeaponKind::Edged),
            pair: keys.is("pair"),
            strike: keys.int("strike"),
            family: Family::read(keys),
            mega: keys.is("mega"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Armor {
    pub rating: i32,
    /// S.D.C., or M.D.C. if it is `mega`.
    pub capacity: i32,
    pub mega: bool,
}

impl Armor {
    pub fn read(keys: Keys<'_>) -> Armor {
        if keys.get("mdc").is_some() {
            for key in ["ar", "sdc"].into_iter().filter(|key| keys.get(key).is_some()) {
                keys.error(key, format!("Mega-Damage armour takes every hit: remove `{key}` or `mdc`"));
            }
            return Armor { rating: 0, capacity: keys.int("mdc"), mega: true };
        }
        keys.require("ar", "13");
        keys.require("sdc", "38");
        Armor { rating: keys.int("ar"), capacity: keys.int("sdc"), mega: false }
    }
}
