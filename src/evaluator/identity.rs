//! What tells one matchup from another: how it plays, which dice it rolls, and how large it is.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::duel::{Rules, Side};
use crate::engine::seed_of;
use crate::scenario::Matchup;
use crate::systems::{with_crowd, with_duel};
use crate::tactic::Duel;

impl Matchup {
    /// The same for two matchups only if they play alike, whatever their names. It holds within one run of the program.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        match self.is_duel() {
            true => with_duel!(self.duel(), duel => duel.hash(&mut hasher)),
            false => with_crowd!(self.crowd_rules(), rules => self.crowd(rules).hash(&mut hasher)),
        }
        hasher.finish()
    }

    /// The seed of this matchup's duels. It goes by names and levels alone, so that nothing else in the scenario
    /// changes them, and an edited matchup rolls the same dice as before the edit.
    pub fn seed(&self, seed: u64) -> u64 {
        let [a, b] = &self.teams.0;
        seed_of(seed, &[&a.name, &a.stage().to_string(), &b.name, &b.stage().to_string()])
    }

    /// Whether it is a duel with few states: one between lists, with no armour, gauge or house rule.
    pub(super) fn is_plain(&self) -> bool {
        fn is_plain<R: Rules>(duel: &Duel<R>) -> bool {
            let is_bare = Side::BOTH.iter().all(|&side| duel.full_counters().armor(side) == 0);
            is_bare && R::GAUGE.is_none() && duel.rules.costliest_rule().is_none()
        }
        self.is_duel()
            && self.teams.0.iter().all(|team| team.is_scripted())
            && with_duel!(self.duel(), duel => is_plain(&duel))
    }

    /// Orders matchups by what they cost to solve: whether a side plays its best, then the cells of the grid. A
    /// crowd is larger than any duel.
    pub fn size(&self) -> (bool, u128) {
        if !self.is_duel() {
            return (self.has_optimal(), u128::MAX / 2 + self.seats() as u128);
        }
        let (is_best, counters) = with_duel!(self.duel(), duel => (duel.has_optimal(), duel.full_counters()));
        (is_best, counters.0.iter().map(|&counter| counter as u128 + 1).product())
    }
}
