//! `show` and `import`.

use std::fs;
use std::path::Path;

use assert_cmd::Command;

/// The exit status, standard output and standard error.
fn duelsim(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_duelsim")).current_dir(folder).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn show(arguments: &[&str]) -> String {
    let (status, shown, errors) = duelsim(Path::new("."), &[&["show"], arguments].concat());
    assert_eq!(status, 0, "{errors}");
    shown
}

#[test]
fn show_lists_both_systems_with_what_is_not_modelled() {
    let listing = show(&[]);
    for expected in ["martial-arts", "long-sword", "haymaker", "boxing", "not modelled in judo", "fan"] {
        assert!(listing.contains(expected), "{expected}");
    }
}

#[test]
fn show_prints_any_content_as_toml() {
    for (name, section, key) in [
        ("Martial Arts", "styles", "martial-arts"),
        ("flourish", "moves", "haymaker"),
        ("boxing", "movesets", "boxing"),
        ("headhunter", "tactics", "headhunter"),
        ("chain", "armors", "chain"),
    ] {
        assert!(show(&[name]).parse::<toml::Table>().unwrap()[section][key].is_table(), "{name}");
    }
    let (status, _, errors) = duelsim(Path::new("."), &["show", "expret"]);
    assert!(status == 2 && errors.contains("did you mean `expert`"), "{errors}");
}

#[test]
fn show_resolves_a_fighter_of_either_system() {
    let expert = show(&["expert:7"]);
    assert!(expert.contains("Expert, level 7") && expert.contains("18-20"), "{expert}");
    assert!(show(&["boxer:10"]).contains("knockout-punch"));
}

#[test]
fn a_style_goes_through_a_spreadsheet_and_into_a_duel_unchanged() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("judo.csv"), show(&["judo", "--csv"])).unwrap();
    let (status, table, warnings) = duelsim(folder.path(), &["import", "judo.csv", "--name", "mine"]);
    assert_eq!((status, warnings.as_str()), (0, ""));
    let styles = |text: &str| text.parse::<toml::Table>().unwrap().remove("styles").unwrap();
    assert_eq!(styles(&table)["mine"], styles(&show(&["judo"]))["judo"]);

    let scenario = format!("system = 'palladium'\nfighters.A.style = 'mine'\nfighters.B.style = 'basic'\n{table}");
    fs::write(folder.path().join("duel.toml"), scenario).unwrap();
    assert_eq!(duelsim(folder.path(), &["run", "duel.toml", "--duels", "10", "--no-report"]).0, 0);
}
