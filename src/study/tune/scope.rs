//! The edits that `tune` may make.

use indexmap::IndexSet;
use rayon::prelude::*;

use crate::input::{InputError, Node, same_name};
use crate::scenario::{Draft, Edit};
use crate::study::lab::{Lab, Solo, written};
use crate::study::sweep::Range;
use crate::systems::knobs::{Change, whole};

/// What the user lets change.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// The starts of paths, in which `*` is any key, or ranges as `sweep` takes them. With none, all the content.
    pub may: Vec<String>,
    /// The starts of paths that must stay.
    pub keep: Vec<String>,
}

fn path(lab: &Lab<'_>, text: &str) -> Result<Vec<String>, InputError> {
    let remedy = || InputError::new(format!("`{text}` is no path: write it like `styles.assassin` or `moves.*.cost`"));
    let edit = format!("{text}=0").parse::<Edit>().ok().filter(|edit| whole(&edit.value) == Some(0));
    edit.map(|edit| lab.draft.proper_path(&edit.path)).ok_or_else(remedy)
}

fn is_under(path: &[String], start: &[String]) -> bool {
    start.len() <= path.len() && start.iter().zip(path).all(|(x, y)| x == "*" || same_name(x, y))
}

/// Whether an edit of another piece changes something under `start`, whose piece extends that one.
fn is_inherited(draft: &Draft, setting: &Edit, start: &[String]) -> bool {
    let ([section, heir, ..], [edited, _, key, ..]) = (start, &setting.path[..]) else { return false };
    let changes = |after: Draft| after.inherited(section, heir, key) != draft.inherited(section, heir, key);
    same_name(section, edited)
        && is_under(&setting.path[2..], &start[2..])
        && draft.edited(std::slice::from_ref(setting)).is_ok_and(changes)
}

/// The value at a path, even if it is inherited.
pub fn value_at(draft: &Draft, path: &[String]) -> Option<Node> {
    let (start, rest) = match path {
        [section, name, key, rest @ ..] => (draft.inherited(section, name, key)?, rest),
        _ => (draft.root.clone(), path),
    };
    rest.iter().try_fold(&start, |node, key| node.get(key)).cloned()
}

impl Scope {
    pub fn changes(&self, lab: &Lab<'_>) -> Result<Vec<Change>, InputError> {
        let of_entrant = |entrant| (lab.scenario.system().knobs.changes)(Solo::new(&lab.draft, entrant).subject());
        // His highest level has all that the lower ones have.
        let careers = lab.scenario.entrants.chunk_by(|x, y| x.name == y.name);
        let highest: Vec<_> = careers.filter_map(|career| career.iter().max_by_key(|it| it.level)).collect();
        let content: Vec<Change> = highest.par_iter().flat_map_iter(|entrant| of_entrant(entrant)).collect();
        let content: IndexSet<Change> = content.into_iter().collect();

        let mut changes = if self.may.is_empty() { content.clone() } else { IndexSet::new() };
        for text in &self.may {
            let allowed = if text.contains('=') {
                in_range(lab, &text.parse()?)?
            } else {
                under(lab, &content, &path(lab, text)?)
            };
            if allowed.is_empty() {
                return Err(InputError::new(format!(
                    "`--may {text}` allows no edit: give the start of a path that the fighters use, such as \
                     `styles.basic` or `moves.*.cost`, or a range, such as `fighters.NAME.hit_points=20..30`"
                )));
            }
            changes.extend(allowed);
        }
        for text in &self.keep {
            let start = path(lab, text)?;
            let reaches = |it: &Edit| is_under(&it.path, &start) || is_inherited(&lab.draft, it, &start);
            let touches = |change: &Change| change.settings.iter().any(reaches);
            if !content.iter().chain(&changes).any(touches) {
                return Err(InputError::new(format!(
                    "`--keep {text}` names nothing that could change: check its spelling, and for a row that a style \
                     inherits name the style that the fighter has"
                )));
            }
            changes.retain(|change| !touches(change));
        }
        Ok(changes.into_iter().collect())
    }
}

/// The changes of the content under a path; or with none, steps from the whole number that stands there.
fn under(lab: &Lab<'_>, content: &IndexSet<Change>, start: &[String]) -> Vec<Change> {
    let inside = content.iter().filter(|change| change.settings.iter().all(|setting| is_under(&setting.path, start)));
    let inside: Vec<Change> = inside.cloned().collect();
    let keys: Vec<&str> = start.iter().map(String::as_str).collect();
    match value_at(&lab.draft, start).as_ref().and_then(whole) {
        Some(from) if inside.is_empty() => {
            [1, -1, 2, -2, 3, -3].map(|step| Change::number(&keys, from, from.saturating_add(step))).into()
        }
        _ => inside,
    }
}

fn in_range(lab: &Lab<'_>, range: &Range) -> Result<Vec<Change>, InputError> {
    let path = lab.draft.full_path(&range.path);
    let change = |value: &Node| {
        let settings = vec![Edit::new(&path, value)];
        lab.edited(&settings)?;
        let words = match value_at(&lab.draft, &path) {
            Some(from) => format!("{}: {from} to {value}", Change::subject(&path)),
            None => written(&settings).concat(),
        };
        Ok(Change { words, settings, is_new: false, reshapes: None })
    };
    range.values.iter().map(change).collect()
}
