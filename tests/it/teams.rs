//! Fights of more than two, through every command.

use crate::desk::{Desk, says};

/// The Gang's level stays the Boss's, while the thugs go through the levels.
const GANG: &str = "system = 'palladium'
duels = 300
levels = [1, 3]
matchups = [['Hero', 'Gang'], ['Party', 'Gang']]
defaults = { style = 'basic', hit_points = 8, sdc = 0 }
teams = { Party = ['Hero', 'Medic'], Gang = { Boss = 1, Thug = 2 } }
[fighters]
Hero = { style = 'expert', level = 8, hit_points = 25 }
Medic = { level = 2 }
Boss = { level = 4 }
Thug = {}
";

fn desk() -> Desk {
    Desk::with(&[("a.toml", GANG)])
}

#[test]
fn threads_and_shards_change_no_byte_of_the_result_or_the_report() {
    let (desk, flags) = (desk(), "--duels 8300 --set matchups=[['Hero','Gang']] --json");
    let whole = desk.run(0, &format!("run a.toml {flags} --threads 1 --out whole"));
    assert_eq!(desk.run(0, &format!("run a.toml {flags} --threads 3 --no-report")).out, whole.out);
    for index in 1..=3 {
        desk.write(&format!("{index}.json"), &desk.run(0, &format!("run a.toml {flags} --shard {index}/3")).out);
    }
    assert_eq!(desk.run(0, "merge 3.json 1.json 2.json --json --out merged").out, whole.out);
    assert!(desk.files("merged") == desk.files("whole"));
}

#[test]
fn the_report_answers_a_game_masters_questions() {
    let desk = desk();
    says(&desk.run(0, "run a.toml --out report").out, &["Foes standing", "Goes down", "2 × Thug"]);
    let page = desk.read("report/report.md");
    says(&page, &["Who goes down?", "How many are left standing?", "Who deals and takes", "choice of a target"]);
    assert!(!page.contains("First-turn"));
    assert_eq!(desk.read("report/members.csv").lines().count(), 1 + 2 * (4 + 5));
    says(&desk.read("report/targets.csv"), &["weakest"]);
}

#[test]
fn what_needs_a_duel_refuses_with_a_way_forward() {
    let desk = desk();
    says(&desk.run(4, "solve a.toml --no-report").err, &["one against one", "duelsim run"]);
    says(&desk.run(4, "run a.toml --no-report --set fighters.Hero.tactic=optimal").err, &["\"adaptive\""]);
    says(&desk.run(4, "advise a.toml --no-report").err, &["one against one", "matchups="]);
    desk.run(0, "solve a.toml --no-report --set matchups=[['Hero','Gang']] --set teams.Gang.Thug=0");
}

#[test]
fn a_team_stands_in_checks_diffs_and_studies() {
    let desk = desk();
    desk.write("gate.toml", &format!("{GANG}[[expect]]\na = 'Gang'\nb = 'Party'\nmin = 0.9"));
    says(&desk.run(1, "check gate.toml --no-report").out, &["Gang 1 against Party 8", "Gang 3 against Party 8"]);
    desk.write("more.toml", &GANG.replace("Thug = 2", "Thug = 6"));
    says(&desk.run(0, "diff a.toml more.toml").out, &["teams.Gang.Thug", "Party 8 against Gang 3"]);
    let precise = desk.run(0, "run a.toml --precision 0.02 --no-report --json --set levels=1").json();
    assert_eq!(precise["matchups"][1]["duels"], 8192);
    for (study, phrase) in [
        ("levels", "Gang"),
        ("worth --fighter Party --set levels=1", "Medic"),
        ("rulings --set levels=1", "knockout"),
        ("tune --edits 1 --may teams.Gang.Thug=1..4 --set levels=1", "Thug"),
    ] {
        let (command, flags) = study.split_once(' ').unwrap_or((study, "--seed 1"));
        says(&desk.run(0, &format!("{command} a.toml {flags} --duels 200 --no-report --json")).out, &[phrase]);
    }
}

#[test]
fn a_sweep_and_a_search_find_the_same_break_even_number() {
    let (desk, flags) = (desk(), "--duels 1000 --set teams.Gang.Boss=0");
    let sweep = format!("sweep a.toml teams.Gang.Thug=1..7 --no-report --set matchups=[['Hero','Gang']] {flags}");
    says(&desk.run(0, &sweep).out, &["Hero 8 is a", "match for", "Thugs of level 3"]);
    let counts = |command: &str| {
        let found = desk.run(0, &format!("{command} --json")).json();
        [0, 1].map(|at| ["beats", "falls_to"].map(|end| found["matches"][at][end]["count"].as_u64().unwrap()))
    };
    assert_eq!(counts(&sweep), counts(&format!("how-many Hero Gang --in a.toml {flags}")));
}

#[test]
fn a_narration_names_everyone() {
    let told = desk().run(0, "duel expert:8 4xbasic:2 --narrate").out;
    says(&told, &["4 x Basic: Basic 1, Basic 2, Basic 3, Basic 4", "from behind", " is down", "Left standing: "]);
}
