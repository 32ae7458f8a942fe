//! What changed between two results, and which matchups moved by more than noise.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::lab::{Shift, distance_change};
use super::pairing::Pairing;
use super::stored::{Stored, StoredMatchup};
use crate::book::{Excerpt, changed_tables};
use crate::duel::Side;
use crate::evaluator::{Error, Evaluator, REVISION, Request, Sampler};
use crate::scenario::expect::Metric;
pub use crate::scenario::inputs::ChangedInput;
use crate::scenario::{Scenario, inputs};
use crate::stats::{Confidence, Estimate, Figure, Interval, rounded};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize)]
pub struct Diff {
    pub format: u32,
    pub title: String,
    /// The chance that no matchup is said to move when it did not.
    pub confidence: f64,
    /// How many matchups both sides have.
    pub compared: usize,
    /// The widest half-width of a change of score: a smaller change than this may have gone unseen.
    pub resolution: f64,
    pub inputs: Vec<ChangedInput>,
    /// The tables that those inputs change, as a book would print them.
    #[serde(skip)]
    pub tables: Vec<Excerpt>,
    /// Those that moved, the furthest first.
    pub matchups: Vec<Moved>,
    /// Of the matchups that both sides have, if there are any.
    pub balance: Option<Balance>,
    /// Each of those, whether it moved or not.
    #[serde(skip)]
    pub shifts: Vec<Shift>,
    pub only_old: Vec<Pairing>,
    pub only_new: Vec<Pairing>,
    pub warnings: Vec<String>,
}

/// The mean distance of a score from 50%.
#[derive(Clone, Debug, Serialize)]
pub struct Balance {
    pub before: f64,
    pub after: f64,
    pub change: Figure,
}

#[derive(Clone, Debug, Serialize)]
pub struct Moved {
    #[serde(flatten)]
    pub pairing: Pairing,
    pub score_a: Movement,
    pub draw: Movement,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Movement {
    pub old: f64,
    pub new: f64,
    pub change: f64,
    pub interval: Interval,
}

impl Movement {
    pub fn is_clear(&self) -> bool {
        self.interval.0 > 0.0 || self.interval.1 < 0.0
    }

