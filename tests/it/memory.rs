//! `--memory`: the program keeps to its budget, and says what would be enough.

use crate::desk::{Desk, says};

/// The tactic tells every pair of healths apart.
const WIDE: &str = "system = 'palladium'
fighters = { A = {}, B = {} }
[defaults]
style = 'basic'
hit_points = 100
weapon.damage = '1D100'
tactic = ['weapon', 'parry if me.health * foe.health > 3000']";

#[test]
fn best_play_over_its_budget_names_one_that_is_enough() {
    let desk = Desk::with(&[("a.toml", WIDE)]);
    let solve = "solve a.toml --no-report --set defaults.tactic=optimal --memory";
    let refusal = desk.run(4, &format!("{solve} 5")).err;
    says(&refusal, &["needs about", "try `--memory "]);
    let enough = refusal.split("try `--memory ").nth(1).unwrap().split('`').next().unwrap();
    desk.run(0, &format!("{solve} {enough}"));
}

/// Only Linux counts all that a program allocates against the limit on its data.
#[cfg(target_os = "linux")]
mod capped {
    use std::process::Command;

    use super::*;

    /// The program is aborted if it asks for more than `cap` megabytes, of which about 30 are for itself.
    #[track_caller]
    fn ends_with(status: i32, scenario: &str, arguments: &str, cap: u32) {
        let (desk, kilobytes) = (Desk::with(&[("a.toml", scenario)]), cap * 1000);
        let script = format!("ulimit -c 0; ulimit -d {kilobytes}; exec \"$0\" {arguments} --no-report");
        let mut shell = Command::new("sh");
        let output =
            shell.current_dir(desk.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_duelsim")]).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}\n{}", String::from_utf8_lossy(&output.stderr));
    }

    #[test]
    fn the_solver_refuses_before_it_passes_its_budget() {
        // The cap also counts what each thread has reserved and never touched, so several threads get more room.
        for (flags, cap) in [("--threads 1 --memory 20", 55), ("--threads 8 --memory 100", 250)] {
            ends_with(4, WIDE, &format!("solve a.toml --set defaults.hit_points=300 --set levels=1-2 {flags}"), cap);
        }
    }

    #[test]
    fn the_sampler_answers_within_its_budget() {
        // The pools wander without a bound, and the tactic reads both.
        let scenario = "system = 'blocking-pool'
levels = 4
max_rounds = 2000
rulings.pool_cap = 'none'
fighters = { A = {}, B = {} }
[defaults]
hit_points = 180
tactic = ['disengage if me.pool + 2 < foe.pool', 'haymaker if me.pool * foe.pool > 350', 'jab']";
        ends_with(0, scenario, "run a.toml --duels 2500 --seed 1 --memory 30 --json", 67);
    }
}
