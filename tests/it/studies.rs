//! The design studies, on planted faults whose answers are known.

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Expert against a copy of it, with +3 damage planted at level 3.
const PLANTED: &str = r#"
system = "palladium"
levels = "2-4"
duels = 3000
[defaults]
hit_points = 14
sdc = 0
tactic = ["kick", "parry"]
[fighters]
Expert = { style = "expert" }
Copy = { style = "copy" }
[styles.copy]
extends = "expert"
3 = { strike = 2, damage = 3 }
"#;

const BOXER: &str = r#"
system = "blocking-pool"
duels = 400
[defaults]
level = 4
hit_points = 16
feats = ["combat-martial-arts"]
[fighters]
Boxer = { movesets = ["boxing"], tactic = ["punch if safe", "double-jab"] }
Slugger = { tactic = ["haymaker"] }
"#;

struct Folder(TempDir);

impl Folder {
    fn with(scenario: &str) -> Folder {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("s.toml"), scenario).unwrap();
        Folder(folder)
    }

    fn output(&self, command: &str, args: &[&str]) -> Output {
        let mut program = Command::new(env!("CARGO_BIN_EXE_duelsim"));
        program.current_dir(&self.0).args([command, "s.toml"]).args(args).output().unwrap()
    }

    fn text(&self, command: &str, args: &[&str]) -> String {
        let output = self.output(command, args);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, command: &str, args: &[&str]) -> Value {
        serde_json::from_str(&self.text(command, &[args, &["--json", "--no-report"]].concat())).unwrap()
    }

    /// A's exact score in each matchup.
    fn solve(&self, edits: &Value) -> Vec<f64> {
        let args: Vec<&str> = list(edits).iter().flat_map(|edit| ["--set", edit.as_str().unwrap()]).collect();
        list(&self.json("solve", &args)["matchups"]).iter().map(|it| it["score_a"].as_f64().unwrap()).collect()
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }
}

fn list(value: &Value) -> &Vec<Value> {
    value.as_array().unwrap()
}

#[track_caller]
fn find<'a>(items: &'a Value, key: &str, start: &str) -> &'a Value {
    let found = list(items).iter().find(|item| item[key].as_str().unwrap().starts_with(start));
    found.unwrap_or_else(|| panic!("no {key} starts with {start}"))
}

#[track_caller]
fn assert_holds(figure: &Value, truth: f64) {
    let [low, high] = [0, 1].map(|end| figure["interval"][end].as_f64().unwrap());
    assert!(low <= truth && truth <= high, "{truth} is outside {figure}");
}

fn mean(figures: &[f64]) -> f64 {
    figures.iter().sum::<f64>() / figures.len() as f64
}

#[test]
fn worth_ranks_the_planted_row_first_among_the_differences() {
    // Two lesser differences give it something to rank above.
    let decoys = "1 = { attacks = 2, roll = 2, pull = 3 }\n2 = { parry = 4, dodge = 3 }\n";
    let folder = Folder::with(&format!("{PLANTED}{decoys}"));
    let worth = folder.json("worth", &["--fighter", "copy"]);
    let [first, second, third] = &list(&worth["differences"])[..] else { panic!("{}", worth["differences"]) };
    assert_eq!(first["label"], "row 3: +2 strike, +3 damage instead of +2 strike");
    assert_eq!((&first["fighter"], &first["rank"], &first["levels"]), (&json!("Copy"), &json!(1), &json!([3, 4])));
    assert_ne!(second["rank"], 1);
    assert_eq!((&third["exercised"], &third["rank"]), (&json!(false), &Value::Null));
    let [with, without] = [&json!([]), &first["without"]].map(|edits| mean(&folder.solve(edits)[1..]));
    assert_holds(&first["worth"], without - with);
}

