//! Plays a block of duels, many at once: starts them, runs the kernel, and takes the closer looks.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::kernel::{self, GAUGE_COLUMNS, GaugeCounts, Handle, Hot, LANES, NO_GAUGE};
use super::ledger::{Ledger, drained};
use super::plan::{Plan, is_gauged};
use super::slack::{self, FIELDS, ROUNDS};
use super::streams::{STREAMS, Streams};
use super::tables::{EMPTY, Tables, gauge_column};
use super::{Worker, block_seed};
use crate::duel::{BySide, Cause, Counters, Lost, Rules, Side};
use crate::engine::Game;
use crate::engine::graph::NodeId;
use crate::engine::roll::Outcome;
use crate::stats::{GAUGE_REACH, GAUGE_ROUNDS, Tally};

/// What the kernel does not need to know of a duel.
#[derive(Clone, Copy, Default)]
struct Cold {
    /// With the slack, the counters.
    floor: [i32; 4],
    /// Less the slack, the round.
    last_round: u32,
    start: Counters,
    first: Side,
}

impl Cold {
    fn counters(&self, slack: u64) -> Counters {
        Counters(std::array::from_fn(|field| self.floor[field] + slack::field(slack, field)))
    }

    fn round(&self, slack: u64) -> u32 {
        self.last_round - slack::field(slack, ROUNDS) as u32
    }
}

/// All of one duel under way.
#[derive(Clone, Copy)]
struct Lane {
    slack: u64,
    table: Handle,
    cold: Cold,
}

pub struct Lanes<'g, R: Rules> {
    game: &'g Game<R>,
    plan: &'g Plan<R>,
    cache_bytes: usize,
    tables: Tables<R>,
    hot: Box<Hot>,
    cold: Box<[Cold; LANES]>,
    /// With health that is not rolled, each way to begin.
    beginnings: Vec<Lane>,
    /// A draw above the nth of these begins in a later way than the nth.
    beginning_odds: Vec<u64>,
    gauge: Box<GaugeCounts>,
    ledger: Ledger,
    tally: Tally<u128>,
}

