//! The verdicts on a scenario, as `--json` gives them.

use indexmap::IndexMap;
use serde::Serialize;

use super::gate::{Demand, Gate};
use crate::scenario::expect::Metric;
use crate::study::judge::{Measure, Verdict};
use crate::study::lab::MAX_DRAWS;
use crate::study::pairing::Pairing;

const FORMAT: u32 = 1;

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
    pub heading: Demand,
    pub verdict: Verdict,
    pub matchups: Vec<Finding>,
}

/// The verdict on one matchup under one expectation.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub pairing: Pairing,
    /// The move whose use it is about.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub used: Option<String>,
    pub verdict: Verdict,
    /// Why it is known not to hold. Its verdict then counts for nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exception: Option<String>,
    /// None where `run` or `solve` did not play the matchup.
    #[serde(flatten)]
    pub measure: Option<Measure>,
}

impl Gate {
    /// `findings` are in the order of the questions.
    pub(super) fn conclude(&self, title: &str, findings: Vec<Finding>) -> Checked {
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
