//! The whole program, timed as its users run it. Every run is held to a known answer.
//!
//! `cargo bench -- sample` runs one group. `dice` is the yardstick: the same rules, rolling every die.

use std::process::Command;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use serde_json::Value;

/// Each workload, its matchups, and the score of its first one: exact, but for `gear`, which is of 20,000,000 duels.
const WORKLOADS: [(&str, u64, f64); 4] =
    [("duel", 1, 0.682_333_100_8), ("styles", 90, 0.5), ("pool", 40, 0.255_536_372), ("gear", 9, 0.327_7)];

/// Runs `duelsim` on one thread, and gives its JSON.
fn duelsim(arguments: &str) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_duelsim"));
    command.current_dir(env!("CARGO_MANIFEST_DIR")).args(arguments.split(' ')).args(["--json", "--threads", "1"]);
    let output = command.output().expect("the program starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).expect("the program prints JSON")
}

fn assert_score(result: &Value, score: f64, duels: Option<u64>) {
    let found = result["matchups"][0]["score_a"].as_f64().expect("a matchup has a score");
    let allowed = duels.map_or(1e-6, |duels| 5.0 * (0.25 / duels as f64).sqrt());
    assert!((found - score).abs() <= allowed, "{found} against {score}");
}

fn bench(criterion: &mut Criterion, group: &str, name: &str, elements: u64, mut run: impl FnMut()) {
    let mut group = criterion.benchmark_group(group);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(elements));
    group.bench_function(name, |bencher| bencher.iter(&mut run));
}

fn sampling(criterion: &mut Criterion) {
    // A thousand duels are nearly all table building.
    for (group, duels, flag) in [("compile", 1000, ""), ("sample", 200_000, ""), ("dice", 5000, " --roll-every-die")] {
        for (name, matchups, score) in WORKLOADS {
            let duels = if matchups == 1 && group != "compile" { 20 * duels } else { duels };
            let arguments = format!("run benches/workloads/{name}.toml --no-report --duels {duels}{flag}");
            bench(criterion, group, name, matchups * duels, || assert_score(&duelsim(&arguments), score, Some(duels)));
        }
    }
}

/// The answers are of 100,000 fights each, by a separately written program.
fn teams(criterion: &mut Criterion) {
    for (name, score) in [("brawl", 0.206_9), ("squads", 0.194_2)] {
        let arguments = format!("run benches/workloads/{name}.toml --no-report --duels 20000");
        bench(criterion, "teams", name, 2 * 20_000, || assert_score(&duelsim(&arguments), score, Some(20_000)));
    }
}

fn solving(criterion: &mut Criterion) {
    let solves = [
        ("duel", "benches/workloads/duel.toml", 1, WORKLOADS[0].2),
        ("styles", "benches/workloads/styles.toml", 90, WORKLOADS[1].2),
        ("best-palladium", "tests/cases/optimal-palladium-both.toml", 1, 0.513_062_222_5),
        ("best-pool", "tests/cases/optimal-pool-both.toml", 1, 0.546_663_819_2),
    ];
    for (name, file, matchups, score) in solves {
        let arguments = format!("solve {file} --no-report");
        bench(criterion, "solve", name, matchups, || assert_score(&duelsim(&arguments), score, None));
    }
}

fn reporting(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let arguments = format!("run benches/workloads/styles.toml --out {}", folder.path().display());
    bench(criterion, "report", "styles", 90, || {
        assert_score(&duelsim(&arguments), WORKLOADS[1].2, Some(100_000));
        assert!(folder.path().join("index.html").exists());
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    targets = sampling, teams, solving, reporting
}
criterion_main!(benches);
