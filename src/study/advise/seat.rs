//! One matchup, seen from the fighter who is advised.

use crate::duel::Side;
use crate::scenario::{Entrant, Matchup};
use crate::tactic::Tactic;

#[derive(Clone, Debug)]
pub struct Seat {
    pub matchup: Matchup,
    pub side: Side,
}

impl Seat {
    pub(super) fn entrant(&self) -> &Entrant {
        self.matchup.entrant(self.side)
    }

    pub(super) fn playing(&self, tactic: &Tactic) -> Matchup {
        self.matchup.with(self.side, self.entrant().playing("advised", tactic))
    }

    /// Best play without some actions, nor those that the scenario has taken from him.
    pub(super) fn playing_best(&self, without: &[String]) -> Matchup {
        self.playing(&Tactic::Optimal { without: without.to_vec() })
    }

    pub(super) fn score(&self, score_a: f64) -> f64 {
        if self.side == Side::A { score_a } else { 1.0 - score_a }
    }
}
