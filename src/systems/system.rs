//! What a system declares of itself, and the pieces from which each builds its table of fields and its content.

use std::rc::Rc;
use std::sync::Arc;

use super::{Fighter, Ruling, Rulings, knobs};
use crate::duel::{ActionKind, Terms};
use crate::house::{Lexicon, Vocabulary};
use crate::input::field::{each, table, whole};
use crate::input::{Field, Form, InputError, Keys, Node, Problems, Role, same_name};

/// No bonus or penalty in a file is larger than this.
pub const MAX_BONUS: i32 = 1000;
/// The most moves that a scenario may have, built-in ones included. An action must fit in a byte.
pub const MAX_MOVES: usize = 220;

/// What a scenario needs to know of a system.
#[derive(Debug)]
pub struct System {
    pub name: &'static str,
    pub max_level: i32,
    pub terms: &'static Terms,
    /// The built-in content, as a scenario would write it.
    pub content: fn() -> &'static Node,
    /// What that content was in the first release, as TOML.
    pub first_release: &'static str,
    /// The top-level tables of that content, beside `tactics`.
    pub content_form: fn() -> &'static Form,
    /// A fighter's keys, beside those of every system.
    pub fighter_form: fn() -> &'static Form,
    pub rulings: &'static [Ruling],
    /// What its tactics and house rules can read and change.
    pub lexicon: &'static Lexicon,
    /// What the design studies may edit.
    pub knobs: knobs::Knobs,
    /// The conditions that `advise` tries on each kind of action.
    pub conditions: &'static [(ActionKind, &'static [&'static str])],
    /// The actions that every list must have, though few foes ever call for them.
    pub vital: &'static [&'static str],
    /// Reads the sections of a scenario.
    pub read: for<'a> fn(Keys<'a>, &Rulings) -> Box<dyn Book + 'a>,
}

impl System {
    /// The name under which it keeps a move that has two.
    pub fn proper_name<'a>(&self, name: &'a str) -> &'a str {
        (self.content_form)().inner("moves").and_then(|moves| moves.proper_key(name)).unwrap_or(name)
    }

    /// The top-level tables of its content, beside `tactics`.
    pub fn sections(&self) -> impl Iterator<Item = &'static str> + use<> {
        (self.content_form)().names()
    }

    /// One table of its record of the first release.
    pub fn first_release(&self, table: &str) -> Node {
        built_in(&[("first release", self.first_release)]).get(table).expect("tests read each table").clone()
    }

    pub fn rulings_form(&self) -> Form {
        Form { name: "rulings", fields: self.rulings.iter().map(Ruling::field).collect(), ..Form::default() }
    }

    /// The words that tactics may use in a document that is free of errors.
    pub fn vocabulary(&self, root: &Node) -> Rc<Vocabulary> {
        let keys = Keys { node: root, form: (self.content_form)(), problems: &Problems::default() };
        (self.read)(keys, &Rulings::default()).vocabulary()
    }

    /// Reads all the content of a document, for its errors.
    pub fn check_content(&self, root: &Node) -> Result<(), InputError> {
        let problems = Problems::default();
        (self.read)(Keys { node: root, form: (self.content_form)(), problems: &problems }, &Rulings::default());
        problems.finish().map(drop)
    }
}

/// A system's content as one scenario has it.
pub trait Book {
    /// Every name that a tactic may use.
    fn vocabulary(&self) -> Rc<Vocabulary>;

    /// After an error in `keys`, the fighter is a stand-in.
    fn fighter(&self, keys: Keys<'_>, level: i32) -> Arc<dyn Fighter>;
}

/// The meaning of each `source`.
pub(super) const SOURCE: &str = "Where it comes from. `show` and every report that uses it repeat this.";

/// The meaning of a fighter's `house_rules`.
pub(super) const OWN_RULES: &str = "House rules of his own, which come after those of everyone.";

/// The field of a bonus or a penalty.
pub(super) fn bonus() -> Field {
    whole(-MAX_BONUS..=MAX_BONUS).or(0)
}

/// The field of a top-level table whose pieces have this form.
pub(super) fn content(piece: Form) -> Field {
    each(table(piece)).role(Role::Content)
}

/// Parses built-in content, which tests hold valid.
pub(super) fn built_in(files: &[(&str, &str)]) -> Node {
    let parse = |(name, text): &(&str, &str)| Node::parse(name, text).unwrap_or_else(|error| panic!("{error}"));
    let merge = |mut all: Node, file: Node| {
        all.patch(&file);
        all
    };
    files.iter().map(parse).reduce(merge).expect("a system has content")
}

/// Reports moves beyond the limit, and any that takes the name of another action.
pub(super) fn check_move_names(root: Keys<'_>, reserved: &[&str]) {
    for (index, entry) in root.section("moves").iter().enumerate() {
        if index == MAX_MOVES {
            root.problems.error(&entry.place, format!("too many moves: keep them within {MAX_MOVES}"));
        }
        if reserved.iter().any(|name| same_name(name, &entry.key)) {
            root.problems
                .error(&entry.place, format!("`{}` is no move and cannot be changed: pick another name", entry.key));
        }
    }
}
