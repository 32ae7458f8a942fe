//! Fights of more than two. Their states are too many for a graph, but an exchange between two has few, and gets a table.

mod directory;
mod exchanges;
mod listing;
mod pilot;
mod play;
mod ranks;
mod scorer;
mod tables;

use std::any::Any;
use std::sync::Arc;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

pub use self::exchanges::KnownExchanges;
use self::play::{Fray, Game};
use self::scorer::Sampler;
use self::tables::Tables;
use super::budget::{Budget, Lease, Limit};
use super::narrate::{Narrator, Told, amount};
use super::once::Once;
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
    let game = Game { crowd, exchanges, budget: budget.beside(bytes) };
    Ok(Arc::new(Prepared { game, tables: Once::new(), bytes, _lease: lease }))
}

struct Prepared<R: Exchanges> {
    game: Game<R>,
    tables: Once<Option<Tables<R>>>,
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
        self.bytes + self.tables.get().and_then(Option::as_ref).map_or(0, Tables::bytes)
    }

    fn sampler_within(&self, _: u64) -> Result<Box<dyn Worker + '_>, Limit> {
        let tables = self.tables.get_or_make(|| pilot::tables(&self.game))?;
        Ok(Box::new(Sampler::new(&self.game, tables.as_ref())?))
    }

    fn roller(&self) -> Result<Box<dyn Worker + '_>, Limit> {
        Ok(Box::new(Sampler::new(&self.game, None)?))
    }

    fn solve(&self, _: Detail, _: bool) -> Result<Solved, Limit> {
        Err(Limit::Teams)
    }

    fn solving_work(&self) -> Result<Option<f64>, Limit> {
        Ok(None)
    }

    fn narrate(&self, names: &Names, seed: u64) -> Result<Told, Limit> {
        let crowd = &self.game.crowd;
        let (mut narrator, mut fray) = (Narrator::new(&crowd.rules, &names.seats), Fray::new());
        let name = |seat: Place| names.seats[seat.number()].clone();
        let of = |side: Side| crowd.seats().filter(move |&seat| crowd.side(seat) == side);
        for side in Side::BOTH.into_iter().filter(|&side| !of(side).map(name).eq([names.teams[side].clone()])) {
            narrator.lines.push(format!("{}: {}", names.teams[side], Vec::from_iter(of(side).map(name)).join(", ")));
        }
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        self.game.begin(&mut fray, rng, &mut narrator);
        let (end, ranks) = loop {
            self.game.budget.running()?;
            if let Some(end) = self.game.go_on(&mut fray, None, (rng, &mut narrator), &mut |_, _| {})? {
                break (end, fray.ranks);
            }
        };
        let standing = |side: Side| {
            let up = of(side).filter(|&seat| !ranks.is_down(seat));
            let left = |seat| amount(ranks.get(seat, Vital::Health), crowd.rules.unit(seat, Vital::Health));
            Vec::from_iter(up.map(|seat| format!("{} with {}", name(seat), left(seat))))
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
