//! Counts how duels end, in flat arrays that cost one increment each.

use crate::duel::{BySide, Cause, Rules, Side, Terms};
use crate::engine::roll::Finish;
use crate::stats::{Ending, Tally};
use crate::tactic::Duel;

/// The results are a draw, then A's win by each cause, then B's.
const RESULTS: usize = 1 + 2 * Cause::MOST;

pub struct Ledger {
    terms: &'static Terms,
    /// By who went first, whether it ended in the opening, and the result.
    endings: [[[u64; RESULTS]; 2]; 2],
    rounds: Vec<u64>,
    /// The duels, by how much less health this side ended with than he started with.
    lost: BySide<Vec<u64>>,
    /// This side's wins, by the health that he had left.
    left: BySide<Vec<u64>>,
}

impl Ledger {
    pub fn bytes<R: Rules>(duel: &Duel<R>) -> u64 {
        let healths: i32 = Side::BOTH.map(|side| duel.full_counters().health(side)).iter().sum();
        (2 * healths as u64 + u64::from(duel.max_rounds)) * size_of::<u64>() as u64
    }

    pub fn new<R: Rules>(duel: &Duel<R>) -> Ledger {
        let by_health = BySide::from_fn(|side| vec![0; duel.full_counters().health(side) as usize + 1]);
        let rounds = vec![0; duel.max_rounds as usize + 1];
        Ledger { terms: R::TERMS, endings: Default::default(), rounds, lost: by_health.clone(), left: by_health }
    }

    #[inline(always)]
    pub fn record(&mut self, duel: &Finish) {
        for side in Side::BOTH {
            self.lost[side][(duel.start[side] - duel.end[side]).max(0) as usize] += 1;
        }
        let mut result = 0;
        if let Some(lost) = duel.lost {
            let winner = lost.loser.foe();
            result = 1 + winner as usize * Cause::MOST + usize::from(lost.cause.0);
            self.rounds[duel.round as usize] += 1;
            self.left[winner][duel.end[winner] as usize] += 1;
        }
        self.endings[duel.first as usize][usize::from(duel.opening && result > 0)][result] += 1;
    }

    pub fn drain(&mut self, tally: &mut Tally<u128>) {
        for (first, by_opening) in Side::BOTH.into_iter().zip(&mut self.endings) {
            for (opening, results) in [false, true].into_iter().zip(by_opening) {
                for (result, count) in drained(results) {
                    let won = (result as usize).checked_sub(1);
                    let winner = won.map(|won| Side::BOTH[won / Cause::MOST]);
                    let cause = won.map(|won| self.terms.cause_name(Cause((won % Cause::MOST) as u8)));
                    tally.add_ending(Ending { first, winner, cause, opening }, count);
                }
            }
        }
        drained(&mut self.rounds).for_each(|(round, count)| tally.rounds.add(round, count));
        for side in Side::BOTH {
            let (dealt, left) = (drained(&mut self.lost[side.foe()]), drained(&mut self.left[side]));
            dealt.for_each(|(damage, count)| tally.fighters[side].damage_a_duel.add_coarse(damage, count));
            left.for_each(|(health, count)| tally.fighters[side].health_left.add_coarse(health, count));
        }
    }
}

/// Each index with its count, which it sets to 0.
pub fn drained(counts: &mut [u64]) -> impl Iterator<Item = (u32, u128)> {
    (0..).zip(counts).filter(|(_, count)| **count > 0).map(|(index, count)| (index, std::mem::take(count).into()))
}
