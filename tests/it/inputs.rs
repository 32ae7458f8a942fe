//! Files and flags as people give them to the program.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const SCENARIO: &str = "# Équipe
system = \"palladium\"
duels = 300
[defaults]
sdc = 0
[fighters.\"Équipe ½\"]
style = \"basic\"
[fighters.Expert]
style = \"expert\"
level = 3
";

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text.as_bytes()));
        folder
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Standard output and standard error of a command that must end with this status.
    fn expect(&self, status: i32, args: &[&str]) -> (String, String) {
        let output = Command::new(env!("CARGO_BIN_EXE_duelsim")).current_dir(&self.0).args(args).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{args:?}: {err}");
        (out, err)
    }

    fn result(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.expect(0, &[args, &["--json", "--no-report"]].concat()).0).unwrap()
    }

    fn refusal(&self, file: &str) -> String {
        self.expect(2, &["run", file, "--no-report"]).1
    }
}

#[test]
fn any_editors_encoding_gives_the_same_result() {
    let folder = Folder::with(&[("a.toml", SCENARIO)]);
    let clean = folder.result(&["run", "a.toml"]);
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let (marked, windows) = (format!("\u{feff}{SCENARIO}"), SCENARIO.replace('\n', "\r\n"));
    for bytes in [
        marked.clone().into_bytes(),
        windows.clone().into_bytes(),
        SCENARIO.replace('\n', "\r").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&windows, u16::to_le_bytes),
        windows.chars().map(|letter| letter as u8).collect(),
    ] {
        folder.write("a.toml", &bytes);
        assert_eq!(folder.result(&["run", "a.toml"]), clean);
    }
}

#[test]
fn what_is_no_scenario_is_named() {
    let folder = Folder::with(&[("a.toml", SCENARIO), ("empty.toml", ""), ("zip.toml", "PK\u{3}\u{4}\0\0")]);
    folder.write("result.json", folder.result(&["run", "a.toml"]).to_string().as_bytes());
    folder.write("big.toml", &vec![b'#'; (1 << 20) + 1]);
    for (file, cause) in [
        ("empty.toml", "is empty"),
        ("zip.toml", "not a text file"),
        ("result.json", "is a JSON result"),
        ("big.toml", "too large"),
        ("missing.toml", "cannot read"),
    ] {
        let message = folder.refusal(file);
        assert!(message.contains(file) && message.contains(cause), "{message}");
    }
    assert!(folder.expect(2, &["duel", "basic", "basic", "--in", "."]).1.contains("is a folder"));
}

#[test]
fn counts_are_read_as_typed_and_refused_by_their_flag() {
    let folder = Folder::with(&[("a.toml", SCENARIO)]);
    for count in ["1e3", "1,000", "1k"] {
        assert_eq!(folder.result(&["run", "a.toml", "--duels", count])["matchups"][0]["duels"], 1000);
    }
    for (flag, value) in
        [("--duels", "0"), ("--duels", "1e13"), ("--duels", "1,5"), ("--seed", "-1"), ("--threads", "0")]
    {
        let message = folder.expect(2, &["run", "a.toml", flag, value]).1;
        assert!(message.contains(flag) && !message.contains("--set"), "{message}");
    }
}

#[test]
fn a_report_gives_the_command_that_repeats_it() {
    let folder = Folder::with(&[("my game.toml", SCENARIO)]);
    let file = folder.0.path().canonicalize().unwrap().join("my game.toml");
    folder.expect(0, &["run", file.to_str().unwrap(), "--threads", "1", "--seed", "2", "--set", "defaults.ps=18"]);
    folder.expect(0, &["run", "my game.toml", "--set", "defaults.ps=18", "--seed=2", "--out", "again"]);
    let made: Vec<_> =
        fs::read_dir(folder.0.path().join("reports")).unwrap().map(|it| it.unwrap().file_name()).collect();
    let made = made.iter().map(|name| name.to_str().unwrap()).find(|name| name.starts_with("my game-defaults-ps-18-"));
    let page = folder.read(&format!("reports/{}/report.md", made.unwrap()));
    assert!(page.contains("duelsim run 'my game.toml' --seed 2 --set defaults.ps=18\n"));
    assert_eq!(page, folder.read("again/report.md"));
}

