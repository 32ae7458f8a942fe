//! A hash of all that a scenario's numbers depend on.

use super::results::FORMAT;
use crate::evaluator::{REVISION, seed_of};
use crate::scenario::Scenario;

/// Changes whenever a result could: with any input, the seed, the number of duels or the sampler's revision.
pub fn fingerprint(scenario: &Scenario) -> u64 {
    let settings = ["precision", "confidence", "max_duels", "expect"]
        .map(|key| scenario.draft.root.get(key).map(ToString::to_string));
    let (inputs, run) = (
        scenario.inputs(),
        format!(
            "{} {REVISION} {FORMAT} {} {}",
            scenario.duels,
            scenario.title,
            settings.map(Option::unwrap_or_default).join(" ")
        ),
    );
    let labels: Vec<&str> = inputs.iter().flat_map(|(path, value)| [path.as_str(), value]).chain([&*run]).collect();
    seed_of(scenario.seed, &labels)
}
