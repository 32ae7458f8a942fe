//! A defender's answers to an attack: when each is open to him, what it costs and what he must roll.

use super::lexicon::Number;
use super::melee::Melee;
use super::state::{Attack, State};
use crate::duel::{Action, View};
use crate::house::{Housed, Scene};
use crate::systems::arena::Seating;
use crate::systems::d20::{Check, Naturals, Part, sum};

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

impl<S: Seating> Melee<S> {
    /// The attacks that it costs him.
    #[inline(always)]
    pub(super) fn reaction_cost(&self, seat: S, reaction: Reaction) -> i32 {
        match reaction {
            Reaction::Parry => (!self.fighters[seat].trained).into(),
            Reaction::Dodge | Reaction::Entangle | Reaction::CounterDisarm => 1,
            Reaction::Roll => self.readings.roll_costs_attack.into(),
            Reaction::AutoDodge | Reaction::AutoFlip | Reaction::NoDefence | Reaction::NoRoll => 0,
        }
    }

    /// Whether this reaction can meet this attack, supposing that he can pay for it.
    #[inline(always)]
    pub(super) fn answers(&self, state: &State<S>, attack: Attack<S>, reaction: Reaction) -> bool {
        let (made, held) = (self.move_of(state, attack), state.stances[attack.target].is_held());
        match reaction {
            Reaction::Parry => !made.ranged,
            Reaction::Dodge | Reaction::AutoDodge => !held,
            Reaction::Entangle => !made.ranged && !held && state.held_by(attack.target).all(|seat| seat == attack.by),
            Reaction::AutoFlip => !made.ranged && !made.twin && !held,
            Reaction::CounterDisarm => made.armed && !made.ranged && !held,
            Reaction::NoDefence => true,
            Reaction::Roll | Reaction::NoRoll => false,
        }
    }

    /// Whether only a natural 20 can stop this attack.
    #[inline]
    pub(super) fn needs_twenty(&self, attack: Attack<S>) -> bool {
        attack.natural == 20 && self.readings.only_20_stops_20
    }

    /// Whether he may roll with a blow that reaches his body.
    #[inline(always)]
    pub(super) fn can_roll_with(&self, state: &State<S>, attack: Attack<S>) -> bool {
        self.move_of(state, attack).blunt
            && (self.readings.roll_from_behind || !self.is_from_behind(state, [attack.by, attack.target]))
    }

    /// What the first of the scene's pair adds to a d20: his `own` bonus, and the modifiers of house rules.
    #[inline(always)]
    pub(super) fn bonus(
        &self,
        state: &State<S>,
        number: Number,
        own: i32,
        scene: &Scene<S>,
        view: &mut impl View<S>,
    ) -> i32 {
        state.stances[scene.pair[0]].modifier(|| own + self.modifier(state, number, scene, view))
    }

    /// What the defender must roll for a reaction, which is this `action` of his. It is `None` where he declines.
    #[inline(always)]
    pub(super) fn check_of(
        &self,
        state: &State<S>,
        attack: Attack<S>,
        reaction: Reaction,
        action: Action,
        view: &mut impl View<S>,
    ) -> Option<Check> {
        let (own, scene) = (sum(&self.parts_of(state, attack, reaction)), attack.scene().turned().choosing(action));
        let mut bonus = |number| self.bonus(state, number, own, &scene, view);
        let defence = |what, bonus| Check {
            what,
            bonus,
            target: attack.total + i32::from(self.readings.attacker_wins_ties),
            naturals: match (self.needs_twenty(attack), self.readings.natural_20_defends) {
                (true, true) => Naturals::OnlyTwentyPasses,
                (true, false) => Naturals::OnlyTwentyMayPass,
                (false, true) => Naturals::TwentyPasses,
                (false, false) => Naturals::Nothing,
            },
        };
        Some(match reaction {
            Reaction::Parry => defence("parries", bonus(Number::Parry)),
            Reaction::Dodge => defence("dodges", bonus(Number::Dodge)),
            Reaction::Entangle if self.readings.entangle_has_bonus => defence("entangles", bonus(Number::Parry)),
            Reaction::Entangle => defence("entangles", 0),
            Reaction::AutoDodge => defence("dodges automatically", bonus(Number::Dodge)),
            Reaction::AutoFlip => defence("flips the attacker", bonus(Number::Parry)),
            Reaction::CounterDisarm => Check { target: COUNTER_DISARM, ..defence("tries to disarm", 0) },
            Reaction::Roll => Naturals::Nothing.check("rolls with it", bonus(Number::Roll), attack.total),
            Reaction::NoDefence | Reaction::NoRoll => return None,
        })
    }

    /// The defender's own bonus to a reaction.
    #[inline(always)]
    pub(super) fn parts_of(&self, state: &State<S>, attack: Attack<S>, reaction: Reaction) -> [Part; 3] {
        let defender = &self.fighters[attack.target];
        let (with_prowess, mut with_weapon, mut trained) = (|bonus: i32| (bonus, defender.prowess), 0, 0);
        let (bonus, prowess) = match reaction {
            Reaction::Parry => {
                with_weapon = if state.stances[attack.target].can_wield() { defender.parry_with_weapon } else { 0 };
                trained = self.move_of(state, attack).family.map_or(0, |family| defender.parry_against[family.0]);
                with_prowess(defender.parry)
            }
            Reaction::Entangle if self.readings.entangle_has_bonus => with_prowess(defender.parry),
            Reaction::AutoFlip => with_prowess(defender.parry),
            Reaction::Dodge => with_prowess(defender.dodge),
            Reaction::AutoDodge => with_prowess(defender.auto_dodge),
            Reaction::Roll => (defender.roll, 0),
            Reaction::Entangle | Reaction::CounterDisarm | Reaction::NoDefence | Reaction::NoRoll => (0, 0),
        };
        [("training", bonus - prowess + trained), ("P.P.", prowess), ("weapon", with_weapon)]
    }
}
