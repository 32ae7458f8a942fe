//! Samples a crowd's fights. While one is under way, all is counted in arrays that were made before it.

use super::play::{Fray, Game};
use super::ranks::Ranks;
use super::tables::Tables;
use crate::duel::{ActionKind, ByPlace, BySide, Exchanges, Harm, Incident, Place, Seat, Side, Vital};
use crate::engine::branches::Event;
use crate::engine::budget::{Lease, Limit};
use crate::engine::roll::{End, Observer, Vitals};
use crate::engine::sample::{Incidents, Worker, block_rng};
use crate::stats::{Ending, MemberTally, Tally};

/// What a worker counts for in the budget, with a fight's state and two tallies.
const WORKER_BYTES: u64 = 400_000;

pub struct Sampler<'g, R: Exchanges> {
    game: &'g Game<R>,
    /// Without them, it rolls every die.
    tables: Option<&'g Tables<R>>,
    /// The blocks that were played to their end.
    whole: Tally<u128>,
    _lease: Lease,
}

/// What happens within the fights of one block.
struct Scorer {
    sides: ByPlace<Side>,
    incidents: Incidents,
    /// The health that each seat took from his foes.
    dealt: ByPlace<u64>,
}

impl Observer<Place> for Scorer {
    #[inline]
    fn tally(&mut self, seat: Place, incident: Incident) {
        self.incidents.tally(self.sides[seat], incident, 1);
    }

    #[inline]
    fn hurt(&mut self, by: Place, target: Place, harm: Harm, [before, after]: [i32; 2]) {
        self.incidents.hurt(self.sides[target], harm, 1);
        if harm.vital() == Vital::Health && self.sides[by] != self.sides[target] {
            self.dealt[by] += (before - after).max(0) as u64;
        }
    }

    #[inline]
    fn end_round(&mut self, round: u32, gauge: i32, _: bool) {
        self.incidents.end_rounds(round, gauge, 1);
    }
}

impl<'g, R: Exchanges> Sampler<'g, R> {
    pub fn new(game: &'g Game<R>, tables: Option<&'g Tables<R>>) -> Result<Sampler<'g, R>, Limit> {
        let mut lease = game.budget.beside(tables.map_or(0, Tables::bytes)).lease();
        lease.cover_what_fits(WORKER_BYTES)?;
        Ok(Sampler { game, tables, whole: Tally::default(), _lease: lease })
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

impl<R: Exchanges> Worker for Sampler<'_, R> {
    fn play(&mut self, seed: u64, block: u64, duels: u64) -> Result<(), Limit> {
        let (crowd, mut rng, mut tally) = (&self.game.crowd, block_rng(seed, block), Tally::default());
        let mut scorer = Scorer {
            sides: ByPlace(std::array::from_fn(|seat| crowd.side(Place::numbered(seat)))),
            incidents: Incidents::new(R::GAUGE.is_some()),
            dealt: ByPlace::default(),
        };
        let mut chosen: Vec<Vec<u64>> = crowd.seats().map(|seat| vec![0; crowd.rules.actions(seat).len()]).collect();
        let mut members = vec![MemberTally::default(); chosen.len()];
        let mut chose = |seat: Place, action| chosen[seat.number()][usize::from(action)] += 1;
        let (mut fray, mut tabled) = (Fray::new(), self.tables.map(|tables| (tables, tables.taken())));
        for _ in 0..duels {
            self.game.begin(&mut fray, &mut rng, &mut scorer);
            let end = loop {
                self.game.budget.running()?;
                let played = tabled.as_mut().and_then(|(tables, taken)| tables.play(crowd, &mut fray, &mut rng, taken));
                if let Some(end) = self.game.go_on(&mut fray, played, (&mut rng, &mut scorer), &mut chose)? {
                    break end;
                }
            };
            self.record(&end, &fray.ranks, &mut members, &mut tally);
        }
        if let Some((tables, taken)) = &tabled {
            crowd.seats().for_each(|seat| scorer.dealt[seat] += taken.dealt[seat]);
            for (pair, harm, events, count) in tables.read(taken) {
                let team = |side: Side| crowd.side(pair[side as usize]);
                harm.into_iter().for_each(|(target, harm)| scorer.incidents.hurt(team(target), harm, count));
                events.for_each(|event| match event {
                    Event::Incident(side, incident) => scorer.incidents.tally(team(side), incident, count),
                    Event::Chose(side, action) => chosen[pair[side as usize].number()][usize::from(action)] += count,
                });
            }
        }

        for ((seat, member), chosen) in crowd.seats().zip(members).zip(chosen) {
            let side = crowd.side(seat);
            let member = MemberTally { damage_dealt: scorer.dealt[seat].into(), ..member };
            tally.teams.get_or_insert_default()[side].members.push(member);
            let actions = crowd.rules.actions(seat).iter().zip(chosen).filter(|it| it.0.kind != ActionKind::Decline);
            actions.for_each(|(action, count)| tally.fighters[side].add_action(&action.name, count.into()));
        }
        scorer.incidents.drain(&crowd.rules, &mut tally);
        self.whole.merge(&tally);
        Ok(())
    }

    fn take(&mut self) -> Tally<u128> {
        std::mem::take(&mut self.whole)
    }
}
