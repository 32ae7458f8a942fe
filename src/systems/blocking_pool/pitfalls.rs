//! How a priority list goes wrong in the Blocking Pool, and the partner against whom it is tried.

use super::bout::Bout;
use super::fighter::{Choice, Combatant, Fighter, MANOEUVRES, Manoeuvre};
use super::moves::{Effects, Manner, Move};
use super::rulings::Readings;
use crate::duel::{BySide, Side};
use crate::systems::Pitfalls;
use crate::systems::pitfalls::SPARRING_ROUNDS;
use crate::tactic::Tactic;

impl Pitfalls for Fighter {
    fn stands_in(&self, later: &str, first: &str) -> bool {
        let is_free = matches!(self.combatant.repertoire.named(first), Some(Choice::Move(made)) if made.cost() == 0);
        is_free && self.has_learnt(first) && ["jab", "grip-limb"].contains(&later)
    }

    fn side_situations(&self) -> &'static [&'static str] {
        &["in a grapple", "while apart"]
    }
}

impl Fighter {
    /// Against a foe who can drain him, pay his own way behind, take him down, and come and go.
    pub(super) fn sparring_bout(&self) -> Bout<Side> {
        let mut partner = Combatant { attacks: 1, opportunities: 1, pool: self.combatant.pool, ..Combatant::default() };
        let mut learn = |name, cost, effects| {
            let manners = [Manner { lethal: true, cost, attack: 0 }; 2];
            let made = Move { manners, proficient: true, threat: 20, effects, ..Move::default() };
            partner.learn(name, Choice::Move(made));
        };
        let plain = Effects { strikes: 1, ..Effects::default() };
        learn("jab", 0, Effects { drain: 2, ..plain });
        learn("hook", 1, plain);
        learn("tackle", 0, Effects { takedown: true, ..plain });
        learn("grip-limb", 0, Effects { drain: 2, grapple: true, ..plain });
        learn("restrain-limb", 1, Effects { grapple: true, ..plain });
        for (name, manoeuvre) in MANOEUVRES {
            use Manoeuvre::{Close, Disengage, Pass, Rest, Retreat, Stand};
            if matches!(manoeuvre, Stand | Close | Disengage | Retreat | Rest | Pass) {
                partner.learn(name, Choice::Manoeuvre(manoeuvre));
            }
        }
        // A floor only takes positions away, and without one the rules bound the pools for us.
        let readings = Readings { floor: None, ..self.readings };
        let anything = Tactic::Optimal { without: Vec::new() };
        let seats = [&self.combatant, &partner].map(|combatant| (combatant, &anything, self.level));
        Bout::new(readings, &seats, BySide([1, 1]), SPARRING_ROUNDS)
    }
}
