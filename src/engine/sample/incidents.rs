//! What happens within fights that are played with dice, counted in arrays that cost one increment each.

use super::ledger::drained;
use crate::duel::{BySide, Fight, Harm, Incident, Seat, Side};
use crate::stats::{GAUGE_REACH, GAUGE_ROUNDS, Tally};

/// Blows are counted in this many bins, which is more than a tally keeps.
const BLOW_BINS: usize = 512;
const GAUGE_VALUES: usize = 2 * GAUGE_REACH as usize + 1;

pub struct Incidents {
    counts: BySide<[u64; 1 << u8::BITS]>,
    blows: BySide<Blows>,
    /// By round and by value, from the lowest. It is empty for a system without a gauge.
    gauge: Vec<[u64; GAUGE_VALUES]>,
}

/// Blows by their damage, in bins that widen as larger ones come.
struct Blows {
    bins: [u64; BLOW_BINS],
    /// A bin is 2 to this power wide.
    shift: u32,
    sum: u64,
}

impl Blows {
    #[cold]
    fn widen(&mut self) {
        self.bins = std::array::from_fn(|bin| self.bins.iter().skip(2 * bin).take(2).sum());
        self.shift += 1;
    }
}

impl Incidents {
    pub fn new(has_gauge: bool) -> Incidents {
        Incidents {
            counts: BySide([[0; _]; 2]),
            blows: BySide::from_fn(|_| Blows { bins: [0; _], shift: 0, sum: 0 }),
            gauge: vec![[0; _]; if has_gauge { GAUGE_ROUNDS } else { 0 }],
        }
    }

    #[inline]
    pub fn tally(&mut self, side: Side, incident: Incident, times: u64) {
        self.counts[side][usize::from(incident.0)] += times;
    }

    #[inline]
    pub fn hurt(&mut self, target: Side, harm: Harm, times: u64) {
        let Some(damage) = harm.amount().map(|amount| amount as u32) else { return };
        let blows = &mut self.blows[target.foe()];
        while (damage >> blows.shift) as usize >= BLOW_BINS {
            blows.widen();
        }
        blows.bins[(damage >> blows.shift) as usize] += times;
        blows.sum += u64::from(damage) * times;
    }

    #[inline]
    pub fn end_rounds(&mut self, round: u32, gauge: i32, times: i64) {
        if let Some(values) = self.gauge.get_mut(round as usize - 1) {
            let count = &mut values[(gauge.clamp(-GAUGE_REACH, GAUGE_REACH) + GAUGE_REACH) as usize];
            *count = count.wrapping_add_signed(times);
        }
    }

    /// Moves the counts to a tally that has no blows yet.
    pub fn drain<S: Seat>(&mut self, rules: &impl Fight<S>, tally: &mut Tally<u128>) {
        for side in Side::BOTH {
            let (team, Blows { bins, shift, sum }) = (&mut tally.fighters[side], &mut self.blows[side]);
            drained(bins).for_each(|(bin, count)| team.damage_a_blow.add_coarse(bin << *shift, count));
            team.damage_a_blow.sum = std::mem::take(sum).into();
            for (incident, count) in drained(&mut self.counts[side]) {
                team.add_incident(rules.incident_name(Incident(incident as u8)), count);
            }
        }
        for (round, values) in (1..).zip(&mut self.gauge) {
            drained(values).for_each(|(value, count)| tally.add_gauge(round, value as i32 - GAUGE_REACH, count));
        }
    }
}
