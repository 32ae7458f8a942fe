//! The closer look at each duel whose slack has run out: where its leg stopped, and whether it goes on from there.
//!
//! Each stage is a loop of its own, so that its branches are predictable and its memory loads overlap.

use std::array::from_fn;
use std::hint::select_unpredictable;

use multiversion::multiversion;

use super::effect::Effect;
use super::kernel::{self, GaugeCounts, Hot, LANES, Leg, Spent};
use super::ledger::Ledger;
use super::slack::{self, ROUNDS};
use super::tables::Path;
use crate::duel::{BySide, Counters, Rules, Side};
use crate::engine::graph::{Edge, is_gauged};
use crate::engine::roll::Finish;

/// What the kernel does not need to know of a duel.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Cold {
    /// What the counters will be once their slack is used up: a counter is its floor plus its slack.
    pub floor: [i32; 4],
    /// The last round that the slack reaches: the present round is this minus the rounds of slack.
    pub last_round: u32,
    pub start: BySide<i32>,
    /// The number of the side that went first. It fills the record, which is then copied in one move.
    pub first: u32,
}

impl Cold {
    #[inline(always)]
    pub fn counters(&self, slack: u64) -> Counters {
        Counters(from_fn(|field| self.floor[field] + slack::field(slack, field)))
    }

    #[inline(always)]
    pub fn round(&self, slack: u64) -> u32 {
        self.last_round - slack::field(slack, ROUNDS) as u32
    }
}

/// Where a leg spent a lane's slack.
#[derive(Clone, Copy, Default)]
struct Stop {
    /// The lane's slack before the leg.
    slack: u64,
    /// The shortest beginning of the leg that spends the slack.
    path: u32,
    lane: u32,
}

/// Where a duel stands after the edge that spent its slack.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Landing {
    pub counters: Counters,
    pub round: u32,
    /// That edge, as its place among the effects.
    pub effect: u32,
    lane: u32,
}

impl Landing {
    #[inline(always)]
    pub fn lane(&self) -> usize {
        self.lane as usize % LANES
    }
}

/// The lanes of one pass that need a closer look.
pub struct Looks {
    pub spent: Spent,
    /// Those whose legs only lacked their next tables.
    pub unlinked: Vec<u16>,
    stops: [Stop; LANES],
    stopped: usize,
    landings: [Landing; LANES],
    /// The landings of the duels that go on, and of those that are over, and how many there are of each.
    sorted: [[u16; LANES]; 2],
    counts: [usize; 2],
}

impl Looks {
    pub fn new() -> Looks {
        Looks {
            spent: Spent::new(),
            unlinked: Vec::with_capacity(LANES),
            stops: [Stop::default(); _],
            stopped: 0,
            landings: [Landing::default(); _],
            sorted: [[0; _]; 2],
            counts: [0; 2],
        }
    }

    #[inline(always)]
    fn listed(&self, list: usize) -> impl DoubleEndedIterator<Item = &Landing> + ExactSizeIterator {
        self.sorted[list][..self.counts[list]].iter().map(|&at| &self.landings[usize::from(at) % LANES])
    }

    #[inline(always)]
    pub fn going_on(&self) -> impl Iterator<Item = &Landing> {
        self.listed(0)
    }

    /// In the order of their lanes.
    #[inline(always)]
    pub fn over(&self) -> impl DoubleEndedIterator<Item = &Landing> + ExactSizeIterator {
        self.listed(1)
    }
}

