//! All that one fighter can choose.

use std::ops::Index;

use crate::duel::{Action, ActionKind, ActionName};

/// Each of a fighter's actions, with its name and with `C`, what it means to his system's rules.
#[derive(Clone, Debug, Hash)]
pub struct Repertoire<C> {
    choices: Vec<C>,
    names: Vec<ActionName>,
}

impl<C> Default for Repertoire<C> {
    fn default() -> Self {
        Repertoire { choices: Vec::new(), names: Vec::new() }
    }
}

impl<C> Repertoire<C> {
    pub fn learn(&mut self, name: &str, kind: ActionKind, choice: C) -> Action {
        self.choices.push(choice);
        self.names.push(ActionName { name: name.to_owned(), kind });
        (self.choices.len() - 1) as Action
    }

    pub fn names(&self) -> &[ActionName] {
        &self.names
    }

    pub fn name(&self, action: Action) -> &str {
        &self.names[usize::from(action)].name
    }

    pub fn action(&self, name: &str) -> Option<Action> {
        self.names.iter().position(|action| action.name == name).map(|at| at as Action)
    }

    pub fn named(&self, name: &str) -> Option<&C> {
        Some(&self[self.action(name)?])
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &C)> {
        self.names.iter().map(|action| &action.name).zip(&self.choices)
    }
}

impl<C> Index<Action> for Repertoire<C> {
    type Output = C;

    fn index(&self, action: Action) -> &C {
        &self.choices[usize::from(action)]
    }
}
