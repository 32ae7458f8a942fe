//! A Blocking Pool fighter in words.

use super::fighter::Fighter;
use super::weapon::Weapon;
use crate::duel::{ActionKind, Sheet};
use crate::house::Held;

pub fn describe(fighter: &Fighter) -> Sheet {
    let combatant = &fighter.combatant;
    let list = |names: Vec<&str>| (!names.is_empty()).then(|| names.join(", "));
    let attacks: Vec<String> =
        (0..combatant.attacks).map(|made| format!("{:+}", combatant.bab - 5 * i32::from(made))).collect();
    let (power, reckless) = (combatant.power_attack, combatant.reckless);
    let facts = [
        ("health", Some(combatant.health.to_string())),
        ("base attack", Some(attacks.join("/"))),
        ("strength", Some(format!("{:+}", combatant.strength))),
        ("defense", Some(format!("{} ({} flat-footed)", combatant.defense, combatant.flat_footed_defense))),
        ("fortitude", Some(format!("{:+}", combatant.fortitude))),
        ("pool", Some(combatant.pool.to_string())),
        ("opportunities", Some(combatant.opportunities.to_string())),
        ("unarmed", Some(weapon(&fighter.hands))),
        ("weapon", fighter.weapon.as_ref().map(weapon)),
        (
            "feats",
            list(fighter.training.names().into_iter().chain(fighter.own_feats.iter().map(String::as_str)).collect()),
        ),
        ("move sets", list(fighter.movesets.iter().map(|set| set.name.as_str()).collect())),
        ("house rules", Held::names(&combatant.rules)),
        ("power attack", (power + reckless > 0).then(|| format!("{power} of attack and {reckless} of pool"))),
    ];
    let moves = combatant.repertoire.names().iter().filter(|action| action.kind == ActionKind::Move);
    Sheet {
        facts: facts.into_iter().filter_map(|(name, fact)| Some((name.to_owned(), fact?))).collect(),
        moves: moves.map(|action| action.name.clone()).collect(),
        gained: fighter.gains_an_attack.then(|| "+1 attack".to_owned()).into_iter().collect(),
        notes: fighter.notes.clone(),
        ..Sheet::default()
    }
}

fn weapon(weapon: &Weapon) -> String {
    let traits = [
        Some(weapon.damage.to_string()),
        (weapon.threat < 20).then(|| format!("threat {}-20", weapon.threat)),
        (weapon.multiplier != 2).then(|| format!("x{}", weapon.multiplier)),
        (weapon.attack != 0).then(|| format!("{:+} to attack", weapon.attack)),
        weapon.two_handed.then(|| "two-handed".to_owned()),
        (!weapon.lethal).then(|| "nonlethal".to_owned()),
        (!weapon.proficient).then(|| "not proficient".to_owned()),
    ];
    traits.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
