use std::collections::BTreeMap;

use proptest::prelude::*;

use super::words::written;
use super::*;
use crate::import::{import, import_into};
use crate::input::Node;
use crate::report::book::{as_html, as_markdown};
use crate::systems::{SYSTEMS, blocking_pool, palladium};

fn formats(excerpt: Excerpt) -> [String; 3] {
    let excerpts = [excerpt];
    [excerpts[0].text(), as_markdown(&excerpts), as_html(&excerpts)]
}

fn with(content: &Node, toml: &str) -> Node {
    let mut content = content.clone();
    content.patch(&Node::parse("test", toml).unwrap_or_else(|error| panic!("{error}")));
    content
}

/// Every value by its path, with a row's moves as a set.
fn values(node: &Node) -> BTreeMap<String, String> {
    let of_entry = |entry: &crate::input::Entry| -> Vec<(String, String)> {
        if entry.node.as_table().is_some() {
            values(&entry.node).into_iter().map(|(path, value)| (format!("{}.{path}", entry.key), value)).collect()
        } else if entry.key == "moves" {
            entry.node.items().iter().map(|name| (format!("moves.{name}"), String::new())).collect()
        } else {
            vec![(entry.key.clone(), written(&entry.node))]
        }
    };
    node.entries().iter().flat_map(of_entry).collect()
}

/// Holds that a table reads back from each format to the same values, with nothing left over.
#[track_caller]
fn reads_back(content: &Node, section: &str, name: &str) {
    let original = content.get(section).unwrap().get(name).unwrap();
    for text in formats(table(content, section, name).unwrap()) {
        let imported =
            if section == "movesets" { import("book", &text, None) } else { import_into("book", &text, None, content) };
        let imported = imported.unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert!(
            imported.warnings.iter().all(|it| it.contains("no attacks") || it.contains("running totals")),
            "{:?}\n{text}",
            imported.warnings
        );
        let read = Node::parse("imported", &imported.toml).unwrap();
        let entry = &read.get(section).unwrap().entries()[0];
        assert_eq!((entry.key.as_str(), values(&entry.node)), (name, values(original)), "{text}");
        for entry in read.get("moves").map_or(&[][..], Node::entries) {
            assert_eq!(values(&entry.node), values(content.get("moves").unwrap().get(&entry.key).unwrap()), "{text}");
        }
    }
}

#[test]
fn every_built_in_table_reads_back() {
    for content in SYSTEMS.map(|system| (system.content)()) {
        assert!(contents(content).count() > 5);
        contents(content).for_each(|(section, name)| reads_back(content, section, name));
    }
}

#[test]
fn a_scenarios_own_names_moves_and_notes_read_back() {
    let own = "moves.elbow.damage = '1D8'\n[styles.'Level 2: <b>|*']\nsource = 'Level 3: +1 to *parry* & <i>; 50%'\n\
               1 = { attacks = 2, moves = ['elbow'] }\n2 = { move_strike.elbow = 1 }";
    reads_back(&with((palladium::SYSTEM.content)(), own), "styles", "Level 2: <b>|*");
    let own = "moves.shove = { cost = 12, damage = 10, attack = -3, die_steps = 2 }\nmovesets.'A & B'.moves = ['shove', 'jab']";
    reads_back(&with((blocking_pool::SYSTEM.content)(), own), "movesets", "A & B");
}

#[test]
fn a_move_that_takes_a_built_in_name_inherits_nothing() {
    let imported = import("book", "Move Set: Mine\nJab: Costs 2 BP; half damage; sings.\n", None).unwrap();
    let jab = "jab = { cost = 2, damage = 0.5, drain = 0, attack = 0, common = false }";
    assert!(imported.toml.contains(jab), "{}", imported.toml);
    assert!(imported.warnings[0] == "book:2: not understood: sings" && imported.warnings[1].contains("built in"));
    assert!(
        import("book", "Move Set: Mine\n\nShove: Costs 999 BP.\n", None).unwrap_err().to_string().contains("book:3")
    );
}

