//! `run` and `solve`.

use std::path::Path;

use clap::Args;

use super::batch::Batch;
use super::destination::{Answer, Destination};
use super::options::rate_in;
use super::{Failure, naming, output};
use crate::evaluator::{Request, Sampler};
use crate::report::page::Page;
use crate::report::writer::FileKind;
use crate::report::{self, number};
use crate::scenario::Scenario;
use crate::scenario::effort::PRECISIONS;
use crate::study::check::Gate;
use crate::study::results::{Extras, Results};
use crate::study::shard::{Origin, Part, Shard};
use crate::study::tournament;

#[derive(Args)]
#[command(after_help = "Example:\n  duelsim solve scenarios/styles.toml --set levels=1-5")]
pub struct Solve {
    #[command(flatten)]
    batch: Batch,
}

#[derive(Args)]
#[command(
    after_help = "Examples:\n  duelsim run scenarios/styles.toml --duels 1M\n  duelsim run scenarios --precision 0.001"
)]
pub struct Run {
    #[command(flatten)]
    batch: Batch,
    /// Sample each matchup until its score's 95% interval reaches no further than this each way, such as 0.001
    #[arg(long, value_name = "X", value_parser = rate_in(PRECISIONS), conflicts_with = "duels")]
    precision: Option<f64>,
    /// Do only the Kth of N parts, for `merge` to join: to standard output with --json, and else to a file
    #[arg(long, value_name = "K/N", conflicts_with = "watch")]
    shard: Option<Part>,
    /// Roll every die instead of using tables: much slower, and a second opinion on 2,500 duels or more
    #[arg(long)]
    roll_every_die: bool,
}

/// What `run`, `solve` and `merge` show. `command` repeats the run.
pub fn balance(mut results: Results, gate: &Gate, command: &str, destination: &Destination) -> Answer<Results> {
    // Shards always bring the extras, and their merge must say what one run would.
    if destination.no_report {
        results.extras = Extras::default();
    }
    let mut page = Page::default();
    // With nothing but JSON to show, nobody would see the page.
    if !(destination.json && destination.no_report) {
        page = report::balance_page(&results, command, !destination.no_report);
        report::check::add_verdict(&mut page, gate, &results);
    }
    Answer { warnings: [&results.warnings[..], &gate.warnings].concat(), page, verdict: None, record: results }
}

fn play(scenario: &Scenario, request: &Request, batch: &Batch) -> Result<Results, Failure> {
    let play = if batch.destination.no_report { tournament::play } else { tournament::play_for_a_report };
    Ok(play(scenario, request, &batch.machine.evaluator()?)?)
}

impl Solve {
    pub fn execute(&self) -> Result<(), Failure> {
        let Batch { changes, destination, .. } = &self.batch;
        let answer = |file: &Path| {
            let scenario = changes.load(file)?;
            let results = play(&scenario, &Request::solve(&scenario), &self.batch)?;
            Ok(balance(results, &Gate::lenient(&scenario), &changes.command("solve", file, &[]), destination))
        };
        self.batch.repeat(|| self.batch.each("solve", &self.batch.writer(), answer).1)
    }
}

impl Run {
    pub fn execute(&self) -> Result<(), Failure> {
        let answer = |file: &Path| {
            let (scenario, command) = self.load(file)?;
            let results = play(&scenario, &Request::run(&scenario, self.sampler()), &self.batch)?;
            Ok(balance(results, &Gate::lenient(&scenario), &command, &self.batch.destination))
        };
        match self.shard {
            Some(part) => self.play_shard(part),
            None => self.batch.repeat(|| self.batch.each("run", &self.batch.writer(), answer).1),
        }
    }

    /// The scenario, and the command that repeats its whole run.
    fn load(&self, file: &Path) -> Result<(Scenario, String), Failure> {
        let mut scenario = self.batch.changes.load(file)?;
        scenario.effort.precision = self.precision.or(scenario.effort.precision);
        let mut own = Vec::from_iter(self.precision.map(|precision| format!("--precision={precision}")));
        own.extend(self.roll_every_die.then(|| "--roll-every-die".to_owned()));
        Ok((scenario, self.batch.changes.command("run", file, &own)))
    }

    fn sampler(&self) -> Sampler {
        if self.roll_every_die { Sampler::Dice } else { Sampler::Quicker }
    }

    fn play_shard(&self, part: Part) -> Result<(), Failure> {
        let Batch { files, changes, machine, destination, .. } = &self.batch;
        if !self.batch.is_one_file() {
            return Err(Failure::bad_input("`--shard` divides one scenario: name a single file"));
        }
        let (scenario, command) = self.load(&files[0])?;
        let origin = Origin { file: naming::portable(&files[0]), edits: changes.set.clone(), command };
        output::warn(&scenario.warning_lines());
        let folder = destination.path(&changes.folder("shards", &files[0]));
        let wants_file = !destination.no_report && (destination.out.is_some() || !destination.json);
        let (mut writer, file) = (self.batch.writer(), folder.join(format!("{}-of-{}.json", part.index, part.of)));
        if wants_file {
            writer.reserve(&file, FileKind::Shard)?;
        }
        let shard = Shard::play(&scenario, part, origin, self.sampler(), &machine.evaluator()?)?;
        let text = shard.text();
        let done = format!("shard {part}: {} duels\n", number::grouped(shard.duels()));
        output::print(if destination.json { &text } else { &done })?;
        if wants_file {
            writer.file(&file, FileKind::Shard, &text)?;
            output::note(&format!("shard: {}", file.display()));
        }
        Ok(())
    }
}
