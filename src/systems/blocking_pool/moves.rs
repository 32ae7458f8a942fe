//! Moves and move sets as a scenario writes them, and a move as one fighter makes it.

use super::SYSTEM;
use crate::dice::{Dice, Term};
use crate::house::Carried;
use crate::input::Keys;
use crate::systems::d20::Part;
use crate::systems::rack::source;

/// The most for a move's `damage` and `strikes`, and for a weapon's `multiplier`.
pub const MAX_MULTIPLE: i32 = 10;

#[derive(Clone, Debug)]
pub struct MoveSpec {
    pub name: String,
    pub cost: i32,
    /// Rolls of normal damage.
    pub rolls: i32,
    pub attack: i32,
    pub die_steps: i32,
    pub unarmed: bool,
    /// Known without a move set.
    pub common: bool,
    /// Of a save against it, where that is not the usual one.
    pub dc: Option<i32>,
    pub effects: Effects,
    pub rules: Carried,
}

/// What a move does, whoever makes it.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Effects {
    /// The damage counts for this many halves, which is 2 unless its multiple is no whole number.
    pub halves: u8,
    pub drain: i32,
    pub strikes: u8,
    pub grapple: bool,
    pub counter: bool,
    pub knockout: bool,
    pub takedown: bool,
}

impl MoveSpec {
    pub fn read(name: &str, keys: Keys<'_>) -> MoveSpec {
        let damage = keys.get("damage").map_or("1".to_owned(), |node| node.value.as_word().trim().to_owned());
        let halves = damage.parse::<f64>().map(|multiple| 2.0 * multiple).ok();
        let halves =
            halves.filter(|halves| halves.fract() == 0.0 && (0.0..=2.0 * f64::from(MAX_MULTIPLE)).contains(halves));
        if halves.is_none() {
            let remedy = format!("use 0 to {MAX_MULTIPLE}, in whole numbers or halves such as 0.5 and 1.5");
            keys.error("damage", format!("`damage` is a multiple of normal damage: {remedy}"));
        }
        // A whole multiple is so many rolls. Any other is one roll, which is then scaled.
        let halves = halves.unwrap_or(2.0) as u8;
        let (rolls, halves) = if halves.is_multiple_of(2) { (halves / 2, 2) } else { (1, halves) };
        MoveSpec {
            name: name.to_owned(),
            cost: keys.int("cost"),
            rolls: rolls.into(),
            dc: keys.some_int("dc"),
            rules: Carried::read(keys),
            attack: keys.int("attack"),
            die_steps: keys.int("die_steps"),
            unarmed: keys.is("unarmed"),
            common: keys.form.field("common").is_some() && keys.is("common"),
            effects: Effects {
                halves,
                drain: keys.int("drain"),
                strikes: keys.int("strikes") as u8,
                grapple: keys.is("grapple"),
                counter: keys.is("counter"),
                knockout: keys.is("knockout"),
                takedown: keys.is("takedown"),
            },
        }
    }
}

/// A martial art, or a weapon style.
#[derive(Clone, Debug)]
pub struct MoveSet {
    pub name: String,
    pub moves: Vec<String>,
    pub weapon: bool,
    /// Where it comes from, if not from the rules.
    pub source: Option<String>,
    pub rules: Carried,
}

impl MoveSet {
    /// `known` has every name of every move.
    pub fn read(name: &str, keys: Keys<'_>, known: &[&str]) -> MoveSet {
        if keys.get("house_rules").is_none() {
            keys.require("moves", "[\"punch\"]");
        }
        let moves = keys.names("moves", "move", known).iter().map(|name| SYSTEM.proper_name(name).to_owned()).collect();
        MoveSet {
            name: name.to_owned(),
            moves,
            weapon: keys.is("weapon"),
            source: source(keys),
            rules: Carried::read(keys),
        }
    }
}

/// The dice one size larger, where there is such a size.
pub fn step_up(dice: &Dice) -> Option<Dice> {
    let &[Term { count, sides, times: 1 }] = dice.terms() else { return None };
    let (count, sides) = match (count, sides) {
        (1, 2) => (1, 3),
        (1, 3) => (1, 4),
        (1, 4) => (1, 6),
        (1, 6) => (1, 8),
        (1, 8) => (2, 6),
        (2, 6) | (1, 12) => (3, 6),
        (3, 6) => (4, 6),
        (1, 10) => (2, 8),
        (2, 8) => (3, 8),
        _ => return None,
    };
    Some(Dice::plain(count, sides).plus(&Dice::fixed(dice.flat())))
}

/// A move with one fighter's weapon and training worked in.
#[derive(Clone, Debug, Default, Hash)]
pub struct Move {
    /// On his turn, and as an opportunity attack.
    pub manners: [Manner; 2],
    /// For the narration: what a proficient fighter's bonus to hit is made of, and the name of his weapon.
    pub attack_parts: Vec<Part>,
    pub weapon: Option<String>,
    pub proficient: bool,
    /// For an ordinary hit and for a critical one; neither for a move without damage.
    pub damage: Option<[Damage; 2]>,
    /// What each roll of damage adds: for his Str, and during a Power Attack.
    pub strength: i32,
    pub power: i32,
    pub threat: i32,
    /// Of a save against it.
    pub dc: i32,
    /// Before any doubling.
    pub listed_cost: i32,
    /// It is made with his weapon.
    pub armed: bool,
    /// If so, the same move without it.
    pub bare: Option<Box<Move>>,
    /// One of his house rules could make it illegal.
    pub may_be_forbidden: bool,
    pub effects: Effects,
}

impl Move {
    /// On his own turn.
    pub fn cost(&self) -> i32 {
        self.manners[0].cost
    }
}

/// What depends on whether a move tries to be lethal.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Manner {
    pub lethal: bool,
    pub cost: i32,
    /// Every bonus and penalty that is known before the duel, but the base attack bonus.
    pub attack: i32,
}

#[derive(Clone, Debug, Hash)]
pub struct Damage {
    /// The dice of all the rolls together.
    pub dice: Dice,
    /// Each adds the Str modifier and Power Attack.
    pub rolls: i32,
}
