//! `hardest`: one entry of a tactic for all of a fighter's plain attacks, so that a list serves any style.

use super::fighter::Fighter;
use super::moves::Move;

/// How much more often a shot lands than a blow, which can be parried.
const UNPARRIED: f64 = 1.5;

impl Fighter {
    /// His ordinary moves but those he does `without`: the hardest first, down to one that is always legal.
    pub(super) fn hardest_moves(&self, without: &[String]) -> Vec<(&String, &Move)> {
        let moves = self.combatant.repertoire.iter().filter_map(|(name, choice)| Some((name, choice.as_move()?)));
        let usable = |made: &Move| made.is_ordinary() && made.cost <= self.combatant.attacks;
        let mut moves: Vec<_> = moves.filter(|(name, made)| usable(made) && !without.contains(name)).collect();
        let has_choice = matches!(&self.weapons[..], [main, other] if main.is_ranged() != other.is_ranged());
        let hardness = |made: &Move| made.hardness() * if has_choice && made.ranged { UNPARRIED } else { 1.0 };
        // Of two as hard, the cheaper wastes less on a foe who is nearly done.
        moves.sort_by(|x, y| hardness(y.1).total_cmp(&hardness(x.1)).then((x.1.cost, x.0).cmp(&(y.1.cost, y.0))));
        let last = moves.iter().position(|(_, made)| made.is_always_legal());
        moves.truncate(last.map_or(moves.len(), |last| last + 1));
        moves
    }
}

impl Move {
    /// Whether it is a plain way to do damage.
    pub(super) fn is_ordinary(&self) -> bool {
        let effects = self.effects;
        effects.special.is_none() && !effects.harmless && !effects.pulled && !effects.holds
    }

    /// A rule of thumb for what it is worth for each attack that it costs, against no foe in particular.
    fn hardness(&self) -> f64 {
        // Against an even foe about half of all attacks land. So a point to strike lands a tenth more of
        // them, and the attack that a knockdown takes is worth half a hit, and more for the turn.
        let aim = 1.1_f64.powi(self.strike.clamp(-100, 100));
        let knockdown = if self.effects.knockdown { 1.75 } else { 1.0 };
        let rolled_with = if self.blunt { 0.85 } else { 1.0 };
        self.mean_damage() * aim * knockdown * rolled_with / f64::from(self.cost.max(1))
    }
}
