//! Adaptive play in a crowd: a fighter plays each exchange as he would a duel with that foe.

use std::any::Any;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, Weak};

use crate::duel::{Action, Counter, Counters, Exchanges, Place, Rules, View};
use crate::engine::adaptive::Adaptive;
use crate::engine::budget::{Budget, Lease, Limit};
use crate::engine::lock::lock;
use crate::tactic::Duel;

/// How one fighter, as side A, plays a duel with one foe.
pub struct Exchange<D: Rules> {
    duel: Duel<D>,
    play: Adaptive<D>,
    lease: Lease,
}

/// The exchanges that some crowd still holds, by their duels' fingerprints. Crowds that differ only in their numbers
/// share them all.
#[derive(Default)]
pub struct KnownExchanges(Mutex<HashMap<u64, Weak<dyn Any + Send + Sync>>>);

impl KnownExchanges {
    pub(super) fn get<D: Rules + 'static>(&self, duel: Duel<D>, budget: &Budget) -> Result<Arc<Exchange<D>>, Limit> {
        let mut hasher = DefaultHasher::new();
        duel.hash(&mut hasher);
        let (key, known) = (hasher.finish(), || lock(&self.0));
        if let Some(exchange) = known().get(&key).and_then(Weak::upgrade).and_then(|it| it.downcast().ok()) {
            return Ok(exchange);
        }
        let mut lease = budget.lease();
        let exchange = Arc::new(Exchange { play: Adaptive::solve(&duel, &mut lease)?, duel, lease });
        let mut known = known();
        known.retain(|_, other| other.strong_count() > 0);
        known.insert(key, Arc::<Exchange<D>>::downgrade(&exchange));
        Ok(exchange)
    }
}

impl<D: Rules> Exchange<D> {
    pub fn bytes(&self) -> u64 {
        self.lease.bytes()
    }

    /// The choice of the first of the `pair`. What the duel would allow and the crowd does not gives way to the next best.
    #[inline(never)]
    pub fn choose<R: Exchanges<Duel = D>>(
        &self,
        pair: [Place; 2],
        rules: &R,
        state: &R::State,
        view: &mut impl View<Place>,
    ) -> Action {
        let alone = rules.exchange(state, pair, &self.duel.rules);
        let counters = Counters(Counter::ALL.map(|it| view.counter(pair[it.side() as usize], it.vital())));
        let best = self.play.choose(&self.duel, &alone, &counters);
        if rules.is_legal(state, best, view) {
            return best;
        }
        let options = self.play.options(&self.duel, &alone, &counters);
        let legal = options.into_iter().rev().filter(|&(action, _)| rules.is_legal(state, action, view));
        legal.max_by(|x, y| x.1.total_cmp(&y.1)).map_or_else(|| rules.fallback(state), |(action, _)| action)
    }
}
