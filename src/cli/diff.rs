//! `diff`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::options::{Changes, Destination, Machine};
use super::{Failure, naming, output};
use crate::input::read_text;
use crate::report;
use crate::study::diff;
use crate::study::stored::{MAX_STORED_BYTES, Stored};

#[derive(Args)]
#[command(
    mut_arg("set", |arg| arg.help("Change one value of NEW, such as rulings.knockout=stuns")),
    after_help = "Examples:\n  duelsim diff old/result.json reports/styles/result.json\n  \
                  duelsim diff rules.toml rules.toml --set styles.assassin.4.damage=2"
)]
pub struct Diff {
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

impl Diff {
    pub fn execute(&self) -> Result<(), Failure> {
        let (old, new) = (stored(&self.old)?, stored(&self.new)?);
        let has_counts = self.changes.duels.or(self.changes.seed).is_some();
        if new.is_some() && (!self.changes.set.is_empty() || (old.is_some() && has_counts)) {
            let (name, flags) = (self.new.display(), "`--set`, `--duels` and `--seed`");
            return Err(Failure::bad_input(format!("{name} is a stored result: {flags} need its scenario")));
        }
        // Both are read before either is played, so that a mistake in the second shows at once.
        let unedited = Changes { set: Vec::new(), ..self.changes };
        let [old, new] = [(old, &self.old, &unedited), (new, &self.new, &self.changes)]
            .map(|(stored, file, changes)| stored.map_or_else(|| changes.load(file).map(Err), |it| Ok(Ok(it))));
        let [old, new] = [old?, new?].map(|side| {
            side.or_else(|scenario| {
                output::warn(&scenario.warnings);
                Ok::<_, Failure>(diff::play(&scenario, &self.machine.context()?)?)
            })
        });
        let diff = diff::diff(&old?, &new?);
        output::warn(&diff.warnings);
        output::print(&if self.destination.json { report::json(&diff) } else { report::diff::terminal(&diff) })?;
        self.destination.write(&self.changes.folder("diff", &self.new), || {
            report::diff::page(&diff, &self.changes.command("diff", &self.old, &[naming::portable(&self.new)]))
        })
    }
}

/// The result in a file or a report folder; none if it is a scenario. No TOML document starts with a brace.
fn stored(path: &Path) -> Result<Option<Stored>, Failure> {
    let file = if path.is_dir() { path.join("result.json") } else { path.to_owned() };
    let text = read_text(&file, MAX_STORED_BYTES)?;
    let is_json = text.trim_start().starts_with('{') || file.extension().is_some_and(|it| it == "json");
    Ok(is_json.then(|| Stored::parse(&file.display().to_string(), &text)).transpose()?)
}