#[test]
fn included_content_plays_as_if_it_were_written_in_place() {
    let (style, patch) = ("[styles.street]\n1 = { attacks = 2, moves = ['knee'] }\n", "2 = { strike = 2 }\n");
    let rest = "[moves.knee]\ndamage = '2D6'\n[tactics]\nstandard = ['knee', 'parry']\n";
    let scenario = SCENARIO.replace("\"expert\"", "\"street\"");
    let folder = Folder::with(&[
        ("whole/a.toml", &format!("{scenario}{style}{patch}{rest}")),
        (
            "game/a.toml",
            &format!(
                "include = ['../rules/style.toml', '../rules/more/rest.toml']\n{scenario}[styles.street]\n{patch}"
            ),
        ),
        ("rules/style.toml", &format!("include = 'more/rest.toml'\n{style}")),
        ("rules/more/rest.toml", rest),
    ]);
    let [whole, included] = ["whole/a.toml", "game/a.toml"].map(|file| folder.result(&["run", file]));
    assert_eq!((&included["matchups"], &included["inputs"]), (&whole["matchups"], &whole["inputs"]));
    assert_eq!(included["inputs"]["moves.knee.damage"], "\"2D6\"");
}

#[test]
fn a_fault_in_an_include_is_shown_in_its_own_file() {
    let top = format!("include = ['rules/b.toml', 'rules/c.toml']\n{SCENARIO}");
    let folder = Folder::with(&[("a.toml", &top), ("rules/c.toml", "[moves.knee]\ndamage = 3")]);
    for depth in 0..10 {
        folder.write(&format!("rules/{depth}.toml"), format!("include = '{}.toml'", depth + 1).as_bytes());
    }
    for (text, place, cause) in [
        ("\n[moves.elbow]\ndamage = '0D6'", "b.toml:3", "rolls nothing"),
        ("include = '../a.toml'", "b.toml:1", "cycle"),
        ("include = './b.toml'", "b.toml:1", "cycle"),
        ("include = 'gone.toml'", "b.toml:1", "cannot include"),
        ("include = '.'", "b.toml:1", "no plain file"),
        ("include = '0.toml'", "6.toml:1", "nest too deeply"),
        ("system = 'blocking-pool'", "b.toml:1", "a file of that system"),
        ("[fighters.C]\nstyle = 'basic'", "b.toml:1", "belongs in the scenario"),
        ("[moves.knee]\ndamage = 4", "c.toml:1", "also defined at b.toml:1"),
    ] {
        folder.write("rules/b.toml", text.as_bytes());
        let message = folder.refusal("a.toml");
        assert!(message.contains(place) && message.contains(cause), "{message}");
    }
}

#[test]
fn degenerate_duels_end() {
    let palladium = "system = 'palladium'\nmax_rounds = 5\n[fighters]\nA = {}\nB = {}\n[defaults]\nstyle = 'basic'\n";
    let pool = "system = 'blocking-pool'\nmax_rounds = 5\n[fighters]\nA = {}\nB = {}\n[defaults]\n";
    for (start, keys, draws) in [
        (palladium, "bonus = { attacks = -9 }", true),
        (palladium, "bonus = { damage = -1000 }", true),
        (pool, "tactic = ['pass']", true),
        (pool, "feats = ['power-attack']\ntactic = ['power-attack', 'disengage', 'rest']", true),
        (pool, "dex = 20\nhit_points = 6\nfeats = ['combat-reflexes']\ntactic = ['hook']", false),
    ] {
        let folder = Folder::with(&[("a.toml", &format!("{start}{keys}"))]);
        for command in ["run", "solve"] {
            let draw = folder.result(&[command, "a.toml", "--duels", "200"])["matchups"][0]["draw"].as_f64().unwrap();
            assert_eq!(draw == 1.0, draws, "{keys}: {draw}");
        }
    }
}

