//! What each target in `fuzz/` checks. It is compiled only for `cargo fuzz` and for the tests, and is no part of the library.

use crate::dice::Dice;
use crate::duel::Rules;
use crate::evaluator::Evaluator;
use crate::house::Vocabulary;
use crate::input::Node;
use crate::scenario::{Draft, Edit};
use crate::study::edits;
use crate::study::narration::narrate;
use crate::study::shard::{Merger, Shard};
use crate::systems::{SYSTEMS, with_duel};
use crate::tactic::TacticEntry;

/// Dice that are read print as dice that read the same.
pub fn dice(text: &str) {
    if let Ok(dice) = text.parse::<Dice>() {
        assert!((dice.min()..=dice.max()).contains(&dice.mean()) && dice.width() > 0);
        assert_eq!(dice.to_string().parse(), Ok(dice));
    }
}

/// An entry that is read prints as itself, and no value overflows its condition.
pub fn condition(text: &str) {
    let words = Vocabulary::new(SYSTEMS[0].lexicon, vec!["kick".to_owned()]);
    let parse = |text: &str| TacticEntry::parse(text, &words);
    if let Ok(entry) = parse(text) {
        assert_eq!(parse(&entry.to_string()).map(|again| again.condition).as_ref(), Ok(&entry.condition));
        for extreme in [i64::MIN, i64::MAX] {
            entry.condition.as_ref().map(|condition| condition.value(&mut |_| extreme));
        }
    }
}

/// A scenario is refused or sets up its duels. A first line that starts with `--set ` is an edit.
pub fn scenario(text: &str) {
    let (edit, text) = text.strip_prefix("--set ").and_then(|rest| rest.split_once('\n')).unwrap_or(("", text));
    let edits = Vec::from_iter(edit.parse::<Edit>().ok());
    if let Ok(scenario) = Draft::parse("fuzz", text).and_then(|draft| edits::apply(&draft, &edits)) {
        assert!(!scenario.inputs().is_empty());
        let first = &scenario.matchups[0];
        first.members().for_each(|entrant| drop(entrant.sheet()));
        first.fingerprint();
    }
}

/// The keys of a house rule are refused or play a duel to its end, in each system.
pub fn rule(text: &str) {
    for (system, keys) in SYSTEMS.into_iter().zip(["style = 'expert', weapon = 'knife', armor = 'chain'", ""]) {
        let fighters = format!("defaults = {{ tactic = 'random', {keys} }}").replace(",  }", " }");
        let head = format!("system = '{}'\nmax_rounds = 4\nhouse_rules = 'x'\n{fighters}", system.name);
        let text = format!("{head}\nfighters = {{ A = {{}}, B = {{}} }}\n[rules.x]\n{text}");
        if let Ok(scenario) = Draft::parse("fuzz", &text).and_then(|draft| draft.resolve()) {
            with_duel!(scenario.matchups[0].duel(), duel => drop(duel.rules.looks()));
            assert!(!narrate(&scenario.matchups[0], 1, &Evaluator::default()).is_ok_and(|it| it.lines.is_empty()));
        }
    }
}

/// What is imported is TOML.
pub fn import(text: &str) {
    if let Ok(imported) = crate::import::import("fuzz", text, None) {
        Node::parse("imported", &imported.toml).unwrap_or_else(|error| panic!("{error}"));
    }
}

/// A shard is refused or merges.
pub fn shard(text: &str) {
    let mut merger = Merger::default();
    merger.add("fuzz", Shard::parse("fuzz", text));
    drop(merger.finish());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_check_holds_for_sound_input_of_every_kind() {
        let texts = [
            "2D6 + 1",
            "kick if me.health * 2 < foe.health",
            concat!("--set seed=2\n", include_str!("../tests/formats/scenario.toml")),
            "when = [{ on = 'hit', if = 'd20 > me.health', do = 'foe.health -= 1d4' }]",
            "Level 1: Two attacks per melee.",
            include_str!("../tests/formats/shard-1-checksum/1-of-2.json"),
        ];
        for check in [dice, condition, scenario, rule, import, shard] {
            texts.into_iter().for_each(check);
        }
    }
}
