//! Moves as a scenario writes them, and as one fighter makes them.

use super::gear::{DamageDice, Family};
use crate::dice::Dice;
use crate::house::Carried;
use crate::input::{Keys, Node};
use crate::systems::d20::Part;

/// The most attacks per melee that a fighter may have, and so the most that a move may cost.
pub const MAX_ATTACKS: i32 = 50;

/// The weapon that a move is made with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum With {
    Body,
    Weapon,
    WeaponOrBody,
    Pair,
    RangedWeapon,
    /// The second of two melee weapons, or of two ranged ones.
    OffHand,
}

pub const WITH: [(&str, With); 6] = [
    ("body", With::Body),
    ("weapon", With::Weapon),
    ("weapon-or-body", With::WeaponOrBody),
    ("pair", With::Pair),
    ("ranged-weapon", With::RangedWeapon),
    ("off-hand", With::OffHand),
];

/// A move that must be declared, and needs a high natural roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Special {
    Knockout,
    DeathBlow,
}

pub const SPECIALS: [(&str, Special); 2] = [("knockout", Special::Knockout), ("death-blow", Special::DeathBlow)];

#[derive(Clone, Debug)]
pub struct MoveSpec {
    pub name: String,
    /// Where these are left out, the weapon's stand.
    pub damage: Option<DamageDice>,
    pub blunt: Option<bool>,
    pub cost: i32,
    pub strike: i32,
    /// Known without a style to unlock it.
    pub common: bool,
    pub with: With,
    pub family: Option<Family>,
    pub effects: Effects,
    pub rules: Carried,
}

/// What a move does beside damage, whoever makes it.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Effects {
    pub jump: bool,
    pub knockdown: bool,
    pub pulled: bool,
    pub power: bool,
    /// It has no dice, and so deals no damage whatever the bonus.
    pub harmless: bool,
    pub disarms: bool,
    pub holds: bool,
    /// Not for a fighter who holds his foe.
    pub free_hands: bool,
    pub special: Option<Special>,
}

impl MoveSpec {
    pub fn read(name: &str, keys: Keys<'_>) -> MoveSpec {
        let with = keys.word("with", &WITH).unwrap_or(With::Body);
        let has_no_dice = with == With::Body && keys.get("damage").is_none();
        let has_effect = ["knockdown", "disarms", "holds"].into_iter().any(|key| keys.is(key))
            // What a house rule grants, or a move that carries one, may have its whole effect in the rule.
            || keys.form.field("legal").is_some()
            || keys.get("house_rules").is_some();
        if has_no_dice && (!has_effect || keys.get("special").is_some()) {
            keys.require("damage", "\"1D6\"");
        }
        let is_nought = |node: &&Node| node.value.as_word().trim() == "0";
        if let Some(node) = keys.get("damage").filter(is_nought).filter(|_| has_effect && with == With::Body) {
            let why = "this move still deals his damage bonus: for one that deals none, leave `damage` out";
            keys.problems.warn(&node.place, why);
        }
        MoveSpec {
            name: name.to_owned(),
            damage: DamageDice::read(keys, "damage"),
            blunt: keys.flag("blunt"),
            cost: keys.int("cost"),
            strike: keys.int("strike"),
            common: keys.form.field("common").is_some() && keys.is("common"),
            with,
            family: Family::read(keys),
            rules: Carried::read(keys),
            effects: Effects {
                jump: keys.is("jump"),
                knockdown: keys.is("knockdown"),
                pulled: keys.is("pulled"),
                free_hands: keys.is("free_hands") || keys.is("jump") || keys.is("holds"),
                power: keys.is("power"),
                harmless: has_no_dice,
                disarms: keys.is("disarms"),
                holds: keys.is("holds"),
                special: keys.word("special", &SPECIALS),
            },
        }
    }
}

/// A move with one fighter's bonuses and weapon worked in.
#[derive(Clone, Debug, Default, Hash)]
pub struct Move {
    pub dice: Dice,
    pub damage_bonus: i32,
    pub strike: i32,
    /// What those two bonuses are made of, and the names of its weapons, for the narration.
    pub damage_parts: Vec<Part>,
    pub strike_parts: Vec<Part>,
    pub weapons: Vec<String>,
    /// In attacks.
    pub cost: i32,
    /// The lowest natural roll that is critical.
    pub critical: i32,
    /// The lowest natural roll at which a special works; `None` where it works only from behind.
    pub range: Option<i32>,
    pub blunt: bool,
    pub twin: bool,
    /// The dice of the second blow of a twin strike, where that is made with another weapon.
    pub second_dice: Option<Dice>,
    pub ranged: bool,
    /// Made with his weapon.
    pub armed: bool,
    /// Its dice count Mega-Damage.
    pub mega: bool,
    pub family: Option<Family>,
    pub effects: Effects,
    /// Whether it is made with his main weapon, and with his second.
    pub hands: [bool; 2],
    /// One of his house rules could make it illegal, or dearer.
    pub may_be_forbidden: bool,
    /// The same move once he is disarmed, if it needs no weapon.
    pub bare: Option<Box<Move>>,
}