#[test]
fn names_stay_text_in_errors_and_narrations() {
    let hostile = SCENARIO.replace("Équipe ½", "a:\\u001b[2J\\u202e");
    let folder = Folder::with(&[("a.toml", &hostile), ("raw.toml", "system = \u{1b}[2J")]);
    let name = "a:\u{1b}[2J\u{202e}";
    for (status, args) in [
        (0, &["duel", name, "Expert", "--in", "a.toml"][..]),
        (0, &["duel", &format!("{name}:2"), "Expert", "--in", "a.toml", "--narrate"]),
        (2, &["duel", "nobody", "Expert", "--in", "a.toml"]),
        (2, &["run", "a.toml", "--set", &format!("{name}=1")]),
        (2, &["run", name]),
        (2, &["run", "raw.toml"]),
    ] {
        let (out, err) = folder.expect(status, args);
        let shown = out + &err;
        assert!(shown.contains("[2J") && !shown.contains(['\u{1b}', '\u{202e}']), "{args:?}: {shown}");
    }
}

#[test]
fn duel_gives_the_odds_of_solve_and_one_story_a_seed() {
    let folder = Folder::with(&[("a.toml", SCENARIO)]);
    let win = folder.result(&["solve", "a.toml"])["matchups"][0]["win_a"].as_f64().unwrap();
    let table = folder.expect(0, &["duel", "basic", "expert:3", "--set", "defaults.sdc=0"]).0;
    assert!(table.contains(&format!("{:.2}%", win * 100.0)) && table.contains("Exact"), "{win}: {table}");
    let json = folder.expect(0, &["duel", "Équipe ½", "Expert", "--in", "a.toml", "--json", "--duels", "1M"]).0;
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["matchups"][0]["win_a"], win);

    let story = |seed: &str| folder.expect(0, &["duel", "boxer:3", "slugger:3", "--narrate", "--seed", seed]).0;
    assert!(story("1") == story("1") && story("1").lines().skip(1).ne(story("2").lines().skip(1)));
    assert!(story("1").contains("pool") && story("1").contains(" wins by "));
}

#[test]
fn init_writes_starters_that_run_and_overwrites_nothing() {
    let folder = Folder::with(&[]);
    folder.expect(0, &["init"]);
    for file in ["palladium.toml", "blocking-pool.toml"] {
        let result = folder.result(&["run", file, "--duels", "100"]);
        assert_eq!(result["warnings"], Value::Array(Vec::new()), "{file}");
        folder.expect(0, &["check", file, "--no-report"]);
    }
    folder.write("palladium.toml", b"mine");
    assert!(folder.expect(0, &["init"]).0.contains("kept palladium.toml"));
    assert_eq!(folder.read("palladium.toml"), "mine");
}

#[test]
fn completions_name_the_commands_and_no_color_is_obeyed() {
    let folder = Folder::with(&[]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(folder.expect(0, &["completions", shell]).0.contains("narrate"), "{shell}");
    }
    let is_coloured = |no_color: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_duelsim"));
        command
            .arg("--help")
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", no_color)
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert!(is_coloured("") && !is_coloured("1"));
}

#[test]
fn the_library_gives_the_programs_result() {
    let folder = Folder::with(&[("a.toml", SCENARIO)]);
    let scenario = duelsim::Scenario::load(folder.0.path().join("a.toml")).unwrap();
    let results = scenario.edited(&["seed=7"]).unwrap().run().unwrap();
    assert_eq!(results.to_json(), folder.expect(0, &["run", "a.toml", "--seed", "7", "--json", "--no-report"]).0);
    assert_eq!(results.frames().next().map(|(name, frame)| (name, frame.height())), Some(("matchups", 1)));
    assert!(scenario.edited(&["duels=0"]).unwrap_err().is_bad_input());
}

/// A scenario of A, who has these keys, against B.
fn pair(keys: &str, rest: &str) -> Folder {
    let top = "system = 'palladium'\nduels = 20\ndefaults.style = 'basic'";
    Folder::with(&[("a.toml", &format!("{top}\nfighters.A = {{ {keys} }}\nfighters.B = {{}}\n{rest}"))])
}

fn fact(folder: &Folder, name: &str) -> Value {
    folder.result(&["run", "a.toml"])["fighters"][0]["facts"][name].take()
}

