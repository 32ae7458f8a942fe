//! Palladium's own ways to lose, and its words for reports.

use crate::duel::{Cause, Stock, Terms};

pub const TERMS: Terms = Terms {
    causes: &["knockout", "death_blow", "house_rule"],
    incidents: &[],
    gauge: None,
    price: None,
    beside_damage: "overkill, armour or knockouts",
    known_fact: None,
    stock: Stock { section: "styles", key: "style", others: "{}" },
    round: "melee",
    odd_blow: Some("a knockout that was rolled with"),
};

pub const KNOCKOUT: Cause = Cause::own(0);
pub const DEATH_BLOW: Cause = Cause::own(1);
/// A house rule has put him out of the fight.
pub const HOUSE_RULE: Cause = Cause::own(2);
