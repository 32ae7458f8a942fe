//! What `tune` aims at, and how far a scenario is from it.

use indexmap::IndexSet;
use serde::Serialize;

use crate::duel::Side;
use crate::evaluator::{Error, Evaluator, Request};
use crate::input::{Edit, InputError};
use crate::scenario::expect::{Bounds, Claim, Expectation, Metric};
use crate::scenario::{Draft, Matchup, Scenario};
use crate::stats::sequential::Risk;
use crate::stats::{Confidence, Interval};
use crate::study::judge::{Aim, Known, Measure, Verdict, shared_risk, tallied};
use crate::study::lab::{MAX_DRAWS, written};
use crate::study::observed::Observed;

const EVEN: Bounds = Bounds { min: Some(0.45), max: Some(0.55) };
/// The search prefers to clear a lone bound by this much.
const MARGIN: f64 = 0.02;
/// What nearness to the middle of the bounds counts for, and what a stalemate does, beside a miss.
const CENTRING: f64 = 0.25;
const STALEMATE: f64 = 3.0;

pub struct Goal {
    /// Whether it is the scenario's own expectations.
    pub is_expected: bool,
    variants: Vec<Variant>,
    /// The user's, and then those on draws. Matchups are numbered among the goal's own, one variant after another.
    pub aims: Vec<Aim>,
    /// For each of the user's aims, the words of the expectation that it belongs to.
    titles: Vec<String>,
    /// All the figures that the aims are made of.
    pub terms: Vec<Term>,
    /// For each matchup, whether a term needs its whole tally.
    pub tallied: Vec<bool>,
}

/// The scenario as it stands, or under some edits.
struct Variant {
    label: Option<String>,
    draft: Draft,
    /// How many matchups it expects anything of, and those that the goal speaks of.
    expected: usize,
    picked: IndexSet<usize>,
}

/// One aim's metric in one matchup.
pub struct Term {
    pub aim: usize,
    pub matchup: usize,
    pub side: Side,
    /// Its part in the aim's figure.
    weight: f64,
}

/// How one of the goal's expectations stands.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub title: String,
    pub metric: Metric,
    pub is_change: bool,
    pub bounded: usize,
    pub met: usize,
    /// Its lowest figure and its highest.
    pub range: Interval,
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

/// The aims that a scenario states, each with its title. With no expectations, every matchup is to be even.
fn stated(scenario: &Scenario) -> Vec<(String, Aim)> {
    let mut aims = Vec::new();
    for expectation in expectations(scenario) {
        let (metric, bounds) = (expectation.metric, expectation.bounds);
        let claims = expectation.claims.iter().filter(|claim| claim.exception.is_none());
        aims.extend(claims.map(|it| (expectation.title.clone(), Aim { claim: it.clone(), metric, bounds, less: 0.0 })));
    }
    if expectations(scenario).next().is_none() {
        let even = |at| ("every matchup scores from 45% to 55%".to_owned(), aim(at, Metric::Score, EVEN));
        aims.extend((0..scenario.matchups.len()).map(even));
    }
    aims
}

/// A drift is from figures that the edits are meant to change, so it is no goal.
fn expectations(scenario: &Scenario) -> impl Iterator<Item = &Expectation> {
    scenario.expectations.list.iter().filter(|it| it.baseline.is_none())
}

fn aim(matchup: usize, metric: Metric, bounds: Bounds) -> Aim {
    Aim { claim: Claim::on(matchup, Side::A), metric, bounds, less: 0.0 }
}

impl Goal {
    /// It is to hold in the scenario, and also under each of the sets of edits in `also`.
    pub fn of(scenario: &Scenario, also: &[Vec<Edit>]) -> Result<Goal, InputError> {
        let (mut variants, mut aims, mut titles, mut count) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for edits in [&Vec::new()].into_iter().chain(also) {
            let label = (!edits.is_empty()).then(|| written(edits).join("; "));
            let scenario = scenario.draft.edited(edits)?.resolve()?;
            let stated = stated(&scenario);
            let mut picked: IndexSet<usize> = stated.iter().flat_map(|(_, aim)| aim.claim.matchups()).collect();
            picked.sort_unstable();
            let own = |at: usize| count + picked.get_index_of(&at).expect("each aim's matchups are listed");
            for (title, aim) in stated {
                titles.push(label.iter().fold(title, |title, label| format!("{title}, with {label}")));
                aims.push(Aim { claim: aim.claim.renumbered(own), ..aim });
            }
            count += picked.len();
            variants.push(Variant {
                label,
                expected: scenario.expected_matchups().count(),
                picked,
                draft: scenario.draft,
            });
        }
        if aims.is_empty() {
            return Err(InputError::new("every expectation is a known exception: remove one of those to tune for it"));
        }
        let on_draws = aims.iter().filter(|it| it.metric == Metric::Draw);
        let own_rule: IndexSet<usize> = on_draws.flat_map(|it| it.claim.seats()).map(|(at, _)| at).collect();
        let few = Bounds { min: None, max: Some(MAX_DRAWS) };
        aims.extend((0..count).filter(|at| !own_rule.contains(at)).map(|at| aim(at, Metric::Draw, few)));
        let terms = aims.iter().enumerate().flat_map(|(aim, Aim { claim, .. })| {
            let weight = 1.0 / claim.seats().count() as f64;
            let term = move |weight: f64| move |(matchup, side)| Term { aim, matchup, side, weight };
            claim.seats().map(term(weight)).chain(claim.befores().map(term(-weight)))
        });
        let (terms, is_expected) = (terms.collect(), expectations(scenario).next().is_some());
        Ok(Goal { is_expected, variants, tallied: tallied(&aims, count), aims, titles, terms })
    }

