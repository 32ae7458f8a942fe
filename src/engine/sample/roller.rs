//! Samples by rolling every die: for matchups whose tables would not pay, and as a yardstick.

use super::blocks::{Worker, block_rng};
use super::incidents::Incidents;
use super::ledger::Ledger;
use crate::duel::{ActionKind, BySide, Harm, Incident, Rules, Side};
use crate::engine::budget::{Budget, Lease, Limit};
use crate::engine::game::Game;
use crate::engine::roll::{Observer, play};
use crate::stats::Tally;

pub struct Roller<'g, R: Rules> {
    game: &'g Game<R>,
    ledger: Ledger,
    /// How often each action was chosen.
    chosen: BySide<Vec<u64>>,
    /// The blocks that were played to their end.
    whole: Tally<u128>,
    _lease: Lease,
}

impl<'g, R: Rules> Roller<'g, R> {
    pub fn new(game: &'g Game<R>, budget: &Budget) -> Result<Roller<'g, R>, Limit> {
        let mut lease = budget.lease();
        lease.cover_what_fits(Ledger::bytes(&game.duel))?;
        let chosen = BySide::from_fn(|side| vec![0; game.duel.rules.actions(side).len()]);
        Ok(Roller { game, ledger: Ledger::new(&game.duel), chosen, whole: Tally::default(), _lease: lease })
    }
}

impl Observer for Incidents {
    #[inline]
    fn tally(&mut self, side: Side, incident: Incident) {
        Incidents::tally(self, side, incident, 1);
    }

    #[inline]
    fn hurt(&mut self, _: Side, target: Side, harm: Harm, _: [i32; 2]) {
        Incidents::hurt(self, target, harm, 1);
    }

    #[inline]
    fn end_round(&mut self, round: u32, gauge: i32, _: bool) {
        self.end_rounds(round, gauge, 1);
    }
}

impl<R: Rules> Worker for Roller<'_, R> {
    fn play(&mut self, seed: u64, block: u64, duels: u64) -> Result<(), Limit> {
        let mut rng = block_rng(seed, block);
        let mut tally = Tally::default();
        let mut incidents = Incidents::new(R::GAUGE.is_some());
        let played = (0..duels).try_for_each(|_| {
            let duel = play(self.game, &mut rng, &mut incidents, |side, state, counters, rng| {
                let action = self.game.draw(side, state, counters, rng);
                self.chosen[side][usize::from(action)] += 1;
                action
            })?;
            self.ledger.record(&duel);
            Ok(())
        });
        let rules = &self.game.duel.rules;
        incidents.drain(rules, &mut tally);
        for side in Side::BOTH {
            for (action, count) in rules.actions(side).iter().zip(&mut self.chosen[side]) {
                if action.kind != ActionKind::Decline {
                    tally.fighters[side].add_action(&action.name, std::mem::take(count).into());
                }
            }
        }
        self.ledger.drain(&mut tally);
        played.map(|()| self.whole.merge(&tally))
    }

    fn take(&mut self) -> Tally<u128> {
        std::mem::take(&mut self.whole)
    }
}
