//! The search for a few edits.
//!
//! Each edit is tried once alone, on a few duels. Its shifts in the goal's figures then forecast what it would do on top
//! of others, and only the best forecasts are played. The set grows by one edit at a time, and after each step every
//! earlier edit may be swapped for a better one.

use std::time::Instant;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::goal::Goal;
use super::printable::Limits;
use super::scope::value_at;
use crate::evaluator::{Error, Evaluator, Request, seed_of};
use crate::scenario::expect::Metric;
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
/// Fewer, where each needs its play worked out, so that the time limit is looked at often enough.
const SLOW_BATCH: usize = 2;

/// What an edit did to one of the goal's terms, on the scale of [`stretched`].
#[derive(Clone, Copy)]
struct Effect {
    term: usize,
    shift: f64,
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
    fn new(goal: &Goal, change: &'c Change, edited: &[Matchup], prints: &[u64]) -> Probe<'c> {
        let changed = edited.iter().map(Matchup::fingerprint).enumerate().filter(|&(at, print)| print != prints[at]);
        let (changed, prints): (Vec<usize>, Vec<u64>) = changed.unzip();
        let stride = edited.len().div_ceil(PROBES);
        let names =
            |at: usize| (edited[at].teams.0.each_ref().map(|team| (&team.name, team.adapts())), goal.tallied[at]);
        let groups = changed.chunk_by(|&x, &y| x / stride == y / stride && names(x) == names(y));
        Probe { change, prints, groups: groups.map(|it| (edited[it[it.len() - 1]].clone(), it.to_vec())).collect() }
    }
}

pub struct Search<'a> {
    lab: &'a Lab<'a>,
    goal: &'a Goal,
    limits: Limits,
    /// It stops at the search's deadline.
    evaluator: Evaluator,
    /// The edits that there was no time to try.
    pub untried: usize,
    rough: Request,
    careful: Request,
    candidates: Vec<Candidate>,
    /// The candidates in the best set so far.
    chosen: Vec<usize>,
}

/// A figure on a scale on which the effects of edits roughly add up: the log of a length, and the log-odds of a rate.
fn stretched(metric: Metric, figure: f64) -> f64 {
    let rate = figure.clamp(0.002, 0.998);
    if metric == Metric::MeanRounds { figure.ln() } else { (rate / (1.0 - rate)).ln() }
}

impl Effect {
    fn between(goal: &Goal, term: usize, from: f64, to: f64) -> Effect {
        let metric = goal.aims[goal.terms[term].aim].metric;
        Effect { term, shift: stretched(metric, to) - stretched(metric, from) }
    }

    fn applied(self, goal: &Goal, to: f64) -> f64 {
        let metric = goal.aims[goal.terms[self.term].aim].metric;
        let moved = (stretched(metric, to) + self.shift).exp();
        if metric == Metric::MeanRounds { moved } else { moved / (1.0 + moved) }
    }
}

impl<'a> Search<'a> {
    /// Tries each change alone, for up to half of the time that is left before the `deadline`.
    pub fn new(
        lab: &'a Lab<'a>,
        goal: &'a Goal,
        (mut changes, limits): (Vec<Change>, Limits),
        deadline: Option<Instant>,
    ) -> Result<Search<'a>, Error> {
        // The scenario's own seed is kept for confirming the result.
        let request =
            |stage: &str, duels: u64| Request::cheaper(duels.min(lab.duels(1)), seed_of(lab.scenario.seed, &[stage]));
        let (rough, careful) = (request("rough", LEAST_DUELS / 2), request("careful", 4 * LEAST_DUELS));
        let (evaluator, candidates, chosen) = (lab.evaluator.quiet().until(deadline), Vec::new(), Vec::new());
        let mut search = Search { lab, goal, limits, evaluator, untried: 0, rough, careful, candidates, chosen };
        let halfway = deadline.map(|end| end - end.saturating_duration_since(Instant::now()) / 2);
        let base = goal.matchups(&[]).expect("the scenario is valid");
        let before = goal.observe((&search.evaluator, ""), base.iter().enumerate(), &search.rough)?;
        let prints: Vec<u64> = base.iter().map(Matchup::fingerprint).collect();
        let mut terms = vec![Vec::new(); base.len()];
        goal.terms.iter().enumerate().for_each(|(at, term)| terms[term.matchup].push(at));

