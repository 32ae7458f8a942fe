//! What a fighter strikes with.

use super::feats::{Feat, Training};
use super::rulings::Readings;
use crate::dice::Dice;
use crate::house::Carried;
use crate::input::Keys;

/// The levels from which a Martial Artist's unarmed die has so many sides. He takes up that class at level 11.
const LIVING_WEAPON: [(i32, i32); 3] = [(18, 10), (14, 8), (11, 6)];

/// A weapon, or bare hands.
#[derive(Clone, Debug)]
pub struct Weapon {
    /// As the fighter who holds it names it.
    pub name: Option<String>,
    pub damage: Dice,
    pub threat: i32,
    pub multiplier: i32,
    pub attack: i32,
    pub lethal: bool,
    pub proficient: bool,
    pub two_handed: bool,
    pub rules: Carried,
}

impl Weapon {
    pub fn read(keys: Keys<'_>) -> Weapon {
        Weapon {
            name: None,
            damage: keys.dice("damage").unwrap_or_default(),
            threat: keys.int("threat"),
            multiplier: keys.int("multiplier"),
            attack: keys.int("attack"),
            lethal: keys.is("lethal"),
            proficient: keys.is("proficient"),
            two_handed: keys.is("two_handed"),
            rules: Carried::read(keys),
        }
    }

    pub fn hands(fighter: Keys<'_>, training: &Training, level: i32, readings: Readings) -> Weapon {
        let proficient = training.is_proficient_unarmed();
        let grown = LIVING_WEAPON.into_iter().find(|&(from, _)| readings.unarmed_dice_grow && level >= from);
        let sides = if training.has(Feat::CombatMartialArts) { grown.map_or(4, |(_, sides)| sides) } else { 3 };
        let damage = fighter.dice("unarmed").unwrap_or_else(|| Dice::plain(1, sides));
        let lethal = fighter.flag("lethal").unwrap_or(proficient);
        Weapon {
            name: None,
            damage,
            threat: 20,
            multiplier: 2,
            attack: 0,
            lethal,
            proficient,
            two_handed: false,
            rules: Carried::default(),
        }
    }
}
