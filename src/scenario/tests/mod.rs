//! Files as people type them.

mod first_release;
mod inputs;
mod manual;
mod meaning;
mod teams;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Draft, Edit, Scenario, shorthand};
use crate::input::{folded, same_name};
use crate::study::edits;

const CLEAN: &str = r#"system = "palladium"
levels = "1-15"
duels = 1000000
[styles.own]
extends = "martial-arts"
6 = { critical = 18 }
[fighters.A]
style = "own"
sdc = "1D4x10"
hit_points = "3D6x2"
armor = { ar = 13, sdc = 38 }
weapon = { damage = "1D6+2" }
[fighters.B]
style = "basic"
level = 5
sdc = "2D6"
hit_points = "1D6"
"#;

fn load(text: &str) -> Result<Scenario, String> {
    Draft::parse("test.toml", text).and_then(|draft| draft.resolve()).map_err(|error| error.to_string())
}

fn play(scenario: &Scenario) -> (u64, Vec<u64>) {
    (scenario.duels, scenario.matchups.iter().map(super::Matchup::fingerprint).collect())
}

fn with(old: &str, new: &str) -> String {
    assert!(CLEAN.contains(old), "{old}");
    CLEAN.replacen(old, new, 1)
}

fn edited(text: &str, edits: &[&str]) -> Result<Scenario, String> {
    let edits: Vec<Edit> = edits.iter().map(|edit| edit.parse().unwrap()).collect();
    edits::apply(&Draft::parse("test.toml", text).unwrap(), &edits).map_err(|error| error.to_string())
}

#[test]
fn other_spellings_give_the_clean_files_duels() {
    let clean = play(&load(CLEAN).unwrap());
    for (old, new) in [
        ("martial-arts", "Martial Arts"),
        ("martial-arts", "martial_arts"),
        ("martial-arts", "Martial\u{a0}Arts"),
        ("palladium", "Palladium"),
        ("armor", "Armour"),
        ("1D6+2", "1d6 + 2"),
        ("\"1D6\"", "\"D6\""),
        ("1D4x10", "1D4 x 10"),
        ("1D4x10", "1D4×10"),
        ("3D6x2", "3D6*2"),
        ("\"2D6\"", "\"2D6 S.D.C.\""),
        ("= 18", "= \"18-20\""),
        ("= 18", "= \"18–20\""),
        ("1-15", "1–15"),
        ("= 5", "= \"5\""),
        ("1000000", "\"1M\""),
        ("1000000", "1e6"),
        ("level = 5", "level = 5\nweapon = \"none\"\n#"),
        ("\"1D6\"\n", "\"1D6\"\nweapon = \"none\"\n[defaults]\nweapon = { damage = \"3D6\" }"),
    ] {
        assert_eq!(load(&with(old, new)).map(|it| play(&it)), Ok(clean.clone()), "{new}");
    }
    assert_ne!(play(&load(&with("= 18", "= \"17-20\"")).unwrap()), clean);
    let pool = |name: &str| format!("system = 'blocking-pool'\n[fighters]\nA.tactic = ['{name}']\nB = {{}}");
    assert_eq!(play(&load(&pool("Hay Maker")).unwrap()), play(&load(&pool("haymaker")).unwrap()));
}

#[test]
fn each_slip_is_named_once_with_its_line_and_its_fix() {
    for (old, new, line, fix) in [
        ("\"own\"", "“own”", 8, "curly quotes"),
        ("\"own\"", "\"own”", 8, "curly quotes"),
        ("level = 5", "level\u{a0}= 5", 15, "no-break"),
        ("system", "```toml\nsystem", 1, "code fence"),
        ("\"basic\"", "basic", 14, "write `style = \"basic\"`"),
        ("1000000", "1,000,000", 3, "write `duels = 1000000`"),
        ("[fighters.B]", "[fighters.Big B]", 13, "write `[fighters.\"Big B\"]`"),
        ("level = 5", "level: 5", 15, "takes `=`"),
        ("level = 5", "level = 5\nlevel = 6", 16, "given twice"),
        ("level = 5", "level = 5\nseed = 6", 16, "top-level key, but stands under `[fighters.B]`"),
        ("martial-arts", "own", 5, "extends itself"),
        ("[fighters.B]", "[fighters.a]", 13, "differ only in case"),
        ("= 18", "= \"17-19\"", 6, "ends at 20"),
        ("1D6+2", "0D6", 12, "rolls nothing"),
        ("1D6+2", "1D0", 12, "rolls nothing"),
        ("palladium", "paladium", 1, "did you mean `palladium`?"),
        ("duels = 1000000", "seed = 1e30", 3, "whole number"),
    ] {
        let errors = load(&with(old, new)).expect_err(new);
        assert!(errors.contains(fix) && errors.contains(&format!("test.toml:{line}:")), "{errors}");
        assert_eq!(errors.matches("error: ").count(), 1, "{errors}");
    }
    assert!(load(" \n# nothing\n").unwrap_err().contains("is empty"));
    assert!(load("{ \"format\": 1 }").unwrap_err().contains("JSON result"));
}

