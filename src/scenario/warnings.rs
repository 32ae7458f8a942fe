//! Where a tactic will not do what its author thinks.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;

use super::reach::{Crowding, Fate, fates};
use super::tactics::Named;
use crate::input::{Node, Place, Problems};
use crate::systems::Fighter;
use crate::tactic::{Tactic, TacticEntry};

/// The steps of sparring for a whole scenario. Once they are spent, every entry counts as reached.
const MAX_STEPS: u32 = 10_000_000;

/// Gathers what each fighter makes of his list. An entry is dead only if it is so for all who share the list.
#[derive(Default)]
pub struct Review {
    /// The warning for each entry, which becomes `None` once any fighter reaches it.
    unreached: IndexMap<(Spot, usize), Option<(Place, String)>>,
    /// By list and kind, the first fighter whom it fails.
    pitfalls: IndexMap<(Spot, &'static str), (Place, String)>,
    steps_taken: u32,
    /// A foe's house rule can change his choices. His sparring partner has none, and so proves no entry dead.
    has_lenders: bool,
}

/// A place as a key: the address of its file, and its offset there.
type Spot = (usize, usize);

fn spot(place: &Place) -> Spot {
    (Arc::as_ptr(&place.source).addr(), place.span.start)
}

/// One fighter, as a file gives him.
pub struct Candidate<'a> {
    pub name: &'a str,
    pub place: &'a Place,
    /// His levels, and what he is at each.
    pub levels: &'a [(i32, Arc<dyn Fighter>)],
    pub without: &'a [String],
    /// Builds him at every level of his system. That is costly, so it is called only when a warning is at hand.
    pub at_every_level: &'a dyn Fn() -> Vec<Arc<dyn Fighter>>,
}

impl Review {
    pub fn new(has_lenders: bool) -> Review {
        Review { has_lenders, ..Review::default() }
    }

    pub fn add(&mut self, subject: &Candidate<'_>, named: &Named) {
        let Tactic::List(entries) = &named.tactic else { return };
        // A built-in list has no line that the user could mend.
        let place = named.written.as_ref().map_or(subject.place, |list| &list.place);
        let alone =
            |entry: &TacticEntry, name: &String| TacticEntry { name: name.clone(), mix: Vec::new(), ..entry.clone() };
        let unmixed: Vec<TacticEntry> = entries.iter().flat_map(|it| it.names().map(|name| alone(it, name))).collect();
        for (level, fighter) in subject.levels {
            for pitfall in fighter.pitfalls(&unmixed, subject.without) {
                let warning = || (place.clone(), format!("{} (level {level}) {}", subject.name, pitfall.message));
                self.pitfalls.entry((spot(place), pitfall.kind)).or_insert_with(warning);
            }
        }
        let places: Vec<&Place> = named.written.iter().flat_map(Node::items).map(|node| &node.place).collect();
        if places.len() == entries.len() && !self.has_lenders {
            self.find_unreached(subject, entries, &places);
        }
    }

    fn find_unreached(&mut self, subject: &Candidate<'_>, entries: &[TacticEntry], places: &[&Place]) {
        let key = |index: usize| (spot(places[index]), index);
        let is_reached = |index: usize| matches!(self.unreached.get(&key(index)), Some(None));
        let mut found: Vec<Fate> =
            (0..entries.len()).map(|index| if is_reached(index) { Fate::Reached } else { Fate::Unusable }).collect();
        let mut steps_left = MAX_STEPS - self.steps_taken;
        for (_, fighter) in subject.levels {
            let is_settled = |index: usize| matches!(found[index], Fate::Reached);
            let fates = fates(entries, &**fighter, subject.without, is_settled, &mut steps_left);
            found.iter_mut().zip(fates).for_each(|(fate, next)| fate.join(next));
        }
        // The list may be meant for other levels too, at which he has more of its actions or fewer.
        let is_dead = |fate: &Fate| matches!(fate, Fate::CrowdedOut(_));
        let usable = |fighter: &dyn Fighter| -> Vec<Vec<String>> {
            entries.iter().flat_map(TacticEntry::names).map(|name| fighter.meant_by(name, subject.without)).collect()
        };
        if found.iter().any(is_dead) {
            let mut tried: HashSet<_> = subject.levels.iter().map(|(_, fighter)| usable(&**fighter)).collect();
            for fighter in (subject.at_every_level)().into_iter().filter(|fighter| tried.insert(usable(&**fighter))) {
                let fates = fates(entries, &*fighter, subject.without, |at| !is_dead(&found[at]), &mut steps_left);
                for (fate, next) in found.iter_mut().zip(fates) {
                    if is_dead(fate) && matches!(next, Fate::Reached) {
                        *fate = next;
                    }
                }
            }
        }
        self.steps_taken = MAX_STEPS - steps_left;
        for (index, fate) in found.into_iter().enumerate() {
            let warning = match fate {
                Fate::Unusable => continue,
                Fate::Reached => None,
                Fate::CrowdedOut(crowding) => Some((places[index].clone(), unreached(entries, index, &crowding))),
            };
            self.unreached.insert(key(index), warning);
        }
    }

    pub fn finish(self, problems: &Problems) {
        let mut all: Vec<_> = self.unreached.into_values().flatten().chain(self.pitfalls.into_values()).collect();
        all.sort_by_key(|(place, _)| (place.source.name.clone(), place.span.start));
        all.iter().for_each(|(place, message)| problems.warn(place, message));
    }
}

fn unreached(entries: &[TacticEntry], index: usize, crowding: &Crowding) -> String {
    let (entry, culprits) = (&entries[index], crowding.culprits());
    let situations: Vec<&str> = crowding.except.iter().copied().collect();
    let except = if situations.is_empty() { String::new() } else { format!(" except {}", situations.join(" or ")) };
    let above: Vec<String> = culprits.iter().map(|&at| format!("`{}`", entries[at])).collect();
    let remedy = match &entries[culprits[0]].name {
        first if *first == entry.name && entry.mix.is_empty() && culprits.len() == 1 => "remove one of them".to_owned(),
        first => format!("move it up, or say when to use `{first}` with `if`"),
    };
    format!("`{entry}` is never reached{except}, since {} above it is always taken first: {remedy}", above.join(" or "))
}
