//! A Palladium fighter in words.

use super::fighter::{Choice, Fighter, Opening};
use super::gear::{Armor, FAMILIES, Weapon, WeaponKind};
use super::style::{BONUSES, Row};
use crate::duel::Sheet;
use crate::house::Held;
use crate::systems::d20::sum;

pub fn describe(fighter: &Fighter) -> Sheet {
    let combatant = &fighter.combatant;
    let mut learnt = fighter.learnt.clone();
    // A move's own critical range may be outdone by his general one.
    for (name, knack) in &mut learnt.knacks {
        let made = combatant.repertoire.named(name).and_then(Choice::as_move);
        knack.critical = knack.critical.map(|own| made.map_or(own, |made| made.critical));
    }
    let bonus = |bonus: i32| Some(format!("{bonus:+}"));
    let facts = [
        ("style", Some(fighter.style.clone())),
        ("training", listed(&fighter.trainings)),
        ("health", Some(format!("{}{}", combatant.health, if combatant.mega { " M.D.C." } else { "" }))),
        ("attacks", Some(combatant.attacks.to_string())),
        ("strike", bonus(combatant.strike)),
        ("parry", bonus(combatant.parry)),
        ("dodge", bonus(combatant.dodge)),
        ("automatic dodge", bonus(combatant.auto_dodge).filter(|_| learnt.unlocks("auto-dodge"))),
        ("roll", bonus(combatant.roll)),
        ("pull", bonus(combatant.pull)),
        ("damage", bonus(sum(&fighter.damage))),
        ("initiative", bonus(combatant.initiative)),
        ("critical", Some(naturals(learnt.critical.unwrap_or(20)))),
        ("knockout", learnt.knockout.map(naturals)),
        ("death blow", learnt.death_blow.map(naturals)),
        ("from behind", learnt.behind.map(|multiplier| format!("x{multiplier}"))),
        ("also", listed(&particulars(&learnt))),
        ("weapon", fighter.weapons.first().map(weapon)),
        ("off hand", fighter.weapons.get(1).map(weapon)),
        ("armour", armor(&combatant.armor)),
        ("natural A.R.", combatant.natural_rating.map(|rating| rating.to_string())),
        ("opening", opening(combatant.opening)),
        ("house rules", Held::names(&combatant.rules)),
        ("unused", listed(&fighter.unused)),
    ];
    let moves = combatant.repertoire.iter();
    let moves = moves.filter(|(name, choice)| !matches!(choice, Choice::Reaction(_)) || learnt.unlocks(name));
    Sheet {
        facts: facts.into_iter().filter_map(|(name, fact)| Some((name.to_owned(), fact?))).collect(),
        moves: moves.map(|(name, _)| name.clone()).collect(),
        gained: fighter.gained.gains(),
        notes: fighter.notes.clone(),
        ..Sheet::default()
    }
}

fn listed(all: &[String]) -> Option<String> {
    (!all.is_empty()).then(|| all.join(", "))
}

fn naturals(lowest: i32) -> String {
    if lowest == 20 { "20".to_owned() } else { format!("{lowest}-20") }
}

fn weapon(weapon: &Weapon) -> String {
    let kind = match weapon.kind {
        WeaponKind::Edged => "edged",
        WeaponKind::Blunt => "blunt",
        WeaponKind::Ranged => "ranged",
    };
    let pair = if weapon.pair { ", a pair" } else { "" };
    let [strike, parry] = [("strike", weapon.strike), ("parry", weapon.parry)]
        .map(|(to, bonus)| if bonus == 0 { String::new() } else { format!(", {bonus:+} to {to}") });
    let unit = if weapon.mega { " M.D." } else { "" };
    let family = weapon.family.map_or(String::new(), |family| format!(" {}", FAMILIES[family.0]));
    format!("{}{unit} {kind}{family}{pair}{strike}{parry}", weapon.damage)
}

fn armor(Armor { rating, capacity, mega, .. }: &Armor) -> Option<String> {
    (capacity.max() > 0)
        .then(|| if *mega { format!("{capacity} M.D.C.") } else { format!("A.R. {rating}, {capacity} S.D.C.") })
}

/// What holds for one move, or one family of weapons.
fn particulars(row: &Row) -> Vec<String> {
    let mut all = Vec::new();
    for (name, knack) in &row.knacks {
        all.extend(knack.dice.as_ref().map(|dice| format!("{name} {dice}")));
        all.extend((knack.strike != 0).then(|| format!("{:+} to {name}", knack.strike)));
        all.extend(knack.critical.map(|lowest| match lowest {
            1 => format!("{name} always critical"),
            _ => format!("{name} critical on {}", naturals(lowest)),
        }));
    }
    for (words, bonuses) in
        [("strike with", row.strike_with), ("parry with", row.parry_with), ("parry against", row.parry_against)]
    {
        let given = FAMILIES.iter().zip(bonuses).filter(|&(_, bonus)| bonus != 0);
        all.extend(given.map(|(family, bonus)| format!("{bonus:+} {words} {family}")));
    }
    all
}

fn opening(opening: Opening) -> Option<String> {
    match opening {
        Opening::None => None,
        Opening::Sneak => Some("sneak".to_owned()),
        Opening::LongRange => Some("long-range".to_owned()),
    }
}

impl Row {
    /// All that it gives, in words.
    pub(super) fn gains(&self) -> Vec<String> {
        let bonuses = BONUSES.iter().zip(self.bonuses).filter(|&(_, bonus)| bonus != 0);
        let bonuses = bonuses.map(|(&key, bonus)| {
            format!(
                "{bonus:+} {}",
                if (key, bonus) == ("attacks", 1) { "attack".to_owned() } else { key.replace('_', "-") }
            )
        });
        let ranges = [("critical", self.critical), ("knockout", self.knockout), ("death blow", self.death_blow)];
        let ranges = ranges.into_iter().filter_map(|(name, lowest)| Some(format!("{name} on {}", naturals(lowest?))));
        let behind = self.behind.map(|multiplier| format!("x{multiplier} from behind"));
        bonuses
            .chain(ranges)
            .chain(behind)
            .chain(self.moves.iter().cloned())
            .chain(self.rules.names())
            .chain(particulars(self))
            .collect()
    }
}
