//! Duels that enter a node afresh, because they begin or have had a closer look. Each gets all the slack that it can have.

use multiversion::multiversion;

use super::kernel::LANES;
use super::slack::{self, GUARDS, ROUNDS};
use crate::duel::Counters;
use crate::engine::graph::NodeId;
use crate::engine::regime::Regimes;

/// Slacks are worked out for a multiple of this many, which fills the vector registers.
const PACK: usize = 16;

/// Each list has a value for each entry.
#[repr(C, align(64))]
pub struct Entries {
    counters: [[i32; LANES]; 4],
    pub round: [u32; LANES],
    pub node: [NodeId; LANES],
    lane: [u32; LANES],
    /// The rest follows from those. This is the thresholds that its counters meet.
    pub met: [u64; LANES],
    pub slack: [u64; LANES],
    pub floor: [[i32; LANES]; 4],
    pub last_round: [u32; LANES],
    len: usize,
}

impl Entries {
    pub fn new() -> Entries {
        let (fields, each, words) = ([[0; _]; _], [0; _], [0; _]);
        Entries {
            counters: fields,
            round: each,
            node: each,
            lane: each,
            met: words,
            slack: words,
            floor: fields,
            last_round: each,
            len: 0,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, lane: usize, node: NodeId, counters: Counters, round: u32) {
        let at = self.len % LANES;
        (self.lane[at], self.node[at], self.round[at]) = (lane as u32, node, round);
        (0..4).for_each(|field| self.counters[field][at] = counters.0[field]);
        self.len += 1;
    }

    #[inline(always)]
    pub fn lane(&self, at: usize) -> usize {
        self.lane[at] as usize % LANES
    }

    pub fn counters(&self, at: usize) -> Counters {
        Counters(self.counters.each_ref().map(|values| values[at]))
    }

    /// Works out their slacks, and says how many there are. The next push begins the lists again. A duel needs a closer
    /// look after the first of the `last_rounds` that it has not passed.
    #[inline(always)]
    pub fn finish(&mut self, regimes: &Regimes, last_rounds: [u32; 2]) -> usize {
        work_out(self, regimes, last_rounds);
        std::mem::take(&mut self.len).min(LANES)
    }
}

#[multiversion(targets("x86_64+avx+avx2+bmi1+bmi2+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx+avx2+bmi1+bmi2"))]
fn work_out(entries: &mut Entries, regimes: &Regimes, [early, late]: [u32; 2]) {
    let Entries { counters, round, met, slack, floor, last_round, len, .. } = entries;
    let len = len.next_multiple_of(PACK).min(LANES);
    // For the moment, each floor is how far its counter can fall within the regime.
    regimes.with_slacks(len, counters, met, floor);
    for at in 0..len {
        let rounds = (if round[at] <= early { early } else { late } - round[at]).min(slack::MAX as u32);
        (last_round[at], slack[at]) = (round[at] + rounds, GUARDS | slack::placed(ROUNDS, rounds));
    }
    for (field, (counters, floor)) in counters.iter().zip(floor).enumerate() {
        for at in 0..len {
            // Health has slack down to 1, since at 0 the duel ends. The end of armour is a change of regime.
            let amount = (counters[at] - i32::from(field < 2)).min(floor[at]).min(slack::MAX);
            (floor[at], slack[at]) = (counters[at] - amount, slack[at] | slack::placed(field, amount as u32));
        }
    }
}
