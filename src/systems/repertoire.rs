//! All that one fighter can choose.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::ops::Index;
use std::sync::{Arc, OnceLock};

use crate::duel::{Action, ActionKind, ActionName, Name};
use crate::house::Granted;
use crate::input::{Node, Problems};

/// Each of a fighter's actions, with its name and with `C`, what it means to his system's rules.
///
/// A study seats one fighter in many duels, and hashes each. So clones share the lists, and their hash.
#[derive(Clone, Debug)]
pub struct Repertoire<C>(Arc<Lists<C>>);

#[derive(Clone, Debug)]
struct Lists<C> {
    choices: Vec<C>,
    names: Vec<ActionName>,
    /// The same names, as conditions compare them.
    keys: Vec<Name>,
    hash: OnceLock<u64>,
}

impl<C> Default for Repertoire<C> {
    fn default() -> Self {
        Repertoire(Arc::new(Lists { choices: Vec::new(), names: Vec::new(), keys: Vec::new(), hash: OnceLock::new() }))
    }
}

impl<C: Hash> Hash for Repertoire<C> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Lists { choices, names, keys: _, hash } = &*self.0;
        hash.get_or_init(|| BuildHasherDefault::<DefaultHasher>::new().hash_one((choices, names))).hash(hasher);
    }
}

impl<C: Clone> Repertoire<C> {
    fn lists_mut(&mut self) -> &mut Lists<C> {
        let lists = Arc::make_mut(&mut self.0);
        lists.hash.take();
        lists
    }

    pub fn learn(&mut self, name: &str, kind: ActionKind, choice: C) -> Action {
        let Lists { choices, names, keys, .. } = self.lists_mut();
        choices.push(choice);
        names.push(ActionName { name: name.to_owned(), kind });
        keys.push(Name::of(name));
        (choices.len() - 1) as Action
    }

    /// Whether he can learn what a house rule grants. If not, that is an error where the `rule` is named.
    pub fn has_room_for(&self, name: &str, rule: &Node, problems: &Problems) -> bool {
        let is_taken = self.0.keys.contains(&Name::of(name));
        let is_full = self.0.keys.len() >= usize::from(Action::MAX) - 1;
        if is_taken {
            let message =
                format!("the rule {rule} grants `{name}`, and he has something of that name already: rename one");
            problems.error(&rule.place, message);
        } else if is_full {
            problems.error(&rule.place, format!("with the rule {rule} he has too many choices: give him fewer moves"));
        }
        !is_taken && !is_full
    }

    /// Likewise for an action or a reaction. A study's variant is lent even what the rules that nobody has would lend, so
    /// there a clash of names is no error, and the earlier stands.
    pub fn takes(&self, granted: &Granted, rule: &Node, problems: &Problems) -> bool {
        let is_hidden = granted.is_lent && !problems.is_thorough() && self.keyed(Name::of(granted.name())).is_some();
        !is_hidden && self.has_room_for(granted.name(), rule, problems)
    }

    #[inline]
    pub fn key(&self, action: Action) -> Name {
        self.0.keys[usize::from(action)]
    }

    pub fn keyed(&self, key: Name) -> Option<Action> {
        self.0.keys.iter().position(|&other| other == key).map(|at| at as Action)
    }

    /// All his actions.
    pub fn actions(&self) -> std::ops::Range<Action> {
        0..self.0.keys.len() as Action
    }

    pub fn choices_mut(&mut self) -> impl Iterator<Item = (&String, &mut C)> {
        let Lists { choices, names, .. } = self.lists_mut();
        names.iter().map(|action| &action.name).zip(choices)
    }

    pub fn names(&self) -> &[ActionName] {
        &self.0.names
    }

    pub fn name(&self, action: Action) -> &str {
        &self.0.names[usize::from(action)].name
    }

    pub fn action(&self, name: &str) -> Option<Action> {
        self.0.names.iter().position(|action| action.name == name).map(|at| at as Action)
    }

    pub fn named(&self, name: &str) -> Option<&C> {
        Some(&self[self.action(name)?])
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &C)> {
        self.0.names.iter().map(|action| &action.name).zip(&self.0.choices)
    }
}

impl<C> Index<Action> for Repertoire<C> {
    type Output = C;

    fn index(&self, action: Action) -> &C {
        &self.0.choices[usize::from(action)]
    }
}
