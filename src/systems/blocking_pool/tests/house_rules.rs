//! What house rules can do beyond the built-in ones, whose odds have tests of their own.

use super::*;

/// A's second turn. He has the rule.
fn under(rule: &str) -> Play<Bout<Side>> {
    squared_up("house_rules = 'x'", "", &format!("[rules.x]\n{rule}"))
}

#[test]
fn a_multiple_of_one_and_a_half_scales_one_roll() {
    let mut play = squared_up("", "", "moves.hook = { cost = 0, damage = 1.5 }");
    assert_eq!(play.attack(A, "hook", &[15, 3]).wounds(B), 7);
}

#[test]
fn a_move_can_set_the_dc_of_its_save() {
    let rest = "moves.hook = { cost = 0, knockout = true, dc = 18 }";
    assert_eq!(squared_up("", "", rest).attack(A, "hook", &[15, 1, 16]).lost, None);
    assert!(squared_up("", "", rest).attack(A, "hook", &[15, 1, 15]).has_lost(B, KNOCKOUT));
}

#[test]
fn cost_and_safe_know_of_a_modifier() {
    let play = under("modify = [{ if = 'move == haymaker', cost = -9 }]");
    assert_eq!(["haymaker", "hook"].map(|it| [play.sees("cost", it), play.sees("safe", it)]), [[0, 1], [1, 0]]);
}

#[test]
fn a_reaction_before_the_strike_can_raise_his_defense_at_a_cost() {
    let mut play = under("reactions.block = { on = 'foe-strike', cost = 2, do = 'defense += 5' }");
    play.choose(A, "pass", &[]).choose(B, "jab", &[]).choose(A, "block", &[9]);
    // An untrained miss costs its maker 1 pool.
    assert_eq!((play.wounds(A), play.pools()), (0, [-2, -1]));
    play.choose(A, "pass", &[]).choose(B, "jab", &[]).choose(A, "no-reaction", &[9, 2]);
    assert_eq!(play.wounds(A), 2);
}

#[test]
fn a_free_choice_comes_once_a_turn_and_a_move_action_leaves_one_attack() {
    let mut play =
        under("actions = { shout = { takes = 'free', do = 'foe.pool -= 1' }, step = { takes = 'move', cost = 1 } }");
    assert!(!play.choose(A, "shout", &[]).may("shout") && play.may("step"));
    assert!(!play.choose(A, "step", &[]).may("step"));
    play.attack(A, "jab", &[1]).choose(B, "pass", &[]);
    assert_eq!((play.may("shout"), play.pools()), (true, [-2, -1]));
}

#[test]
fn a_rule_can_put_a_fighter_out() {
    let mut play = under("when = [{ on = 'drained', if = 'foe.pool < 0', do = 'foe.down = 1' }]");
    assert!(play.attack(A, "jab", &[15, 1]).has_lost(B, crate::systems::blocking_pool::terms::HOUSE_RULE));
}

#[test]
fn a_track_counts_down_after_its_moments_triggers() {
    let rule = "tracks.burn = { max = 2, count_down = 'turn-end' }\nwhen = [{ on = 'hit', do = 'foe.burn = 2' }, \
                { on = 'turn-end', who = 'anyone', if = 'me.burn', do = 'me.health -= 10' }]";
    let mut play = under(rule);
    play.attack(A, "jab", &[15, 2]);
    let wounds = [(); 3].map(|()| play.choose(B, "pass", &[]).choose(A, "pass", &[]).wounds(B));
    assert_eq!(wounds, [12, 22, 22]);
}

#[test]
fn further_attacks_come_first_and_at_his_full_bonus() {
    let mut play = under("modify = [{ attacks = 1 }]");
    play.attack(A, "jab", &[9, 1]).attack(A, "jab", &[9, 1]);
    assert_eq!((play.count(A, Incident::HIT), play.state.turn), (2, B));
}

#[test]
fn an_extra_attack_comes_once_a_turn() {
    let mut play = under("when = [{ on = 'hit', do = 'extra_attack' }]");
    play.attack(A, "jab", &[9, 1]).attack(A, "jab", &[9, 1]).choose(B, "pass", &[]);
    assert_eq!(play.attack(A, "jab", &[1]).state.turn, B);
}

#[test]
fn a_disarmed_fighter_fights_on_with_his_hands() {
    let rule = "[rules.x]\nwhen = [{ on = 'hit', do = 'foe.armed = 0' }]";
    let mut play = squared_up("house_rules = 'x'", "weapon = { damage = '1d12' }", rule);
    assert_eq!(play.sees("foe.armed", "jab"), 1);
    play.attack(A, "jab", &[15, 1]).attack(B, "jab", &[15, 3]);
    assert!(play.table.lines.iter().any(|line| line.starts_with("B rolls damage: 1D3")), "{:?}", play.table.lines);
    assert_eq!(play.sees("foe.armed", "jab"), 0);
}

#[test]
fn a_rule_can_ask_whether_he_repeats_himself() {
    let mut play = under("modify = [{ if = 'move == me.last', cost = 5 }]");
    play.attack(A, "jab", &[1]).choose(B, "pass", &[]);
    assert_eq!(["jab", "hook"].map(|it| play.sees("cost", it) - squared_up("", "", "").sees("cost", it)), [5, 0]);
}

#[test]
fn a_rule_can_read_the_total_of_the_roll_to_hit() {
    let mut play = under("when = [{ on = 'hit', do = 'bonus += strike - defense' }]");
    let plain = squared_up("", "", "").attack(A, "jab", &[15, 1]).wounds(B);
    // A jab has +4 to hit, so this one beats Defense by 10, and its damage is halved.
    assert_eq!(play.attack(A, "jab", &[15, 1]).wounds(B), plain + 5);

    let mut play = under("reactions.parry.do = 'stopped = d20 > strike'");
    play.choose(A, "pass", &[]).attack(B, "jab", &[10, 1]).choose(A, "parry", &[18]);
    assert_eq!(play.wounds(A), 0);
    play.choose(A, "pass", &[]).attack(B, "jab", &[11, 1]).choose(A, "parry", &[18]);
    assert_eq!(play.wounds(A), plain);
}

#[test]
fn a_rule_knows_who_has_the_initiative() {
    let mut play = under("when = [{ on = 'hit', who = 'anyone', if = 'me.has_initiative', do = 'foe.health -= 10' }]");
    play.attack(A, "jab", &[15, 1]).attack(B, "jab", &[15, 1]);
    assert_eq!(play.wounds(B), play.wounds(A) + 10);
}

#[test]
fn a_rule_knows_whose_turn_an_attack_comes_in() {
    let mut play = under("modify = [{ if = 'foe.own_turn', attack = -50 }]");
    play.attack(A, "jab", &[15, 1]).choose(B, "haymaker", &[]).choose(A, "jab", &[]).go(&[15]);
    assert_eq!((play.count(A, Incident::STRIKE), play.count(A, Incident::HIT)), (2, 1));
}