impl<'g, R: Rules> Lanes<'g, R> {
    pub fn new(game: &'g Game<R>, plan: &'g Plan<R>, cache_bytes: usize) -> Lanes<'g, R> {
        let starts = &plan.graph.starts;
        let beginning_odds = starts[..starts.len() - 1].iter().scan(0.0, |sum, start| {
            *sum += start.probability;
            Some((*sum * 2_f64.powi(64)) as u64)
        });
        let mut lanes = Lanes {
            game,
            plan,
            cache_bytes: plan.graph.bytes() + cache_bytes,
            tables: Tables::new(plan.graph.clone()),
            hot: Box::new(Hot { slack: [0; LANES], table: [0; LANES], spent: [0; LANES] }),
            cold: Box::new([Cold::default(); LANES]),
            beginnings: Vec::new(),
            beginning_odds: beginning_odds.collect(),
            gauge: Box::new([0; size_of::<GaugeCounts>() / size_of::<u64>()]),
            ledger: Ledger::new(&game.duel),
            tally: Tally::default(),
        };
        lanes.prepare_beginnings();
        lanes
    }

    fn prepare_beginnings(&mut self) {
        let duel = &self.game.duel;
        if Side::BOTH.iter().all(|&side| duel.rules.health(side).terms().is_empty()) {
            self.beginnings =
                (0..self.plan.graph.starts.len()).map(|way| self.beginning(way, duel.full_counters())).collect();
        }
    }

    fn beginning(&mut self, way: usize, counters: Counters) -> Lane {
        let start = self.plan.graph.starts[way];
        self.enter(start.node, counters, 1, Cold { start: counters, first: start.first, ..Cold::default() })
    }

    #[inline]
    fn begin(&mut self, lane: usize, rng: &mut Xoshiro256PlusPlus) {
        let draw = rng.next_u64();
        let way = self.beginning_odds.iter().filter(|&&odds| draw >= odds).count();
        let begun = self.beginnings.get(way).copied().unwrap_or_else(|| {
            let duel = &self.game.duel;
            self.beginning(way, duel.counters(BySide::from_fn(|side| duel.rules.health(side).roll(rng))))
        });
        self.put(lane, begun);
    }

    /// A duel at this node, with all the slack that it can have.
    fn enter(&mut self, node: NodeId, counters: Counters, round: u32, cold: Cold) -> Lane {
        let gauged = is_gauged::<R>(round);
        let within_regime = self.tables.graph.regimes.slack(&counters);
        let mut amounts = [0; FIELDS];
        for field in 0..4 {
            // A fighter must keep 1 health. That armour keeps 1 is a regime.
            amounts[field] = (counters.0[field] - i32::from(field < 2)).min(within_regime[field]).min(slack::MAX);
        }
        amounts[ROUNDS] = ((self.last_round(gauged) - round) as i32).min(slack::MAX);
        let floor = std::array::from_fn(|field| counters.0[field] - amounts[field]);
        Lane {
            slack: slack::pack(amounts),
            table: self.tables.table(self.game, &self.plan.sizes, node, &counters, gauged),
            cold: Cold { floor, last_round: round + amounts[ROUNDS] as u32, ..cold },
        }
    }

    /// The last round of those in which the gauge is tallied, or of all.
    fn last_round(&self, gauged: bool) -> u32 {
        self.game.duel.max_rounds.min(if gauged { GAUGE_ROUNDS as u32 } else { u32::MAX })
    }

    fn put(&mut self, lane: usize, Lane { slack, table, cold }: Lane) {
        (self.hot.slack[lane], self.hot.table[lane], self.cold[lane]) = (slack, table, cold);
    }

    /// The table for a lane that is at this node and has slack left.
    fn table_for(&mut self, lane: usize, node: NodeId) -> Handle {
        let (cold, slack) = (self.cold[lane], self.hot.slack[lane]);
        self.tables.table(self.game, &self.plan.sizes, node, &cold.counters(slack), is_gauged::<R>(cold.round(slack)))
    }

    /// Takes a closer look at a lane whose slack a leg has spent. Returns whether its duel is over.
    ///
    /// The leg counts only up to its first edge that spends the slack. The rest was drawn for a
    /// regime that no longer holds, or for a duel that is over.
    #[inline]
    fn settle(&mut self, lane: usize, leg: usize) -> bool {
        let taken = self.tables.legs[leg];
        let before = self.hot.slack[lane] + taken.uses;
        let mut path = self.tables.leg_paths[leg] as usize;
        if !slack::is_spent(before - (taken.uses & !slack::UNLINKED)) {
            self.link(lane, leg, before);
            return false;
        }
        let paths = &mut self.tables.paths;
        let slack = loop {
            let parent = paths[path].parent as usize;
            let slack = before - paths[parent].uses;
            if !slack::is_spent(slack) {
                break slack;
            }
            debug_assert_ne!(parent, EMPTY as usize);
            path = parent;
        };
        paths[path].count += 1;
        self.tables.legs[leg].count -= 1;
        if R::GAUGE.is_some() {
            self.gauge[kernel::gauge_cell(before, &taken)] -= 1;
        }

        let edge = &self.tables.graph.edges[paths[path].edge as usize];
        let cold = self.cold[lane];
        let (mut counters, mut round) = (cold.counters(slack), cold.round(slack));
        if let Some((target, harm)) = edge.trace.harm {
            counters.suffer(target, harm);
        }
        let to = counters.fallen().map_or(edge.to, |loser| Err(Lost { loser, cause: Cause::Damage }));
        let opening = edge.opening && to.is_err();
        if let Ok(node) = to {
            if let Some(gauge) = edge.trace.round_end {
                if is_gauged::<R>(round) {
                    self.gauge[slack::field(slack, ROUNDS) as usize * GAUGE_COLUMNS + gauge_column(gauge) as usize] +=
                        1;
                }
                round += 1;
            }
            if round <= self.game.duel.max_rounds {
                let entered = self.enter(node, counters, round, cold);
                self.put(lane, entered);
                return false;
            }
        }
        self.ledger.record(&Outcome {
            first: cold.first,
            lost: to.err(),
            opening,
            round,
            start: cold.start,
            end: counters,
        });
        true
    }

    /// Joins a leg to the table after it, and leaves the lane as if it always had been.
    #[cold]
    fn link(&mut self, lane: usize, leg: usize, before: u64) {
        let uses = self.tables.legs[leg].uses & !slack::UNLINKED;
        self.hot.slack[lane] = before - uses;
        let edge = self.tables.paths[self.tables.leg_paths[leg] as usize].edge;
        let node = self.tables.graph.edges[edge as usize].to.expect("a leg that ends the duel spends the slack");
        self.hot.table[lane] = self.table_for(lane, node);
        self.tables.links.push((leg, self.hot.table[lane]));
    }

    /// Drops all that was built, and builds again what the live lanes stand on.
    #[cold]
    fn flush(&mut self, live: usize) {
        self.tables.drain(&self.game.duel.rules, &mut self.tally);
        let old = std::mem::replace(&mut self.tables, Tables::new(self.plan.graph.clone()));
        for lane in 0..live {
            let node = self.tables.graph.node(self.game, old.graph.state(old.node_of(self.hot.table[lane])).clone());
            self.hot.table[lane] = self.table_for(lane, node);
        }
        self.prepare_beginnings();
    }
}

