//! A Palladium fighter in words.

use super::fighter::{Choice, Fighter, Opening, Weapon, WeaponKind};
use super::style::{BONUSES, Row};
use crate::duel::Sheet;

pub fn describe(fighter: &Fighter) -> Sheet {
    let combatant = &fighter.combatant;
    let learnt = &fighter.learnt;
    let bonus = |bonus: i32| Some(format!("{bonus:+}"));
    let facts = [
        ("style", Some(fighter.style.clone())),
        ("health", Some(combatant.health.to_string())),
        ("attacks", Some(combatant.attacks.to_string())),
        ("strike", bonus(fighter.strike)),
        ("parry", bonus(combatant.parry)),
        ("dodge", bonus(combatant.dodge)),
        ("roll", bonus(combatant.roll)),
        ("pull", bonus(combatant.pull)),
        ("damage", bonus(fighter.damage)),
        ("initiative", bonus(combatant.initiative)),
        ("critical", Some(naturals(learnt.critical.unwrap_or(20)))),
        ("knockout", learnt.knockout.map(naturals)),
        ("death blow", learnt.death_blow.map(naturals)),
        ("from behind", learnt.behind.map(|multiplier| format!("x{multiplier}"))),
        ("weapon", fighter.weapon.as_ref().map(weapon)),
        (
            "armour",
            (combatant.armor > 0).then(|| format!("A.R. {}, {} S.D.C.", combatant.armor_rating, combatant.armor)),
        ),
        ("opening", opening(combatant.opening)),
    ];
    let moves = combatant.choices.iter().zip(&combatant.names);
    let moves = moves.filter(|(choice, action)| matches!(choice, Choice::Move(_)) || learnt.unlocks(&action.name));
    Sheet {
        facts: facts.into_iter().filter_map(|(name, fact)| Some((name.to_owned(), fact?))).collect(),
        moves: moves.map(|(_, action)| action.name.clone()).collect(),
        gained: gains(&fighter.gained),
        ..Sheet::default()
    }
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
    let strike = if weapon.strike == 0 { String::new() } else { format!(", {:+} to strike", weapon.strike) };
    format!("{} {kind}{pair}{strike}", weapon.damage)
}

fn opening(opening: Opening) -> Option<String> {
    match opening {
        Opening::None => None,
        Opening::Sneak => Some("sneak".to_owned()),
        Opening::LongRange => Some("long-range".to_owned()),
    }
}

fn gains(row: &Row) -> Vec<String> {
    let bonuses = BONUSES.iter().zip(row.bonuses).filter(|&(_, bonus)| bonus != 0);
    let bonuses = bonuses
        .map(|(&key, bonus)| format!("{bonus:+} {}", if (key, bonus) == ("attacks", 1) { "attack" } else { key }));
    let ranges = [("critical", row.critical), ("knockout", row.knockout), ("death blow", row.death_blow)];
    let ranges = ranges.into_iter().filter_map(|(name, lowest)| Some(format!("{name} on {}", naturals(lowest?))));
    let behind = row.behind.map(|multiplier| format!("x{multiplier} from behind"));
    bonuses.chain(ranges).chain(behind).chain(row.moves.iter().cloned()).collect()
}
