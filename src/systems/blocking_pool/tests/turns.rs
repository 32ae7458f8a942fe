//! Initiative, and every choice that is no attack.

use super::*;

const OBSERVER: &str = "feats = ['combat-martial-arts', 'observant-recovery'], spot = 4";
const STOIC: &str = "feats = ['combat-expertise', 'tough-it-out'], concentration = 4";

fn fallback(play: &Play<Bout<Side>>) -> &str {
    &play.rules.actions(play.decider().unwrap())[usize::from(play.rules.fallback(&play.state))].name
}

/// A's second turn, after a haymaker that hit has left the pools at -4 and -2.
fn winded(a: &str, rest: &str) -> Play<Bout<Side>> {
    let mut play = opening(a, "", rest);
    play.attack(A, "haymaker", &[15, 2]).choose(B, "pass", &[]);
    play
}

#[test]
fn an_initiative_tie_goes_to_dexterity_and_then_is_rolled_again() {
    assert_eq!(Play::open(bout("dex = 14", "", ""), &[9, 10]).decider(), Some(A));
    assert_eq!(Play::open(bout("", "dex = 14", ""), &[10, 9]).decider(), Some(B));
    assert_eq!(Play::open(bout("", "", ""), &[7, 7, 3, 4]).decider(), Some(B));
}

#[test]
fn a_round_ends_after_both_turns_with_the_lead() {
    assert_eq!(winded("", "").table.rounds, [-2]);
}

#[test]
fn retreating_needs_the_lead_and_leaves_the_foe_prone() {
    assert!(!grappling("pool = 8", "", "").may("retreat"));
    let mut play = grappling("", "", "");
    assert!(!play.may("stand") && !play.may("disengage"));
    play.choose(B, "retreat", &[]);
    assert_eq!(["me.prone", "foe.prone", "grappling"].map(|name| play.sees(name, "jab")), [1, 0, 0]);
    assert!(!play.may("disengage"));
    assert_eq!(play.needs("jab"), 5 + 4);
    assert_eq!(play.choose(A, "pass", &[]).needs("hook"), 9 - 4);
}

#[test]
fn standing_provokes_without_the_bonus_and_leaves_one_attack() {
    let mut play = grappling("bab = 6", TRAINED, "");
    play.choose(A, "pass", &[]).choose(B, "retreat", &[]);
    assert_eq!(play.sees("safe", "stand"), 0);
    assert_eq!(play.choose(A, "stand", &[]).needs("hook"), 9 - 4);
    play.attack(B, "hook", &[1]);
    assert_eq!(play.sees("me.prone", "jab"), 0);
    assert_eq!(play.attack(A, "jab", &[1]).decider(), Some(B));
}

#[test]
fn one_tackled_as_he_stands_stays_down() {
    let mut play = grappling("", "", "");
    play.choose(B, "retreat", &[]).choose(A, "stand", &[]).attack(B, "tackle", &[15, 1]);
    assert_eq!(["me.prone", "grappling"].map(|name| play.sees(name, "grip-limb")), [1, 1]);
}

#[test]
fn a_round_apart_regains_two_up_to_the_cap() {
    for (rest, pools) in [("", [0, 0]), ("rulings.pool_cap = 'none'", [2, 4])] {
        let mut play = winded("", rest);
        play.choose(A, "disengage", &[]);
        assert!(!play.may("close") && !play.may("jab") && !play.may("pass"));
        assert_eq!(play.choose(B, "rest", &[]).pools(), [-2, -2]);
        play.choose(A, "rest", &[]).choose(B, "rest", &[]).choose(A, "rest", &[]).choose(B, "rest", &[]);
        assert_eq!(play.choose(A, "rest", &[]).pools(), pools);
    }
}

#[test]
fn closing_leaves_one_attack_and_denies_the_foe_his_recovery() {
    let mut play = opening("bab = 6", "", "");
    play.attack(A, "haymaker", &[15, 2]).choose(A, "pass", &[]).choose(B, "pass", &[]);
    play.choose(A, "disengage", &[]).choose(B, "rest", &[]).choose(A, "close", &[]).attack(A, "jab", &[15, 1]);
    assert_eq!((play.decider(), play.pools()), (Some(B), [-2, -3]));
}

#[test]
fn pursuit_at_once_denies_the_recovery() {
    let mut play = winded("", "rulings.pursuit = 'at-once'");
    assert_eq!([winded("", "").sees("foe.pursues", "disengage"), play.sees("foe.pursues", "disengage")], [0, 1]);
    play.choose(A, "disengage", &[]).choose(B, "close", &[]).choose(B, "pass", &[]);
    assert_eq!(play.pools(), [-4, -2]);
}

