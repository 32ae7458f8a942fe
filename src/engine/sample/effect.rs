//! What an edge does to a duel, in a form that needs next to no branch to apply.

use std::array::from_fn;
use std::hint::select_unpredictable;

use super::kernel::NO_GAUGE;
use super::slack;
use crate::duel::{BySide, Cause, Counters, Harm, Lost, Side};
use crate::engine::graph::{Edge, NodeId};
use crate::stats::GAUGE_REACH;

#[derive(Clone, Copy, Debug)]
pub struct Effect {
    /// The slack that it uses.
    pub uses: u64,
    /// What it takes from each counter.
    takes: [i32; 4],
    /// Whether it halves or heals instead. That is rare, so its harm is looked up when it comes.
    is_other: bool,
    pub to: Result<NodeId, Lost>,
    /// Its place among the graph's edges.
    pub edge: u32,
    /// The column in which the end of a round is counted.
    pub gauge: u16,
    pub opening: bool,
}

impl Effect {
    /// It stands where there is no edge.
    pub const NONE: Effect =
        Effect { uses: 0, takes: [0; 4], is_other: false, to: Ok(0), edge: 0, gauge: NO_GAUGE, opening: false };

    pub fn of(edge: &Edge, at: usize, to: Result<NodeId, Lost>) -> Effect {
        let column = |gauge: i32| (gauge.clamp(-GAUGE_REACH, GAUGE_REACH) + GAUGE_REACH) as u16;
        let gauge = edge.trace.round_end.map_or(NO_GAUGE, column);
        let mut effect =
            Effect { uses: 0, takes: [0; 4], is_other: false, to, edge: at as u32, gauge, opening: edge.opening };
        match edge.trace.harm {
            Some((target, harm @ (Harm::Wound(amount) | Harm::Dent(amount) | Harm::Toll(_, amount)))) => {
                effect.takes[harm.counter(target).index()] = amount;
                effect.uses = slack::using(harm.counter(target).index(), amount);
            }
            Some((_, Harm::Halve | Harm::Heal { .. })) => effect.is_other = true,
            None => {}
        }
        if edge.to.is_err() || effect.is_other {
            effect.uses = slack::ALWAYS;
        }
        effect.uses += slack::using(slack::ROUNDS, effect.ends_round().into());
        effect
    }

    pub fn ends_round(&self) -> bool {
        self.gauge != NO_GAUGE
    }

    /// Changes the counters. `harm` gives that of its edge.
    #[inline(always)]
    pub fn change(&self, counters: &mut Counters, harm: impl FnOnce() -> Option<(Side, Harm)>) {
        counters.0 = from_fn(|index| (counters.0[index] - self.takes[index]).max(0));
        if self.is_other
            && let Some((target, harm)) = harm()
        {
            let changed = harm.counter(target).index();
            counters.0 =
                from_fn(|index| if index == changed { harm.leaves(counters.0[index]) } else { counters.0[index] });
        }
    }

    /// Whether the duel is lost, once it has left these healths.
    #[inline(always)]
    pub fn ends(&self, BySide([a, b]): BySide<i32>) -> bool {
        (a.min(b) == 0) | self.to.is_err()
    }

    /// And how.
    #[inline(always)]
    pub fn lost(&self, BySide([a, b]): BySide<i32>) -> Option<Lost> {
        let fallen = Lost { loser: select_unpredictable(a == 0, Side::A, Side::B), cause: Cause::DAMAGE };
        select_unpredictable(a.min(b) == 0, Some(fallen), self.to.err())
    }
}
