//! The house rules that a scenario's fighters have, and how often each fired.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::book;
use crate::duel::Side;
use crate::house::FIRED;
use crate::scenario::Scenario;
use crate::stats::{FighterTally, Tally};

/// A house rule that someone who fights has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleInForce {
    pub name: String,
    /// What it does, with its numbers filled in.
    pub text: String,
    /// The moves, actions and reactions that it grants.
    pub grants: Vec<String>,
    /// Each fighter who has it, with the levels at which he does.
    pub holders: IndexMap<String, Vec<i32>>,
}

impl RuleInForce {
    /// In the order in which they are first met.
    pub fn all(scenario: &Scenario) -> Vec<RuleInForce> {
        let mut all: IndexMap<&str, RuleInForce> = IndexMap::new();
        let teams = scenario.matchups.iter().flat_map(|matchup| &matchup.teams.0);
        for (entrant, _) in teams.flat_map(|team| team.runs()) {
            for name in entrant.fighter.house_rules().iter().map(|held| &held.rule.name) {
                let rule = all.entry(name).or_insert_with(|| {
                    let table = &scenario.draft.rule(name).expect("it was read from there").node;
                    let grants = book::grants(table).map(|(_, entry)| entry.key.clone()).collect();
                    RuleInForce { name: name.clone(), text: book::rule_text(table), grants, holders: IndexMap::new() }
                });
                let levels = rule.holders.entry(entrant.name.clone()).or_default();
                if let Err(at) = levels.binary_search(&entrant.level) {
                    levels.insert(at, entrant.level);
                }
            }
        }
        all.into_values().collect()
    }

    pub fn is_held_by(&self, fighter: &str, level: i32) -> bool {
        self.holders.get(fighter).is_some_and(|levels| levels.contains(&level))
    }

    /// The weight of its firings for a side that `holds` it. What it does to a foe who lacks it is counted as theirs.
    pub fn fired(&self, tally: &Tally<f64>, side: Side, holds: impl Fn(Side) -> bool) -> Option<f64> {
        let on_the_foe = if holds(side.foe()) { 0.0 } else { self.incidents(&tally.fighters[side.foe()]) };
        holds(side).then(|| self.incidents(&tally.fighters[side]) + on_the_foe)
    }

    fn incidents(&self, tally: &FighterTally<f64>) -> f64 {
        tally.incident(&format!("{FIRED}{}", self.name))
    }

    pub fn has_fired<'t>(&self, tallies: impl IntoIterator<Item = &'t Tally<f64>>) -> bool {
        tallies.into_iter().flat_map(|tally| &tally.fighters.0).any(|his| self.incidents(his) > 0.0)
    }

    /// What it grants that nobody ever chose.
    pub fn unused<'t>(&self, tallies: impl IntoIterator<Item = &'t Tally<f64>> + Clone) -> Vec<String> {
        let sides = || tallies.clone().into_iter().flat_map(|tally| &tally.fighters.0);
        self.grants.iter().filter(|name| !sides().any(|his| his.actions.contains_key(*name))).cloned().collect()
    }

    /// For a rule that never fired, or that grants something which nobody chose.
    pub fn warning<'t>(&self, tallies: impl IntoIterator<Item = &'t Tally<f64>> + Clone) -> Option<String> {
        let (name, unused) = (&self.name, self.unused(tallies.clone()).join("` or `"));
        let remedy = "list it early in the tactic of one who has the rule, or let the tactic `adaptive` find a use for \
                      it. An action or a reaction for a foe who lacks the rule needs `who = \"anyone\"`";
        match (self.has_fired(tallies), unused.is_empty()) {
            (true, true) => None,
            (true, false) => {
                Some(format!("nobody ever chose `{unused}`, which the house rule `{name}` grants: {remedy}"))
            }
            (false, false) => Some(format!(
                "the house rule `{name}` NEVER fired, since nobody chose `{unused}`, which it grants: {remedy}"
            )),
            (false, true) => Some(format!(
                "the house rule `{name}` NEVER fired, so these figures say nothing of it: see that its conditions can \
                 hold and that no limit undoes its changes (`duelsim show WORD` says what a word holds)"
            )),
        }
    }
}
