//! The engines against known answers and against each other.

mod advice;
mod best_play;
mod budget;
mod cases;
mod conformance;
mod house_rules;
mod made_up_rules;
mod patterns;
mod players;
mod sampler;
mod strategies;
mod teams;

use super::results::{MatchupResult, Results};
use super::tournament;
use crate::duel::Side;
use crate::evaluator::{Evaluator, Request, Sampler};
use crate::scenario::{Draft, Edit, Scenario};
use crate::stats::Tally;
use crate::stats::agreement::{self, ERRORS};

fn scenario(text: &str, edits: &[&str]) -> Scenario {
    let edits: Vec<Edit> = edits.iter().map(|edit| edit.parse().unwrap()).collect();
    let resolved = Draft::parse("test.toml", text).and_then(|draft| draft.edited(&edits)?.resolve());
    resolved.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn case(name: &str, edits: &[&str]) -> Scenario {
    let path = format!("{}/tests/cases/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    scenario(&std::fs::read_to_string(path).unwrap(), edits)
}

fn run_all(scenario: &Scenario, sampler: Sampler) -> Results {
    tournament::play(scenario, &Request::run(scenario, sampler), &Evaluator::default()).unwrap()
}

fn run(scenario: &Scenario, sampler: Sampler) -> MatchupResult {
    run_all(scenario, sampler).matchups.remove(0)
}

fn solve(scenario: &Scenario) -> MatchupResult {
    tournament::play(scenario, &Request::solve(scenario), &Evaluator::default()).unwrap().matchups.remove(0)
}

fn assert_agrees(sampled: &MatchupResult, exact: &MatchupResult, what: &str) {
    agreement::assert_agrees(&sampled.tally, &exact.tally, what);
}
