//! Plays a block of duels, many at once, each in a lane. The kernel moves them on, and this file
//! starts them and takes a closer look at each whose slack has run out.

use std::array::from_fn;
use std::hint::select_unpredictable;

use multiversion::multiversion;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::alias::Handle;
use super::kernel::{self, GAUGE_ROWS, GaugeCounts, Hot, LANES, NO_GAUGE, Spent};
use super::ledger::{Ledger, drained};
use super::slack::{self, ROUNDS};
use super::starts::Starts;
use super::streams::{STREAMS, Streams};
use super::tables::{Account, Setting, Tables};
use crate::duel::{BySide, Counters, Lost, Rules, Side};
use crate::engine::budget::{Budget, Limit};
use crate::engine::game::Game;
use crate::engine::graph::{NodeId, is_gauged};
use crate::engine::pilot::Pilot;
use crate::engine::roll::{Finish, LONGEST_ROUND};
use crate::stats::{GAUGE_REACH, GAUGE_ROUNDS, Tally};

/// About what a worker's arrays of fixed size take. Those that go by health take up to three ledgers.
const ARRAY_BYTES: u64 = 300_000;

/// What the kernel does not need to know of a duel.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Cold {
    /// What the counters will be once their slack is used up: a counter is its floor plus its slack.
    floor: [i32; 4],
    /// The last round that the slack reaches: the present round is this minus the rounds of slack.
    last_round: u32,
    start: BySide<i32>,
    first: Side,
}

impl Cold {
    fn counters(&self, slack: u64) -> Counters {
        Counters(from_fn(|field| self.floor[field] + slack::field(slack, field)))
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

/// Where a leg spent a lane's slack.
#[derive(Clone, Copy)]
struct Stop {
    lane: u16,
    leg: u32,
    /// The shortest beginning of the leg that spends the slack.
    path: u32,
    /// The lane's slack before the leg.
    slack: u64,
}

/// Where a duel stands after the edge that spent its slack.
#[derive(Clone, Copy)]
struct Landing {
    lane: u16,
    opening: bool,
    round: u32,
    to: Result<NodeId, Lost>,
    counters: Counters,
}

/// The lanes that need a closer look, at each stage of it. Each stage is a loop of its own, so
/// that its branches are predictable and its memory loads overlap.
struct Lists {
    spent: Spent,
    unlinked: Vec<u16>,
    stops: Vec<Stop>,
    landings: [Landing; LANES],
    /// The landings of the duels that go on, and of those that are over.
    sorted: [[u16; LANES]; 2],
}

impl Lists {
    fn new() -> Lists {
        let landing = Landing { lane: 0, opening: false, round: 0, to: Ok(0), counters: Counters::default() };
        let (spent, unlinked) = (Spent::new(), Vec::with_capacity(LANES));
        Lists { spent, unlinked, stops: Vec::with_capacity(LANES), landings: [landing; LANES], sorted: [[0; LANES]; 2] }
    }
}

/// A block of duels being played.
struct Block {
    /// It draws how duels begin, and `streams` draw the legs.
    rng: Xoshiro256PlusPlus,
    streams: Streams,
    lists: Lists,
    /// Duels under way, which are in the first lanes, and duels not yet begun.
    live: usize,
    waiting: usize,
    /// The passes since a duel last ended.
    idle: u64,
}

pub struct Lanes<'g, R: Rules> {
    game: &'g Game<R>,
    pilot: &'g Pilot<R>,
    /// The tables are dropped when they count for more than this.
    full: u64,
    /// But not before they count for this, lest they be dropped over and over for no gain.
    worth_dropping: u64,
    tables: Tables<'g, R>,
    hot: Box<Hot>,
    cold: Box<[Cold; LANES]>,
    starts: Starts,
    /// A ready lane for each start. It is empty if health or armour is rolled.
    beginnings: Vec<Lane>,
    /// Legs taken since their counts were last drained.
    taken: u32,
    gauge: Box<GaugeCounts>,
    ledger: Ledger,
    tally: Tally<u128>,
}

impl<'g, R: Rules> Lanes<'g, R> {
    pub fn new(
        game: &'g Game<R>,
        pilot: &'g Pilot<R>,
        budget: &Budget,
        cache_bytes: u64,
    ) -> Result<Lanes<'g, R>, Limit> {
        let (mut lease, beside) = (budget.lease(), ARRAY_BYTES + 3 * Ledger::bytes(&game.duel));
        let empty = beside + pilot.graph.bytes();
        lease.cover_what_fits(empty)?;
        let account = Account { lease, beside, watched: true, refused: None };
        let mut lanes = Lanes {
            game,
            pilot,
            full: empty + cache_bytes,
            worth_dropping: empty,
            tables: Tables::new(game, pilot, account),
            hot: Box::new(Hot { draws: [0; LANES], slack: [0; LANES], table: [0; LANES], leg: [0; LANES] }),
            cold: Box::new([Cold::default(); LANES]),
            starts: Starts::new(&game.duel, &pilot.graph.starts),
            beginnings: Vec::new(),
            taken: 0,
            gauge: Box::new([0; size_of::<GaugeCounts>() / size_of::<u64>()]),
            ledger: Ledger::new(&game.duel),
            tally: Tally::default(),
        };
        lanes.prepare_beginnings();
        Ok(lanes)
    }

