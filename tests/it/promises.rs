//! What the first release accepted and gave still holds: its scenarios, stored files, flags, JSON fields and Rust items.
//!
//! That release made everything in `tests/formats/first-release/` but the scenarios. Never make those files again.

use std::fs;
use std::path::{Path, PathBuf};

use duelsim::polars_core::frame::DataFrame;
use duelsim::{Error, Results, Scenario};
use serde_json::Value;

use crate::desk::{Desk, says};

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/first-release").join(name)
}

/// A desk with a copy of all the stored files.
fn desk() -> Desk {
    let desk = Desk::with(&[]);
    for folder in [".", "shards", "report"] {
        for file in fs::read_dir(stored(folder)).unwrap().map(Result::unwrap).filter(|it| it.path().is_file()) {
            desk.write(&format!("{folder}/{}", file.file_name().display()), &fs::read_to_string(file.path()).unwrap());
        }
    }
    desk
}

/// A stored list, without its comments.
fn lines(name: &str) -> Vec<String> {
    let text = fs::read_to_string(stored(name)).unwrap();
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned).collect()
}

fn json(name: &str) -> Value {
    serde_json::from_str(&fs::read_to_string(stored(name)).unwrap()).unwrap()
}

/// Every value of `old` is in `new`, which may have more fields.
#[track_caller]
fn assert_holds(new: &Value, old: &Value, path: &str) {
    match old {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, old)| assert_holds(&new[key], old, &format!("{path}.{key}")));
        }
        Value::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "the length of {path}");
            items.iter().enumerate().for_each(|(at, old)| assert_holds(&new[at], old, &format!("{path}.{at}")));
        }
        Value::Number(number) => {
            let is_close = new.as_f64().is_some_and(|new| (new - number.as_f64().unwrap()).abs() < 1e-8);
            assert!(is_close, "{path} was {old}, and is {new}");
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

/// The scenario has every key of its system, and solves to the stored figures.
fn keys_mean_what_they_meant(name: &str, other_rulings: &[&str]) {
    let scenario = Scenario::load(stored(&format!("{name}.toml"))).unwrap();
    let new: Value = serde_json::from_str(&scenario.solve().unwrap().to_json()).unwrap();
    let mut old = json(&format!("{name}.json"))["matchups"].take();
    for matchup in old.as_array_mut().unwrap() {
        matchup.as_object_mut().unwrap().retain(|_, value| value.is_number() || value.is_string());
    }
    assert_holds(&new["matchups"], &old, &format!("{name}.json: matchups"));
    for ruling in other_rulings {
        scenario.edited(&[&format!("rulings.{ruling}")]).unwrap();
    }
    desk().run(0, &format!("check {name}.toml --no-report"));
}

#[test]
fn palladium_keys() {
    let rulings = [
        "knockout=stuns",
        "failed_special=hits",
        "defender_wins_ties=false",
        "equal_to_ar=body",
        "natural_1_misses=true",
        "roll_costs_attack=true",
        "no_attacks_left=cannot",
        "throw_initiative=next-melee",
        "jump_cost=attack",
        "extra_attacks=2",
    ];
    keys_mean_what_they_meant("palladium", &rulings);
}

#[test]
fn blocking_pool_keys() {
    let rulings = [
        "provoke=crossing",
        "opportunities_provoke=false",
        "grapplers_threaten=false",
        "pool_cap=none",
        "pool_floor=-3",
        "pursuit=at-once",
        "recover_on_disengage=true",
        "damage_rules=modern",
    ];
    keys_mean_what_they_meant("blocking-pool", &rulings);
}

#[test]
fn built_in_names() {
    let desk = Desk::with(&[]);
    for line in lines("names.txt") {
        let (system, names) = line.split_once(": ").unwrap();
        names.split(", ").for_each(|name| drop(desk.run(0, &format!("show {name} --system {system}"))));
    }
}

#[test]
fn stored_results() {
    let desk = desk();
    for (name, matchups) in [("palladium", 6), ("blocking-pool", 2)] {
        let diff = desk.run(0, &format!("diff {name}.json {name}.toml --json --no-report")).json();
        assert_eq!(diff["compared"], matchups, "{name}.json");
        assert_eq!(diff["matchups"], Value::Array(Vec::new()), "{name}.json has moved");
    }
}

#[test]
fn stored_shards() {
    assert_holds(&desk().run(0, "merge shards --json").json(), &json("merged.json"), "merged.json: ");
}

#[test]
fn a_stored_report_and_its_exports_are_known_as_ours() {
    let desk = desk();
    let ran = desk.run(1, "check small.toml --set title=Anew --out report --junit verdicts.xml --summary verdicts.md");
    assert!(!ran.err.contains("report.edited.md"), "{}", ran.err);
    says(&desk.read("report/check.json"), &["Anew"]);
    assert!(desk.read("verdicts.md").starts_with("# Anew"));
}

#[test]
fn flags() {
    let desk = Desk::with(&[]);
    for line in lines("flags.txt") {
        let (command, flags) = line.split_once(": ").unwrap();
        // Arguments are read in order, so an unknown flag or a bad value is refused before the help is printed.
        flags.split(", ").for_each(|flag| drop(desk.run(0, &format!("{command} {flag} --help"))));
    }
    desk.run(2, "run --unheard-of --help");
    desk.run(0, "--version");
}

/// Whether a value of this kind lies at this path, in which `*` is any item of a list.
fn has(value: &Value, path: &[&str], kind: &str) -> bool {
    match (path, value) {
        (["*", rest @ ..], Value::Array(items)) => items.iter().any(|item| has(item, rest, kind)),
        ([key, rest @ ..], _) => value.get(key).is_some_and(|field| has(field, rest, kind)),
        ([], _) if kind == "any" => true,
        ([], Value::Null) => false,
        ([], Value::Bool(_)) => kind == "flag",
        ([], Value::Number(_)) => kind == "number",
        ([], Value::String(_)) => kind == "text",
        ([], Value::Array(_)) => kind == "list",
        ([], Value::Object(_)) => kind == "table",
    }
}

#[test]
fn json_fields() {
    let (desk, lines, mut lost) = (desk(), lines("fields.txt"), Vec::new());
    for section in lines.chunk_by(|_, next| !next.starts_with('$')) {
        let (command, fields) = (&section[0][2..], &section[1..]);
        let flags = if command.starts_with("duel") { "--json" } else { "--json --no-report" };
        let output = desk.command(&format!("{command} {flags}")).output().unwrap();
        let json: Value = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("`{command}` gave no JSON: {}", String::from_utf8_lossy(&output.stderr)));
        for (path, kind) in fields.iter().map(|line| line.split_once(' ').unwrap()) {
            if !has(&json, &path.split('.').collect::<Vec<_>>(), kind) {
                lost.push(format!("`{command}` has lost {path} ({kind})"));
            }
        }
    }
    assert!(lost.is_empty(), "{}", lost.join("\n"));
}

