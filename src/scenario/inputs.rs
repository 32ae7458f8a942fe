//! The values that a scenario's numbers depend on, for results to record and `diff` to compare.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::{Scenario, fields};
use crate::input::{Edit, Entry, Node, Piece, Role, same_name};
use crate::systems::{self, System};

/// Each value as TOML, by its `--set` path.
pub type Inputs = IndexMap<String, String>;

impl Scenario {
    /// Every top-level key that bears on the duels, and the content that the readers took for its fighters.
    pub(crate) fn inputs(&self) -> Inputs {
        // These count at their defaults too, and however they are spelt.
        let mut inputs = Inputs::from([
            ("system".to_owned(), self.system().name.to_owned()),
            ("max_rounds".to_owned(), self.max_rounds.to_string()),
        ]);
        for ruling in self.system().rulings {
            let value = self.rulings.other(ruling.name).unwrap_or(ruling.values[0]);
            inputs.insert(format!("rulings.{}", ruling.name), value.to_owned());
        }
        let root = &self.draft.root;
        for key in self.draft.form().names_of(Role::Input) {
            if let Some(node) = root.get(key).filter(|_| key != "rulings" && !inputs.contains_key(key)) {
                flatten(key, node, &mut inputs);
            }
        }
        for (section, at) in self.used.iter().copied().chain(self.yet_to_be_learnt()) {
            let entry = &root.entries_of(section)[at];
            let piece = entry.node.get("list").filter(|_| section == "tactics").unwrap_or(&entry.node);
            flatten(&format!("{section}.{}", entry.written_key()), piece, &mut inputs);
        }
        inputs
    }

    /// The scenario's own moves and rules that its tables name and no fighter has reached. Without them, those tables
    /// could not be printed from the inputs.
    fn yet_to_be_learnt(&self) -> Vec<Piece> {
        let (root, built_in) = (&self.draft.root, (self.system().content)());
        let entry = |&(section, at): &Piece| &root.entries_of(section)[at];
        let is_own = |piece: &Piece| {
            let Entry { key, node, .. } = entry(piece);
            !self.used.contains(piece) && built_in.get(piece.0).and_then(|all| all.get(key)) != Some(node)
        };
        let all = ["moves", "rules"].into_iter().flat_map(|it| (0..root.entries_of(it).len()).map(move |at| (it, at)));
        let (mut left, mut found) = (Vec::from_iter(all.filter(is_own)), Vec::new());
        let mut namers = Vec::from_iter(self.used.iter().copied().filter(|piece| piece.0 != "tactics"));
        while let Some(namer) = namers.pop() {
            for named in left.extract_if(.., |piece| names(&entry(&namer).node, &entry(piece).key)) {
                namers.push(named);
                found.push(named);
            }
        }
        found
    }

    /// All beside its inputs that says how it is run and judged, with the text of each baseline.
    pub(crate) fn settings(&self, max_baseline_bytes: u64) -> Vec<String> {
        let resolved = [self.title.clone(), self.duels.to_string()];
        // What an included file holds is among the inputs, wherever the file lies.
        let keys = self
            .draft
            .form()
            .names_of(Role::Setting)
            .filter(|key| !["title", "duels", "seed", "include"].contains(key));
        let written = keys.map(|key| self.draft.root.get(key).map(Node::to_string).unwrap_or_default());
        let baselines: IndexMap<_, _> =
            self.expectations.list.iter().flat_map(|it| &it.baseline).map(|it| (&it.name, it)).collect();
        let baselines = baselines.values().map(|baseline| baseline.text(max_baseline_bytes).unwrap_or_default());
        resolved.into_iter().chain(written).chain(baselines).collect()
    }
}

/// Whether a list of moves or house rules anywhere in a piece, or a table of what it does to moves, has this name.
fn names(piece: &Node, name: &str) -> bool {
    piece.entries().iter().any(|Entry { key, node, .. }| match key.as_str() {
        "moves" | "house_rules" => node.items().iter().filter_map(Node::as_text).any(|it| same_name(it, name)),
        _ => (key.starts_with("move_") && node.get(name).is_some()) || names(node, name),
    })
}

