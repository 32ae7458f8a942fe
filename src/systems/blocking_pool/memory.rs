//! Which parts of a duel's state can be forgotten. Pools have no lower bound, so without that there are too many states.

use super::bout::{Bout, State};
use super::choices::Var;
use super::fighter::Combatant;
use super::rulings::Readings;
use crate::duel::{Bound, BySide, Rules, Side};
use crate::tactic::{Tactic, Variable};

/// The parts of the state that can make a difference under these two tactics.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Memory {
    /// Each pool matters. Otherwise only their difference is kept.
    pools: bool,
    /// He may tough it out, which is the only rule that reads his last loss.
    last_loss: BySide<bool>,
    /// He may ever choose to bounce back.
    pub bounces_back: BySide<bool>,
}

impl Memory {
    pub fn new(readings: Readings, fighters: &BySide<Combatant>, tactics: BySide<&Tactic>) -> Memory {
        let uses =
            |side: Side, name: &str| tactics[side].may_choose(name) && fighters[side].repertoire.action(name).is_some();
        let recovers = |side: Side| ["disengage", "observe", "tough-it-out"].iter().any(|name| uses(side, name));
        let reads = |side: Side, variable: Var| tactics[side].reads(Variable::Rule(variable as u8));
        let reads_pool = |side: Side| {
            reads(side, Var::MyPool)
                || reads(side, Var::FoePool)
                || (readings.both_recover && reads(side, Var::FoeRecovers))
        };
        let matters = |side: Side| (readings.capped && recovers(side)) || reads_pool(side);
        Memory {
            pools: readings.floor.is_some() || Side::BOTH.into_iter().any(matters),
            last_loss: BySide::from_fn(|side| uses(side, "tough-it-out")),
            bounces_back: BySide::from_fn(|side| uses(side, "bounce-back")),
        }
    }

    pub fn forget(&self, node: &mut State) {
        if !self.pools {
            node.stances[Side::A].pool -= std::mem::take(&mut node.stances[Side::B].pool);
        }
        for side in Side::BOTH {
            if !self.last_loss[side] {
                node.stances[side].last_loss = 0;
            }
            // Only a fighter who is apart reads this, and the end of his present turn sets it again.
            if !node.apart && node.turn == side {
                node.stances[side].ended_apart = false;
            }
        }
    }
}

impl Bout {
    /// The nearest node within the bound. The lead and the depth count from the starting pools.
    pub(super) fn within(&self, node: &State, bound: Bound) -> State {
        // With no round limit, it makes no difference where a round begins.
        let mut node = State { first: Side::A, ..node.clone() };
        if self.bounds().is_some() {
            let [a, b] = Side::BOTH.map(|side| self.fighters[side].pool);
            let leader = if node.stances[Side::A].pool >= node.stances[Side::B].pool { Side::A } else { Side::B };
            let [top, bottom] = [leader, leader.foe()].map(|side| node.stances[side].pool);
            let lead = (top - bottom).min(bound.lead + (a - b).abs());
            let top = top.clamp(a.min(b) - bound.depth, a.max(b) + bound.depth);
            node.stances[leader].pool = top;
            node.stances[leader.foe()].pool =
                (top - lead).max(self.readings.floor.map_or(i32::MIN, |floor| floor.min(bottom)));
        }
        self.memory.forget(&mut node);
        node
    }
}