#[test]
fn worth_changes_one_side_and_ranks_no_noise() {
    let mirror = PLANTED.replace("\"copy\" }", "\"expert\" }");
    let worth = Folder::with(&mirror).json("worth", &["--fighter", "Copy", "--set", "levels=4"]);
    assert!(find(&worth["items"], "label", "expert 4")["worth"]["interval"][0].as_f64().unwrap() > 0.03);
    assert_eq!(find(&worth["items"], "label", "another +1 dodge")["exercised"], false);
    assert_eq!(worth["differences"], json!([]));
    for item in list(&worth["items"]) {
        let [low, high] = [0, 1].map(|end| item["worth"]["interval"][end].as_f64().unwrap());
        assert_eq!(item["rank"].is_null(), low <= 0.0 && 0.0 <= high, "{item}");
    }
}

#[test]
fn worth_finds_that_reckless_double_jabs_never_provoke() {
    let folder = Folder::with(BOXER);
    let said = folder.text("worth", &["--fighter", "Boxer", "--out", "out"]).replace("\n  ", " ");
    assert!(said.contains("reckless-strike with double-jab adds damage and never provokes"), "{said}");
    let worth: Value = serde_json::from_str(&folder.read("out/result.json")).unwrap();
    let provoked = |label| find(&worth["combinations"], "label", label)["play"]["provoked_a_duel"][1].as_f64().unwrap();
    assert_eq!(provoked("reckless-strike with double-jab"), 0.0);
    assert!(provoked("reckless-strike with punch") > 0.1);
    for feat in ["combat-martial-arts", "adding bounce-back", "adding observant", "adding tough-it", "adding reckless"]
    {
        assert_eq!(find(&worth["items"], "label", feat)["kind"], "feat");
    }
}

#[test]
fn tune_undoes_the_planted_row_in_one_edit() {
    let folder = Folder::with(PLANTED);
    let tune = folder.json("tune", &["--adapt", "1"]);
    assert_eq!((&tune["edits"], &tune["verdict"]), (&json!(["styles.copy.3.damage=0"]), &json!("met")));
    assert_eq!(list(&tune["steps"]).len(), 2);
    assert_eq!(tune["adapted"]["matchups"][0]["by"], "best-play");
    assert_holds(&tune["adapted"]["matchups"][0]["after"], 0.5);
    assert_eq!(folder.read("s.toml"), PLANTED);

    let pasted = PLANTED
        .replace("3 = { strike = 2, damage = 3 }\n", "")
        .replace("[styles.copy]\n", tune["toml"].as_str().unwrap());
    for scores in [folder.solve(&tune["edits"]), Folder::with(&pasted).solve(&json!([]))] {
        assert!(scores.iter().all(|score| (score - 0.5).abs() < 1e-9), "{scores:?}");
    }
}

#[test]
fn tune_prints_the_changed_table_and_saves_the_scenario_but_never_over_a_file() {
    let commented = PLANTED.replace("damage = 3 }", "damage = 3 }  # planted");
    let folder = Folder::with(&commented);
    let args = ["--adapt", "0", "--duels", "2500", "--set", "defaults.sdc=1", "--no-report", "--write", "new.toml"];
    let text = folder.text("tune", &args);
    assert!(text.contains("Hand to Hand: Copy") && text.contains("Was: +2 to strike; +3 to damage."), "{text}");
    let saved = commented.replace("damage = 3", "damage = 0").replace("sdc = 0", "sdc = 1");
    assert_eq!(folder.read("new.toml"), saved);

    for taken in ["new.toml", "s.toml"] {
        assert_eq!(folder.output("tune", &["--no-report", "--write", taken]).status.code(), Some(2));
    }
    assert_eq!([folder.read("new.toml"), folder.read("s.toml")], [saved, commented]);
}

#[test]
fn diff_prints_the_changed_tables_also_against_a_stored_result() {
    let folder = Folder::with(BOXER);
    folder.text("run", &["--out", "old", "--set", "moves.hook.cost=2", "--set", "moves.punch.drain=5"]);
    let text = folder.text("diff", &["old", "--no-report", "--duels", "100"]);
    assert!(text.contains("Common Moves") && text.contains("Move Set: Boxing"), "{text}");
    assert_eq!(text.matches("Was:").count(), 2, "{text}");
}

