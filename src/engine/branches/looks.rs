//! What a step has learnt of the counters.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::duel::{Counter, Counters, Look, Side, Threshold, View, Vital};

/// A threshold on the counters of a pair, as one on those of sides A and B.
pub fn as_seated(pair: [Side; 2], threshold: &Threshold) -> Threshold {
    let mut seated = Threshold { factors: [0; 4], ..*threshold };
    for counter in Counter::ALL {
        let real = Counter::of(pair[counter.side() as usize], counter.vital());
        seated.factors[real.index()] += threshold.factors[counter.index()];
    }
    seated
}

/// The looks that a listing made at the counters before its step, with their answers.
#[derive(Clone, Debug, Default)]
pub struct Seen(SmallVec<[(Look, i32); 2]>);

impl Seen {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether these counters give the same answers, and so the same ways.
    pub fn holds_at(&self, counters: &Counters) -> bool {
        self.0.iter().all(|(look, given)| answer(look, counters) == *given)
    }

    pub fn looks(&self) -> impl Iterator<Item = &Look> {
        self.0.iter().map(|(look, _)| look)
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn value(&mut self, counter: Counter, counters: &Counters) -> i32 {
        self.look(Look::Value(counter), counters)
    }

    pub(super) fn meets(&mut self, threshold: Threshold, counters: &Counters) -> bool {
        self.look(Look::Threshold(threshold), counters) == 1
    }

    fn look(&mut self, look: Look, counters: &Counters) -> i32 {
        if let Some(&(_, given)) = self.0.iter().find(|(other, _)| *other == look) {
            return given;
        }
        let given = answer(&look, counters);
        self.0.push((look, given));
        given
    }
}

/// Shows some counters to the rules or to a script, and notes what was asked of them.
pub struct Probe {
    counters: Counters,
    pub seen: Seen,
}

impl Probe {
    pub fn new(counters: Counters) -> Probe {
        Probe { counters, seen: Seen::default() }
    }
}

impl View for Probe {
    fn counter(&mut self, side: Side, vital: Vital) -> i32 {
        self.seen.value(Counter::of(side, vital), &self.counters)
    }

    fn meets(&mut self, pair: [Side; 2], threshold: &Threshold) -> bool {
        self.seen.meets(as_seated(pair, threshold), &self.counters)
    }
}

/// Like a [`Probe`], but it notes only which counters were `read`.
#[derive(Clone, Default)]
pub struct Glance {
    pub counters: Counters,
    pub read: [bool; 4],
}

impl Glance {
    pub fn note(&mut self, seen: &Seen) {
        for look in seen.looks() {
            match look {
                Look::Threshold(threshold) => (0..4).for_each(|at| self.read[at] |= threshold.factors[at] != 0),
                Look::Value(counter) => self.read[counter.index()] = true,
            }
        }
    }
}

impl View for Glance {
    fn counter(&mut self, side: Side, vital: Vital) -> i32 {
        self.read[Counter::of(side, vital).index()] = true;
        self.counters.counter(side, vital)
    }
}

pub fn answer(look: &Look, counters: &Counters) -> i32 {
    match look {
        Look::Threshold(threshold) => is_met(threshold, counters).into(),
        Look::Value(counter) => counters.0[counter.index()],
    }
}

fn is_met(threshold: &Threshold, counters: &Counters) -> bool {
    let terms = threshold.factors.iter().zip(counters.0).map(|(factor, counter)| factor * i64::from(counter));
    terms.fold(threshold.constant, i64::saturating_add) >= 0
}

/// The least and the most that each counter can be. It spares the ways whose answers contradict each other.
#[derive(Clone, Copy)]
pub struct Ranges {
    pub least: Counters,
    pub most: Counters,
}

impl Ranges {
    const LEAST: Counters = Counters([1, 1, 0, 0]);

    /// All that is known of two fighters who still stand.
    pub fn standing(full: Counters) -> Ranges {
        Ranges { least: Ranges::LEAST, most: full }
    }

    pub fn of(&self, counter: Counter) -> RangeInclusive<i32> {
        self.least.0[counter.index()]..=self.most.0[counter.index()]
    }

    pub fn fix(&mut self, counter: Counter, value: i32) {
        (self.least.0[counter.index()], self.most.0[counter.index()]) = (value, value);
    }

    pub fn forget(&mut self, counter: Counter, full: Counters) {
        let at = counter.index();
        (self.least.0[at], self.most.0[at]) = (Ranges::LEAST.0[at], full.0[at]);
    }

    /// Whether the threshold is met, if that is the same throughout.
    pub fn decide(&self, threshold: &Threshold) -> Option<bool> {
        let [worst, best] = [false, true].map(|best| {
            let end = |at: usize| if (threshold.factors[at] > 0) == best { self.most.0[at] } else { self.least.0[at] };
            is_met(threshold, &Counters(std::array::from_fn(end)))
        });
        (worst == best).then_some(best)
    }

    /// Whether the look has one answer throughout.
    pub fn settle(&self, look: &Look) -> bool {
        match look {
            Look::Threshold(threshold) => self.decide(threshold).is_some(),
            Look::Value(counter) => self.least.0[counter.index()] == self.most.0[counter.index()],
        }
    }

    /// Narrows a range by the answer to a threshold that was not decided, if it is on one counter alone.
    pub fn learn(&mut self, threshold: &Threshold, met: bool) {
        let mut counters = (0..4).filter(|&at| threshold.factors[at] != 0);
        let (Some(at), None) = (counters.next(), counters.next()) else { return };
        let (factor, constant) = (threshold.factors[at], threshold.constant);
        let (factor, constant) = if met { (factor, constant) } else { (-factor, -1 - constant) };
        if factor > 0 {
            self.least.0[at] = -constant.div_euclid(factor) as i32;
        } else {
            self.most.0[at] = constant.div_euclid(-factor) as i32;
        }
    }
}
