//! Rulings on what the rules' text leaves open, each beside its default.

use super::*;

const RECKLESS: &str = "feats = ['combat-martial-arts', 'power-attack', 'reckless-strike'], bab = 5";

#[test]
fn by_ruling_no_damage_is_massive() {
    let heavy = "weapon = { damage = '1d4+60' }";
    assert!(opening(heavy, "", "").attack(A, "hook", &[15, 61, 1]).has_lost(B, MASSIVE));
    assert_eq!(opening(heavy, "", "rulings.massive_damage = false").attack(A, "hook", &[15, 61]).lost, None);
}

#[test]
fn by_ruling_nobody_is_flat_footed() {
    for (rest, seen) in [("", [1, 1, 4]), ("rulings.flat_footed = false", [0, 0, 5])] {
        let mut play = opening("", "", rest);
        assert_eq!([play.sees("foe.flat_footed", "jab"), play.sees("safe", "hook"), play.needs("jab")], seen);
        assert!(play.rules.is_opening(&play.state));
        play.choose(A, "pass", &[]);
        assert!(!play.rules.is_opening(&play.state));
    }
}

/// B's turn, after A has disengaged with the pools at -4 and -7.
fn left_behind(rest: &str) -> Play<Bout<Side>> {
    let mut play = opening("", "", &format!("moves.haymaker.drain = 7\n{rest}"));
    play.attack(A, "haymaker", &[15, 2]).choose(B, "pass", &[]).choose(A, "disengage", &[]);
    play
}

#[test]
fn by_ruling_each_fighter_regains_two_for_each_turn_apart() {
    let both = "rulings.recovery = 'both'";
    for (rest, pools) in [("", [-2, -7]), (both, [-2, -5])] {
        assert_eq!(left_behind(rest).choose(B, "rest", &[]).choose(A, "close", &[]).pools(), pools);
    }
    let mut play = left_behind(both);
    assert_eq!(play.choose(B, "rest", &[]).choose(A, "rest", &[]).choose(B, "close", &[]).pools(), [0, -5]);
    let mut play = left_behind(&format!("{both}\nrulings.pursuit = 'at-once'"));
    assert_eq!(play.choose(B, "close", &[]).pools(), [-4, -7]);
    let recovers = |play: Play<Bout<Side>>| play.sees("foe.recovers", "jab");
    assert_eq!([left_behind(""), left_behind(both), opening("", "", both)].map(recovers), [0, 1, 0]);
}

#[test]
fn by_ruling_a_martial_artists_dice_grow() {
    let dice = |keys: &str, level, rest| read(keys, level, rest).unwrap().hands.damage.max();
    let rest = "rulings.unarmed_dice = 'growing'";
    assert_eq!([10, 11, 13, 14, 17, 18].map(|level| dice(TRAINED, level, rest)), [4, 6, 6, 8, 8, 10]);
    assert_eq!(
        [dice(TRAINED, 20, ""), dice("", 20, rest), dice(&format!("{TRAINED}, unarmed = '1d2'"), 20, rest)],
        [4, 3, 2]
    );
    let mut play = Play::open(testing::rules([18, 1].map(|level| read(TRAINED, level, rest).unwrap())), &[20, 1]);
    assert_eq!(play.attack(A, "jab", &[15, 10]).wounds(B), 6);
}

#[test]
fn by_ruling_a_foe_is_open_to_one_opportunity_attack_a_round() {
    let quick = "feats = ['combat-reflexes'], dex = 16";
    for (rest, safe) in [("", 0), ("rulings.one_opportunity_per_foe = true", 1)] {
        let mut play = squared_up("bab = 6", quick, rest);
        play.choose(A, "haymaker", &[]).attack(B, "jab", &[15, 1]).go(&[1]);
        assert_eq!([play.sees("safe", "haymaker"), play.sees("foe.opportunities", "jab")], [safe, 3]);
        assert_eq!(play.choose(A, "pass", &[]).choose(B, "pass", &[]).sees("safe", "haymaker"), 0);
    }
}

#[test]
fn by_ruling_power_attack_needs_strength() {
    let keys = |score: i32| format!("feats = ['power-attack'], power_attack = 1, str = {score}");
    let rest = "rulings.power_attack_needs_str = true";
    let may = |score, rest| opening(&keys(score), "", rest).may("power-attack");
    assert_eq!([may(12, ""), may(12, rest), may(13, rest)], [true, false, true]);
    assert!(read(&keys(12), 1, rest).unwrap().notes[0].contains("needs Str 13"));
}

#[test]
fn by_ruling_two_hands_double_power_attack() {
    let extra = |keys: &str, rest| {
        let mut play = opening(&format!("{RECKLESS}, {keys}"), "", rest);
        play.choose(A, "power-attack", &[]).attack(A, "hook", &[15, 4]).wounds(B) - 6
    };
    let (rest, sword) = ("rulings.two_handed_power_attack = 'double'", "weapon = 'greatsword', power_attack = 3");
    assert_eq!([extra(sword, ""), extra(sword, rest), extra("weapon = 'club', power_attack = 3", rest)], [3, 6, 3]);
    assert_eq!(extra("weapon = 'greatsword', reckless = 2", rest), 4);
    assert_eq!(extra("weapon = 'greatsword', reckless = 3", rest), 5, "no more than his base attack bonus");
}

#[test]
fn by_ruling_two_hands_add_half_the_strength_bonus() {
    let wounds = |keys, rest| opening(keys, "", rest).attack(A, "hook", &[15, 4]).wounds(B);
    let (rest, axe) = ("rulings.two_handed_str = 'one-and-a-half'", "weapon = 'greataxe', str = 16");
    assert_eq!([wounds(axe, ""), wounds(axe, rest), wounds("weapon = 'club', str = 16", rest)], [7, 8, 7]);
    assert_eq!(wounds("weapon = 'greataxe', str = 6", rest), 2);
}

#[test]
fn by_ruling_reckless_strike_provokes() {
    let keys = format!("{RECKLESS}, reckless = 3");
    assert_eq!(squared_up(&keys, "", "").choose(A, "power-attack", &[]).decider(), Some(A));
    let rest = "rulings.reckless_provokes = true";
    assert_eq!(squared_up(&format!("{keys}, pool = 3"), "", rest).sees("safe", "power-attack"), 1);
    let mut play = squared_up(&keys, "", rest);
    assert_eq!(play.sees("safe", "power-attack"), 0);
    play.choose(A, "power-attack", &[]).attack(B, "jab", &[15, 2]);
    assert_eq!((play.decider(), play.may("power-attack"), play.wounds(A)), (Some(A), false, 2));
}

#[test]
fn by_ruling_standing_up_is_safe() {
    for (rest, safe, next) in [("", 0, B), ("rulings.standing_provokes = false", 1, A)] {
        let mut play = grappling("", "", rest);
        assert_eq!(play.choose(B, "retreat", &[]).sees("safe", "stand"), safe);
        assert_eq!(play.choose(A, "stand", &[]).decider(), Some(next));
    }
}

#[test]
fn by_ruling_a_retreat_leaves_him_prone() {
    let is_prone = |rest| grappling("", "", rest).choose(B, "retreat", &[]).sees("foe.prone", "jab");
    assert_eq!(["", "rulings.retreat = 'prone'"].map(is_prone), [0, 1]);
}

#[test]
fn by_ruling_halved_damage_rounds_up() {
    let wounds = |rest| opening("", "", rest).attack(A, "jab", &[15, 3]).wounds(B);
    assert_eq!(["", "rulings.halving = 'up'"].map(wounds), [2, 3]);
}
