//! From keys and tables to a fighter.

use super::*;

/// Totals at levels 1 to 15, a digit each, worked out from the book's tables. For a range it is the number of faces.
const TOTALS: [(&str, [&str; 9]); 5] = [
    // attacks, strike, parry and dodge, roll and pull, damage, critical, knockout, death blow, behind
    (
        "basic",
        [
            "222333334444445",
            "000011111112222",
            "022222222233333",
            "222222222444444",
            "000000222222244",
            "111112222222222",
            "",
            "",
            "000000000000222",
        ],
    ),
    (
        "expert",
        [
            "222333334444455",
            "002222222222222",
            "033333333335555",
            "222222222222222",
            "000000000333333",
            "111113333333333",
            "000000000033333",
            "000000000000001",
            "000000000000333",
        ],
    ),
    (
        "martial-arts",
        [
            "222333334444455",
            "022222222222222",
            "033333333335555",
            "333333333333333",
            "000000000044444",
            "111113333333333",
            "000000000000333",
            "000000000000001",
            "",
        ],
    ),
    (
        "assassin",
        [
            "133344455555666",
            "222222222244446",
            "000003333333333",
            "003333333333333",
            "000444444444466",
            "111111111222222",
            "000000444444444",
            "000000000001111",
            "",
        ],
    ),
    ("untrained", ["112222223333333", "", "", "", "", "111111111111111", "", "", ""]),
];

const UNLOCKED: [&[(i32, &str)]; 5] = [
    &[(3, "kick"), (8, "throw")],
    &[(5, "kick"), (7, "twin-strike"), (8, "throw")],
    &[(3, "karate-kick"), (5, "jump-kick"), (5, "entangle"), (7, "twin-strike"), (8, "leap-attack"), (10, "throw")],
    &[(6, "entangle"), (9, "kick")],
    &[],
];

#[test]
fn the_first_styles_have_the_books_totals_at_every_level() {
    for ((style, totals), unlocked) in TOTALS.into_iter().zip(UNLOCKED) {
        for level in 1..=15 {
            let Fighter { combatant: it, learnt, damage, .. } = read(&format!("style = '{style}'"), level, "").unwrap();
            let strike = it.strike;
            let [critical, knockout, death_blow] = [learnt.critical.or(Some(20)), learnt.knockout, learnt.death_blow]
                .map(|lowest| lowest.map_or(0, |lowest| 21 - lowest));
            let found = [
                it.attacks,
                strike,
                it.parry,
                it.roll,
                damage[0].1 + damage[1].1,
                critical,
                knockout,
                death_blow,
                it.behind.unwrap_or(0),
            ];
            let digit = |row: &str| row.as_bytes().get(level as usize - 1).map_or(0, |digit| i32::from(digit - b'0'));
            assert_eq!(found, totals.map(digit), "{style} {level}");
            assert_eq!([it.dodge, it.pull, it.initiative], [it.parry, it.roll, 0], "{style} {level}");
            assert_eq!(learnt.moves, unlocked.iter().filter(|it| it.0 <= level).map(|it| it.1).collect::<Vec<_>>());
        }
    }
}

#[test]
fn the_later_styles_add_up_to_their_transcriptions() {
    let names = ["health", "attacks", "strike", "parry", "dodge", "roll", "pull", "damage", "initiative"];
    for (style, totals) in [
        ("judo", "2D4+82 5 +2 +4 +4 +4 +3 +4 +2"),
        ("aikido", "2D6+83 6 +1 +5 +6 +2 +4 +0 +3"),
        ("jujitsu", "3D6+82 6 +3 +3 +3 +3 +6 +4 +2"),
        ("karate", "3D6+84 7 +3 +4 +2 +2 +8 +6 +3"),
        ("kendo", "2D4+82 7 +2 +1 +1 +2 +6 +6 +3"),
        ("ninjutsu", "83 6 +2 +2 +2 +5 +4 +6 +4"),
        ("samurai", "3D6+83 8 +1 +1 +5 +3 +2 +6 +4"),
        ("teng-jutsu", "82 6 +1 +1 +2 +2 +5 +0 +3"),
        ("commando", "82 5 +3 +4 +4 +4 +8 +4 +6"),
    ] {
        let keys = format!("style = '{style}'");
        assert_eq!(facts(&keys, 15, "", &names).join(" "), totals, "{style}");
        let notes = read(&keys, 1, "").unwrap().sheet().notes;
        assert!(
            notes[0].contains("not checked") && notes[0].contains("larger dice") && notes[1].contains("Not modelled")
        );
    }
}

