//! Goals about play, and advice that says how far it rests on the tactics.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::desk::{Desk, says};

/// Any hook that lands ends the duel.
const POOL: &str = r#"
system = "blocking-pool"
duels = 4000
rulings = { pool_floor = -2 }
[defaults]
feats = ["combat-martial-arts"]
hit_points = 3
[fighters]
Mixer = { tactic = [{ mix = { hook = 3, jab = 1 } }] }
Jabber = { tactic = ["jab"] }
"#;

/// Lax is the stronger, but never parries.
const LAX: &str = r#"
system = "palladium"
duels = 4000
[defaults]
style = "basic"
level = 3
hit_points = 6
sdc = 0
[fighters]
Lax = { tactic = ["kick", "no-defence"], bonus = { strike = 1, parry = 2 } }
Keen = { tactic = ["kick", "parry", "roll"] }
"#;

/// The terminal's sentences, each on one line.
fn told(desk: &Desk, arguments: &str) -> String {
    desk.run(0, arguments).out.replace("\n  ", " ")
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn with_expectation(scenario: &str, keys: &str) -> Desk {
    Desk::with(&[("a.toml", &format!("{scenario}[[expect]]\n{}", keys.replace("; ", "\n")))])
}

fn findings(desk: &Desk, status: i32, flags: &str) -> Vec<Value> {
    let checked = desk.run(status, format!("check a.toml --json --no-report {flags}").trim()).json();
    checked["expectations"][0]["matchups"].as_array().unwrap().clone()
}

#[test]
fn a_first_turn_kill_is_a_share_of_the_duels_that_he_begins() {
    // Against a flat-footed Defense of 11, his hook hits on 8 or more, and always kills.
    let desk = with_expectation(POOL, "metric = 'first_turn_kill'; max = 0.1");
    let exact = findings(&desk, 1, "--set fighters.Mixer.tactic=['hook']");
    assert_eq!((exact.len(), &exact[0]["a"], &exact[1]["a"]), (2, &json!("Mixer"), &json!("Jabber")));
    assert!((number(&exact[0]["figure"]) - 0.65).abs() < 1e-9, "{}", exact[0]);
    let sampled = &findings(&desk, 1, "--set fighters.Mixer.tactic=['hook'] --sample")[0];
    assert!(number(&sampled["interval"][0]) < 0.65 && 0.65 < number(&sampled["interval"][1]), "{sampled}");
}

#[test]
fn use_is_judged_for_one_move_or_for_each() {
    let desk = with_expectation(POOL, "a = 'Mixer'; metric = 'use'; move = 'Cross-slash'; min = 0.7; max = 0.8");
    assert!((number(&findings(&desk, 0, "")[0]["figure"]) - 0.75).abs() < 1e-9);
    assert_eq!(findings(&desk, 0, "--sample")[0]["move"], "hook");
    says(&told(&desk, "solve a.toml --no-report"), &["The expectation holds. Mixer's use of hook is from 70% to 80%"]);

    let desk = with_expectation(POOL, "a = 'Mixer'; metric = 'use'; min = 0.01");
    let each = findings(&desk, 1, "--junit a.xml");
    let passing: Vec<&Value> = each.iter().filter(|it| it["verdict"] == "pass").map(|it| &it["move"]).collect();
    assert_eq!((each.len(), passing.len()), (8, 2));
    assert!(passing.contains(&&json!("jab")) && passing.contains(&&json!("hook")));
    says(&desk.read("a.xml"), &["Mixer 1 against Jabber 1, haymaker"]);
}

#[test]
fn a_reaction_is_none_of_his_moves() {
    let desk = with_expectation(LAX, "a = 'Keen'; metric = 'use'; move = 'kick'; min = 0.999");
    assert_eq!(findings(&desk, 0, "")[0]["figure"], 1.0);
    says(&told(&desk, "solve a.toml --no-report"), &["The expectation holds"]);
}

#[test]
fn a_loss_is_what_adapting_would_gain() {
    let desk = with_expectation(LAX, "a = 'Lax'; metric = 'loss'; max = 0.03");
    let score = |flags: &str| {
        number(&desk.run(0, &format!("solve a.toml --json --no-report{flags}")).json()["matchups"][0]["score_a"])
    };
    let gain = score(" --set fighters.Lax.tactic=adaptive") - score("");
    assert!(gain > 0.2 && (number(&findings(&desk, 1, "")[0]["figure"]) - gain).abs() < 1e-9);
    assert_eq!(findings(&desk, 0, "--sample --set fighters.Lax.tactic=adaptive")[0]["figure"], 0.0);
    says(&desk.run(1, "check a.toml --no-report").out, &["is at most 3 points", "points above 3 points"]);

    let field = with_expectation(
        &format!("{LAX}Twin = {{ extends = 'Keen' }}\n"),
        "a = 'Lax'; metric = 'loss'; field = true; min = 0",
    );
    assert!((number(&findings(&field, 0, "")[0]["figure"]) - gain).abs() < 1e-9);
}

#[test]
fn a_metric_of_play_refuses_what_it_cannot_mean() {
    for (keys, message) in [
        ("metric = 'use'; move = 'hoook'; min = 0.1", "did you mean `hook`"),
        ("metric = 'use'; move = 'stand'; min = 0.1", "`stand` is no attack"),
        ("move = 'hook'; min = 0.1", "add `metric = \"use\"`"),
        ("metric = 'loss'; improves = true", "`improves` does not go with `loss`"),
        ("metric = 'first_turn_kill'; baseline = 'b.json'; max_drift = 0.1", "`baseline` does not go with"),
    ] {
        says(&with_expectation(POOL, keys).run(2, "check a.toml --no-report").err, &[message, "a.toml:"]);
    }
    let lacking = with_expectation(POOL, "metric = 'use'; move = 'punch'; max = 0.1");
    says(&lacking.run(0, "check a.toml --no-report").err, &["nobody whom this selects has `punch`"]);
}

#[test]
fn a_sweep_follows_a_metric_of_play() {
    let desk = Desk::with(&[("a.toml", POOL)]);
    let sweep =
        "sweep a.toml moves.hook.attack=-20,20 --fighter Mixer --set fighters.Mixer.tactic=['hook'] --no-report";
    let kills = desk.run(0, &format!("{sweep} --metric first_turn_kill --json")).json();
    for (figure, truth) in kills["trends"][0]["figures"].as_array().unwrap().iter().zip([0.05, 0.95]) {
        assert!(number(&figure["interval"][0]) <= truth && truth <= number(&figure["interval"][1]), "{figure}");
    }
    let losses = &desk.run(0, &format!("{sweep} --metric loss --json")).json()["trends"][0]["figures"];
    assert!(number(&losses[0]["value"]) > 0.3 && number(&losses[1]["value"]) < 0.05, "{losses}");
    says(&told(&desk, &format!("{sweep} --metric use")), &["Mixer's use of each move", "Never used:", "haymaker"]);
    says(&desk.run(2, &format!("{sweep} --metric win --move hook")).err, &["add `--metric use`"]);
}

#[test]
fn tune_meets_a_goal_about_play_and_leads_with_it() {
    let desk = with_expectation(POOL, "name = 'No sudden deaths'; metric = 'first_turn_kill'; max = 0.1");
    let tune = "tune a.toml --may defaults.hit_points=2,4,12 --adapt 0 --no-report";
    let ran = desk.run(0, tune);
    assert!(
        ran.out.find("No sudden deaths") < ran.out.find("Paste these") && !ran.out.contains("from 50%"),
        "{}",
        ran.out
    );
    says(&ran.out, &["hit_points = 12", "The goal is met with 1 edit, for these scripts."]);
    says(&ran.err, &["best so far, with 0 of 2 outside the bounds: defaults.hit_points=12"]);
}

#[test]
fn a_report_and_a_duel_say_where_a_list_costs_much() {
    let desk = Desk::with(&[("a.toml", LAX)]);
    let phrases =
        ["Tactics matter here", "Lax 3 against Keen 3", "reverses the winner", "--set fighters.Lax.tactic=adaptive"];
    let one = told(&desk, "run a.toml --threads 1 --out one");
    assert_eq!(one, told(&desk, "run a.toml --threads 3 --out three"));
    assert!(desk.files("one") == desk.files("three"));
    for text in
        [one, desk.read("one/index.html"), told(&desk, "solve a.toml"), told(&desk, "duel Lax Keen --in a.toml")]
    {
        says(&text, &phrases);
    }
    for quiet in ["run a.toml --set fighters.Lax.tactic=adaptive", "run a.toml --no-report"] {
        assert!(!told(&desk, quiet).contains("Tactics matter"), "{quiet}");
    }
    desk.run(0, "run a.toml --shard 1/2 --out shards");
    desk.run(0, "run a.toml --shard 2/2 --out shards");
    desk.run(0, "merge shards --out merged");
    assert!(desk.files("merged") == desk.files("one"));
}

#[test]
fn standard_is_never_the_worse_for_a_knockout_or_a_good_dodge() {
    let desk = Desk::with(&[(
        "a.toml",
        "system = 'palladium'\nrulings.knockout = 'stuns'\n[defaults]\nhit_points = 20\nsdc = 0\nlevel = 11\n[fighters]\n\
         A.style = 'expert'\nB.style = 'basic'",
    )]);
    let score = |flags: &str| {
        number(&desk.run(0, &format!("solve a.toml --json --no-report{flags}")).json()["matchups"][0]["score_a"])
    };
    let weak = " --set defaults.hit_points=40";
    assert!(score(weak) >= score(&format!("{weak} --set styles.expert.11.knockout=none")) - 1e-9);
    let shot = " --set fighters.B.weapon={damage='2D6',kind='ranged'} --set fighters.A.bonus.dodge";
    assert!(score(&format!("{shot}=8")) >= score(&format!("{shot}=-10")) - 1e-9);
}

#[test]
fn a_study_says_what_adapting_does_to_its_largest_change() {
    // Lax's list rolls with every blow, which is ruinous once that costs an attack. Nobody who adapts would.
    let desk = Desk::with(&[(
        "a.toml",
        &LAX.replace("\"no-defence\"", "\"parry\", \"roll\"").replace("\"parry\", \"roll\"] }", "\"parry\"] }"),
    )]);
    let caveat = "hold only for these scripts";
    says(
        &told(&desk, "rulings a.toml --no-report"),
        &["Once both sides adapt, roll_costs_attack = true moves Lax 3", caveat],
    );
    let sweep = "sweep a.toml rulings.roll_costs_attack=false,true --no-report";
    says(&told(&desk, sweep), &["Once both sides adapt", "--set fighters.Keen.tactic=adaptive"]);
    let adaptive = " --set fighters.Lax.tactic=adaptive --set fighters.Keen.tactic=adaptive";
    assert!(!told(&desk, &format!("{sweep}{adaptive}")).contains(caveat));
}

#[test]
fn a_sweep_that_changes_no_duel_says_so() {
    let desk = Desk::with(&[("a.toml", POOL)]);
    let said = told(&desk, "sweep a.toml moves.haymaker.cost=7,20,100 --no-report");
    assert!(said.contains("These values change nothing") && !said.contains("noise"), "{said}");
}

#[test]
fn worth_uses_a_feat_that_it_adds() {
    let desk = Desk::with(&[("a.toml", &POOL.replace("hit_points = 3", "hit_points = 9"))]);
    let worth = desk
        .run(0, "worth a.toml --fighter Mixer --duels 500 --set fighters.Jabber.tactic=['hook'] --json --no-report")
        .json();
    for (feat, action) in
        [("bounce-back", "bounce-back"), ("observant-recovery", "observe"), ("tough-it-out", "tough-it-out")]
    {
        let is_it = |item: &&Value| item["label"].as_str().unwrap().starts_with(&format!("adding {feat}"));
        let item = worth["items"].as_array().unwrap().iter().find(is_it).unwrap();
        assert!(item["exercised"] == true && item["entry"].as_str().unwrap().starts_with(action), "{item}");
    }
}

#[test]
fn worth_keeps_a_feat_of_ones_own_while_its_prerequisites_hold() {
    let scenario = "system = 'blocking-pool'
defaults = { hit_points = 6, feats = ['combat-martial-arts'] }
feats.calm = { house_rules = ['momentum'], needs = ['martial-arts-specialization'] }
feats.serene = { house_rules = ['breather'], needs = ['Calm', 'toughness'] }
fighters.A = { feats = ['combat-martial-arts', 'calm'], movesets = ['boxing'] }
fighters.B = {}";
    let worth = Desk::with(&[("a.toml", scenario)]).run(0, "worth a.toml --fighter A --duels 200 --json --no-report");
    let worth = worth.json();
    let labels = Vec::from_iter(worth["items"].as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()));
    for label in ["calm", "adding toughness", "adding serene, on top of toughness", "boxing, apart from calm"] {
        assert!(labels.contains(&label), "{label} is not among {labels:?}");
    }
}

