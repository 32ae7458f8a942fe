//! What an edge does to a duel, in a form that needs next to no branch to apply.

use std::array::from_fn;
use std::hint::select_unpredictable;

use super::kernel::NO_GAUGE;
use super::slack;
use crate::duel::{Cause, Counters, Harm, Lost, Side};
use crate::engine::graph::{Edge, NodeId};
use crate::stats::GAUGE_REACH;

#[derive(Clone, Copy, Debug)]
pub struct Effect {
    /// The slack that it uses.
    pub uses: u64,
    /// What it takes from each counter.
    takes: [i32; 4],
    /// Which counter it halves.
    halves: [bool; 4],
    pub to: Result<NodeId, Lost>,
    /// The column in which the end of a round is counted.
    pub gauge: u16,
    pub opening: bool,
}

impl Effect {
    pub fn of(edge: &Edge) -> Effect {
        let column = |gauge: i32| (gauge.clamp(-GAUGE_REACH, GAUGE_REACH) + GAUGE_REACH) as u16;
        let gauge = edge.trace.round_end.map_or(NO_GAUGE, column);
        let mut effect =
            Effect { uses: 0, takes: [0; 4], halves: [false; 4], to: edge.to, gauge, opening: edge.opening };
        match edge.trace.harm {
            Some((target, harm @ (Harm::Wound(amount) | Harm::Dent(amount) | Harm::Toll(_, amount)))) => {
                effect.takes[harm.counter(target).index()] = amount;
                effect.uses = slack::using(harm.counter(target).index(), amount);
            }
            Some((target, Harm::Halve)) => effect.halves[Harm::Halve.counter(target).index()] = true,
            Some((_, Harm::Heal { .. })) => unreachable!("no rule heals yet"),
            None => {}
        }
        if edge.to.is_err() || effect.halves.contains(&true) {
            effect.uses = slack::ALWAYS;
        }
        effect.uses += slack::using(slack::ROUNDS, effect.ends_round().into());
        effect
    }

    pub fn ends_round(&self) -> bool {
        self.gauge != NO_GAUGE
    }

    /// Lowers the counters, and gives the next node or the duel's end.
    #[inline(always)]
    pub fn apply(&self, counters: &mut Counters) -> Result<NodeId, Lost> {
        counters.0 = from_fn(|index| (counters.0[index] - self.takes[index]).max(0));
        if self.halves != [false; 4] {
            counters.0 =
                from_fn(
                    |index| if self.halves[index] { Harm::Halve.leaves(counters.0[index]) } else { counters.0[index] },
                );
        }
        let (a, b) = (counters.health(Side::A), counters.health(Side::B));
        let fallen = Lost { loser: select_unpredictable(a == 0, Side::A, Side::B), cause: Cause::DAMAGE };
        select_unpredictable(a.min(b) == 0, Err(fallen), self.to)
    }
}
