//! What the design studies share: a scenario under edits, the odds of its matchups, and intervals on what changed.

mod balance;
mod entries;
mod recheck;
mod solo;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde::Serialize;

pub use balance::{BreakEven, Shift, break_evens, compared, distance_change, imbalance, imbalance_change};
pub use entries::entries_for;
pub use recheck::{Conclusion, Recheck};
pub use solo::Solo;

use super::results::FORMAT;
use super::scripts::edits_to_adapt;
use crate::duel::Side;
use crate::evaluator::{Error, Evaluator, Odds, REVISION, Request};
use crate::input::{InputError, same_name, unknown};
use crate::scenario::{Draft, Edit, Matchup, Scenario};

/// The duels that one stage of a study shares among its matchups: a few seconds' worth.
const STAGE_DUELS: u64 = 8_000_000;
/// A crowd is slower to play, so each of its seats counts as this many duels.
const SEAT_DUELS: u64 = 2;
/// With fewer, setting a matchup up would cost more than playing it.
pub const LEAST_DUELS: u64 = 4096;
/// A study of fewer duels is a quick look, which re-adapting would make many times slower.
const RECHECKED_FROM: u64 = 2500;
/// More draws than this are a stalemate.
pub const MAX_DRAWS: f64 = 0.05;

/// How a study's numbers were made. Every study's record starts with it.
#[derive(Clone, Debug, Serialize)]
pub struct Heading {
    pub format: u32,
    pub study: &'static str,
    pub title: String,
    pub system: &'static str,
    pub seed: u64,
    pub sampler_revision: u32,
    /// The matchups that were solved exactly, and those that were sampled.
    pub solved: usize,
    pub sampled: usize,
    /// The fewest duels of a sampled matchup; 0 if there was none.
    pub duels: u64,
    pub tactics: Vec<String>,
    /// The rulings that differ from their defaults.
    pub rulings: IndexMap<String, String>,
    /// Every value that the numbers depend on, before the study's own edits.
    pub inputs: IndexMap<String, String>,
    pub warnings: Vec<String>,
    /// The edits that would let all adapt who follow a list. Where there are any, the figures hold for those lists.
    pub adaptive_edits: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rechecked: Vec<Recheck>,
}

/// One study of one scenario.
pub struct Lab<'a> {
    pub scenario: &'a Scenario,
    pub evaluator: &'a Evaluator,
    /// The scenario's document, without its expectations.
    pub draft: Draft,
    /// For each matchup, where the user has chosen.
    duels: Option<u64>,
    heading: Heading,
}

