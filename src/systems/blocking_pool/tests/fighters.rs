//! A fighter's numbers, and what he needs for his feats.

use super::super::moves::step_up;
use super::*;

#[test]
fn the_defaults_follow_the_level() {
    // Health, attacks, Defense and Fortitude.
    for (level, expected) in [(1, [9, 1, 12, 2]), (6, [36, 2, 14, 4]), (11, [64, 3, 17, 6]), (20, [113, 4, 23, 9])] {
        let it = read("", level, "").unwrap().combatant;
        assert_eq!([it.health.max(), it.attacks.into(), it.defense, it.fortitude], expected, "level {level}");
    }
}

#[test]
fn modifiers_round_down() {
    let it = read("str = 9, dex = 11, con = 7", 1, "").unwrap().combatant;
    assert_eq!([it.strength, it.dexterity, it.health.max()], [-1, 0, 6]);
}

#[test]
fn toughness_adds_pool_and_a_hit_point_a_level() {
    let it = read("feats = ['toughness'], hit_points = 20, pool = 2", 7, "").unwrap().combatant;
    assert_eq!([it.health.max(), it.pool], [27, 3]);
}

#[test]
fn only_combat_martial_arts_raises_the_unarmed_die() {
    for (feat, sides, lethal) in
        [("toughness", 3, false), ("improved-unarmed-strike", 3, true), ("combat-martial-arts", 4, true)]
    {
        let hands = read(&format!("feats = ['{feat}']"), 1, "").unwrap().hands;
        assert_eq!((hands.damage.max(), hands.lethal), (sides, lethal), "{feat}");
    }
}

#[test]
fn a_missing_prerequisite_is_named() {
    // The keys, what the error names, and keys that supply it.
    let cases = [
        ("feats = ['weapon-focus']", "a weapon", "feats = ['weapon-focus'], weapon = {}"),
        ("power_attack = 1", "power-attack", "power_attack = 1, feats = ['power-attack']"),
        (
            "feats = ['reckless-strike', 'power-attack'], weapon = { proficient = false }",
            "proficiency",
            "feats = ['reckless-strike', 'power-attack'], weapon = {}",
        ),
        (
            "feats = ['reckless-strike'], weapon = {}",
            "Power Attack",
            "feats = ['reckless-strike', 'power-attack', 'improved-unarmed-strike']",
        ),
        (
            "reckless = 1, feats = ['power-attack']",
            "reckless-strike",
            "reckless = 1, feats = ['power-attack', 'reckless-strike'], weapon = {}",
        ),
        (
            "feats = ['bounce-back'], tumble = 4",
            "Defensive Martial Arts",
            "feats = ['bounce-back', 'combat-expertise'], tumble = 4",
        ),
        (
            "feats = ['bounce-back', 'combat-expertise'], tumble = 3",
            "Tumble",
            "feats = ['bounce-back', 'defensive-martial-arts'], tumble = 4",
        ),
        (
            "feats = ['observant-recovery'], spot = 4",
            "proficiency",
            "feats = ['observant-recovery'], spot = 4, weapon = {}",
        ),
        (
            "feats = ['observant-recovery'], spot = 3, weapon = {}",
            "Spot",
            "feats = ['observant-recovery', 'combat-martial-arts'], spot = 4",
        ),
        (
            "feats = ['tough-it-out'], concentration = 4",
            "Defensive Martial Arts",
            "feats = ['tough-it-out', 'combat-expertise'], concentration = 4",
        ),
        (
            "feats = ['tough-it-out', 'combat-expertise']",
            "Concentration",
            "feats = ['tough-it-out', 'defensive-martial-arts'], concentration = 4",
        ),
        (
            "movesets = ['boxing'], weapon = {}",
            "proficiency unarmed",
            "movesets = ['boxing'], feats = ['improved-unarmed-strike']",
        ),
        (
            "movesets = ['fencing'], weapon = { proficient = false }",
            "a weapon that he is proficient with",
            "movesets = ['fencing'], weapon = {}",
        ),
    ];
    let fencing = "movesets.fencing = { moves = ['flourish'], weapon = true }";
    for (lacking, named, mended) in cases {
        let errors = read(lacking, 1, fencing).unwrap_err();
        assert!(errors.lines().next().unwrap().contains(named), "{errors}");
        read(mended, 1, fencing).unwrap();
    }
}

#[test]
fn power_attack_and_reckless_stay_within_the_base_attack_bonus() {
    let keys = "feats = ['power-attack', 'reckless-strike'], weapon = {}, power_attack = 2, reckless = 2";
    assert!(read(keys, 3, "").unwrap_err().contains("base attack bonus"));
    read(keys, 4, "").unwrap();
}

#[test]
fn an_action_comes_with_its_feat() {
    let plain = read("", 1, "").unwrap().combatant;
    assert_eq!(
        ["power-attack", "observe", "tough-it-out", "bounce-back"].map(|name| plain.repertoire.action(name)),
        [None; 4]
    );
}

#[test]
fn a_weapon_is_named_extended_or_patched() {
    let weapon = |keys: &str, rest: &str| {
        let it = read(keys, 1, rest).unwrap().weapon.unwrap();
        (it.damage.max(), it.threat, it.multiplier, it.proficient)
    };
    assert_eq!(weapon("weapon = 'Long Sword'", ""), (8, 19, 2, true));
    assert_eq!(weapon("weapon = { extends = 'greataxe', proficient = false }", ""), (12, 20, 3, false));
    assert_eq!(weapon("weapon = 'rapier'", "weapons.rapier.damage = '1d8'"), (8, 18, 2, true));
    assert!(read("weapon = 'rapeir'", 1, "").unwrap_err().contains("did you mean `rapier`"));
}

#[test]
fn hardest_ranks_whatever_moves_he_has() {
    let standing = |keys: &str, level: i32, rest: &str| {
        let mut names = read(keys, level, rest).unwrap().hardest_moves(&["tackle".to_owned()]);
        names.retain(|name| !["grip-limb", "restrain-limb", "arm-bar", "choke-hold"].contains(&name.as_str()));
        names
    };
    assert_eq!(standing(TRAINED, 1, ""), ["haymaker", "hook", "jab"]);
    assert_eq!(standing(BOXER, 10, "")[0], "knockout-punch");
    // A greatsword outdoes the fists of a boxer, and a move of the scenario's own takes its place among the rest.
    assert_eq!(standing(&format!("{BOXER}, weapon = 'greatsword'"), 1, "")[0], "haymaker");
    let own = "moves.elbow = { cost = 1, damage = 3, common = true }";
    assert_eq!(standing(TRAINED, 1, own), ["elbow", "jab"]);
    // A foe whom a friend grapples cannot be taken down, so a takedown outdoes no plain blow.
    let own = "moves.slam = { cost = 1, damage = 3, common = true, takedown = true }";
    assert_eq!(standing(TRAINED, 1, own), ["slam", "haymaker", "hook", "jab"]);
}

#[test]
fn dice_step_up_along_three_ladders() {
    let ladders: [&[&str]; 3] =
        [&["1d2", "1d3", "1d4", "1d6", "1d8", "2d6", "3d6", "4d6"], &["1d10", "2d8", "3d8"], &["1d12", "3d6"]];
    for pair in ladders.iter().flat_map(|ladder| ladder.windows(2)) {
        assert_eq!(step_up(&pair[0].parse().unwrap()), Some(pair[1].parse().unwrap()));
    }
    assert!(read("unarmed = '1d20'", 1, "").unwrap_err().contains("`tackle` rolls larger dice"));
}
