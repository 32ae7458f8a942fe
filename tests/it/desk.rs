//! An empty folder in which to run the program, and what a designer brings to it and takes away.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// Short duels that Strong mostly wins. Top-level keys go before it, and tables after.
pub const BRAWL: &str = r#"
system = "palladium"
[defaults]
hit_points = 3
sdc = 0
tactic = ["punch", "parry"]
[fighters]
Weak = { style = "untrained" }
Strong = { style = "basic", level = 5 }
"#;

pub struct Desk(TempDir);

pub struct Ran {
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn with(files: &[(&str, &str)]) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A folder's files, without those of the folders in it.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap);
        entries.filter_map(|entry| Some((entry.file_name().into(), fs::read(entry.path()).ok()?))).collect()
    }

    /// The arguments are parted by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_duelsim"));
        command.current_dir(&self.0).args(arguments.split(' '));
        command
    }

    /// It must end with this status.
    #[track_caller]
    pub fn run(&self, status: i32, arguments: &str) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{arguments}\n{out}\n{err}");
        Ran { out, err }
    }
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

#[track_caller]
pub fn says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
}

/// The last of each system's dice have totals that are rarer than one in 10⁷⁰.
#[test]
fn every_engine_agrees_on_dice_that_are_no_plain_sum() {
    for (system, fighter, damage, health) in [
        ("palladium", "style = 'basic', sdc = 0", "1d4!(depth 2)", "3d4kh2"),
        ("palladium", "style = 'basic', sdc = 0", "(1d4x1d2+1)/2", "d%/25+1"),
        ("palladium", "style = 'basic', sdc = 0", "100d6kl1", "100d6kh1"),
        ("blocking-pool", "level = 1", "1d2!(depth 2)", "1d8/2+1"),
        ("blocking-pool", "level = 1", "100d6kl1", "100d6kh1"),
    ] {
        let scenario = format!(
            "system = '{system}'\nduels = 2500\nmax_rounds = 4\n[fighters]\n\
             A = {{ {fighter}, hit_points = '{health}', weapon.damage = '{damage}' }}\nB = {{ {fighter}, hit_points = 5 }}"
        );
        let desk = Desk::with(&[("duel.toml", &scenario)]);
        let score = |command: &str| {
            let result = desk.run(0, &format!("{command} duel.toml --json --no-report")).json();
            result["matchups"][0]["score_a"].as_f64().unwrap()
        };
        let exact = score("solve");
        for command in ["run", "run --roll-every-die"] {
            assert!((score(command) - exact).abs() < 0.05, "{command}: {damage}");
        }
        if system == "palladium" {
            assert!(score("solve --set fighters.A.tactic=optimal") > exact - 0.02, "{damage}");
        }
    }
}

#[test]
fn a_die_step_refuses_dice_that_have_no_larger_size() {
    let desk = Desk::with(&[("duel.toml", "system = 'blocking-pool'\n[fighters]\nA.unarmed = '1d4+2d6kh1'\nB = {}")]);
    says(&desk.run(2, "solve duel.toml").err, &["1D4+2D6kh1 has none", "die_steps = 0"]);
}

#[test]
fn a_scenarios_table_goes_to_the_book_and_back_into_a_duel() {
    let (system, fighters) = (
        "system = 'palladium'\nmoves.elbow.damage = '1D8'\n",
        "[fighters]\nA = { style = 'street', level = 3, sdc = 0 }\nB.style = 'basic'\n",
    );
    let street = "[styles.street]\nextends = 'basic'\n3 = { critical = '18-20', moves = 'Elbow' }\n";
    let desk = Desk::with(&[("own.toml", &[system, fighters, street].concat())]);
    let fighter = |file: &str| desk.run(0, &format!("show A --in {file} --book")).out;
    says(&fighter("own.toml"), &["A, level 3", "Bonuses: +2 to parry; +2 to dodge", "Critical strike: 18-20", "elbow"]);
    for (format, start) in [("text", "Hand to Hand: Street"), ("markdown", "## Hand"), ("html", "<!DOCTYPE")] {
        let printed = desk.run(0, &format!("show street --in own.toml --book --format {format}")).out;
        assert!(printed.starts_with(start) && printed.contains("Elbow (does 1D8 damage)"), "{printed}");
        desk.write("printed", &printed);
        let imported = desk.run(0, "import printed --in own.toml");
        assert_eq!(imported.err, "");
        desk.write("again.toml", &[system, fighters, &imported.out].concat());
        assert_eq!(fighter("again.toml"), fighter("own.toml"));
        says(&desk.run(0, "import printed").err, &["not understood: Elbow", "and left 1."]);
    }
    says(&desk.run(0, "show swiftness --book").out, &["Move Set: Swiftness", "Flurry: Costs 2 BP"]);
    says(&desk.run(2, "show expret --book").err, &["did you mean `expert`"]);
}
