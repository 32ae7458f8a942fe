//! The `[fighters]` table.

use std::sync::Arc;

use super::entrant::{Entrant, usable};
use super::tactics::{Named, Tactics};
use super::warnings::{Candidate, Review};
use super::{by_level, levels};
use crate::input::{Entry, Keys, Map, Node, Problems, same_name};
use crate::systems::{Book, Fighter, System};
use crate::tactic::Tactic;

pub(super) const MAX_FIGHTERS: usize = 500;
/// Bounds the time and the memory of all the entrants together: the letters of their keys, their moves and their
/// tactics. One takes about 300.
const MAX_BULK: usize = 4_000_000;

/// One fighter through the scenario's levels, or at his own.
type Career = Vec<Arc<Entrant>>;

/// A fighter's career, and how many there are of him.
pub type Counted = (Career, usize);

/// Every fighter, unless the reading had to stop at an error.
pub fn read(root: Keys<'_>, system: &'static System, book: &dyn Book) -> Option<Vec<Counted>> {
    let defaults = root.table("defaults");
    let levels = root.get("levels").map(|node| levels::read(node, system.max_level, root.problems));
    if let Some(defaults) = defaults {
        if levels.is_some() && defaults.get("level").is_some() {
            defaults.error("level", "`levels` and a `level` in `[defaults]` contradict each other: remove one");
        }
        if let Some(extends) = defaults.get("extends") {
            root.problems.error(&extends.place, "`extends` cannot be a default: put it on each fighter");
        }
    }
    let tactics = Tactics::read(root, system, book);
    let levels = levels.filter(|levels| !levels.is_empty()).unwrap_or(vec![1]);

    let fighters = root.section("fighters");
    let mut careers: Vec<Counted> = Vec::new();
    let mut review = Review::new(book.vocabulary().has_lenders);
    let mut room = MAX_BULK;
    for entry in fighters {
        let own = Keys::new(&entry.node, root.inner("defaults"), root.problems);
        let node = whole_fighter(entry, fighters, root.node, root.problems);
        let keys = Keys { node: &node, ..own };
        let levels = keys.some_int("level").map_or(levels.clone(), |level| vec![level]);
        for career in careers_of(entry, keys, &levels, book, &tactics, &mut review, &mut room) {
            let name = &career[0].name;
            if name.trim().is_empty() || careers.iter().any(|(other, _)| other[0].name == *name) {
                root.problems.error(&entry.place, format!("each fighter needs a name of his own: change `{name}`"));
            }
            careers.push((career, keys.int("count") as usize));
        }
        if room == 0 {
            let remedy = "use fewer fighters, levels or moves, or shorter tactics";
            root.problems.error(&entry.place, format!("this scenario is too large from here on: {remedy}"));
        }
        if room == 0 || root.problems.is_full() {
            return None;
        }
        if careers.len() > MAX_FIGHTERS {
            root.problems.error(&entry.place, format!("too many fighters: keep them within {MAX_FIGHTERS}"));
            break;
        }
    }
    review.finish(root.problems);
    Some(careers)
}

/// His own keys, then those of whom he extends, then the defaults.
pub(super) fn whole_fighter(entry: &Entry, fighters: &[Entry], root: &Node, problems: &Problems) -> Node {
    let mut node = entry.node.extended("fighter", fighters, problems);
    if let Some(map) = node.as_table_mut() {
        for default in root.entries_of("defaults") {
            if map.get(&default.key).is_none() {
                map.entries.push(default.clone());
            }
        }
        keep_nearer_tactic(map, entry, problems);
    }
    node
}

/// `tactic` and `tactics` are one setting, so of those that the fighter of this `entry` inherits, the nearer stands.
pub(super) fn keep_nearer_tactic(keys: &mut Map, entry: &Entry, problems: &Problems) {
    let is_tactic = |entry: &&Entry| same_name(&entry.key, "tactic") || same_name(&entry.key, "tactics");
    let Some(nearest) = keys.entries.iter().find(is_tactic) else { return };
    let farther = if same_name(&nearest.key, "tactic") { "tactics" } else { "tactic" };
    if let Some(both) = keys.remove(farther).filter(|_| entry.node.get(farther).is_some()) {
        problems.error(&both.place, "a fighter has `tactic` or `tactics`, not both: remove one");
    }
}

