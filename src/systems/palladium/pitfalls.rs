//! How a priority list goes wrong in Palladium, and the partner against whom it is tried.

use super::fighter::{Choice, Combatant, Fighter};
use super::gear::FAMILIES;
use super::lexicon::AS_DEFENCE;
use super::moves::{Effects, Move};
use super::reactions::{REACTIONS, Reaction};
use crate::dice::Dice;
use crate::systems::{HARDEST, MAX_BONUS, Pitfall, Pitfalls};
use crate::tactic::TacticEntry;

/// More than any fighter's bonuses add up to.
const OVERWHELMING: i32 = 1000 * MAX_BONUS;

impl Pitfalls for Fighter {
    fn stands_in(&self, later: &str, first: &str) -> bool {
        let (Some(Choice::Move(made)), Some(Choice::Move(other))) = (self.choice(first), self.choice(later)) else {
            return false;
        };
        let is_lesser = is_plain(other) && other.mean_damage() <= made.mean_damage();
        let nobody_lacks_it = ["punch", "pulled-punch"].contains(&first);
        !nobody_lacks_it && (is_lesser || (made.effects.special.is_some() && other.is_ordinary()))
    }

    fn pitfalls(&self, entries: &[TacticEntry], without: &[String]) -> Vec<Pitfall> {
        let allowed = Vec::from_iter(entries.iter().filter(|entry| !without.contains(&entry.name)).cloned());
        [self.undefended(&allowed), self.missed_kick(&allowed, without)].into_iter().flatten().collect()
    }
}

impl Fighter {
    /// A foe with a blow of each kind that changes what a defender may do. All but one are free, so that he can
    /// attack as often in a melee as any foe could.
    pub(super) fn sparring_partner(&self) -> Combatant {
        let mut partner =
            Combatant { attacks: 1, armed: true, trained: true, parry: OVERWHELMING, ..Combatant::default() };
        let effects = Effects::default();
        let plain = Move { dice: Dice::fixed(1), critical: 21, range: Some(1), blunt: true, ..Move::default() };
        let sure = Move { strike: OVERWHELMING, ..plain.clone() };
        let blows = [
            ("punch", Move { cost: 1, ..plain.clone() }),
            ("weapon", Move { armed: true, ..plain.clone() }),
            ("twin-strike", Move { armed: true, twin: true, ..plain.clone() }),
            ("shoot", Move { armed: true, ranged: true, ..plain }),
            ("trip", Move { effects: Effects { knockdown: true, ..effects }, ..sure.clone() }),
            ("disarm", Move { effects: Effects { disarms: true, ..effects }, ..sure }),
        ];
        for (name, blow) in blows {
            partner.learn(name, Choice::Move(blow));
        }
        for (name, reaction) in REACTIONS {
            if matches!(reaction, Reaction::Parry | Reaction::Entangle | Reaction::NoDefence | Reaction::NoRoll) {
                partner.learn(name, Choice::Reaction(reaction));
            }
        }
        partner
    }

    fn choice(&self, name: &str) -> Option<&Choice> {
        self.combatant.repertoire.named(name)
    }

    fn undefended(&self, entries: &[TacticEntry]) -> Option<Pitfall> {
        let defends = |entry: &TacticEntry| match self.choice(&entry.name) {
            Some(Choice::Reaction(reaction)) => !matches!(reaction, Reaction::Roll | Reaction::NoRoll),
            Some(Choice::Granted(granted)) => granted.window() == Some(AS_DEFENCE),
            _ => false,
        };
        (!entries.iter().any(defends)).then(|| Pitfall {
            kind: "no defence",
            message: "never defends, as his tactic lists no defence that he has: add `parry` or `dodge`, \
                      or `no-defence` if that is meant"
                .to_owned(),
        })
    }

    fn missed_kick(&self, entries: &[TacticEntry], without: &[String]) -> Option<Pitfall> {
        let is_kick = |name: &str| name.to_lowercase().contains("kick");
        let lacked = entries.iter().find(|entry| is_kick(&entry.name) && self.choice(&entry.name).is_none())?;
        let attacks_with = |entry: &TacticEntry| match self.choice(&entry.name) {
            Some(Choice::Move(made)) => entry.name != "punch" && made.is_ordinary() && !made.effects.jump,
            _ => entry.name == HARDEST,
        };
        if entries.iter().any(attacks_with) {
            return None;
        }
        let (other, _) = self.combatant.repertoire.iter().find(|(name, choice)| {
            let kicks = |made: &Move| is_kick(name) || made.family.is_some_and(|it| FAMILIES[it.0] == "kick");
            !without.contains(name)
                && choice.as_move().is_some_and(|made| kicks(made) && made.is_ordinary() && !made.effects.jump)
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

/// Whether the move does nothing but damage.
fn is_plain(made: &Move) -> bool {
    made.is_ordinary() && !made.effects.knockdown && !made.effects.disarms
}
