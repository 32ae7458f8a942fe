//! What `diff` and a baseline read of a stored result. All else in it is skipped, so that it opens for ever.

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::pairing::Pairing;
use super::results::{FORMAT, MatchupResult, Results};
use crate::input::InputError;
use crate::scenario::expect::Outcome;
use crate::scenario::{MAX_DUELS, MAX_ROUNDS};
use crate::stats::{Basis, Interval};

/// Of a result or a shard.
pub const MAX_STORED_BYTES: u64 = 512 << 20;

#[derive(Clone, Debug, Deserialize)]
pub struct Stored {
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub system: String,
    pub sampler_revision: Option<u32>,
    #[serde(default)]
    pub inputs: IndexMap<String, String>,
    pub matchups: Vec<StoredMatchup>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct StoredMatchup {
    #[serde(flatten)]
    pub pairing: Pairing,
    /// 0 for an exact result.
    pub duels: u64,
    #[serde(flatten)]
    pub outcome: Outcome,
    pub score_a_ci: Interval,
}

/// Enough of a stored file to tell what it is.
#[derive(Deserialize)]
struct Label {
    format: Option<u64>,
    shard: Option<IgnoredAny>,
}

/// FNV-1a, which is the same on every machine and in every release. A change of any one byte changes it.
pub fn digest(bytes: &[u8]) -> String {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}

/// Reads a result, or with `is_shard` a shard, of any format up to `newest`.
pub(super) fn parse<T: DeserializeOwned>(name: &str, text: &str, is_shard: bool, newest: u32) -> Result<T, InputError> {
    let (kind, maker) = if is_shard { ("shard", "run --shard K/N --json") } else { ("result", "run --json") };
    let refuse = |why: String| InputError::new(format!("{name} {why}"));
    let unreadable = |error: serde_json::Error| {
        refuse(match error.is_eof() {
            true => format!("is truncated: make this {kind} again"),
            false => format!("is no {kind} of duelsim ({error}): make one with `duelsim {maker}`"),
        })
    };
    let label: Label = serde_json::from_str(text).map_err(unreadable)?;
    match (label.format, label.shard.is_some()) {
        (Some(format), _) if format > newest.into() => {
            Err(refuse(format!("is in format {format}, and this duelsim reads up to {newest}: install a newer one")))
        }
        (Some(1..), true) if !is_shard => Err(refuse("is one shard of a run: join them with `duelsim merge`".into())),
        (Some(1..), found) if found == is_shard => serde_json::from_str(text).map_err(unreadable),
        _ => Err(refuse(format!("is no {kind} of duelsim: make one with `duelsim {maker}`"))),
    }
}

impl From<&Results> for Stored {
    fn from(results: &Results) -> Stored {
        let stored = |it: &MatchupResult| StoredMatchup {
            pairing: it.pairing.clone(),
            duels: it.duels,
            outcome: Outcome { win_a: it.win_a, win_b: it.win_b, draw: it.draw, mean_rounds: it.mean_rounds },
            score_a_ci: it.score_a_ci,
        };
        Stored {
            title: results.title.clone(),
            system: results.system.clone(),
            sampler_revision: None,
            inputs: results.inputs.clone(),
            matchups: results.matchups.iter().map(stored).collect(),
        }
    }
}

impl Stored {
    /// `name` is what messages call the text.
    pub fn parse(name: &str, text: &str) -> Result<Stored, InputError> {
        let stored: Stored = parse(name, text, false, FORMAT)?;
        match stored.matchups.iter().find(|matchup| !matchup.is_sound()) {
            Some(matchup) => {
                let who = &matchup.pairing;
                Err(InputError::new(format!("{name} is damaged: its figures for {who} are impossible; make it again")))
            }
            None => Ok(stored),
        }
    }

    /// Each matchup by who fights in it, from either side, as [`Pairing::by_stages`] has that.
    pub fn by_pairing(&self) -> IndexMap<Pairing, StoredMatchup> {
        let swapped = self.matchups.iter().map(StoredMatchup::swapped);
        swapped.chain(self.matchups.iter().cloned()).map(|matchup| (matchup.pairing.by_stages(), matchup)).collect()
    }
}

impl StoredMatchup {
    fn is_sound(&self) -> bool {
        let (Outcome { win_a, win_b, draw, mean_rounds }, Interval(low, high)) = (self.outcome, self.score_a_ci);
        [win_a, win_b, draw, low, high - low].iter().all(|share| (0.0..=1.0).contains(share))
            && (win_a + win_b + draw - 1.0).abs() < 1e-3
            && (0.0..=f64::from(MAX_ROUNDS) + 1.0).contains(&mean_rounds)
            && self.duels <= MAX_DUELS
    }

    pub fn basis(&self) -> Basis {
        Basis::stored(self.duels, self.score_a_ci)
    }

    pub fn swapped(&self) -> StoredMatchup {
        StoredMatchup {
            pairing: self.pairing.swapped(),
            duels: self.duels,
            outcome: Outcome { win_a: self.outcome.win_b, win_b: self.outcome.win_a, ..self.outcome },
            score_a_ci: Interval(1.0 - self.score_a_ci.1, 1.0 - self.score_a_ci.0),
        }
    }
}
