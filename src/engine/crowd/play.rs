//! One fight of a crowd.

use std::sync::Arc;

use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use super::exchanges::Exchange;
use crate::duel::{Action, ByPlace, BySide, Cause, Exchanges, Fight, Lost, Place, Side, View, Vital};
use crate::engine::budget::{Budget, Limit};
use crate::engine::roll::{End, Observer, RealTable, Vitals};
use crate::tactic::{Crowd, Player};

/// A crowd whose every choice is settled.
pub struct Game<R: Exchanges> {
    pub crowd: Crowd<R>,
    /// For each kind who plays adaptively, against each kind of foe.
    pub exchanges: FxHashMap<[u8; 2], Arc<Exchange<R::Duel>>>,
    pub budget: Budget,
}

/// Everyone's counters. One of these serves for fight after fight.
pub struct Ranks {
    pub bodies: ByPlace<Body>,
    /// How many of each team are up.
    pub standing: BySide<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Body {
    /// His health and his armour.
    vitals: [i32; 2],
    /// The health that he began with.
    pub start: i32,
    pub side: Side,
    is_down: bool,
}

impl Ranks {
    pub fn new<R: Fight<Place>>(crowd: &Crowd<R>) -> Ranks {
        Ranks { bodies: ByPlace::default(), standing: crowd.sizes }
    }
}

impl View<Place> for Ranks {
    fn counter(&mut self, seat: Place, vital: Vital) -> i32 {
        self.get(seat, vital)
    }
}

impl Vitals<Place> for Ranks {
    fn get(&self, seat: Place, vital: Vital) -> i32 {
        self.bodies[seat].vitals[vital as usize]
    }

    fn set(&mut self, seat: Place, vital: Vital, value: i32) {
        self.bodies[seat].vitals[vital as usize] = value;
    }

    fn fell(&mut self, seat: Place, cause: Cause) -> Result<(), Lost> {
        let Body { side, is_down, .. } = &mut self.bodies[seat];
        *is_down = true;
        self.standing[*side] -= 1;
        if self.standing[*side] == 0 { Err(Lost { loser: *side, cause }) } else { Ok(()) }
    }

    fn is_down(&self, seat: Place) -> bool {
        self.bodies[seat].is_down
    }
}

impl<R: Exchanges> Game<R> {
    /// Plays one fight, and leaves its end in `ranks`. `chose` hears of every choice.
    pub fn play<O: Observer<Place>>(
        &self,
        rng: &mut Xoshiro256PlusPlus,
        ranks: &mut Ranks,
        observer: &mut O,
        mut chose: impl FnMut(Place, Action),
    ) -> Result<End<Place>, Limit> {
        let Crowd { rules, sizes, max_rounds, .. } = &self.crowd;
        ranks.standing = *sizes;
        for seat in self.crowd.seats() {
            let vitals = self.crowd.roll_vitals(seat, rng);
            ranks.bodies[seat] = Body { vitals, start: vitals[0], side: self.crowd.side(seat), is_down: false };
        }
        let table = RealTable::new(rng, ranks, observer, *max_rounds);
        table.play((rules, self.crowd.seats().len()), &self.budget, |seat, state, table| {
            let pair = [seat, rules.foe(state)];
            let action = match self.crowd.player(pair) {
                Player::Scripted(script) => script.draw(pair, rules, state, table.vitals, table.rng),
                Player::Adaptive(_) => self.exchanges[&self.crowd.kinds(pair)].choose(pair, rules, state, table.vitals),
                Player::Optimal(_) => unreachable!("`prepare` refuses best play"),
            };
            chose(seat, action);
            action
        })
    }
}
