//! Plays blocks of duels, many at once, each in a lane. The kernel moves them on, and this file starts them and takes a
//! closer look at each whose word has lost a guard.

use multiversion::multiversion;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::cores::{Cores, MISSING_STEPS};
use super::kernel::{self, Hot, Spot, Step, core_of, slates_of};
use crate::duel::{BySide, Cause, Counters, Lost, Rules, Side};
use crate::engine::budget::{Budget, Lease, Limit};
use crate::engine::game::Game;
use crate::engine::roll::{Finish, LONGEST_ROUND};
use crate::engine::sample::kernel::{LANES, NO_GAUGE, Spent};
use crate::engine::sample::ledger::Ledger;
use crate::engine::sample::starts::Starts;
use crate::engine::sample::streams::{STREAMS, Streams};
use crate::engine::sample::{Incidents, Worker, alias, block_rng};
use crate::stats::{GAUGE_REACH, Tally};

/// About what a worker's arrays of fixed size take. Those that go by health take up to three ledgers.
const ARRAY_BYTES: u64 = 200_000;

/// How a duel began.
#[derive(Clone, Copy, Default)]
struct Origin {
    first: Side,
    health: BySide<i32>,
}

/// A block of duels being played.
struct Block {
    /// It draws how duels begin, and `streams` draw the steps.
    rng: Xoshiro256PlusPlus,
    streams: Streams,
    /// Duels under way, which are in the first lanes, and duels not yet begun.
    live: usize,
    waiting: u64,
    passes: u64,
    /// The last of those in which a duel ended.
    last_end: u64,
    spent: Spent,
    /// It has only the gauge.
    incidents: Incidents,
    /// What has been moved out of the steps' counts.
    tally: Tally<u128>,
}

pub struct Stepper<'g, R: Rules> {
    game: &'g Game<R>,
    pub cores: Cores<R>,
    /// The cores are dropped when they count for more than this.
    full: u64,
    /// A block fails once the graph has listed this many ways.
    pub most_ways: u64,
    /// How many steps were taken in all.
    pub steps: u64,
    hot: Box<Hot>,
    origins: Box<[Origin; LANES]>,
    starts: Starts,
    /// For each of the graph's starts: its spot, and who goes first.
    beginnings: Vec<(Spot, Side)>,
    /// The counters with which every duel begins, and their word, unless they are rolled.
    fixed: Option<(Counters, u64)>,
    ledger: Ledger,
    /// By step: how often it was taken in the blocks that were played to their end.
    counts: Vec<u64>,
    whole: Tally<u128>,
    lease: Lease,
}