#[test]
fn a_table_shows_what_changed_since_an_earlier_one() {
    let content = (palladium::SYSTEM.content)();
    let tuned = with(content, "[styles.basic]\non_learning.ps = 1\n5.strike = '+2'\n6.critical = 'none'");
    let [before, after] = [content, &tuned].map(|content| table(content, "styles", "basic").unwrap());
    let text = after.against(&before).text();
    let marked: Vec<&str> = text.lines().filter(|line| line.contains('[')).collect();
    let expected = [
        "Bonuses on learning it: +1 to P.S. [New.]",
        "Level 5: +2 to strike.  [Was: +1 to strike.]",
        "Level 6: No new bonus.  [Was: Critical strike on a natural 19 or 20.]",
    ];
    assert_eq!(marked, expected);

    let content = (blocking_pool::SYSTEM.content)();
    let tuned = with(content, "movesets.kicking.moves = ['front-kick', 'spinning-kick', 'lunge']");
    let [before, after] = [content, &tuned].map(|content| table(content, "movesets", "kicking").unwrap());
    let rows = after.against(&before).rows;
    assert_eq!([&rows[0][2], &rows[2][2], &rows[3][0], &rows[3][1]], ["", "New.", "Head Kick", "Removed."]);
}

/// A level, and one key of its row as TOML.
fn gain() -> impl Strategy<Value = (i32, String, String)> {
    let of = |names: &'static str| prop::sample::select(names.split(' ').collect::<Vec<_>>());
    let amount = || prop_oneof![1..4, 1..25, -12..0].prop_map(|it: i32| it.to_string());
    let natural = || (1..=20).prop_map(|it: i32| it.to_string());
    let dice = || {
        of("'3D4' '1D10+2' '1D4x10' '4D6kh3' '(1D8+1)/2' '1D6!(depth\u{a0}3)-1' '7' '-1D4+9'")
            .prop_map(|it| it.replace('\u{a0}', " "))
    };
    let damaging =
        "kick throw snap-kick leap-attack twin-strike power-stab jump-kick karate-punch punch weapon knockout";
    let inside = |key: &'static str, names| of(names).prop_map(move |name| format!("{key}.{name}"));
    let taught = "kick throw snap-kick leap-attack twin-strike power-stab jump-kick karate-punch trip sweep hold disarm \
                  counter-disarm entangle auto-dodge auto-flip";
    let pair = prop_oneof![
        4 => (of("attacks strike parry dodge roll pull damage initiative auto_dodge").prop_map(str::to_owned), amount()),
        2 => (of("critical knockout death_blow").prop_map(str::to_owned), natural()),
        1 => (2..4).prop_map(|it: i32| ("behind".to_owned(), it.to_string())),
        3 => of(taught).prop_map(|name| ("moves".to_owned(), name.to_owned())),
        2 => (inside("move_strike", "kick throw disarm hold trip punch shoot death-blow twin-strike"), amount()),
        1 => (inside("move_critical", damaging), natural()),
        2 => (inside("move_dice", damaging), dice()),
        1 => (prop_oneof![inside("parry_with", "sword staff knife gun"), inside("strike_with", "axe rifle energy-rifle"), inside("parry_against", "punch kick axe")], amount()),
    ];
    (1..=15, pair).prop_map(|(level, (key, value))| (level, key, value))
}

proptest! {
    #![proptest_config(crate::dice::tests::seeded(24))]

    #[test]
    fn any_style_reads_back(
        gains in prop::collection::vec(gain(), 1..50),
        is_training: bool,
        lead in prop::sample::subsequence(
            vec!["trained = false", "on_learning.sdc = '2D6+3'", "on_learning.ps = -2", "on_learning.pe = '-1D4+1'"],
            0..4,
        ),
    ) {
        // A move is taught once, and a key stands once in its row.
        let (mut keys, mut taught) = (BTreeMap::new(), BTreeMap::new());
        for (level, key, value) in gains {
            if key == "moves" {
                taught.insert(value, level);
            } else {
                keys.insert(format!("{level}.{key}"), value);
            }
        }
        for level in taught.values() {
            let names: Vec<&String> = taught.iter().filter(|it| it.1 == level).map(|it| it.0).collect();
            keys.insert(format!("{level}.moves"), format!("{names:?}"));
        }
        // `trained` means nothing in a training, and the book says nothing of it there.
        let lead = Vec::from_iter(lead.into_iter().filter(|line| !(is_training && line.starts_with("trained"))));
        let section = if is_training { "trainings" } else { "styles" };
        let lines: Vec<String> = keys.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        let toml = format!("[{section}.own]\n{}\n{}", lead.join("\n"), lines.join("\n"));
        reads_back(&with((palladium::SYSTEM.content)(), &toml), section, "own");
    }
}
