//! `rule`: a scenario played with one house rule and without it.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::in_force::RuleInForce;
use super::lab::{Heading, Lab, Shift, imbalance, imbalance_change, names, written};
use super::rulings::{Standing, overtakes, standings};
use crate::duel::{CauseName, Side};
use crate::evaluator::{Error, Odds};
use crate::input::{InputError, same_name};
use crate::scenario::expect::Metric;
use crate::scenario::{Draft, Edit, Matchup};
use crate::stats::{Confidence, Estimate, Figure, Tally, rounded};
use crate::systems::terms;

/// What one rule does. `before` is always without it, and `after` with it.
#[derive(Debug, Serialize)]
pub struct RuleEffect {
    #[serde(flatten)]
    pub heading: Heading,
    pub rule: RuleInForce,
    /// The edits that put it in force for this study, if any did, and those that then take it away.
    pub with: Vec<String>,
    pub without: Vec<String>,
    pub everyone_has_it: bool,
    /// The matchups in which nobody has it. No figure counts them.
    pub unchanged: usize,
    pub fighters: Vec<Standing>,
    /// Pairs of fighters, of whom the first surely passes the second in mean score.
    pub overtakes: Vec<(String, String)>,
    pub matchups: Vec<Shift>,
    /// The mean distance from 50%.
    pub imbalance: Difference,
    /// A fight's mean length.
    pub rounds: Difference,
    /// The share of fights that end by each cause, and in a `draw`.
    pub endings: IndexMap<String, Difference>,
    /// How often it fired in a fight, for each side that has it.
    pub fired: IndexMap<String, f64>,
    /// What it grants that nobody chose.
    pub unused: Vec<String>,
    #[serde(skip)]
    pub fight: &'static str,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Difference {
    pub before: Figure,
    pub after: Figure,
    pub change: Figure,
}

/// One matchup, with the rule or without.
struct Played {
    tally: Tally<f64>,
    odds: Odds,
}

/// The edits that put a rule in force: for these `fighters` alone, or with none for everyone, unless someone has it.
pub fn in_force(draft: &Draft, name: &str, fighters: &[String]) -> Result<Vec<Edit>, InputError> {
    let name = &draft.rule(name)?.key;
    if fighters.is_empty() {
        let is_held = draft.variant(&[]).is_ok_and(|it| RuleInForce::all(&it).iter().any(|rule| rule.name == *name));
        return if is_held { Ok(Vec::new()) } else { draft.with_rule(name, &[]) };
    }
    let taken = draft.without_rule(name);
    let given = draft.edited(&taken)?.with_rule(name, fighters)?;
    Ok([taken, given].concat())
}

/// The lab's scenario has the rule, by the edits `with` if not of itself.
pub fn rule(mut lab: Lab<'_>, name: &str, with: &[Edit]) -> Result<RuleEffect, Error> {
    let scenario = lab.scenario;
    let rule = RuleInForce::all(scenario).into_iter().find(|rule| same_name(&rule.name, name));
    let remedy = || InputError::new(format!("nobody with `{name}` fights: pick a `--fighter` who is in `matchups`"));
    let rule = rule.ok_or_else(remedy)?;
    let without = lab.draft.without_rule(name);
    let holds = |matchup: &Matchup, side: Side| {
        matchup.teams[side].members.iter().any(|member| rule.is_held_by(&member.name, member.level))
    };
    let pairs = lab.draft.variant(&without)?.matchups.into_iter().zip(scenario.matchups.iter().cloned());
    let (bare, matchups): (Vec<Matchup>, Vec<Matchup>) =
        pairs.filter(|(_, matchup)| Side::BOTH.iter().any(|&side| holds(matchup, side))).unzip();

    let played = play(&mut lab, &[&bare[..], &matchups].concat())?;
    let (before, after) = played.split_at(matchups.len());
    let [from, to] = [before, after].map(|played| Vec::from_iter(played.iter().map(|it| it.odds)));
    let tallies = after.iter().map(|it| &it.tally);
    rule.warning(tallies.clone()).into_iter().for_each(|warning| lab.warn(warning));
    lab.warn_of_draws(&to);

    let causes: IndexSet<Option<CauseName>> =
        played.iter().flat_map(|it| &it.tally.endings).map(|(ending, _)| ending.cause).collect();
    let confidence = Confidence::among(3 * (matchups.len() + names(&matchups).len() + causes.len() + 2));
    let difference = |figure: &dyn Fn(&Played) -> Estimate| {
        let [before, after] = [before, after].map(|played| Estimate::mean(played.iter().map(figure)));
        let [before, after, change] = [before, after, after.minus(before)].map(|it| confidence.figure(it));
        Difference { before, after, change }
    };
    let ending = |cause: Option<CauseName>| {
        let share = |Played { tally, odds }: &Played| {
            Estimate::share(tally.weight(|ending| ending.cause == cause) / odds.basis.total_weight(), odds.basis)
        };
        (cause.map_or("draw".to_owned(), |cause| cause.as_str().to_owned()), difference(&share))
    };
    let in_order = terms::causes().into_iter().map(|cause| Some(CauseName::new(cause))).chain([None]);

    let mut fired: IndexMap<String, Vec<f64>> = IndexMap::new();
    for (matchup, Played { tally, odds }) in matchups.iter().zip(after) {
        for side in Side::BOTH {
            if let Some(weight) = rule.fired(tally, side, |side| holds(matchup, side)) {
                fired.entry(matchup.teams[side].name.clone()).or_default().push(weight / odds.basis.total_weight());
            }
        }
    }
    let mean = |(name, all): (String, Vec<f64>)| (name, rounded(all.iter().sum::<f64>() / all.len() as f64));
    let fighters = standings(&matchups, &from, &to, confidence);
    Ok(RuleEffect {
        with: written(with),
        without: written(&without),
        everyone_has_it: scenario
            .matchups
            .iter()
            .flat_map(Matchup::members)
            .all(|it| rule.is_held_by(&it.name, it.level)),
        unchanged: scenario.matchups.len() - matchups.len(),
        overtakes: overtakes(&fighters),
        fighters,
        matchups: (0..matchups.len()).map(|at| Shift::new(&matchups[at], &from[at], &to[at], confidence)).collect(),
        imbalance: Difference {
            before: imbalance(&from, confidence),
            after: imbalance(&to, confidence),
            change: imbalance_change(&from, &to, confidence),
        },
        rounds: difference(&|it| it.odds.estimate(Metric::MeanRounds, Side::A)),
        endings: in_order.filter(|cause| causes.contains(cause)).map(ending).collect(),
        fired: fired.into_iter().map(mean).collect(),
        unused: rule.unused(tallies),
        fight: if matchups.iter().all(Matchup::is_duel) { "duel" } else { "fight" },
        rule,
        heading: lab.finish("rule"),
    })
}

/// Whole tallies, since odds know nothing of causes or of firings.
fn play(lab: &mut Lab<'_>, matchups: &[Matchup]) -> Result<Vec<Played>, Error> {
    let request = lab.request(matchups.len());
    request.admit(matchups)?;
    let played = lab.evaluator.evaluate("with and without", matchups, |_, inquiry| {
        inquiry.close();
        let (tally, basis) = inquiry.tally(&request)?;
        let basis = basis.tolerant();
        Ok(Played { odds: Odds::of(&tally, basis, inquiry.matchup.max_rounds), tally })
    })?;
    lab.record(played.iter().map(|it| &it.odds));
    Ok(played)
}
