//! What a fighter chooses in each situation if he adapts.

use crate::duel::{Counter, Side, Variable, Vital};
use crate::evaluator::{Error, Evaluator, Inquiry, PlaybookRow};
use crate::scenario::{Matchup, Scenario};

/// So many duels are played to find the situations, unless the user asks for another number.
pub const DUELS: u64 = 20_000;

pub struct Playbook {
    /// The counters that can be above 0, each with its name in a tactic.
    pub counters: Vec<(&'static str, Counter)>,
    /// The names of each row's values.
    pub variables: Vec<String>,
    pub rows: Vec<PlaybookRow>,
}

/// The playbook of side A against B's own tactic.
pub fn playbook(scenario: &Scenario, matchup: &Matchup, duels: u64, evaluator: &Evaluator) -> Result<Playbook, Error> {
    let matchup = matchup.adapted(Side::A);
    let changes = |(_, variable): &(String, Variable)| {
        matches!(variable, Variable::Fact { .. } | Variable::System(_) | Variable::Track { .. } | Variable::Round)
    };
    let (names, variables): (Vec<String>, Vec<Variable>) = scenario.variables().into_iter().filter(changes).unzip();
    let ask = |_, inquiry: &Inquiry<'_>| inquiry.playbook(Side::A, &variables, duels, scenario.seed);
    let found = evaluator.evaluate("playing", [&matchup], ask)?.remove(0);
    let counters = ["me.health", "foe.health", "me.armor", "foe.armor"].into_iter().zip(Counter::ALL);
    let is_had = |(_, counter): &(&str, Counter)| {
        counter.vital() == Vital::Health || found.rows.iter().any(|row| row.counters[counter.index()][1] > 0)
    };
    let (counters, variables) =
        (counters.filter(is_had).collect(), found.variables.iter().map(|&at| names[at].clone()));
    Ok(Playbook { counters, variables: variables.collect(), rows: found.rows })
}
