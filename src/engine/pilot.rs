//! The pilot: a few duels, walked edge by edge, that show whether tables pay and how large each should be.
//!
//! It has a seed of its own, so its findings, and with them every sampled digit, depend on the matchup alone.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::budget::{Budget, Lease, Limit, list_bytes};
use super::game::Game;
use super::graph::{Graph, NodeId, RowId, is_gauged};
use super::roll::LONGEST_ROUND;
use crate::duel::{Counters, Rules};

/// Beyond this many damage rolls in a step, rolling them is quicker than listing them.
const WIDEST_ROLL: u64 = 2000;
/// The edges that the pilot takes in its first stage. Each later stage is as long as all before it.
const FIRST_STAGE: u64 = 2048;
/// Tables pay once a stage, for each edge that it takes, builds at most this many rows and lists at
/// most this many ways through steps.
const MAX_NEW_ROWS: f64 = 0.02;
const MAX_WORK: f64 = 4.0;
/// The pilot gives up on tables after listing this many ways, or building this many rows.
const GIVE_UP_WORK: u64 = 2_000_000;
const GIVE_UP_ROWS: usize = 40_000;

/// House rules make dice slow, and most of their rows are copied, which costs as much as this many ways do. So with
/// them the work alone decides whether tables pay, and the pilot builds this many times as many rows.
const WAYS_TO_A_COPY: u64 = 4;
const PATIENCE: usize = 5;
/// Under house rules, more rows than this are better played step by step.
const MAX_OWN_TABLES: usize = 600;

/// A row's table gets this many columns for each visit in a duel, within these limits. Larger tables
/// play more attacks to a draw, but take longer to build and fall out of the processor's cache.
const COLUMNS_A_VISIT: u64 = 100;
const MIN_COLUMNS: u64 = 16;
const MAX_COLUMNS: u64 = 2048;

/// How many columns each row's table gets.
pub struct Sizes {
    /// The pilot's visits to each row: while the gauge is tallied, and after.
    visits: Vec<[u64; 2]>,
    steps: u64,
    duels: u64,
}

impl Sizes {
    pub fn columns(&self, row: RowId, gauged: bool) -> usize {
        let visits = self.visits.get(row as usize).map_or(0, |visits| visits[usize::from(!gauged)]);
        // Where the pilot flew no duel, a table holds only its row's edges.
        let wanted = (COLUMNS_A_VISIT * visits).checked_div(self.duels);
        wanted.map_or(0, |wanted| wanted.clamp(MIN_COLUMNS, MAX_COLUMNS).next_power_of_two() as usize)
    }
}

pub struct Pilot<R: Rules> {
    /// The part of the graph that the pilot reached.
    pub graph: Graph<R>,
    pub sizes: Sizes,
    /// Whether tables are quicker than dice.
    pub tables_pay: bool,
    has_house_rules: bool,
    /// Whether it met a row that is too large for a table.
    is_stuck: bool,
    /// The latest round that the pilot reached.
    pub longest: u32,
    lease: Lease,
}

/// Whether it takes a pilot to tell how a matchup is best sampled.
pub fn may_fly<R: Rules>(game: &Game<R>) -> bool {
    // Rough adaptive play weighs most choices on the spot, and a row would need that for every way of the dice.
    let is_rough = game.adaptive.as_ref().is_some_and(|adaptive| adaptive.is_rough);
    game.duel.rules.widest_roll() <= WIDEST_ROLL && game.policy.is_none() && !is_rough
}

