//! A defender's answers to an attack: when each is open to him, what it costs and what he must roll.

use super::attack::Attack;
use super::melee::{Melee, State};
use crate::duel::Side;
use crate::systems::d20::{Check, Naturals};

/// The lowest natural roll that disarms as a defence.
const COUNTER_DISARM: i32 = 19;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reaction {
    Parry,
    Dodge,
    Entangle,
    AutoDodge,
    AutoFlip,
    CounterDisarm,
    NoDefence,
    Roll,
    NoRoll,
}

pub const REACTIONS: [(&str, Reaction); 9] = [
    ("parry", Reaction::Parry),
    ("dodge", Reaction::Dodge),
    ("entangle", Reaction::Entangle),
    ("auto-dodge", Reaction::AutoDodge),
    ("auto-flip", Reaction::AutoFlip),
    ("counter-disarm", Reaction::CounterDisarm),
    ("no-defence", Reaction::NoDefence),
    ("roll", Reaction::Roll),
    ("no-roll", Reaction::NoRoll),
];

impl Reaction {
    pub fn needs_style(self) -> bool {
        matches!(self, Reaction::Entangle | Reaction::AutoDodge | Reaction::AutoFlip | Reaction::CounterDisarm)
    }
}

impl Melee {
    /// The attacks that it costs him.
    pub(super) fn reaction_cost(&self, side: Side, reaction: Reaction) -> i32 {
        match reaction {
            Reaction::Parry => (!self.fighters[side].trained).into(),
            Reaction::Dodge | Reaction::Entangle | Reaction::CounterDisarm => 1,
            Reaction::Roll => self.readings.roll_costs_attack.into(),
            Reaction::AutoDodge | Reaction::AutoFlip | Reaction::NoDefence | Reaction::NoRoll => 0,
        }
    }

    /// Whether this reaction can meet this attack, supposing that he can pay for it.
    pub(super) fn answers(&self, state: &State, attack: Attack, reaction: Reaction) -> bool {
        let (made, held) = (self.move_of(state, attack), state.stances[attack.by.foe()].is_held());
        match reaction {
            Reaction::Parry => !made.ranged,
            Reaction::Dodge | Reaction::AutoDodge => !held,
            Reaction::Entangle => !made.ranged && !held,
            Reaction::AutoFlip => !made.ranged && !made.twin && !held,
            Reaction::CounterDisarm => made.armed && !made.ranged && !held,
            Reaction::NoDefence => true,
            Reaction::Roll | Reaction::NoRoll => false,
        }
    }

    /// Whether only a natural 20 can stop this attack.
    pub(super) fn needs_twenty(&self, attack: Attack) -> bool {
        attack.natural == 20 && self.readings.only_20_stops_20
    }

    /// What the defender must roll; `None` where he declines.
    pub(super) fn check_of(&self, state: &State, attack: Attack, reaction: Reaction) -> Option<Check> {
        let (defender, stance) = (&self.fighters[attack.by.foe()], state.stances[attack.by.foe()]);
        let defence = |what, bonus| Check {
            what,
            bonus: stance.modifier(bonus),
            target: attack.total + i32::from(self.readings.attacker_wins_ties),
            naturals: match (self.needs_twenty(attack), self.readings.natural_20_defends) {
                (true, true) => Naturals::OnlyTwentyPasses,
                (true, false) => Naturals::OnlyTwentyMayPass,
                (false, true) => Naturals::TwentyPasses,
                (false, false) => Naturals::Nothing,
            },
        };
        Some(match reaction {
            Reaction::Parry => {
                let with = if stance.can_wield() { defender.parry_with_weapon } else { 0 };
                let against = self.move_of(state, attack).family.map_or(0, |family| defender.parry_against[family.0]);
                defence("parries", defender.parry + with + against)
            }
            Reaction::Dodge => defence("dodges", defender.dodge),
            Reaction::Entangle => {
                defence("entangles", if self.readings.entangle_has_bonus { defender.parry } else { 0 })
            }
            Reaction::AutoDodge => defence("dodges automatically", defender.auto_dodge),
            Reaction::AutoFlip => defence("flips the attacker", defender.parry),
            Reaction::CounterDisarm => Check { target: COUNTER_DISARM, ..defence("tries to disarm", 0) },
            Reaction::Roll => {
                Check { target: attack.total, naturals: Naturals::Nothing, ..defence("rolls with it", defender.roll) }
            }
            Reaction::NoDefence | Reaction::NoRoll => return None,
        })
    }
}
