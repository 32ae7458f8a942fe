//! The `[tactics]` table, and a fighter's `tactic`.

use std::rc::Rc;
use std::sync::Arc;

use crate::house::Vocabulary;
use crate::input::{Keys, Node, Problems, Shelf, same_name};
use crate::systems::{Book, System};
use crate::tactic::{Tactic, TacticEntry, Words};

pub const OPTIMAL: &str = "optimal";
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
            return Some(Named { name: "own list".to_owned(), tactic, written: Some(node.clone()) });
        }
        match node.one_of("tactic", [OPTIMAL].into_iter().chain(self.shelf.names()), self.problems)? {
            0 => {
                Some(Named { name: OPTIMAL.to_owned(), tactic: Tactic::Optimal { without: Vec::new() }, written: None })
            }
            _ => self.shelf.pick(node, self.problems).cloned(),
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
            let text = node.text("a tactic's entry", problems)?;
            let parsed = TacticEntry::parse(text, &*self.vocabulary);
            parsed.map_err(|why| problems.error(&node.place, why)).ok()
        };
        Tactic::List(items.iter().take(MAX_ENTRIES).take_while(|_| !problems.is_full()).filter_map(entry).collect())
    }

    /// The system's spelling of an action's name, or the message for an unknown one.
    pub fn action(&self, name: &str) -> Result<String, String> {
        self.vocabulary.action(name)
    }
}
