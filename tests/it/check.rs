//! `check` and `diff`.

use crate::desk::{BRAWL, Desk, says};

fn expecting(tables: &str) -> Desk {
    Desk::with(&[("a.toml", &format!("{BRAWL}[[expect]]\n{tables}"))])
}

const CHECK: &str = "check a.toml --no-report";

#[test]
fn each_exit_status() {
    let desk = expecting("a = 'Strong'\nmin = 0.5");
    says(&desk.run(0, CHECK).out, &["The expectation holds"]);
    says(
        &desk.run(1, &format!("{CHECK} --set fighters.Weak.hit_points=60 --set defaults.tactic=['punch']")).out,
        &["FAIL", "points below 50%"],
    );
    desk.run(2, &format!("{CHECK} --confidence 7"));
    says(&desk.run(3, &format!("{CHECK} --sample --duels 3")).out, &["undecided"]);
    says(&desk.run(4, &format!("{CHECK} --junit a.toml/x.xml")).err, &["cannot write"]);
    // A failure outweighs an undecided verdict.
    expecting("metric = 'draw'\nmax = 0\n[[expect]]\nmin = 0.99").run(1, &format!("{CHECK} --sample --duels 500"));
}

#[test]
fn what_cannot_be_judged_is_an_error() {
    says(&Desk::with(&[("a.toml", BRAWL)]).run(2, CHECK).err, &["a.toml has no expectations"]);
    for (table, message) in [
        ("levels = 9\nmin = 0.5", "selects no matchup"),
        ("improves = true", "selects no matchup"),
        ("a = 'Strng'\nmin = 0.5", "did you mean `Strong`"),
        ("a = 'Strong'", "expects nothing"),
        ("min = 45", "from 0 to 1"),
        ("min = nan", "from 0 to 1"),
        ("min = 0.6\nmax = '40%'", "nothing is at least 0.6 and at most 0.4"),
        ("order = ['Strong', 'strong']", "name him once"),
        ("min = 0.5\nexcept = [{ a = 'Weak' }]", "needs its reason"),
        ("baseline = 'gone.json'\nmax_drift = 0.1", "no file gone.json"),
    ] {
        says(&expecting(table).run(2, CHECK).err, &[message, "a.toml:1"]);
    }
}

#[test]
fn clean_sweeps_are_finite_and_decided() {
    let desk = expecting("a = 'Strong'\nmin = 0.99\n[[expect]]\na = 'Weak'\nmin = 0.01");
    for flag in ["", " --sample"] {
        let edits = "--set fighters.Strong.hit_points=900 --set fighters.Weak.hit_points=1";
        let json = desk.run(1, &format!("{CHECK} {edits} --json{flag}")).json();
        for (index, verdict, figure) in [(0, "pass", 1.0), (1, "fail", 0.0)] {
            let found = &json["expectations"][index]["matchups"][0];
            assert!(
                found["verdict"] == verdict && (found["figure"].as_f64().unwrap() - figure).abs() < 1e-9,
                "{found}"
            );
            assert!((0..2).all(|end| (found["interval"][end].as_f64().unwrap() - figure).abs() < 0.01), "{found}");
        }
    }
}

#[test]
fn an_order_and_a_known_exception() {
    expecting("order = ['Strong', 'Weak']").run(0, CHECK);
    expecting("order = ['Weak', 'Strong']").run(1, CHECK);
    let except = "except = [{ a = 'Strong', reason = 'by design' }]";
    let ran = expecting(&format!("order = ['Weak', 'Strong']\n{except}")).run(0, CHECK);
    says(&ran.out, &["by design", "1 known exception"]);
    assert_eq!(ran.err, "");
    says(&expecting(&format!("order = ['Strong', 'Weak']\n{except}")).run(0, CHECK).err, &["is not needed"]);
}

#[test]
fn a_level_that_makes_a_fighter_worse_is_found() {
    let scenario = BRAWL.replace(", level = 5", "");
    for foe in ["", "b = 'Weak'"] {
        let desk = Desk::with(&[("a.toml", &format!("levels = '1-4'{scenario}[[expect]]\nimproves = true\n{foe}"))]);
        desk.run(0, CHECK);
        let ran = desk.run(1, &format!("{CHECK} --set styles.basic.3.strike=-6"));
        says(&ran.out, &["Strong 3 against"]);
        assert!(!ran.out.contains("Strong 4 against"), "{}", ran.out);
    }
}

#[test]
fn drift_is_measured_from_a_result_beside_the_scenario() {
    let desk = Desk::with(&[("in/a.toml", &format!("{BRAWL}[[expect]]\nbaseline = 'old.json'\nmax_drift = 0.01"))]);
    desk.write("in/old.json", &desk.run(0, "solve in/a.toml --json --no-report").out);
    desk.run(0, "check in/a.toml --no-report");
    says(&desk.run(1, "check in/a.toml --no-report --set fighters.Strong.hit_points=9").out, &["below −1 point"]);
}