    fn prepare_beginnings(&mut self) {
        if let Some(counters) = self.starts.fixed() {
            self.beginnings = (0..self.pilot.graph.starts.len()).map(|way| self.beginning(way, counters)).collect();
        }
    }

    #[inline(always)]
    fn beginning(&mut self, way: usize, counters: Counters) -> Lane {
        let start = self.pilot.graph.starts[way];
        let cold = Cold { start: counters.healths(), first: start.first, ..Cold::default() };
        self.enter(start.node, counters, 1, cold)
    }

    #[inline(always)]
    fn begin(&mut self, lane: usize, rng: &mut Xoshiro256PlusPlus) {
        let way = self.starts.way(rng);
        let begun = match self.beginnings.get(way) {
            Some(&begun) => begun,
            None => self.beginning(way, self.starts.counters(rng)),
        };
        self.put(lane, begun);
    }

    /// A duel at this node, with all the slack that it can have.
    #[inline(always)]
    fn enter(&mut self, node: NodeId, counters: Counters, round: u32, cold: Cold) -> Lane {
        let gauged = is_gauged::<R>(round);
        let (regime, within_regime) = self.tables.graph.regimes.with_slack(&counters);
        // Health has slack down to 1, since at 0 the duel ends. The end of armour is a change of regime.
        let amounts: [i32; 4] =
            from_fn(|field| (counters.0[field] - i32::from(field < 2)).min(within_regime[field]).min(slack::MAX));
        let rounds = (self.last_round(gauged) - round).min(slack::MAX as u32);
        let floor = from_fn(|field| counters.0[field] - amounts[field]);
        Lane {
            slack: slack::pack(amounts, rounds),
            table: self.tables.table(node, Setting { counters: &counters, regime, gauged }),
            cold: Cold { floor, last_round: round + rounds, ..cold },
        }
    }

    /// The round after which a duel needs a closer look: the last in which the gauge is tallied, or the last of all.
    fn last_round(&self, gauged: bool) -> u32 {
        self.game.duel.max_rounds.min(if gauged { GAUGE_ROUNDS as u32 } else { u32::MAX })
    }

    #[inline(always)]
    fn put(&mut self, lane: usize, Lane { slack, table, cold }: Lane) {
        (self.hot.slack[lane], self.hot.table[lane], self.cold[lane]) = (slack, table, cold);
    }

    /// The table for a lane that is at this node and has slack left.
    fn table_for(&mut self, lane: usize, node: NodeId) -> Handle {
        let (cold, slack) = (self.cold[lane], self.hot.slack[lane]);
        let (counters, gauged) = (&cold.counters(slack), is_gauged::<R>(cold.round(slack)));
        self.tables.table(node, Setting { counters, regime: self.tables.graph.regimes.at(counters), gauged })
    }

