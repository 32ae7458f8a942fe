//! What a design study may take away, add or change in a system, as edits of the scenario's document.

use std::sync::Arc;

use serde::Serialize;

use super::Fighter;
use crate::input::{Edit, Form, Node, Value};

/// A system's answers to the studies. An edit that they propose need not be valid: the studies drop those.
#[derive(Clone, Copy, Debug)]
pub struct Knobs {
    /// What a fighter has or could have, beside the actions of his tactic.
    pub assets: fn(Subject<'_>) -> Vec<Asset>,
    /// Where his content differs from a foe's. Each is `without` the difference once he has what the foe has.
    pub differences: fn(Subject<'_>, Subject<'_>) -> Vec<Asset>,
    /// The small changes to his content that a designer could print in the book.
    pub changes: fn(Subject<'_>) -> Vec<Change>,
    /// The moves that he makes when his tactic gives none, which so cannot be taken away.
    pub fallbacks: &'static [&'static str],
    /// The first fighter, with the health of the second.
    pub with_health_of: fn(&dyn Fighter, &dyn Fighter) -> Arc<dyn Fighter>,
    /// His keys that name the content which `differences` compares piece by piece.
    pub content_keys: &'static [&'static str],
    /// His keys that can each list the same things, and so are compared as one.
    pub kindred_keys: &'static [&'static str],
}

/// One fighter at one level.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The scenario's whole document.
    pub root: &'a Node,
    /// His key in `[fighters]`.
    pub name: &'a str,
    /// His keys, with those that he inherits.
    pub keys: &'a Node,
    pub level: i32,
    pub fighter: &'a dyn Fighter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Row,
    Bonus,
    Move,
    Feat,
    Gear,
    /// A house rule.
    Rule,
    /// A feat and a move, in a tactic of those alone.
    Combination,
    Difference,
}

/// Something whose worth is the fighter's score with it, less his score without it.
#[derive(Clone, Debug)]
pub struct Asset {
    pub kind: Kind,
    /// The same at each of his levels.
    pub label: String,
    pub with: Vec<Edit>,
    pub without: Vec<Edit>,
}

/// One key changed, or moved from one row to another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    pub words: String,
    pub settings: Vec<Edit>,
    /// It writes a key where there was none.
    pub is_new: bool,
    /// What it does to a level table, beside changing a number there.
    pub reshapes: Option<Reshaping>,
}

/// Something is taken from one row of a level table, or put in one, or both.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reshaping {
    pub table: String,
    /// The level that loses it, and how many things that level gave.
    pub from: Option<(i32, usize)>,
    pub to: Option<i32>,
    /// It can end a duel in one blow.
    pub is_finishing: bool,
}

impl Asset {
    /// What he has, and these edits take away.
    pub fn had(kind: Kind, label: impl Into<String>, without: Vec<Edit>) -> Asset {
        Asset { kind, label: label.into(), with: Vec::new(), without }
    }

    /// What these edits give him.
    pub fn added(kind: Kind, label: impl Into<String>, with: Vec<Edit>) -> Asset {
        Asset { kind, label: label.into(), with, without: Vec::new() }
    }
}

impl Change {
    /// A whole number, from its present value to another.
    pub fn number(path: &[&str], from: i64, to: i64) -> Change {
        let words = format!("{}: {from} to {to}", Change::subject(path));
        Change { words, settings: vec![Edit::new(path, to)], is_new: false, reshapes: None }
    }

    /// What a path leads to, without the names of the tables on its way: "haymaker cost", "bleeding deep".
    pub fn subject(path: &[impl AsRef<str>]) -> String {
        match &Vec::from_iter(path.iter().map(AsRef::as_ref))[..] {
            ["rules", name, "numbers", key] | ["rules", _, "moves", name, key] => format!("{name} {key}"),
            path => path[usize::from(path.len() > 2)..].join(" "),
        }
    }
}

impl Subject<'_> {
    /// The pieces of gear that he has among these keys.
    pub(super) fn gear(&self, keys: &[&str]) -> Vec<Asset> {
        let piece = |key: &&str| Asset::had(Kind::Gear, *key, vec![Edit::none(&["fighters", self.name, key])]);
        keys.iter().filter(|key| self.keys.given(key).is_some()).map(piece).collect()
    }

    /// For each of his moves, whose keys are those of `form`: each number that `tune` may step from its value.
    pub(super) fn move_changes(&self, form: &Form) -> Vec<Change> {
        let mut changes = Vec::new();
        for action in self.fighter.actions() {
            let granted = self.fighter.house_rules().iter().map(|held| vec!["rules", &held.rule.name]);
            let mut paths = granted.chain([Vec::new()]).map(|start| [&start[..], &["moves", &action.name]].concat());
            let Some((spec, path)) = paths.find_map(|path| Some((self.at(&path)?, path))) else { continue };
            for field in form.fields.iter().filter(|field| !field.steps.is_empty()) {
                let key = field.names[0];
                let now = spec.given(key).map(|node| &node.value).or(field.usual_value()).and_then(Value::as_whole);
                let Some((from, range)) = now.zip(field.shape.range()) else { continue };
                let values = field.steps.iter().map(|step| from + step).filter(|to| range.contains(to));
                let change = |to| Change::number(&[&path[..], &[key]].concat(), from, to);
                changes.extend(values.map(|to| Change { is_new: spec.given(key).is_none(), ..change(to) }));
            }
        }
        changes
    }

    /// The whole numbers of his house rules, each stepped. None changes its sign.
    pub(super) fn rule_changes(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for name in self.fighter.house_rules().iter().map(|held| held.rule.name.as_str()) {
            for number in self.at(&["rules", name, "numbers"]).map_or(&[][..], Node::entries) {
                let Some(from) = whole(&number.node) else { continue };
                let values = [1, -1, 2, -2, 3, -3].map(|step| from.saturating_add(step)).into_iter();
                let values = values.filter(|to| from == 0 || to.signum() == from.signum());
                changes.extend(values.map(|to| Change::number(&["rules", name, "numbers", &number.key], from, to)));
            }
        }
        changes
    }

    fn at(&self, path: &[&str]) -> Option<&Node> {
        path.iter().try_fold(self.root, |node, key| node.get(key))
    }
}

/// The whole number that a valid document holds here, if it holds one.
pub fn whole(node: &Node) -> Option<i64> {
    node.value.as_whole()
}