#[test]
fn a_score_that_rests_on_draws_gets_a_warning() {
    says(
        &expecting("min = 0.01").run(0, &format!("{CHECK} --set defaults.hit_points=9 --set max_rounds=1")).err,
        &["% draws"],
    );
}

#[test]
fn every_output_carries_the_verdict_and_keeps_names_text() {
    let scenario = BRAWL.replace("Weak", r#""<b>|\u001b""#);
    let desk =
        Desk::with(&[("a.toml", &format!("duels = 2000{scenario}[[expect]]\nmin = 0.5\n[[expect]]\nmax = 0.5"))]);
    desk.run(1, "check a.toml --junit ci/j.xml --summary ci/s.md");
    says(&desk.read("ci/j.xml"), &[r#"tests="2""#, r#"failures="1""#, r"&lt;b&gt;|\u{1b} 1 against Strong 5"]);
    says(&desk.read("ci/s.md"), &["1 of 2 expectations fail", r"\<b\>\|", "points below 50%"]);
    desk.run(0, "run a.toml");
    for page in ["a-check/index.html", "a/index.html", "a/report.md"] {
        says(&desk.read(&format!("reports/{page}")), &["1 of 2 expectations fail"]);
    }
}

#[test]
fn no_two_junit_cases_share_a_name() {
    let twice = "name = 'fair'\nmin = 0.0\n[[expect]]\n".repeat(2);
    let desk =
        expecting(&format!("{twice}name = 'fair (2)'\nmin = 0.0\n[[expect]]\na = ['Weak', 'Strong']\nmin = 0.0"));
    desk.write("b.toml", &desk.read("a.toml"));
    desk.run(2, "check a.toml b.toml gone.toml lost.toml --no-report --junit j.xml");
    for tag in ["<testsuite name=\"", "<testcase name=\""] {
        let xml = desk.read("j.xml");
        let names: Vec<&str> = xml.split(tag).skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
        let distinct: std::collections::HashSet<_> = names.iter().collect();
        assert!(names.len() >= 10 && distinct.len() == names.len(), "{names:?}");
    }
}

#[test]
fn the_shipped_gate_holds() {
    let desk = Desk::with(&[("a.toml", include_str!("../../scenarios/gate.toml"))]);
    says(&desk.run(0, CHECK).out, &["All 5 expectations hold"]);
}

#[test]
fn diff_names_what_changed_and_leaves_noise_out() {
    let desk = Desk::with(&[("a.toml", &format!("duels = 4000{BRAWL}Third = {{ style = 'expert' }}"))]);
    let edit = "--set fighters.Third.hit_points=9";
    for (name, flags) in
        [("old", "--seed 1".to_owned()), ("again", "--seed 2".into()), ("new", format!("--seed 3 {edit}"))]
    {
        desk.write(&format!("{name}.json"), &desk.run(0, &format!("run a.toml --json --no-report {flags}")).out);
    }
    says(&desk.run(0, "diff old.json again.json --no-report").out, &["No input changed, and no matchup moved"]);
    let sampled = desk.run(0, "diff old.json new.json --json --out out").json();
    let exact = desk.run(0, &format!("diff a.toml a.toml {edit} --json --no-report")).json();
    assert_eq!(
        sampled["inputs"],
        serde_json::json!([{ "path": "fighters.Third.hit_points", "old": null, "new": "9" }])
    );
    assert_eq!(sampled["inputs"], exact["inputs"]);
    let [sampled, exact] = [&sampled, &exact].map(|diff| diff["matchups"].as_array().unwrap());
    assert_eq!((sampled.len(), exact.len()), (2, 2));
    for moved in sampled {
        let truth = exact.iter().find(|it| it["a"] == moved["a"]).unwrap()["score_a"]["change"].as_f64().unwrap();
        let [low, high] = [0, 1].map(|end| moved["score_a"]["interval"][end].as_f64().unwrap());
        assert!(moved["b"] == "Third" && low < truth && truth < high && high < 0.0, "{moved} {truth}");
    }
    says(&desk.read("out/changes.svg"), &["Third"]);
}

#[test]
fn a_result_of_the_first_format_opens_and_a_broken_one_is_named() {
    let result = include_str!("../formats/result-1.json");
    let newer = result.replacen("\"format\":1", "\"format\":99", 1);
    let desk = Desk::with(&[("old.json", result), ("cut.json", &result[..900]), ("newer.json", &newer)]);
    assert_eq!(desk.run(0, "diff old.json old.json --json --no-report").json()["compared"], 1);
    says(&desk.run(2, "diff old.json cut.json").err, &["cut.json is truncated"]);
    says(&desk.run(2, "diff newer.json old.json").err, &["newer.json is in format 99"]);
}
