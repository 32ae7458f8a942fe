//! From a shard to its text, and from text to a shard that is safe to add up and to report on.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::checksum::Checksums;
use super::record::{Amount, FORMAT, Piece, Shard};
use crate::duel::{BySide, MAX_TEAM, Side};
use crate::input::InputError;
use crate::scenario::{MAX_DUELS, MAX_ROUNDS};
use crate::stats::{GAUGE_REACH, GAUGE_ROUNDS, Histogram, Tally, TeamTally};
use crate::study::json::json;
use crate::study::lineup::{Lineup, Members};
use crate::study::results::Method;
use crate::study::stored;
use crate::systems::terms;

/// Far above any real count, and low enough that those of all shards add up without overflow.
const MAX_COUNT: u128 = 1 << 90;
const MAX_LEVEL: i32 = 1000;
const MAX_BINS: usize = 1 << 14;
const MAX_VALUE: u64 = 1 << 30;

impl Shard {
    /// The shard as it is stored, with its checksum.
    pub fn text(&self) -> String {
        #[derive(Serialize)]
        struct Sealed<'a> {
            #[serde(flatten)]
            shard: &'a Shard,
            checksum: String,
        }
        let sums: Checksums = serde_json::from_str(&json(self)).expect("a shard has pieces");
        json(&Sealed { shard: self, checksum: sums.due() })
    }

    /// `name` is what messages call the text.
    pub fn parse(name: &str, text: &str) -> Result<Shard, InputError> {
        let shard: Shard = stored::parse(name, text, true, FORMAT)?;
        let is_intact = serde_json::from_str::<Checksums>(text)
            .is_ok_and(|mut sums| sums.checksum.take().is_none_or(|claimed| claimed == sums.due()));
        match shard.fault().or_else(|| (!is_intact).then(|| "it does not match its checksum".to_owned())) {
            Some(fault) => Err(InputError::new(format!("{name} is damaged: {fault}; make this shard again"))),
            None => Ok(shard),
        }
    }

    fn fault(&self) -> Option<String> {
        if !self.shard.is_sound() || !self.describes_a_run() {
            return Some("it describes no possible run".to_owned());
        }
        let share = self.plan.share(self.shard);
        if !share.iter().map(|(index, _)| index).eq(self.pieces.iter().map(|piece| &piece.matchup)) {
            return Some(format!("it does not hold the matchups of shard {}", self.shard));
        }
        let (piece, _) = self.pieces.iter().zip(share).find(|(piece, (_, blocks))| {
            let duels = match self.plan.amount {
                Amount::Duels { each, block } => {
                    let duels = (blocks.end * block).min(each) - blocks.start * block;
                    duels..=duels
                }
                Amount::Precision(_) => 1..=2 * MAX_DUELS,
            };
            let results = &self.outline.results;
            let size = |side| results.members(&self.plan.matchups[piece.matchup], side).iter().map(|it| it.count).sum();
            !piece.duels(results.max_rounds, BySide::from_fn(size)).is_some_and(|found| duels.contains(&found))
        })?;
        Some(format!("its tallies for {} do not add up", self.plan.matchups[piece.matchup]))
    }

    fn describes_a_run(&self) -> bool {
        let (outline, matchups) = (&self.outline.results, &self.plan.matchups);
        let fighters: FxHashSet<(&str, i32)> = outline.fighters.iter().map(|it| (it.name.as_str(), it.level)).collect();
        let teams = outline.teams.iter().map(|it| (it.name.as_str(), it.stage.unwrap_or(it.level)));
        let sides: FxHashSet<(&str, i32)> = fighters.iter().copied().chain(teams).collect();
        let is_a_team = |team: &Lineup| {
            let is_known =
                |it: &Members| fighters.contains(&(&it.name, it.level)) && (1..=MAX_TEAM).contains(&it.count);
            (1..=MAX_TEAM).contains(&team.members.len()) && team.members.iter().all(is_known)
        };
        let is_amount = match self.plan.amount {
            Amount::Duels { each, block } => [each, block].iter().all(|duels| (1..=MAX_DUELS).contains(duels)),
            Amount::Precision(precision) => precision > 0.0,
        };
        is_amount
            && matches!(outline.method, Method::Sampled { .. })
            && (1..=MAX_ROUNDS as u32).contains(&outline.max_rounds)
            && (0.0..1.0).contains(&self.gate.confidence)
            && fighters.len() == outline.fighters.len()
            && outline.teams.iter().all(is_a_team)
            && sides.iter().all(|(_, level)| (1..=MAX_LEVEL).contains(level))
            && self
                .extras
                .iter()
                .flat_map(|it| &it.picks)
                .all(|it| matchups.contains(&it.pairing) && !it.ways.is_empty())
            && !matchups.is_empty()
            && matchups.iter().collect::<FxHashSet<_>>().len() == matchups.len()
            && matchups.iter().all(|it| Side::BOTH.into_iter().all(|side| sides.contains(&it.side(side))))
    }
}

