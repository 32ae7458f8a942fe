//! Moves as a scenario writes them, and as one fighter makes them.

use crate::dice::Dice;
use crate::input::{Entry, Keys, Problems};
use crate::systems::MAX_BONUS;

/// The most attacks per melee that a fighter may have, and so the most that a move may cost.
pub const MAX_ATTACKS: i32 = 50;

const KEYS: &[&str] =
    &["damage", "blunt", "cost", "strike", "jump", "knockdown", "common", "with", "special", "pulled", "free_hands"];

/// The weapon that a move is made with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum With {
    Body,
    Weapon,
    WeaponOrBody,
    Pair,
    RangedWeapon,
}

/// A move that must be declared, and needs a high natural roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Special {
    Knockout,
    DeathBlow,
}

#[derive(Clone, Debug)]
pub struct MoveSpec {
    pub name: String,
    /// Where these are left out, the weapon's stand.
    pub damage: Option<Dice>,
    pub blunt: Option<bool>,
    pub cost: i32,
    pub strike: i32,
    /// Known without a style to unlock it.
    pub common: bool,
    pub with: With,
    pub effects: Effects,
}

/// What a move does beside damage, whoever makes it.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Effects {
    pub jump: bool,
    pub knockdown: bool,
    pub pulled: bool,
    /// Not for a fighter who holds his foe.
    pub free_hands: bool,
    pub special: Option<Special>,
}

impl MoveSpec {
    pub fn read(entry: &Entry, problems: &Problems) -> MoveSpec {
        let keys = Keys::new(&entry.node, KEYS, problems);
        let with = [
            ("body", With::Body),
            ("weapon", With::Weapon),
            ("weapon-or-body", With::WeaponOrBody),
            ("pair", With::Pair),
            ("ranged-weapon", With::RangedWeapon),
        ];
        let with = keys.word("with", &with).unwrap_or(With::Body);
        if with == With::Body {
            keys.require("damage", "\"1D6\"");
        }
        MoveSpec {
            name: entry.key.clone(),
            damage: keys.dice("damage"),
            blunt: keys.flag("blunt"),
            cost: keys.int("cost", 1..=MAX_ATTACKS).unwrap_or(1),
            strike: keys.int("strike", -MAX_BONUS..=MAX_BONUS).unwrap_or(0),
            common: keys.is("common"),
            with,
            effects: Effects {
                jump: keys.is("jump"),
                knockdown: keys.is("knockdown"),
                pulled: keys.is("pulled"),
                free_hands: keys.is("free_hands") || keys.is("jump"),
                special: keys.word("special", &[("knockout", Special::Knockout), ("death-blow", Special::DeathBlow)]),
            },
        }
    }
}

/// A move with one fighter's bonuses and weapon worked in.
#[derive(Clone, Debug, Hash)]
pub struct Move {
    pub dice: Dice,
    pub damage_bonus: i32,
    pub strike: i32,
    /// In attacks.
    pub cost: i32,
    /// The lowest natural roll that is critical.
    pub critical: i32,
    /// The lowest natural roll at which a special works; `None` where it works only from behind.
    pub range: Option<i32>,
    pub blunt: bool,
    pub twin: bool,
    pub ranged: bool,
    pub effects: Effects,
}
