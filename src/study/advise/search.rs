//! Distils a priority list from good play.
//!
//! Good play says what each entry would lose wherever it applies, and so which changes to a list are promising. That
//! takes each choice to be followed by good play, which a list's is not. So the promising lists race in real duels, and
//! only the winner goes on.

use indexmap::{IndexMap, IndexSet};

use super::distil::{ENTRY_PRICE, List, Teacher};
use super::seat::Seat;
use crate::duel::ActionKind;
use crate::evaluator::{Error, Evaluator, Odds, Request, seed_of};
use crate::scenario::Matchup;
use crate::stats::Estimate;
use crate::study::lab::entries_for;
use crate::systems::{HARDEST, System};
use crate::tactic::{Tactic, TacticEntry};

/// The duels that a list gets at each heat of a race, over all the matchups, and how many go on.
const HEATS: [(u64, usize); 3] = [(2400, 6), (12_000, 2), (60_000, 1)];
const RACES: usize = 4;
/// How many single changes enter a race, and how many of those may be about one action.
const STEPS: usize = 10;
const STEPS_AN_ACTION: usize = 2;

struct Search<'a> {
    /// The matchups that are raced in.
    seats: Vec<Seat>,
    /// All that a list may be made of.
    entries: Vec<TacticEntry>,
    seed: u64,
    evaluator: &'a Evaluator,
}

/// A short list for one fighter. He is `taught` in some of `all` his matchups, each of which comes with the same
/// matchup in which he adapts.
pub fn better_list(
    system: &System,
    taught: &[(&Seat, Matchup)],
    (all, seed): (&[Seat], u64),
    evaluator: &Evaluator,
) -> Result<Vec<TacticEntry>, Error> {
    let (own, fixed) = starting_list(system, all);
    let mut actions: IndexSet<(&str, ActionKind)> = IndexSet::from([(HARDEST, ActionKind::Move)]);
    actions.extend(taught.iter().flat_map(|(seat, _)| seat.entrant().actions()).map(|it| (it.name.as_str(), it.kind)));
    let mut list: List = (0..own.len()).collect();
    let entries =
        own.into_iter().chain(actions.iter().flat_map(|&(name, kind)| entries_for(system, name, kind))).collect();
    let search =
        Search { seats: taught.iter().map(|(seat, _)| against_a_list(seat)).collect(), entries, seed, evaluator };

    evaluator.progress.begin(&format!("{}: distilling a list", all[0].entrant().name), RACES as u64);
    for race in 0.. {
        let (now, seed) = (search.spelt(&list), seed_of(seed, &[&format!("lessons {race}")]));
        let lessons = evaluator.quiet().evaluate("", taught.iter().map(|it| &it.1), |at, inquiry| {
            inquiry.lessons(taught[at].0.side, &now, &search.entries, seed)
        })?;
        let teacher = Teacher::new(lessons, fixed);
        let field = if race < RACES { search.promising(&teacher, &list, fixed) } else { Vec::new() };
        match search.race(&list, field, race)? {
            Some(better) => list = better,
            None => {
                list = shortened(&teacher, &list, fixed, taught.len() == all.len());
                break;
            }
        }
        evaluator.progress.advance(1);
    }
    Ok(search.spelt(&list))
}

/// A foe who plays well would have to be worked out anew for every list, so in a race he plays `standard`.
fn against_a_list(seat: &Seat) -> Seat {
    let foe = seat.matchup.entrant(seat.side.foe());
    match foe.tactic {
        Tactic::List(_) | Tactic::Random { .. } => seat.clone(),
        Tactic::Optimal { .. } | Tactic::Adaptive { .. } => {
            Seat { matchup: seat.matchup.with(seat.side.foe(), foe.playing("standard", &foe.list)), ..*seat }
        }
    }
}

/// The entries of his list that he can use in any of these matchups.
fn own_list(seats: &[Seat]) -> Vec<TacticEntry> {
    let Tactic::List(entries) = &*seats[0].entrant().list else { return Vec::new() };
    let is_usable = |entry: &&TacticEntry| {
        let alone = Tactic::List(vec![(*entry).clone()]);
        seats.iter().any(|seat| seat.entrant().playing("", &alone).tactic != Tactic::List(Vec::new()))
    };
    entries.iter().filter(is_usable).cloned().collect()
}