#[test]
fn all_errors_come_in_one_go() {
    let slips =
        [("palladium", "paladium"), ("\"own\"", "“own”"), ("\"2D6\"", "2D6"), ("level = 5", "level = 50\nsdcc = 1")];
    let text = slips.iter().fold(format!("```\n{CLEAN}seed = 2\n```"), |text, (old, new)| text.replacen(old, new, 1));
    let errors = load(&text).unwrap_err();
    assert_eq!(errors.matches("error: ").count(), 8, "{errors}");
}

#[test]
fn limits_are_named() {
    let many = |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let fighters = |count| many(count, &|at| format!("[fighters.f{at}]\nstyle = 'basic'\n"));
    let long_tactic = many(50, &|_| format!("'parry if {} < me.health',", "0".repeat(1900)));
    for (more, limit) in [
        (format!("a = {}", "[".repeat(20_000)), "nest too deeply"),
        (format!("a{} = 1", ".a".repeat(20_000)), "nest too deeply"),
        (format!("tactic = ['kick if {}1']", "(".repeat(100)), "nests too deeply"),
        (many(2000, &|at| format!("k{at} = 1\n")), "too many keys"),
        (format!("{} = 1", "k".repeat(300)), "name is too long"),
        (format!("tactic = '{}'", "k".repeat(3000)), "text is too long"),
        (format!("without = [{}]", "'kick',".repeat(3000)), "fighter is too large"),
        (fighters(60), "too many matchups"),
        (many(20, &|at| format!("[styles.s{at}]\nextends = 's{}'\n", at + 1)), "`extends` is too long"),
        (format!("[tactics]\nstandard = [{long_tactic}]\n{}", fighters(3)), "too large from here on"),
    ] {
        let errors = load(&format!("{CLEAN}{more}")).expect_err(limit);
        assert!(errors.contains(limit) && errors.len() < 20_000, "{limit}: {errors}");
    }
}

#[test]
fn an_edit_that_does_nothing_says_so() {
    let said = |edit: &str| {
        let warnings = edited(CLEAN, &[edit]).unwrap().warning_lines();
        warnings.into_iter().filter(|warning| warning.contains("--set")).collect::<String>()
    };
    assert!(said("defaults.sdc=30").contains("every fighter sets this key"));
    assert!(said("styles.basic.9.damage=2").contains("changes no duel"));
    assert!(said("styles.assassin.4.damage=2").contains("changes no duel"));
    for working in ["styles.basic.4.damage=2", "defaults.ps=18", "fighters.B.level=5", "seed=2", "levels=3"] {
        assert_eq!(said(working), "");
    }
    for (edit, remedy) in [
        ("tactics.standrd=['kick']", "did you mean `standard`?"),
        ("styles.basik.4.damage=2", "did you mean `basic`?"),
        ("include=other.toml", "change it in the file"),
    ] {
        assert!(edited(CLEAN, &[edit]).unwrap_err().contains(remedy), "{edit}");
    }
    assert!(edited(CLEAN, &["tactics.own=['kick']", "fighters.B.tactic=own"]).is_ok());
}

#[test]
fn an_edit_inside_an_inherited_value_keeps_the_rest() {
    let written = with("6 = {", "3 = { moves = ['karate-kick', 'kick'], strike = 9 }\n6 = {");
    let row = |scenario: Scenario| scenario.draft.inherited("styles", "own", "3").unwrap();
    let (before, after) = (row(load(CLEAN).unwrap()), row(edited(CLEAN, &["styles.own.3.strike=9"]).unwrap()));
    assert_eq!(after.get("moves").unwrap().to_string(), before.get("moves").unwrap().to_string());
    assert_eq!(
        after.get("strike").unwrap().to_string(),
        row(load(&written).unwrap()).get("strike").unwrap().to_string()
    );
    let several = with("level = 5", "level = 5\ntactics = ['standard', 'optimal']");
    assert_eq!(edited(&several, &["fighters.B.tactic=standard"]).unwrap().matchups.len(), 15);
}

