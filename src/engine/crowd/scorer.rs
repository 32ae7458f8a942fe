//! Samples a crowd's fights. While one is under way, all is counted in arrays that were made before it.

use super::play::{Game, Ranks};
use crate::duel::{ActionKind, ByPlace, BySide, Exchanges, Harm, Mark, Place, Seat, Side, Vital};
use crate::engine::budget::{Lease, Limit};
use crate::engine::roll::{End, Observer, Vitals};
use crate::engine::sample::{Worker, block_rng, drained};
use crate::stats::{Ending, GAUGE_REACH, GAUGE_ROUNDS, MemberTally, Tally};

/// Blows are counted in this many bins, which is more than a tally keeps.
const BLOW_BINS: usize = 512;
const GAUGE_VALUES: usize = 2 * GAUGE_REACH as usize + 1;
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
    marked: BySide<[u64; 1 << u8::BITS]>,
    blows: BySide<Blows>,
    /// The health that each seat took from his foes.
    dealt: ByPlace<u64>,
    /// By round and by value, from the lowest. It is empty for a system without a gauge.
    gauge: Vec<[u64; GAUGE_VALUES]>,
}

/// Blows by their damage, in bins that widen as larger ones come.
struct Blows {
    bins: [u64; BLOW_BINS],
    /// A bin is 2 to this power wide.
    shift: u32,
    sum: u64,
}

impl Blows {
    fn add(&mut self, damage: u32) {
        while (damage >> self.shift) as usize >= BLOW_BINS {
            self.bins = std::array::from_fn(|bin| self.bins.iter().skip(2 * bin).take(2).sum());
            self.shift += 1;
        }
        self.bins[(damage >> self.shift) as usize] += 1;
        self.sum += u64::from(damage);
    }
}

impl Observer<Place> for Scorer {
    fn mark(&mut self, seat: Place, mark: Mark) {
        self.marked[self.sides[seat]][usize::from(mark.0)] += 1;
    }

    fn hurt(&mut self, by: Place, target: Place, harm: Harm, [before, after]: [i32; 2]) {
        if let Some(amount) = harm.amount() {
            self.blows[self.sides[target].foe()].add(amount as u32);
        }
        if harm.vital() == Vital::Health && self.sides[by] != self.sides[target] {
            self.dealt[by] += (before - after).max(0) as u64;
        }
    }

    fn end_round(&mut self, round: u32, gauge: i32, _: bool) {
        if let Some(values) = self.gauge.get_mut(round as usize - 1) {
            values[(gauge.clamp(-GAUGE_REACH, GAUGE_REACH) + GAUGE_REACH) as usize] += 1;
        }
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
            marked: BySide([[0; _]; 2]),
            blows: BySide::from_fn(|_| Blows { bins: [0; _], shift: 0, sum: 0 }),
            dealt: ByPlace::default(),
            gauge: vec![[0; _]; R::GAUGE.map_or(0, |_| GAUGE_ROUNDS)],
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
        for side in Side::BOTH {
            let (team, Blows { bins, shift, sum }) = (&mut tally.fighters[side], &mut scorer.blows[side]);
            drained(bins).for_each(|(bin, count)| team.damage_a_blow.add_coarse(bin << *shift, count));
            team.damage_a_blow.sum = (*sum).into();
            for (mark, count) in drained(&mut scorer.marked[side]) {
                team.add_mark(crowd.rules.mark_name(Mark(mark as u8)), count);
            }
        }
        for (round, values) in (1..).zip(&mut scorer.gauge) {
            drained(values).for_each(|(value, count)| tally.add_gauge(round, value as i32 - GAUGE_REACH, count));
        }
        self.whole.merge(&tally);
        Ok(())
    }

    fn take(&mut self) -> Tally<u128> {
        std::mem::take(&mut self.whole)
    }
}