#[test]
fn tune_sees_that_only_a_script_pays_for_its_edit() {
    let scenario = POOL.replace("{ mix = { hook = 3, jab = 1 } }", "'jab'").replace("[\"jab\"]", "['hook']");
    let desk = with_expectation(&scenario, "a = 'Mixer'; min = 0.6");
    let tune = "tune a.toml --may moves.hook.attack=0,-20 --no-report";
    says(&told(&desk, tune), &["With foes who adapt", "the goal is met only for these scripts"]);
    let record = desk.run(0, &format!("{tune} --json")).json();
    assert_eq!((&record["only_for_scripts"], &record["adapted"]["verdict"]), (&json!(true), &json!("not-met")));
}

#[test]
fn a_leader_by_the_mean_is_not_said_to_beat_all() {
    // Brute cannot be hurt by a jab, and so crushes those who only jab.
    let scenario = "system = 'blocking-pool'\nduels = 4000\n\
        rules.hide.when = [{ on = 'hurt', if = 'move == jab', do = 'damage = 0' }]\n\
        [defaults]\nfeats = ['combat-martial-arts']\nhit_points = 4\ntactic = ['jab']\n[fighters]\n\
        Brute = { house_rules = ['hide'], tactic = ['hook'], bab = 0 }\nHooker = { tactic = ['hook'], bab = 4 }\nA = {}\nB = {}";
    let desk = Desk::with(&[("a.toml", scenario)]);
    says(&told(&desk, "run a.toml --no-report"), &["Brute has the best mean", "but loses to Hooker."]);
}

