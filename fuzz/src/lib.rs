//! What each fuzz target checks. The package's private modules are compiled here a second time, from their own files.

#[path = "../../src/dice/mod.rs"]
pub mod dice;
#[path = "../../src/duel/mod.rs"]
pub mod duel;
#[path = "../../src/engine/mod.rs"]
pub mod engine;
#[path = "../../src/import/mod.rs"]
pub mod import;
#[path = "../../src/input/mod.rs"]
pub mod input;
#[path = "../../src/scenario/mod.rs"]
pub mod scenario;
#[path = "../../src/stats/mod.rs"]
pub mod stats;
#[path = "../../src/study/mod.rs"]
pub mod study;
#[path = "../../src/systems/mod.rs"]
pub mod systems;
#[path = "../../src/tactic/mod.rs"]
pub mod tactic;

use scenario::{Draft, Edit};

/// Dice that are read print as dice that read the same.
pub fn dice(text: &str) {
    if let Ok(dice) = text.parse::<dice::Dice>() {
        assert!((dice.min()..=dice.max()).contains(&dice.mean()) && dice.width() > 0);
        assert_eq!(dice.to_string().parse(), Ok(dice));
    }
}

/// An entry that is read prints as itself, and no value overflows its condition.
pub fn condition(text: &str) {
    let parse = |text: &str| tactic::Entry::parse(text, |_| Ok("kick".to_owned()), systems::SYSTEMS[0].variables);
    if let Ok(entry) = parse(text) {
        assert_eq!(parse(&entry.to_string()).map(|again| again.condition).as_ref(), Ok(&entry.condition));
        for extreme in [i64::MIN, i64::MAX] {
            entry.condition.as_ref().map(|condition| condition.value(&|_| extreme));
        }
    }
}

/// A scenario is refused or sets up its duels. A first line that starts with `--set ` is an edit.
pub fn scenario(text: &str) {
    let (edit, text) = text.strip_prefix("--set ").and_then(|rest| rest.split_once('\n')).unwrap_or(("", text));
    let edits = Vec::from_iter(edit.parse::<Edit>().ok());
    if let Ok(scenario) = Draft::parse("fuzz", text).and_then(|draft| study::edits::apply(&draft, &edits)) {
        assert!(!scenario.inputs().is_empty());
        let first = &scenario.matchups[0];
        first.entrants.0.iter().for_each(|entrant| drop(entrant.sheet()));
        study::context::fingerprint(first);
    }
}

/// What is imported is TOML.
pub fn import(text: &str) {
    if let Ok(imported) = import::import("fuzz", text, None) {
        input::Node::parse("imported", &imported.toml).unwrap_or_else(|error| panic!("{error}"));
    }
}

/// A shard is refused or merges.
pub fn shard(text: &str) {
    let mut merger = study::shard::Merger::default();
    merger.add("fuzz", study::shard::Shard::parse("fuzz", text));
    drop(merger.finish());
}