fn flatten(path: &str, node: &Node, inputs: &mut Inputs) {
    if node.entries().is_empty() {
        inputs.insert(path.to_owned(), node.to_string());
    }
    for entry in node.entries() {
        flatten(&format!("{path}.{}", entry.written_key()), &entry.node, inputs);
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ChangedInput {
    /// As `--set` takes it.
    pub path: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

/// The inputs in which two results differ, each given as its system's name and its inputs.
pub fn changed_inputs(old: (&str, &Inputs), new: (&str, &Inputs)) -> Vec<ChangedInput> {
    // Only the first release left the system out of its inputs.
    let is_first = [old, new].map(|(_, inputs)| !inputs.contains_key("system"));
    let [mut before, mut after] = [old, new].map(|(system, inputs)| completed(system, inputs));
    match (systems::named(old.0).filter(|_| old.0 == new.0), is_first) {
        (Some(system), [true, false]) => reconcile(system, &mut before, &mut after),
        (Some(system), [false, true]) => reconcile(system, &mut after, &mut before),
        _ => {}
    }
    let paths: IndexSet<&String> = after.keys().chain(before.keys()).collect();
    let both = |path: &String| ChangedInput {
        path: path.clone(),
        old: before.get(path).cloned(),
        new: after.get(path).cloned(),
    };
    paths.into_iter().map(both).filter(|input| input.old != input.new).chain(reseated(&before, &after)).collect()
}

/// The teams whose members have changed places. No single value of a table shows that.
fn reseated(before: &Inputs, after: &Inputs) -> Vec<ChangedInput> {
    let teams = |inputs: &Inputs, others: &Inputs| {
        let mut teams: IndexMap<String, Vec<String>> = IndexMap::new();
        for path in inputs.keys().filter(|path| path.starts_with("teams.") && others.contains_key(*path)) {
            if let Some([section, team, member]) = keys_of(path).as_deref() {
                teams.entry(Edit::new(&[section, team], 0).written_path()).or_default().push(member.clone());
            }
        }
        teams
    };
    let changed = |(path, old): (String, Vec<String>), new: &[String]| {
        let words = |members: &[String]| Some(format!("seated as {}", members.join(", ")));
        (old != new).then(|| ChangedInput { path, old: words(&old), new: words(new) })
    };
    let new = teams(after, before);
    teams(before, after).into_iter().filter_map(|old| new.get(&old.0).and_then(|new| changed(old, new))).collect()
}

fn keys_of(path: &str) -> Option<Vec<String>> {
    format!("{path}=0").parse::<Edit>().ok().map(|edit| edit.path)
}

/// With the system, and with the default of each ruling that did not exist when the result was stored.
fn completed(system: &str, inputs: &Inputs) -> Inputs {
    let mut all = Inputs::from([("system".to_owned(), system.to_owned())]);
    all.extend(inputs.clone());
    for ruling in systems::named(system).map_or(&[][..], |system| system.rulings) {
        all.entry(format!("rulings.{}", ruling.name)).or_insert_with(|| ruling.values[0].to_owned());
    }
    all
}

/// Removes the differences that lie only in what the `first` release recorded and what a `later` one does.
fn reconcile(system: &System, first: &mut Inputs, later: &mut Inputs) {
    let gained = system.first_release("gained");
    let listed = |key| gained.get(key).into_iter().flat_map(Node::items).filter_map(Node::as_text);
    later.retain(|path, _| !listed("keys").any(|key| path.ends_with(&format!(".{key}"))));
    for (path, list) in later.iter_mut().filter(|(path, _)| path.starts_with("tactics.")) {
        let without = listed("clauses").fold(list.clone(), |list, clause| list.replace(clause, ""));
        if first.get(path) == Some(&without) {
            *list = without;
        }
    }

    // The first release recorded any piece whose name stood anywhere, and missed some that were read. A piece that only
    // one result has is either such a piece or follows from another changed input, unless it is a move that all know.
    let piece_of = |path: &str| {
        let path = keys_of(path)?;
        let is_content = path.len() > 1 && fields::scenario(system).field(&path[0])?.role == Role::Content;
        is_content.then(|| (Edit::new(&path[..2], 0).written_path(), format!("\"{}\"", path[1])))
    };
    let pieces = |inputs: &Inputs| inputs.keys().filter_map(|path| piece_of(path)).collect::<HashSet<_>>();
    let (of_first, of_later) = (pieces(first), pieces(later));
    let is_a_change = |(piece, name): &(String, String)| {
        let is_common = |inputs: &Inputs| inputs.get(&format!("{piece}.common")).is_some_and(|it| it == "true");
        let is_named = || first.iter().any(|(path, value)| value == name && !path.starts_with(piece));
        is_common(later) || (is_common(first) && !is_named())
    };
    let idle: HashSet<_> = of_first.symmetric_difference(&of_later).filter(|piece| !is_a_change(piece)).collect();
    for inputs in [first, later] {
        inputs.retain(|path, _| piece_of(path).is_none_or(|piece| !idle.contains(&piece)));
    }
}
