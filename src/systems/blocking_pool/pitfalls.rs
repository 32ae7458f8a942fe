//! Which of a fighter's actions crowd out which.

use super::fighter::{Choice, Fighter, Manoeuvre};
use crate::systems::{Pitfalls, Preempted};

impl Pitfalls for Fighter {
    fn preempts(&self, first: &str, later: &str) -> Option<Preempted> {
        let choice = |name| self.combatant.repertoire.named(name);
        let always = |holds: bool| holds.then_some(Preempted::Always);
        match (choice(first)?, choice(later)?) {
            (Choice::Move(made), Choice::Move(other)) => {
                let stands_in = self.has_learnt(first) && made.cost() == 0 && ["jab", "grip-limb"].contains(&later);
                always(made.is_legal_with(other) && !stands_in)
            }
            (Choice::Move(made), Choice::Manoeuvre(manoeuvre)) => match (made.effects, manoeuvre) {
                (effects, _) if effects.counter => None,
                (effects, Manoeuvre::Retreat) => always(effects.grapple),
                (effects, _) if effects.grapple => None,
                (_, Manoeuvre::Disengage) => always(true),
                (_, Manoeuvre::Stand) => Some(Preempted::Except("while apart")),
                (_, Manoeuvre::Observe | Manoeuvre::ToughItOut) => Some(Preempted::Except("in a grapple")),
                (_, Manoeuvre::PowerAttack) => Some(Preempted::Except("in a grapple or while apart")),
                _ => None,
            },
            (Choice::Manoeuvre(Manoeuvre::Pass), Choice::Move(_)) => always(true),
            (Choice::Manoeuvre(first), Choice::Manoeuvre(later)) => always(matches!(
                (first, later),
                (
                    Manoeuvre::Pass,
                    Manoeuvre::Observe | Manoeuvre::ToughItOut | Manoeuvre::Disengage | Manoeuvre::Retreat
                ) | (Manoeuvre::Rest, Manoeuvre::Close)
                    | (Manoeuvre::BounceBack, Manoeuvre::NoBounceBack)
                    | (Manoeuvre::NoBounceBack, Manoeuvre::BounceBack)
            )),
            (Choice::Manoeuvre(_), Choice::Move(_)) => None,
        }
    }
}