#[test]
fn tune_keeps_to_what_may_change_and_says_when_that_is_not_enough() {
    let folder = Folder::with(PLANTED);
    let args = ["--may", "styles.*.*.parry", "--keep", "styles.copy", "--edits", "1", "--adapt", "0"];
    let moved = folder.json("tune", &["--may", "styles.copy.3.strike=0..1", "--adapt", "0"]);
    assert_eq!((&moved["edits"], &moved["verdict"]), (&json!(["styles.copy.3.strike=0"]), &json!("not-met")));
    let said = folder.text("tune", &[&args[..], &["--no-report"]].concat());
    assert!(said.contains("The goal is not met") && !said.contains("[styles.copy]"), "{said}");
}

#[test]
fn tune_meets_the_expectations_rather_than_evenness() {
    let expect = "[[expect]]\na = \"Copy\"\nlevels = \"3-4\"\nmin = 0.58\nmax = 0.72\n";
    let folder = Folder::with(&format!("{PLANTED}{expect}"));
    let tune = folder.json("tune", &["--may", "styles.copy.3", "--adapt", "0"]);
    assert_eq!(tune["verdict"], "met");
    let [before, after] = [&json!([]), &tune["edits"]].map(|edits| 1.0 - folder.solve(edits)[1]);
    assert!(before > 0.72 && (0.58..0.72).contains(&after), "{before} {after}");
}

#[test]
fn tune_takes_no_stalemate_for_balance() {
    let folder = Folder::with(&PLANTED.replace("levels = \"2-4\"", "levels = [2]\nmax_rounds = 1"));
    let tune = folder.json("tune", &["--may", "moves", "--edits", "1", "--adapt", "0"]);
    assert_eq!((&tune["steps"][0]["outside"], &tune["steps"][0]["stalemates"]), (&json!(0), &json!(1)));
    assert_eq!(tune["verdict"], "not-met");
}

#[test]
fn levels_finds_the_level_at_which_nothing_was_gained() {
    // Health rises with the level, as it does by default.
    let scenario = PLANTED.replace("hit_points = 14", "pe = 1").replace("3 = { strike = 2, damage = 3 }", "3 = {}");
    let levels = Folder::with(&scenario).json("levels", &["--duels", "10000"]);
    let rungs = list(&levels["fighters"]);
    let dead: Vec<&Value> = rungs.iter().filter(|rung| rung["step"]["verdict"] == "not-exercised").collect();
    let [dead] = dead[..] else { panic!("{dead:?}") };
    assert_eq!((&dead["name"], &dead["level"]), (&json!("Copy"), &json!(3)));
    assert!(dead["step"]["gain_with_health"]["interval"][0].as_f64().unwrap() > 0.1);
    assert_eq!(rungs[1]["step"]["verdict"], "gain");
    assert!((2.0..3.0).contains(&dead["equivalent"]["value"].as_f64().unwrap()), "{dead}");
}

#[test]
fn levels_holds_health_equal_whichever_key_grows_with_the_level() {
    let scenario = "system = 'palladium'
levels = [4, 5]
duels = 2000
styles.flat = { 1 = { attacks = 2 } }
defaults = { style = 'flat', weapon = { damage = '2D6 M.D.' } }
fighters.Sturdy = { sdc = '10 * level', pe = 'level' }
fighters.Rolled = { hit_points = '(level)d4', sdc = '1D4' }
fighters.Monster = { mdc = '5 * level' }";
    let levels = Folder::with(scenario).json("levels", &[]);
    let steps = Vec::from_iter(list(&levels["fighters"]).iter().map(|it| &it["step"]).filter(|it| !it.is_null()));
    assert_eq!(Vec::from_iter(steps.iter().map(|step| &step["verdict"])), ["not-exercised"; 3]);
    assert!(steps[2]["gain_with_health"]["interval"][0].as_f64().unwrap() > 0.0);

    // Toughness adds more than all the health that he had at the level before.
    let tough = "system = 'blocking-pool'
levels = [1, 10]
duels = 2000
defaults = { hit_points = '1d4', feats = ['toughness'], bab = 1, defense_bonus = 1, fortitude = 1 }
fighters = { A = {}, B = {} }";
    assert_eq!(Folder::with(tough).json("levels", &[])["fighters"][1]["step"]["verdict"], "not-exercised");
}

