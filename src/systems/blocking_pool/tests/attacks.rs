//! The moves, the attack roll, damage and saves.

use super::*;

const MODERN: &str = "rulings.damage_rules = 'modern'";

#[test]
fn each_standing_move_has_its_cost_damage_and_drain() {
    // The dice after the attack roll, then the cost, the damage and the drain.
    let moves: [(&str, &[i32], [i32; 3]); 6] = [
        ("jab", &[3], [0, 2, 1]),
        ("hook", &[3], [1, 5, 2]),
        ("haymaker", &[8], [4, 12, 2]),
        ("tackle", &[6], [8, 8, 0]),
        ("punch", &[4], [1, 6, 3]),
        ("followup-punch", &[8], [3, 12, 3]),
    ];
    for (name, dice, expected) in moves {
        let mut play = opening(BOXER, "", "");
        play.attack(A, name, &[&[15], dice].concat());
        assert_eq!([-play.pools()[0], play.wounds(B), -play.pools()[1]], expected, "{name}");
    }
}

#[test]
fn each_grappling_move_has_its_cost_damage_and_drain() {
    let moves: [(&str, &[i32], [i32; 3]); 4] = [
        ("grip-limb", &[20], [0, 0, 1]),
        ("restrain-limb", &[20], [3, 0, 5]),
        ("arm-bar", &[15, 3], [5, 5, 7]),
        ("choke-hold", &[15, 10], [8, 0, 0]),
    ];
    for (name, dice, expected) in moves {
        let mut play = grappling("", "", "");
        play.attack(B, name, dice);
        assert_eq!([-play.pools()[1], play.wounds(A), -8 - play.pools()[0]], expected, "{name}");
        assert_eq!(play.lost, None);
    }
}

#[test]
fn a_grapple_has_its_own_moves() {
    let (standing, down) = (opening(BOXER, "", ""), grappling("", BOXER, ""));
    for name in ["jab", "hook", "haymaker", "tackle", "double-jab", "punch", "followup-punch", "knockout-punch"] {
        assert!(standing.may(name) && !down.may(name), "{name}");
    }
    for name in ["grip-limb", "restrain-limb", "arm-bar", "choke-hold"] {
        assert!(!standing.may(name) && down.may(name), "{name}");
    }
    assert!(down.state.stances.0.iter().all(|stance| stance.prone));
    assert!(!opening(TRAINED, "", "").may("punch"));
}

#[test]
fn a_hit_needs_the_defense_and_naturals_overrule_it() {
    assert_eq!(squared_up("pool = 9", "", "").needs("hook"), 9);
    assert_eq!(squared_up("", "", "").needs("jab"), 5);
    assert_eq!(squared_up("", "defense_bonus = 50", "").needs("jab"), 20);
    assert_eq!(squared_up("", "defense_bonus = -50", "").needs("jab"), 2);
}

#[test]
fn the_flat_footed_lose_dexterity_and_defensive_martial_arts() {
    let nimble = "dex = 16, feats = ['defensive-martial-arts']";
    assert_eq!([opening("", nimble, "").needs("jab"), squared_up("", nimble, "").needs("jab")], [4, 8]);
    assert_eq!([opening("", "dex = 9", "").needs("jab"), squared_up("", "dex = 9", "").needs("jab")], [3, 3]);
}

#[test]
fn a_full_attack_loses_five_with_each_attack() {
    let mut play = opening("bab = 16", "defense_bonus = 15", "");
    for needed in [3, 8, 13, 18] {
        assert_eq!((play.decider(), play.needs("jab")), (Some(A), needed));
        play.attack(A, "jab", &[1]);
    }
    assert_eq!(play.decider(), Some(B));
}

#[test]
fn double_jab_at_base_attack_20_rolls_eight_attacks() {
    let mut play = opening(&format!("bab = 20, {BOXER}"), "", "");
    while play.decider() == Some(A) {
        play.attack(A, "double-jab", &[10, 4]).go(&[10, 4]);
    }
    assert_eq!(play.count(A, Incident::STRIKE), 8);
    // As the source says, that is the damage of four ordinary hits.
    assert_eq!((play.wounds(B), play.pools()), (4 * (4 + 2), [0, -8]));
}

#[test]
fn a_confirmed_threat_adds_rolls_by_the_multiplier() {
    let axe = "weapon = { damage = '1d8', threat = 19, multiplier = 3 }";
    // Flourish is two rolls, and two more when critical.
    let cases: [(&[i32], i32); 3] = [(&[18, 16], 16 + 4), (&[19, 7, 16], 16 + 4), (&[19, 8, 32], 32 + 8)];
    for (dice, damage) in cases {
        assert_eq!(opening(axe, "", "").attack(A, "haymaker", dice).wounds(B), damage);
    }
    assert_eq!(opening("", "", "").attack(A, "jab", &[20, 20, 5]).wounds(B), (5 + 4) / 2);
}

#[test]
fn damage_is_at_least_one() {
    assert_eq!(opening("str = 3", "", "").attack(A, "jab", &[19, 1]).wounds(B), 1);
}

#[test]
fn an_unarmed_move_leaves_the_weapon_aside() {
    let armed = "weapon = { damage = '2d6', attack = 2 }, feats = ['weapon-focus']";
    let mut play = opening(armed, "", "");
    assert_eq!([play.needs("hook"), play.needs("tackle")], [5, 8]);
    play.attack(A, "tackle", &[15, 4]);
    assert!(play.table.lines.iter().any(|line| line.to_lowercase().contains("1d4 (4) +2 (str) = 6 nonlethal")));
}

