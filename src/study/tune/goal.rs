//! What `tune` aims at, and how far a scenario is from it.

use indexmap::IndexSet;
use serde::Serialize;

use crate::duel::Side;
use crate::input::InputError;
use crate::scenario::Scenario;
use crate::scenario::expect::{Bounds, Claim, Metric, Outcome};
use crate::study::estimate::Estimate;
use crate::study::lab::{MAX_DRAWS, Measure, Width};

const EVEN: Bounds = Bounds { min: Some(0.45), max: Some(0.55) };
/// The search prefers to clear a lone bound by this much.
const MARGIN: f64 = 0.02;
/// What nearness to the middle of the bounds counts for, and what a stalemate does, beside a miss.
const CENTRING: f64 = 0.25;
const STALEMATE: f64 = 3.0;

/// One figure, and the bounds that it must keep.
struct Aim {
    claim: Claim,
    metric: Metric,
    bounds: Bounds,
}

pub struct Goal {
    /// In words.
    pub titles: Vec<String>,
    /// Whether it is the scenario's own expectations.
    pub is_expected: bool,
    /// The matchups that it speaks of, among the scenario's expected ones.
    pub matchups: Vec<usize>,
    aims: Vec<Aim>,
    draws: Vec<Aim>,
    max_rounds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Met,
    NotMet,
    /// Some figure is within noise of its bound, and none is surely past it.
    Undecided,
}

/// How the bounds stand.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The figures that have bounds, those surely outside them, and those within noise of them.
    pub bounded: usize,
    pub outside: usize,
    pub undecided: usize,
    /// The matchups that surely have over 5% draws.
    pub stalemates: usize,
}

impl Aim {
    fn miss(&self, outcomes: &[Outcome], bounds: Bounds) -> f64 {
        let figure = |at: usize, side| self.metric.of(&outcomes[at], side);
        let now = self.claim.mean(figure);
        let scale = if self.metric == Metric::MeanRounds { now } else { 1.0 };
        bounds.miss(now - self.claim.before.map_or(0.0, |at| figure(at, self.claim.side))) / scale
    }

    /// Where the search would most like the figure.
    fn ideal(&self) -> Bounds {
        match self.bounds {
            Bounds { min: Some(min), max: Some(max) } => {
                Bounds { min: Some(min.midpoint(max)), max: Some(min.midpoint(max)) }
            }
            Bounds { min, max } => Bounds { min: min.map(|min| min + MARGIN), max: max.map(|max| max - MARGIN) },
        }
    }
}

impl Goal {
    pub fn of(scenario: &Scenario) -> Result<Goal, InputError> {
        let (mut titles, mut aims) = (Vec::new(), Vec::new());
        // A drift is from figures that the edits are meant to change.
        for expectation in scenario.expectations.list.iter().filter(|it| it.baseline.is_none()) {
            titles.push(expectation.title.clone());
            let (metric, bounds) = (expectation.metric, expectation.bounds);
            let claims = expectation.claims.iter().filter(|claim| claim.exception.is_none());
            aims.extend(claims.map(|it| Aim { claim: it.clone(), metric, bounds }));
        }
        let is_expected = !titles.is_empty();
        let aim = |matchup, metric, bounds| Aim { claim: Claim::on(matchup, Side::A), metric, bounds };
        if !is_expected {
            titles.push("every matchup scores from 45% to 55%".to_owned());
            aims.extend((0..scenario.matchups.len()).map(|at| aim(at, Metric::Score, EVEN)));
        }
        if aims.is_empty() {
            return Err(InputError::new("every expectation is a known exception: remove one of those to tune for it"));
        }
        let mut matchups: IndexSet<usize> = aims.iter().flat_map(|it| it.claim.matchups()).collect();
        matchups.sort_unstable();
        let own_rule: IndexSet<usize> = aims
            .iter()
            .filter(|it| it.metric == Metric::Draw)
            .flat_map(|it| it.claim.seats())
            .map(|(at, _)| at)
            .collect();
        let few = Bounds { min: None, max: Some(MAX_DRAWS) };
        let draws = matchups.difference(&own_rule).map(|&at| aim(at, Metric::Draw, few)).collect();
        let mut goal =
            Goal { titles, is_expected, matchups: Vec::new(), aims, draws, max_rounds: scenario.max_rounds.into() };
        // From here on, matchups are numbered among the goal's own.
        let own = |at: usize| matchups.get_index_of(&at).expect("each aim's matchups are listed");
        for Aim { claim, .. } in goal.aims.iter_mut().chain(&mut goal.draws) {
            (claim.matchup, claim.before) = (own(claim.matchup), claim.before.map(own));
            claim.others.iter_mut().for_each(|(at, _)| *at = own(*at));
        }
        Ok(Goal { matchups: matchups.into_iter().collect(), ..goal })
    }

