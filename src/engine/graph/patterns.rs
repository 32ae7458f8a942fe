//! Rows that serve as patterns for others, whose nodes differ only in ways that the row could not tell: in bits of
//! their slates that it did not read, in supplies that would have given it the same answers, and in counters that it
//! did not look at.

use std::hash::Hash;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::duel::{Rules, Usage};
use crate::engine::budget::{list_bytes, map_bytes};
use crate::engine::regime::Regime;

/// What has been taken out of a state to leave it blank, and the regime in which it is met.
#[derive(Clone, Copy)]
pub struct Filling {
    pub slates: u128,
    pub supplies: [i32; 2],
    pub regime: Regime,
}

impl Filling {
    /// There is none if these rules keep neither slates nor supplies.
    pub fn take<R: Rules>(rules: &R, state: &mut R::State, regime: Regime) -> Option<Filling> {
        let slates = rules.slates(state).map(|slates| slates.replace(0));
        let supplies = rules.supplies(state).map(|both| both.map(|it| std::mem::take(it).peek().into()));
        (slates.is_some() || supplies.is_some()).then(|| Filling {
            slates: slates.unwrap_or(0),
            supplies: supplies.unwrap_or_default(),
            regime,
        })
    }
}

/// Puts so much `more` into each of a state's supplies.
pub fn resupply<R: Rules>(rules: &R, state: &mut R::State, more: [i32; 2]) {
    rules.supplies(state).into_iter().flatten().zip(more).for_each(|(supply, more)| supply.add(more));
}

/// A row, with the supplies at which it was listed.
#[derive(Clone, Copy)]
pub struct Pattern<Row> {
    pub row: Row,
    pub supplies: [i32; 2],
}

impl<Row> Pattern<Row> {
    /// How much more each of these supplies is than its own.
    pub fn more_in(&self, filling: Filling) -> [i32; 2] {
        [0, 1].map(|side| filling.supplies[side] - self.supplies[side])
    }
}

/// Patterns that read the same bits and the same part of the regime, and hold for the same supplies.
#[derive(Clone)]
struct Family<Row> {
    read: u128,
    mask: Regime,
    supplies: [RangeInclusive<i32>; 2],
    /// By what they found there.
    patterns: FxHashMap<(u128, Regime), Pattern<Row>>,
}

impl<Row> Family<Row> {
    fn key(&self, filling: Filling) -> (u128, Regime) {
        (filling.slates & self.read, filling.regime.masked(self.mask))
    }
}

#[derive(Clone)]
pub struct Patterns<State, Row> {
    /// By the blank state.
    families: FxHashMap<State, Vec<Family<Row>>>,
    /// How many families there are, and how many patterns.
    counts: [usize; 2],
}

impl<State: Eq + Hash, Row: Copy> Patterns<State, Row> {
    pub fn new() -> Patterns<State, Row> {
        Patterns { families: FxHashMap::default(), counts: [0; 2] }
    }

    pub fn bytes(&self) -> u64 {
        map_bytes::<(State, Vec<Family<Row>>)>(self.families.len())
            + list_bytes::<[Family<Row>; 2]>(self.counts[0])
            + map_bytes::<((u128, Regime), Pattern<Row>)>(self.counts[1])
    }

    pub fn find(&self, blank: &State, filling: Filling) -> Option<Pattern<Row>> {
        let holds = |family: &&Family<Row>| (0..2).all(|side| family.supplies[side].contains(&filling.supplies[side]));
        let mut families = self.families.get(blank)?.iter().filter(holds);
        families.find_map(|family| family.patterns.get(&family.key(filling))).copied()
    }

    /// `mask` has the part of the regime that the row depends on.
    pub fn add(&mut self, blank: State, filling: Filling, (Usage { read, leeway }, mask): (Usage, Regime), row: Row) {
        let supplies = filling.supplies;
        let range = |side: usize| {
            let [lower, higher] = leeway[side].map(i32::from);
            (supplies[side] - lower).max(i8::MIN.into())..=(supplies[side] + higher).min(i8::MAX.into())
        };
        let (families, ranges) = (self.families.entry(blank).or_default(), [0, 1].map(range));
        let is_its = |family: &Family<Row>| (family.read, family.mask, &family.supplies) == (read, mask, &ranges);
        let at = families.iter().position(is_its).unwrap_or(families.len());
        if at == families.len() {
            families.push(Family { read, mask, supplies: ranges, patterns: FxHashMap::default() });
            self.counts[0] += 1;
        }
        let key = families[at].key(filling);
        self.counts[1] += usize::from(families[at].patterns.insert(key, Pattern { row, supplies }).is_none());
    }
}
