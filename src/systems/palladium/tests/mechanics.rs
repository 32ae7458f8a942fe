//! What the later styles and power armour bring.

use super::*;

const DISARMER: &str = "moves = ['disarm', 'counter-disarm'], move_strike = { disarm = 2 }";
const FLIPPER: &str = "parry = 2, damage = 1, moves = ['auto-flip'], move_critical = { throw = 18 }";
const VIBRO: &str = "damage = 5 | weapon = 'vibro-sword'";

#[test]
fn a_styles_bonus_range_and_dice_for_one_move_leave_the_others_alone() {
    let row =
        "moves = ['kick'], move_strike = { kick = 2 }, move_critical = { kick = 17 }, move_dice = { kick = '2D6' }";
    assert_eq!([3, 17].map(|natural| duel(row, "").hit(A, "kick", natural, &[12]).wounds(B)), [12, 24]);
    assert_eq!(duel(row, "").choose(A, "punch", &[3]).turn(), Some(B));
    assert_eq!(duel(row, "").hit(A, "punch", 17, &[4]).wounds(B), 4);
}

#[test]
fn a_power_strike_doubles_for_two_attacks() {
    let row = "attacks = 3, damage = 1, moves = ['power-punch']";
    let mut play = duel(row, "");
    play.hit(A, "power-punch", 10, &[8]);
    assert_eq!((play.wounds(B), play.attacks()), (18, [1, 2]));
    assert!(!play.miss(B).may("power-punch"));
    assert_eq!(duel(row, "").hit(A, "power-punch", 20, &[8]).wounds(B), 27);
}

#[test]
fn a_trip_knocks_down_and_does_no_damage() {
    let mut play = duel("damage = 5, moves = ['trip']", "");
    play.hit(A, "trip", 20, &[]);
    assert_eq!((play.wounds(B), play.attacks(), play.turn()), (0, [1, 1], Some(A)));
}

#[test]
fn an_automatic_dodge_is_free_and_has_only_its_own_bonus_and_prowess() {
    let mut play =
        duel("| weapon = { kind = 'ranged' }", "dodge = 9, auto_dodge = 2, moves = ['auto-dodge'] | pp = 16");
    assert_eq!(play.choose(A, "shoot", &[13]).sees("chance", "auto-dodge"), 55);
    play.choose(B, "auto-dodge", &[10]);
    assert_eq!((play.wounds(B), play.attacks(), play.turn()), (0, [1, 2], Some(B)));
}

#[test]
fn an_automatic_flip_parries_and_throws() {
    let flip = |dice: &[i32]| {
        let mut play = duel("attacks = 3", FLIPPER);
        play.choose(A, "punch", &[12]).choose(B, "auto-flip", dice);
        play.choose(play.decider().unwrap(), "no-roll", &[]);
        ([play.wounds(A), play.wounds(B)], play.attacks(), play.turn())
    };
    assert_eq!(flip(&[10, 6]), ([7, 0], [1, 2], Some(B)));
    assert_eq!(flip(&[18, 6]), ([14, 0], [1, 2], Some(B)));
    assert_eq!(flip(&[9, 4]), ([0, 4], [2, 2], Some(B)));
    assert!(!duel("| weapon = { kind = 'ranged' }", FLIPPER).choose(A, "shoot", &[12]).may("auto-flip"));
}

#[test]
fn a_disarmed_fighter_loses_all_that_his_weapon_gave() {
    assert!(!duel(DISARMER, "").may("disarm"));
    let mut play = duel(DISARMER, "moves = ['leap-attack'], parry_with = { sword = 2 } | weapon = 'long-sword'");
    assert_eq!(play.choose(A, "disarm", &[10]).sees("chance", "parry"), 55);
    assert!(!play.choose(B, "parry", &[9]).may("weapon"));
    assert_eq!(play.hit(B, "leap-attack", 10, &[1]).wounds(A), 2);
    assert!(!play.may("disarm"));
    assert_eq!(play.choose(A, "punch", &[12]).sees("chance", "parry"), 45);
}

#[test]
fn disarming_as_a_defence_takes_a_natural_nineteen_and_an_attack() {
    let defend = |dice: &[i32]| {
        let mut play = duel("strike = 9 | weapon = 'knife'", DISARMER);
        play.choose(A, "weapon", &[15]).choose(B, "counter-disarm", dice);
        (play.wounds(B), play.attacks(), play.may("weapon"))
    };
    assert_eq!([defend(&[19]), defend(&[18, 6])], [(0, [1, 1], false), (6, [1, 1], true)]);
    assert!(!duel("| weapon = 'knife'", DISARMER).choose(A, "punch", &[15]).may("counter-disarm"));
}

#[test]
fn in_a_hold_neither_attacks_until_the_held_is_free() {
    let mut play = duel("attacks = 3, moves = ['hold']", "");
    play.hit(A, "hold", 10, &[]).go(&[9, 10]).go(&[]);
    assert_eq!(play.attacks(), [1, 1]);
    assert!(play.go(&[10, 10]).may("punch"));
}

#[test]
fn parry_bonuses_go_by_the_weapon_in_hand_and_the_blow_that_comes() {
    let chance = |name, weapon| {
        let b = format!("parry_with = {{ sword = 2 }}, parry_against = {{ punch = 1 }} | weapon = '{weapon}'");
        duel("moves = ['kick']", &b).choose(A, name, &[11]).sees("parry_chance", "parry")
    };
    assert_eq!([chance("kick", "mace"), chance("punch", "mace"), chance("punch", "long-sword")], [50, 55, 65]);
}

#[test]
fn mega_damage_is_a_hundredfold_and_ignores_the_armour_rating() {
    let mut play = duel(VIBRO, "| armor = 'scale', sdc = 500");
    play.hit(A, "weapon", 5, &[3]);
    assert_eq!((play.wounds(B), play.table.counters.armor(B)), (300, 75));
}

#[test]
fn mega_damage_armour_takes_every_hit_and_ordinary_damage_only_in_hundreds() {
    let left = |a, name, natural, damage| {
        let mut play = duel(a, "| armor = { mdc = 10 }");
        assert_eq!(play.hit(A, name, natural, &[damage]).wounds(B), 0);
        play.table.counters.armor(B)
    };
    assert_eq!([left(VIBRO, "weapon", 19, 3), left(VIBRO, "weapon", 20, 12)], [7, 0]);
    assert_eq!([left("damage = 95", "punch", 19, 4), left("damage = 195", "punch", 19, 4)], [10, 9]);
}
