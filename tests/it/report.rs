//! The report folder, as the program writes it.

use std::collections::BTreeMap;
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