    /// Finds the edge at which each spent lane's leg stops counting. The rest of the leg was drawn
    /// for a regime that no longer holds, or for a duel that is over.
    #[inline(always)]
    fn find_stops(&mut self, lists: &mut Lists) {
        lists.stops.clear();
        for lane in lists.spent.lanes() {
            let (after, leg, lane) = (self.hot.slack[lane], self.hot.leg[lane], lane as u16);
            let uses = self.tables.legs[leg as usize].uses;
            if slack::is_spent(after + (uses & slack::UNLINKED)) {
                lists.stops.push(Stop { lane, leg, path: self.tables.leg_stops[leg as usize], slack: after + uses });
            } else {
                lists.unlinked.push(lane);
            }
        }
        lists.unlinked.drain(..).for_each(|lane| self.link(lane.into()));

        // Every stop moves back together, so that no branch depends on one leg's length.
        let mut moved = true;
        while std::mem::take(&mut moved) {
            for stop in &mut lists.stops {
                let path = &self.tables.paths[stop.path as usize];
                let earlier = slack::is_spent(stop.slack - path.before);
                stop.path = select_unpredictable(earlier, path.back, stop.path);
                moved |= earlier;
            }
        }
    }

    /// Takes the edge that spent each lane's slack, and sorts the duels into those that go on and those that are over.
    #[inline(always)]
    fn land(&mut self, lists: &mut Lists) -> [usize; 2] {
        let mut counts = [0; 2];
        for (at, stop) in lists.stops.iter().enumerate() {
            self.tables.legs[stop.leg as usize].count -= 1;
            let path = &mut self.tables.paths[stop.path as usize];
            path.count += 1;
            let (slack, effect) = (stop.slack - path.before, &self.tables.effects[path.effect as usize]);
            let cold = &self.cold[usize::from(stop.lane) % LANES];
            let (mut counters, round) = (cold.counters(slack), cold.round(slack));
            let to = effect.apply(&mut counters, || self.tables.graph.edges[effect.edge as usize].trace.harm);
            if R::GAUGE.is_some() {
                self.gauge[kernel::gauge_cell(stop.slack, self.tables.leg_gauges[stop.leg as usize])] -= 1;
                self.gauge[kernel::gauge_cell(slack, effect.gauge)] += u64::from(to.is_ok() & is_gauged::<R>(round));
            }
            let round = round + u32::from(to.is_ok() & effect.ends_round());
            lists.landings[at % LANES] = Landing { lane: stop.lane, opening: effect.opening, round, to, counters };
            let over = usize::from(to.is_err() | (round > self.game.duel.max_rounds));
            lists.sorted[0][counts[0] % LANES] = at as u16;
            lists.sorted[1][counts[1] % LANES] = at as u16;
            counts = [counts[0] + 1 - over, counts[1] + over];
        }
        counts
    }

    /// Moves every duel on by one leg.
    #[inline(always)]
    fn pass(&mut self, block: &mut Block) {
        let Block { rng, streams, lists, live, waiting, idle } = block;
        streams.fill(&mut self.hot.draws.as_chunks_mut().0[..live.div_ceil(STREAMS)]);
        kernel::draw(&mut self.hot, *live, &self.tables.columns);
        let gauge = R::GAUGE.map(|_| (&self.tables.leg_gauges[..], &mut *self.gauge));
        kernel::advance(&mut self.hot, *live, &mut self.tables.legs, gauge);
        lists.spent.list(&self.hot.slack[..*live], slack::GUARDS);
        self.find_stops(lists);
        let [going_on, over] = self.land(lists);

        for &at in &lists.sorted[0][..going_on] {
            let Landing { lane, round, to, counters, .. } = lists.landings[usize::from(at) % LANES];
            let entered = self.enter(to.unwrap_or_default(), counters, round, self.cold[usize::from(lane)]);
            self.put(lane.into(), entered);
        }
        // The last live lane fills the gap that a duel leaves. Going backwards ensures that it is not over itself.
        for &at in lists.sorted[1][..over].iter().rev() {
            let Landing { lane, opening, round, to, counters } = lists.landings[usize::from(at) % LANES];
            let Cold { first, start, .. } = self.cold[usize::from(lane)];
            self.ledger.record(&Finish { first, lost: to.err(), opening, round, start, end: counters.healths() });
            if *waiting > 0 {
                *waiting -= 1;
                self.begin(lane.into(), rng);
            } else {
                *live -= 1;
                self.put(
                    lane.into(),
                    Lane { slack: self.hot.slack[*live], table: self.hot.table[*live], cold: self.cold[*live] },
                );
            }
        }
        *idle = if over > 0 { 0 } else { *idle + 1 };
        if *idle > u64::from(LONGEST_ROUND) * u64::from(self.game.duel.max_rounds) {
            self.tables.account.refused = Some(Limit::Endless);
        }
        self.keep_house(*live);
    }