        changes.retain(|change| limits.admit(change));
        changes.sort_by_cached_key(|change| search.oddness(change));
        lab.evaluator.progress.begin("trying each edit", changes.len() as u64);
        let is_slow = base.iter().flat_map(|it| &it.teams.0).any(|team| !team.is_scripted());
        let mut distinct: IndexMap<Vec<u64>, Candidate> = IndexMap::new();
        search.untried = changes.len();
        for batch in changes.chunks(if is_slow { SLOW_BATCH } else { BATCH }) {
            if halfway.is_some_and(|halfway| Instant::now() > halfway) {
                break;
            }
            let probe = |change| Some(Probe::new(goal, change, &goal.matchups(&change.settings)?, &prints));
            let probes: Vec<Probe<'_>> = batch.par_iter().filter_map(probe).collect();
            let groups = probes.iter().flat_map(|it| &it.groups);
            let played = groups.map(|(played, group)| (group[0], played));
            let mut observed = goal.observe((&search.evaluator, ""), played, &search.rough)?.into_iter();
            for Probe { change, prints, groups } in probes {
                let mut effects = Vec::new();
                for ((_, group), after) in groups.iter().zip(&mut observed) {
                    for &term in group.iter().flat_map(|&matchup| &terms[matchup]) {
                        let figure = |observed| goal.figure(&goal.terms[term], observed);
                        effects.push(Effect::between(
                            goal,
                            term,
                            figure(&before[group[group.len() - 1]]),
                            figure(&after),
                        ));
                    }
                }
                if !prints.is_empty() {
                    let oddness = search.oddness(change);
                    distinct.entry(prints).or_insert(Candidate { change: change.clone(), oddness, effects });
                }
            }
            search.untried -= batch.len();
            lab.evaluator.progress.advance(batch.len() as u64);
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

    /// The goal's figures under a set of edits.
    fn play(&self, request: &Request, set: &[usize]) -> Result<Option<Vec<f64>>, Error> {
        let settings: Vec<Edit> = set.iter().flat_map(|&at| self.candidates[at].change.settings.clone()).collect();
        let Some(matchups) = self.goal.matchups(&settings) else { return Ok(None) };
        Ok(Some(self.goal.figures(&self.goal.observe((&self.evaluator, ""), matchups.iter().enumerate(), request)?)))
    }

    fn penalty(&self, set: &[usize]) -> f64 {
        set.iter().map(|&at| f64::from(self.candidates[at].oddness)).sum::<f64>() * self.goal.grain()
    }

    fn judge(&self, set: &[usize]) -> Result<f64, Error> {
        let figures = self.play(&self.careful, set)?;
        Ok(figures.map_or(f64::INFINITY, |figures| self.goal.loss(&figures) + self.penalty(set)))
    }

    /// The best set of one more edit than `set`, and its loss.
    fn extended(&mut self, set: &[usize], played: usize) -> Result<Option<(Vec<usize>, f64)>, Error> {
        let Some(now) = self.play(&self.rough, set)? else { return Ok(None) };
        let taken: Vec<&Edit> = set.iter().flat_map(|&at| &self.candidates[at].change.settings).collect();
        let is_free = |at: &usize| {
            let is_apart = |it: &Edit| taken.iter().all(|other| other.path != it.path);
            self.candidates[*at].change.settings.iter().all(is_apart)
                && self.limits.allow(set.iter().chain([at]).map(|&at| &self.candidates[at].change))
        };
        let forecast = |at: usize| {
            let mut figures = now.clone();
            self.candidates[at].effects.iter().for_each(|it| figures[it.term] = it.applied(self.goal, now[it.term]));
            (at, self.goal.loss(&figures) + self.penalty(&[at]))
        };
        let mut best: Vec<(usize, f64)> =
            (0..self.candidates.len()).into_par_iter().filter(is_free).map(forecast).collect();
        best.sort_by(|x, y| x.1.total_cmp(&y.1));
        best.truncate(played);

        let with = |at: usize| [set, &[at]].concat();
        for (at, loss) in &mut best {
            let figures = self.play(&self.rough, &with(*at))?;
            *loss = figures.as_ref().map_or(f64::INFINITY, |it| self.goal.loss(it) + self.penalty(&[*at]));
            let pairs = now.iter().zip(figures.iter().flatten()).enumerate();
            self.candidates[*at].effects =
                pairs.map(|(term, (&from, &to))| Effect::between(self.goal, term, from, to)).collect();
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
