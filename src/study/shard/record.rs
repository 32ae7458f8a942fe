//! What a shard holds, and which of the duels it plays.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::duel::Side;
use crate::evaluator::{self, BLOCK, BestPlay, Error, Evaluator, Request, Sampler};
use crate::scenario::Scenario;
use crate::stats::Tally;
use crate::study::check::Gate;
use crate::study::extras::extras;
use crate::study::outline::Outline;
use crate::study::pairing::Pairing;
use crate::study::results::Extras;

/// The version of the stored format.
pub(super) const FORMAT: u32 = 1;
const MAX_SHARDS: u32 = 100_000;

/// The Kth of N, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub index: u32,
    pub of: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shard {
    pub(super) format: u32,
    pub(super) shard: Part,
    pub(super) origin: Origin,
    pub(super) plan: Workload,
    pub(super) outline: Outline,
    pub(super) gate: Gate,
    pub(super) pieces: Vec<Piece>,
    /// For the report of the whole run. Only the first shard has them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) extras: Option<Extras>,
}

/// How the run was asked for, which names its report. Machines may differ in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    pub file: String,
    pub edits: Vec<String>,
    /// It repeats the whole run.
    pub command: String,
}

/// The duels of the whole run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Workload {
    pub(super) amount: Amount,
    pub(super) rolls_every_die: bool,
    pub(super) matchups: Vec<Pairing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Amount {
    Duels { each: u64, block: u64 },
    Precision(f64),
}

/// What one shard found of one matchup.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Piece {
    pub(super) matchup: usize,
    pub(super) best_play: Option<BestPlay>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) rough: bool,
    pub(super) tally: Tally<u128>,
}

impl Workload {
    /// A part's matchups, each with its blocks. A run to a precision has none, and is dealt out by whole matchups.
    pub(super) fn share(&self, part: Part) -> Vec<(usize, Range<u64>)> {
        let all = 0..self.matchups.len();
        let Amount::Duels { each, block } = self.amount else {
            return all.skip(part.index as usize - 1).step_by(part.of as usize).map(|index| (index, 0..0)).collect();
        };
        // One stretch of all the blocks, so that few matchups have their tables built twice.
        let blocks = u128::from(each.div_ceil(block));
        let [from, to] =
            [part.index - 1, part.index].map(|k| blocks * all.end as u128 * u128::from(k) / u128::from(part.of));
        let within = |index: usize, at: u128| at.saturating_sub(index as u128 * blocks).min(blocks) as u64;
        all.map(|index| (index, within(index, from)..within(index, to)))
            .filter(|(_, blocks)| !blocks.is_empty())
            .collect()
    }
}

impl Shard {
    pub fn play(
        scenario: &Scenario,
        part: Part,
        origin: Origin,
        sampler: Sampler,
        evaluator: &Evaluator,
    ) -> Result<Shard, Error> {
        let Scenario { duels, ref matchups, .. } = *scenario;
        let plan = Workload {
            amount: scenario.effort.precision.map_or(Amount::Duels { each: duels, block: BLOCK }, Amount::Precision),
            rolls_every_die: sampler == Sampler::Dice,
            matchups: matchups.iter().map(|matchup| Pairing::of(matchup, Side::A)).collect(),
        };
        Request::run(scenario, sampler).admit(matchups)?;
        let (outline, share, whole) =
            (Outline::of(scenario, evaluator)?, plan.share(part), Request::run(scenario, sampler));
        let extras = (part.index == 1).then(|| extras(scenario, evaluator)).transpose()?;
        let pieces =
            evaluator.evaluate("playing", share.iter().map(|(index, _)| &matchups[*index]), |at, inquiry| {
                inquiry.close();
                let (matchup, blocks) = share[at].clone();
                let amount =
                    if blocks.is_empty() { whole.amount.clone() } else { evaluator::Amount::Blocks { duels, blocks } };
                Ok(Piece {
                    matchup,
                    best_play: inquiry.best_play()?,
                    rough: inquiry.is_rough()?,
                    tally: inquiry.sample(&Request { amount, ..whole })?,
                })
            })?;
        Ok(Shard { format: FORMAT, shard: part, origin, plan, outline, gate: Gate::lenient(scenario), pieces, extras })
    }

    /// In this shard.
    pub fn duels(&self) -> u128 {
        self.pieces.iter().map(|piece| piece.tally.weight(|_| true)).sum()
    }
}

impl Part {
    pub(super) fn is_sound(self) -> bool {
        self.of <= MAX_SHARDS && (1..=self.of).contains(&self.index)
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Part, String> {
        let number = |text: &str| text.trim().parse().ok();
        let part = text.split_once('/').and_then(|(index, of)| Some(Part { index: number(index)?, of: number(of)? }));
        let remedy = || format!("write K/N, such as 1/8, with K from 1 to N and N at most {MAX_SHARDS}");
        part.filter(|part| part.is_sound()).ok_or_else(remedy)
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}
