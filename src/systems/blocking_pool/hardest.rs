//! `hardest`: one entry of a tactic for all of a fighter's moves, so that a list serves any move set.

use super::attack::{LEAST_DAMAGE, later_attack};
use super::fighter::Fighter;
use super::moves::Move;
use crate::dice::Dice;
use crate::systems::d20::Check;

/// What a point of drain is worth, as a share of a plain hit.
const DRAIN_WORTH: f64 = 0.25;
/// The share of his health that a foe is taken to have left when he is knocked out.
const KNOCKOUT_WORTH: f64 = 0.5;

impl Fighter {
    /// His moves but those he does `without`, the hardest first. One is left out if a harder one is legal
    /// whenever it is, at no more cost.
    pub(super) fn hardest_moves(&self, without: &[String]) -> Vec<String> {
        let mut moves: Vec<_> = self.moves().filter(|(name, _)| !without.contains(name)).collect();
        moves.sort_by(|x, y| self.hardness(y.1).total_cmp(&self.hardness(x.1)).then(x.0.cmp(y.0)));
        let is_outdone = |at: usize| {
            let made = moves[at].1;
            moves[..at].iter().any(|(_, harder)| harder.is_legal_with(made) && harder.cost() <= made.cost())
        };
        (0..moves.len()).filter(|&at| !is_outdone(at)).map(|at| moves[at].0.clone()).collect()
    }

    fn moves(&self) -> impl Iterator<Item = (&String, &Move)> {
        self.combatant.repertoire.iter().filter_map(|(name, choice)| Some((name, choice.as_move()?)))
    }

    /// What a move is worth in damage against a foe like himself, on an average roll and without rounding.
    fn hardness(&self, made: &Move) -> f64 {
        let (me, effects) = (&self.combatant, made.effects);
        let chance = |check: Check| f64::from(check.percent()) / 100.0;
        let mean = |dice: &Dice, bonus: i32| (dice.average() + f64::from(bonus)).max(LEAST_DAMAGE.into());
        let plain_hit = mean(&self.weapon.as_ref().unwrap_or(&self.hands).damage, me.strength);
        let damage = made.damage.as_ref().map_or(0.0, |[hit, _]| mean(&hit.dice, made.bonus(hit.rolls, false)));
        let falls = if effects.knockout { 1.0 - chance(me.fortitude_save(0, made.dc)) } else { 0.0 };
        // A counter saves him a blow, and a takedown opens the grappling moves that he has learnt.
        let gains_a_blow = effects.counter || (effects.takedown && self.has_learnt_grappling());
        let worth = damage * made.share()
            + falls * KNOCKOUT_WORTH * f64::from(me.health.mean())
            + plain_hit * (DRAIN_WORTH * f64::from(effects.drain) + f64::from(u8::from(gains_a_blow)));
        let hits = (0..me.attacks)
            .map(|made_before| chance(me.attack_roll(made.manners[0], later_attack(made_before).into(), me.defense)));
        worth * f64::from(effects.strikes) * hits.sum::<f64>()
    }

    fn has_learnt_grappling(&self) -> bool {
        self.moves().any(|(name, made)| made.effects.grapple && self.has_learnt(name))
    }
}
