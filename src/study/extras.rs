//! What only a report shows. It takes further fights, and is no part of `result.json`.

use super::audit::audit;
use super::highlights::highlights;
use super::picks::picks;
use super::results::Extras;
use crate::evaluator::{Error, Evaluator};
use crate::scenario::Scenario;

/// Ask before the matchups are played, if you can: best play that is worked out for this is then still there for them.
pub fn extras(scenario: &Scenario, evaluator: &Evaluator) -> Result<Extras, Error> {
    let (picks, audit) = (picks(scenario, evaluator)?, audit(scenario, evaluator)?);
    Ok(Extras { picks, audit, highlights: highlights(scenario, evaluator)? })
}
