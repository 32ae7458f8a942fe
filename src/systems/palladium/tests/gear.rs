//! Two weapons, proficiencies, natural armour and Mega-Damage creatures in play.

use super::*;

#[test]
fn each_of_two_weapons_strikes_with_its_own_dice_and_proficiency() {
    let mut play = duel("| weapon = ['long-sword', 'knife'], wp = ['sword']", "");
    play.choose(A, "weapon", &[4]);
    assert_eq!(play.sees("strike", "parry"), 5);
    play.choose(B, "no-defence", &[12]).miss(B).choose(A, "off-hand", &[4]);
    assert_eq!((play.wounds(B), play.turn()), (12, Some(B)));

    let mut play = duel("| weapon = 'long-sword', off_hand = 'knife'", "");
    play.hit(A, "off-hand", 10, &[1]);
    assert_eq!(play.wounds(B), 1);
}

#[test]
fn a_proficiency_adds_nothing_to_a_punch() {
    let mut play = duel("| weapon = 'long-sword', wp = ['sword']", "");
    assert_eq!(play.choose(A, "punch", &[9]).sees("strike", "parry"), 9);
}

#[test]
fn a_gun_and_a_blade_each_keep_their_move_in_either_order() {
    for weapons in ["['knife', 'laser-rifle']", "['laser-rifle', 'knife']"] {
        let mut play = duel(&format!("| weapon = {weapons}, wp = 'W.P. Knife'"), "| armor = { mdc = 20 }");
        assert!(play.may("weapon") && !play.may("off-hand"));
        assert!(!play.choose(A, "shoot", &[10]).may("parry"));
        play.choose(B, "no-defence", &[18]);
        assert_eq!(play.table.counters.armor(B), 2);
    }
    let mut play = duel("| weapon = ['laser-rifle', 'laser-pistol']", "");
    assert!(!play.choose(A, "off-hand", &[10]).may("parry"));
}

#[test]
fn a_twin_strike_of_two_weapons_takes_the_lower_bonus_and_a_parry_stops_the_main_one() {
    let twin =
        "moves = ['twin-strike'] | weapon = { damage = '2D6', strike = 3 }, off_hand = { damage = '1D4', strike = 1 }";
    let mut play = duel(twin, "");
    assert_eq!(play.choose(A, "twin-strike", &[10]).sees("strike", "parry"), 11);
    assert_eq!(play.choose(B, "no-defence", &[12, 1]).wounds(B), 13);
    assert_eq!(duel(twin, "").choose(A, "twin-strike", &[10]).choose(B, "parry", &[11, 1]).wounds(B), 1);
    for odd in ["['vibro-sword', 'knife']", "['knife', 'laser-pistol']"] {
        assert!(!duel(&format!("moves = ['twin-strike'] | weapon = {odd}"), "").may("twin-strike"), "{odd}");
    }
}

#[test]
fn he_parries_with_the_better_weapon_until_he_loses_both() {
    let armed = "| weapon = [{ parry = 1 }, { extends = 'knife', parry = 2 }], wp = 'knife'";
    let mut play = duel("moves = ['disarm']", armed);
    assert_eq!(play.choose(A, "disarm", &[14]).sees("chance", "parry"), 50);
    play.choose(B, "parry", &[10]);
    assert!(!play.may("weapon") && !play.may("off-hand"));
    assert_eq!(play.miss(B).choose(A, "punch", &[14]).sees("chance", "parry"), 35);
}

#[test]
fn a_fighters_own_abilities_count_in_play() {
    let own = "| bonus = { critical = 17, auto_dodge = 4, moves = ['auto-dodge', 'kick'] }";
    let mut play = duel(own, "");
    play.hit(A, "kick", 17, &[5]).choose(B, "punch", &[12]).choose(A, "auto-dodge", &[8]);
    assert_eq!((play.wounds(B), play.wounds(A), play.attacks()), (10, 0, [1, 1]));
}

#[test]
fn a_natural_rating_stops_what_does_not_pass_it_and_never_wears_out() {
    for hide in ["| natural_ar = 12", "| armor = { ar = 12 }"] {
        let mut play = duel("attacks = 3", hide);
        play.hit(A, "punch", 12, &[4]).miss(B).hit(A, "punch", 12, &[4]);
        assert_eq!(play.wounds(B), 0);
        assert_eq!(play.miss(B).hit(A, "punch", 13, &[4]).wounds(B), 4);
        assert!(duel("| weapon = 'vibro-sword'", hide).hit(A, "weapon", 5, &[2]).lost.is_some());
    }
    let mut play = duel("", "| natural_ar = 12, armor = { ar = 9, sdc = 10 }");
    play.hit(A, "punch", 9, &[3]).miss(B).hit(A, "punch", 11, &[4]);
    assert_eq!((play.table.counters.armor(B), play.wounds(B)), (7, 0));
}

#[test]
fn a_mega_damage_creature_feels_only_whole_hundreds() {
    let wounds = |keys, name, damage| duel(keys, "| mdc = 30").hit(A, name, 10, &[damage]).wounds(B);
    assert_eq!(wounds("| weapon = { damage = '4D6 M.D.' }", "weapon", 17), 17);
    assert_eq!([99, 199].map(|damage| wounds("| weapon = { damage = '2D100' }", "weapon", damage)), [0, 1]);
    assert_eq!(wounds("damage = 5 | ps = 'supernatural 30'", "punch", 18), 18);

    let mut play = duel("| ps = 'supernatural 30'", "| mdc = 30");
    assert_eq!(play.sees("me.hardest", "punch"), 11);
    assert_eq!(play.choose(A, "punch", &[10]).choose(B, "no-defence", &[9]).sees("damage", "roll"), 9);
    assert_eq!(play.choose(B, "roll", &[10]).wounds(B), 4);
}

#[test]
fn only_mega_damage_knocks_out_or_kills_such_a_creature() {
    let may = |row| ["knockout", "death-blow"].map(|name| duel(row, "| mdc = 30").may(name));
    assert_eq!(may("knockout = 17, death_blow = 20"), [false, false]);
    assert_eq!(may("knockout = 17, death_blow = 20, move_dice.knockout = '1D4 M.D.'"), [true, false]);
}
