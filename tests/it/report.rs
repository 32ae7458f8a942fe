//! The report folder, as the program writes it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const STYLES: &str = r#"
system = "palladium"
levels = "1-3"
duels = 500
[fighters]
Basic = { style = "basic" }
Expert = { style = "expert" }
Assassin = { style = "assassin" }
"#;

const BOXER: &str = r#"
system = "blocking-pool"
duels = 20_000
[defaults]
level = 10
feats = ["combat-martial-arts"]
[fighters]
Boxer = { movesets = ["boxing"], tactic = ["knockout-punch"] }
Plain = { tactic = ["jab"] }
"#;

/// A run of this scenario, written under `name`, into the folder `out`.
fn run(root: &TempDir, name: &str, scenario: &str, out: &str) -> Command {
    fs::write(root.path().join(name), scenario).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_duelsim"));
    command.current_dir(root).args(["run", name, "--out", out]).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Its standard output.
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn runs_into_one_folder_leave_exactly_one_report() {
    let root = TempDir::new().unwrap();
    let mut commands = [("a.toml", STYLES), ("b.toml", BOXER)].map(|(name, text)| run(&root, name, text, "out"));
    let alone = commands.each_mut().map(|command| {
        succeed(command);
        let written = files(&root.path().join("out"));
        fs::remove_dir_all(root.path().join("out")).unwrap();
        written
    });
    for running in commands.map(|mut command| command.spawn().unwrap()) {
        assert!(running.wait_with_output().unwrap().status.success());
    }
    assert!(alone.contains(&files(&root.path().join("out"))));
}

#[test]
fn a_first_turn_kill_is_on_the_first_screen() {
    let root = TempDir::new().unwrap();
    let terminal = succeed(&mut run(&root, "boxer.toml", BOXER, "out"));
    let report = fs::read_to_string(root.path().join("out/report.md")).unwrap();
    let first_screen = report.split("\n## ").next().unwrap();
    for text in [&terminal, first_screen] {
        let (_, rest) = text.split_once("when Boxer goes first, he wins ").expect(text);
        assert!((61..=65).contains(&rest[..2].parse::<u32>().unwrap()), "{text}");
    }
    assert!(report.contains("(first-turn.svg)") && report.contains("(pool-lead.svg)"));
}

#[test]
fn twenty_duels_make_no_first_turn_finding_of_a_rare_kill() {
    // Whoever goes first wins at once in less than 5% of duels.
    let scenario = r#"
system = "blocking-pool"
levels = "1-20"
duels = 20
fighters = { A = {}, B = {}, C = {} }
[defaults]
feats = ["combat-martial-arts"]
tactic = ["haymaker"]
bab = 1
defense_bonus = 10
hit_points = 11
"#;
    let root = TempDir::new().unwrap();
    for seed in ["8", "10"] {
        let terminal = succeed(run(&root, "rare.toml", scenario, "out").args(["--seed", seed]));
        assert!(terminal.contains("No fighter clearly") && !terminal.contains("First-turn"), "{terminal}");
    }
}

#[test]
fn names_stay_text() {
    let names = ["<script>", "=1+1", "a|b", "../x", "武士", "bell\\u0007", &"w".repeat(200)];
    let fighters: String = names.iter().map(|name| format!("\"{name}\" = {{ style = \"basic\" }}\n")).collect();
    let scenario = format!("system = \"palladium\"\nlevels = \"1-2\"\nduels = 50\n[fighters]\n{fighters}");
    let root = TempDir::new().unwrap();
    let terminal = succeed(&mut run(&root, "names.toml", &scenario, "out"));
    assert!(terminal.contains("bell\\u{7}") && !terminal.contains('\u{7}'));
    assert_eq!(fs::read_dir(&root).unwrap().count(), 2);

    let files = files(&root.path().join("out"));
    for (name, bytes) in files.iter().filter(|(name, _)| !name.ends_with(".parquet")) {
        let text = str::from_utf8(bytes).unwrap();
        assert!(!text.contains('\u{7}'), "{name}");
        match name.rsplit('.').next().unwrap() {
            "html" | "svg" => assert!(!text.contains("<script"), "{name}"),
            "csv" => assert!(!text.contains(",=") && !text.contains("\n="), "{name}"),
            _ => {}
        }
    }
    let text = |name: &str| str::from_utf8(&files[name]).unwrap();
    assert!(text("standings.svg").contains(">武士<") && text("standings.svg").contains("&lt;script&gt;"));
    assert!(text("report.md").contains(r"| a\|b |") && text("report.md").contains(r"| \<script\> |"));
    assert!(text("matchups.csv").contains("'=1+1"));
}

#[test]
fn no_spreadsheet_finds_a_formula_in_a_name() {
    let names = ["Left;=2*3;Right", "＝A1", "＋A1", "－A1", "＠A1"];
    let fighters: String = names.iter().map(|name| format!("'{name}' = {{ style = 'basic' }}\n")).collect();
    let root = TempDir::new().unwrap();
    succeed(&mut run(&root, "names.toml", &format!("system = 'palladium'\nduels = 20\n[fighters]\n{fighters}"), "out"));
    let table = fs::read_to_string(root.path().join("out/matchups.csv")).unwrap();
    let cells = table.split([',', ';', '\n']).map(|cell| cell.trim_start_matches('"'));
    let formulas: BTreeSet<_> = cells.filter(|cell| cell.starts_with(['=', '＝', '＋', '－', '＠'])).collect();
    assert!(formulas.is_empty(), "{formulas:?}");
    assert!(table.contains("=2*3") && names[1..].iter().all(|name| table.contains(name)), "{table}");
}

#[test]
fn twins_get_equal_shares_of_the_mix_in_any_order() {
    // A knockout beats great health, which beats hard blows, which beat a knockout.
    let top = r#"
system = "palladium"
levels = "1-2"
styles.plain.1 = { attacks = 2 }
styles.stunning.1 = { attacks = 2, knockout = 16 }
defaults = { style = "plain", sdc = 0, tactic = ["knockout", "punch", "no-defence"] }
[fighters]
"#;
    let mut fighters = [
        "Stunner = { style = 'stunning', hit_points = 12 }",
        "Ox = { hit_points = 60 }",
        "Castor = { hit_points = 8, bonus.damage = 4 }",
        "Pollux = { hit_points = 8, bonus.damage = 4 }",
    ];
    let root = TempDir::new().unwrap();
    for _ in 0..2 {
        fs::write(root.path().join("twins.toml"), format!("{top}{}", fighters.join("\n"))).unwrap();
        let mut solve = Command::new(env!("CARGO_BIN_EXE_duelsim"));
        succeed(solve.current_dir(&root).args(["solve", "twins.toml", "--out", "out"]));
        let chart = fs::read_to_string(root.path().join("out/equilibrium.svg")).unwrap();
        let share = |name| chart.split_once(&format!(">{name} ")).and_then(|(_, rest)| rest.split('%').next());
        assert_eq!(share("Castor"), share("Pollux"));
        assert!(share("Castor").is_some(), "{chart}");
        fighters.reverse();
    }
}
