//! A progress bar on a terminal, and nothing in a log.

use std::io::{IsTerminal, stderr};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::output;
use crate::duel::Side;
use crate::evaluator::{Odds, Progress};
use crate::report::text::{plain, short};
use crate::scenario::Matchup;

/// A run that is quicker than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(600);
const TICK: Duration = Duration::from_millis(250);

pub struct TerminalBar(ProgressBar);

impl TerminalBar {
    pub fn new() -> TerminalBar {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}% {elapsed} {msg}");
        let bar = ProgressBar::hidden().with_style(style.expect("the template is valid"));
        if stderr().is_terminal() {
            let waiting = bar.downgrade();
            let reveal = move || {
                thread::sleep(PATIENCE);
                if let Some(bar) = waiting.upgrade().filter(|bar| !bar.is_finished()) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    bar.enable_steady_tick(TICK);
                }
            };
            // Without the thread there is only no bar.
            thread::Builder::new().spawn(reveal).ok();
        }
        TerminalBar(bar)
    }
}

impl Progress for TerminalBar {
    fn begin(&self, stage: &str, steps: u64) {
        self.0.set_prefix(plain(stage));
        self.0.set_message("");
        self.0.set_length(steps);
        self.0.set_position(0);
    }

    fn advance(&self, steps: u64) {
        self.0.inc(steps);
    }

    fn partial(&self, matchup: &Matchup, odds: &Odds) {
        let (team, score) = (&matchup.teams[Side::A], odds.score(Side::A).shown());
        let score = score.percent();
        self.0.set_message(format!("{} {} scores {score} so far", short(&team.name, 16), team.level));
    }

    fn found(&self, line: &str) {
        self.0.suspend(|| output::note(&plain(line)));
    }
}

impl Drop for TerminalBar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
