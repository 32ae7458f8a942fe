//! What house rules can do beyond the built-in ones, whose odds have tests of their own.

use super::*;
use crate::duel::{Fight, Rules};

/// A has the rule.
fn under(rule: &str, a: &str, b: &str) -> Play<Melee<Side>> {
    let mut play = ruled(&format!("house_rules = 'x' {a}"), b, &format!("[rules.x]\n{rule}"));
    play.go(&[]);
    play
}

fn fired(play: &Play<Melee<Side>>, side: Side) -> usize {
    play.table
        .incidents
        .iter()
        .filter(|&&(who, incident)| who == side && play.rules.incident_name(incident) == "rules.x")
        .count()
}

#[test]
fn a_modifier_can_be_the_foes_and_is_counted_and_told() {
    let mut play = under("modify = [{ foe = { strike = -3 } }]", "", "");
    play.miss(A).choose(B, "punch", &[10]);
    assert_eq!((play.sees("strike", "parry"), fired(&play, A), fired(&play, B)), (7, 1, 0));
    assert!(play.table.lines.contains(&"B (x): -3 to strike".to_owned()), "{:#?}", play.table.lines);
}

#[test]
fn a_tactic_sees_the_chance_that_the_rules_leave_and_weighing_it_fires_nothing() {
    let mut play = under("modify = [{ if = 'choice == parry', parry = -4 }]", "", "");
    play.miss(A).choose(B, "punch", &[11]);
    assert_eq!(["parry", "dodge"].map(|it| play.sees("chance", it)), [30, 50]);
    assert_eq!((play.sees("parry_chance", "dodge"), fired(&play, A)), (30, 0));
}

#[test]
fn a_fraction_multiplies_and_is_rounded_down_once() {
    let mut play = under("numbers.times = 1.5\nwhen = [{ on = 'damage', do = 'damage *= times' }]", "", "");
    assert_eq!(play.hit(A, "punch", 10, &[3]).wounds(B), 4);
}

#[test]
fn a_new_natural_roll_moves_the_total_and_can_save_a_miss() {
    let mut play = under("when = [{ on = 'strike-roll', do = 'natural = max(natural, d20)' }]", ", strike = 1", "");
    play.choose(A, "punch", &[2, 17]);
    assert_eq!(["natural", "strike"].map(|it| play.sees(it, "parry")), [17, 18]);
}

#[test]
fn a_riposte_can_be_parried_and_earns_no_other() {
    let rule =
        "when = [{ on = 'defence', who = 'anyone', if = 'stopped and not free', do = 'free_attack(weapon, punch)' }]";
    let mut play = under(rule, "", "");
    play.choose(A, "punch", &[10]).choose(B, "parry", &[15]).go(&[10]).choose(A, "parry", &[15]);
    assert_eq!((play.turn(), play.attacks()), (Some(B), [1, 2]));
}

#[test]
fn rules_give_no_more_attacks_in_a_melee_than_he_has() {
    let mut play = under("when = [{ on = 'attack-end', do = 'me.attacks += 1' }]", "", "");
    play.miss(A).miss(B).miss(A).miss(B).miss(A).miss(A);
    assert_eq!((play.table.rounds.len(), fired(&play, A)), (1, 2));
}

#[test]
fn a_rule_that_a_weapon_carries_holds_only_for_that_weapon() {
    let rest = "[rules.x]\nmodify = [{ damage = 5, parry = 2 }]";
    let mut play = ruled("| weapon = { damage = '1D4', house_rules = 'x' }", "", rest);
    assert_eq!(play.go(&[]).hit(A, "punch", 10, &[1]).wounds(B), 1);
    assert_eq!(play.choose(B, "punch", &[11]).sees("chance", "parry"), 60);
    assert_eq!(play.choose(A, "parry", &[20]).hit(A, "weapon", 10, &[]).go(&[1]).wounds(B), 7);
}

#[test]
fn a_finishing_blow_that_is_stopped_deals_only_its_damage() {
    let mut play = under(
        "when = [{ on = 'foe-finishing-blow', if = 'foe.save >= 12', do = 'stopped = 1' }]",
        ", knockout = 15",
        "",
    );
    play.choose(A, "knockout", &[16]).choose(B, "no-defence", &[3]).choose(B, "no-roll", &[12]);
    assert_eq!((play.lost, play.wounds(B)), (None, 3));
    play.miss(B).choose(A, "knockout", &[16]).choose(B, "no-defence", &[3]).choose(B, "no-roll", &[11]);
    assert_eq!(play.lost, Some(Lost { loser: B, cause: KNOCKOUT }));
}