impl<'g, R: Rules> Stepper<'g, R> {
    pub fn new(game: &'g Game<R>, cores: Cores<R>, budget: &Budget, cache_bytes: u64) -> Result<Stepper<'g, R>, Limit> {
        let starts = Starts::new(&game.duel, &cores.graph.starts);
        let fixed = starts.fixed().map(|counters| (counters, cores.layout.pack(&counters, 1)));
        let mut stepper = Stepper {
            game,
            full: cores.bytes().saturating_add(cache_bytes),
            cores,
            most_ways: u64::MAX,
            steps: 0,
            hot: Box::new(Hot {
                draws: [0; _],
                words: [0; _],
                keys: [0; _],
                spots: [0; _],
                steps: [0; _],
                targets: [0; _],
            }),
            origins: Box::new([Origin::default(); LANES]),
            fixed,
            starts,
            beginnings: Vec::new(),
            ledger: Ledger::new(&game.duel),
            counts: Vec::new(),
            whole: Tally::default(),
            lease: budget.lease(),
        };
        stepper.prepare_beginnings();
        stepper.pay().map(|()| stepper)
    }

    pub fn into_cores(self) -> Cores<R> {
        self.cores
    }

    fn pay(&mut self) -> Result<(), Limit> {
        self.lease.cover_what_fits(ARRAY_BYTES + 3 * Ledger::bytes(&self.game.duel) + self.cores.bytes())
    }

    fn prepare_beginnings(&mut self) {
        let starts = self.cores.graph.starts.clone().into_iter();
        let parts = starts.map(|start| (self.cores.split(self.game, start.node, 0), start.first));
        self.beginnings =
            parts.map(|((core, slates), first)| (slates.unwrap_or(0) | Spot::from(core), first)).collect();
    }

    #[inline(always)]
    fn begin(&mut self, lane: usize, rng: &mut Xoshiro256PlusPlus) {
        let (spot, first) = self.beginnings[self.starts.way(rng)];
        let (counters, word) = self.fixed.unwrap_or_else(|| {
            let counters = self.starts.counters(rng);
            (counters, self.cores.layout.pack(&counters, 1))
        });
        (self.hot.spots[lane], self.hot.words[lane]) = (spot, word);
        self.origins[lane] = Origin { first, health: counters.healths() };
    }

    /// Counts the gauge so many `times`, if this step from this word ends a round.
    #[inline(always)]
    fn gauge(&self, incidents: &mut Incidents, step: u32, word: u64, times: i64) {
        let column = self.cores.effects[step as usize].gauge;
        if R::GAUGE.is_some() && column != NO_GAUGE {
            incidents.end_rounds(self.cores.layout.round(word), i32::from(column) - GAUGE_REACH, times);
        }
    }

    /// Moves every duel on by one step.
    #[inline(always)]
    fn pass(&mut self, block: &mut Block) -> Result<(), Limit> {
        block.streams.fill(&mut self.hot.draws.as_chunks_mut().0[..block.live.div_ceil(STREAMS)]);
        kernel::make_keys(&mut self.hot, block.live, &self.cores.layout.keying);
        // SAFETY: a lane gets its core only from `Cores`, or by a target of that core's own row, and `flush` renumbers the
        // live ones. `Cores` only ever adds to its lists, and places a row after its table and its targets.
        unsafe { kernel::draw(&mut self.hot, block.live, &self.cores.cores, &self.cores.rows, &self.cores.columns) };
        if R::GAUGE.is_some() {
            (0..block.live)
                .for_each(|lane| self.gauge(&mut block.incidents, self.hot.steps[lane], self.hot.words[lane], 1));
        }
        // SAFETY: the steps were just drawn from these cores.
        unsafe { kernel::advance(&mut self.hot, block.live, &mut self.cores.steps, &self.cores.targets) };
        (self.steps, block.passes) = (self.steps + block.live as u64, block.passes + 1);
        block.spent.list(&self.hot.words[..block.live], self.cores.layout.guards);
        // The last live lane fills the gap that a duel leaves. Going backwards ensures that it has had its look.
        for lane in block.spent.lanes().rev() {
            if self.hot.steps[lane] < MISSING_STEPS && !self.step_again(lane, &mut block.incidents)? {
                continue;
            }
            let Some(finish) = self.look(lane, &mut block.incidents) else { continue };
            self.ledger.record(&finish);
            block.last_end = block.passes;
            if block.waiting > 0 {
                block.waiting -= 1;
                self.begin(lane, &mut block.rng);
            } else {
                block.live -= 1;
                let (Hot { words, spots, .. }, last) = (&mut *self.hot, block.live);
                (words[lane], spots[lane], self.origins[lane]) = (words[last], spots[last], self.origins[last]);
            }
        }
        self.keep_house(block)
    }

    /// Takes a lane's step with the row that was missing, by the same draw, so that what has been built so far never
    /// changes a duel. It says whether the lane still needs a closer look.
    #[inline(never)]
    fn step_again(&mut self, lane: usize, incidents: &mut Incidents) -> Result<bool, Limit> {
        let (core, key) = (core_of(self.hot.spots[lane]), self.hot.keys[lane]);
        let word = self.hot.words[lane].wrapping_add(self.cores.layout.always);
        let row = match self.cores.row(core, key) {
            Some(row) => row,
            None if self.cores.graph.ways() > self.most_ways => return Err(Limit::Cases),
            None => self.cores.build(self.game, core, word, key).and_then(|row| self.pay().map(|()| row))?,
        };
        let drawn = alias::pick(&self.cores.columns, row.table, self.hot.draws[lane]);
        self.gauge(incidents, drawn, word, 1);
        let step = &mut self.cores.steps[drawn as usize];
        step.count += 1;
        (self.hot.steps[lane], self.hot.words[lane]) = (drawn, word.wrapping_sub(step.uses));
        self.hot.spots[lane] =
            self.hot.spots[lane].wrapping_add(self.cores.targets[(row.targets + u32::from(step.target)) as usize]);
        Ok(!self.hot.words[lane] & self.cores.layout.guards != 0)
    }

    /// Gives the end of a lane's duel, if that has come. Most often a wound has ended it, and the word tells all.
    #[inline(always)]
    fn look(&mut self, lane: usize, incidents: &mut Incidents) -> Option<Finish> {
        let (layout, after, step) = (&self.cores.layout, self.hot.words[lane], self.hot.steps[lane]);
        let Step { uses, opening, .. } = self.cores.steps[step as usize];
        let before = after.wrapping_add(uses);
        let (lost, round, end) = match layout.fallen(after) {
            Some(loser) => {
                let healths = BySide::from_fn(|side| layout.counters(before).health(side) * i32::from(side != loser));
                (Some(Lost { loser, cause: Cause::DAMAGE }), layout.round(before), healths)
            }
            None => self.apply(lane, before)?,
        };
        if lost.is_some() {
            self.gauge(incidents, step, before, -1);
        }
        let Origin { first, health } = self.origins[lane];
        Some(Finish { first, lost, opening, round, start: health, end })
    }

    /// Applies a lane's last step in full to its word from `before`. If the duel is then over, it gives who has lost, the
    /// round and the healths.
    #[inline(never)]
    fn apply(&mut self, lane: usize, before: u64) -> Option<(Option<Lost>, u32, BySide<i32>)> {
        let Cores { layout, effects, graph, .. } = &self.cores;
        let (effect, mut counters) = (&effects[self.hot.steps[lane] as usize], layout.counters(before));
        effect.change(&mut counters, || graph.edges[effect.edge as usize].trace.harm);
        let lost = effect.lost(counters.healths());
        let round = layout.round(before) + u32::from(lost.is_none() & effect.ends_round());
        if lost.is_none() && round <= self.game.duel.max_rounds {
            self.hot.words[lane] = layout.pack(&counters, round);
            return None;
        }
        Some((lost, round, counters.healths()))
    }

    /// Keeps a block from going on for ever, the narrow counts from overflowing, and the cores within their budget.
    #[inline(always)]
    fn keep_house(&mut self, block: &mut Block) -> Result<(), Limit> {
        if block.passes - block.last_end > u64::from(LONGEST_ROUND) * u64::from(self.game.duel.max_rounds) {
            return Err(Limit::Endless);
        } else if self.cores.bytes() > self.full || block.passes.is_multiple_of((1 << 31) / LANES as u64) {
            self.flush(block)?;
        }
        self.game.budget.running()
    }

    /// Drops all that was built, but the cores at which the live lanes stand.
    #[cold]
    fn flush(&mut self, block: &mut Block) -> Result<(), Limit> {
        self.whole = self.take_whole();
        self.keep_counts();
        self.cores.tally(&self.game.duel.rules, &std::mem::take(&mut self.counts), &mut block.tally);
        let old = std::mem::replace(&mut self.cores, Cores::new(self.game)?.expect("the duel fitted a word before"));
        for spot in &mut self.hot.spots[..block.live] {
            *spot = slates_of(*spot) | Spot::from(self.cores.adopt(self.game, &old, core_of(*spot)));
        }
        self.prepare_beginnings();
        // Lest they be dropped at every pass.
        self.full = self.full.max(4 * self.cores.bytes());
        Ok(())
    }

    /// Moves the steps' counts to those that are kept.
    fn keep_counts(&mut self) {
        self.counts.resize(self.cores.steps.len(), 0);
        for (kept, step) in self.counts.iter_mut().zip(&mut self.cores.steps) {
            *kept += u64::from(std::mem::take(&mut step.count));
        }
    }

    fn take_whole(&mut self) -> Tally<u128> {
        let mut whole = std::mem::take(&mut self.whole);
        self.cores.tally(&self.game.duel.rules, &std::mem::take(&mut self.counts), &mut whole);
        whole
    }
}

impl<R: Rules> Worker for Stepper<'_, R> {
    fn play(&mut self, seed: u64, block: u64, duels: u64) -> Result<(), Limit> {
        let (mut rng, live) = (block_rng(seed, block), LANES.min(duels as usize));
        (0..live).for_each(|lane| self.begin(lane, &mut rng));
        let mut block = Block {
            streams: Streams::new(&mut rng),
            rng,
            live,
            waiting: duels - live as u64,
            passes: 0,
            last_end: 0,
            spent: Spent::new(),
            incidents: Incidents::new(R::GAUGE.is_some()),
            tally: Tally::default(),
        };
        let played = play_out(self, &mut block);
        let mut tally = Tally::default();
        self.ledger.drain(&mut tally);
        if played.is_ok() {
            block.incidents.drain(&self.game.duel.rules, &mut tally);
            self.keep_counts();
            [tally, block.tally].iter().for_each(|tally| self.whole.merge(tally));
        } else {
            self.cores.steps.iter_mut().for_each(|step| step.count = 0);
        }
        played
    }

    fn take(&mut self) -> Tally<u128> {
        self.take_whole()
    }
}

#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2"))]
fn play_out<R: Rules>(stepper: &mut Stepper<'_, R>, block: &mut Block) -> Result<(), Limit> {
    while block.live > 0 {
        stepper.pass(block)?;
    }
    Ok(())
}