/// Most of this is a test for the compiler.
#[test]
fn rust_items() {
    fn is_plain_data<T: Clone + std::fmt::Debug + Send + Sync + 'static>() {}
    is_plain_data::<(Scenario, Results, Error)>();
    let _: fn() -> std::process::ExitCode = duelsim::command_line;
    let _: fn(&'static str) -> Result<Scenario, Error> = Scenario::load;
    let _: fn(&Scenario, &[&str]) -> Result<Scenario, Error> = Scenario::edited;
    let _: fn(&Scenario) -> Result<Results, Error> = Scenario::run;
    let _: fn(&Scenario) -> Result<Results, Error> = Scenario::solve;
    let _: fn(&Results) -> String = Results::to_json;

    let error: Error = Scenario::parse("system = 7").unwrap_err();
    assert!(error.is_bad_input());
    says(&Box::<dyn std::error::Error>::from(error).to_string(), &["system"]);

    let results = Scenario::load(stored("blocking-pool.toml")).unwrap().solve().unwrap();
    let _: Vec<&str> = results.warnings().collect();
    let frames: Vec<(&'static str, DataFrame)> = results.frames().collect();
    assert_eq!(frames[0].0, "matchups");
    for line in lines("frames.txt") {
        let (name, columns) = line.split_once(": ").unwrap();
        let frame: DataFrame = results.frame(name).unwrap_or_else(|| panic!("the frame `{name}` is gone"));
        for column in columns.split(", ") {
            assert!(frame.column(column).is_ok(), "the frame `{name}` has lost `{column}`");
        }
    }
}
