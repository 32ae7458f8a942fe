//! A progress bar on a terminal, and nothing in a log.

use std::io::{IsTerminal, stderr};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::report::text::plain;
use crate::study::context::Progress;

/// A run that is quicker than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(600);
const TICK: Duration = Duration::from_millis(250);

pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Bar {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}");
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
        Bar(bar)
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &str, steps: u64) {
        self.0.set_message(plain(stage));
        self.0.set_length(steps);
        self.0.set_position(0);
    }

    fn advance(&self, steps: u64) {
        self.0.inc(steps);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