#[test]
fn attributes_count_above_fifteen() {
    let at =
        |keys| facts(&format!("style = 'basic', {keys}"), 3, "", &["strike", "parry", "dodge", "damage", "health"]);
    assert_eq!(at("ps = 15, pp = 15"), ["+0", "+2", "+2", "+0", "40"]);
    assert_eq!(at("ps = 18, pp = 19, pe = 14, bonus = { strike = 1 }"), ["+3", "+4", "+4", "+3", "44"]);
}

#[test]
fn learning_a_style_raises_attributes_by_the_mean_of_their_dice() {
    assert_eq!(facts("style = 'karate', ps = 15, sdc = 5", 1, "", &["damage", "health"]), ["+2", "3D6+20"]);
}

#[test]
fn training_adds_to_the_pilots_style() {
    let at = |training, level| {
        facts(&format!("style = 'expert', training = '{training}'"), level, "", &["attacks", "parry"])
    };
    assert_eq!(at("power-armor-basic", 2), ["3", "+4"]);
    assert_eq!([2, 3, 7, 11].map(|level| at("power-armor-elite", level).remove(0)), ["4", "5", "7", "9"]);
}

#[test]
fn a_style_extends_by_rows_and_a_built_in_one_is_patched_by_keys() {
    let street = "[styles.street]\nextends = 'basic'\n2 = { strike = 1 }";
    assert_eq!(facts("style = 'street'", 4, street, &["attacks", "strike", "parry"]), ["3", "+1", "+0"]);
    let patch = "[styles.assassin]\n6 = { parry = 1 }\n7 = { knockout = 'none' }";
    assert_eq!(facts("style = 'assassin'", 7, patch, &["parry", "dodge", "knockout"]), ["+1", "+3", ""]);
}

#[test]
fn gear_is_named_or_extended() {
    let keys = "style = 'basic', weapon = { extends = 'Short Sword', pair = true }, armor = 'chain'";
    assert_eq!(facts(keys, 1, "", &["weapon", "armour"]), ["2D4 edged sword, a pair", "A.R. 14, 44 S.D.C."]);
    assert!(read("style = 'basic', weapon = 'long-swrd'", 1, "").unwrap_err().contains("did you mean `long-sword`"));
    assert!(read("style = 'basic', armor = { mdc = 5, ar = 9 }", 1, "").unwrap_err().contains("remove `ar`"));
}

#[test]
fn the_first_styles_draw_no_warning() {
    let fighters = TOTALS.map(|(style, _)| format!("{style}.style = '{style}'")).join("\n");
    let text = format!("system = 'palladium'\nlevels = '1-15'\n[fighters]\n{fighters}");
    let scenario = crate::scenario::Draft::parse("test", &text).and_then(|draft| draft.resolve()).unwrap();
    assert_eq!(scenario.warning_lines(), [""; 0]);
}

#[test]
fn hardest_stands_for_his_own_best_moves() {
    let own = "moves.elbow = { damage = '2D6' }\nstyles.basic.3.moves = ['kick', 'elbow']";
    let hardest = |keys, without: &[String]| read(keys, 8, own).unwrap().hardest(without);
    assert_eq!(hardest("style = 'basic'", &[]), ["throw", "elbow"]);
    assert_eq!(hardest("style = 'basic', weapon = 'battle-axe'", &["elbow".to_owned()]), ["weapon", "throw", "kick"]);
}