/// Roughly the values in an entrant's own copy of his tactic.
fn bulk(entrant: &Entrant) -> usize {
    let Tactic::List(entries) = &entrant.tactic else { return 0 };
    entries.iter().map(|entry| 2 + entry.condition_text.len() + 2 * entry.mix.len()).sum()
}

fn at_levels(keys: Keys<'_>, levels: &[i32], book: &dyn Book) -> Vec<Arc<dyn Fighter>> {
    let nodes = by_level::worked_out(keys, levels.iter().copied());
    let fighter =
        |(at, &level)| book.fighter(Keys { node: nodes.get::<usize>(at).unwrap_or(keys.node), ..keys }, level);
    levels.iter().enumerate().map(fighter).collect()
}

/// One career, or with `tactics` one for each. They take from `room`, and stop when it is gone.
fn careers_of(
    entry: &Entry,
    keys: Keys<'_>,
    levels: &[i32],
    book: &dyn Book,
    tactics: &Tactics<'_>,
    review: &mut Review,
    room: &mut usize,
) -> Vec<Career> {
    *room = room.saturating_sub(levels.len() * keys.node.size());
    if *room == 0 {
        return Vec::new();
    }
    let without = keys.list("without").iter().take_while(|_| !keys.problems.is_full()).filter_map(|node| {
        tactics
            .language
            .action(node.text("without", keys.problems)?)
            .map_err(|why| keys.problems.error(&node.place, why))
            .ok()
    });
    let without: Vec<String> = without.collect();
    let fighters: Vec<(i32, Arc<dyn Fighter>)> = levels.iter().copied().zip(at_levels(keys, levels, book)).collect();
    *room = room.saturating_sub(fighters.iter().map(|(_, fighter)| 4 * fighter.actions().len()).sum());
    let at_every_level = || {
        let unheard = Keys { problems: &Problems::default(), ..keys };
        at_levels(unheard, &Vec::from_iter(1..=tactics.language.system.max_level), book)
    };
    let idle: Vec<_> =
        fighters.iter().filter_map(|(level, fighter)| Some((level.to_string(), fighter.handicap()?))).collect();
    if let Some((_, (what, remedy))) = idle.first() {
        let levels: Vec<&str> = idle.iter().map(|(level, _)| level.as_str()).collect();
        let at = if levels.len() == 1 { "level" } else { "levels" };
        keys.problems.warn(&entry.place, format!("{} {what} at {at} {}: {remedy}", entry.key, levels.join(", ")));
    }
    let mut career = |name: String, named: &Named| {
        let (place, at_every_level) = (&entry.place, &at_every_level);
        if keys.problems.is_thorough() {
            review.add(&Candidate { name: &name, place, levels: &fighters, without: &without, at_every_level }, named);
        }
        let list = Arc::new(match named.tactic {
            Tactic::List(_) => named.tactic.clone(),
            _ => tactics.get(None).map_or(Tactic::List(Vec::new()), |standard| standard.tactic),
        });
        let entrant = |(level, fighter): &(i32, Arc<dyn Fighter>)| Entrant {
            raised: by_level::raised(keys, *level),
            name: name.clone(),
            key: entry.key.clone(),
            level: *level,
            fighter: Arc::clone(fighter),
            tactic_name: named.name.clone(),
            without: without.clone(),
            list: Arc::clone(&list),
            tactic: usable(&named.tactic, &**fighter, *level, &without),
        };
        let career: Career = fighters.iter().map(entrant).map(Arc::new).collect();
        *room = room.saturating_sub(career.iter().map(|entrant| bulk(entrant)).sum());
        (career, *room > 0)
    };
    if keys.get("tactics").is_none() {
        if keys.get("tactic").is_none() && tactics.get(None).is_none() {
            keys.error("tactic", "the tactic `standard` has been taken away: give this fighter a `tactic`");
        }
        let stand_in = Named { name: String::new(), tactic: Tactic::List(Vec::new()), written: None };
        return vec![career(entry.key.clone(), &tactics.get(keys.get("tactic")).unwrap_or(stand_in)).0];
    }
    if keys.list("tactics").is_empty() {
        keys.error("tactics", "`tactics` is empty: name some, or remove the key");
    }
    let names =
        keys.list("tactics").iter().take(MAX_FIGHTERS + 1).filter(|node| node.text("tactics", keys.problems).is_some());
    let each = names.filter_map(|node| tactics.get(Some(node)));
    each.map(|named| career(format!("{} ({})", entry.key, named.name), &named))
        .map_while(|(career, fits)| fits.then_some(career))
        .collect()
}
