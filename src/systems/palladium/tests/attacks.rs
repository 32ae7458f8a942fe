//! The steps of an attack, the moves of the first four styles, and the rulings on them.

use super::*;

const PAIR: &str = "moves = ['twin-strike'] | weapon = { damage = '2D6', pair = true }";
const GUN: &str = "strike = 5, damage = 5, critical = 15 | weapon = { damage = '3D6', kind = 'ranged', strike = 1 }";
const CHAIN: &str = "| armor = { ar = 14, sdc = 5 }";

#[test]
fn a_total_of_four_or_less_misses() {
    assert_eq!(duel("strike = 2", "").choose(A, "punch", &[2]).turn(), Some(B));
    assert!(duel("strike = 2", "").choose(A, "punch", &[3]).may("parry"));
}

#[test]
fn a_natural_one_misses_only_by_ruling() {
    assert!(duel("strike = 9", "").choose(A, "punch", &[1]).may("parry"));
    assert_eq!(ruled("strike = 9", "", "rulings.natural_1_misses = true").miss(A).turn(), Some(B));
}

#[test]
fn the_defender_wins_ties_unless_ruled_otherwise() {
    let parry =
        |rest, dice: &[i32]| ruled("", "parry = 2", rest).choose(A, "punch", &[12]).choose(B, "parry", dice).turn();
    assert_eq!(parry("", &[10]), Some(B));
    assert_eq!(parry("", &[9, 3]), None);
    assert_eq!(parry("rulings.defender_wins_ties = false", &[10, 3]), None);
    assert_eq!(parry("rulings.defender_wins_ties = false", &[11]), Some(B));
}

#[test]
fn a_natural_twenty_stops_anything_and_nothing_else_stops_one() {
    assert_eq!(duel("strike = 9", "").choose(A, "punch", &[20]).choose(B, "parry", &[20]).turn(), Some(B));
    assert!(duel("", "parry = 9").choose(A, "punch", &[20]).choose(B, "parry", &[19, 1]).may("roll"));
}

#[test]
fn a_dodge_and_an_untrained_parry_cost_the_next_attack_and_the_turn() {
    let mut play = duel("", "dodge = 3");
    play.choose(A, "punch", &[10]).choose(B, "dodge", &[7]);
    assert_eq!((play.attacks(), play.turn()), ([1, 1], Some(A)));
    let mut play = duel("", "| style = 'untrained'");
    play.choose(A, "punch", &[10]).choose(B, "parry", &[10]);
    assert_eq!((play.attacks(), play.turn()), ([1, 0], Some(A)));
}

#[test]
fn the_bonus_is_added_before_a_critical_doubles() {
    assert_eq!(duel("damage = 2, critical = 18", "").hit(A, "punch", 17, &[3]).wounds(B), 5);
    assert_eq!(duel("damage = 2, critical = 18", "").hit(A, "punch", 18, &[3]).wounds(B), 10);
    assert_eq!(duel("damage = -4", "").hit(A, "punch", 20, &[3]).wounds(B), 0);
}

#[test]
fn each_move_rolls_its_own_dice() {
    let fighter =
        "moves = ['kick', 'karate-kick', 'throw', 'jump-kick', 'leap-attack'], knockout = 20, death_blow = 20";
    let melee = melee(fighter, "", "");
    let moves = melee.fighters[A].repertoire.iter().filter_map(|(_, choice)| choice.as_move());
    let dice: Vec<String> = moves.inspect(|made| assert!(made.blunt)).map(|made| made.dice.to_string()).collect();
    assert_eq!(dice, ["1D4", "1D4", "1D6", "1D8", "1D6", "1D8", "1D4", "1D4", "1D4"]);
}

#[test]
fn rolling_with_a_blunt_blow_halves_it() {
    let roll = |rest, natural| {
        let mut play = ruled("damage = 3", "roll = 2", rest);
        play.choose(A, "punch", &[12]).choose(B, "no-defence", &[4]).choose(B, "roll", &[natural]);
        (play.wounds(B), play.attacks()[1])
    };
    assert_eq!((roll("", 10), roll("", 9)), ((3, 2), (7, 2)));
    assert_eq!(roll("rulings.roll_costs_attack = true", 10), (3, 1));
    assert_eq!(roll("rulings.defender_wins_ties = false", 10), (3, 2));
    let mut play = duel("strike = 5", "");
    play.choose(A, "punch", &[16]).choose(B, "no-defence", &[4]).choose(B, "roll", &[20]);
    assert_eq!(play.wounds(B), 4, "a natural 20 means nothing here");
}

#[test]
fn only_a_blunt_weapon_can_be_rolled_with() {
    let may_roll = |a| duel(a, "").choose(A, "weapon", &[10]).choose(B, "no-defence", &[7]).may("roll");
    assert!(may_roll("| weapon = 'mace'") && !may_roll("| weapon = 'long-sword'"));
}

#[test]
fn a_pulled_punch_is_halved_on_eleven() {
    assert_eq!(duel("pull = 2", "").hit(A, "pulled-punch", 10, &[3, 9]).wounds(B), 1);
    assert_eq!(duel("pull = 2", "").hit(A, "pulled-punch", 10, &[3, 8]).wounds(B), 3);
}

#[test]
fn armour_takes_blows_up_to_its_rating_until_it_is_gone() {
    let mut play = duel("attacks = 3, damage = 4", CHAIN);
    assert_eq!(play.hit(A, "punch", 15, &[1]).wounds(B), 5);
    play.miss(B).hit(A, "punch", 14, &[4]);
    assert_eq!((play.wounds(B), play.table.counters.armor(B)), (5, 0), "the excess is lost");
    assert_eq!(play.miss(B).hit(A, "punch", 5, &[1]).wounds(B), 10);
    assert_eq!(ruled("", CHAIN, "rulings.equal_to_ar = 'body'").hit(A, "punch", 14, &[4]).wounds(B), 4);
    assert_eq!(duel("knockout = 10", CHAIN).hit(A, "knockout", 12, &[1]).lost, None);
}

