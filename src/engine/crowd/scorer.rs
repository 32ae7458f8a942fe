//! Samples a crowd's fights. While one is under way, all is counted in arrays that were made before it.

use super::play::{Game, Ranks};
use crate::duel::{ActionKind, ByPlace, BySide, Exchanges, Harm, Mark, Place, Seat, Side, Vital};
use crate::engine::budget::{Lease, Limit};
use crate::engine::roll::{End, Observer, Vitals};
use crate::engine::sample::{Marks, Worker, block_rng};
use crate::stats::{Ending, MemberTally, Tally};

/// What a worker counts for in the budget, with a fight's state and two tallies.
const WORKER_BYTES: u64 = 400_000;

pub struct Roller<'g, R: Exchanges> {
    game: &'g Game<R>,
    /// The blocks that were played to their end.
    whole: Tally<u128>,
    _lease: Lease,
}

/// What happens within the fights of one block.
struct Scorer {
    sides: ByPlace<Side>,
    marks: Marks,
    /// The health that each seat took from his foes.
    dealt: ByPlace<u64>,
}

impl Observer<Place> for Scorer {
    #[inline]
    fn mark(&mut self, seat: Place, mark: Mark) {
        self.marks.mark(self.sides[seat], mark);
    }

    #[inline]
    fn hurt(&mut self, by: Place, target: Place, harm: Harm, [before, after]: [i32; 2]) {
        self.marks.hurt(self.sides[target], harm);
        if harm.vital() == Vital::Health && self.sides[by] != self.sides[target] {
            self.dealt[by] += (before - after).max(0) as u64;
        }
    }

    #[inline]
    fn end_round(&mut self, round: u32, gauge: i32, _: bool) {
        self.marks.end_round(round, gauge);
    }
}

impl<'g, R: Exchanges> Roller<'g, R> {
    pub fn new(game: &'g Game<R>) -> Result<Roller<'g, R>, Limit> {
        let mut lease = game.budget.lease();
        lease.cover_what_fits(WORKER_BYTES)?;
        Ok(Roller { game, whole: Tally::default(), _lease: lease })
    }

    /// `members` are by seat.
    fn record(&self, end: &End<Place>, ranks: &Ranks, members: &mut [MemberTally<u128>], tally: &mut Tally<u128>) {
        let (mut lost, mut left) = (BySide([0; 2]), BySide([0; 2]));
        for (seat, member) in self.game.crowd.seats().zip(members) {
            let (body, health, is_down) = (ranks.bodies[seat], ranks.get(seat, Vital::Health), ranks.is_down(seat));
            // Healing may have left him with more than he rolled.
            let taken = (body.start - health).max(0) as u32;
            member.down += u128::from(is_down);
            member.damage_taken += u128::from(taken);
            lost[body.side] += taken;
            left[body.side] += if is_down { 0 } else { health as u32 };
        }
        let winner = end.lost.map(|lost| lost.loser.foe());
        let cause = end.lost.map(|lost| R::TERMS.cause_name(lost.cause));
        tally.add_ending(Ending { first: ranks.bodies[end.first].side, winner, cause, opening: end.opening }, 1);
        if let Some(winner) = winner {
            tally.rounds.add(end.round, 1);
            tally.fighters[winner].health_left.add_coarse(left[winner], 1);
        }
        for side in Side::BOTH {
            tally.fighters[side].damage_a_duel.add_coarse(lost[side.foe()], 1);
            tally.teams.get_or_insert_default()[side].standing.add(ranks.standing[side] as u32, 1);
        }
    }
}

impl<R: Exchanges> Worker for Roller<'_, R> {
    fn play(&mut self, seed: u64, block: u64, duels: u64) -> Result<(), Limit> {
        let (crowd, mut rng, mut tally) = (&self.game.crowd, block_rng(seed, block), Tally::default());
        let mut scorer = Scorer {
            sides: ByPlace(std::array::from_fn(|seat| crowd.side(Place::numbered(seat)))),
            marks: Marks::new(R::GAUGE.is_some()),
            dealt: ByPlace::default(),
        };
        let mut chosen: Vec<Vec<u64>> = crowd.seats().map(|seat| vec![0; crowd.rules.actions(seat).len()]).collect();
        let (mut ranks, mut members) = (Ranks::new(crowd), vec![MemberTally::default(); chosen.len()]);
        for _ in 0..duels {
            let chose = |seat: Place, action| chosen[seat.number()][usize::from(action)] += 1;
            let end = self.game.play(&mut rng, &mut ranks, &mut scorer, chose)?;
            self.record(&end, &ranks, &mut members, &mut tally);
        }

        for ((seat, member), chosen) in crowd.seats().zip(members).zip(chosen) {
            let side = crowd.side(seat);
            let member = MemberTally { damage_dealt: scorer.dealt[seat].into(), ..member };
            tally.teams.get_or_insert_default()[side].members.push(member);
            let actions = crowd.rules.actions(seat).iter().zip(chosen).filter(|it| it.0.kind != ActionKind::Decline);
            actions.for_each(|(action, count)| tally.fighters[side].add_action(&action.name, count.into()));
        }
        scorer.marks.drain(&crowd.rules, &mut tally);
        self.whole.merge(&tally);
        Ok(())
    }

    fn take(&mut self) -> Tally<u128> {
        std::mem::take(&mut self.whole)
    }
}
