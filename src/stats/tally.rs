//! All that is recorded about the duels of one matchup.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Histogram, Weight};
use crate::duel::{BySide, CauseName, Side};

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
    pub cause: Option<CauseName>,
    /// Whether it ended within the very first turn, as the rules reckon that.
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
    /// In a fight of more than two. `fighters` then holds the sums over each team.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub teams: Option<BySide<TeamTally<W>>>,
}

/// How a team's members fared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "W: Weight + Serialize + serde::de::DeserializeOwned")]
pub struct TeamTally<W: Weight> {
    /// How many of them were up at the end.
    pub standing: Histogram<W>,
    /// By seat.
    pub members: Vec<MemberTally<W>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MemberTally<W> {
    pub down: W,
    /// The health that he took from his foes, without overkill.
    pub damage_dealt: W,
    /// The health that he began a fight with, less what he ended it with, and at least 0.
    pub damage_taken: W,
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
    /// Stored results give this one incident a field of its own, whatever their system. [`Self::incident`] reads it.
    provoked: W,
    /// Every other incident, by name. Stored results call them marks.
    #[serde(rename = "marks", default, skip_serializing_if = "BTreeMap::is_empty")]
    incidents: BTreeMap<String, W>,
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

/// Adds to a map, which has no entries of weight 0.
fn add_named<W: Weight>(map: &mut BTreeMap<String, W>, name: &str, weight: W) {
    if let Some(total) = map.get_mut(name) {
        *total += weight;
    } else if weight != W::default() {
        map.insert(name.to_owned(), weight);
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

    /// How many of a side were up at the end, summed over the duels.
    pub fn standing(&self, side: Side) -> W {
        let in_a_duel = || self.weight(|ending| ending.winner != Some(side.foe()));
        self.teams.as_ref().map_or_else(in_a_duel, |teams| teams[side].standing.sum)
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
            if let Some(teams) = &other.teams {
                self.teams.get_or_insert_default()[side].add_converted(&teams[side], convert);
            }
        }
        for (round, values) in (1..).zip(&other.gauge) {
            values.iter().for_each(|&(gauge, weight)| self.add_gauge(round, gauge, convert(weight)));
        }
    }
}

impl<W: Weight> TeamTally<W> {
    fn add_converted<V: Weight>(&mut self, other: &TeamTally<V>, convert: &impl Fn(V) -> W) {
        self.standing.merge(&other.standing.map(convert));
        self.members.resize(self.members.len().max(other.members.len()), MemberTally::default());
        for (member, more) in self.members.iter_mut().zip(&other.members) {
            member.down += convert(more.down);
            member.damage_dealt += convert(more.damage_dealt);
            member.damage_taken += convert(more.damage_taken);
        }
    }
}

impl<W: Weight> FighterTally<W> {
    /// How often each incident came about, by its name.
    pub fn incidents(&self) -> impl Iterator<Item = (&str, &W)> {
        let fields = [
            ("strikes", &self.strikes),
            ("hits", &self.hits),
            ("criticals", &self.criticals),
            ("provoked", &self.provoked),
        ];
        fields.into_iter().chain(self.incidents.iter().map(|(name, weight)| (name.as_str(), weight)))
    }

    pub fn incident(&self, name: &str) -> W {
        self.incidents().find(|(other, _)| *other == name).map_or(W::default(), |(_, &weight)| weight)
    }

    pub fn add_incident(&mut self, name: &str, weight: W) {
        match name {
            "strikes" => self.strikes += weight,
            "hits" => self.hits += weight,
            "criticals" => self.criticals += weight,
            "provoked" => self.provoked += weight,
            _ => add_named(&mut self.incidents, name, weight),
        }
    }

    pub fn add_action(&mut self, name: &str, weight: W) {
        add_named(&mut self.actions, name, weight);
    }

    fn add_converted<V: Weight>(&mut self, other: &FighterTally<V>, convert: &impl Fn(V) -> W) {
        other.incidents().for_each(|(name, &weight)| self.add_incident(name, convert(weight)));
        other.actions.iter().for_each(|(name, &weight)| self.add_action(name, convert(weight)));
        self.damage_a_blow.merge(&other.damage_a_blow.map(convert));
        self.damage_a_duel.merge(&other.damage_a_duel.map(convert));
        self.health_left.merge(&other.health_left.map(convert));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::duel::Incident;

    #[test]
    fn an_incident_of_any_name_is_stored_and_merged() {
        let mut tally = Tally::<u128>::default();
        Incident::COMMON.into_iter().chain(["provoked"]).for_each(|name| tally.fighters[Side::A].add_incident(name, 2));
        let stored = serde_json::to_string(&tally).unwrap();
        assert!(stored.contains(r#"{"strikes":2,"hits":2,"criticals":2,"provoked":2,"actions""#), "{stored}");

        tally.fighters[Side::A].add_incident("bleeding", 3);
        tally.merge(&serde_json::from_str(&serde_json::to_string(&tally).unwrap()).unwrap());
        assert_eq!(
            ["hits", "provoked", "bleeding", "other"].map(|name| tally.fighters[Side::A].incident(name)),
            [4, 4, 6, 0]
        );
    }

    #[test]
    fn causes_keep_the_order_of_stored_results() {
        let read = |name: &str| serde_json::from_value::<CauseName>(name.into());
        assert!(["damage", "knockout", "death_blow", "massive_damage"].map(|name| read(name).unwrap()).is_sorted());
        assert!(read(&"long".repeat(9)).is_err());
    }
}
