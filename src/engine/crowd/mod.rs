//! Fights of more than two. Their states are too many for a graph, so every die is rolled.

mod exchanges;
mod play;
mod scorer;

use std::any::Any;
use std::sync::Arc;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

pub use self::exchanges::KnownExchanges;
use self::play::{Game, Ranks};
use self::scorer::Roller;
use super::budget::{Budget, Lease, Limit};
use super::narrate::{Narrator, Told};
use super::{Detail, Engines, Regret, Solved, Worker};
use crate::duel::{Exchanges, Names, Place, Seat, Side, Vital};
use crate::engine::roll::Vitals;
use crate::tactic::{Crowd, Duel, Player};

/// What one script counts for in the budget.
const SCRIPT_BYTES: u64 = 1000;

/// Settles a crowd's choices. Best play is refused. `duel_of` gives the [`Duel`] that two of its seats would fight.
pub fn prepare<R: Exchanges<Duel: 'static> + 'static>(
    crowd: Crowd<R>,
    duel_of: impl Fn([Place; 2]) -> Box<dyn Any>,
    known: &KnownExchanges,
    budget: &Budget,
) -> Result<Arc<dyn Engines>, Limit> {
    if crowd.pairs().any(|pair| matches!(crowd.player(pair), Player::Optimal(_))) {
        return Err(Limit::Teams);
    }
    let mut lease = budget.lease();
    lease.cover_what_fits(SCRIPT_BYTES * crowd.pairs().count() as u64)?;
    let (mut exchanges, mut bytes) = (FxHashMap::default(), lease.bytes());
    for pair in crowd.pairs().filter(|&pair| matches!(crowd.player(pair), Player::Adaptive(_))) {
        let duel: Box<Duel<R::Duel>> = duel_of(pair).downcast().expect("a scenario has one system");
        let exchange = known.get(*duel, &budget.beside(bytes))?;
        bytes += exchange.bytes();
        exchanges.insert(crowd.kinds(pair), exchange);
    }
    Ok(Arc::new(Prepared { game: Game { crowd, exchanges, budget: budget.beside(bytes) }, bytes, _lease: lease }))
}

struct Prepared<R: Exchanges> {
    game: Game<R>,
    /// With those of its exchanges.
    bytes: u64,
    _lease: Lease,
}

impl<R: Exchanges> Engines for Prepared<R> {
    fn value(&self) -> Option<f64> {
        None
    }

    fn has_policy(&self) -> bool {
        !self.game.exchanges.is_empty()
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn sampler_within(&self, _: u64) -> Result<Box<dyn Worker + '_>, Limit> {
        self.roller()
    }

    fn roller(&self) -> Result<Box<dyn Worker + '_>, Limit> {
        Ok(Box::new(Roller::new(&self.game)?))
    }

    fn solve(&self, _: Detail, _: bool) -> Result<Solved, Limit> {
        Err(Limit::Teams)
    }

    fn solving_work(&self) -> Result<Option<f64>, Limit> {
        Ok(None)
    }

    fn narrate(&self, names: &Names, seed: u64) -> Result<Told, Limit> {
        let crowd = &self.game.crowd;
        let (mut narrator, mut ranks) = (Narrator::new(&crowd.rules, &names.seats), Ranks::new(crowd));
        let name = |seat: Place| names.seats[seat.number()].clone();
        let of = |side: Side| crowd.seats().filter(move |&seat| crowd.side(seat) == side);
        for side in Side::BOTH.into_iter().filter(|&side| !of(side).map(name).eq([names.teams[side].clone()])) {
            narrator.lines.push(format!("{}: {}", names.teams[side], Vec::from_iter(of(side).map(name)).join(", ")));
        }
        let end = self.game.play(&mut Xoshiro256PlusPlus::seed_from_u64(seed), &mut ranks, &mut narrator, |_, _| {})?;
        let standing = |side: Side| {
            let up = of(side).filter(|&seat| !ranks.is_down(seat));
            Vec::from_iter(up.map(|seat| {
                format!(
                    "{} with {} {}",
                    name(seat),
                    ranks.get(seat, Vital::Health),
                    crowd.rules.unit(seat, Vital::Health)
                )
            }))
        };
        let winner = end.lost.map(|lost| lost.loser.foe());
        narrator.lines.push(match winner {
            Some(side) => format!("The win goes to {} in {} {}", names.teams[side], R::TERMS.round, end.round),
            None => format!("A draw: both sides still stand after {} {}", R::TERMS.round, end.round),
        });
        narrator.lines.push(format!("Left standing: {}", Side::BOTH.map(standing).concat().join(", ")));
        Ok(Told { lines: narrator.lines, winner })
    }

    fn regrets(&self, _: Side, _: &Player, _: u64, _: u64) -> Result<Vec<Regret>, Limit> {
        Err(Limit::Teams)
    }
}
