//! Rulings on what the rules' text leaves open, each beside its default.

use super::*;

const SWORD: &str = "attacks = 3, moves = ['throw'] | weapon = 'long-sword'";
const ENTANGLER: &str = "attacks = 3, parry = 2, moves = ['entangle']";

#[test]
fn a_pinned_fighter_fights_on_without_his_weapon_and_tries_to_pull_free() {
    let entangled = |rest| {
        let mut play = ruled(SWORD, ENTANGLER, rest);
        play.choose(A, "weapon", &[10]).choose(B, "entangle", &[8]);
        play
    };
    assert_eq!(entangled("").decider(), None, "he can only struggle");
    let mut play = entangled("rulings.entangle = 'pins'");
    assert_eq!(["punch", "weapon", "throw"].map(|name| play.may(name)), [true, false, false]);
    assert_eq!([play.sees("me.held", "punch"), play.sees("entangle_holds", "punch")], [1, 0]);
    play.choose(A, "punch", &[11, 10, 1]).choose(B, "punch", &[10]);
    assert!(!play.may("dodge"));
    play.choose(A, "parry", &[10]).choose(A, "punch", &[12, 10, 1]).miss(B).go(&[20, 1]);
    assert!(play.may("weapon") && play.may("throw"));
}

#[test]
fn a_pinned_weapon_adds_nothing_to_a_parry() {
    let swordsman = "attacks = 1, parry_with = { sword = 4 } | weapon = 'long-sword'";
    let mut play = ruled(swordsman, ENTANGLER, "rulings.entangle = 'pins'");
    play.choose(A, "weapon", &[10]).choose(B, "entangle", &[8]).choose(B, "punch", &[11]);
    assert_eq!(play.sees("chance", "parry"), 50);
}

#[test]
fn an_entangle_has_the_bonus_to_parry_unless_ruled_otherwise() {
    let chance = |rest| ruled("", ENTANGLER, rest).choose(A, "punch", &[11]).sees("chance", "entangle");
    assert_eq!(["", "rulings.entangle_bonus = 'none'"].map(chance), [60, 50]);
}

#[test]
fn by_ruling_anyone_entangles() {
    let may = |rest| ruled("", "", rest).choose(A, "punch", &[11]).may("entangle");
    assert_eq!(["", "rulings.anyone_entangles = true"].map(may), [false, true]);
}

#[test]
fn by_ruling_any_defence_that_reaches_it_stops_a_natural_twenty() {
    let mut play = ruled("", "parry = 9", "rulings.only_20_stops_20 = false");
    assert_eq!(play.choose(A, "punch", &[20]).sees("chance", "parry"), 50);
    assert_eq!(play.choose(B, "parry", &[11]).turn(), Some(B));
}

#[test]
fn by_ruling_a_defenders_natural_twenty_must_reach_the_total() {
    let rest = "rulings.natural_20_defends = false";
    let chance =
        |parry, natural| ruled("strike = 3", parry, rest).choose(A, "punch", &[natural]).sees("chance", "parry");
    assert_eq!([chance("", 17), chance("", 18), chance("", 20), chance("parry = 9", 20)], [5, 0, 0, 5]);
    assert!(ruled("strike = 3", "", rest).choose(A, "punch", &[18]).choose(B, "parry", &[20, 1]).may("roll"));
}

#[test]
fn by_ruling_halved_damage_rounds_up() {
    for (rest, half) in [("", 1), ("rulings.halving = 'up'", 2)] {
        let mut play = ruled("", "", rest);
        assert_eq!(
            play.choose(A, "punch", &[10]).choose(B, "no-defence", &[3]).choose(B, "roll", &[10]).wounds(B),
            half
        );
        assert_eq!(play.hit(B, "pulled-punch", 10, &[3, 11]).wounds(A), half);
    }
}

#[test]
fn by_ruling_a_sneak_has_only_the_initiative() {
    let mut play = ruled("", "| opening = 'sneak'", "rulings.sneak_from_behind = false");
    assert!(play.choose(B, "punch", &[10]).may("parry"));
}

#[test]
fn by_ruling_a_blow_from_behind_cannot_be_rolled_with() {
    assert!(duel("| opening = 'sneak'", "").choose(A, "punch", &[10, 3]).may("roll"));
    let mut play = ruled("| opening = 'sneak'", "", "rulings.roll_from_behind = false");
    assert_eq!(play.choose(A, "punch", &[10, 3]).wounds(B), 3);
    assert!(play.miss(B).choose(A, "punch", &[10]).choose(B, "no-defence", &[3]).may("roll"));
}

#[test]
fn by_ruling_rolling_with_a_throw_saves_the_attack() {
    let attacks = |rest, natural| {
        let mut play = ruled("moves = ['throw']", "", rest);
        play.choose(A, "throw", &[15]).choose(B, "no-defence", &[6]).choose(B, "roll", &[natural]).attacks()[1]
    };
    let rest = "rulings.roll_stops_knockdown = true";
    assert_eq!([attacks("", 15), attacks(rest, 15), attacks(rest, 14)], [1, 2, 1]);
}

#[test]
fn by_ruling_one_parry_stops_both_weapons() {
    let pair = "moves = ['twin-strike'] | weapon = { damage = '2D6', pair = true }";
    let mut play = ruled(pair, "", "rulings.parry_stops_pair = true");
    assert_eq!(play.choose(A, "twin-strike", &[10]).choose(B, "parry", &[10]).wounds(B), 0);
}

#[test]
fn by_ruling_a_shot_has_his_bonuses() {
    let gun = "strike = 5, damage = 5, critical = 15 | weapon = { damage = '3D6', kind = 'ranged' }";
    for (rest, total, wounds) in [("", 15, 10), ("rulings.bonuses_on_shots = true", 20, 30)] {
        let mut play = ruled(gun, "", rest);
        assert_eq!(play.choose(A, "shoot", &[15]).sees("strike", "dodge"), total);
        assert_eq!(play.choose(B, "no-defence", &[10]).wounds(B), wounds);
    }
}

#[test]
fn extra_attacks_may_be_any_small_number() {
    assert_eq!(
        ["rulings.extra_attacks = 1", "rulings.extra_attacks = '3'"].map(|it| ruled("", "", it).attacks()[0]),
        [3, 5]
    );
    assert!(read("style = 'basic'", 1, "rulings.extra_attacks = 11").is_err());
}
