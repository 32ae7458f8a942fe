//! Where a tactic will not do what its author thinks.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Scenario;
use super::tactics::Named;
use crate::input::{Node, Place, Problems};
use crate::systems::{Fighter, Preempted};
use crate::tactic::{Condition, Entry, Tactic, Variable};

/// More drawn pairs than this are one mistake many times over.
const MAX_DRAWN_PAIRS: usize = 3;

/// A fighter's levels, and what he is at each.
pub type Levels = [(i32, Arc<dyn Fighter>)];

/// Gathers what each fighter makes of his list. An entry is dead only if it is so for all who share the list.
#[derive(Default)]
pub struct Review {
    /// By entry: `None` once someone reaches it.
    unreached: IndexMap<(Spot, usize), Option<(Place, String)>>,
    /// By list and kind, the first fighter whom it fails.
    pitfalls: IndexMap<(Spot, &'static str), (Place, String)>,
}

/// Tells places apart.
type Spot = (usize, usize);

fn spot(place: &Place) -> Spot {
    (Arc::as_ptr(&place.source).addr(), place.span.start)
}

/// One fighter, as a file gives him.
pub struct Subject<'a> {
    pub name: &'a str,
    pub place: &'a Place,
    pub levels: &'a Levels,
    pub without: &'a [String],
    /// Him at every level of his system. That is costly, and asked for only before a warning.
    pub at_every_level: &'a dyn Fn() -> Vec<Arc<dyn Fighter>>,
}

impl Review {
    pub fn add(&mut self, subject: &Subject<'_>, named: &Named) {
        let Tactic::List(entries) = &named.tactic else { return };
        // A built-in list has no line that the user could mend.
        let place = named.written.as_ref().map_or(subject.place, |list| &list.place);
        for (level, fighter) in subject.levels {
            for pitfall in fighter.pitfalls(entries) {
                let warning = || (place.clone(), format!("{} (level {level}) {}", subject.name, pitfall.message));
                self.pitfalls.entry((spot(place), pitfall.kind)).or_insert_with(warning);
            }
        }
        let mut every_level = None;
        let written = named.written.iter().flat_map(Node::items).take(entries.len());
        for (index, Node { place, .. }) in written.enumerate() {
            let key = (spot(place), index);
            if matches!(self.unreached.get(&key), Some(None)) {
                continue;
            }
            let fate = |fighter: &Arc<dyn Fighter>| fate(entries, index, &**fighter, subject.without);
            let own_levels = subject.levels.iter().filter_map(|(_, fighter)| fate(fighter));
            let Some(verdict) = own_levels.reduce(|first, next| next.and(first)) else { continue };
            let mut at_no_level = || {
                every_level.get_or_insert_with(subject.at_every_level).iter().filter_map(fate).all(|it| it.is_some())
            };
            let warning = |(above, how)| (place.clone(), unreached(&entries[index], above, how));
            self.unreached.insert(key, verdict.filter(|_| at_no_level()).map(warning));
        }
    }

    pub fn finish(self, problems: &Problems) {
        let mut all: Vec<_> = self.unreached.into_values().flatten().chain(self.pitfalls.into_values()).collect();
        all.sort_by_key(|(place, _)| (place.source.name.clone(), place.span.start));
        all.iter().for_each(|(place, message)| problems.warn(place, message));
    }
}

/// `None` if he cannot use the entry; else the earlier one that is always taken in its place, if any.
fn fate<'a>(
    entries: &'a [Entry],
    index: usize,
    fighter: &dyn Fighter,
    without: &[String],
) -> Option<Option<(&'a Entry, Preempted)>> {
    let entry = &entries[index];
    let preempts = |above: &Entry, first: &str, later: &str| {
        let holds_too = match &above.condition {
            None => true,
            Some(Condition::Number(number)) => *number != 0,
            // A system's own variables, such as `cost`, may differ from one action to the next.
            Some(condition) => {
                above.condition == entry.condition
                    && (first == later || !condition.reads(&|variable| matches!(variable, Variable::Rule(_))))
            }
        };
        match (holds_too, first == later) {
            (false, _) => None,
            (true, true) => Some(Preempted::Always),
            (true, false) => fighter.preempts(first, later),
        }
    };
    let taken_before = |later: &String| {
        entries[..index].iter().find_map(|above| {
            let firsts = fighter.meant_by(&above.name, without);
            Some((above, firsts.iter().find_map(|first| preempts(above, first, later))?))
        })
    };
    fighter.meant_by(&entry.name, without).iter().map(taken_before).reduce(Option::and)
}

fn unreached(entry: &Entry, above: &Entry, how: Preempted) -> String {
    let except = match how {
        Preempted::Always => String::new(),
        Preempted::Except(when) => format!(" except {when}"),
    };
    let remedy = if above.name == entry.name {
        "remove one of them".to_owned()
    } else {
        format!("move it up, or say when to use `{}` with `if`", above.name)
    };
    format!("`{entry}` is never reached{except}, since `{above}` above it is always taken first: {remedy}")
}

/// Each fighter's `file:line`, by his name. A shard keeps them, to warn of draws once it is merged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FighterLines(IndexMap<String, String>);

impl Scenario {
    pub(crate) fn fighter_lines(&self) -> FighterLines {
        let mut lines = IndexMap::new();
        for entrant in &self.entrants {
            lines.entry(entrant.name.clone()).or_insert_with(|| {
                let fighter = self.draft.root.get("fighters").and_then(|all| all.as_table()?.entry(&entrant.key));
                fighter.map_or(&self.draft.root.place, |fighter| &fighter.place).line()
            });
        }
        FighterLines(lines)
    }
}

impl FighterLines {
    /// For the pairs whose duels mostly end in draws, given each matchup's fighters, its level and its share of draws.
    pub fn draw_warnings<'a>(
        &self,
        max_rounds: u32,
        shares: impl Iterator<Item = ([&'a str; 2], i32, f64)>,
    ) -> Vec<String> {
        let mut worst: IndexMap<[&str; 2], (i32, f64)> = IndexMap::new();
        for (pair, level, share) in shares.filter(|&(.., share)| share > 0.5) {
            let most = worst.entry(pair).or_insert((level, share));
            if share > most.1 {
                *most = (level, share);
            }
        }
        let warning = |([a, b], (level, share)): (&[&str; 2], &(i32, f64))| {
            format!(
                "{}: {a} against {b} mostly ends in draws ({:.0}% at level {level}), which score 50% without being \
                 balanced: see that their tactics can do damage, or raise `max_rounds` from {}",
                self.0.get(*a).map_or("", String::as_str),
                100.0 * share,
                max_rounds
            )
        };
        let mut warnings: Vec<String> = worst.iter().take(MAX_DRAWN_PAIRS).map(warning).collect();
        if worst.len() > MAX_DRAWN_PAIRS {
            warnings.push(format!("in all, {} pairs of fighters mostly end in draws", worst.len()));
        }
        warnings
    }
}