#[test]
fn a_feat_that_is_never_used_is_marked() {
    let scenario = "system = 'blocking-pool'\nduels = 200\nlevels = [5, 6]\nmatchups = [['Spotter', 'Plain'], ['Plain', 'Plain']]\n\
        [defaults]\nfeats = ['combat-martial-arts']\n[fighters]\nPlain = {}\n\
        Spotter = { feats = ['combat-martial-arts', 'observant-recovery'], spot = 5, tactic = ['observe if me.level < 6', 'hook'] }";
    let said = told(&Desk::with(&[("a.toml", scenario)]), "run a.toml --no-report");
    says(&said, &["the scores say nothing of its worth: Spotter's observe at level 6."]);
}

#[test]
fn advice_keeps_stand_and_mends_the_largest_loss() {
    let desk = Desk::with(&[("a.toml", POOL)]);
    let advice = desk
        .run(
            0,
            "advise a.toml --fighter Jabber --set fighters.Jabber.tactic=['tackle'] --solve-up-to 0 --json --no-report",
        )
        .json();
    let advice = &advice["fighters"][0];
    assert_eq!(advice["list"][0], "stand");
    assert!(number(&advice["adaptive_loss"]["value"]) > 0.05, "{advice}");
    assert!(
        number(&advice["adaptive_list_loss"]["value"]) < 0.04 && advice["mistakes"][0]["chosen"] == "tackle",
        "{advice}"
    );
}