    fn between(old: Estimate, new: Estimate, confidence: Confidence) -> Movement {
        let change = confidence.figure(new.minus(old));
        Movement { old: rounded(old.value), new: rounded(new.value), change: change.value, interval: change.interval }
    }
}

/// A scenario's matchups, solved where that is cheap and else sampled.
pub fn play(scenario: &Scenario, evaluator: &Evaluator) -> Result<Stored, Error> {
    let duels = Request::run(scenario, Sampler::Quicker).amount.most_duels();
    let odds = evaluator.odds("playing", &scenario.matchups, &Request::cheaper(duels, scenario.seed))?;
    let matchups = scenario.matchups.iter().zip(&odds).map(|(matchup, odds)| StoredMatchup {
        pairing: Pairing::of(matchup, Side::A),
        duels: odds.basis.duels().unwrap_or(0),
        outcome: odds.outcome,
        score_a_ci: odds.score(Side::A).shown().interval,
    });
    Ok(Stored {
        title: scenario.title.clone(),
        system: scenario.system().name.to_owned(),
        sampler_revision: odds.iter().any(|odds| !odds.basis.is_exact()).then_some(REVISION),
        inputs: scenario.inputs(),
        matchups: matchups.collect(),
    })
}

pub fn diff(old: &Stored, new: &Stored) -> Diff {
    let pairs = pair_up(old, new);
    let confidence = Confidence::among(2 * pairs.len());
    let score =
        |it: &StoredMatchup| Estimate::score(Metric::Score.of(&it.outcome, Side::A), it.outcome.draw, it.basis());
    let draw = |it: &StoredMatchup| Estimate::share(it.outcome.draw, it.basis());
    let compare = |(old, new): &(StoredMatchup, &StoredMatchup)| Moved {
        pairing: new.pairing.clone(),
        score_a: Movement::between(score(old), score(new), confidence),
        draw: Movement::between(draw(old), draw(new), confidence),
    };
    let mut matchups: Vec<Moved> = pairs.iter().map(compare).collect();
    let resolution = matchups.iter().map(|it| it.score_a.interval.half_width()).fold(0.0, f64::max);
    matchups.retain(|it| it.score_a.is_clear() || it.draw.is_clear());
    matchups.sort_by(|x, y| y.score_a.change.abs().total_cmp(&x.score_a.change.abs()));

    let scores = Vec::from_iter(pairs.iter().map(|(old, new)| [score(old), score(new)]));
    let mean_distance = |at: usize| rounded(Estimate::mean(scores.iter().map(|it| it[at].distance_from(0.5))).value);
    let balance = (!pairs.is_empty()).then(|| Balance {
        before: mean_distance(0),
        after: mean_distance(1),
        change: distance_change(scores.iter().copied(), Confidence::among(1)),
    });
    let shift = |((_, new), &[before, after]): (&(StoredMatchup, &StoredMatchup), &[Estimate; 2])| Shift {
        pairing: new.pairing.clone(),
        before: before.shown(),
        after: after.shown(),
        change: confidence.figure(after.minus(before)),
    };
    let unpaired = |stored: &Stored, paired: IndexSet<&Pairing>| -> Vec<Pairing> {
        let all = stored.matchups.iter().map(|it| it.pairing.clone());
        all.filter(|it| !paired.contains(it) && !paired.contains(&it.swapped())).collect()
    };
    let inputs = changed_inputs(old, new);
    Diff {
        format: FORMAT,
        title: new.title.clone(),
        confidence: Confidence::LEVEL,
        compared: pairs.len(),
        resolution: rounded(resolution),
        warnings: warnings(old, new, inputs.is_empty() && !matchups.is_empty()),
        inputs,
        tables: changed_tables(&new.system, [&old.inputs, &new.inputs]),
        matchups,
        balance,
        shifts: pairs.iter().zip(&scores).map(shift).collect(),
        only_old: unpaired(old, pairs.iter().map(|(old, _)| &old.pairing).collect()),
        only_new: unpaired(new, pairs.iter().map(|(_, new)| &new.pairing).collect()),
    }
}

/// Each new matchup with the old one of the same fighters and levels, from the same side. Two who meet just once on
/// each side are compared at whatever levels.
fn pair_up<'a>(old: &Stored, new: &'a Stored) -> Vec<(StoredMatchup, &'a StoredMatchup)> {
    fn by_names(all: &IndexMap<Pairing, StoredMatchup>) -> IndexMap<(&str, &str), Vec<&StoredMatchup>> {
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        all.iter().for_each(|(who, matchup)| groups.entry((who.a.as_str(), who.b.as_str())).or_default().push(matchup));
        groups
    }
    let (then, now) = (old.by_pairing(), new.by_pairing());
    let (met_then, met_now) = (by_names(&then), by_names(&now));
    let earlier = |who: &Pairing| {
        let names = (who.a.as_str(), who.b.as_str());
        let only = || met_then.get(&names).filter(|met| met.len() == 1 && met_now[&names].len() == 1).map(|met| met[0]);
        then.get(&who.by_stages()).or_else(only).cloned()
    };
    new.matchups.iter().filter_map(|matchup| Some((earlier(&matchup.pairing)?, matchup))).collect()
}

fn changed_inputs(old: &Stored, new: &Stored) -> Vec<ChangedInput> {
    if old.inputs.is_empty() || new.inputs.is_empty() {
        return Vec::new();
    }
    inputs::changed_inputs((&old.system, &old.inputs), (&new.system, &new.inputs))
}

fn warnings(old: &Stored, new: &Stored, is_unexplained: bool) -> Vec<String> {
    let mut warnings = Vec::new();
    if old.inputs.is_empty() || new.inputs.is_empty() {
        warnings.push("one result records no inputs, so they are not compared".to_owned());
    } else if is_unexplained {
        warnings
            .push("matchups moved although no input changed: duelsim's own rules may differ between the two".into());
    }
    if let Some((then, now)) = old.sampler_revision.zip(new.sampler_revision).filter(|(then, now)| then != now) {
        warnings.push(format!("the sampler's revision went from {then} to {now}: one seed gives other digits in each"));
    }
    warnings
}
