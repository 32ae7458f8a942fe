//! The `[tactics]` table, and a fighter's `tactic`.

use std::rc::Rc;
use std::sync::Arc;

use super::fields::MIX;
use crate::house::Vocabulary;
use crate::input::{Entry, Keys, Node, Problems, Shelf, same_name};
use crate::systems::{Book, System};
use crate::tactic::{Part, Tactic, TacticEntry, Words, expression};

/// What a tactic is called that a fighter has written out for himself.
pub const OWN_LIST: &str = "own list";

const OPTIMAL: &str = "optimal";
/// The tactics that are no list. A scenario's own tactic may take the name of any but best play.
pub const UNLISTED: [(&str, Tactic); 3] = [
    (OPTIMAL, Tactic::Optimal { without: Vec::new() }),
    ("adaptive", Tactic::Adaptive { without: Vec::new() }),
    ("random", Tactic::Random { without: Vec::new() }),
];
/// With this, the weights of the longest mix add up to a 32-bit number.
const MAX_WEIGHT: f64 = 10_000.0;
const MAX_ENTRIES: usize = 200;

/// A tactic, and what to call it.
#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    pub tactic: Tactic,
    /// The list as the user wrote it. A built-in one has none.
    pub written: Option<Node>,
}

/// All the tactics that a scenario can name.
pub struct Tactics<'a> {
    pub language: Language,
    shelf: Shelf<'a, Named>,
    problems: &'a Problems,
}

/// What a tactic's entries can say.
#[derive(Clone)]
pub struct Language {
    pub system: &'static System,
    vocabulary: Rc<Vocabulary>,
}

impl<'a> Tactics<'a> {
    pub fn read(root: Keys<'a>, system: &'static System, book: &dyn Book) -> Tactics<'a> {
        if let Some(entry) = root.section("tactics").iter().find(|entry| same_name(&entry.key, OPTIMAL)) {
            root.problems.error(&entry.place, "`optimal` is best play and cannot be changed: pick another name");
        }
        let language = Language { system, vocabulary: book.vocabulary() };
        let copy = language.clone();
        let shelf = Shelf::new(root, "tactics", move |name, keys| copy.named(name, keys));
        Tactics { language, shelf, problems: root.problems }
    }

    /// A tactic's name or the list itself; with neither, `standard`.
    pub fn get(&self, node: Option<&Node>) -> Option<Named> {
        let Some(node) = node else { return self.shelf.get("standard", self.problems).cloned() };
        if node.as_text().is_none() {
            let tactic = self.language.list(node.items(), self.problems);
            return Some(Named { name: OWN_LIST.to_owned(), tactic, written: Some(node.clone()) });
        }
        // The scenario's own come first, and so keep their names.
        let own = self.shelf.names().count();
        let names = self.shelf.names().chain(UNLISTED.map(|(name, _)| name));
        let is_own = self.shelf.names().any(|name| node.as_text().is_some_and(|it| same_name(it, name)));
        match node.one_of("tactic", names, self.problems)?.checked_sub(own).filter(|_| !is_own) {
            None => self.shelf.pick(node, self.problems).cloned(),
            Some(at) => UNLISTED.into_iter().nth(at).map(|(name, tactic)| Named {
                name: name.to_owned(),
                tactic,
                written: None,
            }),
        }
    }
}

impl Language {
    /// A plain list, or a table with a line on its idea.
    fn named(&self, name: &str, keys: Keys<'_>) -> Named {
        keys.require("list", "[\"parry\"]");
        keys.text("idea");
        let list = if keys.node.as_table().is_some() { keys.get("list") } else { Some(keys.node) };
        let built_in = (self.system.content)().get("tactics").and_then(|all| all.get(name));
        let is_own = |list: &&Node| built_in.is_none_or(|it| !Arc::ptr_eq(&it.place.source, &list.place.source));
        let tactic = self.list(list.map_or(&[], Node::items), keys.problems);
        Named { name: name.to_owned(), tactic, written: list.filter(is_own).cloned() }
    }

    fn list(&self, items: &[Node], problems: &Problems) -> Tactic {
        if let Some(extra) = items.get(MAX_ENTRIES) {
            problems.error(&extra.place, format!("this tactic is too long: keep it within {MAX_ENTRIES} entries"));
        }
        let entry = |node: &Node| {
            if node.as_table().is_some() {
                return self.mix(Keys::new(node, &MIX, problems));
            }
            let text = node.text("a tactic's entry", problems)?;
            let parsed = TacticEntry::parse(text, &*self.vocabulary);
            parsed.map_err(|why| problems.error(&node.place, why)).ok()
        };
        Tactic::List(items.iter().take(MAX_ENTRIES).take_while(|_| !problems.is_full()).filter_map(entry).collect())
    }

    fn mix(&self, keys: Keys<'_>) -> Option<TacticEntry> {
        keys.require("mix", "{ jab = 3, hook = 1 }");
        let problems = keys.problems;
        let condition_text = keys.text("if").map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
        let condition = condition_text
            .as_ref()
            .and_then(|text| expression(text, &*self.vocabulary).map_err(|why| keys.error("if", why)).ok());
        let weights = keys.get("mix")?.named_entries(problems);
        if let Some(extra) = weights.get(MAX_ENTRIES) {
            problems.error(&extra.place, format!("this mix is too long: keep it within {MAX_ENTRIES} names"));
            return None;
        }
        let part = |(place, entry): (u16, &Entry)| {
            let name = self.action(&entry.key).map_err(|why| problems.error(&entry.place, why)).ok();
            let is_weight =
                |&weight: &f64| weight == 0.0 || (1.0 / f64::from(Part::UNIT)..=MAX_WEIGHT).contains(&weight);
            let weight = entry.node.value.as_number(false).filter(is_weight);
            if weight.is_none() {
                let message = format!("a weight must be 0, or a number from 0.001 to {MAX_WEIGHT}, not {}", entry.node);
                problems.error(&entry.node.place, message);
            }
            Some(Part { name: name?, weight: (weight? * f64::from(Part::UNIT)).round() as u32, place })
        };
        let parts: Vec<Option<Part>> = (0..).zip(weights).map(part).collect();
        let mut mix = parts.into_iter().collect::<Option<Vec<Part>>>()?;
        mix.retain(|part| part.weight > 0);
        if mix.is_empty() {
            keys.error(
                "mix",
                "this mix has nothing to draw: give an action a weight above 0, as in `{ jab = 3, hook = 1 }`",
            );
            return None;
        }
        Some(TacticEntry { name: "mix".to_owned(), condition, condition_text: condition_text.unwrap_or_default(), mix })
    }

    /// The system's spelling of an action's name, or the message for an unknown one.
    pub fn action(&self, name: &str) -> Result<String, String> {
        self.vocabulary.action(name)
    }
}