/// The copy's one fault is a whole level that Plain lacks.
const TABLE: &str = r#"
system = "palladium"
levels = "3"
duels = 3000
[defaults]
hit_points = 10
sdc = 0
tactic = ["punch", "parry"]
[fighters]
Plain = { style = "plain" }
Copy = { style = "copy" }
[styles]
plain = { 1 = { attacks = 2 } }
copy = { 1 = { attacks = 2 }, 3 = { damage = 1 } }
"#;

#[test]
fn tune_empties_no_level_unless_it_may() {
    let desk = Desk::with(&[("a.toml", TABLE)]);
    let edits = |flags: &str| {
        desk.run(0, &format!("tune a.toml --may styles.copy.3.damage --adapt 0 --json --no-report{flags}")).json()["edits"].clone()
    };
    assert_eq!([edits(""), edits(" --may-empty")], [json!([]), json!(["styles.copy.3.damage=0"])]);
}

#[test]
fn tune_holds_its_goal_in_a_variant_too() {
    let desk = Desk::with(&[("a.toml", &TABLE.replace("3 = { damage = 1 }", "3 = { pull = 1 }"))]);
    let tune = "tune a.toml --may fighters.Plain.bonus.damage=0,1 --adapt 0 --json --no-report";
    assert_eq!(desk.run(0, tune).json()["verdict"], "met");
    let both = desk.run(0, &format!("{tune} --also fighters.Copy.ps=20;defaults.sdc=1")).json();
    assert_eq!((&both["verdict"], &both["steps"][0]["bounded"]), (&json!("not-met"), &json!(2)));
    assert_eq!(both["matchups"][1]["variant"], "fighters.Copy.ps=20; defaults.sdc=1");
}

#[test]
fn tune_says_when_its_time_ran_out() {
    let tuned = Desk::with(&[("a.toml", TABLE)]).run(0, "tune a.toml --time-limit 0 --json --no-report").json();
    assert_eq!(
        (&tuned["stopped"], &tuned["verdict"], &tuned["edits"]),
        (&json!("time-limit"), &json!("not-met"), &json!([]))
    );
}

#[cfg(unix)]
#[test]
fn an_interrupted_tune_keeps_its_best_so_far() {
    // No edit can meet this goal, and many come nearer to it, which leaves time to interrupt.
    let desk =
        with_expectation(&TABLE.replace("hit_points = 10", "hit_points = 100"), "metric = 'mean_rounds'; max = 1");
    let mut command =
        desk.command("tune a.toml --may styles.copy --edits 20 --duels 300 --json --no-report --write new.toml");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().starts_with("best so far")));
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let tuned: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &tuned["stopped"]), (Some(130), &json!("interrupt")));
    assert!(tuned["edits"][0].is_string() && desk.read("new.toml") != desk.read("a.toml"));
}
