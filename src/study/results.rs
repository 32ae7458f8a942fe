//! The result of `run`, `solve` and `merge`: what `result.json` holds, and all that a report needs.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::duel::{Bound, BySide, Sheet, Side};
use crate::stats::{Interval, Tally, normal_quantile};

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
    /// What the tallies' gauge measures, such as `"pool lead"`.
    pub gauge: Option<String>,
    /// In scenario order, each through its levels.
    pub matchups: Vec<MatchupResult>,
    /// Each fighter at each of his levels, in scenario order.
    pub fighters: Vec<Sheet>,
    /// Every value that the numbers depend on, built-in content included, by its `--set` path.
    pub inputs: IndexMap<String, String>,
    /// One duel, told roll by roll.
    pub narration: Narration,
    /// What may make the numbers mean something other than their reader thinks.
    pub warnings: Vec<String>,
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

/// One pair of fighters at one pair of levels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchupResult {
    pub a: String,
    pub b: String,
    pub level_a: i32,
    pub level_b: i32,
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
    /// Where a side plays `"optimal"`: the score with no round limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value_a: Option<f64>,
    /// Where best play had to bound the pools that it tells apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<BoundEffect>,
    /// Counts that add up to `duels`, or for an exact result probabilities that add up to 1.
    pub tally: Tally<f64>,
}

/// The bound that best play used, and what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoundEffect {
    #[serde(flatten)]
    pub bound: Bound,
    /// The smaller bound that was solved first.
    pub widened_from: Bound,
    /// How far `value_a` moved in that widening.
    pub moved: f64,
}

/// Exact figures are written to this many decimals, so that they are the same on any machine.
const DECIMALS: f64 = 1e12;

/// Rounds a figure for storing.
pub fn rounded(figure: f64) -> f64 {
    (figure * DECIMALS).round() / DECIMALS + 0.0
}

/// What a tally rests on.
#[derive(Clone, Copy, Debug)]
pub enum Basis {
    Duels(u64),
    /// No probability is off by more than this.
    ErrorBound(f64),
}

impl MatchupResult {
    /// `fighters` are the names and the levels.
    pub(crate) fn new(
        fighters: BySide<(&str, i32)>,
        max_rounds: u32,
        tally: &Tally<f64>,
        basis: Basis,
    ) -> MatchupResult {
        let duels = if let Basis::Duels(duels) = basis { duels } else { 0 };
        let total = duels.max(1) as f64;
        let [win_a, win_b, draw] =
            [Some(Side::A), Some(Side::B), None].map(|winner| (tally.wins(winner) / total).min(1.0));
        let score_a = (win_a + draw / 2.0).min(1.0);
        let interval = |share: f64, draws: f64| {
            let Interval(low, high) = match basis {
                Basis::Duels(_) => Interval::on_score(share, draws, total, normal_quantile(0.05)),
                Basis::ErrorBound(error) => Interval::around(share, error + 1.0 / DECIMALS),
            };
            Interval(rounded(low), rounded(high))
        };
        let mean_damage = |side: Side| rounded(tally.fighters[side].damage_a_duel.sum / total);
        MatchupResult {
            a: fighters[Side::A].0.to_owned(),
            b: fighters[Side::B].0.to_owned(),
            level_a: fighters[Side::A].1,
            level_b: fighters[Side::B].1,
            duels,
            win_a: rounded(win_a),
            win_b: rounded(win_b),
            draw: rounded(draw),
            score_a: rounded(score_a),
            win_a_ci: interval(win_a, 0.0),
            score_a_ci: interval(score_a, draw),
            mean_rounds: rounded(tally.rounds.sum / total + draw * f64::from(max_rounds)),
            mean_damage_a: mean_damage(Side::A),
            mean_damage_b: mean_damage(Side::B),
            value_a: None,
            bound: None,
            tally: tally.map(rounded),
        }
    }

    /// What the tally's weights add up to.
    pub fn total_weight(&self) -> f64 {
        self.duels.max(1) as f64
    }
}
