//! What a fighter strikes with.

use super::feats::{Feat, Training};
use super::moves::MAX_MULTIPLE;
use super::rulings::Readings;
use crate::dice::Dice;
use crate::input::{Keys, Node, Problems};
use crate::systems::MAX_BONUS;

/// The levels from which a Martial Artist's unarmed die has so many sides. He takes up that class at level 11.
const LIVING_WEAPON: [(i32, i32); 3] = [(18, 10), (14, 8), (11, 6)];

/// A weapon, or bare hands.
#[derive(Clone, Debug)]
pub struct Weapon {
    pub damage: Dice,
    pub threat: i32,
    pub multiplier: i32,
    pub attack: i32,
    pub lethal: bool,
    pub proficient: bool,
    pub two_handed: bool,
}

impl Weapon {
    pub fn read(node: &Node, problems: &Problems) -> Weapon {
        let keys = Keys::new(
            node,
            &["damage", "threat", "multiplier", "attack", "lethal", "proficient", "two_handed", "source"],
            problems,
        );
        Weapon {
            damage: keys.dice("damage").unwrap_or_else(|| Dice::plain(1, 8)),
            threat: keys.lowest_roll("threat", 2).unwrap_or(20),
            multiplier: keys.int("multiplier", 1..=MAX_MULTIPLE).unwrap_or(2),
            attack: keys.int("attack", -MAX_BONUS..=MAX_BONUS).unwrap_or(0),
            lethal: keys.flag("lethal").unwrap_or(true),
            proficient: keys.flag("proficient").unwrap_or(true),
            two_handed: keys.is("two_handed"),
        }
    }

    pub fn hands(fighter: Keys<'_>, training: &Training, level: i32, readings: Readings) -> Weapon {
        let proficient = training.is_proficient_unarmed();
        let grown = LIVING_WEAPON.into_iter().find(|&(from, _)| readings.unarmed_dice_grow && level >= from);
        let sides = if training.has(Feat::CombatMartialArts) { grown.map_or(4, |(_, sides)| sides) } else { 3 };
        let damage = fighter.dice("unarmed").unwrap_or_else(|| Dice::plain(1, sides));
        let lethal = fighter.flag("lethal").unwrap_or(proficient);
        Weapon { damage, threat: 20, multiplier: 2, attack: 0, lethal, proficient, two_handed: false }
    }
}
