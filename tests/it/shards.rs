//! `--shard`, `merge` and `precision`.

use std::fs;

use crate::desk::{BRAWL, Desk, says};

/// Runs every shard, and gives their files from the last to the first.
fn shards(desk: &Desk, flags: &str, of: u32) -> String {
    let shard = |index| {
        let ran = desk.run(0, &format!("run a.toml {flags} --shard {index}/{of} --json"));
        desk.write(&format!("{index}.json"), &ran.out);
        format!("{index}.json")
    };
    (1..=of).rev().map(shard).collect::<Vec<_>>().join(" ")
}

#[test]
fn any_number_of_shards_merges_to_the_bytes_of_one_run() {
    // Three matchups of three blocks, with best play, a warning of draws and an expectation.
    let more = "Best = { style = 'basic', tactic = 'optimal', hit_points = 14 }\n[[expect]]\nmin = 0.1";
    let desk = Desk::with(&[("a.toml", &format!("max_rounds = 1{BRAWL}{more}"))]);
    let flags = "--duels 16500 --set fighters.Weak.hit_points=14";
    let whole = desk.run(0, &format!("run a.toml {flags} --json --out whole"));
    says(&whole.out, &["value_a", "mostly ends in draws"]);
    for of in [1, 2, 7] {
        assert_eq!(desk.run(0, &format!("merge {} --json --no-report", shards(&desk, flags, of))).out, whole.out);
    }
    // So few duels are rolled, and need no tables.
    let small = desk.run(0, "run a.toml --duels 700 --json --no-report").out;
    assert_eq!(desk.run(0, &format!("merge {} --json --no-report", shards(&desk, "--duels 700", 2))).out, small);
    let more_than_blocks = shards(&desk, flags, 11);
    fs::remove_file(desk.path("a.toml")).unwrap();
    assert_eq!(desk.run(0, &format!("merge {more_than_blocks} --json --out merged")).out, whole.out);
    assert!(desk.files("merged") == desk.files("whole"));
}

#[test]
fn a_missing_repeated_truncated_or_foreign_shard_is_named() {
    let desk = Desk::with(&[("a.toml", &format!("duels = 100{BRAWL}"))]);
    shards(&desk, "--seed 1", 3);
    desk.write("copy.json", &desk.read("2.json"));
    desk.write("cut.json", &desk.read("3.json")[..700]);
    desk.write("edited.json", &desk.read("3.json").replace("\"each\":100", "\"each\":101"));
    desk.write("retold.json", &desk.read("3.json").replace("d20", "d21"));
    for (name, flags) in
        [("seed", "--shard 3/3 --seed 2"), ("rules", "--shard 3/3 --set defaults.sdc=1"), ("whole", "--no-report")]
    {
        desk.write(&format!("{name}.json"), &desk.run(0, &format!("run a.toml --json {flags}")).out);
    }
    for (files, message) in [
        ("1.json 3.json", "shard 2/3 is missing"),
        ("1.json 2.json copy.json 3.json", "copy.json repeats shard 2/3 of 2.json"),
        ("1.json 2.json cut.json", "cut.json is truncated"),
        ("1.json 2.json edited.json", "edited.json is damaged"),
        ("1.json 2.json retold.json", "retold.json is damaged: it does not match its checksum"),
        ("seed.json 1.json 2.json", "seed.json is from another run than 1.json: they differ in the seed"),
        ("1.json 2.json rules.json", "rules.json is from another run than 1.json: they differ in `defaults.sdc`"),
        ("1.json 2.json whole.json", "whole.json is no shard"),
    ] {
        says(&desk.run(2, &format!("merge {files}")).err, &[message]);
    }
    for part in ["0/3", "4/3", "1/0", "3"] {
        desk.run(2, &format!("run a.toml --shard {part}"));
    }
    assert!(!desk.path("reports").exists());
}

#[test]
fn shards_of_the_first_format_still_merge() {
    let desk = Desk::with(&[
        ("in/1.json", include_str!("../formats/shard-1/1-of-2.json")),
        ("in/2.json", include_str!("../formats/shard-1/2-of-2.json")),
        ("summed/1.json", include_str!("../formats/shard-1-checksum/1-of-2.json")),
        ("summed/2.json", include_str!("../formats/shard-1-checksum/2-of-2.json")),
    ]);
    let stored: serde_json::Value = serde_json::from_str(include_str!("../formats/result-1.json")).unwrap();
    for folder in ["in", "summed"] {
        let merged = desk.run(0, &format!("merge {folder} --json")).json();
        for key in ["duels", "score_a", "mean_rounds", "mean_damage_a"] {
            assert_eq!(merged["matchups"][0][key], stored["matchups"][0][key], "{folder}: {key}");
        }
    }
    says(&desk.read("reports/scenario/report.md"), &["The expectation"]);
}