impl<R: Rules> Pilot<R> {
    pub fn new(game: &Game<R>, budget: &Budget) -> Result<Pilot<R>, Limit> {
        let sizes = Sizes { visits: Vec::new(), steps: 0, duels: 0 };
        let mut pilot = Pilot {
            graph: Graph::new(game)?,
            sizes,
            tables_pay: false,
            has_house_rules: game.duel.rules.costliest_rule().is_some(),
            is_stuck: false,
            longest: 1,
            lease: budget.lease(),
        };
        // Best play weighs every choice anew when it rolls dice, so tables always pay for it.
        pilot.tables_pay = game.policy.is_some();
        if !may_fly(game) {
            return Ok(pilot);
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        while !pilot.tables_pay && !pilot.is_hopeless() {
            let (steps, rows, work) = (pilot.sizes.steps, pilot.graph.row_count(), pilot.work());
            while pilot.sizes.steps < (2 * steps).max(FIRST_STAGE) && !pilot.is_hopeless() {
                pilot.fly(game, &mut rng)?;
            }
            let steps = (pilot.sizes.steps - steps) as f64;
            let (rows, work) = ((pilot.graph.row_count() - rows) as u64, pilot.work() - work);
            pilot.tables_pay = !pilot.is_hopeless()
                && match pilot.has_house_rules {
                    true => (work + WAYS_TO_A_COPY * rows) as f64 <= MAX_WORK * steps,
                    false => rows as f64 <= MAX_NEW_ROWS * steps && work as f64 <= MAX_WORK * steps,
                };
        }
        // Each worker starts from a copy of the graph, and dice need none of it.
        pilot.shed_beyond(if pilot.tables_pay { budget.cache(8) } else { 0 });
        pilot.lease.shrink_to(pilot.size());
        Ok(pilot)
    }

    /// Whether house rules give the duel so many rows that tables of long legs would not fit the processor's cache.
    pub fn has_many_rows(&self) -> bool {
        self.has_house_rules && self.graph.row_count() > MAX_OWN_TABLES
    }

    /// What it holds of the budget.
    pub fn bytes(&self) -> u64 {
        self.lease.bytes()
    }

    fn size(&self) -> u64 {
        self.graph.bytes() + list_bytes::<[u64; 2]>(self.sizes.visits.len())
    }

    fn shed_beyond(&mut self, bytes: u64) {
        if self.graph.edge_bytes() > bytes {
            self.graph.shed();
        }
    }

    /// The ways listed so far. Without house rules a pattern spares none of them here, since a shorter flight would size
    /// the tables from too few duels.
    fn work(&self) -> u64 {
        if self.has_house_rules { self.graph.ways() } else { self.graph.unshared_ways }
    }

    fn is_hopeless(&self) -> bool {
        let most_rows = if self.has_house_rules { PATIENCE * GIVE_UP_ROWS } else { GIVE_UP_ROWS };
        self.is_stuck || self.work() > GIVE_UP_WORK || self.graph.row_count() > most_rows
    }

    /// A node's row. If it has to be built, it is paid for.
    fn row(&mut self, game: &Game<R>, node: NodeId, counters: &Counters) -> Result<RowId, Limit> {
        game.budget.running()?;
        let regime = self.graph.regimes.at(counters);
        // No pilot flies under best play, so there is only plan 0.
        if let Some(row) = self.graph.known_row(node, 0, regime).filter(|&row| !self.graph.span(row).is_empty()) {
            return Ok(row);
        }
        self.shed_beyond(self.lease.budget.cache(2));
        let row = self.graph.row_in(game, node, counters, regime)?;
        self.sizes.visits.resize(self.graph.row_count(), [0; 2]);
        self.lease.cover_what_fits(self.size()).map(|()| row)
    }

    /// Plays one duel edge by edge.
    fn fly(&mut self, game: &Game<R>, rng: &mut Xoshiro256PlusPlus) -> Result<(), Limit> {
        let mut counters = game.duel.roll_counters(rng);
        let mut node = pick(&self.graph.starts, |start| start.probability, rng).node;
        let (mut round, mut began) = (1, self.sizes.steps);
        self.sizes.duels += 1;
        while round <= game.duel.max_rounds && !self.is_hopeless() {
            let row = match self.row(game, node, &counters) {
                Err(Limit::Cases) => {
                    self.is_stuck = true;
                    break;
                }
                row => row?,
            };
            self.sizes.visits[row as usize][usize::from(!is_gauged::<R>(round))] += 1;
            self.sizes.steps += 1;
            self.longest = self.longest.max(round);
            let edge = pick(self.graph.edges_of(row), |edge| edge.probability, rng);
            if let Some((target, harm)) = edge.trace.harm {
                counters.suffer(target, harm);
            }
            let (Ok(next), None) = (self.graph.target(row, edge), counters.fallen()) else { break };
            node = next;
            if edge.trace.round_end.is_some() {
                (round, began) = (round + 1, self.sizes.steps);
            } else if self.sizes.steps - began > LONGEST_ROUND.into() {
                return Err(Limit::Endless);
            }
        }
        Ok(())
    }
}

fn pick<'a, T>(items: &'a [T], probability: impl Fn(&T) -> f64, rng: &mut Xoshiro256PlusPlus) -> &'a T {
    let mut left: f64 = rng.random();
    let reached = |item: &&T| {
        left -= probability(item);
        left < 0.0
    };
    items.iter().find(reached).unwrap_or(&items[0])
}
