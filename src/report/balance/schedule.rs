//! Who met whom at which level, which decides what a score can be compared with.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use crate::duel::{Sheet, Side};
use crate::report::chart::Colour;
use crate::report::{number, words};
use crate::stats::FighterTally;
use crate::study::results::{MatchupResult, Results};
use crate::study::spread::middle;

/// Past this many fighters a matrix is unreadable, and cycles run into the hundreds of thousands.
pub const LARGEST_MATRIX: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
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
    pub format: Format,
    pub appearances: Vec<Appearance<'a>>,
}

/// One fighter's part in a matchup. A matchup of two fixed levels has appearances at every stage,
/// and a mirror match has one only.
pub struct Appearance<'a> {
    /// The matchup's place in the result.
    pub number: usize,
    pub matchup: &'a MatchupResult,
    pub side: Side,
    pub fighter: usize,
    pub foe: usize,
    pub stage: i32,
}

impl Appearance<'_> {
    /// Whichever of the two goes with his side.
    pub fn seen<T>(&self, as_a: T, as_b: T) -> T {
        if self.side == Side::A { as_a } else { as_b }
    }

    /// A weight of the matchup's tally, for one duel.
    pub fn a_duel(&self, weight: f64) -> f64 {
        weight / self.matchup.basis().total_weight()
    }

    pub fn tally(&self) -> &FighterTally<f64> {
        &self.matchup.tally.fighters[self.side]
    }
}

impl<'a> Schedule<'a> {
    pub fn new(results: &'a Results) -> Schedule<'a> {
        let mut levels: BTreeMap<&str, BTreeSet<i32>> = BTreeMap::new();
        for MatchupResult { pairing, .. } in &results.matchups {
            for (name, level) in Side::BOTH.map(|side| pairing.side(side)) {
                levels.entry(name).or_default().insert(level);
            }
        }
        let mut names: Vec<&str> = levels.keys().copied().collect();
        let in_order = || results.fighters.iter().map(|it| &it.name).chain(results.teams.iter().map(|it| &it.name));
        names.sort_by_cached_key(|name| in_order().position(|other| other == name));
        let numbers: BTreeMap<&str, usize> = names.iter().copied().zip(0..).collect();
        let mut stages: BTreeSet<i32> = levels.values().filter(|own| own.len() > 1).flatten().copied().collect();
        if stages.is_empty() {
            let all: BTreeSet<i32> = levels.values().flatten().copied().collect();
            stages = if all.len() == 1 { all } else { BTreeSet::from([0]) };
        }

        let (mut pairs, mut appearances) = (Vec::new(), Vec::new());
        let (mut met, mut played) = (BTreeSet::new(), BTreeSet::new());
        for (number, matchup @ MatchupResult { pairing, .. }) in results.matchups.iter().enumerate() {
            let (a, b) = (numbers[&*pairing.a], numbers[&*pairing.b]);
            if met.insert((a.min(b), a.max(b))) {
                pairs.push((a, b));
            }
            let sides = Side::BOTH.map(|side| pairing.side(side));
            let own_stage = sides.into_iter().find(|(name, _)| levels[name].len() > 1).map(|(_, level)| level);
            for &stage in stages.iter().filter(|&&stage| own_stage.is_none_or(|own| own == stage)) {
                for (side, fighter, foe) in [(Side::A, a, b), (Side::B, b, a)] {
                    if played.insert((fighter, foe, stage)) {
                        appearances.push(Appearance { number, matchup, side, fighter, foe, stage });
                    }
                }
            }
        }
        let format = format(names.len(), &pairs);
        Schedule { results, names, stages: stages.into_iter().collect(), pairs, format, appearances }
    }

    pub fn has_levels(&self) -> bool {
        self.stages.len() > 1
    }

    /// Whether three or more fighters all meet, and are few enough to be compared pair by pair.
    pub fn has_matrix(&self) -> bool {
        self.format == Format::RoundRobin && (3..=LARGEST_MATRIX).contains(&self.names.len())
    }

    /// The stage shown by charts that would blur if levels were pooled.
    pub fn middle_stage(&self) -> i32 {
        self.stages[middle(self.stages.len())]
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

    /// A name that is short enough for a sentence.
    pub fn name(&self, fighter: usize) -> String {
        words::name(self.names[fighter])
    }

    pub fn versus(&self, a: usize, b: usize) -> String {
        format!("{} v {}", self.name(a), self.name(b))
    }

    /// Each fighter's name, with the colour that he has in every chart.
    pub fn fighters(&self) -> Vec<(String, Colour)> {
        self.names.iter().zip(0..).map(|(&name, fighter)| (name.to_owned(), Colour::nth(fighter))).collect()
    }

    /// What a score in the standings is measured against.
    pub fn opposition(&self) -> String {
        match self.format {
            Format::RoundRobin if self.names.len() == 2 => "against each other".to_owned(),
            Format::RoundRobin => "against the field".to_owned(),
            Format::Yardstick(hub) => format!("against {}", self.name(hub)),
            Format::Listed => "of the first of each pair".to_owned(),
        }
    }

    /// These words if the scenario has more than one level, and else none.
    pub fn if_levels(&self, words: &'static str) -> &'static str {
        if self.has_levels() { words } else { "" }
    }

    /// A fighter's sheets, or those of a team's members.
    pub fn sheets(&self, fighter: usize) -> impl Iterator<Item = &'a Sheet> + use<'a> {
        let name = self.names[fighter];
        let members = self.results.teams.iter().filter(|team| team.name == name).flat_map(|team| &team.members);
        let names: BTreeSet<&str> = members.map(|member| member.name.as_str()).chain([name]).collect();
        self.results.fighters.iter().filter(move |sheet| names.contains(sheet.name.as_str()))
    }

    /// The sheets of each fighter who takes part, alone or in a team.
    pub fn cast(&self) -> Vec<Vec<&'a Sheet>> {
        let mut cast: IndexMap<&str, IndexMap<i32, &Sheet>> = IndexMap::new();
        for sheet in (0..self.names.len()).flat_map(|fighter| self.sheets(fighter)) {
            cast.entry(&sheet.name).or_default().insert(sheet.level, sheet);
        }
        cast.into_values().map(|sheets| sheets.into_values().collect()).collect()
    }
}

fn format(fighters: usize, pairs: &[(usize, usize)]) -> Format {
    let duels: Vec<_> = pairs.iter().filter(|(a, b)| a != b).collect();
    let is_hub = |&fighter: &usize| duels.iter().all(|&&(a, b)| a == fighter || b == fighter);
    match duels.len() {
        0 => Format::Listed,
        count if count == fighters * (fighters - 1) / 2 => Format::RoundRobin,
        count if count == fighters - 1 => (0..fighters).find(is_hub).map_or(Format::Listed, Format::Yardstick),
        _ => Format::Listed,
    }
}
