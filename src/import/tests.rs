use proptest::prelude::*;

use super::*;
use crate::input::Node;

fn read(text: &str) -> Imported {
    import("table.txt", text, None).unwrap_or_else(|error| panic!("{error}"))
}

/// What one phrase gives at level 2, and whether anything was reported.
fn second_row(phrase: &str) -> (String, bool) {
    let imported = read(&format!("1 Two attacks per melee.\n2 {phrase}\n"));
    let row = imported.toml.lines().find_map(|line| line.strip_prefix("2 = ")).unwrap_or_default();
    (row.to_owned(), !imported.warnings.is_empty())
}

/// The rows of the TOML on one line, without comments.
fn rows(text: &str) -> String {
    let toml = read(text).toml;
    toml.lines().filter(|line| !line.is_empty() && !line.starts_with(['#', '['])).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn warns(text: &str, words: &str) {
    let warnings = read(text).warnings;
    assert!(warnings.iter().any(|it| it.contains(words)), "no `{words}` in {warnings:?}");
}

/// Holds each phrase to its row, and to drawing a warning or none.
#[track_caller]
fn check(is_reported: bool, cases: &[(&str, &str)]) {
    let wrong = cases.iter().map(|&(phrase, row)| (phrase, row, second_row(phrase)));
    let wrong: Vec<_> = wrong.filter(|(_, row, found)| (found.0.as_str(), found.1) != (row, is_reported)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn phrases_are_read_as_books_word_them() {
    check(
        false,
        &[
            ("+ 3 to dodge and parry.", "{ parry = 3, dodge = 3 }"),
            ("An additional + two to strike, parry, and dodge", "{ strike = 2, parry = 2, dodge = 2 }"),
            ("+1 on initiative, +4 to pull/roll with fall or impact", "{ roll = 4, pull = 4, initiative = 1 }"),
            ("strike +1, parry +2", "{ strike = 1, parry = 2 }"),
            ("Roll +2 Dodge +1 Damage +3", "{ dodge = 1, roll = 2, damage = 3 }"),
            ("+2 Roll +1 Dodge +3 Damage", "{ dodge = 1, roll = 2, damage = 3 }"),
            ("-1 to damage", "{ damage = -1 }"),
            ("+2 to ini-\ntiative, +3 to pull strike", "{ pull = 3, initiative = 2 }"),
            ("Gains two extra attacks each melee round", "{ attacks = 2 }"),
            ("Add two attacks every melee", "{ attacks = 2 }"),
            ("Add an action per round", "{ attacks = 1 }"),
            (
                "+2 s/p/d, +1 dmg, +1 atk, crit 18+",
                "{ attacks = 1, strike = 2, parry = 2, dodge = 2, damage = 1, critical = 18 }",
            ),
            ("Critical hit on a natural 17, 18, 19 or 20", "{ critical = 17 }"),
            ("Knock-out on 16–20; death blow on 19 or better", "{ knockout = 16, death_blow = 19 }"),
            ("K-O/death blow on 19-20", "{ knockout = 19, death_blow = 19 }"),
            ("Critical on 18-20 (double damage); knockout on 20 (if she wants)", "{ critical = 18, knockout = 20 }"),
            ("Critical from behind, triple damage", "{ behind = 3 }"),
            ("Critical strike on 19-20 or from behind", "{ critical = 19, behind = 2 }"),
            ("Snap kick (1D6), jump kick and entangle", r#"{ moves = ["snap-kick", "jump-kick", "entangle"] }"#),
            ("Kick deals 2d4+1", r#"{ moves = ["kick"], move_dice = { kick = "2D4+1" } }"#),
            ("Front kick now inflicts 1D12", r#"{ moves = ["kick"], move_dice = { kick = "1D12" } }"#),
            ("Punch does 1D6 + 1 damage", r#"{ move_dice = { punch = "1D6+1" } }"#),
            ("+1 to parry and learns: Palm Strike", r#"{ parry = 1, moves = ["palm-strike"] }"#),
            ("+2 damage on all attacks, with or without weapons", "{ damage = 2 }"),
            ("Kick attacks: wheel kick", r#"{ moves = ["wheel-kick"] }"#),
            ("Hand attacks: knife hand", r#"{ moves = ["knife-hand"] }"#),
            ("Body flip, for 1D6; the foe loses initiative and an attack", r#"{ moves = ["throw"] }"#),
            ("+2 to body flip", r#"{ moves = ["throw"], move_strike = { throw = 2 } }"#),
            ("Snap kick (+1 to strike)", r#"{ moves = ["snap-kick"], move_strike = { snap-kick = 1 } }"#),
            ("Critical flip on 19-20", "{ move_critical = { throw = 19 } }"),
            ("+2 to automatic dodge", r#"{ auto_dodge = 2, moves = ["auto-dodge"] }"#),
            ("+2 to parry\nwith a spear or staff", "{ parry_with = { spear = 2, staff = 2 } }"),
        ],
    );
}

#[test]
fn an_unknown_phrase_costs_only_itself() {
    check(
        true,
        &[
            ("+1 to strike, +2 to juggle, +1 to damage", "{ strike = 1, damage = 1 }"),
            ("Keeps her wits, Snap Kick", r#"{ moves = ["snap-kick"] }"#),
            ("Sweep. A quick, low, kick.", r#"{ moves = ["sweep"] }"#),
            ("Cartwheel, snap kick", r#"{ moves = ["snap-kick"] }"#),
            ("+3 to damage with oars, Death blow on a natural 20", "{ death_blow = 20 }"),
            ("+1 dodge, poise, parry, and strike", "{ strike = 1, parry = 1, dodge = 1 }"),
            ("+2 to save vs fear and parry", "{ parry = 2 }"),
            (
                "Leg work: wheel kick does 3D6 and another that he likes",
                r#"{ moves = ["wheel-kick"], move_dice = { wheel-kick = "3D6" } }"#,
            ),
            ("Knockout on 19-20 (the victim is dazed for a minute)", "{ knockout = 19 }"),
            ("Snap kick. Axe kick. Does 2D8 damage", r#"{ moves = ["snap-kick"] }"#),
        ],
    );
    warns("1 Two attacks; +1 to M.A. and +1 to dodge", "not understood: +1 to M.A.");
}

#[test]
fn what_a_condition_or_prose_governs_is_left() {
    check(
        true,
        &[
            ("+2 to parry with a ladle", ""),
            ("+2 to strike and parry, when mounted", ""),
            ("+2 to parry (swords only)", ""),
            ("+2 to strike and parry while seated", ""),
            ("+2 to strike and back flip when mounted", ""),
            ("When cornered, +2 to strike, +1 attack", ""),
            ("In a rage: +2 to damage; +1 to strike", ""),
            ("Choose one: snap kick, wheel kick", ""),
            ("The victim is winded, -2 to parry", ""),
            ("His allies get +1 to strike and +1 to parry", ""),
            ("Critical strike on 17 or 20", ""),
            ("Critical strike on 17-19", ""),
            ("Death blow", ""),
            ("Roll +2 Dodge +1 Damage", ""),
            ("Can make a second attack", ""),
            ("Choose snap kick, wheel kick or jump kick", ""),
            ("Kick does 1D6 M.D.", ""),
            ("+2 to P.S.", ""),
            ("Snap kick: +2 to strike", r#"{ moves = ["snap-kick"] }"#),
        ],
    );
}

#[test]
fn of_two_readings_the_one_taken_is_said() {
    check(
        true,
        &[
            ("Critical strike on a natural 18", "{ critical = 18 }"),
            ("Three attacks per melee", "{ attacks = 1 }"),
            ("Gains a third attack per melee", "{ attacks = 1 }"),
            ("+1 to strike and dodge (total +4)", "{ strike = 1, dodge = 1 }"),
            ("+1 attack (3 in all)", "{ attacks = 1 }"),
            (
                "Snap kick - 2D4 damage - +2 to strike",
                r#"{ moves = ["snap-kick"], move_strike = { snap-kick = 2 }, move_dice = { snap-kick = "2D4" } }"#,
            ),
            ("+1 to parry and dodge, and body flip", r#"{ parry = 1, dodge = 1, moves = ["throw"] }"#),
            ("+1 to dodge and body flip", r#"{ dodge = 1, moves = ["throw"], move_strike = { throw = 1 } }"#),
            ("+3 dodge, holds, pull", r#"{ dodge = 3, pull = 3, moves = ["hold"], move_strike = { hold = 3 } }"#),
            ("+1 to dodge and snap kick", r#"{ dodge = 1, moves = ["snap-kick"] }"#),
            (
                "Knife hand. This is a short, hard, kick. Does 3D6 damage.",
                r#"{ moves = ["knife-hand"], move_dice = { knife-hand = "3D6" } }"#,
            ),
        ],
    );
}

#[test]
fn levels_are_found_wherever_they_stand() {
    let expected =
        r#"1 = { attacks = 2 } 2 = { critical = 18 } 3 = { parry = 1, damage = 2 } 4 = { moves = ["kick"] }"#;
    let wrong = [
        "Level 1: Two attacks, sings well Level 2: Critical on 18-20 Level 3: +1 to parry, +2 to damage\nLevel 4: Kick",
        "1st Two attacks\n2nd Critical on 18-20 3rd +1 to parry, +2 to damage 4th Kick",
        "Level 1 Two attacks per\nmelee. 2 Critical on 18, 19 or\n20. 3 +1 to\nparry; +\n2 to damage. 4 Kick.",
        "1st: Two attacks\n2nd: Critical on a natural 18+\n3rd: +1 to parry, +2 to damage\n4th: Kick",
        "1 Two attacks\n2 Critical on a natural 18+\n3 +1 to parry, +2 to damage\n4 Kick",
        "1. Two attacks\n1. Critical on 18-20\n\n1. +1 to parry,\n   +2 to damage\n1. Kick",
        "Two attacks (level 1)\nCritical on 18-20 (level 2)\n+1 to parry (3rd level)\n+2 to damage (level 3)\nKick (Level 4)",
        "Two attacks at level 1. Critical on 18-20 at level 2; +1 to parry and\n+2 to damage at level 3. +1 to roll. Kick at 4th level.",
        "Level  Attacks  Crit   Parry  Damage  Moves\n  1       2\n  2             18-20\n  3                     +1      +2\n  4                                   kick",
        "Level1Two attacks.\n2Critical on 18-20.\n3+1 to parry, +2 to damage.\n4Kick.",
        "Level\n• Two attacks.\n• Critical on 18-20.\n• +1 to parry,\n+2 to damage.\n• Kick.",
        "1 2 att 2 crit 18 3 +1 parry, +2 dam 4 kick",
        "Level\nGains\n1\n2 attacks\n2\nCritical on 18-20\n3\n+1 to parry\n+2 to damage\n4\nKick",
        "First level: Two attacks\nSecond level: Critical on 18-20\nAt level 3, +1 to parry, +2 to damage\nLvl. 4 - Kick",
        "Level 1: Two attacks\nLevel 2: Critical on 18-20\n\n3\n\nLevel 3: +1 to parry, +2 to\n\n112\n\ndamage\nLevel 4: Kick",
        "1 Two attacks      3 +1 to parry,\n                   +2 to damage\n2 Critical on      4 Kick\n  18-20",
        "Level 1: Two attacks Level 3: +1 to parry, +2 to damage\nLevel 2: Critical on 18-20 Level 4: Kick",
        "Hand to Hand: Drover Level 1 Two attacks. 2 Critical on 18-20. 3 +1 to parry, +2 to damage. 4 Kick.",
        "<h1>Drover</h1><ol><li>Two attacks<li>Critical on 18&ndash;20<li>+1 to <b>parry</b>,\n+2 to damage<li>Kick</ol>",
        "| Level | Attacks | Crit | Parry | Damage | Moves |\n|-|-|-|-|-|-|\n| 1st | 2 |\n| 2nd | | 18 |\n| 3rd | | | 1 | 2 |\n| 4th | | | | | kick |",
    ];
    let wrong: Vec<_> = wrong.iter().map(|text| (text, rows(text))).filter(|(_, found)| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_value_never_falls_to_another_level_unsaid() {
    let swapped = "1 Two attacks. 2 +1 to dodge. 9 +3 to damage, +1 to parry. 3 +1 to strike. 4 Kick.";
    assert!(!rows(swapped).contains("parry"));
    warns(swapped, "may belong to level 9");
    let spanned = "Level 1: Two attacks\nLevels 2-4: +1 to parry, +1 to dodge\n";
    assert_eq!(rows(spanned), "1 = { attacks = 2 }");
    warns(spanned, "several levels");
    warns("1 Two attacks\n2 +1 to parry\n+1 to dodge\n4 Kick", "though level 3 has no row");
    warns("Level 1: Two attacks\nLevel 2:\nLevel 3:\nLevel 4:\nKick\n+1 to parry\n+1 to dodge", "stand apart");
    warns("- Two attacks\n- +1 to parry", "each bullet");
    warns("1. Two attacks\n1. +1 to parry", "each item numbered 1");
    let mixed = "Two attacks at level 1. Kick at level 2. +1 to roll at level 3, +1 to dodge at level 4.";
    assert_eq!(rows(mixed), r#"1 = { attacks = 2 } 2 = { moves = ["kick"] }"#);
    warns(mixed, "does not end with one level");
    let ragged = "Level  Attacks  Parry  Dodge\n1  2  +1  +1\n2  +3\n";
    assert_eq!(rows(ragged), "1 = { attacks = 2, parry = 1, dodge = 1 }");
    warns(ragged, "does not line up");
    assert_eq!(
        rows("1 Two attacks; +1 attack at levels 4 and 9"),
        "1 = { attacks = 2 } 4 = { attacks = 1 } 9 = { attacks = 1 }"
    );
}

#[test]
fn a_line_that_starts_like_the_other_rows_is_a_row_in_any_order() {
    let expected = "1 = { attacks = 2 } 2 = { dodge = 3 } 3 = { roll = 1 } 4 = { damage = 2 } 5 = { pull = 1 }";
    for mark in [". ", ") ", " "] {
        for fourth in ["+2 to damage", "Hums a tune, +2 to damage"] {
            let lines = [(1, "Two attacks"), (2, "+3 to dodge"), (4, fourth), (3, "+1 to roll"), (5, "+1 to pull")];
            let text = lines.map(|(level, row)| format!("{level}{mark}{row}\n")).concat();
            assert_eq!(rows(&text), expected, "{text}");
            warns(&text, "read as level 3, out of order");
        }
    }
    assert_eq!(rows("1\nTwo attacks\n2\n+3 to dodge\n4\n+2 to damage\n3\n+1 to roll\n5\n+1 to pull"), expected);
    let labelled = "Level 1 Two attacks\nLevel 3 +1 to roll\nLevel 2 hums, +3 to dodge";
    assert_eq!(rows(labelled), "1 = { attacks = 2 } 2 = { dodge = 3 } 3 = { roll = 1 }");
    let twice = "1. Two attacks\n2. +3 to dodge\n3. +1 to roll\n2. Hums, +1 to parry\n4. +2 to damage\n5. +1 to pull";
    assert_eq!(rows(twice), expected);
    warns(twice, "this level came before");
}

#[test]
fn what_is_struck_out_is_not_read() {
    for struck in ["<s>+3 to roll</s>", "<del>+3 to roll</del>", "<strike>+3 to roll</strike>"] {
        let page = format!("<ol><li>Two attacks<li>{struck} +1 to roll</ol>");
        for text in [page, format!("1. Two attacks\n2. {struck} +1 to roll")] {
            assert_eq!(rows(&text), "1 = { attacks = 2 } 2 = { roll = 1 }");
            warns(&text, "struck out, so not read: +3 to roll");
        }
    }
    assert_eq!(second_row("~~+3~~ +1 to roll").0, "{ roll = 1 }");
}

#[test]
fn governing_words_reach_past_a_full_stop() {
    check(
        true,
        &[
            ("Pick one of the following. Wheel kick, jump kick.", ""),
            ("+1 to roll. Note: the following hold only while afloat. +2 to dodge. +1 attack.", "{ roll = 1 }"),
            ("When afloat, the following hold. +2 to dodge.", ""),
            ("Choose one:\n- Wheel kick.\n- Jump kick.", ""),
            ("The foe is -1 to strike; -3 to roll. -1 to dodge.", ""),
            ("Body flip; the foe loses initiative and an attack; -1 to dodge", r#"{ moves = ["throw"] }"#),
            ("Starts with the following. +2 to dodge.", "{ dodge = 2 }"),
        ],
    );
    warns("1 Two attacks\n2 When afloat, +1 to roll; +2 to dodge", "read as gained outright");
    warns("1 Two attacks\n2 Kick does 2D4 damage, +1 to strike", "not only `kick`");
    assert_eq!(rows("The following hold only when afloat. +2 to dodge.\n1 Two attacks"), "1 = { attacks = 2 }");
}

#[test]
fn a_doubt_about_a_whole_style_is_a_comment_in_its_table() {
    let has = |text: &str, comment: &str| assert!(read(text).toml.contains(comment), "{}", read(text).toml);
    has("level,attacks\n1,2\n2,3\n3,3\n", "[styles.table]\n# Warning: this style seems to list running totals");
    has("1 +1 to parry", "# Warning: this style gives no attacks");
    has("Hand to Hand: Basic\n1 Three attacks", "# Warning: this style is built in");
}

#[test]
fn what_stands_above_the_table_is_read_but_for_its_prose() {
    let page = "Hand to Hand: Thatcher\nThatchers fear the wheel kick, jump kick, and leap attack.\n\
                Skill cost: two skills. Character Bonuses: +1 to P.E. and Spd, +2D6 to S.D.C.\n\
                Attacks per Melee:\nFour (4)\nBasic Defenses: Dodge, Parry, Entangle\n\
                Known from first level: punch (1D4), palm strike (1D6 damage), elbow.\n\
                Modifiers to Attacks: Pull Punch, Critical Strike from Behind\nLEVEL ADVANCEMENT BONUSES\n\
                1st: +1 to parry\n2nd: Palm strike does 2D4\n";
    assert_eq!(
        rows(page),
        "on_learning = { pe = 1, sdc = \"2D6\" } 1 = { attacks = 4, parry = 1, moves = [\"entangle\", \"palm-strike\"], \
         move_dice = { palm-strike = \"1D6\" } } 2 = { move_dice = { palm-strike = \"2D4\" } }"
    );
    assert_eq!(
        rows("Attacks per round - Two\nAt first level he knows entangle.\n1) +1 dodge\nLevel II: +1 dodge"),
        r#"1 = { attacks = 2, dodge = 1, moves = ["entangle"] } 2 = { dodge = 1 }"#
    );
    assert_eq!(
        rows("A drover has these tricks at first level: feint, kick.\n1 Two attacks"),
        r#"1 = { attacks = 2, moves = ["kick"] }"#
    );
    assert_eq!(rows("All students begin with three attacks.\n1 +1 to roll"), "1 = { attacks = 3, roll = 1 }");
    assert_eq!(rows("Attacks per melee: 3\nLevel 1: Three attacks per melee"), "1 = { attacks = 3 }");
    assert_eq!(rows("Mower\nBonuses: +1 to P.P.\nlevel,attacks\n1,2"), "on_learning = { pp = 1 } 1 = { attacks = 2 }");
}

#[test]
fn a_style_is_named_by_a_heading_of_its_own_or_by_its_file() {
    let names = |text: &str| read(text).toml.lines().filter(|it| it.starts_with('[')).collect::<String>();
    assert_eq!(names("LEVEL PROGRESSION\n1 Two attacks"), "[styles.table]");
    assert_eq!(names("Reed Cutter\nBy A. Reader\nCombat Bonuses\n1 Two attacks"), "[styles.reed-cutter]");
    assert_eq!(
        names("Hand to Hand: Oar\nHand to Hand: Sail\n1 Two attacks\n2 Kick\n1 One attack\n2 Kick"),
        "[styles.oar][styles.sail]"
    );
    assert_eq!(names("style,level,attacks\nEpe\u{301}e,1,2\nEp\u{e9}e,2,1"), "[styles.\"Ep\u{e9}e\"]");
}

#[test]
fn a_style_with_no_attacks_draws_a_warning() {
    warns("1 +1 to parry\n2 +1 attack", "no attacks");
}

#[test]
fn a_page_of_several_tables_is_read_with_its_wrapped_lines() {
    let page = "From the harbour campaign.\n\nHand to Hand:\nDock Brawling\n+2D4 S.D.C., +1 to P.S.\n\
                Level 1: Two attacks per melee; +\n2 to strike.\n3 Critical strike on a roll of 18,\n19 or 20.\n\
                4 +1 to parry.\nWalks on ropes.\n16 +1 to strike.\n\n\
                ## Stick Dance\n| Level | Bonus |\n|---|---|\n| 1 | Three attacks |\n| 2 | Paired weapons |\n";
    let imported = read(page);
    assert_eq!(
        imported.toml,
        "# line 1: outside any level table: From the harbour campaign.\n\n\
         [styles.dock-brawling]\non_learning = { sdc = \"2D4\", ps = 1 }\n1 = { attacks = 2, strike = 2 }\n\
         3 = { critical = 18 }\n# line 11: not understood: Walks on ropes\n4 = { parry = 1 }\n\
         # line 12: there is no such level: 16 +1 to strike.\n\n\
         [styles.stick-dance]\n1 = { attacks = 3 }\n2 = { moves = [\"twin-strike\"] }\n\n\
         # Read 8 phrases, and left 3.\n"
    );
    assert_eq!(imported.warnings[1], "table.txt:11: not understood: Walks on ropes");
    assert_eq!(read(&page.replace('\n', "\r\n")).toml, imported.toml);

    assert_eq!(import("page", page, Some("Stick Dance")).unwrap().toml.matches("[styles.").count(), 1);
    assert!(import("page", page, Some("other")).unwrap_err().to_string().contains("several styles"));
}

#[test]
fn a_spreadsheet_is_read_however_it_was_saved() {
    let sheet = "Street Fighting,,,,\n\nLEVEL,Attacks,Pull/Roll,Crit,Moves\n1,2,+2,,\n,,,,\n2,,-,19-20,Karate Kick\n";
    let expected = "[styles.street-fighting]\n1 = { attacks = 2, roll = 2, pull = 2 }\n\
                    2 = { critical = 19, moves = [\"karate-kick\"] }\n\n# Read 4 phrases, and left 0.\n";
    for delimiter in [",", ";", "\t"] {
        let imported = read(&sheet.replace(',', delimiter));
        assert_eq!((imported.toml.as_str(), imported.warnings.len()), (expected, 0));
    }
    assert_eq!(rows("level,attacks\n１,2.00E+00\n"), "1 = { attacks = 2 }");
    let odd = read("level,attacks,strike,luck\n\n1,2,lots,3\n");
    assert_eq!(odd.warnings, ["table.txt:3: not understood: strike: lots", "table.txt:3: not understood: +3 luck"]);
    assert!(read("level,attacks\n1,2\n2,2\n3,3\n").warnings[0].contains("running totals"));
}

#[test]
fn a_value_out_of_range_and_a_text_with_no_table_are_errors() {
    let error = |text| import("t.csv", text, None).unwrap_err().to_string();
    assert!(error("level,attacks,critical\n1,2,\n2,,25\n").contains("t.csv:3"));
    assert!(error("Nothing here.\n").contains("no level table"));
}

#[test]
fn every_built_in_style_reads_back_from_its_csv() {
    let styles = (palladium::SYSTEM.content)().get("styles").unwrap().entries();
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows_of(styles).iter().for_each(|row| writer.write_record(row).unwrap());
    let imported = read(&String::from_utf8(writer.into_inner().unwrap()).unwrap());
    assert_eq!(imported.warnings, [""; 0]);
    let table = |text: &str| text.parse::<toml::Table>().unwrap();
    let read_back = table(&imported.toml);
    for style in styles {
        assert_eq!(read_back["styles"][&style.key], table(&format!("it = {}", style.node))["it"], "{}", style.key);
    }
}

proptest! {
    #![proptest_config(crate::dice::tests::seeded(256))]

    #[test]
    fn any_text_gives_an_error_or_valid_toml(
        text in "(1 Two attacks\n|level,attacks,moves\n1,2\n)(\n[0-9]{1,2}[ ,]|Level |\\+ ?[0-9]| to | parry|kick|1D6|\
                 critical|hand to hand|Move Set: |p\\.s|<p>|</li>|- |  |:|[-,;.()|\"\n\t]|\\PC|\u{7}){0,30}"
    ) {
        if let Ok(imported) = import("any", &text, None) {
            prop_assert!(Node::parse("imported", &imported.toml).is_ok(), "{}", imported.toml);
        }
    }
}
