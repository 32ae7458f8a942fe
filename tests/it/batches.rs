//! Several files at once, `--watch`, and what a run that is cut short leaves behind.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::desk::{BRAWL, Desk, says};

/// Ends the program even if its test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
fn a_batch_goes_past_bad_files_and_keeps_namesakes_apart() {
    let [one, two] = ["One", "Two"].map(|title| format!("title = '{title}'\nduels = 50{BRAWL}"));
    let desk = Desk::with(&[
        ("all/bad.toml", "system = "),
        ("all/new/a.toml", &one),
        ("all/old/a.toml", &two),
        ("all/rules.toml", "[tactics]\ncalm = ['parry']"),
    ]);
    let ran = desk.run(2, "run all gone.toml all/old/a.toml --out out");
    says(&ran.err, &["all/bad.toml:1", "gone.toml", "skipping all/rules.toml"]);
    says(&ran.out, &["4 files: 2 done and 2 with an error"]);
    says(&desk.read("out/index.html"), &["href=\"new-a/index.html\"", "href=\"old-a/index.html\"", "all/bad.toml:1"]);
    says(&desk.read("out/new-a/report.md"), &["# One"]);
    says(&desk.read("out/old-a/report.md"), &["# Two"]);
    let json = desk.run(0, "solve all/new all/old --json --no-report").json();
    assert_eq!([0, 1].map(|at| json["files"][at]["result"]["title"].as_str()), [Some("One"), Some("Two")]);
}

#[test]
fn a_batch_of_checks_ends_with_its_worst_status() {
    let [pass, fail] = ["max", "min"].map(|key| format!("{BRAWL}[[expect]]\n{key} = 0.5"));
    let desk = Desk::with(&[("pass.toml", &pass), ("fail.toml", &fail), ("none.toml", BRAWL)]);
    desk.run(1, "check fail.toml pass.toml --no-report");
    desk.run(2, "check none.toml fail.toml pass.toml --no-report --junit j.xml --summary s.md");
    says(&desk.read("j.xml"), &["pass.toml", "fail.toml", "none.toml has no expectations"]);
    says(&desk.read("s.md"), &["3 files: 1 passed, 1 failed and 1 with an error"]);
}

#[test]
fn watch_survives_a_half_typed_file_and_follows_includes() {
    let scenario = |title: &str| format!("title = '{title}'\nduels = 50\ninclude = ['rules.toml']{BRAWL}");
    let desk = Desk::with(&[("a.toml", &scenario("First")), ("rules.toml", "[tactics]\ncalm = ['parry']")]);
    let mut running =
        Running(desk.command("run a.toml --watch").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(running.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut next_run = || lines.by_ref().take_while(|line| !line.starts_with("watching")).collect::<String>();
    says(&next_run(), &["report:"]);
    desk.write("a.toml", "title = 'Sec");
    says(&next_run(), &["not valid TOML"]);
    says(&desk.read("reports/a/report.md"), &["# First"]);
    desk.write("a.toml", &scenario("Second"));
    says(&next_run(), &["report:"]);
    says(&desk.read("reports/a/report.md"), &["# Second"]);
    desk.write("rules.toml", "[tactics]\ncalm = ['pary']");
    says(&next_run(), &["pary"]);
}

#[test]
fn a_save_cancels_the_work_that_it_makes_stale() {
    let desk = Desk::with(&[("in/a.toml", &format!("duels = 1_000_000_000_000{BRAWL}"))]);
    let mut command = desk.command("run in --watch --threads 1");
    let mut running = Running(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(running.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    // A batch names each file as it starts on it.
    lines.next();
    desk.write("in/a.toml", &format!("title = 'Short'\nduels = 50{BRAWL}"));
    while !desk.path("reports/a/report.md").exists() {
        assert!(!lines.next().unwrap().contains("did not finish"));
    }
    says(&desk.read("reports/a/report.md"), &["# Short"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::with(&[("a.toml", &format!("duels = 50{BRAWL}[[expect]]\nmax = 0.5"))]);
    for command in ["run a.toml --json", "run a.toml --shard 1/2 --json", "check a.toml", "diff a.toml a.toml"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(&format!("{command} --no-report")).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{command}");
    }
}

#[cfg(unix)]
mod cut_short {
    use std::process::Command;

    use super::*;

    fn reported() -> Desk {
        let desk = Desk::with(&[("a.toml", &format!("duels = 50{BRAWL}[[expect]]\nmax = 0.5"))]);
        desk.run(0, "run a.toml --out out");
        desk
    }

    /// The program under a limit on the size of its files, which it meets in the middle of a write.
    fn limited(desk: &Desk, setup: &str, arguments: &str) -> Option<i32> {
        let script = format!("{setup}; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.current_dir(desk.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_duelsim")]);
        shell.output().unwrap().status.code()
    }

    #[test]
    fn a_full_disk_or_a_kill_while_writing_leaves_the_previous_report() {
        let desk = reported();
        let before = desk.files("out");
        // With its signal ignored the limit is an error, as on a full disk; else it kills.
        for (setup, status) in [("trap '' XFSZ; ulimit -f 16", Some(4)), ("ulimit -c 0; ulimit -f 16", None)] {
            assert_eq!(limited(&desk, setup, "run a.toml --seed 2 --out out"), status);
            assert!(desk.files("out") == before);
        }
        desk.run(0, "run a.toml --out out");
        assert!(desk.files("out") == before && !desk.path("out/.duelsim-staging").exists());
    }

    #[test]
    fn a_full_disk_leaves_the_previous_shard_and_summary() {
        let desk = reported();
        for command in ["run a.toml --shard 1/1 --out ci", "check a.toml --no-report --summary ci/s.md"] {
            desk.run(0, command);
            let before = desk.files("ci");
            assert_eq!(limited(&desk, "trap '' XFSZ; ulimit -f 0", command), Some(4));
            assert!(desk.files("ci") == before);
        }
    }

    #[test]
    fn an_interrupt_leaves_the_previous_report() {
        let desk = reported();
        let before = desk.files("out");
        // A batch names each file as it starts on it.
        let mut command = desk.command("run . --duels 1e12 --threads 1 --out out");
        let mut running = Running(command.stderr(Stdio::piped()).spawn().unwrap());
        BufReader::new(running.0.stderr.take().unwrap()).read_line(&mut String::new()).unwrap();
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", running.0.id())]).status().unwrap().success());
        assert_eq!(running.0.wait().unwrap().code(), Some(130));
        assert!(desk.files("out") == before);
    }
}