impl Piece {
    /// How many duels it holds, if its tallies could be those of real ones.
    fn duels(&self, max_rounds: u32, sizes: BySide<usize>) -> Option<u64> {
        let tally = &self.tally;
        if !is_bounded(tally) {
            return None;
        }
        let (duels, rounds) = (tally.weight(|_| true), &tally.rounds);
        let adds_up = rounds.width == 1
            && rounds.weights.len() <= max_rounds as usize + 1
            && rounds.total() + tally.wins(None) == duels
            && rounds.sum == (0..).zip(&rounds.weights).map(|(round, weight)| round * weight).sum::<u128>()
            && tally.endings.iter().all(|(ending, _)| ending.winner.is_some() == ending.cause.is_some())
            && tally
                .endings
                .iter()
                .filter_map(|(ending, _)| ending.cause)
                .all(|it| terms::causes().contains(it.as_str()))
            && Side::BOTH.into_iter().all(|side| {
                let fighter = &tally.fighters[side];
                fighter.damage_a_duel.total() == duels && fighter.health_left.total() == tally.wins(Some(side))
            })
            && tally.teams.as_ref().map_or(sizes.0 == [1, 1], |teams| {
                teams.0.iter().zip(sizes.0).all(|(TeamTally { standing, members }, size)| {
                    (members.len(), standing.width, standing.total()) == (size, 1, duels)
                        && standing.weights.len() <= size + 1
                        && members.iter().all(|member| member.down <= duels)
                        && standing.sum == members.iter().map(|member| duels - member.down).sum::<u128>()
                })
            })
            && self.best_play.is_none_or(|best_play| (0.0..=1.0).contains(&best_play.value));
        u64::try_from(duels).ok().filter(|_| adds_up)
    }
}

/// Whether every count, bin and value is small enough to compute with.
fn is_bounded(tally: &Tally<u128>) -> bool {
    fn is_small<'a>(counts: impl IntoIterator<Item = &'a u128>) -> bool {
        counts.into_iter().try_fold(0u128, |sum, &count| sum.checked_add(count)).is_some_and(|sum| sum <= MAX_COUNT)
    }
    let is_histogram = |it: &Histogram<u128>| {
        it.width.is_power_of_two()
            && it.weights.len() <= MAX_BINS
            && u64::from(it.width) * it.weights.len().max(1) as u64 <= MAX_VALUE
            && is_small(it.weights.iter().chain([&it.sum]))
    };
    let gauge = || tally.gauge.iter().flatten();
    is_small(tally.endings.iter().map(|(_, count)| count).chain(gauge().map(|(_, count)| count)))
        && tally.gauge.len() <= GAUGE_ROUNDS
        && gauge().all(|(value, _)| (-GAUGE_REACH..=GAUGE_REACH).contains(value))
        && is_histogram(&tally.rounds)
        && tally.teams.iter().flat_map(|teams| &teams.0).all(|team| {
            let sums = team.members.iter().flat_map(|it| [&it.down, &it.damage_dealt, &it.damage_taken]);
            is_histogram(&team.standing) && is_small(sums)
        })
        && tally.fighters.0.iter().all(|it| {
            is_small(it.incidents().map(|(_, count)| count).chain(it.actions.values()))
                && [&it.damage_a_blow, &it.damage_a_duel, &it.health_left].into_iter().all(is_histogram)
        })
}
