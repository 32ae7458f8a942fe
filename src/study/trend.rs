//! How a metric other than the score runs through the points of a sweep.

use indexmap::IndexSet;
use serde::Serialize;

use super::lab::Lab;
use super::observed::Observed;
use crate::duel::Side;
use crate::evaluator::{Error, Inquiry};
use crate::input::InputError;
use crate::scenario::Matchup;
use crate::scenario::expect::{Metric, move_named};
use crate::stats::{Confidence, Estimate, Figure};

/// A fighter's mean over his matchups, at each point.
#[derive(Debug, Serialize)]
pub struct Trend {
    pub metric: Metric,
    /// The move whose use it is.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub used: Option<String>,
    pub figures: Vec<Figure>,
}

/// The spelling of the move that is asked about, if there is one.
pub fn checked_move(lab: &Lab<'_>, metric: Metric, name: Option<&str>) -> Result<Option<String>, InputError> {
    let named = |name| match metric {
        Metric::Use => move_named(&lab.draft, &lab.scenario.matchups, name),
        _ => Err("it says whose use to measure: add `--metric use`, or leave it out".to_owned()),
    };
    name.map(named).transpose().map_err(|why| InputError::new(format!("--move: {why}")))
}

/// `played` has the matchups of each point, and `seats` the fighter's among them. With no move that is `used`, a
/// [`Metric::Use`] has a trend for each of his moves.
pub fn trends(
    lab: &Lab<'_>,
    played: &[Vec<Matchup>],
    seats: &[(usize, Side)],
    (metric, used): (Metric, Option<String>),
) -> Result<Vec<Trend>, Error> {
    let his: Vec<(&Matchup, Side)> =
        played.iter().flat_map(|all| seats.iter().map(|&(at, side)| (&all[at], side))).collect();
    let request = lab.request(played.len() * played[0].len());
    let ask = |_, inquiry: &Inquiry<'_>| Observed::ask(inquiry, &request, metric.needs_a_tally());
    let own = lab.evaluator.evaluate("measuring", his.iter().map(|it| it.0), ask)?;
    let adapted = his.iter().filter(|_| metric == Metric::Loss).map(|&(matchup, side)| matchup.adapted(side));
    let adapted = lab.evaluator.odds("adapting", &Vec::from_iter(adapted), &request)?;

    let moves: IndexSet<&str> = his.iter().flat_map(|&(matchup, side)| matchup.teams[side].moves()).collect();
    let names: Vec<Option<&str>> = match (metric, &used) {
        (Metric::Use, None) => moves.into_iter().map(Some).collect(),
        _ => vec![used.as_deref()],
    };
    let confidence = Confidence::among(names.len() * played.len());
    let trend = |used: Option<&str>| {
        let estimate = |at: usize| match adapted.get(at) {
            Some(adapted) => adapted.gain(&own[at].odds, his[at].1),
            None => own[at].estimate(metric, used, his[at].1),
        };
        let estimates: Vec<Estimate> = (0..his.len()).map(estimate).collect();
        let figures =
            estimates.chunks(seats.len()).map(|point| confidence.figure(Estimate::mean(point.iter().copied())));
        Trend { metric, used: used.map(str::to_owned), figures: figures.collect() }
    };
    Ok(names.into_iter().map(trend).collect())
}
