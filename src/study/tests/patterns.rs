//! Rows that are made from patterns, under the real rules.

use super::{case, scenario};
use crate::engine::compare_with_listing;
use crate::scenario::Scenario;
use crate::systems::with_duel;

fn compare(scenario: &Scenario, nodes: u32) -> (usize, usize) {
    with_duel!(scenario.matchups[0].duel(), duel => compare_with_listing(duel, nodes))
}

#[test]
fn a_row_is_the_same_whether_it_is_listed_or_made_from_a_pattern() {
    let names = ["armor", "dodge", "entangle", "jump", "knockout-knockout", "paired", "sneak-critical", "throw"];
    for name in names.into_iter().chain(["plain-roll-costs-attack", "throw-throw-initiative", "untrained"]) {
        let (rows, shared) = compare(&case(&format!("palladium-{name}"), &[]), 60);
        assert!(rows > 1 && (shared > 0 || name == "untrained"), "{name}: {shared} of {rows}");
    }
}

/// A's row depends on B's health and armour alone, and B's on both healths.
const WATCHFUL: &str = "
system = 'palladium'
levels = 7
[fighters.A]
style = 'expert'
tactic = ['kick if foe.health > 12', 'throw if foe.health > 5', 'punch', 'dodge if strike > 15', 'parry', 'roll']
[fighters.B]
style = 'martial-arts'
armor = { ar = 10, sdc = 8 }
tactic = ['kick if me.health < foe.health', 'throw if me.health % 2 == 0', 'punch', 'entangle', 'roll']";

#[test]
fn a_pattern_serves_only_the_regimes_that_agree_in_what_it_looked_at() {
    let bleeding = ["fighters.A.house_rules=['bleeding']", "fighters.A.weapon='knife'", "fighters.A.tactic=['weapon']"];
    for edits in [&[][..], &bleeding] {
        let (rows, shared) = compare(&scenario(WATCHFUL, edits), 12);
        assert!(2 * shared > rows, "{shared} of {rows}");
    }
}
