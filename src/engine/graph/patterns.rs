//! Rows that serve as patterns for others, whose nodes differ only in ways that the row could not tell: in bits of
//! their slates that it did not read, and in supplies that would have given it the same answers.

use std::hash::Hash;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::duel::{Rules, Usage};
use crate::engine::budget::{list_bytes, map_bytes};
use crate::engine::regime::Regime;

/// What has been taken out of a state to leave it blank.
#[derive(Clone, Copy)]
pub struct Filling {
    pub slates: u128,
    pub supplies: [i32; 2],
}

impl Filling {
    /// There is none if these rules keep neither slates nor supplies.
    pub fn take<R: Rules>(rules: &R, state: &mut R::State) -> Option<Filling> {
        let slates = rules.slates(state).map(|slates| slates.replace(0));
        let supplies = rules.supplies(state).map(|both| both.map(|it| std::mem::take(it).peek().into()));
        (slates.is_some() || supplies.is_some())
            .then(|| Filling { slates: slates.unwrap_or(0), supplies: supplies.unwrap_or_default() })
    }
}

/// A row, with the supplies at which it was listed.
#[derive(Clone, Copy)]
pub struct Pattern<Row> {
    pub row: Row,
    pub supplies: [i32; 2],
}

/// Patterns that read the same bits and hold for the same supplies, by the values of those bits.
#[derive(Clone)]
struct Family<Row> {
    read: u128,
    supplies: [RangeInclusive<i32>; 2],
    patterns: FxHashMap<u128, Pattern<Row>>,
}

#[derive(Clone)]
pub struct Patterns<State, Row> {
    /// By the blank state.
    families: FxHashMap<(State, Regime), Vec<Family<Row>>>,
    /// How many families there are, and how many patterns.
    counts: [usize; 2],
}

impl<State: Eq + Hash, Row: Copy> Patterns<State, Row> {
    pub fn new() -> Patterns<State, Row> {
        Patterns { families: FxHashMap::default(), counts: [0; 2] }
    }

    pub fn bytes(&self) -> u64 {
        map_bytes::<((State, Regime), Vec<Family<Row>>)>(self.families.len())
            + list_bytes::<[Family<Row>; 2]>(self.counts[0])
            + map_bytes::<(u128, Pattern<Row>)>(self.counts[1])
    }

    pub fn find(&self, blank: &(State, Regime), Filling { slates, supplies }: Filling) -> Option<Pattern<Row>> {
        let holds = |family: &&Family<Row>| (0..2).all(|side| family.supplies[side].contains(&supplies[side]));
        self.families
            .get(blank)?
            .iter()
            .filter(holds)
            .find_map(|family| family.patterns.get(&(slates & family.read)))
            .copied()
    }

    pub fn add(
        &mut self,
        blank: (State, Regime),
        Filling { slates, supplies }: Filling,
        Usage { read, leeway }: Usage,
        row: Row,
    ) {
        let range = |side: usize| {
            let [lower, higher] = leeway[side].map(i32::from);
            (supplies[side] - lower).max(i8::MIN.into())..=(supplies[side] + higher).min(i8::MAX.into())
        };
        let (families, ranges) = (self.families.entry(blank).or_default(), [0, 1].map(range));
        let at = families.iter().position(|it| it.read == read && it.supplies == ranges).unwrap_or(families.len());
        if at == families.len() {
            families.push(Family { read, supplies: ranges, patterns: FxHashMap::default() });
            self.counts[0] += 1;
        }
        self.counts[1] += usize::from(families[at].patterns.insert(slates & read, Pattern { row, supplies }).is_none());
    }
}
