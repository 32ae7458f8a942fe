//! `diff`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::destination::{Answer, Destination};
use super::options::{Changes, Machine};
use super::{Failure, naming, output};
use crate::input::read_text;
use crate::report;
use crate::report::writer::Writer;
use crate::scenario::{Draft, Scenario};
use crate::study::diff;
use crate::study::stored::{MAX_STORED_BYTES, Stored};

#[derive(Args)]
#[command(
    mut_arg("set", |arg| arg.help("Change one value of NEW, such as rulings.knockout=stuns")),
    after_help = "Examples:\n  duelsim diff old/result.json reports/styles/result.json\n  \
                  duelsim diff rules.toml rules.toml --set styles.assassin.4.damage=2"
)]
pub struct DiffArgs {
    /// A stored result, a report folder or a scenario
    old: PathBuf,
    /// Another
    new: PathBuf,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    destination: Destination,
}

impl DiffArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        // Both are read before either is played, so that a mistake in the second shows at once.
        let mut inputs = Vec::new();
        let old = Version::read(&self.old, &Changes { set: Vec::new(), ..self.changes }, &mut inputs)?;
        let new = Version::read(&self.new, &self.changes, &mut inputs)?;
        let has_counts = self.changes.duels.or(self.changes.seed).is_some();
        if matches!(new, Version::Stored(_))
            && (!self.changes.set.is_empty() || (has_counts && matches!(old, Version::Stored(_))))
        {
            let (name, flags) = (self.new.display(), "`--set`, `--duels` and `--seed`");
            return Err(Failure::bad_input(format!("{name} is a stored result: {flags} need its scenario")));
        }
        let path = self.destination.path(&self.changes.folder("diff", &self.new));
        let folder = self.destination.open(&Writer::new(inputs), path, Some("diff"))?;
        let diff = diff::diff(&old.played(&self.machine)?, &new.played(&self.machine)?);
        let command = self.changes.command("diff", &self.old, &[naming::portable(&self.new)]);
        let page = report::diff::page(&diff, &command);
        folder.show(&Answer { warnings: diff.warnings.clone(), page, verdict: None, record: diff })
    }
}

/// One side of a comparison.
enum Version {
    Stored(Stored),
    Scenario(Box<Scenario>),
}

impl Version {
    /// `inputs` gains the files that it is made from.
    fn read(path: &Path, changes: &Changes, inputs: &mut Vec<PathBuf>) -> Result<Version, Failure> {
        let file = if path.is_dir() { path.join("result.json") } else { path.to_owned() };
        let (name, text) = (file.display().to_string(), read_text(&file, MAX_STORED_BYTES)?);
        // No TOML document starts with a brace.
        if text.trim_start().starts_with('{') || file.extension().is_some_and(|it| it == "json") {
            inputs.push(file);
            return Ok(Version::Stored(Stored::parse(&name, &text)?));
        }
        inputs.extend(changes.files_read(&file));
        // A pipe, as from `<(git show main:rules.toml)`, cannot be read twice.
        let draft = if file.is_file() { Draft::load(&file) } else { Draft::parse(&name, &text) };
        Ok(Version::Scenario(Box::new(changes.apply(&draft?)?)))
    }

    fn played(self, machine: &Machine) -> Result<Stored, Failure> {
        match self {
            Version::Stored(stored) => Ok(stored),
            Version::Scenario(scenario) => {
                output::warn(&scenario.warning_lines());
                Ok(diff::play(&scenario, &machine.evaluator()?)?)
            }
        }
    }
}
