//! Warnings about tactics, on standard error.

use std::fs;
use std::process::Command;

const POOL: &str = "system = 'blocking-pool'";
const PALLADIUM: &str = "system = 'palladium'";
const BOXER: &str = "feats = ['combat-martial-arts'], movesets = ['boxing']";

/// The warnings of a scenario whose fighter A stands on line 3, and B on line 4.
fn warnings(top: &str, a: &str, b: &str, rest: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("s.toml");
    fs::write(&file, format!("{top}\n[fighters]\nA = {{ {a} }}\nB = {{ {b} }}\n{rest}")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_duelsim"));
    let output = command.args(["run", "--no-report", "--roll-every-die", "--duels", "50"]).arg(file).output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{errors}");
    errors.lines().filter_map(|line| line.strip_prefix("warning: ")).map(str::to_owned).collect()
}

#[track_caller]
fn assert_one(warnings: &[String], start: &str) {
    assert!(matches!(warnings, [only] if only.starts_with(start)), "{warnings:#?}");
}

#[test]
fn an_unreachable_entry_is_told_once_with_its_line() {
    let rest = "[tactics]\nwild = [\n'jab',\n'haymaker',\n]";
    let found = warnings(&format!("{POOL}\nlevels = '1-3'"), "tactic = 'wild'", "tactic = 'wild'", rest);
    assert_one(&found, "s.toml:9: `haymaker` is never reached, since `jab` above it");
}

#[test]
fn pool_entries_that_crowd_out_others() {
    let cases = [
        ("'knockout-punch', 'double-jab'", "`double-jab` is never reached,"),
        ("'hook if safe', 'hook if safe'", "`hook if safe` is never reached,"),
        ("'hook if foe.health > 5', 'haymaker if foe.health > 5'", "`haymaker if foe.health > 5` is never reached,"),
        ("'arm-bar', 'retreat'", "`retreat` is never reached,"),
        ("'hook', 'stand'", "`stand` is never reached except while apart,"),
    ];
    for (list, warning) in cases {
        assert_one(&warnings(POOL, &format!("{BOXER}, tactic = [{list}]"), "", ""), &format!("s.toml:3: {warning}"));
    }
}

#[test]
fn sound_pool_lists_draw_no_warning() {
    let lists =
        ["'haymaker if safe', 'hook if safe'", "'arm-bar', 'jab'", "'counter-swipe', 'hook'", "'double-jab', 'jab'"];
    for list in lists {
        assert_eq!(warnings(POOL, &format!("{BOXER}, tactic = [{list}]"), BOXER, ""), [""; 0], "{list}");
    }
    // Someone reaches the second entry: a fighter who is no boxer, or one who goes without the first.
    let shared = "[defaults]\ntactic = ['knockout-punch', 'haymaker']";
    assert_eq!(warnings(POOL, BOXER, "", shared), [""; 0]);
    assert_eq!(warnings(POOL, &format!("{BOXER}, without = ['knockout-punch']"), BOXER, shared), [""; 0]);
    assert_eq!(warnings(POOL, BOXER, BOXER, shared).len(), 1);
}

fn palladium(style: &str, level: i32, list: &str) -> Vec<String> {
    warnings(PALLADIUM, &format!("style = '{style}', level = {level}, tactic = [{list}]"), "style = 'basic'", "")
}

#[test]
fn palladium_entries_that_crowd_out_others() {
    assert_one(&palladium("basic", 5, "'punch', 'kick', 'parry'"), "s.toml:3: `kick` is never reached");
    assert_one(&palladium("martial-arts", 9, "'parry', 'entangle'"), "s.toml:3: `entangle` is never reached");
    assert_one(&palladium("martial-arts", 15, "'hardest', 'death-blow', 'parry'"), "s.toml:3: `death-blow` is never");
}

#[test]
fn a_list_that_serves_several_levels_draws_no_warning() {
    for list in ["'death-blow', 'knockout', 'throw', 'karate-kick', 'kick', 'punch', 'parry', 'dodge'", "'no-defence'"]
    {
        for style in ["basic", "expert", "martial-arts", "assassin"] {
            assert_eq!(palladium(style, 15, list), [""; 0], "{style}: {list}");
        }
    }
}

#[test]
fn a_palladium_tactic_with_no_defence() {
    assert_one(&palladium("basic", 5, "'kick', 'roll'"), "s.toml:3: A (level 5) never defends");
    assert_one(&palladium("basic", 5, "'kick', 'entangle'"), "s.toml:3: A (level 5) never defends");
}

#[test]
fn punching_for_want_of_the_listed_kick() {
    let found = palladium("basic", 5, "'karate-kick', 'parry'");
    assert_one(&found, "s.toml:3: A (level 5) lacks `karate-kick` and falls back to punching, though he has `kick`");
    assert_eq!(palladium("basic", 1, "'karate-kick', 'parry'"), [""; 0]);
}

#[test]
fn a_pair_that_mostly_draws_is_told_once() {
    let found = warnings(&format!("{POOL}\nlevels = '1-3'"), "tactic = ['pass']", "tactic = ['pass']", "");
    assert_one(&found, "s.toml:4: A against B mostly ends in draws (100% at level 1)");
}

#[test]
fn an_automatic_dodge_is_blamed_for_each_defence_that_it_crowds_out() {
    let a = "style = 'nimble', tactic = ['punch', 'auto-dodge', 'dodge', 'entangle']";
    let style = "[styles.nimble]\n1 = { attacks = 2, moves = ['auto-dodge', 'entangle'] }";
    let found = warnings(PALLADIUM, a, "style = 'basic'", style);
    assert_eq!(found.len(), 2, "{found:#?}");
    for (warning, entry) in found.iter().zip(["dodge", "entangle"]) {
        assert!(warning.starts_with(&format!("s.toml:3: `{entry}` is never reached, since `auto-dodge`")), "{warning}");
    }
}

#[test]
fn a_row_that_drops_an_inherited_bonus() {
    let style = "[styles.kicker]\nextends = 'expert'\n3 = { moves = ['kick'] }";
    let found = warnings(PALLADIUM, "style = 'kicker', level = 3", "style = 'basic'", style);
    assert_one(&found, "s.toml:7: this row replaces level 3 of `expert`, and so drops `strike = 2`");
}

#[test]
fn a_fighter_with_no_attacks() {
    let found = warnings(PALLADIUM, "style = 'meek'", "style = 'basic'", "[styles.meek]\n1 = { dodge = 1 }");
    assert_one(&found, "s.toml:3: A has no attacks");
}
