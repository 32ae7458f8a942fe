//! The search for a few edits.
//!
//! Each edit is tried once alone, on a few duels. Its shifts in the log-odds then forecast what it would do on top
//! of others, and only the best forecasts are played. The set grows by one edit at a time, and after each step every
//! earlier edit may be swapped for a better one.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::goal::Goal;
use super::scope::value_at;
use crate::duel::Side;
use crate::evaluator::{Error, Request, seed_of};
use crate::scenario::expect::{Metric, Outcome};
use crate::scenario::{Edit, Matchup};
use crate::study::lab::{LEAST_DUELS, Lab};
use crate::systems::knobs::Change;

/// How many of the best forecasts are played for a swap, and how many of those are judged on more duels.
const PLAYED: usize = 12;
const JUDGED: usize = 3;
/// With more matchups than this, neighbouring levels share one first try.
const PROBES: usize = 60;
/// The first tries are made for this many edits at a time, since each holds its own fighters in memory.
const BATCH: usize = 64;

/// What an edit did to one matchup.
#[derive(Clone, Copy)]
struct Effect {
    matchup: usize,
    log_odds: f64,
    draw: f64,
    length: f64,
}

struct Candidate {
    change: Change,
    /// Between equal results, the search prefers to change what the user wrote, and not to add a key.
    oddness: u8,
    effects: Vec<Effect>,
}

/// The first try of one edit.
struct Probe<'c> {
    change: &'c Change,
    /// The fingerprints of the matchups that it changes.
    prints: Vec<u64>,
    /// Those matchups' numbers, in groups of neighbouring levels, each with the last one, which is played for all.
    groups: Vec<(Matchup, Vec<usize>)>,
}

impl<'c> Probe<'c> {
    /// `prints` are the matchups' fingerprints before the edit.
    fn new(change: &'c Change, edited: &[Matchup], prints: &[u64]) -> Probe<'c> {
        let changed = edited.iter().map(Matchup::fingerprint).enumerate().filter(|&(at, print)| print != prints[at]);
        let (changed, prints): (Vec<usize>, Vec<u64>) = changed.unzip();
        let stride = edited.len().div_ceil(PROBES);
        let names = |at: usize| edited[at].teams.0.each_ref().map(|team| &team.name);
        let groups = changed.chunk_by(|&x, &y| x / stride == y / stride && names(x) == names(y));
        Probe { change, prints, groups: groups.map(|it| (edited[it[it.len() - 1]].clone(), it.to_vec())).collect() }
    }
}

pub struct Search<'a> {
    lab: &'a Lab<'a>,
    goal: &'a Goal,
    rough: Request,
    careful: Request,
    candidates: Vec<Candidate>,
    /// The candidates in the best set so far.
    chosen: Vec<usize>,
}

fn log_odds(outcome: &Outcome) -> f64 {
    let score = Metric::Score.of(outcome, Side::A).clamp(0.002, 0.998);
    (score / (1.0 - score)).ln()
}

impl Effect {
    fn between(matchup: usize, from: &Outcome, to: &Outcome) -> Effect {
        let length = to.mean_rounds / from.mean_rounds;
        Effect { matchup, log_odds: log_odds(to) - log_odds(from), draw: to.draw - from.draw, length }
    }

    fn applied(self, to: &Outcome) -> Outcome {
        let score = 1.0 / (1.0 + (-log_odds(to) - self.log_odds).exp());
        let draw = (to.draw + self.draw).clamp(0.0, 1.0);
        Outcome {
            win_a: score - draw / 2.0,
            win_b: 1.0 - score - draw / 2.0,
            draw,
            mean_rounds: to.mean_rounds * self.length,
        }
    }
}

/// The goal's matchups under some edits, unless those leave the scenario invalid or its matchups other ones.
pub fn matchups(lab: &Lab<'_>, goal: &Goal, settings: &[Edit]) -> Option<Vec<Matchup>> {
    let scenario = lab.scenario.draft.variant(settings).ok()?;
    let all: Vec<&Matchup> = scenario.expected_matchups().collect();
    let is_alike = all.len() == lab.scenario.expected_matchups().count();
    is_alike.then(|| goal.matchups.iter().map(|&at| all[at].clone()).collect())
}