#[test]
fn a_precision_is_reached_alike_on_any_threads_and_shards() {
    let desk =
        Desk::with(&[("a.toml", &format!("precision = 0.006{BRAWL}Giant = {{ style = 'basic', hit_points = 99 }}"))]);
    let one = desk.run(0, "run a.toml --json --no-report --threads 1");
    assert_eq!(one.out, desk.run(0, "run a.toml --json --no-report --threads 3").out);
    for of in [2, 4] {
        assert_eq!(desk.run(0, &format!("merge {} --json --no-report", shards(&desk, "--seed 1", of))).out, one.out);
    }
    let matchups = one.json()["matchups"].as_array().unwrap().clone();
    let half_width =
        |it: &serde_json::Value| (it["score_a_ci"][1].as_f64().unwrap() - it["score_a_ci"][0].as_f64().unwrap()) / 2.0;
    assert!(matchups.iter().all(|it| half_width(it) <= 0.006));
    assert!(half_width(&matchups[0]) > 0.004 && matchups[0]["duels"].as_u64() > matchups[1]["duels"].as_u64());
    assert_eq!(desk.run(0, "run a.toml --json --no-report --duels 10").json()["matchups"][0]["duels"], 10);
}

#[test]
fn shards_merge_again_beside_their_report() {
    let desk = Desk::with(&[("a.toml", &format!("duels = 100{BRAWL}"))]);
    desk.run(0, "run a.toml --shard 1/1 --out shards");
    for shards in ["shards", "shards", "shards/1-of-1.json shards/result.json"] {
        desk.run(0, &format!("merge {shards} --out shards"));
    }
    says(&desk.run(2, "merge shards/result.json").err, &["result.json is no shard"]);
}

#[test]
fn a_shard_with_one_digit_of_its_damage_changed_is_refused() {
    let desk = Desk::with(&[("a.toml", &format!("duels = 100{BRAWL}"))]);
    let shard = desk.run(0, "run a.toml --seed 1 --shard 1/1 --json").out;
    desk.write("1.json", &shard);
    desk.run(0, "merge 1.json --no-report");
    let damage = shard.find("\"damage\":").unwrap();
    for (at, digit) in shard[damage..].match_indices(|letter: char| letter.is_ascii_digit()).take(20) {
        let (before, after) = (&shard[..damage + at], &shard[damage + at + 1..]);
        desk.write("1.json", &[before, if digit == "1" { "2" } else { "1" }, after].concat());
        says(&desk.run(2, "merge 1.json --no-report").err, &["1.json"]);
    }
}

/// Only the automatic flip leads to the dice of the throw.
const FLIP: &str = "system = 'palladium'
duels = 100
styles.wrestler.1 = { attacks = 3, moves = ['auto-flip'] }
fighters = { Wrestler.style = 'wrestler', Novice.style = 'untrained' }
";

#[test]
fn a_move_that_only_another_move_uses_is_an_input() {
    let (desk, edit) = (Desk::with(&[("a.toml", FLIP)]), "--set moves.throw.damage=4D8");
    assert_ne!(desk.run(0, "fingerprint a.toml").out, desk.run(0, &format!("fingerprint a.toml {edit}")).out);
    let diff = desk.run(0, &format!("diff a.toml a.toml {edit} --json --no-report")).json();
    assert_eq!(diff["inputs"][0]["path"], "moves.throw.damage");
    desk.run(0, "run a.toml --shard 1/2 --out shards");
    desk.run(0, &format!("run a.toml {edit} --shard 2/2 --out shards"));
    says(&desk.run(2, "merge shards").err, &["they differ in `moves.throw.damage`"]);
}

#[test]
fn a_baselines_contents_are_an_input() {
    let desk = Desk::with(&[("a.toml", &format!("{BRAWL}[[expect]]\nbaseline = 'old.json'\nmax_drift = 0.1"))]);
    let [one, same, other] = [1, 1, 2].map(|seed| {
        desk.write("old.json", &desk.run(0, &format!("run a.toml --duels 50 --seed {seed} --json --no-report")).out);
        desk.run(0, "fingerprint a.toml").out
    });
    assert_eq!(one, same);
    assert_ne!(one, other);
}

#[test]
fn a_verdict_at_a_precision_allows_for_the_stopping_rule() {
    let desk = Desk::with(&[("a.toml", &format!("{}[[expect]]\nmin = 0.0", BRAWL.replace("level = 5", "level = 1")))]);
    let run = |flags: &str| desk.run(0, &format!("run a.toml --seed 1 --no-report {flags}"));
    let matchup = run("--precision 0.004 --json").json()["matchups"][0].take();
    let [score, duels] = ["score_a", "duels"].map(|key| matchup[key].as_f64().unwrap());
    // This many standard errors settle a verdict after one look at the duels, but not after up to eight.
    let min = score - 3.5 * (score * (1.0 - score) / duels).sqrt();
    desk.write("a.toml", &desk.read("a.toml").replace("min = 0.0", &format!("a = 'Weak'\nmin = {min}")));
    says(&run(&format!("--duels {duels}")).out, &["The expectation holds"]);
    says(&run("--precision 0.004").out, &["undecided"]);
}