/// His own list, below the entries that no list may lack, and the number of those.
pub fn starting_list(system: &System, seats: &[Seat]) -> (Vec<TacticEntry>, usize) {
    let (mut list, mut top) = (own_list(seats), Vec::new());
    for action in seats[0].entrant().actions().filter(|it| system.vital.contains(&it.name.as_str())) {
        top.push(match list.iter().position(|entry| entry.name == action.name) {
            Some(place) => list.remove(place),
            None => entries_for(system, &action.name, action.kind).remove(0),
        });
    }
    let fixed = top.len();
    ([top, list].concat(), fixed)
}

/// Drops the entries that decide nothing. One that never applied may be for a matchup that was not looked at.
fn shortened(teacher: &Teacher, list: &List, fixed: usize, has_seen_all: bool) -> List {
    let deciding = teacher.deciding(list);
    let stays = |&place: &usize| place < fixed || deciding[place] || !(has_seen_all || teacher.has_seen(list[place]));
    (0..list.len()).filter(stays).map(|place| list[place]).collect()
}

impl Search<'_> {
    fn spelt(&self, list: &List) -> Vec<TacticEntry> {
        list.iter().map(|&entry| self.entries[entry].clone()).collect()
    }

    /// The best single changes, the best changes one upon another, and a list that is begun afresh.
    fn promising(&self, teacher: &Teacher, list: &List, fixed: usize) -> Vec<List> {
        let mut counts: IndexMap<&str, usize> = IndexMap::new();
        let steps = teacher.steps(list).into_iter().filter(|step| {
            *counts.entry(&self.entries[step.entry].name).and_modify(|count| *count += 1).or_insert(1)
                <= STEPS_AN_ACTION
        });
        let mut field: IndexSet<List> = steps.take(STEPS).map(|step| step.list).collect();
        if !field.is_empty() {
            field.extend(teacher.chain(list));
            field.extend(teacher.chain(&list[..fixed]).into_iter().rev().take(2));
        }
        Vec::from_iter(field)
    }

    /// Each list's mean score. `label` picks the dice.
    fn scores(&self, lists: &[List], duels: u64, label: &str) -> Result<Vec<Estimate>, Error> {
        let playing = |list: &List| {
            let tactic = Tactic::List(self.spelt(list));
            self.seats.iter().map(move |seat| seat.playing(&tactic))
        };
        let request = Request::cheaper(duels.div_ceil(self.seats.len() as u64), seed_of(self.seed, &[label]));
        let odds = self.evaluator.quiet().odds("", &Vec::from_iter(lists.iter().flat_map(playing)), &request)?;
        let mean = |odds: &[Odds]| Estimate::mean(self.seats.iter().zip(odds).map(|(seat, it)| it.score(seat.side)));
        Ok(odds.chunks(self.seats.len()).map(mean).collect())
    }

    /// The best of the `field`, if it is better than the `list` by more than the dice and its length explain.
    fn race(&self, list: &List, mut field: Vec<List>, race: usize) -> Result<Option<List>, Error> {
        let worth = |list: &List, score: Estimate| score.value - ENTRY_PRICE * list.len() as f64;
        for (heat, (duels, places)) in HEATS.into_iter().enumerate() {
            let scores = self.scores(&field, duels, &format!("race {race} heat {heat}"))?;
            let mut ranked: Vec<(f64, List)> =
                field.into_iter().zip(scores).map(|(it, score)| (worth(&it, score), it)).collect();
            ranked.sort_by(|x, y| y.0.total_cmp(&x.0));
            field = ranked.into_iter().take(places).map(|(_, list)| list).collect();
        }
        let Some(winner) = field.pop() else { return Ok(None) };
        let finalists = [winner, list.clone()];
        let scores = self.scores(&finalists, HEATS[HEATS.len() - 1].0, &format!("race {race} final"))?;
        let gain = worth(&finalists[0], scores[0]) - worth(&finalists[1], scores[1]);
        let [winner, _] = finalists;
        Ok((gain > scores[0].minus(scores[1]).standard_error()).then_some(winner))
    }
}
