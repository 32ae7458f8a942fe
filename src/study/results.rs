//! The result of `run`, `solve` and `merge`: what `result.json` holds, and all that a report needs.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::audit::Audit;
use super::highlights::Highlights;
use super::in_force::RuleInForce;
use super::lineup::{Lineup, Members, Picks};
use super::pairing::Pairing;
use crate::duel::{Sheet, Side};
use crate::evaluator::{BestPlay, BoundEffect, Odds};
use crate::scenario::expect::Metric;
use crate::stats::{Basis, Interval, Tally, rounded};

/// The version of the stored format.
pub const FORMAT: u32 = 1;

/// The matchups of a scenario, sampled or solved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    pub title: String,
    pub system: String,
    #[serde(flatten)]
    pub method: Method,
    pub max_rounds: u32,
    /// The rulings that differ from their defaults.
    pub rulings: IndexMap<String, String>,
    /// Those that anyone who fights has. A tally's incident `rules.NAME` counts how often one fired.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub house_rules: Vec<RuleInForce>,
    /// What the tallies' gauge measures, such as `"pool lead"`.
    pub gauge: Option<String>,
    /// In scenario order, each through its levels.
    pub matchups: Vec<MatchupResult>,
    /// Each fighter at each of his levels, in scenario order.
    pub fighters: Vec<Sheet>,
    /// Each team at each of its levels. A fighter with a `count` is one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub teams: Vec<Lineup>,
    /// Every value that the numbers depend on, built-in content included, by its `--set` path.
    pub inputs: IndexMap<String, String>,
    /// One duel, told roll by roll.
    pub narration: Narration,
    /// What may make the numbers mean something other than their reader thinks.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub extras: Extras,
    /// Those that went wholly unused.
    #[serde(skip)]
    pub idle: Vec<OwnActions>,
}

/// What only a report asks for. The first shard of a run brings it along.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extras {
    /// What the ways of picking a target are worth.
    pub picks: Vec<Picks>,
    /// What adapting would gain a few of the fighters.
    pub audit: Audit,
    /// What a close look at a few duels showed.
    pub highlights: Vec<Highlights>,
}

/// What one side of a matchup can do beside attacking, and his foe cannot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnActions {
    /// Its place in the result.
    pub matchup: usize,
    pub side: Side,
    pub actions: Vec<String>,
}

impl Results {
    /// Who stands on one side of a matchup.
    pub fn members(&self, pairing: &Pairing, side: Side) -> Vec<Members> {
        let (name, level) = pairing.side(side);
        let team = self.teams.iter().find(|team| team.name == name && team.stage.unwrap_or(team.level) == level);
        team.map_or_else(|| vec![Members { name: name.to_owned(), level, count: 1 }], |team| team.members.clone())
    }

    /// What to call one of its fights.
    pub fn fight(&self) -> &'static str {
        if self.has_crowds() { "fight" } else { "duel" }
    }

    /// Whether any of its fights is of more than two.
    pub fn has_crowds(&self) -> bool {
        self.matchups.iter().any(|matchup| matchup.tally.teams.is_some())
    }

    /// Whether every fighter weighs his choices, and none follows a list.
    pub fn is_well_played(&self) -> bool {
        self.fighters.iter().all(|sheet| ["optimal", "adaptive"].contains(&sheet.tactic.as_str()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "method", rename_all = "lowercase")]
pub enum Method {
    /// The same seed gives the same digits within one revision of the sampler.
    Sampled {
        seed: u64,
        sampler_revision: u32,
    },
    Exact,
}

/// One seeded duel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Narration {
    /// Who fought whom, at which levels.
    pub title: String,
    pub seed: u64,
    /// The steps of a round are indented under its heading.
    pub lines: Vec<String>,
}

/// One pair of fighters or teams at one pair of levels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchupResult {
    #[serde(flatten)]
    pub pairing: Pairing,
    /// 0 for an exact result.
    pub duels: u64,
    pub win_a: f64,
    pub win_b: f64,
    pub draw: f64,
    /// `win_a + draw / 2`.
    pub score_a: f64,
    /// A 95% interval, or the exact solver's error bound.
    pub win_a_ci: Interval,
    pub score_a_ci: Interval,
    /// A draw counts as `max_rounds`.
    pub mean_rounds: f64,
    /// The health that `a` took from `b`, without overkill.
    pub mean_damage_a: f64,
    pub mean_damage_b: f64,
    /// How many of `a` are up at the end. Older results lack it.
    #[serde(default)]
    pub mean_standing_a: f64,
    #[serde(default)]
    pub mean_standing_b: f64,
    /// Where a side plays `"optimal"`: the score with no round limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value_a: Option<f64>,
    /// Where best play had to bound the pools that it tells apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<BoundEffect>,
    /// The matchup was too large for adaptive play to weigh most of its decisions.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rough: bool,
    /// Counts that add up to `duels`, or for an exact result probabilities that add up to 1.
    pub tally: Tally<f64>,
}

impl MatchupResult {
    pub(crate) fn new(
        who: Pairing,
        max_rounds: u32,
        tally: &Tally<f64>,
        basis: Basis,
        best_play: Option<BestPlay>,
    ) -> MatchupResult {
        // Rounding for storage adds to a solver's error.
        let stored = if let Basis::Exact { error } = basis { Basis::Exact { error: error + 1e-12 } } else { basis };
        let odds = Odds::of(tally, stored, max_rounds);
        let [win_a, score_a] = [Metric::Win, Metric::Score].map(|metric| odds.estimate(metric, Side::A).shown());
        let mean_damage = |side: Side| rounded(tally.fighters[side].damage_a_duel.sum / basis.total_weight());
        MatchupResult {
            pairing: who,
            duels: basis.duels().unwrap_or(0),
            win_a: win_a.value,
            win_b: rounded(odds.outcome.win_b),
            draw: rounded(odds.outcome.draw),
            score_a: score_a.value,
            win_a_ci: win_a.interval,
            score_a_ci: score_a.interval,
            mean_rounds: rounded(odds.outcome.mean_rounds),
            mean_damage_a: mean_damage(Side::A),
            mean_damage_b: mean_damage(Side::B),
            mean_standing_a: rounded(tally.standing(Side::A) / basis.total_weight()),
            mean_standing_b: rounded(tally.standing(Side::B) / basis.total_weight()),
            value_a: best_play.map(|best_play| best_play.value),
            bound: best_play.and_then(|best_play| best_play.bound),
            rough: false,
            tally: tally.map(rounded),
        }
    }

    /// From the counts of a sample.
    pub(crate) fn counted(
        who: Pairing,
        max_rounds: u32,
        counts: &Tally<u128>,
        best: Option<BestPlay>,
    ) -> MatchupResult {
        let basis = Basis::Duels(counts.weight(|_| true) as u64);
        MatchupResult::new(who, max_rounds, &counts.map(|count| count as f64), basis, best)
    }

    pub fn basis(&self) -> Basis {
        Basis::stored(self.duels, self.score_a_ci)
    }

    pub fn odds(&self, max_rounds: u32) -> Odds {
        let basis = self.basis().tolerant();
        Odds::of(&self.tally, basis, max_rounds)
    }
}
