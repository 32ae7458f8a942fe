//! All that is recorded about the duels of one matchup.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Histogram, Weight};
use crate::duel::{BySide, Cause, Mark, Side};

/// The gauge is tallied at the end of this many first rounds.
pub const GAUGE_ROUNDS: usize = 20;
/// A gauge further than this from 0 is tallied as this.
pub const GAUGE_REACH: i32 = 255;

/// How a duel went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ending {
    /// Who went first.
    pub first: Side,
    /// The winner and how he won; neither for a draw.
    pub winner: Option<Side>,
    pub cause: Option<Cause>,
    /// Whether it ended within the very first turn (in Palladium, the very first attack).
    pub opening: bool,
}

/// Sums over duels: counts from the sampler, and from the exact solver probabilities,
/// which are the sums for one duel. Tallies merge by addition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "W: Weight + Serialize + serde::de::DeserializeOwned")]
pub struct Tally<W: Weight> {
    /// In order, each at most once.
    pub endings: Vec<(Ending, W)>,
    /// The round in which a duel was decided. Draws are not in it.
    pub rounds: Histogram<W>,
    pub fighters: BySide<FighterTally<W>>,
    /// For each of the first rounds, the gauge at its end from A's side, in the duels still open.
    /// Each is a list of values in order, with their weights. Empty for a system without a gauge.
    pub gauge: Vec<Vec<(i32, W)>>,
}

/// What one fighter did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "W: Weight + Serialize + serde::de::DeserializeOwned")]
pub struct FighterTally<W: Weight> {
    /// Rolls to hit.
    pub strikes: W,
    /// Strikes that neither missed nor were stopped.
    pub hits: W,
    pub criticals: W,
    /// Opportunity attacks that he offered his foe.
    pub provoked: W,
    /// How often he chose each move, manoeuvre and reaction.
    pub actions: BTreeMap<String, W>,
    /// The damage of each blow that dealt a number, to body or armour, overkill included.
    pub damage_a_blow: Histogram<W>,
    /// The health that he took from his foe in a duel.
    pub damage_a_duel: Histogram<W>,
    /// His health at the end of the duels that he won.
    pub health_left: Histogram<W>,
}

/// Adds to a list that is kept in order of its keys.
fn add_sorted<K: Ord, W: Weight>(list: &mut Vec<(K, W)>, key: K, weight: W) {
    if weight != W::default() {
        match list.binary_search_by(|(other, _)| other.cmp(&key)) {
            Ok(at) => list[at].1 += weight,
            Err(at) => list.insert(at, (key, weight)),
        }
    }
}

impl<W: Weight> Tally<W> {
    pub fn add_ending(&mut self, ending: Ending, weight: W) {
        add_sorted(&mut self.endings, ending, weight);
    }

    /// `round` counts from 1.
    pub fn add_gauge(&mut self, round: usize, gauge: i32, weight: W) {
        if round <= GAUGE_ROUNDS && weight != W::default() {
            if self.gauge.len() < round {
                self.gauge.resize(round, Vec::new());
            }
            add_sorted(&mut self.gauge[round - 1], gauge.clamp(-GAUGE_REACH, GAUGE_REACH), weight);
        }
    }

    /// The weight of the duels whose ending passes `test`.
    pub fn weight(&self, test: impl Fn(&Ending) -> bool) -> W {
        let mut total = W::default();
        self.endings.iter().filter(|(ending, _)| test(ending)).for_each(|&(_, weight)| total += weight);
        total
    }

    /// The weight of one side's wins, or with `None` of the draws.
    pub fn wins(&self, winner: Option<Side>) -> W {
        self.weight(|ending| ending.winner == winner)
    }

    pub fn merge(&mut self, other: &Tally<W>) {
        self.add_converted(other, &|weight| weight);
    }

    /// The same tally in other weights. Those that become zero are dropped.
    pub fn map<V: Weight>(&self, convert: impl Fn(W) -> V) -> Tally<V> {
        let mut tally = Tally::default();
        tally.add_converted(self, &convert);
        tally
    }

    fn add_converted<V: Weight>(&mut self, other: &Tally<V>, convert: &impl Fn(V) -> W) {
        for &(ending, weight) in &other.endings {
            self.add_ending(ending, convert(weight));
        }
        self.rounds.merge(&other.rounds.map(convert));
        for side in Side::BOTH {
            self.fighters[side].add_converted(&other.fighters[side], convert);
        }
        for (round, values) in (1..).zip(&other.gauge) {
            values.iter().for_each(|&(gauge, weight)| self.add_gauge(round, gauge, convert(weight)));
        }
    }
}

impl<W: Weight> FighterTally<W> {
    pub fn add_mark(&mut self, mark: Mark, weight: W) {
        *match mark {
            Mark::Strike => &mut self.strikes,
            Mark::Hit => &mut self.hits,
            Mark::Critical => &mut self.criticals,
            Mark::Provoked => &mut self.provoked,
        } += weight;
    }

    pub fn add_action(&mut self, name: &str, weight: W) {
        if let Some(total) = self.actions.get_mut(name) {
            *total += weight;
        } else if weight != W::default() {
            self.actions.insert(name.to_owned(), weight);
        }
    }

    fn add_converted<V: Weight>(&mut self, other: &FighterTally<V>, convert: &impl Fn(V) -> W) {
        self.strikes += convert(other.strikes);
        self.hits += convert(other.hits);
        self.criticals += convert(other.criticals);
        self.provoked += convert(other.provoked);
        other.actions.iter().for_each(|(name, &weight)| self.add_action(name, convert(weight)));
        self.damage_a_blow.merge(&other.damage_a_blow.map(convert));
        self.damage_a_duel.merge(&other.damage_a_duel.map(convert));
        self.health_left.merge(&other.health_left.map(convert));
    }
}
