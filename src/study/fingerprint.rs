//! A hash of all that a scenario's numbers depend on.

use super::results::FORMAT;
use super::stored::MAX_STORED_BYTES;
use crate::evaluator::{REVISION, seed_of};
use crate::scenario::Scenario;

/// Changes whenever a result could: with any input, setting or baseline, the seed or the sampler's revision.
pub fn fingerprint(scenario: &Scenario) -> u64 {
    let (inputs, settings) = (scenario.inputs(), scenario.settings(MAX_STORED_BYTES));
    let program = format!("{REVISION} {FORMAT}");
    let inputs = inputs.iter().flat_map(|(path, value)| [path, value]);
    let labels: Vec<&str> = inputs.chain(&settings).chain([&program]).map(String::as_str).collect();
    seed_of(scenario.seed, &labels)
}
