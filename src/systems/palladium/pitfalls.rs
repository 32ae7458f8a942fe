//! Which of a fighter's actions crowd out which, and what a whole list can leave him without.

use super::fighter::{Choice, Fighter};
use super::gear::FAMILIES;
use super::moves::Move;
use super::reactions::Reaction;
use crate::systems::{HARDEST, Pitfall, Pitfalls, Preempted};
use crate::tactic::Entry;

impl Pitfalls for Fighter {
    fn preempts(&self, first: &str, later: &str) -> Option<Preempted> {
        let always = match (self.choice(first)?, self.choice(later)?) {
            (Choice::Move(made), Choice::Move(other)) => {
                let is_common = ["punch", "pulled-punch"].contains(&first);
                let is_lesser = is_plain(other) && other.mean_damage() <= made.mean_damage();
                let stands_in = !is_common && (is_lesser || (made.effects.special.is_some() && other.is_ordinary()));
                let is_open = made.cost <= other.cost
                    && made.range.is_some()
                    && !made.effects.disarms
                    && (!made.effects.free_hands || other.effects.free_hands)
                    && (!made.armed || other.armed);
                is_open && !stands_in
            }
            (Choice::Reaction(first), Choice::Reaction(later)) => match (first, later) {
                (Reaction::Parry, Reaction::Entangle | Reaction::CounterDisarm) => true,
                (Reaction::Parry, Reaction::AutoFlip) => self.combatant.trained,
                (Reaction::Dodge, Reaction::Entangle | Reaction::CounterDisarm) => true,
                (Reaction::NoDefence, later) => !matches!(later, Reaction::Roll | Reaction::NoRoll),
                (Reaction::NoRoll, Reaction::Roll) => true,
                _ => false,
            },
            _ => false,
        };
        always.then_some(Preempted::Always)
    }

    fn pitfalls(&self, entries: &[Entry]) -> Vec<Pitfall> {
        [self.undefended(entries), self.missed_kick(entries)].into_iter().flatten().collect()
    }
}

impl Fighter {
    fn choice(&self, name: &str) -> Option<&Choice> {
        self.combatant.repertoire.named(name)
    }

    fn undefended(&self, entries: &[Entry]) -> Option<Pitfall> {
        let defends = |entry: &Entry| match self.choice(&entry.name) {
            Some(Choice::Reaction(reaction)) => !matches!(reaction, Reaction::Roll | Reaction::NoRoll),
            _ => false,
        };
        (!entries.iter().any(defends)).then(|| Pitfall {
            kind: "no defence",
            message: "never defends, as his tactic lists no defence that he has: add `parry` or `dodge`, \
                      or `no-defence` if that is meant"
                .to_owned(),
        })
    }

    fn missed_kick(&self, entries: &[Entry]) -> Option<Pitfall> {
        let is_kick = |name: &str| name.to_lowercase().contains("kick");
        let lacked = entries.iter().find(|entry| is_kick(&entry.name) && self.choice(&entry.name).is_none())?;
        let attacks_with = |entry: &Entry| match self.choice(&entry.name) {
            Some(Choice::Move(made)) => entry.name != "punch" && made.is_ordinary() && !made.effects.jump,
            _ => entry.name == HARDEST,
        };
        if entries.iter().any(attacks_with) {
            return None;
        }
        let (other, _) = self.combatant.repertoire.iter().find(|(name, choice)| {
            let kicks = |made: &Move| is_kick(name) || made.family.is_some_and(|it| FAMILIES[it.0] == "kick");
            choice.as_move().is_some_and(|made| kicks(made) && made.is_ordinary() && !made.effects.jump)
        })?;
        let lacked = &lacked.name;
        Some(Pitfall {
            kind: "missed kick",
            message: format!(
                "lacks `{lacked}` and falls back to punching, though he has `{other}`: list `{other}` after it, \
                 or use `hardest`"
            ),
        })
    }
}

/// Nothing but damage.
fn is_plain(made: &Move) -> bool {
    made.is_ordinary() && !made.effects.knockdown && !made.effects.disarms
}
