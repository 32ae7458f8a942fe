//! Provoking, chains of opportunity attacks, counters and Bounce Back.

use super::*;

const QUICK: &str = "dex = 14, feats = ['combat-reflexes']";

/// Whether the decider's move provokes, which `safe` must have foretold.
fn provokes(mut play: Play<Bout<Side>>, name: &str) -> bool {
    let (side, safe) = (play.decider().unwrap(), play.sees("safe", name) == 1);
    let provoked = play.choose(side, name, &[]).decider() == Some(side.foe());
    assert_eq!(safe, !provoked);
    provoked
}

#[test]
fn paying_to_below_the_foe_provokes() {
    assert!(provokes(squared_up("pool = 3", "", ""), "haymaker"));
    assert!(!provokes(squared_up("pool = 4", "", ""), "haymaker"));
    assert!(provokes(squared_up("", "pool = 5", ""), "hook"));
    assert!(!provokes(squared_up("", "pool = 5", ""), "jab"));
}

#[test]
fn under_crossing_one_already_below_is_safe() {
    let crossing = "rulings.provoke = 'crossing'";
    assert!(provokes(squared_up("", "", crossing), "hook"));
    assert!(!provokes(squared_up("", "pool = 1", crossing), "haymaker"));
}

#[test]
fn the_flat_footed_take_opportunities_only_with_combat_reflexes() {
    assert!(!provokes(opening("", "", ""), "haymaker"));
    assert!(provokes(opening("", QUICK, ""), "haymaker"));
}

#[test]
fn opportunities_are_used_up_and_come_back_with_the_turn() {
    for (foe, each_round) in [("", 1), (QUICK, 3), ("dex = 6, feats = ['combat-reflexes']", 1)] {
        let mut play = squared_up("bab = 16", foe, "");
        for _round in 0..2 {
            for attack in 0..4 {
                play.choose(A, "haymaker", &[]);
                if attack < each_round {
                    play.attack(B, "jab", &[1]);
                }
                play.go(&[1]);
            }
            play.choose(B, "pass", &[]);
        }
        assert_eq!(play.count(A, PROVOKED), 2 * each_round, "{foe}");
    }
}

#[test]
fn a_declined_opportunity_is_kept() {
    let mut play = squared_up("bab = 6", "", "");
    play.choose(A, "hook", &[]).choose(B, "pass", &[]).go(&[1]);
    assert!(provokes(play, "hook"));
}

#[test]
fn an_opportunity_attack_provokes_in_turn_and_the_last_declared_lands_first() {
    let mut play = squared_up(TRAINED, TRAINED, "");
    play.choose(A, "hook", &[]).choose(B, "haymaker", &[]).attack(A, "jab", &[15, 2]).go(&[15, 8]).go(&[15, 1]);
    let hits = play.table.incidents.iter().filter(|(_, incident)| *incident == Incident::HIT).map(|(side, _)| *side);
    assert_eq!(hits.collect::<Vec<_>>(), [A, B, A]);
    assert_eq!((play.wounds(A), play.wounds(B), play.pools()), (12, 2 + 3, [-3, -7]));

    let mut play = squared_up("", "", "rulings.opportunities_provoke = false");
    play.choose(A, "hook", &[]);
    assert!(!provokes(play, "haymaker"));
}

#[test]
fn a_lethal_opportunity_gets_four_against_the_harmless() {
    let sap = format!("{TRAINED}, weapon = {{ lethal = false }}");
    // An untrained fist is nonlethal in an opportunity attack, and so neither clumsy nor helped.
    let cases = [
        ("", TRAINED, 1),
        (&sap, TRAINED, 1),
        (TRAINED, TRAINED, 5),
        ("weapon = {}", TRAINED, 5),
        ("", "lethal = true", 5),
    ];
    for (target, taker, needed) in cases {
        let mut play = squared_up(target, taker, "");
        play.choose(A, "haymaker", &[]);
        assert_eq!((play.needs("hook"), play.sees("cost", "hook")), (needed + 4, 1), "{taker} against {target}");
    }
}

