//! The Blocking Pool's own ways to lose, its events and its gauge.

use crate::duel::{Bound, Cause, Gauge, Incident, IncidentWords, Price, Stock, Terms};

pub const TERMS: Terms = Terms {
    causes: &["knockout", "massive_damage", "house_rule"],
    incidents: &[IncidentWords {
        name: "provoked",
        title: "Opportunities provoked",
        counted: "Opportunity attacks that each fighter offers",
    }],
    gauge: Some(&Gauge { name: "pool lead", question: "Does the pool matter?", compares: "pools", big_cost: 3 }),
    price: Some(Price {
        incident: PROVOKED,
        column: "Provokes a duel",
        never: "never provokes",
        none: "no opportunity attack provoked",
    }),
    beside_damage: "overkill, armour or knockouts",
    known_fact: Some("move sets"),
    // All tactics get the same fighter, so that they compare fairly.
    stock: Stock {
        section: "tactics",
        key: "tactic",
        others: r#"{ feats = ["combat-martial-arts"], movesets = ["boxing"] }"#,
    },
    round: "round",
    odd_blow: None,
};

pub const KNOCKOUT: Cause = Cause::own(0);
/// A failed save against one heavy blow.
pub const MASSIVE: Cause = Cause::own(1);
/// A house rule has put him out of the fight.
pub const HOUSE_RULE: Cause = Cause::own(2);

/// He gave his foe the chance of an opportunity attack.
pub const PROVOKED: Incident = Incident::own(0);

/// For best play, where pools can fall or rise without end.
pub const BOUNDS: [Bound; 4] = [
    Bound { lead: 4, depth: 2 },
    Bound { lead: 7, depth: 3 },
    Bound { lead: 10, depth: 4 },
    Bound { lead: 14, depth: 6 },
];