impl<'a> Lab<'a> {
    pub fn new(scenario: &'a Scenario, duels: Option<u64>, evaluator: &'a Evaluator) -> Lab<'a> {
        let draft = scenario.draft.without_expectations();
        let tactics: IndexSet<&String> = scenario.entrants.iter().map(|entrant| &entrant.tactic_name).collect();
        let heading = Heading {
            format: FORMAT,
            study: "",
            title: scenario.title.clone(),
            system: scenario.system().name,
            seed: scenario.seed,
            sampler_revision: REVISION,
            solved: 0,
            sampled: 0,
            duels: 0,
            tactics: tactics.into_iter().cloned().collect(),
            rulings: scenario.rulings.changed.clone(),
            inputs: scenario.inputs(),
            warnings: scenario.warning_lines(),
            adaptive_edits: edits_to_adapt(
                scenario,
                scenario.matchups.iter().flat_map(Matchup::members).map(|it| &**it),
            ),
            rechecked: Vec::new(),
        };
        Lab { scenario, evaluator, draft, duels, heading }
    }

    pub fn edited(&self, edits: &[Edit]) -> Result<Scenario, InputError> {
        self.draft.edited(edits)?.resolve()
    }

    /// The duels for each of this many matchups.
    pub fn duels(&self, matchups: usize) -> u64 {
        let all = &self.scenario.matchups;
        let weight = |it: &Matchup| if it.is_duel() { 1 } else { SEAT_DUELS * it.seats() as u64 };
        let stage = STAGE_DUELS * all.len() as u64 / all.iter().map(weight).sum::<u64>();
        let share = (stage / matchups.max(1) as u64 / 1024 * 1024).max(LEAST_DUELS);
        self.duels.unwrap_or(share.min(self.scenario.duels))
    }

    /// The request for each of this many matchups.
    pub fn request(&self, matchups: usize) -> Request {
        Request::cheaper(self.duels(matchups), self.scenario.seed)
    }

    /// All with the same effort and, between the same two names and levels, on the same dice.
    pub fn odds(&mut self, stage: &str, matchups: &[Matchup]) -> Result<Vec<Odds>, Error> {
        // A matchup that comes twice is played once, so it takes one share of the duels and is counted once.
        let identity = |matchup: &Matchup| (matchup.fingerprint(), matchup.seed(self.scenario.seed));
        let distinct: IndexMap<_, usize> =
            matchups.par_iter().map(identity).collect::<Vec<_>>().into_iter().zip(0..).collect();
        let odds = self.evaluator.odds(stage, matchups, &self.request(distinct.len()))?;
        self.record(distinct.values().map(|&at| &odds[at]));
        Ok(odds)
    }

    /// Counts odds that the study's figures rest on.
    pub fn record<'o>(&mut self, odds: impl IntoIterator<Item = &'o Odds>) {
        let heading = &mut self.heading;
        for odds in odds {
            if let Some(duels) = odds.basis.duels() {
                heading.duels = if heading.sampled == 0 { duels } else { heading.duels.min(duels) };
                heading.sampled += 1;
            } else {
                heading.solved += 1;
            }
        }
    }

    /// Plays the largest few of a study's conclusions again with adaptive play.
    pub fn recheck(&mut self, conclusions: Vec<Conclusion<'_>>) -> Result<(), Error> {
        if self.duels(1) >= RECHECKED_FROM {
            self.heading.rechecked = recheck::rechecked(self.scenario, conclusions, self.evaluator)?;
        }
        Ok(())
    }

    pub fn warn(&mut self, warning: String) {
        self.heading.warnings.push(warning);
    }

    pub fn warn_of_draws<'e>(&mut self, odds: impl IntoIterator<Item = &'e Odds>) {
        let count = odds.into_iter().filter(|odds| odds.outcome.draw > MAX_DRAWS).count();
        if count > 0 {
            self.warn(format!("over 5% of duels are draws in {count} of the matchups: a stalemate scores 50% too"));
        }
    }

    pub fn finish(self, study: &'static str) -> Heading {
        Heading { study, ..self.heading }
    }

    /// The scenario's spelling of a fighter's name.
    pub fn fighter(&self, name: &str) -> Result<String, InputError> {
        let names = names(&self.scenario.matchups);
        let found = names.iter().find(|known| same_name(known, name));
        found.cloned().ok_or_else(|| InputError::new(unknown("fighter", name, &names)))
    }

    /// The names of a team's members, or the scenario's spelling of that of anyone who fights, alone or in a team.
    pub fn members(&self, name: &str) -> Result<Vec<String>, InputError> {
        let teams = self.scenario.matchups.iter().flat_map(|matchup| &matchup.teams.0);
        let members = teams.flat_map(|team| team.runs().map(move |(member, _)| (&team.name, &member.name)));
        let meant = members.filter(|(team, member)| same_name(team, name) || same_name(member, name));
        let meant: IndexSet<String> = meant.map(|(_, member)| member.clone()).collect();
        if meant.is_empty() { self.fighter(name).map(|name| vec![name]) } else { Ok(Vec::from_iter(meant)) }
    }
}

/// As `--set` takes them.
pub fn written(edits: &[Edit]) -> Vec<String> {
    edits.iter().map(Edit::to_string).collect()
}

/// The fighters of some matchups, in order of first appearance.
pub fn names(matchups: &[Matchup]) -> Vec<String> {
    let all = matchups.iter().flat_map(|matchup| &matchup.teams.0).map(|team| &team.name);
    all.collect::<IndexSet<_>>().into_iter().cloned().collect()
}

/// The side that a fighter takes against someone else.
pub fn side_of(matchup: &Matchup, name: &str) -> Option<Side> {
    let is_his = |side: Side| matchup.teams[side].name == name;
    Side::BOTH.into_iter().find(|&side| is_his(side) && !is_his(side.foe()))
}

/// The places of a fighter's matchups against one foe, or against all, each with his side.
pub fn sides(matchups: &[Matchup], fighter: &str, foe: Option<&str>) -> Vec<(usize, Side)> {
    let his = matchups.iter().enumerate().filter_map(|(at, matchup)| Some((at, side_of(matchup, fighter)?)));
    his.filter(|&(at, side)| foe.is_none_or(|foe| matchups[at].teams[side.foe()].name == foe)).collect()
}
