//! Searches priority lists by sampling: one change at a time, the candidates racing on more and more duels.

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::Seat;
use crate::duel::{ActionKind, ActionName};
use crate::evaluator::{Error, Evaluator, Odds, Request, seed_of};
use crate::house::Vocabulary;
use crate::stats::Estimate;
use crate::study::lab::spread;
use crate::systems::System;
use crate::tactic::{Tactic, TacticEntry};

/// The search plays at most this many of a fighter's matchups, evenly spread.
const MAX_SEATS: usize = 6;
/// The duels that a candidate gets at each heat of a race, over all the matchups, and how many go on.
const HEATS: [(u64, usize); 5] = [(500, 100), (2000, 24), (9000, 6), (60_000, 2), (300_000, 1)];
const MAX_CHANGES: usize = 12;
/// Races in a row that may find nothing. A good change can drop out of one by bad luck.
const PATIENCE: usize = 2;
/// The score that an entry must earn to be worth remembering.
const ENTRY_PRICE: f64 = 0.002;

type List = Vec<TacticEntry>;

struct Search<'a> {
    system: &'static System,
    seats: Vec<&'a Seat>,
    /// All that he can do in any of his matchups.
    actions: IndexSet<&'a ActionName>,
    seed: u64,
    evaluator: &'a Evaluator,
}

/// A short list that scores as well as the search can make it, on average over these matchups of one fighter.
pub fn better_list(system: &'static System, seats: &[Seat], seed: u64, evaluator: &Evaluator) -> Result<List, Error> {
    let spread: Vec<Seat> = spread(seats, MAX_SEATS).iter().map(against_a_list).collect();
    let actions = seats.iter().flat_map(|seat| {
        let entrant = seat.entrant();
        entrant.fighter.actions().iter().filter(|action| !entrant.without.contains(&action.name))
    });
    let search = Search { system, seats: spread.iter().collect(), actions: actions.collect(), seed, evaluator };

    let mut list = own_list(seats);
    let mut failures = 0;
    evaluator.progress.begin(&format!("{}: searching lists", seats[0].entrant().name), MAX_CHANGES as u64 + 1);
    for race in 0..MAX_CHANGES {
        match search.race(&list, race)? {
            Some(better) => (list, failures) = (better, 0),
            None => failures += 1,
        }
        evaluator.progress.advance(1);
        if failures == PATIENCE {
            break;
        }
    }
    search.shorten(list, seats)
}

/// A foe who plays his best would have to be solved anew for every candidate, so the search lets him play `standard`.
fn against_a_list(seat: &Seat) -> Seat {
    let foe = seat.matchup.entrant(seat.side.foe());
    match foe.tactic {
        Tactic::List(_) => seat.clone(),
        Tactic::Random { .. } => seat.clone(),
        Tactic::Optimal { .. } | Tactic::Adaptive { .. } => {
            Seat { matchup: seat.matchup.with(seat.side.foe(), foe.playing("standard", &foe.list)), ..*seat }
        }
    }
}

/// The entries of his list that he can use in any of these matchups.
fn own_list(seats: &[Seat]) -> List {
    let Tactic::List(entries) = &*seats[0].entrant().list else { return Vec::new() };
    let is_usable = |entry: &&TacticEntry| {
        let alone = Tactic::List(vec![(*entry).clone()]);
        seats.iter().any(|seat| seat.entrant().playing("", &alone).tactic != Tactic::List(Vec::new()))
    };
    entries.iter().filter(is_usable).cloned().collect()
}

