//! Initiative, turns, debts, holds and stuns.

use super::*;

const THROWER: &str = "attacks = 4, moves = ['throw']";

#[test]
fn initiative_is_rolled_each_melee_and_ties_again() {
    let mut play = Play::open(melee("attacks = 1", "attacks = 1, initiative = 2", ""), &[12, 10, 11, 10]);
    play.miss(B).miss(A);
    assert_eq!((play.table.rounds.len(), play.attacks()), (1, [1, 1]));
    assert_eq!(play.go(&[13, 10]).turn(), Some(A));
}

#[test]
fn an_opening_takes_the_first_initiative_unless_both_have_one() {
    assert_eq!(duel("", "| opening = 'long-range'").turn(), Some(B));
    let mut play = duel("| opening = 'sneak'", "| opening = 'long-range'");
    assert!(play.choose(A, "punch", &[10]).may("parry"));
}

#[test]
fn turns_alternate_and_spare_attacks_come_last() {
    let mut play = duel("attacks = 1", "attacks = 3");
    assert_eq!(play.miss(A).miss(B).miss(B).table.rounds.len(), 0);
    assert_eq!(play.miss(B).table.rounds.len(), 1);
}

#[test]
fn a_debt_stops_at_one_melee_and_is_paid_in_the_next() {
    let mut play = duel(THROWER, "attacks = 1");
    assert_eq!(play.hit(A, "throw", 10, &[1]).hit(A, "throw", 10, &[1]).attacks(), [2, -1]);
    assert!(!play.choose(A, "throw", &[10]).may("dodge"));
    assert_eq!(play.choose(B, "no-defence", &[1]).choose(B, "no-roll", &[]).attacks(), [1, -1]);
    assert_eq!(play.miss(A).attacks(), [4, 0]);
    assert_eq!(play.go(&[1, 20]).turn(), Some(A));
}

#[test]
fn by_ruling_there_is_no_debt() {
    let mut play = ruled(THROWER, "attacks = 1", "rulings.no_attacks_left = 'cannot'");
    assert_eq!(play.hit(A, "throw", 10, &[1]).hit(A, "throw", 10, &[1]).attacks(), [2, 0]);
    assert!(!play.choose(A, "punch", &[10]).may("dodge"));
}

#[test]
fn a_throw_takes_an_attack_and_the_turn_even_through_armour_or_a_roll() {
    let mut play = duel(THROWER, "| armor = 'chain'");
    assert_eq!(play.hit(A, "throw", 10, &[6]).attacks(), [3, 1]);
    play.choose(A, "throw", &[15]).choose(B, "no-defence", &[6]).choose(B, "roll", &[15]);
    assert_eq!((play.wounds(B), play.attacks()), (3, [2, 0]));
}

#[test]
fn by_ruling_a_throw_takes_the_next_initiative_too() {
    let mut play = ruled("attacks = 1", THROWER, "rulings.throw_initiative = 'next-melee'");
    play.miss(A).hit(B, "throw", 10, &[1]).miss(B).miss(B).miss(B);
    assert_eq!(play.state.thrown, Some(A));
    assert_eq!((play.go(&[]).state.thrown, play.turn()), (None, Some(B)));
}

#[test]
fn an_entangled_fighter_can_only_struggle_across_melees() {
    let mut play = duel("dodge = 1", "attacks = 3, parry = 2, moves = ['entangle', 'throw']");
    play.choose(A, "punch", &[10]).choose(B, "entangle", &[8]).go(&[10, 10]);
    assert_eq!((play.attacks(), play.may("throw"), play.sees("foe.held", "punch")), ([0, 2], false, 1));
    play.choose(B, "punch", &[10]);
    assert!(play.may("parry") && !play.may("dodge"));
    play.choose(A, "parry", &[10]).miss(B).go(&[20, 1]).go(&[11, 10]);
    assert_eq!((play.attacks(), play.may("throw")), ([1, 3], true));
}

#[test]
fn by_ruling_a_knockout_stuns() {
    let mut play = ruled("attacks = 1, knockout = 18", "attacks = 3, strike = 9", "rulings.knockout = 'stuns'");
    play.choose(A, "knockout", &[18]).choose(B, "no-defence", &[3]).choose(B, "no-roll", &[1]);
    assert_eq!((play.wounds(B), play.attacks(), play.sees("me.stunned", "punch")), (3, [0, 1], 1));
    assert_eq!(play.choose(B, "punch", &[4]).attacks(), [1, 1], "his +9 counts as 0");
    assert_eq!(play.go(&[20, 1]).miss(A).miss(B).attacks(), [1, 3]);
}

#[test]
fn extra_attacks_are_for_the_trained() {
    assert_eq!(ruled("", "| style = 'untrained'", "rulings.extra_attacks = 2").attacks(), [4, 1]);
}
