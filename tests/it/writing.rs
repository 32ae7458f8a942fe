//! No command destroys a file that it reads, or one that it did not write.

use std::fs;

use crate::desk::{BRAWL, Desk, says};

fn gate() -> String {
    format!("duels = 50\ninclude = ['rules.toml']{BRAWL}[[expect]]\nmax = 0.5")
}

fn desk() -> Desk {
    let drift = format!("{BRAWL}[[expect]]\nbaseline = 'site/result.json'\nmax_drift = 0.05");
    Desk::with(&[
        ("a.toml", &gate()),
        ("b.toml", &gate()),
        ("rules.toml", "[tactics]\ncalm = ['parry']"),
        ("drift.toml", &drift),
    ])
}

/// The command is refused with these words before it has any answer to print, and the files beside the scenarios are as they were.
#[track_caller]
fn refused(desk: &Desk, command: &str, words: &str) {
    let before = desk.files("");
    let ran = desk.run(2, command);
    says(&ran.err, &[words]);
    assert!(ran.out.is_empty() && desk.files("") == before, "{command}");
}

#[test]
fn an_input_is_never_an_output() {
    let desk = desk();
    fs::hard_link(desk.path("a.toml"), desk.path("linked.md")).unwrap();
    for flag in ["--junit", "--summary"] {
        for path in ["a.toml", "./rules.toml", "linked.md", "new/../a.toml"] {
            refused(&desk, &format!("check a.toml {flag} {path}"), "this command reads");
        }
    }
}

#[test]
fn a_file_of_another_kind_is_refused() {
    let desk = desk();
    desk.write("theirs.xml", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"pytest\"/>");
    desk.write("1-of-2.json", "{\"format\":1,\"matchups\":[]}");
    refused(&desk, "check --junit a.toml b.toml", "a.toml exists, and is not a JUnit file");
    refused(&desk, "check --summary a.toml b.toml", "a.toml exists, and is not a summary");
    refused(&desk, "check a.toml --junit theirs.xml", "is not a JUnit file of duelsim's");
    refused(&desk, "run a.toml --shard 1/2 --out .", "is not a shard");
}

#[test]
fn a_file_in_the_reports_way_is_found_before_the_work() {
    let desk = desk();
    desk.write("out/report.md", "Mine");
    let ran = desk.run(4, "run a.toml --out out");
    says(&ran.err, &["out/report.md is in the report's way"]);
    assert_eq!((ran.out.as_str(), desk.files("out").len()), ("", 1));
}

#[test]
fn two_outputs_cannot_share_a_path() {
    let desk = desk();
    for flags in ["--summary x --junit x", "--summary x --junit y/../x", "--summary x --junit x/y"] {
        refused(&desk, &format!("check a.toml {flags}"), "two outputs");
    }
    for file in ["out/report.md", "out/check.json", "out/.duelsim-files"] {
        says(&desk.run(2, &format!("check a.toml --out out --summary {file}")).err, &["two outputs"]);
        assert!(!desk.path(file).exists(), "{file}");
    }
    fs::write(desk.path("alone.toml"), BRAWL).unwrap();
    refused(&desk, "tune alone.toml --out out --write out/report.md", "two outputs");
}

#[test]
fn a_rerun_replaces_our_own_files() {
    let desk = desk();
    for title in ["First", "Second"] {
        desk.run(0, &format!("check a.toml --no-report --junit out/j.xml --summary out/s.md --set title={title}"));
        desk.run(0, &format!("run a.toml --shard 1/1 --out out --set title={title}"));
    }
    assert_eq!(desk.files("out").len(), 3);
    assert_eq!(desk.read("out/j.xml").matches("<testsuites").count(), 1);
    for file in ["out/s.md", "out/1-of-1.json"] {
        assert!(desk.read(file).contains("Second") && !desk.read(file).contains("First"), "{file}");
    }
}

#[test]
fn a_stored_result_that_is_read_stays() {
    let desk = desk();
    desk.run(0, "solve a.toml --out site");
    let stored = desk.read("site/result.json");
    for command in ["check drift.toml", "diff site a.toml", "check a.toml drift.toml"] {
        desk.run(0, &format!("{command} --out site"));
        assert_eq!(desk.read("site/result.json"), stored, "{command}");
    }
    for command in ["run", "advise", "rulings"] {
        refused(&desk, &format!("{command} drift.toml --out site"), "reads site/result.json");
    }
    // A command that does not read it may still replace it.
    desk.run(0, "run a.toml --out site");
    assert_ne!(desk.read("site/result.json"), stored);
}

#[test]
fn an_edited_file_is_kept_aside() {
    let desk = desk();
    let command = "check a.toml --out out --summary s.md";
    desk.run(0, command);
    for kept in ["edited", "edited-2"] {
        let fresh = ["out/report", "s"].map(|stem| (stem, desk.read(&format!("{stem}.md"))));
        fresh.iter().for_each(|(stem, text)| desk.write(&format!("{stem}.md"), &format!("{text}A note.")));
        says(&desk.run(0, command).err, &[&format!("report.{kept}.md"), &format!("s.{kept}.md")]);
        for (stem, text) in fresh {
            assert_eq!(desk.read(&format!("{stem}.{kept}.md")), format!("{text}A note."));
            assert_eq!(desk.read(&format!("{stem}.md")), text);
        }
    }
    assert!(!desk.run(0, command).err.contains("kept"));
}

