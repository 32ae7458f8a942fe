//! All of a result that is known before its matchups are played. A shard stores it, since `merge` has no scenario.

use serde::{Deserialize, Serialize};

use super::in_force::RuleInForce;
use super::lineup::Lineup;
use super::narration::narrate;
use super::results::{Extras, FORMAT, MatchupResult, Method, Narration, OwnActions, Results};
use super::spread::middle;
use crate::duel::{ActionKind, Side};
use crate::evaluator::{Error, Evaluator, REVISION};
use crate::scenario::{FighterLines, Matchup, Scenario};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    pub results: Results,
    lines: FighterLines,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    own_actions: Vec<OwnActions>,
}

impl Outline {
    pub fn of(scenario: &Scenario, evaluator: &Evaluator) -> Result<Outline, Error> {
        let results = Results {
            format: FORMAT,
            title: scenario.title.clone(),
            system: scenario.system().name.to_owned(),
            method: Method::Sampled { seed: scenario.seed, sampler_revision: REVISION },
            max_rounds: scenario.max_rounds,
            rulings: scenario.rulings.changed.clone(),
            house_rules: RuleInForce::all(scenario),
            gauge: scenario.system().terms.gauge.map(|gauge| gauge.name.to_owned()),
            fighters: scenario.entrants.iter().map(|entrant| entrant.sheet()).collect(),
            teams: scenario.teams.iter().filter(|team| !team.is_a_fighter()).map(|team| Lineup::of(team)).collect(),
            inputs: scenario.inputs(),
            narration: abridged(narrate(told(&scenario.matchups), scenario.seed, evaluator)?),
            warnings: scenario.warning_lines(),
            matchups: Vec::new(),
            extras: Extras::default(),
            idle: Vec::new(),
        };
        Ok(Outline { results, lines: scenario.fighter_lines(), own_actions: own_actions(&scenario.matchups) })
    }

    pub fn complete(self, matchups: Vec<MatchupResult>) -> Results {
        let Outline { mut results, lines, own_actions } = self;
        let is_idle = |OwnActions { matchup, side, actions }: &OwnActions| {
            let taken = matchups.get(*matchup).map(|it| &it.tally.fighters[*side].actions);
            taken.is_some_and(|taken| !actions.iter().any(|action| taken.contains_key(action)))
        };
        results.idle = own_actions.into_iter().filter(is_idle).collect();
        // These come first, since a page folds all but its first warnings away.
        let idle = results.house_rules.iter().filter_map(|rule| rule.warning(matchups.iter().map(|it| &it.tally)));
        results.warnings.splice(..0, idle);
        let draws = matchups
            .iter()
            .map(|it| ([it.pairing.a.as_str(), it.pairing.b.as_str()], it.pairing.side(Side::A).1, it.draw));
        results.warnings.extend(lines.draw_warnings(results.max_rounds, draws));
        if matchups.iter().all(|matchup| matchup.basis().is_exact()) {
            results.method = Method::Exact;
        }
        Results { matchups, ..results }
    }
}

fn own_actions(matchups: &[Matchup]) -> Vec<OwnActions> {
    let duels = matchups.iter().enumerate().filter(|(_, matchup)| matchup.is_duel());
    let own_actions = duels.flat_map(|(at, matchup)| {
        Side::BOTH.map(|side| {
            let foes = matchup.entrant(side.foe()).fighter.actions();
            let own = matchup.entrant(side).actions().filter(|it| !foes.contains(it));
            let own = own.filter(|it| matches!(it.kind, ActionKind::Manoeuvre | ActionKind::Reaction));
            OwnActions { matchup: at, side, actions: own.map(|it| it.name.clone()).collect() }
        })
    });
    own_actions.filter(|it| !it.actions.is_empty()).collect()
}

/// The matchup to narrate: the first pair, halfway through its levels. With best play it is the smallest, since every
/// shard of a run must solve it.
fn told(all: &[Matchup]) -> &Matchup {
    if all.iter().any(|matchup| matchup.size().0) {
        return all.iter().rev().min_by_key(|matchup| matchup.size()).expect("a scenario has matchups");
    }
    let names = |matchup: &Matchup| matchup.teams.0.each_ref().map(|team| team.name.clone());
    &all[middle(all.iter().take_while(|matchup| names(matchup) == names(&all[0])).count())]
}

/// A stored result keeps the start and the end of a very long duel.
fn abridged(mut narration: Narration) -> Narration {
    const START: usize = 500;
    const END: usize = 40;
    let length = narration.lines.len();
    if length > START + 2 * END {
        narration.lines.splice(START..length - END, [format!("({} lines left out)", length - END - START)]);
    }
    narration
}