#[test]
fn a_lethal_move_without_proficiency_is_clumsy() {
    for clumsy in ["lethal = true", "weapon = { proficient = false }"] {
        let mut play = opening(clumsy, "", "");
        assert_eq!((play.sees("cost", "haymaker"), play.needs("haymaker")), (8, 12), "{clumsy}");
        assert_eq!(play.attack(A, "haymaker", &[11]).pools(), [-9, 0]);
    }
    for sound in ["", TRAINED, "weapon = { proficient = false, lethal = false }"] {
        let play = opening(sound, "", "");
        assert_eq!((play.sees("cost", "haymaker"), play.needs("haymaker")), (4, 8), "{sound}");
    }
}

#[test]
fn only_the_untrained_lose_pool_for_a_miss() {
    for (keys, pool) in [("", -1), (TRAINED, 0), ("feats = ['improved-unarmed-strike']", 0), ("weapon = {}", 0)] {
        assert_eq!(opening(keys, "", "").attack(A, "jab", &[1]).pools(), [pool, 0], "{keys}");
    }
}

#[test]
fn a_knockout_is_a_fortitude_save() {
    // DC 10 + 5 / 2 + 2.
    let boxer = format!("bab = 5, {BOXER}");
    for (foe, save, falls) in
        [("", 11, true), ("", 12, false), ("fortitude = 50", 1, true), ("fortitude = -50", 20, false)]
    {
        let mut play = opening(&boxer, foe, "");
        play.attack(A, "knockout-punch", &[15, 8, save]);
        assert_eq!((play.has_lost(B, KNOCKOUT), play.wounds(B), play.pools()), (falls, 12, [-7, 0]));
    }
    assert!(grappling("", "", "").attack(B, "choke-hold", &[15, 9]).has_lost(A, KNOCKOUT));
}

#[test]
fn a_lethal_hit_of_fifty_forces_a_save() {
    let hook = |weapon: &str, dice: &[i32]| {
        opening(&format!("weapon = {{ damage = '1d100', {weapon} }}"), "", "").attack(A, "hook", dice).lost
    };
    assert_eq!(hook("", &[15, 47]), None);
    assert_eq!(hook("", &[15, 48, 13]), None);
    assert_eq!(hook("", &[15, 48, 12]), Some(Lost { loser: B, cause: MASSIVE }));
    assert_eq!(hook("lethal = false", &[15, 100]), None);
}

#[test]
fn the_duel_ends_at_no_health_before_any_save() {
    assert!(opening(BOXER, "hit_points = 6", "").attack(A, "knockout-punch", &[15, 2]).has_lost(B, Cause::DAMAGE));
}

#[test]
fn modern_massive_damage_starts_above_constitution() {
    let sword = "weapon = { damage = '2d6' }";
    assert_eq!(opening(sword, "", MODERN).attack(A, "hook", &[15, 10]).wounds(B), 12);
    assert!(opening(sword, "", MODERN).attack(A, "hook", &[15, 11, 12]).has_lost(B, MASSIVE));
}

#[test]
fn modern_nonlethal_damage_only_dazes_or_knocks_out() {
    let big = "unarmed = '1d12'";
    assert_eq!(opening(big, "", MODERN).attack(A, "hook", &[15, 9]).wounds(B), 0);
    assert!(opening(big, "", MODERN).attack(A, "hook", &[15, 10, 12]).has_lost(B, KNOCKOUT));

    let mut play = squared_up(&format!("{big}, bab = 6, pool = 1"), "", MODERN);
    // Dazed at once, he has no opportunity against the haymaker, and then loses his turn.
    play.attack(A, "hook", &[15, 10, 13]).attack(A, "haymaker", &[1]).go(&[]);
    assert_eq!((play.decider(), play.wounds(B)), (Some(A), 0));
    assert_eq!(play.choose(A, "pass", &[]).decider(), Some(B));
}

#[test]
fn a_fighter_dazed_in_his_turn_finishes_it_and_loses_the_next() {
    let mut play = squared_up("", "unarmed = '1d12'", MODERN);
    play.choose(A, "haymaker", &[]).attack(B, "hook", &[15, 10, 13]).go(&[1]);
    assert_eq!(play.count(A, Incident::STRIKE), 1);
    assert_eq!(play.choose(B, "pass", &[]).go(&[]).decider(), Some(B));
}

#[test]
fn a_scenario_adds_and_patches_moves() {
    let rest = "moves.spin-kick = { cost = 6, damage = 3, drain = 2, unarmed = true }\nmoves.hook.drain = 5\n\
                moves.plain = {}\nmovesets.kickboxing.moves = ['spin-kick', 'plain']";
    let kicker = format!("{TRAINED}, movesets = ['kickboxing']");
    for (name, rolled, damage, pools) in
        [("spin-kick", 12, 18, [-6, -2]), ("hook", 4, 6, [-1, -5]), ("plain", 4, 6, [0, 0])]
    {
        let mut play = opening(&kicker, "", rest);
        play.attack(A, name, &[15, rolled]);
        assert_eq!((play.wounds(B), play.pools()), (damage, pools), "{name}");
    }
}