#[test]
fn an_opportunity_attack_is_at_the_full_base_attack_bonus() {
    let mut play = squared_up("defense_bonus = 9", "bab = 6", "");
    play.choose(A, "pass", &[]).attack(B, "jab", &[1]).attack(B, "jab", &[1]).choose(A, "haymaker", &[]);
    assert_eq!(play.needs("jab"), 20 - 6 - 2 - 4);
}

#[test]
fn counter_swipe_needs_an_opportunity_and_the_lead() {
    assert!(!squared_up(&format!("pool = 9, {BOXER}"), "", "").may("counter-swipe"));
    let mut play = squared_up("", BOXER, "");
    assert!(play.choose(A, "hook", &[]).may("counter-swipe"));

    // A jab of his own levels the pools before he stands.
    let mut play = grappling("pool = 7", BOXER, "");
    play.choose(B, "retreat", &[]).attack(A, "jab", &[15, 1]).choose(B, "pass", &[]).choose(A, "stand", &[]);
    assert!(play.may("jab") && !play.may("counter-swipe"));
}

#[test]
fn a_counter_that_hits_ends_one_attack_only() {
    let boxer = format!("pool = 1, {BOXER}");
    let mut play = squared_up("bab = 6", &boxer, "");
    play.choose(A, "haymaker", &[]).attack(B, "counter-swipe", &[15, 3]);
    assert_eq!((play.decider(), play.count(A, Incident::STRIKE)), (Some(A), 0));
    assert_eq!((play.wounds(A), play.pools()), (5, [-4, -4]));

    let mut play = squared_up("", &boxer, "");
    play.choose(A, "haymaker", &[]).attack(B, "counter-swipe", &[1]).go(&[15, 2]);
    assert_eq!(play.wounds(B), 6);
}

#[test]
fn a_tackle_in_an_opportunity_ends_the_attack_that_provoked_it() {
    let mut play = squared_up("bab = 6", "pool = 9", "");
    play.choose(A, "haymaker", &[]).attack(B, "tackle", &[15, 1]);
    assert_eq!((play.decider(), play.count(A, Incident::STRIKE), play.pools()), (Some(A), 0, [-4, 1]));
    assert!(play.may("grip-limb"));
}

#[test]
fn grapplers_threaten_unless_ruled_otherwise() {
    for (rest, threatens) in [("", true), ("rulings.grapplers_threaten = false", false)] {
        let mut play = grappling("", "", rest);
        play.choose(B, "pass", &[]);
        assert_eq!(provokes(play, "arm-bar"), threatens);
    }
}

#[test]
fn a_floor_stops_the_pool_and_the_cost_still_provokes() {
    let mut play = squared_up("", "", "rulings.pool_floor = -2");
    play.choose(A, "haymaker", &[]).attack(B, "jab", &[15, 1]).go(&[1]).choose(B, "pass", &[]);
    assert_eq!(play.pools(), [-2, 0]);
    assert!(provokes(play, "hook"));
}

#[test]
fn bounce_back_spends_an_opportunity_to_save_one_pool() {
    // Tumble 4 and Dex +1 against DC 11.
    let tumbler = "feats = ['defensive-martial-arts', 'bounce-back', 'tough-it-out'], tumble = 4, concentration = 4";
    for (roll, pool) in [(5, -2), (6, -1)] {
        let mut play = squared_up("pool = 9", tumbler, "rulings.grapplers_threaten = false");
        play.attack(A, "hook", &[15, 1]);
        assert_eq!(play.sees("me.opportunities", "bounce-back"), 1);
        assert_eq!(play.choose(B, "bounce-back", &[roll]).pools(), [8, pool]);
        assert_eq!(play.state.stances[B].last_loss, -pool as u8);
    }

    let mut play = squared_up("pool = 9, bab = 11", tumbler, "");
    // Not against a drain of 1, nor with no opportunity left.
    assert_eq!(play.attack(A, "jab", &[15, 1]).decider(), Some(A));
    play.attack(A, "hook", &[15, 1]).choose(B, "bounce-back", &[16]).attack(A, "hook", &[15, 1]);
    assert_eq!(play.pools(), [7, -4]);
    assert!(!opening("", tumbler, "").attack(A, "hook", &[15, 1]).may("bounce-back"));
}
