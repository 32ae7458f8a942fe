//! The questions that can be put to one matchup, and the choice of an engine for each.

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::error::{Error, Task, if_it_fits};
use super::odds::{Odds, Sums};
use super::progress::Share;
use super::request::{Amount, Request, Sampler, Solving, checkpoints};
use super::store::{Kept, Key, Store, Stream};
use crate::duel::{Side, Variable};
use crate::engine::{
    self, BLOCK, BoundEffect, Budget, Closeup, Detail, Engines, Lessons, Limit, Playbook, Regret, Solved, Told, lock,
};
use crate::scenario::Matchup;
use crate::stats::{Basis, TOLERANCE, Tally, rounded};
use crate::systems::{with_crowd, with_duel};
use crate::tactic::{Script, Tactic, TacticEntry};

/// Fewer duels than this are rolled sooner than tables are built. A plain duel's tables are built much sooner.
const WORTH_TABLES: u64 = 2500;
const WORTH_PLAIN_TABLES: u64 = 1100;
/// Finding out what solving would cost takes about as long as this many multiplications.
const PILOT_WORK: f64 = 2.5e6;
/// How often each thread adds its tally to the others', for a partial result.
const POOLING: Duration = Duration::from_millis(200);

/// What a result says of best play.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BestPlay {
    /// A's score with no round limit.
    pub value: f64,
    pub bound: Option<BoundEffect>,
}

/// The threads that may work on one matchup.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Crew {
    /// It is the only matchup.
    Everyone,
    /// Those that have run out of matchups help to sample it.
    IdleThreads,
    /// It needs all the memory.
    OneThread,
}

/// The engines of matchups that play alike: made when they are first needed, and stored when the questions are over.
pub(super) struct Held<'a> {
    store: &'a Store,
    budget: &'a Budget,
    key: Key,
    kept: OnceCell<Kept>,
    is_worth_keeping: Cell<bool>,
}

impl<'a> Held<'a> {
    pub fn new(store: &'a Store, budget: &'a Budget, key: Key) -> Held<'a> {
        store.take_up();
        Held { store, budget, key, kept: OnceCell::new(), is_worth_keeping: Cell::new(true) }
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        if let Some(kept) = self.kept.take().filter(|_| self.is_worth_keeping.get()) {
            self.store.keep(self.key, kept);
        }
        self.store.put_down();
    }
}

/// One matchup, in the evaluator's hands.
pub struct Inquiry<'a> {
    pub matchup: &'a Matchup,
    pub(super) held: &'a Held<'a>,
    pub(super) crew: Crew,
    pub(super) share: &'a Share<'a>,
    /// Another matchup of the same stage has failed, so nobody will read this one's answer.
    pub(super) has_failed: &'a AtomicBool,
}