    /// How many matchups it speaks of.
    pub fn size(&self) -> usize {
        self.tallied.len()
    }

    /// The user's own aims.
    pub fn stated(&self) -> &[Aim] {
        &self.aims[..self.titles.len()]
    }

    /// For each matchup, the edits of its variant.
    pub fn labels(&self) -> Vec<Option<String>> {
        self.variants.iter().flat_map(|it| vec![it.label.clone(); it.picked.len()]).collect()
    }

    /// Its matchups under some edits, unless those leave a variant invalid or its matchups other ones.
    pub fn matchups(&self, settings: &[Edit]) -> Option<Vec<Matchup>> {
        let mut matchups = Vec::new();
        for Variant { draft, expected, picked, .. } in &self.variants {
            let scenario = draft.variant(settings).ok()?;
            let all = Some(Vec::from_iter(scenario.expected_matchups())).filter(|all| all.len() == *expected)?;
            matchups.extend(picked.iter().map(|&at| all[at].clone()));
        }
        Some(matchups)
    }

    /// Plays matchups, each of which comes with the number of the one that it stands for.
    pub fn observe<'m>(
        &self,
        (evaluator, stage): (&Evaluator, &str),
        matchups: impl IntoIterator<Item = (usize, &'m Matchup)>,
        request: &Request,
    ) -> Result<Vec<Observed>, Error> {
        let (numbers, matchups): (Vec<usize>, Vec<&Matchup>) = matchups.into_iter().unzip();
        evaluator.evaluate(stage, matchups, |at, inquiry| Observed::ask(inquiry, request, self.tallied[numbers[at]]))
    }

    pub fn figure(&self, term: &Term, observed: &Observed) -> f64 {
        self.aims[term.aim].estimate(observed, term.side).value
    }

    /// One for each term, given what each matchup showed.
    pub fn figures(&self, observed: &[Observed]) -> Vec<f64> {
        self.terms.iter().map(|term| self.figure(term, &observed[term.matchup])).collect()
    }

    /// For each aim, how far its figure lies past the `bounds`.
    fn misses(&self, figures: &[f64], bounds: impl Fn(&Aim) -> Bounds) -> Vec<f64> {
        let mut sums = vec![(0.0, 0.0); self.aims.len()];
        for (term, figure) in self.terms.iter().zip(figures) {
            sums[term.aim].0 += term.weight * figure;
            sums[term.aim].1 += term.weight.max(0.0) * figure;
        }
        // A miss in rounds counts as a share of the duel's length, to weigh like a miss in a rate.
        let scale = |aim: &Aim, length: f64| if aim.metric == Metric::MeanRounds { length } else { 1.0 };
        self.aims
            .iter()
            .zip(sums)
            .map(|(aim, (figure, length))| bounds(aim).miss(figure) / scale(aim, length))
            .collect()
    }

    /// The mean distance past the bounds, with stalemates counted in.
    pub fn miss(&self, figures: &[f64]) -> f64 {
        let misses = self.misses(figures, |aim| aim.bounds);
        let (stated, draws) = misses.split_at(self.titles.len());
        (stated.iter().sum::<f64>() + STALEMATE * draws.iter().sum::<f64>()) / stated.len() as f64
    }

    /// What the search lowers.
    pub fn loss(&self, figures: &[f64]) -> f64 {
        let off_centre: f64 = self.misses(figures, Aim::ideal)[..self.titles.len()].iter().sum();
        self.miss(figures) + CENTRING * off_centre / self.titles.len() as f64
    }

    /// About the noise in a loss that the search has judged.
    pub fn grain(&self) -> f64 {
        0.004 / (self.titles.len() as f64).sqrt()
    }

    /// A tuning is judged at so many `looks`, which share the risk.
    fn risk(&self, looks: usize) -> Risk {
        shared_risk(&self.aims, Confidence::LEVEL, |_| true, looks)
    }

    /// Of the bounds whose matchups have all been played.
    pub fn judge(&self, known: Known<'_>, looks: usize) -> Judgement {
        let (risk, (aims, draws)) = (self.risk(looks), self.aims.split_at(self.titles.len()));
        let verdicts = |aims: &[Aim]| aims.iter().filter_map(|aim| Some(aim.judge(known, risk)?.0)).collect::<Vec<_>>();
        let (aims, draws) = (verdicts(aims), verdicts(draws));
        let count = |all: &[Verdict], kind| all.iter().filter(|&&verdict| verdict == kind).count();
        Judgement {
            verdict: aims.iter().chain(&draws).copied().max().unwrap_or(Verdict::Pass),
            bounded: aims.len(),
            outside: count(&aims, Verdict::Fail),
            undecided: count(&aims, Verdict::Undecided),
            stalemates: count(&draws, Verdict::Fail),
        }
    }

    /// The same, for each expectation in each variant.
    pub fn standings(&self, known: Known<'_>, looks: usize) -> Vec<Standing> {
        let (risk, mut standings) = (self.risk(looks), Vec::<Standing>::new());
        for (title, aim) in self.titles.iter().zip(&self.aims) {
            let Some((verdict, Measure { figure, .. })) = aim.judge(known, risk) else { continue };
            let (metric, met) = (aim.metric, usize::from(verdict == Verdict::Pass));
            match standings.last_mut().filter(|last| (&last.title, last.metric) == (title, metric)) {
                Some(last) => {
                    (last.bounded, last.met) = (last.bounded + 1, last.met + met);
                    last.range = Interval(last.range.0.min(figure), last.range.1.max(figure));
                }
                None => {
                    let (is_change, range) = (aim.claim.before.is_some(), Interval(figure, figure));
                    standings.push(Standing { title: title.clone(), metric, is_change, bounded: 1, met, range });
                }
            }
        }
        standings
    }
}