impl Search<'_> {
    /// Each list's mean score. `label` picks the dice.
    fn scores(&self, lists: &[List], seats: &[&Seat], duels: u64, label: &str) -> Result<Vec<Estimate>, Error> {
        let playing = |list: &List| {
            let tactic = Tactic::List(list.clone());
            seats.iter().map(move |seat| seat.playing(&tactic))
        };
        let matchups: Vec<_> = lists.par_iter().flat_map_iter(playing).collect();
        let request = Request::cheaper(duels.div_ceil(seats.len() as u64), seed_of(self.seed, &[label]));
        let odds = self.evaluator.quiet().odds("", &matchups, &request)?;
        let mean = |odds: &[Odds]| Estimate::mean(seats.iter().zip(odds).map(|(seat, it)| it.score(seat.side)));
        Ok(odds.chunks(seats.len()).map(mean).collect())
    }

    /// The best list one change away, if it is clearly better than this one.
    fn race(&self, list: &List, race: usize) -> Result<Option<List>, Error> {
        let worth = |list: &List, score: f64| score - ENTRY_PRICE * list.len() as f64;
        let mut field = self.neighbours(list);
        for (heat, (duels, places)) in HEATS.into_iter().enumerate() {
            let scores = self.scores(&field, &self.seats, duels, &format!("race {race} heat {heat}"))?;
            let mut ranked: Vec<(f64, List)> =
                field.into_iter().zip(scores).map(|(it, score)| (worth(&it, score.value), it)).collect();
            ranked.sort_by(|x, y| y.0.total_cmp(&x.0));
            field = ranked.into_iter().take(places).map(|(_, list)| list).collect();
        }
        let Some(winner) = field.pop() else { return Ok(None) };
        let finalists = [winner, list.clone()];
        let scores = self.scores(&finalists, &self.seats, HEATS[HEATS.len() - 1].0, &format!("race {race} final"))?;
        let gain = worth(&finalists[0], scores[0].value) - worth(&finalists[1], scores[1].value);
        let [winner, _] = finalists;
        Ok((gain > 2.0 * scores[0].minus(scores[1]).standard_error() + ENTRY_PRICE / 4.0).then_some(winner))
    }

    /// Every list that differs by one entry added, removed, moved up or given another condition.
    fn neighbours(&self, list: &List) -> Vec<List> {
        let mut found = Vec::new();
        let mut change = |remove: Option<usize>, insert: Option<(usize, &TacticEntry)>| {
            let mut changed = list.clone();
            remove.map(|at| changed.remove(at));
            insert.inspect(|&(at, entry)| changed.insert(at, entry.clone()));
            found.push(changed);
        };
        for (at, entry) in list.iter().enumerate() {
            change(Some(at), None);
            (0..at).for_each(|higher| change(Some(at), Some((higher, entry))));
        }
        for action in &self.actions {
            // The top, the bottom, and just above the last entry for the same kind of decision.
            let rival = |entry: &TacticEntry| {
                self.actions.iter().any(|it| it.name == entry.name && on_turn(it.kind) == on_turn(action.kind))
            };
            let places: IndexSet<usize> =
                [Some(0), list.iter().rposition(rival), Some(list.len())].into_iter().flatten().collect();
            for entry in self.entries_for(action) {
                places.iter().for_each(|&at| change(None, Some((at, &entry))));
                let same_action = (0..list.len()).filter(|&at| list[at].name == entry.name);
                same_action.for_each(|at| change(Some(at), Some((at, &entry))));
            }
        }
        // Of lists that play alike, the shortest stands for all.
        found.sort_by_key(Vec::len);
        let play = |list: &List| -> Vec<u64> {
            self.seats.iter().map(|seat| seat.playing(&Tactic::List(list.clone())).fingerprint()).collect()
        };
        let mut distinct = IndexMap::from([(play(list), None)]);
        for (play, list) in found.par_iter().map(play).collect::<Vec<_>>().into_iter().zip(found) {
            distinct.entry(play).or_insert(Some(list));
        }
        distinct.into_values().flatten().collect()
    }

    fn entries_for(&self, action: &ActionName) -> Vec<TacticEntry> {
        let conditions =
            self.system.conditions.iter().filter(|(kind, _)| *kind == action.kind).flat_map(|(_, all)| *all);
        let always = (action.kind != ActionKind::Decline).then(|| "x".to_owned());
        let texts = conditions.map(|condition| format!("x if {condition}")).chain(always);
        // A scenario may call a move anything, so the entry is read under a plain name.
        let words = Vocabulary::new(self.system.lexicon, vec!["x".to_owned()]);
        let parse =
            |text: String| TacticEntry::parse(&text, &words).map(|it| TacticEntry { name: action.name.clone(), ..it });
        texts.map(|text| parse(text).expect("a system's own conditions are valid")).collect()
    }

    /// Drops, one by one, the entries that earn next to nothing over all his matchups.
    fn shorten(&self, found_list: List, seats: &[Seat]) -> Result<List, Error> {
        let own = own_list(seats);
        let seats: Vec<Seat> = seats.iter().map(against_a_list).collect();
        let seats: Vec<&Seat> = seats.iter().collect();
        let score = |list: &List| {
            Ok::<_, Error>(self.scores(std::slice::from_ref(list), &seats, 1_000_000, "shorten")?[0].value)
        };
        // The search saw only some of the matchups, and what it gained there may cost more in the others.
        let (found, before) = (score(&found_list)?, score(&own)?);
        let (mut list, mut with) = if found >= before { (found_list, found) } else { (own, before) };
        for at in (0..list.len()).rev() {
            let shorter = [&list[..at], &list[at + 1..]].concat();
            let without = score(&shorter)?;
            if with - without < ENTRY_PRICE / 2.0 {
                (list, with) = (shorter, without);
            }
        }
        Ok(list)
    }
}

fn on_turn(kind: ActionKind) -> bool {
    matches!(kind, ActionKind::Move | ActionKind::Manoeuvre)
}
