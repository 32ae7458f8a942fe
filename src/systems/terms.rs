//! The terms of all the systems together. A report's tables have the same columns, whichever system it is of.

use indexmap::IndexSet;

use super::{SYSTEMS, named};
use crate::duel::{Cause, Gauge, IncidentWords, Terms};

/// The cause of a fight that a house rule ends outright. Every system has it.
pub const BY_HOUSE_RULE: &str = "house_rule";

/// Damage, then every system's own causes, each once, and last [`BY_HOUSE_RULE`].
pub fn causes() -> IndexSet<&'static str> {
    let own = SYSTEMS.iter().flat_map(|system| system.terms.causes).copied();
    [Cause::DAMAGE_NAME].into_iter().chain(own.filter(|&cause| cause != BY_HOUSE_RULE)).chain([BY_HOUSE_RULE]).collect()
}

pub fn own_incidents() -> impl Iterator<Item = &'static IncidentWords> {
    SYSTEMS.iter().flat_map(|system| system.terms.incidents)
}

/// The terms of the system that a result names.
pub fn of(system: &str) -> Option<&'static Terms> {
    named(system).map(|system| system.terms)
}

pub fn gauge(system: &str) -> Option<&'static Gauge> {
    of(system)?.gauge
}