#[test]
fn a_summary_follows_other_text() {
    let desk = desk();
    desk.write("notes.md", "Earlier\n");
    says(&desk.run(0, "check a.toml --no-report --summary notes.md").err, &["notes.md holds other text"]);
    assert!(desk.read("notes.md").starts_with("Earlier\n\n# a\n"));
}

#[test]
fn a_step_summary_keeps_what_earlier_commands_wrote() {
    let desk = desk();
    desk.write("step", "");
    for file in ["a", "b"] {
        let mut command = desk.command(&format!("check {file}.toml --no-report --summary step"));
        assert!(command.env("GITHUB_STEP_SUMMARY", desk.path("step")).output().unwrap().status.success());
    }
    says(&desk.read("step"), &["# a\n", "# b\n"]);
}

#[test]
fn a_summary_fits_in_a_comment() {
    let expectations = format!("[[expect]]\nname = '{}'\nmin = 0.99\n", "long ".repeat(20)).repeat(300);
    let desk = Desk::with(&[("a.toml", &format!("{BRAWL}{expectations}"))]);
    desk.run(1, "check a.toml --no-report --summary s.md");
    assert!(desk.read("s.md").len() < 65_536);
    says(&desk.read("s.md"), &["300 expectations fail", "cut short"]);
}

#[test]
fn init_keeps_what_is_there() {
    let desk = Desk::with(&[("palladium.toml", "")]);
    says(&desk.run(0, "init").out, &["kept palladium.toml", "wrote blocking-pool.toml"]);
    assert_eq!((desk.files("").len(), desk.read("palladium.toml")), (2, String::new()));
}

#[cfg(unix)]
#[test]
fn a_link_is_followed() {
    let desk = desk();
    for (link, target) in [("to-input.md", "a.toml"), ("to-nothing.md", "x")] {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
    }
    refused(&desk, "check a.toml --summary to-input.md", "this command reads");
    refused(&desk, "check a.toml --summary to-nothing.md --junit x", "two outputs");
    desk.run(0, "check a.toml --no-report --summary to-nothing.md");
    assert!(desk.path("to-nothing.md").is_symlink() && desk.read("x").starts_with("# a"));
}

#[cfg(unix)]
#[test]
fn a_log_that_the_shell_has_opened_keeps_all_its_lines() {
    let logged = |redirection: &str, flags: &str| {
        let (desk, number) = (desk(), redirection.chars().find(char::is_ascii_digit).unwrap_or('1'));
        let check = format!("\"$0\" check a.toml --no-report {flags}");
        let script = format!("(echo before >&{number}; {check}; echo after >&{number}) {redirection}");
        let mut shell = std::process::Command::new("sh");
        shell.current_dir(desk.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_duelsim")]).output().unwrap();
        let log = desk.read("log");
        assert!(log.starts_with("before\n") && log.ends_with("after\n"), "{redirection}: {log}");
        log
    };
    for (stream, redirection) in [("stdout", ">>log"), ("stdout", ">log"), ("stderr", "2>log"), ("fd/3", "3>>log")] {
        // One output alone comes first: run as root, a program that replaces the log would put its second output
        // in the place of the link in /dev.
        let summary = format!("--summary /dev/{stream}");
        says(&logged(redirection, &summary), &["# a\n"]);
        says(&logged(redirection, &format!("{summary} --junit /dev/{stream}")), &["<testsuites", "# a\n"]);
    }
}

/// A stand-in for the system's `rename`, to which one table is as if a spreadsheet had it open on Windows.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_table_that_cannot_be_replaced_leaves_the_previous_report_whole() {
    let rename = r#"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
int rename(const char *from, const char *to) {
    if (!strstr(to, "out/rounds.csv")) return renameat(AT_FDCWD, from, AT_FDCWD, to);
    errno = EACCES;
    return -1;
}
"#;
    let desk = desk();
    desk.write("held.c", rename);
    // Rust links with this compiler, so it is there.
    let mut cc = std::process::Command::new("cc");
    cc.current_dir(desk.path("")).args(["-shared", "-fPIC", "-o", "held.so", "held.c"]);
    assert!(cc.status().unwrap().success());

    desk.run(0, "run a.toml --seed 1 --out out");
    let before = desk.files("out");
    let output =
        desk.command("run a.toml --seed 2 --out out").env("LD_PRELOAD", desk.path("held.so")).output().unwrap();
    assert_eq!(output.status.code(), Some(4));
    let after = desk.files("out");
    let changed: Vec<_> = after.keys().filter(|&name| before.get(name) != after.get(name)).collect();
    assert!(after == before, "{changed:?}");
}

#[test]
fn the_github_recipe_uploads_a_report_with_its_manifest() {
    let recipe = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/recipes/github-actions.yml")).unwrap();
    let uploads: Vec<&str> = recipe.split("actions/upload-artifact@v").skip(1).collect();
    says(uploads.last().unwrap(), &["path: report", "include-hidden-files: true"]);
    // Earlier versions run on Node 20.
    assert!(uploads.iter().all(|step| step.lines().next().unwrap().parse::<u32>().unwrap() >= 6));
}