impl<'a> Search<'a> {
    /// Tries each change alone.
    pub fn new(lab: &'a Lab<'a>, goal: &'a Goal, changes: Vec<Change>) -> Result<Search<'a>, Error> {
        // The scenario's own seed is kept for confirming the result.
        let request =
            |stage: &str, duels: u64| Request::cheaper(duels.min(lab.duels(1)), seed_of(lab.scenario.seed, &[stage]));
        let (rough, careful) = (request("rough", LEAST_DUELS / 2), request("careful", 4 * LEAST_DUELS));
        let mut search = Search { lab, goal, rough, careful, candidates: Vec::new(), chosen: Vec::new() };
        let base = matchups(lab, goal, &[]).expect("the scenario is valid");
        let before = search.outcomes(&search.rough, &base)?;
        let prints: Vec<u64> = base.iter().map(Matchup::fingerprint).collect();

        lab.evaluator.progress.begin("trying each edit", changes.len() as u64);
        let mut probed: Vec<(Vec<u64>, Candidate)> = Vec::new();
        for batch in changes.chunks(BATCH) {
            let probe = |change| Some(Probe::new(change, &matchups(lab, goal, &change.settings)?, &prints));
            let probes: Vec<Probe<'_>> = batch.par_iter().filter_map(probe).collect();
            let played: Vec<Matchup> =
                probes.iter().flat_map(|it| &it.groups).map(|(played, _)| played.clone()).collect();
            let mut outcomes = search.outcomes(&search.rough, &played)?.into_iter();
            for Probe { change, prints, groups } in probes {
                let mut effects = Vec::new();
                for ((_, group), outcome) in groups.iter().zip(&mut outcomes) {
                    let effect = Effect::between(0, &before[group[group.len() - 1]], &outcome);
                    effects.extend(group.iter().map(|&matchup| Effect { matchup, ..effect }));
                }
                probed.push((prints, Candidate { change: change.clone(), oddness: search.oddness(change), effects }));
            }
            lab.evaluator.progress.advance(batch.len() as u64);
        }
        probed.sort_by_key(|(_, candidate)| candidate.oddness);
        let mut distinct = IndexMap::new();
        for (prints, candidate) in probed.into_iter().filter(|(prints, _)| !prints.is_empty()) {
            distinct.entry(prints).or_insert(candidate);
        }
        search.candidates = distinct.into_values().collect();
        Ok(search)
    }

    /// The edits that change some matchup, each in a way of its own.
    pub fn size(&self) -> usize {
        self.candidates.len()
    }

    fn oddness(&self, change: &Change) -> u8 {
        let path = &change.settings[0].path;
        let built_in = path.iter().try_fold((self.lab.scenario.system().content)(), |node, key| node.get(key));
        let now = value_at(&self.lab.draft, path);
        let is_the_users = now.is_some_and(|now| built_in.is_none_or(|node| node.to_string() != now.to_string()));
        u8::from(!is_the_users) + u8::from(change.is_new)
    }

    fn outcomes(&self, request: &Request, matchups: &[Matchup]) -> Result<Vec<Outcome>, Error> {
        Ok(self.lab.evaluator.quiet().odds("", matchups, request)?.iter().map(|odds| odds.outcome).collect())
    }

    fn play(&self, request: &Request, set: &[usize]) -> Result<Option<Vec<Outcome>>, Error> {
        let settings: Vec<Edit> = set.iter().flat_map(|&at| self.candidates[at].change.settings.clone()).collect();
        matchups(self.lab, self.goal, &settings).map(|matchups| self.outcomes(request, &matchups)).transpose()
    }

    fn penalty(&self, set: &[usize]) -> f64 {
        set.iter().map(|&at| f64::from(self.candidates[at].oddness)).sum::<f64>() * self.goal.grain()
    }

    fn judge(&self, set: &[usize]) -> Result<f64, Error> {
        let outcomes = self.play(&self.careful, set)?;
        Ok(outcomes.map_or(f64::INFINITY, |outcomes| self.goal.loss(&outcomes) + self.penalty(set)))
    }

    /// The best set of one more edit than `set`, and its loss.
    fn extended(&mut self, set: &[usize], played: usize) -> Result<Option<(Vec<usize>, f64)>, Error> {
        let Some(now) = self.play(&self.rough, set)? else { return Ok(None) };
        let taken: Vec<&Edit> = set.iter().flat_map(|&at| &self.candidates[at].change.settings).collect();
        let is_free = |at: &usize| {
            self.candidates[*at].change.settings.iter().all(|it| taken.iter().all(|other| other.path != it.path))
        };
        let forecast = |at: usize| {
            let mut outcomes = now.clone();
            self.candidates[at].effects.iter().for_each(|it| outcomes[it.matchup] = it.applied(&now[it.matchup]));
            (at, self.goal.loss(&outcomes) + self.penalty(&[at]))
        };
        let mut best: Vec<(usize, f64)> =
            (0..self.candidates.len()).into_par_iter().filter(is_free).map(forecast).collect();
        best.sort_by(|x, y| x.1.total_cmp(&y.1));
        best.truncate(played);

        let with = |at: usize| [set, &[at]].concat();
        for (at, loss) in &mut best {
            let outcomes = self.play(&self.rough, &with(*at))?;
            *loss = outcomes.as_ref().map_or(f64::INFINITY, |it| self.goal.loss(it) + self.penalty(&[*at]));
            let pairs = now.iter().zip(outcomes.iter().flatten()).enumerate();
            self.candidates[*at].effects = pairs.map(|(at, (from, to))| Effect::between(at, from, to)).collect();
        }
        best.sort_by(|x, y| x.1.total_cmp(&y.1));
        let judged = best.iter().take(JUDGED).map(|&(at, _)| Ok((with(at), self.judge(&with(at))?)));
        let judged = judged.collect::<Result<Vec<(Vec<usize>, f64)>, Error>>()?;
        Ok(judged.into_iter().min_by(|x, y| x.1.total_cmp(&y.1)))
    }

    /// The best set found with one more edit, if that does better than the last.
    pub fn grow(&mut self) -> Result<Option<Vec<Change>>, Error> {
        let (start, progress) = (self.chosen.clone(), &self.lab.evaluator.progress);
        progress.begin(&format!("choosing edit {}", start.len() + 1), start.len() as u64 + 1);
        let to_beat = self.judge(&start)? - self.penalty(&start) - self.goal.grain();
        let Some((mut set, mut loss)) = self.extended(&start, 2 * PLAYED)? else { return Ok(None) };
        for earlier in start {
            progress.advance(1);
            let others: Vec<usize> = set.iter().copied().filter(|&at| at != earlier).collect();
            if let Some(swapped) = self.extended(&others, PLAYED)?.filter(|swapped| swapped.1 < loss) {
                (set, loss) = swapped;
            }
        }
        if loss - self.penalty(&set) >= to_beat {
            return Ok(None);
        }
        self.chosen = set;
        Ok(Some(self.chosen.iter().map(|&at| self.candidates[at].change.clone()).collect()))
    }
}