impl Inquiry<'_> {
    /// Who wins and how soon. That is remembered, and a larger sample goes on from a smaller one.
    pub fn odds(&self, request: &Request) -> Result<Odds, Error> {
        let (store, key, max_rounds) = (self.held.store, self.held.key, self.matchup.max_rounds);
        if self.is_for_solving(request)? {
            let known = store.facts().solved.get(&key).copied();
            let odds = match known.filter(|odds| odds.is_some() || request.solving != Solving::Always) {
                Some(odds) => odds,
                None => self
                    .solve(request, Detail::Outcome)?
                    .map(|it| Odds::of(&it.tally, Basis::solved(it.error), max_rounds)),
            };
            store.facts().solved.insert(key, odds);
            if let Some(odds) = odds.filter(|odds| odds.basis == Basis::CERTAIN || request.solving == Solving::Always) {
                return Ok(odds.of_matchup(key.0));
            }
        }
        let Amount::Duels(duels) = request.amount else {
            return Ok(Sums::default().plus(&self.sample(request)?).odds(max_rounds).of_matchup(key.0));
        };
        let stream = self.stream(request);
        let is_a_start = |sums: &Sums| sums.duels == duels || (sums.duels < duels && sums.duels.is_multiple_of(BLOCK));
        let mut sums = store.facts().sampled.get(&(key, stream)).copied().filter(is_a_start).unwrap_or_default();
        if sums.duels < duels {
            sums = sums.plus(&self.play(stream, duels, sums.duels / BLOCK..duels.div_ceil(BLOCK), sums)?);
            store.facts().sampled.insert((key, stream), sums);
        }
        Ok(sums.odds(max_rounds).of_matchup(key.0))
    }

    /// All that is tallied: counts from a sample, or probabilities from the solver.
    pub fn tally(&self, request: &Request) -> Result<(Tally<f64>, Basis), Error> {
        if self.is_for_solving(request)?
            && let Some(Solved { tally, error }) = self.solve(request, Detail::Full)?
        {
            return Ok((tally, Basis::Exact { error }));
        }
        let counts = self.sample(request)?;
        Ok((counts.map(|count| count as f64), Basis::Duels(counts.weight(|_| true) as u64)))
    }

    /// The counts of the request's sample, whether or not the matchup could be solved.
    pub fn sample(&self, request: &Request) -> Result<Tally<u128>, Error> {
        let (stream, none) = (self.stream(request), Sums::default());
        match request.amount {
            Amount::Duels(duels) => self.play(stream, duels, 0..duels.div_ceil(BLOCK), none),
            Amount::Blocks { duels, ref blocks } => self.play(stream, duels, blocks.clone(), none),
            Amount::Precision(precision) => self.sample_to(precision, stream),
        }
    }

    /// Where a side plays its best: A's score with no round limit.
    pub fn value(&self) -> Result<Option<f64>, Error> {
        Ok(self.engines()?.value())
    }

    /// The same, with what the bound on an endless game is worth.
    pub fn best_play(&self) -> Result<Option<BestPlay>, Error> {
        let engines = self.engines()?;
        Ok(engines.value().map(|value| BestPlay { value: rounded(value), bound: engines.bound() }))
    }

    /// Whether it was too large for adaptive play to weigh most of its decisions.
    pub fn is_rough(&self) -> Result<bool, Error> {
        Ok(self.engines()?.is_rough())
    }

    /// What `side`, who adapts, chooses in the situations of so many duels.
    pub fn playbook(&self, side: Side, variables: &[Variable], duels: u64, seed: u64) -> Result<Playbook, Error> {
        let playbook = self.engines()?.playbook(side, variables, (duels, self.matchup.seed(seed)));
        playbook.map_err(|limit| Task::Sampling.failed(self.matchup, limit))
    }

    /// `side` plays his best here, or adapts. This gives what his tactic in the `scripted` matchup loses at each kind of decision.
    pub fn regrets(&self, side: Side, scripted: &Matchup, duels: u64, seed: u64) -> Result<Vec<Regret>, Error> {
        let player = with_duel!(scripted.duel(), duel => duel.players[side].clone());
        let regrets = self.engines()?.regrets(side, &player, duels, scripted.seed(seed));
        regrets.map_err(|limit| Task::Sampling.failed(self.matchup, limit))
    }

    /// `side` plays his best here, or adapts. This gives what each of the `entries` would lose him, at the decisions
    /// that come up in his play and in that of the `list`.
    pub fn lessons(
        &self,
        side: Side,
        list: &[TacticEntry],
        entries: &[TacticEntry],
        seed: u64,
    ) -> Result<Lessons, Error> {
        let (pair, his) = ([side, side.foe()], self.matchup.entrant(side));
        let levels = pair.map(|side| self.matchup.entrant(side).level);
        let usable = |list: &[TacticEntry]| match his.playing("", &Tactic::List(list.to_vec())).tactic {
            Tactic::List(usable) => usable,
            _ => unreachable!("a list stays a list"),
        };
        let lists = [list].into_iter().chain(entries.chunks(1)).map(usable);
        let scripts: Vec<Script> = with_duel!(self.matchup.duel(), duel => lists.map(|it| Script::new(&it, &duel.rules, pair, side, levels)).collect());
        let lessons = self.engines()?.lessons(side, &scripts[0], &scripts[1..], self.matchup.seed(seed));
        lessons.map_err(|limit| Task::Sampling.failed(self.matchup, limit))
    }

    /// One seeded duel, roll by roll.
    pub fn narrate(&self, seed: u64) -> Result<Told, Error> {
        let told = self.engines()?.narrate(&self.matchup.names(), self.matchup.seed(seed));
        told.map_err(|limit| Task::Sampling.failed(self.matchup, limit))
    }

    /// The highlights of duels that hold about so many decisions.
    pub fn closeup(&self, decisions: u64, seed: u64) -> Result<Closeup, Error> {
        let closeup = self.engines()?.closeup(decisions, self.matchup.seed(seed));
        closeup.map_err(|limit| Task::Sampling.failed(self.matchup, limit))
    }

    /// Says that no more questions will come about this matchup, so that its engines take no memory afterwards.
    pub fn close(&self) {
        self.held.is_worth_keeping.set(false);
    }

    fn engines(&self) -> Result<&dyn Engines, Error> {
        let Held { store, budget, key, kept, .. } = self.held;
        if let Some(kept) = kept.get() {
            return Ok(&*kept.engines);
        }
        let made = store.take(*key).map_or_else(|| self.prepare(), Ok)?;
        made.budget.hand_to(budget);
        Ok(&*kept.get_or_init(|| made).engines)
    }

    fn prepare(&self) -> Result<Kept, Error> {
        let (matchup, store, budget) = (self.matchup, self.held.store, self.held.budget.branch());
        let engines = if matchup.is_duel() {
            let threads = if self.crew == Crew::Everyone { rayon::current_num_threads() } else { 1 };
            with_duel!(matchup.duel(), duel => engine::prepare(duel, &budget.on_threads(threads)))
        } else {
            let duel_of = |pair| matchup.duel_of(pair);
            with_crowd!(matchup.crowd_rules(), rules => engine::crowd::prepare(matchup.crowd(rules), duel_of, &store.exchanges, &budget))
        };
        engines.map(|engines| Kept { engines, budget }).map_err(|limit| Task::BestPlay.failed(matchup, limit))
    }

    fn is_for_solving(&self, request: &Request) -> Result<bool, Error> {
        let Solving::Within(most) = request.solving else { return Ok(request.solving == Solving::Always) };
        if most < PILOT_WORK {
            return Ok(false);
        }
        let Held { store, key, .. } = self.held;
        let known = store.facts().work.get(key).copied();
        let work = match known {
            Some(work) => work,
            None => {
                let work = self.engines()?.solving_work().map_err(|limit| Task::Solving.failed(self.matchup, limit));
                if_it_fits(work)?.flatten()
            }
        };
        store.facts().work.insert(*key, work);
        Ok(work.is_some_and(|work| work <= most))
    }

    /// Nothing where the request allows a sample in place of a solution that is too large or too rough.
    fn solve(&self, request: &Request, detail: Detail) -> Result<Option<Solved>, Error> {
        let solved = self.engines()?.solve(detail, self.crew == Crew::Everyone);
        let solved = solved.map_err(|limit| Task::Solving.failed(self.matchup, limit));
        if request.solving == Solving::Always {
            return solved.map(Some);
        }
        Ok(if_it_fits(solved)?.filter(|solved| solved.error <= TOLERANCE))
    }

    fn stream(&self, request: &Request) -> Stream {
        // Best play's tables are worth building for any sample, since each of its choices is slow to look up.
        let is_small = || match request.amount {
            Amount::Duels(duels) | Amount::Blocks { duels, .. } if duels < WORTH_TABLES => {
                !self.matchup.has_optimal() && (duels < WORTH_PLAIN_TABLES || !self.matchup.is_plain())
            }
            _ => false,
        };
        let rolls = request.sampler == Sampler::Dice || (request.sampler == Sampler::Quicker && is_small());
        (self.matchup.seed(request.seed), rolls)
    }

    /// It goes from checkpoint to checkpoint by its own tally alone, so threads and other matchups change nothing.
    fn sample_to(&self, precision: f64, stream: Stream) -> Result<Tally<u128>, Error> {
        let (mut tally, mut blocks) = (Tally::default(), 0..1);
        while !blocks.is_empty() {
            tally.merge(&self.play(stream, blocks.end * BLOCK, blocks.clone(), Sums::default().plus(&tally))?);
            // Straight on to the first checkpoint at which these odds would be precise enough.
            let odds = Sums::default().plus(&tally).odds(self.matchup.max_rounds);
            let reach = |end: u64| odds.resting_on(end * BLOCK).score(Side::A).shown().interval.half_width();
            let end = checkpoints().find(|&end| end >= blocks.end && reach(end) <= precision);
            blocks = blocks.end..end.expect("an interval narrows without end");
        }
        Ok(tally)
    }

    /// Plays some `blocks` of a sample of so many `duels`. Other threads join in only once they have nothing else to
    /// do, since each builds tables of its own. `before` is what earlier blocks showed, for the partial results.
    fn play(&self, stream: Stream, duels: u64, blocks: Range<u64>, before: Sums) -> Result<Tally<u128>, Error> {
        let Inquiry { matchup, share, has_failed, .. } = *self;
        let (engines, budget, count) = (self.engines()?, self.held.budget, blocks.end - blocks.start);
        let (taken, pooled) = (AtomicU64::new(blocks.start), Mutex::new(Tally::default()));
        let take = || Some(taken.fetch_add(1, Relaxed)).filter(|block| blocks.contains(block));
        let work = |_| {
            let Some(first) = take() else { return Ok(()) };
            let (seed, rolls_every_die) = stream;
            let mut worker = if rolls_every_die { engines.roller()? } else { engines.sampler()? };
            let mut last_pooled = Instant::now();
            for block in [first].into_iter().chain(std::iter::from_fn(take)) {
                worker.play(seed, block, BLOCK.min(duels - block * BLOCK))?;
                share.reach(block + 1 - blocks.start, count);
                if has_failed.load(Relaxed) {
                    return Err(Limit::Stopped);
                }
                budget.running()?;
                if last_pooled.elapsed() > POOLING {
                    let mut pooled = lock(&pooled);
                    pooled.merge(&worker.take());
                    share.progress.partial(matchup, &before.plus(&pooled).odds(matchup.max_rounds));
                    last_pooled = Instant::now();
                }
            }
            lock(&pooled).merge(&worker.take());
            Ok(())
        };
        // After a failure no block is handed out, so that the other threads end too.
        let work = |thread| work(thread).inspect_err(|_| taken.store(blocks.end, Relaxed));
        let threads = if self.crew == Crew::OneThread { 1 } else { rayon::current_num_threads() as u64 };
        let played = (0..threads.min(count) as usize).into_par_iter().with_max_len(1).try_for_each(work);
        if played == Err(Limit::Cases) && !stream.1 {
            // Keeping the blocks that tables could play would leave out just the rare duels that they cannot.
            return self.play((stream.0, true), duels, blocks, before);
        }
        played.map_err(|limit| Task::Sampling.failed(matchup, limit))?;
        Ok(std::mem::take(&mut lock(&pooled)))
    }
}
