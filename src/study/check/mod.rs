//! Judges a scenario's expectations: exactly where that is cheap, and else by sampling until each verdict is clear.

mod gate;
#[cfg(test)]
mod tests;
mod verdict;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

pub use self::gate::{Gate, Heading};
use self::verdict::Evidence;
pub use self::verdict::{Finding, Measure, Verdict};
use super::context::{Context, Error};
use super::estimate::{Effort, Estimator};
use super::lab::MAX_DRAWS;
use super::results::Results;
use super::sampling::{self, Job, Sampled, Sampler};
use super::tournament::sampled_result;
use crate::engine::BLOCK;
use crate::scenario::expect::Metric;
use crate::scenario::{Matchup, Scenario};
use crate::stats::sequential::{Risk, looks};

const FORMAT: u32 = 1;
/// In multiplications: a matchup is solved at once up to the first, and up to the second where sampling leaves it open.
const CHEAP_WORK: f64 = 1e9;
const LAST_RESORT_WORK: f64 = 5e10;
/// One round of sampling is at most this many times all before it, since early figures say little of what is needed.
const LONGEST_LEAP: u64 = 8;

/// The verdicts on one scenario.
#[derive(Clone, Debug, Serialize)]
pub struct Checked {
    pub format: u32,
    pub title: String,
    pub verdict: Verdict,
    pub confidence: f64,
    pub expectations: Vec<Judged>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Judged {
    #[serde(flatten)]
    pub heading: Heading,
    pub verdict: Verdict,
    pub matchups: Vec<Finding>,
}

/// Without `may_solve`, everything is sampled.
pub fn check(scenario: &Scenario, may_solve: bool, context: &Context) -> Result<Checked, Error> {
    let gate = Gate::strict(scenario)?;
    let matchups: Vec<&Matchup> = scenario.expected_matchups().collect();
    let mut trial = Trial { scenario, context, gate: &gate, known: vec![None; matchups.len()], matchups };
    if may_solve {
        trial.solve(gate.questions().flat_map(|(_, question)| question.matchups()).collect(), CHEAP_WORK)?;
    }
    let looks = looks(BLOCK, scenario.effort.max_duels);
    let risk = gate.risk(|matchup| trial.known[matchup].is_none(), looks.len());
    let mut findings = trial.sample(&looks, risk)?;
    if may_solve {
        let open = gate.questions().zip(&findings).filter(|(_, finding)| is_open(finding));
        trial.solve(open.flat_map(|((_, question), _)| question.matchups()).collect(), LAST_RESORT_WORK)?;
        trial.judge_again(&mut findings, risk);
    }
    let mut checked = gate.conclude(&scenario.title, findings);
    checked.warnings.splice(..0, scenario.warning_lines());
    Ok(checked)
}

fn is_open(finding: &Finding) -> bool {
    finding.verdict == Verdict::Undecided && (finding.exception.is_none() || finding.measure.is_none())
}

struct Trial<'a> {
    scenario: &'a Scenario,
    context: &'a Context,
    gate: &'a Gate,
    matchups: Vec<&'a Matchup>,
    known: Vec<Option<Evidence>>,
}