    /// Joins a leg to the table after it, and leaves the lane as if it always had been.
    #[cold]
    fn link(&mut self, lane: usize) {
        let leg = self.hot.leg[lane] as usize;
        self.hot.slack[lane] += slack::UNLINKED;
        let effect = &self.tables.effects[self.tables.paths[self.tables.leg_paths[leg] as usize].effect as usize];
        let next = self.table_for(lane, effect.to.expect("a leg that ends the duel spends the slack"));
        self.hot.table[lane] = next;
        self.tables.legs[leg].uses &= !slack::UNLINKED;
        self.tables.legs[leg].next = next;
    }

    /// Drops all that was built, and builds again what the live lanes stand on.
    #[cold]
    fn flush(&mut self, live: usize) {
        self.tables.drain(&mut self.tally);
        let nodes: Vec<NodeId> = self.hot.table[..live].iter().map(|&table| self.tables.node_of(table)).collect();
        let old = self.tables.reset(&self.pilot.graph);
        let empty = self.bytes();
        let nodes: Vec<NodeId> = nodes.into_iter().map(|node| self.tables.graph.adopt(self.game, &old, node)).collect();
        drop(old);
        for (lane, node) in nodes.into_iter().enumerate() {
            self.hot.table[lane] = self.table_for(lane, node);
        }
        self.prepare_beginnings();
        self.worth_dropping = self.bytes() + (self.bytes() - empty) / 2;
    }

    /// Keeps the narrow counts from overflowing, and the tables within their budget.
    fn keep_house(&mut self, live: usize) {
        self.taken += LANES as u32;
        if self.taken >= 1 << 31 {
            self.taken = 0;
            self.tables.drain(&mut self.tally);
        }
        if self.tables.account.watched && self.tables.pay() {
            // Tables cannot be dropped within a pass, so there must be room for what the next one builds.
            let bytes = self.bytes();
            if bytes > self.worth_dropping && !self.has_room_for(bytes / 8) {
                self.flush(live);
            }
        }
    }

    pub fn bytes(&self) -> u64 {
        self.tables.bytes()
    }

    /// Leases room for the tables to grow by this much, if the cache and the budget have it.
    pub fn has_room_for(&mut self, growth: u64) -> bool {
        let bytes = self.bytes() + growth;
        bytes <= self.full && self.tables.account.lease.cover_what_fits(bytes).is_ok()
    }

    /// Plays a block. If it fails, these lanes are of no more use. One that is not `watched` fails only where tables
    /// cannot play the matchup at all.
    pub fn play(&mut self, mut rng: Xoshiro256PlusPlus, duels: u64, watched: bool) -> Result<(), Limit> {
        self.tables.account.watched = watched;
        let live = LANES.min(duels as usize);
        (0..live).for_each(|lane| self.begin(lane, &mut rng));
        let streams = Streams::new(&mut rng);
        play_out(self, &mut Block { rng, streams, lists: Lists::new(), live, waiting: duels as usize - live, idle: 0 });
        self.tables.account.refused.clone().map_or(Ok(()), Err)
    }

    /// The tally of all that was played since the last call.
    pub fn take(&mut self) -> Tally<u128> {
        let mut tally = std::mem::take(&mut self.tally);
        self.tables.drain(&mut tally);
        self.ledger.drain(&mut tally);
        let last_round = self.last_round(true) as usize;
        for (column, rows) in (0..i32::from(NO_GAUGE)).zip(self.gauge.chunks_exact_mut(GAUGE_ROWS)) {
            for (rounds_left, count) in drained(&mut rows[..last_round]) {
                tally.add_gauge(last_round - rounds_left as usize, column - GAUGE_REACH, count);
            }
        }
        tally
    }
}

#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2"))]
fn play_out<R: Rules>(lanes: &mut Lanes<'_, R>, block: &mut Block) {
    while block.live > 0 && lanes.tables.account.refused.is_none() {
        lanes.pass(block);
    }
}