#[test]
fn shorthand_names_a_style_or_a_tactic() {
    let sides = |words: [&str; 2]| {
        let scenario = shorthand(&words).and_then(|draft| draft.resolve()).map_err(|error| error.to_string())?;
        let entrants = crate::duel::Side::BOTH.map(|side| scenario.matchups[0].entrant(side));
        Ok::<_, String>(entrants.map(|it| format!("{} {} {}", it.name, it.level, it.tactic_name)).join(", "))
    };
    assert_eq!(sides(["martial_arts:7", "expert:11:optimal"]).unwrap(), "Martial Arts 7 standard, Expert 11 optimal");
    assert_eq!(sides(["boxer:10", "Boxer"]).unwrap(), "Boxer A 10 boxer, Boxer B 1 boxer");
    assert!(sides(["expert:16", "basic"]).unwrap_err().contains("from 1 to 15"));
    assert!(sides(["expert", "boxer"]).unwrap_err().contains("pick two of one system"));
    assert!(sides(["exprt", "basic"]).unwrap_err().contains("did you mean `expert`?"));
}

#[test]
fn a_row_that_drops_an_ability_draws_a_warning() {
    let warnings = |row: &str| load(&with("6 = {", &format!("{row}\n6 = {{"))).unwrap().warning_lines().concat();
    assert!(warnings("3 = { strike = 1 }").contains("test.toml:6: this row replaces"));
    assert!(warnings("3 = { strike = 1 }").contains("karate-kick"));
    for quiet in [
        "",
        "3 = 'none'",
        "3 = { strike = 1, moves = 'none' }",
        "3 = { strike = 1 }\n4 = { attacks = 1, moves = ['karate-kick', 'kick'] }",
    ] {
        assert!(!warnings(quiet).contains("replaces"), "{quiet}: {}", warnings(quiet));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_scenario_loads_or_is_refused_with_its_file(
        at in 0..CLEAN.len(),
        cut in 0..6usize,
        junk in r#"[\[\]{}=.,"'#“”‘\u{a0}\r\n\\a-z0-9é武 -]{0,6}"#,
    ) {
        let text = format!("{}{junk}{}", &CLEAN[..at], &CLEAN[(at + cut).min(CLEAN.len())..]);
        match load(&text) {
            Ok(scenario) => prop_assert!(!scenario.matchups.is_empty()),
            Err(errors) => prop_assert!(errors.contains("test.toml"), "{errors}"),
        }
    }

    #[test]
    fn names_are_the_same_when_they_fold_alike(one in "(armou?r|defen[cs]e|[aAéÉ _-]){0,3}", other in "(armou?r|defen[cs]e|[aAéÉ _-]){0,3}") {
        prop_assert_eq!(same_name(&one, &other), folded(&one) == folded(&other));
    }

    #[test]
    fn an_edit_reads_back_as_it_prints(text in r#"[a-c."= é]{1,8}=[a-c0-9."\[\], ]{1,8}"#) {
        if let Ok(edit) = text.parse::<Edit>() {
            let again: Edit = edit.to_string().parse().unwrap();
            prop_assert_eq!((again.path, again.value.to_string()), (edit.path, edit.value.to_string()));
        }
    }

    #[test]
    fn dice_read_back_as_they_print(text in "[0-9]{0,3}[dD][0-9]{1,3}( ?[x*] ?[0-9]{1,4})?( ?[+-] ?[0-9]{0,2}d?[0-9]{1,6}){0,2}") {
        if let Ok(dice) = text.parse::<crate::dice::Dice>() {
            prop_assert!(dice.min() <= dice.max());
            prop_assert_eq!(dice.to_string().parse(), Ok(dice));
        }
    }

    #[test]
    fn a_condition_reads_back_as_it_prints(text in r"kick if (me\.health|not|and|or|[0-9]|<=?|==|[-+*()]| ){1,7}") {
        let words = crate::house::Vocabulary::new(crate::systems::SYSTEMS[0].lexicon, vec!["kick".to_owned()]);
        let parse = |text: &str| crate::tactic::TacticEntry::parse(text, &words);
        if let Ok(entry) = parse(&text) {
            prop_assert_eq!(parse(&entry.to_string()).map(|it| it.condition), Ok(entry.condition));
        }
    }
}