#[test]
fn a_ban_takes_a_choice_away_and_hardest_goes_on_past_it() {
    let rule = "forbid = ['move == kick and not (me.last == punch and me.last_hit)']";
    let mut play = under(rule, ", moves = ['kick'], attacks = 3", "attacks = 0");
    assert!(!play.may("kick") && !play.miss(A).may("kick") && play.hit(A, "punch", 10, &[1]).may("kick"));
    assert_eq!(fired(&play, A), 2);
    let fighter = read("style = 'basic', house_rules = 'x'", 3, &format!("[rules.x]\n{rule}")).unwrap();
    assert_eq!(fighter.hardest(&[]), ["kick", "punch"]);
}

#[test]
fn the_round_is_remembered_only_as_far_as_it_is_told_apart() {
    let states = |condition: &str| {
        let mut play =
            under(&format!("modify = [{{ if = '{condition}', strike = 1 }}]"), ", attacks = 1", "attacks = 0");
        let seen = (0..20).map(|_| play.miss(A).go(&[20, 1]).state.clone());
        seen.collect::<std::collections::HashSet<_>>().len()
    };
    assert_eq!(["me.level", "round >= 4", "round % 2 == 0", "round > me.level"].map(states), [1, 3, 2, 20]);
}

#[test]
fn health_is_looked_at_only_where_a_rule_draws_its_lines() {
    let looks = |amount: &str| under(&format!("modify = [{{ strike = '{amount}' }}]"), "", "").rules.looks();
    let is_cheap = |look: &crate::duel::Look| matches!(look, crate::duel::Look::Threshold(_));
    for (amount, count) in [("me.health < foe.health", 1), ("4 * me.health / me.max_health", 4)] {
        assert_eq!((looks(amount).len(), looks(amount).iter().all(is_cheap)), (count, true), "{amount}");
    }
    assert!(!looks("me.health < foe.attacks").iter().any(is_cheap));
}

#[track_caller]
fn assert_told(play: &Play<Melee<Side>>, line: &str) {
    assert!(play.table.lines.iter().any(|it| it == line), "{line}\n{:#?}", play.table.lines);
}

#[test]
fn a_victim_may_choose_what_a_rule_grants_to_anyone_while_it_is_in_the_fight() {
    let rule = "tracks.cut.max = 1\nwhen = [{ on = 'hit', do = 'foe.cut = 1' }]\n\
                actions.bandage = { who = 'anyone', legal = 'me.cut', do = 'me.cut = 0' }\n\
                actions.gloat = {}\nactions.duck.who = 'anyone'";
    let play = |a: &str| {
        let mut play = ruled(a, "", &format!("weapons.other = {{ damage = 1, house_rules = 'x' }}\n[rules.x]\n{rule}"));
        if !a.is_empty() {
            play.go(&[]);
        }
        play.hit(A, "punch", 10, &[1]);
        play
    };
    let mut cut = play("house_rules = 'x'");
    assert_eq!(["bandage", "duck", "gloat"].map(|it| cut.may(it)), [true, true, false]);
    assert_told(cut.choose(B, "bandage", &[]), "B (x): chooses bandage, for 1 attack");
    assert!(!cut.miss(A).may("bandage"));
    assert!(!play("").may("duck"));
}

#[test]
fn a_ban_for_anyone_binds_a_victim_and_names_what_he_may_not_choose() {
    let rule = "tracks.lame.max = 1\nwhen = [{ on = 'hit', do = 'foe.lame = 1' }]\n\
                forbid = [{ who = 'anyone', if = 'me.lame and move == kick' }]";
    let rest = format!("weapons.other = {{ damage = 1, house_rules = 'x' }}\n[rules.x]\n{rule}");
    let mut play = ruled("house_rules = 'x'", "moves = ['kick']", &rest);
    assert!(play.go(&[]).miss(A).may("kick") && !play.miss(B).hit(A, "punch", 10, &[1]).may("kick"));
    assert_told(play.miss(B), "B (x): may not choose kick");
    assert_eq!(read("style = 'basic'", 3, &rest).unwrap().hardest(&[]), ["kick", "punch"]);
}

#[test]
fn a_rule_knows_who_has_the_initiative_all_through_a_melee() {
    let mut play = under("modify = [{ who = 'anyone', if = 'me.has_initiative', damage = 10 }]", "", "");
    play.hit(A, "punch", 10, &[1]).hit(B, "punch", 10, &[1]).miss(A).miss(B);
    assert_eq!([play.wounds(A), play.wounds(B)], [1, 11]);
    play.go(&[1, 20]).hit(B, "punch", 10, &[1]).hit(A, "punch", 10, &[1]);
    assert_eq!([play.wounds(A), play.wounds(B)], [12, 12]);
}