#[test]
fn a_jump_takes_the_whole_melee_and_doubles() {
    const JUMPER: &str = "moves = ['jump-kick', 'leap-attack'] | weapon = 'battle-axe'";
    let mut play = duel(JUMPER, "");
    play.hit(A, "jump-kick", 10, &[8]);
    assert_eq!((play.wounds(B), play.attacks()), (16, [0, 2]));
    assert_eq!(duel(JUMPER, "").hit(A, "leap-attack", 20, &[18]).wounds(B), 54);
    assert!(!duel(JUMPER, "").miss(A).miss(B).may("jump-kick"));
    let mut play = ruled(JUMPER, "", "rulings.jump_cost = 'attack'");
    assert!(play.hit(A, "jump-kick", 10, &[1]).miss(B).may("jump-kick"));
}

#[test]
fn a_parry_stops_one_of_two_weapons_unless_he_has_two_himself() {
    assert_eq!(duel(&format!("damage = 1, {PAIR}"), "").hit(A, "twin-strike", 20, &[3, 4]).wounds(B), 18);
    let defend = |b, name, dice: &[i32]| duel(PAIR, b).choose(A, "twin-strike", &[10]).choose(B, name, dice).wounds(B);
    assert_eq!([defend("", "parry", &[15, 7]), defend(PAIR, "parry", &[15]), defend("", "dodge", &[15])], [7, 0, 0]);
    assert!(!duel("moves = ['twin-strike'] | weapon = 'knife'", "").may("twin-strike"));
}

#[test]
fn a_shot_has_only_the_weapons_bonus_and_can_only_be_dodged() {
    assert_eq!(duel(GUN, "").choose(A, "shoot", &[3]).turn(), Some(B));
    assert_eq!([19, 20].map(|natural| duel(GUN, "").hit(A, "shoot", natural, &[9]).wounds(B)), [9, 18]);
    let mut play = duel(GUN, "moves = ['entangle']");
    play.choose(A, "shoot", &[4]);
    assert_eq!(["parry", "entangle", "dodge"].map(|name| play.may(name)), [false, false, true]);
    assert_eq!([play.sees("ranged", "dodge"), play.sees("strike", "dodge"), play.sees("chance", "dodge")], [1, 5, 80]);
}

#[test]
fn a_knockout_wins_unless_it_is_rolled_with() {
    const BOXER: &str = "knockout = 18, damage = 1";
    assert_eq!(duel(BOXER, "").hit(A, "knockout", 18, &[1]).lost, Some(Lost { loser: B, cause: KNOCKOUT }));
    let mut play = duel(BOXER, "");
    play.choose(A, "knockout", &[20]).choose(B, "no-defence", &[3]).choose(B, "roll", &[20]);
    assert_eq!((play.wounds(B), play.lost), (8, None));
}

#[test]
fn a_special_below_its_range_misses_or_by_ruling_is_a_punch() {
    assert_eq!(duel("knockout = 18", "").choose(A, "knockout", &[17]).turn(), Some(B));
    let mut play = ruled("knockout = 18", "", "rulings.failed_special = 'hits'");
    play.hit(A, "knockout", 17, &[3]);
    assert_eq!((play.wounds(B), play.lost), (3, None));
}

#[test]
fn a_death_blow_kills_or_takes_half() {
    let killed = duel("death_blow = 20", "").hit(A, "death-blow", 20, &[1]).lost;
    assert_eq!(killed, Some(Lost { loser: B, cause: DEATH_BLOW }));
    let mut play = duel("death_blow = 20", "| sdc = 21");
    play.choose(A, "death-blow", &[20]).choose(B, "no-defence", &[1]).choose(B, "roll", &[20]);
    assert_eq!(play.wounds(B), 50);
}

#[test]
fn a_sneaks_first_attack_meets_no_defence_and_at_most_triples() {
    let blow = |behind, natural| {
        let mut play = duel(&format!("{behind} | opening = 'sneak'"), "");
        play.choose(A, "punch", &[natural, 4]).choose(B, "no-roll", &[]);
        assert!(play.miss(B).choose(A, "punch", &[10]).may("parry"));
        play.wounds(B)
    };
    assert_eq!([blow("", 10), blow("behind = 2", 10), blow("behind = 2", 20), blow("behind = 3", 20)], [4, 8, 12, 12]);
}

#[test]
fn a_knockout_from_behind_needs_no_range() {
    let mut play = duel("behind = 2 | opening = 'sneak'", "");
    assert!(play.choose(A, "knockout", &[5, 1]).choose(B, "no-roll", &[]).lost.is_some());
    assert!(!duel("behind = 2", "").may("knockout"));
    assert!(!duel("behind = 2 | opening = 'long-range'", "").may("knockout"));
}

#[test]
fn a_scenarios_own_move_has_its_cost_bonus_and_edge() {
    let own = "moves.claw = { damage = '3D6', blunt = false, cost = 2, strike = 3 }";
    let mut play = ruled("attacks = 3, moves = ['claw']", "", own);
    play.choose(A, "claw", &[2]).choose(B, "no-defence", &[18]);
    assert_eq!((play.wounds(B), play.attacks()), (18, [1, 2]));
    assert!(!play.miss(B).may("claw"));
    assert!(!ruled("", "", own).may("claw"));
}
