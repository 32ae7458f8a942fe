//! A fighter's keys, resolved into the numbers that the rules use.

use super::Book;
use super::moves::{MAX_ATTACKS, Move, MoveSpec, Special, With};
use super::rulings::Readings;
use super::style::{BONUSES, Row, Style};
use crate::dice::Dice;
use crate::duel::{Action, ActionKind, ActionName};
use crate::input::Keys;
use crate::systems::{MAX_BONUS, MAX_MOVES};

pub const KEYS: &[&str] = &["style", "ps", "pp", "pe", "hit_points", "sdc", "armor", "weapon", "bonus", "opening"];

const MAX_ATTRIBUTE: i32 = 100;
const MAX_ARMOR: i32 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reaction {
    Parry,
    Dodge,
    Entangle,
    NoDefence,
    Roll,
    NoRoll,
}

pub const REACTIONS: [(&str, Reaction); 6] = [
    ("parry", Reaction::Parry),
    ("dodge", Reaction::Dodge),
    ("entangle", Reaction::Entangle),
    ("no-defence", Reaction::NoDefence),
    ("roll", Reaction::Roll),
    ("no-roll", Reaction::NoRoll),
];

#[derive(Clone, Debug, Hash)]
pub enum Choice {
    Move(Move),
    Reaction(Reaction),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Opening {
    #[default]
    None,
    Sneak,
    LongRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WeaponKind {
    Edged,
    Blunt,
    Ranged,
}

#[derive(Clone, Debug)]
pub struct Weapon {
    pub damage: Dice,
    pub kind: WeaponKind,
    pub pair: bool,
    pub strike: i32,
}

impl Weapon {
    fn read(fighter: Keys<'_>) -> Option<Weapon> {
        let keys = fighter.table("weapon", &["damage", "kind", "pair", "strike"])?;
        let kinds = [("edged", WeaponKind::Edged), ("blunt", WeaponKind::Blunt), ("ranged", WeaponKind::Ranged)];
        Some(Weapon {
            damage: keys.dice("damage").unwrap_or_else(|| Dice::plain(2, 6)),
            kind: keys.word("kind", &kinds).unwrap_or(WeaponKind::Edged),
            pair: keys.is("pair"),
            strike: keys.int("strike", -MAX_BONUS..=MAX_BONUS).unwrap_or(0),
        })
    }
}

/// All that the rules know of a fighter.
#[derive(Clone, Debug, Default, Hash)]
pub struct Combatant {
    pub health: Dice,
    pub armor_rating: i32,
    pub armor: i32,
    /// Per melee.
    pub attacks: i32,
    pub parry: i32,
    pub dodge: i32,
    pub roll: i32,
    pub pull: i32,
    pub initiative: i32,
    /// The multiplier from behind.
    pub behind: Option<i32>,
    pub trained: bool,
    /// He could twin-strike, and so parries both weapons of one.
    pub paired: bool,
    pub opening: Opening,
    /// By [`Action`], as `names` is.
    pub choices: Vec<Choice>,
    pub names: Vec<ActionName>,
    /// His fallbacks.
    pub punch: Action,
    pub no_defence: Action,
    pub no_roll: Action,
}

impl Combatant {
    fn learn(&mut self, name: &str, choice: Choice) {
        let action = self.choices.len() as Action;
        let kind = match choice {
            Choice::Move(_) => ActionKind::Move,
            Choice::Reaction(Reaction::NoDefence | Reaction::NoRoll) => ActionKind::Decline,
            Choice::Reaction(_) => ActionKind::Reaction,
        };
        match choice {
            Choice::Move(_) if name == "punch" => self.punch = action,
            Choice::Reaction(Reaction::NoDefence) => self.no_defence = action,
            Choice::Reaction(Reaction::NoRoll) => self.no_roll = action,
            _ => {}
        }
        self.choices.push(choice);
        self.names.push(ActionName { name: name.to_owned(), kind });
    }
}

/// A combatant, and what he was made from.
#[derive(Clone, Debug)]
pub struct Fighter {
    pub combatant: Combatant,
    pub readings: Readings,
    pub style: String,
    pub weapon: Option<Weapon>,
    /// His style's rows and his own `bonus`, summed.
    pub learnt: Row,
    /// The row of his present level.
    pub gained: Row,
    /// With those from P.P. and P.S.
    pub strike: i32,
    pub damage: i32,
}

impl Fighter {
    pub(super) fn read(book: &Book, keys: Keys<'_>, level: i32) -> Fighter {
        keys.require("style", "\"basic\"");
        let names = book.styles.iter().map(|style| &style.name);
        let stand_in = Style::default();
        let style = keys.get("style").and_then(|node| node.one_of("style", names, keys.problems));
        let style = style.map_or(&stand_in, |at| &book.styles[at]);

        let mut learnt = style.up_to(level);
        if let Some(bonus) = keys.table("bonus", &BONUSES) {
            learnt.gain(&Row::of_bonuses(bonus));
        }
        let [attacks, strike, parry, dodge, roll, pull, damage, initiative] = learnt.bonuses;
        let [ps, pp, pe] = ["ps", "pp", "pe"].map(|key| keys.int(key, 1..=MAX_ATTRIBUTE).unwrap_or(10));
        let prowess = if pp > 15 { (pp - 14) / 2 } else { 0 };
        let attacks = (attacks + if style.trained { book.readings.extra_attacks } else { 0 }).max(0);
        if attacks > MAX_ATTACKS {
            keys.error("style", format!("this fighter has too many attacks per melee: keep them within {MAX_ATTACKS}"));
        }

        let hit_points = keys.dice("hit_points").unwrap_or_else(|| Dice::fixed(pe + 7 * level / 2));
        let sdc = keys.dice("sdc").unwrap_or_else(|| Dice::fixed(if keys.node.get("sdc").is_some() { 0 } else { 20 }));
        for (key, dice) in [("hit_points", &hit_points), ("sdc", &sdc)] {
            if dice.max() < 0 {
                keys.error(key, format!("`{key}` cannot be negative: use 0 or more"));
            }
        }
        let armor = keys.table("armor", &["ar", "sdc"]).inspect(|armor| {
            armor.require("ar", "13");
            armor.require("sdc", "38");
        });
        let openings = [("none", Opening::None), ("sneak", Opening::Sneak), ("long-range", Opening::LongRange)];
        let combatant = Combatant {
            health: hit_points.plus(&sdc),
            armor_rating: armor.and_then(|armor| armor.int("ar", 0..=MAX_BONUS)).unwrap_or(0),
            armor: armor.and_then(|armor| armor.int("sdc", 0..=MAX_ARMOR)).unwrap_or(0),
            attacks,
            parry: parry + prowess,
            dodge: dodge + prowess,
            roll,
            pull,
            initiative,
            behind: learnt.behind,
            trained: style.trained,
            opening: keys.word("opening", &openings).unwrap_or_default(),
            ..Combatant::default()
        };
        let mut fighter = Fighter {
            combatant,
            readings: book.readings,
            style: style.name.clone(),
            weapon: Weapon::read(keys),
            learnt,
            gained: style.row(level).clone(),
            strike: strike + prowess,
            damage: damage + (ps - 15).max(0),
        };
        fighter.learn_all(&book.moves);
        if fighter.combatant.names[usize::from(fighter.combatant.punch)].name != "punch" {
            keys.error("style", "this fighter cannot `punch`, which is his fallback: leave `moves.punch` open to all");
        }
        fighter
    }

    fn learn_all(&mut self, moves: &[MoveSpec]) {
        for spec in moves.iter().take(MAX_MOVES) {
            if let Some(made) = self.make(spec) {
                self.combatant.paired |= made.twin;
                self.combatant.learn(&spec.name, Choice::Move(made));
            }
        }
        for (name, reaction) in REACTIONS {
            if reaction != Reaction::Entangle || self.learnt.unlocks(name) {
                self.combatant.learn(name, Choice::Reaction(reaction));
            }
        }
    }

    /// The move as he makes it, if he ever can.
    fn make(&self, spec: &MoveSpec) -> Option<Move> {
        if !spec.common && !self.learnt.unlocks(&spec.name) {
            return None;
        }
        let melee_weapon = self.weapon.as_ref().filter(|weapon| weapon.kind != WeaponKind::Ranged);
        let weapon = match spec.with {
            With::Body => None,
            With::WeaponOrBody => melee_weapon,
            With::Weapon => Some(melee_weapon?),
            With::Pair => Some(melee_weapon.filter(|weapon| weapon.pair)?),
            With::RangedWeapon => Some(self.weapon.as_ref().filter(|weapon| weapon.kind == WeaponKind::Ranged)?),
        };
        let range = match spec.effects.special {
            None => Some(1),
            Some(Special::DeathBlow) => Some(self.learnt.death_blow?),
            Some(Special::Knockout) if self.learnt.behind.is_some() => self.learnt.knockout,
            Some(Special::Knockout) => Some(self.learnt.knockout?),
        };
        let ranged = spec.with == With::RangedWeapon;
        let dice = spec.damage.as_ref().or(weapon.map(|weapon| &weapon.damage));
        Some(Move {
            dice: dice.cloned().unwrap_or_else(|| Dice::plain(1, 4)),
            damage_bonus: if ranged { 0 } else { self.damage },
            strike: spec.strike + weapon.map_or(0, |weapon| weapon.strike) + if ranged { 0 } else { self.strike },
            cost: match (spec.effects.jump, self.readings.jump_costs_melee) {
                (true, true) => self.combatant.attacks,
                (true, false) => 1,
                (false, _) => spec.cost,
            },
            critical: self.learnt.critical.filter(|_| !ranged).unwrap_or(20),
            range,
            blunt: spec.blunt.unwrap_or(weapon.is_none_or(|weapon| weapon.kind == WeaponKind::Blunt)),
            twin: spec.with == With::Pair,
            ranged,
            effects: spec.effects,
        })
    }
}