#[test]
fn worth_leaves_his_skills_alone_and_values_a_weapon_apart_from_what_needs_it() {
    let scenario = "system = 'blocking-pool'
duels = 8000
defaults = { hit_points = 8 }
movesets.zen = { house_rules = ['keen'] }
rules.keen.modify = [{ attack = 'me.spot' }]
fighters.A = { feats = ['combat-martial-arts', 'weapon-focus'], movesets = ['zen'], weapon = 'longsword' }
fighters.B = { weapon = 'longsword' }";
    let items = &Folder::with(scenario).json("worth", &["--fighter", "A"])["items"];
    assert_holds(&find(items, "label", "zen")["worth"], 0.0);
    assert_eq!(find(items, "label", "adding observant")["label"], "adding observant-recovery, on top of spot 4");
    assert!(find(items, "label", "weapon, apart from weapon-focus")["worth"]["interval"][0].as_f64().unwrap() > 0.0);
}

#[test]
fn the_studies_read_a_style_and_a_training_as_the_reader_does() {
    let scenario = "system = 'palladium'
levels = 2
duels = 300
defaults = { hit_points = 8, sdc = 0 }
styles.plain = { 1 = { attacks = 2 }, 2 = { critical = 12 } }
styles.odd = { extends = 'plain', trained = false, on_learning = { sdc = 9 }, 2 = { critical = '12-20' } }
fighters = { A = { style = 'odd', training = ['boxing'] }, B = { style = 'plain', training = ['boxing'] } }";
    let folder = Folder::with(scenario);
    let worth = folder.json("worth", &["--fighter", "A"]);
    assert_eq!(find(&worth["items"], "label", "boxing")["exercised"], true);
    let [learning, trained] = ["on_learning: sdc 9 instead of nothing", "trained: false instead of true"]
        .map(|label| find(&worth["differences"], "label", label)["worth"]["value"].as_f64().unwrap());
    assert!(learning > 0.0 && trained < 0.0 && list(&worth["differences"]).len() == 2, "{}", worth["differences"]);
    let tune = folder.text(
        "tune",
        &[
            "--may",
            "styles.odd.2.critical",
            "--set",
            "styles.plain.2.critical=15",
            "--set",
            "styles.odd.trained=true",
            "--set",
            "styles.odd.on_learning=none",
            "--set",
            "defaults.sdc=30",
            "--duels",
            "20000",
            "--no-report",
        ],
    );
    assert!(tune.contains("critical on 12-20 becomes critical on 1"), "{tune}");
}

#[test]
fn levels_finds_a_crossover_and_a_spike() {
    let scenario = format!("{}2 = {{}}\n", PLANTED.replace("damage = 3", "damage = 9").replace("2-4", "1-4"));
    let levels = Folder::with(&scenario).json("levels", &[]);
    let [crossover] = &list(&levels["crossovers"])[..] else { panic!("{}", levels["crossovers"]) };
    assert_eq!((&crossover["leader"], &crossover["level"]), (&json!("Copy"), &json!(3)));
    assert_eq!(levels["fighters"][6]["step"]["verdict"], "spike");
}

#[test]
fn a_sweep_breaks_even_where_the_copy_is_a_copy() {
    let folder = Folder::with(PLANTED);
    let sweep = folder.json("sweep", &["styles.copy.3.damage=-2..3"]);
    assert_eq!((&sweep["fighter"], &sweep["unchanged"]), (&json!("Copy"), &json!(1)));
    assert_eq!(list(&sweep["curves"][0]["break_evens"][0]).len(), 1);
    assert_holds(&sweep["curves"][0]["break_evens"][0][0], 0.0);
    assert_eq!(sweep["points"][5]["is_current"], true);
    assert_holds(&sweep["curves"][0]["scores"][3], 1.0 - mean(&folder.solve(&sweep["points"][3]["edits"])[1..]));
}

