//! Plays a block of duels, many at once, each in a lane. The kernel moves them on, and this file starts them and has a
//! closer look taken at each whose slack has run out.

use multiversion::multiversion;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::alias::Handle;
use super::entries::Entries;
use super::kernel::{self, GAUGE_ROWS, GaugeCounts, Hot, LANES, Leg, NO_GAUGE};
use super::ledger::{Ledger, drained};
use super::looks::{self, Cold, Ground, Looks};
use super::slack;
use super::starts::Starts;
use super::streams::{STREAMS, Streams};
use super::tables::{Account, Setting, Tables};
use crate::duel::{Counters, Rules};
use crate::engine::budget::{Budget, Limit};
use crate::engine::game::Game;
use crate::engine::graph::{NodeId, is_gauged};
use crate::engine::pilot::Pilot;
use crate::engine::roll::LONGEST_ROUND;
use crate::stats::{GAUGE_REACH, GAUGE_ROUNDS, Tally};

/// About what a worker's arrays of fixed size take. Those that go by health take up to three ledgers.
const ARRAY_BYTES: u64 = 300_000;

/// All of one duel under way.
#[derive(Clone, Copy)]
struct Lane {
    slack: u64,
    table: Handle,
    cold: Cold,
}

/// A block of duels being played.
struct Block {
    /// It draws how duels begin, and `streams` draw the legs.
    rng: Xoshiro256PlusPlus,
    streams: Streams,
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
    looks: Box<Looks>,
    entries: Box<Entries>,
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
            hot: Box::new(Hot::new()),
            looks: Box::new(Looks::new()),
            entries: Box::new(Entries::new()),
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

    /// It borrows the first lane for its work.
    fn prepare_beginnings(&mut self) {
        let (Some(counters), borrowed) = (self.starts.fixed(), self.get(0)) else { return };
        let ways = 0..self.pilot.graph.starts.len();
        let beginning = |way| {
            self.begin_at(0, way, counters);
            self.enter();
            self.get(0)
        };
        self.beginnings = ways.map(beginning).collect();
        self.put(0, borrowed);
    }

    #[inline(always)]
    fn begin_at(&mut self, lane: usize, way: usize, counters: Counters) {
        let (start, cold) = (self.pilot.graph.starts[way], &mut self.cold[lane]);
        (cold.start, cold.first) = (counters.healths(), start.first as u32);
        self.entries.push(lane, start.node, counters, 1);
    }

    /// Begins a duel in each of these lanes. It may be left among the entries.
    #[inline(always)]
    fn begin(&mut self, lanes: &[u16], rng: &mut Xoshiro256PlusPlus) {
        if !self.beginnings.is_empty() {
            return begin_ready(lanes, (&self.starts, &self.beginnings), rng, &mut self.hot, &mut self.cold);
        }
        for &lane in lanes {
            let way = self.starts.way(rng);
            self.begin_at(usize::from(lane) % LANES, way, self.starts.counters(rng));
        }
    }

    /// Gives each of the entries its slack and its table.
    #[inline(always)]
    fn enter(&mut self) {
        let last_rounds = [self.last_round(R::GAUGE.is_some()), self.last_round(false)];
        let (entries, tables, hot, cold) = (&mut *self.entries, &mut self.tables, &mut *self.hot, &mut *self.cold);
        for at in 0..entries.finish(&tables.graph.regimes, last_rounds) {
            let (lane, node, gauged) = (entries.lane(at), entries.node[at], is_gauged::<R>(entries.round[at]));
            hot.table[lane] = match tables.recent_by_thresholds(node, entries.met[at], gauged) {
                Some(table) => table,
                None => {
                    let counters = &entries.counters(at);
                    let regime = tables.graph.regimes.regime(entries.met[at], counters);
                    tables.table(node, Setting { counters, regime, gauged })
                }
            };
            (0..4).for_each(|field| cold[lane].floor[field] = entries.floor[field][at]);
            (hot.slack[lane], cold[lane].last_round) = (entries.slack[at], entries.last_round[at]);
        }
    }

    /// The round after which a duel needs a closer look: the last in which the gauge is tallied, or the last of all.
    fn last_round(&self, gauged: bool) -> u32 {
        self.game.duel.max_rounds.min(if gauged { GAUGE_ROUNDS as u32 } else { u32::MAX })
    }

