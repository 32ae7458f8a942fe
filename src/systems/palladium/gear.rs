//! Weapons and armour, by name or written out.

use std::fmt;

use crate::dice::Dice;
use crate::house::Carried;
use crate::input::{Keys, Node, Problems};
use crate::systems::rack::{self, Rack};

/// The S.D.C. in a point of Mega-Damage.
pub const MEGA: i32 = 100;
pub const MAX_ARMOR: i32 = 1_000_000;

/// How books write the two units of damage, each with whether it is Mega-Damage.
const UNITS: [(&str, bool); 7] = [
    ("s.d.c", false),
    ("sdc", false),
    ("m.d.c", true),
    ("mdc", true),
    ("m.d", true),
    ("md", true),
    ("mega-damage", true),
];

/// Dice of damage, which may state their unit.
#[derive(Clone, Debug, Default)]
pub struct DamageDice {
    pub dice: Dice,
    /// With no unit stated, they count as the weapon does.
    pub is_mega: Option<bool>,
}

impl DamageDice {
    pub fn read(keys: Keys<'_>, key: &str) -> Option<DamageDice> {
        let in_a_unit = keys.get(key).and_then(|node| DamageDice::in_a_unit(node, keys.problems));
        in_a_unit.or_else(|| keys.dice(key).map(DamageDice::from))
    }

    /// Dice that end in their unit.
    pub fn in_a_unit(node: &Node, problems: &Problems) -> Option<DamageDice> {
        let text = node.as_text()?.trim_end().trim_end_matches('.');
        let (unit, is_mega) = UNITS.into_iter().find(|(unit, _)| text.to_ascii_lowercase().ends_with(unit))?;
        let dice = node.dice(&text[..text.len() - unit.len()], problems).unwrap_or_default();
        Some(DamageDice { dice, is_mega: Some(is_mega) })
    }

    /// In S.D.C., where no weapon makes it more.
    pub fn mean(&self) -> f64 {
        self.dice.average() * f64::from(if self.is_mega == Some(true) { MEGA } else { 1 })
    }
}

impl From<Dice> for DamageDice {
    fn from(dice: Dice) -> DamageDice {
        DamageDice { dice, is_mega: None }
    }
}

impl fmt::Display for DamageDice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.dice, if self.is_mega == Some(true) { " M.D." } else { "" })
    }
}

/// What a weapon or a blow counts as, for the bonuses that depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Family(pub usize);

pub const FAMILIES: [&str; 14] = [
    "sword",
    "staff",
    "knife",
    "club",
    "axe",
    "spear",
    "chain",
    "gun",
    "handgun",
    "rifle",
    "energy-pistol",
    "energy-rifle",
    "punch",
    "kick",
];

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
    /// As the fighter who holds it names it.
    pub name: Option<String>,
    pub damage: Dice,
    pub kind: WeaponKind,
    pub pair: bool,
    pub strike: i32,
    pub parry: i32,
    pub family: Option<Family>,
    /// Its damage is Mega-Damage.
    pub mega: bool,
    pub rules: Carried,
}

impl Weapon {
    pub fn read(keys: Keys<'_>) -> Weapon {
        let DamageDice { dice, is_mega } = DamageDice::read(keys, "damage").unwrap_or_default();
        let flag = keys.flag("mega");
        if let Some((stated, flag)) = is_mega.zip(flag).filter(|(stated, flag)| stated != flag) {
            let unit = if stated { "Mega-Damage" } else { "S.D.C." };
            let remedy = format!("set `mega = {stated}`, or leave out the unit");
            keys.error("damage", format!("these dice say {unit}, but the weapon has `mega = {flag}`: {remedy}"));
        }
        Weapon {
            name: None,
            damage: dice,
            kind: keys.word("kind", &KINDS).unwrap_or(WeaponKind::Edged),
            pair: keys.is("pair"),
            strike: keys.int("strike"),
            parry: keys.int("parry"),
            family: Family::read(keys),
            mega: is_mega.or(flag).unwrap_or(false),
            rules: Carried::read(keys),
        }
    }

    pub fn is_ranged(&self) -> bool {
        self.kind == WeaponKind::Ranged
    }

    /// What a fighter holds, his main weapon first.
    pub fn held(rack: &Rack<'_, Weapon>, keys: Keys<'_>, notes: &mut Vec<String>) -> Vec<Weapon> {
        let main = keys.list("weapon").iter().map(|node| ("weapon", node));
        let (mut held, mut hands) = (Vec::new(), 0);
        for (key, node) in main.chain(keys.get("off_hand").map(|node| ("off_hand", node))) {
            let Some(weapon) = rack.piece(keys, key, node, notes) else { continue };
            let weapon = Weapon { name: rack::name_of(node).map(str::to_owned), ..weapon };
            hands += if weapon.pair { 2 } else { 1 };
            if hands > 2 {
                let remedy = "keep the two weapons, or the one `pair`, that he fights with";
                keys.error_at(
                    node,
                    format!("he has no hand left for this, and drawing a weapon is not modelled: {remedy}"),
                );
                break;
            }
            held.push(weapon);
        }
        held
    }
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Armor {
    pub rating: i32,
    /// S.D.C., or M.D.C. if it is `mega`.
    pub capacity: Dice,
    pub mega: bool,
    /// It is his own hide, which has no capacity and never wears out.
    pub natural: bool,
    pub rules: Carried,
}

impl Armor {
    pub fn read(keys: Keys<'_>) -> Armor {
        if keys.get("mdc").is_some() {
            for key in ["ar", "sdc"].into_iter().filter(|key| keys.get(key).is_some()) {
                keys.error(key, format!("Mega-Damage armour takes every hit: remove `{key}` or `mdc`"));
            }
            return Armor {
                capacity: capacity(keys, "mdc"),
                mega: true,
                rules: Carried::read(keys),
                ..Armor::default()
            };
        }
        keys.require("ar", "13");
        Armor {
            rating: keys.int("ar"),
            capacity: capacity(keys, "sdc"),
            mega: false,
            natural: keys.get("sdc").is_none(),
            rules: Carried::read(keys),
        }
    }
}

/// A plain number may be larger than any total of dice.
fn capacity(armor: Keys<'_>, key: &str) -> Dice {
    if armor.get(key).is_none_or(|node| node.value.as_whole().is_some()) {
        return Dice::fixed(armor.int(key));
    }
    points(armor, key).unwrap_or_default()
}

/// The damage that someone or something can take, as a number or dice.
pub fn points(keys: Keys<'_>, key: &str) -> Option<Dice> {
    let dice = keys.dice(key)?;
    if dice.max() < 0 {
        keys.error(key, format!("`{key}` cannot be negative: use 0 or more"));
    }
    Some(dice)
}
