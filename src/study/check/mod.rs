//! Judges a scenario's expectations: exactly where that is cheap, and else by sampling until each verdict is clear.

mod gate;
mod record;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;

pub use self::gate::{Demand, Gate};
pub use self::record::{Checked, Finding, Judged};
use super::judge::{Aim, Known, Verdict, shared_risk, tallied};
use super::observed::Observed;
use super::results::{MatchupResult, Results};
use crate::evaluator::{Amount, BLOCK, Error, Evaluator, Request, Solving};
use crate::scenario::{Matchup, Scenario};
use crate::stats::sequential::{Risk, looks};

/// In multiplications: a matchup is solved at once up to the first, and up to the second where sampling leaves it open.
const CHEAP_WORK: f64 = 1e9;
const LAST_RESORT_WORK: f64 = 5e10;
/// One round of sampling is at most this many times all before it, since early figures say little of what is needed.
const LONGEST_LEAP: u64 = 8;

/// The duels to which some matchups are to be sampled, by the matchups' numbers.
type Targets = IndexMap<usize, u64>;

/// Without `may_solve`, everything is sampled.
pub fn check(scenario: &Scenario, may_solve: bool, evaluator: &Evaluator) -> Result<Checked, Error> {
    let gate = Gate::strict(scenario)?;
    let (aims, looks) = (gate.aims(), looks(BLOCK, scenario.effort.max_duels));
    let matchups: Vec<&Matchup> = scenario.expected_matchups().collect();
    let (mut known, tallied) = (vec![None; matchups.len()], tallied(&aims, matchups.len()));
    let play = |known: &mut [Option<Observed>], targets: Targets, work: Option<f64>| -> Result<(), Error> {
        let solving = work.filter(|_| may_solve).map_or(Solving::Never, Solving::Within);
        let targets = Vec::from_iter(targets);
        let found = evaluator.evaluate("checking", targets.iter().map(|it| matchups[it.0]), |at, inquiry| {
            let (index, duels) = targets[at];
            Observed::ask(inquiry, &Request { solving, ..Request::cheaper(duels, scenario.seed) }, tallied[index])
        })?;
        targets.iter().zip(found).for_each(|(&(index, _), observed)| known[index] = Some(observed));
        Ok(())
    };

    let first_look = aims.iter().flat_map(|aim| aim.claim.matchups()).map(|index| (index, looks[0]));
    play(&mut known, first_look.collect(), Some(CHEAP_WORK))?;
    let risk = shared_risk(&aims, gate.confidence, |index| sampled(&known, index).is_some(), looks.len());
    let mut findings = gate.findings(&aims, &known, risk);
    loop {
        let targets = next_looks(&aims, &findings, &known, &looks);
        if targets.is_empty() {
            break;
        }
        play(&mut known, targets, None)?;
        judge_again(&aims, &mut findings, &known, risk);
    }
    // What is too large to solve even now keeps the sample that it has.
    let unsettled = open(&aims, &findings).flat_map(|(aim, _)| aim.claim.matchups());
    let last_resort = unsettled.filter_map(|index| Some((index, sampled(&known, index)?))).collect();
    play(&mut known, last_resort, Some(LAST_RESORT_WORK))?;
    judge_again(&aims, &mut findings, &known, risk);

    let mut checked = gate.conclude(&scenario.title, findings);
    checked.warnings.splice(..0, scenario.warning_lines());
    Ok(checked)
}

/// The duels that a matchup has been sampled for, unless it was solved.
fn sampled(known: Known<'_>, index: usize) -> Option<u64> {
    known.get(index)?.as_ref()?.odds.basis.duels()
}

/// The claims that are worth more work: a known exception is not.
fn open<'a>(aims: &'a [Aim], findings: &'a [Finding]) -> impl Iterator<Item = (&'a Aim, &'a Finding)> {
    aims.iter().zip(findings).filter(|(_, it)| it.verdict == Verdict::Undecided && it.exception.is_none())
}

/// For each matchup that more duels could help, the look to take it to.
fn next_looks(aims: &[Aim], findings: &[Finding], known: Known<'_>, looks: &[u64]) -> Targets {
    let mut targets = Targets::new();
    for (aim, finding) in open(aims, findings) {
        let needed = finding.measure.and_then(|measure| measure.duels_needed).unwrap_or(u64::MAX);
        for (index, played) in aim.claim.matchups().filter_map(|index| Some((index, sampled(known, index)?))) {
            let mut later = looks.iter().copied().filter(|&look| look > played);
            let Some(next) = later.next() else { continue };
            let look = later.rfind(|&look| look <= needed.min(LONGEST_LEAP * played)).unwrap_or(next);
            targets.entry(index).and_modify(|other| *other = look.max(*other)).or_insert(look);
        }
    }
    targets
}

/// A verdict that was clear at one look stands.
fn judge_again(aims: &[Aim], findings: &mut [Finding], known: Known<'_>, risk: Risk) {
    for (aim, finding) in aims.iter().zip(findings).filter(|(_, finding)| finding.verdict == Verdict::Undecided) {
        if let Some((verdict, measure)) = aim.judge(known, risk) {
            (finding.verdict, finding.measure) = (verdict, Some(measure));
        }
    }
}

impl Gate {
    /// The verdicts that a finished result supports, with no more duels. None if nothing is expected.
    pub fn judge(&self, results: &Results) -> Option<Checked> {
        let (aims, looks) = (self.aims(), self.precision.map_or(1, |to| Amount::Precision(to).looks()));
        if aims.is_empty() {
            return None;
        }
        let questions = self.expectations.iter().flat_map(|(_, questions)| questions);
        let on_use = questions.filter(|it| !it.moves.is_empty());
        let moves: IndexMap<_, _> = on_use.flat_map(|it| it.claim.seats().map(|seat| (seat, &it.moves))).collect();
        let observed = |(at, it): (usize, &MatchupResult)| {
            let is_move = |side, name: &str| moves.get(&(at, side)).is_some_and(|all| all.iter().any(|it| it == name));
            Some(Observed::of(&it.tally, it.odds(results.max_rounds), results.max_rounds, is_move))
        };
        let known: Vec<_> = results.matchups.iter().enumerate().map(observed).collect();
        let risk = shared_risk(&aims, self.confidence, |index| sampled(&known, index).is_some(), looks);
        Some(self.conclude(&results.title, self.findings(&aims, &known, risk)))
    }

    /// One for each question, in order.
    fn aims(&self) -> Vec<Aim> {
        let all =
            self.expectations.iter().flat_map(|(heading, questions)| questions.iter().map(move |it| (heading, it)));
        all.map(|(&Demand { metric, bounds, .. }, question)| Aim {
            claim: question.claim.clone(),
            metric,
            bounds,
            less: question.less.unwrap_or(0.0),
        })
        .collect()
    }

    /// A claim whose matchups were not all played is undecided.
    fn findings(&self, aims: &[Aim], known: Known<'_>, risk: Risk) -> Vec<Finding> {
        let questions = self.expectations.iter().flat_map(|(_, questions)| questions);
        let unjudged = questions.map(|question| Finding {
            pairing: question.pairing.clone(),
            used: question.claim.used.clone(),
            verdict: Verdict::Undecided,
            exception: question.claim.exception.clone(),
            measure: None,
        });
        let mut findings: Vec<Finding> = unjudged.collect();
        judge_again(aims, &mut findings, known, risk);
        findings
    }
}