#[test]
fn duel_gives_one_answer_with_and_without_json() {
    let folder = Folder::with(&[]);
    let duel = ["duel", "basic:2", "expert:2", "--duels", "100", "--seed", "3"];
    let json: Value = serde_json::from_str(&folder.expect(0, &[&duel[..], &["--json"]].concat()).0).unwrap();
    let table = folder.expect(0, &duel).0;
    let chance = table.split_whitespace().find_map(|word| word.strip_suffix('%').filter(|&it| it != "95")).unwrap();
    assert_eq!(json["matchups"][0]["win_a"], chance.parse::<f64>().unwrap() / 100.0, "{table}");
}

#[test]
fn a_training_never_narrows_a_styles_range() {
    let rest = "styles.heavy.1 = { attacks = 2, knockout = 17 }\ntrainings.sparring.1.knockout = 20";
    assert_eq!(fact(&pair("style = 'heavy', training = 'sparring'", rest), "knockout"), "17-20");
}

#[test]
fn sdc_dice_on_a_mega_damage_weapon_are_refused() {
    let message = pair("weapon = { extends = 'vibro-sword', damage = '2D4 S.D.C.' }", "").refusal("a.toml");
    assert!(message.contains("set `mega = false`"), "{message}");
}

#[test]
fn a_known_word_is_not_taken_for_a_slip() {
    assert_eq!(fact(&pair("hp = 31, sdc = 0", ""), "health"), "31");
    for keys in ["mdc = 40", "me = 12", "wp = 'sword'", "weapon = { damage = '1D8', parry = 1 }"] {
        pair(keys, "").result(&["run", "a.toml"]);
    }
    let pool = "system = 'blocking-pool'\nfighters = { A = {}, B = {} }\nmoves.jab.regain = 1";
    let message = Folder::with(&[("a.toml", pool)]).refusal("a.toml");
    assert!(message.contains("`observe`") && !message.contains("did you mean"), "{message}");
}

#[test]
fn a_guess_never_replaces_the_list_of_keys() {
    for keys in ["xp = 9", "styel = 'basic'"] {
        let message = pair(keys, "").refusal("a.toml");
        assert!(message.contains("`hit_points`"), "{message}");
    }
}

#[test]
fn a_tactic_may_have_the_name_of_a_setting() {
    let folder = pair("tactic = 'precision'", "[tactics]\nprecision = ['punch', 'parry']");
    assert_eq!(folder.result(&["run", "a.toml"])["fighters"][0]["tactic"], "precision");
}

#[test]
fn too_long_a_chain_of_extends_is_the_only_error() {
    let heirs: String = (1..=17).map(|at| format!("Heir{at}.extends = 'Heir{}'\n", at - 1)).collect();
    let scenario = format!("system = 'palladium'\n[fighters]\nHeir0.style = 'expert'\n{heirs}");
    let message = Folder::with(&[("a.toml", &scenario)]).refusal("a.toml");
    assert!(message.contains("too long") && !message.contains("is missing"), "{message}");
}

#[test]
fn none_removes_a_fighter() {
    let result = pair("", "fighters.C = {}").result(&["run", "a.toml", "--set", "fighters.A=none"]);
    let names: Vec<_> = result["fighters"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["B", "C"]);
}

#[test]
fn health_may_have_a_thousands_separator() {
    assert_eq!(fact(&pair("hit_points = 5, sdc = '1,000'", ""), "health"), "1005");
}

#[test]
fn a_specialization_is_accepted_for_each_move_set() {
    let scenario = |sets: &str| {
        let feats = "'combat-martial-arts', 'martial-arts-specialization', 'weapon-style-specialization'";
        let a = format!("weapon = 'club', feats = [{feats}], movesets = [{sets}]");
        Folder::with(&[(
            "a.toml",
            &format!("system = 'blocking-pool'\nduels = 20\n[fighters]\nA = {{ {a} }}\nB = {{}}"),
        )])
    };
    scenario("'boxing', 'power'").result(&["run", "a.toml"]);
    let message = scenario("'boxing'").refusal("a.toml");
    assert!(message.contains("needs a move set of its own"), "{message}");
}
