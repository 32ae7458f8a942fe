//! Which parts of a duel's state can be forgotten. Pools have no lower bound, so without that there are too many states.

use super::bout::Bout;
use super::fighter::Combatant;
use super::lexicon::{Fact, Moment, Var};
use super::rulings::Readings;
use super::state::State;
use crate::duel::{Bound, Rules, Seat, Seats, Side, Variable};
use crate::house::House;
use crate::systems::arena::Arena;
use crate::tactic::Tactic;

/// The parts of the state that can make a difference under these tactics and house rules.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Memory<S: Seat> {
    /// Each pool matters. Otherwise only their difference is kept.
    pub pools: bool,
    /// A house rule asks who has the initiative.
    pub order: bool,
    /// A house rule reads the total of a roll to hit.
    pub totals: bool,
    /// Those who may tough it out, which is the only rule that reads a last loss.
    pub last_loss: Seats<S>,
    /// Those who may ever choose to bounce back.
    pub bounces_back: Seats<S>,
}

impl<S: Seat> Memory<S> {
    pub fn new(readings: Readings, seats: &[(&Combatant, &Tactic, i32)], house: &House) -> Memory<S> {
        let users = |name: &str| {
            let uses = |&(fighter, tactic, _): &(&Combatant, &Tactic, i32)| {
                tactic.may_choose(name) && fighter.repertoire.action(name).is_some()
            };
            (0..seats.len()).filter(|&seat| uses(&seats[seat])).map(S::numbered).collect::<Seats<S>>()
        };
        let recovers = ["disengage", "observe", "tough-it-out"].iter().any(|name| !users(name).is_empty());
        let is_pool = |variable| match variable {
            Variable::Fact { fact, .. } => {
                fact == Fact::Pool as u8 || (readings.both_recover && fact == Fact::Recovers as u8)
            }
            _ => false,
        };
        let is_read = seats.iter().flat_map(|seat| seat.1.conditions()).any(|it| it.reads(&is_pool));
        Memory {
            pools: readings.floor.is_some() || (readings.capped && recovers) || is_read || house.touches(is_pool),
            order: house.reads_fact(Fact::HasInitiative),
            totals: house.touches(|it| it == Variable::System(Var::Strike.into())),
            last_loss: users("tough-it-out"),
            bounces_back: users("bounce-back"),
        }
    }
}

impl Memory<Side> {
    pub fn forget(&self, node: &mut State<Side>) {
        if !self.pools {
            node.stances[Side::A].pool -= std::mem::take(&mut node.stances[Side::B].pool);
        }
        for side in Side::BOTH {
            // Only a fighter who is apart reads this, and the end of his present turn sets it again.
            if !node.arena.is_apart(side) && node.turn == side {
                node.stances[side].ended_apart = false;
            }
        }
    }
}

impl Bout<Side> {
    /// The nearest node within the bound. The lead and the depth count from the starting pools.
    pub(super) fn within(&self, node: &State<Side>, bound: Bound) -> State<Side> {
        let (mut node, house) = (node.clone(), &self.house);
        // With no round limit, it makes no difference where a round begins, unless a rule or a tactic heeds rounds.
        let heeds_rounds =
            [Moment::FightStart, Moment::RoundStart, Moment::RoundEnd].into_iter().any(|it| house.hears(it));
        if !heeds_rounds && !self.memory.order && !house.tells_rounds_apart() {
            node.arena.forget_first();
        }
        if !self.bounds().is_empty() {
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
