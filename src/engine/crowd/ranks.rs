//! The counters of everyone in a crowd.

use crate::duel::{ByPlace, BySide, Cause, Lost, Place, Side, View, Vital};
use crate::engine::roll::Vitals;

#[derive(Default)]
pub struct Ranks {
    pub bodies: ByPlace<Body>,
    /// How many of each team are up.
    pub standing: BySide<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Body {
    /// His health and his armour.
    pub vitals: [i32; 2],
    /// The health that he began with.
    pub start: i32,
    pub side: Side,
    pub kind: u8,
    pub is_down: bool,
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