    /// The mean distance past the bounds, with stalemates counted in.
    pub fn miss(&self, outcomes: &[Outcome]) -> f64 {
        let total = |aims: &[Aim]| aims.iter().map(|aim| aim.miss(outcomes, aim.bounds)).sum::<f64>();
        (total(&self.aims) + STALEMATE * total(&self.draws)) / self.aims.len() as f64
    }

    /// What the search lowers.
    pub fn loss(&self, outcomes: &[Outcome]) -> f64 {
        let off_centre = self.aims.iter().map(|aim| aim.miss(outcomes, aim.ideal())).sum::<f64>();
        self.miss(outcomes) + CENTRING * off_centre / self.aims.len() as f64
    }

    /// About the noise in a loss that the search has judged.
    pub fn grain(&self) -> f64 {
        0.004 / (self.aims.len() as f64).sqrt()
    }

    pub fn figures(&self) -> usize {
        self.aims.len() + self.draws.len()
    }

    /// Of the bounds whose matchups all have an estimate.
    pub fn judge(&self, estimate: &dyn Fn(usize) -> Option<Estimate>, width: Width) -> Judgement {
        let verdict = |aim: &Aim| {
            let now = estimate(aim.claim.matchup)?;
            let each = aim.claim.seats().map(|(at, side)| Some(self.measure(aim.metric, side, &estimate(at)?)));
            let mut measure = Measure::mean(each.collect::<Option<Vec<_>>>()?);
            if let Some(before) = aim.claim.before {
                let before = estimate(before)?;
                let is_same = before.fingerprint == now.fingerprint;
                measure = if is_same {
                    Measure::default()
                } else {
                    measure.minus(self.measure(aim.metric, aim.claim.side, &before))
                };
            }
            let (miss, reach) = (|figure: f64| aim.bounds.miss(figure), width.reach(measure));
            let most = if aim.metric == Metric::MeanRounds { self.max_rounds } else { 1.0 };
            let least = if aim.claim.before.is_some() { -most } else { 0.0 };
            let worst = miss((measure.value - reach).max(least)).max(miss((measure.value + reach).min(most)));
            Some(match miss(measure.value) {
                _ if worst <= Estimate::TOLERANCE => Verdict::Met,
                miss if miss > reach => Verdict::NotMet,
                _ => Verdict::Undecided,
            })
        };
        let [aims, draws] = [&self.aims, &self.draws].map(|aims| aims.iter().filter_map(verdict).collect::<Vec<_>>());
        let count = |all: &[Verdict], kind| all.iter().filter(|&&verdict| verdict == kind).count();
        let found =
            [Verdict::NotMet, Verdict::Undecided].into_iter().find(|it| aims.contains(it) || draws.contains(it));
        Judgement {
            verdict: found.unwrap_or(Verdict::Met),
            bounded: aims.len(),
            outside: count(&aims, Verdict::NotMet),
            undecided: count(&aims, Verdict::Undecided),
            stalemates: count(&draws, Verdict::NotMet),
        }
    }

    fn measure(&self, metric: Metric, side: Side, estimate: &Estimate) -> Measure {
        let value = metric.of(&estimate.outcome(), side);
        match metric {
            Metric::Score => Measure::score(estimate, side),
            Metric::Win | Metric::Draw => Measure::bounded(value, (0.0, 1.0), estimate.duels),
            Metric::MeanRounds => Measure::bounded(value, (1.0, self.max_rounds), estimate.duels),
        }
    }
}