impl Trial<'_> {
    /// Solves those of the `wanted` matchups that take no more than `exact_work`.
    fn solve(&mut self, mut wanted: IndexSet<usize>, exact_work: f64) -> Result<(), Error> {
        wanted.retain(|&index| self.known[index].is_none_or(|known| known.duels > 0));
        let matchups: Vec<Matchup> = wanted.iter().map(|&index| self.matchups[index].clone()).collect();
        let estimator = Estimator::new(self.context, Effort { exact_work, duels: 1, seed: self.scenario.seed });
        for (index, estimate) in wanted.into_iter().zip(estimator.all("solving", &matchups)?) {
            if estimate.duels == 0 {
                self.known[index] = Some(Evidence::exact(&estimate, self.scenario.max_rounds));
            }
        }
        Ok(())
    }

    /// Takes the matchups of open questions from look to look, and gives a finding for each question.
    fn sample(&mut self, looks: &[u64], risk: Risk) -> Result<Vec<Finding>, Error> {
        let mut findings: Vec<Finding> =
            self.gate.questions().map(|(heading, question)| question.judge(heading, &self.known, risk)).collect();
        let mut found = vec![Sampled::default(); self.matchups.len()];
        loop {
            let targets = self.next_looks(&findings, looks);
            if targets.is_empty() {
                return Ok(findings);
            }
            let jobs = targets.iter().map(|(&index, &duels)| {
                let blocks = self.known[index].map_or(0, |known| known.duels / BLOCK)..duels.div_ceil(BLOCK);
                Job { matchup: self.matchups[index], duels, blocks }
            });
            let sampled =
                sampling::sample(&jobs.collect::<Vec<_>>(), self.scenario.seed, Sampler::Tables, self.context)?;
            for (&index, more) in targets.keys().zip(sampled) {
                found[index].tally.merge(&more.tally);
                let result = sampled_result(self.matchups[index], &found[index]);
                self.known[index] = Some(Evidence::of(&result, self.scenario.max_rounds));
            }
            self.judge_again(&mut findings, risk);
        }
    }

    /// For each matchup that more duels could help, the look to take it to.
    fn next_looks(&self, findings: &[Finding], looks: &[u64]) -> IndexMap<usize, u64> {
        let mut targets = IndexMap::new();
        for ((_, question), finding) in self.gate.questions().zip(findings).filter(|(_, finding)| is_open(finding)) {
            let needed = finding.measure.and_then(|measure| measure.duels_needed).unwrap_or(u64::MAX);
            for index in question.matchups().filter(|&index| self.known[index].is_none_or(|known| known.duels > 0)) {
                let played = self.known[index].map_or(0, |known| known.duels);
                let mut later = looks.iter().copied().filter(|&look| look > played);
                let Some(next) = later.next() else { continue };
                let look = later.rfind(|&look| look <= needed.min(LONGEST_LEAP * played)).unwrap_or(next);
                targets.entry(index).and_modify(|other: &mut u64| *other = look.max(*other)).or_insert(look);
            }
        }
        targets
    }

    /// A verdict that was clear at one look stands.
    fn judge_again(&self, findings: &mut [Finding], risk: Risk) {
        for ((heading, question), finding) in self.gate.questions().zip(findings) {
            if finding.verdict == Verdict::Undecided {
                *finding = question.judge(heading, &self.known, risk);
            }
        }
    }
}

impl Gate {
    /// The verdicts that a finished result supports, with no more duels. None if nothing is expected.
    pub fn judge(&self, results: &Results) -> Option<Checked> {
        let known: Vec<_> = results.matchups.iter().map(|it| Some(Evidence::of(it, results.max_rounds))).collect();
        let risk = self.risk(|matchup| matchup < known.len(), 1);
        let findings = self.questions().map(|(heading, question)| question.judge(heading, &known, risk));
        (!self.expectations.is_empty()).then(|| self.conclude(&results.title, findings.collect()))
    }

    /// `findings` are in the order of the questions.
    fn conclude(&self, title: &str, findings: Vec<Finding>) -> Checked {
        let mut findings = findings.into_iter();
        let judged = self.expectations.iter().map(|(heading, questions)| {
            let matchups: Vec<Finding> = findings.by_ref().take(questions.len()).collect();
            let verdict = matchups.iter().filter(|it| it.exception.is_none()).map(|it| it.verdict).max();
            Judged { heading: heading.clone(), verdict: verdict.unwrap_or(Verdict::Pass), matchups }
        });
        let expectations: Vec<Judged> = judged.collect();
        Checked {
            format: FORMAT,
            title: title.to_owned(),
            verdict: expectations.iter().map(|it| it.verdict).max().unwrap_or(Verdict::Pass),
            confidence: self.confidence,
            warnings: self.warnings.iter().cloned().chain(expectations.iter().flat_map(Judged::warnings)).collect(),
            expectations,
        }
    }
}

impl Judged {
    fn warnings(&self) -> Vec<String> {
        let place = &self.heading.place;
        let mut warnings = Vec::new();
        let draws = self.matchups.iter().filter_map(|finding| Some((finding, finding.measure?.draw)));
        let drawn: Vec<_> =
            draws.filter(|&(_, draw)| self.heading.metric == Metric::Score && draw > MAX_DRAWS).collect();
        if let Some((worst, draw)) = drawn.iter().max_by(|x, y| x.1.total_cmp(&y.1)) {
            let others = if drawn.len() > 1 { format!(", the most of {} such", drawn.len()) } else { String::new() };
            warnings.push(format!(
                "{place}: the score of {} rests on {:.1}% draws{others}; a stalemate scores 50% without being \
                 balanced, so raise `max_rounds` or bound `metric = \"draw\"`",
                worst.pairing,
                draw * 100.0
            ));
        }
        let mut is_needed: IndexMap<&str, bool> = IndexMap::new();
        for finding in &self.matchups {
            if let Some(reason) = &finding.exception {
                *is_needed.entry(reason).or_default() |= finding.verdict != Verdict::Pass;
            }
        }
        let stale = is_needed.into_iter().filter(|&(_, is_needed)| !is_needed);
        warnings
            .extend(stale.map(|(reason, _)| format!("{place}: the exception \"{reason}\" is not needed: remove it")));
        warnings
    }
}
