//! What a result records of its scenario, and which files a reading asks for.

use std::fs;
use std::path::Path;

use crate::input::Files;
use crate::scenario::inputs::{Inputs, changed_inputs};
use crate::scenario::{Draft, Edit, Scenario};
use crate::study::fingerprint::fingerprint;

const FLIPPER: &str = "system = 'palladium'
styles.flipper = { extends = 'untrained', 1 = { attacks = 2, moves = ['auto-flip'] } }
[fighters]
A = { style = 'flipper', weapon = { extends = 'mace' } }
B = { style = 'untrained' }
";

fn edited(text: &str, edits: &[&str]) -> Scenario {
    let edits: Vec<Edit> = edits.iter().map(|edit| edit.parse().unwrap()).collect();
    Draft::parse("a.toml", text).unwrap().edited(&edits).unwrap().resolve().unwrap()
}

#[test]
fn the_fingerprint_follows_what_the_readers_take() {
    let changes = |edit| fingerprint(&edited(FLIPPER, &[edit])) != fingerprint(&edited(FLIPPER, &[]));
    for read in
        ["moves.throw.damage=5D6", "weapons.mace.strike=1", "styles.untrained.3.roll=1", "moves.kick.common=true"]
    {
        assert!(changes(read), "{read}");
    }
    // The mace is of the family `club`, which is no use of that weapon.
    for unread in ["weapons.club.strike=1", "moves.kick.damage=5D6", "styles.basic.1.roll=1", "rulings.knockout=wins"] {
        assert!(!changes(unread), "{unread}");
    }
}

#[test]
fn a_baselines_contents_are_in_the_fingerprint() {
    let text = format!("{FLIPPER}[[expect]]\nbaseline = 'old.json'\nmax_drift = 0.1");
    let with = |baseline| {
        let files = Files::memory(&[("game/a.toml", &text), ("game/old.json", baseline)]);
        fingerprint(&Draft::load_from(&files, Path::new("game/a.toml")).unwrap().resolve().unwrap())
    };
    assert!(with("1") == with("1") && with("1") != with("2"));
}

#[test]
fn every_file_that_is_asked_for_is_recorded() {
    let text = format!("include = '../b.toml'\n{FLIPPER}[[expect]]\nbaseline = 'old.json'\nmax_drift = 0.1");
    let asked = |included| {
        let files = Files::memory(&[("game/a.toml", &text), ("b.toml", included)]);
        let loads = Draft::load_from(&files, Path::new("game/a.toml")).and_then(|draft| draft.resolve()).is_ok();
        (loads, files.asked())
    };
    let [own, included, missing] = ["game/a.toml", "game/../b.toml", "game/../c.toml"].map(std::path::PathBuf::from);
    let baseline = "game/old.json".into();
    assert_eq!(asked(""), (true, vec![own.clone(), included.clone(), baseline]));
    assert_eq!(asked("include = 'c.toml'"), (false, vec![own, included, missing]));
}

/// The paths that differ between what the first release recorded and the same scenario today, under these edits.
fn changed_since_the_first_release(system: &str, edits: &[&str]) -> Vec<String> {
    let stored = |extension| {
        fs::read_to_string(format!("{}/tests/formats/inputs-1/{system}.{extension}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    };
    let (first, now): (Inputs, _) =
        (serde_json::from_str(&stored("json")).unwrap(), edited(&stored("toml"), edits).inputs());
    let changed = changed_inputs((system, &first), (system, &now));
    assert_eq!(changed.len(), changed_inputs((system, &now), (system, &first)).len());
    // Palladium's `standard` has had blunders corrected since, which is a real change.
    let is_corrected = |path: &str| system == "palladium" && path == "tactics.standard";
    assert!(changed.iter().any(|input| is_corrected(&input.path)) || system != "palladium");
    let is_edited = |path: &str| edits.iter().any(|edit| edit.starts_with(path));
    changed.into_iter().map(|input| input.path).filter(|path| !is_corrected(path) || is_edited(path)).collect()
}

#[test]
fn a_result_of_the_first_release_differs_only_by_real_changes() {
    for system in ["palladium", "blocking-pool"] {
        assert_eq!(changed_since_the_first_release(system, &[]), [""; 0]);
        for (path, value) in [("rulings.halving", "up"), ("tactics.standard", "['hardest']"), ("fighters.A.level", "2")]
        {
            assert_eq!(changed_since_the_first_release(system, &[&format!("{path}={value}")]), [path]);
        }
    }
    for (path, value) in [("moves.wheel-kick.common", "true"), ("moves.pulled-punch.common", "false")] {
        assert!(changed_since_the_first_release("palladium", &[&format!("{path}={value}")]).contains(&path.to_owned()));
    }
}