#[test]
fn a_rule_can_read_ratings_and_the_bonus_of_a_defence() {
    let rule = "when = [{ on = 'foe-defence', do = 'foe.health -= die + bonus - foe.ar' }]";
    let mut play = under(rule, "", "parry = 3 | armor = { ar = 12, sdc = 9 }");
    assert_eq!(play.choose(A, "punch", &[10]).choose(B, "parry", &[15]).wounds(B), 6);
    let play = duel("| armor = { ar = 14 }", "");
    assert_eq!(["me.ar", "me.natural_ar", "foe.natural_ar"].map(|it| play.sees(it, "punch")), [0, 14, 0]);
}

#[test]
fn a_count_in_brackets_rolls_so_many_dice() {
    let rule = "tracks.cuts.max = 3\nwhen = [{ on = 'miss', do = ['foe.health -= (me.cuts)d4', 'me.cuts += 2'] }]";
    let mut play = under(rule, "", "");
    assert_eq!(play.miss(A).miss(B).wounds(B), 0);
    assert_told(play.choose(A, "punch", &[1, 7]), "A (x): rolls 2D4: 7");
    assert_eq!(play.wounds(B), 7);
}

#[test]
fn the_narration_says_what_came_of_each_roll() {
    let told = |condition: &str, dice: &[i32], line: &str| {
        let rule = format!("when = [{{ on = 'miss', if = '{condition}', do = 'me.health -= 1' }}]");
        assert_told(under(&rule, "", "").choose(A, "punch", &[&[1], dice].concat()), line);
    };
    told("foe.save < 12", &[11], "B (x): makes a save: d20 (11) +0 = 11, needs 12: fails");
    told("not me.save > 12", &[13], "A (x): makes a save: d20 (13) +0 = 13, needs 13: succeeds");
    told("not d20 + 3 >= 12", &[7], "A (x): rolls 1D20: 7, for a total of 10, which is below 12");
    told("5 >= d6", &[6], "A (x): rolls 1D6: 6, which is above 5");
    told("d20 + 3 > d20", &[7, 9], "A (x): 10 is above 9");
    told("(me.level + 1)d6 > 8", &[8], "A (x): 8 is at most 8");
}

#[test]
fn the_narration_tells_of_a_track_that_starts_afresh() {
    let rule = "tracks.puff = { max = 5, reset = 'melee-end' }\nwhen = [{ on = 'miss', do = 'me.puff += 1' }]";
    let mut play = under(rule, "", "");
    assert_told(play.miss(A).miss(B).miss(A).miss(B), "A (x): puff from 2 to 0");
    assert!(!play.table.lines.iter().any(|line| line.starts_with("B (x)")));
}

#[test]
fn a_new_die_decides_a_defence_by_the_systems_own_rules() {
    let rule = "when = [{ on = 'defence', if = 'not stopped', do = 'die = d20' }]";
    let parries = |strike: i32, dice: &[i32]| {
        let mut play = under(rule, ", parry = 5", "");
        play.miss(A).choose(B, "punch", &[strike]).choose(A, "parry", dice).turn() == Some(A)
    };
    assert!(parries(15, &[2, 10]) && !parries(15, &[2, 9, 1]));
    assert!(parries(20, &[2, 20]) && !parries(20, &[2, 19, 1]));
}

#[test]
fn a_rule_can_ask_for_any_kick() {
    let mut play = under("forbid = ['is_kick']", ", moves = ['kick', 'snap-kick']", "");
    assert_eq!(["kick", "snap-kick", "punch"].map(|it| play.may(it)), [false, false, true]);
    assert_told(play.miss(A), "A (x): may not choose kick or snap-kick");
}

#[test]
fn a_rules_own_word_stands_over_a_new_die_even_where_it_changes_nothing() {
    let mut play = under("when = [{ on = 'defence', do = ['die = 1', 'stopped = 1'] }]", "", "");
    assert_eq!(play.miss(A).choose(B, "punch", &[10]).choose(A, "parry", &[15]).turn(), Some(A));
    let mut play = under("when = [{ on = 'strike-roll', do = ['natural = 2', 'miss = 0'] }]", "", "");
    assert!(play.choose(A, "punch", &[15]).may("parry"));
}