/// Takes back each spent lane's leg. The rest of it was drawn for a regime that no longer holds, or for a duel that is
/// over. `leg_stops` has each leg's path.
#[inline(always)]
pub fn stop(looks: &mut Looks, hot: &Hot, legs: &mut [Leg], leg_stops: &[u32], mut gauge: Option<&mut GaugeCounts>) {
    let (mut stopped, leg_stops) = (0, &leg_stops[..legs.len()]);
    for lane in looks.spent.lanes() {
        let (after, at) = (hot.slack[lane], hot.leg[lane] as usize);
        let leg = &mut legs[at];
        if !slack::is_spent(after + (leg.uses & slack::UNLINKED)) {
            looks.unlinked.push(lane as u16);
            continue;
        }
        let slack = after + leg.uses;
        leg.uncount();
        if let Some(gauge) = &mut gauge {
            gauge[kernel::gauge_cell(slack, leg.gauge())] -= 1;
        }
        looks.stops[stopped % LANES] = Stop { slack, path: leg_stops[at], lane: lane as u32 };
        stopped += 1;
    }
    looks.stopped = stopped;
}

/// Moves each stop back along its leg, to the edge that spent the slack. No branch depends on one leg's length.
#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2"))]
pub fn move_back(looks: &mut Looks, paths: &[Path]) {
    let (stops, [moving, _], mut kept) = (&mut looks.stops, &mut looks.sorted, 0);
    let mut moves = |at: usize| {
        let stop = &mut stops[at % LANES];
        let Path { before, back, .. } = paths[stop.path as usize];
        let is_earlier = slack::is_spent(stop.slack - before);
        stop.path = select_unpredictable(is_earlier, back, stop.path);
        usize::from(is_earlier)
    };
    for at in 0..looks.stopped {
        moving[kept % LANES] = at as u16;
        kept += moves(at);
    }
    while kept > 0 {
        for place in 0..std::mem::take(&mut kept) {
            let at = moving[place % LANES];
            moving[kept % LANES] = at;
            kept += moves(at.into());
        }
    }
}

/// What the edges in the tables do.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub effects: &'a [Effect],
    pub edges: &'a [Edge],
    pub max_rounds: u32,
}

/// Takes the edge at each stop, and sorts the duels into those that go on and those that are over.
#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2"))]
pub fn land<R: Rules>(
    looks: &mut Looks,
    paths: &mut [Path],
    cold: &[Cold; LANES],
    gauge: &mut GaugeCounts,
    Ground { effects, edges, max_rounds }: Ground<'_>,
) {
    let (stops, mut over) = (&mut looks.stops[..looks.stopped], 0);
    for stop in &mut *stops {
        let path = &mut paths[stop.path as usize];
        path.count += 1;
        // From here on it stands before its last edge, and names that edge's effect.
        (stop.slack, stop.path) = (stop.slack - path.before, path.effect);
    }
    for (at, &Stop { slack, path: place, lane }) in stops.iter().enumerate() {
        let (effect, cold) = (&effects[place as usize], &cold[lane as usize % LANES]);
        let (mut counters, round) = (cold.counters(slack), cold.round(slack));
        effect.change(&mut counters, || edges[effect.edge as usize].trace.harm);
        let is_lost = effect.ends(counters.healths());
        if R::GAUGE.is_some() {
            gauge[kernel::gauge_cell(slack, effect.gauge)] += u64::from(!is_lost & is_gauged::<R>(round));
        }
        let round = round + u32::from(!is_lost & effect.ends_round());
        looks.landings[at] = Landing { counters, round, effect: place, lane };
        looks.sorted[0][(at - over) % LANES] = at as u16;
        looks.sorted[1][over % LANES] = at as u16;
        over += usize::from(is_lost | (round > max_rounds));
    }
    looks.counts = [looks.stopped - over, over];
}

/// Enters the duels that are over in the ledger.
#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2"))]
pub fn record(looks: &Looks, cold: &[Cold; LANES], effects: &[Effect], ledger: &mut Ledger) {
    for landing in looks.over() {
        let (Cold { first, start, .. }, effect) = (cold[landing.lane()], &effects[landing.effect as usize]);
        let (first, end) = (if first % 2 == 0 { Side::A } else { Side::B }, landing.counters.healths());
        let (lost, opening) = (effect.lost(end), effect.opening);
        ledger.record(&Finish { first, lost, opening, round: landing.round, start, end });
    }
}
