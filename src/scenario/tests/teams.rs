//! `[teams]`, `count`, and teams on a command line.

use crate::input::InputError;
use crate::scenario::{Draft, Edit, Scenario, Team, shorthand};

const FIGHTERS: &str = "system = 'palladium'
defaults = { style = 'basic' }
fighters = { Hero = {}, Boss = { level = 5 }, Thug = {}, Rat = { count = 3 }, Spy = { tactics = ['standard', 'slugger'] } }
";

fn read(rest: &str, edits: &[&str]) -> Result<Scenario, InputError> {
    let edits: Vec<Edit> = edits.iter().map(|edit| edit.parse().unwrap()).collect();
    Draft::parse("test.toml", &format!("{FIGHTERS}{rest}"))?.edited(&edits)?.resolve()
}

/// Each matchup as `Party 5: Hero 1, 2 Thug 1 v ...`.
fn told(scenario: &Scenario) -> Vec<String> {
    let team = |team: &Team| {
        let members = team.runs().map(|(it, count)| format!("{count} {} {}", it.name, it.level));
        format!("{} {}: {}", team.name, team.level, Vec::from_iter(members).join(", "))
    };
    scenario.matchups.iter().map(|it| it.teams.0.each_ref().map(|it| team(it)).join(" v ")).collect()
}

#[test]
fn every_pair_of_teams_meets_and_no_fighter_does() {
    let scenario =
        read("teams = { A = ['Hero', 'Thug', 'thug'], B = { Boss = 0, Thug = 4 }, C = 'Rat' }", &[]).unwrap();
    let [a, b, c] = ["A 1: 1 Hero 1, 2 Thug 1", "B 1: 4 Thug 1", "C 1: 3 Rat 1"];
    assert_eq!(told(&scenario), [format!("{a} v {b}"), format!("{a} v {c}"), format!("{b} v {c}")]);
}

#[test]
fn a_number_can_be_set_in_either_form() {
    let edits = ["teams.A.Thug=6", "teams.B.Boss=1", "teams.B.Rat=2"];
    let scenario = read("teams = { A = ['Thug', 'Rat'], B = { Thug = 4 } }", &edits).unwrap();
    assert_eq!(told(&scenario), ["A 1: 6 Thug 1, 3 Rat 1 v B 5: 4 Thug 1, 1 Boss 5, 2 Rat 1"]);
}

#[test]
fn a_count_makes_a_team_under_the_fighters_name() {
    assert_eq!(told(&read("matchups = [['Hero', 'Rat']]", &[]).unwrap()), ["Hero 1: 1 Hero 1 v Rat 1: 3 Rat 1"]);
}

#[test]
fn a_team_goes_through_the_levels_even_where_its_highest_stays() {
    let rest = "levels = [2, 3, 7]\nmatchups = [['Boss', 'Gang']]\nteams.Gang = ['Boss', 'Thug']
        [[expect]]\na = 'Gang'\nlevels = 3\nmin = 0.5";
    let scenario = read(rest, &[]).unwrap();
    let levels = scenario.matchups.iter().map(|it| (it.teams.0[1].level, it.teams.0[1].stage()));
    assert_eq!(Vec::from_iter(levels), [(5, 2), (5, 3), (7, 7)]);
    assert_eq!(Vec::from_iter(scenario.expectations.list[0].claims.iter().map(|claim| claim.matchup)), [1]);
}

#[test]
fn a_team_enters_once_with_each_of_a_members_tactics() {
    let scenario = read("matchups = [['Hero', 'Cell']]\nteams.Cell = { Spy = 2, Thug = 1 }", &[]).unwrap();
    let cell = |tactic| format!("Hero 1: 1 Hero 1 v Cell ({tactic}) 1: 2 Spy ({tactic}) 1, 1 Thug 1");
    assert_eq!(told(&scenario), ["standard", "slugger"].map(cell));
}

#[test]
fn each_bad_team_has_one_error_with_its_line_and_a_remedy() {
    for (team, phrase) in [
        ("B = []", "team `B` is empty: give it"),
        ("B = { Thug = 0 }", "team `B` is empty"),
        ("B = ['Thog']", "unknown fighter `Thog`: did you mean `Thug`?"),
        ("B = { A = 1 }", "`A` is a team, and a team holds only fighters"),
        ("B = { Thug = 30, Boss = 21 }", "has 51 fighters: keep it within 50"),
        ("B = { Thug = -1 }", "must be a whole number from 0 to 50"),
        ("B = [{ Thug = 1 }]", "write a team as"),
        ("hero = ['Thug']\nB = ['Thug']", "a name that no fighter or other team has"),
    ] {
        let error = read(&format!("matchups = [['A', 'B']]\n[teams]\nA = ['Hero']\n{team}"), &[]).unwrap_err();
        let shown = error.to_string();
        assert!(error.errors.len() == 1 && shown.contains(phrase) && shown.contains("test.toml:7"), "{shown}");
    }
    let lone = read("teams.A = ['Hero', 'Thug']", &[]).unwrap_err().to_string();
    assert!(lone.contains(r#"matchups = [["Hero", "A"]]"#), "{lone}");
    let member = read("teams = { A = ['Hero'], B = ['Thug'] }\nexpect = [{ a = 'Thug', min = 0.5 }]", &[]).unwrap_err();
    assert!(member.to_string().contains("fights only in a team"), "{member}");
}

#[test]
fn a_command_line_names_a_number_of_fighters_or_a_team() {
    let between = |words: &[&str]| {
        let draft = Draft::parse("test.toml", &format!("{FIGHTERS}teams.Gang = ['Boss', 'Thug']")).unwrap();
        told(&draft.between(words).unwrap().resolve().unwrap())
    };
    let built_in = shorthand(&["expert:8", "4xbasic:2"]).unwrap().resolve().unwrap();
    assert_eq!(told(&built_in), ["Expert 8: 1 Expert 8 v 4 x Basic 2: 4 Basic 2"]);
    assert_eq!(between(&["2xThug:3", "gang"]), ["2 x Thug B 3: 2 Thug B 3 v Gang 5: 1 Boss 5, 1 Thug 1"]);
    assert_eq!(between(&["Thug", "Gang"]), ["Thug 1: 1 Thug 1 v Gang 5: 1 Boss 5, 1 Thug 1"]);
}

#[test]
fn a_rule_for_everyone_is_an_error_where_only_some_have_it() {
    let read = |matchups: &str| {
        read("teams.Gang = ['Boss', 'Thug']", &["fighters.Boss.house_rules=['one-initiative']", matchups])
    };
    for matchups in ["matchups=[['Boss', 'Thug']]", "matchups=[['Gang', 'Boss']]"] {
        assert!(read(matchups).unwrap_err().to_string().contains("Boss has it and Thug does not"));
    }
    assert!(read("matchups=[['Boss', 'Boss'], ['Hero', 'Rat']]").is_ok());
}