#[test]
fn a_sweep_of_two_paths_is_the_same_on_any_threads() {
    let folder = Folder::with(BOXER);
    let ranges = ["moves.haymaker.cost=0,4", "moves.haymaker.damage=1..3"];
    let [one, two] = ["1", "2"].map(|threads| folder.json("sweep", &[&ranges[..], &["--threads", threads]].concat()));
    assert_eq!(one, two);
    assert_eq!(one["points"][1]["edits"], json!(["moves.haymaker.cost=0", "moves.haymaker.damage=2"]));
}

#[test]
fn rulings_finds_the_reading_that_reverses_a_result() {
    let rows = "3 = { strike = 2, knockout = 19 }\n2 = {}";
    let scenario = PLANTED.replace("3 = { strike = 2, damage = 3 }", rows).replace("\"kick\"", "\"knockout\"");
    let folder = Folder::with(&scenario.replace("2-4", "3").replace("= 14", "= 30"));
    let rulings = folder.json("rulings", &[]);
    let flip = find(&rulings["flips"], "ruling", "knockout");
    assert_holds(&flip["reversals"][0]["after"], folder.solve(&flip["edits"])[0]);
    assert_eq!((&flip["overtakes"], &rulings["robust"]), (&json!([["Expert", "Copy"]]), &json!(0)));
    assert_eq!(find(&rulings["flips"], "ruling", "equal_to_ar")["exercised"], false);
}

#[test]
fn every_study_writes_a_page_in_which_names_stay_text() {
    let pool = format!("levels = \"1-2\"\n{}", BOXER.replace("level = 4\n", "").replace("Boxer =", "\"<b>\\u001b\" ="));
    let folder = Folder::with(&pool);
    let studies: [(&str, &[&str]); 5] = [
        ("sweep", &["moves.haymaker.cost=0..1"]),
        ("levels", &[]),
        ("worth", &["--set", "levels=1"]),
        ("rulings", &[]),
        ("tune", &["--edits", "1", "--may", "moves.haymaker", "--adapt", "0"]),
    ];
    for (study, args) in studies {
        let said = folder.text(study, &[args, &["--out", study, "--duels", "200"]].concat());
        let page = folder.read(&format!("{study}/index.html"));
        assert!(page.contains("<svg") && page.contains("&lt;b&gt;") && !page.contains("<b>"), "{study}");
        assert!(page.contains(&format!("duelsim {study} s.toml")) && !(said + &page).contains('\u{1b}'), "{study}");
    }
}

#[test]
fn bad_requests_are_refused_with_a_remedy() {
    let folder = Folder::with(PLANTED);
    let cases: [(&str, &[&str], &str); 10] = [
        ("sweep", &["styles.copy.3.damage"], "a path and its values"),
        ("sweep", &["styles.copy.3.damage=5..1"], "no rising range"),
        ("sweep", &["styles.copy.3.damage=0..9999999999"], "2 to 101 values"),
        ("sweep", &["styles.copy.3.damge=0..1"], "did you mean `damage`"),
        ("sweep", &["styles.copy.9.damage=0..1"], "change no matchup"),
        ("sweep", &["levels=[\"1\", \"1-2\"]"], "who meets whom"),
        ("worth", &["--fighter", "Cop"], "did you mean `Copy`"),
        ("levels", &["--against", "Exprt"], "did you mean `Expert`"),
        ("tune", &["--may", "styles.kopy"], "allows no edit"),
        ("tune", &["--keep", "styles.kopy"], "check its spelling"),
    ];
    for (study, args, remedy) in cases {
        let output = folder.output(study, args);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(remedy), "{args:?}: {said}");
    }
}
