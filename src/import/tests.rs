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

#[test]
fn phrases_are_read_as_books_word_them() {
    for (phrase, row) in [
        ("+ 3 to dodge and parry.", "{ parry = 3, dodge = 3 }"),
        ("An additional + two to strike, parry, and dodge", "{ strike = 2, parry = 2, dodge = 2 }"),
        ("+1 on initiative, +4 to pull/roll with fall or impact", "{ roll = 4, pull = 4, initiative = 1 }"),
        ("strike +1, parry +2", "{ strike = 1, parry = 2 }"),
        ("-1 to damage", "{ damage = -1 }"),
        ("Gains two extra attacks each melee round", "{ attacks = 2 }"),
        ("Critical hit on a natural 17, 18, 19 or 20", "{ critical = 17 }"),
        ("Knock-out on 16–20; death blow on 19 or better", "{ knockout = 16, death_blow = 19 }"),
        ("Critical from behind, triple damage", "{ behind = 3 }"),
        ("Snap kick (1D6), jump kick and entangle", r#"{ moves = ["snap-kick", "jump-kick", "entangle"] }"#),
        ("Kick deals 2d4+1", r#"{ moves = ["kick"], move_dice = { kick = "2D4+1" } }"#),
        ("Body flip, for 1D6; the foe loses initiative and an attack", r#"{ moves = ["throw"] }"#),
        ("+2 to body flip", r#"{ moves = ["throw"], move_strike = { throw = 2 } }"#),
        ("Critical flip on 19-20", "{ move_critical = { throw = 19 } }"),
        ("+2 to automatic dodge", r#"{ auto_dodge = 2, moves = ["auto-dodge"] }"#),
    ] {
        assert_eq!(second_row(phrase), (row.to_owned(), false), "{phrase}");
    }
}

#[test]
fn nothing_is_guessed() {
    for (phrase, row) in [
        ("+2 to parry with a spear", ""),
        ("+2 to parry, when mounted", ""),
        ("+2 to parry (swords only)", ""),
        ("+2 to parry\nwith a spear", ""),
        ("+2 to balance, disarm and entangle", ""),
        ("Critical strike on 17 or 20", ""),
        ("Critical strike on a natural 18", ""),
        ("Death blow", ""),
        ("Three attacks per melee", ""),
        ("+1 to strike, +2 to juggle, +1 to damage", "{ strike = 1, damage = 1 }"),
        ("Cartwheel, snap kick", r#"{ moves = ["snap-kick"] }"#),
    ] {
        assert_eq!(second_row(phrase), (row.to_owned(), true), "{phrase}");
    }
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
         [styles.stick-dance]\n1 = { attacks = 3 }\n2 = { moves = [\"twin-strike\"] }\n"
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
                    2 = { critical = 19, moves = [\"karate-kick\"] }\n";
    for delimiter in [",", ";", "\t"] {
        let imported = read(&sheet.replace(',', delimiter));
        assert_eq!((imported.toml.as_str(), imported.warnings.len()), (expected, 0));
    }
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
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_an_error_or_valid_toml(
        text in "(1 Two attacks\n|level,attacks,moves\n1,2\n)(\n[0-9]{1,2}[ ,]|Level |\\+ ?[0-9]| to | parry|kick|1D6|\
                 critical|hand to hand|[-,;.()|\"\n\t]|\\PC|\u{7}){0,30}"
    ) {
        if let Ok(imported) = import("any", &text, None) {
            prop_assert!(Node::parse("imported", &imported.toml).is_ok(), "{}", imported.toml);
        }
    }
}
