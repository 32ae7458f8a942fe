//! What a scenario expects, as a plain record with its baselines read in. A shard carries it along.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::duel::Side;
use crate::input::{InputError, Place, Problems};
use crate::scenario::expect::{Baseline, Bounds, Claim, Expectation, Metric};
use crate::scenario::{Matchup, Scenario};
use crate::study::pairing::Pairing;
use crate::study::stored::{MAX_STORED_BYTES, Stored};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gate {
    /// The chance that no verdict is wrong is at least this.
    pub confidence: f64,
    pub expectations: Vec<(Demand, Vec<Question>)>,
    pub warnings: Vec<String>,
    /// Where the run stops at a precision, its verdicts must allow for that. A shard has it among its own facts.
    #[serde(skip)]
    pub precision: Option<f64>,
}

/// What all the matchups of one expectation have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Demand {
    pub title: String,
    /// `file:line`, without the file's folder.
    pub place: String,
    pub metric: Metric,
    pub bounds: Bounds,
    /// Whether the figures are changes: from a baseline, or from the level before.
    pub is_change: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// From the claim's side.
    pub pairing: Pairing,
    pub claim: Claim,
    /// A figure that is known without playing, and is taken off.
    pub less: Option<f64>,
    /// For a claim on use, all his moves. A stored tally does not tell them from his other actions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<String>,
}

impl Gate {
    /// Refuses what cannot be judged.
    pub fn strict(scenario: &Scenario) -> Result<Gate, InputError> {
        let (gate, faults) = Gate::read(scenario);
        let problems = Problems::default();
        if scenario.expectations.list.is_empty() {
            let example = "add an `[[expect]]` table, with for example `min = 0.45` and `max = 0.55`";
            return Err(InputError::new(format!("{} has no expectations to check: {example}", scenario.draft.name)));
        }
        faults.into_iter().for_each(|(place, fault)| problems.error(&place, fault));
        problems.finish().map(|_| gate)
    }

    /// Leaves out what cannot be judged, with a warning.
    pub fn lenient(scenario: &Scenario) -> Gate {
        let (mut gate, faults) = Gate::read(scenario);
        gate.warnings.extend(faults.iter().map(|(place, fault)| format!("{}: {fault}", place.line())));
        gate
    }

    fn read(scenario: &Scenario) -> (Gate, Vec<(Place, String)>) {
        let matchups: Vec<&Matchup> = scenario.expected_matchups().collect();
        let (confidence, precision) = (scenario.effort.confidence, scenario.effort.precision);
        let mut gate = Gate { confidence, expectations: Vec::new(), warnings: Vec::new(), precision };
        let (mut faults, mut baselines) = (Vec::new(), IndexMap::new());
        for expectation in &scenario.expectations.list {
            let Expectation { title, place, metric, bounds, baseline, claims } = expectation;
            let mut questions: Vec<Question> = claims.iter().map(|claim| question(claim, *metric, &matchups)).collect();
            if questions.is_empty() {
                let remedy = "see that its fighters meet, at its levels (`improves` needs two levels or more)";
                faults.push((place.clone(), format!("this expectation selects no matchup: {remedy}")));
                continue;
            }
            if let Some(baseline @ Baseline { name, place, .. }) = baseline {
                let stored = baselines.entry(name).or_insert_with(|| load(baseline));
                match stored.as_ref().map_err(String::clone).and_then(|it| anchor(expectation, &mut questions, it)) {
                    Ok(warning) => gate.warnings.extend(warning.map(|it| format!("{}: {it}", place.line()))),
                    Err(fault) => {
                        faults.push((place.clone(), fault));
                        continue;
                    }
                }
            }
            let is_change = baseline.is_some() || (claims[0].before.is_some() && *metric != Metric::Loss);
            let place = place.line();
            let heading = Demand { title: title.clone(), place, metric: *metric, bounds: *bounds, is_change };
            gate.expectations.push((heading, questions));
        }
        (gate, faults)
    }
}

fn load(baseline: &Baseline) -> Result<Stored, String> {
    Stored::parse(&baseline.name, &baseline.text(MAX_STORED_BYTES)?).map_err(|error| error.message().to_owned())
}

fn question(claim: &Claim, metric: Metric, matchups: &[&Matchup]) -> Question {
    let pairing = |matchup: usize, side: Side| Pairing::of(matchups[matchup], side);
    // A fighter scores a half against himself, which no sample could show. But where the level changes nothing, the
    // judge needs both matchups to see that the gain is exactly 0.
    let is_mirror = |at: usize| pairing(at, Side::A) == pairing(at, Side::B);
    let differs = |at: usize| matchups[at].fingerprint() != matchups[claim.matchup].fingerprint();
    let is_even = metric == Metric::Score && claim.before.is_some_and(|at| is_mirror(at) && differs(at));
    let who = pairing(claim.matchup, claim.side);
    Question {
        pairing: if claim.others.is_empty() && claim.stage.is_none() {
            who
        } else {
            who.against_the_field(claim.stage)
        },
        claim: Claim { before: claim.before.filter(|_| !is_even), ..claim.clone() },
        less: is_even.then_some(0.5),
        moves: claim
            .used
            .iter()
            .flat_map(|_| matchups[claim.matchup].teams[claim.side].moves())
            .map(str::to_owned)
            .collect(),
    }
}

/// Gives each question its stored figure, and perhaps a warning.
fn anchor(expectation: &Expectation, questions: &mut Vec<Question>, stored: &Stored) -> Result<Option<String>, String> {
    let (stored, mut noise) = (stored.by_pairing(), 0.0f64);
    questions
        .retain(|question| question.claim.exception.is_none() || stored.contains_key(&question.pairing.by_stages()));
    for question in questions {
        let who = &question.pairing;
        let then = stored
            .get(&who.by_stages())
            .ok_or(format!("the baseline lacks {who}: store a new one, or add an exception"))?;
        question.less = Some(expectation.metric.of(&then.outcome, Side::A));
        noise = noise.max(if then.basis().is_exact() { 0.0 } else { then.score_a_ci.half_width() });
    }
    if expectation.metric == Metric::MeanRounds {
        let warning = "the baseline was sampled, and its own noise may pass for drift: store one from `solve`";
        return Ok((noise > 0.0).then(|| warning.to_owned()));
    }
    let is_noisy = expectation.bounds.max.is_some_and(|it| it < 2.0 * noise);
    Ok(is_noisy.then(|| {
        let noise = noise * 100.0;
        format!("the baseline's own noise of ±{noise:.1} points may pass for drift: store one from `solve`, or of more duels")
    }))
}
