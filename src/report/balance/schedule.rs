//! Who met whom at which level: the shape of a result, which decides what a score can be compared with.

use std::collections::{BTreeMap, BTreeSet};

use crate::duel::{Sheet, Side};
use crate::report::chart::Colour;
use crate::report::number;
use crate::stats::FighterTally;
use crate::study::results::{MatchupResult, Results};

/// Past this many fighters a matrix is unreadable, and cycles run into the hundreds of thousands.
pub const LARGEST_MATRIX: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Everyone meets everyone.
    RoundRobin,
    /// Everyone meets this one fighter, and nobody else.
    Yardstick(usize),
    /// Any other list of matchups, mirror matches alone included.
    Listed,
}

/// Fighters are known by their place in `names`.
pub struct Schedule<'a> {
    pub results: &'a Results,
    pub names: Vec<&'a str>,
    /// The scenario's levels, rising. Where nobody's level varies there is one stage: the common level, or 0.
    pub stages: Vec<i32>,
    /// Each pair once, in the scenario's order.
    pub pairs: Vec<(usize, usize)>,
    pub shape: Shape,
    pub entries: Vec<Entry<'a>>,
}

/// One fighter's part in a matchup. A matchup of two fixed levels has entries at every stage,
/// and a mirror match has one only.
pub struct Entry<'a> {
    /// The matchup's place in the result.
    pub number: usize,
    pub matchup: &'a MatchupResult,
    pub side: Side,
    pub fighter: usize,
    pub foe: usize,
    pub stage: i32,
}

impl Entry<'_> {
    pub fn level(&self, side: Side) -> i32 {
        if side == Side::A { self.matchup.level_a } else { self.matchup.level_b }
    }

    pub fn tally(&self) -> &FighterTally<f64> {
        &self.matchup.tally.fighters[self.side]
    }
}

impl<'a> Schedule<'a> {
    pub fn new(results: &'a Results) -> Schedule<'a> {
        let mut levels: BTreeMap<&str, BTreeSet<i32>> = BTreeMap::new();
        for matchup in &results.matchups {
            levels.entry(&matchup.a).or_default().insert(matchup.level_a);
            levels.entry(&matchup.b).or_default().insert(matchup.level_b);
        }
        let mut names: Vec<&str> = levels.keys().copied().collect();
        names.sort_by_cached_key(|name| results.fighters.iter().position(|sheet| sheet.name == *name));
        let numbers: BTreeMap<&str, usize> = names.iter().copied().zip(0..).collect();
        let mut stages: BTreeSet<i32> = levels.values().filter(|own| own.len() > 1).flatten().copied().collect();
        if stages.is_empty() {
            let all: BTreeSet<i32> = levels.values().flatten().copied().collect();
            stages = if all.len() == 1 { all } else { BTreeSet::from([0]) };
        }

        let (mut pairs, mut entries) = (Vec::new(), Vec::new());
        let (mut met, mut played) = (BTreeSet::new(), BTreeSet::new());
        for (number, matchup) in results.matchups.iter().enumerate() {
            let (a, b) = (numbers[&*matchup.a], numbers[&*matchup.b]);
            if met.insert((a.min(b), a.max(b))) {
                pairs.push((a, b));
            }
            let sides = [(&matchup.a, matchup.level_a), (&matchup.b, matchup.level_b)];
            let own_stage = sides.into_iter().find(|(name, _)| levels[name.as_str()].len() > 1).map(|(_, level)| level);
            for &stage in stages.iter().filter(|&&stage| own_stage.is_none_or(|own| own == stage)) {
                for (side, fighter, foe) in [(Side::A, a, b), (Side::B, b, a)] {
                    if played.insert((fighter, foe, stage)) {
                        entries.push(Entry { number, matchup, side, fighter, foe, stage });
                    }
                }
            }
        }
        let shape = shape(names.len(), &pairs);
        Schedule { results, names, stages: stages.into_iter().collect(), pairs, shape, entries }
    }

    pub fn has_levels(&self) -> bool {
        self.stages.len() > 1
    }

    /// Whether three or more fighters all meet, and are few enough to be compared pair by pair.
    pub fn has_matrix(&self) -> bool {
        self.shape == Shape::RoundRobin && (3..=LARGEST_MATRIX).contains(&self.names.len())
    }

    /// The stage shown by charts that would blur if levels were pooled.
    pub fn middle_stage(&self) -> i32 {
        self.stages[(self.stages.len() - 1) / 2]
    }

    /// The first, middle and last stages.
    pub fn landmarks(&self) -> Vec<i32> {
        let mut stages = vec![self.stages[0], self.middle_stage(), self.stages[self.stages.len() - 1]];
        stages.dedup();
        stages
    }

    /// " at levels 7 to 9", " at every level", or nothing where there is but one.
    pub fn at(&self, stages: &[i32]) -> String {
        match stages.len() {
            _ if !self.has_levels() => String::new(),
            count if count == self.stages.len() => " at every level".to_owned(),
            _ => format!(" at {}", number::levels(stages)),
        }
    }

    pub fn number(&self, name: &str) -> usize {
        self.names.iter().position(|other| *other == name).expect("frames hold the schedule's names")
    }

    pub fn colour(&self, name: &str) -> Colour {
        Colour::nth(self.number(name))
    }

    pub fn sheets(&self, fighter: usize) -> impl Iterator<Item = &'a Sheet> {
        let name = self.names[fighter];
        self.results.fighters.iter().filter(move |sheet| sheet.name == name)
    }
}

fn shape(fighters: usize, pairs: &[(usize, usize)]) -> Shape {
    let duels: Vec<_> = pairs.iter().filter(|(a, b)| a != b).collect();
    let is_hub = |&fighter: &usize| duels.iter().all(|&&(a, b)| a == fighter || b == fighter);
    match duels.len() {
        0 => Shape::Listed,
        count if count == fighters * (fighters - 1) / 2 => Shape::RoundRobin,
        count if count == fighters - 1 => (0..fighters).find(is_hub).map_or(Shape::Listed, Shape::Yardstick),
        _ => Shape::Listed,
    }
}
