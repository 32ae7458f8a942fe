//! The entries of a tactic that a search tries for an action.

use crate::duel::ActionKind;
use crate::house::Vocabulary;
use crate::systems::System;
use crate::tactic::TacticEntry;

/// The action with no condition, and then with each that its system suggests for its kind.
pub fn entries_for(system: &System, name: &str, kind: ActionKind) -> Vec<TacticEntry> {
    let conditions = system.conditions.iter().filter(|(other, _)| *other == kind).flat_map(|(_, all)| *all);
    let always = (kind != ActionKind::Decline).then(|| "x".to_owned());
    let texts = always.into_iter().chain(conditions.map(|condition| format!("x if {condition}")));
    // A scenario may call a move anything, so the entry is read under a plain name.
    let words = Vocabulary::new(system.lexicon, vec!["x".to_owned()]);
    let parse = |text: String| TacticEntry::parse(&text, &words).map(|it| TacticEntry { name: name.to_owned(), ..it });
    texts.map(|text| parse(text).expect("a system's own conditions are valid")).collect()
}
