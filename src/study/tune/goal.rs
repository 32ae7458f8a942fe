//! What `tune` aims at, and how far a scenario is from it.

use indexmap::IndexSet;
use serde::Serialize;

use crate::duel::Side;
use crate::input::InputError;
use crate::scenario::Scenario;
use crate::scenario::expect::{Bounds, Claim, Metric, Outcome};
use crate::stats::Confidence;
use crate::study::judge::{Aim, Known, Verdict, shared_risk};
use crate::study::lab::MAX_DRAWS;

const EVEN: Bounds = Bounds { min: Some(0.45), max: Some(0.55) };
/// The search prefers to clear a lone bound by this much.
const MARGIN: f64 = 0.02;
/// What nearness to the middle of the bounds counts for, and what a stalemate does, beside a miss.
const CENTRING: f64 = 0.25;
const STALEMATE: f64 = 3.0;

pub struct Goal {
    /// In words.
    pub titles: Vec<String>,
    /// Whether it is the scenario's own expectations.
    pub is_expected: bool,
    /// The matchups that it speaks of, among the scenario's expected ones.
    pub matchups: Vec<usize>,
    aims: Vec<Aim>,
    draws: Vec<Aim>,
}

/// Of a goal, a verdict has words of its own.
pub fn as_goal<S: serde::Serializer>(verdict: &Verdict, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(match verdict {
        Verdict::Pass => "met",
        Verdict::Undecided => "undecided",
        Verdict::Fail => "not-met",
    })
}

/// How the bounds stand.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Judgement {
    #[serde(serialize_with = "as_goal")]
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
        // A miss in rounds counts as a share of the duel's length, to weigh like a miss in a rate.
        let scale = if self.metric == Metric::MeanRounds { self.claim.mean(figure) } else { 1.0 };
        bounds.miss(self.figure(figure)) / scale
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
            aims.extend(claims.map(|it| Aim { claim: it.clone(), metric, bounds, less: 0.0 }));
        }
        let is_expected = !titles.is_empty();
        let aim = |matchup, metric, bounds| Aim { claim: Claim::on(matchup, Side::A), metric, bounds, less: 0.0 };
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
        let mut goal = Goal { titles, is_expected, matchups: Vec::new(), aims, draws };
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

    /// Of the bounds whose matchups have all been played. A tuning is judged at so many `looks`, which share the risk.
    pub fn judge(&self, known: Known<'_>, looks: usize) -> Judgement {
        let risk = shared_risk(self.aims.iter().chain(&self.draws), Confidence::LEVEL, |_| true, looks);
        let verdicts = |aims: &[Aim]| aims.iter().filter_map(|aim| Some(aim.judge(known, risk)?.0)).collect::<Vec<_>>();
        let (aims, draws) = (verdicts(&self.aims), verdicts(&self.draws));
        let count = |all: &[Verdict], kind| all.iter().filter(|&&verdict| verdict == kind).count();
        Judgement {
            verdict: aims.iter().chain(&draws).copied().max().unwrap_or(Verdict::Pass),
            bounded: aims.len(),
            outside: count(&aims, Verdict::Fail),
            undecided: count(&aims, Verdict::Undecided),
            stalemates: count(&draws, Verdict::Fail),
        }
    }

    pub fn figures(&self) -> usize {
        self.aims.len() + self.draws.len()
    }
}