impl<R: Rules> Worker for Lanes<'_, R> {
    fn play(&mut self, seed: u64, block: u64, duels: u64) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(block_seed(seed, block));
        let mut streams = Streams::new(&mut rng);
        let mut draws = [[0; STREAMS]; LANES / STREAMS];
        let mut live = LANES.min(duels as usize);
        let mut waiting = duels as usize - live;
        (0..live).for_each(|lane| self.begin(lane, &mut rng));
        while live > 0 {
            streams.fill(&mut draws[..live.div_ceil(STREAMS)]);
            let advance = if R::GAUGE.is_some() { kernel::advance::<true> } else { kernel::advance::<false> };
            let spent = advance(&mut self.hot, &draws.as_flattened()[..live], &mut self.tables.legs, &mut self.gauge);
            // From the last, so that a lane that fills a gap has been settled.
            for at in (0..spent).rev() {
                let (lane, leg) = ((self.hot.spent[at] >> 32) as usize % LANES, self.hot.spent[at] as u32 as usize);
                if !self.settle(lane, leg) {
                } else if waiting > 0 {
                    waiting -= 1;
                    self.begin(lane, &mut rng);
                } else {
                    live -= 1;
                    self.put(
                        lane,
                        Lane { slack: self.hot.slack[live], table: self.hot.table[live], cold: self.cold[live] },
                    );
                }
            }
            self.tables.apply_links();
            if self.tables.bytes() > self.cache_bytes {
                self.flush(live);
            }
        }
    }

    fn take(&mut self) -> Tally<u128> {
        let mut tally = std::mem::take(&mut self.tally);
        self.tables.drain(&self.game.duel.rules, &mut tally);
        self.ledger.drain(&mut tally);
        let last_round = self.last_round(true) as usize;
        for (rounds_left, row) in self.gauge.chunks_exact_mut(GAUGE_COLUMNS).enumerate().take(last_round) {
            for (column, count) in drained(&mut row[..NO_GAUGE as usize]) {
                tally.add_gauge(last_round - rounds_left, column as i32 - GAUGE_REACH, count);
            }
        }
        tally
    }
}