#[test]
fn disengaging_itself_recovers_only_by_ruling() {
    for (rest, pool) in [("", -4), ("rulings.recover_on_disengage = true", -2)] {
        assert_eq!(winded("", rest).choose(A, "disengage", &[]).pools()[0], pool);
    }
}

#[test]
fn observing_regains_one_and_leaves_an_attack() {
    // Spot 4 against DC 16.
    for (roll, pool) in [(11, -4), (12, -3)] {
        let mut play = winded(OBSERVER, "");
        play.choose(A, "observe", &[roll]);
        assert!(play.pools()[0] == pool && play.may("jab") && !play.may("observe"));
    }
    assert!(!opening(OBSERVER, "", "").may("observe"));
    let mut play = opening(OBSERVER, "bab = 10", "rulings.pool_cap = 'none'");
    assert_eq!(play.choose(A, "observe", &[20]).pools(), [0, 0], "a natural 20 means nothing to a skill");
}

#[test]
fn toughing_it_out_is_harder_after_a_heavy_drain() {
    // Concentration 4 and Con +1, against DC 15 and the last loss.
    for (roll, pool) in [(9, -4), (10, -2)] {
        let mut play = winded(STOIC, "");
        play.choose(A, "tough-it-out", &[roll]);
        assert_eq!((play.pools()[0], play.decider()), (pool, Some(B)));
    }
    // The loss counts in full, though the floor stopped the pool.
    for (roll, pool) in [(12, -1), (13, 0)] {
        let mut play = opening(BOXER, STOIC, "rulings.pool_floor = -1");
        assert_eq!(play.attack(A, "punch", &[15, 1]).choose(B, "tough-it-out", &[roll]).pools()[1], pool);
    }
    assert!(!opening(STOIC, "", "").may("tough-it-out"));
}

#[test]
fn toughing_it_out_may_follow_a_move_action_but_no_attack() {
    let both = "feats = ['combat-martial-arts', 'observant-recovery', 'combat-expertise', 'tough-it-out'], \
                spot = 4, concentration = 4";
    assert!(winded(both, "").choose(A, "observe", &[1]).may("tough-it-out"));
    assert!(!opening(&format!("bab = 6, {both}"), "", "").attack(A, "hook", &[1]).may("tough-it-out"));
}

#[test]
fn power_attack_lasts_until_the_next_turn() {
    let keys =
        "feats = ['combat-martial-arts', 'power-attack', 'reckless-strike'], bab = 5, power_attack = 2, reckless = 3";
    let mut play = squared_up(keys, &format!("defense_bonus = 9, {TRAINED}"), "");
    assert_eq!((play.needs("jab"), play.sees("cost", "power-attack")), (9, 3));
    // Reckless Strike takes him below his foe, and provokes nothing.
    play.choose(A, "power-attack", &[]);
    assert_eq!((play.needs("jab"), play.pools(), play.may("power-attack")), (11, [-3, 0], false));
    assert_eq!(play.attack(A, "jab", &[15, 3]).wounds(B), (3 + 2 + 5) / 2);
    assert_eq!(play.choose(B, "haymaker", &[]).needs("jab"), 11);
    assert_eq!(play.choose(A, "pass", &[]).go(&[1]).needs("jab"), 9);
}

#[test]
fn power_attack_adds_to_each_roll_of_damage() {
    let mut play = opening("feats = ['power-attack'], power_attack = 1", "", "");
    assert_eq!(play.choose(A, "power-attack", &[]).attack(A, "haymaker", &[15, 2]).wounds(B), 2 + 2 * 3);
}

#[test]
fn the_fallback_suits_the_position() {
    assert_eq!(fallback(&opening("", "", "")), "jab");
    assert_eq!(fallback(&grappling("", "", "")), "grip-limb");
    let mut play = opening("", "", "");
    assert_eq!(fallback(play.choose(A, "disengage", &[])), "rest");
    assert_eq!(fallback(play.choose(B, "rest", &[])), "close");
}

#[test]
fn a_tactic_sees_the_duel_from_its_own_side() {
    let mut play = opening("pool = 2", "pool = 5, dex = 14, feats = ['combat-reflexes']", "");
    let names =
        ["me.pool", "foe.pool", "lead", "me.opportunities", "foe.opportunities", "foe.flat_footed", "opportunity"];
    assert_eq!(names.map(|name| play.sees(name, "jab")), [2, 5, -3, 1, 3, 1, 0]);
    play.choose(A, "hook", &[]);
    assert_eq!(names.map(|name| play.sees(name, "jab")), [5, 1, 4, 3, 1, 0, 1]);
    assert_eq!(opening("", "", "").choose(A, "disengage", &[]).sees("apart", "rest"), 1);
}
