//! The pilot of a crowd: some fights that show which exchanges come often enough for a table.
//!
//! It has a seed of its own, so the tables, and with them every sampled digit, depend on the matchup alone.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use super::directory::Key;
use super::listing::{Edge, Listing, Sample};
use super::play::{Fray, Game};
use super::tables::Tables;
use crate::duel::Exchanges;
use crate::engine::budget::{Limit, map_bytes};
use crate::engine::sample::alias::Handle;
use crate::tactic::Crowd;

/// The pilot takes this many steps, unless listing has taken this many ways first.
const STEPS: u32 = 100_000;
const WAYS: u64 = 500_000;
/// The visit at which it lists an exchange. A rarer one would not pay for that.
const LISTED_VISIT: u32 = 3;
/// At this visit, a debug build lists it again. If a setting leaves out something that matters, the two will differ.
const CHECKED_VISIT: u32 = 20;

/// The kinds of an exchange's two fighters, and its edges.
type Shape<Upshot> = ([u8; 2], Vec<Edge<Upshot>>);

struct Pilot<R: Exchanges> {
    tables: Tables<R>,
    listing: Listing,
    visits: FxHashMap<Key, u32>,
    /// Many settings differ in nothing that their exchange comes to read, and those share a table.
    shapes: FxHashMap<Shape<R::Upshot>, Handle>,
}

/// A crowd's tables, unless no exchange can have one.
pub fn tables<R: Exchanges>(game: &Game<R>) -> Result<Option<Tables<R>>, Limit> {
    let Some(tables) = Tables::new(&game.crowd, game.budget.lease()) else { return Ok(None) };
    let (listing, visits, shapes) = Default::default();
    let (mut taken, mut pilot) = (tables.taken(), Pilot { tables, listing, visits, shapes });
    let (mut fray, rng) = (Fray::new(), &mut Xoshiro256PlusPlus::seed_from_u64(0));
    game.begin(&mut fray, rng, &mut ());
    for _ in 0..STEPS {
        game.budget.running()?;
        if pilot.listing.ways > WAYS {
            break;
        } else if pilot.visit(&game.crowd, &fray) {
            pilot.tables.widen(&mut taken);
            let bytes = 2 * pilot.tables.size() + map_bytes::<(Key, u32)>(pilot.visits.len());
            pilot.tables.lease.cover_what_fits(bytes)?;
        }
        let played = pilot.tables.play(&game.crowd, &mut fray, rng, &mut taken);
        if game.go_on(&mut fray, played, (rng, &mut ()), &mut |_, _| {})?.is_some() {
            game.begin(&mut fray, rng, &mut ());
        }
    }
    let mut tables = pilot.tables;
    tables.journal = pilot.listing.into_journal();
    tables.lease.shrink_to(tables.size());
    Ok(Some(tables).filter(|_| !pilot.shapes.is_empty()))
}

impl<R: Exchanges> Pilot<R> {
    /// Counts a visit to the exchange that comes next, and says whether that has given it a table.
    fn visit(&mut self, crowd: &Crowd<R>, fray: &Fray<R>) -> bool {
        let Some((pair, key)) = self.tables.key(crowd, fray).filter(|it| self.tables.regimes(crowd, it.0).is_some())
        else {
            return false;
        };
        let sample =
            Sample { crowd, state: &fray.state, pair, vitals: pair.map(|seat| fray.ranks.bodies[seat].vitals) };
        let visit = *self.visits.entry(key).and_modify(|visits| *visits += 1).or_insert(1);
        if cfg!(debug_assertions)
            && visit == CHECKED_VISIT
            && let Some(table) = self.tables.handles.get(key)
        {
            let ways = self.listing.ways;
            let edges = self.listing.list(&sample, true).expect("the exchange could be listed before");
            assert!(self.tables.edges(table).take(edges.len()).eq(&edges), "a setting leaves something out");
            self.listing.ways = ways;
        }
        let Some(edges) = (visit == LISTED_VISIT).then(|| self.listing.list(&sample, false)).flatten() else {
            return false;
        };
        let shape = self.shapes.entry((crowd.kinds(pair), edges));
        let table = *shape.or_insert_with_key(|(_, edges)| self.tables.add(edges, pair));
        self.tables.handles.insert(key, table);
        true
    }
}