    fn get(&self, lane: usize) -> Lane {
        Lane { slack: self.hot.slack[lane], table: self.hot.table[lane], cold: self.cold[lane] }
    }

    fn put(&mut self, lane: usize, Lane { slack, table, cold }: Lane) {
        (self.hot.slack[lane], self.hot.table[lane], self.cold[lane]) = (slack, table, cold);
    }

    /// The table for a lane that is at this node and has slack left.
    fn table_for(&mut self, lane: usize, node: NodeId) -> Handle {
        let (cold, slack) = (self.cold[lane], self.hot.slack[lane]);
        let (counters, gauged) = (&cold.counters(slack), is_gauged::<R>(cold.round(slack)));
        self.tables.table(node, Setting { counters, regime: self.tables.graph.regimes.at(counters), gauged })
    }

    /// Sorts the duels whose slack has run out into those that go on and those that are over.
    #[inline(always)]
    fn look(&mut self, live: usize) {
        self.looks.spent.list(&self.hot.slack[..live], slack::GUARDS);
        let gauge = R::GAUGE.map(|_| &mut *self.gauge);
        looks::stop(&mut self.looks, &self.hot, &mut self.tables.legs, &self.tables.leg_stops, gauge);
        for at in 0..self.looks.unlinked.len() {
            self.link(self.looks.unlinked[at].into());
        }
        self.looks.unlinked.clear();
        let Tables { paths, effects, graph, .. } = &mut self.tables;
        looks::move_back(&mut self.looks, paths);
        let ground = Ground { effects, edges: &graph.edges, max_rounds: self.game.duel.max_rounds };
        looks::land::<R>(&mut self.looks, paths, &self.cold, &mut self.gauge, ground);
    }

    /// Moves every duel on by one leg.
    #[inline(always)]
    fn pass(&mut self, block: &mut Block) {
        let Block { rng, streams, live, waiting, idle } = block;
        streams.fill(&mut self.hot.draws.as_chunks_mut().0[..live.div_ceil(STREAMS)]);
        // SAFETY: a live lane has one of the tables, unless one was refused, and then no pass is played.
        unsafe {
            kernel::draw(&mut self.hot, *live, &self.tables.columns);
            kernel::advance(&mut self.hot, *live, &mut self.tables.legs, R::GAUGE.map(|_| &mut *self.gauge));
        }
        self.look(*live);

        for landing in self.looks.going_on() {
            let node = self.tables.effects[landing.effect as usize].to.unwrap_or_default();
            self.entries.push(landing.lane(), node, landing.counters, landing.round);
        }
        looks::record(&self.looks, &self.cold, &self.tables.effects, &mut self.ledger);
        // The last live lane fills the gap that a duel leaves. Going backwards ensures that it is not over itself.
        let (mut free, over) = ([0; LANES], self.looks.over().len());
        free.iter_mut().zip(self.looks.over().rev()).for_each(|(free, landing)| *free = landing.lane() as u16);
        let (begun, gaps) = free[..over].split_at(over.min(*waiting));
        *waiting -= begun.len();
        self.begin(begun, rng);
        self.enter();
        for &gap in gaps {
            *live -= 1;
            self.put(gap.into(), self.get(*live));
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
        if self.taken > Leg::MAX_COUNT - LANES as u32 {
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
        self.begin(&Vec::from_iter(0..live as u16), &mut rng);
        self.enter();
        let streams = Streams::new(&mut rng);
        play_out(self, &mut Block { rng, streams, live, waiting: duels as usize - live, idle: 0 });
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

/// Begins duels whose health and armour are not rolled.
#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2"))]
fn begin_ready(
    lanes: &[u16],
    (starts, beginnings): (&Starts, &[Lane]),
    rng: &mut Xoshiro256PlusPlus,
    hot: &mut Hot,
    cold: &mut [Cold; LANES],
) {
    // A copy stays in registers.
    let mut own = rng.clone();
    for lane in lanes.iter().map(|&lane| usize::from(lane) % LANES) {
        let begun = &beginnings[starts.way(&mut own)];
        (hot.slack[lane], hot.table[lane], cold[lane]) = (begun.slack, begun.table, begun.cold);
    }
    *rng = own;
}

#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2"))]
fn play_out<R: Rules>(lanes: &mut Lanes<'_, R>, block: &mut Block) {
    while block.live > 0 && lanes.tables.account.refused.is_none() {
        lanes.pass(block);
    }
}
