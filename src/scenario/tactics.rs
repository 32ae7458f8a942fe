//! The `[tactics]` table, and a fighter's `tactic`.

use std::sync::Arc;

use crate::input::{Keys, Node, Problems, same_name, unknown};
use crate::systems::{Book, System};
use crate::tactic::{Entry, Tactic};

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
    pub system: &'static System,
    pub actions: Vec<String>,
    named: Vec<Named>,
    problems: &'a Problems,
}

impl<'a> Tactics<'a> {
    pub fn read(root: Keys<'a>, system: &'static System, book: &dyn Book) -> Tactics<'a> {
        let optimal =
            Named { name: OPTIMAL.to_owned(), tactic: Tactic::Optimal { without: Vec::new() }, written: None };
        let mut tactics =
            Tactics { system, actions: book.action_names(), named: vec![optimal], problems: root.problems };
        for entry in root.section("tactics") {
            if same_name(&entry.key, OPTIMAL) {
                root.problems.error(&entry.place, "`optimal` is best play and cannot be changed: pick another name");
            }
            // A plain list, or a table with a line on its idea.
            let list = if entry.node.as_table().is_some() {
                let keys = Keys::new(&entry.node, &["idea", "list"], root.problems);
                keys.require("list", "[\"parry\"]");
                keys.text("idea");
                keys.get("list")
            } else {
                Some(&entry.node)
            };
            let built_in = (system.content)().get("tactics").and_then(|all| all.get(&entry.key));
            let is_own = |list: &&Node| built_in.is_none_or(|it| !Arc::ptr_eq(&it.place.source, &list.place.source));
            let tactic = tactics.list(list.map_or(&[], Node::items));
            tactics.named.push(Named { name: entry.key.clone(), tactic, written: list.filter(is_own).cloned() });
        }
        tactics
    }

    /// A tactic's name or the list itself; with neither, `standard`.
    pub fn get(&self, node: Option<&Node>) -> Option<Named> {
        let Some(node) = node else { return self.named.iter().find(|it| it.name == "standard").cloned() };
        if node.as_text().is_none() {
            return Some(Named {
                name: "own list".to_owned(),
                tactic: self.list(node.items()),
                written: Some(node.clone()),
            });
        }
        node.one_of("tactic", self.named.iter().map(|it| &it.name), self.problems).map(|at| self.named[at].clone())
    }

    fn list(&self, items: &[Node]) -> Tactic {
        if let Some(extra) = items.get(MAX_ENTRIES) {
            self.problems.error(&extra.place, format!("this tactic is too long: keep it within {MAX_ENTRIES} entries"));
        }
        let entry = |node: &Node| {
            let parsed = Entry::parse(
                node.text("a tactic's entry", self.problems)?,
                |name| self.action(name),
                self.system.variables,
            );
            parsed.map_err(|why| self.problems.error(&node.place, why)).ok()
        };
        Tactic::List(
            items.iter().take(MAX_ENTRIES).take_while(|_| !self.problems.is_full()).filter_map(entry).collect(),
        )
    }

    /// The system's spelling of an action's name, or the message for an unknown one.
    pub fn action(&self, name: &str) -> Result<String, String> {
        let name = self.system.proper_name(name);
        let found = self.actions.iter().find(|known| same_name(known, name));
        found.cloned().ok_or_else(|| unknown("move or action", name, &self.actions))
    }
}
